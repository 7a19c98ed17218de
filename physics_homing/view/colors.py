"""The palette, and which team gets which colour."""

import itertools
from collections.abc import Mapping
from typing import Any

import pygame

from .. import _checks as checks

Color = tuple[int, int, int]
Team = str | int | None

TEAM_COLORS: dict[str, Color] = {
    "blue": (70, 190, 255),
    "red": (255, 84, 104),
    "green": (96, 232, 150),
    "yellow": (255, 214, 84),
    "purple": (186, 130, 255),
    "orange": (255, 150, 60),
}
TRAIL = (130, 205, 255)
WALL, WALL_EDGE = (25, 33, 56), (78, 104, 156)
TILE, TILE_EDGE = (150, 100, 52), (214, 160, 96)
HEALTH_LOST = (44, 52, 78)


def as_color(name: str, value: Any) -> Color:
    try:
        if not isinstance(value, str | tuple | list | pygame.Color):
            raise TypeError
        color = pygame.Color(value)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(
            f"{name} must be a colour such as (255, 80, 0) or 'red', not {checks.brief(value)}."
        ) from None
    return color.r, color.g, color.b


def packed(color: Color) -> int:
    """As 0xRRGGBB."""
    return color[0] << 16 | color[1] << 8 | color[2]


class TeamColors:
    """A team gets the game's choice, or the colour that it is named after, or the next free one."""

    def __init__(self, chosen: Mapping[Any, Any] | None) -> None:
        if not isinstance(chosen, Mapping | None):
            raise TypeError(f"team_colors must be a dict, not {checks.brief(chosen)}.")
        self._fixed: dict[Team, Color | None] = {None: None}
        self._fixed.update(TEAM_COLORS.items())
        for team, color in (chosen or {}).items():
            self._fixed[team] = as_color(f"team_colors[{team!r}]", color)

    def of(self, teams: list[Team]) -> list[Color | None]:
        """A colour for each team. None, for no team, leaves the art as it is."""
        taken = {self._fixed.get(team) for team in teams}
        free = [color for color in TEAM_COLORS.values() if color not in taken]
        spare = itertools.cycle(free or TEAM_COLORS.values())
        return [self._fixed[team] if team in self._fixed else next(spare) for team in teams]
