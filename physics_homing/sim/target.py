"""The handle that a game holds for one target, through all its lives."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pymunk
from pymunk import Vec2d

from .. import _checks as checks
from .._fields import SMALLEST, Number
from ..specs.target import TargetSpec
from .marks import FLARE, MISSILE, TARGET

if TYPE_CHECKING:
    from .missile import Missile
    from .state import Sim

_KIND_NAMES = {TARGET: "target", MISSILE: "missile", FLARE: "flare"}
_HEALTH = Number("", SMALLEST, infinite=True)


class Target:
    """Something that missiles lock on and hurt. `data` is the game's to use."""

    def __init__(
        self,
        sim: Sim,
        spec: TargetSpec,
        body: pymunk.Body,
        shape: pymunk.Shape | None,
        kind: int,
        serial: int,
    ) -> None:
        self._sim = sim
        self._spec = spec
        self._body = body
        self._shape = shape  # None when the game owns the body
        self._kind = kind
        self._serial = serial
        self._slot = 0  # in Marks, while it lives
        self._health = spec.health
        self._home = body.position
        self._first_velocity = body.velocity
        self._missile: Missile | None = None
        self.data: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        state = f"health {self._health:g}" if self.alive else "dead"
        return f"<Target {self._serial} at ({x:.1f}, {y:.1f}), {state}>"

    @property
    def alive(self) -> bool:
        """False from its death until it respawns, and once it is removed."""
        return self._slot != 0

    @property
    def spec(self) -> TargetSpec:
        """What it was made with."""
        return self._spec

    @property
    def serial(self) -> int:
        """How many targets its world made before it."""
        return self._serial

    @property
    def kind(self) -> str:
        """One of "target", "flare", or "missile" for a missile that can be shot down."""
        return _KIND_NAMES[self._kind]

    @property
    def tracked(self) -> bool:
        """Whether its body is the game's own, from `World.track`."""
        return self._shape is None

    @property
    def missile(self) -> Missile | None:
        """The missile that this stands for, if its kind is "missile"."""
        return self._missile

    @property
    def body(self) -> pymunk.Body:
        """Its pymunk body, the same in every life. Move the target by moving this."""
        return self._body

    @property
    def position(self) -> Vec2d:
        """Where its body is."""
        return self._body.position

    @property
    def velocity(self) -> Vec2d:
        """Its body's velocity."""
        return self._body.velocity

    @property
    def health(self) -> float:
        """What is left. Set it to heal a living target."""
        return self._health

    @health.setter
    def health(self, value: float) -> None:
        value = _HEALTH.check("health", value)
        if self.alive:
            self._health = value

    def damage(self, amount: float) -> None:
        """Hurt it as a missile would."""
        self._sim.lives.damage(self, checks.number("amount", amount, 0), None)

    def destroy(self) -> None:
        """End this life, with `Destroyed`, an explosion and any respawn. Harmless if it is dead."""
        self._sim.lives.kill(self, None)

    def remove(self) -> None:
        """Take it away for good, with no event of its own. A tracked body stays in the Space."""
        self._sim.lives.remove(self)
