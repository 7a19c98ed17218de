"""All bodies in and out of bytes. The only importer of the experimental `pymunk.batch`."""

import threading
from typing import Any, Final

import pymunk
from pymunk import batch

_F: Final[Any] = batch.BodyFields
_A: Final[Any] = batch.ArbiterFields

# Each is a record of doubles for one body.
STATE: Final = _F.ANGLE | _F.POSITION | _F.VELOCITY | _F.ANGULAR_VELOCITY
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

_STATE_AND_ID: Final = STATE | _F.BODY_ID
_TOUCHING: Final = _A.BODY_A_ID | _A.BODY_B_ID | _A.CONTACT_COUNT
# pymunk never frees a Buffer, so all the worlds of a thread share two. Reading into a Buffer that
# wraps Python's memory corrupts the heap, so one is only read into and the other only written from.
_THREAD: Final = threading.local()


def _buffer(name: str) -> batch.Buffer:
    buffer: batch.Buffer | None = getattr(_THREAD, name, None)
    if buffer is None:
        buffer = vars(_THREAD)[name] = batch.Buffer()
    return buffer


def read_states(space: pymunk.Space) -> tuple[bytes, bytes]:
    """Every body's id, and its STATE. The order changes as bodies come, go, sleep and wake."""
    buffer = _buffer("incoming")
    buffer.clear()
    batch.get_space_bodies(space, _STATE_AND_ID, buffer)
    return buffer.int_buf()[:], buffer.float_buf()[:]


def read_ids(space: pymunk.Space) -> bytes:
    buffer = _buffer("incoming")
    buffer.clear()
    batch.get_space_bodies(space, _F.BODY_ID, buffer)
    data: bytes = buffer.int_buf()[:]
    return data


def read_loads(space: pymunk.Space) -> bytes:
    buffer = _buffer("incoming")
    buffer.clear()
    batch.get_space_bodies(space, LOAD, buffer)
    data: bytes = buffer.float_buf()[:]
    return data


def write(space: pymunk.Space, fields: Any, records: bytes) -> None:
    """pymunk checks nothing: there must be a record for each body, and none may be asleep."""
    buffer = _buffer("outgoing")
    buffer.set_float_buf(records)
    batch.set_space_bodies(space, fields, buffer)


def unpack_ids(data: bytes) -> list[int]:
    """`Body.id` is an unsigned address, as wide as the machine's own."""
    return memoryview(data).cast("P").tolist()


def touching_ids(space: pymunk.Space) -> set[int]:
    """The ids of the bodies that had a solid contact in the last step."""
    buffer = _buffer("incoming")
    buffer.clear()
    batch.get_space_arbiters(space, _TOUCHING, buffer)
    values, touching = unpack_ids(buffer.int_buf()[:]), set()
    for first in range(0, len(values), 3):
        if values[first + 2]:
            touching.add(values[first])
            touching.add(values[first + 1])
    return touching
