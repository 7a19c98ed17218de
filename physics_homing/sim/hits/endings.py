"""When in a step a missile is caught, arrives, comes near enough for a phase, or leaves the bounds.

Each time is a share of the step, from `since` on, or inf for never.
"""

from math import inf

from ..._vec import TINY, Vec, add_scaled, clamp, dot, length, subtract
from ..core import Core
from ..geometry.arena import contains
from ..geometry.trajectory import Trajectory, entry_time, time_in_box
from ..state.missile import MissileState
from ..state.target import MARKER, POINT, Lockable


def first_of(core: Core, missile: MissileState, path: Trajectory, since: float, dt: float) -> float:
    first = exit_time(core, missile, path, since)
    if missile.traits.watches_lock:
        first = min(first, catch_time(core, missile, path, since, dt))
        first = min(first, arrival_time(core, missile, path, since, dt))
        first = min(first, phase_time(core, missile, path, since, dt))
    return first


def catch_time(
    core: Core, missile: MissileState, path: Trajectory, since: float, dt: float
) -> float:
    """One that is flying away from its owner, as it does at launch, is not caught."""
    lock, traits = missile.lock, missile.traits
    if lock is None or not missile.is_going_home() or traits.orbit:
        return inf
    away, move = _seen_from(core, lock, lock.velocity, path, since, dt)
    if dot(away, move) >= 0:
        return inf
    return since + entry_time(away, move, traits.radius + lock.solid_radius)


def arrival_time(
    core: Core, missile: MissileState, path: Trajectory, since: float, dt: float
) -> float:
    """For `on_arrival`: when it is nearest to its point, if it then touches that."""
    lock = missile.lock
    if lock is None or not missile.traits.explodes_at_points or missile.is_going_home():
        return inf
    if lock.kind != POINT and lock.kind != MARKER:
        return inf
    away, move = core.arena.between(lock.position, path.position_at(since)), path.move
    nearest = max(-dot(away, move) / (dot(move, move) + TINY), 0.0)
    reach = missile.traits.radius + length(lock.estimate) * dt  # a marker moves in jumps
    return since + nearest if length(add_scaled(away, move, nearest)) <= reach else inf


def phase_time(
    core: Core, missile: MissileState, path: Trajectory, since: float, dt: float
) -> float:
    """For `Then.within`. A short move that ends inside the distance is left to the next step."""
    lock, within = missile.lock, missile.traits.phase_within
    if lock is None or within < 0 or not lock.alive:
        return inf
    away, move = _seen_from(core, lock, lock.lead_velocity(), path, since, dt)
    if length(move) <= within and length(add_scaled(away, move, 1 - since)) <= within:
        return inf
    return since + entry_time(away, move, within)


def _seen_from(
    core: Core, lock: Lockable, velocity: Vec, path: Trajectory, since: float, dt: float
) -> tuple[Vec, Vec]:
    """The missile's place and its move, relative to its lock."""
    place = add_scaled(lock.position, velocity, dt * since)
    return core.arena.between(place, path.position_at(since)), add_scaled(path.move, velocity, -dt)


def is_in_bounds(core: Core, point: Vec) -> bool:
    bounds = core.bounds
    return bounds is not None and contains(bounds, core.arena.inside(point))


def exit_time(core: Core, missile: MissileState, path: Trajectory, since: float) -> float:
    """One that was fired from outside the bounds lives for as long as it is coming closer."""
    bounds, start, end = core.bounds, path.position_at(since), path.position_at(1.0)
    if bounds is None or is_in_bounds(core, end):
        return inf
    if is_in_bounds(core, start) and core.arena.inside(end) != end:
        return 1.0
    x, y = core.arena.inside(start)
    if missile.was_in_bounds and not is_in_bounds(core, start):
        return since
    enters, leaves = time_in_box((x, y), path.move, bounds)
    if since + enters <= 1:
        return min(since + leaves, 1.0)
    nearest = clamp(x, bounds[0], bounds[2]), clamp(y, bounds[1], bounds[3])
    return inf if dot(subtract(nearest, (x, y)), path.move) > 0 else since
