"""Targets that the game moves: its bodies, and sprites or functions that the library follows."""

from typing import Any

import pymunk

from ... import _checks as checks
from ..._vec import Vec, is_zero
from ...specs.target import TargetSpec
from ..core import Core
from ..physics import internals, target_bodies
from ..state.target import TARGET, TargetState
from . import lives, sprites


def track(world: Core, thing: Any, spec: TargetSpec, hitbox: str) -> TargetState:
    is_body = isinstance(thing, pymunk.Body | pymunk.Shape)
    if not (is_body or sprites.has_box(thing, hitbox) or (callable(thing) and hitbox == "rect")):
        if hitbox not in ("rect", "circle") and hasattr(thing, "rect"):
            raise ValueError(
                f'hitbox must name an attribute of the sprite, or be "circle", not {hitbox!r}.'
            )
        raise TypeError(
            "body must be a pymunk.Body, an object with a rect, a pymunk.Shape, or a function that "
            f"returns a position, not {checks.brief(thing)}."
            + " A hitbox is for a sprite."
            * (hitbox != "rect")
        )
    if is_body and hitbox != "rect":
        raise ValueError("hitbox is for a sprite: a body is hit on its own shapes.")
    if spec.motion is not None:
        raise ValueError("spec.motion must be None for a tracked body: the game moves that.")
    lives.check_room(world)
    if isinstance(thing, pymunk.Shape):
        return _track_shape(world, thing, spec)
    if is_body:
        return _track_body(world, thing, spec)
    return _track_source(world, thing, spec, hitbox)


def find(world: Core, source: Any) -> TargetState | None:
    world.repair_copy()
    target = world.sources.get(id(source))
    if target is None and not (
        hasattr(source, "rect") or hasattr(source, "alive") or callable(source)
    ):
        raise TypeError(
            f"body must be a Body, a Shape, a sprite or a function, not {checks.brief(source)}."
        )
    return target


def _track_body(world: Core, body: pymunk.Body, spec: TargetSpec) -> TargetState:
    # A body that the game adds from a collision handler enters only when that step ends.
    if body.space is not world.space and not (body.space is None and world.edits.must_wait()):
        raise ValueError("body is not in this world's Space: call space.add(body, ...) first.")
    if world.target_of(body) is not None or world.missile_of(body) is not None:
        raise ValueError("body is already a target or a missile here: world.find(body) has it.")
    checks.pair_in("body.position", body)
    target = lives.enrol(world, TARGET, spec, body, None)
    target.source = body
    return target


def _track_shape(world: Core, shape: pymunk.Shape, spec: TargetSpec) -> TargetState:
    body = shape.body
    is_entering = shape.space is None and world.edits.must_wait()
    if body is None or not (shape.space is world.space or is_entering):
        raise ValueError("shape is not in this world's Space: call space.add(shape) first.")
    whole = world.target_of(body)
    if world.target_of(shape) or world.missile_of(body) or (whole and whole.shape is shape):
        raise ValueError("shape is already a target or a missile here: world.find(shape) has it.")
    if spec.respawn is not None and spec.respawn.area is not None:
        raise ValueError("spec.respawn.area must be None for a shape: it comes back where it is.")
    checks.pair_in("shape.body.position", body)
    target = lives.enrol(world, TARGET, spec, body, None, shape)
    target.source = shape
    return target


def _track_source(world: Core, source: Any, spec: TargetSpec, hitbox: str) -> TargetState:
    place, size = sprites.place_and_size(source, hitbox)
    world.repair_copy()
    earlier = world.sources.get(id(source))
    if earlier is not None and not earlier.was_in_a_group:
        raise ValueError("body is already a target here: world.find(body) has it.")
    if earlier is not None:  # a pool may kill a sprite and use it again between two steps
        lives.remove(world, earlier)
    body, shape = target_bodies.make_target(spec, world.target_group, True, size)
    body.position = place
    target = world.sources[id(source)] = lives.enrol(world, TARGET, spec, body, shape)
    target.followed, target.was_in_a_group = True, sprites.is_in_a_group(source)
    target.source, target.hitbox, target.size = source, hitbox, size
    return target


def follow_sources(world: Core) -> None:
    """Put each sprite's body where the sprite is, and remove the sprites that were killed."""
    killed: list[TargetState] = []
    for target in list(world.sources.values()):
        source = target.source
        is_grouped = sprites.is_in_a_group(source)
        if target.was_in_a_group and not is_grouped:
            killed.append(target)
            continue
        place, size = sprites.place_and_size(source, target.hitbox)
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
