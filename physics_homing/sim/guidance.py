"""From locks to a spin and a speed for every missile: aim points, flight phases, rule, assist."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._vectors import TINY, Floats, Ints, Mask, Rows, Vectors, to_pairs, unit
from ..steering import aim
from ..steering.assist import (
    SURE_HIT,
    assisted,
    cross_product_misses,
    might_miss,
    without_overshoot,
)
from ..steering.custom import RuleError, declared_limit, run_rule
from ..steering.pursuit import Chase, Pursuit
from ..steering.rules import RULES, Command, CrossProduct, Seek
from . import drives, sight
from . import features as f
from .fleet import ALL
from .marks import POINT

if TYPE_CHECKING:
    from .state import Sim

_NO_LIMIT = 1e18


def steer(sim: Sim, dt: float) -> None:
    fleet = sim.fleet
    position, angle = drives.pose_to_steer_from(sim, dt)
    heading = unit(angle)
    offset = _offsets(sim, position, heading)
    top_speed = _phases(sim, offset, dt) if fleet.any_flags & f.PHASED else fleet.speed
    drives.lean_against_slip(sim, offset)
    local = offset * heading.conj()
    chase = Chase(dt, local, np.abs(local), heading, fleet.pace, top_speed, fleet.memory)
    spin = np.zeros(len(local))
    for rule, rows in fleet.groups:
        if type(rule) in RULES:
            spin[rows] = _built_in(sim, rule, rows, chase.only(rows))
        else:
            rows = np.arange(len(local))[rows]
            rows = rows[chase.distance[rows] > TINY]
            spin[rows] = _custom(sim, rule, rows, chase.only(rows), position[rows], angle[rows])
    drives.apply(sim, chase, spin)


def _offsets(sim: Sim, position: Vectors, heading: Vectors) -> Vectors:
    """From each missile to its aim point, or 0 where it has none."""
    fleet, marks = sim.fleet, sim.marks
    goal = marks.position[fleet.lock]
    if fleet.any_flags & f.AT_POINT:
        goal = np.where(fleet.lock == POINT, fleet.point, goal)
    offset = sim.arena.shortest(goal - position)
    if np.count_nonzero(fleet.lock) < len(offset):
        offset[fleet.lock == 0] = 0
    if (rows := fleet.having(f.LEAD)) is not None:
        velocity = marks.velocity[fleet.lock[rows]]
        offset[rows] = aim.led(offset[rows], velocity, fleet.speed[rows], fleet.lead[rows])
    if (rows := fleet.having(f.WEAVE)) is not None:
        phase = fleet.phase[rows] + fleet.swing_rate[rows] * (sim.time - fleet.born[rows])
        offset[rows] = aim.woven(offset[rows], fleet.swing[rows] * np.sin(phase), fleet.calm[rows])
    if fleet.any_flags & f.AVOID:
        sight.round_walls(sim, offset, heading)
    return offset


def _phases(sim: Sim, offset: Vectors, dt: float) -> Floats:
    """Blind the missiles that wait or coast, fade their drift, and return their top speeds."""
    fleet = sim.fleet
    age, burning = sim.time - fleet.born, sim.has_fuel(ALL)
    offset[~(burning & sim.is_due(fleet.born + fleet.delay))] = 0
    fleet.drift *= np.where(age > 0, np.exp(-dt / fleet.fade), 1)
    gained = fleet.boost * age
    top_speed = fleet.launch_speed + (fleet.speed - fleet.launch_speed).clip(-gained, gained)
    top_speed = np.where(burning, top_speed, fleet.pace)
    # Only a rule that sets speeds, and only while it homes, may hold a missile below its top speed.
    np.copyto(fleet.pace, top_speed, where=(offset == 0) & (fleet.flags & f.PHASED != 0))
    return top_speed


def _adopt(sim: Sim, rows: Rows, chase: Chase, command: Command) -> None:
    sim.fleet.pace[rows] = chase.top_speed if command.speed is None else command.speed
    if command.memory is not None:
        sim.fleet.memory[rows] = command.memory


def _built_in(sim: Sim, rule: Any, rows: Rows, chase: Chase) -> Floats:
    fleet = sim.fleet
    gain = fleet.gain[rows]
    command = rule._steer(chase, gain)
    spin: Floats = command.spin
    if fleet.any_flags & f.ASSIST:
        if command.memory is not None:
            chase = chase._replace(memory=command.memory)
        spin = _assist(sim, type(rule), rows, chase, spin, rule._turn_limit(chase, gain))
    _adopt(sim, rows, chase, command)
    return spin


def _assist(sim: Sim, kind: type, rows: Rows, chase: Chase, spin: Floats, limit: Floats) -> Floats:
    fleet, marks = sim.fleet, sim.marks
    limit = drives.turn_limit(sim, rows, limit)
    hit_radius = fleet.radius[rows] + marks.core[fleet.lock[rows]]
    wanted: Any = np.True_ if fleet.all_flags & f.ASSIST else fleet.flags[rows] & f.ASSIST != 0
    by_formula = kind is CrossProduct
    if kind is Seek or (by_formula and fleet.top_gain * chase.dt > 1):
        spin = np.where(wanted, without_overshoot(chase, spin), spin)
    if by_formula:
        wanted = wanted & _in_trouble(sim, rows, chase, limit, hit_radius)
    some: Rows = wanted.nonzero()[0] if wanted.ndim else ALL
    if isinstance(some, slice) or len(some):
        target_speed = np.abs(marks.velocity[fleet.lock[rows][some]])
        limits = limit[some], hit_radius[some], fleet.lag[rows][some], target_speed
        spin[some] = assisted(chase.only(some), spin[some], *limits, urgent=by_formula)
    return spin


def _in_trouble(sim: Sim, rows: Rows, chase: Chase, turn_rate: Floats, hit_radius: Floats) -> Mask:
    """The cross-product missiles whose target is behind, or that would miss it."""
    fleet, trouble = sim.fleet, chase.local.real < 0
    margin = hit_radius * fleet.caution[rows]
    caution = np.ones(len(trouble))
    some = might_miss(chase, turn_rate, margin).nonzero()[0]
    if len(some):
        flights = chase.local[some], chase.speed[some], turn_rate[some], chase.dt
        misses = some[cross_product_misses(*flights, margin[some], fleet.lag[rows][some])]
        trouble[misses], caution[misses] = True, SURE_HIT
    fleet.caution[rows] = caution
    return trouble


def _custom(
    sim: Sim, rule: Any, rows: Ints, chase: Chase, position: Vectors, angle: Floats
) -> Floats:
    """A rule that fails flies straight for this step; its error is raised at the end."""
    if not len(rows):
        return np.zeros(0)
    fleet, limit = sim.fleet, declared_limit(rule)
    local, peak = chase.local, fleet.peak[rows]
    if limit is None:
        # Dead astern a rule may not turn at all, so it would never show how hard it can.
        unknown = (peak == 0) & (fleet.flags[rows] & f.ASSIST != 0)
        astern = np.abs(local.imag) < -1e-6 * local.real
        local = np.where(unknown & astern, 1j * chase.distance, local)
    pursuit = Pursuit(
        position=to_pairs(position),
        angle=angle,
        aim=to_pairs(position + local * chase.heading),
        speed=chase.speed,
        top_speed=chase.top_speed,
        target_velocity=to_pairs(sim.marks.velocity[fleet.lock[rows]]),
        age=sim.time - fleet.born[rows],
        memory=to_pairs(chase.memory),
        dt=chase.dt,
    )
    sim.game_code_ran = True
    try:
        command = run_rule(rule, pursuit)
    except RuleError as error:
        sim.bus.errors.append(error)
        return np.zeros(len(rows))
    spin = command.spin
    if fleet.any_flags & f.ASSIST:
        if limit is None:
            # The limit is taken to be the hardest turn since the target was first about abeam.
            shown = (peak > 0) | (chase.local.real < 0.2 * chase.distance)
            fleet.peak[rows] = peak = np.where(shown, np.maximum(peak, np.abs(spin)), 0)
            limits = np.where(shown, peak, _NO_LIMIT)
        else:
            limits = np.full(len(rows), limit)
        spin = _assist(sim, type(rule), rows, chase, spin, limits)
    _adopt(sim, rows, chase, command)
    return spin
