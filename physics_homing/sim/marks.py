"""Everything that can be locked on, as arrays. A slot stands for one life of one thing."""

from typing import Any

import numpy as np
import pymunk

from .._vectors import NO_ROWS, Ints, unit
from ..specs.motion import Marker
from ._batch import Frame

NO_LOCK, POINT = 0, 1  # reserved slots
NOTHING, BODY, MARKER, TARGET, MISSILE, FLARE = range(6)  # kinds; from TARGET on, a Target handle

_COLUMNS = {
    "position": np.complex128,
    "velocity": np.complex128,
    "offset": np.complex128,
    "pivot": np.complex128,
    "core": np.float64,
    "kind": np.int64,
    "team": np.int64,
    "owner": np.int64,
    "body_id": np.int64,
    "alive": np.bool_,
}


class Marks:
    position: Any  # the point to aim at
    velocity: Any
    offset: Any  # of that point in the body's frame, for a body whose origin is outside its shapes
    pivot: Any  # the centre of gravity, likewise; the body's velocity is that point's
    core: Any  # the radius round that point that is surely solid
    kind: Any
    team: Any
    owner: Any
    body_id: Any
    alive: Any

    def __init__(self) -> None:
        for name, kind in _COLUMNS.items():
            setattr(self, name, np.zeros(16, kind))
        self.alive[[NO_LOCK, POINT]] = True
        self.things: list[Any] = [None, None]
        self.by_body: dict[pymunk.Body, int] = {}
        self.borrowed: dict[pymunk.Body | Marker, int] = {}  # kept only while a missile follows
        self.ended: list[int] = []  # dead, but not reusable until the locks on them are broken
        self.changed = False
        self.off_centre = False
        self._free: list[int] = []
        self._embodied = self._rows = NO_ROWS

    def add(
        self, thing: Any, kind: int, body: pymunk.Body | None, team: int = 0, owner: int = 0
    ) -> int:
        if body in self.borrowed:  # missiles that chase a plain body go on to chase its Target
            self._free.append(self.borrowed.pop(body))
        if not self._free:
            self._free.append(len(self.things))
            self.things.append(None)
        slot = self._free.pop()
        if slot == len(self.alive):
            for name, kind_of_value in _COLUMNS.items():
                setattr(self, name, np.append(getattr(self, name), np.zeros(slot, kind_of_value)))
        self.things[slot] = thing
        self.kind[slot], self.team[slot], self.owner[slot] = kind, team, owner
        self.alive[slot] = True
        self.position[slot] = complex(*(thing if body is None else body).position)
        if body is not None:
            self.body_id[slot] = body.id
            self.by_body[body] = slot
        self.changed = True
        return slot

    def borrow(self, thing: pymunk.Body | Marker) -> int:
        if thing not in self.borrowed:
            body = None if isinstance(thing, Marker) else thing
            self.borrowed[thing] = self.add(thing, MARKER if body is None else BODY, body)
        return self.borrowed[thing]

    def end(self, slot: int, body: pymunk.Body | None) -> None:
        self.alive[slot] = False
        self.ended.append(slot)
        self.borrowed.pop(self.things[slot], None)
        if body is not None and self.by_body.get(body) == slot:
            del self.by_body[body]
        self.changed = True

    def release_ended(self) -> None:
        for name in _COLUMNS:
            getattr(self, name)[self.ended] = 0
        for slot in self.ended:
            self.things[slot] = None
        self._free += self.ended
        self.ended = []

    def end_unfollowed(self, locks: Ints) -> None:
        followers = np.bincount(locks, minlength=len(self.things))
        for thing, slot in list(self.borrowed.items()):
            if not followers[slot]:
                self.end(slot, None if isinstance(thing, Marker) else thing)

    def locate(self, frame: Frame) -> list[int]:
        """Find the bodies' rows. Returns the slots whose bodies have left the Space."""
        slots = (self.alive & (self.body_id != 0)).nonzero()[0]
        rows = frame.locate(
            self.body_id[slots], self._rows if len(slots) == len(self._rows) else None
        )
        self._embodied, self._rows = slots[rows >= 0], rows[rows >= 0]
        return list(slots[rows < 0].tolist())

    def read(self, frame: Frame) -> None:
        slots, rows = self._embodied, self._rows
        self.position[slots] = frame.position[rows]
        self.velocity[slots] = frame.velocity[rows]
        if self.off_centre:
            rotation, offset = unit(frame.angle[rows]), self.offset[slots]
            self.position[slots] += offset * rotation
            self.velocity[slots] += (offset - self.pivot[slots]) * rotation * 1j * frame.spin[rows]
        for thing, slot in self.borrowed.items():
            if isinstance(thing, Marker):
                self.position[slot] = thing._place
