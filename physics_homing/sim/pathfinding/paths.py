"""Turns a row of portals into waypoints: it pulls the way tight, then moves it off the walls."""

from math import pi
from typing import Final

from ..._vec import (
    ZERO,
    Vec,
    add_scaled,
    cross,
    distance,
    dot,
    from_angle,
    is_zero,
    length,
    normalized,
    perpendicular,
    rotated,
    scaled,
    subtract,
    unrotated,
)
from ..geometry.outline import distance_to_edge
from ..state.missile import Waypoint
from .cells import SOLID
from .navmesh import NavMesh

_TURNS: Final = [0.0, pi / 4, -pi / 4, pi / 2, -pi / 2, pi]
_MOST_TRIES: Final = 6  # the most corners that are cleared from one straight line
_HAIRPIN: Final = 0.9  # a bend is a hairpin if the cosine between its legs is above this
_NEAR: Final = 0.6  # of the margin; a line that passes nearer to a corner gets a waypoint there


def pulled_tight(mesh: NavMesh, start: Vec, portals: list[tuple[Vec, Vec]], end: Vec) -> list[Vec]:
    """The shortest line through the portals, by the funnel algorithm."""
    gates = [*portals, (end, end)]
    points, first = [start], 0
    while first < len(gates):
        bend, first = _next_bend(points[-1], gates, first, mesh.slack)
        # A portal may end in open air, and the line need not bend there.
        while len(points) > 1 and mesh.is_clear(points[-2], bend):
            points.pop()
        points.append(bend)
    return points


def _next_bend(
    apex: Vec, gates: list[tuple[Vec, Vec]], first: int, slack: float
) -> tuple[Vec, int]:
    """The next bend of the line, and the index of the gate after that bend."""
    left, right, left_at, right_at = ZERO, ZERO, first, first
    for index in range(first, len(gates)):
        gate = gates[index]
        if is_zero(left) and distance_to_edge(apex, gate[0], gate[1]) <= 8 * slack:
            continue
        new_left, new_right = subtract(gate[0], apex), subtract(gate[1], apex)
        narrows_left, narrows_right = cross(left, new_left) <= 0, cross(right, new_right) >= 0
        if narrows_right and cross(left, new_right) > 0:
            return gates[left_at][0], left_at + 1
        if narrows_left and cross(right, new_left) < 0:
            return gates[right_at][1], right_at + 1
        if narrows_left:
            left, left_at = new_left, index
        if narrows_right:
            right, right_at = new_right, index
    return gates[-1][0], len(gates)


def widened(mesh: NavMesh, tight: list[Vec], goal: Vec, margin: float) -> list[Waypoint]:
    """Keep up to `margin` from the solids, and to the middle of a gap that is too narrow for that.

    The line ends short of `goal` if that is inside a solid, such as a crate. It then comes in
    from straight outside.
    """
    points = tight.copy()
    for index in range(1, len(tight)):
        corner, is_last = tight[index], index == len(tight) - 1
        outward = subtract(corner, goal)
        if not is_last:
            arriving = normalized(subtract(corner, tight[index - 1]))
            outward = subtract(arriving, normalized(subtract(tight[index + 1], corner)))
            outward = perpendicular(arriving) if is_zero(normalized(outward)) else outward
        if not is_zero(normalized(outward)):
            between = points[index - 1], corner if is_last else tight[index + 1]
            points[index] = _moved_out(mesh, corner, normalized(outward), between, margin)
    spaced = _with_passing_points(mesh, points, margin)
    if _free_held_bends(mesh, spaced, margin):
        spaced = _with_passing_points(mesh, spaced, margin)
    return [(x, y, _room_at(mesh, (x, y), margin)) for x, y in _without_hairpins(mesh, spaced)]


def _without_hairpins(mesh: NavMesh, points: list[Vec]) -> list[Vec]:
    """Two bends that were moved off one corner may have changed places, or almost met."""
    kept: list[Vec] = []
    for point in points:
        while len(kept) > 1:
            back, on = subtract(kept[-2], kept[-1]), subtract(point, kept[-1])
            is_hairpin = dot(normalized(back), normalized(on)) > _HAIRPIN
            is_needless = is_hairpin or length(on) < mesh.radius / 2
            if not (is_needless and mesh.is_clear(kept[-2], point)):
                break
            kept.pop()
        kept.append(point)
    return kept


def _with_passing_points(mesh: NavMesh, points: list[Vec], margin: float) -> list[Vec]:
    spaced = points[:1]
    for point in points[1:]:
        _add_leg(mesh, spaced, point, margin)
    return spaced


def _free_held_bends(mesh: NavMesh, points: list[Vec], margin: float) -> bool:
    """A far corner may have held a bend against its wall. Returns whether any has now moved."""
    has_moved = False
    for index in range(1, len(points) - 1):
        before, point, after = points[index - 1], points[index], points[index + 1]
        wall = mesh.nearest_solid(point, mesh.radius)
        if wall is not None:
            is_on_wall = distance(wall, point) <= mesh.slack
            outward = (
                perpendicular(subtract(after, before)) if is_on_wall else subtract(point, wall)
            )
            moved = _moved_out(mesh, wall, normalized(outward), (before, after), margin)
            if distance(moved, wall) > distance(point, wall) + mesh.radius / 8:
                points[index], has_moved = moved, True
    return has_moved


def _moved_out(
    mesh: NavMesh, corner: Vec, outward: Vec, between: tuple[Vec, Vec], margin: float
) -> Vec:
    """A roomy place near a bend, in sight of both its neighbours. It tries straight out first."""
    best, most = corner, 0.0
    for angle in _TURNS:
        way = rotated(outward, from_angle(angle))
        room = _room_beside(mesh, corner, way, margin)
        while room > max(most, mesh.radius / 8):
            moved = add_scaled(corner, way, room)
            if mesh.is_clear(between[0], moved) and mesh.is_clear(moved, between[1]):
                best, most = moved, room
            room /= 2
        if most > mesh.radius:
            break
    return best


def _add_leg(mesh: NavMesh, points: list[Vec], end: Vec, margin: float) -> None:
    """Go on to `end`, with a bend beside each corner that the straight line would pass closely."""
    start = points[-1]
    if distance(start, end) <= 100 * mesh.slack:
        return
    way, passed = subtract(end, start), []
    for cell in mesh.cells_near(start, end, _NEAR * margin, SOLID):
        for corner in cell.corners:
            along, aside = unrotated(subtract(corner, start), normalized(way))
            if abs(aside) < _NEAR * margin and min(along, length(way) - along) > abs(aside) / 2:
                passed.append((abs(aside), corner[0], corner[1]))
    for gap, x, y in sorted(set(passed))[:_MOST_TRIES]:
        side = 1.0 if cross(way, subtract((x, y), start)) < 0 else -1.0
        outward = scaled(perpendicular(normalized(way)), side)
        room = max(_room_beside(mesh, (x, y), outward, margin), gap)
        moved = add_scaled((x, y), outward, room)
        before, after = distance(moved, start), distance(moved, end)
        nearer, farther = min(before, after), max(before, after)
        helps = nearer > max(room, mesh.radius) and farther < 0.999 * distance(start, end)
        if helps and mesh.is_clear(start, moved) and mesh.is_clear(moved, end):
            _add_leg(mesh, points, moved, margin)
            _add_leg(mesh, points, end, margin)
            return
    points.append(end)


def _room_beside(mesh: NavMesh, corner: Vec, outward: Vec, margin: float) -> float:
    """How far a point can go from a corner before another solid is as near, up to `margin`."""
    room = margin
    for _ in range(4):
        other = mesh.nearest_solid(add_scaled(corner, outward, room), 0.85 * room)
        if other is None:
            return room
        way = subtract(other, corner)
        if dot(way, outward) <= mesh.slack:
            break
        room = min(dot(way, way) / (2 * dot(way, outward)), 0.9 * room)  # as far from both
    return 0.0


def _room_at(mesh: NavMesh, point: Vec, margin: float) -> float:
    nearest = mesh.nearest_solid(point, 2 * margin)
    return 2 * margin if nearest is None else distance(nearest, point)
