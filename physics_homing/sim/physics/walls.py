"""The static shapes that the library made for the game."""

import pymunk

from ..geometry.arena import Box
from .edits import Edits

Wall = tuple[pymunk.Shape, pymunk.Body]  # a shape keeps only a weak reference to its body


class Walls:
    """`World.add_wall` and `add_box` add to it. The game may take a wall out of the Space."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._all: dict[pymunk.Shape, pymunk.Body] = {}
        self._standing: tuple[int, tuple[Wall, ...]] | None = None  # with the scenery's version
        self._kept = 0
        # Boxes share one body, because every body costs time in every step.
        self.box_body = pymunk.Body(body_type=pymunk.Body.STATIC)

    def make_segment(
        self, start: complex, end: complex, radius: float
    ) -> tuple[pymunk.Segment, pymunk.Body]:
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        shape = pymunk.Segment(body, (start.real, start.imag), (end.real, end.imag), radius)
        shape.elasticity = 1
        return shape, body

    def make_box(self, box: Box) -> tuple[pymunk.Poly, pymunk.Body]:
        shape = pymunk.Poly.create_box_bb(self.box_body, pymunk.BB(*box))
        shape.elasticity = 1
        return shape, self.box_body

    def add(self, wall: Wall) -> None:
        shape, body = wall
        if len(self._all) > 2 * self._kept + 64 and not self._edits.must_wait:
            self._forget_removed()
        self._all[shape], self._standing = body, None
        self._edits.add(*(part for part in (body, shape) if part.space is None))

    def shapes(self) -> list[pymunk.Shape]:
        return [shape for shape in self._all if shape.space is not None]

    def standing(self, version: int) -> tuple[Wall, ...]:
        """The walls in the Space. It forgets the others."""
        if self._standing is None or self._standing[0] != version:
            self._forget_removed()
            self._standing = version, tuple(self._all.items())
        return self._standing[1]

    def restore(self, walls: tuple[Wall, ...], version: int) -> None:
        if self.standing(version) != walls:
            for shape in self._all.keys() - dict(walls).keys():
                body = self._all[shape]
                self._edits.remove(shape if body is self.box_body else body)
            self._all = {}
            for wall in walls:
                self.add(wall)
            self._standing = None

    def keep_boxes(self) -> None:
        """Put the boxes' body back if the game took it out along with one box."""
        if self.box_body.space is None and any(shape.space for shape in self.box_body.shapes):
            self._edits.add(self.box_body)

    def _forget_removed(self) -> None:
        self._edits.apply()
        self._all = {shape: self._all[shape] for shape in self.shapes()}
        self._kept = len(self._all)

    def close(self) -> None:
        for body in dict.fromkeys([*self._all.values(), self.box_body]):
            self._edits.remove(body)
        self._all, self._standing = {}, None
