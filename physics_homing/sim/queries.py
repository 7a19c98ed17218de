"""Questions about the world. They change nothing that a save holds."""

from typing import Any

import pymunk

from .._vec import Vec, length
from ..specs.missile import MissileSpec
from . import reconcile
from .core import Core
from .handles.launcher import Launcher
from .handles.live_view import LiveView
from .handles.missile import Missile
from .handles.target import Target
from .targeting.candidates import query_for_shot
from .targeting.choice import Chooser


def pick(
    core: Core,
    pose: tuple[Vec, float],
    spec: MissileSpec,
    owner: pymunk.Body | None,
    only: Target | None,
) -> Target | None:
    """What a missile fired from here would lock on. With `only`: that, if it could."""
    reconcile.look_between_steps(core)
    query = query_for_shot(core.tuning_for(spec), *pose, owner, True)
    if only is not None:
        target = core.target_of(only.body)
        if target is None or target.handle is not only or not target.can_be_followed():
            return None
        offset = core.arena.between(query.position, target.position)
        return only if query.allows(target, offset) and query.can_see(core, target) else None
    errors, picks = core.outbox.errors, query.tuning.seeks and not query.tuning.follows_owner
    earlier, found = len(errors), Chooser(core).pick(query) if picks else None
    if len(errors) > earlier:
        raise errors.pop()
    return None if found is None else found.handle


def incoming(core: Core, thing: Any) -> list[Missile]:
    """The missiles that are locked on a body, on one of its shapes or on a marker."""
    parts = map(core.lockables.get, [thing, *getattr(thing, "shapes", ())])
    locks = {part for part in parts if part is not None and part.alive}
    found = [missile.handle for missile in core.missiles.values() if missile.lock in locks]
    return sorted(found, key=lambda m: length(core.arena.between(thing.position, m.position)))


def missiles(core: Core) -> LiveView[Missile]:
    def has(item: object) -> bool:
        state = core.missiles.get(item.serial) if isinstance(item, Missile) else None
        return state is not None and state.handle is item

    return LiveView(
        lambda: len(core.missiles), lambda: [each.handle for each in core.missiles.values()], has
    )


def targets(core: Core) -> LiveView[Target]:
    def has(item: object) -> bool:
        state = core.targets.get(item.serial) if isinstance(item, Target) else None
        return state is not None and state.handle is item and state in core.living

    return LiveView(lambda: len(core.living), lambda: [each.handle for each in core.living], has)


def launchers(core: Core) -> LiveView[Launcher]:
    def members() -> list[Launcher]:
        return [each.handle for each in core.launchers.values()]

    return LiveView(lambda: len(core.launchers), members, lambda item: item in members())
