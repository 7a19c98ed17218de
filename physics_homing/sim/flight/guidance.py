"""Steers each missile: it finds the aim point, asks the rule, applies the assist, and drives."""

from typing import Final

from ..._trig import exp
from ..._vec import ZERO, add_scaled, clamp, from_angle, length, subtract
from ...steering.aim import leaning
from ...steering.assist import assisted, without_overshoot
from ...steering.chase import Chase, Formula
from ...steering.cross_product import CrossProductFormula, would_miss
from ...steering.other_formulas import SeekFormula
from ..core import Core
from ..state.missile import MissileState
from . import braking, drives, first_pass, game_rules, time_scale
from .aim_point import Forecasts, aim_offset

# Having stepped in, the assist holds on until the plain rule would pass this well inside the hit
# radius. If it handed back on the very edge, half of the flights would graze past.
_SURE_HIT: Final = 0.5


def steer(core: Core, missiles: list[MissileState], dt: float) -> None:
    forecasts: Forecasts = {}
    questions: list[game_rules.Question] = []
    rescaled: list[MissileState] = []
    for missile in missiles:
        if missile.end is not None:
            continue
        if missile.is_rescaled:
            time_scale.begin_step(missile)
            rescaled.append(missile)
        chase = _chase_of(core, missile, forecasts, dt * missile.rate, questions)
        formula = missile.traits.formula
        if formula is not None:
            spin = formula.spin(chase)
            if missile.lock is None:
                spin, missile.hit_margin = spin + _curl(core, missile), 1.0
            elif missile.traits.orbit:
                spin = _assisted(missile, chase, spin, formula.turn_limit(chase), True)
            elif missile.traits.assist:
                limit = formula.turn_limit(chase)
                spin = _assist_built_in(missile, chase, formula, spin, limit)
                spin = first_pass.tightened(missile, chase, spin, limit)
            drives.apply(core, missile, chase, spin)
    for question in game_rules.ask_all(core, questions):
        missile, chase, spin = question.missile, question.chase, question.spin
        if missile.lock is None:
            spin += _curl(core, missile)
        elif question.is_answered and missile.traits.orbit:
            spin = _assisted(missile, chase, spin, missile.traits.turn_rate, True)
        elif question.is_answered and missile.traits.assist:
            spin = _assisted(missile, chase, spin, question.turn_limit, False)
            spin = first_pass.tightened(missile, chase, spin, question.turn_limit)
        drives.apply(core, missile, chase, spin)
    for missile in rescaled:
        time_scale.end_step(core, missile, dt)


def _chase_of(
    core: Core,
    missile: MissileState,
    forecasts: Forecasts,
    dt: float,
    questions: list[game_rules.Question],
) -> Chase:
    traits, position, angle = missile.traits, missile.position, missile.angle
    if traits.has_thrust:  # a force acts a step late, so it steers from where it will then be
        position, angle = add_scaled(position, missile.velocity, dt), angle + missile.spin * dt
    heading, top_speed = from_angle(angle), missile.full_speed()
    offset = aim_offset(core, missile, position, heading, forecasts, dt)
    is_steering = True
    if traits.has_phases or missile.has_changed or missile.was_pushed:
        top_speed, is_steering = _launch_speed(core, missile, dt), _is_steering(core, missile)
        if not is_steering:
            offset = missile.chased_offset = ZERO
        # Only a rule that is in use may hold it below its top speed.
        if offset == ZERO and (traits.needs_target or not is_steering):
            missile.current_speed = top_speed
        if missile.was_pushed and not traits.has_thrust and (traits.assist or traits.navigate):
            slip = subtract(missile.drift, missile.carried)
            offset = leaning(offset, slip, missile.current_speed)
    if traits.min_speed and is_steering:
        top_speed = braking.top_speed(core, missile, heading, offset, top_speed, dt)
    if traits.has_thrust:
        offset = drives.lean_against_slip(missile, offset)
        top_speed = drives.speed_for_turn(missile, heading, offset, top_speed)
    chase = Chase(heading, offset, missile.current_speed, top_speed, missile.memory, dt)
    if traits.formula is None:
        questions.append(game_rules.Question(missile, chase, position, angle, is_steering))
    return chase


def _launch_speed(core: Core, missile: MissileState, dt: float) -> float:
    """Its top speed at this age. Its drift fades meanwhile."""
    traits, age = missile.traits, core.time - missile.born
    if age > 0:
        share_left = exp(-dt / traits.fade)
        missile.drift = add_scaled(
            missile.carried, subtract(missile.drift, missile.carried), share_left
        )
        missile.spin_drift *= share_left
    if not core.is_burning(missile):
        return missile.current_speed
    gained = traits.launch_acceleration * (core.time - missile.stage_began)
    return missile.start_speed + clamp(missile.full_speed() - missile.start_speed, -gained, gained)


def _is_steering(core: Core, missile: MissileState) -> bool:
    return core.is_burning(missile) and core.is_due(missile.stage_began + missile.traits.delay)


def _curl(core: Core, missile: MissileState) -> float:
    curl = missile.traits.curl
    return curl if curl and _is_steering(core, missile) else 0.0


def _assist_built_in(
    missile: MissileState, chase: Chase, formula: Formula, spin: float, limit: float
) -> float:
    traits = missile.traits
    if not isinstance(formula, CrossProductFormula):
        spin = without_overshoot(chase, spin) if isinstance(formula, SeekFormula) else spin
        return _assisted(missile, chase, spin, limit, False)
    # This rule keeps its own smooth curve, unless the target is behind or it would miss.
    margin = (traits.radius + missile.lock_radius) * missile.hit_margin
    rate = drives.turn_limit(missile, limit) if traits.has_thrust else limit
    misses = would_miss(chase, rate, margin, traits.lag)
    missile.hit_margin = _SURE_HIT if misses else 1.0
    if misses or chase.ahead < 0:
        return _assisted(missile, chase, spin, limit, True)
    return without_overshoot(chase, spin) if limit * chase.dt > 1 else spin


def _assisted(
    missile: MissileState, chase: Chase, spin: float, limit: float, urgent: bool
) -> float:
    traits, lock = missile.traits, missile.lock
    radius = traits.radius + missile.lock_radius
    speed = 0.0 if lock is None else length(lock.velocity) / missile.rate
    limit = drives.turn_limit(missile, limit) if traits.has_thrust else limit
    return assisted(chase, spin, limit, radius, traits.lag, speed, urgent)
