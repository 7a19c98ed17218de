"""All bodies in and out of bytes. The only importer of the experimental `pymunk.batch`."""

import struct
import threading
from typing import Any, Final

import pymunk
from librt.strings import read_i32_le, read_i64_le
from pymunk import batch

_F: Final[Any] = batch.BodyFields
_A: Final[Any] = batch.ArbiterFields

# Each is a record of doubles for one body.
STATE: Final = _F.ANGLE | _F.POSITION | _F.VELOCITY | _F.ANGULAR_VELOCITY
POSITION: Final = _F.POSITION
MOTION: Final = _F.VELOCITY | _F.ANGULAR_VELOCITY  # x, y, and then the turning part
LOAD: Final = _F.FORCE | _F.TORQUE  # likewise

_LAYOUT: Final = batch.get_body_layout(STATE)
# In bytes, within a STATE record.
ANGLE_AT: Final[int] = 8 * _LAYOUT[_F.ANGLE][0]
POSITION_AT: Final[int] = 8 * _LAYOUT[_F.POSITION][0]
VELOCITY_AT: Final[int] = 8 * _LAYOUT[_F.VELOCITY][0]
SPIN_AT: Final[int] = 8 * _LAYOUT[_F.ANGULAR_VELOCITY][0]
STATE_SIZE: Final = 48
LOAD_SIZE: Final = 24
ID_SIZE: Final[int] = struct.calcsize("P")

# `|` on these flags runs in Python, so it is done once.
_WITH_ID: Final = {each: each | _F.BODY_ID for each in (STATE, POSITION, LOAD)}
_TOUCHING: Final = _A.BODY_A_ID | _A.BODY_B_ID | _A.CONTACT_COUNT
# pymunk never frees a Buffer, so all the worlds of a thread share two. Reading into a Buffer that
# wraps Python's memory corrupts the heap, so one is only read into and the other only written from.
_THREAD: Final = threading.local()


def _buffer(name: str) -> batch.Buffer:
    buffer: batch.Buffer | None = getattr(_THREAD, name, None)
    if buffer is None:
        buffer = vars(_THREAD)[name] = batch.Buffer()
    return buffer


def read(space: pymunk.Space, fields: Any) -> tuple[bytes, bytes]:
    """Every body's id, and its record. The order changes as bodies come, go, sleep and wake."""
    buffer = _buffer("incoming")
    buffer.clear()
    batch.get_space_bodies(space, _WITH_ID[fields], buffer)
    return buffer.int_buf()[:], buffer.float_buf()[:]


def write(space: pymunk.Space, fields: Any, records: bytes) -> None:
    """pymunk checks nothing: there must be a record for each body, and none may be asleep."""
    buffer = _buffer("outgoing")
    buffer.set_float_buf(records)
    batch.set_space_bodies(space, fields, buffer)


def id_at(data: bytes, index: int) -> int:
    """A body's id is an address, as wide as the machine's own."""
    return read_i64_le(data, index * 8) if ID_SIZE == 8 else read_i32_le(data, index * 4)


def touching_ids(space: pymunk.Space) -> set[int]:
    """The ids of the bodies that had a solid contact in the last step."""
    buffer = _buffer("incoming")
    buffer.clear()
    batch.get_space_arbiters(space, _TOUCHING, buffer)
    data, touching = buffer.int_buf()[:], set()
    for first in range(0, len(data) // ID_SIZE, 3):
        if id_at(data, first + 2):
            touching.add(id_at(data, first))
            touching.add(id_at(data, first + 1))
    return touching
