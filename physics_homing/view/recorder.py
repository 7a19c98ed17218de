"""Streams frames into a GIF. Pillow's own writer would keep them all in memory."""

import contextlib
import errno
import os
from typing import Any, BinaryIO, Self

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from .. import _checks as checks
from .._arrays import Ints, Mask
from .._files import replacing, write_to

_RATES = (1, 2, 4, 5, 10, 20, 25, 50)  # a GIF's delays are whole hundredths, and 2 at least
_LARGEST = 65_535  # px
# A palette is the first frame's commonest colours, then this frame's own, and last "as it was".
_COMMON_COLORS, _OWN_COLORS, _UNCHANGED = 95, 160, 255
# Colours are chosen from a lightened picture, since errors show most in the dark.
_LIGHTEN = np.rint(np.linspace(0, 1, 256) ** 0.5 * 255).astype(np.uint8)
_DARKEN = np.rint(np.linspace(0, 1, 256) ** 2 * 255).astype(np.uint8)


class Recorder:
    """Use it in a `with` block. The file appears when that ends, and not at all if it fails."""

    def __init__(self, path: str | os.PathLike[str], *, fps: int = 25) -> None:
        self._path = checks.path(path)
        if self._path.suffix.lower() != ".gif":
            raise ValueError(f"path must end in .gif, not {str(path)!r}.")
        if checks.whole("fps", fps) not in _RATES:
            raise ValueError(f"fps must be one that a GIF can keep to, {_RATES}, not {fps}.")
        self._delay = 1000 // int(fps)
        self._file: BinaryIO | None = None
        self._frames = 0

    def __enter__(self) -> Self:
        if self._file is not None:
            raise RuntimeError("This Recorder is already recording.")
        if self._path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(self._path))
        self._draft = replacing(self._path, keep_draft=True)
        self._file = self._draft.__enter__()
        self._frames = 0
        return self

    def __exit__(self, *failure: Any) -> None:
        file, self._file = self._file, None
        if file is None:
            return
        if failure[0] is not None:
            self._draft.__exit__(*failure)
            return
        with contextlib.ExitStack() as stack:
            stack.push(self._draft)
            if not self._frames:
                raise ValueError(f"{self._path} was not written: no frame was added.")
            write_to(file, b";", self._path)

    @property
    def frames(self) -> int:
        """How many have been added."""
        return self._frames

    def add(self, surface: pygame.Surface) -> None:
        """Append a frame. All must be of one size."""
        size = checks.instance("surface", surface, pygame.Surface).get_size()
        if self._file is None:
            raise RuntimeError("add() belongs inside `with Recorder(path) as recorder:`.")
        if not 1 <= min(size) <= max(size) <= _LARGEST:
            raise ValueError(f"surface must be from 1 to {_LARGEST} px each way, not {size}.")
        if self._frames and size != self._size:
            raise ValueError(f"surface must be {self._size}, as the first frame was, not {size}.")
        data = pygame.image.tobytes(surface, "RGBX")
        pixels = np.frombuffer(data, "<u4").reshape(size[::-1]) & 0xFFFFFF
        if not self._frames:
            write_to(self._file, self._start(pixels, size), self._path)
        write_to(self._file, self._encode(pixels), self._path)
        self._last = pixels
        self._frames += 1

    def _start(self, pixels: Ints, size: tuple[int, int]) -> bytes:
        colors, counts = np.unique(pixels, return_counts=True)
        self._common = np.sort(colors[counts.argsort(kind="stable")[-_COMMON_COLORS:]])
        self._size, self._last = size, ~pixels  # so that every pixel counts as changed
        header, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
        return b"".join(header)

    def _encode(self, pixels: Ints) -> bytes:
        """Only the pixels that have changed, in the smallest box that holds them."""
        changed = pixels != self._last
        indices = np.full(pixels.shape, _UNCHANGED, np.uint8)
        indices[changed], palette = _quantize(pixels[changed], self._common)
        rows, columns = _extent(changed.any(axis=1)), _extent(changed.any(axis=0))
        image = Image.fromarray(indices[rows, columns])
        image.putpalette(palette.ljust(768, b"\0"))
        chunks = GifImagePlugin.getdata(
            image,
            (columns.start, rows.start),
            duration=self._delay,
            disposal=1,
            include_color_table=True,
            **({"transparency": _UNCHANGED} if self._frames else {}),
        )
        data = b"".join(chunks)
        chunks.clear()  # Pillow leaves this list in a cycle, where frames would pile up
        return data


def _quantize(pixels: Ints, common: Ints) -> tuple[Ints, bytes]:
    """Indices and a palette. The common colours stay exact, or what moves would leave a smear."""
    indices = np.searchsorted(common, pixels).clip(max=len(common) - 1)
    rare, palette = common[indices] != pixels, _as_rgb(common).tobytes()
    if rare.any():
        image = Image.fromarray(_LIGHTEN[_as_rgb(pixels[rare])][None])
        image = image.quantize(_OWN_COLORS, Image.Quantize.MAXCOVERAGE)
        indices[rare] = np.array(image)[0] + len(common)
        palette += _DARKEN[(image.getpalette() or [])[: 3 * _OWN_COLORS]].tobytes()
    return indices, palette


def _as_rgb(pixels: Ints) -> Ints:
    return pixels.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _extent(changed: Mask) -> slice:
    at = changed.nonzero()[0].tolist() or [0]
    return slice(at[0], at[-1] + 1)
