"""Reads and changes the game's sprites: pygame's, arcade's, or any object with a rect."""

from math import isnan
from operator import attrgetter
from typing import Any, Final

from ... import _checks as checks
from ..._vec import Vec

_MISSING: Final = object()
_LARGEST: Final = 1e9
_edges_of: Final = attrgetter("left", "top", "right", "bottom")


def has_box(source: Any, hitbox: str) -> bool:
    """False for a function."""
    return hasattr(source, "rect" if hitbox == "circle" else hitbox)


def is_in_a_group(source: Any) -> bool:
    """A sprite may have an `alive` flag of its own, which hides pygame's method of that name."""
    own = getattr(source, "alive", None)
    if callable(own):
        return bool(own())
    method = getattr(type(source), "alive", None)
    return bool(method(source) if callable(method) else getattr(source, "sprite_lists", None))


def place_and_size(source: Any, hitbox: str, has_mask: bool = False) -> tuple[Vec, Vec]:
    """The size is zero for whatever is hit as a circle."""
    name = "rect" if hitbox == "circle" else hitbox
    box: Any = getattr(source, name, _MISSING)
    if box is _MISSING and callable(source):
        return checks.pair("the position that a tracked function returned", source()), (0.0, 0.0)
    try:
        try:
            edges: Any = _edges_of(box)
        except AttributeError:
            sides = (box.left, box.top, box.width, box.height) if hasattr(box, "left") else box
            left, top, width, height = map(float, sides)
        else:
            left, top, bottom = float(edges[0]), float(edges[1]), float(edges[3])
            width, height = float(edges[2]) - left, bottom - top
            if height < 0:  # in arcade, the top is the greater of the two
                top, height = bottom, -height
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise _not_a(source, name, box, "a pygame.Rect") from None
    image: Any = getattr(source, "image", None) if has_mask else None
    if image is not None:  # a turned image may be larger than the rect
        size = image.get_size()
        width, height = max(width, float(size[0])), max(height, float(size[1]))
    x, y = left + width / 2, top + height / 2
    if not (abs(x) + abs(y) <= _LARGEST and 0 <= width <= _LARGEST and 0 <= height <= _LARGEST):
        name = f"the {name} of {checks.brief(source)}"
        checks.pair(name, (x, y))
        checks.number(f"the width of {name}", width, 0)
        checks.number(f"the height of {name}", height, 0)
    return (x, y), (width, height) if width and height and hitbox != "circle" else (0.0, 0.0)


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


def groups_of(sprite: Any) -> list[Any]:
    groups = getattr(type(sprite), "groups", None)  # games often hide this method with a list
    return list(groups(sprite) if callable(groups) else getattr(sprite, "sprite_lists", ()))


def kill(sprite: Any) -> None:
    """pygame forgets the layer of a sprite that has no `_layer`, and the sprite may come back."""
    for group in groups_of(sprite):
        if hasattr(group, "get_layer_of_sprite"):
            vars(sprite).setdefault("_layer", group.get_layer_of_sprite(sprite))
    sprite.kill()


def set_membership(sprite: Any, groups: tuple[Any, ...], is_member: bool) -> None:
    """Put a sprite into these groups, or take it out. Each is a Group, a set or a list."""
    for group in groups:
        if (sprite in group) != is_member:
            name = "remove" if not is_member else "add" if hasattr(group, "add") else "append"
            getattr(group, name, id)(sprite)  # a view, such as a dict's values, cannot be changed


def move_to(source: Any, hitbox: str, place: Vec, has_mask: bool) -> None:
    """A respawn moves a sprite. A function's position is the game's alone to change."""
    if not has_box(source, hitbox):
        return
    here = place_and_size(source, hitbox, has_mask)[0]
    across, down = place[0] - here[0], place[1] - here[1]
    if hasattr(source, "center_x"):  # arcade works out the rect from this
        source.position = source.center_x + across, source.center_y + down
        return
    boxes = [getattr(source, name, None) for name in ("rect", hitbox)]
    for box in {id(each): each for each in boxes if hasattr(each, "center")}.values():
        _shift(box, across, down)


def _shift(box: Any, across: float, down: float) -> None:
    is_whole = isinstance(box.left, int)
    box.left += round(across) if is_whole else across
    box.top += round(down) if is_whole else down
