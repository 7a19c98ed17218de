"""A group of sprites that the world follows, by `track_group` or `track_walls`."""

from collections.abc import Set
from math import inf
from typing import Any

import pymunk
from mypy_extensions import mypyc_attr

from ... import _checks as checks
from ..._vec import Vec
from ..geometry.arena import Box
from ..targets.lives import MOST_TARGETS
from .reading import is_sprite


def collection_of(source: Any) -> Any:
    found = source() if callable(source) and not hasattr(source, "__iter__") else source
    if isinstance(found, str) or not hasattr(found, "__iter__") or hasattr(found, "topleft"):
        advice = " For one sprite, call track." if is_sprite(found) else ""
        raise TypeError(
            "group must be a pygame Group, a list or set of sprites, or a function that "
            f"returns one, not {checks.brief(found)}.{advice}"
        )
    return found


@mypyc_attr(serializable=True)
class Terms:
    """What the game said of a sprite as it tracked it. See `World.track`."""

    def __init__(self, hitbox: str, health_name: str, kills: bool, on_hit: Any) -> None:
        self.hitbox = hitbox
        self.box_name = "rect" if hitbox in ("mask", "circle") else hitbox
        self.has_mask = hitbox == "mask"
        self.health_name = health_name  # "": the sprite has no health of its own
        self.kills = kills
        self.on_hit = on_hit


@mypyc_attr(serializable=True)
class Member:
    """A sprite that has been seen in a group. Saves share it, so a change makes a new one."""

    def __init__(self, sprite: Any) -> None:
        self.sprite = sprite
        # For a wall.
        self.boxes: dict[Box, pymunk.Shape] = {}  # measured from `corner`
        self.corner = 0.0, 0.0  # where the last step left it, less `Core.scroll`
        self.recent_move = 0.0  # px in a step
        self.moved_at = -inf
        self.is_moving = False  # on a kinematic body of its own
        # These only save work.
        self.fitted_to: object = None  # what the wall looked like; None: fit it again
        self.columns: tuple[bytes, ...] = ()  # of its mask
        self.index = 0  # where it last stood in the group

    def changed(self, boxes: dict[Box, pymunk.Shape], corner: Vec) -> "Member":
        new = Member(self.sprite)
        new.boxes, new.corner, new.columns, new.index = boxes, corner, self.columns, self.index
        new.recent_move, new.moved_at = self.recent_move, self.moved_at
        new.is_moving = self.is_moving
        return new


@mypyc_attr(serializable=True)
class Group:
    def __init__(self, source: Any, spec: Any, terms: Terms, is_walls: bool) -> None:
        self.source = source  # the game's collection, or a function that returns one
        self.spec = spec  # a TargetSpec or None, or a function from a sprite to one of those
        self.terms = terms
        self.is_walls = is_walls
        self.is_pygame = hasattr(source, "spritedict")  # so a killed sprite leaves it

        self.members: dict[int, Member] = {}  # by the sprite's `id`
        self.listed: list[Any] | None = None  # the sprites at the last look; None: look again
        self.fitted_to: list[object] | None = None  # that of each listed wall; None: list again
        self.moving: dict[int, None] = {}  # the walls that may not be at rest

    def collection(self) -> Any:
        return self.source if self.is_pygame else collection_of(self.source)

    def sprites(self) -> list[Any]:
        return checks.at_most("group", self.collection(), 20 * MOST_TARGETS)

    def holds(self, sprite: Any) -> bool:
        """Whether the game's collection has this very sprite now, and not only an equal one."""
        sprites, member = self.collection(), self.members.get(id(sprite))
        if self.is_pygame or (isinstance(sprites, Set) and sprite.__hash__):
            return sprite in sprites
        index = 0 if member is None else member.index
        if isinstance(sprites, list) and index < len(sprites) and sprites[index] is sprite:
            return True
        return id(sprite) in map(id, sprites)

    def forget(self, sprite: Any) -> None:
        """If the sprite is in the group at the next look, it is a new member."""
        self.members.pop(id(sprite), None)
        self.listed = None

    def refit(self, sprite: Any) -> None:
        """A wall is plain scenery while it is not a living target, so fit its boxes again."""
        member = self.members.get(id(sprite))
        if member is not None and self.is_walls:
            member.fitted_to = self.fitted_to = None
