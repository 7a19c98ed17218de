"""Decoys. A roll is a hash of the missile and the flare, so it is the same in every step."""

import numpy as np

from ..._vectors import Floats, Ints, best_of_groups
from ..geometry.broad_phase import overlaps
from ..physics.bridge import Bridge
from ..state import features as f
from ..state.outbox import Outbox
from ..state.targets import BODY, FLARE, MARKER, NO_LOCK
from ..state.world_state import State
from . import locks, targets, teams


def _rolls(serials: Ints, salts: Ints) -> Floats:
    """A number in [0, 1) for each pair, by the SplitMix64 mixing function."""
    bits = serials.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + salts.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    rolls: Floats = ((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) / 2.0**53
    return rolls


def lure(state: State, bridge: Bridge, outbox: Outbox) -> None:
    """Each missile that is fooled follows the oldest flare that fools it."""
    missiles, table = state.missiles, state.targets
    flares = table.group("flares")
    flares = flares[~table.hidden[flares]]
    kind = table.kind[missiles.lock]
    seeking = (missiles.lock == NO_LOCK) & (missiles.flags & f.SEEKS != 0)
    following = (kind >= BODY) & (kind != MARKER) & (kind != FLARE)
    burning = ~state.clock.is_due(missiles.born + missiles.fuel)
    open_rows = ((seeking | following) & burning).nonzero()[0]
    places, reach = bridge.missile_position[open_rows], np.zeros(len(open_rows))
    found = []
    for point, circle, _ in overlaps(
        places, reach, table.position[flares], table.range[flares], bridge.arena
    ):
        row, slot = open_rows[point], flares[circle]
        fooled = teams.hostile(table, slot, missiles.team[row], missiles.owner[row])
        fooled &= _rolls(missiles.serial[row], table.salt[slot]) < table.chance[slot]
        if missiles.any_flags & f.EXCLUDES:
            for pair in (fooled & (missiles.flags[row] & f.EXCLUDES != 0)).nonzero()[0].tolist():
                ignored, struck, _ = missiles.exclusions[missiles.serial[row[pair]]]
                fooled[pair] = (
                    table.life[slot[pair]] not in struck and table.body[slot[pair]] not in ignored
                )
        row, slot = row[fooled], slot[fooled]
        if len(row):
            oldest = best_of_groups(row, table.serial[slot])
            found.append((row[oldest], slot[oldest]))
    if found:
        rows, slots = (np.concatenate(column) for column in zip(*found, strict=True))
        order = np.lexsort((missiles.serial[rows], table.serial[slots]))
        rows, slots = rows[order], slots[order]
        for slot in dict.fromkeys(slots.tolist()):
            locks.switch(missiles, bridge.links, outbox, rows[slots == slot], slots[slots == slot])
        missiles.change_flags(rows, add=f.GIVEN)


def burn_out(state: State, bridge: Bridge) -> None:
    flares = state.targets.group("flares")
    for slot in flares[state.clock.is_due(state.targets.due[flares])].tolist():
        targets.remove(state, bridge, bridge.links.targets[slot])
