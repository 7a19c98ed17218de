"""Thousands of anti-aliased, translucent lines at once, which pygame has no call for."""

import math
from typing import NamedTuple

import numpy as np
import pygame

from .._arrays import Floats, Ints, Vectors, expand
from .camera import Viewport

_MOST_PIXELS = 400_000  # for one `add`; past it the first lines given are left out
_WIDEST = 48  # px on the screen. The layer has this much border, so that no pixel needs a test.


class Lines(NamedTuple):
    """In world pixels, with colours as 0xRRGGBB and opacities from 0 to 1."""

    starts: Vectors
    spans: Vectors
    colors: Ints
    opacities: Floats
    widths: Floats


class Streaks:
    """Writes the lines' pixels to a clear layer with numpy. `show` blits that, and clears it."""

    def __init__(self) -> None:
        self._pixels = np.zeros((0, 0), "<u4")
        self._used: list[pygame.Rect] = []

    def add(self, view: Viewport, lines: Lines, glows: bool = False) -> None:
        """A line that glows is white in the middle, and fades out at its edges."""
        width, height = view.surface.get_size()
        reach = np.abs(lines.spans) * (view.zoom / 2) + _WIDEST / 2
        rows, middles = view.find(lines.starts + lines.spans / 2, reach)
        if not len(rows):
            return
        spans = view.scaled(lines.spans[rows])
        # Swapping x and y makes a steep line shallow, so that each crosses a column only once.
        steep = np.abs(spans.imag) > np.abs(spans.real)
        spans, middles = (np.where(steep, 1j * part.conj(), part) for part in (spans, middles))
        half, length = np.abs(spans.real) / 2, np.where(steep, height, width)
        first, last = (
            np.ceil(np.minimum(np.maximum(middles.real + side - 0.5, 0), length))
            for side in (-half, half)
        )
        slope = spans.imag / np.where(half == 0, 1, spans.real)
        girth = np.minimum(lines.widths[rows] * view.zoom * np.sqrt(1 + slope * slope), _WIDEST - 2)
        deep = math.ceil(float(girth.max())) + 1  # the pixels of a column that a line can touch
        counts = (last - first).astype(np.intp)
        if counts.sum() * deep > _MOST_PIXELS:
            counts[counts[::-1].cumsum()[::-1] * deep > _MOST_PIXELS] = 0
        line, column = expand(first.astype(np.intp), counts)
        if not len(line):
            return

        level = (middles.imag + (0.5 - middles.real) * slope - 0.5)[line] + column * slope[line]
        limit = (np.where(steep, width, height) + (_WIDEST / 2 - 1))[line]
        level = np.minimum(np.maximum(level, -_WIDEST / 2), limit).astype(np.float32)
        top = np.floor(level - (deep / 2 - 1))
        down = np.arange(deep)[:, None]
        aside = down.astype(np.float32) - (level - top)
        edge = (girth / 2 + 0.5).astype(np.float32)[line]
        rows = rows[line]
        values = _shaded(aside, edge, lines.opacities[rows], lines.colors[rows], glows)

        steep, top = steep[line], top.astype(np.intp)
        x, y = np.where(steep, top, column), np.where(steep, column, top)
        pitch = width + 2 * _WIDEST
        if self._pixels.shape != (height + 2 * _WIDEST, pitch):
            self._pixels = np.zeros((height + 2 * _WIDEST, pitch), "<u4")
        places = down * np.where(steep, 1, pitch)
        places += (y + _WIDEST) * pitch + (x + _WIDEST)
        # Alpha is the top byte, so the most opaque line wins.
        np.maximum.at(self._pixels.ravel(), places.ravel(), values.ravel())
        left, low = int(x.min()), int(y.min())
        box = pygame.Rect(left, low, int(x.max()) - left + deep, int(y.max()) - low + deep)
        self._used.append(box.move(_WIDEST, _WIDEST))

    def show(self, surface: pygame.Surface) -> None:
        if not self._used:
            return
        box, self._used = self._used[0].unionall(self._used[1:]), []
        height, width = self._pixels.shape
        layer = pygame.image.frombuffer(self._pixels.ravel().data, (width, height), "BGRA")
        surface.blit(layer, box.move(-_WIDEST, -_WIDEST), box)
        self._pixels[box.top : box.bottom, box.left : box.right] = 0


def _shaded(aside: Floats, edge: Floats, opacities: Floats, colors: Ints, glows: bool) -> Ints:
    """Pixels as 0xAARRGGBB, from how far each is from its line's middle. It overwrites `aside`."""
    cover, rgb = np.abs(aside, out=aside), colors.astype(np.uint32)
    np.maximum(np.subtract(edge, cover, out=cover), 0, out=cover)
    if glows:
        inward = cover / edge
        cover, white = inward * 2.2, np.maximum(inward * 2.2 - 1.2, 0) * opacities
        for shift in (0, 8, 16):
            rgb = rgb + (((255 - (colors >> shift & 255)) * white).astype(np.uint32) << shift)
    np.minimum(cover, 1, out=cover)
    cover *= opacities * 255
    result: Ints = cover.astype(np.int32).view(np.uint32)
    result <<= 24
    result |= rgb
    return result
