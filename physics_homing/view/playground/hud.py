"""The words on the screen: title, score, help, timings and notices."""

import functools
import math
from typing import NamedTuple

import pygame

from ...scenes import Scene
from . import pen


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

    def heading(self, scene: Scene, timings: str, has_button: bool = False) -> pygame.Rect:
        """Returns the place of the button that opens the menu."""
        surface, scale, frame = self._surface, self._scale, self._frame
        surface.blit(_shade(surface.get_width(), round(110 * scale), top=True), (0, 0))
        title = pen.write(surface, scene.spec.title, 26 * scale, bold=True, topleft=frame.topleft)
        button = pygame.Rect(0, 0, 0, 0)
        if has_button:
            button = pen.lettering("Scenes", 14 * scale).get_rect().inflate(20 * scale, 6 * scale)
            button.midleft = round(title.right + 14 * scale), title.centery + 1
            pygame.draw.rect(surface, pen.KEY, button, border_radius=6)
            pen.write(surface, "Scenes", 14 * scale, center=button.center)
        count = len(scene.world.missiles)
        tally = f"{count:,} missile{'s' * (count != 1)}"
        if any(group.points and group.health < math.inf for group in scene.spec.targets):
            score = f"Score {scene.score:,}"
        else:
            score = f"Hits {sum(battery.hits for battery in scene.batteries):,}"
        top = pen.write(surface, score, 26 * scale, pen.GOLD, True, topright=frame.topright)
        below = pen.write(surface, tally, 15 * scale, pen.DIM, topright=top.bottomright)
        pen.write(surface, timings, 12 * scale, pen.DIM, topright=below.bottomright)
        corner, room = title.bottomleft, frame.width - 190 * scale
        for text, color in ((scene.spec.about, pen.DIM), (_goal_line(scene), pen.GOLD)):
            for line in pen.wrapped(text, 15 * scale, room):
                corner = pen.write(surface, line, 15 * scale, color, topleft=corner).bottomleft
        return button

    def ending(self, scene: Scene) -> None:
        attempt, scale = scene._attempt, self._scale
        assert attempt is not None
        lack = "lives" if attempt.is_out_of_lives else "time"
        verdict, color = f"You lost: out of {lack}", pen.RED
        if attempt.outcome == "won":
            verdict, color = "You won", pen.GREEN
        card = pygame.Surface((round(440 * scale), round(190 * scale)), pygame.SRCALPHA)
        pygame.draw.rect(card, (*pen.PANEL, 235), card.get_rect(), border_radius=12)
        pygame.draw.rect(card, color, card.get_rect(), 2, border_radius=12)
        x, score = card.get_width() / 2, f"Score {attempt.score:,} in {attempt.seconds:.1f} s"
        pen.write(card, verdict, 34 * scale, color, True, center=(x, 48 * scale))
        pen.write(card, score, 22 * scale, pen.GOLD, center=(x, 102 * scale))
        keys = "Enter plays again. G opens the scenes."
        pen.write(card, keys, 15 * scale, pen.TEXT, center=(x, 152 * scale))
        self._surface.blit(card, card.get_rect(center=self._frame.center))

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


def _goal_line(scene: Scene) -> str:
    goal, attempt = scene.spec.goal, scene._attempt
    parts = [] if goal is None else [f"Goal: {goal.text}"]
    if goal is not None and attempt is not None:
        if goal.lives is not None:
            parts.append(f"Lives {max(goal.lives - attempt.deaths, 0)}")
        if goal.seconds is not None:
            parts.append(f"{math.ceil(max(goal.seconds - attempt.seconds - 1e-6, 0))} s left")
    return " | ".join(parts)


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
