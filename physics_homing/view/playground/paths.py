"""Whole flights that stay on the screen, for the guide "paths"."""

from collections import deque

import pygame
from pymunk import Vec2d

from ...sim.handles.missile import Missile
from ...sim.readouts.snapshot import Snapshot
from ..camera import Camera
from ..colors import Color
from . import pen

_MOST_FLIGHTS, _MOST_POINTS = 6, 1200
_FAR = 20_000  # px

Track = deque[tuple[float, Vec2d]]  # each point with its time


class Paths:
    """The latest flight, and any still under way, are bright. Earlier ones are faint."""

    def __init__(self) -> None:
        self.tracks: dict[Missile, Track] = {}

    def update(self, state: Snapshot) -> None:
        for missile, place in zip(
            state.missiles[-_MOST_FLIGHTS:], state.positions[-_MOST_FLIGHTS:], strict=True
        ):
            track = self.tracks.setdefault(missile, deque(maxlen=_MOST_POINTS))
            if not track or track[-1][0] < state.time:
                track.append((state.time, Vec2d(*place.tolist())))
        for missile in list(self.tracks)[:-_MOST_FLIGHTS]:
            del self.tracks[missile]

    def forget_after(self, time: float) -> None:
        for missile, track in list(self.tracks.items()):
            while track and track[-1][0] > time:
                track.pop()
            if not track:
                del self.tracks[missile]

    def draw(self, surface: pygame.Surface, camera: Camera, color: Color, width: int) -> None:
        faint = pygame.Color(pen.PANEL).lerp(color, 0.4)
        for number, (missile, track) in enumerate(self.tracks.items(), 1):
            points = [(place - camera.offset) * camera.zoom for _, place in track]
            points = [point for point in points if point.length < _FAR]
            if len(points) > 1 and (missile.alive or number == len(self.tracks)):
                pygame.draw.lines(surface, color, False, points, width)
            elif len(points) > 1:
                pygame.draw.aalines(surface, faint, False, points)
