"""All bodies in and out of arrays. The only importer of the experimental `pymunk.batch`."""

import threading
from collections.abc import Iterable
from typing import Any

import numpy as np
import pymunk
from pymunk import batch

from ..._vectors import Floats, Ints, Vectors
from . import internals

_F, _A = batch.BodyFields, batch.ArbiterFields
_STATE = _F.ANGLE | _F.POSITION | _F.VELOCITY | _F.ANGULAR_VELOCITY
_STATE_AND_ID = _STATE | _F.BODY_ID
_MOTION = _F.VELOCITY | _F.ANGULAR_VELOCITY
_LOAD = _F.FORCE | _F.TORQUE
_TOUCHING = _A.BODY_A_ID | _A.BODY_B_ID | _A.CONTACT_COUNT
ID_TYPE = np.dtype(np.uintp)
BATCH_GAIN = 60  # a batch handles about this many bodies in the time that Python handles one
_FEW = 800  # bodies, up to which sorting them all is the quickest way to find some


def _record(**fields: batch.BodyFields) -> np.dtype[np.void]:
    everything = _F(sum(field.value for field in fields.values()))
    spans = [batch.get_body_layout(everything)[field] for field in fields.values()]
    formats = ["c16" if size == 2 else "f8" for _, size in spans]
    return np.dtype(
        {"names": list(fields), "formats": formats, "offsets": [8 * s[0] for s in spans]}
    )


_STATE_RECORD = _record(
    position=_F.POSITION, angle=_F.ANGLE, velocity=_F.VELOCITY, spin=_F.ANGULAR_VELOCITY
)
_MOTION_RECORD = _record(velocity=_F.VELOCITY, spin=_F.ANGULAR_VELOCITY)
_LOAD_RECORD = _record(force=_F.FORCE, torque=_F.TORQUE)


class _Buffers(threading.local):
    """pymunk never frees a Buffer, so all worlds share these. Reading into a Buffer that wraps a
    numpy array corrupts the heap, so one is only read into and the other only written from."""

    def __init__(self) -> None:
        self.incoming = batch.Buffer()
        self.outgoing = batch.Buffer()


_buffers = _Buffers()


def _get(space: pymunk.Space, fields: batch.BodyFields) -> batch.Buffer:
    buffer = _buffers.incoming
    buffer.clear()
    batch.get_space_bodies(space, fields, buffer)
    return buffer


def _set(space: pymunk.Space, fields: batch.BodyFields, records: Any) -> None:
    _buffers.outgoing.set_float_buf(records.view(np.float64))
    batch.set_space_bodies(space, fields, _buffers.outgoing)


def _ids(data: bytes) -> Ints:
    """`Body.id` is an unsigned address. On 32-bit Python it may have its top bit set."""
    if ID_TYPE.itemsize == 8:
        return np.frombuffer(data, np.int64)
    return np.frombuffer(data, ID_TYPE).astype(np.int64)


def read_loads(space: pymunk.Space) -> Any:
    """Every body's pending `force` and `torque`, in the rows of a fresh Frame."""
    return np.frombuffer(bytearray(_get(space, _LOAD).float_buf()), _LOAD_RECORD)


def touching_ids(space: pymunk.Space) -> set[int]:
    """The ids of the bodies that had a solid contact in the last step."""
    buffer = _buffers.incoming
    buffer.clear()
    batch.get_space_arbiters(space, _TOUCHING, buffer)
    if not (data := buffer.int_buf()[:]):
        return set()
    rows = _ids(data).reshape(-1, 3)
    return set(rows[rows[:, 2] > 0, :2].ravel().tolist())


class Frame:
    """A copy of bodies' states. Rows reorder as bodies come, go, sleep and wake."""

    def __init__(self, order: bytes, records: Any) -> None:
        self.order = order  # equal in frames whose rows mean the same bodies
        self.ids, self.records = _ids(order), records
        self.position: Vectors = records["position"]
        self.angle: Floats = records["angle"]
        self.velocity: Vectors = records["velocity"]
        self.spin: Floats = records["spin"]

    def __reduce__(self) -> tuple[Any, ...]:
        return Frame.of, ([],)  # ids mean nothing in a copy

    @classmethod
    def read(cls, space: pymunk.Space) -> "Frame":
        buffer = _get(space, _STATE_AND_ID)
        records = np.frombuffer(bytearray(buffer.float_buf()), _STATE_RECORD)
        return cls(buffer.int_buf()[:], records)

    @classmethod
    def of(cls, bodies: list[pymunk.Body]) -> "Frame":
        states = np.array([internals.read_state(body) for body in bodies], _STATE_RECORD)
        return cls(np.array([body.id for body in bodies], np.uintp).tobytes(), states)

    def is_finite(self) -> bool:
        values = self.records.view(np.float64)
        return bool(np.count_nonzero(np.isfinite(values)) == len(values))

    def locate_rows(self, table: Any) -> list[int]:
        """`locate` for a table with the columns `body_id` and `frame_row`."""
        if table.cache.get("order") == self.order:
            return []
        absent = self.locate(table.body_id, table.frame_row)
        table.cache["order"] = None if absent else self.order
        return absent

    def locate(self, ids: Ints, rows: Ints) -> list[int]:
        """Correct the guesses in `rows`. Returns the indices of the ids that are absent."""
        known = self.ids
        if not len(known):
            return list(range(len(ids)))
        np.minimum(rows, len(known) - 1, out=rows)
        wrong = known[rows] != ids
        moved = wrong.nonzero()[0]
        if not len(moved):
            return []
        if len(known) <= _FEW:
            order = known.argsort()
            found = order.take(known.searchsorted(ids[moved], sorter=order), mode="clip")
        else:
            # Search only the rows that no right guess has claimed.
            unclaimed = np.ones(len(known), bool)
            unclaimed[rows[~wrong]] = False
            unclaimed[rows[moved]] = True
            others = unclaimed.nonzero()[0]
            others = others[known[others].argsort()]
            found = others[np.minimum(known[others].searchsorted(ids[moved]), len(others) - 1)]
        rows[moved] = found
        absent: list[int] = moved[known[found] != ids[moved]].tolist()
        return absent


class Writer:
    """Writes to some bodies and leaves the others as they are. Each Frame given must be fresh."""

    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._may_sleep = True

    def may_sleep(self) -> bool:
        if self._space.sleep_time_threshold != np.inf:
            self._may_sleep = True
        elif self._may_sleep:
            self._may_sleep = any(body.is_sleeping for body in self._space.bodies)
        return self._may_sleep

    def one_by_one(self, count: int) -> bool:
        # With sleepers a batch write lands on the wrong bodies, and it keeps the rest awake.
        return count * BATCH_GAIN < len(self._space.bodies) or self.may_sleep()

    def move(self, frame: Frame, rows: Ints, bodies: Iterable[pymunk.Body]) -> None:
        """Give `bodies` the velocity and spin of their `rows` in `frame`."""
        if self.one_by_one(len(rows)):
            motions = frame.velocity[rows].tolist(), frame.spin[rows].tolist()
            for body, velocity, spin in zip(bodies, *motions, strict=True):
                internals.set_velocity(body, velocity, spin)
            return
        records = np.empty(len(frame.ids), _MOTION_RECORD)
        records["velocity"] = frame.velocity
        records["spin"] = frame.spin
        _set(self._space, _MOTION, records)

    def push(self, rows: Ints, bodies: Iterable[pymunk.Body], force: Vectors, torque: Any) -> None:
        """Add to the force and torque that are pending on `bodies`."""
        if self.one_by_one(len(rows)):
            twists = np.broadcast_to(torque, force.shape).tolist()
            for body, push, twist in zip(bodies, force.tolist(), twists, strict=True):
                internals.set_force(body, complex(*body.force) + push, body.torque + twist)
            return
        records = read_loads(self._space)
        records["force"][rows] += force
        records["torque"][rows] += torque
        _set(self._space, _LOAD, records)

    def set_all(self, frame: Frame, loads: Any) -> None:
        """Give every body its row of `frame` and of `loads`. No body may be asleep."""
        _set(self._space, _STATE, frame.records)
        _set(self._space, _LOAD, loads)
