"""An object of a map or of a tile, with what it takes from its template."""

from __future__ import annotations

import cmath
import functools
import itertools
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol
from xml.etree.ElementTree import Element

from . import _polygons as polygons
from ._nodes import Node, to_number
from ._polygons import MOST_POINTS, Outline

_MOST_TEMPLATES = 10
_SHAPES = ("text", "point", "polygon", "polyline", "ellipse", "capsule")


class Lookup(Protocol):
    """Finds what an object refers to. Each file numbers its tiles in its own way."""

    def template(self, path: Path) -> MapObject: ...
    def class_of(self, gid: int) -> str: ...
    def as_object(self, gid: int, size: complex) -> list[Outline]: ...


class MapObject:
    def __init__(self, node: Node, lookup: Lookup) -> None:
        self.node, self.lookup = node, lookup

    @functools.cached_property
    def _sources(self) -> list[MapObject]:
        """Itself, its template, and so on. For each value, the first that has it counts."""
        found = [self]
        while found[-1].node.has("template"):
            template = self.lookup.template(found[-1].node.path("template"))
            if len(found) > _MOST_TEMPLATES:
                raise ValueError(
                    f"the template {self.node.path('template')} refers to itself, or to more than "
                    f"{_MOST_TEMPLATES} others in a chain."
                )
            found.append(template)
        return found

    @property
    def name(self) -> str:
        return next(filter(None, (each.node.text("name") for each in self._sources)), "")

    @property
    def class_name(self) -> str:
        own = next(filter(None, (class_of(each.node) for each in self._sources)), "")
        source = self.tile_source
        return own or (source.lookup.class_of(source.node.whole("gid")) if source else "")

    @property
    def tile_source(self) -> MapObject | None:
        return next((each for each in self._sources if each.node.whole("gid")), None)

    def outlines(self) -> Iterator[Outline]:
        """A point or a text has none."""
        nodes = [each.node for each in self._sources]
        width, height = (
            next(filter(None, (node.number(key) for node in nodes)), 0)
            for key in ("width", "height")
        )
        degrees = next((node.number("rotation") for node in nodes if node.has("rotation")), 0)
        quarters, rest = divmod(degrees, 90)  # a quarter turn is exact, so a box stays a box
        turn = 1j ** int(quarters % 4) * cmath.rect(1, math.radians(rest))
        place = self.node.pair("x", "y")
        for outline in self._unturned(complex(width, height)):
            yield [place + point * turn for point in outline]

    def _unturned(self, size: complex) -> Iterable[Outline]:
        if source := self.tile_source:
            return source.lookup.as_object(source.node.whole("gid"), size)
        source = next((each for each in self._sources if each._shape), self)
        if source._shape in ("polygon", "polyline"):
            return source._pieces
        if source._shape in ("point", "text"):
            return []
        if not (size.real and size.imag):  # Tiled shows it as a line, or as a marker
            return [[0j, size]] if size else []
        makers = {"ellipse": polygons.ellipse, "capsule": polygons.capsule}
        return [makers.get(source._shape, polygons.rectangle)(size)]

    @functools.cached_property
    def _shape(self) -> str:
        """Empty for a rectangle."""
        return next(filter(self.node.marked, _SHAPES), "")

    @functools.cached_property
    def _pieces(self) -> list[Outline]:
        points = list(itertools.islice(self._points(), MOST_POINTS + 1))
        if len(points) > MOST_POINTS:
            raise ValueError(f"it has more than the limit of {MOST_POINTS:,} points.")
        if self._shape == "polyline":
            return [list(pair) for pair in itertools.pairwise(points)]
        return polygons.convex_pieces(points)

    def _points(self) -> Iterator[complex]:
        if not isinstance(self.node.raw, Element):
            yield from (point.pair("x", "y") for point in self.node.children("", self._shape))
            return
        for point in self.node.child(self._shape).text("points").split(maxsplit=MOST_POINTS + 1):
            x, _, y = point.partition(",")
            yield complex(to_number("a point's x", x), to_number("a point's y", y))


def class_of(node: Node) -> str:
    """Tiled 1.9 saved it as `class`, and the others as `type`."""
    return node.text("class") or node.text("type")
