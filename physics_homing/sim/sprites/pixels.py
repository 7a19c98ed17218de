"""A sprite's solid pixels, as boxes and as a point to aim at.

Places count from the top left corner of its rect. The pixels themselves are the key of each cache,
so no cache can be stale.
"""

import functools
import importlib
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import _checks as checks
from ..._vec import Vec
from ..geometry.arena import Box
from ..geometry.boxes import merged

_WORD = struct.calcsize("L")  # pygame keeps a mask in columns that are this many bytes wide
COLUMN_WIDTH = 8 * _WORD  # px


def check_mask(sprite: Any) -> None:
    has_image = hasattr(getattr(sprite, "image", None), "get_at")
    if not (has_image or hasattr(getattr(sprite, "mask", None), "overlap")):
        raise TypeError(
            f"{checks.brief(sprite)} has no 'mask' that is a pygame Mask, and no 'image' that is "
            'a Surface: hitbox="mask" needs one of them.'
        )


def columns_of(sprite: Any) -> tuple[bytes, ...]:
    """Those of its mask, or else of its image, as they are now."""
    mask: Any = getattr(sprite, "mask", None)
    if not hasattr(mask, "overlap"):
        check_mask(sprite)
        # The game has loaded pygame already, since it has a Surface.
        mask = importlib.import_module("pygame.mask").from_surface(sprite.image)
    width, height = mask.get_size()
    data, size = memoryview(mask).tobytes() if width and height else b"", height * _WORD or 1
    return tuple(data[start : start + size] for start in range(0, len(data), size))


@functools.lru_cache(maxsize=1024)
def boxes_in(column: bytes, index: int) -> list[Box]:
    rows = np.frombuffer(column, f"<u{_WORD}")
    firsts = np.flatnonzero(np.concatenate([[True], rows[1:] != rows[:-1]]))  # of like rows
    edges = np.diff(_unpacked(rows[firsts].tobytes()), axis=1, prepend=0, append=0)
    (bands, lefts), rights = np.nonzero(edges > 0), np.nonzero(edges < 0)[1]
    ys, x = np.append(firsts, len(rows)), index * COLUMN_WIDTH
    runs = np.column_stack([x + lefts, ys[bands], x + rights, ys[bands + 1]]).astype(float)
    return [tuple(box) for box in merged(runs, 1).tolist()]


def _unpacked(column: bytes) -> NDArray[np.int8]:
    """The lowest bit is on the left."""
    rows = np.frombuffer(column, np.uint8).reshape(-1, _WORD)
    return np.unpackbits(rows, axis=1, bitorder="little").astype(np.int8)


@functools.lru_cache(maxsize=256)
def fattest_part(columns: tuple[bytes, ...]) -> tuple[Vec, float]:
    """Of the solid squares that are nearly the largest, the one nearest to the middle of the mask.
    Returns its centre, and half its side."""
    solid = np.hstack([_unpacked(column) for column in columns] or [np.zeros((1, 1), np.int8)])
    solid = solid[:, : np.flatnonzero(solid.any(0)).max(initial=0) + 1]
    sums = np.pad(solid.cumsum(0, np.int32).cumsum(1), ((1, 0), (1, 0)))

    def corners(side: int) -> NDArray[np.intp]:
        counts = sums[side:, side:] - sums[side:, :-side] - sums[:-side, side:]
        return np.argwhere(counts + sums[:-side, :-side] == side * side)

    fits, too_large = 0, min(solid.shape) + 1
    while too_large - fits > 1:
        side = (fits + too_large) // 2
        fits, too_large = (side, too_large) if len(corners(side)) else (fits, side)
    side, middle = fits - fits // 5, np.array(solid.shape) / 2
    centres = corners(side) + side / 2 if fits else middle[None]
    y, x = centres[np.square(centres - middle).sum(1).argmin()].tolist()
    return (x, y), side / 2
