"""Where the world appears on a Surface."""

import math
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pygame
from pymunk import Vec2d

from .. import _checks as checks
from .._arrays import Floats, Ints, Mask, Vectors, as_pair
from .._checks import Pair

_LEAST_ZOOM, _MOST_ZOOM = 1e-9, 1e4
_MOST_LAPS = 2  # copies of a wrapping arena to each side of the one in the middle of the view


class Camera:
    """`offset` is the world point at the Surface's top left corner. With `y_up`, the world's y
    grows upwards on the screen. All three can be set.

    >>> Camera((100, 50), zoom=2).to_screen((110, 60))
    Vec2d(20.0, 20.0)
    """

    def __init__(self, offset: Pair = (0, 0), zoom: float = 1, y_up: bool = False) -> None:
        self.offset = offset
        self.zoom = zoom
        self.y_up = y_up

    def __repr__(self) -> str:
        return f"Camera(offset={tuple(self.offset)}, zoom={self._zoom}{', y_up=True' * self._y_up})"

    @classmethod
    def centered(cls, point: Pair, size: Pair, zoom: float = 1, y_up: bool = False) -> Self:
        """A camera that shows `point` in the middle of a Surface of this size."""
        camera = cls(zoom=zoom, y_up=y_up)
        middle = _flipped(complex(*checks.size("size", size)), y_up) / 2 / camera.zoom
        camera._offset = checks.point("point", point) - middle
        return camera

    @classmethod
    def fit(cls, area: Any, size: Pair, y_up: bool = False) -> Self:
        """The closest camera that shows all of (left, top, right, bottom), centred."""
        left, top, right, bottom = checks.area("area", area)
        if left == right or top == bottom:
            raise ValueError(f"area must have a width and a height, not {checks.brief(area)}.")
        screen = complex(*checks.size("size", size))
        zoom = min(screen.real / (right - left), screen.imag / (bottom - top), _MOST_ZOOM)
        return cls.centered(((left + right) / 2, (top + bottom) / 2), size, zoom, y_up)

    @property
    def offset(self) -> Vec2d:
        """The world point at the top left corner."""
        return Vec2d(*as_pair(self._offset))

    @offset.setter
    def offset(self, offset: Pair) -> None:
        self._offset = checks.point("offset", offset)

    @property
    def zoom(self) -> float:
        """Screen pixels to a world pixel."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._zoom = checks.number("zoom", zoom, _LEAST_ZOOM, _MOST_ZOOM)

    @property
    def y_up(self) -> bool:
        """Whether y grows upwards. Then positive angles turn anticlockwise on the screen."""
        return self._y_up

    @y_up.setter
    def y_up(self, y_up: bool) -> None:
        self._y_up = checks.instance("y_up", y_up, bool)

    def to_screen(self, point: Pair) -> Vec2d:
        """Where a world point is drawn."""
        place = _flipped(checks.point("point", point) - self._offset, self._y_up)
        return Vec2d(*as_pair(place * self._zoom))

    def to_world(self, point: Pair) -> Vec2d:
        """The world point under a screen point, such as the mouse."""
        place = _flipped(checks.point("point", point), self._y_up)
        return Vec2d(*as_pair(place / self._zoom + self._offset))


_NO_CAMERA = Camera()


class Viewport:
    """One frame's Surface, camera and arena: it finds where things show, if they do."""

    def __init__(
        self, surface: pygame.Surface, camera: Camera | None, wrap: Vec2d | None = None
    ) -> None:
        self.surface = checks.instance("surface", surface, pygame.Surface)
        camera = _NO_CAMERA if camera is None else checks.instance("camera", camera, Camera)
        self.zoom, self.y_up = camera.zoom, camera.y_up
        self.size = complex(*surface.get_size())
        self._offset = camera._offset
        self._lap = None if wrap is None else complex(*wrap) * self.zoom
        self.wraps = wrap is not None

    @property
    def key(self) -> tuple[Any, ...]:
        """Equal for two viewports that show everything at the same pixels."""
        return self._offset, self.zoom, self.y_up, self.size

    def scaled(self, vectors: Any) -> Any:
        """World vectors as screen vectors."""
        return _flipped(vectors, self.y_up) * self.zoom

    def find(self, points: Vectors, reach: Floats | float) -> tuple[Ints, Vectors]:
        """The rows of the world points within `reach` screen pixels of the view, and their places.

        A wrapping arena repeats, so a point on a seam comes back once for each side.
        """
        half, lap, places = self.size / 2, self._lap, self._from_middle(points)
        rows = self._in_view(places, reach).nonzero()[0]
        if lap is None:
            return rows, places[rows] + half
        # Only a point near a seam, or in a view that is wider than the arena, has other copies.
        most = float(reach.max(initial=0) if isinstance(reach, np.ndarray) else reach)
        room = lap - half - complex(most, most)
        near = ((np.abs(places.real) >= room.real) | (np.abs(places.imag) >= room.imag)).nonzero()[
            0
        ]
        if not len(near):
            return rows, places[rows] + half
        across, down = _laps(half.real + most, lap.real), _laps(half.imag + most, lap.imag)
        shifts = np.array([complex(x, y) for x in across for y in down if x or y], complex)
        copies = places[near] + shifts[:, None]
        reaches = reach[near] if isinstance(reach, np.ndarray) else reach
        found = self._in_view(copies, reaches).ravel().nonzero()[0]
        shown = np.concatenate([places[rows], copies.ravel()[found]]) + half
        return np.concatenate([rows, near[found % len(near)]]), shown

    def shows(self, points: Vectors, reach: float) -> Mask:
        """Whether each world point is within `reach` screen pixels of the view."""
        return self._in_view(self._from_middle(points), reach)

    def blit(self, images: Iterable[pygame.Surface], corners: Vectors) -> None:
        """Blit many images, each to the pixel that is nearest its top left corner."""
        x, y = np.floor(corners.view(float) + 0.5).astype(np.int32).reshape(-1, 2).T.tolist()
        # Lazy pairs: a list of ten thousand tuples would set off the garbage collector.
        pairs: Any = zip(images, zip(x, y, strict=True), strict=True)
        if hasattr(self.surface, "fblits"):
            self.surface.fblits(pairs)
        else:
            self.surface.blits(pairs, False)

    def _from_middle(self, points: Vectors) -> Vectors:
        """Screen offsets from the middle of the view, to the nearest copy of each point."""
        places: Vectors = self.scaled(points - self._offset) - self.size / 2
        if self._lap is not None:
            pairs, lap = places.view(float).reshape(-1, 2), as_pair(self._lap)
            pairs -= np.rint(pairs / lap) * lap
        return places

    def _in_view(self, places: Vectors, reach: Floats | float) -> Mask:
        half = self.size / 2
        beyond = np.maximum(np.abs(places.real) - half.real, np.abs(places.imag) - half.imag)
        result: Mask = beyond <= reach
        return result


def _flipped(vectors: Any, y_up: bool) -> Any:
    return vectors.conjugate() if y_up else vectors


def _laps(reach: float, lap: float) -> list[float]:
    count = min(math.floor(reach / lap + 0.5), _MOST_LAPS)
    return [number * lap for number in range(-count, count + 1)]
