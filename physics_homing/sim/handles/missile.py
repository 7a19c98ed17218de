"""The handle that a game holds for one missile."""

import enum
from typing import Any

import pymunk
from pymunk import Vec2d

from ... import _checks as checks
from ..._fields import TEAM
from ...specs.missile import MissileSpec, keeps_shape
from ..geometry.arena import as_vec
from ..physics.links import MissileLink
from ..systems import explosions, firing, locks
from .core import Core, Handle, checked_body, checked_target


class _Keep(enum.Enum):
    UNCHANGED = enum.auto()

    def __repr__(self) -> str:
        return self.name


_UNCHANGED: Any = _Keep.UNCHANGED


class Missile(Handle):
    """One missile. Once spent it keeps its last state, and never comes to mean another.

    `data` is the game's to use.
    """

    __slots__ = ("__weakref__", "_core", "_link", "data")

    def __init__(self, core: Core, link: MissileLink) -> None:
        self._core = core
        self._link = link
        self.data: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Missile {self.serial} at ({x:.1f}, {y:.1f}){'' if self.alive else ', spent'}>"

    @property
    def alive(self) -> bool:
        """Whether it is still flying."""
        return self._link.end is None

    @property
    def spec(self) -> MissileSpec:
        """What it was fired with."""
        return self._link.spec

    @property
    def serial(self) -> int:
        """How many missiles its world fired before it."""
        return self._link.serial

    @property
    def owner(self) -> pymunk.Body | None:
        """The shooter's body, which it never hits."""
        end = self._link.end
        return end.owner if end else self._core.bridge.links.objects.get(self._get("owner"))

    @property
    def team(self) -> str | int | None:
        """Its team: its spec's, its parent's after a split, or the one that `redirect` gave it."""
        end = self._link.end
        return end.team if end else self._core.state.team_name(self._get("team"))

    @property
    def launcher(self) -> Any:
        """The Launcher that fired it or its parent, or None."""
        return self._link.launcher and self._link.launcher.handle

    @property
    def age(self) -> float:
        """The seconds since it was fired. It stops counting once the missile is spent."""
        end = self._link.end
        return end.age if end else float(self._core.state.clock.time - self._get("born"))

    @property
    def fuel(self) -> float | None:
        """The seconds of fuel left, or None if its spec sets no limit."""
        fuel = self.spec.fuel
        return None if fuel is None else max(fuel - self.age, 0.0)

    @property
    def position(self) -> Vec2d:
        """Where it is, or where it ended."""
        end = self._link.end
        position: Vec2d = as_vec(end.position) if end else self._link.body.position
        return position

    @property
    def angle(self) -> float:
        """Its heading, which counts whole turns as pymunk's does."""
        end = self._link.end
        angle: float = end.angle if end else self._link.body.angle
        return angle

    @property
    def velocity(self) -> Vec2d:
        """Its velocity. Unlike the body's, it holds no gravity that the drive will discard."""
        pose = self._link.end or firing.pose_of(self._core.state.missiles, self._link)
        return as_vec(pose[2])

    @property
    def body(self) -> pymunk.Body:
        """Its pymunk body, which leaves the Space when the missile is spent."""
        return self._core.bridge.missile_bodies.expose(self._link)

    @property
    def shape(self) -> pymunk.Circle | None:
        """Its sensor shape, if it has `collider="always"` or `health`. Otherwise None."""
        if keeps_shape(self.spec):
            self._core.bridge.missile_bodies.expose(self._link)
        return self._link.shape

    @property
    def target(self) -> Any:
        """What it follows: a Target, Body, Shape, Marker, point or None. Set it to change that."""
        if self._link.end:
            return self._link.end.target
        return locks.thing_at(self._core.bridge.links, (self._get("lock"), self._get("point")))

    @target.setter
    def target(self, target: Any) -> None:
        state, bridge, outbox = self._core
        target = checked_target(self._core, "target", target)
        if self.alive:
            aim = locks.aim_at(state.targets, bridge, target)
            locks.give(state.missiles, bridge.links, outbox, self._link, aim)

    @property
    def health(self) -> float | None:
        """What is left of its spec's `health`, or None if it cannot be shot down."""
        return None if self._link.hull is None else float(self._link.hull.handle.health)

    def damage(self, amount: float) -> None:
        """Hurt it, if it has health. At none left it is shot down, without its blast."""
        amount = checks.number("amount", amount, 0)
        if self._link.hull is not None:
            self._link.hull.handle.damage(amount)

    def redirect(
        self,
        *,
        angle: float = _UNCHANGED,
        position: checks.Pair = _UNCHANGED,
        owner: Any = _UNCHANGED,
        team: str | int | None = _UNCHANGED,
    ) -> None:
        """Turn it, move it or change its side. It drops a lock that is no longer hostile."""
        changes: dict[str, Any] = {}
        if angle is not _UNCHANGED:
            changes["angle"] = checks.number("angle", angle)
        if position is not _UNCHANGED:
            changes["position"] = checks.point("position", position)
        if owner is not _UNCHANGED:
            changes["owner"] = checked_body("owner", owner)
        if team is not _UNCHANGED:
            changes["team"] = None if team is None else TEAM.check("team", team)
        if self.alive:
            firing.redirect(*self._core, self._link, changes)

    def destroy(self) -> None:
        """Explode it now; its blast lands in the next step. Harmless if it is spent."""
        if self.alive:
            explosions.detonate(*self._core, self._link)

    def remove(self) -> None:
        """Take it away with no explosion and no event. Harmless if it is spent."""
        if self.alive:
            firing.retire(self._core.state, self._core.bridge, self._link)

    def _get(self, column: str) -> Any:
        missiles = self._core.state.missiles
        return missiles.get(column, missiles.row_of[self._link.serial])
