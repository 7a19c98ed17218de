"""Streams frames into a GIF. Pillow's own writer would keep them all in memory."""

import errno
import os
import secrets
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from .. import _checks as checks
from .._vectors import Ints, Mask

_RATES = (1, 2, 4, 5, 10, 20, 25, 50)  # a GIF's delays are whole hundredths, and 2 at least
_LARGEST = 65_535  # px
# A palette is the first frame's colours, then this frame's own, and last "as it was".
_FIRST_COLORS, _OWN_COLORS, _UNCHANGED = 127, 128, 255


class Recorder:
    """Use it in a `with` block. The file appears when that ends, and not at all if it fails."""

    def __init__(self, path: str | os.PathLike[str], *, fps: int = 25) -> None:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"path must be a file name, not {checks.brief(path)}.")
        self._path = Path(path)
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
        self._draft = self._path.with_name(f".{secrets.token_hex(6)}.gif.part")
        try:
            self._file = self._draft.open("xb")
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None
        self._frames = 0
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        file, self._file = self._file, None
        if file is None:
            return
        try:
            with file:
                file.write(b";")
            if failure is None:
                if not self._frames:
                    raise ValueError(f"{self._path} was not written: no frame was added.")
                self._draft.replace(self._path)
        finally:
            self._draft.unlink(missing_ok=True)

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
        chunks = self._next(pixels) if self._frames else self._start(pixels, size)
        self._file.write(b"".join(chunks))
        self._last = pixels
        self._frames += 1

    def _start(self, pixels: Ints, size: tuple[int, int]) -> list[bytes]:
        image = _as_image(pixels).quantize(_FIRST_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=2)
        self._size, self._first, self._first_indices = size, pixels, np.array(image)
        self._palette = _palette(image, _FIRST_COLORS)
        image.info["version"] = b"89a"
        header, _ = GifImagePlugin.getheader(image, info={"loop": 0, "optimize": False})
        return [*header, *GifImagePlugin.getdata(image, duration=self._delay, disposal=1)]

    def _next(self, pixels: Ints) -> list[bytes]:
        """Only what changed. Uncovered background gets its first colours, so nothing smears."""
        changed = pixels != self._last
        indices = np.where(changed, self._first_indices, np.uint8(_UNCHANGED))
        fresh, palette = changed & (pixels != self._first), self._palette
        if fresh.any():
            method = Image.Quantize.MAXCOVERAGE
            own = _as_image(pixels[fresh][None]).quantize(_OWN_COLORS, method)
            indices[fresh] = np.array(own)[0] + _FIRST_COLORS
            palette = palette + _palette(own, _OWN_COLORS)
        rows, columns = _extent(changed.any(axis=1)), _extent(changed.any(axis=0))
        image = Image.fromarray(indices[rows, columns])
        image.putpalette(palette + [0] * (768 - len(palette)))
        return GifImagePlugin.getdata(
            image,
            (columns.start, rows.start),
            duration=self._delay,
            disposal=1,
            transparency=_UNCHANGED,
            include_color_table=True,
        )


def _as_image(pixels: Ints) -> Image.Image:
    return Image.frombytes("RGB", pixels.shape[::-1], pixels.astype("<u4").tobytes(), "raw", "RGBX")


def _palette(image: Image.Image, count: int) -> list[int]:
    return [*(image.getpalette() or []), *[0] * 3 * count][: 3 * count]


def _extent(changed: Mask) -> slice:
    at = changed.nonzero()[0].tolist() or [0]
    return slice(at[0], at[-1] + 1)
