"""The body and the shape that stand for a tracked sprite or function.

pymunk never moves that body. The sweep takes it along the sprite's estimated velocity instead.
"""

import pymunk

from ..._vec import Vec, is_zero
from ..core import Core
from ..physics import target_bodies
from ..physics.raw import properties
from ..state.target import TargetState


def put(core: Core, target: TargetState, place: Vec) -> None:
    target.position, state = place, core.bodies.state_of.get(target.body)
    properties.set_position(target.body, place)
    if state is not None:
        state.position = place
    if target.is_wall:
        core.bodies.changed[target.body] = None


def set_size(core: Core, target: TargetState, size: Vec) -> None:
    """Fit a sprite's shape to its rect. An empty rect is hit as a circle of the spec's radius."""
    target.size, old, core.bodies.changed[target.body] = size, target.shape, None
    if isinstance(old, pymunk.Poly) and not is_zero(size):
        target_bodies.set_box(old, (-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2))
    elif old is not None and (isinstance(old, pymunk.Poly) or not is_zero(size)):
        new = target.shape = target_bodies.make_shape(target.body, target.spec.radius, size)
        new.sensor, new.filter, new.collision_type = old.sensor, old.filter, old.collision_type
        if old.space is not None:
            core.edits.remove(old)
            core.edits.add(new)
        old.body = None


def set_wall(core: Core, target: TargetState, is_wall: bool) -> None:
    """A wall that can break is static and solid. Any other sprite is a kinematic sensor."""
    body, shape = target.body, target.shape
    if shape is not None and is_wall != target.is_wall:
        target.is_wall, core.bodies.changed[body] = is_wall, None
        core.edits.remove(shape)
        body.body_type = pymunk.Body.STATIC if is_wall else pymunk.Body.KINEMATIC
        shape.sensor = not is_wall
        if target.alive:
            add_to_space(core, target)


def add_to_space(core: Core, target: TargetState) -> None:
    """For any body that the library made for a target.

    pymunk pairs up all the shapes of a crowd, at a cost of the square of its size. So a sprite's
    sensor is left out of the Space unless the game may look for it there.
    """
    core.edits.add(target.body)
    if target.shape is not None and (
        core.edits.is_shared or target.is_wall or not target.is_sprite
    ):
        core.edits.add(target.shape)
