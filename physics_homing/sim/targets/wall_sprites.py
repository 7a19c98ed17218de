"""Keeps a static box under each sprite of `track_walls`, or several under a mask."""

import copy
import importlib
from operator import attrgetter
from typing import Any

import pymunk

from ..._vec import length
from ..core import Core
from ..geometry.arena import Box, box_round, shifted
from ..geometry.pixels import pixels_of
from ..physics import target_bodies
from ..state.group import GroupState, Member
from ..state.target import TargetState
from . import sprite_bodies, sprites


def follow(core: Core) -> None:
    """While no wall has changed, this is one comparison of two lists for each group."""
    for group in core.groups:
        listed = group.listed
        if not group.is_walls or listed is None:
            continue
        read = _rect_and_image if group.hitbox == "mask" else attrgetter(_box_name(group))
        if group.fitted_to is None or not _are_unchanged(read, listed, group.fitted_to):
            fitted_to = []
            for sprite in listed:
                member = group.members[id(sprite)]
                before = member.fitted_to
                if before is None or not _are_unchanged(read, [sprite], [before]):
                    member = fit(core, group, member)
                fitted_to.append(member.fitted_to)
            group.fitted_to = fitted_to


def check_masks(core: Core, dt: float) -> None:
    """A game may dig into a mask in place. That is looked for where a missile is about to be."""
    for group in core.groups:
        if group.is_walls and group.hitbox == "mask" and group.listed and core.missiles:
            rects, near = [sprite.rect for sprite in group.listed], set()
            for missile in core.missiles.values():
                blast, traits = missile.traits.spec.blast, missile.traits
                reach = max(length(missile.velocity), missile.full_speed()) * dt + 2 * traits.radius
                box = box_round(
                    missile.position, missile.position, reach + (blast.radius if blast else 0)
                )
                for shift in core.scenery.shifts(box):
                    near.update(_overlapping(shifted(box, shift), rects))
            for index in sorted(near):
                fit(core, group, group.members[id(group.listed[index])])


def _overlapping(box: Box, rects: list[Any]) -> list[int]:
    """pygame compares rects in C. A sprite that has a mask has pygame."""
    area = importlib.import_module("pygame").Rect(
        box[:2], (box[2] - box[0] + 2, box[3] - box[1] + 2)
    )
    found: list[int] = area.collidelistall(rects)
    return found


def fit(core: Core, group: GroupState, member: Member) -> Member:
    """Boxes that only move stay the same shapes, so that a missile goes on ignoring them."""
    sprite, target = member.sprite, core.sources.get(id(member.sprite))
    if target is not None:
        sprite_bodies.set_wall(core, target, True)
        _set_pickable(core, target)
    is_scenery = target is None or not (target.alive or target.was_killed)
    boxes = _boxes_of(group, sprite) if is_scenery else []
    if len(boxes) != len(member.boxes):
        _take_out(core, member)
        shapes = tuple([core.walls.add_sprite_box(box) for box in boxes])
        member = group.members[id(sprite)] = Member(sprite, shapes)
    for shape, box in zip(member.boxes, boxes):  # noqa: B905
        if isinstance(shape, pymunk.Poly) and shape.space is not None and tuple(shape.bb) != box:
            target_bodies.set_box(shape, box)
            core.space.reindex_shape(shape)
            core.colliders.scenery_version += core.arena.wraps
    rect = copy.copy(getattr(sprite, _box_name(group), None))
    member.fitted_to = (rect, getattr(sprite, "image", None)) if group.hitbox == "mask" else rect
    return member


def remove(core: Core, member: Member) -> None:
    """It has left a group."""
    _take_out(core, member)
    target = core.sources.get(id(member.sprite))
    if target is not None:
        sprite_bodies.set_wall(core, target, False)
        _set_pickable(core, target)
        for group in core.groups:
            group.refit(member.sprite)


def _set_pickable(core: Core, target: TargetState) -> None:
    """A wall that breaks is picked only if the game has also tracked it as an enemy."""
    key, group = id(target.source), target.group
    is_pickable = group is None or any([not g.is_walls and key in g.members for g in core.groups])  # noqa: C419
    if is_pickable != target.is_pickable:
        target.is_pickable, core.bodies.changed[target.body] = is_pickable, None


def _take_out(core: Core, member: Member) -> None:
    for shape in member.boxes:
        core.edits.remove(shape)


def _boxes_of(group: GroupState, sprite: Any) -> list[Box]:
    (x, y), (width, height) = sprites.place_and_size(sprite, _box_name(group))
    corner = x - width / 2, y - height / 2
    if group.hitbox == "mask":
        return [shifted(box, corner) for box in pixels_of(sprite).boxes]
    return [shifted((0.0, 0.0, width, height), corner)] if width else []


def _box_name(group: GroupState) -> str:
    return "rect" if group.hitbox in ("mask", "circle") else group.hitbox


def _rect_and_image(sprite: Any) -> object:
    return sprite.rect, getattr(sprite, "image", None)


def _are_unchanged(read: Any, walls: list[Any], fitted_to: list[object]) -> bool:
    try:
        return list(map(read, walls)) == fitted_to
    except (AttributeError, ValueError):  # `fit` names a missing rect, and reads a numpy one
        return False
