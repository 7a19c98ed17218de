"""Draws what is in a world: walls, targets, flares, launchers and missiles."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from .. import _checks as checks
from .._vectors import NO_ROWS, Ints, from_pairs
from ..sim.handles.launcher import Launcher
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.snapshot import Snapshot
from ..sim.world import World
from .camera import Camera, Viewport
from .colors import Color, Team, TeamColors
from .shapes import draw_health_bar, draw_walls, radius_of
from .sprite import Sprite

H = TypeVar("H")
Art = Sprite | pygame.Surface | str | None
Colors = dict[Team, Color | None]

_FLAMES = (0.0, 0.75, 1.0)  # none, and the two lengths that an exhaust flickers between
_FLICKERS = 25  # a second
_MOST_SPRITES = 256  # Surfaces remembered for a function that returns them
_MOUNTED_SIZE = 0.55  # of the body that carries the launcher


class _Chooser(Generic[H]):
    """Turns any of the ways to give a sprite into a function of the handle."""

    def __init__(self, name: str, given: Art | Callable[[H], Art]) -> None:
        self._name = name
        self._given = given
        self._made: dict[pygame.Surface | str, Sprite] = {}
        if not callable(given):
            self._sprite(given)

    def __call__(self, handle: H) -> Sprite | None:
        return self._sprite(self._given(handle) if callable(self._given) else self._given)

    def _sprite(self, art: Art) -> Sprite | None:
        if art is None or isinstance(art, Sprite):
            return art
        if not isinstance(art, pygame.Surface | str):
            raise TypeError(
                f"{self._name} must be a Sprite, a Surface, a bundled name or None, or a function "
                f"that returns one, not {checks.brief(art)}."
            )
        if art not in self._made:
            if len(self._made) >= _MOST_SPRITES:
                del self._made[next(iter(self._made))]
            self._made[art] = Sprite(art)
        return self._made[art]


class Renderer:
    """Each sprite is a Sprite, a Surface that faces right, a bundled name, None to draw nothing,
    or a function from the handle to one of those. A missile's is chosen once, when first drawn.
    """

    def __init__(
        self,
        world: World,
        *,
        missile_sprite: Art | Callable[[Missile], Art] = "missile",
        target_sprite: Art | Callable[[Target], Art] = "drone",
        launcher_sprite: Art | Callable[[Launcher], Art] = "turret",
        flare_sprite: Art | Callable[[Target], Art] = "flare",
        team_colors: Mapping[Any, Any] | None = None,
        exhaust: bool = True,
        health_bars: bool = True,
        walls: bool = True,
    ) -> None:
        self._world = checks.instance("world", world, World)
        self._missile_sprite = _Chooser[Missile]("missile_sprite", missile_sprite)
        self._target_sprite = _Chooser[Target]("target_sprite", target_sprite)
        self._launcher_sprite = _Chooser[Launcher]("launcher_sprite", launcher_sprite)
        self._flare_sprite = _Chooser[Target]("flare_sprite", flare_sprite)
        self._base = Sprite("turret_base")
        self._team_colors = TeamColors(team_colors)
        self._exhaust = checks.instance("exhaust", exhaust, bool)
        self._health_bars = checks.instance("health_bars", health_bars, bool)
        self._walls = checks.instance("walls", walls, bool)
        self._headings: WeakKeyDictionary[Target, float] = WeakKeyDictionary()
        # The missiles of the last frame, by serial, and the index of each one's look.
        self._serials, self._look_of = NO_ROWS, NO_ROWS
        self._looks: list[tuple[Sprite | None, float, Team]] = []

    def draw(self, surface: pygame.Surface, camera: Camera | None = None) -> None:
        """Draw the world over what is on the Surface, `world.alpha` through the last step."""
        view, state = Viewport(surface, camera, self._world.wrap), self._world.snapshot()
        # A launcher's team is unknown to the world until it first fires.
        armed = [launcher.spec.missile.team for launcher in self._world.launchers]
        teams = list(dict.fromkeys([*state.team_names, *armed]))
        colors = dict(zip(teams, self._team_colors.of(teams), strict=True))
        places = dict(zip(state.targets, from_pairs(state.target_positions).tolist(), strict=True))
        if self._walls:
            draw_walls(view, self._world.walls)
        drawn = self._draw_targets(view, state, colors)
        self._draw_missiles(view, state, colors)
        for launcher in self._world.launchers:
            self._draw_launcher(view, launcher, places, colors)
        for target in drawn:
            if self._health_bars and target.health < target.spec.health < math.inf:
                share = target.health / target.spec.health
                draw_health_bar(view, places[target], radius_of(target), share)

    def _draw_targets(self, view: Viewport, state: Snapshot, colors: Colors) -> list[Target]:
        """Returns those that have a sprite."""
        groups = defaultdict(list)
        angles = state.target_angles.copy()
        for row, target in enumerate(state.targets):
            sprite = (self._flare_sprite if target.kind == "flare" else self._target_sprite)(target)
            if sprite is None:
                continue
            if target.kind == "flare" and sprite._name:
                angles[row] = self._world.time * 9 + target.serial
            elif sprite._name == "ship" and not angles[row]:
                angles[row] = self._heading(target)
            groups[sprite, radius_of(target), target.spec.team].append(row)
        places = from_pairs(state.target_positions)
        for (sprite, radius, team), rows in groups.items():
            sprite._paint(view, places[rows], angles[rows], *_fit(sprite, radius, colors[team]))
        return [state.targets[row] for rows in groups.values() for row in rows]

    def _heading(self, target: Target) -> float:
        """The library's targets never turn, but a ship should not fly sideways."""
        if not target.tracked and target.velocity.length > 1:
            self._headings[target] = target.velocity.angle
        return self._headings.get(target, 0.0)

    def _draw_missiles(self, view: Viewport, state: Snapshot, colors: Colors) -> None:
        flicker = (state.serials + int(self._world.time * _FLICKERS)) % 2
        groups = self._choose_looks(state) * len(_FLAMES)
        groups += (1 + flicker) * (state.burning & self._exhaust)
        places = from_pairs(state.positions)
        for group in np.bincount(groups).nonzero()[0].tolist():
            look, flame = divmod(group, len(_FLAMES))
            sprite, radius, team = self._looks[look]
            if sprite is not None:
                rows, fit = groups == group, _fit(sprite, radius, colors[team])
                sprite._paint(view, places[rows], state.angles[rows], *fit, _FLAMES[flame])

    def _choose_looks(self, state: Snapshot) -> Ints:
        """Only a missile that is new since the last frame costs any Python."""
        at = np.searchsorted(self._serials, state.serials)
        known = np.append(self._serials, -1)[at] == state.serials
        old = self._look_of[at[known]]
        in_use = np.bincount(old) > 0
        looks = {self._looks[index]: n for n, index in enumerate(in_use.nonzero()[0].tolist())}
        result = np.empty(len(known), np.int64)
        result[known] = (in_use.cumsum() - 1)[old]
        for row in (~known).nonzero()[0].tolist():
            missile = state.missiles[row]
            look = self._missile_sprite(missile), missile.spec.radius, missile.spec.team
            result[row] = looks.setdefault(look, len(looks))
        order = state.serials.argsort(kind="stable")
        self._serials, self._look_of, self._looks = state.serials[order], result[order], list(looks)
        return result

    def _draw_launcher(
        self, view: Viewport, launcher: Launcher, places: dict[Target, complex], colors: Colors
    ) -> None:
        sprite, mount = self._launcher_sprite(launcher), launcher.mount
        carrier = None if mount is None else self._world.find(mount)
        if sprite is None or (isinstance(carrier, Target) and not carrier.alive):
            return
        place, scale = complex(*launcher.position), 1.0
        if isinstance(carrier, Target) and carrier in places:
            place += places[carrier] - complex(*carrier.position)  # blended as its carrier is
            if sprite._name and sprite._radius:
                hull = self._target_sprite(carrier)
                share = 1 if hull and hull._name == "turret_base" else _MOUNTED_SIZE
                scale = min(radius_of(carrier) * share / sprite._radius, 1)
        color = colors[launcher.spec.missile.team] if sprite._name else None
        if sprite._name == "turret" and mount is None:
            self._base._paint(view, np.array([place]), np.zeros(1), scale, color)
        sprite._paint(view, np.array([place]), np.array([launcher.angle]), scale, color)


def _fit(sprite: Sprite, radius: float, color: Color | None) -> tuple[float, Color | None]:
    """The scale and the colour to draw with. The game's own art keeps its colours."""
    return radius / sprite._radius if sprite._radius else 1.0, color if sprite._name else None
