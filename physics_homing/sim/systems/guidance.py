"""From locks to a spin and a speed for every missile: aim points, flight phases, rule, assist."""

from typing import Any

import numpy as np

from ..._vectors import ALL, TINY, Floats, Ints, Mask, Rows, Vectors, clamp, to_pairs, unit
from ...steering import aim
from ...steering.assist import (
    SURE_HIT,
    assisted,
    cross_product_misses,
    might_miss,
    without_overshoot,
)
from ...steering.custom import declared_limit, run_rule
from ...steering.pursuit import Chase, Pursuit
from ...steering.rules import CROSS_PRODUCT, FORMULAS, SEEK, SUMMED_SEEK, Command
from ..physics.bridge import Bridge
from ..state import features as f
from ..state.missiles import MissileTable
from ..state.outbox import Outbox
from ..state.targets import POINT, TargetTable
from ..state.world_state import Clock, State
from . import avoidance, drives, forecast, routes

_NO_LIMIT = 1e18
# A missile that has turned this far while off its line has passed its target and come round.
# From then on it aims at a forecast, since chasing where the target is would miss again.
_LAP = 1.2 * np.pi
_OFF_LINE = 0.7  # the cosine of the bearing beyond which a turn counts towards a lap


def steer(state: State, bridge: Bridge, outbox: Outbox, dt: float) -> tuple[Chase, Floats]:
    """Sets each missile's `pace`, and returns its spin."""
    missiles, targets = state.missiles, state.targets
    position, angle = drives.pose_to_steer_from(missiles, bridge, dt)
    heading = unit(angle)
    offset = _offsets(state, bridge, position, heading, dt)
    top_speed = missiles.speed
    if missiles.any_flags & f.PHASED:
        top_speed = _phases(missiles, state.clock, offset, dt)
    drives.lean_against_slip(missiles, bridge, offset)
    local = offset * heading.conj()
    if missiles.any_flags & f.THRUST:
        top_speed = drives.slow_for_turns(missiles, local, top_speed)
    chase = Chase(dt, local, np.abs(local), heading, missiles.pace, top_speed, missiles.memory)
    spin = np.zeros(len(local))
    for rule, rows in missiles.groups:
        if rule < len(FORMULAS):
            spin[rows] = _built_in(missiles, targets, rule, rows, chase.only(rows))
        else:
            rows = np.arange(len(local))[rows]
            rows = rows[chase.distance[rows] > TINY]
            if len(rows):
                pose = position[rows], angle[rows]
                spin[rows] = _custom(state, outbox, rule, rows, chase.only(rows), *pose)
    missiles.turned += np.abs(spin) * ((local.real < _OFF_LINE * chase.distance) * dt)
    return chase, spin


def _offsets(
    state: State, bridge: Bridge, position: Vectors, heading: Vectors, dt: float
) -> Vectors:
    """From each missile to its aim point, or 0 where it has none."""
    m, targets = state.missiles, state.targets
    goal = targets.position[m.lock]
    if m.any_flags & f.AT_POINT:
        goal = np.where(m.lock == POINT, m.point, goal)
    direct = offset = bridge.arena.shortest(goal - position)
    if np.count_nonzero(m.lock) < len(offset):
        offset[m.lock == 0] = 0
    lapped = (m.turned > _LAP).nonzero()[0]
    if len(lapped) or m.any_flags & (f.LEAD | f.WEAVE | f.AVOID | f.NAVIGATE):
        offset = direct.copy()
    if (rows := m.having(f.LEAD)) is not None:
        velocity = targets.lead_velocity(m.lock[rows])
        offset[rows] = aim.led(offset[rows], velocity, m.speed[rows], m.lead[rows])
    if len(lapped) or m.any_flags & f.CURVED:
        _aim_by_forecast(state, bridge, lapped, direct, offset, heading, dt)
    if (rows := m.having(f.WEAVE)) is not None:
        phase = m.phase[rows] + m.swing_rate[rows] * (state.clock.time - m.born[rows])
        offset[rows] = aim.woven(offset[rows], m.swing[rows] * np.sin(phase), m.calm[rows])
    if m.any_flags & (f.AVOID | f.NAVIGATE):
        near_walls = (
            routes.follow(state, bridge, goal, offset, heading) if m.any_flags & f.NAVIGATE else []
        )
        avoidance.steer_clear(m, targets, bridge, near_walls, offset, heading, dt)
    return offset


def _aim_by_forecast(
    state: State,
    bridge: Bridge,
    lapped: Ints,
    direct: Vectors,
    offset: Vectors,
    heading: Vectors,
    dt: float,
) -> None:
    """For `predict="curved"`, and for an assisted missile that has lapped a moving target."""
    m, targets = state.missiles, state.targets
    lead = np.where(m.flags & f.CURVED, m.lead, 0)
    moving = targets.velocity[m.lock[lapped]] != 0
    lead[lapped[moving & (m.flags[lapped] & f.ASSIST != 0)]] = 1
    rows = ((lead > 0) & (m.lock > POINT)).nonzero()[0]
    if len(rows):
        meeting = forecast.meeting_points(state, bridge, rows, direct[rows], heading[rows], dt)
        offset[rows] = direct[rows] + lead[rows] * (meeting - direct[rows])


def _phases(m: MissileTable, clock: Clock, offset: Vectors, dt: float) -> Floats:
    """Blind the missiles that wait or coast, fade their drift, and return their top speeds."""
    age, burning = clock.time - m.born, ~clock.is_due(m.born + m.fuel)
    offset[~(burning & clock.is_due(m.born + m.delay))] = 0
    m.drift[:] *= np.where(age > 0, np.exp(-dt / m.fade), 1)
    gained = m.boost * age
    top_speed = np.where(
        burning, m.launch_speed + clamp(m.speed - m.launch_speed, -gained, gained), m.pace
    )
    # Only a rule that sets speeds, and only while it homes, may hold a missile below its top speed.
    np.copyto(m.pace, top_speed, where=(offset == 0) & (m.flags & f.PHASED != 0))
    return top_speed


def _adopt(missiles: MissileTable, rows: Rows, chase: Chase, command: Command) -> None:
    missiles.pace[rows] = chase.top_speed if command.speed is None else command.speed
    if command.memory is not None:
        missiles.memory[rows] = command.memory


def _built_in(m: MissileTable, targets: TargetTable, rule: int, rows: Rows, chase: Chase) -> Floats:
    gain, formula = m.gain[rows], FORMULAS[rule]
    command = formula.steer(chase, gain)
    spin = command.spin
    if m.any_flags & f.ASSIST:
        if command.memory is not None:
            chase = chase._replace(memory=command.memory)
        spin = _assist(m, targets, rule, rows, chase, spin, formula.turn_limit(chase, gain))
    _adopt(m, rows, chase, command)
    return spin


def _assist(
    m: MissileTable,
    targets: TargetTable,
    rule: int,
    rows: Rows,
    chase: Chase,
    spin: Floats,
    limit: Floats,
) -> Floats:
    limit = drives.turn_limit(m, rows, limit)
    hit_radius = m.radius[rows] + targets.core[m.lock[rows]]
    wanted: Any = None if m.all_flags & f.ASSIST else m.flags[rows] & f.ASSIST != 0
    by_formula = rule == CROSS_PRODUCT
    if rule in (SEEK, SUMMED_SEEK) or (by_formula and m.top_gain * chase.dt > 1):
        spin = np.where(wanted is None or wanted, without_overshoot(chase, spin), spin)
    if by_formula:
        trouble = _in_trouble(m, rows, chase, limit, hit_radius)
        wanted = trouble if wanted is None else wanted & trouble
    some: Rows = ALL if wanted is None else wanted.nonzero()[0]
    if isinstance(some, slice) or len(some):
        target_speed = np.abs(targets.velocity[m.lock[rows][some]])
        limits = limit[some], hit_radius[some], m.lag[rows][some], target_speed
        spin[some] = assisted(chase.only(some), spin[some], *limits, urgent=by_formula)
    return spin


def _in_trouble(
    m: MissileTable, rows: Rows, chase: Chase, turn_rate: Floats, hit_radius: Floats
) -> Mask:
    """The cross-product missiles whose target is behind, or that would miss it."""
    trouble: Mask = chase.local.real < 0
    margin = hit_radius * m.caution[rows]
    m.caution[rows] = 1
    some = might_miss(chase, turn_rate, margin).nonzero()[0]
    if len(some):
        flights = chase.local[some], chase.speed[some], turn_rate[some], chase.dt
        misses = some[cross_product_misses(*flights, margin[some], m.lag[rows][some])]
        trouble[misses] = True
        m.caution[misses if isinstance(rows, slice) else rows[misses]] = SURE_HIT
    return trouble


def _custom(
    state: State,
    outbox: Outbox,
    key: int,
    rows: Ints,
    chase: Chase,
    position: Vectors,
    angle: Floats,
) -> Floats:
    """A rule that fails flies straight for this step; its error is raised at the end."""
    m, rule = state.missiles, state.missiles.custom_rules[key]
    local, peak, limit = chase.local, m.peak[rows], declared_limit(rule)
    if limit is None:
        # With the target exactly behind, a rule may not turn, and so never show how hard it can.
        unknown = (peak == 0) & (m.flags[rows] & f.ASSIST != 0)
        behind = np.abs(local.imag) < -1e-6 * local.real
        local = np.where(unknown & behind, 1j * chase.distance, local)
    pursuit = Pursuit(
        position=to_pairs(position),
        angle=angle,
        aim=to_pairs(position + local * chase.heading),
        speed=chase.speed,
        top_speed=chase.top_speed,
        target_velocity=to_pairs(state.targets.velocity[m.lock[rows]]),
        age=state.clock.time - m.born[rows],
        memory=to_pairs(chase.memory),
        dt=chase.dt,
    )
    command = outbox.call_or(None, run_rule, rule, pursuit)
    if command is None:
        return np.zeros(len(rows))
    spin: Floats = command.spin
    if m.any_flags & f.ASSIST:
        if limit is None:
            # The limit is taken to be the hardest turn since the target was first to one side.
            shown = (peak > 0) | (chase.local.real < 0.2 * chase.distance)
            m.peak[rows] = peak = np.where(shown, np.maximum(peak, np.abs(spin)), 0)
            limits = np.where(shown, peak, _NO_LIMIT)
        else:
            limits = np.full(len(rows), limit)
        spin = _assist(m, state.targets, key, rows, chase, spin, limits)
    _adopt(m, rows, chase, command)
    return spin
