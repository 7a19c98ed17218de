"""Outlines for Tiled's shapes. An outline is a convex polygon, or a line of two points."""

import cmath
import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np

Outline = list[complex]

MOST_SOLIDS = 100_000
MOST_CORNERS = 3_000_000  # in all the solids
MOST_POINTS = 10_000  # in one polygon or polyline, and also where one polygon crosses itself
_SQUARE = [0j, 1 + 0j, 1 + 1j, 1j]
_CIRCLE = [(1 + 1j + cmath.rect(1, n * math.tau / 24)) / 2 for n in range(24)]  # in _SQUARE


class Budget:
    """Counts outlines as they are made, so that too many are refused before they fill memory."""

    def __init__(self) -> None:
        self._solids = self._corners = 0

    def counted(self, outlines: Iterable[Outline]) -> Iterator[Outline]:
        for outline in outlines:
            self._solids, self._corners = self._solids + 1, self._corners + len(outline)
            if self._solids > MOST_SOLIDS:
                raise ValueError(f"the map has more than the limit of {MOST_SOLIDS:,} solids.")
            if self._corners > MOST_CORNERS:
                raise ValueError(f"the map has more than the limit of {MOST_CORNERS:,} corners.")
            yield outline


def stretched(point: complex, scale: complex) -> complex:
    return complex(point.real * scale.real, point.imag * scale.imag)


def rectangle(size: complex) -> Outline:
    return [stretched(point, size) for point in _SQUARE]


def ellipse(size: complex) -> Outline:
    return [stretched(point, size) for point in _CIRCLE]


def capsule(size: complex) -> Outline:
    """A quarter of a circle in each corner. The circle is as wide as the shorter side."""
    across = min(abs(size.real), abs(size.imag))
    square = complex(math.copysign(across, size.real), math.copysign(across, size.imag))
    circle, room = ellipse(square), size - square
    return [
        stretched(corner, room) + circle[(6 * quarter + n) % 24]
        for quarter, corner in enumerate((1 + 1j, 1j, 0j, 1 + 0j))
        for n in range(7)
    ]


def convex_pieces(points: Outline) -> list[Outline]:
    """pymunk's polygons are convex, so any other is cut up."""
    import mapbox_earcut

    edges = [b - a for a, b in _sides(points) if a != b]
    turns = [cmath.phase(b * a.conjugate()) for a, b in _sides(edges)]
    if sum(map(abs, turns)) < math.tau + 1e-9:
        return [points] if points else []
    pairs = np.array([(point.real, point.imag) for point in points])
    corners = mapbox_earcut.triangulate_float64(pairs, np.array([len(points)], np.uint32))
    triangles = [[points[n] for n in triangle] for triangle in corners.reshape(-1, 3).tolist()]
    # The triangles are wrong if the polygon crosses itself, between its corners or at one.
    covers = math.isclose(sum(map(_area, triangles)), _area(points), rel_tol=1e-6)
    turns_once = abs(abs(sum(turns)) - math.tau) < 1e-6
    doubles_back = any(abs(turn) > math.pi - 1e-9 for turn in turns)  # which may turn either way
    if covers and (turns_once or doubles_back) and not _crossings(points):
        return triangles
    return list(Budget().counted(_strips(points)))


def _sides(points: Outline) -> Iterator[tuple[complex, complex]]:
    return itertools.pairwise([*points, *points[:1]])


def _area(points: Outline) -> float:
    first = points[0]
    return abs(sum(((a - first).conjugate() * (b - first)).imag for a, b in _sides(points))) / 2


def _crossings(points: Outline) -> list[float]:
    """The y of each place where two sides cross."""
    starts = np.array(points)
    sides = np.roll(starts, -1) - starts
    found: list[float] = []
    for index, (start, side) in enumerate(zip(starts, sides, strict=True)):
        others, gaps = sides[index + 1 :], starts[index + 1 :] - start
        with np.errstate(all="ignore"):  # parallel sides
            slant = (side.conjugate() * others).imag
            own, theirs = (gaps.conj() * others).imag / slant, (gaps.conj() * side).imag / slant
        is_inside = (np.minimum(own, theirs) > 1e-9) & (np.maximum(own, theirs) < 1 - 1e-9)
        found += (start.imag + side.imag * own[is_inside]).tolist()
        if len(found) > MOST_POINTS:
            raise ValueError(f"it crosses itself more than the limit of {MOST_POINTS:,} times.")
    return found


def _strips(points: Outline) -> Iterator[Outline]:
    """Level strips between every other pair of sides, which is how Tiled fills a polygon."""
    sides = [(a, b) if a.imag < b.imag else (b, a) for a, b in _sides(points) if a.imag != b.imag]
    tops, bottoms = np.array(sides, complex).reshape(-1, 2).T
    levels = sorted({*(point.imag for point in points), *_crossings(points)})
    for high, low in itertools.pairwise(levels):
        spans = (tops.imag <= high) & (bottoms.imag >= low)
        top, way = tops[spans], (bottoms - tops)[spans]
        above, below = (top.real + way.real * ((y - top.imag) / way.imag) for y in (high, low))
        for left, right in np.argsort(above + below).reshape(-1, 2):
            upper = [complex(above[left], high), complex(above[right], high)]
            yield [*upper, complex(below[right], low), complex(below[left], low)]
