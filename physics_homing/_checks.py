"""Checks on values that come from a game. Each names the field and says what would be right."""

import difflib
import itertools
import math
import os
from collections.abc import Iterable, Iterator
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ._arrays import Floats, from_pairs
from ._vec import Vec, angle_of

T = TypeVar("T")

# A double still resolves a millionth of a pixel here, and squares cannot overflow.
LARGEST = 1e9
MOST_MISSILES = 250_000

Pair = Any  # a tuple, Vec2d, pygame.Vector2, numpy row: anything that holds two numbers


Angle = Any  # radians, or a direction as a Pair


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' for a near miss, else nothing."""
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def real(name: str, value: Any) -> float:
    # Asking Real is slow, so the usual types go round it.
    if type(value) not in (float, int) and (isinstance(value, bool) or not isinstance(value, Real)):
        raise TypeError(f"{name} must be a number, not {brief(value)}.")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large: keep it under {LARGEST:g}.") from None


def number(name: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    result = value if type(value) is float else real(name, value)
    if not low <= result <= high:
        raise ValueError(f"{name} must be a finite number from {low:g} to {high:g}, not {result}.")
    return result


def whole(name: str, value: Any, low: float = 0, high: float = LARGEST) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {brief(value)}.")
    if not low <= int(value) <= high:
        allowed = f"{low:,.0f} or more" if high == math.inf else f"from {low:,.0f} to {high:,.0f}"
        raise ValueError(f"{name} must be {allowed}, not {brief(value)}.")
    return int(value)


def seed(value: Any) -> int:
    return whole("seed", value, -(2**64), 2**64)


def path(value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"path must be a file name, not {brief(value)}.")
    return Path(value)


def items(name: str, value: Any, count: int | None, example: str) -> list[Any]:
    """The members of an ordered collection, which must number `count` if that is given."""
    try:
        if isinstance(value, str | bytes | dict | set | frozenset):
            raise TypeError
        length = len(value)
    except TypeError:
        raise TypeError(f"{name} must be {example}, not {brief(value)}.") from None
    if count is not None and length != count:
        raise ValueError(f"{name} must be {example}, not {brief(value)}.")
    return list(value)


def at_most(name: str, values: Any, most: int) -> list[Any]:
    """The members of any iterable. One that takes no memory, such as a range, may be vast."""
    may_be_vast = isinstance(values, range) or not hasattr(values, "__len__")
    found = list(itertools.islice(values, most + 1) if may_be_vast else values)
    if len(found) > most:
        raise ValueError(f"{name} must have at most {most:,} members.")
    return found


def pair(name: str, value: Pair) -> Vec:
    if type(value) is not tuple or len(value) != 2:
        value = items(name, value, 2, "a pair of numbers, (x, y)")
    return number(name, value[0]), number(name, value[1])


def pair_in(name: str, thing: Any, attribute: str = "position") -> Vec:
    """`pair`, of an attribute. Compiled code that read it would insist on the declared type."""
    return pair(name, getattr(thing, attribute))


def angle(name: str, value: Any) -> float:
    """A number of radians, or a direction."""
    if type(value) is float or not hasattr(value, "__len__") or isinstance(value, str):
        return number(name, value)
    x, y = pair(name, items(name, value, 2, "a number of radians, or a direction (x, y)"))
    if not (x or y):
        raise ValueError(f"{name} is (0, 0), which points nowhere: give a direction, or radians.")
    return angle_of((x, y))


def point(name: str, value: Pair) -> complex:
    """`pair`, for code that holds vectors as complex numbers."""
    return complex(*pair(name, value))


def size(name: str, value: Pair) -> Vec:
    result = pair(name, value)
    if min(result) < 1:
        raise ValueError(f"{name} must be a (width, height) of at least 1 px each, not {value}.")
    return result


def edges_of(name: str, rect: Any) -> tuple[float, float, float, float]:
    """Of an object with `left` and `top`, and either `right` and `bottom` or a size."""
    left, top = real(name, rect.left), real(name, rect.top)
    if not hasattr(rect, "right"):
        return left, top, left + real(name, rect.width), top + real(name, rect.height)
    right, bottom = real(name, rect.right), real(name, rect.bottom)
    has_y_up = bottom < top and not hasattr(rect, "bottomright")  # as in arcade and pymunk
    return (left, bottom, right, top) if has_y_up else (left, top, right, bottom)


def area(name: str, value: Any) -> tuple[float, float, float, float]:
    # A pygame.Rect unpacks as (left, top, width, height), which would be misread.
    if hasattr(value, "top") and (hasattr(value, "bottom") or hasattr(value, "height")):
        value = edges_of(name, value)
    edges = items(name, value, 4, "four numbers, (left, top, right, bottom)")
    left, top, right, bottom = (number(name, edge) for edge in edges)
    if right < left or bottom < top:
        raise ValueError(
            f"{name} is (left, top, right, bottom), so it needs left <= right and "
            f"top <= bottom, not {brief(value)}."
        )
    return left, top, right, bottom


def array(name: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> Floats:
    try:
        result = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of one length, not {brief(value)}.") from None
    if result.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers only, not {brief(value)}.")
    result = result.astype(np.float64)
    bad = ~((result >= low) & (result <= high))
    if bad.any():
        raise ValueError(
            f"{name} must hold finite numbers from {low:g} to {high:g}, not {result[bad][0]}."
        )
    return result


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {brief(value)}.")
    return value


def function(name: str, value: T) -> T:
    if not callable(value):
        raise TypeError(f"{name} must be callable, not {brief(value)}.")
    return value


def salvo(positions: Any, angles: Any) -> list[tuple[Vec, float]]:
    """A (position, angle) for each shot. One of either may serve many of the other."""
    places, headings = (
        array(
            name,
            at_most(name, values, MOST_MISSILES)
            if isinstance(values, Iterator | range)
            else values,
        )
        for name, values in (("positions", positions), ("angles", angles))
    )
    if places.shape == (0,):
        places = places.reshape(0, 2)
    if places.ndim not in (1, 2) or places.shape[-1] != 2:
        raise ValueError(f"positions must be (x, y) pairs, not an array of shape {places.shape}.")
    if headings.ndim == 2 and headings.shape[1] == 2:
        headings = np.array([angle("angles", way) for way in headings.tolist()])
    if headings.ndim > 1 or (places.ndim == 2 and headings.shape not in ((), (len(places),))):
        raise ValueError(
            f"angles must be one number, or one for each of the {places.size // 2} positions, "
            f"not an array of shape {headings.shape}."
        )
    points, headings = np.broadcast_arrays(np.atleast_1d(from_pairs(places)), headings)
    pairs = zip(points.real.tolist(), points.imag.tolist(), strict=True)
    return list(zip(pairs, headings.tolist(), strict=True))
