"""Targets that the game moves: its bodies, and sprites or functions that the library follows."""

from collections.abc import Set
from numbers import Integral
from typing import Any

import pymunk

from ... import _checks as checks
from ...specs.target import TargetSpec
from ..core import Core
from ..geometry.pixels import check_mask
from ..physics import target_bodies
from ..physics.raw import properties
from ..physics.sweeping.colliders import fit_to_part
from ..state.group import GroupState, Member
from ..state.sprite_history import join_watch_for
from ..state.target import TARGET, TargetState
from . import lives, sprites


def track(core: Core, thing: Any, spec: TargetSpec, hitbox: str, health_name: str) -> TargetState:
    check_spec(spec)
    lives.check_room(core)
    if isinstance(thing, pymunk.Body | pymunk.Shape):
        if hitbox != "rect":
            raise ValueError("hitbox is for a sprite: a body is hit on its own shapes.")
        if health_name:
            raise ValueError("health is for a sprite: a body has the health of its spec.")
        if isinstance(thing, pymunk.Shape):
            return _track_shape(core, thing, spec)
        return _track_body(core, thing, spec)
    _check_source(thing, hitbox)
    reading = _Reading(thing, spec, hitbox, health_name)
    core.repair_copy()
    earlier = core.sources.get(id(thing))
    if earlier is not None and earlier.alive and not earlier.was_in_a_group:
        raise ValueError("body is already a target here: world.find(body) has it.")
    if earlier is not None:  # a pool may kill a sprite and use it again between two steps
        lives.remove(core, earlier)
    return _track_source(core, reading, spec, None, True)


def check_spec(spec: TargetSpec) -> None:
    if spec.motion is not None:
        raise ValueError("spec.motion must be None for a tracked body: the game moves that.")


def _check_source(thing: Any, hitbox: str) -> None:
    if hasattr(thing, "rect") and hitbox not in ("rect", "circle", "mask"):
        if not hasattr(thing, hitbox):
            raise ValueError(
                f'hitbox must name an attribute of {checks.brief(thing)}, or be "circle" or '
                f'"mask", not {hitbox!r}.' + checks.suggestion(hitbox, dir(thing))
            )
    elif not (
        hasattr(thing, "rect") or hasattr(thing, hitbox) or (callable(thing) and hitbox == "rect")
    ):
        raise TypeError(
            "body must be a pymunk.Body, an object with a rect, a pymunk.Shape, or a function that "
            f"returns a position, not {checks.brief(thing)}."
            + " For a group of sprites, call track_group." * hasattr(thing, "__iter__")
            + " A hitbox is for a sprite." * (hitbox != "rect")
        )


def find(core: Core, source: Any) -> TargetState | None:
    """A sprite that has just joined a tracked group is taken in now."""
    core.repair_copy()
    for group in [] if id(source) in core.sources or hasattr(source, "__len__") else core.groups:
        if id(source) not in group.members and group.holds(source):
            _admit(core, group, [source], False)
            group.listed = None
    return core.sources.get(id(source))


def _track_body(core: Core, body: pymunk.Body, spec: TargetSpec) -> TargetState:
    # A body that the game adds from a collision handler enters only when that step ends.
    if body.space is not core.space and not (body.space is None and core.edits.must_wait()):
        raise ValueError("body is not in this world's Space: call space.add(body, ...) first.")
    if core.target_of(body) is not None or core.missile_of(body) is not None:
        raise ValueError("body is already a target or a missile here: world.find(body) has it.")
    checks.pair_in("body.position", body)
    target = lives.new_target(core, TARGET, spec, body, None)
    target.source = body
    return lives.enrol(core, target)


def _track_shape(core: Core, shape: pymunk.Shape, spec: TargetSpec) -> TargetState:
    body = shape.body
    is_entering = shape.space is None and core.edits.must_wait()
    if body is None or not (shape.space is core.space or is_entering):
        raise ValueError("shape is not in this world's Space: call space.add(shape) first.")
    whole = core.target_of(body)
    if core.target_of(shape) or core.missile_of(body) or (whole and whole.shape is shape):
        raise ValueError("shape is already a target or a missile here: world.find(shape) has it.")
    if spec.respawn is not None and spec.respawn.area is not None:
        raise ValueError("spec.respawn.area must be None for a shape: it comes back where it is.")
    checks.pair_in("shape.body.position", body)
    target = lives.new_target(core, TARGET, spec, body, None)
    target.source = shape
    fit_to_part(target, shape)
    target.position = target.last_position = lives.aim_point_now(core, target)
    return lives.enrol(core, target)


def add_group(core: Core, group: GroupState) -> None:
    for other in core.groups:
        if other.sprites is group.sprites and other.is_walls == group.is_walls:
            raise ValueError("group is tracked already. Its new members are found by themselves.")
    core.repair_copy()
    admit_all(core, group, True)
    core.groups.append(group)


def admit_all(core: Core, group: GroupState, is_first_look: bool) -> None:
    """Take in a group's new members. If one is refused, none is taken.

    `is_first_look` is true in the game's own call to track them, and false for later joins.
    """
    found, members = list(group.sprites), group.members
    new = {id(sprite): sprite for sprite in found if id(sprite) not in members}
    _admit(core, group, list(new.values()), is_first_look)
    for index, sprite in enumerate([] if group.is_pygame else found):
        members[id(sprite)].index = index
    group.listed, group.fitted_to = found, None


def _admit(core: Core, group: GroupState, new: list[Any], is_first_look: bool) -> None:
    readings = [each for each in [_read_member(group, sprite) for sprite in new] if each]
    if isinstance(group.sprites, Set):  # its order differs from run to run
        readings.sort(key=lambda reading: reading.place)
    lives.check_room(core, sum([each.spec is not None for each in readings]))
    group.members.update({id(sprite): Member(sprite) for sprite in new})
    for reading in readings:
        spec = reading.spec
        if spec is not None and id(reading.source) not in core.sources:
            _track_source(core, reading, spec, group, is_first_look)
        for walls in core.groups:
            walls.refit(reading.source)


class _Reading:
    """What a sprite or a function shows as it is tracked. It raises if anything is wrong."""

    def __init__(self, source: Any, spec: TargetSpec | None, hitbox: str, health_name: str) -> None:
        self.source, self.spec, self.health_name = source, spec, health_name
        self.has_mask = hitbox == "mask"
        self.hitbox = "rect" if self.has_mask else hitbox
        if self.has_mask:
            check_mask(source)
        self.place, self.size = sprites.place_and_size(source, self.hitbox, self.has_mask)
        self.health = sprites.health_of(source, health_name) if health_name else 0.0


def _read_member(group: GroupState, sprite: Any) -> _Reading | None:
    spec = group.spec(sprite) if callable(group.spec) else group.spec
    if spec is None and not group.is_walls:  # it is left out, so it needs no rect
        return None
    if spec is not None:
        check_spec(checks.instance(f"the spec for {checks.brief(sprite)}", spec, TargetSpec))
    return _Reading(sprite, spec, group.hitbox, group.health_name)


def _track_source(
    core: Core, reading: _Reading, spec: TargetSpec, group: GroupState | None, is_first_look: bool
) -> TargetState:
    source, name = reading.source, reading.health_name
    body, shape = target_bodies.make_target(spec, core.target_group, True, reading.size, True)
    properties.set_position(body, reading.place)
    target = lives.new_target(core, TARGET, spec, body, shape)
    target.source, target.group, target.is_sprite = source, group, True
    target.hitbox, target.has_mask, target.size = reading.hitbox, reading.has_mask, reading.size
    target.health_name, target.full_health = name, max(reading.health, 0.0)
    target.has_whole_health = name != "" and isinstance(getattr(source, name), Integral)
    target.was_in_a_group = sprites.is_in_a_group(source)
    if group is None and not target.was_in_a_group:
        target.join_watch = join_watch_for(source)
    core.sources[id(source)] = target
    lives.enrol(core, target)
    # With no health, a newcomer was struck down since it joined. Any other was dead already.
    has_no_health = name != "" and reading.health <= 0
    if has_no_health and (is_first_look or core.former.find(source) is not None):
        lives.lie_dead(core, target)
    return target
