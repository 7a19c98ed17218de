"""The words on the screen: title, score, help, timings and notices."""

import functools
import math
from typing import NamedTuple

import pygame

from ..._build import COMPILED
from ...scenes import Scene
from . import pen

_SWARM = 300  # missiles
_PLAIN_NOTE = "Plain Python build: a compiled one is much faster. See docs/shipping.md."


class Hint(NamedTuple):
    key: str
    action: str
    lit: bool = False


class Hud:
    """Draws one frame's words, sized to the Surface."""

    def __init__(self, surface: pygame.Surface) -> None:
        self._surface = surface
        width, height = surface.get_size()
        self._scale = round(min(max(min(width / 1280, height / 720), 0.8), 2), 1)
        self._frame = surface.get_rect().inflate(-40 * self._scale, -24 * self._scale)

    def heading(self, scene: Scene, timings: str) -> None:
        surface, scale, frame = self._surface, self._scale, self._frame
        surface.blit(_shade(surface.get_width(), round(110 * scale), top=True), (0, 0))
        title = pen.write(surface, scene.spec.title, 26 * scale, bold=True, topleft=frame.topleft)
        count = len(scene.world.missiles)
        tally = f"{count:,} missile{'s' * (count != 1)}"
        if any(group.points and group.health < math.inf for group in scene.spec.targets):
            score = f"Score {scene.score:,}"
        else:
            score = f"Hits {sum(battery.hits for battery in scene.batteries):,}"
        top = pen.write(surface, score, 26 * scale, pen.GOLD, True, topright=frame.topright)
        below = pen.write(surface, tally, 15 * scale, pen.DIM, topright=top.bottomright)
        below = pen.write(surface, timings, 12 * scale, pen.DIM, topright=below.bottomright)
        if not COMPILED and count >= _SWARM:
            pen.write(surface, _PLAIN_NOTE, 12 * scale, pen.GOLD, topright=below.bottomright)
        corner, room = title.bottomleft, frame.width - 190 * scale
        for line in pen.wrapped(scene.spec.about, 15 * scale, room):
            corner = pen.write(surface, line, 15 * scale, pen.DIM, topleft=corner).bottomleft

    def help(self, groups: list[list[Hint]]) -> None:
        """Each group starts a row, and the last ends at the bottom."""
        width, height = self._surface.get_size()
        picture = _help(tuple(map(tuple, groups)), width, self._scale)
        self._surface.blit(picture, (0, height - picture.get_height()))

    def notice(self, text: str) -> None:
        size, y = 16 * self._scale, self._frame.top + 110 * self._scale
        for line in pen.wrapped(text, size, self._frame.width):
            box = (
                pen.lettering(line, size).get_rect(center=(self._frame.centerx, y)).inflate(24, 10)
            )
            pygame.draw.rect(self._surface, pen.KEY, box, border_radius=8)
            pen.write(self._surface, line, size, center=box.center)
            y += box.height


@functools.lru_cache(maxsize=4)
def _shade(width: int, height: int, top: bool) -> pygame.Surface:
    """Dims the scene behind the words, so that they can be read over a swarm."""
    shade = pygame.Surface((width, height), pygame.SRCALPHA)
    for row in range(height):
        alpha = round(190 * min(2 * (1 - row / height), 1) ** 2)
        shade.fill((*pen.PANEL, alpha), (0, row if top else height - 1 - row, width, 1))
    return shade


@functools.lru_cache(maxsize=2)
def _help(groups: tuple[tuple[Hint, ...], ...], width: int, scale: float) -> pygame.Surface:
    size, gap, margin = 12.5 * scale, 14 * scale, 20 * scale
    rows: list[list[tuple[Hint, float]]] = []
    for group in groups:
        x = math.inf
        for hint in group:
            room = pen.lettering(hint.key, size, bold=True).get_width() + size * 1.2
            room += pen.lettering(hint.action, size).get_width()
            if x + room > width - margin:
                rows.append([])
                x = margin
            rows[-1].append((hint, x))
            x += room + gap
    picture = _shade(width, round((len(rows) + 1) * size * 2), top=False).copy()
    bottom = picture.get_height() - 12 * scale
    for number, row in enumerate(reversed(rows)):
        for hint, x in row:
            _draw_hint(picture, hint, size, x, bottom - (number + 0.3) * size * 1.9)
    return picture


def _draw_hint(surface: pygame.Surface, hint: Hint, size: float, x: float, y: float) -> None:
    ink, paper = (pen.PANEL, pen.GOLD) if hint.lit else (pen.TEXT, pen.KEY)
    cap = pen.lettering(hint.key, size, ink, True).get_rect().inflate(size * 0.8, 0)
    cap.midleft = round(x), round(y)
    pygame.draw.rect(surface, paper, cap, border_radius=4)
    pen.write(surface, hint.key, size, ink, True, center=cap.center)
    pen.write(surface, hint.action, size, pen.DIM, midleft=(cap.right + size * 0.4, y))
