"""The broad phase: which circles overlap which capsules, without trying every pair."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from .._vectors import NO_ROWS, TINY, Floats, Ints, Vectors, clamp, expand
from .arena import Arena

_TRY_ALL = 30_000  # pairs; below this, building a grid costs more than it saves
_SIDE = 128  # cells. The grid repeats, so one far stray does not coarsen it for the rest.
_CELL = 32.0
_CELL_BUDGET = 8_000
_MOST_LAPS = 4  # round a wrapping arena in one step


class Capsules(NamedTuple):
    centre: Vectors
    half: Vectors
    radius: Floats

    def only(self, rows: Ints) -> "Capsules":
        return Capsules(self.centre[rows], self.half[rows], self.radius[rows])

    def gap(self, points: Vectors) -> Floats:
        offset = points - self.centre
        share = (offset * self.half.conj()).real / (np.abs(self.half) ** 2 + TINY)
        result: Floats = np.abs(offset - self.half * clamp(share, -1, 1)) - self.radius
        return result


def overlaps(
    points: Vectors, reach: Floats, capsules: Capsules, arena: Arena
) -> tuple[Ints, Ints, Vectors | None]:
    """Pairs (point, capsule). In a wrapping arena, also the shift that takes each point across
    the seams to its capsule."""
    if arena.size is None:
        return *_overlaps(points, reach, capsules), None
    inside, centre = arena.wrapped(points), arena.wrapped(capsules.centre)
    width, height = arena.size.real, arena.size.imag
    size = capsules.radius + np.abs(capsules.half) + reach.max(initial=0)
    laps = min(math.ceil(size.max(initial=0) / min(width, height)), _MOST_LAPS)
    steps = itertools.product(range(-laps, laps + 1), repeat=2)
    copies = centre + np.array([complex(x * width, y * height) for x, y in steps])[:, None]
    offset = copies - arena.size / 2
    near = (np.abs(offset.real) <= width / 2 + size) & (np.abs(offset.imag) <= height / 2 + size)
    source = near.nonzero()[1]
    ghosts = capsules.only(source)._replace(centre=copies[near])
    point, ghost = _overlaps(inside, reach, ghosts)
    capsule = source[ghost]
    shift = (inside - points)[point] + capsules.centre[capsule] - ghosts.centre[ghost]
    return point, capsule, shift


def _overlaps(points: Vectors, reach: Floats, capsules: Capsules) -> tuple[Ints, Ints]:
    if len(points) * len(capsules.centre) <= _TRY_ALL:
        size = capsules.radius + np.abs(capsules.half) + np.maximum.reduce(reach, initial=0)
        x, y, across = capsules.centre.real, capsules.centre.imag, points.real[:, None]
        pairs = ((x - size <= across) & (across <= x + size)).ravel().nonzero()[0]
        if not len(pairs):
            return NO_ROWS, NO_ROWS
        point, capsule = np.divmod(pairs, len(size))
        level = np.abs(points.imag[point] - y[capsule]) <= size[capsule]
        point, capsule = point[level], capsule[level]
    else:
        farthest = reach.max()
        # A few fast missiles must not widen the search for the rest.
        if farthest > _CELL and np.count_nonzero(far := reach > 4 * reach.mean()):
            groups = far.nonzero()[0], (~far).nonzero()[0]
            found = [_overlaps(points[rows], reach[rows], capsules) for rows in groups]
            point = np.concatenate(
                [rows[pair[0]] for rows, pair in zip(groups, found, strict=True)]
            )
            return point, np.concatenate([pair[1] for pair in found])
        point, capsule = _by_grid(points, capsules._replace(radius=capsules.radius + farthest))
    if not len(point):
        return point, capsule
    close = capsules.only(capsule).gap(points[point]) <= reach[point]
    return point[close], capsule[close]


def _by_grid(points: Vectors, capsules: Capsules) -> tuple[Ints, Ints]:
    x, y = points.real.copy(), points.imag.copy()
    centre, half, radius = capsules
    wide, tall = np.abs(half.real) + radius, np.abs(half.imag) + radius
    left, right = np.maximum(centre.real - wide, x.min()), np.minimum(centre.real + wide, x.max())
    top, bottom = np.maximum(centre.imag - tall, y.min()), np.minimum(centre.imag + tall, y.max())
    present = ((left <= right) & (top <= bottom)).nonzero()[0]
    if not len(present):
        return NO_ROWS, NO_ROWS
    box = np.array([left, right, top, bottom])[:, present]
    width, height = box[1] - box[0], box[3] - box[2]
    # No capsule may span the whole grid, or it would be listed twice in one cell.
    longest = max(width.max(), height.max()) / (_SIDE - 2)
    cell = max(_CELL, longest, math.sqrt((width * height).sum() / _CELL_BUDGET))

    scale = 1 / cell
    left, right, top, bottom = np.floor(box * scale).astype(np.int64)
    columns = right - left + 1
    which, number = expand(np.zeros_like(left), columns * (bottom - top + 1))
    row, column = np.divmod(number, columns[which])
    row, column, capsule = row + top[which], column + left[which], present[which]
    keys = _key(column, row)
    if np.count_nonzero(half):  # a slanting wall touches few of the cells in its box
        middle = (column + 0.5 + 1j * (row + 0.5)) * cell
        touched = capsules.only(capsule).gap(middle) <= cell * 0.7072
        keys, capsule = keys[touched], capsule[touched]
    order = keys.astype(np.uint16).argsort(kind="stable")
    keys, by_cell = keys[order], capsule[order]
    occupied = np.zeros(_SIDE**2, bool)
    occupied[keys] = True

    home = _key(np.floor(x * scale).astype(np.int64), np.floor(y * scale).astype(np.int64))
    busy = occupied[home].nonzero()[0]
    first = keys.searchsorted(home[busy])
    point, entry = expand(first, keys.searchsorted(home[busy], "right") - first)
    return busy[point], by_cell[entry]


def _key(column: Ints, row: Ints) -> Ints:
    result: Ints = (row & (_SIDE - 1)) * _SIDE + (column & (_SIDE - 1))
    return result
