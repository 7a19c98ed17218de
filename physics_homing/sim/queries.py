"""Questions about the world. They change nothing that a save holds."""

from typing import Any

import numpy as np
import pymunk

from ..specs.missile import MissileSpec
from .handles.core import Core
from .handles.live_view import LiveView
from .handles.target import Target
from .state import features
from .state.missiles import seeker_limits
from .state.targets import NO_LOCK
from .systems import choice, reconcile, seekers


def pick(
    core: Core,
    position: complex,
    angle: float,
    spec: MissileSpec,
    owner: pymunk.Body | None,
    only: int | None,
) -> Any:
    """What a missile fired from here would lock on. With the slot `only`: that, if it could."""
    state, bridge, outbox = core
    reconcile.look_at_targets(state, bridge)
    side = state.teams.get(spec.team, -1), bridge.links.known_key(owner)
    shot = seekers.Supposed(position, angle, *side, tuple(seeker_limits(spec).values()), spec)
    batch, row, targets = (
        seekers.of_supposed(state, bridge, [shot]),
        np.zeros(1, np.intp),
        state.targets,
    )
    slot = NO_LOCK
    if only is not None:
        if only and targets.present[only] and not targets.hidden[only]:
            pairs = seekers.pairs_within(batch, targets, bridge, row, batch.range, row + only)
            allowed = any(len(who) for who, _, _ in pairs)
            slot = (
                only
                if allowed and any(seekers.visible(batch, targets, bridge, 0, [only]))
                else NO_LOCK
            )
    elif batch.any_flags & features.SEEKS:
        earlier = len(outbox.errors)
        slot = choice.choose(state, bridge, outbox, batch, row).item(0)
        if len(outbox.errors) > earlier:
            raise outbox.errors.pop()
    return bridge.links.things.get(slot)


def incoming(core: Core, thing: Any) -> list[Any]:
    """The missiles that are locked on a body, on one of its shapes or on a marker."""
    (state, bridge, _), links = core, core.bridge.links
    parts = [thing, *getattr(thing, "shapes", ())]
    slots = [
        slot for slot in map(links.slot_of.get, parts) if slot and state.targets.get("alive", slot)
    ]
    if not slots:
        return []
    lock = state.missiles.whole("lock")
    following = lock == slots[0] if len(slots) == 1 else np.isin(lock, slots)
    handles = [links.missiles[s].handle for s in state.missiles.whole("serial")[following].tolist()]
    place = complex(*thing.position)
    return sorted(
        handles, key=lambda m: (abs(bridge.arena.between(place, complex(*m.position))), m.serial)
    )


def missiles(core: Core) -> LiveView[Any]:
    links = core.bridge.links

    def has(item: Any) -> bool:
        link = links.missiles.get(getattr(item, "serial", -1))
        return link is not None and link.handle is item

    return LiveView(
        lambda: len(links.missiles), lambda: [link.handle for link in links.missiles.values()], has
    )


def targets(core: Core) -> LiveView[Any]:
    links, table = core.bridge.links, core.state.targets

    def has(item: Any) -> bool:
        link = links.target_of(item.body) if isinstance(item, Target) else None
        return link is not None and link.handle is item and link.slot in table.living

    return LiveView(
        lambda: len(table.living), lambda: [links.things[slot] for slot in table.living], has
    )


def launchers(core: Core) -> LiveView[Any]:
    links = core.bridge.links

    def members() -> list[Any]:
        return [link.handle for link in links.launchers.values()]

    return LiveView(lambda: len(links.launchers), members, lambda item: item in members())
