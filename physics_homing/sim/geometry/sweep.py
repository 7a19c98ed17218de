"""When a moving point first comes within a distance of another, and how a body moves in a step."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ..._vectors import TINY, Floats, Vectors


class Motion(NamedTuple):
    """A body in one step. Its centre of gravity moves straight, and it turns evenly about that."""

    pivot: complex  # the centre of gravity, at the start of the step
    angle: float
    move: complex
    turn: float

    def to_body(self, point: complex, when: float) -> complex:
        """A point in the body's frame, measured from the centre of gravity."""
        offset = point - self.pivot - self.move * when
        return offset * cmath.rect(1, -self.angle - self.turn * when)

    def to_world(self, point: complex, when: float) -> complex:
        return self.pivot + self.move * when + point * cmath.rect(1, self.angle + self.turn * when)

    def move_at(self, point: complex, when: float) -> complex:
        """How fast the body's material at this point moves, as a distance for each step."""
        return self.move + 1j * self.turn * (point - self.pivot - self.move * when)


STILL = Motion(0j, 0.0, 0j, 0.0)


def entry_time(start: complex, move: complex, radius: float) -> float:
    """The least t >= 0 at which `start + move * t` is within `radius` of the origin, or inf."""
    if abs(start) <= radius:
        return 0.0
    product = start * move.conjugate()
    squared = move.real**2 + move.imag**2
    discriminant = radius**2 * squared - product.imag**2
    if discriminant < 0 or product.real >= 0 or squared < TINY**2:
        return math.inf
    return max((-product.real - math.sqrt(discriminant)) / squared, 0.0)


def entry_times(start: Vectors, move: Vectors, radius: Floats) -> Floats:
    """`entry_time` for arrays."""
    product = start * move.conj()
    squared = move.real**2 + move.imag**2
    discriminant = radius**2 * squared - product.imag**2
    share = (-product.real - np.sqrt(np.maximum(discriminant, 0))) / np.maximum(squared, TINY**2)
    times = np.where((discriminant >= 0) & (product.real < 0), np.maximum(share, 0), np.inf)
    times[np.abs(start) <= radius] = 0
    return times


def mirrored(vector: complex, normal: complex) -> complex:
    """The vector as it leaves a surface with this unit normal."""
    return -vector.conjugate() * normal * normal
