"""Rays against scenery: what a missile can see, and which way round a wall is open."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._vectors import TINY, Floats, Ints, Vectors, angle_of, direction, unit
from . import features, sweep
from .marks import TARGET

if TYPE_CHECKING:
    from .state import Sim

_RAYS_AT_ONCE = 2_000  # bounds the memory that long rays among many walls take
_FEELERS = np.radians([side * angle for angle in range(0, 180, 15) for side in (1, -1)][1:])
_CLEARANCE = 14.0  # px that a missile tries to keep from walls
# Above 1, holding a course beats pointing at the target, so it does not dither before a long wall.
_COMMITMENT = 1.1


def free_share(
    sim: Sim, start: Vectors, ray: Vectors, radius: Floats, owner: Ints, goal: Ints
) -> Floats:
    """The share of each ray before scenery, or inf. The owner's and the goal's shapes are clear."""
    solids, free = sim.solids, np.full(len(start), np.inf)
    poses = solids.poses(sim.frame, 0)
    scenery = sim.marks.kind[solids.mark] < TARGET
    for first in range(0, len(start), _RAYS_AT_ONCE):
        rows = slice(first, first + _RAYS_AT_ONCE)
        half = ray[rows] / 2
        reach = np.abs(half) + radius[rows]
        line, shape, middle = sweep.nearby(start[rows] + half, reach, solids, poses, sim.arena)
        line = line + first
        mark = solids.mark[shape]
        keep = scenery[shape] & (solids.body_id[shape] != owner[line])
        keep &= ((mark == 0) | (mark != goal[line])) & sim.contacts.stops_missiles(shape)
        line, shape, middle = line[keep], shape[keep], middle[keep]
        if len(line):
            begin = middle - ray[line] / 2
            touch = sweep.first_touch(begin, ray[line], radius[line], shape, solids, poses)
            np.minimum.at(free, line, touch)
    return free


def round_walls(sim: Sim, offset: Vectors, heading: Vectors) -> None:
    """Turn blocked offsets, in place, to the open feeler that best suits both aim and heading."""
    fleet = sim.fleet
    rows = fleet.rows_with(features.AVOID)
    rows = rows[np.abs(offset[rows]) > TINY]

    def cast(rows: Ints, ray: Vectors, margin: float) -> Floats:
        start, radius = fleet.position[rows], fleet.radius[rows] + margin
        return free_share(sim, start, ray, radius, fleet.owner[rows], fleet.lock[rows])

    short = np.abs(offset[rows]) - sim.marks.core[fleet.lock[rows]] - _CLEARANCE
    length = short.clip(0, fleet.lookahead[rows])
    blocked = (cast(rows, direction(offset[rows]) * length, _CLEARANCE) <= 1) & (length > 0)
    rows, length = rows[blocked], length[blocked]
    if not len(rows):
        return
    ways = direction(offset[rows])[:, None] * unit(_FEELERS)
    rays, each = (ways * length[:, None]).ravel(), rows.repeat(len(_FEELERS))
    cost = np.abs(_FEELERS) + _COMMITMENT * np.abs(angle_of(ways * heading[rows, None].conj()))
    for margin, penalty in ((_CLEARANCE, 10), (0, 100)):
        free = cast(each, rays, margin).reshape(cost.shape)
        cost += np.where(free <= 1, penalty * (2 - free.clip(0, 1)), 0)
    best = cost.argmin(axis=1)
    # A near stand-in for the target would look to the assist like an orbit.
    distance = np.maximum(np.abs(offset[rows]), np.where(best, 4 * fleet.lookahead[rows], 0))
    offset[rows] = ways[np.arange(len(rows)), best] * distance
