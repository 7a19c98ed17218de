"""When in a step a missile is caught by its owner, or leaves the world's bounds.

Each time is a share of the step, from `since` on, or inf for never.
"""

from math import inf

from ..._vec import Vec, add_scaled, clamp, dot, subtract
from ..core import Core
from ..geometry.motion import Motion, entry_time
from ..state.missile import MissileState


def catch_time(world: Core, missile: MissileState, path: Motion, since: float, dt: float) -> float:
    """One that is flying away from its owner, as it does at launch, is not caught."""
    lock, tuning = missile.lock, missile.tuning
    if lock is None or not missile.is_going_home() or tuning.orbit:
        return inf
    owner = add_scaled(lock.position, lock.velocity, dt * since)
    away = world.arena.between(owner, path.position_at(since))
    move = add_scaled(path.move, lock.velocity, -dt)
    if dot(away, move) >= 0:
        return inf
    return since + entry_time(away, move, tuning.radius + lock.solid_radius)


def is_in_bounds(world: Core, point: Vec) -> bool:
    bounds = world.bounds
    x, y = world.arena.inside(point)
    return bounds is not None and bounds[0] <= x <= bounds[2] and bounds[1] <= y <= bounds[3]


def exit_time(world: Core, missile: MissileState, path: Motion, since: float) -> float:
    """One that was fired from outside the bounds lives for as long as it is coming closer."""
    bounds, start, end = world.bounds, path.position_at(since), path.position_at(1.0)
    if bounds is None or is_in_bounds(world, end):
        return inf
    if not is_in_bounds(world, start):
        x, y = world.arena.inside(start)
        nearest = clamp(x, bounds[0], bounds[2]), clamp(y, bounds[1], bounds[3])
        is_coming = dot(subtract(nearest, (x, y)), path.move) > 0
        return inf if is_coming and not missile.was_in_bounds else since
    if world.arena.inside(end) != end:
        return 1.0
    across = _time_to_edge(start[0], path.move[0], bounds[0], bounds[2])
    return min(
        since + min(across, _time_to_edge(start[1], path.move[1], bounds[1], bounds[3])), 1.0
    )


def _time_to_edge(start: float, move: float, low: float, high: float) -> float:
    return inf if not move else max(((high if move > 0 else low) - start) / move, 0.0)
