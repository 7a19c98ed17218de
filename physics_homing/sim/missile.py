"""The handle that a game holds for one missile."""

from __future__ import annotations

import cmath
from typing import TYPE_CHECKING, Any

import pymunk
from pymunk import Vec2d

from .. import _checks as checks
from ..specs.missile import MissileSpec
from .arena import as_vec
from .fleet import Start

if TYPE_CHECKING:
    from .state import Sim
    from .target import Target

LastState = tuple[complex, float, complex]  # position, angle, velocity


class Missile:
    """One missile. Once spent it keeps its last state, and never comes to mean another.

    `data` is the game's to use.
    """

    __slots__ = (
        "__weakref__",
        "_alive",
        "_body",
        "_hull",
        "_last",
        "_last_target",
        "_lent",
        "_owner",
        "_row",
        "_sim",
        "_spec",
        "_start",
        "data",
    )
    _last: LastState
    _last_target: Any

    def __init__(
        self, sim: Sim, spec: MissileSpec, body: Any, owner: pymunk.Body | None, start: Start
    ) -> None:
        self._sim = sim
        self._spec = spec
        self._body = body  # None once it has gone back to the hangar
        self._lent = False  # the game has seen the body, so it must not be reused
        self._owner = owner
        self._start = start
        self._row = -1
        self._alive = True
        self._hull: Target | None = None
        self.data: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Missile {self.serial} at ({x:.1f}, {y:.1f}){'' if self._alive else ', spent'}>"

    @property
    def alive(self) -> bool:
        """Whether it is still flying."""
        return self._alive

    @property
    def spec(self) -> MissileSpec:
        """What it was fired with."""
        return self._spec

    @property
    def serial(self) -> int:
        """How many missiles its world fired before it."""
        return self._start.serial

    @property
    def owner(self) -> pymunk.Body | None:
        """The shooter's body, which it never hits."""
        return self._owner

    @property
    def position(self) -> Vec2d:
        """Where it is, or where it ended."""
        position: Vec2d = self._body.position if self._alive else as_vec(self._last[0])
        return position

    @property
    def angle(self) -> float:
        """Its heading, which counts whole turns as pymunk's does."""
        angle: float = self._body.angle if self._alive else self._last[1]
        return angle

    @property
    def velocity(self) -> Vec2d:
        """Its velocity. Unlike the body's, it holds no gravity that the drive will discard."""
        if not self._alive:
            return as_vec(self._last[2])
        if self._row < 0 or self._spec.drive == "thrust":
            return Vec2d(*self._body.velocity)
        fleet = self._sim.fleet
        return as_vec(
            cmath.rect(fleet.pace[self._row], self.angle) + complex(fleet.drift[self._row])
        )

    @property
    def body(self) -> pymunk.Body:
        """Its pymunk body, which leaves the Space when the missile is spent."""
        if self._body is None:
            self._body = self._sim.hangar.new_body(self._spec)
        if not self._alive and not self._lent:
            self._pose_body()
        self._lent = True
        body: pymunk.Body = self._body
        return body

    @property
    def target(self) -> Any:
        """What it follows: a Target, Body, Marker, point or None. Set it to redirect it."""
        return self._sim.locks.target_of(self) if self._alive else self._last_target

    @target.setter
    def target(self, target: Any) -> None:
        self._sim.locks.redirect(self, target)

    @property
    def health(self) -> float | None:
        """What is left of its spec's `health`, or None if it cannot be shot down."""
        return None if self._hull is None else self._hull.health

    def damage(self, amount: float) -> None:
        """Hurt it, if it has health. At none left it is shot down, without its blast."""
        amount = checks.number("amount", amount, 0)
        if self._hull is not None:
            self._hull.damage(amount)

    def destroy(self) -> None:
        """Explode it now; its blast lands in the next step. Harmless if it is spent."""
        if self._alive:
            self._sim.detonate(self)

    def remove(self) -> None:
        """Take it away with no explosion and no event. Harmless if it is spent."""
        if self._alive:
            self._sim.hangar.retire(self)

    @property
    def _explosion_radius(self) -> float:
        return self._spec.blast.radius if self._spec.blast else self._spec.explosion_radius

    def _pose_body(self) -> None:
        position, self._body.angle, velocity = self._last
        self._body.position, self._body.velocity = as_vec(position), as_vec(velocity)
