"""Counts a run's events, and hashes them so that two runs can be compared."""

import hashlib
import struct
from collections import Counter
from dataclasses import dataclass

from ..events import Destroyed, Event, Expired, Explosion, Hit, Respawned
from ..sim.world import World

_HEADINGS = "hits", "crashed", "destroyed", "shot_down", "respawned", "expired", "explosions"


@dataclass(frozen=True)
class Tally:
    """It never changes, so a saved scene can share it."""

    totals: tuple[int, ...] = (0,) * len(_HEADINGS)
    history: bytes = b""  # a hash of the events so far

    def plus(self, events: list[Event]) -> "Tally":
        if not events:
            return self
        counts, history = Counter(map(_heading, events)), hashlib.sha256(self.history)
        for event in events:
            missile, target = getattr(event, "missile", None), getattr(event, "target", None)
            serials = getattr(missile, "serial", -1), getattr(target, "serial", -1)
            history.update(type(event).__name__.encode())
            history.update(
                struct.pack("<dqqdd", event.time, *serials, *getattr(event, "point", (0, 0)))
            )
        totals = (total + counts[heading] for heading, total in self.counts().items())
        return Tally(tuple(totals), history.digest())

    def counts(self) -> dict[str, int]:
        return dict(zip(_HEADINGS, self.totals, strict=True))

    def digest(self, worlds: list[World]) -> str:
        """The events so far, and where everything is now."""
        total = hashlib.sha256(self.history)
        for missile in (each for world in worlds for each in world.missiles):
            total.update(struct.pack("<q3d", missile.serial, *missile.position, missile.angle))
        for target in (each for world in worlds for each in world.targets):
            total.update(struct.pack("<q3d", target.serial, *target.position, target.health))
        return total.hexdigest()[:16]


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
