"""A copy of every body's pose, velocity and pending force, which can be written back."""

import pymunk
from librt.strings import BytesWriter, read_f64_le, write_f64_le

from ..physics.bodies import Bodies, vec_at
from ..physics.parts import MissileBody, PlacedBody
from ..physics.raw import batch, properties
from ..physics.raw.batch import ANGLE_AT, LOAD_SIZE, POSITION_AT, SPIN_AT, STATE_SIZE, VELOCITY_AT
from ..state.body import BodyState
from ..state.missile import MissileState

# x, y, angle, then the velocity and spin, then the force and torque.
FullPose = tuple[float, float, float, float, float, float, float, float, float]


class Poses:
    """A missile may have another body later on, so it stands for its body here."""

    def __init__(self, bodies: Bodies) -> None:
        self._states = bodies.read(strict=False)
        self._loads = batch.read(bodies.space, batch.LOAD)[1]
        self.row_of: dict[MissileState | pymunk.Body, int] = {}
        for row, state in enumerate(bodies.rows):
            # Another world's missiles trade bodies too, and that world restores them.
            if isinstance(state, MissileState) or not isinstance(
                state.body, MissileBody | PlacedBody
            ):
                self.row_of[_key_of(state)] = row

    def absent(self, missiles: list[MissileState]) -> list[MissileState]:
        """Those whose bodies the game had taken out of the Space."""
        return [missile for missile in missiles if missile not in self.row_of]

    def of(self, thing: MissileState | pymunk.Body) -> FullPose | None:
        row = self.row_of.get(thing)
        return None if row is None else _unpacked(self._states, self._loads, row)

    def write(self, bodies: Bodies) -> None:
        """A body that has not changed is left alone, so that it stays asleep."""
        states, loads = bodies.read(strict=False), batch.read(bodies.space, batch.LOAD)[1]
        rows = [self.row_of.get(_key_of(state), -1) for state in bodies.rows]
        if bodies.can_batch(len(rows)):
            batch.write(bodies.space, batch.STATE, _merged(self._states, states, rows, STATE_SIZE))
            batch.write(bodies.space, batch.LOAD, _merged(self._loads, loads, rows, LOAD_SIZE))
        else:
            for now, row in enumerate(rows):
                pose = None if row < 0 else _unpacked(self._states, self._loads, row)
                if pose is not None and pose != _unpacked(states, loads, now):
                    set_full_pose(bodies.rows[now].body, pose)
        bodies.read(strict=False)
        bodies.writes += 1  # so that nothing is drawn part of the way from where it was


def set_full_pose(body: pymunk.Body, pose: FullPose) -> None:
    x, y, angle, vx, vy, spin, fx, fy, torque = pose
    properties.set_pose(body, (x, y), angle)
    properties.set_velocity(body, (vx, vy))
    properties.set_spin(body, spin)
    properties.set_force(body, (fx, fy), torque)


def _key_of(state: BodyState) -> MissileState | pymunk.Body:
    return state if isinstance(state, MissileState) else state.body


def _unpacked(states: bytes, loads: bytes, row: int) -> FullPose:
    """Adding 0.0 clears the sign of a negative zero, which pymunk does not keep."""
    at, load_at = row * STATE_SIZE, row * LOAD_SIZE
    x, y = vec_at(states, at + POSITION_AT)
    vx, vy = vec_at(states, at + VELOCITY_AT)
    angle, spin = read_f64_le(states, at + ANGLE_AT), read_f64_le(states, at + SPIN_AT)
    fx, fy = vec_at(loads, load_at)
    torque = read_f64_le(loads, load_at + 16)
    return x + 0.0, y + 0.0, angle, vx, vy, spin, fx, fy, torque


def _merged(saved: bytes, present: bytes, rows: list[int], size: int) -> bytes:
    """For each body in the Space, its saved record, or else its present one."""
    records = BytesWriter()
    for now, row in enumerate(rows):
        source, start = (present, now * size) if row < 0 else (saved, row * size)
        for at in range(start, start + size, 8):
            write_f64_le(records, read_f64_le(source, at))
    return records.getvalue()
