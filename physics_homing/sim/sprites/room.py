"""The questions that the rest of the core asks about sprites. It holds this as `core.sprites`.

Sweeps, blasts and seekers need not ask: they find a sprite in the grids of `physics.sweeping`, as
they find any moving shape, and `SpriteTarget` answers for itself.
"""

import contextlib
import copyreg
import operator
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ... import _checks as checks
from ..._vec import ZERO, Vec, add
from ...specs.target import TargetSpec
from ..core import Core
from ..handles.target import state_of
from ..state.target import TARGET
from ..targets import lives
from ..targets.estimates import Observer
from . import changes, reading, tracking, walls
from .target import Roster, SpriteTarget


@dataclass
class HitCall:
    """One call of a sprite's `on_hit` function, for the missile of an event."""

    function: Any
    sprite: Any
    has_left: Callable[[], bool]  # whether the game has killed the sprite or taken it out
    event: Any
    amount: float = 0.0
    direct: bool = False


class Room:
    def __init__(self, core: Core) -> None:
        self.roster = Roster(core)
        self._walls: dict[Any, Any] = {}  # by shape: its group and sprite; made anew on a miss

    def read(self, observer: Observer | None = None) -> None:
        """Take in what has changed, before a step."""
        if self.roster.targets or self.roster.groups or self.roster.untracked.awaited:
            self.roster.core.outbox.call(changes.read_all, self.roster, observer)

    def check_masks(self, dt: float) -> None:
        walls.check_masks(self.roster, dt)

    def look(self) -> None:
        """For a query between steps: a sprite counts from the moment that it joins its group."""
        core = self.roster.core
        if self.roster.groups and not (core.edits.must_wait() or core.outbox.calls_under_way):
            core.outbox.call(changes.update_groups, self.roster)
            core.outbox.call(walls.follow, self.roster, 0.0)

    def begin_frame(self) -> None:
        """The game's own code has had a frame in which to see its dead."""
        for target in list(self.roster.dying):
            del self.roster.dying[target]
            self.roster.core.outbox.call(target.kill_if_due)

    def after_callbacks(self, dead: list[Any]) -> None:
        """A callback may have killed a dead sprite, which a pool may use again before any step."""
        for source in dead:
            target = self.roster.targets.get(id(source))
            if target is not None and target.group is not None and not target.alive:
                self.roster.core.outbox.call_or(None, target.check_the_dead)

    def hits_in(self, events: list[Any]) -> list[HitCall]:
        """The calls of `on_hit` that these events ask for. A direct hit and its blast are one."""
        calls: dict[tuple[int, Any], HitCall] = {}
        for event in events:
            kind = type(event).__name__
            if kind in ("Hit", "Damaged") and (call := self._call_for(event)) is not None:
                call = calls.setdefault((id(call.sprite), event.missile or id(event)), call)
                call.amount += event.amount if kind == "Damaged" else 0.0
                call.direct |= kind == "Hit"
        return list(calls.values())

    def _call_for(self, event: Any) -> HitCall | None:
        if event.target is not None:
            target = state_of(event.target)
            if not (isinstance(target, SpriteTarget) and target.terms.on_hit):
                return None
            return HitCall(target.terms.on_hit, target.source, target.is_gone, event)
        groups = [each for each in self.roster.groups if each.is_walls and each.terms.on_hit]
        if groups and event.shape not in self._walls and hasattr(event.shape, "is_under_sprite"):
            self._walls = {
                shape: (group, member.sprite)
                for group in self.roster.groups
                for member in group.members.values()
                for shape in member.boxes.values()
            }
        group, sprite = self._walls.get(event.shape, (None, None))
        if group not in groups:
            return None
        damage = event.missile.spec.damage  # no `Damaged` event reports it
        return HitCall(group.terms.on_hit, sprite, lambda: not group.holds(sprite), event, damage)

    def untrack(self, thing: Any) -> None:
        roster = self.roster
        groups = [each for each in roster.groups if tracking.is_same(each.source, thing)]
        target = None if groups else tracking.find(roster, thing)
        if any(group.is_walls and id(thing) in group.members for group in roster.groups):
            raise ValueError("thing is in a group of walls: take it out of that group instead.")
        if target is not None:
            lives.remove(roster.core, target)
        roster.untracked.stop_awaiting(thing)
        for group in groups:
            for target in [each for each in roster.targets.values() if each.group is group]:
                target.drop()
            roster.groups.remove(group)
            for member in group.members.values():
                walls.remove(roster, member)
        self._walls = {}

    def shift(self, offset: Vec, has_wrapped: bool) -> None:
        """`has_wrapped` says that the level's body went round the arena, as no rect does."""
        for target in self.roster.targets.values():
            target.put(add(target.position, offset))
            target.path.start, target.edges = add(target.path.start, offset), reading.UNREAD
            if target.mover is not None:
                self.roster.core.movers.follow(target.mover, False)
        for group in self.roster.groups:
            walls.expect_scroll(group, offset, has_wrapped)

    def enter_space(self) -> None:
        """The game can now see the Space."""
        for target in self.roster.targets.values():
            target.enter_space()

    def place_of(self, thing: Any) -> Vec | None:
        """None if it is not a sprite."""
        target = self.roster.targets.get(id(thing))
        if target is not None:
            return target.position
        return reading.centre_of(thing) if reading.is_sprite(thing) else None

    def stand_ins(self, name: str, thing: Any) -> list[Any]:
        """A tracked sprite's Target, or a wall sprite's shapes. Anything else stands for itself."""
        roster, target = self.roster, tracking.find(self.roster, thing)
        if target is not None:
            return [target.handle]
        for group in roster.groups:
            if group.is_walls and (member := group.members.get(id(thing))) is not None:
                member = member if member.boxes else walls.fit(roster, group, member)
                return list(member.boxes.values()) or [None]
        if (known := roster.untracked.all.get(id(thing))) is not None:
            place, spec = self.place_of(thing) or ZERO, TargetSpec(team=known.team)
            return [lives.gone_target(roster.core, TARGET, known.serial, spec, place).handle]
        is_sprite = reading.is_sprite(thing) or hasattr(thing, "add_internal")
        if is_sprite and not hasattr(thing, "__len__"):
            raise TypeError(
                f"{name} is {checks.brief(thing)}, a sprite that is not tracked: call "
                "world.track(sprite), or put it in a group that world.track_group was given."
            )
        return [thing]

    def repair_copy(self) -> None:
        """In a copy of a world, every sprite has a new `id`."""
        roster = self.roster
        roster.targets = {id(target.source): target for target in roster.targets.values()}
        for target in roster.targets.values():
            target.mover = None
            target.body.link(target)
        for group in roster.groups:
            group.moving = {
                id(group.members[key].sprite): None for key in group.moving if key in group.members
            }
            group.members = {id(each.sprite): each for each in group.members.values()}


@contextlib.contextmanager
def copying_pictures() -> Iterator[None]:
    """For `deepcopy`, which cannot copy a Mask, or a Surface of classic pygame, by itself."""
    pygame, table = sys.modules.get("pygame"), copyreg.dispatch_table
    kinds = {pygame.mask.Mask, pygame.Surface} - table.keys() if pygame else set()
    table.update(dict.fromkeys(kinds, lambda picture: (operator.call, (picture.copy,))))
    try:
        yield
    finally:
        for kind in kinds:
            table.pop(kind, None)
