"""One convex piece of the level. It is cut in two until each piece is all open or all solid."""

from math import inf
from typing import Final

from ..._vec import Vec, add_scaled, dot, subtract
from ..geometry.arena import Box
from .solids import Side, Solid

UNKNOWN: Final = 0
OPEN: Final = 1
SOLID: Final = 2
CUT: Final = 3


class Cell:
    """`solids` holds those that may overlap it. Lengths below `slack` are rounding noise.

    It holds tuples, since thousands of lists would set off a full garbage collection.
    """

    def __init__(self, corners: tuple[Vec, ...], solids: tuple[Solid, ...], slack: float) -> None:
        self.corners = corners  # the inside is on the positive side of every edge
        self.normal, self.offset = (1.0, 0.0), 0.0  # once it is cut: the line between its halves
        self.behind: Cell | None = None
        self.ahead: Cell | None = None
        self.first_portal = self.end_portal = -1  # a range of the mesh's, once it has found them
        self._solids = solids
        self._slack = slack
        self._kind = UNKNOWN

    def kind(self) -> int:
        """A cell is looked into only when a search gets here, so a large level costs no more."""
        if self._kind == UNKNOWN:
            self._kind, self._solids = self._look_into(), ()
        return self._kind

    def side_of(self, point: Vec) -> float:
        """How far a point is from the line between its halves. It is negative behind."""
        return dot(point, self.normal) - self.offset

    def half(self, is_ahead: bool) -> "Cell":
        return (self.ahead if is_ahead else self.behind) or self

    def _look_into(self) -> int:
        box, slack = self._box(), self._slack
        left, low, right, high = box[0] + slack, box[1] + slack, box[2] - slack, box[3] - slack
        solids: list[Solid] = []
        slant: Side | None = None
        for solid in self._solids:
            if solid.right <= left or solid.left >= right or solid.high <= low or solid.low >= high:
                continue
            spans_across = solid.left <= left and solid.right >= right
            spans = spans_across and solid.low <= low and solid.high >= high
            if spans or (solid.shape is not None and solid.right - solid.left > (right - left) / 2):
                sides = self._sides_through(solid)
                if sides is None:
                    continue
                if spans and not sides:
                    return SOLID
                if spans and slant is None:
                    slant = sides[len(sides) // 2]
            solids.append(solid)
        line = _straight_cut((left, low, right, high), solids) or slant
        if line is None:
            return OPEN
        self._cut(line, tuple(solids))
        return CUT

    def _box(self) -> Box:
        left, low, right, high = inf, inf, -inf, -inf
        for x, y in self.corners:
            left, low, right, high = min(left, x), min(low, y), max(right, x), max(high, y)
        return left, low, right, high

    def _sides_through(self, solid: Solid) -> list[Side] | None:
        """The sides of a solid that cross this cell, or None if the two do not overlap."""
        crossing = []
        for side in solid.sides():
            least, most = inf, -inf
            for corner in self.corners:
                distance = side.distance(corner)
                least, most = min(least, distance), max(most, distance)
            if least >= -self._slack:
                return None
            if most > self._slack:
                crossing.append(side)
        return crossing

    def _cut(self, line: Side, solids: tuple[Solid, ...]) -> None:
        behind: list[Vec] = []
        ahead: list[Vec] = []
        last, slack = self.corners[-1], self._slack / 2
        before = line.distance(last)
        for corner in self.corners:
            after = line.distance(corner)
            if (before < -slack and after > slack) or (before > slack and after < -slack):
                crossing = add_scaled(last, subtract(corner, last), before / (before - after))
                behind.append(crossing)
                ahead.append(crossing)
            if after <= slack:
                behind.append(corner)
            if after >= -slack:
                ahead.append(corner)
            last, before = corner, after
        self.normal, self.offset, self.corners = line.normal, line.offset, ()
        self.behind = Cell(tuple(behind), solids, self._slack)
        self.ahead = Cell(tuple(ahead), solids, self._slack)


def _straight_cut(box: Box, solids: list[Solid]) -> Side | None:
    """A line along an edge of a solid's box. A long edge near the middle leaves few cells."""
    left, low, right, high = box
    width, height = right - left, high - low
    best, normal, offset = -inf, (1.0, 0.0), 0.0
    for solid in solids:
        across = min(solid.right, right) - max(solid.left, left)
        down = min(solid.high, high) - max(solid.low, low)
        for end in range(2):
            x, y = (solid.right, solid.high) if end else (solid.left, solid.low)
            if left < x < right:
                merit = min(x - left, right - x) + (down - height) / 2
                if merit > best:
                    best, normal, offset = merit, (1.0, 0.0), x
            if low < y < high:
                merit = min(y - low, high - y) + (across - width) / 2
                if merit > best:
                    best, normal, offset = merit, (0.0, 1.0), y
    return None if best == -inf else Side(normal, offset)
