"""The handle that a game holds for one missile."""

import enum
from typing import Any

import pymunk
from pymunk import Vec2d

from ... import _checks as checks
from ...specs.missile import MissileSpec
from ..awareness import locks
from ..core import Core
from ..hits import explosions
from ..missiles import firing, spec_changes
from ..state.missile import MissileState
from .checks import Handle, checked_owner, checked_target, checked_team


class _Keep(enum.Enum):
    UNCHANGED = enum.auto()

    def __repr__(self) -> str:
        return self.name


_UNCHANGED: Any = _Keep.UNCHANGED


class Missile(Handle):
    """One missile. Once spent it keeps its last state, and never comes to mean another.

    `data` is the game's to use.
    """

    __slots__ = ("__weakref__", "_core", "_state", "data")

    def __init__(self, core: Core, state: MissileState) -> None:
        self._core = core
        self._state = state
        self.data: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Missile {self.serial} at ({x:.1f}, {y:.1f}){'' if self.alive else ', spent'}>"

    @property
    def alive(self) -> bool:
        """Whether it is still flying."""
        return self._state.end is None

    @property
    def spec(self) -> MissileSpec:
        """Its present spec. Set it to change the missile in flight, as a `Then` does."""
        return self._state.traits.spec

    @spec.setter
    def spec(self, spec: MissileSpec) -> None:
        core, spec = self._core, checks.instance("spec", spec, MissileSpec)
        if self.alive:
            spec_changes.change_spec(core, self._state, spec, core.time)
            if not core.edits.must_wait():
                spec_changes.refit(core)

    @property
    def serial(self) -> int:
        """How many missiles its world fired before it."""
        return self._state.serial

    @property
    def owner(self) -> pymunk.Body | None:
        """The shooter's body, which it never hits."""
        return self._state.owner

    @property
    def team(self) -> str | int | None:
        """Its spec's team or its owner's, its parent's after a split, or one from `redirect`."""
        return self._state.team

    @property
    def launcher(self) -> Any:
        """The Launcher that fired it or its parent, or None."""
        return self._state.launcher and self._state.launcher.handle

    @property
    def age(self) -> float:
        """The seconds since it was fired, by its `time_scale`. It stops when it is spent."""
        end = self._state.end
        return end.age if end else self._core.time - self._state.born

    @property
    def fuel(self) -> float | None:
        """The seconds of fuel left, or None if its spec sets no limit."""
        fuel, state = self.spec.fuel, self._state
        return None if fuel is None else max(fuel - self.age + state.stage_began - state.born, 0.0)

    @property
    def time_scale(self) -> float:
        """The rate at which its speed, its turning and its clocks run, from 0 to 100. Set it for
        slow motion: from the next step on, it flies the same path at that rate."""
        return self._state.time_scale

    @time_scale.setter
    def time_scale(self, rate: float) -> None:
        self._state.time_scale = checks.number("time_scale", rate, 0, 100)
        self._state.is_rescaled = True

    @property
    def position(self) -> Vec2d:
        """Where it is, or where it ended."""
        end = self._state.end
        return Vec2d(*end.pose[0]) if end else self._state.body.position

    @property
    def angle(self) -> float:
        """Its heading, which counts whole turns as pymunk's does."""
        end = self._state.end
        return end.pose[1] if end else self._state.body.angle

    @property
    def velocity(self) -> Vec2d:
        """Its velocity. Unlike the body's, it holds no gravity that the drive will discard."""
        end = self._state.end
        return Vec2d(*(end.pose if end else firing.pose_of(self._core, self._state))[2])

    @property
    def body(self) -> pymunk.Body:
        """Its pymunk body, which leaves the Space when the missile is spent."""
        return self._core.missile_bodies.expose(self._state)

    @property
    def shape(self) -> pymunk.Circle | None:
        """Its sensor shape. With `collider="on_hit"` and no `health` it has none."""
        if self._state.traits.wants_shape:
            spec_changes.share_space(self._core)
            self._state.keeps_shape |= not self.alive
        if not self._state.keeps_shape:
            return None
        self._core.missile_bodies.expose(self._state)
        return self._core.sensors.of(self._state).shape

    @property
    def target(self) -> Any:
        """What it follows: a Target, Body, Shape, Marker, point or None. Set it to change that."""
        end, lock = self._state.end, self._state.lock
        return end.target if end else lock and lock.handle

    @target.setter
    def target(self, target: Any) -> None:
        target = checked_target(self._core, "target", target)
        if self.alive:
            locks.give(self._core, self._state, locks.lockable_for(self._core, target))

    @property
    def health(self) -> float | None:
        """What is left of its spec's `health`, or None if it cannot be shot down."""
        return None if self._state.as_target is None else self._state.as_target.health

    def damage(self, amount: float) -> None:
        """Hurt it, if it has health. At none left it is shot down, without its blast."""
        amount = checks.number("amount", amount, 0)
        if self._state.as_target is not None:
            self._state.as_target.handle.damage(amount)

    def redirect(
        self,
        *,
        angle: checks.Angle = _UNCHANGED,
        position: checks.Pair = _UNCHANGED,
        owner: Any = _UNCHANGED,
        team: str | int | None = _UNCHANGED,
    ) -> None:
        """Turn it, move it or change its side. It drops a lock that is no longer hostile.
        If its spec has no team, a new `owner` also gives it that owner's team."""
        core, state = self._core, self._state
        new_angle = None if angle is _UNCHANGED else checks.angle("angle", angle)
        place = None if position is _UNCHANGED else checks.pair("position", position)
        body, side = state.owner, state.team
        if owner is not _UNCHANGED:
            body, owners_team = checked_owner(core, owner, self.spec)
            side = owners_team if self.spec.team is None else side
        if team is not _UNCHANGED:
            side = checked_team(team)
        if self.alive and (new_angle is not None or place is not None):
            firing.steer_to(core, state, place, new_angle)
        if self.alive and (owner is not _UNCHANGED or team is not _UNCHANGED):
            firing.change_side(core, state, side, body)

    def destroy(self) -> None:
        """Explode it now; its blast lands in the next step. Harmless if it is spent."""
        if self.alive:
            explosions.detonate(self._core, self._state)

    def remove(self) -> None:
        """Take it away with no explosion and no event. Harmless if it is spent."""
        if self.alive:
            firing.retire(self._core, self._state)


def launch_point(missile: Missile) -> tuple[float, float]:
    return missile._state.home
