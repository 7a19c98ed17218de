"""Steers a missile along its waypoints, and says how wide a turn the way ahead leaves room for.

A leg is the line between two waypoints. A waypoint's room is how far the missile can stray from
it before touching a wall.
"""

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
from ..awareness.sight import sight_of
from ..core import Core
from ..geometry.outline import distance_to_edge, nearest_on_edge
from ..state.missile import MissileState, Waypoint

_LOOKAHEAD: Final = 0.8  # the aim point lies this many turning radii ahead, along the route
_CUT: Final = 0.6  # the aim point cuts a bend by at most this share of the bend's room
_FIT: Final = 0.9  # a planned turn uses this share of the room
_APPROACH: Final = 3.2  # px that the turning radius shrinks, for each px flown towards a bend
_ARC: Final = 1.6  # the turn onto a later leg may be this many times as long as the way to it
_STRAY: Final = 1.2  # while it lines up with a leg, a missile counts on this many times its room


def follow(core: Core, missile: MissileState, heading: Vec, dt: float) -> Vec | None:
    """The offset to aim at. None if the missile has no route, or only the last leg is left."""
    here = _advance(core, missile)
    route, traits = missile.route, missile.traits
    if len(route) < 3:
        return None
    turn_radius = missile.current_speed / traits.turn_rate
    reach = max(_LOOKAHEAD * turn_radius, 2 * missile.current_speed * dt) + TINY * traits.radius
    offset = subtract(_point_ahead(route, here, reach), here)
    error = angle_of(unrotated(offset, heading))
    if abs(error) > pi / 2:
        error = _side_to_turn_round(core, missile, heading, turn_radius, error)
    elif not isinstance(traits.formula, FixedTurnFormula):
        # Most rules turn gently at small angles, and would run wide. So the angle is exaggerated.
        eagerness = clamp(2 * turn_radius / (length(offset) + TINY * traits.radius), 1.0, 4.0)
        error = clamp(eagerness * error, -pi / 2 - 1e-6, pi / 2 + 1e-6)
    missile.turned = 0.0  # the turns of a route are not laps of the target
    # The aim point is put far away, because the assist would take a near one for an orbit.
    return scaled(rotated(heading, from_angle(error)), 8 * turn_radius + traits.radius)


def widest_turn(core: Core, missile: MissileState, heading: Vec, lag: float) -> float:
    """The largest turning radius that stays off the walls. Braking starts only after `lag` px."""
    route, traits = missile.route, missile.traits
    if len(route) < 2:
        return inf
    here, least_room = _beside(core, missile), traits.radius / 4
    way = normalized(subtract(_place(route[1]), _place(route[0])))
    astray = distance_to_edge(here, _place(route[0]), _place(route[1]))
    room = max(min(route[0][2], route[1][2]) - astray, least_room)
    widest = _radius_for(_STRAY * room, dot(way, heading))
    ahead, farthest = distance(here, _place(route[1])), 2 * traits.speed / traits.turn_rate
    for index in range(1, len(route) - 1):
        if ahead - lag > farthest:
            break
        leg = subtract(_place(route[index + 1]), _place(route[index]))
        fitting = _radius_for(max(route[index][2], least_room), dot(way, normalized(leg)))
        to_bend, turn = max(ahead - lag, 0.0), abs(angle_of(unrotated(leg, heading)))
        widest = min(widest, fitting + _APPROACH * to_bend)
        widest = min(widest, _ARC * (to_bend + route[index][2]) / (turn + TINY))
        ahead, way = ahead + length(leg), normalized(leg)
    return widest


def _side_to_turn_round(
    core: Core, missile: MissileState, heading: Vec, turn_radius: float, error: float
) -> float:
    """The bearing of a point astern, mirrored if only the far side has room to turn."""
    sight, reach = sight_of(core, missile), turn_radius * 1.1 + missile.traits.radius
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


def _beside(core: Core, missile: MissileState) -> Vec:
    """Where the missile is, on the side of any seam that its next waypoint is."""
    return add(missile.position, core.arena.shift_to(missile.position, _place(missile.route[1])))


def _advance(core: Core, missile: MissileState) -> Vec:
    """Drop the legs that the missile has flown. Returns its place, as `_beside` gives it."""
    here = missile.position
    while len(missile.route) > 2:
        route, here = missile.route, _beside(core, missile)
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
