"""What the simulation sees: locks, forecasts, seeker cones and pymunk's own shapes."""

import math

import pygame
import pymunk
from pymunk.pygame_util import DrawOptions
from pymunk.space_debug_draw_options import SpaceDebugColor

from ...sim.readouts.snapshot import Snapshot
from ...sim.world import World
from ..camera import Camera
from . import pen
from .guides import draw_forecasts, flights, goal_of

_MOST_LOCKS = 200  # more would hide a swarm, and slow it
_ENDLESS_CONE, _LONGEST_CONE = 140, 5000  # px


def draw_overlay(surface: pygame.Surface, world: World, state: Snapshot, camera: Camera) -> None:
    glass = pygame.Surface(surface.get_size(), pygame.SRCALPHA)
    options = DrawOptions(glass)
    options.flags = options.DRAW_SHAPES
    options.shape_outline_color = SpaceDebugColor(255, 255, 255, 200)
    options.transform = pymunk.Transform.scaling(camera.zoom).translated(*-camera.offset)
    world.space.debug_draw(options)
    glass.set_alpha(150)
    surface.blit(glass, (0, 0))
    draw_forecasts(surface, world, camera)
    for missile, place, angle in flights(state, _MOST_LOCKS):
        here = camera.to_screen(place)
        goal = goal_of(world, missile, place)
        seeker = missile.spec.seeker
        if goal is not None:
            pen.line(surface, pen.GREEN, here, camera.to_screen(goal))
        if seeker.range is not None or seeker.cone < math.pi:
            reach = _ENDLESS_CONE if seeker.range is None else min(seeker.range, _LONGEST_CONE)
            rim = pen.arc(here, reach * camera.zoom, angle - seeker.cone, 2 * seeker.cone)
            pygame.draw.aalines(surface, pen.GOLD, True, rim + [here] * (seeker.cone < math.pi))
