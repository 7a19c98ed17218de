"""Reads a Tiled map with pytiled-parser: its layers, and the tilesets that they use."""

import base64
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytiled_parser as tiled
from pytiled_parser.parsers.json import layer as json_layers
from pytiled_parser.parsers.json import tileset as json_tilesets
from pytiled_parser.parsers.tmx import layer as tmx_layers
from pytiled_parser.parsers.tmx import tileset as tmx_tilesets

MOST_BYTES = 20_000_000
MOST_CELLS = 1_000_000  # in a map, and in each of its layers
_ENCODING = "utf-8-sig"
_LAYER_TAGS = ("layer", "objectgroup", "group")


class Layer:
    """A tile or object layer, not yet decoded. `names` ends with its own, after its groups'."""

    def __init__(self, raw: Any, names: tuple[str, ...], offset: complex) -> None:
        self.raw, self.names, self.offset = raw, names, offset


class MapFile:
    """pytiled-parser's own `parse_map` would decode every layer before any size could be checked,
    and refuses the maps of Tiled 1.1 and earlier. So it is given one layer or tileset at a time.
    """

    def __init__(self, path: Path) -> None:
        if _size_of(path) > MOST_BYTES:
            raise ValueError(f"the file is larger than the limit of {MOST_BYTES // 10**6} MB.")
        self._folder, self._is_json = path.parent, path.suffix.lower() in (".json", ".tmj")
        data = path.read_bytes()
        root: Any = json.loads(data) if self._is_json else ElementTree.fromstring(data)
        orientation = root.get("orientation")
        if orientation is None:
            raise ValueError(
                "this is not a Tiled map. Give the .tmx or .tmj file that Tiled saves."
            )
        if orientation != "orthogonal":
            raise ValueError(f"the map is {orientation}, and only orthogonal maps can be loaded.")
        self.is_infinite = bool(int(root.get("infinite", 0)))
        self.columns, self.rows = int(root.get("width")), int(root.get("height"))
        _check_cells("the map", self.columns * self.rows)
        self.tile = complex(int(root.get("tilewidth")), int(root.get("tileheight")))
        if min(self.columns, self.rows, self.tile.real, self.tile.imag) <= 0:
            raise ValueError("the map's width, height, tilewidth and tileheight must be above 0.")
        self.layers = list(self._layers_in(root, (), 0j))
        raws = root.get("tilesets", []) if self._is_json else root.findall("tileset")
        self._raw_tilesets = {int(raw.get("firstgid")): raw for raw in raws}
        self._tilesets: dict[int, tiled.Tileset] = {}

    def decode(self, layer: Layer) -> tiled.Layer:
        raw = layer.raw
        if self._is_json:
            packed = [each.get("data") for each in raw.get("chunks", [raw])]
            _check_packed(layer, packed if raw.get("compression") else [], raw.get("compression"))
            return json_layers.parse(raw, _ENCODING, self._folder)
        for data in raw.findall("data"):
            if data.find(".//tile") is not None:
                raise ValueError("its tile layer format is XML. In Map Properties, choose CSV.")
            packed = [each.text for each in data.findall("chunk") or [data]]
            _check_packed(layer, packed if data.get("compression") else [], data.get("compression"))
        return tmx_layers.parse(raw, _ENCODING, self._folder)

    def tileset_of(self, gid: int) -> tuple[tiled.Tileset, int]:
        """The tileset of a tile, and the tile's number in it. Unused ones are never read."""
        first = max((each for each in self._raw_tilesets if each <= gid), default=None)
        if first is None:
            raise ValueError(f"tile {gid} is in none of the map's tilesets.")
        if first not in self._tilesets:
            raw = self._raw_tilesets[first]
            if raw.get("source") is None:
                parser: Any = json_tilesets if self._is_json else tmx_tilesets
                self._tilesets[first] = parser.parse(raw, first, _ENCODING)
            elif _size_of(source := self._folder / raw.get("source")) > MOST_BYTES:
                raise ValueError(f"{source} is larger than the limit of {MOST_BYTES // 10**6} MB.")
            else:
                self._tilesets[first] = tiled.parse_tileset(source, _ENCODING)
        return self._tilesets[first], gid - first

    def _layers_in(self, group: Any, names: tuple[str, ...], offset: complex) -> Iterator[Layer]:
        raws = group.get("layers", []) if self._is_json else group
        for raw in raws:
            kind = raw["type"].removeprefix("tile") if self._is_json else raw.tag
            if kind in _LAYER_TAGS:
                own = *names, raw.get("name", "")
                moved = offset + complex(float(raw.get("offsetx", 0)), float(raw.get("offsety", 0)))
                if kind == "group":
                    yield from self._layers_in(raw, own, moved)
                else:
                    yield Layer(raw, own, moved)


def _size_of(path: Path) -> int:
    """A pipe or a device has no size, and could be read for ever."""
    size = path.stat().st_size
    if not path.is_file():
        raise ValueError(f"{path} is not a file.")
    return size


def _check_cells(what: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"{what} has more than the limit of {MOST_CELLS:,} cells.")


def _check_packed(layer: Layer, texts: list[str], compression: str | None) -> None:
    """A few bytes can unpack to gigabytes."""
    if compression == "zstd":
        raise ValueError(
            "its tile layer format is Zstandard. In Map Properties, choose CSV or zlib."
        )
    cells = 0
    for text in texts:
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # zlib or gzip
        cells += len(unpacker.decompress(base64.b64decode(text), 4 * MOST_CELLS + 4)) // 4
        _check_cells(f"layer {layer.names[-1]!r}", cells)
        if not unpacker.eof or unpacker.unused_data:
            raise ValueError(f"the data of layer {layer.names[-1]!r} is damaged.")
