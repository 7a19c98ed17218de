"""Counts a run's events, and hashes them so that two runs can be compared."""

import hashlib
import struct
from collections import Counter
from collections.abc import Iterable

from ..events import Destroyed, Event, Expired, Explosion, Hit, Respawned
from ..sim.world import World


class Tally:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._hash = hashlib.sha256()

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            self._counts[_heading(event)] += 1
            missile, target = getattr(event, "missile", None), getattr(event, "target", None)
            serials = getattr(missile, "serial", -1), getattr(target, "serial", -1)
            point = getattr(event, "point", (0, 0))
            self._hash.update(type(event).__name__.encode())
            self._hash.update(struct.pack("<dqqdd", event.time, *serials, *point))

    def counts(self) -> dict[str, int]:
        return {heading: self._counts[heading] for heading in _HEADINGS}

    def digest(self, world: World) -> str:
        """The events so far, and where everything is now."""
        total = self._hash.copy()
        for missile in world.missiles:
            total.update(struct.pack("<q3d", missile.serial, *missile.position, missile.angle))
        for target in world.targets:
            total.update(struct.pack("<q3d", target.serial, *target.position, target.health))
        return total.hexdigest()[:16]


_HEADINGS = "hits", "crashed", "destroyed", "shot_down", "respawned", "expired", "explosions"


def _heading(event: Event) -> str:
    match event:
        case Hit(target=target):
            return "crashed" if target is None else "hits"
        case Destroyed(target=target):
            return "shot_down" if target.kind == "missile" else "destroyed"
        case Respawned():
            return "respawned"
        case Expired():
            return "expired"
        case Explosion():
            return "explosions"
    return "other"
