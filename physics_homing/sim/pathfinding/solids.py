"""The level's shapes as a missile's centre meets them: each is grown by the missile's radius."""

from math import ceil, inf, pi, sqrt, tau
from typing import Final

import pymunk

from ..._vec import TINY, Vec, angle_of, dot, from_angle, length, subtract
from ..geometry.arena import Box
from ..physics.raw.properties import local_to_world
from ..physics.sweeping.colliders import outline_of
from .level import Level

# A round corner is cut by straight sides, which stand out by up to this share of the radius.
_CORNER_ERROR: Final = 0.08
_MOST_SIDES: Final = 128  # round a whole circle


class Side:
    """A line. A point is behind it if `dot(point, normal)` is less than `offset`."""

    def __init__(self, normal: Vec, offset: float) -> None:
        self.normal = normal
        self.offset = offset

    def distance(self, point: Vec) -> float:
        """The point's distance from the line, which is negative behind the line."""
        return dot(point, self.normal) - self.offset


class Solid:
    """A convex obstacle. `shape` is None for a plain box, such as a block of tiles."""

    def __init__(
        self, box: Box, shape: pymunk.Shape | None, shift: Vec, radius: float, level: Level
    ) -> None:
        left, low, right, high = box
        x, y = shift
        self.left, self.right = left + x - radius, right + x + radius
        self.low, self.high = low + y - radius, high + y + radius
        self.shape = shape
        self._shift, self._level = shift, level
        self._radius = radius
        self._sides: tuple[Side, ...] = ()

    def sides(self) -> tuple[Side, ...]:
        """The solid is the part of its box that is behind all of these."""
        if not self._sides:
            shape = self.shape
            self._sides = tuple(self._box_corners() if shape is None else self._sides_of(shape))
        return self._sides

    def _box_corners(self) -> list[Side]:
        half, inset = sqrt(0.5), self._radius * (sqrt(2.0) - 1)
        return [
            Side((half, half), (self.right + self.high) * half - inset),
            Side((-half, half), (self.high - self.left) * half - inset),
            Side((-half, -half), -(self.left + self.low) * half - inset),
            Side((half, -half), (self.right - self.low) * half - inset),
        ]

    def _sides_of(self, shape: pymunk.Shape) -> list[Side]:
        outline, body = outline_of(shape), shape.body
        places = [each if body is None else local_to_world(body, each) for each in outline.corners]
        x, y = subtract(self._shift, self._level.scroll)
        corners = [(each[0] + x, each[1] + y) for each in places]
        rounding = outline.radius + self._radius
        widest = max(sqrt(8 * _CORNER_ERROR * self._radius / rounding), tau / _MOST_SIDES)
        angles = []
        for index, corner in enumerate(corners):
            edge = subtract(corner, corners[index - 1])
            if length(edge) > TINY * rounding:
                angles.append(angle_of((edge[1], -edge[0])))
        angles = sorted(angles) or [-pi]
        sides = []
        for index, first in enumerate(angles):
            turn = (angles[index + 1] if index + 1 < len(angles) else angles[0] + tau) - first
            count = max(ceil(turn / widest), 1)
            for step in range(count):
                normal, farthest = from_angle(first + turn * step / count), -inf
                for corner in corners:
                    farthest = max(farthest, dot(corner, normal))
                sides.append(Side(normal, farthest + rounding))
        return sides
