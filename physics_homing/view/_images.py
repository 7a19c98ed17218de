"""Between Pillow, which resamples without dark fringes, and pygame, which blits."""

import functools
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, Protocol, TypeVar

import numpy as np
import pygame
from PIL import Image

from .._assets import asset_path
from .colors import Color


@functools.cache
def bundled(name: str) -> Image.Image:
    with Image.open(asset_path("sprites", f"{name}.png")) as image:
        return image.convert("RGBA")


def to_image(surface: pygame.Surface) -> Image.Image:
    if surface.get_colorkey() is not None or not surface.get_masks()[3]:
        clear = pygame.Surface(surface.get_size(), pygame.SRCALPHA, 32)
        clear.blit(surface, (0, 0))
        surface = clear
    return Image.frombytes("RGBA", surface.get_size(), pygame.image.tobytes(surface, "RGBA"))


def to_surface(image: Image.Image) -> pygame.Surface:
    """In the byte order that pygame blits fastest, which `convert_alpha` needs a window to give."""
    return pygame.image.frombuffer(image.tobytes("raw", "BGRA"), image.size, "BGRA").copy()


def recolored(image: Image.Image, color: Color) -> Image.Image:
    """Every hue becomes `color`. Greys stay, so a steel hull keeps its shading."""
    pixels = np.array(image, np.float32)
    rgb = pixels[..., :3]
    grey, peak = rgb.min(axis=2, keepdims=True), rgb.max(axis=2, keepdims=True)
    vivid = np.clip(((peak - grey) / np.maximum(peak, 1) - 0.42) / 0.2, 0, 1)
    rgb += (peak * np.array(color) / 255 - rgb) * vivid
    return Image.fromarray(pixels.round().astype(np.uint8))


class _Sized(Protocol):
    @property
    def pixels(self) -> int: ...


T = TypeVar("T", bound=_Sized)


class Cache(Generic[T]):
    """Forgets what was used longest ago once it holds more than `most` pixels."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._items: OrderedDict[Hashable, T] = OrderedDict()
        self.pixels = 0

    def get(self, key: Hashable, make: Callable[..., T], *arguments: object) -> T:
        if key in self._items:
            self._items.move_to_end(key)
            return self._items[key]
        item = self._items[key] = make(*arguments)
        self.pixels += item.pixels
        while self.pixels > self._most and len(self._items) > 1:
            self.pixels -= self._items.popitem(last=False)[1].pixels
        return item
