"""Which target a missile picks. Flights, launchers and `can_lock` share this, so they agree."""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ... import _checks as checks
from ..._vectors import TINY, Floats, Ints
from ...steering.custom import RuleError, name_of
from ..geometry.nearest import nearest
from ..physics.bridge import Bridge
from ..state import features as f
from ..state.outbox import Outbox
from ..state.targets import MISSILE, NO_LOCK, TargetTable
from ..state.world_state import State
from .seekers import PICKY, SeekerBatch, allowed, pairs_within, visible

BETTER = 0.2  # by this share, before a missile that is not sticky swaps; less would flicker
MANY_PAIRS = 50_000  # above this, near targets are searched before far ones


def choose(state: State, bridge: Bridge, outbox: Outbox, batch: SeekerBatch, rows: Ints) -> Ints:
    """A slot for each row, or NO_LOCK. A seeker with a lock gets only a clearly better target."""
    targets, chosen = state.targets, np.zeros(len(batch.lock), np.intp)
    slots = targets.group("prey")
    slots = slots[targets.present[slots]]
    if not (len(slots) and len(rows)):
        return chosen[rows]
    if not batch.any_flags & (f.SPREAD | f.SCORED):
        _nearest(targets, bridge, batch, rows, slots, chosen)
        return chosen[rows]
    method = batch.flags[rows] & (f.SPREAD | f.SCORED)
    if len(some := rows[method == 0]):
        _nearest(targets, bridge, batch, some, slots, chosen)
    if len(some := rows[method == f.SPREAD]):
        _spread(state, bridge, batch, some, slots, chosen)
    if len(some := rows[method == f.SCORED]):
        _scored(targets, bridge, outbox, batch, some, slots, chosen)
    return chosen[rows]


def _by_row(who: Ints, order: Ints) -> Iterator[tuple[int, int, int]]:
    """(row, start, end) for each run of one row in `who[order]`."""
    if len(who):
        who = who[order]
        starts = [0, *((who[1:] != who[:-1]).nonzero()[0] + 1).tolist()]
        yield from zip(who[starts].tolist(), starts, [*starts[1:], len(who)], strict=True)


def _nearest(
    targets: TargetTable, bridge: Bridge, batch: SeekerBatch, rows: Ints, slots: Ints, chosen: Ints
) -> None:
    limit = batch.range[rows]
    if batch.any_flags & f.ROVING:
        held = batch.lock[rows]
        gap = np.abs(bridge.arena.shortest(targets.position[held] - batch.position[rows]))
        limit = np.where(held != NO_LOCK, np.minimum(limit, gap * (1 - BETTER)), limit)
    if len(rows) * len(slots) <= MANY_PAIRS:
        _nearest_within(targets, bridge, batch, rows, limit, slots, chosen)
        return
    # A short range, or a lock that a rival must beat, already limits the search.
    everyone = np.concatenate([batch.position[rows], targets.position[slots]])
    span = np.ptp(everyone.real) + np.ptp(everyone.imag) + TINY
    short = limit < 3 * span / math.sqrt(len(slots))
    if np.count_nonzero(short):
        _nearest_within(targets, bridge, batch, rows[short], limit[short], slots, chosen)
        rows, limit = rows[~short], limit[~short]
        if not len(rows):
            return
    # Most take the nearest enemy. For the rest the search widens from that distance.
    radius = _try_nearest_enemies(targets, bridge, batch, rows, limit, slots, chosen)
    limit, radius = np.minimum(limit, span), np.maximum(radius, span / 1000)
    while len(left := ((chosen[rows] == NO_LOCK) & (radius <= 3 * limit)).nonzero()[0]):
        rows, limit, radius = rows[left], limit[left], 3 * radius[left]
        _nearest_within(targets, bridge, batch, rows, np.minimum(radius, limit), slots, chosen)
        radius[radius >= limit] = np.inf


def _try_nearest_enemies(
    targets: TargetTable,
    bridge: Bridge,
    batch: SeekerBatch,
    rows: Ints,
    limit: Floats,
    slots: Ints,
    chosen: Ints,
) -> Floats:
    """Returns the distance to each nearest enemy, or inf if that is beyond the limit."""
    found, sides = np.zeros(len(rows), np.intp), batch.team[rows] << 32 | batch.flags[rows] & f.PREY
    prey = np.where(targets.kind[slots] == MISSILE, f.HUNTS_MISSILES, f.HUNTS_TARGETS)
    for side in np.unique(sides).tolist():
        team, some = side >> 32, (sides == side).nonzero()[0]
        enemies = slots[
            (prey & (side & f.PREY) != 0) & ((targets.team[slots] != team) | (team == 0))
        ]
        if len(enemies):
            places = batch.position[rows[some]]
            found[some] = enemies[nearest(places, targets.position[enemies], bridge.arena)]
    offset = bridge.arena.shortest(targets.position[found] - batch.position[rows])
    distance = np.abs(offset)
    near = (found != NO_LOCK) & (distance <= limit)
    good = near & allowed(batch, targets, rows, found, offset, distance)
    good &= batch.flags[rows] & PICKY == 0
    chosen[rows[good]] = found[good]
    return np.where(near, distance, np.inf)


def _nearest_within(
    targets: TargetTable,
    bridge: Bridge,
    batch: SeekerBatch,
    rows: Ints,
    radius: Floats,
    slots: Ints,
    chosen: Ints,
) -> None:
    """The lower slot wins a tie."""
    for who, slot, distance in pairs_within(batch, targets, bridge, rows, radius, slots):
        if batch.any_flags & PICKY:
            order = np.lexsort((slot, distance, who))
            ranked = slot[order].tolist()
            for row, start, end in _by_row(who, order):
                chosen[row] = next(visible(batch, targets, bridge, row, ranked[start:end]), NO_LOCK)
        else:
            least = np.full(len(chosen), np.inf)
            np.minimum.at(least, who, distance)
            best = distance == least[who]
            who = who[best]
            chosen[who] = targets.count
            np.minimum.at(chosen, who, slot[best])


def _spread(
    state: State, bridge: Bridge, batch: SeekerBatch, rows: Ints, slots: Ints, chosen: Ints
) -> None:
    """Each missile takes the target with the least share of its health already claimed."""
    targets, whole = state.targets, state.missiles.whole
    health = np.ones(targets.count)
    finite = slots[np.isfinite(targets.health[slots])]
    if len(finite):
        health[:] = targets.health[finite].max()
        health[finite] = targets.health[finite]
    # Counted afresh, so a missile that is gone claims nothing. A harmless one counts a little.
    burning = ~state.clock.is_due(whole("born") + whole("fuel"))
    claims = np.maximum(whole("damage"), TINY) * burning
    claimed = np.bincount(whole("lock"), claims, targets.count).astype(float)
    share = claimed / health

    def claim(row: int, slot: int) -> float:
        chosen[row] = slot
        total = claimed[slot] = claimed.item(slot) + max(batch.damage.item(row), TINY)
        share[slot] = result = total / health.item(slot)
        return float(result)

    # Neighbours in a salvo that may pick the same targets share one look at them.
    alone = batch.flags[rows] & (f.LIMITED | PICKY) != 0
    traits = np.array([batch.team[rows], batch.owner[rows], batch.flags[rows] & f.PREY])
    leads = np.ones(len(rows), bool)
    leads[1:] = alone[1:] | alone[:-1] | (traits[:, 1:] != traits[:, :-1]).any(axis=0)
    leaders, in_order = rows[leads], rows.tolist()
    rank = np.zeros(len(chosen), np.int64)
    rank[rows] = np.arange(len(rows))
    next_leader = dict(itertools.pairwise([*leads.nonzero()[0].tolist(), len(rows)]))
    for who, slot, distance in pairs_within(
        batch, targets, bridge, leaders, batch.range[leaders], slots
    ):
        order = (rank[who] * targets.count + slot).argsort()
        slot, tie_break = slot[order], 1j * distance[order]
        for row, start, end in _by_row(who, order):
            first = rank.item(row)
            # numpy orders complex numbers by their real parts, then by their imaginary parts.
            costs = share[slot[start:end]] + tie_break[start:end]
            if batch.any_flags & PICKY and batch.flags.item(row) & PICKY:
                ranked = slot[start + costs.argsort(kind="stable")].tolist()
                if best := next(visible(batch, targets, bridge, row, ranked), NO_LOCK):
                    claim(row, best)
            elif next_leader[first] == first + 1:
                claim(row, slot.item(start + costs.argmin()))
            else:
                columns = costs.real, costs.imag, slot[start:end]
                queue = list(zip(*(column.tolist() for column in columns), strict=True))
                heapq.heapify(queue)
                for follower in in_order[first : next_leader[first]]:
                    _, gap, best = queue[0]
                    heapq.heapreplace(queue, (claim(follower, best), gap, best))


def _scored(
    targets: TargetTable,
    bridge: Bridge,
    outbox: Outbox,
    batch: SeekerBatch,
    rows: Ints,
    slots: Ints,
    chosen: Ints,
) -> None:
    rank = np.zeros(len(chosen), np.int64)
    rank[rows] = np.arange(len(rows))
    for who, slot, _ in pairs_within(batch, targets, bridge, rows, batch.range[rows], slots):
        order = np.lexsort((slot, rank[who]))
        ranked = slot[order].tolist()
        for row, start, end in _by_row(who, order):
            passing = visible(batch, targets, bridge, row, ranked[start:end])
            things = {slot: bridge.links.things[slot] for slot in passing}
            held, score = batch.lock.item(row), batch.spec_of(row).targeting
            chosen[row] = outbox.call_or(
                held, _best_score, score, batch.handle_of(row), things, held
            )


def _best_score(score: Any, missile: Any, things: dict[int, Any], held: int) -> int:
    best, best_slot = -math.inf, NO_LOCK
    for slot, target in things.items():
        try:
            value = score(missile, target)
            if value is None:
                continue
            value = checks.real("its score", value)
            if math.isnan(value):
                raise ValueError("its score must be a number or None, not NaN.")
        except Exception as error:
            raise RuleError(f"The targeting function {name_of(score)} failed: {error!r}") from error
        if slot == held:
            value += BETTER * abs(value)
        if value > best:
            best, best_slot = value, slot
    return best_slot
