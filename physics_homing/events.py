"""What a step reports. Events are frozen, and come in the order in which they happened."""

from dataclasses import dataclass, field, fields

import pymunk

from ._checks import brief
from .sim.handles.missile import Missile
from .sim.handles.target import Target


@dataclass(frozen=True, slots=True)
class Event:
    """The base of all events. `world.on(Event, callback)` hears them all."""

    time: float = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Hit(Event):
    """A missile struck `shape` at `point`, on its surface. `target` is None for scenery.

    `normal` points out of the shape. `impulse` is what the struck body took: that of a `Solid`
    missile's collision, plus any `knockback`.
    """

    missile: Missile
    target: Target | None
    shape: pymunk.Shape
    point: pymunk.Vec2d
    normal: pymunk.Vec2d
    impulse: pymunk.Vec2d = pymunk.Vec2d(0, 0)  # noqa: RUF009 - a Vec2d is immutable


@dataclass(frozen=True, slots=True)
class Explosion(Event):
    """Something to draw and hear: one for each missile, and one for each target's death.

    `missile` is the missile that exploded, or None for a target's death.
    """

    point: pymunk.Vec2d
    radius: float
    missile: Missile | None = None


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
    """A missile's lifetime ended, or it left the bounds. Unless it fizzles, it then explodes."""

    missile: Missile


@dataclass(frozen=True, slots=True)
class Locked(Event):
    """A missile began to follow a target, or a body or shape that it was given."""

    missile: Missile
    target: Target | pymunk.Body | pymunk.Shape


@dataclass(frozen=True, slots=True)
class LockLost(Event):
    """A flying missile stopped following a target: it died, left, hid or was swapped."""

    missile: Missile
    target: Target | pymunk.Body | pymunk.Shape


@dataclass(frozen=True, slots=True)
class Bounced(Event):
    """A missile rebounded from `shape` at `point`. `normal` points out of the shape."""

    missile: Missile
    shape: pymunk.Shape
    point: pymunk.Vec2d
    normal: pymunk.Vec2d


@dataclass(frozen=True, slots=True)
class Fired(Event):
    """A missile was fired."""

    missile: Missile


@dataclass(frozen=True, slots=True)
class Damaged(Event):
    """A target lost health, to a hit, a blast or the game's own call."""

    target: Target
    amount: float
    missile: Missile | None = None


@dataclass(frozen=True, slots=True)
class Pushed(Event):
    """A knockback, a blast or a solid hit pushed a target. Use it to move a sprite."""

    target: Target
    impulse: pymunk.Vec2d


@dataclass(frozen=True, slots=True)
class Caught(Event):
    """A missile with `targeting="owner"` reached its owner. It is spent, with no explosion."""

    missile: Missile


@dataclass(frozen=True, slots=True)
class Contact:
    """What `World.on_contact` asks about. `target` is None for scenery."""

    missile: Missile
    target: Target | None
    shape: pymunk.Shape
    point: pymunk.Vec2d
    normal: pymunk.Vec2d


@dataclass(frozen=True, slots=True)
class Damage:
    """What `World.on_damage` asks about, and what `on_hit` is told. `direct` is True for a hit, and
    False for a blast alone. `target` is None for a wall that cannot break."""

    target: Target
    amount: float
    missile: Missile | None
    direct: bool


EVENTS: dict[str, type[Event]] = {
    kind.__name__: kind
    for kind in (
        Hit,
        Explosion,
        Destroyed,
        Respawned,
        Expired,
        Locked,
        LockLost,
        Bounced,
        Fired,
        Damaged,
        Pushed,
        Caught,
    )
}


def field_names(kind: type) -> list[str]:
    """Of an event class or another dataclass."""
    return [each.name for each in fields(kind)]


def check_kind(kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Event)):
        raise TypeError(f"kind must be an event class such as Hit, not {brief(kind)}.")
