"""Draws the walls and boxes that the library made."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pygame
import pymunk

from .._arrays import Floats, Vectors, to_pairs, unit
from ..sim.physics.handlers.contacts import pose_of
from ..sim.physics.sweeping.colliders import outline_of
from . import colors
from .camera import Viewport

_HALF_CIRCLE = unit(np.linspace(-math.pi / 2, math.pi / 2, 17))
_FAR = 30_000  # px; pygame walks every row of a polygon, on the screen or not
_EDGE = 2.0  # px
_STILL_FRAMES = 10  # making the picture costs about as much as drawing the walls a few times
_RIMS = (1.0, 0.5, 0.0)  # px inside the edge

Tiles = dict[pymunk.Shape, float | None]  # the share of each one's health; None if it is open


class WallPainter:
    """While the camera and the walls keep still, it draws them once and reuses the picture."""

    def __init__(self) -> None:
        self._walls: list[pymunk.Shape] = []
        self._segments: list[pymunk.Segment] = []
        self._polygons: list[Vectors] = []  # those that are not upright boxes
        self._middles: Vectors = np.zeros(0, complex)  # these two: of the boxes
        self._sizes: Vectors = np.zeros(0, complex)
        self._tiles: Tiles = {}
        self._crates: list[tuple[pymunk.Shape, Vectors]] = []
        self._key: Any = None
        self._scroll: Any = None  # by `World.shift`
        self._frames_still = 0
        self._layer: pygame.Surface | None = None

    def draw(self, view: Viewport, walls: list[pymunk.Shape], tiles: Tiles, scroll: Any) -> None:
        if walls != self._walls or tiles.keys() != self._tiles.keys() or scroll != self._scroll:
            self._scroll = scroll
            self._measure(walls, tiles)
        self._tiles = tiles
        if not walls:
            return
        key = view.key, [_place_of(wall) for wall in self._segments], tiles
        if key != self._key:
            self._key, self._frames_still, self._layer = key, 0, None
        self._frames_still += 1
        if self._frames_still < _STILL_FRAMES:
            return self._paint(view, view.surface)
        if self._layer is None:
            self._layer = pygame.Surface(view.surface.get_size(), pygame.SRCALPHA, 32)
            self._layer.fill((*colors.WALL_EDGE, 0))  # so that smooth edges keep their colour
            self._paint(view, self._layer)
            self._layer.set_alpha(255, pygame.RLEACCEL)  # which skips the clear pixels
        view.surface.blit(self._layer, (0, 0))

    def _measure(self, walls: list[pymunk.Shape], tiles: Tiles) -> None:
        self._walls, self._key = walls, None
        self._crates = [(wall, _corners(wall)) for wall in walls if wall in tiles]
        walls = [wall for wall in walls if wall not in tiles]
        self._segments = [wall for wall in walls if isinstance(wall, pymunk.Segment)]
        polygons = [wall for wall in walls if isinstance(wall, pymunk.Poly)]
        self._polygons = [_corners(wall) for wall in polygons if not _is_box(wall)]
        boxes = np.array([wall.bb for wall in polygons if _is_box(wall)], float)
        low, high = boxes.reshape(-1, 4).view(complex).T
        self._middles, self._sizes = (low + high) / 2, high - low

    def _paint(self, view: Viewport, surface: pygame.Surface) -> None:
        pieces = [piece for wall in self._segments for piece in _visible_parts(view, wall)]
        boxes = self._visible_boxes(view)
        polygons = [each for corners in self._polygons for each in _visible_copies(view, corners)]
        # All the edges go first, so that walls which touch merge into one outline.
        for color, inset in ((colors.WALL_EDGE, 0), (colors.WALL, _EDGE)):
            for box in boxes:
                pygame.draw.rect(surface, color, box if inset else box.inflate(4, 4))
            for corners in polygons:
                pygame.draw.polygon(surface, color, corners, 0 if inset else 5)
            for start, end, along, radius in pieces:
                if (radius := radius - inset - 0.5) >= 0:
                    # A polygon is jagged, so it stays inside the smooth lines that finish it.
                    rims = [_outline(start, end, along, radius - more) for more in _RIMS]
                    pygame.draw.polygon(surface, color, rims[0].round().tolist())
                    for rim in rims:
                        pygame.draw.aalines(surface, color, True, rim.tolist())
        for shape, outline in self._crates:
            if (health := self._tiles[shape]) is not None:
                for corners in _visible_copies(view, outline):
                    _paint_crate(surface, corners, health, 2 * outline_of(shape).radius * view.zoom)

    def _visible_boxes(self, view: Viewport) -> list[pygame.Rect]:
        halves = self._sizes * view.zoom / 2
        rows, middles = view.find(self._middles, np.abs(halves) + _EDGE)
        low, high = (
            np.floor(to_pairs(middles + halves[rows] * side).clip(-_FAR, _FAR) + 0.501)
            for side in (-1, 1)
        )
        return [pygame.Rect(box) for box in np.hstack([low, high - low]).tolist()]


def _paint_crate(
    surface: pygame.Surface, corners: list[list[float]], health: float, girth: float
) -> None:
    """It darkens as `health` goes from 1 to 0."""
    if len(corners) > 2:
        fill = pygame.Color(colors.WALL).lerp(colors.TILE, 0.3 + 0.7 * health)
        pygame.draw.polygon(surface, fill, corners)
        for corner, opposite in zip(corners[:2], corners[2:], strict=False):
            pygame.draw.aaline(surface, colors.WALL, corner, opposite)
    pygame.draw.lines(surface, colors.TILE_EDGE, True, corners, round(min(max(girth, 2), 500)))


def _is_box(wall: pymunk.Poly) -> bool:
    return wall.area >= wall.bb.area() * (1 - 1e-9)


def _corners(wall: pymunk.Shape) -> Vectors:
    body, corners = wall.body, outline_of(wall).corners
    return np.array([complex(*(body.local_to_world(each) if body else each)) for each in corners])


def _visible_copies(view: Viewport, corners: Vectors) -> list[list[list[float]]]:
    """Its corners on the screen, once for each place where it shows."""
    arms = view.scaled(corners - corners[0])
    places = view.find(corners[:1], float(np.abs(arms).max()) + _EDGE)[1]
    return [to_pairs(arms + place).clip(-_FAR, _FAR).tolist() for place in places]


def _place_of(wall: pymunk.Segment) -> tuple[Any, ...]:
    body = wall.body
    return () if body is None else (pose_of(body), wall.bb)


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
    along = view.scaled(end - start) / view.zoom / abs(end - start) if end != start else 1 + 0j
    half, radius = abs(end - start) / 2 * view.zoom, max(wall.radius * view.zoom, 1)
    for middle in view.find(np.array([(start + end) / 2]), half + radius)[1].tolist():
        seen = (view.size / 2 - middle) / along
        reach = abs(view.size) / 2 + radius
        first, last = max(-half, seen.real - reach), min(half, seen.real + reach)
        if first <= last and abs(seen.imag) <= reach:
            yield middle + along * first, middle + along * last, along, radius
