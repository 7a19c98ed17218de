"""Joins boxes that lie end to end."""

import numpy as np
from numpy.typing import NDArray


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
