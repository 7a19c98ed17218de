"""Reads and changes the game's sprites: pygame's, arcade's, Pygame Zero's, or its own."""

import functools
from math import isnan, nan
from typing import Any, Final

from ... import _checks as checks
from ..._vec import Vec
from ..geometry.arena import Box

Layered = tuple[Any, Any]  # a group, and a sprite's layer in it or None

_MISSING: Final = object()
_LARGEST: Final = 1e9
UNREAD: Box = (nan, nan, nan, nan)  # edges that differ from all others


def is_sprite(thing: Any) -> bool:
    """An Actor of Pygame Zero, and a Rect, have no `rect`, but are boxes themselves."""
    return hasattr(thing, "rect") or hasattr(thing, "topleft")


def is_arcade(sprite: Any) -> bool:
    return hasattr(sprite, "sprite_lists")


def edges_of(source: Any, name: str) -> Box:
    """The left, top, right and bottom of the box in this attribute. They may not be finite."""
    box: Any = getattr(source, name, _MISSING)
    try:
        return _edges(box)
    except (AttributeError, OverflowError, TypeError, ValueError):
        box = source if box is _MISSING and name == "rect" and is_sprite(source) else box
    if box is _MISSING and callable(source):
        x, y = checks.pair("the position that a tracked function returned", source())
        return x, y, x, y
    box = box() if callable(box) else box
    try:
        sides = (box.left, box.top, box.width, box.height) if hasattr(box, "left") else box
        left, top, width, height = map(float, sides)
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise _not_a(source, name, box, "a pygame.Rect") from None
    return left, top, left + width, top + checks.number(f"the height of {name}", height, 0)


def _edges(box: Any) -> Box:
    """With these annotations, compiled code converts each number without making an object."""
    left: float = box.left
    top: float = box.top
    right: float = box.right
    bottom: float = box.bottom
    return float(left), float(top), float(right), float(bottom)


def place_and_size(source: Any, name: str, edges: Box, image: Any = None) -> tuple[Vec, Vec]:
    """The centre and the size of a box. A turned `image` may be larger than the rect."""
    left, top, right, bottom = edges
    width, height = right - left, bottom - top
    if height < 0:  # in arcade, the top is the greater of the two
        top, height = bottom, -height
    if image is not None:
        size = image.get_size()
        width, height = max(width, float(size[0])), max(height, float(size[1]))
    x, y = left + width / 2, top + height / 2
    if not (abs(x) + abs(y) <= _LARGEST and 0 <= width <= _LARGEST and 0 <= height <= _LARGEST):
        name = f"the {name} of {checks.brief(source)}"
        checks.pair(name, (x, y))
        checks.number(f"the width of {name}", width, 0)
        checks.number(f"the height of {name}", height, 0)
    return (x, y), (width, height) if width and height else (0.0, 0.0)


def centre_of(sprite: Any) -> Vec:
    return place_and_size(sprite, "rect", edges_of(sprite, "rect"))[0]


def health_of(sprite: Any, name: str) -> float:
    value = getattr(sprite, name, _MISSING)
    try:
        health = float(value) if type(value) is int else checks.real(name, value)
    except (OverflowError, TypeError):
        raise _not_a(sprite, name, value, "a number") from None
    if isnan(health):
        raise ValueError(f"the {name} of {checks.brief(sprite)} must be a number, not NaN.")
    return health


def _not_a(sprite: Any, name: str, value: object, wanted: str) -> TypeError:
    if value is _MISSING:
        advice = checks.suggestion(name, dir(sprite))
        return TypeError(f"{checks.brief(sprite)} has no {name!r}, which must be {wanted}.{advice}")
    found = checks.brief(value)
    return TypeError(f"the {name} of {checks.brief(sprite)} must be {wanted}, not {found}.")


@functools.lru_cache(maxsize=256)
def _method(cls: Any, name: str) -> Any:
    """Games often hide `alive` and `groups` with values of their own. This finds pygame's."""
    return next(filter(callable, [vars(each).get(name) for each in reversed(cls.__mro__)]), None)


def is_in_a_group(source: Any) -> bool:
    own = getattr(source, "alive", None)
    if callable(own):
        return bool(own())
    alive = _method(source.__class__, "alive")
    return bool(alive(source) if alive else getattr(source, "sprite_lists", None))


def groups_of(sprite: Any) -> list[Layered]:
    method = _method(sprite.__class__, "groups")
    groups = method(sprite) if method else getattr(sprite, "sprite_lists", ())
    return [
        (each, each.get_layer_of_sprite(sprite) if hasattr(each, "change_layer") else None)
        for each in groups
    ]


def set_membership(sprite: Any, groups: tuple[Layered, ...], is_member: bool) -> None:
    """Put a sprite into these groups, or take it out. A view, such as a dict's, cannot change."""
    for group, layer in groups:
        if isinstance(group, list):  # by identity, since Rects and dataclasses are equal by value
            if not is_member:
                group[:] = [each for each in group if each is not sprite]
            elif id(sprite) not in map(id, group):
                group.append(sprite)
        elif hasattr(group, "remove") and (sprite in group) != is_member:
            name = "remove" if not is_member else "add" if hasattr(group, "add") else "append"
            getattr(group, name)(sprite)
            if is_member and layer is not None and group.get_layer_of_sprite(sprite) != layer:
                group.change_layer(sprite, layer)


def move_by(sprite: Any, name: str, way: Vec) -> None:
    """For a respawn."""
    if is_arcade(sprite):  # it works out its rect from its position
        sprite.position = sprite.center_x + way[0], sprite.center_y + way[1]
        return
    boxes: list[Any] = [getattr(sprite, "rect", sprite), getattr(sprite, name, None)]
    for box in {id(each): each for each in boxes if hasattr(each, "center")}.values():
        is_whole = isinstance(box.left, int)
        box.left += round(way[0]) if is_whole else way[0]
        box.top += round(way[1]) if is_whole else way[1]
