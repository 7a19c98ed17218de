"""All bodies in and out of arrays. The only importer of the experimental `pymunk.batch`."""

import threading
from collections.abc import Iterable

import numpy as np
import pymunk
from pymunk import batch

from .._vectors import Floats, Ints, Vectors, clamp

_F = batch.BodyFields
_STATE = _F.BODY_ID | _F.ANGLE | _F.POSITION | _F.VELOCITY | _F.ANGULAR_VELOCITY
_MOTION = _F.VELOCITY | _F.ANGULAR_VELOCITY
_LOAD = _F.FORCE | _F.TORQUE
_WORD = 8
_BATCH_GAIN = 80  # a batch writes about this many bodies in the time that Python writes one
_LAYOUT = batch.get_body_layout(_STATE)
_STRIDE = (_LAYOUT.float_stride * _WORD,)
_ANGLE, _POSITION, _VELOCITY, _SPIN = (
    _LAYOUT[field][0] * _WORD for field in (_F.ANGLE, _F.POSITION, _F.VELOCITY, _F.ANGULAR_VELOCITY)
)
_BLANK_ROW = bytes(_STRIDE[0])


def _record(vector: batch.BodyFields, scalar: batch.BodyFields) -> np.dtype[np.void]:
    layout = batch.get_body_layout(vector | scalar)
    offsets = [layout[vector][0] * _WORD, layout[scalar][0] * _WORD]
    return np.dtype({"names": ["vector", "scalar"], "formats": ["c16", "f8"], "offsets": offsets})


_MOTION_RECORD = _record(_F.VELOCITY, _F.ANGULAR_VELOCITY)
_LOAD_RECORD = _record(_F.FORCE, _F.TORQUE)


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


def _set(space: pymunk.Space, fields: batch.BodyFields, records: Floats) -> None:
    _buffers.outgoing.set_float_buf(records)
    batch.set_space_bodies(space, fields, _buffers.outgoing)


class Frame:
    """A copy of every body's state. Rows reorder as bodies come, go, sleep and wake."""

    def __init__(self, space: pymunk.Space) -> None:
        buffer = _get(space, _STATE)
        self.order: bytes = buffer.int_buf()[:]  # equal in frames whose rows mean the same bodies
        self.count = count = len(self.order) // np.dtype(np.intp).itemsize
        self._data = data = bytearray(buffer.float_buf() if count else _BLANK_ROW)
        self.angle: Floats = np.ndarray(count, np.float64, data, _ANGLE, _STRIDE)
        self.position: Vectors = np.ndarray(count, np.complex128, data, _POSITION, _STRIDE)
        self.velocity: Vectors = np.ndarray(count, np.complex128, data, _VELOCITY, _STRIDE)
        self.spin: Floats = np.ndarray(count, np.float64, data, _SPIN, _STRIDE)

    def is_finite(self) -> bool:
        values = np.frombuffer(self._data)
        return bool(np.count_nonzero(np.isfinite(values)) == len(values))

    @property
    def ids(self) -> Ints:
        return np.frombuffer(self.order, np.intp)

    def locate(self, ids: Ints, guess: Ints | None = None) -> Ints:
        """The rows of these `Body.id`s, or -1 for a body that is not in the Space."""
        if not self.count:
            return np.full(len(ids), -1)
        known = self.ids
        rows = np.zeros(len(ids), np.int64) if guess is None else clamp(guess, 0, self.count - 1)
        wrong = known[rows] != ids
        moved = wrong.nonzero()[0]
        if len(moved):
            # Search only the rows that no right guess has claimed.
            unclaimed = np.ones(self.count, bool)
            unclaimed[rows[~wrong]] = False
            unclaimed[rows[moved]] = True
            others = unclaimed.nonzero()[0]
            others = others[known[others].argsort()]
            found = others[np.minimum(known[others].searchsorted(ids[moved]), len(others) - 1)]
            rows[moved] = np.where(known[found] == ids[moved], found, -1)
        return rows


class Writer:
    """Writes to some bodies and leaves the others exactly as they are."""

    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._may_sleep = any(body.is_sleeping for body in space.bodies)

    def _one_by_one(self, count: int) -> bool:
        # With sleepers a batch write lands on the wrong bodies, and it keeps the rest awake.
        if self._space.sleep_time_threshold != np.inf:
            self._may_sleep = True
        elif self._may_sleep:
            self._may_sleep = any(body.is_sleeping for body in self._space.bodies)
        return self._may_sleep or count * _BATCH_GAIN < len(self._space.bodies)

    def move(self, frame: Frame, rows: Ints, bodies: Iterable[pymunk.Body]) -> None:
        """Give `bodies` the velocity and spin of their `rows` in `frame`, which must be fresh."""
        if self._one_by_one(len(rows)):
            motions = zip(frame.velocity[rows].tolist(), frame.spin[rows].tolist(), strict=True)
            for body, (velocity, spin) in zip(bodies, motions, strict=True):
                object.__setattr__(body, "velocity", (velocity.real, velocity.imag))
                object.__setattr__(body, "angular_velocity", spin)
            return
        records = np.empty(frame.count, _MOTION_RECORD)
        records["vector"] = frame.velocity
        records["scalar"] = frame.spin
        _set(self._space, _MOTION, records)

    def push(
        self, rows: Ints, bodies: Iterable[pymunk.Body], force: Vectors, torque: Floats
    ) -> None:
        """Add to the force and torque that are pending on `bodies`."""
        if self._one_by_one(len(rows)):
            for body, push, twist in zip(bodies, force.tolist(), torque.tolist(), strict=True):
                body.force += (push.real, push.imag)
                body.torque += twist
            return
        records = np.frombuffer(bytearray(_get(self._space, _LOAD).float_buf()), _LOAD_RECORD)
        records["vector"][rows] += force
        records["scalar"][rows] += torque
        _set(self._space, _LOAD, records)
