"""Loads the solids of a Tiled map into a world. It needs the `tiled` extra."""

import importlib.util
import random
from collections.abc import Iterable
from pathlib import Path

import pymunk

from ... import _checks as checks
from ..._files import FilePath
from ..._vec import Vec
from ...sim.world import World, add_outlines
from ._level import Level, read

__all__ = ["Level", "add_solids", "add_tiled_map", "can_read_maps", "layer_names", "read_level"]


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
    return importlib.util.find_spec("mapbox_earcut") is not None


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
    return read(Path(path), names)
