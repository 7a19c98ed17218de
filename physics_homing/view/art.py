"""The ways in which a game says what a missile, a target or a launcher looks like."""

from collections.abc import Callable
from typing import Generic, TypeVar

import pygame

from .. import _checks as checks
from .colors import Color
from .sprite import Sprite, check_name

H = TypeVar("H")
Art = Sprite | pygame.Surface | str | None

_MOST_SPRITES = 256  # Surfaces remembered for a function that returns them


class ArtChooser(Generic[H]):
    """Turns any of the ways to give a sprite into a function of the handle."""

    def __init__(self, name: str, given: Art | Callable[[H], Art]) -> None:
        self._name = name
        self._given = given
        self._made: dict[pygame.Surface | str, Sprite] = {}
        if isinstance(given, str):
            check_name(name, given)  # its file is read when it is first drawn
        elif not callable(given):
            self._sprite(given)

    @property
    def draws_nothing(self) -> bool:
        return self._given is None

    def __call__(self, handle: H) -> Sprite | None:
        return self._sprite(self._given(handle) if callable(self._given) else self._given)

    def _sprite(self, art: Art) -> Sprite | None:
        if art is None or isinstance(art, Sprite):
            return art
        if not isinstance(art, (pygame.Surface, str)):
            raise TypeError(
                f"{self._name} must be a Sprite, a Surface, a bundled name or None, or a function "
                f"that returns one, not {checks.brief(art)}."
            )
        if art not in self._made:
            if len(self._made) >= _MOST_SPRITES:
                del self._made[next(iter(self._made))]
            self._made[art] = Sprite(art)
        return self._made[art]


def fit_for(sprite: Sprite, radius: float, color: Color | None) -> tuple[float, Color | None]:
    """The scale and the colour to draw with. The game's own art keeps its colours."""
    return radius / sprite._radius if sprite._radius else 1.0, color if sprite._name else None
