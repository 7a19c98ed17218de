"""A rule states a spin and a speed. A drive makes the body do that."""

from math import copysign, sqrt
from typing import Final

from ..._trig import expm1
from ..._vec import (
    TINY,
    ZERO,
    Vec,
    add_scaled,
    angle_of,
    capped,
    clamp,
    from_angle,
    length,
    scaled,
    subtract,
    unrotated,
)
from ...steering.aim import leaning
from ...steering.chase import Chase
from ...steering.cross_product import CrossProductFormula
from ...steering.other_formulas import FixedTurnFormula, bearing
from ..core import Core
from ..state.missile import MissileState
from ..state.traits import TURN_SHARE

_OFF_LINE: Final = 0.7  # the cosine of the bearing beyond which a turn counts towards a lap
_TIGHT: Final = 0.6  # of its turn limit; a thrust missile slows so that its turn needs no more


def apply(core: Core, missile: MissileState, chase: Chase, spin: float) -> None:
    speed = missile.current_speed = chase.next_speed
    missile.memory, traits = chase.memory, missile.traits
    if chase.ahead < _OFF_LINE * chase.distance and chase.distance > TINY:
        missile.turned += abs(spin) * chase.dt
    if traits.has_thrust:
        _thrust(core, missile, chase, spin)
    elif traits.is_kinematic:  # it turns, and then moves
        missile.drive(missile.driven_velocity(missile.angle + spin * chase.dt), spin)
    else:  # it moves along its nose, while pymunk turns it
        missile.drive(add_scaled(missile.drift, chase.heading, speed), spin + missile.spin_drift)
        missile.has_coasted, missile.skips_push = True, False


def turn_limit(missile: MissileState, limit: float) -> float:
    """`limit`, lowered to what a thrust can bend the path by."""
    if not missile.traits.has_thrust:
        return limit
    return min(limit, TURN_SHARE * missile.traits.acceleration / max(missile.current_speed, TINY))


def lean_against_slip(missile: MissileState, offset: Vec) -> Vec:
    return leaning(offset, _slip(missile), missile.current_speed)


def speed_for_turn(missile: MissileState, heading: Vec, offset: Vec, top_speed: float) -> float:
    """The top speed, lowered if a weak thrust could not bend the path onto the target in time.

    Slowing helps only while the thrust, and not the rule, limits the turn.
    """
    traits, distance = missile.traits, length(offset)
    formula = traits.formula
    if not isinstance(formula, (CrossProductFormula, FixedTurnFormula)):
        return top_speed
    if not traits.assist or distance <= TINY:
        return top_speed
    arc_radius = circle_through(offset, heading)
    lateral = TURN_SHARE * traits.acceleration
    fitting = max(sqrt(_TIGHT * lateral * arc_radius), lateral / max(formula.turn_rate, TINY))
    return min(top_speed, fitting)


def circle_through(offset: Vec, heading: Vec) -> float:
    """The radius of the turn that meets the aim point. For one astern, half its distance."""
    ahead, abeam = unrotated(offset, heading)
    distance = length(offset)
    return distance * distance / max(2 * (abs(abeam) if ahead > 0 else distance), TINY)


def _slip(missile: MissileState) -> Vec:
    """The velocity that the missile has and does not want."""
    return subtract(missile.velocity, missile.driven_velocity(missile.angle))


def _thrust(core: Core, missile: MissileState, chase: Chase, spin: float) -> None:
    """Torque chases the wanted spin. Force bends the path after the nose, and cancels any slip."""
    traits, dt, is_burning = missile.traits, chase.dt, core.is_burning(missile)
    most_twist = traits.spin_acceleration
    if is_burning or missile.was_pushed or not traits.follows_arc:  # it rolls after a solid hit
        most_spin = turn_limit(missile, abs(spin))
        if traits.assist and missile.lock is not None:
            # Slow enough to stop turning by the time that it faces the target.
            most_spin = min(most_spin, sqrt(most_twist * abs(bearing(chase))))
        spin = copysign(most_spin, spin)
    else:
        error = angle_of(unrotated(missile.velocity, chase.heading))
        spin = copysign(min(sqrt(most_twist * abs(error)), abs(error) / dt), error)
    share_left: float = core.space.damping**dt  # the share of a velocity that the Space leaves it
    twist = clamp((spin - missile.spin * share_left) / dt, -most_twist, most_twist)
    force = ZERO
    if is_burning:
        change = scaled(subtract(chase.heading, from_angle(missile.angle)), missile.current_speed)
        is_braking = traits.min_speed > 0 and missile.current_speed < missile.full_speed()
        change = add_scaled(
            change, _slip(missile), -1.0 if is_braking else expm1(-traits.grip * dt)
        )
        change = add_scaled(change, missile.velocity, 1 - share_left)
        force = scaled(capped(scaled(change, 1 / dt), traits.acceleration), traits.mass)
    torque, share = twist * traits.moment, core.substeps * missile.rate * missile.rate
    core.bodies.push(missile, scaled(force, share), torque * share)
