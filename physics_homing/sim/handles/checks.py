"""Checks on the handles, bodies and points that the game passes in."""

from typing import Any, TypeVar, cast

import pymunk

from ... import _checks as checks
from ..._fields import TEAM
from ...specs.motion import Marker
from ..core import Core
from ..physics.parts import hold
from ..state.target import Team

T = TypeVar("T")


class Handle:
    """A Missile or a Target."""

    __slots__ = ()

    @property
    def alive(self) -> bool:
        raise NotImplementedError

    @property
    def body(self) -> pymunk.Body:
        raise NotImplementedError


def key_of(handle: Handle) -> pymunk.Body | pymunk.Shape:
    """Its body, or the one shape that was tracked."""
    source = getattr(handle, "source", None)
    return source if isinstance(source, pymunk.Shape) else handle.body


def checked_target(core: Core, name: str, thing: Any) -> Any:
    """What `locks.lockable_for` takes. Refuses what no missile of this world could follow."""
    if thing is None or isinstance(thing, Marker):
        return thing
    if isinstance(thing, Handle):
        known = core.target_of(key_of(thing)), core.missile_of(thing.body)
        if any(state is not None and state.handle is thing for state in known):
            return key_of(thing)
        if thing.alive:
            raise ValueError(f"{name} belongs to another world: pass its .body instead.")
        return thing
    if isinstance(thing, pymunk.Body | pymunk.Shape):
        body = thing if isinstance(thing, pymunk.Body) else thing.body
        if body is None:
            raise ValueError(f"{name} is a shape with no body: give it one.")
        if body.space not in (None, core.space):
            raise ValueError(f"{name} is a body in another Space: add it to this world's.")
        checks.pair(f"{name}.position", body.position)
        return _held(thing)
    _refuse_sprite(name, thing)
    what = "a Target, Missile, pymunk.Body, pymunk.Shape, Marker or (x, y)"
    return checks.pair(name, checks.items(name, thing, 2, what))


def checked_body(name: str, thing: Any) -> pymunk.Body | None:
    if thing is None or isinstance(thing, pymunk.Body):
        return _held(thing)
    if isinstance(thing, Handle):
        return thing.body
    _refuse_sprite(name, thing)
    raise TypeError(f"{name} must be a pymunk.Body or a Target, not {checks.brief(thing)}.")


def _held(thing: T) -> T:
    """A missile's body or shape that came from a pymunk query must not be reused either."""
    hold(thing)
    hold(thing.body if isinstance(thing, pymunk.Shape) else None)
    return thing


def _refuse_sprite(name: str, thing: Any) -> None:
    if hasattr(thing, "rect") and not hasattr(thing, "__len__"):
        raise TypeError(f"{name} is a sprite: pass the Target that world.track(sprite) returned.")


def checked_ignore(things: Any) -> tuple[Any, ...]:
    """The bodies and shapes that `ignore=` stands for. One alone needs no list."""
    kinds = pymunk.Body, pymunk.Shape, Handle
    try:
        members = [things] if isinstance(things, kinds) else list(things)
    except TypeError:
        members = [things]
    for thing in members:
        if not isinstance(thing, kinds):
            raise TypeError(
                f"ignore must hold bodies, shapes or targets, not {checks.brief(thing)}."
            )
    return tuple(key_of(thing) if isinstance(thing, Handle) else _held(thing) for thing in members)


def checked_team(team: Any) -> Team:
    return None if team is None else cast(Team, TEAM.check("team", team))
