"""The library's pymunk collision handler, and the sensor shapes that it listens to.

A missile wears its shape only for the step in which it is expected to hit. With every shape in the
Space, a converging swarm costs pymunk's broad phase a time that grows with the square of its size.
"""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pymunk

from .. import _checks as checks
from .solids import MissileShape

if TYPE_CHECKING:
    from .missile import Missile

_FIRST_TYPE = 0x7F00_0000
# Shapes lent in one step; the sweep reports the remaining hits, with the same events. Shapes in one
# spot pair up in the broad phase, and each costs as much as the rest of its hit, so more are lent
# only when the game has handlers of its own that could hear of them.
_MOST_SHAPES, _MOST_SHAPES_UNHEARD = 256, 8
_types_in_use: weakref.WeakKeyDictionary[pymunk.Space, set[int]] = weakref.WeakKeyDictionary()


class _Inbox(list[tuple[pymunk.Shape, pymunk.Shape]]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Inbox, ()  # a copy of the game's Space must not drag the world along


def _record(arbiter: pymunk.Arbiter, space: pymunk.Space, inbox: _Inbox) -> None:
    inbox.append(arbiter.shapes)


class Handler:
    def __init__(
        self, space: pymunk.Space, collision_type: int | None, shape_filter: pymunk.ShapeFilter
    ) -> None:
        taken = _types_in_use.setdefault(space, set())
        if collision_type is None:
            collision_type = min(set(range(_FIRST_TYPE, _FIRST_TYPE + len(taken) + 1)) - taken)
        self.collision_type = checks.whole("collision_type", collision_type, 1, 2**31 - 1)
        if self.collision_type in taken:
            raise ValueError(
                f"collision_type {collision_type} belongs to another world on this Space: "
                "pick another, or leave it out."
            )
        taken.add(self.collision_type)
        self.filter = shape_filter._replace(group=shape_filter.group or self.collision_type)
        self._space = space
        self._inbox = _Inbox()
        self._worn: dict[pymunk.Shape, Missile] = {}
        self._spare: list[Any] = []
        space.on_collision(self.collision_type, None, begin=_record, data=self._inbox)

    def arm(self, missiles: Iterable[Missile]) -> None:
        handlers = self._space._handlers.values()
        heard = any(each.begin is not _record or len(each.data) > 1 for each in handlers)
        for missile in itertools.islice(missiles, _MOST_SHAPES if heard else _MOST_SHAPES_UNHEARD):
            shape = self._spare.pop() if self._spare else self._new_shape()
            shape.body = missile._body
            shape.unsafe_set_radius(missile._spec.radius)
            self._worn[shape] = missile
        self._space.add(*self._worn)

    def collect(self) -> list[tuple[Missile, pymunk.Shape]]:
        """Take the shapes out again. Returns the contacts that pymunk reported for them."""
        if not self._worn:
            self._inbox.clear()
            return []
        worn, self._worn = self._worn, {}
        contacts = [(worn[ours], other) for ours, other in self._inbox if ours in worn]
        self._inbox.clear()
        present = self._space.shapes
        self._space.remove(*[shape for shape in worn if shape in present])
        for shape in worn:
            shape.body = None
        self._spare += worn
        return contacts

    def close(self) -> None:
        self.collect()
        self._spare.clear()
        self._space.on_collision(self.collision_type, None, begin=pymunk.empty_callback)
        _types_in_use[self._space].discard(self.collision_type)

    def _new_shape(self) -> MissileShape:
        shape = MissileShape(None, 1)
        shape.sensor = True  # a solid body whose velocity is set each step would shove and burrow
        shape.collision_type = self.collision_type
        shape.filter = self.filter
        return shape
