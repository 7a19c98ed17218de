"""Checks on the handles, bodies and points that the game passes in."""

from typing import Any, TypeVar, cast

import pymunk

from ... import _checks as checks
from ..._fields import TEAM
from ...specs.missile import MissileSpec
from ...specs.motion import Marker
from ..awareness.teams import team_of_shot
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

    @property
    def team(self) -> Team:
        raise NotImplementedError


def key_of(handle: Handle) -> pymunk.Body | pymunk.Shape:
    """Its body, or the one shape that was tracked."""
    source = getattr(handle, "source", None)
    return source if isinstance(source, pymunk.Shape) else handle.body


def unwrapped(core: Core, name: str, thing: Any) -> list[Any]:
    """A tracked sprite's Target, or a wall sprite's shapes. Anything else stands for itself."""
    if thing is None or isinstance(thing, tuple | Handle | Marker | pymunk.Body | pymunk.Shape):
        return [thing]
    return cast(list[Any], core.sprites.stand_ins(name, thing))


def checked_target(core: Core, name: str, thing: Any) -> Any:
    """What `locks.lockable_for` takes. Refuses what no missile of this world could follow."""
    thing = unwrapped(core, name, thing)[0]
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
    what = "a Target, tracked sprite, Missile, pymunk.Body, pymunk.Shape, Marker or (x, y)"
    return checks.pair(name, checks.items(name, thing, 2, what))


def checked_body(core: Core, name: str, given: Any) -> pymunk.Body | None:
    thing = unwrapped(core, name, given)[0]
    if thing is None or isinstance(thing, pymunk.Body):
        return _held(thing)
    if isinstance(thing, Handle) or thing is not given:
        return cast(pymunk.Body, thing.body)
    raise TypeError(
        f"{name} must be a pymunk.Body, a Target or a tracked sprite, not {checks.brief(thing)}."
    )


def checked_owner(core: Core, given: Any, spec: MissileSpec) -> tuple[pymunk.Body | None, Team]:
    """The owner's body, and the team of a missile that it fires with this spec."""
    thing = unwrapped(core, "owner", given)[0]
    body = checked_body(core, "owner", thing if isinstance(thing, Handle) else given)
    return body, team_of_shot(core, spec, body, thing.team if isinstance(thing, Handle) else None)


def _held(thing: T) -> T:
    """A missile's body or shape that came from a pymunk query must not be reused either."""
    hold(thing)
    hold(thing.body if isinstance(thing, pymunk.Shape) else None)
    return thing


def checked_ignore(core: Core, things: Any) -> tuple[Any, ...]:
    """The bodies and shapes that `ignore=` stands for. One alone needs no list."""
    kinds = pymunk.Body, pymunk.Shape, Handle
    try:
        given = [things] if isinstance(things, kinds) else list(things)
    except TypeError:
        given = [things]
    members = [it for each in given for it in unwrapped(core, "ignore", each) if it or it is each]
    for thing in members:
        if not isinstance(thing, kinds):
            raise TypeError(
                f"ignore must hold bodies, shapes, targets or sprites, not {checks.brief(thing)}."
            )
    return tuple(key_of(thing) if isinstance(thing, Handle) else _held(thing) for thing in members)


def checked_team(team: Any) -> Team:
    return None if team is None else cast(Team, TEAM.check("team", team))
