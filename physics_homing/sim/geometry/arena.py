"""The shape of the world: an endless plane, or a rectangle whose opposite edges meet."""

import math

import numpy as np
from pymunk import Vec2d

from ..._vectors import Vectors

MOST_LAPS = 4  # round a wrapping arena in one step
Box = tuple[float, float, float, float]  # least x, least y, greatest x, greatest y


def as_vec(place: complex) -> Vec2d:
    return Vec2d(place.real, place.imag)


def box_round(start: complex, end: complex, margin: float) -> Box:
    left, right = (start.real, end.real) if start.real < end.real else (end.real, start.real)
    low, high = (start.imag, end.imag) if start.imag < end.imag else (end.imag, start.imag)
    return left - margin, low - margin, right + margin, high + margin


class Arena:
    """`size` is None for the endless plane."""

    def __init__(self, size: complex | None) -> None:
        self.size = size

    def shortest(self, offsets: Vectors) -> Vectors:
        """The same offsets the short way, across a seam if that is shorter."""
        if self.size is None:
            return offsets
        return self.wrapped(offsets + self.size / 2) - self.size / 2

    def wrapped(self, points: Vectors) -> Vectors:
        if self.size is None:
            return points
        width, height = self.size.real, self.size.imag
        result = points.copy()
        result.real -= np.floor(points.real / width) * width
        result.imag -= np.floor(points.imag / height) * height
        return result

    def between(self, start: complex, end: complex) -> complex:
        if self.size is None:
            return end - start
        return self.inside(end - start + self.size / 2) - self.size / 2

    def inside(self, point: complex) -> complex:
        if self.size is None:
            return point
        width, height = self.size.real, self.size.imag
        laps = math.floor(point.real / width), math.floor(point.imag / height)
        return point - complex(laps[0] * width, laps[1] * height)

    def neighbour_shifts(self) -> list[complex]:
        """No shift, and then those to the eight copies of a wrapping arena that surround it."""
        if self.size is None:
            return [0j]
        width, height = self.size.real, self.size.imag
        return [complex(x * width, y * height) for x in (0, -1, 1) for y in (0, -1, 1)]

    def shifts(self, box: Box, extent: Box) -> list[complex]:
        """The shifts, by whole arenas, after which `box` overlaps `extent`."""
        if self.size is None:
            return [0j]

        def along(axis: int, side: float) -> list[float]:
            first = math.ceil((extent[axis] - box[axis + 2]) / side)
            last = math.floor((extent[axis + 2] - box[axis]) / side)
            laps = range(max(first, -MOST_LAPS), min(last, MOST_LAPS) + 1)
            return [lap * side for lap in laps]

        return [complex(x, y) for x in along(0, self.size.real) for y in along(1, self.size.imag)]
