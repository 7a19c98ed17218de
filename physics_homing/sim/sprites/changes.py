"""Before a step, takes in what the game has done to its sprites: moves, wounds, kills and heals."""

from numbers import Real
from typing import Any, Final

from ..._vec import ZERO, add, length, scaled, subtract
from ..hits import damage
from ..targets import lives
from ..targets.estimates import Observer
from . import reading, tracking, walls
from .group import Group
from .target import Roster, SpriteTarget, box_of

_CREEPING: Final = 1 / 16  # of its radius in a second; a slower wall that can break counts as still


def read_all(roster: Roster, observer: Observer | None) -> None:
    """This is the one loop over the sprites in a step. Between steps there is no `observer`."""
    update_groups(roster)
    movers = roster.core.movers
    for target in list(roster.targets.values()):
        group, terms, source = target.group, target.terms, target.source
        if not (target.alive and group is not None and group.is_pygame):
            _review(target, False)
        elif terms.health_name:
            health: Any = getattr(source, terms.health_name, None)
            if not _is_same_health(health, target.health):
                _review(target, False)
        if not target.alive and (target.removed or target.may_revive):
            continue
        edges = reading.edges_of(source, terms.box_name)
        if edges != target.edges or terms.has_mask:
            place, size = box_of(source, terms, edges)
            target.edges = edges
            if size != target.size:
                target.resize(size)
            if place != target.position:
                target.put(place)
        if observer is not None and observer.knows_is_still(target):
            continue
        if observer is not None and target.alive:
            _plan_move(target, observer)
        if target.mover is not None:
            movers.follow(target.mover, observer is not None)
    walls.follow(roster, 0.0 if observer is None else observer.dt)


def _is_same_health(found: Any, known: float) -> bool:
    if not (isinstance(found, int) or isinstance(found, float)):  # noqa: SIM101 - compiles better
        return False
    return known > 0 and found == known


def _plan_move(target: SpriteTarget, observer: Observer) -> None:
    """A sprite goes on at its estimated velocity. A wall travels to the place that it was put."""
    path, start, recent_move = target.path, target.last_position, target.longest_recent_move
    observer.see(target)
    velocity = target.velocity = path.velocity = target.estimate
    path.start = target.last_position = target.position
    path.move = velocity[0] * observer.dt, velocity[1] * observer.dt
    if target.is_wall:
        core, path.move = target.roster.core, ZERO
        if not walls.is_jump(core, target.position, start, target.size, recent_move):
            path.start = start
            path.move = scaled(subtract(target.position, start), 1 / max(core.steps_left, 1))
            target.last_position = add(start, path.move)
        if length(velocity) < _CREEPING * target.solid_radius:
            path.velocity = ZERO


def update_groups(roster: Roster) -> None:
    """All who leave go before any who join, since a sprite may move from one group to another."""
    roster.core.repair_copy()
    found = [(group, group.sprites()) for group in roster.groups]
    in_order = [_let_leavers_go(roster, group, sprites) for group, sprites in found]
    for (group, sprites), count in zip(found, in_order):  # noqa: B905
        if group.listed is None or count < len(sprites):
            # A sprite that has left another group is forgotten by this one too, and so is new.
            known = count if len(found) == 1 else 0
            tracking.admit_all(roster, group, sprites, known, False)
    for key in list(roster.untracked.awaited):
        tracking.welcome_back(roster, key)


def _let_leavers_go(roster: Roster, group: Group, sprites: list[Any]) -> int:
    """Returns how many of the first sprites are members, in the order in which they joined."""
    count, others = 0, []
    for member in group.members.values():
        if count < len(sprites) and sprites[count] is member.sprite:  # dataclasses may be equal
            count += 1
        else:
            others.append(id(member.sprite))
    present = set(map(id, sprites[count:])) if others else set()
    for key in others:
        if key not in present:
            let_go(roster, group, key)
    if group.listed is not None and len(group.listed) != len(sprites):
        group.listed = None
    return count


def let_go(roster: Roster, group: Group, key: int) -> None:
    member, target = group.members.get(key), roster.targets.get(key)
    if target is not None and target.group is group:
        _review(target, True)
        if not target.removed:
            return  # it waits to respawn
    if member is not None:
        group.forget(member.sprite)
        walls.remove(roster, member)


def _review(target: SpriteTarget, has_left: bool) -> None:
    """`has_left` says that its sprite is known to be out of its tracked group."""
    if not target.was_in_a_group:
        target.was_in_a_group = reading.is_in_a_group(target.source)
    if not target.alive:
        if not target.removed:
            _review_the_dead(target)
        return
    group, name = target.group, target.terms.health_name
    is_killed = (group is None or not group.is_pygame) and target.is_killed()
    has_left = has_left or (is_killed and group is None)
    if name and not has_left:
        target.health = target.read_health()
    elif name and isinstance(getattr(target.source, name, None), Real):  # any other is moot now
        target.health = float(getattr(target.source, name))
    if target.health <= 0:
        damage.kill(target.roster.core, target, None)
    elif has_left:
        target.drop()
    elif is_killed:  # and yet it stays in the game's list
        tracking.lie_dead(target)


def _review_the_dead(target: SpriteTarget) -> None:
    """A sprite that has been down and is up again begins a new life."""
    target.check_the_dead()
    if target.may_revive and not target.removed and not target.is_down():
        target.full_health = target.read_health() if target.terms.health_name else 0.0
        lives.begin_life(target.roster.core, target)
        target.roster.core.emit("Respawned", target.handle)
