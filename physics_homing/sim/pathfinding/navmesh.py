"""A navigation mesh for one size of missile: a tree of convex cells, and questions about it."""

from math import inf
from typing import Final

from ..._vec import Vec, add_scaled, cross, distance, subtract
from ..geometry.arena import Box
from ..geometry.outline import nearest_on_edge
from .cells import CUT, OPEN, SOLID, Cell
from .solids import Solid

_SLACK: Final = 1e-5  # of the missile's radius


class NavMesh:
    """The cells follow the solids' own edges, so a gap is open wherever it lies."""

    def __init__(self, box: Box, solids: list[Solid], radius: float) -> None:
        left, low, right, high = box
        self.radius = radius
        self.slack = max(radius * _SLACK, (abs(left) + abs(low) + abs(right) + abs(high)) * 1e-13)
        corners = (left, low), (right, low), (right, high), (left, high)
        # A portal is an edge between two open cells. Seen from the cell beyond it, its first end is
        # on the positive side.
        self.portal_ends: list[tuple[Vec, Vec]] = []
        self.portal_cells: list[Cell] = []  # the cell beyond each
        self._root = Cell(corners, tuple(solids), self.slack)

    def cell_at(self, point: Vec) -> Cell:
        """The cells at the edge of the mesh reach outwards for ever."""
        cell = self._root
        while cell.kind() == CUT:
            cell = cell.half(cell.side_of(point) > 0)
        return cell

    def entry(self, cell: Cell, point: Vec) -> Vec:
        """The nearest point of a cell."""
        return point if self.cell_at(point) is cell else nearest_in(cell, point)

    def find_portals(self, cell: Cell) -> None:
        if cell.first_portal < 0:
            first, start = len(self.portal_cells), cell.corners[-1]
            for end in cell.corners:
                self._add_portals(cell, self._root, start, end)
                start = end
            cell.first_portal, cell.end_portal = first, len(self.portal_cells)

    def cells_near(self, start: Vec, end: Vec, reach: float, kind: int) -> list[Cell]:
        """The open or the solid cells within `reach` of a line, and perhaps a few more."""
        found: list[Cell] = []
        _add_cells(self._root, start, end, reach, kind, found)
        return found

    def is_clear(self, start: Vec, end: Vec) -> bool:
        """Whether a line stays out of the solids. It may touch one."""
        return self._is_clear_in(self._root, start, end)

    def nearest_solid(self, point: Vec, reach: float) -> Vec | None:
        x, y, gap = _nearest_solid_in(self._root, point, 0.0, 0.0, reach)
        return (x, y) if gap < reach else None

    def nearest_open(self, point: Vec, reach: float, spare: float) -> list[Cell]:
        """The nearest open cell within `reach`, and those up to `spare` times as far away."""
        if self.cell_at(point).kind() == OPEN:
            return [self.cell_at(point)]
        cells = self.cells_near(point, point, reach, OPEN)
        gaps = [(distance(nearest_in(cell, point), point), n) for n, cell in enumerate(cells)]
        gaps.sort()
        limit = min(reach, gaps[0][0] * spare) if gaps else 0.0
        return [cells[n] for gap, n in gaps if gap <= limit]

    def _add_portals(self, source: Cell, cell: Cell, start: Vec, end: Vec) -> None:
        """Follow an edge of `source` down the tree, to the cells on its other side."""
        slack = self.slack
        while cell.kind() == CUT:
            first, last = cell.side_of(start), cell.side_of(end)
            if abs(first) <= slack and abs(last) <= slack:
                is_ahead = cross(cell.normal, subtract(end, start)) > 0
            elif min(first, last) >= -slack or max(first, last) <= slack:
                is_ahead = first + last > 0
            else:
                middle = add_scaled(start, subtract(end, start), first / (first - last))
                self._add_portals(source, cell.half(first > 0), start, middle)
                start, is_ahead = middle, last > 0
            cell = cell.half(is_ahead)
        if cell.kind() == OPEN and cell is not source and distance(start, end) > 8 * slack:
            self.portal_ends.append((start, end))
            self.portal_cells.append(cell)

    def _is_clear_in(self, cell: Cell, start: Vec, end: Vec) -> bool:
        while cell.kind() == CUT:
            first, last = cell.side_of(start), cell.side_of(end)
            if abs(first) <= self.slack and abs(last) <= self.slack:
                if self._is_clear_in(cell.half(False), start, end):
                    return True
                first = last = 1.0
            elif min(first, last) < -self.slack and max(first, last) > self.slack:
                middle = add_scaled(start, subtract(end, start), first / (first - last))
                if not self._is_clear_in(cell.half(first > 0), start, middle):
                    return False
                start, first = middle, 0.0
            cell = cell.half(first + last > 0)
        return cell.kind() == OPEN or distance(start, end) <= 100 * self.slack


def nearest_in(cell: Cell, point: Vec) -> Vec:
    """The cell's nearest point, which is the point itself if that is inside."""
    best, found, start = inf, point, cell.corners[-1]
    for end in cell.corners:
        if cross(subtract(end, start), subtract(point, start)) < 0:
            nearest = nearest_on_edge(point, start, end)
            if distance(nearest, point) < best:
                best, found = distance(nearest, point), nearest
        start = end
    return found


def _nearest_solid_in(
    cell: Cell, point: Vec, x: float, y: float, gap: float
) -> tuple[float, float, float]:
    """Improves on (x, y), which is `gap` away. The point's own half comes first."""
    while cell.kind() == CUT:
        side = cell.side_of(point)
        if abs(side) < gap:
            x, y, gap = _nearest_solid_in(cell.half(side > 0), point, x, y, gap)
            if abs(side) >= gap:
                return x, y, gap
        cell = cell.half((side > 0) == (abs(side) >= gap))
    if cell.kind() == SOLID:
        nearest = nearest_in(cell, point)
        if distance(nearest, point) < gap:
            return nearest[0], nearest[1], distance(nearest, point)
    return x, y, gap


def _add_cells(
    cell: Cell, start: Vec, end: Vec, reach: float, kind: int, found: list[Cell]
) -> None:
    if cell.kind() != CUT:
        if cell.kind() == kind:
            found.append(cell)
        return
    first, last = cell.side_of(start), cell.side_of(end)
    for half in range(2):
        sign = 1.0 if half else -1.0
        early, late = sign * first + reach, sign * last + reach  # how far into this half's reach
        if early >= 0 and late >= 0:
            _add_cells(cell.half(half == 1), start, end, reach, kind, found)
        elif early >= 0 or late >= 0:
            middle = add_scaled(start, subtract(end, start), early / (early - late))
            _add_cells(
                cell.half(half == 1), start if early >= 0 else end, middle, reach, kind, found
            )
