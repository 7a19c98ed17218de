"""Arrays of 2D vectors, held as complex numbers: x + iy.

Multiplying by a unit vector rotates, and `b * a.conj()` gives the dot product (real part) and the
cross product (imaginary part) at once.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# The names tell the reader the dtype; numpy's stubs cannot follow it through mixed arithmetic.
Floats: TypeAlias = NDArray[Any]
Vectors: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]

NO_ROWS: Ints = np.empty(0, np.intp)


def unit(angle: Floats) -> Vectors:
    result = np.empty(angle.shape, np.complex128)
    np.cos(angle, out=result.real)
    np.sin(angle, out=result.imag)
    return result


def angle_of(vectors: Vectors) -> Floats:
    """In (-pi, pi], and 0 for a zero vector: adding 0.0 clears the sign of a negative zero."""
    result: Floats = np.arctan2(vectors.imag + 0.0, vectors.real + 0.0)
    return result


def as_pair(vector: complex) -> tuple[float, float]:
    return vector.real, vector.imag


def to_pairs(vectors: Vectors) -> Floats:
    return np.stack([vectors.real, vectors.imag], axis=-1)


def from_pairs(pairs: Floats) -> Vectors:
    return np.array(pairs, float, order="C").view(complex)[..., 0]


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges start..start+count end to end. Returns (which range, value) for each."""
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (starts - counts.cumsum() + counts)[which]


def wrapped(points: Vectors, size: complex) -> Vectors:
    """The points, brought into a wrapping arena of this size."""
    result: Vectors = points.real % size.real + 1j * (points.imag % size.imag)
    return result


def shortest(offsets: Vectors, size: complex | None) -> Vectors:
    """The offsets, taken across the edge of a wrapping arena where that is shorter."""
    return offsets if size is None else wrapped(offsets + size / 2, size) - size / 2
