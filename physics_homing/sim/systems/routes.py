"""Steers missiles that navigate round static scenery. Those with one goal share a route."""

import math

import numpy as np

from ..._vectors import TINY, Ints, Vectors, angle_of, clamp, unit
from ...specs.missile import MissileSpec
from ..geometry.route_grid import UNREACHED, RouteGrid
from ..physics.bridge import Bridge
from ..physics.route_maps import RouteMap
from ..state import features
from ..state.missiles import turn_rate_of
from ..state.targets import NO_LOCK
from ..state.world_state import State
from .sight import Sight

_CELLS_A_TURN = 2.5  # cells in a turning radius, unless the level is too large for that
_LOOKAHEAD = 3  # cells along the route
_CHECK_EVERY = 8  # steps between two looks at whether a missile's way is clear
_EAGERNESS = 2  # the angle to the route is multiplied by this, so that it uses its whole turn


def map_for(bridge: Bridge, spec: MissileSpec) -> RouteMap:
    """Sizes are rounded, so that weapons that differ a little share a map."""
    cell = max(spec.speed / turn_rate_of(spec) / _CELLS_A_TURN, 2 * spec.radius)
    cell, radius = (
        2 ** (math.ceil(2 * math.log2(size)) / 2) for size in (cell * 0.85, spec.radius)
    )
    return bridge.route_maps.get(cell, radius, bridge.missile_bodies.filter_for(spec))


def prepare(state: State, bridge: Bridge, spec: MissileSpec) -> None:
    """Draw the level on its grid now, so that no step has to."""
    if not bridge.edits.must_wait:
        bridge.refresh_ids(state.missiles, state.targets)
        bridge.colliders.update(state.targets)
        map_for(bridge, spec)


def follow(
    state: State, bridge: Bridge, goal: Vectors, offset: Vectors, heading: Vectors
) -> list[int]:
    """Point the offsets along the routes, in place. Returns the rows that have scenery ahead."""
    m, near_walls = state.missiles, list[int]()
    rows = m.rows_with(features.NAVIGATE)
    rows = rows[m.lock[rows] != NO_LOCK]
    _look_for_a_clear_way(state, bridge, rows, goal)
    kinds = np.array([id(m.items[row]) for row in rows.tolist()], np.uint64)
    for kind in np.unique(kinds):
        some = rows[kinds == kind]
        route_map = map_for(bridge, m.items[some[0]])
        if (grid := route_map.grid) is None:
            continue
        turn_radius = m.pace[some] / m.turn_rate[some]
        ahead = bridge.missile_position[some, None] + (heading[some] * turn_radius)[:, None] * (
            0.3,
            0.65,
            1,
            1.35,
        )
        near_walls += some[(grid.blockers.ravel()[grid.cells_of(ahead)] > 0).any(axis=1)].tolist()
        some = some[m.detour[some]]
        for group in _by_goal(goal[some]):
            _steer(state, bridge, route_map, grid, some[group], goal, offset, heading)
    return near_walls


def is_on_detour(state: State, bridge: Bridge, row: int, ray: complex) -> bool:
    """True if the missile follows a route, or a wall has just come between it and its target."""
    m = state.missiles
    if not m.detour.item(row):
        sight, here = Sight.of(m, state.targets, bridge, row), bridge.missile_position.item(row)
        m.detour[row] = sight.cast(here, ray, m.radius.item(row), m.lock.item(row)) is not None
    return bool(m.detour.item(row))


def trace(state: State, bridge: Bridge, row: int, start: complex, goal: complex) -> list[complex]:
    """A missile's route, for drawing. Empty if it flies straight or has no route."""
    route_map = map_for(bridge, state.missiles.items[row])
    if (grid := route_map.grid) is None or not state.missiles.get("detour", row):
        return []
    cells, field = _cells_and_field(
        state, bridge, route_map, grid, np.array([row]), np.array([start]), goal
    )
    route = [cells]
    while field is not None and (cells := grid.descend(field, route[-1])) != route[-1]:
        route.append(cells)
    return list(grid.centres(np.concatenate(route)).tolist()) if len(route) > 1 else []


def _by_goal(goals: Vectors) -> list[Ints]:
    if not np.count_nonzero(goals != goals[:1]):
        return [np.arange(len(goals))] if len(goals) else []
    distinct, which = np.unique(goals, return_inverse=True)
    return [(which == number).nonzero()[0] for number in range(len(distinct))]


def _look_for_a_clear_way(state: State, bridge: Bridge, rows: Ints, goal: Vectors) -> None:
    """Each missile looks as it gains a lock, and then in its own turn."""
    m = state.missiles
    due = ((m.serial[rows] + state.clock.steps) % _CHECK_EVERY == 0) | (m.turned[rows] == 0)
    for row in rows[due].tolist():
        here, lock = bridge.missile_position.item(row), m.lock.item(row)
        ray, radius = bridge.arena.between(here, goal.item(row)), m.radius.item(row)
        # To leave its route it needs room to spare. To keep flying straight it needs only its size.
        spare = m.pace.item(row) / m.turn_rate.item(row) / 4 * m.detour.item(row)
        sight = Sight.of(m, state.targets, bridge, row)
        blocked = sight.cast(here, ray, radius, lock) is not None
        if not blocked and spare and abs(ray) > 8 * spare:
            blocked = (
                sight.cast(
                    here + ray * (2 * spare / abs(ray)),
                    ray * (1 - 6 * spare / abs(ray)),
                    radius + spare,
                    lock,
                )
                is not None
            )
        m.detour[row], m.turned[row] = blocked, m.turned.item(row) or TINY


def _open_cells(
    grid: RouteGrid, bridge: Bridge, sights: list[Sight], places: Vectors, cells: Ints
) -> list[int]:
    """For each place in a blocked cell: the nearest open cell on its side of the wall, or -1."""
    around = grid.neighbours(cells)
    ways = bridge.arena.shortest(grid.centres(around) - places[:, None])
    free = grid.free[around]
    orders = np.where(free, np.abs(ways), np.inf).argsort(kind="stable").tolist()
    found = []
    for row, (sight, place) in enumerate(zip(sights, places.tolist(), strict=True)):
        cell = -1
        for index in orders[row]:
            if (
                free.item(row, index)
                and sight.cast(place, ways.item(row, index), 0, NO_LOCK) is None
            ):
                cell = around.item(row, index)
                break
        found.append(cell)
    return found


def _cells_and_field(
    state: State,
    bridge: Bridge,
    route_map: RouteMap,
    grid: RouteGrid,
    rows: Ints,
    places: Vectors,
    goal: complex,
) -> tuple[Ints, Ints | None]:
    """The missiles' cells, or -1 where none is open, and the distances to the goal."""
    places = np.append(places, goal)
    cells = grid.cells_of(places)
    if len(blocked := (~grid.free[cells]).nonzero()[0]):
        lookers = rows[blocked % len(rows)].tolist()
        sights = [Sight.of(state.missiles, state.targets, bridge, row) for row in lookers]
        cells[blocked] = _open_cells(grid, bridge, sights, places[blocked], cells[blocked])
    goal_cell, cells = cells.item(-1), cells[:-1]
    if goal_cell < 0 or not np.count_nonzero(cells >= 0):
        return cells, None
    return cells, route_map.distances(goal_cell, cells[cells >= 0])


def _steer(
    state: State,
    bridge: Bridge,
    route_map: RouteMap,
    grid: RouteGrid,
    rows: Ints,
    goal: Vectors,
    offset: Vectors,
    heading: Vectors,
) -> None:
    """With no route, a missile chases as it would without `navigate`."""
    m, places = state.missiles, bridge.missile_position[rows]
    cells, field = _cells_and_field(
        state, bridge, route_map, grid, rows, places, goal.item(rows[0])
    )
    if field is None:
        return
    routed = (cells >= 0) & (field[cells] < UNREACHED)
    rows, cells, places = rows[routed], cells[routed], places[routed]
    for _ in range(_LOOKAHEAD):
        cells = grid.descend(field, cells)
    error = angle_of(bridge.arena.shortest(grid.centres(cells) - places) * heading[rows].conj())
    error = np.where(
        np.abs(error) > np.pi / 2, error, clamp(_EAGERNESS * error, -np.pi / 2, np.pi / 2)
    )
    # A near stand-in for the target would look to the assist like an orbit.
    offset[rows] = (
        heading[rows] * unit(error) * (8 * m.pace[rows] / m.turn_rate[rows] + m.radius[rows])
    )
    m.turned[rows] = TINY  # the turns of a route are not laps of the target
