"""A group of sprites that the world follows, by `track_group` or `track_walls`."""

from collections.abc import Set
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr


@mypyc_attr(serializable=True)
class Member:
    """A sprite that the world has seen in a group. In a group of walls it has static boxes."""

    def __init__(self, sprite: Any, boxes: tuple[pymunk.Shape, ...] = ()) -> None:
        self.sprite = sprite
        self.boxes = boxes
        self.fitted_to: object = None  # a copy of its rect, and a mask's image; None: fit again
        self.index = 0  # where it last stood in the group


@mypyc_attr(serializable=True)
class GroupState:
    def __init__(
        self, sprites: Any, spec: Any, hitbox: str, health_name: str, kills: bool, is_walls: bool
    ) -> None:
        self.sprites = sprites  # the game's collection
        self.spec = spec  # a TargetSpec or None, or a function from a sprite to one of those
        self.hitbox = hitbox
        self.health_name = health_name  # "": the library keeps the health
        self.kills = kills
        self.is_walls = is_walls
        self.is_pygame = hasattr(sprites, "spritedict")  # so a killed sprite leaves it

        self.members: dict[int, Member] = {}  # by the sprite's `id`
        self.listed: list[Any] | None = None  # the sprites at the last look; None: look again
        self.fitted_to: list[object] | None = None  # that of each listed wall; None: list again

    def holds(self, sprite: Any) -> bool:
        """Whether the game's collection has this very sprite now, and not only an equal one."""
        sprites, member = self.sprites, self.members.get(id(sprite))
        if self.is_pygame or isinstance(sprites, Set):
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


GROUP_CONSTANTS: Final = ("hitbox", "health_name", "kills", "is_walls")
