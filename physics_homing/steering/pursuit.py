"""What a game's own rule sees."""

from typing import Any

import numpy as np

from .._arrays import Floats, angle_of, from_pairs, to_pairs, unit


def _read_only(values: Any, shape: tuple[int, ...]) -> Floats:
    result: Floats = np.broadcast_to(np.array(values, np.float64), shape)[()]
    return result


class Pursuit:
    """Read-only arrays, one row for each missile that has something to aim at.

    A rule with `needs_target = False` also gets the others, with `distance` and `error` at 0.

    `position`, `aim`, `heading`, `velocity`, `target_velocity` and `memory` have shape (n, 2).
    `angle`, `error`, `distance`, `speed`, `top_speed` and `age` have shape (n,). Make one yourself
    to test a rule.

    >>> Pursuit(position=[(0, 0)], angle=[0], aim=[(0, 50)], speed=300).error.round(3)
    array([1.571])
    """

    def __init__(
        self,
        *,
        position: Any,
        angle: Any,
        aim: Any,
        speed: Any,
        top_speed: Any = None,
        target_velocity: Any = 0,
        age: Any = 0,
        memory: Any = 0,
        dt: float = 1 / 60,
    ) -> None:
        each = np.shape(angle)
        self.position = _read_only(position, (*each, 2))
        self.angle = _read_only(angle, each)
        self.aim = _read_only(aim, (*each, 2))
        self.speed = _read_only(speed, each)
        self.top_speed = _read_only(speed if top_speed is None else top_speed, each)
        self.target_velocity = _read_only(target_velocity, (*each, 2))
        self.age = _read_only(age, each)
        self.memory = _read_only(memory, (*each, 2))
        self.dt = float(dt)

    def __len__(self) -> int:
        return int(self.angle.size)

    def __getitem__(self, row: int) -> "Pursuit":
        """One missile: numbers in place of arrays, and pairs in place of (n, 2) arrays."""
        return Pursuit(
            position=self.position[row],
            angle=self.angle[row],
            aim=self.aim[row],
            speed=self.speed[row],
            top_speed=self.top_speed[row],
            target_velocity=self.target_velocity[row],
            age=self.age[row],
            memory=self.memory[row],
            dt=self.dt,
        )

    @property
    def error(self) -> Floats:
        """The signed angle from the heading to the aim point, in (-pi, pi]."""
        local = from_pairs(self.aim - self.position) * unit(self.angle).conj()
        return _read_only(angle_of(local), self.angle.shape)

    @property
    def distance(self) -> Floats:
        """From the missile to its aim point, which includes any lead and weave."""
        return _read_only(np.abs(from_pairs(self.aim - self.position)), self.angle.shape)

    @property
    def heading(self) -> Floats:
        """The unit vector along the nose."""
        return _read_only(to_pairs(unit(self.angle)), self.position.shape)

    @property
    def velocity(self) -> Floats:
        """The heading times the present speed."""
        return _read_only(to_pairs(unit(self.angle) * self.speed), self.position.shape)
