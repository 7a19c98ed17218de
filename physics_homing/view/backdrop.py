"""The quiet background, and a crosshair."""

import functools
from typing import Any

import numpy as np
import pygame

from .. import _checks as checks
from .._assets import SKIES
from .._checks import Pair
from .._fields import Choice
from .camera import Camera
from .sprite import BUNDLED, shared_sprite

# The colour at the top, and at the bottom. All are dark, so that trails show against them.
_SHADES = {
    "night": ((13, 17, 36), (19, 27, 52)),
    "dusk": ((18, 20, 56), (112, 54, 72)),
    "nebula": ((50, 22, 74), (14, 18, 46)),
    "ember": ((18, 10, 20), (76, 28, 20)),
    "ocean": ((12, 60, 80), (5, 17, 36)),
}
_STAR = np.array([190, 210, 255])
_PIXELS_A_STAR = 5000


def draw_background(surface: pygame.Surface, sky: str = "night") -> None:
    """Cover the Surface with a starry sky: "night", "dusk", "nebula", "ember" or "ocean"."""
    size = checks.instance("surface", surface, pygame.Surface).get_size()
    surface.blit(_sky(*size, Choice(SKIES).check("sky", sky)), (0, 0))


def draw_crosshair(
    surface: pygame.Surface,
    position: Pair,
    camera: Camera | None = None,
    *,
    radius: float = 20,
    angle: float = 0,
    color: Any = None,
) -> None:
    """Ring a world point. `radius` is in world pixels."""
    scale = checks.number("radius", radius, 0) / BUNDLED["crosshair"][2]
    shared_sprite("crosshair").draw(surface, position, angle, camera, scale=scale, color=color)


@functools.lru_cache(maxsize=2)
def _sky(width: int, height: int, name: str) -> pygame.Surface:
    sky = pygame.Surface((width, height), 0, 32)
    if not width or not height:
        return sky
    top, bottom = np.array(_SHADES[name])
    shades = top + (bottom - top) * np.linspace(0, 1, height)[:, None] ** 1.6
    pixels = np.tile(shades.round().astype(np.uint8), (width, 1, 1))
    # The same stars at any size, so that they stay put while a window is resized.
    stars = np.random.default_rng(7).random((width * height // _PIXELS_A_STAR, 3))
    for across, down, chance in stars:
        column, row, light = int(across * width), int(down * height), 0.1 + 0.5 * chance**5
        patch = pixels[max(column - 1, 0) : column + 2, max(row - 1, 0) : row + 2]
        patch[:] = patch + (_STAR - patch) * max(light - 0.25, 0) * 0.3
        pixels[column, row] = shades[row] + (_STAR - shades[row]) * light
    pygame.surfarray.blit_array(sky, pixels)
    return sky
