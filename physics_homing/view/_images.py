"""Between Pillow, which resamples without dark fringes, and pygame, which blits."""

import functools
import math
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
import pygame
from PIL import Image, ImageFilter

from .._arrays import as_pair
from .._assets import asset_path
from .colors import Color

ENTRY_PIXELS = 100  # what a Surface costs however small it is
_RIM = 4  # px of clear margin
_ANY, _VISIBLE = [0] + [255] * 255, [0] * 3 + [255] * 253  # by alpha


@functools.cache
def bundled(name: str) -> Image.Image:
    with Image.open(asset_path("sprites", f"{name}.png")) as image:
        return image.convert("RGBA")


def to_image(surface: pygame.Surface) -> Image.Image:
    if (alpha := surface.get_alpha()) not in (None, 255):
        opaque = surface.copy()
        opaque.set_alpha(255)
        image = to_image(opaque)
        image.putalpha(image.getchannel("A").point(lambda each: round(each * (alpha or 0) / 255)))
        return image
    if surface.get_colorkey() is not None or not surface.get_masks()[3]:
        clear = pygame.Surface(surface.get_size(), pygame.SRCALPHA, 32)
        clear.blit(surface, (0, 0))
        surface = clear
    return Image.frombytes("RGBA", surface.get_size(), pygame.image.tobytes(surface, "RGBA"))


def to_surface(image: Image.Image) -> pygame.Surface:
    """In the byte order that pygame blits fastest, which `convert_alpha` needs a window to give."""
    return pygame.image.frombuffer(image.tobytes("raw", "BGRA"), image.size, "BGRA").copy()


class Picture(NamedTuple):
    image: pygame.Surface  # without most of its clear margin, which would take time to blit
    corner: complex  # from the centre
    pixels: int


def cut_out(image: Image.Image) -> Picture:
    """For `resized`. Clear pixels take the colour beside them, so that no edge shrinks to black."""
    smooth = image if image.mode == "RGBa" else image.convert("RGBa")
    left, top, right, bottom = smooth.getchannel("a").point(_VISIBLE).getbbox() or (0, 0, 1, 1)
    smooth = smooth.crop((left - _RIM, top - _RIM, right + _RIM, bottom + _RIM))
    alpha = smooth.getchannel("a")
    result = smooth.filter(ImageFilter.BoxBlur(_RIM - 1)).convert("RGBA")
    result.paste(smooth.convert("RGBA"), mask=alpha.point(_ANY))
    result.putalpha(alpha)
    corner = complex(left - _RIM, top - _RIM) - complex(*image.size) / 2
    return Picture(to_surface(result), corner, result.width * result.height + ENTRY_PIXELS)


def resized(whole: Picture, scale: float) -> Picture:
    """Resizing a picture is far quicker than turning it, so a zoom can afford it."""
    image, corner, _ = whole
    inside = image.get_rect().inflate(-2 * _RIM, -2 * _RIM)
    if scale == 1:
        return Picture(image.subsurface(inside), corner + complex(_RIM, _RIM), whole.pixels)
    if scale > 1:  # pygame would shift the picture as it enlarges, so that is done in whole pixels
        zoom = math.ceil(scale)
        image = pygame.transform.scale(image, (image.get_width() * zoom, image.get_height() * zoom))
        inside = pygame.Rect(*(side * zoom for side in inside))
        corner, scale = corner * zoom, scale / zoom
    # Whole pixels of the result, counted from the centre, and the pixels that they come from.
    left, top = (
        math.floor((a + b) * scale) for a, b in zip(as_pair(corner), inside.topleft, strict=True)
    )
    right, bottom = (
        math.ceil((a + b) * scale) for a, b in zip(as_pair(corner), inside.bottomright, strict=True)
    )
    x, y = round(left / scale - corner.real), round(top / scale - corner.imag)
    part = pygame.Rect(
        x, y, round(right / scale - corner.real) - x, round(bottom / scale - corner.imag) - y
    )
    part = part.clip(image.get_rect())
    small = pygame.transform.smoothscale(image.subsurface(part), (right - left, bottom - top))
    return Picture(small, complex(left, top), (right - left) * (bottom - top) + ENTRY_PIXELS)


def padded(picture: Picture) -> Picture:
    """With clear margins that put its centre in its middle."""
    (left, top), (width, height) = as_pair(picture.corner), picture.image.get_size()
    across, down = round(2 * max(-left, left + width)), round(2 * max(-top, top + height))
    image = pygame.Surface((across, down), pygame.SRCALPHA, 32)
    place = round(across / 2 + left), round(down / 2 + top)
    image.blit(picture.image, place, special_flags=pygame.BLEND_RGBA_MAX)
    return Picture(image, -complex(across, down) / 2, across * down + ENTRY_PIXELS)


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
        item = self._items.get(key)
        if item is not None:
            self._items.move_to_end(key)
            return item
        item = self._items[key] = make(*arguments)
        self.pixels += item.pixels
        while self.pixels > self._most and len(self._items) > 1:
            self.pixels -= self._items.popitem(last=False)[1].pixels
        return item
