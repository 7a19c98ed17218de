"""The envelope of a saved world's bytes: a header, compressed JSON and a checksum."""

import hashlib
import json
import struct
import zlib
from typing import Any

import numpy as np

from ... import _checks as checks

MAGIC, VERSION = b"PHWORLD\n", 1
MOST_BYTES = 256 * 2**20  # of JSON
_HEADER = struct.Struct("<8sIQ")  # the magic, the version, and the length of the JSON
_CHECKSUM = 32


def plain(value: Any) -> Any:
    """An array as JSON holds it. A vector becomes two numbers in a row."""
    if not isinstance(value, np.ndarray):
        raise TypeError(f"{checks.brief(value)} cannot be written as JSON.")
    return (
        np.ascontiguousarray(value).view(np.float64) if value.dtype.kind == "c" else value
    ).tolist()


def pack(document: dict[str, Any]) -> bytes:
    text = json.dumps(document, default=plain, separators=(",", ":")).encode()
    if len(text) > MOST_BYTES:
        raise ValueError(
            f"The save is over the limit of {MOST_BYTES:,} bytes: keep less in `data`."
        )
    data = _HEADER.pack(MAGIC, VERSION, len(text)) + zlib.compress(text, 1)
    return data + hashlib.sha256(data).digest()


def unpack(data: Any) -> Any:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data must be bytes from SavedWorld.to_bytes, not {checks.brief(data)}.")
    data = bytes(data)
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise ValueError("data is not a saved world: pass the bytes that to_bytes() returned.")
    if len(data) < _HEADER.size + _CHECKSUM:
        raise ValueError("data is truncated: pass all the bytes that to_bytes() returned.")
    _, version, length = _HEADER.unpack_from(data)
    if version > VERSION:
        raise ValueError(
            f"data has format version {version}, and this release reads up to {VERSION}: "
            "upgrade physics-homing."
        )
    if max(length, len(data)) > MOST_BYTES:
        raise ValueError(f"data is too large: the limit is {MOST_BYTES:,} bytes, uncompressed.")
    if hashlib.sha256(data[:-_CHECKSUM]).digest() != data[-_CHECKSUM:] or version < 1:
        raise ValueError("data is damaged or truncated: its checksum is wrong. Use another save.")
    try:
        inflater = zlib.decompressobj()
        text = inflater.decompress(data[_HEADER.size : -_CHECKSUM], length + 1)
        if len(text) != length or not inflater.eof:
            raise ValueError("its length is not the one stated")
        return json.loads(text)
    except (zlib.error, ValueError, RecursionError) as error:
        raise ValueError(f"data is damaged: {error}. Use another save.") from None
