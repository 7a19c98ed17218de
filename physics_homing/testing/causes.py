"""Finds why something that a test expected did not happen."""

import math
from collections.abc import Iterator, Sequence

import pymunk

from ..events import Destroyed, Event, Hit, Respawned
from ..sim.handles.target import Target
from ..sim.physics.handlers import collision_handler
from ..sim.physics.raw import handler_calls
from ..sim.world import World
from .handler_log import PHASES, HandlerCall, HandlerLog, name_of
from .like import Like

_MOST = 3  # of each kind


def causes(
    world: World,
    log: HandlerLog,
    calls: Sequence[HandlerCall],
    events: Sequence[Event],
    expected: Sequence[Like],
) -> list[str]:
    """`calls` has those that no handler of the game's heard too."""
    kinds = {like._kind for like in expected}
    phases = {like._fields.get("phase") for like in expected if like._kind is HandlerCall}
    found = [
        f"{name_of(function)} returned False, which pymunk 7 ignores. To cancel the contact, set "
        "arbiter.process_collision = False."
        for function in log.returned_false
    ]
    if HandlerCall in kinds:
        found += _unheard(world, calls)
    if "post_solve" in phases and any(call.missile.spec.solid is None for call in calls):
        found.append(
            "pymunk calls post_solve only for a solid missile: use MissileSpec(solid=Solid())."
        )
    if kinds & {Hit, Destroyed}:
        found += _vetoes(calls)
    if Destroyed in kinds:
        struck = dict.fromkeys(e.target for e in events if isinstance(e, Hit) and e.target)
        found += [f"{each} was hit, but has health left." for each in struck if each.alive][:_MOST]
    if Respawned in kinds:
        dead = dict.fromkeys(e.target for e in events if isinstance(e, Destroyed))
        found += [_why_dead(world, each) for each in dead if not each.alive][:_MOST]
    return [f"Cause: {cause}" for cause in found]


def _unheard(world: World, calls: Sequence[HandlerCall]) -> Iterator[str]:
    heard = {call.shape.collision_type for call in calls if call.handlers}
    met = dict.fromkeys(call.shape.collision_type for call in calls)
    ours, space = world.collision_type, world._core.space
    keys = [
        "(" + ", ".join("world.collision_type" if n == ours else str(n) for n in key) + ")"
        for key in handler_calls.handler_keys(space)
        if any(collision_handler.game_function(space, key, phase) for phase in PHASES)
    ]
    for kind in [each for each in met if each not in heard][:_MOST]:
        yield (
            f"a missile, of world.collision_type ({ours}), met a shape of collision type {kind}, "
            "and no handler of the game's heard it. "
            + (f"It has handlers for {', '.join(keys)}." if keys else "It has no handlers.")
        )


def _vetoes(calls: Sequence[HandlerCall]) -> list[str]:
    names = {name_of(each): None for call in calls if call.vetoed for each in call.handlers}
    return [f"a contact was vetoed. These handlers heard it: {', '.join(names)}."] * bool(names)


def _why_dead(world: World, target: Target) -> str:
    state, respawn = target._state, target.spec.respawn
    if respawn is None:
        return f"{target} has no respawn: give its spec one."
    if state.removed:
        return f"{target} was removed, so it cannot respawn."
    if not world._core.is_due(state.due):
        return f"{target} is not due to respawn until {state.due:.3f} s."
    area = pymunk.BB(*(respawn.area or (*state.home, *state.home)))
    reach = math.dist(area[:2], area[2:]) / 2 + target.spec.radius
    near = world._core.space.point_query(area.center(), reach, pymunk.ShapeFilter())
    shapes = [each.shape for each in near if each.shape.body is not state.body]
    names = [str(world.find(each) or describe_shape(each)) for each in shapes if not each.sensor]
    by = f" by {', '.join(names[:_MOST])}" if names else ""
    return f"{target} is due to respawn, but its place is blocked{by}."


def describe_shape(shape: pymunk.Shape) -> str:
    return f"<{type(shape).__name__} of collision type {shape.collision_type}>"
