"""Tilesets, and the outlines of a tile in a cell or as an object."""

from __future__ import annotations

import bisect
import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from .._toml import FileFormatError
from ._nodes import Node, open_file
from ._objects import MapObject, class_of
from ._polygons import Budget, Outline, rectangle, stretched

# A gid is a tile's number among all the tilesets of a file. Its top bits say how it is flipped.
GID_BITS, NUMBER_BITS = (1 << 32) - 1, (1 << 28) - 1
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
_ANCHORS = {  # as shares of an object's size, from its top left corner
    "unspecified": 1j,
    "topleft": 0j,
    "top": 0.5 + 0j,
    "topright": 1 + 0j,
    "left": 0.5j,
    "center": 0.5 + 0.5j,
    "right": 1 + 0.5j,
    "bottomleft": 1j,
    "bottom": 0.5 + 1j,
    "bottomright": 1 + 1j,
}


class MissingFileError(FileFormatError, FileNotFoundError):
    """A map needs a tileset, a template or a picture that cannot be opened."""


@contextlib.contextmanager
def reading(what: object) -> Iterator[None]:
    """Puts `what` before the message of any mistake that is found meanwhile."""
    try:
        yield
    except ValueError as error:
        kind = MissingFileError if isinstance(error, MissingFileError) else FileFormatError
        raise kind(f"{what}: {error}") from None


class Files:
    """The tilesets and templates that a map names. Each is read once, and only if it is needed."""

    def __init__(self) -> None:
        self._tilesets: dict[str, Tileset] = {}
        self._templates: dict[str, MapObject] = {}

    def tileset(self, path: Path) -> Tileset:
        if (key := os.path.normpath(path)) not in self._tilesets:
            self._tilesets[key] = Tileset(_opened("tileset", path), self)
        return self._tilesets[key]

    def template(self, path: Path) -> MapObject:
        if (key := os.path.normpath(path)) not in self._templates:
            root = _opened("template", path)
            if not root.marked("object"):
                raise ValueError(f"template {path}: it holds no object.")
            tilesets = [root.child("tileset")] if root.marked("tileset") else []
            self._templates[key] = MapObject(root.child("object"), Tilesets(tilesets, self))
        return self._templates[key]


def _opened(what: str, path: Path) -> Node:
    with reading(f"{what} {path}"):
        try:
            root = open_file(what, path)
        except OSError as error:
            raise MissingFileError(f"{error.strerror}.") from None
        if root.kind not in (what, None):  # old JSON files do not say what they are
            raise ValueError(f"this file is not a {what}.")
        return root


class Tilesets:
    """The tilesets of a map or of a template, by gid."""

    def __init__(self, nodes: list[Node], files: Files) -> None:
        self._files, self._nodes = files, nodes
        self._read: dict[int, Tileset] = {}

    def template(self, path: Path) -> MapObject:
        return self._files.template(path)

    def class_of(self, gid: int) -> str:
        return class_of(self._tile(gid).node)

    def in_cell(self, gid: int, cell: complex) -> list[Outline]:
        """From the cell's top left corner. A tile stands on the bottom left one."""
        tile = self._tile(gid)
        fills_cell = tile.tileset.choice("tilerendersize", "tile", "grid") == "grid"
        size = cell if fills_cell else tile.size
        return tile.drawn(gid, complex(0, cell.imag - size.imag), size)

    def as_object(self, gid: int, size: complex) -> list[Outline]:
        """From the object's position. A width or height of 0 stands for the tile's own."""
        tile = self._tile(gid)
        size = complex(size.real or tile.size.real, size.imag or tile.size.imag)
        anchor = _ANCHORS[tile.tileset.choice("objectalignment", *_ANCHORS)]
        return tile.drawn(gid, -stretched(anchor, size), size)

    @functools.cached_property
    def _by_first_gid(self) -> list[tuple[int, Node]]:
        return sorted({node.whole("firstgid", 1): node for node in self._nodes}.items())

    def _tile(self, gid: int) -> Tile:
        number = gid & NUMBER_BITS
        index = bisect.bisect_right(self._by_first_gid, number, key=lambda entry: entry[0])
        if not index:
            raise ValueError(f"tile {number} is in none of the tilesets.")
        first, node = self._by_first_gid[index - 1]
        if first not in self._read:
            if node.has("source"):
                self._read[first] = self._files.tileset(node.path("source"))
            else:
                self._read[first] = Tileset(node, self._files)
        return self._read[first].tile(number - first)


class Tileset:
    def __init__(self, node: Node, files: Files) -> None:
        self._node, self._files = node, files
        self._tiles: dict[int, Tile] = {}

    def tile(self, number: int) -> Tile:
        if number not in self._tiles:
            node = self._described.get(number) or Node({}, self._node.folder)
            self._tiles[number] = Tile(node, self._node, self._files)
        return self._tiles[number]

    @functools.cached_property
    def _described(self) -> dict[int, Node]:
        """The tiles that have a class, a picture or collision shapes of their own."""
        if isinstance(self._node.raw.get("tiles"), dict):  # the JSON of Tiled 1.1 and earlier
            tiles = self._node.child("tiles")
            return {int(key): tiles.child(key) for key in map(str, tiles.raw) if key.isdecimal()}
        return {node.whole("id"): node for node in self._node.children("tile", "tiles")}


class Tile:
    def __init__(self, node: Node, tileset: Node, files: Files) -> None:
        self.node, self.tileset, self._files = node, tileset, files

    def drawn(self, gid: int, corner: complex, size: complex) -> list[Outline]:
        """Its outlines where Tiled draws it, in a box with this top left corner and size."""
        stretches = self.tileset.choice("fillmode", "stretch", "preserve-aspect-fit") == "stretch"
        # A plain tile that fills the box needs no size of its own, and so no picture file.
        own = size if stretches and not (self._shapes or self._offset) else self.size
        scale = complex(size.real / own.real, size.imag / own.imag)
        if not stretches:
            scale = min(scale.real, scale.imag) * (1 + 1j)
        margin, outlines = (size - stretched(own, scale)) / 2, self._shapes or [rectangle(own)]
        outlines = [[stretched(point, scale) + margin for point in each] for each in outlines]
        if gid & _FLIP_DIAGONAL:  # its bottom left corner stays in place
            outlines = [[complex(p.imag, p.real) for p in each] for each in outlines]
            corner, size = corner + (size.imag - size.real) * 1j, complex(size.imag, size.real)
        if gid & _FLIP_X:
            outlines = [[complex(size.real - p.real, p.imag) for p in each] for each in outlines]
        if gid & _FLIP_Y:
            outlines = [[complex(p.real, size.imag - p.imag) for p in each] for each in outlines]
        corner += stretched(self._offset, scale)
        return [[corner + point for point in each] for each in outlines]

    @functools.cached_property
    def size(self) -> complex:
        """The part of its picture that it shows, or else all of it, or else its tileset's size."""
        size = self.node.pair("width", "height")
        if not (size.real and size.imag):
            whole = self._picture_size() or self.tileset.pair("tilewidth", "tileheight")
            size = complex(size.real or whole.real, size.imag or whole.imag)
        if min(size.real, size.imag) < 1:
            name = self.tileset.text("name")[:60]
            raise ValueError(f"tileset {name!r}: tilewidth and tileheight must be 1 or more.")
        return size

    def _picture_size(self) -> complex:
        """0 if it has no picture of its own. The file is opened only if no size is recorded."""
        holder, keys = self.node, ("image", "imagewidth", "imageheight")
        if isinstance(self.node.raw, Element):
            holder, keys = self.node.child("image"), ("source", "width", "height")
        size = holder.pair(*keys[1:])
        if (size.real and size.imag) or not holder.has(keys[0]):
            return size
        from PIL import Image

        path = holder.path(keys[0])
        with contextlib.suppress(OSError, Image.DecompressionBombError):
            if path.is_file():
                with Image.open(path) as picture:
                    return complex(*picture.size)
        raise MissingFileError(
            f"picture {path} cannot be opened, and a solid's size depends on it. Put it there, or "
            "save the tileset in Tiled, which records the size."
        )

    @functools.cached_property
    def _offset(self) -> complex:
        return self.tileset.child("tileoffset").pair("x", "y")

    @functools.cached_property
    def _shapes(self) -> list[Outline]:
        """Its collision shapes."""
        nodes = self.node.child("objectgroup").children("object", "objects")
        things = (MapObject(node, Tilesets([], self._files)) for node in nodes)
        shapes = (each for thing in things if not thing.tile_source for each in thing.outlines())
        with reading(f"the collision shapes of tile {self.node.text('id')[:20]}"):
            outlines = list(Budget().counted(shapes))
            if outlines and self.tileset.child("grid").text("orientation") == "isometric":
                raise ValueError("they are isometric. Make the tileset's orientation orthogonal.")
        return outlines
