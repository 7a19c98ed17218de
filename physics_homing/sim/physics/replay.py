"""A contact that pymunk's step cannot find, given to the same handlers in pymunk's own order.

pymunk looks for contacts once in a step, so a missile can be put at only one surface. Its later
contacts in that step, and a fuse's near pass, come from here.
"""

from collections.abc import Sequence
from typing import Any

import pymunk
from pymunk import Vec2d

from ..geometry.arena import as_vec
from . import internals

_ZERO = Vec2d(0, 0)
_PHASES = "begin", "pre_solve", "separate"


class ReplayedArbiter(pymunk.Arbiter):
    """It answers as pymunk's Arbiter does for a sensor. `normal` points out of `other`."""

    process_collision: Any = True
    restitution: Any = 0.0
    friction: Any = 0.0
    surface_velocity: Any = _ZERO
    total_impulse: Any = _ZERO
    total_ke: Any = 0.0
    is_first_contact: Any = True
    is_removal: Any = False

    def __init__(
        self, ours: pymunk.Circle, other: pymunk.Shape, point: complex, normal: complex
    ) -> None:
        self._pair: tuple[pymunk.Shape, pymunk.Shape] = ours, other
        self._point, self._inwards, self._swapped = as_vec(point), as_vec(-normal), False

    @property
    def shapes(self) -> tuple[pymunk.Shape, pymunk.Shape]:
        return (self._pair[1], self._pair[0]) if self._swapped else self._pair

    @property
    def normal(self) -> Vec2d:
        return -self._inwards if self._swapped else self._inwards

    @property
    def contact_point_set(self) -> pymunk.ContactPointSet:
        return pymunk.ContactPointSet(
            self.normal, (pymunk.ContactPoint(self._point, self._point, 0),)
        )

    @contact_point_set.setter
    def contact_point_set(self, points: pymunk.ContactPointSet) -> None:
        """A sensor's contact is never solved, so a change has no effect."""

    def call_handlers(
        self, space: pymunk.Space, errors: list[BaseException], phases: Sequence[str] = _PHASES
    ) -> None:
        ours, other = (shape.collision_type for shape in self._pair)
        keys = [(ours, other), (other, ours) if ours != other else None]
        keys += [(ours, None), (other, None), (None, None)]  # type: ignore[list-item]
        with internals.locked(space):
            for phase in phases:
                self.is_first_contact = phase != "separate"
                for number, key in enumerate(keys):
                    if key and (callback := internals.callback_for(space, key, phase)):
                        self._swapped = number % 2 == 1
                        try:
                            callback[0](self, space, callback[1])
                        except BaseException as error:
                            errors.append(error)
        self._swapped = False
