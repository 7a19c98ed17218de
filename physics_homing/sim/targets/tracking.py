"""Targets that the game moves: its bodies, and sprites or functions that the library follows."""

from typing import Any

import pymunk

from ... import _checks as checks
from ..._vec import ZERO, Vec, add_scaled, is_zero
from ...specs.target import TargetSpec
from ..core import Core
from ..physics import internals, target_bodies
from ..state.target import TARGET, TargetState
from . import lives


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
    target.size = target.box_size = size
    return target


def follow_sources(world: Core) -> None:
    """Put each sprite's body where the sprite is, and remove the sprites that were killed."""
    killed: list[TargetState] = []
    found: list[tuple[TargetState, bool, Vec, Vec]] = []
    for target in list(world.sources.values()):  # all are read first, since any may be refused
        is_grouped = is_in_a_group(target.source)
        if target.was_in_a_group and not is_grouped:
            killed.append(target)
        else:
            place, size = _place_and_size(target.source)
            found.append((target, is_grouped, place, size))
    for target in killed:
        lives.remove(world, target)
    for target, is_grouped, place, size in found:
        target.was_in_a_group, target.size = is_grouped, size
        if size != target.box_size and not is_zero(size) and isinstance(target.shape, pymunk.Poly):
            target_bodies.resize_box(target.shape, size)
            target.box_size, world.bodies.changed[target.body] = size, None
        internals.set_position(target.body, place)


def hold_sources(world: Core) -> None:
    """After a step the sprites have not moved, so their bodies go back to them."""
    for target in world.sources.values():
        if target.present and not is_zero(target.velocity):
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
    if not hasattr(source, "rect"):
        return checks.pair("the position that a tracked function returned", source()), ZERO
    rect = source.rect
    if hasattr(rect, "bottomright"):
        rect = rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top
    left, top, width, height = checks.items("a tracked sprite's rect", rect, 4, "a pygame.Rect")
    size = checks.number("rect.width", width, 0), checks.number("rect.height", height, 0)
    return add_scaled(
        checks.pair("rect", (left, top)), size, 0.5
    ), size if width and height else ZERO
