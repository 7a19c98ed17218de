"""Health bars, and the size of a target's shapes."""

import math

import numpy as np
import pygame
import pymunk

from ..sim.handles.target import Target
from ..sim.physics.sweeping.colliders import outline_of
from . import colors
from .camera import Viewport


def draw_health_bar(view: Viewport, place: complex, radius: float, share: float) -> None:
    lift = radius * view.zoom * 1.15 + 9
    width = round(min(max(radius * view.zoom * 1.8, 18), 160))
    height = 3 if width < 60 else 5
    color = colors.TEAM_COLORS["green" if share > 0.5 else "yellow" if share > 0.25 else "red"]
    for middle in view.find(
        np.array([place + (1j if view.y_up else -1j) * lift / view.zoom]), width
    )[1].tolist():
        bar = pygame.Rect(round(middle.real - width / 2), round(middle.imag), width, height)
        pygame.draw.rect(view.surface, colors.HEALTH_LOST, bar, border_radius=1)
        bar.width = math.ceil(width * share)
        pygame.draw.rect(view.surface, color, bar, border_radius=1)


def radius_of(target: Target) -> float:
    """A tracked body has the size of its shapes, whatever its spec says."""
    if not target.tracked:
        return target.spec.radius
    if isinstance(target.source, pymunk.Shape):
        return outline_of(target.source).bounding_circle()[1]
    return max(map(_reach, target.body.shapes), default=target.spec.radius)


def _reach(shape: pymunk.Shape) -> float:
    if isinstance(shape, pymunk.Circle):
        return shape.offset.length + shape.radius
    if isinstance(shape, pymunk.Segment):
        return max(shape.a.length, shape.b.length) + shape.radius
    if isinstance(shape, pymunk.Poly):
        return max(corner.length for corner in shape.get_vertices()) + shape.radius
    return 0.0
