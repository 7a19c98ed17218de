"""The only module that uses pymunk's private attributes and its C library.

tests/sim/physics/test_internals.py checks what each function here assumes.
"""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import pymunk
from pymunk._chipmunk_cffi import ffi, lib

Callback = tuple[Callable[..., object], Any]  # a collision callback and its `data`
_BODY_ATTRIBUTES = len(vars(pymunk.Body()))
_CIRCLE_ATTRIBUTES = len(vars(pymunk.Circle(None, 1))) + 1  # `_space` comes with the first add


def is_locked(space: pymunk.Space) -> bool:
    """True inside a pymunk callback, where the Space must not be edited."""
    return space._locked


@contextlib.contextmanager
def locked(space: pymunk.Space) -> Iterator[None]:
    """Make the Space put off adds and removals, as it does in its own callbacks."""
    was, space._locked = space._locked, True
    try:
        yield
    finally:
        space._locked = was


def run_deferred(space: pymunk.Space) -> bool:
    """Do the adds, removals and post-step callbacks that pymunk leaves for its next step.

    Returns whether there were any.
    """
    if not (space._add_later or space._remove_later or space._post_step_callbacks):
        return False
    adds, space._add_later = space._add_later, set()
    space.add(*adds)
    removals, space._remove_later = space._remove_later, {}
    for part in reversed(removals):
        if part in space.bodies or part in space.shapes or part in space.constraints:
            space.remove(part)
    callbacks, space._post_step_callbacks = space._post_step_callbacks, {}
    for callback in callbacks.values():
        callback(space)
    run_deferred(space)
    return True


def is_awaited(space: pymunk.Space, body: pymunk.Body) -> bool:
    """True if the game added this body from a callback, and it has yet to enter."""
    return body in space._add_later


def skip_mass_check(space: pymunk.Space, body: pymunk.Body) -> None:
    """pymunk checks each new body's mass in Python. A spec's mass has been checked already."""
    space._bodies_to_check.discard(body)


def existing_static_body(space: pymunk.Space) -> pymunk.Body | None:
    """`space.static_body`, without making it."""
    return space._static_body


def callback_for(space: pymunk.Space, key: tuple[Any, Any], phase: str) -> Callback | None:
    handler = space._handlers.get(key)
    function = handler and getattr(handler, phase)
    return (function, handler.data[phase]) if handler and function else None


def set_callback(
    space: pymunk.Space, key: tuple[Any, Any], phase: str, callback: Callback | None
) -> None:
    """The reverse of `callback_for`. None clears that phase."""
    function, data = callback or (pymunk.empty_callback, None)
    options: dict[str, Any] = {phase: function, "data": data}
    space.on_collision(key[0], key[1], **options)


def put_back_callback(
    space: pymunk.Space, key: tuple[Any, Any], phase: str, ours: Any, usual: Callback | None
) -> None:
    """Replace the function `ours` with `usual`, unless the game has set another since."""
    found = callback_for(space, key, phase)
    if found is not None and found[0] is ours:
        set_callback(space, key, phase, usual)


def keys_that_hear_sensors(space: pymunk.Space) -> list[tuple[Any, Any]]:
    """The handlers' keys that have a `begin`, `pre_solve` or `separate` callback."""
    return [key for key, h in space._handlers.items() if h._begin or h._pre_solve or h._separate]


def shapes_ever_added(space: pymunk.Space) -> int:
    count: int = lib.cpSpaceGetShapeIDCounter(space._space)
    return count


def shapes_added_since(space: pymunk.Space, count: int) -> list[pymunk.Shape]:
    """The shapes that were added after `shapes_ever_added` gave `count`, newest first."""
    newest_first = reversed(space._shapes)
    return list(
        itertools.takewhile(lambda s: lib.cpShapeGetHashID(s._shape) >= count, newest_first)
    )


def shapes_gone(space: pymunk.Space, shapes: set[pymunk.Shape]) -> set[pymunk.Shape]:
    """Those that are not in the Space. Its cost does not grow with the Space."""
    return shapes.difference(space._shapes)


def space_that_raised(report: Any) -> pymunk.Space | None:
    """The Space whose callback gave this report to `sys.unraisablehook`, if it can be told."""
    names = report.exc_traceback.tb_frame.f_locals if report.exc_traceback else {}
    if "handler" in names:
        return getattr(names["handler"], "_space", None)
    return getattr(names.get("body"), "space", None)


def is_untouched(part: pymunk.Body | pymunk.Circle) -> bool:
    """False once it has an attribute of the game's, an update function, a shape or a joint."""
    if isinstance(part, pymunk.Body):
        plain = len(part.__dict__) == _BODY_ATTRIBUTES and not (part._shapes or part._constraints)
        pivot = lib.cpBodyGetCenterOfGravity(part._body)
        return plain and not (pivot.x or pivot.y)
    return len(vars(part)) <= _CIRCLE_ATTRIBUTES


# pymunk's own properties and queries cost two to five times as much as the calls below.


def read_state(body: pymunk.Body) -> tuple[complex, float, complex, float]:
    """Position, angle, velocity and spin."""
    c = body._body
    position, velocity = lib.cpBodyGetPosition(c), lib.cpBodyGetVelocity(c)
    angle, spin = lib.cpBodyGetAngle(c), lib.cpBodyGetAngularVelocity(c)
    return complex(position.x, position.y), angle, complex(velocity.x, velocity.y), spin


def set_pose(body: pymunk.Body, position: complex, angle: float) -> None:
    lib.cpBodySetAngle(body._body, angle)
    lib.cpBodySetPosition(body._body, (position.real, position.imag))


def set_velocity(body: pymunk.Body, velocity: complex, spin: float) -> None:
    lib.cpBodySetVelocity(body._body, (velocity.real, velocity.imag))
    lib.cpBodySetAngularVelocity(body._body, spin)


def set_mass(body: pymunk.Body, mass: float, moment: float) -> None:
    lib.cpBodySetMass(body._body, mass)
    lib.cpBodySetMoment(body._body, moment)


def set_force(body: pymunk.Body, force: complex, torque: float) -> None:
    lib.cpBodySetForce(body._body, (force.real, force.imag))
    lib.cpBodySetTorque(body._body, torque)


def distances(
    space: pymunk.Space, searches: Iterable[tuple[float, float, float]], only: pymunk.ShapeFilter
) -> list[float]:
    """For each (x, y, limit), the distance to the nearest shape, or the limit if that is less."""
    info, c_filter = ffi.new("cpPointQueryInfo *"), ffi.new("cpShapeFilter *", only)
    query, c_space, wanted = lib.cpSpacePointQueryNearest, space._space, c_filter[0]
    return [
        info.distance if query(c_space, (x, y), limit, wanted, info) else limit
        for x, y, limit in searches
    ]


def first_on_ray(
    space: pymunk.Space, start: complex, end: complex, radius: float, only: pymunk.ShapeFilter
) -> tuple[pymunk.Shape, float, complex] | None:
    """`segment_query_first`: the shape, the share of the ray before it, and its normal."""
    info = ffi.new("cpSegmentQueryInfo *")
    ends = (start.real, start.imag), (end.real, end.imag)
    shape = lib.cpSpaceSegmentQueryFirst(space._space, *ends, radius, only, info)
    if not shape:
        return None
    normal = info.normal
    return ffi.from_handle(lib.cpShapeGetUserData(shape)), info.alpha, complex(normal.x, normal.y)


def first_unblocked(
    space: pymunk.Space,
    start: complex,
    ends: list[complex],
    only: pymunk.ShapeFilter,
    walls: set[Any],
) -> Iterator[int]:
    """The indices of the rays whose first shape is not a solid one of `walls`, from `c_bodies`."""
    query, c_space, here = lib.cpSpaceSegmentQueryFirst, space._space, (start.real, start.imag)
    c_filter = ffi.new("cpShapeFilter *", only)
    wanted, body_of, is_sensor = c_filter[0], lib.cpShapeGetBody, lib.cpShapeGetSensor
    for index, end in enumerate(ends):
        shape = query(c_space, here, (end.real, end.imag), 0, wanted, ffi.NULL)
        if not shape or body_of(shape) not in walls or is_sensor(shape):
            yield index


def c_bodies(bodies: Iterable[pymunk.Body]) -> set[Any]:
    return {body._body for body in bodies}


def shape_on_ray(shape: pymunk.Shape, start: complex, end: complex, radius: float) -> float:
    """`shape.segment_query`: the share of the ray before the shape, or inf."""
    info = ffi.new("cpSegmentQueryInfo *")
    ends = (start.real, start.imag), (end.real, end.imag)
    return info.alpha if lib.cpShapeSegmentQuery(shape._shape, *ends, radius, info) else math.inf


def distance_to(shape: pymunk.Shape, point: complex) -> tuple[float, complex]:
    """`shape.point_query`: the distance, and its gradient."""
    info = ffi.new("cpPointQueryInfo *")
    distance = lib.cpShapePointQuery(shape._shape, (point.real, point.imag), info)
    gradient = info.gradient
    return distance, complex(gradient.x, gradient.y)


def may_collide(ours: pymunk.ShapeFilter, shape: pymunk.Shape, *, by_group: bool) -> bool:
    """Whether the filters allow a contact. `ours` has a group."""
    theirs = lib.cpShapeGetFilter(shape._shape)
    group, categories, mask = ours
    if by_group and group == theirs.group:
        return False
    return bool(categories & theirs.mask and theirs.categories & mask)


class ContactMemory(NamedTuple):
    """What pymunk carries from one step to the next for bodies that touch."""

    pushes: dict[pymunk.Body, tuple[complex, float]]  # the velocity and spin that part them
    impulses: dict[tuple[pymunk.Shape, pymunk.Shape, int], tuple[float, float]]


def _solid_contacts(space: pymunk.Space) -> Iterator[tuple[pymunk.Shape, pymunk.Shape, Any, Any]]:
    for arbiter in space._get_arbiters():
        for index in range(lib.cpArbiterGetCount(arbiter)):
            a, b = (ffi.from_handle(lib.cpShapeGetUserData(s)) for s in (arbiter.a, arbiter.b))
            yield a, b, arbiter.n, arbiter.contacts[index]


def read_contacts(space: pymunk.Space) -> ContactMemory:
    memory = ContactMemory({}, {})
    for a, b, normal, contact in _solid_contacts(space):
        memory.impulses[a, b, contact.hash] = contact.jnAcc, contact.jtAcc
        for body, arm, sign in ((a.body, contact.r1, -1), (b.body, contact.r2, 1)):
            if contact.jBias and body is not None and body.body_type == pymunk.Body.DYNAMIC:
                push = complex(normal.x, normal.y) * contact.jBias * sign
                twist = arm.x * push.imag - arm.y * push.real
                velocity, spin = memory.pushes.get(body, (0j, 0.0))
                memory.pushes[body] = velocity + push / body.mass, spin + twist / body.moment
    return memory


def write_impulses(space: pymunk.Space, memory: ContactMemory) -> None:
    """Give the present contacts the impulses that they had, or none if they did not exist."""
    for a, b, _, contact in _solid_contacts(space):
        contact.jnAcc, contact.jtAcc = memory.impulses.get((a, b, contact.hash), (0, 0))
