"""Turns Tiled's tiles and objects into outlines: convex polygons, and lines of two points."""

import cmath
import itertools
import math
from collections.abc import Iterator

import mapbox_earcut
import numpy as np
import pytiled_parser as tiled
from pytiled_parser import tiled_object

from ._tiled_file import MapFile

Outline = list[complex]

MOST_POINTS = 10_000  # in one polygon or polyline
_ELLIPSE = [(1 + 1j + cmath.rect(1, n * math.tau / 24)) / 2 for n in range(24)]
_SQUARE = [0j, 1 + 0j, 1 + 1j, 1j]
# The top bits of a tile's number.
_FLIP_X, _FLIP_Y, _FLIP_DIAGONAL, _NUMBER = 1 << 31, 1 << 30, 1 << 29, (1 << 28) - 1


def of_tiles(file: MapFile, layer: tiled.TileLayer) -> Iterator[Outline]:
    """Row by row. A tile larger than the grid stands on its cell's bottom left corner."""
    chunks = [(complex(*each.coordinates), each.data) for each in layer.chunks or []]
    known: dict[int, list[Outline]] = {0: []}
    for corner, rows in chunks or [(0j, layer.data or [])]:
        for y, row in enumerate(rows):
            for x, gid in enumerate(row):
                if gid not in known:
                    outlines, size = _of_tile(file, gid)
                    lift = complex(0, file.tile.imag - size.imag)
                    known[gid] = [[point + lift for point in each] for each in outlines]
                for outline in known[gid]:
                    cell = _stretched(corner + complex(x, y), file.tile)
                    yield [cell + point for point in outline]


def of_object(file: MapFile, thing: tiled_object.TiledObject) -> list[Outline]:
    """A point or a text has none."""
    size = complex(*thing.size)
    outlines: list[Outline] = []
    if isinstance(thing, tiled_object.Tile):
        outlines = _of_tile_object(file, thing)
    elif isinstance(thing, tiled_object.Polygon | tiled_object.Polyline):
        if len(thing.points) > MOST_POINTS:
            raise ValueError(
                f"object {thing.id} has more than the limit of {MOST_POINTS:,} points."
            )
        points = [complex(*point) for point in thing.points]
        lines = [list(pair) for pair in itertools.pairwise(points)]
        outlines = lines if isinstance(thing, tiled_object.Polyline) else _convex_pieces(points)
    elif isinstance(thing, tiled_object.Rectangle | tiled_object.Ellipse):
        unit = _SQUARE if isinstance(thing, tiled_object.Rectangle) else _ELLIPSE
        outlines = [[_stretched(point, size) for point in unit]]
        if not (size.real and size.imag):  # Tiled shows it as a line, or as a marker
            outlines = [[0j, size]] if size else []
    quarters, rest = divmod(thing.rotation, 90)  # a quarter turn is exact, so a box stays a box
    turn = 1j ** int(quarters % 4) * cmath.rect(1, math.radians(rest))
    return [[complex(*thing.coordinates) + point * turn for point in each] for each in outlines]


def _of_tile(file: MapFile, gid: int) -> tuple[list[Outline], complex]:
    """Its collision shapes, or else its whole picture, from its top left corner. Also its size."""
    if not gid & _NUMBER:
        return [], file.tile
    tileset, number = file.tileset_of(gid & _NUMBER)
    tile = (tileset.tiles or {}).get(number)
    size = complex(tileset.tile_width, tileset.tile_height)
    if tile is not None and tile.width and tile.height:
        size = complex(tile.width, tile.height)
    things = getattr(tile and tile.objects, "tiled_objects", [])
    drawn = [each for each in things if not isinstance(each, tiled_object.Tile)]
    outlines = [outline for each in drawn for outline in of_object(file, each)]
    outlines = outlines or [[_stretched(point, size) for point in _SQUARE]]
    if gid & _FLIP_DIAGONAL:
        outlines = [[complex(p.imag, p.real) for p in each] for each in outlines]
        size = complex(size.imag, size.real)
    if gid & _FLIP_X:
        outlines = [[complex(size.real - p.real, p.imag) for p in each] for each in outlines]
    if gid & _FLIP_Y:
        outlines = [[complex(p.real, size.imag - p.imag) for p in each] for each in outlines]
    offset = complex(*tileset.tile_offset or (0, 0))
    return [[point + offset for point in each] for each in outlines], size


def _of_tile_object(file: MapFile, thing: tiled_object.Tile) -> list[Outline]:
    """It is stretched to the object's size, and placed by its tileset's alignment."""
    if thing.new_tileset is None and thing.gid & _NUMBER:
        (outlines, own), tileset = (
            _of_tile(file, thing.gid),
            file.tileset_of(thing.gid & _NUMBER)[0],
        )
        alignment = tileset.alignment if tileset.alignment != "unspecified" else None
    else:  # from a template, which numbers its tiles by itself
        outlines, own, alignment = [_SQUARE], 1 + 1j, None
    size, alignment = complex(*thing.size) or own, alignment or "bottomleft"
    across = 0 if "left" in alignment else 1 if "right" in alignment else 0.5
    down = 0 if "top" in alignment else 1 if "bottom" in alignment else 0.5
    scale = complex(size.real / own.real, size.imag / own.imag)
    anchor = _stretched(complex(across, down), size)
    return [[_stretched(point, scale) - anchor for point in each] for each in outlines]


def _convex_pieces(points: Outline) -> list[Outline]:
    """pymunk's polygons are convex, so any other is cut into triangles."""
    if not all(map(cmath.isfinite, points)):
        raise ValueError("a polygon has a point that is not a number.")
    edges = [b - a for a, b in itertools.pairwise([*points, *points[:1]]) if a != b]
    turns = [cmath.phase(b / a) for a, b in itertools.pairwise([*edges, *edges[:1]])]
    if sum(map(abs, turns)) < math.tau + 1e-9:
        return [points]
    pairs = np.array([(point.real, point.imag) for point in points])
    corners = mapbox_earcut.triangulate_float64(pairs, np.array([len(points)], np.uint32))
    return [[points[n] for n in triangle] for triangle in corners.reshape(-1, 3).tolist()]


def _stretched(point: complex, scale: complex) -> complex:
    return complex(point.real * scale.real, point.imag * scale.imag)
