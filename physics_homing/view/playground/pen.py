"""The playground's colours, text and smooth lines, in screen pixels."""

import bisect
import functools
import importlib.util
import math
from collections.abc import Sequence
from pathlib import Path

import pygame
from pymunk import Vec2d

from ..colors import TEAM_COLORS, Color

TEXT, DIM, FAINT = (228, 235, 248), (146, 161, 192), (66, 82, 120)
PANEL, KEY = (13, 17, 33), (36, 47, 76)
BLUE, GREEN, RED, GOLD = (TEAM_COLORS[name] for name in ("blue", "green", "red", "yellow"))


def write(
    surface: pygame.Surface,
    text: str,
    size: float,
    color: Color = TEXT,
    bold: bool = False,
    **anchor: tuple[float, float],
) -> pygame.Rect:
    """`anchor` is one of a Rect's points, such as `topleft=(0, 0)`."""
    image = lettering(text, size, color, bold)
    rect = image.get_rect(**anchor)
    surface.blit(image, rect)
    return rect


@functools.lru_cache(maxsize=512)
def lettering(text: str, size: float, color: Color = TEXT, bold: bool = False) -> pygame.Surface:
    font = _font(round(size), bold)  # it refuses text with no width, such as a zero-width space
    return font.render(text if font.size(text)[0] else " ", True, color)


def shortened(text: str, size: float, room: float, bold: bool = False) -> str:
    """The text, or as much of its start as fits with an ellipsis."""
    font = _font(round(size), bold)
    if font.size(text)[0] <= room:
        return text
    fits = bisect.bisect(range(len(text)), room, key=lambda n: font.size(text[:n] + "…")[0])
    return text[: max(fits - 1, 0)] + "…"


def wrapped(text: str, size: float, room: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and lettering(f"{lines[-1]} {word}", size).get_width() <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, size, room))
    return lines


def _forget_fonts() -> None:
    """A Font that outlives `pygame.quit` crashes the process when it is next used."""
    _font.cache_clear()


def line(surface: pygame.Surface, color: Color, start: Vec2d, end: Vec2d, width: float = 1) -> None:
    if width <= 1:
        pygame.draw.aaline(surface, color, start, end)
    else:
        side = (end - start).perpendicular_normal() * (width - 1) / 2
        polygon(surface, color, [start + side, end + side, end - side, start - side])


def arrow(surface: pygame.Surface, color: Color, start: Vec2d, end: Vec2d) -> None:
    along = (end - start).normalized()
    neck, side = end - along * 12, along.perpendicular() * 5
    line(surface, color, start, neck, 2)
    polygon(surface, color, [end, neck + side, neck - side])


def polygon(surface: pygame.Surface, color: Color, points: Sequence[Vec2d]) -> None:
    pygame.draw.aalines(surface, color, True, points)
    pygame.draw.polygon(surface, color, [(round(x), round(y)) for x, y in points])


def arc(centre: Vec2d, radius: float, start: float = 0, sweep: float = math.tau) -> list[Vec2d]:
    """Points for `pygame.draw.aalines`."""
    count = max(round(abs(sweep) * 12), 2)
    return [centre + Vec2d.from_polar(radius, start + sweep * n / count) for n in range(count + 1)]


@functools.cache
def _font(size: int, bold: bool) -> pygame.font.Font:
    """pygame_gui's typeface, so that the panel matches. Finding it does not import the package."""
    pygame.font.init()
    pygame.register_quit(_forget_fonts)
    package = importlib.util.find_spec("pygame_gui")
    folder = Path(package.origin if package and package.origin else "").parent / "data"
    path = folder / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf"
    return pygame.font.Font(path if path.is_file() else None, size)
