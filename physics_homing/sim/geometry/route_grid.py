"""A grid of open and blocked cells, and the distance from each cell to a goal.

The search keeps a set of cells as the bits of one Python integer, so that a whole wavefront
advances in a few operations.
"""

import math

import numpy as np

from ..._vec import Vec
from ..._vectors import Ints, Mask
from .arena import Box

MOST_CELLS = 40_000
UNREACHED = 2**16 - 1
_BORDER = 5  # cells round the scenery, so that a route can go round its outside
_ROOM = 2  # cells from a wall within which a route is cramped
_CRAMPED_COST = 3  # times that of an open cell
_AROUND = (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)
_BESIDE = (), (), (), (), (0, 2), (1, 2), (0, 3), (1, 3)  # the two cells beside each diagonal


class RouteGrid:
    """Cells are numbered row by row. In a wrapping arena the grid wraps too."""

    def __init__(self, extent: Box, cell: float, wraps: bool) -> None:
        left, low, right, high = extent
        width, height = right - left, high - low
        cell = max(cell, math.sqrt(width * height / MOST_CELLS), (width + height) * 20 / MOST_CELLS)
        border = 0 if wraps else _BORDER
        self.columns, self.rows = (
            max(math.ceil(side / cell), 3) + 2 * border for side in (width, height)
        )
        self.cell = (
            complex(width / self.columns, height / self.rows) if wraps else complex(cell, cell)
        )
        self.corner = complex(left, low) - border * self.cell
        self.wraps = wraps
        self.blockers = np.zeros((self.rows, self.columns), np.int32)  # shapes that cover each cell
        self.update()

    def update(self) -> None:
        """Call after changing `blockers`."""
        free = self.blockers == 0
        if not self.wraps:
            free[[0, -1]] = free[:, [0, -1]] = False
        self.free: Mask = free.ravel()
        self._free_bits = int.from_bytes(np.packbits(self.free, bitorder="little"), "little")
        self._everything: int = (1 << self.free.size) - 1
        self._first_column: int = self._everything // ((1 << self.columns) - 1)
        cramped = int.from_bytes(
            np.packbits(self.blockers.ravel() > 0, bitorder="little"), "little"
        )
        for _ in range(_ROOM):
            cramped = self._spread(cramped)
        self._roomy_bits = self._free_bits & ~cramped

    def cell_of(self, point: Vec) -> int:
        """A point outside a grid that does not wrap gets the nearest cell."""
        column = math.floor((point[0] - self.corner.real) / self.cell.real)
        row = math.floor((point[1] - self.corner.imag) / self.cell.imag)
        if self.wraps:
            return row % self.rows * self.columns + column % self.columns
        return min(max(row, 1), self.rows - 2) * self.columns + min(
            max(column, 1), self.columns - 2
        )

    def is_covered(self, cell: int) -> bool:
        return bool(self.blockers.item(cell))

    def centre(self, cell: int) -> Vec:
        row, column = divmod(cell, self.columns)
        x, y = (column + 0.5) * self.cell.real, (row + 0.5) * self.cell.imag
        return self.corner.real + x, self.corner.imag + y

    def neighbours(self, cell: int) -> list[int]:
        row, column = divmod(cell, self.columns)
        return [
            (row + y) % self.rows * self.columns + (column + x) % self.columns for x, y in _AROUND
        ]

    def distances(self, goal: int, wanted: int) -> tuple[Ints, bool]:
        """Each cell's cost to the goal, and whether the search is whole. It may stop once it has
        passed the `wanted` cell."""
        marks = np.zeros(self.free.size, bool)
        marks[wanted] = True
        wanted_bits = int.from_bytes(np.packbits(marks & self.free, bitorder="little"), "little")
        # Plane n holds bit n of each cell's cost as a Gray code, in which one bit changes a round.
        reached, planes, cost, last, whole = (
            1 << goal,
            [0] * 16,
            0,
            UNREACHED - _CRAMPED_COST,
            False,
        )
        while cost < last and not whole:
            cost += 1
            planes[(cost & -cost).bit_length() - 1] ^= reached
            if cost % _CRAMPED_COST:
                reached |= self._spread(reached) & self._roomy_bits
                continue
            before, reached = reached, reached | (self._spread(reached) & self._free_bits)
            whole = reached == before
            if reached & wanted_bits == wanted_bits:
                last = min(last, cost + cost // 8 + 4 * _CRAMPED_COST)  # room for them to stray
        code = np.full(self.free.size, cost ^ cost >> 1, np.uint16)
        for number, plane in enumerate(planes[: cost.bit_length()]):
            code ^= self._unpacked(plane).astype(np.uint16) << number
        for shift in (1, 2, 4, 8):
            code ^= code >> shift
        code[self._unpacked(reached) == 0] = UNREACHED
        return code, whole or cost >= UNREACHED - _CRAMPED_COST

    def descend(self, distances: Ints, cell: int) -> int:
        """The next cell of a route. It never cuts a blocked corner, and it stays at the goal."""
        around, best = self.neighbours(cell), cell
        for each, beside in zip(around, _BESIDE, strict=True):
            if distances[each] < distances[best] and all(self.free[around[n]] for n in beside):
                best = each
        return best

    def _spread(self, bits: int) -> int:
        """These cells and their four neighbours."""
        width: int = self.columns
        if not self.wraps:
            return bits | bits << 1 | bits >> 1 | bits << width | bits >> width
        first, last = bits & self._first_column, bits & self._first_column << width - 1
        rest = self.free.size - width
        across = (bits ^ last) << 1 | last >> width - 1 | (bits ^ first) >> 1 | first << width - 1
        return (
            bits | across | bits << width | bits >> width | bits << rest | bits >> rest
        ) & self._everything

    def _unpacked(self, bits: int) -> Ints:
        data = np.frombuffer(bits.to_bytes(self.free.size // 8 + 1, "little"), np.uint8)
        return np.unpackbits(data, count=self.free.size, bitorder="little")
