"""Makes the library's targets, moves bodies, and finds whether one fits a place."""

import functools
from math import inf
from typing import Any, Final

import pymunk

from ..._vec import Vec, is_zero, length, subtract
from ...specs.motion import SOLID_MOTIONS, Flee, Follow
from ...specs.target import TargetSpec
from ..geometry.arena import Box
from .raw import deferred_work, properties
from .scenery import EVERYTHING

_RESTING: Final = 1 / 16  # of its radius, by which a body at rest may sink into what it stands on


def make_target(spec: TargetSpec, group: int, sensor: bool) -> tuple[pymunk.Body, pymunk.Shape]:
    if isinstance(spec.motion, SOLID_MOTIONS):
        body = pymunk.Body(spec.mass, inf)
    else:
        body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    shape = pymunk.Circle(body, spec.radius)
    # The library's targets pass through each other, so that each keeps to its own motion.
    properties.set_surface(shape, sensor, float(not isinstance(spec.motion, Follow | Flee)), group)
    return body, shape


def make_shape(body: pymunk.Body, radius: float, size: Vec) -> pymunk.Shape:
    return pymunk.Circle(body, radius) if is_zero(size) else pymunk.Poly.create_box(body, size)


def set_box(shape: Any, box: Box) -> None:
    left, low, right, high = box
    shape.unsafe_set_vertices([(right, low), (right, high), (left, high), (left, low)])


def move_to(body: pymunk.Body, position: Vec) -> None:
    """Teleport a body, and let pymunk's queries know."""
    properties.set_position(body, position)
    space = body.space
    if space is not None and body.shapes and not deferred_work.is_locked(space):
        space.reindex_shapes_for_body(body)


def circle_round(body: pymunk.Body) -> tuple[Vec, float]:
    """A circle round a body's shapes: its centre from the body's origin, and its radius."""
    box = functools.reduce(pymunk.BB.merge, [shape.cache_bb() for shape in body.shapes])
    diagonal = box.right - box.left, box.top - box.bottom
    return subtract(box.center(), properties.position_of(body)), length(diagonal) / 2


def are_jointed(space: pymunk.Space, body: pymunk.Body, other: pymunk.Body | None) -> bool:
    """Whether a joint with `collide_bodies=False` keeps these two from colliding."""
    joints = space.constraints
    for joint in body.constraints if joints else []:
        collides = getattr(joint, "collide_bodies")  # noqa: B009 - it is an int, declared as bool
        if joint in joints and not collides and other in (joint.a, joint.b):
            return True
    return False


def circle_is_free(space: pymunk.Space, body: pymunk.Body, place: Vec, radius: float) -> bool:
    # Resting against a floor, within pymunk's own slop, still counts as free.
    reach = radius - min(space.collision_slop, radius * _RESTING)
    found = space.point_query(place, reach, EVERYTHING)
    return all(each.shape.sensor or each.shape.body is body for each in found)


def body_fits(space: pymunk.Space, body: pymunk.Body, position: Vec, radius: float) -> bool:
    """By its true shapes: a circle round a crate would cut the floor that it stands on."""
    was, deepest = properties.position_of(body), 0.0
    properties.set_position(body, position)
    for shape in [each for each in body.shapes if not each.sensor] or list(body.shapes):
        for found in space.shape_query(shape):
            other: pymunk.Shape | None = found.shape
            if other is None or other.sensor or other.body is body:
                continue
            if not are_jointed(space, body, other.body):
                for point in found.contact_point_set.points:
                    deepest = max(deepest, -point.distance)
    properties.set_position(body, was)
    for shape in body.shapes:
        shape.cache_bb()
    return deepest <= space.collision_slop + radius * _RESTING
