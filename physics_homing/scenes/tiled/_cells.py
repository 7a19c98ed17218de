"""Decodes a tile layer: CSV, XML, or Base64 with any of Tiled's compressions."""

import base64
import sys
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ... import _checks as checks
from ._nodes import Node
from ._tiles import GID_BITS, NUMBER_BITS

MOST_CELLS = 1_000_000  # in a map, and in each of its layers


def check_cells(what: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(f"{what} has more than the limit of {MOST_CELLS:,} cells.")


def filled_cells(layer: Node, columns: int, rows: int) -> Iterator[tuple[complex, int]]:
    """The place of each tile, in cells, and its gid. Chunk by chunk, and then row by row."""
    is_xml = isinstance(layer.raw, Element)
    if not (layer.has("width") or layer.marked("data") or layer.marked("chunks")):
        raise ValueError("it is damaged: it has no size and no data.")
    data = layer.child("data") if is_xml else layer
    origin, cells = layer.pair("x", "y"), 0
    # A block is a chunk or the whole layer: its data, its corner, and the node that has its size.
    blocks = [(each, each.pair("x", "y"), each) for each in data.children("chunk", "chunks")]
    for block, corner, sized in blocks or [(data, layer.pair("startx", "starty"), layer)]:
        content = _content(block)
        if not content:
            continue
        width, height = sized.whole("width", columns), sized.whole("height", rows)
        if min(width, height) < 1:
            raise ValueError(f"it has tiles, but a width of {width} and a height of {height}.")
        cells += width * height
        check_cells("it", cells)
        gids = _decoded(content, data)
        is_partial = is_xml and isinstance(content, list)  # Tiled lets XML tiles stop early
        if len(gids) > width * height or (len(gids) < width * height and not is_partial):
            raise ValueError(f"it is damaged: it has {len(gids):,} cells for {width} by {height}.")
        for index in np.flatnonzero(gids & NUMBER_BITS).tolist():
            yield origin + corner + complex(index % width, index // width), int(gids[index])


def _content(block: Node) -> Any:
    """Text to decode, or a list of gids."""
    if isinstance(block.raw, Element):
        tiles = [tile.get("gid") or 0 for tile in block.raw.iterfind("tile")]
        return tiles or (block.raw.text or "").strip()
    return block.raw.get("data")


def _decoded(content: object, data: Node) -> NDArray[np.int64]:
    if isinstance(content, str):
        if data.choice("encoding", "csv", "base64") == "base64":
            return _unpacked(content, data)
        check_cells("it", content.count(","))
        content = content.removesuffix(",").split(",")
    if not isinstance(content, list):
        raise ValueError("data must be a list of tiles, or text.")
    check_cells("it", len(content))
    return np.fromiter(map(_gid, content), np.int64, len(content))


def _gid(value: Any) -> int:
    try:
        if -GID_BITS < (gid := int(value)) <= GID_BITS:
            return gid & GID_BITS
    except (TypeError, ValueError, OverflowError):
        pass
    shown = "a list" if isinstance(value, list | dict) else checks.brief(value)
    raise ValueError(f"it is damaged: {shown} is not the number of a tile.")


def _unpacked(text: str, data: Node) -> NDArray[np.int64]:
    """A few bytes can inflate to gigabytes, so it stops just past the limit."""
    compression = data.choice("compression", "", "zlib", "gzip", "zstd")
    unpacker, unpack_error = _unpacker(compression)
    try:
        packed = base64.b64decode(text)
        raw = unpacker.decompress(packed, 4 * MOST_CELLS + 4) if compression else packed
    except (ValueError, unpack_error):
        raw = None
    check_cells("it", len(raw or b"") // 4)
    if raw is None or len(raw) % 4 or (compression and not unpacker.eof):
        raise ValueError(
            f"its {compression or 'Base64'} data is damaged. "
            "If Tiled can open the map, choose CSV in Map Properties, and save it."
        )
    return np.frombuffer(raw, "<u4").astype(np.int64)


def _unpacker(compression: str) -> tuple[Any, type[Exception]]:
    if compression != "zstd":
        return zlib.decompressobj(zlib.MAX_WBITS | 32), zlib.error  # it reads gzip too
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.ZstdDecompressor(), zstd.ZstdError
