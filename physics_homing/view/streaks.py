"""Thousands of anti-aliased, translucent lines at once, which pygame has no call for."""

import numpy as np
import pygame

from .._vectors import Floats, Ints, Vectors, expand
from .camera import Viewport

MOST_COLUMNS = 30_000  # px of line in a frame; past it the first lines given are left out
_ACROSS = np.arange(-1, 3, dtype=np.int32)[:, None]  # the pixels that a line's width can touch
_WIDEST = 3.0


class Streaks:
    """Writes the lines' pixels to a clear layer with numpy, and blits that."""

    def __init__(self) -> None:
        self._pixels = np.zeros((0, 0), np.uint32)

    def draw(
        self,
        view: Viewport,
        starts: Vectors,
        spans: Vectors,
        colors: Ints,
        opacities: Floats,
        widths: Floats,
    ) -> None:
        """Lines in world pixels, with colours as 0xRRGGBB and opacities from 0 to 1."""
        width, height = view.surface.get_size()
        rows, middles = view.find(starts + spans / 2, np.abs(spans) * view.zoom / 2 + _WIDEST)
        spans = view.scaled(spans[rows])
        # Swapping x and y makes a steep line shallow, so that each crosses a column only once.
        steep = np.abs(spans.imag) > np.abs(spans.real)
        spans, middles = (np.where(steep, 1j * part.conj(), part) for part in (spans, middles))
        length, depth = np.where(steep, height, width), np.where(steep, width, height)
        first, last = (
            np.ceil(middles.real + np.abs(spans.real) * side - 0.5).clip(0, length).astype(np.int64)
            for side in (-0.5, 0.5)
        )
        counts = last - first
        counts[counts[::-1].cumsum()[::-1] > MOST_COLUMNS] = 0
        line, column = expand(first, counts)
        slope = spans.imag / np.where(spans.real == 0, 1, spans.real)
        level = (middles.imag + (0.5 - middles.real) * slope - 0.5)[line] + column * slope[line]
        inside = (level >= 1) & (level < depth[line] - 2)
        line, column, level = line[inside], column[inside], level[inside].astype(np.float32)
        if not len(line):
            return

        girth = np.minimum(widths[rows] * view.zoom * np.hypot(1, slope), _WIDEST)
        row = level.astype(np.int32) + _ACROSS
        cover = (girth / 2 + 0.5).astype(np.float32)[line] - np.abs(row.astype(np.float32) - level)
        cover = cover.clip(0, 1) * (opacities[rows] * 255).astype(np.float32)[line]
        values = cover.astype(np.uint32) << 24 | colors[rows].astype(np.uint32)[line]
        steep = steep[line]
        x, y = np.where(steep, row[0], column), np.where(steep, column, row[0])
        places = y * width + x + (_ACROSS + 1) * np.where(steep, 1, width)
        box = pygame.Rect(int(x.min()), int(y.min()), int(np.ptp(x)) + 4, int(np.ptp(y)) + 4)
        self._blit(view.surface, places.ravel(), values.ravel(), box)

    def _blit(self, surface: pygame.Surface, places: Ints, values: Ints, box: pygame.Rect) -> None:
        width, height = surface.get_size()
        if self._pixels.shape != (height, width):
            self._pixels = np.zeros((height, width), "<u4")
        flat = self._pixels.ravel()
        np.maximum.at(flat, places, values)  # alpha is the top byte, so the most opaque line wins
        surface.blit(pygame.image.frombuffer(flat.data, (width, height), "BGRA"), box, box)
        self._pixels[box.top : box.bottom, box.left : box.right] = 0
