"""Draws a scene's bodies, ropes and winds."""

import math
import random

import pygame
import pymunk
from pymunk import Vec2d

from ...scenes import SceneWind
from ...scenes.props import Prop
from .. import colors
from ..camera import Camera
from ..colors import Color
from . import pen

_ROPE, _IRON, _IRON_EDGE = (186, 168, 130), (70, 78, 100), (168, 180, 208)
_GUST = (112, 150, 190)
_GUST_SPEED, _AREA_A_GUST, _MOST_GUSTS = 420, 3500, 60  # px/s, px^2
_FAR = 20_000  # px


def draw_bodies(
    surface: pygame.Surface, props: list[Prop], camera: Camera, tint: Color | None, width: int
) -> None:
    """With a `tint` they are outlines, so that those of an overlay show through each other."""
    corner, zoom = camera.offset, camera.zoom
    for prop in props:
        centre, angle = (prop.body.position - corner) * zoom, prop.body.angle
        if not prop.is_on or centre.length > _FAR:
            continue
        if prop.spec.shape == "box":
            x, y = Vec2d(*prop.spec.size) * zoom / 2
            arms = [Vec2d(x, y).rotated(angle), Vec2d(-x, y).rotated(angle)]
            rim = [centre + arm for arm in arms] + [centre - arm for arm in arms]
            fill, edge, marks = colors.TILE, colors.TILE_EDGE, [rim[::2], rim[1::2]]
        else:
            rim = pen.arc(centre, prop.spec.radius * zoom, angle)
            fill, edge, marks = _IRON, _IRON_EDGE, [[centre, rim[0]]]
        if tint is None:
            pygame.draw.polygon(surface, fill, rim)
        else:
            pygame.draw.lines(surface, tint, True, rim, width)
        for points in rim, *marks:
            pygame.draw.aalines(surface, tint or edge, True, points)


def draw_ropes(surface: pygame.Surface, space: pymunk.Space, camera: Camera) -> None:
    for rope in space.constraints:
        if isinstance(rope, pymunk.SlideJoint):
            anchor = camera.to_screen(rope.anchor_a)
            if anchor.length < _FAR:
                pen.line(surface, _ROPE, anchor, camera.to_screen(rope.b.position), 2)
                pygame.draw.circle(surface, _IRON_EDGE, anchor, 4)


def draw_wind(surface: pygame.Surface, wind: SceneWind, camera: Camera, time: float) -> None:
    """Streaks that cross its area, and a fan on the side that they come from."""
    corner, far = (camera.to_screen(each) for each in (wind.area[:2], wind.area[2:]))
    way, size, chance = Vec2d(*wind.force).normalized(), far - corner, random.Random(1)
    if min(size) < 1 or max(corner.length, far.length) > _FAR or not any(way):
        return
    clip, zoom = surface.get_clip(), camera.zoom
    surface.set_clip(box := pygame.Rect(corner, size).clip(clip))
    surface.fill((5, 9, 14), box, pygame.BLEND_RGB_ADD)
    for _ in range(min(math.ceil(size.x * size.y / zoom**2 / _AREA_A_GUST), _MOST_GUSTS)):
        gone = way * (time * _GUST_SPEED * zoom * chance.uniform(0.6, 1.2))
        x, y = gone + Vec2d(chance.random() * size.x, chance.random() * size.y)
        start = corner + Vec2d(x % size.x, y % size.y)
        pen.line(surface, _GUST, start, start + way * 22 * zoom)
    surface.set_clip(clip)
    is_upright = abs(way.y) * size.x > abs(way.x) * size.y
    across, depth = (Vec2d(size.x, 0), size.y) if is_upright else (Vec2d(0, size.y), size.x)
    inward = across.perpendicular_normal()
    inward *= math.copysign(1, inward.dot(way))
    hub, span = (corner + far) / 2 - inward * (depth / 2 - 8 * zoom), across * 0.45
    pen.line(surface, _IRON, hub, hub - inward * 9 * zoom, 12 * zoom)
    for blade in range(3):
        tip = hub + span * math.cos(time * 14 + blade * math.tau / 3)
        pen.line(surface, _IRON_EDGE, hub, tip, 5 * zoom)
