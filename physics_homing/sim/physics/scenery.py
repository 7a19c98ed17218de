"""Questions about static shapes, which pymunk's own tree answers. No shape is copied."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pymunk

from ..._vectors import NO_ROWS, Floats, Vectors
from ..geometry.arena import Arena, Box, box_round
from . import internals
from .frame import Frame

EVERYTHING = pymunk.ShapeFilter()
_MOST_NOTED = 16  # new shapes, past which all that is known about clear space is dropped
_SHORT = 8  # radii: a path this short is searched by its bounding box
RayHit = tuple[float, complex]  # the share of the ray that is free, and the surface's normal


def box_of(shape: pymunk.Shape) -> Box:
    left, low, right, high = shape.bb
    return left, low, right, high


class Scenery:
    """It keeps the static bodies, to notice when one moves. `Colliders` tells it of changes."""

    def __init__(self, space: pymunk.Space, arena: Arena) -> None:
        self._space, self._arena = space, arena
        self.count = 0  # of static shapes
        self.version = 0  # goes up with every change
        self.version_taken = -1  # the version at the last `take_added`
        self.added: list[Box] | None = None  # since `take_added`; None means too many to list
        self._bodies: dict[pymunk.Body, int] = {}  # with the version at which each came or moved
        self._known: Frame | None = None  # the static bodies' poses
        self._rows, self._frame_size = NO_ROWS, 0
        self._extent: Box | None = None
        self._c_bodies: set[Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenery, (None, self._arena), {"_space": self._space}

    def forget(self) -> None:
        self._bodies, self._known, self._c_bodies = {}, None, None
        self._change(None)

    def has_body(self, body: pymunk.Body) -> bool:
        return body in self._bodies

    def bodies(self) -> list[pymunk.Body]:
        return list(self._bodies)

    def moved_since(self, version: int) -> set[pymunk.Shape]:
        moved = [body for body, stamp in self._bodies.items() if stamp >= version]
        return {shape for body in moved for shape in body.shapes}

    def add_body(self, body: pymunk.Body) -> None:
        self._bodies[body], self._known, self._c_bodies = self.version, None, None
        self._change(self.added)
        if len(body.shapes) > _MOST_NOTED:
            self._change(None)
        else:
            for shape in body.shapes:
                self.note_added(shape)

    def remove_body(self, body: pymunk.Body) -> None:
        if body in self._bodies:
            del self._bodies[body]
            self._known = self._c_bodies = None
            self._change(self.added)

    def note_added(self, shape: pymunk.Shape) -> None:
        room = self.added is not None and len(self.added) < _MOST_NOTED
        self._change([*(self.added or ()), box_of(shape)] if room else None)

    def set_count(self, count: int) -> None:
        if count != self.count:
            self.count = count
            self._change(self.added)

    def take_added(self) -> list[Box] | None:
        added, self.added, self.version_taken = self.added, [], self.version
        return added

    def follow_moves(self, frame: Frame) -> list[pymunk.Body]:
        """Reindex the static bodies that have moved. Returns those that are no longer static."""
        if not self._bodies:
            return []
        if len(self._bodies) == 1 and self._known is not None:  # the usual case, without arrays
            (body,) = self._bodies
            if body.space is self._space and internals.read_state(body) == self._known.records.item(
                0
            ):
                return []
        if self._known is None:
            self._known = Frame.of(self.bodies())
            self._rows = np.zeros(len(self._bodies), np.intp)
        known, rows = self._known, self._rows
        if self._frame_size != len(frame.ids):  # static bodies come after the others
            np.maximum(rows + (len(frame.ids) - self._frame_size), 0, out=rows)
            self._frame_size = len(frame.ids)
        absent = frame.locate(known.ids, rows)
        moved = (frame.position[rows] != known.position) | (frame.angle[rows] != known.angle)
        if not absent and not np.count_nonzero(moved):
            return []
        bodies = self.bodies()
        moved[absent] = False
        for index in absent:
            self.remove_body(bodies[index])
        for index in moved.nonzero()[0].tolist():
            self._space.reindex_shapes_for_body(bodies[index])
            self.add_body(bodies[index])
        changed = (bodies[index] for index in moved.nonzero()[0].tolist())
        return [body for body in changed if body.body_type != pymunk.Body.STATIC]

    def shifts(self, start: complex, end: complex, margin: float) -> list[complex]:
        """What to add to a path to take it to the scenery that it may meet across a seam."""
        if self._arena.size is None:
            return [0j]
        return self._arena.shifts(box_round(start, end, margin), self._reach(self._arena.size))

    def clearances(self, points: Vectors, limits: Floats, group: int) -> Floats:
        """The distance from each point to the nearest shape outside `group`, up to its limit."""
        only = pymunk.ShapeFilter(group)
        if self._arena.size is None:
            searches = zip(points.real.tolist(), points.imag.tolist(), limits.tolist(), strict=True)
            return np.array(internals.distances(self._space, searches, only))
        result = limits.copy()
        for index, (point, limit) in enumerate(zip(points.tolist(), limits.tolist(), strict=True)):
            copies = [point + shift for shift in self.shifts(point, point, limit)]
            found = internals.distances(
                self._space, [(p.real, p.imag, limit) for p in copies], only
            )
            result[index] = min(found, default=limit)
        return result

    def along(
        self, start: complex, end: complex, radius: float
    ) -> list[tuple[pymunk.Shape, complex]]:
        """The static shapes within `radius` of a path, each with the shift that leads to it."""
        found = []
        for shift in self.shifts(start, end, radius):
            a, b = start + shift, end + shift
            # A long path is a ray. pymunk's can miss a segment's round end where the ray stops.
            is_short = abs(end - start) < _SHORT * radius
            shapes = self._space.bb_query(
                pymunk.BB(*box_round(a if is_short else b, b, radius)), EVERYTHING
            )
            if not is_short:
                hits = self._space.segment_query(
                    (a.real, a.imag), (b.real, b.imag), radius, EVERYTHING
                )
                shapes = list(dict.fromkeys(shapes + [hit.shape for hit in hits]))
            found += [(shape, shift) for shape in shapes if shape.body in self._bodies]
        return found

    def maybe_clear(
        self, start: complex, ends: list[complex], only: pymunk.ShapeFilter
    ) -> Iterable[int]:
        """The indices of the rays that a static shape does not plainly block. It is lazy."""
        if self._arena.size is not None:
            return range(len(ends))
        if self._c_bodies is None:
            self._c_bodies = internals.c_bodies(self._bodies)
        return internals.first_unblocked(self._space, start, ends, only, self._c_bodies)

    def first_block(
        self,
        start: complex,
        end: complex,
        radius: float,
        only: pymunk.ShapeFilter,
        blocks: Callable[[pymunk.Shape, float], bool | None],
    ) -> RayHit | None:
        """The first shape on a ray, static or not, for which `blocks(shape, share)` is true.

        Where it returns None, the ray has reached its goal, and nothing beyond matters.
        """
        first: RayHit | None = None
        for shift in self.shifts(start, end, radius):
            a, b = start + shift, end + shift
            nearest = internals.first_on_ray(self._space, a, b, radius, only)
            answer = nearest and blocks(nearest[0], nearest[1])
            if nearest is None or answer is None:
                continue
            hit = nearest[1:] if answer else None
            if not answer:
                all_hits = self._space.segment_query(
                    (a.real, a.imag), (b.real, b.imag), radius, only
                )
                for each in sorted(all_hits, key=lambda each: each.alpha):
                    if (answer := blocks(each.shape, each.alpha)) is not False:
                        hit = (each.alpha, complex(*each.normal)) if answer else None
                        break
            if hit and (first is None or hit[0] < first[0]):
                first = hit
        return first

    def _change(self, added: list[Box] | None) -> None:
        self.added, self._extent = added, None
        self.version += 1

    def _reach(self, size: complex) -> Box:
        """A box round the wrapping arena and the static shapes that cross its edges."""
        if self._extent is None:
            w, h = size.real, size.imag
            sides = (-w, -h, 0, 2 * h), (w, -h, 2 * w, 2 * h), (0, -h, w, 0), (0, h, w, 2 * h)
            found = [
                s for side in sides for s in self._space.bb_query(pymunk.BB(*side), EVERYTHING)
            ]
            boxes = [(0, 0, w, h), *(box_of(s) for s in found if s.body in self._bodies)]
            left, low, right, high = zip(*boxes, strict=True)
            self._extent = min(left), min(low), max(right), max(high)
        return self._extent
