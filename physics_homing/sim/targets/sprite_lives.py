"""What a target's life does to its sprite: it writes the health, kills it and brings it back.

These functions run the game's code.
"""

from typing import Final

from ..core import Core
from ..state.target import TargetState
from . import lives, sprites

# Health below this share of the damage is none, so ten hits of 0.1 kill, whatever the rounding.
HEALTH_SLACK: Final = 1e-9


def is_killed(target: TargetState) -> bool:
    """Whether the sprite was in a pygame group, and is now in none."""
    watch = target.join_watch
    has_joined = target.was_in_a_group or (watch is not None and watch.has_joined)
    return has_joined and not sprites.is_in_a_group(target.source)


def has_left(target: TargetState) -> bool:
    """Whether the sprite has left its tracked group. With none: whether it has been killed."""
    return is_killed(target) if target.group is None else not target.group.holds(target.source)


def is_gone(target: TargetState) -> bool:
    return is_killed(target) or has_left(target)


def read_health(target: TargetState) -> float:
    """The sprite's own health, if it has one."""
    name = target.health_name
    return sprites.health_of(target.source, name) if name else target.health


def write_health(target: TargetState, health: float) -> None:
    """Only a change is written, since a property of the game's may flash or play a sound."""
    name = target.health_name
    if name and getattr(target.source, name, None) != health:
        is_whole = target.has_whole_health and health.is_integer()
        setattr(target.source, name, int(health) if is_whole else health)


def take_health(target: TargetState, amount: float) -> None:
    """The health is read back, since a property of the game's may refuse the change."""
    left = read_health(target) - amount
    write_health(target, left if left > amount * HEALTH_SLACK else 0.0)
    target.health = read_health(target)


def die(core: Core, target: TargetState) -> None:
    """After its life has ended."""
    sprite, group = target.source, target.group
    write_health(target, min(read_health(target), 0.0))
    if group is not None and group.kills and hasattr(sprite, "kill") and not is_gone(target):
        target.was_killed, target.old_groups = True, (*sprites.groups_of(sprite), group.sprites)
        sprites.kill(sprite)
    check_the_dead(core, target)


def check_the_dead(core: Core, target: TargetState) -> None:
    """A dead sprite that leaves is forgotten, unless the library took it out until its respawn."""
    if has_left(target) and not (target.was_killed and target.spec.respawn is not None):
        drop(core, target)
    elif is_down(target):
        target.may_revive = True


def is_down(target: TargetState) -> bool:
    return is_gone(target) or (target.health_name != "" and read_health(target) <= 0)


def drop(core: Core, target: TargetState) -> None:
    """Its sprite has left. If another tracked group holds the sprite, it becomes a target anew."""
    lives.remove(core, target)
    for group in core.groups:
        if group is target.group or not group.is_walls:
            group.forget(target.source)


def come_back(target: TargetState) -> None:
    """Before a respawn."""
    write_health(target, target.full_health)
    if target.was_killed:
        sprites.set_membership(target.source, target.old_groups, True)
