"""Builds the sprites' part of a world from a document."""

from collections.abc import Callable
from typing import Any

import pymunk

from ... import _checks as checks
from ..._vec import ZERO, Vec, subtract
from ...specs.target import TargetSpec
from ..geometry.arena import shifted
from ..sprites import reading, saving, tracking
from ..sprites.group import Member, Terms
from ..sprites.history import join_watch_for
from ..sprites.target import SAVED_SPRITE_FIELDS, Roster, SpriteTarget
from . import schema
from .decoder import Decoder, KilledSprite


class SpriteReader:
    """Only `finish` changes the game's sprites."""

    def __init__(self, roster: Roster, decoder: Decoder, find: Callable[..., Any]) -> None:
        self._roster, self._decoder, self._find = roster, decoder, find
        self._rows: dict[SpriteTarget, schema.Target] = {}

    def add_group(self, row: schema.Group, spec: Any) -> None:
        terms = _terms(row.hitbox, row.health_name, row.kills, self._find(row.on_hit))
        group = tracking.checked_group(self._find(row.sprites), spec, terms, row.is_walls)
        self._roster.groups.append(group)
        for index, (key, shape_keys) in enumerate(row.members):
            member = group.members[id(self._find(key))] = Member(self._find(key))
            shapes = [self._find(each, pymunk.Poly) for each in shape_keys]
            if row.walls:
                boxes, member.corner, member.recent_move, member.moved_at, member.is_moving = (
                    row.walls[index]
                )
            else:  # format 3 has only the shapes
                places: list[Any] = [tuple(shape.cache_bb()) for shape in shapes]
                member.corner = min(places, default=ZERO)[:2]
                boxes = [shifted(box, subtract(ZERO, member.corner)) for box in places]
            member.boxes = dict(zip(boxes, shapes, strict=True))
            for shape in shapes:
                vars(shape)["is_under_sprite"] = True

    def add_untracked(self, row: schema.Untracked) -> None:
        terms = None
        if row.terms is not None:
            spec, on_hit = self._decoder.decode([row.spec, row.terms[3]])
            terms = checks.instance("a spec", spec, TargetSpec), _terms(*row.terms[:3], on_hit)
        self._roster.untracked.add(self._decoder.decode(row.sprite), row.serial, row.team, terms)

    def target(self, row: schema.Target, source: Any, spec: TargetSpec, place: Vec) -> SpriteTarget:
        group = None if row.group is None else self._roster.groups[row.group]
        hitbox = "mask" if row.has_mask else row.hitbox
        terms = _terms(hitbox, row.health_name, bool(row.kills), self._find(row.on_hit))
        size = row.size if min(row.size) > 0 else ZERO
        target = SpriteTarget(
            self._roster, source, spec, group.terms if group else terms, place, size
        )
        target.group, target.has_whole_health, self._rows[target] = group, row.has_whole_health, row
        target.old_groups = tuple((self._decoder.named(name), None) for name in row.old_groups)
        return target

    def finish(self) -> None:
        for target, row in self._rows.items():
            flags, sprite = tuple(getattr(row, name) for name in SAVED_SPRITE_FIELDS), target.source
            is_out = row.was_killed if row.is_out is None else row.is_out
            saved = saving.SavedSprite(
                target.position, target.size, flags, row.sprite_health, is_out
            )
            saving.restore_sprite(target, saved)
            if target.was_killed and not target.removed:
                target.old_groups = (*target.groups_now(), *target.old_groups)
                reading.set_membership(sprite, tuple(reading.groups_of(sprite) * is_out), False)
            elif target.group is None and not target.was_in_a_group:
                target.was_in_a_group = isinstance(sprite, KilledSprite)
                target.join_watch = join_watch_for(sprite)
        for group in self._roster.groups:
            for member in group.members.values() if group.is_walls else ():
                saving.restore_wall(self._roster, group, member)


def _terms(hitbox: str, health_name: str, kills: bool, on_hit: Any) -> Terms:
    return tracking.checked_terms(hitbox, health_name or None, kills, on_hit)
