"""Loads the solids of a Tiled map into a world. It needs the `tiled` extra."""

import importlib.util
import random
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import ParseError

import pymunk

from .. import _checks as checks
from .._files import FilePath
from .._vec import Vec
from ..sim.world import World, add_outlines
from ._toml import FileFormatError

if TYPE_CHECKING:
    from ._tiled_file import MapFile

MOST_SHAPES = 100_000
# What pytiled-parser raises for a file that Tiled would not have written.
_DAMAGE = ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, zlib.error


class Level(NamedTuple):
    area: tuple[float, float, float, float]
    outlines: dict[str, list[list[Vec]]]  # for each name that was asked for


def add_tiled_map(world: World, path: FilePath, layers: str | Iterable[str]) -> list[pymunk.Shape]:
    """Add the solids of these layers of a .tmx or .tmj map as static shapes, and return those.

    A name may be a group's. "Obstacles/wall" takes a layer's objects of that name or class.
    """
    checks.instance("world", world, World)
    level = read_level(path, layer_names("layers", layers))
    return add_solids(world, [each for found in level.outlines.values() for each in found])


def add_solids(world: World, outlines: list[list[Vec]]) -> list[pymunk.Shape]:
    order = list(range(len(outlines)))
    random.Random(0).shuffle(order)  # pymunk's tree is slow when shapes are added in order
    shapes = dict(zip(order, add_outlines(world, [outlines[n] for n in order]), strict=True))
    return [shapes[n] for n in range(len(order))]


def can_read_maps() -> bool:
    return all(map(importlib.util.find_spec, ("pytiled_parser", "mapbox_earcut")))


def layer_names(name: str, value: object) -> tuple[str, ...]:
    names = (
        [value] if isinstance(value, str) else checks.items(name, value, None, "a list of names")
    )
    return tuple(dict.fromkeys(checks.instance(name, each, str) for each in names))


def read_level(path: FilePath, names: Iterable[str]) -> Level:
    """A mistake in the file raises `FileFormatError`. What two names share goes to the first."""
    if not can_read_maps():
        raise ImportError(
            'Tiled maps need the "tiled" extra. In the clone, run: pip install ".[tiled]"'
        )
    from ._tiled_file import MapFile

    file_path = Path(path)
    try:
        file = MapFile(file_path)
        return _level_of(file, {name: _parts_named(file, name) for name in names})
    except (ParseError, UnicodeError) as error:
        raise FileFormatError(f"{path}: this is not a map as Tiled saves it: {error}.") from None
    except ValueError as error:
        raise FileFormatError(f"{path}: {error}") from None
    except _DAMAGE as error:
        raise FileFormatError(
            f"{path}: the map is damaged ({type(error).__name__}: {error}). Save it again in Tiled."
        ) from None


def _parts_named(file: "MapFile", name: str) -> list[tuple[int, str | None]]:
    """The index of each layer that a name picks, and the name of the objects to take from it."""
    found: list[tuple[int, str | None]] = []
    wanted = f"/{_plain(name)}/"
    head, _, objects = wanted[:-1].rpartition("/")
    for index, layer in enumerate(file.layers):
        whole = f"/{_plain('/'.join(layer.names))}/"
        if wanted in whole:
            found.append((index, None))
        elif head and whole.endswith(f"{head}/"):
            found.append((index, objects))
    if not found:
        known = ["/".join(layer.names) for layer in file.layers]
        raise ValueError(
            f"there is no layer {checks.brief(name)}.{checks.suggestion(name, known)} "
            f"Its layers: {', '.join(map(repr, known[:100])) or 'none'}."
        )
    return found


def _level_of(file: "MapFile", parts: dict[str, list[tuple[int, str | None]]]) -> Level:
    outlines: dict[str, list[list[Vec]]] = {}
    taken: set[tuple[int, int]] = set()
    count = 0
    for name, picked in parts.items():
        outlines[name] = []
        for index, objects in picked:
            for outline in _outlines_in(file, index, objects, taken):
                count += 1
                if count > MOST_SHAPES:
                    raise ValueError(f"it has more than the limit of {MOST_SHAPES:,} solids.")
                points = [point + file.layers[index].offset for point in outline]
                outlines[name].append([checks.pair("a solid", (p.real, p.imag)) for p in points])
    corners = [point for found in outlines.values() for each in found for point in each]
    if not (file.is_infinite and corners):
        corners = [(0, 0), (file.columns * file.tile.real, file.rows * file.tile.imag)]
    xs, ys = zip(*corners, strict=True)
    return Level((min(xs), min(ys), max(xs), max(ys)), outlines)


def _outlines_in(
    file: "MapFile", index: int, objects: str | None, taken: set[tuple[int, int]]
) -> Iterator[list[complex]]:
    from pytiled_parser import ObjectLayer, TileLayer

    from . import _tiled_shapes

    layer = file.decode(file.layers[index])
    things = layer.tiled_objects if isinstance(layer, ObjectLayer) else []
    known = {_plain(word) for thing in things for word in (thing.name, thing.class_) if word}
    if objects is not None and objects not in known:
        raise ValueError(
            f"layer {layer.name!r} has no object with the name or class {checks.brief(objects)}. "
            f"Its objects: {', '.join(map(repr, sorted(known)[:100])) or 'none with a name'}."
        )
    if isinstance(layer, TileLayer) and (index, -1) not in taken:
        taken.add((index, -1))
        yield from _tiled_shapes.of_tiles(file, layer)
    for number, thing in enumerate(things):
        is_wanted = objects in (None, _plain(thing.name), _plain(thing.class_))
        if is_wanted and (index, number) not in taken:
            taken.add((index, number))
            yield from _tiled_shapes.of_object(file, thing)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name)
