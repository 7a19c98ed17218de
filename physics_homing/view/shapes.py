"""Walls and health bars, which are lines and fills, and the size of a target's shapes."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import pygame
import pymunk

from .._vectors import Floats, to_pairs, unit
from ..sim.handles.target import Target
from . import colors
from .camera import Viewport

_HALF_CIRCLE = unit(np.linspace(-math.pi / 2, math.pi / 2, 17))
_FAR = 30_000  # px; pygame walks every row of a polygon, on the screen or not
_EDGE = 2.0  # px
_RIMS = (1.0, 0.5, 0.0)  # px inside the edge


def draw_walls(view: Viewport, walls: Iterable[pymunk.Shape]) -> None:
    pieces = [
        piece
        for wall in walls
        if isinstance(wall, pymunk.Segment)
        for piece in _visible_parts(view, wall)
    ]
    # All the edges go first, so that walls which touch merge into one outline.
    for color, inset in ((colors.WALL_EDGE, 0.5), (colors.WALL, 0.5 + _EDGE)):
        for start, end, along, radius in pieces:
            if radius >= inset:
                # A polygon is jagged, so it stays inside the smooth lines that finish it.
                rims = [_outline(start, end, along, radius - inset - more) for more in _RIMS]
                pygame.draw.polygon(view.surface, color, rims[0].round().tolist())
                for rim in rims:
                    pygame.draw.aalines(view.surface, color, True, rim.tolist())


def _outline(start: complex, end: complex, along: complex, radius: float) -> Floats:
    cap = _HALF_CIRCLE * along * max(radius, 0)
    return to_pairs(np.concatenate([end + cap, start - cap]) - (0.5 + 0.5j)).clip(-_FAR, _FAR)


def _visible_parts(
    view: Viewport, wall: pymunk.Segment
) -> Iterator[tuple[complex, complex, complex, float]]:
    """Its ends, direction and radius on the screen, cut to about the length that shows."""
    body = wall.body
    if body is None:
        return
    start, end = (complex(*body.local_to_world(point)) for point in (wall.a, wall.b))
    along = (end - start) / abs(end - start) if end != start else 1 + 0j
    half, radius = abs(end - start) / 2 * view.zoom, max(wall.radius * view.zoom, 1)
    for middle in view.find(np.array([(start + end) / 2]), half + radius)[1].tolist():
        seen = (view.size / 2 - middle) / along
        reach = abs(view.size) / 2 + radius
        first, last = max(-half, seen.real - reach), min(half, seen.real + reach)
        if first <= last and abs(seen.imag) <= reach:
            yield middle + along * first, middle + along * last, along, radius


def draw_health_bar(view: Viewport, place: complex, radius: float, share: float) -> None:
    lift = radius * view.zoom * 1.15 + 9
    width = round(min(max(radius * view.zoom * 1.8, 18), 160))
    height = 3 if width < 60 else 5
    color = colors.TEAM_COLORS["green" if share > 0.5 else "yellow" if share > 0.25 else "red"]
    for middle in view.find(np.array([place - 1j * lift / view.zoom]), width)[1].tolist():
        bar = pygame.Rect(round(middle.real - width / 2), round(middle.imag), width, height)
        pygame.draw.rect(view.surface, colors.HEALTH_LOST, bar, border_radius=1)
        bar.width = math.ceil(width * share)
        pygame.draw.rect(view.surface, color, bar, border_radius=1)


def radius_of(target: Target) -> float:
    """A tracked body has the size of its shapes, whatever its spec says."""
    if not target.tracked:
        return target.spec.radius
    return max(map(_reach, target.body.shapes), default=target.spec.radius)


def _reach(shape: pymunk.Shape) -> float:
    if isinstance(shape, pymunk.Circle):
        return shape.offset.length + shape.radius
    if isinstance(shape, pymunk.Segment):
        return max(shape.a.length, shape.b.length) + shape.radius
    if isinstance(shape, pymunk.Poly):
        return max(corner.length for corner in shape.get_vertices()) + shape.radius
    return 0.0
