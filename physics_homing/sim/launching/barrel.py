"""Starts a shot at whatever lies along the barrel, so that it cannot skip a wall or an enemy."""

from math import inf

import pymunk

from ..._vec import Vec, add, add_scaled, dot, subtract
from ..core import Core
from ..hits.pass_through import HITS, can_hit, living_target
from ..physics import target_bodies
from ..physics.sweeping import moving_shapes
from ..physics.sweeping.moving_shapes import MovingShape
from ..state.missile import MissileState
from ..state.target import TargetState


def move_out(core: Core, missile: MissileState, pivot: Vec, muzzle: Vec) -> None:
    """Put a new missile at the muzzle, or at the first thing on the way there that it would hit."""
    traits, move, first = missile.traits, subtract(muzzle, pivot), inf
    for shape, shift in core.scenery.along(pivot, muzzle, traits.radius, traits.filter):
        if _stops(core, missile, shape, shape.body, None):
            first = min(first, _share_before(MovingShape(shape), add(pivot, shift), move, missile))
    for collider, shift in core.movers.near_line(pivot, muzzle, traits.radius):
        target = living_target(collider.lockable)
        is_there = not collider.needs_space or collider.shape.space is not None
        if is_there and _stops(core, missile, collider.shape, collider.owner.body, target):
            still = moving_shapes.at_rest(collider)
            first = min(first, _share_before(still, add(pivot, shift), move, missile))
    place = core.arena.inside(add_scaled(pivot, move, first) if first < 1 else muzzle)
    if place != missile.position:
        missile.position = place
        target_bodies.move_to(missile.body, missile.position)


def _stops(
    core: Core,
    missile: MissileState,
    shape: pymunk.Shape,
    body: pymunk.Body | None,
    target: TargetState | None,
) -> bool:
    if body is None or (target is not None and target.is_pickable and missile.traits.arming):
        return False
    return can_hit(core, missile, shape, body, target) == HITS


def _share_before(shape: MovingShape, start: Vec, move: Vec, missile: MissileState) -> float:
    """What holds the pivot, or what the barrel points away from, is the launcher's own support."""
    gap, normal = shape.closest(start, 0.0)
    if gap <= 0 or (gap <= missile.traits.radius and dot(move, normal) >= 0):
        return inf
    # A little way in, so that the missile's first turn cannot take it past.
    return shape.first_touch(start, move, 0.0, missile.traits.radius * 0.99)
