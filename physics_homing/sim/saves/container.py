"""The envelope of a saved world's bytes: a header, compressed JSON and a checksum."""

import hashlib
import json
import struct
import zlib
from typing import Any

from ... import _checks as checks

MAGIC, VERSION = b"PHWORLD\n", 4
# The attributes that a document holds under another name.
STORED_KEYS = {
    "longest_recent_move": "stride",
    "frame_times": "frames",
    "salvo_targets": "painted",
    "missile_centre": "eye",
}
MOST_BYTES = 256 * 2**20  # of JSON
# Parsed JSON takes up to 25 times the memory of its text, so these are counted first.
MOST_LISTS, MOST_VALUES = 4_000_000, 24_000_000
_HEADER = struct.Struct("<8sIQ")  # the magic, the version, and the length of the JSON
_CHECKSUM = 32
_LIMITS = (
    f"the limit is {MOST_BYTES:,} bytes of JSON, with {MOST_LISTS:,} lists and objects and "
    f"{MOST_VALUES:,} values"
)


def pack(document: dict[str, Any]) -> bytes:
    text = json.dumps(document, separators=(",", ":")).encode()
    if _is_too_large(text):
        raise ValueError(f"The save is too large: {_LIMITS}. Keep less in `data`.")
    data = _HEADER.pack(MAGIC, VERSION, len(text)) + zlib.compress(text, 1)
    return data + hashlib.sha256(data).digest()


def unpack(data: Any) -> tuple[int, Any]:
    """The format version, and the document."""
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
        raise ValueError(f"data is too large: {_LIMITS}.")
    if hashlib.sha256(data[:-_CHECKSUM]).digest() != data[-_CHECKSUM:] or version < 1:
        raise ValueError("data is damaged or truncated: its checksum is wrong. Use another save.")
    try:
        inflater = zlib.decompressobj()
        text = inflater.decompress(data[_HEADER.size : -_CHECKSUM], length + 1)
        if len(text) != length or not inflater.eof:
            raise ValueError("its length is not the one stated")
        if not _is_too_large(text):
            return version, json.loads(text)
    except (zlib.error, ValueError, RecursionError) as error:
        raise ValueError(f"data is damaged: {error}. Use another save.") from None
    raise ValueError(f"data is too large: {_LIMITS}.")


def _is_too_large(text: bytes) -> bool:
    lists = text.count(b"[") + text.count(b"{")
    return len(text) > MOST_BYTES or lists > MOST_LISTS or text.count(b",") > MOST_VALUES
