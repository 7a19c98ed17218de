"""Keeps missiles off scenery: it finds an open way round, and pulls out of a dive in time."""

from math import copysign, inf, radians, remainder, tau
from typing import Final

from ..._vec import (
    TINY,
    Vec,
    angle_of,
    from_angle,
    is_zero,
    length,
    normalized,
    rotated,
    scaled,
    unrotated,
)
from ..awareness.sight import Sight, sight_of
from ..core import Core
from ..state.missile import MissileState
from ..state.target import Lockable

_FEELERS: Final = [radians(side * angle) for angle in range(0, 180, 15) for side in (1, -1)][1:]
_CLEARANCE: Final = 14 / 3  # missile radii that it tries to keep from walls
# Above 1, holding a course beats pointing at the target, so it does not dither before a long wall.
_COMMITMENT: Final = 1.1
_THRUST_LAG: Final = 0.12  # s that a thrust missile takes to start a full turn


def steer_clear(
    core: Core, missile: MissileState, lock: Lockable, offset: Vec, heading: Vec, dt: float
) -> Vec:
    """The offset to aim at in place of `offset`."""
    traits, distance, sight = missile.traits, length(offset), sight_of(core, missile)
    if distance <= TINY:
        return offset
    can_brake = traits.navigate and 0 < traits.min_speed < missile.current_speed
    way = None if can_brake else _pull_out(sight, missile, lock, offset, heading, dt)
    if way is None and traits.avoid_walls and not missile.is_on_detour:
        reach = min(distance - lock.solid_radius - traits.radius * _CLEARANCE, traits.avoid_walls)
        way = _open_way(sight, missile, lock, normalized(offset), heading, reach)
    if way is None:
        return offset
    # A near stand-in for the target would look to the assist like an orbit.
    turn_radius = missile.current_speed / traits.turn_rate
    return scaled(way, max(distance, max(4 * traits.avoid_walls, 8 * turn_radius)))


def _pull_out(
    sight: Sight, missile: MissileState, lock: Lockable, offset: Vec, heading: Vec, dt: float
) -> Vec | None:
    """The way to turn hardest, if the turning circle is about to cut the wall ahead."""
    traits, course, lag = missile.traits, heading, missile.current_speed * 2 * dt
    if traits.has_thrust:  # it may be sliding
        course = heading if is_zero(missile.velocity) else normalized(missile.velocity)
        lag += missile.current_speed * _THRUST_LAG
    radius, turn_radius = traits.radius, missile.current_speed / traits.turn_rate
    reach = turn_radius + lag + 2 * radius
    sight.needs_normal = True
    hit = sight.cast(missile.position, scaled(course, reach), radius, lock)
    sight.needs_normal = False
    if hit is None:
        return None
    ahead, abeam = unrotated(offset, course)
    distance = hit.share * reach
    if 0 < ahead < distance + lock.solid_radius and abs(abeam) < lock.solid_radius + radius / 2:
        return None  # it meets the target first
    facing, slope = unrotated(hit.normal, course)
    steepness = -facing  # the sine of the angle between its course and the wall
    if steepness <= 0 or (distance - lag) * steepness > turn_radius * (1 - abs(slope)) + radius:
        return None
    side = slope if abs(slope) > 0.05 else abeam or 1.0
    # Just behind its side, so that rounding cannot decide whether the assist turns hardest.
    return rotated(course, (-1e-6, copysign(1.0, side)))


def _open_way(
    sight: Sight, missile: MissileState, lock: Lockable, way: Vec, heading: Vec, reach: float
) -> Vec | None:
    """If the way is blocked, the open feeler that best suits both the aim and the heading."""
    here, radius = missile.position, missile.traits.radius
    margin = radius * _CLEARANCE
    if reach <= 0 or sight.cast(here, scaled(way, reach), radius + margin, lock) is None:
        return None
    off_nose = angle_of(unrotated(way, heading))
    costs = [
        (abs(angle) + _COMMITMENT * abs(remainder(angle + off_nose, tau)), number)
        for number, angle in enumerate(_FEELERS)
    ]
    best_cost, best = inf, 0
    for cost, number in sorted(costs):
        if cost > best_cost:
            break
        ray = scaled(rotated(way, from_angle(_FEELERS[number])), reach)
        for room, penalty in [(margin, 10.0), (0.0, 100.0)]:
            hit = sight.cast(here, ray, radius + room, lock) if cost <= best_cost else None
            if hit is None:
                break
            cost += penalty * (2 - hit.share)
        if cost < best_cost or (cost == best_cost and number < best):
            best_cost, best = cost, number
    return rotated(way, from_angle(_FEELERS[best])) if best else None
