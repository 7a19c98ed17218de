"""Makes the library's targets, and moves targets' bodies."""

import functools
import math
from collections.abc import Callable

import pymunk

from ...specs.motion import SOLID_MOTIONS, Flee, Follow
from ...specs.target import TargetSpec
from ..geometry.arena import as_vec
from . import internals
from .scenery import EVERYTHING, Scenery

Probe = Callable[[complex, complex], tuple[float, complex, float] | None]
_RESTING = 1 / 16  # of its radius, by which a body at rest may sink into what it stands on
# pymunk's solver remembers past contacts, and that changes the last digits of its results. After a
# contact, a target's position and velocity are rounded to about this share of its radius.
_ROUNDING = 2.0**-24


def make_target(
    spec: TargetSpec, group: int, *, sensor: bool, size: complex = 0j
) -> tuple[pymunk.Body, pymunk.Shape]:
    """A body with a circle, or with a box of this `size`."""
    if isinstance(spec.motion, SOLID_MOTIONS):
        body = pymunk.Body(spec.mass, math.inf)
    else:
        body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    shape: pymunk.Shape
    if not size:
        shape = pymunk.Circle(body, spec.radius)
    else:
        shape = pymunk.Poly.create_box(body, (size.real, size.imag))
    shape.sensor = sensor
    shape.elasticity = 0 if isinstance(spec.motion, Follow | Flee) else 1
    # The library's targets pass through each other, so that each keeps to its own motion.
    shape.filter = pymunk.ShapeFilter(group)
    return body, shape


def resize_box(shape: pymunk.Poly, size: complex) -> None:
    x, y = size.real / 2, size.imag / 2
    shape.unsafe_set_vertices([(x, -y), (x, y), (-x, y), (-x, -y)])


def move_to(body: pymunk.Body, position: complex) -> None:
    """Teleport a body, and let pymunk's queries know."""
    body.position = position.real, position.imag
    space = body.space
    if space is not None and body.shapes and not internals.is_locked(space):
        space.reindex_shapes_for_body(body)


def settle(body: pymunk.Body, radius: float, dt: float) -> None:
    """Leave nothing hidden in a target that has touched something, so that a save holds all of it.

    pymunk keeps a push that parts overlapping bodies for the next step. It is applied now.
    """
    *_, velocity, spin = internals.read_state(body)
    internals.set_velocity(body, 0j, 0)
    pymunk.Body.update_position(body, dt)
    grain = 2.0 ** math.floor(math.log2(radius)) * _ROUNDING

    def rounded(vector: complex) -> complex:
        if not math.isfinite(abs(vector)):
            return vector
        return complex(round(vector.real / grain), round(vector.imag / grain)) * grain

    internals.set_velocity(body, rounded(velocity), spin)
    move_to(body, rounded(complex(*body.position)))


def push(body: pymunk.Body, impulse: complex, point: complex, kinematic_mass: float | None) -> None:
    """A kinematic body is pushed only if it is given a mass."""
    if body.body_type == pymunk.Body.DYNAMIC:
        body.apply_impulse_at_world_point(as_vec(impulse), as_vec(point))
    elif kinematic_mass is not None:
        body.velocity += as_vec(impulse) / kinematic_mass


def bounce_probe(scenery: Scenery, body: pymunk.Body | None, radius: float) -> Probe | None:
    """A function that casts a dynamic body along a line, against static shapes. It returns the
    share of the line that is free, the surface's normal, and the restitution."""
    solids = [shape for shape in body.shapes if not shape.sensor] if body else []
    if body is None or not solids or body.body_type != pymunk.Body.DYNAMIC:
        return None
    only, elasticity = solids[0].filter, solids[0].elasticity

    def probe(start: complex, end: complex) -> tuple[float, complex, float] | None:
        # A little smaller than the body, so that a surface that it rests on is not in the way.
        walls = scenery.along(start, end, radius * 0.9)
        hits = []
        for shape, shift in walls:
            if not (shape.sensor or only.rejects_collision(shape.filter)):
                share = internals.shape_on_ray(shape, start + shift, end + shift, radius * 0.9)
                normal = internals.distance_to(
                    shape, start + shift + (end - start) * min(share, 1)
                )[1]
                if share <= 1 and ((end - start) * normal.conjugate()).real < 0:
                    hits.append((share, normal.real, normal.imag, elasticity * shape.elasticity))
        share, x, y, restitution = min(hits, default=(2, 0, 0, 0))
        return (share, complex(x, y), restitution) if hits else None

    return probe


def circle_round(body: pymunk.Body) -> tuple[complex, float]:
    """A circle round a body's shapes: its centre from the body's origin, and its radius."""
    box = functools.reduce(pymunk.BB.merge, (shape.cache_bb() for shape in body.shapes))
    diagonal = complex(box.right - box.left, box.top - box.bottom)
    return complex(*(box.center() - body.position)), abs(diagonal) / 2


def are_jointed(space: pymunk.Space, body: pymunk.Body, other: pymunk.Body | None) -> bool:
    """Whether a joint with `collide_bodies=False` keeps these two from colliding."""
    joints = space.constraints
    return bool(joints) and any(
        joint in joints and not joint.collide_bodies and other in (joint.a, joint.b)
        for joint in body.constraints
    )


def circle_is_free(space: pymunk.Space, body: pymunk.Body, place: complex, radius: float) -> bool:
    # Resting against a floor, within pymunk's own slop, still counts as free.
    reach = radius - min(space.collision_slop, radius * _RESTING)
    found = space.point_query((place.real, place.imag), reach, EVERYTHING)
    return all(each.shape.sensor or each.shape.body is body for each in found)


def body_fits(space: pymunk.Space, body: pymunk.Body, position: complex, radius: float) -> bool:
    """By its true shapes: a circle round a crate would cut the floor that it stands on."""
    was = body.position
    body.position = as_vec(position)
    depths = [
        -point.distance
        for shape in body.shapes
        if not shape.sensor
        for found in space.shape_query(shape)
        if found.shape and not found.shape.sensor and found.shape.body is not body
        if not are_jointed(space, body, found.shape.body)
        for point in found.contact_point_set.points
    ]
    body.position = was
    for shape in body.shapes:
        shape.cache_bb()
    return max(depths, default=0) <= space.collision_slop + radius * _RESTING
