"""Reads the layers that were asked for, by name, into a level of outlines."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ... import _checks as checks
from ..._vec import Vec
from ._cells import check_cells, filled_cells
from ._nodes import Node, open_file
from ._objects import MapObject
from ._polygons import Budget, Outline, stretched
from ._tiles import Files, Tilesets, reading

_KINDS = ("group", "layer", "tilelayer", "objectgroup")
_LONGEST_NAME = 1000  # letters, with those of the layer's groups


class Level(NamedTuple):
    area: tuple[float, float, float, float]
    outlines: dict[str, list[list[Vec]]]  # for each name that was asked for


class _Layer(NamedTuple):
    name: str  # such as "group/layer"
    node: Node
    group: "_Layer | None"
    own_name: str  # it may have a slash in it

    def is_called(self, name: str) -> bool:
        """Whether this is its own name, after those of none or some of its nearest groups."""
        layer: _Layer | None = self
        while layer and name.endswith(f"/{layer.own_name}"):
            name, layer = name[: -len(layer.own_name) - 1], layer.group
        return layer is not None and name == layer.own_name

    def is_in(self, name: str) -> bool:
        """Whether this name picks the layer, or a group that holds it."""
        layer: _Layer | None = self
        while layer and not layer.is_called(name):
            layer = layer.group
        return layer is not None

    @property
    def offset(self) -> complex:
        chain = [self]
        while chain[0].group:
            chain.insert(0, chain[0].group)
        return sum((each.node.pair("offsetx", "offsety") for each in chain), 0j)


def read(path: Path, names: Iterable[str]) -> Level:
    with reading(path):
        return _MapReader(open_file("map", path)).level(names)


class _MapReader:
    def __init__(self, root: Node) -> None:
        self._root, orientation = root, root.text("orientation")
        if not orientation:
            raise ValueError(
                "this is not a Tiled map. Give the .tmx or .tmj file that Tiled saves."
            )
        if orientation != "orthogonal":
            raise ValueError(f"the map is {orientation[:20]}, and only orthogonal maps can load.")
        self._is_infinite = bool(root.number("infinite"))
        self._columns, self._rows = root.whole("width"), root.whole("height")
        self._cell = complex(root.whole("tilewidth"), root.whole("tileheight"))
        if self._is_infinite:  # its width and height mean nothing
            self._columns, self._rows = max(self._columns, 1), max(self._rows, 1)
        else:
            check_cells("the map", self._columns * self._rows)
        if min(self._columns, self._rows, self._cell.real, self._cell.imag) <= 0:
            raise ValueError("the map's width, height, tilewidth and tileheight must be above 0.")
        self._tilesets = Tilesets(list(root.children("tileset", "tilesets")), Files())
        self._budget = Budget()
        self._taken: set[int] = set()  # the layers and objects that an earlier name has picked

    def level(self, names: Iterable[str]) -> Level:
        outlines = {name: list(self._solids_named(name)) for name in names}
        corners = [point for found in outlines.values() for each in found for point in each]
        if not (self._is_infinite and corners):
            corners = [(0, 0), (self._columns * self._cell.real, self._rows * self._cell.imag)]
        xs, ys = zip(*corners, strict=True)
        return Level((min(xs), min(ys), max(xs), max(ys)), outlines)

    def _solids_named(self, name: str) -> Iterator[list[Vec]]:
        """A name is that of a layer or a group, or else of some objects in a layer."""
        wanted, layers, seen = _plain(name), list(self._layers()), set[str]()
        picks: list[tuple[_Layer, str | None]] = [(it, None) for it in layers if it.is_in(wanted)]
        cuts = [] if picks else [at for at, letter in enumerate(wanted) if letter == "/"]
        picks += [
            (it, wanted[at + 1 :]) for it in layers for at in cuts if it.is_called(wanted[:at])
        ]
        is_found = False
        for layer, word in picks:
            with reading(f"layer {layer.name!r}"):
                offset, words = layer.offset, set[str]()
                for outline in self._budget.counted(self._outlines(layer.node, word, words)):
                    points = (point + offset for point in outline)
                    yield [checks.pair("a solid", (p.real, p.imag)) for p in points]
            is_found = is_found or word is None or word in words
            seen |= words
        if not picks:
            known = [layer.name for layer in layers[:100]]
            raise ValueError(
                f"there is no layer {checks.brief(name)}.{checks.suggestion(name, known)} "
                f"Its layers: {', '.join(map(repr, known)) or 'none'}."
            )
        if not is_found:
            raise ValueError(
                f"layer {layer.name!r}: it has no object with the name or class "
                f"{checks.brief(word)}. Its objects: "
                f"{', '.join(map(checks.brief, sorted(seen)[:100])) or 'none with a name'}."
            )

    def _layers(self) -> Iterator[_Layer]:
        """The tile layers and object layers, in the file's order."""
        unread: list[tuple[_Layer | None, Iterator[Node]]]
        unread = [(None, self._root.children("*", "layers"))]
        while unread:
            group, nodes = unread[-1]
            if (node := next(nodes, None)) is None:
                unread.pop()
            elif node.kind in _KINDS or (isinstance(node.raw, dict) and node.kind != "imagelayer"):
                name = f"{group.name}/{node.text('name')}" if group else node.text("name")
                if len(name) > _LONGEST_NAME:
                    raise ValueError(
                        f"layer {checks.brief(name)}: its name, with those of its groups, is "
                        f"longer than the limit of {_LONGEST_NAME:,} letters."
                    )
                layer = _Layer(name, node, group, _plain(node.text("name")))
                if node.kind == "group":
                    unread.append((layer, node.children("*", "layers")))
                else:
                    yield layer

    def _outlines(self, layer: Node, word: str | None, seen: set[str]) -> Iterator[Outline]:
        """With a `word`, only the objects of that name or class. `seen` gets those that it read."""
        if layer.kind not in _KINDS:
            raise ValueError('its type must be "tilelayer", "objectgroup" or "group".')
        if layer.kind != "objectgroup":
            if word is None and self._take(layer):
                yield from self._tile_outlines(layer)
        else:
            for number, node in enumerate(layer.children("object", "objects"), 1):
                label = node.text("id")[:20] if node.has("id") else f"number {number}"
                with reading(f"object {label}"):
                    thing = MapObject(node, self._tilesets)
                    words = set() if word is None else {_plain(thing.name)}
                    if word is not None and word not in words:
                        words.add(_plain(thing.class_name))  # this may open a tileset
                    seen |= words - {""}
                    if (word is None or word in words) and self._take(node):
                        yield from thing.outlines()

    def _tile_outlines(self, layer: Node) -> Iterator[Outline]:
        by_gid: dict[int, list[Outline]] = {}
        for place, gid in filled_cells(layer, self._columns, self._rows):
            if gid not in by_gid:
                by_gid[gid] = self._tilesets.in_cell(gid, self._cell)
            corner = stretched(place, self._cell)
            for outline in by_gid[gid]:
                yield [corner + point for point in outline]

    def _take(self, node: Node) -> bool:
        is_new = id(node.raw) not in self._taken
        self._taken.add(id(node.raw))
        return is_new


def _plain(name: str) -> str:
    """So that an accented name equals itself. Normalising a huge name would take minutes."""
    return unicodedata.normalize("NFC", name[: 2 * _LONGEST_NAME])
