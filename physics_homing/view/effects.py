"""Trails, explosions, sparks and respawn flashes, within a fixed budget."""

import heapq
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pygame

from .. import _checks as checks
from .._vectors import unit
from ..events import Bounced, Destroyed, Explosion, Hit, Respawned
from ..sim.snapshot import Snapshot
from ..sim.world import World
from .camera import Camera, Viewport
from .colors import TeamColors
from .particles import FlipBook, Pool
from .renderer import snapshot_of
from .shapes import radius_of
from .streaks import Streaks
from .trails import Trails

_TRAILS = ("ribbon", "smoke", None)
_FIRE_LIFE, _SPARK_LIFE, _FLASH_LIFE = 0.6, 0.55, 0.5  # s
_SPARKS = 10  # for each explosion
_SPARK_COLORS = (0xFFE9B0, 0xFFC060, 0xFF8A48)
_GLANCE_COLORS = (0xFFFFFF, 0xC8F0FF, 0xFFE9B0)
_WRECK_SIZE = 1.7  # of the radius of what died
_FIRE_SIZE = 1.25  # the ring ends at the blast's radius, inside a picture this much larger


class Effects:
    """Listens to a world. Call `update` once a frame, after stepping, and then `draw`.

    `trail` is "ribbon", "smoke" or None. No more than `budget` particles ever exist.
    """

    def __init__(
        self,
        world: World,
        *,
        trail: str | None = "ribbon",
        budget: int = 6000,
        seed: int | None = None,
        team_colors: Mapping[Any, Any] | None = None,
    ) -> None:
        self._world = checks.instance("world", world, World)
        if trail not in _TRAILS:
            raise ValueError(f'trail must be "ribbon", "smoke" or None, not {checks.brief(trail)}.')
        budget = checks.whole("budget", budget, 200, 1_000_000)
        seed = world.seed if seed is None else checks.seed(seed)
        self._random = np.random.default_rng(seed % 2**64)
        self._fires, self._flashes = Pool(budget // 100), Pool(budget // 200)
        self._sparks = Pool(self._fires.capacity * _SPARKS)
        self._pools = self._fires, self._flashes, self._sparks
        rest = budget - sum(pool.capacity for pool in self._pools) if trail else 0
        wrap = None if world.wrap is None else complex(*world.wrap)
        self._trails = Trails(trail == "smoke", rest, wrap, TeamColors(team_colors), self._random)
        self._fire_book, self._flash_book = FlipBook("explosion"), FlipBook("respawn")
        self._streaks = Streaks()
        self._booms: list[tuple[float, float, float]] = []  # a heap of (radius, x, y) to start
        self._wreck = 0.0  # the least radius of the next explosion
        self._glances: list[tuple[complex, complex]] = []  # the point and normal of each to start
        self._listeners: dict[Any, Any] = {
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
        return len(self._trails.pool) + sum(map(len, self._pools))

    def update(self, dt: float, snapshot: Snapshot | None = None) -> None:
        """Let `dt` seconds of the game's time pass: 0 while it is paused. Give this frame's
        `snapshot`, if you have one, to save taking another."""
        dt = checks.number("dt", dt, 0)
        if snapshot is not None:
            checks.instance("snapshot", snapshot, Snapshot)
        for pool in self._pools:
            pool.grow_older(dt)
        if self._trails.is_due(dt) and self._trails.pool.capacity:
            self._trails.extend(snapshot_of(self._world, snapshot))
        if self._booms:
            self._ignite()
        if self._glances:
            self._spray()

    def draw(self, surface: pygame.Surface, camera: Camera | None = None) -> None:
        """Draw over what is on the Surface."""
        view = Viewport(surface, camera, self._world.wrap)
        self._trails.draw(view, self._streaks)
        self._flash_book.draw(view, self._flashes)
        self._fire_book.draw(view, self._fires)
        if len(self._sparks):
            sparks, progress = self._sparks, self._sparks.progress
            tails = sparks.places(np.maximum(progress - 0.14, 0))
            spans, rows = sparks.places(progress) - tails, sparks.rows
            self._streaks.draw(view, tails, spans, rows["style"], 1 - progress**2, rows["size"])

    def close(self) -> None:
        """Stop listening to the world. Closing twice is harmless."""
        for kind, listener in self._listeners.items():
            self._world.off(kind, listener)

    def clear(self) -> None:
        """Remove all that is on show. Call it after `World.restore`."""
        for pool in self._pools:
            pool.clear()
        self._trails.clear()
        self._booms.clear()
        self._glances.clear()

    def _on_hit(self, event: Hit) -> None:
        if event.missile.spec.pierce:  # it may fly on, and then no explosion shows the hit
            self._on_glance(event)

    def _on_glance(self, event: Hit | Bounced) -> None:
        if len(self._glances) < self._fires.capacity:
            self._glances.append((complex(*event.point), complex(*event.normal)))

    def _spray(self) -> None:
        """Sparks fly off the surface where a missile bounced or pierced."""
        places, normals = np.array(self._glances).repeat(_SPARKS, axis=0).T
        self._glances.clear()
        count, random = len(places), self._random
        self._sparks.add(
            places,
            travel=normals * unit(random.uniform(-1.2, 1.2, count)) * random.uniform(15, 50, count),
            life=_SPARK_LIFE * random.uniform(0.4, 0.8, count),
            size=1.5,
            style=random.choice(_GLANCE_COLORS, count),
        )

    def _on_death(self, event: Destroyed) -> None:
        """Its `Explosion` comes next. That must cover a boss, however small the last missile."""
        self._wreck = radius_of(event.target) * _WRECK_SIZE

    def _on_explosion(self, event: Explosion) -> None:
        radius, self._wreck = max(event.radius, self._wreck), 0.0
        if event.radius > 0:
            push = heapq.heappush if len(self._booms) < self._fires.capacity else heapq.heappushpop
            push(self._booms, (radius, event.point.x, event.point.y))

    def _on_respawn(self, event: Respawned) -> None:
        place, size = complex(*event.target.position), radius_of(event.target) * 3
        self._flashes.add(np.array([place]), life=_FLASH_LIFE, size=size)

    def _ignite(self) -> None:
        """Start the largest explosions. In a storm of them, let those on show play out."""
        fires, random = self._fires, self._random
        room = math.ceil((fires.capacity - len(fires)) / 3)
        usual = np.median(fires.rows["size"]) / _FIRE_SIZE if len(fires) else 0
        radius, x, y = np.array(sorted(self._booms, reverse=True)).T
        self._booms.clear()
        shown = (np.arange(len(radius)) < room) | (radius > usual * 1.2)
        radius, places = radius[shown], (x + 1j * y)[shown]
        turns = random.integers(4, size=len(places))
        fires.add(places, life=_FIRE_LIFE, size=radius * _FIRE_SIZE, style=turns)
        count = len(places) * _SPARKS
        reach = radius.repeat(_SPARKS) * random.uniform(0.8, 2, count)
        self._sparks.add(
            places.repeat(_SPARKS),
            travel=unit(random.uniform(0, math.tau, count)) * reach,
            life=_SPARK_LIFE * random.uniform(0.5, 1, count),
            size=1.5,
            style=random.choice(_SPARK_COLORS, count),
        )
