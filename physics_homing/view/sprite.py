"""A picture that turns about its centre, with its rotations cached."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
import pygame
from PIL import Image

from .. import _checks as checks
from .._arrays import Floats, Vectors
from .._checks import Pair
from ._images import (
    ENTRY_PIXELS,
    Cache,
    Picture,
    bundled,
    cut_out,
    padded,
    recolored,
    resized,
    to_image,
)
from .camera import Camera, Viewport
from .colors import Color, as_color

# Name: the way that the art faces, its width in world pixels, and the radius that it stands for.
BUNDLED = {
    "ball": ("right", 48, 16),
    "boss": ("right", 144, 48),
    "bullet": ("right", 18, 3),
    "crosshair": ("right", 60, 20),
    "drone": ("right", 48, 16),
    "flare": ("right", 48, 6),
    "missile": ("right", 24, 3),
    "rock": ("right", 96, 32),
    "ship": ("right", 54, 16),
    "turret": ("up", 72, 18),
    "turret_base": ("up", 72, 18),
}
_FACINGS = {"right": 0, "down": 90, "left": 180, "up": 270}  # Pillow's turn that faces it right
_TURNS = 120  # a multiple of 4, so that the square angles are exact
_SIZES_AN_OCTAVE = 24  # a smooth zoom reuses its sizes
_LARGEST = 2048  # px across; it grows no further
_CACHED_PIXELS = 6_000_000
Look = tuple[float, Color | None, float, float]  # scale, colour, flame and opacity


class _Master(NamedTuple):
    image: Image.Image  # facing right, and premultiplied
    pixels: int


class Sprite:
    """A Surface of the game's, copied now, or the name of a bundled picture.

    `facing` is where the nose points in the art. `radius` is the collision radius that the art
    stands for: given one, a `Renderer` sizes the sprite to each body. `pivot` is the point of the
    art, in its pixels, that lies on the missile, such as a long bolt's tip. None is its centre.
    """

    def __init__(
        self,
        image: pygame.Surface | str,
        facing: str | None = None,
        *,
        scale: float = 1,
        radius: float | None = None,
        pivot: checks.Pair | None = None,
    ) -> None:
        self._scale = checks.number("scale", scale, 1e-3, 1e3)
        self._radius = None if radius is None else checks.number("radius", radius, 1e-3)
        self._name = image if isinstance(image, str) else None
        if isinstance(image, str):
            usual, width, own_radius = BUNDLED[_choice("image", image, BUNDLED)]
            art = bundled(image)
            self._scale *= width / art.width
            self._radius = self._radius or own_radius
        elif not isinstance(image, pygame.Surface):
            raise TypeError(
                f"image must be a Surface or a bundled name, not {checks.brief(image)}."
            )
        elif 0 in image.get_size():
            raise ValueError(f"image must be at least 1 px each way, not {image.get_size()}.")
        else:
            usual, art = "right", to_image(image)
        facing = usual if facing is None else _choice("facing", facing, _FACINGS)
        if pivot is not None:  # clear margins put it in the middle
            x, y = checks.pair("pivot", pivot)
            if not (0 <= x <= art.width and 0 <= y <= art.height):
                raise ValueError(f"pivot must lie within the art, {art.size}, not at {pivot}.")
            across, down = max(x, art.width - x), max(y, art.height - y)
            art = art.crop((round(x - across), round(y - down), round(x + across), round(y + down)))
        self._art = art.rotate(_FACINGS[facing], expand=True)
        self._cache: Cache[Any] = Cache(_CACHED_PIXELS)

    def draw(
        self,
        surface: pygame.Surface,
        position: Pair,
        angle: float = 0,
        camera: Camera | None = None,
        *,
        scale: float = 1,
        color: Any = None,
    ) -> None:
        """Draw it centred on a world point, nose along `angle`. `color` replaces its vivid hues."""
        self._paint(
            Viewport(surface, camera),
            np.array([checks.point("position", position)]),
            np.array([checks.number("angle", angle)]),
            checks.number("scale", scale, 0),
            None if color is None else as_color("color", color),
        )

    def _paint(
        self,
        view: Viewport,
        positions: Vectors,
        angles: Floats,
        scale: float,
        color: Color | None,
        flame: float = 0,
        opacity: float = 1,
    ) -> None:
        """Draw many. `flame` is the length of an exhaust, as a share of the sprite's own."""
        scale *= view.zoom
        across = max(self._art.size) * self._scale
        if scale * across < 0.5:
            return
        step = round(math.log2(min(scale, max(_LARGEST / across, 1))) * _SIZES_AN_OCTAVE)
        scale = 2 ** (step / _SIZES_AN_OCTAVE)
        look, reach = (scale, color, flame, opacity), across * scale * (0.75 + flame)
        rows, places = view.find(positions, reach)
        angles = -angles[rows] if view.y_up else angles[rows]
        turns = np.rint(angles * (_TURNS / math.tau)).astype(np.intp) % _TURNS
        images: list[Any] = [None] * _TURNS
        corners, get = [0j] * _TURNS, self._cache.get
        for turn in np.bincount(turns).nonzero()[0].tolist():
            images[turn], corners[turn], _ = get((look, turn), self._pose, look, turn)
        view.blit(map(images.__getitem__, turns.tolist()), places + np.array(corners)[turns])

    def _centred(self, angle: float, scale: float, color: Color | None) -> pygame.Surface:
        """A turned picture whose middle is the sprite's centre."""
        turn = round(angle * _TURNS / math.tau) % _TURNS
        picture: Picture = self._cache.get((turn, scale, color), self._padded, turn, scale, color)
        return picture.image

    def _padded(self, turn: int, scale: float, color: Color | None) -> Picture:
        scale = min(scale, max(_LARGEST / max(self._art.size) / self._scale, 1))
        return padded(self._pose((scale, color, 0.0, 1.0), turn))

    def _pose(self, look: Look, turn: int) -> Picture:
        """It is turned at one of a few sizes and then resized, so a zoom turns nothing anew."""
        scale = look[0] * self._scale
        size = _size_to_turn_at(scale)
        base = size, *look[1:]
        return resized(self._cache.get((turn, base), self._turned, base, turn), scale / size)

    def _turned(self, base: Look, turn: int) -> Picture:
        return cut_out(_turned(self._cache.get(base, self._master, *base).image, turn))

    def _master(self, scale: float, color: Color | None, flame: float, opacity: float) -> _Master:
        width, height = (max(round(side * scale), 1) for side in self._art.size)
        image = self._art.resize((width, height), Image.Resampling.LANCZOS)
        if color is not None:
            image = recolored(image, color)
        if flame:
            image = _with_exhaust(image, flame)
        if opacity < 1:
            image.putalpha(image.getchannel("A").point(lambda alpha: round(alpha * opacity)))
        return _Master(image.convert("RGBa"), image.width * image.height + ENTRY_PIXELS)


@functools.cache
def shared_sprite(name: str) -> Sprite:
    """A bundled picture, loaded when it is first drawn."""
    return Sprite(name)


def check_name(name: str, word: Any) -> None:
    _choice(name, word, BUNDLED)


def _size_to_turn_at(scale: float) -> float:
    """Both are shares of the art's own size. Art that is drawn at a quarter can double or halve."""
    if scale > 0.5:
        return float(2 ** max(math.floor(math.log2(scale) - 1e-9), 0))
    return 0.5 / 4 ** math.floor(math.log(0.5 / scale, 4) - 1e-9) if scale < 0.5 else 0.5


def _with_exhaust(image: Image.Image, flame: float) -> Image.Image:
    """Padded alike on opposite sides, so that the centre stays the centre."""
    solid = image.getchannel("A").point(lambda alpha: alpha // 128).getbbox()
    tail, _, nose, _ = solid or (0, 0, *image.size)
    length = max(round((nose - tail) * flame), 1)
    result = Image.new("RGBA", (image.width + 2 * length, image.height))
    girth = min((nose - tail) // 4 * 2 + image.height % 2, image.height)
    exhaust = bundled("exhaust").resize((length, max(girth, 1)), Image.Resampling.LANCZOS)
    result.paste(exhaust, (tail + length // 6, (image.height - girth) // 2))
    result.alpha_composite(image, (length, 0))
    return result


def _turned(image: Image.Image, turn: int) -> Image.Image:
    angle = turn * math.tau / _TURNS
    cos, sin = round(math.cos(angle), 12), round(math.sin(angle), 12)  # exactly 0 when square
    across, down = image.size
    if abs(sin) > abs(cos):
        across, down = down, across
    # Margins that keep each side odd or even put the square angles on whole pixels.
    reach = math.ceil(math.hypot(across, down))
    width, height = (side + (reach - side) // 2 * 2 + 2 for side in (across, down))
    x, y = width / 2, height / 2
    back = (
        *(cos, sin, image.width / 2 - cos * x - sin * y),
        *(-sin, cos, image.height / 2 + sin * x - cos * y),
    )
    return image.transform((width, height), Image.Transform.AFFINE, back, Image.Resampling.BILINEAR)


def _choice(name: str, word: Any, known: dict[str, Any]) -> str:
    if checks.instance(name, word, str) not in known:
        raise ValueError(
            f"{name} must be one of {', '.join(known)}, not {checks.brief(word)}."
            + checks.suggestion(word, known)
        )
    return str(word)
