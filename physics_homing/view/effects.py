"""Trails, explosions, sparks and respawn flashes, within a fixed budget."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pygame

from .. import _checks as checks
from ..events import Bounced, Destroyed, Event, Explosion, Hit, Respawned
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.readouts.snapshot import Snapshot
from ..sim.world import World
from . import style as styles
from .camera import Camera, Viewport
from .colors import TeamColors
from .explosions import Explosions
from .flipbook import FlipBook, look
from .particles import Pool, progress_of
from .renderer import snapshot_of
from .shapes import radius_of
from .streaks import Streaks
from .style import Style, checked_explosion
from .trails import Trails

_FLASH_LIFE = 0.5  # s
_WRECK_SIZE = 1.7  # of the radius of what died


class Effects:
    """Listens to a world. Call `update` once a frame, after stepping, and then `draw`.

    `style` is a Style, or a function from a missile to one. With None, every missile gets
    `Style(trail)`. `death` is a Style's `explosion`, or a function from a target to one. No more
    than `budget` particles ever exist.
    """

    def __init__(
        self,
        world: World,
        *,
        trail: str | None = "ribbon",
        budget: int = 6000,
        seed: int | None = None,
        team_colors: Mapping[Any, Any] | None = None,
        style: Style | Callable[[Missile], Style | None] | None = None,
        death: styles.Explosion | Callable[[Target], styles.Explosion] = "fireball",
    ) -> None:
        self._world = checks.instance("world", world, World)
        self._usual = Style(trail)
        self._style = style if callable(style) else self._checked(style)
        self._death = death if callable(death) else checked_explosion("death", death)
        budget = checks.whole("budget", budget, 200, 1_000_000)
        seed = world.seed if seed is None else checks.seed(seed)
        random = np.random.default_rng(seed % 2**64)
        self._explosions, self._flashes = Explosions(budget // 100, random), Pool(budget // 200)
        rest = budget - sum(pool.capacity for pool in (*self._explosions.pools, self._flashes))
        wrap = None if world.wrap is None else complex(*world.wrap)
        self._trails = Trails(self._style_of, rest, wrap, TeamColors(team_colors), random)
        self._flash_book, self._streaks = FlipBook("respawn"), Streaks()
        self._dying: Target | None = None  # the next explosion is this one's
        self._scroll = complex(*world._core.scroll)
        self._listeners: dict[Any, Any] = {
            Event: self._follow_scroll,
            Destroyed: self._on_death,
            Explosion: self._on_explosion,
            Respawned: self._on_respawn,
            Bounced: self._on_glance,
            Hit: self._on_hit,
        }
        for kind, listener in self._listeners.items():
            world.on(kind, listener)

    @property
    def particles(self) -> int:
        """How much of the budget is in use."""
        return sum(map(len, (*self._trails.pools, *self._explosions.pools, self._flashes)))

    def update(self, dt: float, snapshot: Snapshot | None = None) -> None:
        """Let `dt` seconds of the game's time pass: 0 while it is paused. Give this frame's
        `snapshot`, if you have one, to save taking another."""
        dt = checks.number("dt", dt, 0)
        if snapshot is not None:
            checks.instance("snapshot", snapshot, Snapshot)
        self._follow_scroll()
        self._flashes.grow_older(dt)
        self._explosions.update(dt)
        if self._trails.is_due(dt) and (callable(self._style) or self._style.trail):
            self._trails.extend(snapshot_of(self._world, snapshot))

    def draw(self, surface: pygame.Surface, camera: Camera | None = None) -> None:
        """Draw over what is on the Surface."""
        self._follow_scroll()
        view, flashes = Viewport(surface, camera, self._world.wrap), self._flashes.rows
        self._trails.draw(view, self._streaks)
        if len(flashes):
            places, radii = flashes["position"], flashes["size"]
            self._flash_book.draw(view, places, radii, progress_of(flashes), flashes["style"])
        self._explosions.draw(view, self._streaks)
        self._streaks.show(surface)

    def _follow_scroll(self, _: object = None) -> None:
        """Move with `World.shift`."""
        scroll = complex(*self._world._core.scroll)
        if offset := scroll - self._scroll:
            self._scroll = scroll
            self._explosions.update(0)  # those that wait to start are in the old place too
            self._trails.shift(offset)
            for pool in (*self._trails.pools, *self._explosions.pools, self._flashes):
                pool.rows["position"] += offset

    def close(self) -> None:
        """Stop listening to the world. Closing twice is harmless."""
        for kind, listener in self._listeners.items():
            self._world.off(kind, listener)

    def clear(self) -> None:
        """Remove all that is on show. Call it after `World.restore`."""
        self._flashes.keep_newest(0)
        self._explosions.clear()
        self._trails.clear()

    def _checked(self, style: object) -> Style:
        if style is not None and not isinstance(style, Style):
            raise TypeError(
                f"style must be a Style, or a function that returns one, not {checks.brief(style)}."
            )
        return style or self._usual

    def _style_of(self, missile: Missile) -> Style:
        return self._checked(self._style(missile)) if callable(self._style) else self._style

    def _on_hit(self, event: Hit) -> None:
        # It may fly on, and then no explosion shows the hit.
        if event.missile.spec.pierce:
            self._on_glance(event)

    def _on_glance(self, event: Hit | Bounced) -> None:
        if isinstance(self._style_of(event.missile).explosion, str):
            self._explosions.add_glance(complex(*event.point), complex(*event.normal))

    def _on_death(self, event: Destroyed) -> None:
        self._dying = event.target

    def _on_explosion(self, event: Explosion) -> None:
        target, self._dying, radius = self._dying, None, event.radius
        if event.missile is not None:
            art = self._style_of(event.missile).explosion
        elif target is not None:
            art = (
                checked_explosion("death", self._death(target))
                if callable(self._death)
                else self._death
            )
            radius = radius and radius_of(target) * _WRECK_SIZE
        else:
            art = None
        if art is not None and radius > 0:
            self._explosions.add(complex(*event.point), radius, art)

    def _on_respawn(self, event: Respawned) -> None:
        place, size = complex(*event.target.position), radius_of(event.target) * 3
        self._flashes.add(np.array([place]), life=_FLASH_LIFE, size=size, style=look())
