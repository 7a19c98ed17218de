"""Reads and writes bodies and shapes through pymunk's C library.

pymunk's own properties cost two to five times as much. A game's subclass may also make a property
return a Vector2, which compiled code would refuse.
"""

from typing import Final, cast

import pymunk

from ...._vec import Vec
from .chipmunk import lib, vec_of

_set_position: Final = lib.cpBodySetPosition


def gravity_of(space: pymunk.Space) -> Vec:
    return vec_of(lib.cpSpaceGetGravity(space._space))


def position_of(body: pymunk.Body) -> Vec:
    return vec_of(lib.cpBodyGetPosition(body._body))


def velocity_of(body: pymunk.Body) -> Vec:
    return vec_of(lib.cpBodyGetVelocity(body._body))


def force_of(body: pymunk.Body) -> Vec:
    return vec_of(lib.cpBodyGetForce(body._body))


def center_of_gravity_of(body: pymunk.Body) -> Vec:
    return vec_of(lib.cpBodyGetCenterOfGravity(body._body))


def local_to_world(body: pymunk.Body, point: Vec) -> Vec:
    return vec_of(lib.cpBodyLocalToWorld(body._body, point))


def corners_of(shape: pymunk.Shape) -> list[Vec]:
    """In its body's frame: a circle's centre, a segment's ends, or a polygon's corners."""
    c = shape._shape
    if isinstance(shape, pymunk.Circle):
        return [vec_of(lib.cpCircleShapeGetOffset(c))]
    if isinstance(shape, pymunk.Segment):
        return [vec_of(lib.cpSegmentShapeGetA(c)), vec_of(lib.cpSegmentShapeGetB(c))]
    return [vec_of(lib.cpPolyShapeGetVert(c, n)) for n in range(lib.cpPolyShapeGetCount(c))]


def angle_of(body: pymunk.Body) -> float:
    return cast(float, lib.cpBodyGetAngle(body._body))


def spin_of(body: pymunk.Body) -> float:
    return cast(float, lib.cpBodyGetAngularVelocity(body._body))


def set_position(body: pymunk.Body, position: Vec) -> None:
    _set_position(body._body, position)


def set_pose(body: pymunk.Body, position: Vec, angle: float) -> None:
    lib.cpBodySetAngle(body._body, angle)
    lib.cpBodySetPosition(body._body, position)


def set_velocity(body: pymunk.Body, velocity: Vec) -> None:
    lib.cpBodySetVelocity(body._body, velocity)


def set_spin(body: pymunk.Body, spin: float) -> None:
    lib.cpBodySetAngularVelocity(body._body, spin)


def set_force(body: pymunk.Body, force: Vec, torque: float) -> None:
    lib.cpBodySetForce(body._body, force)
    lib.cpBodySetTorque(body._body, torque)


def set_mass(body: pymunk.Body, mass: float, moment: float) -> None:
    lib.cpBodySetMass(body._body, mass)
    lib.cpBodySetMoment(body._body, moment)


def make_sensor(shape: pymunk.Circle, radius: float, kind: int, only: pymunk.ShapeFilter) -> None:
    pointer = shape._shape
    lib.cpCircleShapeSetRadius(pointer, radius)
    lib.cpShapeSetSensor(pointer, True)
    lib.cpShapeSetCollisionType(pointer, kind)
    lib.cpShapeSetFilter(pointer, only)


def set_surface(shape: pymunk.Shape, sensor: bool, elasticity: float, group: int) -> None:
    lib.cpShapeSetSensor(shape._shape, sensor)
    lib.cpShapeSetElasticity(shape._shape, elasticity)
    lib.cpShapeSetFilter(shape._shape, (group, 2**32 - 1, 2**32 - 1))


def set_sensor(shape: pymunk.Shape) -> None:
    lib.cpShapeSetSensor(shape._shape, True)


def is_sensor(shape: pymunk.Shape) -> bool:
    return bool(lib.cpShapeGetSensor(shape._shape))


def body_of(shape: pymunk.Shape) -> pymunk.Body | None:
    reference = shape._body
    return None if reference is None else reference()


def may_collide(ours: pymunk.ShapeFilter, shape: pymunk.Shape, by_group: bool) -> bool:
    """Whether the filters allow a contact. `ours` has a group."""
    theirs = lib.cpShapeGetFilter(shape._shape)
    group: int = theirs.group
    categories: int = theirs.categories
    mask: int = theirs.mask
    return not (by_group and group == ours[0]) and bool(ours[1] & mask and categories & ours[2])
