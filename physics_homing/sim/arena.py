"""The shape of the world: an endless plane, or a rectangle whose opposite edges meet."""

import numpy as np
from pymunk import Vec2d

from .._vectors import Vectors


def as_vec(place: complex) -> Vec2d:
    return Vec2d(place.real, place.imag)


class Arena:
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
        laps = np.floor(points.real / width) * width + 1j * height * np.floor(points.imag / height)
        result: Vectors = points - laps
        return result

    def between(self, start: complex, end: complex) -> complex:
        return end - start if self.size is None else complex(self.shortest(np.array(end - start)))

    def inside(self, point: complex) -> complex:
        return point if self.size is None else complex(self.wrapped(np.array(point)))
