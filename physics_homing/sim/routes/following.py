"""Steers a missile along its waypoints, and says how wide a turn the way ahead leaves room for."""

from math import copysign, inf, pi
from typing import Final

from ..._vec import (
    TINY,
    Vec,
    add,
    add_scaled,
    angle_of,
    clamp,
    cross,
    distance,
    dot,
    from_angle,
    length,
    normalized,
    perpendicular,
    rotated,
    scaled,
    subtract,
    unrotated,
)
from ...steering.other_formulas import FixedTurnFormula
from ..core import Core
from ..geometry.outline import distance_to_edge, nearest_on_edge
from ..state.missile import MissileState, Waypoint
from ..targeting.sight import sight_of

_LOOKAHEAD: Final = 0.8  # turning radii along the route
_CUT: Final = 0.6  # of a bend's room; it aims no farther inside the bend than this
_FIT: Final = 0.9  # of the room, which leaves the rest for a rule that eases into a turn
_APPROACH: Final = (
    3.2  # before a bend, its turning radius shrinks by this many px for each px flown
)
_SWEEP: Final = 1.6  # the arc from its heading to a leg is at most this many times the way there
_STRAY: Final = 1.2  # times its room, while it lines up with a leg, since it also aims back at it


def follow(world: Core, missile: MissileState, heading: Vec, dt: float) -> Vec | None:
    """The offset to aim at. None if it has no route, or only the last leg is left."""
    here = _advance(world, missile)
    route, tuning = missile.route, missile.tuning
    if len(route) < 3:
        return None
    turn_radius = missile.current_speed / tuning.turn_rate
    reach = max(_LOOKAHEAD * turn_radius, 2 * missile.current_speed * dt) + TINY * tuning.radius
    offset = subtract(_point_ahead(route, here, reach), here)
    error = angle_of(unrotated(offset, heading))
    if abs(error) > pi / 2:
        error = _side_to_turn_round(world, missile, heading, turn_radius, error)
    elif not isinstance(tuning.formula, FixedTurnFormula):
        # A rule that eases in would cut the bend, so it is shown the angle that gives the arc.
        eagerness = clamp(2 * turn_radius / (length(offset) + TINY * tuning.radius), 1.0, 4.0)
        error = clamp(eagerness * error, -pi / 2 - 1e-6, pi / 2 + 1e-6)
    missile.turned = 0.0  # the turns of a route are not laps of the target
    # A near stand-in for the target would look to the assist like an orbit.
    return scaled(rotated(heading, from_angle(error)), 8 * turn_radius + tuning.radius)


def widest_turn(world: Core, missile: MissileState, heading: Vec, lag: float) -> float:
    """The turning radius that it can afford now. It flies `lag` px before it can slow down."""
    route, tuning = missile.route, missile.tuning
    if len(route) < 2:
        return inf
    here, least_room = _beside(world, missile), tuning.radius / 4
    way = normalized(subtract(_place(route[1]), _place(route[0])))
    astray = distance_to_edge(here, _place(route[0]), _place(route[1]))
    room = max(min(route[0][2], route[1][2]) - astray, least_room)
    widest = _radius_for(_STRAY * room, dot(way, heading))
    ahead, farthest = distance(here, _place(route[1])), 2 * tuning.speed / tuning.turn_rate
    for index in range(1, len(route) - 1):
        if ahead - lag > farthest:
            break
        leg = subtract(_place(route[index + 1]), _place(route[index]))
        fitting = _radius_for(max(route[index][2], least_room), dot(way, normalized(leg)))
        to_bend, turn = max(ahead - lag, 0.0), abs(angle_of(unrotated(leg, heading)))
        widest = min(widest, fitting + _APPROACH * to_bend)
        widest = min(widest, _SWEEP * (to_bend + route[index][2]) / (turn + TINY))
        ahead, way = ahead + length(leg), normalized(leg)
    return widest


def _side_to_turn_round(
    world: Core, missile: MissileState, heading: Vec, turn_radius: float, error: float
) -> float:
    """The bearing of a point astern, mirrored if only the far side has room to turn."""
    sight, reach = sight_of(world, missile), turn_radius * 1.1 + missile.tuning.radius
    for bearing in [error, -error]:
        centre = add_scaled(
            missile.position, perpendicular(heading), copysign(turn_radius, bearing)
        )
        if sight.cast(centre, scaled(heading, reach / 100), reach, missile.lock) is None:
            return bearing
    return error


def _radius_for(room: float, cosine: float) -> float:
    """The widest circle that turns through an angle and strays by no more than `room`."""
    return _FIT * room / (1 - cosine) if cosine < 1 else inf


def _place(waypoint: Waypoint) -> Vec:
    return waypoint[0], waypoint[1]


def _beside(world: Core, missile: MissileState) -> Vec:
    """Where the missile is, on the side of any seam that its next waypoint is."""
    return add(missile.position, world.arena.shift_to(missile.position, _place(missile.route[1])))


def _advance(world: Core, missile: MissileState) -> Vec:
    """Drop the legs that it has flown. Returns `_beside`."""
    here = missile.position
    while len(missile.route) > 2:
        route, here = missile.route, _beside(world, missile)
        bend = _place(route[1])
        arriving = normalized(subtract(bend, _place(route[0])))
        leaving = normalized(subtract(_place(route[2]), bend))
        if dot(subtract(here, bend), add(arriving, leaving)) < 0:
            break
        missile.route = route[1:]
    return here


def _point_ahead(route: tuple[Waypoint, ...], here: Vec, reach: float) -> Vec:
    point = nearest_on_edge(here, _place(route[0]), _place(route[1]))
    for index in range(1, len(route)):
        leg = subtract(_place(route[index]), point)
        if length(leg) >= reach:
            return add_scaled(point, leg, reach / length(leg))
        point, reach = _place(route[index]), reach - length(leg)
        if index + 1 < len(route):
            before = normalized(subtract(point, _place(route[index - 1])))
            after = normalized(subtract(_place(route[index + 1]), point))
            sine = abs(cross(before, after)) if dot(before, after) > 0 else 1.0
            reach = min(reach, _CUT * route[index][2] / (sine + TINY))
    return point
