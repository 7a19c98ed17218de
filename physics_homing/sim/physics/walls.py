"""The static shapes that the library made for the game."""

import weakref
from typing import Any, cast

import pymunk

from ..._vec import TINY, Vec, cross, dot, subtract
from ..geometry.arena import Box
from .edits import Edits
from .parts import BoxBody
from .raw import bookkeeping

_LINE_RADIUS = 0.5  # px


class Walls:
    """`World.add_wall` and `add_box` add to it. The game may take a wall out of the Space."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._all = weakref.WeakKeyDictionary[pymunk.Shape, None]()
        self._standing: tuple[int, tuple[pymunk.Shape, ...]] | None = None
        # Boxes share one body, because every body costs time in every step.
        self.box_body = BoxBody()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_all": self.shapes(), "_standing": None}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values, _all=weakref.WeakKeyDictionary(dict.fromkeys(values["_all"])))

    def make_segment(self, start: Vec, end: Vec, radius: float) -> pymunk.Segment:
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        shape = pymunk.Segment(body, start, end, radius)
        shape.elasticity = 1
        bookkeeping.hold_body(shape)
        return shape

    def make_box(self, box: Box) -> pymunk.Poly:
        shape = pymunk.Poly.create_box_bb(self.box_body, pymunk.BB(*box))
        shape.elasticity = 1
        return shape

    def make_outline(self, corners: list[Vec]) -> pymunk.Shape:
        """A convex polygon. One with no area becomes a line."""
        xs, ys = {x for x, _ in corners}, {y for _, y in corners}
        if len(set(corners)) == 4 and len(xs) == len(ys) == 2:
            return self.make_box((min(xs), min(ys), max(xs), max(ys)))
        arms = [subtract(corner, corners[0]) for corner in corners]
        area = abs(sum(map(cross, arms, arms[1:])))
        shape: pymunk.Shape
        if area > TINY * max(dot(arm, arm) for arm in arms):
            shape = pymunk.Poly(self.box_body, corners)
        else:
            shape = pymunk.Segment(self.box_body, min(corners), max(corners), _LINE_RADIUS)
        shape.elasticity = 1
        return shape

    def add(self, shape: pymunk.Shape) -> None:
        self._all[shape], self._standing = None, None
        if shape.body is not None:
            self._edits.add(shape.body)
            self._edits.add(shape)

    def add_sprite_box(self, box: Box) -> pymunk.Shape:
        shape: Any = self.make_box(box)
        shape.is_under_sprite = True  # so the game draws it, and `World.walls` leaves it out
        self.add(shape)
        return cast(pymunk.Shape, shape)

    def own_bodies(self) -> list[pymunk.Body]:
        """Those of the walls that are not on the boxes' body."""
        bodies = [body for body in self._edits.space.bodies if body is not self.box_body]
        return [body for body in bodies if next(iter(body.shapes), body) in self._all]

    def take_out(self, shape: pymunk.Shape) -> None:
        self._remove([shape])
        self._standing = None

    def has(self, shape: Any) -> bool:
        return shape in self._all

    def shapes(self) -> list[pymunk.Shape]:
        return [shape for shape in self._all if shape.space is not None]

    def standing(self, scenery_version: int) -> tuple[pymunk.Shape, ...]:
        """`shapes`, for a save. The saves of one version of the scenery share one tuple."""
        if self._standing is None or self._standing[0] != scenery_version:
            self._standing = scenery_version, tuple(self.shapes())
            for shape in self._standing[1]:
                bookkeeping.hold_body(shape)  # a copied wall has lost its hold
        return self._standing[1]

    def restore(self, walls: tuple[pymunk.Shape, ...], scenery_version: int) -> None:
        standing = self.standing(scenery_version)
        if standing is not walls and standing != walls:
            wanted = set(walls)
            self._remove([shape for shape in standing if shape not in wanted])
            for shape in walls:
                self.add(shape)
            self._standing = None

    def keep_boxes(self) -> None:
        """Put the boxes' body back if the game took it out along with one box."""
        body = self.box_body
        if body.space is None and body.shapes and any(shape.space for shape in body.shapes):
            self._edits.add(body)

    def close(self) -> None:
        self._remove(list(self._all))
        self._edits.remove(self.box_body)
        self._all.clear()
        self._standing = None

    def _remove(self, shapes: list[pymunk.Shape]) -> None:
        for shape in shapes:
            body = shape.body
            self._edits.remove(shape if body is None or body is self.box_body else body)
