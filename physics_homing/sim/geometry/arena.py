"""The shape of the world: an endless plane, or a rectangle whose opposite edges meet."""

from math import ceil, floor
from typing import Final

from mypy_extensions import mypyc_attr

from ..._vec import ZERO, Vec

MOST_LAPS: Final = 4  # round a wrapping arena in one step

Box = tuple[float, float, float, float]  # least x, least y, greatest x, greatest y


def box_round(start: Vec, end: Vec, margin: float) -> Box:
    left, right = (start[0], end[0]) if start[0] < end[0] else (end[0], start[0])
    low, high = (start[1], end[1]) if start[1] < end[1] else (end[1], start[1])
    return left - margin, low - margin, right + margin, high + margin


def overlap(first: Box, second: Box) -> Box:
    """If there is none, the result `is_empty`."""
    left, low = max(first[0], second[0]), max(first[1], second[1])
    return left, low, min(first[2], second[2]), min(first[3], second[3])


def is_empty(box: Box) -> bool:
    return not (box[0] <= box[2] and box[1] <= box[3])


def contains(box: Box, point: Vec) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def shifted(box: Box, shift: Vec) -> Box:
    return box[0] + shift[0], box[1] + shift[1], box[2] + shift[0], box[3] + shift[1]


@mypyc_attr(serializable=True)
class Arena:
    """`size` is None for the endless plane. A seam is where two edges of a wrapping arena meet.

    A shift is a whole number of widths and heights. Adding it to a point gives the same point of
    the arena, as seen from the other side of a seam.
    """

    def __init__(self, size: Vec | None) -> None:
        self.wraps = size is not None
        self.size = ZERO if size is None else size

    def inside(self, point: Vec) -> Vec:
        if not self.wraps:
            return point
        x, y = point
        width, height = self.size
        return x - floor(x / width) * width, y - floor(y / height) * height

    def between(self, start: Vec, end: Vec) -> Vec:
        """The offset from `start` to `end`, across a seam if that is shorter."""
        x, y = end[0] - start[0], end[1] - start[1]
        if not self.wraps:
            return x, y
        half_width, half_height = self.size[0] / 2, self.size[1] / 2
        x, y = self.inside((x + half_width, y + half_height))
        return x - half_width, y - half_height

    def shift_to(self, point: Vec, goal: Vec) -> Vec:
        """The shift that brings a point nearest to a goal."""
        if not self.wraps:
            return ZERO
        width, height = self.size
        across, down = (goal[0] - point[0]) / width, (goal[1] - point[1]) / height
        return floor(across + 0.5) * width, floor(down + 0.5) * height

    def shifts(self, box: Box, extent: Box) -> list[Vec]:
        """The shifts after which `box` may overlap `extent`."""
        if not self.wraps:
            return [ZERO]
        width, height = self.size
        across = _laps(extent[0] - box[2], extent[2] - box[0], width)
        down = _laps(extent[1] - box[3], extent[3] - box[1], height)
        return [(x, y) for x in across for y in down]


def _laps(least: float, most: float, side: float) -> list[float]:
    """The multiples of `side` between two numbers. Only those near the middle are given."""
    first, last = ceil(least / side), floor(most / side)
    middle = (first + last) // 2
    first, last = max(first, middle - MOST_LAPS), min(last, middle + MOST_LAPS)
    return [lap * side for lap in range(first, last + 1)]
