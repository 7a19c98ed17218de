"""Diagrams that explain a flight as it happens."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pygame
import pymunk
from pymunk import Vec2d

from ..._arrays import to_pairs
from ...sim.handles.missile import Missile
from ...sim.readouts.snapshot import Snapshot
from ...sim.world import World
from ...steering.rules import CrossProduct, FixedTurn
from ..camera import Camera
from ..colors import Color
from . import diagrams, pen

_MOST_DIAGRAMS = 12
_UNIT = 120  # px that a unit vector is drawn as
_WIDEST_CIRCLE = 5000  # px
_FAR = 30_000  # px
_ROUTE_COLOR = (190, 160, 80)


def flights(state: Snapshot, most: int) -> Iterator[tuple[Missile, Vec2d, float]]:
    """Some missiles, each with the place and heading at which it is drawn."""
    for row in state.serials.argsort()[:most].tolist():
        yield state.missiles[row], Vec2d(*state.positions[row].tolist()), float(state.angles[row])


def goal_of(world: World, missile: Missile, place: Vec2d) -> Vec2d | None:
    """Where its target is: in a wrapping arena, the copy that is nearest to `place`."""
    target = missile.target
    if isinstance(target, pymunk.Shape):
        target = target.bb.center()
    goal: Vec2d | None = getattr(target, "position", target)
    if goal is None or world.wrap is None:
        return goal
    return place + Vec2d(*map(math.remainder, goal - place, world.wrap))


def draw_cross_products(
    surface: pygame.Surface, world: World, state: Snapshot, camera: Camera
) -> None:
    for missile, place, angle in flights(state, _MOST_DIAGRAMS):
        goal = goal_of(world, missile, place)
        if goal is None or goal == place:
            continue
        heading, direction = Vec2d.from_polar(1, angle), (goal - place).normalized()
        cross, here = heading.cross(direction), camera.to_screen(place)
        unit = min(_UNIT * camera.zoom, 4 * _UNIT)
        color = pen.GREEN if cross >= 0 else pen.RED
        pen.line(surface, pen.FAINT, here, camera.to_screen(goal))
        _shade(surface, color, here, heading * unit, direction * unit)
        # The two names go on the outer sides, so that they never overlap.
        for vector, name, tint, side in (
            (heading, "heading", pen.BLUE, -1),
            (direction, "direction", pen.GOLD, 1),
        ):
            tip = here + vector * unit
            pen.arrow(surface, tint, here, tip)
            out = vector.perpendicular() * math.copysign(1, cross) * side
            pen.write(surface, name, 14, tint, center=tip + Vec2d(out.x * 42, out.y * 20))
        text = f"cross {cross:+.2f}"
        if isinstance(missile.spec.steering, CrossProduct):
            text += f"    spin {math.degrees(cross * missile.spec.steering.turn_rate):+.0f}°/s"
        ahead = (heading + direction).normalized()
        clear = -Vec2d(80 * ahead.x, math.copysign(48, ahead.y))  # of both arrows
        pen.write(surface, text, 15, color, True, center=here + clear)


def draw_turning_circles(
    surface: pygame.Surface, world: World, state: Snapshot, camera: Camera
) -> None:
    """The tightest turn to either side. A target inside one cannot be reached by turning to it."""
    for missile, place, angle in flights(state, _MOST_DIAGRAMS):
        rule, goal = missile.spec.steering, goal_of(world, missile, place)
        if not isinstance(rule, CrossProduct | FixedTurn):
            continue
        if missile.spec.speed >= rule.turn_rate * _WIDEST_CIRCLE:
            continue
        radius = missile.spec.speed / rule.turn_rate
        for side in (-1, 1):
            centre = place + Vec2d.from_polar(radius, angle + side * math.pi / 2)
            trapped = goal is not None and goal.get_distance(centre) < radius
            ring = pen.arc(camera.to_screen(centre), radius * camera.zoom)
            pygame.draw.aalines(surface, pen.RED if trapped else pen.FAINT, True, ring)


def draw_routes(surface: pygame.Surface, world: World, state: Snapshot, camera: Camera) -> None:
    """A gold route round the walls, or a green line where the way is clear."""
    for missile, place, _ in flights(state, _MOST_DIAGRAMS):
        goal = goal_of(world, missile, place)
        if goal is None or not missile.spec.navigate:
            continue
        route = diagrams.route(world._core, missile.serial)
        if route:
            points = [complex(*each) for each in (place, *route, goal)]
            pygame.draw.aalines(surface, _ROUTE_COLOR, False, _on_screen(camera, points))
        else:
            pen.line(surface, pen.GREEN, camera.to_screen(place), camera.to_screen(goal))


def draw_forecasts(surface: pygame.Surface, world: World, camera: Camera) -> None:
    """A dotted path for each target that a missile leads."""
    for path in diagrams.forecasts(world._core, world.timestep, _MOST_DIAGRAMS):
        for point in _on_screen(camera, [complex(*each) for each in path]):
            pygame.draw.circle(surface, pen.GOLD, point, 2)


def _on_screen(camera: Camera, points: Any) -> list[list[float]]:
    places = (np.asarray(points) - complex(*camera.offset)) * camera.zoom
    pairs: list[list[float]] = to_pairs(places).clip(-_FAR, _FAR).tolist()
    return pairs


def _shade(surface: pygame.Surface, color: Color, corner: Vec2d, a: Vec2d, b: Vec2d) -> None:
    """The parallelogram whose area is the cross product."""
    middle = Vec2d(1, 1) * (a.length + b.length)
    glass = pygame.Surface((2 * middle).int_tuple, pygame.SRCALPHA)
    pygame.draw.polygon(glass, (*color, 48), [middle, middle + a, middle + a + b, middle + b])
    surface.blit(glass, corner - middle)
    pygame.draw.aalines(surface, color, False, [corner + a, corner + a + b, corner + b])
