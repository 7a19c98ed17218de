"""Exact geometry between moving circles and moving shapes, in each shape's own frame."""

import numpy as np

from .._vectors import (
    TINY,
    Floats,
    Ints,
    Vectors,
    best_of_groups,
    clamp,
    direction,
    expand,
    least_of_runs,
    unit,
)
from .arena import Arena
from .grid import Capsules, overlaps
from .solids import Poses, Solids

# A straight path is curved in a turning body's frame, so it is cut into chords this true, in px.
_CHORD_ERROR = 0.1
_MOST_CHORDS = 64


def nearby(
    points: Vectors, reach: Floats, solids: Solids, poses: Poses, arena: Arena
) -> tuple[Ints, Ints, Vectors]:
    """Pairs (point, shape) that may come within `reach` during the step, and for each pair the
    point's position on the shape's side of any seam."""
    centre, half, radius = poses.position, solids.half, solids.bound + np.abs(poses.move)
    if not solids.all_round:
        rotation = unit(poses.angle)
        centre, half = centre + solids.centre * rotation, half * rotation
        radius += np.minimum(np.abs(poses.turn), 2) * solids.lever
    point, shape, shift = overlaps(points, reach, Capsules(centre, half, radius), arena)
    return point, shape, points[point] if shift is None else points[point] + shift


def first_touch(
    start: Vectors, move: Vectors, radius: Floats, shape: Ints, solids: Solids, poses: Poses
) -> Floats:
    """For each pair, the share of the step at which the circle first touches the shape, or inf."""
    if not np.count_nonzero(solids.lever[shape]):  # only centred circles, the common case
        here, reach = start - poses.position[shape], radius + solids.radius[shape]
        share = _circle_touch(here, move - poses.move[shape], reach)
        share[np.abs(here) <= reach] = 0
        share[share > 1] = np.inf
        return share
    turn = np.abs(poses.turn[shape])
    if not np.count_nonzero(turn):
        here = _local(start, shape, poses, 0.0)
        return _line_touch(
            here, _local(start + move, shape, poses, 1.0) - here, radius, shape, solids
        )
    bend = turn * np.abs(move - poses.move[shape]) / 4
    bend += turn**2 * (solids.lever[shape] + solids.radius[shape] + radius) / 8
    chords = np.ceil(np.sqrt(bend / _CHORD_ERROR)).clip(1, _MOST_CHORDS).astype(np.int64)
    pair, number = expand(np.zeros_like(chords), chords)
    start, move, shape, span = start[pair], move[pair], shape[pair], 1 / chords[pair]
    early, late = number * span, (number + 1) * span
    here = _local(start + move * early, shape, poses, early)
    there = _local(start + move * late, shape, poses, late)
    share = _line_touch(here, there - here, radius[pair], shape, solids)
    return least_of_runs(early + share * span, chords)


def closest(
    points: Vectors, shape: Ints, when: Floats, solids: Solids, poses: Poses
) -> tuple[Floats, Vectors]:
    """For each pair, the distance to the shape and its nearest point. A point inside is its own."""
    if not np.count_nonzero(solids.lever[shape]):
        away = points - poses.position[shape] - poses.move[shape] * when
        gap = np.maximum(np.abs(away) - solids.radius[shape], 0)
        return gap, points - direction(away) * gap
    local = _local(points, shape, poses, when)
    pair, edge = solids.edges_of(shape)
    edges = solids.edges[edge]
    offset = (local[pair] - edges["start"]) * edges["along"].conj()
    away = (offset - clamp(offset.real, 0, edges["length"])) * edges["along"]
    away = away[best_of_groups(pair, np.abs(away))]
    gap = np.maximum(np.abs(away) - solids.radius[shape], 0)
    gap[_inside(offset, shape, solids)] = 0
    rotation = unit(poses.angle[shape] + poses.turn[shape] * when)
    return gap, points - direction(away) * rotation * gap


def _local(points: Vectors, shape: Ints, poses: Poses, when: Floats | float) -> Vectors:
    origin = poses.position[shape] + poses.move[shape] * when
    result: Vectors = (points - origin) * unit(-poses.angle[shape] - poses.turn[shape] * when)
    return result


def _inside(offset: Vectors, shape: Ints, solids: Solids) -> Ints:
    """pymunk winds polygons so that the inside is on the positive side of every edge."""
    counts = solids.edge_count[shape]
    return ((counts > 2) & (least_of_runs(offset.imag, counts) >= 0)).nonzero()[0]


def _line_touch(
    start: Vectors, move: Vectors, radius: Floats, shape: Ints, solids: Solids
) -> Floats:
    pair, edge = solids.edges_of(shape)
    edges = solids.edges[edge]
    # In each edge's frame it lies along the real axis, from 0 to its length.
    back, length = edges["along"].conj(), edges["length"]
    here, step = (start[pair] - edges["start"]) * back, move[pair] * back
    reach = (radius + solids.radius[shape])[pair]

    closing = -step.imag * np.sign(here.imag)
    share = (np.abs(here.imag) - reach) / np.maximum(closing, TINY)
    along = here.real + step.real * share
    share[(share < 0) | (closing <= 0) | (along < 0) | (along > length)] = np.inf
    for end in (here, here - length):
        share = np.minimum(share, _circle_touch(end, step, reach))
    share[np.abs(here - clamp(here.real, 0, length)) <= reach] = 0

    first = least_of_runs(share, solids.edge_count[shape])
    first[_inside(here, shape, solids)] = 0
    first[first > 1] = np.inf
    return first


def _circle_touch(start: Vectors, move: Vectors, radius: Floats) -> Floats:
    product = start * move.conj()
    squared = move.real**2 + move.imag**2
    discriminant = radius**2 * squared - product.imag**2
    share = (-product.real - np.sqrt(np.maximum(discriminant, 0))) / np.maximum(squared, TINY**2)
    return np.where((discriminant >= 0) & (product.real < 0), np.maximum(share, 0), np.inf)
