"""Keeps a box under each sprite of `track_walls`, or several under a mask.

A still wall's boxes are static. A wall that moves gets a kinematic body, which travels from the
old place to the new one over the steps of a frame, so that nothing can pass through it.
"""

import copy
from operator import attrgetter, methodcaller
from typing import Any, Final

from ..._vec import ZERO, Vec, add, add_scaled, distance, length, scaled, subtract
from ..core import Core
from ..geometry.arena import Box, box_round, shifted
from ..physics import target_bodies
from ..physics.parts import MovingWall
from ..physics.raw import properties
from ..targets.estimates import JUMP
from . import pixels, reading
from .group import Group, Member
from .target import Roster, SpriteTarget

_REST: Final = 0.25  # s without a move, after which a wall is static again
_LOOKS_IN_ARCADE: Final = attrgetter("position", "size", "angle", "hit_box")  # `rect` is slow there
_ROUNDING: Final = 1e-4  # of its size; a smaller move comes from scrolling by fractions
_ITSELF: Final = methodcaller("copy")
_RECT_AND_IMAGE: Final = attrgetter("rect", "image")


def follow(roster: Roster, dt: float) -> None:
    """While no wall has changed, this is one comparison of two lists for each group. Between
    steps, `dt` is 0."""
    for group in roster.groups:
        listed = group.listed
        if not group.is_walls or not listed:
            continue
        read = _reader(group, listed[0])
        if not _are_unchanged(read, listed, group.fitted_to):
            fitted_to = []
            for sprite in listed:
                member = group.members[id(sprite)]
                if not _are_unchanged(read, [sprite], [member.fitted_to]):
                    member = fit(roster, group, member)
                fitted_to.append(member.fitted_to)
            group.fitted_to = fitted_to
        for key in list(group.moving) if dt else []:
            _drive(roster.core, group, key, dt)


def check_masks(roster: Roster, dt: float) -> None:
    """A game may dig into a mask in place. That is looked for where a missile is about to be."""
    core = roster.core
    for group in roster.groups:
        if group.is_walls and group.terms.has_mask and group.listed and core.missiles:
            rects, near = [sprite.rect for sprite in group.listed], set()
            for missile in core.missiles.values():
                blast, traits = missile.traits.spec.blast, missile.traits
                reach = max(length(missile.velocity), missile.full_speed()) * dt + 2 * traits.radius
                reach += 1 + (blast.radius if blast else 0)
                box = box_round(missile.position, missile.position, reach)
                for shift in core.scenery.shifts(box):
                    area = type(rects[0])(shifted(box, shift)[:2], (2 * reach, 2 * reach))
                    near.update(area.collidelistall(rects))
            for index in sorted(near):
                fit(roster, group, group.members[id(group.listed[index])])


def fit(roster: Roster, group: Group, member: Member) -> Member:
    """Boxes that stay, or only move, remain the same shapes, so that a missile can ignore them."""
    core, sprite, target = roster.core, member.sprite, roster.targets.get(id(member.sprite))
    if target is not None:
        _make_wall(roster, target, True)
    corner, size = _corner_and_size(core, group, member)
    if not member.boxes:
        member = member.changed({}, corner)
    elif corner != member.corner:
        group.moving[id(sprite)] = None
    is_scenery = target is None or not (target.alive or target.was_killed)
    columns = pixels.columns_of(sprite) if is_scenery and group.terms.has_mask else ()
    wanted: list[Box] = [(0.0, 0.0, size[0], size[1])] if is_scenery and size[0] else []
    old = list(member.boxes)
    if group.terms.has_mask:  # only the columns that have changed are looked at
        same = {n for n, (a, b) in enumerate(zip(columns, member.columns)) if a == b}  # noqa: B905
        wanted = [
            b for n, it in enumerate(columns) if n not in same for b in pixels.boxes_in(it, n)
        ]
        old = [box for box in old if int(box[0]) // pixels.COLUMN_WIDTH not in same]
    if set(old) != set(wanted):
        member = _swap_boxes(core, member, old, wanted)
    recent_move = 0.0 if core.is_due(member.moved_at + _REST) else member.recent_move
    if member.boxes and is_jump(core, corner, member.corner, size, recent_move):
        # If its next move is as long, then it is only fast.
        recent_move = length(subtract(corner, member.corner)) / max(core.steps_left, 1) / 2
        member = member.changed(member.boxes, corner)
        member.recent_move, member.moved_at = recent_move, core.time
        place(core, member)
    member.columns, group.members[id(sprite)] = columns, member
    member.fitted_to = _copy_of_looks(_reader(group, sprite), sprite)
    return member


def remove(roster: Roster, member: Member) -> None:
    """It has left a group."""
    _swap_boxes(roster.core, member, list(member.boxes), [])
    target = roster.targets.get(id(member.sprite))
    if target is not None:
        _make_wall(roster, target, False)
        for group in roster.groups:
            group.refit(member.sprite)


def expect_scroll(group: Group, offset: Vec, has_wrapped: bool) -> None:
    """A wall that scrolls too will look unchanged. Any other wall is fitted again."""
    is_whole = offset[0].is_integer() and offset[1].is_integer()
    for member in group.members.values() if group.is_walls else []:
        looks = member.fitted_to
        box: Any = looks[0] if type(looks) is tuple else looks
        if hasattr(box, "move_ip") and not has_wrapped and (is_whole or type(box.x) is float):
            box.move_ip(offset)
        else:
            member.fitted_to = group.fitted_to = None


def is_jump(core: Core, goal: Vec, start: Vec, size: Vec, recent_move: float) -> bool:
    """Whether a wall has been put elsewhere, and has not travelled there."""
    way = length(subtract(goal, start))
    return way >= max(size) and way > JUMP * recent_move * max(core.steps_left, 1)


def place(core: Core, member: Member) -> None:
    """Put its boxes where it says, on the body that suits it."""
    shapes = list(member.boxes.values())
    body = MovingWall() if member.is_moving and shapes else core.walls.box_body
    if isinstance(body, MovingWall):
        properties.set_position(body, add(member.corner, core.scroll))
    for box, shape in member.boxes.items():
        core.walls.take_out(shape)
        shape.body = body
        target_bodies.set_box(shape, _on_body(member, box))
    for shape in shapes:
        core.walls.add(shape)


def _drive(core: Core, group: Group, key: int, dt: float) -> None:
    old = group.members.get(key)
    if old is None or not old.boxes:
        del group.moving[key]
        return
    goal, steps = _corner_and_size(core, group, old)[0], max(core.steps_left, 1)
    move = scaled(subtract(goal, old.corner), 1 / steps)
    member = group.members[key] = old.changed(old.boxes, old.corner)
    member.fitted_to = old.fitted_to
    if move != ZERO:
        member.recent_move, member.moved_at, member.is_moving = length(move), core.time, True
    elif not old.is_moving or core.is_due(old.moved_at + _REST):
        member.is_moving = False
        del group.moving[key]
    if member.is_moving != old.is_moving:
        place(core, member)
    body = next(iter(member.boxes.values())).body
    if isinstance(body, MovingWall):
        properties.set_position(body, add(old.corner, core.scroll))
        properties.set_velocity(body, scaled(move, 1 / dt))
        member.corner = goal if steps == 1 else add(old.corner, move)


def _swap_boxes(core: Core, old: Member, before: list[Box], after: list[Box]) -> Member:
    member = old.changed(old.boxes.copy(), old.corner)
    for box in set(before).difference(after):
        core.walls.take_out(member.boxes.pop(box))
    for box in after:
        if box not in member.boxes:
            member.boxes[box] = core.walls.add_sprite_box(_on_body(member, box))
    if member.is_moving:
        place(core, member)
    return member


def _on_body(member: Member, box: Box) -> Box:
    return box if member.is_moving else shifted(box, member.corner)


def _make_wall(roster: Roster, target: SpriteTarget, is_wall: bool) -> None:
    """A wall that breaks is picked only if the game has also tracked it as an enemy."""
    target.set_wall(is_wall)
    is_pickable = target.group is None
    for group in roster.groups:
        is_pickable = is_pickable or (not group.is_walls and id(target.source) in group.members)
    if is_pickable != target.is_pickable:
        target.is_pickable, roster.core.bodies.changed[target.body] = is_pickable, None


def _corner_and_size(core: Core, group: Group, member: Member) -> tuple[Vec, Vec]:
    name, sprite = group.terms.box_name, member.sprite
    centre, size = reading.place_and_size(sprite, name, reading.edges_of(sprite, name))
    corner = subtract(add_scaled(centre, size, -0.5), core.scroll)
    is_still = distance(corner, member.corner) < _ROUNDING * max(size)
    return member.corner if is_still else corner, size


def _reader(group: Group, sprite: Any) -> Any:
    """A function whose result changes if such a wall does."""
    name = group.terms.box_name
    if reading.is_arcade(sprite):
        return _LOOKS_IN_ARCADE
    if hasattr(sprite, "move_ip"):  # it is a Rect itself
        return _ITSELF
    if not hasattr(getattr(sprite, name, None), "topleft"):
        return lambda each: reading.edges_of(each, name)
    return (
        _RECT_AND_IMAGE if group.terms.has_mask and hasattr(sprite, "image") else attrgetter(name)
    )


def _copy_of_looks(read: Any, sprite: Any) -> object:
    looks = read(sprite)
    return (copy.copy(looks[0]), looks[1]) if read is _RECT_AND_IMAGE else copy.copy(looks)


def _are_unchanged(read: Any, walls: list[Any], fitted_to: object) -> bool:
    try:
        return list(map(read, walls)) == fitted_to
    except (AttributeError, TypeError, ValueError):  # `fit` says what is wrong
        return False
