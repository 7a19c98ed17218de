"""A cache of the scenery drawn on grids, for missiles that navigate.

Everything here follows from the scenery alone, so a restored world finds the same routes.
"""

import math
from typing import Any

import numpy as np
import pymunk

from ..._vec import TINY
from ..._vectors import Ints
from ..geometry.arena import Arena, Box
from ..geometry.route_grid import UNREACHED, RouteGrid
from . import internals
from .colliders import Colliders, outline_of
from .scenery import Scenery

MOST_MAPS, MOST_FIELDS = 8, 64


class RouteMap:
    """The grid for one size of missile and one filter, and the distances to recent goals."""

    def __init__(self, cell: float, radius: float, only: pymunk.ShapeFilter) -> None:
        self._cell, self._radius, self._only = cell, radius, only
        self.grid: RouteGrid | None = None  # None while there is no scenery
        self.version = -1
        self._extent: Box | None = None
        self._boxes: dict[pymunk.Shape, Box] = {}
        self._covers: dict[pymunk.Shape, Any] = {}  # indices into the grid's `blockers`
        self._skipped: set[pymunk.Shape] = set()
        self._fields: dict[int, tuple[Ints, bool]] = {}

    def distances(self, goal: int, cell: int) -> Ints:
        """Each cell's cost to the goal, right for at least this cell and its route."""
        field, whole = self._fields.pop(goal, (None, False))
        if self.grid is None:
            raise RuntimeError("A map with no scenery has no distances.")
        if field is None or not (whole or field[cell] < UNREACHED):
            field, whole = self.grid.distances(goal, cell)
        self._fields[goal] = field, whole
        if len(self._fields) > MOST_FIELDS:
            del self._fields[next(iter(self._fields))]
        return field

    def update(self, shapes: set[pymunk.Shape], size: complex | None) -> None:
        """Draw only the shapes that have come, gone or moved, unless the level's extent changed."""
        moved = {shape for shape, box in self._boxes.items() if shape.bb != box}
        self._skipped = (self._skipped & shapes) - moved
        gone = (self._boxes.keys() - shapes) | (self._boxes.keys() & moved)
        for shape in gone:
            del self._boxes[shape]
            if self.grid is not None:
                self.grid.blockers[self._covers.pop(shape)] -= 1
        new = []
        for shape in shapes - self._boxes.keys() - self._skipped:
            if shape.sensor or not internals.may_collide(self._only, shape, by_group=True):
                self._skipped.add(shape)
            else:
                self._boxes[shape] = shape.bb
                new.append(shape)
        if not (gone or new):
            return
        self._fields = {}
        if not self._boxes:
            self.grid = self._extent = None
            return
        left, low, right, high = zip(*self._boxes.values(), strict=True)
        extent = (
            (min(left), min(low), max(right), max(high))
            if size is None
            else (0, 0, size.real, size.imag)
        )
        if self.grid is None or extent != self._extent:
            self.grid, self._extent, new = (
                RouteGrid(extent, self._cell, size is not None),
                extent,
                list(self._boxes),
            )
        for shape in new:
            self._covers[shape] = self._cover(self.grid, shape)
            self.grid.blockers[self._covers[shape]] += 1
        self.grid.update()

    def _cover(self, grid: RouteGrid, shape: pymunk.Shape) -> Any:
        """The cells whose centres are near the shape. Half a cell is added, to close thin walls."""
        left, low, right, high = self._boxes[shape]
        cell, corner = grid.cell, grid.corner
        pad = self._radius + max(cell.real, cell.imag) / 2
        first_x, first_y = (
            (left - pad - corner.real) / cell.real,
            (low - pad - corner.imag) / cell.imag,
        )
        last_x, last_y = (
            (right + pad - corner.real) / cell.real,
            (high + pad - corner.imag) / cell.imag,
        )
        xs = range(math.ceil(first_x - 0.5), math.floor(last_x - 0.5) + 1)
        ys = range(math.ceil(first_y - 0.5), math.floor(last_y - 0.5) + 1)
        inside = (
            xs.start >= 0 and ys.start >= 0 and xs.stop <= grid.columns and ys.stop <= grid.rows
        )
        if inside and shape.area >= 0.9 * (right - left) * (high - low):  # it fills its box
            return slice(ys.start, ys.stop), slice(xs.start, xs.stop)
        x, y = (
            np.arange(max(r.start, -n), min(r.stop, 2 * n))
            for r, n in ((xs, grid.columns), (ys, grid.rows))
        )
        centres = corner + (x + 0.5) * cell.real + 1j * (y[:, None] + 0.5) * cell.imag
        row, column = _near(shape, centres, pad).nonzero()
        if not grid.wraps:
            x, y = np.clip(x, 0, grid.columns - 1), np.clip(y, 0, grid.rows - 1)
        return y[row] % grid.rows, x[column] % grid.columns


def _near(shape: pymunk.Shape, points: Any, pad: float) -> Any:
    outline = outline_of(shape)
    corners, radius = [complex(*corner) for corner in outline.corners], outline.radius
    if shape.body is not None:
        corners = [complex(*shape.body.local_to_world((c.real, c.imag))) for c in corners]
    near, inside = np.zeros(points.shape, bool), np.full(points.shape, len(corners) > 2)
    for start, end in zip([corners[-1], *corners], corners, strict=False):
        product = (points - start) * (end - start).conjugate()
        share = np.clip(product.real / max(abs(end - start) ** 2, TINY), 0, 1)
        near |= np.abs(points - start - (end - start) * share) <= radius + pad
        inside &= product.imag >= 0
    return near | inside


class RouteMaps:
    def __init__(self, arena: Arena, scenery: Scenery, colliders: Colliders) -> None:
        self._arena, self._scenery, self._colliders = arena, scenery, colliders
        self._maps: dict[tuple[Any, ...], RouteMap] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_maps": {}}

    def get(self, cell: float, radius: float, only: pymunk.ShapeFilter) -> RouteMap:
        key, version = (cell, radius, only), self._colliders.scenery_version
        found = self._maps[key] = self._maps.pop(key) if key in self._maps else RouteMap(*key)
        if len(self._maps) > MOST_MAPS:
            del self._maps[next(iter(self._maps))]
        if found.version != version:
            size = complex(*self._arena.size) if self._arena.wraps else None
            found.update(set(self._scenery.shapes()), size)
            found.version = version
        return found
