"""Pictures that are played in turn over a particle's life, at its size."""

import functools
from collections.abc import Sequence

import numpy as np
import pygame
from PIL import Image

from .._arrays import Floats, Ints, Vectors
from ._images import Cache, Picture, bundled, cut_out, resized, to_image
from .camera import Viewport

_SIZES_AN_OCTAVE = 6
_LARGEST = 1024  # px across; a page grows no further
_CACHED_PIXELS = 6_000_000
_MOST_PIXELS = 3_000_000  # blitted in a frame; past it the oldest particles are left out
_TURNED = 1 << 24  # the bit of a look that turns the page over. The lower bits are a tint.
_WHITE = 0xFFFFFF


class FlipBook:
    """A bundled strip of square pictures, or the game's own Surfaces, which are copied now."""

    def __init__(self, pages: str | Sequence[pygame.Surface]) -> None:
        self._given = pages if isinstance(pages, str) else [to_image(each) for each in pages]
        self._cache: Cache[Picture] = Cache(_CACHED_PIXELS)
        self._whole: dict[int, Picture] = {}

    @functools.cached_property
    def _pages(self) -> list[Image.Image]:
        """A bundled file is read when it is first drawn."""
        if not isinstance(self._given, str):
            return self._given
        strip = bundled(self._given)
        side = strip.height
        return [strip.crop((x, 0, x + side, side)) for x in range(0, strip.width, side)]

    def draw(
        self, view: Viewport, points: Vectors, radii: Floats, progress: Floats, looks: Ints
    ) -> None:
        """Each of `looks` comes from `look`."""
        across = np.minimum(np.maximum(radii * (2 * view.zoom), 2), _LARGEST)
        rows, places = view.find(points, across * 0.55)
        if (areas := across[rows] ** 2).sum() > _MOST_PIXELS:
            afforded = areas[::-1].cumsum()[::-1] <= _MOST_PIXELS
            rows, places = rows[afforded], places[afforded]
        steps = np.rint(np.log2(across) * _SIZES_AN_OCTAVE).astype(np.int64)
        pages = (progress * len(self._pages)).astype(np.int64)
        keys = (steps << 40 | pages << 25 | looks)[rows].tolist()
        images, corners = {}, {}
        for key in set(keys):
            images[key], corners[key], _ = self._cache.get(key, self._page, key)
        places += np.fromiter(map(corners.__getitem__, keys), complex, len(keys))
        view.blit(map(images.__getitem__, keys), places)

    def _page(self, key: int) -> Picture:
        step, number = key >> 40, min(key >> 25 & 0x7FFF, len(self._pages) - 1)
        if number not in self._whole:
            self._whole[number] = cut_out(self._pages[number])
        widest = max(max(page.size) for page in self._pages)
        image, corner, pixels = resized(
            self._whole[number], 2 ** (step / _SIZES_AN_OCTAVE) / widest
        )
        if key & _TURNED:
            image = pygame.transform.flip(image, True, True)
            corner = -corner - complex(*image.get_size())
        if key & _WHITE != _WHITE:
            image = image.copy()
            image.fill((*(key & _WHITE).to_bytes(3), 255), special_flags=pygame.BLEND_RGBA_MULT)
        return Picture(image, corner, pixels)


def look(tint: int = _WHITE, turned: bool = False) -> int:
    return tint | _TURNED * turned
