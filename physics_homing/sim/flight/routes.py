"""Steers missiles that navigate round static scenery. Those with one goal share a route."""

from math import ceil, log2, pi
from typing import Final

from ..._vec import (
    TINY,
    Vec,
    add_scaled,
    angle_of,
    clamp,
    from_angle,
    length,
    rotated,
    scaled,
    unrotated,
)
from ..core import Core
from ..geometry.route_grid import UNREACHED, RouteGrid
from ..physics.route_maps import RouteMap
from ..state.missile import MissileState
from ..state.target import Lockable
from ..state.tuning import Tuning
from ..targeting.sight import Sight, sight_of

_CELLS_A_TURN: Final = 2.5  # cells in a turning radius, unless the level is too large for that
_LOOKAHEAD: Final = 3  # cells along the route
_CHECK_EVERY: Final = 8  # steps between two looks at whether a missile's way is clear
_EAGERNESS: Final = 2.0  # the angle to the route is multiplied by this, so it uses its whole turn


def map_for(world: Core, tuning: Tuning) -> RouteMap:
    """Sizes are rounded, so that weapons that differ a little share a map."""
    cell = max(tuning.speed / tuning.turn_rate / _CELLS_A_TURN, 2 * tuning.radius)
    return world.route_maps.get(_rounded(cell * 0.85), _rounded(tuning.radius), tuning.filter)


def follow(
    world: Core, missile: MissileState, lock: Lockable, offset: Vec, heading: Vec
) -> tuple[Vec, bool]:
    """The offset to aim at, and whether scenery is ahead. With no route, it chases as usual."""
    here, turn_radius = missile.position, missile.current_speed / missile.tuning.turn_rate
    if not missile.turned or (missile.serial + world.steps) % _CHECK_EVERY == 0:
        _look_for_a_clear_way(world, missile, lock)
    grid = map_for(world, missile.tuning).grid
    if grid is None:
        return offset, False
    ahead = [add_scaled(here, heading, turn_radius * share) for share in (0.3, 0.65, 1.0, 1.35)]
    is_near_walls = any(grid.is_covered(grid.cell_of(point)) for point in ahead)
    cells = cells_ahead(world, missile, here, lock.position, _LOOKAHEAD)
    if not cells:
        return offset, is_near_walls
    error = angle_of(unrotated(world.arena.between(here, grid.centre(cells[-1])), heading))
    if abs(error) <= pi / 2:
        error = clamp(_EAGERNESS * error, -pi / 2 - 1e-6, pi / 2 + 1e-6)
    missile.turned = TINY  # the turns of a route are not laps of the target
    # A near stand-in for the target would look to the assist like an orbit.
    way = rotated(heading, from_angle(error))
    return scaled(way, 8 * turn_radius + missile.tuning.radius), is_near_walls


def is_on_detour(world: Core, missile: MissileState, ray: Vec) -> bool:
    """True if the missile follows a route, or a wall has just come between it and its target."""
    if not missile.is_on_detour:
        sight, radius = sight_of(world, missile), missile.tuning.radius
        missile.is_on_detour = sight.cast(missile.position, ray, radius, missile.lock) is not None
    return missile.is_on_detour


def cells_ahead(world: Core, missile: MissileState, start: Vec, goal: Vec, most: int) -> list[int]:
    """The first cells of a missile's route. Empty if it flies straight or has no route."""
    route_map = map_for(world, missile.tuning)
    grid = route_map.grid
    if grid is None or not missile.is_on_detour:
        return []
    sight = sight_of(world, missile)
    first, last = _open_cell(world, grid, sight, start), _open_cell(world, grid, sight, goal)
    if first < 0 or last < 0:
        return []
    costs, cells = route_map.distances(last, first), [first]
    if costs[first] == UNREACHED:
        return []
    while len(cells) <= most and (cell := grid.descend(costs, cells[-1])) != cells[-1]:
        cells.append(cell)
    return cells


def _rounded(size: float) -> float:
    return float(2 ** (ceil(2 * log2(size)) / 2))


def _look_for_a_clear_way(world: Core, missile: MissileState, lock: Lockable) -> None:
    """To leave its route it needs room to spare. To keep flying straight it needs only its size."""
    here, radius, sight = missile.position, missile.tuning.radius, sight_of(world, missile)
    ray = world.arena.between(here, lock.position)
    spare = missile.current_speed / missile.tuning.turn_rate / 4 if missile.is_on_detour else 0.0
    is_blocked = sight.cast(here, ray, radius, lock) is not None
    if not is_blocked and spare and length(ray) > 8 * spare:
        share = spare / length(ray)
        start, middle = add_scaled(here, ray, 2 * share), scaled(ray, 1 - 6 * share)
        is_blocked = sight.cast(start, middle, radius + spare, lock) is not None
    missile.is_on_detour, missile.turned = is_blocked, missile.turned or TINY


def _open_cell(world: Core, grid: RouteGrid, sight: Sight, place: Vec) -> int:
    """The cell of a place, or else the nearest open one on its side of the wall, or -1."""
    cell = grid.cell_of(place)
    if grid.free[cell]:
        return cell
    around = [each for each in grid.neighbours(cell) if grid.free[each]]
    ways = [world.arena.between(place, grid.centre(each)) for each in around]
    for _, index in sorted([(length(way), index) for index, way in enumerate(ways)]):
        if sight.cast(place, ways[index], 0.0, None) is None:
            return around[index]
    return -1
