"""Pools of short-lived things, and the flip-books that show them."""

import math
from typing import Any, NamedTuple

import numpy as np
import pygame
from PIL import Image

from .._vectors import Floats, Vectors
from ._images import Cache, bundled, to_surface
from .camera import Viewport

_PARTICLE = np.dtype(
    [
        ("position", complex),
        ("travel", complex),  # how far it goes in its life; for a piece of ribbon, its span
        ("age", float),
        ("life", float),
        ("size", float),
        ("style", np.int64),  # a colour as 0xRRGGBB, or which way up a flip-book is
    ],
    align=True,
)
_SIZES_AN_OCTAVE = 6
_LARGEST = 1024  # px across; a page grows no further
_CACHED_PIXELS = 6_000_000
_MOST_PIXELS = 3_000_000  # blitted in a frame; past it the oldest particles are left out


class Pool:
    """At most `capacity` particles, oldest first. New ones push the oldest out."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.rows: Any = np.zeros(0, _PARTICLE)

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, positions: Vectors, **fields: Any) -> None:
        new = np.zeros(len(positions), _PARTICLE)
        new["position"] = positions
        for name, values in fields.items():
            new[name] = values
        # Joined as bytes, since numpy takes long to compare two structured types.
        rows = np.concatenate([self.rows.view(np.uint8), new.view(np.uint8)]).view(_PARTICLE)
        self.rows = rows[max(len(rows) - self.capacity, 0) :]

    def clear(self) -> None:
        self.rows = self.rows[:0]

    def grow_older(self, dt: float) -> None:
        if not len(self.rows):
            return
        self.rows["age"] += dt
        self.rows = self.rows.compress(self.rows["age"] < self.rows["life"])

    @property
    def progress(self) -> Floats:
        """From 0 at birth towards 1."""
        result: Floats = self.rows["age"] / self.rows["life"]
        return result

    def places(self, progress: Floats) -> Vectors:
        """Where they are: each starts fast and drifts to a stop."""
        result: Vectors = self.rows["position"] + self.rows["travel"] * (1 - (1 - progress) ** 3)
        return result


class _Page(NamedTuple):
    image: pygame.Surface  # without its clear margin, which would take time to blit
    corner: complex  # from the centre
    pixels: int


class FlipBook:
    """A bundled strip of square pictures, played over each particle's life at its size."""

    def __init__(self, name: str) -> None:
        self._name = name  # its file is read when it is first drawn
        self._cache: Cache[_Page] = Cache(_CACHED_PIXELS)

    @property
    def _strip(self) -> Image.Image:
        return bundled(self._name)

    @property
    def _pages(self) -> int:
        return self._strip.width // self._strip.height

    def draw(self, view: Viewport, pool: Pool) -> None:
        if not len(pool):
            return
        progress = pool.progress
        across = (pool.rows["size"] * 2 * view.zoom).clip(2, _LARGEST)
        steps = np.rint(np.log2(across) * _SIZES_AN_OCTAVE)
        across = np.rint(2 ** (steps / _SIZES_AN_OCTAVE) / 2).astype(np.int64) * 2
        rows, places = view.find(pool.places(progress), across / 2)
        if (areas := across[rows] ** 2).sum() > _MOST_PIXELS:
            afforded = areas[::-1].cumsum()[::-1] <= _MOST_PIXELS
            rows, places = rows[afforded], places[afforded]
        count = self._pages
        pages = (progress * count).astype(np.int64)
        keys = ((across * count + pages) * 4 + pool.rows["style"])[rows].tolist()
        found = {key: self._cache.get(key, self._page, key) for key in set(keys)}
        chosen = [found[key] for key in keys]
        corners = np.array([page.corner for page in chosen], complex)
        view.blit([page.image for page in chosen], places + corners)

    def _page(self, key: int) -> _Page:
        rest, quarter_turns = divmod(key, 4)
        across, page = divmod(rest, self._pages)
        side = self._strip.height
        image = self._strip.crop((page * side, 0, (page + 1) * side, side))
        image = image.resize((across, across), Image.Resampling.BILINEAR).rotate(90 * quarter_turns)
        box = image.getchannel("A").point(lambda alpha: alpha // 2).getbbox() or (0, 0, 1, 1)
        corner, image = complex(*box[:2]) - across * (0.5 + 0.5j), image.crop(box)
        return _Page(to_surface(image), corner, math.prod(image.size))
