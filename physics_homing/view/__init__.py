"""Draws a `World` on any pygame Surface, plays its sounds and records it."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

from .backdrop import draw_background, draw_crosshair
from .camera import Camera
from .effects import Effects
from .missile_group import MissileGroup
from .recorder import Recorder
from .renderer import Renderer
from .sounds import Sounds
from .sprite import Sprite
from .style import Style

__all__ = [
    "Camera",
    "Effects",
    "MissileGroup",
    "Recorder",
    "Renderer",
    "Sounds",
    "Sprite",
    "Style",
    "draw_background",
    "draw_crosshair",
]
