"""Before a step, takes in what the game has done to its sprites: moves, wounds, kills and heals."""

import operator
from numbers import Real
from typing import Any

from ..core import Core
from ..hits import damage
from ..state.group import GroupState
from ..state.target import TargetState
from . import lives, sprite_bodies, sprite_lives, sprites, tracking, wall_sprites


def follow_sources(core: Core) -> None:
    update_groups(core)
    for target in list(core.sources.values()):
        group, name = target.group, target.health_name
        is_plain_member = target.alive and group is not None and group.is_pygame
        if not is_plain_member or (name and _has_new_health(target)):
            _review(core, target, False)
        if not target.alive and (target.removed or target.may_revive):
            continue
        place, size = sprites.place_and_size(target.source, target.hitbox, target.has_mask)
        if size != target.size:
            sprite_bodies.set_size(core, target, size)
        if place != target.position:
            sprite_bodies.put(core, target, place)
    wall_sprites.follow(core)


def _has_new_health(target: TargetState) -> bool:
    health: Any = getattr(target.source, target.health_name, None)
    if type(health) is not int and type(health) is not float:
        return True
    return bool(health != target.health or target.health <= 0)


def look_between_steps(core: Core) -> None:
    """For a query: a sprite counts from the moment that it joins its group."""
    if core.groups and not (core.edits.must_wait() or core.outbox.calls_under_way):
        core.outbox.call(update_groups, core)
        core.outbox.call(wall_sprites.follow, core)


def update_groups(core: Core) -> None:
    """All who leave go before any who join, since a sprite may move from one group to another."""
    core.repair_copy()
    for group in core.groups:
        found, listed = list(group.sprites), group.listed
        if listed is None or not _are_same(found, listed):
            group.listed = None
            for key in _missing(group, found):
                _let_go(core, group, key)
    for group in list(core.groups):
        if group.listed is None:
            tracking.admit_all(core, group, False)


def _are_same(first: list[object], second: list[object]) -> bool:
    """By identity, since sprites may be dataclasses, which are equal by value."""
    return len(first) == len(second) and all(map(operator.is_, first, second))


def _missing(group: GroupState, found: list[object]) -> list[int]:
    missing = group.members.keys() - map(id, found)
    return [key for key in group.members if key in missing] if missing else []


def _let_go(core: Core, group: GroupState, key: int) -> None:
    member, target = group.members.get(key), core.sources.get(key)
    if target is not None and target.group is group:
        _review(core, target, True)
        if not target.removed:
            return  # it waits to respawn
    if member is not None:
        group.forget(member.sprite)
        wall_sprites.remove(core, member)


def _review(core: Core, target: TargetState, has_left: bool) -> None:
    """`has_left` says that its sprite is known to be out of its tracked group."""
    if not target.was_in_a_group:
        target.was_in_a_group = sprites.is_in_a_group(target.source)
    if not target.alive:
        if not target.removed:
            _review_the_dead(core, target)
        return
    group, name = target.group, target.health_name
    is_killed = (group is None or not group.is_pygame) and sprite_lives.is_killed(target)
    has_left = has_left or (is_killed and group is None)
    if name and not has_left:
        target.health = sprites.health_of(target.source, name)
    elif name and isinstance(getattr(target.source, name, None), Real):  # any other is moot now
        target.health = float(getattr(target.source, name))
    if target.health <= 0:
        damage.kill(core, target, None)
    elif has_left:
        sprite_lives.drop(core, target)
    elif is_killed:  # and yet it stays in the game's list
        lives.lie_dead(core, target)


def _review_the_dead(core: Core, target: TargetState) -> None:
    """A sprite that has been down and is up again begins a new life."""
    sprite_lives.check_the_dead(core, target)
    if target.may_revive and not target.removed and not sprite_lives.is_down(target):
        target.full_health = sprite_lives.read_health(target) if target.health_name else 0.0
        lives.begin_life(core, target)
        core.emit("Respawned", target.handle)
