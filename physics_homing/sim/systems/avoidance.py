"""Keeps missiles off scenery: it finds an open way round, and pulls out of a dive in time."""

import cmath
import math

from ..._vectors import TINY, Vectors
from ..physics.bridge import Bridge
from ..state import features
from ..state.missiles import MissileTable
from ..state.targets import TargetTable
from .sight import Sight

_FEELERS = [math.radians(side * angle) for angle in range(0, 180, 15) for side in (1, -1)][1:]
_CLEARANCE = 14 / 3  # missile radii that it tries to keep from walls
# Above 1, holding a course beats pointing at the target, so it does not dither before a long wall.
_COMMITMENT = 1.1
_THRUST_LAG = 0.12  # s that a thrust missile takes to start a full turn


def steer_clear(
    missiles: MissileTable,
    targets: TargetTable,
    bridge: Bridge,
    near_walls: list[int],
    offset: Vectors,
    heading: Vectors,
    dt: float,
) -> None:
    """Change the offsets in place. `near_walls` lists navigating missiles with scenery ahead."""
    for row in dict.fromkeys([*missiles.rows_with(features.AVOID).tolist(), *near_walls]):
        aim, spec, lock = offset.item(row), missiles.items[row], missiles.lock.item(row)
        if abs(aim) <= TINY:
            continue
        sight, here = Sight.of(missiles, targets, bridge, row), bridge.missile_position.item(row)
        core, nose = targets.core.item(lock), heading.item(row)
        turn_radius = missiles.pace.item(row) / missiles.turn_rate.item(row)
        lag = missiles.pace.item(row) * (2 * dt + _THRUST_LAG * (spec.drive == "thrust"))
        course = nose
        if spec.drive == "thrust":  # it may be sliding
            velocity = bridge.frame.velocity.item(missiles.frame_row.item(row))
            course = velocity / abs(velocity) if velocity else nose
        way = _pull_out(sight, lock, here, course, aim, spec.radius, core, turn_radius, lag)
        if way is None and spec.avoid_walls and not missiles.detour.item(row):
            length = min(abs(aim) - core - spec.radius * _CLEARANCE, spec.avoid_walls)
            way = _open_way(sight, lock, here, nose, aim / abs(aim), spec.radius, length)
        if way is not None:
            # A near stand-in for the target would look to the assist like an orbit.
            offset[row] = way * max(abs(aim), 4 * spec.avoid_walls, 8 * turn_radius)


def _pull_out(
    sight: Sight,
    lock: int,
    here: complex,
    nose: complex,
    aim: complex,
    radius: float,
    core: float,
    turn_radius: float,
    lag: float,
) -> complex | None:
    """The way to turn hardest, if the turning circle is about to cut the wall ahead."""
    length = turn_radius + lag + 2 * radius
    hit = sight.cast(here, nose * length, radius, lock)
    if hit is None:
        return None
    distance, normal = hit[0] * length, hit[1]
    local, slope = aim * nose.conjugate(), normal * nose.conjugate()
    if 0 < local.real < distance + core and abs(local.imag) < core + radius / 2:
        return None  # it meets the target first
    steepness = -slope.real  # the sine of the angle between its course and the wall
    if (
        steepness <= 0
        or (distance - lag) * steepness > turn_radius * (1 - abs(slope.imag)) + radius
    ):
        return None
    side = slope.imag if abs(slope.imag) > 0.05 else local.imag or 1
    return nose * math.copysign(1, side) * 1j


def _open_way(
    sight: Sight,
    lock: int,
    here: complex,
    nose: complex,
    way: complex,
    radius: float,
    length: float,
) -> complex | None:
    """If the way is blocked, the open feeler that best suits both the aim and the heading."""
    margin = radius * _CLEARANCE
    if length <= 0 or sight.cast(here, way * length, radius + margin, lock) is None:
        return None
    off_nose = cmath.phase(way * nose.conjugate())
    costs = [abs(a) + _COMMITMENT * abs(math.remainder(a + off_nose, math.tau)) for a in _FEELERS]
    best = math.inf, 0
    for cost, number in sorted(zip(costs, range(len(costs)), strict=True)):
        if cost > best[0]:
            break
        for room, penalty in ((margin, 10), (0, 100)):
            hit = sight.cast(here, way * cmath.rect(length, _FEELERS[number]), radius + room, lock)
            if hit is None:
                break
            cost += penalty * (2 - hit[0])
            if cost > best[0]:
                break
        best = min(best, (cost, number))
    return way * cmath.rect(1, _FEELERS[best[1]]) if best[1] else None
