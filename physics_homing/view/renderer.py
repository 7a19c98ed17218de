"""Draws what is in a world: walls, targets, flares, launchers and missiles."""

import cmath
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pygame
import pymunk

from .. import _checks as checks
from .._arrays import NO_ROWS, from_pairs
from ..sim.handles.launcher import Launcher
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.readouts.snapshot import Snapshot
from ..sim.world import World, tracked_shapes
from .art import Art, ArtChooser, fit_for
from .camera import Camera, Viewport
from .colors import Color, Team, TeamColors
from .looks import Looks
from .shapes import draw_health_bar, radius_of
from .sprite import shared_sprite
from .wall_painter import WallPainter

Colors = dict[Team, Color | None]

_FLAMES = (0.0, 0.75, 1.0)  # none, and the two lengths that an exhaust flickers between
_FLICKERS = 25  # a second
_HIDDEN_OPACITY = 0.3
_FAR_OUT = 1600  # px; the largest sprite cannot reach the view from farther outside it
_MOUNTED_SIZE = 0.55  # of the body that carries the launcher


class Renderer:
    """Each sprite is a Sprite, a Surface that faces right, a bundled name, None to draw nothing,
    or a function from the handle to one of those. A missile's is chosen when it is first drawn,
    and again when its spec changes.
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
        self._missile_sprite = ArtChooser[Missile]("missile_sprite", missile_sprite)
        self._target_sprite = ArtChooser[Target]("target_sprite", target_sprite)
        self._launcher_sprite = ArtChooser[Launcher]("launcher_sprite", launcher_sprite)
        self._flare_sprite = ArtChooser[Target]("flare_sprite", flare_sprite)
        self._team_colors = TeamColors(team_colors)
        self._exhaust = checks.instance("exhaust", exhaust, bool)
        self._health_bars = checks.instance("health_bars", health_bars, bool)
        self._walls = WallPainter() if checks.instance("walls", walls, bool) else None
        self._headings: WeakKeyDictionary[Target, float] = WeakKeyDictionary()
        self._looks = Looks(lambda missile: (self._missile_sprite(missile), missile.spec.radius))

    def draw(
        self,
        surface: pygame.Surface,
        camera: Camera | None = None,
        snapshot: Snapshot | None = None,
    ) -> None:
        """Draw the world over what is on the Surface, `world.alpha` through the last step.
        Give a stored `snapshot` to draw that moment instead, among today's walls."""
        view = Viewport(surface, camera, self._world.wrap)
        state = snapshot_of(self._world, snapshot)
        # A launcher's team is unknown to the world until it first fires.
        armed = [launcher.team for launcher in state.launchers]
        teams = list(dict.fromkeys([*state.team_names, *armed]))
        colors = dict(zip(teams, self._team_colors.of(teams), strict=True))
        if self._walls is not None:
            self._draw_walls(view, self._walls)
        drawn = self._draw_targets(view, state, colors)
        self._draw_missiles(view, state, colors)
        self._draw_launchers(view, state, colors)
        for row in drawn if self._health_bars else ():
            target, health = state.targets[row], state.target_health.item(row)
            full = target._state.full_health or target.spec.health
            if health < full < math.inf and not state.target_hidden[row]:
                place = complex(*state.target_positions[row])
                draw_health_bar(view, place, radius_of(target), health / full)

    def _draw_walls(self, view: Viewport, painter: WallPainter) -> None:
        """A wall that is a target is drawn as a crate, until the game opens or removes it."""
        tiles = tracked_shapes(self._world)
        shares = {shape: None if shape.sensor else _health_of(tiles[shape]) for shape in tiles}
        painter.draw(view, self._world.walls, shares, self._world._core.scroll)

    def _draw_targets(self, view: Viewport, state: Snapshot, colors: Colors) -> list[int]:
        """Returns the rows of those that have a sprite."""
        groups, places = defaultdict(list), from_pairs(state.target_positions)
        angles, rows = state.target_angles.copy(), range(len(state.targets))
        if self._target_sprite.draws_nothing:  # flares come last
            flares = itertools.takewhile(lambda t: t.kind == "flare", reversed(state.targets))
            rows = rows[len(rows) - len(list(flares)) :]
        near = view.find(places[rows.start :], _FAR_OUT)[0] + rows.start if rows else NO_ROWS
        for row in dict.fromkeys(near.tolist()):
            target = state.targets[row]
            if isinstance(target.source, pymunk.Shape):
                continue  # a part or a tile is drawn with what it belongs to
            sprite = (self._flare_sprite if target.kind == "flare" else self._target_sprite)(target)
            if sprite is None:
                continue
            if target.kind == "flare" and sprite._name:
                angles[row] = state.time * 9 + target.serial
            elif sprite._name == "ship" and not angles[row]:
                angles[row] = self._heading(target, complex(*state.target_velocities[row]))
            team = state.team_names[state.target_teams.item(row)]
            radius = radius_of(target) if sprite._radius else 0
            groups[sprite, radius, team, state.target_hidden.item(row)].append(row)
        for (sprite, radius, team, hidden), alike in groups.items():
            fit, opacity = fit_for(sprite, radius, colors[team]), _HIDDEN_OPACITY if hidden else 1
            sprite._paint(view, places[alike], angles[alike], *fit, opacity=opacity)
        return [row for alike in groups.values() for row in alike]

    def _heading(self, target: Target, velocity: complex) -> float:
        """The library's targets never turn, but a ship should not fly sideways."""
        if not target.tracked and abs(velocity) > 1:
            self._headings[target] = cmath.phase(velocity)
        return self._headings.get(target, 0.0)

    def _draw_missiles(self, view: Viewport, state: Snapshot, colors: Colors) -> None:
        if self._missile_sprite.draws_nothing or not state.missiles:
            return
        groups = (self._looks.of(state) * len(state.team_names) + state.teams) * len(_FLAMES)
        if self._exhaust:
            groups += (1 + (state.serials + int(state.time * _FLICKERS)) % 2) * state.burning
        places = from_pairs(state.positions)
        for group in np.bincount(groups).nonzero()[0].tolist():
            look, flame = divmod(group, len(_FLAMES))
            look, team = divmod(look, len(state.team_names))
            sprite, radius = self._looks.in_use[look]
            if sprite is not None:
                rows, fit = groups == group, fit_for(sprite, radius, colors[state.team_names[team]])
                sprite._paint(
                    view,
                    places[rows],
                    state.angles[rows],
                    *fit,
                    _FLAMES[flame] * (sprite._name != "bullet"),
                )

    def _draw_launchers(self, view: Viewport, state: Snapshot, colors: Colors) -> None:
        if self._launcher_sprite.draws_nothing or not state.launchers:
            return
        places = from_pairs(state.launcher_positions)
        carriers = {target.body: target for target in state.targets}
        for row, launcher in enumerate(state.launchers):
            if (sprite := self._launcher_sprite(launcher)) is None:
                continue
            place, scale, mount = places[row : row + 1], 1.0, launcher.mount
            if mount in carriers and sprite._name and sprite._radius:
                hull = self._target_sprite(carriers[mount])
                share = 1 if hull and hull._name == "turret_base" else _MOUNTED_SIZE
                scale = min(radius_of(carriers[mount]) * share / sprite._radius, 1)
            color = colors[launcher.team] if sprite._name else None
            if sprite._name == "turret" and mount is None:
                shared_sprite("turret_base")._paint(view, place, np.zeros(1), scale, color)
            sprite._paint(view, place, state.launcher_angles[row : row + 1], scale, color)


def snapshot_of(world: World, given: Snapshot | None) -> Snapshot:
    return world.snapshot() if given is None else checks.instance("snapshot", given, Snapshot)


def _health_of(target: Target) -> float:
    return min(target.health / target.spec.health, 1) if target.health < math.inf else 1
