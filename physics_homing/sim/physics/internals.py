"""The only module that uses pymunk's private attributes and its C library.

tests/sim/physics/test_internals.py checks what each function here assumes.

Compiled code frees a local variable at its last use. A struct inside a struct, such as
`info.gradient`, points into the outer one and does not keep it alive. So copy the bytes of memory
from `ffi.new`, and read nested fields only from memory that the Space owns.
"""

import itertools
import math
import weakref
from collections.abc import Callable
from typing import Any, Final, cast

import pymunk
from librt.strings import read_f64_le
from pymunk import _chipmunk_cffi

from ..._vec import Vec, add_scaled, dot, is_zero, subtract
from ..geometry.arena import Box
from ..state.contact import DeferredWork

ffi: Final[Any] = _chipmunk_cffi.ffi
lib: Final[Any] = _chipmunk_cffi.lib
_set_position: Final = lib.cpBodySetPosition
_query_box: Final = lib.cpSpaceBBQuery
_add_to_found: Final = lib.ext_cpSpaceBBQueryFunc
_query_ray: Final = lib.cpSpaceSegmentQueryFirst
_user_data_of: Final = lib.cpShapeGetUserData
_from_handle: Final = ffi.from_handle
_NORMAL_AT: Final[int] = ffi.offsetof("cpSegmentQueryInfo", "normal")
_ALPHA_AT: Final[int] = ffi.offsetof("cpSegmentQueryInfo", "alpha")
_GRADIENT_AT: Final[int] = ffi.offsetof("cpPointQueryInfo", "gradient")

HandlerKey = tuple[int | None, int | None]  # two collision types; None is the wildcard
Callback = tuple[Callable[..., object], Any]  # a collision callback and its `data`

_BODY_ATTRIBUTES: Final = len(vars(pymunk.Body()))
# `_space` comes with the first add, and `_sensor` is the library's.
_CIRCLE_ATTRIBUTES: Final = {*vars(pymunk.Circle(None, 1)), "_space", "_sensor"}
# With a spatial hash, a ray of radius 0 along a cell's border can miss a wall.
_THINNEST_RAY: Final = 1e-9


# The work that a Space puts off while it calls its handlers.


def is_locked(space: pymunk.Space) -> bool:
    """True inside a pymunk callback, where the Space must not be edited."""
    return space._locked


def set_locked(space: pymunk.Space, locked: bool) -> None:
    space._locked = locked


def is_about_to_enter(space: pymunk.Space, part: pymunk.Body | pymunk.Shape) -> bool:
    return part in space._add_later


def is_about_to_leave(space: pymunk.Space, body: pymunk.Body) -> bool:
    return body in space._remove_later


def add_now(space: pymunk.Space, part: pymunk.Body | pymunk.Shape) -> None:
    """`Space.add`, in half the time. The Space must not be locked."""
    if isinstance(part, pymunk.Body):
        space._add_body(part)
    else:
        space._add_shape(part)


def remove_now(space: pymunk.Space, part: Any) -> None:
    """`Space.remove` also does the deferred removals, and raises if one has been done already."""
    if part in space._shapes:
        space._remove_shape(part)
    elif part in space._bodies:
        space._remove_body(part)
    elif part in space._constraints:
        space._remove_constraint(part)


def has_body(space: pymunk.Space, body: pymunk.Body) -> bool:
    return body in space._bodies


def holds(space: pymunk.Space, shape: pymunk.Shape) -> bool:
    return shape in space._shapes


def call_deferring(work: DeferredWork, callback: Any, arbiter: Any, space: Any, data: Any) -> None:
    """Call a handler, and keep what it defers in `work` and not in the Space."""
    adds, removals, callbacks = space._add_later, space._remove_later, space._post_step_callbacks
    space._add_later, space._remove_later, earlier = work.adds, work.removals, len(callbacks)
    try:
        callback(arbiter, space, data)
    finally:
        space._add_later, space._remove_later = adds, removals
        for key in list(itertools.islice(reversed(callbacks), len(callbacks) - earlier))[::-1]:
            work.callbacks[key] = callbacks[key]
            callbacks[key] = _do_nothing  # which keeps the key from being used twice


def _do_nothing(space: pymunk.Space) -> None:
    pass


def defer(space: Any, work: DeferredWork) -> None:
    space._add_later.update(work.adds)
    space._remove_later.update(work.removals)
    space._post_step_callbacks.update(work.callbacks)


def drop_failed_post_step(space: pymunk.Space, error: BaseException) -> bool:
    """Whether `Space.step` failed in a post-step callback. Then only the later ones are kept.

    pymunk would run all of them again in every step.
    """
    trace: Any = error.__traceback__  # from Python 3.13, `f_locals` is not the dict that it claims
    while trace is not None and trace.tb_frame.f_code is not pymunk.Space.step.__code__:
        trace = trace.tb_next
    if trace is None or "key" not in trace.tb_frame.f_locals:
        return False
    for key in list(space._post_step_callbacks):
        del space._post_step_callbacks[key]
        if key is trace.tb_frame.f_locals["key"]:
            break
    return True


def run_deferred(space: pymunk.Space, errors: list[BaseException]) -> bool:
    """Do the Space's deferred work, as the end of its step does. Returns whether there was any."""
    if not (space._add_later or space._remove_later or space._post_step_callbacks):
        return False
    adds, space._add_later = space._add_later, set()
    callbacks, space._post_step_callbacks = space._post_step_callbacks, {}
    try:
        space.add(*adds)
        while space._remove_later:
            remove_now(space, space._remove_later.popitem()[0])
    except Exception as error:
        errors.append(error)
    for callback in callbacks.values():
        try:
            callback(space)
        except Exception as error:
            errors.append(error)
    return True


# Collision handlers.


def handler_keys(space: pymunk.Space) -> list[HandlerKey]:
    """pymunk keeps the numbers as the game gave them, which may be numpy's."""
    keys: Any = space._handlers
    return [(None if a is None else int(a), None if b is None else int(b)) for a, b in keys]


def callback_for(space: pymunk.Space, key: HandlerKey, phase: str) -> Callback | None:
    handler = space._handlers.get(key)
    function = None if handler is None else getattr(handler, phase)
    return None if handler is None or function is None else (function, handler.data[phase])


def set_callback(
    space: pymunk.Space, key: HandlerKey, phase: str, callback: Callback | None
) -> None:
    """The reverse of `callback_for`. None clears that phase."""
    options: dict[str, Any] = {phase: pymunk.empty_callback}
    if callback is not None:
        options = {phase: callback[0], "data": callback[1]}
    space.on_collision(key[0], key[1], **options)


def space_that_raised(report: Any) -> Any:
    """The Space whose callback gave this report to `sys.unraisablehook`, if it can be told."""
    names = report.exc_traceback.tb_frame.f_locals if report.exc_traceback else {}
    if "handler" in names:
        return getattr(names["handler"], "_space", None)
    return getattr(names.get("body"), "space", None)


def new_arbiter(
    space: pymunk.Space, a: pymunk.Shape, b: pymunk.Shape, normal: Vec, arms: tuple[Vec, Vec]
) -> pymunk.Arbiter:
    """An Arbiter such as pymunk makes for a sensor. `normal` points from `a` to `b`.

    `arms` run from each body's centre of gravity to its point of contact.
    """
    slide = subtract(
        _vec_of(lib.cpShapeGetSurfaceVelocity(b._shape)),
        _vec_of(lib.cpShapeGetSurfaceVelocity(a._shape)),
    )
    fields = {
        "a": a._shape,
        "b": b._shape,
        "body_a": lib.cpShapeGetBody(a._shape),
        "body_b": lib.cpShapeGetBody(b._shape),
        "e": a.elasticity * b.elasticity,
        "u": a.friction * b.friction,
        "surface_vr": add_scaled(slide, normal, -dot(slide, normal)),
        "n": normal,
        "count": 1,
        "contacts": ffi.new("struct cpContact *", {"r1": arms[0], "r2": arms[1]}),
        "processCollision": True,
    }
    arbiter: Any = pymunk.Arbiter(ffi.new("cpArbiter *", fields), space)
    arbiter._contact = fields["contacts"]  # C holds only a pointer to it
    return cast(pymunk.Arbiter, arbiter)


def is_vetoed(arbiter: pymunk.Arbiter) -> bool:
    """`process_collision` is declared as a bool and is an int, which compiled code refuses."""
    return not arbiter._arbiter.processCollision


def set_swapped(arbiter: pymunk.Arbiter, swapped: bool) -> None:
    """Make it give its two shapes in the other order."""
    arbiter._arbiter.swapped = swapped


def set_stage(arbiter: pymunk.Arbiter, stage: str) -> None:
    """One of "FIRST_COLLISION", "NORMAL", "CACHED" once parted, and "INVALIDATED" on a removal."""
    arbiter._arbiter.state = getattr(lib, f"CP_ARBITER_STATE_{stage}")


def shapes_of(arbiter: pymunk.Arbiter) -> tuple[pymunk.Shape, pymunk.Shape]:
    """`arbiter.shapes`, in a third of the time."""
    c = arbiter._arbiter
    a, b = _shape_of(c.a), _shape_of(c.b)
    return (b, a) if c.swapped else (a, b)


def _shape_of(pointer: Any) -> pymunk.Shape:
    return cast(pymunk.Shape, _from_handle(_user_data_of(pointer)))


class SolidContact:
    """One point of contact that pymunk's solver has just dealt with."""

    def __init__(self, arbiter: Any, index: int) -> None:
        self.a, self.b = _shape_of(arbiter.a), _shape_of(arbiter.b)
        self.normal: Vec = arbiter.n.x, arbiter.n.y  # from a to b
        self.friction: float = arbiter.u
        # Chipmunk's cpContact: r1, r2, bounce, bias, jnAcc, jtAcc, jBias and hash.
        self.point: Any = arbiter.contacts[index]


def solid_contacts(space: pymunk.Space) -> list[SolidContact]:
    return [
        SolidContact(arbiter, index)
        for arbiter in space._get_arbiters()
        for index in range(lib.cpArbiterGetCount(arbiter))
    ]


def solid_contacts_of(body: pymunk.Body) -> list[SolidContact]:
    arbiters: list[pymunk.Arbiter] = []
    body.each_arbiter(arbiters.append)
    return [
        SolidContact(arbiter._arbiter, index)
        for arbiter in arbiters
        for index in range(lib.cpArbiterGetCount(arbiter._arbiter))
    ]


# Bodies and shapes.


def existing_static_body(space: pymunk.Space) -> pymunk.Body | None:
    """`space.static_body`, without making it."""
    return space._static_body


def body_with_id(body_id: int) -> pymunk.Body:
    """The reverse of `Body.id`. The body must still exist."""
    return cast(pymunk.Body, ffi.from_handle(ffi.cast("void *", body_id)))


def skip_mass_check(space: pymunk.Space, body: pymunk.Body) -> None:
    """pymunk checks each new body's mass in Python. A spec's mass has been checked already."""
    space._bodies_to_check.discard(body)


def shapes_ever_added(space: pymunk.Space) -> int:
    return cast(int, lib.cpSpaceGetShapeIDCounter(space._space))


def shapes_added_since(space: pymunk.Space, count: int) -> list[pymunk.Shape]:
    """The shapes that were added after `shapes_ever_added` gave `count`, newest first."""
    added = []
    newest_first: Any = reversed(space._shapes)
    for shape in newest_first:
        if lib.cpShapeGetHashID(shape._shape) < count:
            break
        added.append(shape)
    return added


def is_untouched(part: pymunk.Body | pymunk.Circle) -> bool:
    """False once it has an attribute of the game's, an update function, a shape or a joint."""
    if isinstance(part, pymunk.Body):
        plain = len(part.__dict__) == _BODY_ATTRIBUTES and not (part._shapes or part._constraints)
        return plain and is_zero(center_of_gravity_of(part))
    return part.__dict__.keys() <= _CIRCLE_ATTRIBUTES


def hold_shapes_weakly(body: Any) -> Any:
    """A body keeps every shape that it ever had. Returns the weak set that it has instead."""
    body._shapes = weakref.WeakKeyDictionary()
    return body._shapes


def memory_of(shapes: list[pymunk.Shape], size: int) -> list[Any]:
    """A live view of the first bytes of each shape's C structure."""
    view = ffi.buffer
    return [view(shape._shape, size) for shape in shapes]


def hold_body(shape: Any) -> None:
    """A shape refers to its body only weakly. This makes the body last as long as the shape."""
    shape._held_body = shape.body


# pymunk's own properties and queries cost two to five times as much as the calls below. A game's
# subclass may also make a property return a Vector2, which compiled code would refuse.


def _vec_of(vector: Any) -> Vec:
    return vector.x, vector.y


def gravity_of(space: pymunk.Space) -> Vec:
    return _vec_of(lib.cpSpaceGetGravity(space._space))


def position_of(body: pymunk.Body) -> Vec:
    return _vec_of(lib.cpBodyGetPosition(body._body))


def velocity_of(body: pymunk.Body) -> Vec:
    return _vec_of(lib.cpBodyGetVelocity(body._body))


def force_of(body: pymunk.Body) -> Vec:
    return _vec_of(lib.cpBodyGetForce(body._body))


def center_of_gravity_of(body: pymunk.Body) -> Vec:
    return _vec_of(lib.cpBodyGetCenterOfGravity(body._body))


def local_to_world(body: pymunk.Body, point: Vec) -> Vec:
    return _vec_of(lib.cpBodyLocalToWorld(body._body, point))


def corners_of(shape: pymunk.Shape) -> list[Vec]:
    """In its body's frame: a circle's centre, a segment's ends, or a polygon's corners."""
    c = shape._shape
    if isinstance(shape, pymunk.Circle):
        return [_vec_of(lib.cpCircleShapeGetOffset(c))]
    if isinstance(shape, pymunk.Segment):
        return [_vec_of(lib.cpSegmentShapeGetA(c)), _vec_of(lib.cpSegmentShapeGetB(c))]
    return [_vec_of(lib.cpPolyShapeGetVert(c, n)) for n in range(lib.cpPolyShapeGetCount(c))]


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


class RayHit:
    def __init__(self, shape: pymunk.Shape, share: float, normal: Vec) -> None:
        self.shape = shape
        self.share = share  # of the ray, before the shape
        self.normal = normal


class Queries:
    """A Space's queries. They share one set of buffers, which would cost as much to make anew."""

    def __init__(self, space: pymunk.Space) -> None:
        self._python_space = space
        self._c_space = space._space
        self._found: list[pymunk.Shape] = []
        self._handle = ffi.new_handle((space, self._found))
        self._info = ffi.new("cpSegmentQueryInfo *")
        self._info_bytes = ffi.buffer(self._info)
        self._filter: object = None
        self._c_filter: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Queries, (self._python_space,)

    def shapes_in_box(self, box: Box, only: pymunk.ShapeFilter) -> list[pymunk.Shape]:
        """`Space.bb_query`. The next call empties the list."""
        self._found.clear()
        _query_box(self._c_space, box, self._converted(only), _add_to_found, self._handle)
        return self._found

    def first_on_ray(
        self, start: Vec, end: Vec, radius: float, only: pymunk.ShapeFilter
    ) -> RayHit | None:
        """`Space.segment_query_first`."""
        info, radius = self._info, max(radius, _THINNEST_RAY)
        pointer = _query_ray(self._c_space, start, end, radius, self._converted(only), info)
        if not pointer:
            return None
        data: bytes = self._info_bytes[:]
        normal = read_f64_le(data, _NORMAL_AT), read_f64_le(data, _NORMAL_AT + 8)
        return RayHit(_shape_of(pointer), read_f64_le(data, _ALPHA_AT), normal)

    def _converted(self, only: pymunk.ShapeFilter) -> Any:
        if only is not self._filter:
            self._filter, self._c_filter = only, ffi.new("cpShapeFilter *", only)[0]
        return self._c_filter

    def all_on_ray(
        self, start: Vec, end: Vec, radius: float, only: pymunk.ShapeFilter
    ) -> list[RayHit]:
        """`Space.segment_query`, which is in no order."""
        found = self._python_space.segment_query(start, end, max(radius, _THINNEST_RAY), only)
        return [RayHit(each.shape, each.alpha, (each.normal.x, each.normal.y)) for each in found]


def shape_on_ray(shape: pymunk.Shape, start: Vec, end: Vec, radius: float) -> float:
    """`Shape.segment_query`: the share of the ray before the shape, or inf."""
    info = ffi.new("cpSegmentQueryInfo *")
    hit = lib.cpShapeSegmentQuery(shape._shape, start, end, radius, info)
    return cast(float, info.alpha) if hit else math.inf


def distance_to(shape: pymunk.Shape, point: Vec) -> tuple[float, Vec]:
    """`Shape.point_query`: the distance, negative inside, and the unit normal out of the shape."""
    info = ffi.new("cpPointQueryInfo *")
    distance: float = lib.cpShapePointQuery(shape._shape, point, info)
    data: bytes = ffi.buffer(info)[:]
    x, y = read_f64_le(data, _GRADIENT_AT), read_f64_le(data, _GRADIENT_AT + 8)
    is_sound = math.isfinite(x + y) and (x != 0.0 or y != 0.0)
    return distance, (x, y) if is_sound else (1.0, 0.0)
