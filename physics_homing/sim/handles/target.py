"""The handle that a game holds for one target, through all its lives."""

from typing import Any

import pymunk
from pymunk import Vec2d

from ... import _checks as checks
from ..._fields import SMALLEST, TEAM, Flag, Number
from ...specs.target import TargetSpec
from ..physics.links import TargetLink
from ..state.targets import FLARE, MISSILE, TARGET
from ..systems import damage, targets
from .core import Core, Handle
from .missile import Missile

_KIND_NAMES = {TARGET: "target", MISSILE: "missile", FLARE: "flare"}
_HEALTH = Number("", SMALLEST, infinite=True)


class Target(Handle):
    """Something that missiles lock on and hurt. `data` is the game's to use."""

    def __init__(self, core: Core, link: TargetLink) -> None:
        self._core = core
        self._link = link
        self.data: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        state = f"health {self.health:g}" if self.alive else "dead"
        return f"<Target {self.serial} at ({x:.1f}, {y:.1f}), {state}>"

    @property
    def alive(self) -> bool:
        """False from its death until it respawns, and once it is removed."""
        return damage.is_alive(self._core.state.targets, self._link)

    @property
    def spec(self) -> TargetSpec:
        """What it was made with."""
        return self._link.spec

    @property
    def serial(self) -> int:
        """How many targets its world made before it."""
        return self._link.serial

    @property
    def kind(self) -> str:
        """One of "target", "flare", or "missile" for a missile that can be shot down."""
        return _KIND_NAMES[self._link.kind]

    @property
    def tracked(self) -> bool:
        """Whether it came from `World.track`, so that the game moves it."""
        return self._link.source is not None

    @property
    def source(self) -> Any:
        """The body, sprite or function that `World.track` was given, or None."""
        return self._link.source

    @property
    def missile(self) -> Missile | None:
        """The missile that this stands for, if its kind is "missile"."""
        return None if self._link.missile is None else self._link.missile.handle

    @property
    def body(self) -> pymunk.Body:
        """Its pymunk body, the same in every life. Move the target by moving this."""
        return self._link.body

    @property
    def position(self) -> Vec2d:
        """Where its body is."""
        return self._link.body.position

    @property
    def velocity(self) -> Vec2d:
        """Its body's velocity."""
        return self._link.body.velocity

    @property
    def health(self) -> float:
        """What is left. Set it to heal a living target."""
        return self._link.end.health if self._link.end else float(self._get("health"))

    @health.setter
    def health(self, value: float) -> None:
        value = _HEALTH.check("health", value)
        if self.alive:
            self._core.state.targets.put(self._link.slot, health=value)

    @property
    def team(self) -> str | int | None:
        """Its team. Set it to change sides: missiles of the new team drop their locks on it."""
        end = self._link.end
        return end.team if end else self._core.state.team_name(self._get("team"))

    @team.setter
    def team(self, team: str | int | None) -> None:
        team = None if team is None else TEAM.check("team", team)
        if self.missile is not None:
            self.missile.redirect(team=team)
        elif self._link.end is None:
            targets.set_team(*self._core, self._link.slot, team)

    @property
    def hidden(self) -> bool:
        """While True, nothing locks on it and every lock on it is lost. It can still be struck."""
        return self._link.end.hidden if self._link.end else bool(self._get("hidden"))

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        hidden = Flag().check("hidden", hidden)
        if self._link.end is None:
            targets.set_hidden(self._core.state.targets, self._core.bridge, self._link.slot, hidden)

    def damage(self, amount: float, missile: Missile | None = None) -> None:
        """Hurt it as a missile would. A kill is credited to `missile`, which may be spent."""
        amount = checks.number("amount", amount, 0)
        if missile is not None:
            checks.instance("missile", missile, Missile)
        damage.hurt(*self._core, self._link, amount, missile)

    def destroy(self) -> None:
        """End this life, with `Destroyed`, an explosion and any respawn. Harmless if it is dead."""
        damage.kill(*self._core, self._link, None)

    def remove(self) -> None:
        """Take it away for good, with no event of its own. A tracked body stays in the Space."""
        damage.remove(self._core.state, self._core.bridge, self._link)

    def _get(self, column: str) -> Any:
        return self._core.state.targets.get(column, self._link.slot)
