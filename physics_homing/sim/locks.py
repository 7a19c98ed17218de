"""Who follows what: gaining, holding and losing locks, with their events."""

from __future__ import annotations

from collections import deque
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk

from .. import _checks as checks
from .._vectors import Ints
from ..events import Locked, LockLost
from ..specs.motion import Marker
from . import choice
from . import features as f
from .arena import as_vec
from .marks import BODY, MARKER, NO_LOCK, POINT
from .missile import Missile
from .target import Target

if TYPE_CHECKING:
    from .state import Sim

_PER_LOCK = f.GIVEN | f.AT_POINT | f.ARRIVES


class Locks:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim

    def check(self, target: Any, name: str = "target") -> None:
        """Refuse what no missile of this world could follow."""
        if target is None:
            return
        if isinstance(target, Target | Missile):
            if target._sim is not self._sim:
                raise ValueError(f"{name} belongs to another world: pass its .body instead.")
        elif isinstance(target, pymunk.Body):
            if target.space not in (None, self._sim.space):
                raise ValueError(f"{name} is a body in another Space: add it to this world's.")
            checks.point(f"{name}.position", target.position)
        elif not isinstance(target, Marker):
            what = "a Target, Missile, pymunk.Body, Marker or (x, y)"
            checks.point(name, checks.items(name, target, 2, what))

    def slot_for(self, target: Any) -> tuple[int, int, complex]:
        """The lock, its feature bits and its point, for a checked target."""
        marks = self._sim.marks
        if target is None:
            return NO_LOCK, 0, 0j
        target = self.known_as(target)
        if isinstance(target, Target):
            slot = target._slot
            if not slot:  # dead already: a lock that is lost at once, by the usual road
                slot = marks.add(target, BODY, None)
                marks.end(slot, None)
            return slot, f.GIVEN, 0j
        if isinstance(target, pymunk.Body | Marker):
            return marks.borrow(target), f.GIVEN, 0j
        return POINT, f.GIVEN | f.AT_POINT, checks.point("target", target)

    def known_as(self, thing: Any) -> Any:
        """The Target for a missile or a body that has one."""
        if isinstance(thing, Missile):
            thing = thing.body
        return (
            self._sim.lives.by_body.get(thing, thing) if isinstance(thing, pymunk.Body) else thing
        )

    def target_of(self, missile: Missile) -> Any:
        fleet, row = self._sim.fleet, missile._row
        slot = missile._start.lock if row < 0 else fleet.lock.item(row)
        if slot == POINT:
            return as_vec(missile._start.point if row < 0 else fleet.point.item(row))
        return self._sim.marks.things[slot]

    def redirect(self, missile: Missile, target: Any) -> None:
        self.check(target)
        if not missile._alive:
            return
        fleet, row = self._sim.fleet, missile._row
        old = missile._start.lock if row < 0 else int(fleet.lock[row])
        slot, given, point = self.slot_for(target)
        if row < 0:
            missile._start = missile._start._replace(lock=slot, given=given, point=point)
        else:
            fleet.lock[row], fleet.point[row] = slot, point
            seeks = f.of(missile.spec) & f.SEEKS
            fleet.change_flags(row, add=given | seeks, drop=_PER_LOCK)
        if slot != old:
            self.announce(missile, old, LockLost)
            self.announce(missile, slot)

    def announce(self, missile: Missile, slot: int, kind: type[Locked | LockLost] = Locked) -> None:
        sim = self._sim
        if slot > POINT and sim.marks.kind[slot] != MARKER:
            sim.emit(kind(missile, sim.marks.things[slot], time=sim.time))

    def drop_ended(self) -> None:
        """Break the locks on whatever has died or left. The fleet must be committed."""
        sim = self._sim
        if sim.marks.borrowed:
            sim.marks.end_unfollowed(sim.fleet.lock)
        while sim.marks.ended:
            count = len(sim.marks.ended)
            self._lose((~sim.marks.alive[sim.fleet.lock]).nonzero()[0])
            if count == len(sim.marks.ended):  # else a detonation has ended another hull
                sim.marks.release_ended()

    def acquire(self) -> None:
        sim, fleet = self._sim, self._sim.fleet
        if fleet.any_flags & f.ROVING:
            self._review()
        if np.count_nonzero(fleet.lock) == len(fleet) or not fleet.any_flags & f.SEEKS:
            return
        rows = (fleet.lock == NO_LOCK).nonzero()[0]
        rows = fleet.oldest_first(rows[(fleet.flags[rows] & f.SEEKS != 0) & sim.has_fuel(rows)])
        if len(rows):
            self.switch(rows, choice.choose(sim, choice.eyes_of(sim, rows)))

    def switch(self, rows: Ints, slots: Ints) -> None:
        """Move these missiles to new locks, where `slots` offers one."""
        fleet = self._sim.fleet
        new = (slots != NO_LOCK) & (slots != fleet.lock[rows])
        rows, slots = rows[new], slots[new]
        self._tell(LockLost, rows[fleet.lock[rows] != NO_LOCK])
        fleet.lock[rows] = slots
        self._tell(Locked, rows)

    def _review(self) -> None:
        sim, fleet = self._sim, self._sim.fleet
        roving = (fleet.flags & (f.ROVING | f.GIVEN) == f.ROVING) & (fleet.lock > POINT)
        rows = fleet.oldest_first(roving.nonzero()[0])
        eyes = choice.eyes_of(sim, rows)
        held = np.isfinite(choice.reach(sim, eyes, np.arange(len(rows)), eyes.lock))
        # Swapping a shared target for a better one would undo the sharing.
        free = (held & (eyes.flags & f.SPREAD == 0)).nonzero()[0]
        self.switch(rows[free], choice.choose(sim, eyes.only(free)))
        self._lose(rows[~held])

    def _lose(self, rows: Ints) -> None:
        if not len(rows):
            return
        sim, fleet = self._sim, self._sim.fleet
        rows = fleet.oldest_first(rows)
        self._tell(LockLost, rows)
        flags = fleet.flags[rows]
        fleet.point[rows] = sim.marks.position[fleet.lock[rows]]
        fleet.lock[rows] = np.where(flags & f.LOST_LAST_PLACE, POINT, NO_LOCK)
        fleet.change_flags(rows, drop=_PER_LOCK)
        if fleet.any_flags & f.LOST_STRAIGHT:
            fleet.change_flags(rows[flags & f.LOST_STRAIGHT != 0], drop=f.SEEKS)
        if fleet.any_flags & f.LOST_LAST_PLACE:
            fleet.change_flags(rows[flags & f.LOST_LAST_PLACE != 0], add=_PER_LOCK)
        for row in rows[flags & f.LOST_DETONATE != 0].tolist():
            fleet.handles[row].destroy()

    def _tell(self, kind: type[Locked | LockLost], rows: Ints) -> None:
        sim = self._sim
        missiles = list(map(sim.fleet.handles.__getitem__, rows.tolist()))
        targets = list(map(sim.marks.things.__getitem__, sim.fleet.lock[rows].tolist()))
        # A whole swarm may change locks at once, and this is five times as fast as constructing.
        events: list[Any] = list(map(object.__new__, [kind] * len(rows)))
        for name, values in ("missile", missiles), ("target", targets), ("time", repeat(sim.time)):
            deque(map(getattr(kind, name).__set__, events, values), maxlen=0)
        sim.bus.queue += [e for e in events if e.missile._alive] if sim.fleet.spent else events
