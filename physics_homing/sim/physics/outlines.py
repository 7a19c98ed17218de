"""Measures a pymunk shape in its body's frame."""

import math
from typing import NamedTuple

import pymunk

from ..._vectors import TINY


class Outline(NamedTuple):
    """A capsule round a shape: the points within `width` of the line from centre - half to
    centre + half. `bound` is the radius of a circle round the shape, with the same centre."""

    centre: complex
    half: complex
    width: float
    bound: float


def corners_of(shape: pymunk.Shape) -> tuple[list[complex], float]:
    """Every shape is the points within a radius of the hull of some corners."""
    if not math.isfinite(radius := getattr(shape, "radius", 0)):
        raise ValueError(f"{shape!r} has a radius that is not finite: remove it from the Space.")
    if isinstance(shape, pymunk.Circle):
        return [complex(*shape.offset)], radius
    if isinstance(shape, pymunk.Poly):
        return [complex(*corner) for corner in shape.get_vertices()], radius
    if isinstance(shape, pymunk.Segment):
        return [complex(*shape.a), complex(*shape.b)], radius
    raise TypeError(f"{shape!r} must be a Circle, a Segment or a Poly.")


def outline_of(corners: list[complex], radius: float) -> Outline:
    if len(corners) == 1:
        return Outline(corners[0], 0j, radius, radius)
    last = max(corners, key=lambda corner: abs(corner - corners[0]))
    first = max(corners, key=lambda corner: abs(corner - last))
    centre = (first + last) / 2
    width = max(_distance_to_edge(corner, first, last) for corner in corners)
    bound = max(abs(corner - centre) for corner in corners)
    return Outline(centre, last - centre, width + radius, bound + radius)


def aim_of(corners: list[complex], radius: float) -> tuple[complex, float]:
    """A point to aim at, and how deep inside it is: the origin if that is well inside."""

    def depth(point: complex) -> float:
        if len(corners) <= 2:
            return radius - _distance_to_edge(point, corners[0], corners[-1])
        edges = zip([corners[-1], *corners], corners, strict=False)
        # pymunk winds polygons so that the inside is on the positive side of every edge.
        sides = (((point - a) * (b - a).conjugate()).imag / (abs(b - a) or 1) for a, b in edges)
        return radius + min(sides)

    middle = sum(corners) / len(corners)
    aim = 0j if depth(0j) > depth(middle) / 2 else middle
    return aim, max(depth(aim), 0)


def _distance_to_edge(point: complex, start: complex, end: complex) -> float:
    along = end - start
    share = ((point - start) * along.conjugate()).real / max(abs(along) ** 2, TINY)
    return abs(point - start - along * min(max(share, 0), 1))
