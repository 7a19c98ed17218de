"""How one weapon looks: its trail and its explosion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pygame

from .. import _checks as checks
from .._assets import EXPLOSIONS, TRAILS
from .colors import as_color

MOST_FRAMES = 256

Explosion = str | Sequence[pygame.Surface] | None


@dataclass(frozen=True)
class Style:
    """One weapon's look, for `Effects`.

    `trail` is "ribbon", "laser", "smoke" or None. It is `width` px wide and lasts for `seconds`.
    With None, those suit the trail and the missile's radius, and `color` is the team's.
    `explosion` is "fireball", "spark", a list of Surfaces to play in turn, or None.
    """

    trail: str | None = "ribbon"
    color: Any = None
    width: float | None = None
    seconds: float | None = None
    explosion: Explosion = "fireball"

    def __post_init__(self) -> None:
        if self.trail is not None:
            _check_name("trail", self.trail, TRAILS, "")
        for name, value in {
            "color": None if self.color is None else as_color("color", self.color),
            "width": None if self.width is None else checks.number("width", self.width, 0.1, 100),
            "seconds": None
            if self.seconds is None
            else checks.number("seconds", self.seconds, 0.01, 10),
            "explosion": checked_explosion("explosion", self.explosion),
        }.items():
            object.__setattr__(self, name, value)


def checked_explosion(name: str, value: Any) -> str | tuple[pygame.Surface, ...] | None:
    if value is None:
        return None
    if isinstance(value, str):
        return _check_name(name, value, EXPLOSIONS, ", a list of Surfaces")
    if not isinstance(value, list | tuple) or not all(isinstance(v, pygame.Surface) for v in value):
        raise TypeError(
            f"{name} must be a bundled name, a list of Surfaces or None, not {checks.brief(value)}."
        )
    if not 1 <= len(value) <= MOST_FRAMES or any(0 in frame.get_size() for frame in value):
        raise ValueError(f"{name} must hold 1 to {MOST_FRAMES} Surfaces, none of them empty.")
    return tuple(value)


def _check_name(name: str, value: Any, known: tuple[str, ...], more: str) -> str:
    if not isinstance(value, str) or value not in known:
        options = ", ".join(f'"{each}"' for each in known)
        advice = checks.suggestion(value, known) if isinstance(value, str) else ""
        raise ValueError(
            f"{name} must be {options}{more} or None, not {checks.brief(value)}.{advice}"
        )
    return value
