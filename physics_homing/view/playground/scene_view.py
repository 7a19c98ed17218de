"""One scene with its picture and sound."""

import functools
import itertools
import math

import pygame
from pymunk import Vec2d

from ...scenes import Scene, SceneLauncher, SceneStyle, SceneTarget
from ...sim.handles.launcher import Launcher
from ...sim.handles.missile import Missile
from ...sim.handles.target import Target
from .. import Camera, Effects, Renderer, Sounds, Sprite, Style, draw_background, draw_crosshair
from . import guides, pen
from .overlay import draw_overlay

_MARGINS = 96, 70  # px
_GUIDES = {
    "cross_product": guides.draw_cross_products,
    "turning_circle": guides.draw_turning_circles,
    "route": guides.draw_routes,
}


class SceneView:
    """It takes one snapshot in each frame, and everything is drawn from that."""

    def __init__(self, scene: Scene, muted: bool) -> None:
        self.scene = scene
        world, trail = scene.world, scene.spec.trail
        self.sounds = Sounds(world, muted=muted)
        self._effects = Effects(world, trail=None if trail == "none" else trail, style=self._style)
        self._full_turret = Sprite("turret", radius=1)  # its carrier cannot scale it down
        self._renderer = Renderer(
            world,
            missile_sprite=self._missile_art,
            target_sprite=_target_art,
            launcher_sprite=self._launcher_art,
        )
        self._state = world.snapshot()

    def camera(self, size: tuple[int, int]) -> Camera:
        left, top, right, bottom = self.scene.area
        # A map is full to its edges, so it leaves room for the heading and the help.
        above, below = _MARGINS if self.scene.spec.map and size[1] > 2 * sum(_MARGINS) else (0, 0)
        area = left, top, max(right, left + 1), max(bottom, top + 1)
        camera = Camera.fit(area, (size[0], size[1] - above - below))
        camera.offset -= Vec2d(0, above / camera.zoom)
        return camera

    def update(self, seconds: float) -> None:
        self._state = self.scene.world.snapshot()
        self._effects.update(seconds, self._state)
        self.sounds.update()

    def clear(self) -> None:
        """Call it after the scene is restored."""
        self._effects.clear()
        self.update(0)

    def draw(self, surface: pygame.Surface, overlay: bool) -> None:
        spec, world, camera = self.scene.spec, self.scene.world, self.camera(surface.get_size())
        if spec.edges != "open":
            corner, far = Vec2d(*self.scene.area[:2]), Vec2d(*self.scene.area[2:])
            arena = pygame.Rect(camera.to_screen(corner), (far - corner) * camera.zoom)
            if arena.size != surface.get_size():
                surface.fill(pen.PANEL)
                pygame.draw.rect(surface, pen.FAINT, arena.inflate(2, 2), 1)
            surface.set_clip(arena)
        draw_background(surface)
        if spec.guide in _GUIDES:
            _GUIDES[spec.guide](surface, world, self._state, camera)
        self._renderer.draw(surface, camera, self._state)
        self._draw_shields(surface, camera)
        self._effects.draw(surface, camera)
        self._draw_crosshairs(surface, camera)
        if overlay:
            draw_overlay(surface, world, self._state, camera)
        self._draw_labels(surface, camera)
        surface.set_clip(None)

    def _style(self, missile: Missile) -> Style | None:
        style = self.scene._style_of(missile)
        return None if style is None else _as_style(style)

    def _missile_art(self, missile: Missile) -> str | None:
        style = self.scene._style_of(missile)
        return "missile" if style is None else _named(style.sprite)

    def _launcher_art(self, launcher: Launcher) -> Sprite | str | None:
        if isinstance(launcher.spec, SceneLauncher) and not launcher.spec.visible:
            return None
        carrier = launcher.mount and self.scene.world.find(launcher.mount)
        on_a_base = isinstance(carrier, Target) and _target_art(carrier) == "turret_base"
        return self._full_turret if on_a_base else "turret"

    def _draw_shields(self, surface: pygame.Surface, camera: Camera) -> None:
        for target, place in zip(self._state.targets, self._state.target_positions, strict=True):
            if isinstance(target.spec, SceneTarget) and target.spec.parries:
                centre, radius = camera.to_screen(place), (target.spec.radius + 9) * camera.zoom
                for third in range(3):
                    rim = pen.arc(centre, radius, self._state.time * 2 + third * math.tau / 3, 1.6)
                    for start, end in itertools.pairwise(rim):
                        pen.line(surface, pen.TEXT, start, end, 3 * camera.zoom)

    def _draw_crosshairs(self, surface: pygame.Surface, camera: Camera) -> None:
        marking = [battery for battery in self.scene.batteries if battery.spec.crosshair]
        if not marking:
            return
        state = self._state
        drawn_at = dict(zip(state.targets, state.target_positions, strict=True))
        for launcher in (launcher for battery in marking for launcher in battery.launchers):
            seen, carrier = launcher.sighted, launcher.mount
            if seen is None or (carrier is not None and carrier.space is None):
                continue
            if not isinstance(seen, Target):
                draw_crosshair(surface, seen.position, camera, radius=14)
            elif seen in drawn_at:
                radius, angle = seen.spec.radius * 1.5, self.scene.world.time
                draw_crosshair(surface, drawn_at[seen], camera, radius=radius, angle=angle)

    def _draw_labels(self, surface: pygame.Surface, camera: Camera) -> None:
        size = min(max(18 * camera.zoom, 11), 30)
        for battery in self.scene.batteries:
            if battery.spec.label is None:
                continue
            tally = "no hits"
            if battery.flight_time is not None:
                tally = f"{battery.hits} hit{'s' * (battery.hits != 1)}, "
                tally += f"last flight {battery.flight_time:.2f} s"
            corner = camera.to_screen(battery.launchers[0].position + Vec2d(-26, 34))
            name = pen.write(surface, battery.spec.label, size, bold=True, topleft=corner)
            pen.write(surface, tally, size * 0.85, pen.DIM, topleft=name.bottomleft)


def _target_art(target: Target) -> str:
    return target.spec.sprite if isinstance(target.spec, SceneTarget) else "drone"


@functools.lru_cache(maxsize=128)
def _as_style(style: SceneStyle) -> Style:
    return Style(
        _named(style.trail), style.color, style.width, style.seconds, _named(style.explosion)
    )


def _named(word: str) -> str | None:
    return None if word == "none" else word
