"""What a save holds of the sprites, and how a restore or a load puts that back.

Their rects are the game's to restore. The next step takes any difference for a move.
"""

from typing import NamedTuple

from ..._vec import Vec
from . import reading, walls
from .group import Group, Member
from .history import UntrackedSprites
from .target import SAVED_SPRITE_FIELDS, Roster, SpriteTarget


class SavedSprite(NamedTuple):
    place: Vec
    size: Vec
    flags: tuple[bool, ...]  # the values of `SAVED_SPRITE_FIELDS`
    health: float | None  # what its own attribute holds
    is_out: bool  # the library has killed it, and the game has not put it back


def saved_sprite(target: SpriteTarget) -> SavedSprite:
    has_health = target.terms.health_name and not target.removed
    return SavedSprite(
        target.position,
        target.size,
        tuple([getattr(target, name) for name in SAVED_SPRITE_FIELDS]),
        target.read_health() if has_health else None,
        target.was_killed and target.has_left(),
    )


class SavedRoster:
    """`sprites` also gets the removed targets that a missile or a launcher still refers to."""

    def __init__(self, roster: Roster) -> None:
        self.targets = roster.targets.copy()
        self.groups = {group: group.members.copy() for group in roster.groups}
        self.listed = {group: group.sprites() for group in roster.groups}
        self.untracked = tuple(roster.untracked.all.values())
        self.sprites: dict[SpriteTarget, SavedSprite] = {}

    def take_out_the_dead(self, roster: Roster, targets_made: int) -> None:
        """Before a restore. An earlier one may have brought back a sprite that this save lacks."""
        for key, target in roster.targets.items():
            if target.serial < targets_made and self.targets.get(key) is not target:
                reading.set_membership(target.source, target.old_groups, False)
                target.was_killed = bool(target.old_groups)

    def restore(self, roster: Roster) -> None:
        """Call it once the targets have their saved fields, and the walls are back."""
        earlier = {id(each): None for group in roster.groups for each in group.members.values()}
        roster.targets, roster.groups, roster.dying = self.targets.copy(), list(self.groups), {}
        roster.untracked = UntrackedSprites(self.untracked)
        for target, saved in self.sprites.items():
            is_tracked = self.targets.get(id(target.source)) is target
            if is_tracked and (target.was_killed or saved.is_out):
                change = reading.set_membership, target.source, target.old_groups, not saved.is_out
                roster.core.outbox.call_or(None, *change)
            restore_sprite(target, saved)
        for group, members in self.groups.items():
            group.members, group.listed = members.copy(), None
            for member in members.values() if group.is_walls else []:
                member.fitted_to = member.fitted_to if roster.core.scroll == (0, 0) else None
                if id(member) not in earlier:
                    restore_wall(roster, group, member)


def restore_sprite(target: SpriteTarget, saved: SavedSprite) -> None:
    core, target.edges = target.roster.core, reading.UNREAD
    for index, name in enumerate(SAVED_SPRITE_FIELDS):
        setattr(target, name, saved.flags[index])
    if saved.size != target.size:
        target.resize(saved.size)
    target.put(saved.place)
    target.path.start, target.path.move = saved.place, (0.0, 0.0)
    target.velocity = target.path.velocity = target.estimate
    if target.alive:
        core.bodies.state_of[target.body] = target.path
    if not (target.alive and target.mover):
        core.bodies.changed[target.body] = None
    target.update_body()
    if target.kill_is_due:
        target.roster.dying[target] = None
    if saved.health is not None:
        core.outbox.call_or(None, target.write_health, saved.health)


def restore_wall(roster: Roster, group: Group, member: Member) -> None:
    member.fitted_to, member.columns = None, ()
    group.moving[id(member.sprite)] = None
    walls.place(roster.core, member)
