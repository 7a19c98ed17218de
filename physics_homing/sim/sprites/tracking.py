"""Makes targets of sprites, as the game tracks them or as they join a tracked group."""

from collections.abc import Iterator, Set
from numbers import Integral
from types import MethodType
from typing import Any

from ... import _checks as checks
from ..._fields import Flag
from ...specs.target import TargetSpec
from ..targets import lives
from ..targets.tracking import check_spec
from . import reading
from .group import Group, Member, Terms
from .history import join_watch_for
from .pixels import check_mask
from .target import Roster, SpriteTarget, box_of


def checked_terms(hitbox: Any, health: Any, kill: Any, on_hit: Any) -> Terms:
    if health is not None and not (isinstance(health, str) and health):
        raise TypeError(
            f'health must name an attribute of the sprite, such as "health", not '
            f"{checks.brief(health)}. For a number, use TargetSpec(health=...)."
        )
    if on_hit is not None:
        checks.function("on_hit", on_hit)
    hitbox = checks.instance("hitbox", hitbox, str)
    return Terms(hitbox, health or "", Flag().check("kill", kill), on_hit)


def checked_group(source: Any, spec: Any, terms: Terms, is_walls: bool) -> Group:
    if isinstance(source, Iterator):
        raise TypeError("group must be a pygame Group, a list, or a function that returns a list.")
    if isinstance(spec, type) or not (callable(spec) or (spec is None and is_walls)):
        check_spec(checks.instance("spec", spec, TargetSpec))
    if terms.hitbox == "circle" and spec is None:
        raise ValueError('hitbox="circle" needs a spec, for its radius.')
    return Group(source, spec, terms, is_walls)


def track(roster: Roster, source: Any, spec: TargetSpec, terms: Terms) -> SpriteTarget:
    is_sprite, hitbox = reading.is_sprite(source), terms.hitbox
    if is_sprite and not (terms.box_name == "rect" or hasattr(source, hitbox)):
        raise ValueError(
            f'hitbox must name an attribute of {checks.brief(source)}, or be "circle" or "mask", '
            f"not {hitbox!r}." + checks.suggestion(hitbox, dir(source))
        )
    if not (is_sprite or hasattr(source, hitbox) or (callable(source) and hitbox == "rect")):
        raise TypeError(
            "body must be a pymunk.Body, an object with a rect, a pymunk.Shape, or a function that "
            f"returns a position, not {checks.brief(source)}."
            + " For a group of sprites, call track_group." * hasattr(source, "__iter__")
            + " A hitbox is for a sprite." * (hitbox != "rect")
        )
    newcomer, earlier = _Newcomer(source, spec, terms), roster.targets.get(id(source))
    if earlier is not None and earlier.alive and not earlier.was_in_a_group:
        raise ValueError("body is already a target here: world.find(body) has it.")
    if earlier is not None:  # a pool may kill a sprite and use it again between two steps
        lives.remove(roster.core, earlier)
    return _enrol(roster, newcomer, spec, None, True)


def welcome_back(roster: Roster, key: int) -> None:
    """A sprite that was tracked by itself, and then killed, is a target once it is back in play."""
    known = roster.untracked.awaited.get(key)
    sprite = None if known is None else known.sprite()
    if known is not None and reading.is_in_a_group(sprite):
        lives.check_room(roster.core)
        spec, terms = known.terms
        _enrol(roster, _Newcomer(sprite, spec, terms), spec, None, True)


def find(roster: Roster, source: Any) -> SpriteTarget | None:
    """A sprite that has just joined a tracked group is taken in now."""
    roster.core.repair_copy()
    is_new = id(source) not in roster.targets and not isinstance(source, tuple | list)
    for group in roster.groups if is_new and not hasattr(source, "__array__") else []:
        if id(source) not in group.members and group.holds(source):
            _admit(roster, group, [source], False)
            group.listed = None
    welcome_back(roster, id(source))
    return roster.targets.get(id(source))


def is_same(first: Any, second: Any) -> bool:
    """A method is a new object each time that it is looked up."""
    return first is second or (isinstance(first, MethodType) and first == second)


def add_group(roster: Roster, group: Group) -> None:
    for other in roster.groups:
        if is_same(other.source, group.source) and other.is_walls == group.is_walls:
            raise ValueError("group is tracked already. Its new members are found by themselves.")
    roster.core.repair_copy()
    admit_all(roster, group, group.sprites(), 0, True)
    roster.groups.append(group)


def admit_all(
    roster: Roster, group: Group, found: list[Any], known: int, is_first_look: bool
) -> None:
    """Take in a group's new members, which follow the first `known`. If one is refused, none is.

    `is_first_look` is true in the game's own call to track them, and false for later joins.
    """
    members = group.members
    new = {id(sprite): sprite for sprite in found[known:] if id(sprite) not in members}
    _admit(roster, group, list(new.values()), is_first_look)
    for index, sprite in enumerate([] if group.is_pygame else found):
        members[id(sprite)].index = index
    group.listed, group.fitted_to = found, None


def _admit(roster: Roster, group: Group, new: list[Any], is_first_look: bool) -> None:
    newcomers = []
    for sprite in new:
        spec = group.spec(sprite) if callable(group.spec) else group.spec
        if spec is not None and not isinstance(spec, TargetSpec):
            checks.instance(f"the spec for {checks.brief(sprite)}", spec, TargetSpec)
        if spec is not None or group.is_walls:  # one that is left out needs no rect
            newcomers.append(_Newcomer(sprite, spec, group.terms))
    if len(newcomers) > 1 and isinstance(group.collection(), Set):  # its order differs in each run
        newcomers.sort(key=lambda each: each.place)
    lives.check_room(roster.core, sum([each.spec is not None for each in newcomers]))
    group.members.update({id(sprite): Member(sprite) for sprite in new})
    for each in newcomers:
        if each.spec is not None and id(each.source) not in roster.targets:
            _enrol(roster, each, each.spec, group, is_first_look)
        for walls in roster.groups:
            walls.refit(each.source)


class _Newcomer:
    """What a sprite or a function shows as it is tracked. It raises if anything is wrong."""

    def __init__(self, source: Any, spec: TargetSpec | None, terms: Terms) -> None:
        self.source, self.spec, self.terms = source, spec, terms
        if spec is not None:
            check_spec(spec)
        if terms.has_mask:
            check_mask(source)
        self.place, self.size = box_of(source, terms, reading.edges_of(source, terms.box_name))
        self.health = reading.health_of(source, terms.health_name) if terms.health_name else 0.0


def _enrol(
    roster: Roster, new: _Newcomer, spec: TargetSpec, group: Group | None, is_first_look: bool
) -> SpriteTarget:
    source, name = new.source, new.terms.health_name
    target = SpriteTarget(roster, source, spec, new.terms, new.place, new.size)
    target.group, target.full_health = group, max(new.health, 0.0)
    target.has_whole_health = name != "" and isinstance(getattr(source, name), Integral)
    target.was_in_a_group = reading.is_in_a_group(source)
    if group is None and not target.was_in_a_group:
        target.join_watch = join_watch_for(source)
    roster.targets[id(source)] = target
    roster.untracked.stop_awaiting(source)
    lives.enrol(roster.core, target)
    # With no health, a newcomer was struck down since it joined. Any other was dead already.
    if name and new.health <= 0 and (is_first_look or id(source) in roster.untracked.all):
        lie_dead(target)
    return target


def lie_dead(target: SpriteTarget) -> None:
    """End a sprite's life with no event and no respawn. The game may bring it back."""
    target.due, target.health, target.may_revive = float("inf"), 0.0, True
    lives.end_life(target.roster.core, target)
