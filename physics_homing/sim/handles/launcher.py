"""The handle that a game holds for one launcher."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

import pymunk
from pymunk import Vec2d

from ... import _checks as checks
from ...specs.launcher import LauncherSpec
from ..awareness import locks
from ..core import Core
from ..launching import aiming, launchers, magazines, sighting
from ..state.launcher import LauncherState
from .checks import checked_target
from .missile import Missile


class Launcher:
    """A turret, placed or mounted on a body. It goes when that body leaves the Space for good.

    `data` is the game's to use.
    """

    def __init__(self, core: Core, state: LauncherState) -> None:
        self._core = core
        self._state = state
        self.data: Any = None

    @property
    def spec(self) -> LauncherSpec:
        """What it is. Set it to change weapons. `ammo` stays, and each keeps its own magazine."""
        return self._state.spec

    @spec.setter
    def spec(self, spec: LauncherSpec) -> None:
        launchers.change_spec(self._core, self._state, checks.instance("spec", spec, LauncherSpec))

    @property
    def mount(self) -> pymunk.Body | None:
        """The body that carries it and owns its missiles."""
        return self._state.mount

    @property
    def team(self) -> str | int | None:
        """The team of the missiles that it fires: their spec's, or else its mount's."""
        return aiming.team_of(self._core, self._state)

    @property
    def position(self) -> Vec2d:
        """Where its pivot is."""
        return Vec2d(*aiming.pose_of(self._state)[0])

    @property
    def angle(self) -> float:
        """Where the barrel points. Set it to aim by hand a launcher whose `turn_rate` is 0."""
        return aiming.pose_of(self._state)[1]

    @angle.setter
    def angle(self, angle: checks.Angle) -> None:
        wanted = self._state.angle + (checks.angle("angle", angle) - self.angle)
        self._state.angle = aiming.within_arc(self._state, wanted)

    @property
    def ammo(self) -> int | None:
        """The missiles left, with those in its magazine, or None for unlimited. It may be set."""
        return self._state.ammo

    @ammo.setter
    def ammo(self, count: int | None) -> None:
        self._state.ammo = None if count is None else checks.whole("ammo", count)
        magazines.refit(self._core, self._state)

    @property
    def loaded(self) -> int | None:
        """The missiles in its magazine, or None if it has no magazine."""
        return self._state.loaded

    @property
    def progress(self) -> float:
        """From 0 to 1 through the present cooldown or reload. It is 1 when there is no wait."""
        return magazines.progress(self._core, self._state)

    @property
    def lock_progress(self) -> float:
        """From 0 to 1 through its `lock_time`. It is 0 while it has no target."""
        return sighting.lock_progress(self._core, self._state)

    @property
    def target(self) -> Any:
        """What its missiles are given; automatic fire waits while it is dead. None: they choose."""
        return self._state.target and self._state.target.handle

    @target.setter
    def target(self, target: Any) -> None:
        self._set_aim("target", target)

    @property
    def aim(self) -> Any:
        """What the barrel turns to. None: its `target`, or else what its missile would pick."""
        return self._state.aim and self._state.aim.handle

    @aim.setter
    def aim(self, aim: Any) -> None:
        self._set_aim("aim", aim)

    @property
    def sighted(self) -> Any:
        """For a crosshair: the target of a timed lock, or else what the barrel last turned to."""
        sighted = self._state.locking or self._state.sighted
        return sighted and sighted.handle

    @property
    def ready(self) -> bool:
        """Whether `fire` would fire now."""
        return launchers.is_ready(self._core, self._state)

    def fire(self, targets: Iterable[Any] = ()) -> list[Missile]:
        """Fire a salvo, whose missiles take `targets` in turn. Returns the missiles that leave at
        once: none, if it is not ready. Call it in every frame to hold the trigger down."""
        core = self._core
        listed = list(targets) if isinstance(targets, Iterator) else targets
        listed = checks.items("targets", listed, None, "a list of targets")
        things = [checked_target(core, "targets", each) for each in listed]
        if not self.ready:
            return []
        found = [locks.lockable_for(core, each) for each in things[: self.spec.salvo]]
        fired = launchers.pull_trigger(core, self._state, [each for each in found if each])
        return [each.handle for each in fired]

    def reload(self) -> None:
        """Start a reload now. Nothing happens if one is under way, or the magazine is full."""
        magazines.start_reload(self._core, self._state, self._core.time)

    def remove(self) -> None:
        """Take it out of the world, with the rest of any salvo."""
        launchers.remove(self._core, self._state)

    def _set_aim(self, name: str, thing: Any) -> None:
        thing = checked_target(self._core, name, thing)
        if not self._state.removed:
            setattr(self._state, name, locks.lockable_for(self._core, thing))


def set_luck(launcher: Launcher, luck: Random) -> None:
    """For a race: its missiles draw from this, and not from the world's random numbers."""
    launcher._state.random = luck
