"""Reads every body of the Space into a BodyState, and writes velocities and forces back."""

from math import inf, isfinite
from typing import Final

import pymunk
from librt.strings import BytesWriter, read_f64_le, write_f64_le
from mypy_extensions import mypyc_attr

from ..._vec import Vec, add
from ..state.body import BodyState
from .raw import batch, bookkeeping, properties
from .raw.batch import ANGLE_AT, LOAD_SIZE, POSITION_AT, SPIN_AT, STATE_SIZE, VELOCITY_AT
from .sweeping.movers import Movers

_AT_REST: Final = bytes(24)
_BATCH_GAIN: Final = 10  # a batch writes about this many bodies in the time of one written alone


@mypyc_attr(serializable=True)
class Bodies:
    """The game may change any body between steps, so each step reads them all afresh."""

    def __init__(self, space: pymunk.Space, movers: Movers) -> None:
        self.space = space
        self.rows: list[BodyState] = []  # in pymunk's order, as last read
        self.state_of: dict[pymunk.Body, BodyState] = {}
        self.changed: dict[pymunk.Body | pymunk.Shape, None] = {}  # `Colliders` measures these
        self.movers = movers
        self.others: dict[BodyState, None] = {}  # those that are not missiles
        self._pushes: dict[BodyState, tuple[Vec, float]] = {}  # a force and a torque
        self.listings = 0  # how often `rows` has changed
        self.writes = 0
        self.rows_are_stale = True  # a missile has come or gone since the last read
        self._ids = b""
        self._by_id: dict[int, BodyState] = {}
        self._may_sleep = True

    def register(self, state: BodyState) -> None:
        """Have a missile's body read into the missile itself."""
        self.state_of[state.body], self.rows_are_stale = state, True

    def unregister(self, state: BodyState) -> None:
        if self.state_of.get(state.body) is state:
            del self.state_of[state.body]
        if self._by_id.get(state.id) is state:
            del self._by_id[state.id]
        state.id = 0
        self.movers.remove(state)
        self.others.pop(state, None)
        self._pushes.pop(state, None)
        self.rows_are_stale = True

    def forget_ids(self) -> None:
        self._by_id, self.rows_are_stale = {}, True
        for state in self.rows:
            state.id = 0

    def is_listed(self, state: BodyState) -> bool:
        """Whether its body was in the Space at the last read."""
        return state.listed_in == self.listings

    def read(self, strict: bool = True) -> bytes:
        """Returns the records. One that is not finite is refused, since it breaks all queries."""
        ids, data = batch.read(self.space, batch.STATE)
        if self.rows_are_stale or ids != self._ids:
            self._list(ids)
        at, self.movers.is_stale = 0, True
        for state in self.rows:
            if state.is_held_still:
                at += STATE_SIZE
                continue
            x, y = read_f64_le(data, at + POSITION_AT), read_f64_le(data, at + POSITION_AT + 8)
            vx, vy = read_f64_le(data, at + VELOCITY_AT), read_f64_le(data, at + VELOCITY_AT + 8)
            angle, spin = read_f64_le(data, at + ANGLE_AT), read_f64_le(data, at + SPIN_AT)
            if strict and not isfinite(x + y + vx + vy + angle + spin):
                raise ValueError(
                    f"{state.name()} has position {(x, y)}, velocity {(vx, vy)}, angle {angle} "
                    f"and spin {spin}: make them finite, or remove the body."
                )
            if state.is_static and (state.position != (x, y) or state.angle != angle):
                self.changed[state.body] = None
            state.position, state.angle = (x, y), angle
            state.velocity, state.spin = (vx, vy), spin
            at += STATE_SIZE
        return data

    def read_singly(self, states: list[BodyState]) -> bool:
        """`read`, for a few bodies among many. False if one needs more: then call `read`."""
        self.movers.is_stale = True
        for state in states:
            body = state.body
            position, angle = properties.position_of(body), properties.angle_of(body)
            has_moved = state.position != position or state.angle != angle
            is_sound = isfinite(position[0] + position[1] + angle)
            if (state.is_static and has_moved) or not (is_sound and self.is_listed(state)):
                return False
            if not bookkeeping.has_body(self.space, body):
                return False
            state.position, state.angle = position, angle
            state.velocity, state.spin = properties.velocity_of(body), properties.spin_of(body)
        return True

    def relist(self) -> None:
        """Take in the missiles that have come and gone since `read`."""
        self._list(batch.read(self.space, batch.POSITION)[0])

    def push(self, state: BodyState, force: Vec, torque: float) -> None:
        """Add to the force and torque that the game has put on a body, at the next `write`."""
        earlier = self._pushes.get(state)
        if earlier is not None:
            force, torque = add(force, earlier[0]), torque + earlier[1]
        self._pushes[state] = force, torque

    def write(self, dt: float) -> None:
        """Carry out each `drive` and `push`, and note how every body is about to move."""
        self.writes += 1
        driven, writes, motions = 0, self.writes, BytesWriter()
        for state in self.rows:
            if state.is_held_still:
                motions.write(_AT_REST)
                continue
            if state.is_driven:
                state.velocity, state.spin = state.next_velocity, state.next_spin
                state.is_driven, state.driven_in, driven = False, writes, driven + 1
            x, y = state.velocity
            spin = state.spin
            write_f64_le(motions, x)
            write_f64_le(motions, y)
            write_f64_le(motions, spin)
            state.start, state.start_angle = state.position, state.angle
            state.move, state.turn, state.moved_in = (x * dt, y * dt), spin * dt, writes
        if self.can_batch(driven):
            batch.write(self.space, batch.MOTION, motions.getvalue())
        elif driven:
            for state in self.rows:
                if state.driven_in == writes:
                    properties.set_velocity(state.body, state.velocity)
                    properties.set_spin(state.body, state.spin)
        if self._pushes:
            self._write_forces()

    def are_few(self, count: int) -> bool:
        return count * _BATCH_GAIN <= len(self.rows)

    def can_batch(self, count: int) -> bool:
        """With sleepers, a batch write lands on the wrong bodies and keeps the others awake."""
        if self.are_few(count):
            return False
        if self.space.sleep_time_threshold != inf:
            self._may_sleep = True
        elif self._may_sleep:
            self._may_sleep = any([body.is_sleeping for body in self.space.bodies])  # noqa: C419
        return not self._may_sleep

    def _write_forces(self) -> None:
        pushes, self._pushes = self._pushes, {}
        if not self.can_batch(len(pushes)):
            for state, push in pushes.items():
                body = state.body
                force = add(properties.force_of(body), push[0])
                properties.set_force(body, force, body.torque + push[1])
            return
        pending, loads, at = batch.read(self.space, batch.LOAD)[1], BytesWriter(), 0
        for state in self.rows:
            force, torque = vec_at(pending, at), read_f64_le(pending, at + 16)
            if state in pushes:
                push = pushes[state]
                force, torque = add(force, push[0]), torque + push[1]
            write_f64_le(loads, force[0])
            write_f64_le(loads, force[1])
            write_f64_le(loads, torque)
            at += LOAD_SIZE
        batch.write(self.space, batch.LOAD, loads.getvalue())

    def _list(self, ids: bytes) -> None:
        """Most bodies keep their rows, so only the others are looked up."""
        listing = self.listings = self.listings + 1
        rows, count = self.rows, len(ids) // batch.ID_SIZE
        moved = rows[count:]
        del rows[count:]
        for row in range(count):
            body_id = batch.id_at(ids, row)
            if row == len(rows):
                rows.append(self._by_id.get(body_id) or self._meet(body_id))
            elif rows[row].id != body_id:
                moved.append(rows[row])
                rows[row] = self._by_id.get(body_id) or self._meet(body_id)
            rows[row].listed_in = listing
        for state in moved:
            if state.listed_in != listing and type(state) is BodyState:
                self.unregister(state)
        self._ids, self.rows_are_stale = ids, False

    def _meet(self, body_id: int) -> BodyState:
        """A state holds its body, so no other body can get that id while the state is known."""
        body = bookkeeping.body_with_id(body_id)
        state = self.state_of.get(body)
        if state is None:
            state = self.state_of[body] = BodyState(body)
            self.changed[body] = self.others[state] = None
        state.id, self._by_id[body_id] = body_id, state
        return state


def vec_at(data: bytes, at: int) -> Vec:
    return read_f64_le(data, at), read_f64_le(data, at + 8)
