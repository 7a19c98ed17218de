"""Gains, reviews and loses the locks of all the missiles."""

import numpy as np

from ..._vectors import Ints
from ..physics.bridge import Bridge
from ..state import features as f
from ..state.outbox import Outbox
from ..state.targets import MARKER, NO_LOCK, POINT
from ..state.world_state import State
from . import choice, explosions, locks, routes, seekers


def drop_dead_locks(state: State, bridge: Bridge, outbox: Outbox) -> None:
    """Break the locks on whatever has died, left or hidden."""
    missiles, targets = state.missiles, state.targets
    while len(targets.group("unlockable")):  # a detonation may end a missile that others follow
        lock = missiles.whole("lock")
        if not np.count_nonzero(targets.hidden[lock] | ~targets.alive[lock]):
            return
        missiles.commit()
        lost = targets.hidden[missiles.lock] | ~targets.alive[missiles.lock]
        _lose(state, bridge, outbox, lost.nonzero()[0])


def update(state: State, bridge: Bridge, outbox: Outbox) -> None:
    missiles, clock = state.missiles, state.clock
    if missiles.any_flags & (f.ROVING | f.KEEP_CONE):
        _review(state, bridge, outbox)
    if np.count_nonzero(missiles.lock) == missiles.count or not missiles.any_flags & f.SEEKS:
        return
    if not len(state.targets.group("prey")):
        return
    seeking = (missiles.lock == NO_LOCK) & (missiles.flags & f.SEEKS != 0)
    if missiles.any_flags & f.PHASED:
        seeking &= ~clock.is_due(missiles.born + missiles.fuel)
    rows = missiles.oldest_first(seeking.nonzero()[0])
    if len(rows):
        batch = seekers.of_missiles(missiles, clock, bridge)
        slots = choice.choose(state, bridge, outbox, batch, rows)
        locks.switch(missiles, bridge.links, outbox, rows, slots)


def _review(state: State, bridge: Bridge, outbox: Outbox) -> None:
    missiles, targets = state.missiles, state.targets
    batch = seekers.of_missiles(missiles, state.clock, bridge)
    rows = (
        (missiles.flags & (f.ROVING | f.KEEP_CONE) != 0) & (missiles.lock != NO_LOCK)
    ).nonzero()[0]
    rows = missiles.oldest_first(rows)
    slot, flags = missiles.lock[rows], missiles.flags[rows]
    goal = np.where(slot == POINT, missiles.point[rows], targets.position[slot])
    offset = bridge.arena.shortest(goal - batch.position[rows])
    roving = flags & (f.ROVING | f.GIVEN) == f.ROVING
    held = ~roving | seekers.allowed(batch, targets, rows, slot, offset, np.abs(offset))
    if missiles.any_flags & f.KEEP_CONE:
        outside = (offset * batch.heading[rows].conj()).real < batch.keep_cone[rows] * np.abs(
            offset
        )
        held &= ~(outside & (flags & (f.KEEP_CONE | f.ARRIVES) == f.KEEP_CONE))
    for index in (held & roving & (flags & f.SIGHT != 0)).nonzero()[0].tolist():
        held[index] = any(
            seekers.visible(batch, targets, bridge, rows.item(index), [slot.item(index)])
        )
    if missiles.any_flags & f.NAVIGATE:  # on its way round a wall it cannot see or face its target
        for index in (~held & (flags & f.NAVIGATE != 0)).nonzero()[0].tolist():
            held[index] = routes.is_on_detour(state, bridge, rows.item(index), offset.item(index))
    # Swapping a shared target for a better one would undo the sharing.
    free = (held & roving & (flags & f.SPREAD == 0)).nonzero()[0]
    better = choice.choose(state, bridge, outbox, batch, rows[free])
    locks.switch(missiles, bridge.links, outbox, rows[free], better)
    held[free[(better == NO_LOCK) & (flags[free] & f.SCORED != 0)]] = False
    _lose(state, bridge, outbox, rows[~held & (missiles.flags[rows] != 0)])


def _lose(state: State, bridge: Bridge, outbox: Outbox, rows: Ints) -> None:
    if not len(rows):
        return
    missiles, targets, links = state.missiles, state.targets, bridge.links
    rows = missiles.oldest_first(rows)
    slot, flags = missiles.lock[rows], missiles.flags[rows]
    announced = rows[(slot != POINT) & (targets.kind[slot] != MARKER)]
    locks.announce_rows(missiles, links, outbox, "LockLost", announced)
    missiles.point[rows] = np.where(
        slot == POINT, missiles.point[rows], targets.last_position[slot]
    )
    missiles.lock[rows] = np.where(flags & f.LOST_LAST_PLACE, POINT, NO_LOCK)
    missiles.change_flags(rows, drop=f.PER_LOCK)
    if missiles.any_flags & f.LOST_STRAIGHT:
        missiles.change_flags(rows[flags & f.LOST_STRAIGHT != 0], drop=f.SEEKS)
    if missiles.any_flags & f.LOST_LAST_PLACE:
        missiles.change_flags(rows[flags & f.LOST_LAST_PLACE != 0], add=f.PER_LOCK)
    if missiles.any_flags & f.LOST_DETONATE:
        for serial in missiles.serial[rows[flags & f.LOST_DETONATE != 0]].tolist():
            if serial in links.missiles:
                explosions.detonate(state, bridge, outbox, links.missiles[serial])
