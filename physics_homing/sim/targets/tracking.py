"""Targets that the game moves: its bodies, and sprites or functions that the library follows."""

from typing import Any, Final

import pymunk

from ... import _checks as checks
from ..._vec import ZERO, Vec, is_zero
from ...specs.target import TargetSpec
from ..core import Core
from ..physics import internals, target_bodies
from ..state.target import TARGET, TargetState
from . import lives

_NO_RECT: Final = object()
_LARGEST: Final = 1e9


def track(world: Core, thing: Any, spec: TargetSpec) -> TargetState:
    is_body = isinstance(thing, pymunk.Body)
    if not (is_body or hasattr(thing, "rect") or callable(thing)):
        raise TypeError(
            "body must be a pymunk.Body, an object with a rect, or a function that returns a "
            f"position, not {checks.brief(thing)}."
        )
    if spec.motion is not None:
        raise ValueError("spec.motion must be None for a tracked body: the game moves that.")
    lives.check_room(world)
    target = _track_body(world, thing, spec) if is_body else _track_source(world, thing, spec)
    target.source = thing
    return target


def _track_body(world: Core, body: pymunk.Body, spec: TargetSpec) -> TargetState:
    # A body that the game adds from a collision handler enters only when that step ends.
    if body.space is not world.space and not (body.space is None and world.edits.must_wait()):
        raise ValueError("body is not in this world's Space: call space.add(body, ...) first.")
    if world.target_of(body) is not None or world.missile_of(body) is not None:
        raise ValueError("body is already a target or a missile here: world.find(body) has it.")
    checks.pair("body.position", body.position)
    return lives.enrol(world, TARGET, spec, body, None)


def _track_source(world: Core, source: Any, spec: TargetSpec) -> TargetState:
    world.repair_copy()
    if id(source) in world.sources:
        raise ValueError("body is already a target here: look for it among the targets' `source`.")
    place, size = _place_and_size(source)
    body, shape = target_bodies.make_target(spec, world.target_group, True, size)
    body.position = place
    target = world.sources[id(source)] = lives.enrol(world, TARGET, spec, body, shape)
    target.followed, target.was_in_a_group = True, is_in_a_group(source)
    target.size = size
    return target


def follow_sources(world: Core) -> None:
    """Put each sprite's body where the sprite is, and remove the sprites that were killed."""
    killed: list[TargetState] = []
    for target in list(world.sources.values()):
        source = target.source
        is_grouped = is_in_a_group(source)
        if target.was_in_a_group and not is_grouped:
            killed.append(target)
            continue
        place, size = _place_and_size(source)
        target.was_in_a_group = is_grouped
        if size != target.size:
            set_size(world, target, size)
        internals.set_position(target.body, place)
    for target in killed:
        lives.remove(world, target)


def set_size(world: Core, target: TargetState, size: Vec) -> None:
    """Fit a sprite's shape to its rect. An empty rect is hit as a circle of the spec's radius."""
    target.size, old, world.bodies.changed[target.body] = size, target.shape, None
    if isinstance(old, pymunk.Poly) and not is_zero(size):
        target_bodies.resize_box(old, size)
    elif old is not None and (isinstance(old, pymunk.Poly) or not is_zero(size)):
        new = target.shape = target_bodies.make_shape(target.body, target.spec.radius, size)
        new.sensor, new.filter, new.collision_type = old.sensor, old.filter, old.collision_type
        if old.space is not None:
            world.edits.remove(old)
            world.edits.add(new)
        old.body = None


def hold_sources(world: Core) -> None:
    """After a step the sprites have not moved, so their bodies go back to them."""
    for target in world.sources.values():
        if target.present and target.velocity != (0.0, 0.0):
            internals.set_position(target.body, target.position)


def move_source(source: Any, place: Vec) -> None:
    """A respawn moves a sprite. A function's position is the game's alone to change."""
    if hasattr(source, "rect") and hasattr(source.rect, "center"):
        is_whole = isinstance(source.rect.left, int)
        source.rect.center = (round(place[0]), round(place[1])) if is_whole else place


def is_in_a_group(source: Any) -> bool:
    alive = getattr(source, "alive", None)
    return bool(alive()) if callable(alive) else False


def _place_and_size(source: Any) -> tuple[Vec, Vec]:
    """The size is zero for a function."""
    rect: Any = getattr(source, "rect", _NO_RECT)
    if rect is _NO_RECT:
        return checks.pair("the position that a tracked function returned", source()), ZERO
    try:
        sides = (rect.left, rect.top, rect.width, rect.height) if hasattr(rect, "left") else rect
        left, top, width, height = sides
        size = float(width), float(height)
        x, y = float(left) + size[0] / 2, float(top) + size[1] / 2
    except (AttributeError, OverflowError, TypeError, ValueError):
        raise TypeError(
            f"a tracked sprite's rect must be a pygame.Rect, not {checks.brief(rect)}."
        ) from None
    if not (abs(x) + abs(y) <= _LARGEST and 0 <= size[0] <= _LARGEST and 0 <= size[1] <= _LARGEST):
        checks.pair("rect", (x, y))
        checks.number("rect.width", size[0], 0)
        checks.number("rect.height", size[1], 0)
    return (x, y), size if size[0] and size[1] else (0.0, 0.0)
