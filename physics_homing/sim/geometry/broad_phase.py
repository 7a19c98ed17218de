"""Which circles of one set overlap which of another, without trying every pair."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..._vectors import TINY, Floats, Ints, Vectors, expand
from .arena import MOST_LAPS, Arena

TRY_ALL = 60_000  # pairs; below this, building a grid costs more than it saves
CHUNK = 300_000  # pairs made at once, which bounds the memory
_FEW = 400  # pairs; below this, even a first test along x alone costs more than it saves
_SIDE = 128  # cells. The grid repeats, so one distant circle does not coarsen it for the rest.
_CELL_BUDGET = 8_000

Pairs = tuple[Ints, Ints, Vectors]  # point, circle, and the offset from the point to the centre


def overlaps(
    points: Vectors, reach: Floats, centres: Vectors, radii: Floats, arena: Arena
) -> Iterator[Pairs]:
    """The pairs that are within `reach + radius`, across seams too, in chunks.

    A chunk is in order of point, and holds all the pairs of its points.
    """
    if not (len(points) and len(centres)):
        return
    if arena.size is None:
        yield from _in_plane(points, reach, centres, radii)
        return
    width, height = arena.size.real, arena.size.imag
    size = radii + reach.max()
    laps = size.max() / min(width, height)
    if laps < 0.5 and len(points) * len(centres) <= 10 * _FEW:
        yield from _all_pairs(arena.shortest(centres - points[:, None]), reach, radii)
        return
    most = min(math.ceil(laps), MOST_LAPS)
    steps = itertools.product(range(-most, most + 1), repeat=2)
    shifts = np.array([complex(x * width, y * height) for x, y in steps])
    copies = arena.wrapped(centres) + shifts[:, None]
    offset = copies - arena.size / 2
    near = (np.abs(offset.real) <= width / 2 + size) & (np.abs(offset.imag) <= height / 2 + size)
    source = near.nonzero()[1]
    for point, copy, apart in _in_plane(arena.wrapped(points), reach, copies[near], radii[source]):
        yield point, source[copy], apart


def _all_pairs(offset: Vectors, reach: Floats, radii: Floats) -> Iterator[Pairs]:
    point, circle = (np.abs(offset) <= reach[:, None] + radii).nonzero()
    if len(point):
        yield point, circle, offset[point, circle]


def _in_plane(points: Vectors, reach: Floats, centres: Vectors, radii: Floats) -> Iterator[Pairs]:
    count = len(points) * len(centres)
    if count <= _FEW:
        yield from _all_pairs(centres - points[:, None], reach, radii)
        return
    farthest = reach.max()
    if count <= TRY_ALL:
        size, x, across = radii + farthest, centres.real, points.real[:, None]
        level = ((x - size <= across) & (across <= x + size)).ravel().nonzero()[0]
        chunks: Iterator[tuple[Ints, Ints]] = iter([np.divmod(level, len(size))])
    elif farthest > 4 * reach.mean():  # a few fast missiles must not widen the search for the rest
        far = reach > 4 * reach.mean()
        for rows in (far.nonzero()[0], (~far).nonzero()[0]):
            for point, circle, offset in _in_plane(points[rows], reach[rows], centres, radii):
                yield rows[point], circle, offset
        return
    else:
        chunks = _by_grid(points, centres, radii + farthest)
    for point, circle in chunks:
        offset = centres[circle] - points[point]
        close = (np.abs(offset) <= reach[point] + radii[circle]).nonzero()[0]
        if len(close):
            yield point[close], circle[close], offset[close]


def _by_grid(points: Vectors, centres: Vectors, radii: Floats) -> Iterator[tuple[Ints, Ints]]:
    x, y = points.real.copy(), points.imag.copy()
    left, right = (
        np.maximum(centres.real - radii, x.min()),
        np.minimum(centres.real + radii, x.max()),
    )
    low, high = np.maximum(centres.imag - radii, y.min()), np.minimum(centres.imag + radii, y.max())
    present = ((left <= right) & (low <= high)).nonzero()[0]
    if not len(present):
        return
    box = np.array([left, right, low, high])[:, present]
    width, height = box[1] - box[0], box[3] - box[2]
    # No circle may span the whole grid, or it would be listed twice in one cell.
    longest = max(width.max(), height.max()) / (_SIDE - 2)
    by_area = math.sqrt((width * height).sum() / _CELL_BUDGET)
    scale = 1 / max(radii[present].min(), longest, by_area, TINY)

    left, right, low, high = np.floor(box * scale).astype(np.int64)
    columns = (right - left + 1).astype(np.intp)
    which, number = expand(np.zeros_like(columns), columns * (high - low + 1).astype(np.intp))
    row, column = np.divmod(number, columns[which])
    keys = _key(column + left[which], row + low[which])
    by_cell = present[which[keys.astype(np.uint16).argsort(kind="stable")]]
    in_cell = np.bincount(keys, minlength=_SIDE**2)
    cell_ends = in_cell.cumsum()

    home = _key(np.floor(x * scale).astype(np.int64), np.floor(y * scale).astype(np.int64))
    busy = in_cell[home].nonzero()[0]
    counts = in_cell[home[busy]]
    starts = cell_ends[home[busy]] - counts
    totals = counts.cumsum(dtype=np.int64)
    cuts = totals.searchsorted(np.arange(CHUNK, totals[-1] if len(busy) else 0, CHUNK)).tolist()
    for first, last in itertools.pairwise([0, *cuts, len(busy)]):
        point, entry = expand(starts[first:last], counts[first:last])
        yield busy[first:last][point], by_cell[entry]


def _key(column: Ints, row: Ints) -> Ints:
    result: Ints = ((row & (_SIDE - 1)) * _SIDE + (column & (_SIDE - 1))).astype(np.intp)
    return result
