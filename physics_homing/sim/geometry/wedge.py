"""The part of a box that a cone of view covers, so that a search can skip the rest."""

from math import inf, sqrt

from ..._vec import Vec, add_scaled, cross, rotated, subtract
from .arena import Box


def seen_part(box: Box, viewer: Vec, heading: Vec, cosine: float) -> Box:
    """A box round the points whose bearing has at least this cosine. If none, it is empty."""
    sine = sqrt(max(1 - cosine * cosine, 0.0))
    first, last = rotated(heading, (cosine, -sine)), rotated(heading, (-cosine, -sine))
    corners = [(box[0], box[1]), (box[2], box[1]), (box[2], box[3]), (box[0], box[3])]
    if cosine >= 0:
        ahead = _left_of(corners, viewer, (heading[1], -heading[0]))
        seen = _left_of(_left_of(ahead, viewer, first), viewer, last)
    else:  # it is wider than a half turn
        seen = _left_of(corners, viewer, first) + _left_of(corners, viewer, last)
    left, low, right, high = inf, inf, -inf, -inf
    for x, y in seen:
        left, low, right, high = min(left, x), min(low, y), max(right, x), max(high, y)
    return left, low, right, high


def _left_of(corners: list[Vec], point: Vec, way: Vec) -> list[Vec]:
    """The part of a convex polygon that lies on the positive side of a line."""
    kept: list[Vec] = []
    for index, corner in enumerate(corners):
        last = corners[index - 1]
        before, after = cross(way, subtract(last, point)), cross(way, subtract(corner, point))
        if (before < 0) != (after < 0):
            kept.append(add_scaled(last, subtract(corner, last), before / (before - after)))
        if after >= 0:
            kept.append(corner)
    return kept
