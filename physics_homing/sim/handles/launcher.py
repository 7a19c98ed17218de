"""The handle that a game holds for one launcher."""

from typing import Any

import pymunk
from pymunk import Vec2d

from ... import _checks as checks
from ...specs.launcher import LauncherSpec
from ..geometry.arena import as_vec
from ..physics.links import LauncherLink
from ..state.world_state import LauncherState
from ..systems import launchers, locks
from .core import Core, checked_target
from .missile import Missile


class Launcher:
    """A turret, placed or mounted on a body. It goes when that body leaves the Space for good.

    `data` is the game's to use.
    """

    def __init__(self, core: Core, link: LauncherLink) -> None:
        self._core = core
        self._link = link
        self.data: Any = None

    @property
    def spec(self) -> LauncherSpec:
        """What it is. Set it to change weapons; the ammunition stays."""
        return self._state.spec

    @spec.setter
    def spec(self, spec: LauncherSpec) -> None:
        self._state.arm(checks.instance("spec", spec, LauncherSpec))

    @property
    def mount(self) -> pymunk.Body | None:
        """The body that carries it and owns its missiles."""
        return self._link.mount

    @property
    def position(self) -> Vec2d:
        """Where its pivot is."""
        return as_vec(launchers.pose_of(self._link, self._state)[0])

    @property
    def angle(self) -> float:
        """Where the barrel points. Set it to aim by hand a launcher whose `turn_rate` is 0."""
        return self._state.angle + (0 if self.mount is None else self.mount.angle)

    @angle.setter
    def angle(self, angle: float) -> None:
        self._state.angle += checks.number("angle", angle) - self.angle

    @property
    def ammo(self) -> int | None:
        """The missiles left, or None for unlimited. Set it to reload."""
        return self._state.ammo

    @ammo.setter
    def ammo(self, count: int | None) -> None:
        self._state.ammo = None if count is None else checks.whole("ammo", count)

    @property
    def target(self) -> Any:
        """What its missiles are given; automatic fire waits while it is dead. None: they choose."""
        return locks.thing_at(self._core.bridge.links, self._state.target)

    @target.setter
    def target(self, target: Any) -> None:
        self._set_aim("target", target)

    @property
    def aim(self) -> Any:
        """What the barrel turns to. None: its `target`, or else what its missile would pick."""
        return locks.thing_at(self._core.bridge.links, self._state.aim)

    @aim.setter
    def aim(self, aim: Any) -> None:
        self._set_aim("aim", aim)

    @property
    def sighted(self) -> Any:
        """What the barrel was last turning to, or None: the place for a crosshair."""
        return locks.thing_at(self._core.bridge.links, self._state.sighted)

    @property
    def ready(self) -> bool:
        """Whether `fire` would fire now."""
        state, bridge, _ = self._core
        return self._link.end is None and launchers.is_ready(state, bridge, self._link)

    def fire(self) -> list[Missile]:
        """Fire a salvo. Returns the missiles that leave at once: none, if it is not ready."""
        if not self.ready:
            return []
        return [link.handle for link in launchers.pull_trigger(*self._core, self._link)]

    def remove(self) -> None:
        """Take it out of the world, with the rest of any salvo."""
        launchers.remove(self._core.state, self._core.bridge, self._link)

    @property
    def _state(self) -> LauncherState:
        return self._link.end or self._core.state.launchers[self._link.number]

    def _set_aim(self, name: str, thing: Any) -> None:
        thing = checked_target(self._core, name, thing)
        if self._link.end is None:
            aim = locks.aim_at(self._core.state.targets, self._core.bridge, thing)
            setattr(self._state, name, aim)
