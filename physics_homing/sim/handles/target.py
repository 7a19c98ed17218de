"""The handle that a game holds for one target, through all its lives."""

from typing import Any

import pymunk
from pymunk import Vec2d

from ... import _checks as checks
from ..._fields import SMALLEST, Flag, Number
from ...specs.target import TargetSpec
from ..core import Core
from ..hits import damage
from ..state.target import TargetState
from ..targets import lives
from .checks import Handle, checked_team
from .missile import Missile

_HEALTH = Number("", SMALLEST, infinite=True)


class Target(Handle):
    """Something that missiles lock on and hurt. `data` is the game's to use."""

    def __init__(self, core: Core, state: TargetState) -> None:
        self._core = core
        self._state = state
        self.data: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        state = f"health {self.health:g}" if self.alive else "dead"
        return f"<Target {self.serial} at ({x:.1f}, {y:.1f}), {state}>"

    @property
    def alive(self) -> bool:
        """False from its death until it respawns, and once it is removed."""
        return self._state.alive

    @property
    def spec(self) -> TargetSpec:
        """What it was made with."""
        return self._state.spec

    @property
    def serial(self) -> int:
        """How many targets its world made before it."""
        return self._state.serial

    @property
    def kind(self) -> str:
        """One of "target", "flare", or "missile" for a missile that can be shot down."""
        return self._state.kind

    @property
    def tracked(self) -> bool:
        """Whether it came from `World.track`, so that the game moves it."""
        return self._state.source is not None

    @property
    def source(self) -> Any:
        """The body, shape, sprite or function that `World.track` was given, or None."""
        return self._state.source

    @property
    def missile(self) -> Missile | None:
        """The missile that this stands for, if its kind is "missile"."""
        missile: Missile | None = self._state.missile
        return missile

    @property
    def body(self) -> pymunk.Body:
        """Its pymunk body, the same in every life. Move the target by moving this."""
        return self._state.exposed_body()

    @property
    def position(self) -> Vec2d:
        """Where its body is. For a tracked shape, the middle of that."""
        return Vec2d(*self._state.place())

    @property
    def velocity(self) -> Vec2d:
        """Its body's velocity."""
        return self._state.body.velocity

    @property
    def health(self) -> float:
        """What is left. Set it to heal a living target."""
        return self._state.read_health() if self.alive else self._state.health

    @health.setter
    def health(self, value: float) -> None:
        value = _HEALTH.check("health", value)
        if self.alive:
            self._state.write_health(value)
            self._state.health = value

    @property
    def team(self) -> str | int | None:
        """Its team. Set it to change sides: missiles of the new team drop their locks on it."""
        return self._state.team

    @team.setter
    def team(self, team: str | int | None) -> None:
        team = checked_team(team)
        if self.missile is not None:
            self.missile.redirect(team=team)
        elif not self._state.removed:
            lives.set_team(self._core, self._state, team)

    @property
    def hidden(self) -> bool:
        """While True, nothing locks on it and every lock on it is lost. It can still be struck."""
        return self._state.hidden

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        hidden = Flag().check("hidden", hidden)
        if not self._state.removed:
            lives.set_hidden(self._core, self._state, hidden)

    def damage(self, amount: float, missile: Missile | None = None) -> None:
        """Hurt it as a missile would. A kill is credited to `missile`, which may be spent."""
        amount = checks.number("amount", amount, 0)
        if missile is not None:
            checks.instance("missile", missile, Missile)
        damage.hurt(self._core, self._state, amount, missile)

    def destroy(self) -> None:
        """End this life, with `Destroyed`, an explosion and any respawn. Harmless if it is dead."""
        damage.kill(self._core, self._state, None)

    def remove(self) -> None:
        """Take it away for good, with no event of its own. A tracked body stays in the Space."""
        damage.remove(self._core, self._state)


def state_of(target: Target) -> TargetState:
    return target._state
