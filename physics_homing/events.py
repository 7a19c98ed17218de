"""What a step reports. Events are frozen, and come in the order in which they happened."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ._checks import brief

if TYPE_CHECKING:
    import pymunk

    from .sim.missile import Missile
    from .sim.target import Target


@dataclass(frozen=True, slots=True)
class Event:
    """The base of all events; `world.on(Event, callback)` hears every one."""

    time: float = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Hit(Event):
    """A missile struck `shape` at `point`, on its surface. `target` is None for scenery."""

    missile: Missile
    target: Target | None
    shape: pymunk.Shape
    point: pymunk.Vec2d


@dataclass(frozen=True, slots=True)
class Explosion(Event):
    """Something to draw and hear: one for each missile, and one for each target's death."""

    point: pymunk.Vec2d
    radius: float


@dataclass(frozen=True, slots=True)
class Destroyed(Event):
    """A target's life ended. `missile` dealt the last blow, or is None if the game did."""

    target: Target
    missile: Missile | None = None


@dataclass(frozen=True, slots=True)
class Respawned(Event):
    """A target began a new life, at full health."""

    target: Target


@dataclass(frozen=True, slots=True)
class Expired(Event):
    """A missile's lifetime ended. Its `Explosion` follows."""

    missile: Missile


@dataclass(frozen=True, slots=True)
class Locked(Event):
    """A missile began to follow a target, or a body that it was given."""

    missile: Missile
    target: Target | pymunk.Body


@dataclass(frozen=True, slots=True)
class LockLost(Event):
    """A flying missile stopped following a target: it died, left, hid or was swapped."""

    missile: Missile
    target: Target | pymunk.Body


def check_kind(kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Event)):
        raise TypeError(f"kind must be an event class such as Hit, not {brief(kind)}.")
