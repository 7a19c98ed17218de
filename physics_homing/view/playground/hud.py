"""The words above and below the playfield: title, score, captions, help and notices."""

import math
from typing import NamedTuple

import pygame

from ...scenes import Scene
from ...scenes.battery import Battery
from ..colors import as_color
from . import pen
from .layout import Layout

_SMALLEST_FIELD = 0.45  # of the height; in a tiny window, help is left out to keep this much


class Hint(NamedTuple):
    key: str
    action: str
    lit: bool = False


class Hud:
    """Lays out the words in strips of their own, above and below the playfield, which is `field`.

    `hints` has a list for each row. Room is kept for the `reserved` ones, so that the playfield
    keeps its size as hints come and go.
    """

    def __init__(
        self, layout: Layout, scene: Scene, hints: list[list[Hint]], reserved: list[list[Hint]]
    ) -> None:
        area = self._area = layout.scene
        fitting = min(area.w / 1280, area.h / 720, 3)
        self._scene, self._scale = scene, (scale := round(max(fitting, 0.85 * layout.scale), 2))
        self._frame = frame = area.inflate(-28 * scale, -10 * scale)
        self._small, self._pitch = 14 * scale, round(20 * scale)
        self._about = pen.wrapped(scene.spec.about, self._small, frame.w)
        top = round(42 * scale) + self._pitch * (max(len(self._about), 1) + bool(scene.spec.goal))
        self._labelled = [each for each in scene.batteries if each.spec.label is not None][:12]
        self._columns = max(min(len(self._labelled), int(frame.w / (300 * scale))), 1)
        bottom = self._pitch * math.ceil(len(self._labelled) / self._columns)
        self._rows, room = self._in_rows(hints), round(23 * scale) * len(self._in_rows(reserved))
        if area.h - top - bottom - room < area.h * _SMALLEST_FIELD:
            self._rows, room = [], 0
        bottom += room + round(10 * scale) * bool(bottom + room)
        self.field = pygame.Rect(area.x, area.y + top, area.w, max(area.h - top - bottom, 1))
        self.button = pygame.Rect(0, 0, 0, 0)  # the one that opens the menu, once it is drawn

    def draw(self, surface: pygame.Surface, notice: str, timings: str, button: str) -> None:
        """A notice takes the place of the scene's description."""
        area, field = self._area, self.field
        surface.fill(pen.PANEL, (area.x, area.y, area.w, field.top - area.y))
        surface.fill(pen.PANEL, (area.x, field.bottom, area.w, area.bottom - field.bottom))
        surface.set_clip(area)
        self._heading(surface, notice, timings, button)
        self._captions(surface)
        size = self._small * 0.9
        for number, row in enumerate(reversed(self._rows)):
            for hint, x in row:
                _draw_hint(
                    surface, hint, size, x, self._frame.bottom - (number + 0.5) * 23 * self._scale
                )
        surface.set_clip(None)

    def ending(self, surface: pygame.Surface) -> None:
        """Play has stopped, so this card may cover it."""
        attempt, scale = self._scene._attempt, self._scale
        assert attempt is not None
        lack = "lives" if attempt.is_out_of_lives else "time"
        verdict, color = f"You lost: out of {lack}", pen.RED
        if attempt.outcome == "won":
            verdict, color = "You won", pen.GREEN
        card = pygame.Surface((round(440 * scale), round(190 * scale)), pygame.SRCALPHA)
        pygame.draw.rect(card, (*pen.PANEL, 235), card.get_rect(), border_radius=12)
        pygame.draw.rect(card, color, card.get_rect(), 2, border_radius=12)
        x, score = card.get_width() / 2, f"{_score(self._scene)} in {attempt.seconds:.1f} s"
        pen.write(card, verdict, 34 * scale, color, True, center=(x, 48 * scale))
        pen.write(card, score, 22 * scale, pen.GOLD, center=(x, 102 * scale))
        keys = "Enter plays again. G opens the scenes."
        pen.write(card, keys, 15 * scale, pen.TEXT, center=(x, 152 * scale))
        surface.blit(card, card.get_rect(center=self.field.center))

    def _heading(self, surface: pygame.Surface, notice: str, timings: str, button: str) -> None:
        scene, scale, frame, small = self._scene, self._scale, self._frame, self._small
        y, large, gap = frame.top + 16 * scale, 22 * scale, 14 * scale
        score = pen.write(surface, _score(scene), large, pen.GOLD, True, midright=(frame.right, y))
        self.button = pen.lettering(button, small).get_rect().inflate(20 * scale, 4 * scale)
        room = score.left - frame.left - self.button.w - 2 * gap
        title = pen.shortened(scene.spec.title, large, room, bold=True)
        written = pen.write(surface, title, large, bold=True, midleft=(frame.left, y))
        self.button.midleft = round(written.right + gap), round(y)
        pygame.draw.rect(surface, pen.KEY, self.button, border_radius=6)
        pen.write(surface, button, small, center=self.button.center)
        count = sum(len(layer.world.missiles) for layer in scene._layers)
        tally = f"{count:,} missile{'s' * (count != 1)}"
        for text in f"{timings}    {tally}", tally:
            if pen.lettering(text, small).get_width() < score.left - self.button.right - 2 * gap:
                pen.write(surface, text, small, pen.DIM, midright=(score.left - gap, y))
                break
        lines = [(line, pen.DIM) for line in self._about]
        if notice:
            lines = [(line, pen.TEXT) for line in pen.wrapped(notice, small, frame.w)]
        lines.append((pen.shortened(_goal_line(scene), small, frame.w), pen.GOLD))
        tops = range(round(y + 15 * scale), self.field.top - self._pitch + 1, self._pitch)
        for top, (text, color) in zip(tops, lines, strict=False):
            pen.write(surface, text, small, color, topleft=(frame.left, top))

    def _captions(self, surface: pygame.Surface) -> None:
        width = self._frame.w / self._columns
        for number, battery in enumerate(self._labelled):
            row, column = divmod(number, self._columns)
            text = pen.shortened(_caption(battery), self._small, width - 10, bold=True)
            style = battery.spec.style
            color = as_color("color", style.color) if style and style.color else pen.TEXT
            x, y = self._frame.left + (column + 0.5) * width, self.field.bottom + row * self._pitch
            pen.write(surface, text, self._small, color, True, midtop=(x, y + 4 * self._scale))

    def _in_rows(self, groups: list[list[Hint]]) -> list[list[tuple[Hint, float]]]:
        """Each hint with its x. Each group starts a row."""
        size, frame = self._small * 0.9, self._frame
        rows: list[list[tuple[Hint, float]]] = []
        for group in groups:
            x = math.inf
            for hint in group:
                room = pen.lettering(hint.key, size, bold=True).get_width() + size * 1.2
                room += pen.lettering(hint.action, size).get_width()
                if x + room > frame.right:
                    rows.append([])
                    x = frame.left
                rows[-1].append((hint, x))
                x += room + size
        return rows


def _score(scene: Scene) -> str:
    """During a try for the goal, and after it, the score is that try's."""
    spec = scene.spec
    can_score = [group.points for group in spec.targets if group.health < math.inf]
    if scene._attempt is not None or any(can_score + [group.points for group in spec.bodies]):
        return f"Score {(scene._attempt or scene).score:,}"
    return f"Hits {sum(battery.hits for battery in scene.batteries):,}"


def _caption(battery: Battery) -> str:
    if battery.flight_time is None:
        return f"{battery.spec.label}: no hits"
    hits = f"{battery.hits} hit{'s' * (battery.hits != 1)}"
    return f"{battery.spec.label}: {hits}, the last in {battery.flight_time:.2f} s"


def _goal_line(scene: Scene) -> str:
    goal, attempt = scene.spec.goal, scene._attempt
    parts = []
    if goal is not None and attempt is not None:
        if goal.lives is not None:
            parts.append(f"Lives {max(goal.lives - attempt.deaths, 0)}")
        if goal.seconds is not None:
            parts.append(f"{math.ceil(max(goal.seconds - attempt.seconds - 1e-6, 0))} s left")
    return "" if goal is None else " | ".join([*parts, f"Goal: {goal.text}"])


def _draw_hint(surface: pygame.Surface, hint: Hint, size: float, x: float, y: float) -> None:
    ink, paper = (pen.PANEL, pen.GOLD) if hint.lit else (pen.TEXT, pen.KEY)
    cap = pen.lettering(hint.key, size, ink, True).get_rect().inflate(size * 0.8, 0)
    cap.midleft = round(x), round(y)
    pygame.draw.rect(surface, paper, cap, border_radius=4)
    pen.write(surface, hint.key, size, ink, True, center=cap.center)
    pen.write(surface, hint.action, size, pen.DIM, midleft=(cap.right + size * 0.4, y))
