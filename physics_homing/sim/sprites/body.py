"""The pymunk body that stands for a sprite, in events, handlers and a shared Space."""

from typing import Any

import pymunk

from ..physics.parts import SET_ATTRIBUTE, PlacedBody
from ..physics.raw import properties
from ..state.target import Lockable


class SpriteBody(PlacedBody):
    """pymunk never moves it, and it shows the sprite's velocity."""

    _target: Lockable | None = None  # pymunk leaves a private attribute out of a copy
    __setattr__ = SET_ATTRIBUTE

    def link(self, target: Lockable) -> None:
        """The body of a dead sprite is out of the Space, and keeps its last velocity."""
        self._target = target if target.alive else None
        properties.set_velocity(self, (0.0, 0.0) if target.alive else target.estimate)

    @property
    def velocity(self) -> pymunk.Vec2d:
        target = self._target
        return pymunk.Vec2d(*(target.estimate if target else properties.velocity_of(self)))

    @velocity.setter
    def velocity(self, velocity: Any) -> None:
        if self._target is None:
            properties.set_velocity(self, (float(velocity[0]), float(velocity[1])))
