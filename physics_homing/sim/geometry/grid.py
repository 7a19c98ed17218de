"""A uniform grid of circles, which finds the few that are near a point or a path."""

from math import inf, sqrt
from typing import Final

from ..._vec import TINY, ZERO, Vec, add, distance, subtract
from .arena import Arena, Box, box_round, shifted

_CELLS_AN_ENTRY: Final = 2.0
_SPARE_CELLS: Final = 30.0
_OUTLIERS: Final = 50  # one entry in this many, at each edge, does not stretch the grid


class Entry:
    """An item, and a circle that holds it."""

    def __init__(self, item: object, centre: Vec, radius: float) -> None:
        self.item = item
        self.centre = centre
        self.radius = radius
        self.side: object = None  # a search for this side skips it
        self.missile = False  # then even a search with friendly fire skips it
        self.shift = 0.0, 0.0  # from the centre as the grid holds it to the centre as it was given
        self.is_removed = False
        self.first_column = self.last_column = self.first_row = self.last_row = 0  # of its cells

    def is_in(self, box: Box) -> bool:
        """A closer test, for an entry whose circle is near the box."""
        return True


class Bucket:
    """The entries of one side in one cell. A salvo skips all of its own missiles at once."""

    def __init__(self, first: Entry) -> None:
        self.side = first.side
        self.missiles = first.missile
        self.entries = [first]

    def is_spared_by(self, side: object, friendly_fire: bool) -> bool:
        return self.side is not None and (self.missiles or not friendly_fire) and self.side == side


class Grid:
    """It sizes its cells to fit the entries. The cells at its edges reach outwards for ever."""

    def __init__(self, arena: Arena, entries: list[Entry]) -> None:
        self.arena = arena
        for entry in entries:
            self._bring_inside(entry)
        self._build(entries)

    def _build(self, entries: list[Entry]) -> None:
        count = len(entries)
        xs = sorted([entry.centre[0] for entry in entries]) or [0.0]
        ys = sorted([entry.centre[1] for entry in entries]) or [0.0]
        total = 0.0
        for entry in entries:
            total += entry.radius
        trim, cells = count // _OUTLIERS, _CELLS_AN_ENTRY * count + _SPARE_CELLS
        width, height = xs[-1 - trim] - xs[trim], ys[-1 - trim] - ys[trim]
        by_density = max(sqrt(width * height / cells), (width + height) / cells)

        self.count = count
        self.extent: Box = inf, inf, -inf, -inf  # holds every circle
        self.corner = xs[trim], ys[trim]
        self.cell = max(max(by_density, 3 * total / max(count, 1)), TINY)
        self.columns = int(width / self.cell) + 1
        self.rows = int(height / self.cell) + 1
        self.cells: list[list[Bucket] | None] = [None] * (self.columns * self.rows)
        self._entries = entries
        self._changes_left = 2 * count  # before it is built again
        self._fewest = count // 2  # likewise, since a search would walk many empty cells
        for entry in entries:
            self._insert(entry)

    def add(self, entry: Entry) -> None:
        """Call `tidy` before the next search."""
        self._bring_inside(entry)
        self._entries.append(entry)
        self.count, self._changes_left = self.count + 1, self._changes_left - 1
        if self._changes_left >= 0:
            self._insert(entry)

    def remove(self, entry: Entry) -> None:
        entry.is_removed = True
        self.count, self._changes_left = self.count - 1, self._changes_left - 1

    def tidy(self) -> None:
        """After many changes, drop the removed entries, and fit the cells to the others."""
        if self._changes_left < 0 or self.count < self._fewest:
            self._build([entry for entry in self._entries if not entry.is_removed])

    def column_at(self, x: float) -> int:
        column = (x - self.corner[0]) / self.cell
        return 0 if column < 1 else int(column) if column < self.columns else self.columns - 1

    def row_at(self, y: float) -> int:
        row = (y - self.corner[1]) / self.cell
        return 0 if row < 1 else int(row) if row < self.rows else self.rows - 1

    def has_any_in(self, box: Box, side: object, friendly_fire: bool) -> bool:
        """A quick test: False if a search of this box would find nothing."""
        if not self.arena.wraps:
            return self._has_any_in(box, side, friendly_fire)
        for shift in self.arena.shifts(box, self.extent):
            if self._has_any_in(shifted(box, shift), side, friendly_fire):
                return True
        return False

    def holding(self, point: Vec) -> list[Entry]:
        """The entries whose circles hold a point."""
        found: dict[Entry, None] = {}
        for shift in self.arena.shifts(box_round(point, point, 0.0), self.extent):
            here = add(point, shift)
            cell = self.cells[self.row_at(here[1]) * self.columns + self.column_at(here[0])]
            for bucket in cell or []:
                for entry in bucket.entries:
                    if distance(here, entry.centre) <= entry.radius:
                        found[entry] = None
        return list(found)

    def _has_any_in(self, box: Box, side: object, friendly_fire: bool) -> bool:
        left, low, right, high = box
        extent = self.extent
        if right < extent[0] or high < extent[1] or left > extent[2] or low > extent[3]:
            return False
        first_column, last_column = self.column_at(left), self.column_at(right)
        row, last_row = self.row_at(low), self.row_at(high)
        while row <= last_row:
            index, last = row * self.columns + first_column, row * self.columns + last_column
            while index <= last:
                cell, index = self.cells[index], index + 1
                if cell is not None and _holds_any(cell, box, side, friendly_fire):
                    return True
            row += 1
        return False

    def _bring_inside(self, entry: Entry) -> None:
        if self.arena.wraps:
            inside = self.arena.inside(entry.centre)
            entry.shift, entry.centre = subtract(entry.centre, inside), inside

    def _insert(self, entry: Entry) -> None:
        x, y = entry.centre
        left, low, right, high = self.extent
        radius = entry.radius
        if x - radius < left or y - radius < low or x + radius > right or y + radius > high:
            left, low = min(left, x - radius), min(low, y - radius)
            self.extent = left, low, max(right, x + radius), max(high, y + radius)
        entry.first_column = self.column_at(x - radius)
        entry.last_column = self.column_at(x + radius)
        entry.first_row, entry.last_row = self.row_at(y - radius), self.row_at(y + radius)
        for row in range(entry.first_row, entry.last_row + 1):
            for column in range(entry.first_column, entry.last_column + 1):
                index = row * self.columns + column
                cell = self.cells[index]
                if cell is None:
                    self.cells[index] = [Bucket(entry)]
                    continue
                for bucket in cell:
                    if bucket.missiles == entry.missile and bucket.side == entry.side:
                        bucket.entries.append(entry)
                        break
                else:
                    cell.append(Bucket(entry))


def _holds_any(cell: list[Bucket], box: Box, side: object, friendly_fire: bool) -> bool:
    left, low, right, high = box
    for bucket in cell:
        if side is None or not bucket.is_spared_by(side, friendly_fire):
            for entry in bucket.entries:
                x, y = entry.centre
                radius = entry.radius
                if left - radius <= x <= right + radius and low - radius <= y <= high + radius:
                    is_found = not entry.is_removed and entry.is_in(box)
                    if is_found:
                        return True
    return False


class Rings:
    """Walks the cells of a box in square rings round a point in it."""

    def __init__(self, grid: Grid, point: Vec, box: Box, shift: Vec) -> None:
        self.grid = grid
        self.shift = shift
        self._point = x, y = add(point, shift)
        left, low, right, high = shifted(box, shift)
        self._column, self._row = grid.column_at(x), grid.row_at(y)
        self._first_column, self._last_column = grid.column_at(left), grid.column_at(right)
        self._first_row, self._last_row = grid.row_at(low), grid.row_at(high)
        self._ring = 0
        left, low, right, high = grid.extent
        self._outside = max(max(left - x, x - right), 0.0), max(max(low - y, y - high), 0.0)
        self.distance = distance(self._outside, ZERO)  # no entry still to come is nearer

    def advance(self, side: object, friendly_fire: bool) -> list[Entry]:
        """The new entries in the next ring."""
        found: list[Entry] = []
        left, right = self._column - self._ring, self._column + self._ring
        low, high = self._row - self._ring, self._row + self._ring
        for row in range(max(low, self._first_row), min(high, self._last_row) + 1):
            if row == low or row == high:  # noqa: SIM109
                first, last = max(left, self._first_column), min(right, self._last_column)
                for column in range(first, last + 1):
                    self._collect(column, row, side, friendly_fire, found)
                continue
            if left >= self._first_column:
                self._collect(left, row, side, friendly_fire, found)
            if right <= self._last_column:
                self._collect(right, row, side, friendly_fire, found)
        self._ring += 1
        self.distance = self._distance_beyond(left, low, right, high)
        return found

    def _collect(
        self, column: int, row: int, side: object, friendly_fire: bool, found: list[Entry]
    ) -> None:
        cell = self.grid.cells[row * self.grid.columns + column]
        if cell is None:
            return
        middle_column, middle_row = self._column, self._row
        for bucket in cell:
            if side is None or not bucket.is_spared_by(side, friendly_fire):
                for entry in bucket.entries:
                    # An entry lies in several cells. It counts in the one nearest to the point.
                    if (
                        (column >= middle_column or column == entry.last_column)
                        and (column <= middle_column or column == entry.first_column)
                        and (row >= middle_row or row == entry.last_row)
                        and (row <= middle_row or row == entry.first_row)
                        and not entry.is_removed
                    ):
                        found.append(entry)

    def _distance_beyond(self, left: int, low: int, right: int, high: int) -> float:
        """The distance to the nearest cell of the box outside these, or inf if there is none."""
        x, y = subtract(self._point, self.grid.corner)
        cell = self.grid.cell
        across = x - left * cell if left > self._first_column else inf
        if right < self._last_column:
            across = min(across, (right + 1) * cell - x)
        down = y - low * cell if low > self._first_row else inf
        if high < self._last_row:
            down = min(down, (high + 1) * cell - y)
        outside_x, outside_y = self._outside
        return min(distance((across, outside_y), ZERO), distance((outside_x, down), ZERO))


class Search:
    """Hands out the entries in and near a box, starting at a point in it and working outwards.

    A caller can stop as soon as `distance` is more than it cares for.
    """

    def __init__(
        self, grids: list[Grid], point: Vec, box: Box, side: object, friendly_fire: bool = False
    ) -> None:
        self._side = side
        self._box = box
        self._friendly_fire = friendly_fire
        self._walks: list[Rings] = []
        self.distance = inf  # no entry still to come is nearer to the point; inf at the end
        self.box = box  # moved by `shift`
        self.shift = ZERO  # takes the point to the latest entries' side of any seam
        for grid in grids:
            for shift in grid.arena.shifts(box, grid.extent) if grid.count else []:
                walk = Rings(grid, point, box, shift)
                self._walks.append(walk)
                self.distance = min(self.distance, walk.distance)

    def advance(self) -> list[Entry]:
        """Some more entries, or perhaps none yet."""
        nearest = self._walks[0]
        for walk in self._walks:
            if walk.distance < nearest.distance:
                nearest = walk
        found = nearest.advance(self._side, self._friendly_fire)
        self.shift, self.box, self.distance = nearest.shift, shifted(self._box, nearest.shift), inf
        for walk in self._walks:
            self.distance = min(self.distance, walk.distance)
        return found
