"""Missiles as pygame sprites, for a game that draws and sorts its own groups."""

from collections.abc import Callable
from typing import Any

import pygame

from .. import _checks as checks
from ..sim.handles.missile import Missile
from ..sim.readouts import snapshot
from ..sim.world import World
from .art import Art, ArtChooser, fit_for
from .colors import Color, Team, TeamColors


class MissileSprite(pygame.sprite.DirtySprite):
    """It has a turned `image`, a `rect` in world pixels, and the `missile` that it shows."""

    def __init__(self, missile: Missile) -> None:
        super().__init__()
        self.missile, self.dirty = missile, 2  # so that a LayeredDirty draws it in every frame
        vars(self).pop("_layer", None)  # so that it gets a group's default layer

    def kill(self) -> None:
        """Also removes its missile, with no explosion."""
        super().kill()
        self.missile.remove()


class MissileGroup(pygame.sprite.Group):  # type: ignore[type-arg]
    """A Group with a sprite for each missile of the world. Each sprite also joins `groups`.

    `image` is what a Renderer's `missile_sprite` takes. A function is asked in each update.
    `setup(sprite)` runs before a new sprite joins its groups, so that it can set a layer.
    """

    def __init__(
        self,
        world: World,
        image: Art | Callable[[Missile], Art] = "missile",
        *groups: Any,
        setup: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        for group in groups:
            if not isinstance(group, pygame.sprite.AbstractGroup):
                raise TypeError(f"groups must be pygame Groups, not {checks.brief(group)}.")
        self._world = checks.instance("world", world, World)
        self._art = ArtChooser[Missile]("image", image)
        self._teams: dict[Team, int] = {}
        self._colors: list[Color | None] = []  # of those teams
        self._other_groups = groups
        self._setup = None if setup is None else checks.function("setup", setup)
        self._sprite_of: dict[Missile, MissileSprite] = {}

    def copy(self) -> Any:
        """A plain Group of the same sprites."""
        return pygame.sprite.Group(*self)

    def empty(self) -> None:
        """Also removes every missile of the world, with no explosions."""
        for missile in self._world.missiles:
            missile.remove()
        self.update()
        super().empty()

    def draw(self, surface: pygame.Surface, offset: checks.Pair = (0, 0)) -> Any:  # type: ignore[override]
        """`offset` is added to each rect, for a camera."""
        x, y = map(round, checks.pair("offset", offset))
        return surface.blits([(sprite.image, sprite.rect.move(x, y)) for sprite in self])

    def update(self, *_: Any, **__: Any) -> None:
        """Add, move, turn and drop sprites to match the world. Call it after `world.advance`."""
        for missile in [each for each in self._sprite_of if not each.alive]:
            self._sprite_of.pop(missile).kill()
        core = self._world._core
        if self._teams != core.teams:
            self._teams, self._colors = core.teams.copy(), TeamColors(None).of(list(core.teams))
        colors = self._colors
        for missile, row in snapshot.missiles(core, self._world.alpha):
            (x, y, angle), team = row[:3], row[5]
            art, radius = self._art(missile), missile.spec.radius
            if art is None:
                image = pygame.Surface((round(2 * radius),) * 2, pygame.SRCALPHA)
            else:
                image = art._centred(angle, *fit_for(art, radius, colors[int(team)]))
            sprite = self._sprite_of.get(missile)
            is_new = sprite is None or not sprite.alive()  # a restore undoes a kill
            if sprite is None or is_new:
                sprite = self._sprite_of[missile] = MissileSprite(missile)
            sprite.image, sprite.rect = image, image.get_rect(center=(round(x), round(y)))
            if is_new and self._setup is not None:
                self._setup(sprite)
            if is_new and missile.alive:
                sprite.add(self, *self._other_groups)
