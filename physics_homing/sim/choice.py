"""Which target a missile picks. Flights and the `can_lock` query share this, so they agree."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .. import _checks as checks
from .._vectors import TINY, Floats, Ints, Vectors, angle_of, unit
from ..steering.custom import RuleError, name_of
from . import features as f
from . import teams
from .marks import MISSILE, NO_LOCK, TARGET
from .nearest import nearest
from .sight import free_share

if TYPE_CHECKING:
    from .missile import Missile
    from .state import Sim

_PAIRS_AT_ONCE = 50_000
_BETTER = 0.2  # by this share, before a missile that is not sticky swaps; less would flicker
_PREY = f.HUNTS_TARGETS | f.HUNTS_MISSILES


class Eyes(NamedTuple):
    """Missiles that look for a target, real or supposed."""

    missile: Ints  # the handles, as an array of objects
    position: Vectors
    angle: Floats
    team: Ints
    owner: Ints
    flags: Ints
    range: Floats
    cone: Floats
    damage: Floats
    lock: Ints

    def only(self, rows: Ints) -> Eyes:
        return Eyes(*(column[rows] for column in self))


def eyes_of(sim: Sim, rows: Ints) -> Eyes:
    fleet = sim.fleet
    handles = np.empty(len(rows), object)
    if fleet.any_flags & f.SCORED:
        handles[:] = [fleet.handles[row] for row in rows.tolist()]
    # The first look is along the barrel, so launch spread cannot spoil a shot that was allowed.
    angle = fleet.angle[rows] - fleet.jitter[rows] * (fleet.born[rows] == sim.time)
    columns = (
        fleet.team,
        fleet.owner,
        fleet.flags,
        fleet.range,
        fleet.cone,
        fleet.damage,
        fleet.lock,
    )
    return Eyes(handles, fleet.position[rows], angle, *(column[rows] for column in columns))


def eyes_of_supposed(missile: Missile) -> Eyes:
    spec, start, (position, angle, _) = missile.spec, missile._start, missile._last
    farthest = math.inf if spec.seeker.range is None else spec.seeker.range
    limits = f.of(spec), farthest, spec.seeker.cone, spec.damage, NO_LOCK
    values = missile, position, angle, start.team, start.owner, *limits
    return Eyes(*(np.array([value]) for value in values))


def reach(sim: Sim, eyes: Eyes, who: Ints, slot: Ints) -> Floats:
    """The distance for each pair, or inf where the missile may not lock. The pairs broadcast."""
    marks, flags = sim.marks, eyes.flags[who]
    offset = sim.arena.shortest(marks.position[slot] - eyes.position[who])
    distance = np.abs(offset)
    allowed = teams.hostile(marks, slot, eyes.team[who], eyes.owner[who])
    allowed &= flags & np.where(marks.kind[slot] == MISSILE, f.HUNTS_MISSILES, f.HUNTS_TARGETS) != 0
    if np.count_nonzero(flags & f.NARROW):
        bearing = angle_of(offset * unit(-eyes.angle[who]))
        allowed &= (distance <= eyes.range[who]) & (np.abs(bearing) <= eyes.cone[who] + TINY)
        looks = allowed & (flags & f.SIGHT != 0)
        if np.count_nonzero(looks):
            who, slot = (np.broadcast_to(index, looks.shape)[looks] for index in (who, slot))
            thin = np.full(len(who), TINY)
            free = free_share(sim, eyes.position[who], offset[looks], thin, eyes.owner[who], slot)
            allowed[looks] = free > 1
    return np.where(allowed, distance, np.inf)


def choose(sim: Sim, eyes: Eyes) -> Ints:
    """A slot for each missile, or NO_LOCK."""
    marks, chosen = sim.marks, np.zeros(len(eyes.lock), np.int64)
    slots = (marks.alive & ((marks.kind == TARGET) | (marks.kind == MISSILE))).nonzero()[0]
    if len(slots):
        for method, pick in ((0, _nearest), (f.SPREAD, _spread), (f.SCORED, _scored)):
            rows = (eyes.flags & (f.SPREAD | f.SCORED) == method).nonzero()[0]
            if len(rows):
                chosen[rows] = pick(
                    sim, eyes if len(rows) == len(chosen) else eyes.only(rows), slots
                )
    return chosen


def _tables(sim: Sim, eyes: Eyes, rows: Ints, slots: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Distances from `rows` to every slot, a few rows at a time to bound the memory."""
    size = max(1, _PAIRS_AT_ONCE // len(slots))
    for first in range(0, len(rows), size):
        some = rows[first : first + size]
        yield some, reach(sim, eyes, some[:, None], slots)


def _nearest(sim: Sim, eyes: Eyes, slots: Ints) -> Ints:
    chosen = np.zeros(len(eyes.lock), np.int64)
    rows = np.arange(len(chosen))
    if len(rows) * len(slots) > _PAIRS_AT_ONCE:
        rows = _nearest_in_bulk(sim, eyes, slots, chosen)
    for some, distance in _tables(sim, eyes, rows, slots):
        distance[eyes.lock[some, None] == slots] *= 1 - _BETTER
        best = distance.argmin(axis=1)
        chosen[some] = np.where(distance[np.arange(len(some)), best] < np.inf, slots[best], NO_LOCK)
    return chosen


def _nearest_in_bulk(sim: Sim, eyes: Eyes, slots: Ints, chosen: Ints) -> Ints:
    """Fill in each missile's nearest enemy. Returns the rows that may not lock on that one."""
    marks, sides = sim.marks, eyes.team << 32 | eyes.flags & _PREY
    for side in np.unique(sides).tolist():
        team, rows = side >> 32, (sides == side).nonzero()[0]
        prey = np.where(marks.kind[slots] == MISSILE, f.HUNTS_MISSILES, f.HUNTS_TARGETS) & side != 0
        enemies = slots[prey & ((marks.team[slots] != team) | (team == 0))]
        if len(enemies):
            chosen[rows] = enemies[nearest(eyes.position[rows], marks.position[enemies], sim.arena)]
    rows = chosen.nonzero()[0]
    distance = reach(sim, eyes, rows, chosen[rows])
    held = rows[eyes.lock[rows] != NO_LOCK]
    stay = reach(sim, eyes, held, eyes.lock[held]) * (1 - _BETTER) <= reach(
        sim, eyes, held, chosen[held]
    )
    refused = rows[distance == np.inf]
    gap = np.abs(sim.arena.shortest(marks.position[chosen[refused]] - eyes.position[refused]))
    chosen[held[stay]] = eyes.lock[held[stay]]
    chosen[refused] = NO_LOCK
    in_range: Ints = refused[gap <= eyes.range[refused]]
    return in_range


def _spread(sim: Sim, eyes: Eyes, slots: Ints) -> Ints:
    """Each missile takes the target with the least share of its health already claimed."""
    marks, fleet = sim.marks, sim.fleet
    health = np.array([marks.things[slot].health for slot in slots.tolist()])
    finite = np.isfinite(health)
    health[~finite] = health[finite].max() if finite.any() else 1
    # Counted afresh, so a missile that is gone claims nothing. A harmless one counts a little.
    claims = np.maximum(fleet.damage, TINY) * sim.has_fuel(slice(None))
    claimed = np.bincount(fleet.lock, claims, len(marks.alive))[slots].astype(float).tolist()
    healths, damages = health.tolist(), np.maximum(eyes.damage, TINY).tolist()

    # Neighbours in a salvo that may pick the same targets share one look at them.
    alone = eyes.flags & f.NARROW != 0
    traits = np.array([eyes.team, eyes.owner, eyes.flags & _PREY])
    leads = np.ones(len(alone), bool)
    leads[1:] = alone[1:] | alone[:-1] | (traits[:, 1:] != traits[:, :-1]).any(axis=0)
    leaders = leads.nonzero()[0]
    ends = iter([*leaders[1:].tolist(), len(leads)])
    picks = [-1] * len(leads)
    for some, table in _tables(sim, eyes, leaders, slots):
        for leader, distances in zip(some.tolist(), table.tolist(), strict=True):
            queue = [
                (claimed[number] / healths[number], distance, number)
                for number, distance in enumerate(distances)
                if distance < math.inf
            ]
            heapq.heapify(queue)
            followers = range(leader, next(ends))
            for row in followers if queue else ():
                _, distance, number = queue[0]
                picks[row] = number
                claimed[number] += damages[row]
                heapq.heapreplace(queue, (claimed[number] / healths[number], distance, number))
    chosen: Ints = np.append(slots, NO_LOCK)[picks]
    return chosen


def _scored(sim: Sim, eyes: Eyes, slots: Ints) -> Ints:
    sim.game_code_ran = True
    chosen = np.zeros(len(eyes.lock), np.int64)
    for some, table in _tables(sim, eyes, np.arange(len(chosen)), slots):
        for row, distances in zip(some.tolist(), table, strict=True):
            try:
                open_slots = slots[distances < np.inf].tolist()
                chosen[row] = _best_score(sim, eyes.missile[row], open_slots, eyes.lock[row])
            except RuleError as error:
                sim.bus.errors.append(error)
    return chosen


def _best_score(sim: Sim, missile: Missile, slots: list[int], held: int) -> int:
    score, best, best_slot = missile.spec.targeting, -math.inf, NO_LOCK
    for slot in slots:
        try:
            value = score(missile, sim.marks.things[slot])  # type: ignore[operator]
            if value is None:
                continue
            value = checks.real("its score", value)
            if math.isnan(value):
                raise ValueError("its score must be a number or None, not NaN.")
        except Exception as error:
            raise RuleError(f"The targeting function {name_of(score)} failed: {error!r}") from error
        if slot == held:
            value += _BETTER * abs(value)
        if value > best:
            best, best_slot = value, slot
    return best_slot
