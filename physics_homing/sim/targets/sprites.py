"""Reads and moves the game's sprites: pygame's, arcade's, or any object with a rect."""

from typing import Any, Final

from ... import _checks as checks
from ..._vec import Vec

_NO_BOX: Final = object()
_LARGEST: Final = 1e9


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


def place_and_size(source: Any, hitbox: str) -> tuple[Vec, Vec]:
    """The size is zero for whatever is hit as a circle."""
    name = "rect" if hitbox == "circle" else hitbox
    box: Any = getattr(source, name, _NO_BOX)
    if box is _NO_BOX and callable(source):
        return checks.pair("the position that a tracked function returned", source()), (0.0, 0.0)
    try:
        if hasattr(box, "right"):  # in arcade, the top is the greater of the two
            left, top, bottom = float(box.left), float(box.top), float(box.bottom)
            width, height, y = float(box.right) - left, abs(bottom - top), (top + bottom) / 2
        else:
            sides = (box.left, box.top, box.width, box.height) if hasattr(box, "left") else box
            left, top, width, height = map(float, sides)
            y = top + height / 2
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise TypeError(
            f"a tracked sprite's {name} must be a pygame.Rect, not {checks.brief(box)}."
        ) from None
    x = left + width / 2
    if not (abs(x) + abs(y) <= _LARGEST and 0 <= width <= _LARGEST and 0 <= height <= _LARGEST):
        checks.pair(name, (x, y))
        checks.number(f"{name}.width", width, 0)
        checks.number(f"{name}.height", height, 0)
    return (x, y), (width, height) if width and height and hitbox != "circle" else (0.0, 0.0)


def move_to(source: Any, hitbox: str, place: Vec) -> None:
    """A respawn moves a sprite. A function's position is the game's alone to change."""
    if not has_box(source, hitbox):
        return
    here = place_and_size(source, hitbox)[0]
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
