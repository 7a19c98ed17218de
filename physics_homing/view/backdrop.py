"""The quiet background, and a crosshair."""

import functools
from typing import Any

import numpy as np
import pygame

from .. import _checks as checks
from .._checks import Pair
from .camera import Camera
from .sprite import BUNDLED, shared_sprite

_MIDDLE, _CORNER = np.array([17, 23, 44]), np.array([7, 9, 20])
_STAR = np.array([190, 210, 255])
_PIXELS_A_STAR = 5000


def draw_background(surface: pygame.Surface) -> None:
    """Cover the Surface with a night sky."""
    surface.blit(_sky(*checks.instance("surface", surface, pygame.Surface).get_size()), (0, 0))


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
def _sky(width: int, height: int) -> pygame.Surface:
    sky = pygame.Surface((width, height), 0, 32)
    if not width or not height:
        return sky
    x, y = np.linspace(-1, 1, width)[:, None], np.linspace(-0.9, 1.1, height)
    shades = np.linspace(_CORNER, _MIDDLE, 256).round().astype(np.uint8)
    pixels = shades[(np.exp(-0.9 * x * x) * 255 * np.exp(-0.9 * y * y)).astype(np.uint8)]
    # The same stars at any size, so that they stay put while a window is resized.
    stars = np.random.default_rng(7).random((width * height // _PIXELS_A_STAR, 3))
    for across, down, chance in stars:
        column, row, light = int(across * width), int(down * height), 0.1 + 0.5 * chance**5
        patch = pixels[max(column - 1, 0) : column + 2, max(row - 1, 0) : row + 2]
        patch[:] = patch + (_STAR - patch) * max(light - 0.25, 0) * 0.3
        pixels[column, row] = _MIDDLE + (_STAR - _MIDDLE) * light
    pygame.surfarray.blit_array(sky, pixels)
    return sky
