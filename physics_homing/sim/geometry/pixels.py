"""A sprite's solid pixels, as boxes and as a point to aim at."""

import functools
import importlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import _checks as checks
from ..._vec import Vec
from .arena import Box


class Pixels(NamedTuple):
    """Places are measured from the top left corner of the sprite's rect."""

    boxes: list[Box]
    aim: Vec
    depth: float  # the radius round `aim` that is solid


def check_mask(sprite: Any) -> None:
    has_image = hasattr(getattr(sprite, "image", None), "get_at")
    if not (has_image or hasattr(getattr(sprite, "mask", None), "overlap")):
        raise TypeError(
            f"{checks.brief(sprite)} has no 'mask' that is a pygame Mask, and no 'image' that is "
            'a Surface: hitbox="mask" needs one of them.'
        )


def pixels_of(sprite: Any) -> Pixels:
    """Those of its mask, or else of its image, as they are now."""
    mask: Any = getattr(sprite, "mask", None)
    if not hasattr(mask, "overlap"):
        check_mask(sprite)
        # The game has loaded pygame already, since it has a Surface.
        mask = importlib.import_module("pygame.mask").from_surface(sprite.image)
    width, height = mask.get_size()
    if not (width and height):
        return Pixels([], (0.0, 0.0), 0.0)
    words = memoryview(mask)
    return measured(words.tobytes(), words.itemsize, width, height)


@functools.lru_cache(maxsize=256)  # the pixels themselves are the key, so it is never stale
def measured(data: bytes, word_size: int, width: int, height: int) -> Pixels:
    """pygame keeps a mask in columns that are one word wide, with the lowest bit on the left."""
    columns = np.frombuffer(data, np.uint8).reshape(-1, height, word_size)
    rows = columns.swapaxes(0, 1).reshape(height, -1)
    solid = np.unpackbits(rows, axis=1, bitorder="little")[:, :width].astype(np.int8)
    edges = np.diff(solid, axis=1, prepend=0, append=0)
    (ys, lefts), rights = np.nonzero(edges > 0), np.nonzero(edges < 0)[1]
    runs = np.column_stack([lefts, ys, rights, ys + 1]).astype(float)
    return Pixels([tuple(box) for box in merged(runs, 1).tolist()], *_fattest_part(solid))


def _fattest_part(solid: NDArray[np.int8]) -> tuple[Vec, float]:
    """Of the solid squares that are nearly the largest, the one nearest to the middle."""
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


def merged(boxes: NDArray[np.float64], axis: int) -> NDArray[np.float64]:
    """Join the boxes that lie end to end along an axis, so that a row of tiles is one box."""
    if not len(boxes):
        return boxes
    start, end, near, far = axis, axis + 2, 1 - axis, 3 - axis
    boxes = boxes[np.lexsort(boxes.T[[end, start, far, near]])]
    before, after = boxes[:-1], boxes[1:]
    joins = (after[:, near] == before[:, near]) & (after[:, far] == before[:, far])
    joins &= after[:, start] <= before[:, end]
    firsts = np.flatnonzero(np.concatenate([[True], ~joins]))
    joined = boxes[firsts]
    joined[:, end] = np.maximum.reduceat(boxes[:, end], firsts)
    return joined
