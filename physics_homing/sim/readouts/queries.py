"""Questions about the world. They change nothing that a save holds."""

from typing import Any

import pymunk

from ... import _checks as checks
from ..._vec import Vec, length
from ...specs.missile import MissileSpec
from .. import reconcile
from ..awareness import locks
from ..core import Core
from ..handles.checks import key_of
from ..handles.launcher import Launcher
from ..handles.live_view import LiveView
from ..handles.missile import Missile
from ..handles.target import Target
from ..physics.raw import properties
from ..physics.sweeping.colliders import aim_point, outline_of
from ..routes import plans
from ..state.target import TargetState, Team
from ..targeting.candidates import query_for_shot
from ..targeting.choice import Chooser


def pick(
    core: Core,
    pose: tuple[Vec, float],
    spec: MissileSpec,
    owner: pymunk.Body | None,
    team: Team,
    only: Target | None,
) -> Target | None:
    """What a missile fired from here would lock on. With `only`: that, if it could."""
    core.sprites.look()
    reconcile.look_between_steps(core)
    query = query_for_shot(core, core.traits_for(spec), pose, owner, team, True)
    if only is not None:
        target = core.target_of(key_of(only))
        if target is None or target.handle is not only:
            return None
        return only if query.allows(target) and query.can_see(target) else None
    errors, picks = core.outbox.errors, query.traits.picks_targets
    earlier, found = len(errors), Chooser(core).pick(query, True) if picks else None
    if len(errors) > earlier:
        raise errors.pop()
    return None if found is None else found.handle


def route(core: Core, start: Vec, goal: Any, spec: MissileSpec) -> list[pymunk.Vec2d] | None:
    """`goal` is what `checked_target` gave."""
    core.sprites.look()
    if not core.edits.must_wait():
        reconcile.look(core)
    place, depth = _place_and_depth(core, goal)
    found = plans.whole_route(core, start, place, depth, core.traits_for(spec))
    points = [pymunk.Vec2d(x, y) for x, y, _ in found]
    if points and points[0].get_distance(start) > 1e-6 * spec.radius:
        points.insert(0, pymunk.Vec2d(*start))
    return points or None


def _place_and_depth(core: Core, goal: Any) -> tuple[Vec, float]:
    """Its aim point, and how far inside its own shape that is."""
    if not isinstance(goal, pymunk.Body | pymunk.Shape):
        return goal if isinstance(goal, tuple) else checks.pair_in("goal.position", goal), 0.0
    if (sprite := core.target_of(goal)) is not None and not sprite.is_polled:
        return sprite.position, sprite.solid_radius
    if isinstance(goal, pymunk.Body):
        body, shapes = goal, [each for each in goal.shapes if each.space is core.space]
        offset, depth = aim_point(shapes, [outline_of(each) for each in shapes])
    else:
        part = locks.new_chased(goal)
        body, offset, depth = part.body, part.aim_offset, part.solid_radius
    return properties.local_to_world(body, offset), depth


def incoming(core: Core, thing: Any) -> list[Missile]:
    """The missiles that are locked on a body, on one of its shapes or on a marker."""
    parts = map(core.lockables.get, [thing, *getattr(thing, "shapes", ())])
    wanted = {part for part in parts if part is not None and part.alive}
    found = [missile.handle for missile in core.missiles.values() if missile.lock in wanted]
    if not found:
        return []
    target = core.target_of(thing)
    place = checks.pair_in("target.position", thing if target is None else target.handle)
    return sorted(found, key=lambda m: length(core.arena.between(place, m.position)))


def missiles(core: Core) -> LiveView[Missile]:
    def has(item: object) -> bool:
        state = core.missiles.get(item.serial) if isinstance(item, Missile) else None
        return state is not None and state.handle is item

    return LiveView(
        lambda: len(core.missiles), lambda: [each.handle for each in core.missiles.values()], has
    )


def targets(core: Core) -> LiveView[Target]:
    def living() -> dict[TargetState, None]:
        core.sprites.look()
        return core.living

    def has(item: object) -> bool:
        state = core.targets.get(item.serial) if isinstance(item, Target) else None
        return state is not None and state.handle is item and state in living()

    return LiveView(lambda: len(living()), lambda: [each.handle for each in living()], has)


def launchers(core: Core) -> LiveView[Launcher]:
    def members() -> list[Launcher]:
        return [each.handle for each in core.launchers.values()]

    return LiveView(lambda: len(core.launchers), members, lambda item: item in members())
