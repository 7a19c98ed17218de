"""Decides when a missile needs a new route, and shares out each step's searching among them.

One unit of work is one arrival in a cell: see `search`. An arrival is counted even if the search
has it from earlier. So a route comes in the same step in every run, and after a restore or a load.
"""

from typing import Final

from ..._vec import Vec, add, add_scaled, distance, length, scaled, subtract
from ..awareness.sight import sight_of
from ..core import Core
from ..geometry.outline import distance_to_edge
from ..pathfinding.planner import Question, keep_newest
from ..state.missile import MissileState, Waypoint
from ..state.target import Lockable
from ..state.traits import Traits

_CHECK_EVERY: Final = 8  # steps between two looks at the level, and at a missile's way
_FIRST_WORK: Final = 60  # in one step; it is low, because a cell costs most when it is first met
_MORE_WORK: Final = 30  # for each step that a missile has waited
_MOST_WORK: Final = 600
_WORK_A_WAYPOINT: Final = 12
_QUICK_WORK: Final = 30  # enough to search all of a small room
_ALL_WORK: Final = 1 << 30
_ROOMY: Final = 1.75  # times the missile's radius; the size for which a braking missile plans first
_LAST_LEGS: Final = 2  # on this many last legs, a missile looks for a straight way to its target
_STRAYED: Final = 0.2  # a target that moves by this share of its distance needs a new route


def update(core: Core, missiles: list[MissileState]) -> list[MissileState]:
    """Serves the missiles that wait for a route, oldest first. Returns those that found no way."""
    waiting: list[MissileState] = []
    has_looked, longest = False, 0
    for missile in missiles:
        lock = missile.lock
        if not missile.traits.navigate or missile.end is not None or lock is None:
            continue
        if not missile.has_checked_way or (missile.serial + core.steps) % _CHECK_EVERY == 0:
            _check_way(core, missile, lock)
        if missile.route and core.steps % _CHECK_EVERY == 0:
            if not has_looked:
                core.planner.look()
                has_looked = True
            if missile.route_level != _checksum(core, missile.traits):
                _ask_for_route(missile)
        if missile.waited:
            waiting.append(missile)
            longest = max(longest, missile.waited)
    if waiting and not has_looked:
        core.planner.look()
    work = min(_FIRST_WORK + _MORE_WORK * (longest - 1), _MOST_WORK)
    for missile in waiting:
        missile.waited += 1
        if work > 0 and missile.lock is not None:
            work -= _work_on_route(core, missile, missile.lock, work)
    return [missile for missile in waiting if not missile.waited and len(missile.route) == 1]


def is_on_detour(core: Core, missile: MissileState, ray: Vec) -> bool:
    """True if the missile follows a route, or a wall has just come between it and its target."""
    if not missile.is_on_detour:
        sight, radius = sight_of(core, missile), missile.traits.radius
        if sight.cast(missile.position, ray, radius, missile.lock) is not None:
            _ask_for_route(missile)
    return missile.is_on_detour


def whole_route(core: Core, start: Vec, goal: Vec, depth: float, traits: Traits) -> list[Waypoint]:
    """For a query: the search is not spread over steps, and the run does not change."""
    core.planner.look()
    for radius in _radii(traits):
        question = core.planner.ask(start, goal, depth, radius, traits.filter)
        found = _waypoints(question, question.search.work_for(question.starts, _ALL_WORK), traits)
        if found:
            return found
    return []


def is_walled_off(core: Core, start: Vec, lock: Lockable, traits: Traits) -> bool:
    """Whether a short search, or the work done on it so far, shows that there is no way."""
    question = core.planner.ask(
        start, lock.position, lock.solid_radius, traits.radius, traits.filter
    )
    work = max(core.route_work.get(question.name, 0), _QUICK_WORK)
    needed = question.search.work_for(question.starts, work)
    return needed >= 0 and not question.has_way(needed)


def margin(traits: Traits) -> float:
    """The room that a route keeps from walls, where there is as much."""
    return 2 * traits.radius + traits.speed / traits.turn_rate / 2


def _radii(traits: Traits) -> list[float]:
    """A missile that brakes could wedge in a slit, so it first looks for a roomier way."""
    return [_ROOMY * traits.radius, traits.radius] if traits.min_speed else [traits.radius]


def _waypoints(question: Question, work: int, traits: Traits) -> list[Waypoint]:
    """Empty if the question is for a larger radius, and the missile is in a slit already."""
    spare = question.radius - traits.radius
    if spare and question.start_depth > 2 * spare:
        return []
    return [(x, y, room + spare) for x, y, room in question.waypoints(work, margin(traits) - spare)]


def _checksum(core: Core, traits: Traits) -> int:
    return core.planner.level.obstacles(traits.filter).checksum


def _ask_for_route(missile: MissileState) -> None:
    missile.is_on_detour, missile.waited = True, missile.waited or 1


def _check_way(core: Core, missile: MissileState, lock: Lockable) -> None:
    """Choose between a route and a straight flight. To leave a route, the straight way must have
    room to spare, or the missile would switch back and forth."""
    if len(missile.route) > _LAST_LEGS + 1:
        if _is_out_of_date(core, missile, lock) or _is_cut_off(core, missile):
            _ask_for_route(missile)
        return
    here, radius, sight = missile.position, missile.traits.radius, sight_of(core, missile)
    ray, was_straight = core.arena.between(here, lock.position), missile.has_checked_way
    was_straight, missile.has_checked_way = was_straight and not missile.is_on_detour, True
    is_blocked = sight.cast(here, ray, radius, lock) is not None
    spare = min(margin(missile.traits) / 2, length(ray) / 4)
    if not (is_blocked or was_straight) and spare > 0:
        share = spare / length(ray)
        start, middle = add_scaled(here, ray, share), scaled(ray, 1 - 3 * share)
        is_blocked = sight.cast(start, middle, radius + spare, lock) is not None
    if not is_blocked:
        missile.forget_route()
        missile.has_checked_way = True
    elif not missile.route or _is_out_of_date(core, missile, lock) or _is_cut_off(core, missile):
        _ask_for_route(missile)


def _is_cut_off(core: Core, missile: MissileState) -> bool:
    """Whether a push has thrown the missile behind a wall, as seen from its next waypoint."""
    if not missile.was_pushed or len(missile.route) < 2:
        return False
    ray = core.arena.between(missile.position, (missile.route[1][0], missile.route[1][1]))
    return sight_of(core, missile).cast(missile.position, ray, 0.0, missile.lock) is not None


def _is_out_of_date(core: Core, missile: MissileState, lock: Lockable) -> bool:
    """Whether the target has left the end of the route, or the missile has left the route."""
    route, arena = missile.route, core.arena
    strayed = length(arena.between((route[-1][0], route[-1][1]), lock.position))
    limit = _STRAYED * length(arena.between(missile.position, lock.position))
    if strayed > max(limit, missile.traits.radius):
        return True
    if len(route) < 2:
        return False
    start, end = (route[0][0], route[0][1]), (route[1][0], route[1][1])
    here = add(missile.position, arena.shift_to(missile.position, end))
    if distance_to_edge(here, start, end) <= min(route[0][2], route[1][2]):
        return False
    sight, radius = sight_of(core, missile), missile.traits.radius
    return sight.cast(missile.position, subtract(end, here), radius, lock) is not None


def _work_on_route(core: Core, missile: MissileState, lock: Lockable, allowed: int) -> int:
    """Returns the work that was used. Work that other missiles did on the search is not counted."""
    traits, spent = missile.traits, 0
    for radius in _radii(traits):
        question = core.planner.ask(
            missile.position, lock.position, lock.solid_radius, radius, traits.filter
        )
        paid, left = core.route_work.get(question.name, 0), allowed - spent
        needed = question.search.work_for(question.starts, paid + left)
        total = paid + left if needed < 0 else max(paid, needed)
        keep_newest(core.route_work, question.name, total)
        if needed < 0:
            return allowed
        found, spent = _waypoints(question, needed, traits), spent + total - paid
        if found:
            break
    missile.route = _for_flight(core, question, found)
    missile.route_level, missile.waited = _checksum(core, traits), 0
    return spent + _WORK_A_WAYPOINT * len(missile.route)


def _for_flight(core: Core, question: Question, found: list[Waypoint]) -> tuple[Waypoint, ...]:
    """A route of the goal alone means that there is no way. In a wrapping arena, long legs are
    cut up, so that the missile never takes the other way round."""
    if not found:
        return ((question.goal[0] + core.scroll[0], question.goal[1] + core.scroll[1], 0.0),)
    if not core.arena.wraps:
        return tuple(found)
    longest, route = min(core.arena.size[0], core.arena.size[1]) / 4, found[:1]
    for x, y, room in found[1:]:
        last_x, last_y, last_room = route[-1]
        pieces = int(distance((last_x, last_y), (x, y)) / longest) + 1
        for piece in range(1, pieces):
            between = add_scaled((last_x, last_y), (x - last_x, y - last_y), piece / pieces)
            route.append((between[0], between[1], min(room, last_room)))
        route.append((x, y, room))
    return tuple(route)
