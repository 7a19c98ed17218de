"""One scene with its picture and sound."""

import functools
import itertools
import math
from collections.abc import Sequence

import pygame
from pymunk import Vec2d

from ...scenes import Scene, SceneLauncher, SceneStyle, SceneTarget
from ...scenes._layer import Layer
from ...sim.handles.launcher import Launcher
from ...sim.handles.missile import Missile
from ...sim.handles.target import Target
from .. import Camera, Effects, Renderer, Sounds, Sprite, Style, draw_background, draw_crosshair
from ..colors import as_color
from . import guides, pen, props
from .overlay import draw_overlay
from .paths import Paths

_GUIDES = {
    "cross_product": guides.draw_cross_products,
    "turning_circle": guides.draw_turning_circles,
    "route": guides.draw_routes,
}


class SceneView:
    """Draws the layers of a scene on top of each other."""

    def __init__(self, scene: Scene, muted: bool) -> None:
        self.scene = scene
        self.sounds = Sounds(scene.world, muted=muted)
        self._layers = [_LayerView(scene, layer) for layer in scene._layers]

    def camera(self, field: pygame.Rect) -> Camera:
        """For a Surface on which the playfield has this place."""
        left, top, right, bottom = self.scene.area
        camera = Camera.fit((left, top, max(right, left + 1), max(bottom, top + 1)), field.size)
        camera.offset -= Vec2d(*field.topleft) / camera.zoom
        return camera

    def update(self, seconds: float) -> None:
        for layer in self._layers:
            layer.update(seconds)
        self.sounds.update()

    def clear(self) -> None:
        """Call it after the scene is restored."""
        for layer in self._layers:
            layer.effects.clear()
            layer.paths.forget_after(self.scene.world.time)
        self.update(0)

    def draw(self, surface: pygame.Surface, overlay: bool) -> None:
        scene, camera = self.scene, self.camera(surface.get_rect())
        draw_background(surface, scene.spec.sky)
        if scene.spec.edges != "open":
            corner, far = Vec2d(*scene.area[:2]), Vec2d(*scene.area[2:])
            arena = pygame.Rect(camera.to_screen(corner), (far - corner) * camera.zoom)
            sky = surface.subsurface(arena := arena.clip(surface.get_rect())).copy()
            surface.fill(pen.PANEL)
            pygame.draw.rect(surface, pen.FAINT, surface.blit(sky, arena).inflate(2, 2), 1)
            surface.set_clip(arena)
        switched_off = scene._switchboard.props_off()
        for wind in (each for each in scene.spec.winds if each.name not in switched_off):
            props.draw_wind(surface, wind, camera, scene.world.time)
        for layer in self._layers if scene.spec.guide == "paths" else ():
            layer.paths.draw(surface, camera, layer.tint or pen.BLUE, layer.width)
        for layer in self._layers:
            layer.draw(surface, camera, overlay)
        surface.set_clip(None)


class _LayerView:
    """It takes one snapshot in each frame, and everything is drawn from that."""

    def __init__(self, scene: Scene, layer: Layer) -> None:
        self._scene, self._layer = scene, layer
        world, style = layer.world, layer.batteries[0].spec.style if layer.batteries else None
        is_tinted = scene.spec.overlay and style and style.color
        self.tint = as_color("color", style.color) if style and is_tinted else None
        # Its lines are thinner than those beneath it, so that all show where they agree.
        self.width = 2 + 3 * (scene._layers[::-1].index(layer) % 3)
        self.effects = Effects(world, trail=_named(scene.spec.trail), style=self._style)
        self.paths = Paths()
        self._full_turret = Sprite("turret", radius=1)  # its carrier cannot scale it down
        self._renderer = Renderer(
            world,
            missile_sprite=self._missile_art,
            target_sprite=_target_art,
            launcher_sprite=self._launcher_art,
            walls=world is scene.world,
        )
        self._state = world.snapshot()

    def update(self, seconds: float) -> None:
        self._state = self._layer.world.snapshot()
        self.effects.update(seconds, self._state)
        self.paths.update(self._state)

    def draw(self, surface: pygame.Surface, camera: Camera, overlay: bool) -> None:
        world, guide = self._layer.world, self._scene.spec.guide
        if guide in _GUIDES:
            _GUIDES[guide](surface, world, self._state, camera)
        props.draw_ropes(surface, world.space, camera)
        props.draw_bodies(surface, self._layer.props.bodies, camera, self.tint, self.width)
        self._renderer.draw(surface, camera, self._state)
        self.effects.draw(surface, camera)
        self._draw_rings(surface, camera)
        self._draw_crosshairs(surface, camera)
        if overlay:
            draw_overlay(surface, world, self._state, camera)

    def _style(self, missile: Missile) -> Style | None:
        style = self._scene._style_of(missile)
        return None if style is None else _as_style(style)

    def _missile_art(self, missile: Missile) -> str | None:
        style = self._scene._style_of(missile)
        return "missile" if style is None else _named(style.sprite)

    def _launcher_art(self, launcher: Launcher) -> Sprite | str | None:
        if isinstance(launcher.spec, SceneLauncher) and not launcher.spec.visible:
            return None
        carrier = launcher.mount and self._layer.world.find(launcher.mount)
        on_a_base = isinstance(carrier, Target) and _target_art(carrier) == "turret_base"
        return self._full_turret if on_a_base else "turret"

    def _draw_rings(self, surface: pygame.Surface, camera: Camera) -> None:
        """A shield round a target that parries, and a mark on a player who has teammates."""
        state, zoom, players = self._state, camera.zoom, self._scene.players
        for target, place in zip(state.targets, state.target_positions, strict=True):
            if isinstance(target.spec, SceneTarget) and target.spec.parries:
                centre, radius = camera.to_screen(place), (target.spec.radius + 9) * zoom
                for third in range(3):
                    rim = pen.arc(centre, radius, state.time * 2 + third * math.tau / 3, 1.6)
                    for start, end in itertools.pairwise(rim):
                        pen.line(surface, pen.TEXT, start, end, 3 * zoom)
            elif target in players and _has_teammates(target, state.targets):
                centre, radius = camera.to_screen(place), (target.spec.radius + 14) * zoom
                pygame.draw.circle(surface, pen.GOLD, centre, radius, max(round(3 * zoom), 2))
                tip = centre - Vec2d(0, radius + (7 + 3 * math.sin(state.time * 6)) * zoom)
                wings = [tip + Vec2d(side * 11, -17) * zoom for side in (-1, 1)]
                pen.polygon(surface, pen.GOLD, [tip, *wings])

    def _draw_crosshairs(self, surface: pygame.Surface, camera: Camera) -> None:
        marking = [battery for battery in self._layer.batteries if battery.spec.crosshair]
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
                radius, angle = seen.spec.radius * 1.5, self._scene.world.time
                draw_crosshair(surface, drawn_at[seen], camera, radius=radius, angle=angle)


def _has_teammates(player: Target, targets: Sequence[Target]) -> bool:
    allies = [each for each in targets if each.team == player.team and each.kind == "target"]
    return player.team is not None and len(allies) > 1


def _target_art(target: Target) -> str:
    return target.spec.sprite if isinstance(target.spec, SceneTarget) else "drone"


@functools.lru_cache(maxsize=128)
def _as_style(style: SceneStyle) -> Style:
    return Style(
        _named(style.trail), style.color, style.width, style.seconds, _named(style.explosion)
    )


def _named(word: str) -> str | None:
    return None if word == "none" else word
