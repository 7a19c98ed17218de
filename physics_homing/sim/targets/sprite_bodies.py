"""The body and the shape that stand for a tracked sprite or function.

pymunk never moves that body. The sweep takes it along the sprite's estimated velocity instead.
"""

import pymunk

from ..._vec import Vec, is_zero
from ..core import Core
from ..physics import internals, target_bodies
from ..state.target import TargetState


def put(world: Core, target: TargetState, place: Vec) -> None:
    target.position, state = place, world.bodies.state_of.get(target.body)
    internals.set_position(target.body, place)
    if state is not None:
        state.position = place
    if target.is_wall:
        world.bodies.changed[target.body] = None


def set_size(world: Core, target: TargetState, size: Vec) -> None:
    """Fit a sprite's shape to its rect. An empty rect is hit as a circle of the spec's radius."""
    target.size, old, world.bodies.changed[target.body] = size, target.shape, None
    if isinstance(old, pymunk.Poly) and not is_zero(size):
        target_bodies.set_box(old, (-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2))
    elif old is not None and (isinstance(old, pymunk.Poly) or not is_zero(size)):
        new = target.shape = target_bodies.make_shape(target.body, target.spec.radius, size)
        new.sensor, new.filter, new.collision_type = old.sensor, old.filter, old.collision_type
        if old.space is not None:
            world.edits.remove(old)
            world.edits.add(new)
        old.body = None


def set_wall(world: Core, target: TargetState, is_wall: bool) -> None:
    """A wall that can break is static and solid. Any other sprite is a kinematic sensor."""
    body, shape = target.body, target.shape
    if shape is not None and is_wall != target.is_wall:
        target.is_wall, world.bodies.changed[body] = is_wall, None
        world.edits.remove(shape)
        body.body_type = pymunk.Body.STATIC if is_wall else pymunk.Body.KINEMATIC
        shape.sensor = not is_wall
        if target.alive:
            add_to_space(world, target)


def add_to_space(world: Core, target: TargetState) -> None:
    """For any body that the library made for a target.

    pymunk pairs up all the shapes of a crowd, at a cost of the square of its size. So a sprite's
    sensor is left out of the Space unless the game may look for it there.
    """
    world.edits.add(target.body)
    if target.shape is not None and (world.shares_space or target.is_wall or not target.followed):
        world.edits.add(target.shape)


def share_space(world: Core) -> None:
    if not world.shares_space:
        world.shares_space = True
        for target in world.sources.values():
            if target.alive:
                add_to_space(world, target)
