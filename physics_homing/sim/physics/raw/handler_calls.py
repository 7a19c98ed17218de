"""A Space's collision handlers, and the arbiters that they are given."""

from collections.abc import Callable
from typing import Any, cast

import pymunk

from ...._vec import Vec, add_scaled, cross, dot, subtract
from .chipmunk import ffi, lib, shape_of, vec_of

HandlerKey = tuple[int | None, int | None]  # two collision types; None is the wildcard
Callback = tuple[Callable[..., object], Any]  # a collision callback and its `data`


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
        vec_of(lib.cpShapeGetSurfaceVelocity(b._shape)),
        vec_of(lib.cpShapeGetSurfaceVelocity(a._shape)),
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


def set_impulse(arbiter: pymunk.Arbiter, impulse: Vec, masses: Vec) -> None:
    """For `total_impulse` and `total_ke`. `impulse` is on shape b, and `masses` are those that
    resist along the normal and across it."""
    c = arbiter._arbiter
    point, normal = c.contacts[0], (c.n.x, c.n.y)
    point.jnAcc, point.jtAcc = dot(normal, impulse), cross(normal, impulse)
    point.nMass, point.tMass = masses


def is_vetoed(arbiter: pymunk.Arbiter) -> bool:
    """`process_collision` is declared as a bool and is an int, which compiled code refuses."""
    return not arbiter._arbiter.processCollision


def set_swapped(arbiter: pymunk.Arbiter, swapped: bool) -> None:
    """Make it give its two shapes in the other order."""
    arbiter._arbiter.swapped = swapped


def set_state(arbiter: pymunk.Arbiter, state: str) -> None:
    """One of "FIRST_COLLISION", "NORMAL", "CACHED" once parted, and "INVALIDATED" on a removal."""
    arbiter._arbiter.state = getattr(lib, f"CP_ARBITER_STATE_{state}")


def shapes_of(arbiter: pymunk.Arbiter) -> tuple[pymunk.Shape, pymunk.Shape]:
    """`arbiter.shapes`, in a third of the time."""
    c = arbiter._arbiter
    a, b = shape_of(c.a), shape_of(c.b)
    return (b, a) if c.swapped else (a, b)


class SolidContact:
    """One point of contact that pymunk's solver has just dealt with."""

    def __init__(self, arbiter: Any, index: int) -> None:
        self.a, self.b = shape_of(arbiter.a), shape_of(arbiter.b)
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
