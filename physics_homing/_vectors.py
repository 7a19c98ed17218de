"""Arrays of 2D vectors, held as complex numbers: x + iy.

Multiplying by a unit vector rotates, and `b * a.conj()` gives the dot product (real part) and the
cross product (imaginary part) at once. That halves the numpy calls in a step.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# The names tell the reader the dtype; numpy's stubs cannot follow it through mixed arithmetic.
Floats: TypeAlias = NDArray[Any]
Vectors: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]
Rows: TypeAlias = Ints | slice
ALL = slice(None)

TINY = 1e-9  # px or rad: below this, a length or an angle is rounding noise
NO_ROWS: Ints = np.empty(0, np.intp)


_SPOKES = np.exp(2j * np.pi * np.arange(4096) / 4096)
_SPOKE_ANGLE = 2 * np.pi / len(_SPOKES)
_MANY = 1000  # angles, from which the table's extra numpy calls pay for themselves


def unit(angle: Floats) -> Vectors:
    result = np.empty(angle.shape, np.complex128)
    if angle.size < _MANY:
        np.cos(angle, out=result.real)
        np.sin(angle, out=result.imag)
        return result
    # Three times as fast, and equal to rounding: the nearest spoke, turned by a short series.
    spoke = np.rint(angle * (1 / _SPOKE_ANGLE))
    rest = angle - spoke * _SPOKE_ANGLE
    square = rest * rest
    result.real = 1 - square * (1 / 2 - square * (1 / 24))
    result.imag = rest * (1 - square * (1 / 6))
    result *= _SPOKES[spoke.astype(np.int64) & (len(_SPOKES) - 1)]
    return result


def angle_of(vectors: Vectors) -> Floats:
    """In (-pi, pi], and 0 for a zero vector: adding 0.0 clears the sign of a negative zero."""
    result: Floats = np.arctan2(vectors.imag + 0.0, vectors.real + 0.0)
    return result


def direction(vectors: Vectors, otherwise: complex = 0) -> Vectors:
    length = np.abs(vectors)
    return np.where(length > TINY, vectors / np.maximum(length, TINY), otherwise)


def capped(vectors: Vectors, limit: Floats) -> Vectors:
    result: Vectors = vectors * np.minimum(1, limit / np.maximum(np.abs(vectors), TINY))
    return result


def clamp(values: Floats, low: Any, high: Any) -> Floats:
    """`np.clip`, without the overhead that outweighs the work on small arrays."""
    result: Floats = np.minimum(np.maximum(values, low), high)
    return result


def to_pairs(vectors: Vectors) -> Floats:
    return np.stack([vectors.real, vectors.imag], axis=-1)


def from_pairs(pairs: Floats) -> Vectors:
    return pairs[..., 0] + 1j * pairs[..., 1]


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Lay the ranges start..start+count end to end. Returns (which range, value) for each."""
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (starts - firsts(counts))[which]


def least_of_runs(values: Floats, counts: Ints) -> Floats:
    """The minimum of each run, for runs of `counts` values (none empty) laid end to end."""
    result: Floats = np.minimum.reduceat(values, firsts(counts))
    return result


def best_of_groups(group: Ints, cost: Floats) -> Ints:
    """The index of the cheapest entry of each group, in group order. The earlier wins a tie."""
    order = np.lexsort((cost, group))
    first = np.ones(len(order), bool)
    first[1:] = group[order[1:]] != group[order[:-1]]
    best: Ints = order[first]
    return best


def firsts(counts: Ints) -> Ints:
    """Where each run begins, for runs of `counts` values laid end to end."""
    result: Ints = counts.cumsum() - counts
    return result
