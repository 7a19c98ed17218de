"""The library's own kinds of pymunk body and shape."""

from collections.abc import KeysView
from typing import Any

import pymunk

from ..state.contact import Sensor
from .raw import bookkeeping

SET_ATTRIBUTE: Any = object.__setattr__  # pymunk's own does the same, but through Python


class MissileBody(pymunk.Body):
    """The body of a missile of any world."""

    is_held: bool  # once it has this attribute, it is never reused
    __setattr__ = SET_ATTRIBUTE


class MissileShape(pymunk.Circle):
    """The sensor shape of a missile of any world."""

    is_held: bool  # once it has this attribute, it is never reused
    __setattr__ = SET_ATTRIBUTE

    _sensor: Sensor | None = None  # pymunk leaves a private attribute out of a copy

    def link(self, sensor: Sensor | None) -> None:
        self._sensor = sensor

    def linked(self) -> Sensor | None:
        return self._sensor


def hold(thing: object) -> None:
    """The game may keep or change a missile's body or shape that it has seen: never reuse it."""
    if isinstance(thing, MissileShape):
        thing.is_held, thing = True, thing.body
    if isinstance(thing, MissileBody):
        thing.is_held = True


class PlacedBody(pymunk.Body):
    """A body that the library puts in place before each step, so a save need not hold its pose."""


class MovingWall(PlacedBody):
    """The body of a wall sprite while that moves. It gives cover, and routes ignore it."""

    def __init__(self, *_: Any) -> None:
        super().__init__(body_type=pymunk.Body.KINEMATIC)


class StandIn(pymunk.Circle):
    """The circle that missiles hit on a tracked body that has no shape. It is in no Space."""

    stands_for: pymunk.Body


class BoxBody(pymunk.Body):
    """The body that all of a world's boxes share. A box that the game has dropped is freed."""

    def __init__(self, *_: Any) -> None:
        super().__init__(body_type=pymunk.Body.STATIC)
        self._boxes = bookkeeping.hold_shapes_weakly(self)

    @property
    def shapes(self) -> KeysView[pymunk.Shape]:
        return KeysView(self._boxes)


class CopyFlag:
    """`is_set` becomes True in a copy or a pickle, whose bodies have new ids."""

    def __init__(self, is_set: bool = False) -> None:
        self.is_set = is_set

    def __reduce__(self) -> tuple[Any, ...]:
        return CopyFlag, (True,)
