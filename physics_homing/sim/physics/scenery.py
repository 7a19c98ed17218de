"""Asks pymunk about static shapes and along rays. No answer is kept, so none can go stale."""

from math import inf
from typing import Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import ZERO, Vec, add
from ..geometry.arena import Arena, Box, box_round, shifted
from .parts import BoxBody
from .raw import bookkeeping, properties, space_queries
from .raw.space_queries import RayHit
from .sweeping.colliders import Colliders

EVERYTHING: Final = pymunk.ShapeFilter()
# A path is searched by the boxes round its pieces, since pymunk's rays can miss a segment's end.
_PIECE: Final = 16.0  # radii long
_MOST_PIECES: Final = 256

# What a shape does to a ray.
IS_CLEAR: Final = 0
BLOCKS: Final = 1
IS_GOAL: Final = 2  # the ray has arrived, and nothing beyond matters


def is_level(space: pymunk.Space, body: pymunk.Body | None) -> bool:
    """Whether the body holds a level. As an owner, only its shapes at the muzzle count."""
    return body is not None and (
        body is bookkeeping.existing_static_body(space) or isinstance(body, BoxBody)
    )


class Ray:
    """A kind of ray. A subclass says which shapes stop it."""

    def __init__(self, only: pymunk.ShapeFilter) -> None:
        self.only = only

    def meets(self, shape: pymunk.Shape, share: float) -> int:
        raise NotImplementedError

    def may_be_tied(self, start: Vec, end: Vec, radius: float, share: float) -> bool:
        """Whether a second shape, met at the same share of the ray, could change the answer."""
        return False


@mypyc_attr(serializable=True)
class Scenery:
    def __init__(self, colliders: Colliders, arena: Arena) -> None:
        self._colliders = colliders
        self._bodies = colliders.bodies
        self._arena = arena
        self._queries = space_queries.Queries(colliders.bodies.space)
        self._extent: Box = 0.0, 0.0, 0.0, 0.0
        self._extent_version = -1

    def holds(self, body: pymunk.Body | None) -> bool:
        state = None if body is None else self._bodies.state_of.get(body)
        return state is not None and state.is_scenery

    def can_hide_anything(self) -> bool:
        """False if every shape belongs to a missile or to a target that moves."""
        return self._colliders.scenery_count > 0 or self._bodies.movers.hiding_count > 0

    def shapes(self) -> list[pymunk.Shape]:
        states = [state for state in self._bodies.rows if state.is_scenery]
        present = self._bodies.space.shapes
        return [shape for state in states for shape in state.body.shapes if shape in present]

    def along(
        self, start: Vec, end: Vec, radius: float, only: pymunk.ShapeFilter
    ) -> list[tuple[pymunk.Shape, Vec]]:
        """The static shapes near a path, each with the shift that takes the path to it."""
        found: list[tuple[pymunk.Shape, Vec]] = []
        x, y = start
        across, down = end[0] - start[0], end[1] - start[1]
        pieces = min(int((abs(across) + abs(down)) / (_PIECE * radius)) + 1, _MOST_PIECES)
        for piece in range(1, pieces + 1):
            last = x + across * piece / pieces, y + down * piece / pieces
            box, start = box_round(start, last, radius), last
            if not self._arena.wraps:
                self._add_shapes(box, (0.0, 0.0), only, found)
                continue
            for shift in self.shifts(box):
                self._add_shapes(shifted(box, shift), shift, only, found)
        return found if pieces == 1 else list(dict.fromkeys(found))

    def _add_shapes(
        self, box: Box, shift: Vec, only: pymunk.ShapeFilter, found: list[tuple[pymunk.Shape, Vec]]
    ) -> None:
        for shape in self._queries.shapes_in_box(box, only):
            if self.holds(properties.body_of(shape)) and shape not in self._colliders.parts:
                found.append((shape, shift))

    def first_block(self, start: Vec, end: Vec, radius: float, ray: Ray) -> RayHit | None:
        """The first shape, static or not, that blocks a ray before it reaches its goal."""
        if not self._arena.wraps:
            return self._first_block(start, end, radius, ray)
        first: RayHit | None = None
        for shift in self.shifts(box_round(start, end, radius)):
            hit = self._first_block(add(start, shift), add(end, shift), radius, ray)
            if hit is not None and (first is None or hit.share < first.share):
                first = hit
        return first

    def shifts(self, box: Box) -> list[Vec]:
        """The shifts that take a box to the scenery that it may meet across a seam."""
        if not self._arena.wraps:
            return [ZERO]
        if self._extent_version != self._colliders.scenery_version:
            self._extent, self._extent_version = self._measure(), self._colliders.scenery_version
        return self._arena.shifts(box, self._extent)

    def _first_block(self, start: Vec, end: Vec, radius: float, ray: Ray) -> RayHit | None:
        first = self._queries.first_on_ray(start, end, radius, ray.only)
        if first is None:
            return None
        effect = ray.meets(first.shape, first.share)
        if effect == IS_GOAL:
            return None
        if effect == BLOCKS and not ray.may_be_tied(start, end, radius, first.share):
            return first
        # pymunk breaks a tie by the order of its shapes, which differs in a copy of the world.
        # Here the goal wins a tie, and then the normal decides.
        first, least = None, (inf, 0, 0.0, 0.0)
        for hit in self._queries.all_on_ray(start, end, radius, ray.only):
            effect = ray.meets(hit.shape, hit.share) if hit.share <= least[0] else IS_CLEAR
            rank = hit.share, int(effect == BLOCKS), hit.normal[0], hit.normal[1]
            if effect != IS_CLEAR and rank < least:
                first, least = hit if effect == BLOCKS else None, rank
        return first

    def _measure(self) -> Box:
        """A box round a wrapping arena and the scenery that sticks out of it, by up to its size."""
        width, height = self._arena.size
        left, low, right, high = 0.0, 0.0, width, height
        for shape in self.shapes():
            box: Box = shape.bb
            left, right = min(left, max(box[0], -width)), max(right, min(box[2], 2 * width))
            low, high = min(low, max(box[1], -height)), max(high, min(box[3], 2 * height))
        return left, low, right, high
