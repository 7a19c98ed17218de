"""One 2D vector, as a tuple of two floats. `_arrays` has arrays of them."""

from math import sqrt
from typing import Final

from ._trig import atan2, cos, sin

Vec = tuple[float, float]

ZERO: Vec = (0.0, 0.0)  # not Final: mypyc 2.5 cannot read a Final tuple of floats
TINY: Final = 1e-9  # px or rad: below this, a length or an angle is rounding noise


def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1]


def subtract(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1]


def scaled(a: Vec, factor: float) -> Vec:
    return a[0] * factor, a[1] * factor


def add_scaled(a: Vec, b: Vec, factor: float) -> Vec:
    """a + b * factor"""
    return a[0] + b[0] * factor, a[1] + b[1] * factor


def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1]


def cross(a: Vec, b: Vec) -> float:
    """Positive if `b` lies on the side of `a` that a growing angle turns to."""
    return a[0] * b[1] - a[1] * b[0]


def length(a: Vec) -> float:
    return sqrt(a[0] * a[0] + a[1] * a[1])


def distance(a: Vec, b: Vec) -> float:
    x, y = a[0] - b[0], a[1] - b[1]
    return sqrt(x * x + y * y)


def is_zero(a: Vec) -> bool:
    return a[0] == 0.0 and a[1] == 0.0


def normalized(a: Vec) -> Vec:
    """The same direction with length 1, or zero for a vector that is too short to have one."""
    size = sqrt(a[0] * a[0] + a[1] * a[1])
    return (a[0] / size, a[1] / size) if size > TINY else ZERO


def capped(a: Vec, limit: float) -> Vec:
    size = length(a)
    return scaled(a, limit / size) if size > limit else a


def from_angle(angle: float) -> Vec:
    return cos(angle), sin(angle)


def angle_of(a: Vec) -> float:
    """In (-pi, pi], and 0 for a zero vector. Adding 0.0 clears the sign of a negative zero."""
    return atan2(a[1] + 0.0, a[0] + 0.0)


def rotated(a: Vec, direction: Vec) -> Vec:
    """Turned by the angle of the unit vector `direction`."""
    return a[0] * direction[0] - a[1] * direction[1], a[0] * direction[1] + a[1] * direction[0]


def unrotated(a: Vec, direction: Vec) -> Vec:
    """How far `a` reaches along the unit vector `direction`, and how far to its side."""
    return a[0] * direction[0] + a[1] * direction[1], a[1] * direction[0] - a[0] * direction[1]


def perpendicular(a: Vec) -> Vec:
    return -a[1], a[0]


def mirrored(a: Vec, normal: Vec) -> Vec:
    """The vector as it leaves a surface with this unit normal."""
    return add_scaled(a, normal, -2.0 * dot(a, normal))


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value
