"""What pymunk keeps privately about its bodies and shapes."""

import weakref
from typing import Any, Final, cast

import pymunk

from ...._vec import is_zero
from .chipmunk import ffi, lib
from .properties import center_of_gravity_of

_BODY_ATTRIBUTES: Final = len(vars(pymunk.Body()))
# `_space` comes with the first add, and `_sensor` is the library's.
_CIRCLE_ATTRIBUTES: Final = {*vars(pymunk.Circle(None, 1)), "_space", "_sensor"}


def has_body(space: pymunk.Space, body: pymunk.Body) -> bool:
    return body in space._bodies


def has_shape(space: pymunk.Space, shape: pymunk.Shape) -> bool:
    return shape in space._shapes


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
