"""What every handle reads, and the checks on handles and bodies that the game passes in."""

from typing import Any, NamedTuple

import pymunk

from ... import _checks as checks
from ...specs.motion import Marker
from ..physics.bridge import Bridge
from ..state.outbox import Outbox
from ..state.world_state import State


class Core(NamedTuple):
    """The three parts of a world, in the order in which systems take them."""

    state: State
    bridge: Bridge
    outbox: Outbox


class Handle:
    """A Missile or a Target."""

    __slots__ = ()

    @property
    def alive(self) -> bool:
        raise NotImplementedError

    @property
    def body(self) -> pymunk.Body:
        raise NotImplementedError


def checked_target(core: Core, name: str, thing: Any) -> Any:
    """What `locks.aim_at` takes. Refuses what no missile of this world could follow."""
    if thing is None or isinstance(thing, Marker):
        return thing
    links = core.bridge.links
    if isinstance(thing, Handle):
        known = links.target_of(thing.body), links.missile_of.get(thing.body)
        if any(link is not None and link.handle is thing for link in known):
            return thing.body
        if thing.alive:
            raise ValueError(f"{name} belongs to another world: pass its .body instead.")
        return thing
    if isinstance(thing, pymunk.Body | pymunk.Shape):
        body = thing if isinstance(thing, pymunk.Body) else thing.body
        if body is None:
            raise ValueError(f"{name} is a shape with no body: give it one.")
        if body.space not in (None, core.bridge.space):
            raise ValueError(f"{name} is a body in another Space: add it to this world's.")
        checks.point(f"{name}.position", body.position)
        return thing
    _refuse_sprite(name, thing)
    what = "a Target, Missile, pymunk.Body, pymunk.Shape, Marker or (x, y)"
    return checks.point(name, checks.items(name, thing, 2, what))


def checked_body(name: str, thing: Any) -> pymunk.Body | None:
    if thing is None or isinstance(thing, pymunk.Body):
        return thing
    if isinstance(thing, Handle):
        return thing.body
    _refuse_sprite(name, thing)
    raise TypeError(f"{name} must be a pymunk.Body or a Target, not {checks.brief(thing)}.")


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
    return tuple(thing.body if isinstance(thing, Handle) else thing for thing in members)
