"""All bodies in and out of bytes. The only importer of the experimental `pymunk.batch`."""

import struct
import threading
from typing import Any, Final

import pymunk
from librt.strings import read_i32_le, read_i64_le
from pymunk import batch

from .chipmunk import ffi, lib

_F: Final[Any] = batch.BodyFields
_A: Final[Any] = batch.ArbiterFields

_ID: Final[int] = _F.BODY_ID.value
# Each is a record of doubles for one body.
POSITION: Final[int] = _F.POSITION.value
MOTION: Final[int] = (_F.VELOCITY | _F.ANGULAR_VELOCITY).value  # x, y, and then the turning part
LOAD: Final[int] = (_F.FORCE | _F.TORQUE).value  # likewise
STATE: Final[int] = _F.ANGLE.value | POSITION | MOTION

_LAYOUT: Final = batch.get_body_layout(_F(STATE))
# In bytes, within a STATE record.
ANGLE_AT: Final[int] = 8 * _LAYOUT[_F.ANGLE][0]
POSITION_AT: Final[int] = 8 * _LAYOUT[_F.POSITION][0]
VELOCITY_AT: Final[int] = 8 * _LAYOUT[_F.VELOCITY][0]
SPIN_AT: Final[int] = 8 * _LAYOUT[_F.ANGULAR_VELOCITY][0]
STATE_SIZE: Final = 48
LOAD_SIZE: Final = 24
ID_SIZE: Final[int] = struct.calcsize("P")

_TOUCHING: Final[int] = (_A.BODY_A_ID | _A.BODY_B_ID | _A.CONTACT_COUNT).value
# pymunk's own functions look these up in each call, which costs more than a small batch does.
_GET_BODY: Final = ffi.addressof(lib, "pmSpaceBodyGetIteratorFuncBatched")
_SET_BODY: Final = ffi.addressof(lib, "pmSpaceBodySetIteratorFuncBatched")
_GET_CONTACT: Final = ffi.addressof(lib, "pmSpaceArbiterIteratorFuncBatched")
# pymunk never frees its arrays, so all the worlds of a thread share two pairs. Reading into an
# array that wraps Python's memory corrupts the heap, so one pair is for reads and one for writes.
_THREAD: Final = threading.local()


def _request(name: str, fields: int) -> tuple[Any, Any, Any]:
    """pymunk's description of a batch, and its arrays of ids and of floats, which are emptied."""
    parts: tuple[Any, Any, Any] | None = getattr(_THREAD, name, None)
    if parts is None:
        parts = ffi.new("pmBatchedData *"), lib.pmIntArrayNew(0), lib.pmFloatArrayNew(0)
        parts[0].intArray, parts[0].floatArray, vars(_THREAD)[name] = parts[1], parts[2], parts
    request, ids, floats = parts
    request.fields, ids.num, floats.num = fields, 0, 0
    return request, ids, floats


def _bytes_of(array: Any, item_size: int) -> bytes:
    data: bytes = ffi.buffer(array.arr, item_size * array.num)[:]
    return data


def read(space: pymunk.Space, fields: int) -> tuple[bytes, bytes]:
    """Every body's id, and its record. The order changes as bodies come, go, sleep and wake."""
    request, ids, floats = _request("incoming", fields | _ID)
    lib.cpSpaceEachBody(space._space, _GET_BODY, request)
    return _bytes_of(ids, ID_SIZE), _bytes_of(floats, 8)


def write(space: pymunk.Space, fields: int, records: bytes) -> None:
    """pymunk checks nothing: there must be a record for each body, and none may be asleep."""
    request, _, floats = _request("outgoing", fields)
    floats.arr = _THREAD.written = ffi.from_buffer("cpFloat[]", records)  # which keeps it alive
    floats.max = len(records) // 8
    lib.cpSpaceEachBody(space._space, _SET_BODY, request)


def id_at(data: bytes, index: int) -> int:
    """A body's id is an address, as wide as the machine's own."""
    return read_i64_le(data, index * 8) if ID_SIZE == 8 else read_i32_le(data, index * 4)


def touching_ids(space: pymunk.Space) -> set[int]:
    """The ids of the bodies that had a solid contact in the last step."""
    request, ids, _ = _request("incoming", _TOUCHING)
    lib.cpSpaceEachCachedArbiter(space._space, _GET_CONTACT, request)
    data, touching = _bytes_of(ids, ID_SIZE), set()
    for first in range(0, len(data) // ID_SIZE, 3):
        if id_at(data, first + 2):
            touching.add(id_at(data, first))
            touching.add(id_at(data, first + 1))
    return touching
