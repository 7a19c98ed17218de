"""Exact contact between a moving circle and one pymunk shape that may move and turn."""

from math import ceil, inf, sqrt
from typing import Final

import pymunk

from ...._vec import (
    TINY,
    ZERO,
    Vec,
    add,
    add_scaled,
    distance,
    from_angle,
    is_zero,
    length,
    rotated,
    scaled,
    subtract,
)
from ...geometry.trajectory import Trajectory, entry_time
from ...state.body import Collider
from ..raw import properties, space_queries

# A straight path is curved in a turning body's frame. It is cut into chords that stray from the
# curve by at most this share of the missile's radius.
_CHORD_ERROR: Final = 0.01
_MOST_CHORDS: Final = 128
# A body that went farther than this many times what its velocity explains, plus half its size,
# was put there by the game. It sweeps only the path that its velocity gives.
SPEED_SLACK: Final = 1.5
_SIZE_SLACK: Final = 0.5
_TURN_SLACK: Final = 0.1  # rad
_STILL: Final = Trajectory(ZERO, 0.0, ZERO, 0.0)


def planned_motion(collider: Collider) -> Trajectory:
    """The motion that its body's velocity and spin give."""
    body = collider.owner
    pivot = _pivot_at(body.pivot, body.start, body.start_angle)
    return Trajectory(pivot, body.start_angle, body.move, body.turn)


def true_motion(collider: Collider, dt: float) -> Trajectory:
    """After pymunk's step: the motion that took its body to where it is, unless that is a jump."""
    trajectory, body = planned_motion(collider), collider.owner.body
    angle = properties.angle_of(body)
    move = subtract(
        _pivot_at(collider.owner.pivot, properties.position_of(body), angle), trajectory.start
    )
    farthest = max(length(trajectory.move), length(properties.velocity_of(body)) * dt)
    widest = max(abs(trajectory.turn), abs(properties.spin_of(body)) * dt)
    is_near = length(move) <= SPEED_SLACK * farthest + _SIZE_SLACK * collider.search_radius
    if is_near and abs(angle - trajectory.angle) <= SPEED_SLACK * widest + _TURN_SLACK:
        trajectory.move, trajectory.turn = move, angle - trajectory.angle
    return trajectory


def _pivot_at(pivot: Vec, position: Vec, angle: float) -> Vec:
    return position if is_zero(pivot) else add(position, rotated(pivot, from_angle(angle)))


class MovingShape:
    """A shape during one step. `when` is a share of the step. This class is for scenery."""

    def __init__(
        self, shape: pymunk.Shape, trajectory: Trajectory = _STILL, lever: float = 0.0
    ) -> None:
        self.shape = shape
        self.trajectory = trajectory
        self.lever = lever  # the farthest that a turn of one radian moves its outline

    def first_touch(self, start: Vec, move: Vec, since: float, radius: float) -> float:
        """When a circle at `start + move * t` first touches it, from `since` up to 1, or inf."""
        chords, turn = 1, abs(self.trajectory.turn)
        if turn:
            bend = turn * distance(move, self.trajectory.move) / 4
            bend += turn * turn * (self.lever + radius) / 8
            chords = min(max(ceil(sqrt(bend / (_CHORD_ERROR * radius))), 1), _MOST_CHORDS)
        span, early = (1 - since) / chords, since
        here = self.to_outline(add_scaled(start, move, since), since)
        for number in range(1, chords + 1):
            late = since + span * number
            there = self.to_outline(add_scaled(start, move, late), late)
            share = self.share_before(here, there, radius)
            if share <= 1:
                return early + share * span
            here, early = there, late
        return inf

    def closest(self, point: Vec, when: float) -> tuple[float, Vec]:
        """The distance from the surface, negative inside, and the unit normal out of it."""
        return space_queries.distance_to(self.shape, point)

    def to_outline(self, point: Vec, when: float) -> Vec:
        """The point in the frame in which the shape's outline is held still."""
        return point

    def share_before(self, start: Vec, end: Vec, radius: float) -> float:
        """The share of a straight path in that frame that lies before the outline, or inf."""
        shape = self.shape
        share = space_queries.shape_on_ray(shape, start, end, radius)
        body = shape.body if isinstance(shape, pymunk.Segment) else None
        if isinstance(shape, pymunk.Segment) and body is not None:
            # pymunk misses a segment's round end when the path would go on to leave by its side.
            for cap in properties.corners_of(shape):
                away = subtract(start, properties.local_to_world(body, cap))
                share = min(share, entry_time(away, subtract(end, start), radius + shape.radius))
        return share


class MovingCircle(MovingShape):
    def __init__(self, collider: Collider, trajectory: Trajectory) -> None:
        arm = subtract(collider.centre, collider.owner.pivot)
        if is_zero(arm):  # its spin makes no difference
            trajectory.angle = trajectory.turn = 0.0
        super().__init__(collider.shape, trajectory, length(arm))
        self.arm = arm
        self.radius = collider.radius

    def closest(self, point: Vec, when: float) -> tuple[float, Vec]:
        away = subtract(point, self.trajectory.to_world(self.arm, when))
        size = length(away)
        return size - self.radius, scaled(away, 1 / size) if size > TINY else (1.0, 0.0)

    def to_outline(self, point: Vec, when: float) -> Vec:
        return subtract(self.trajectory.to_body(point, when), self.arm)

    def share_before(self, start: Vec, end: Vec, radius: float) -> float:
        return entry_time(start, subtract(end, start), radius + self.radius)


class MovingOutline(MovingShape):
    """A polygon or a segment. pymunk answers for it at the pose that its body has now."""

    def __init__(self, collider: Collider, trajectory: Trajectory) -> None:
        owner = collider.owner
        super().__init__(
            collider.shape,
            trajectory,
            distance(collider.centre, owner.pivot) + collider.search_radius,
        )
        collider.shape.cache_bb()
        angle = properties.angle_of(owner.body)
        pivot = _pivot_at(owner.pivot, properties.position_of(owner.body), angle)
        self.now = Trajectory(pivot, angle, ZERO, 0.0)

    def closest(self, point: Vec, when: float) -> tuple[float, Vec]:
        gap, normal = space_queries.distance_to(self.shape, self.to_outline(point, when))
        return gap, rotated(normal, from_angle(self.trajectory.angle_at(when) - self.now.angle))

    def to_outline(self, point: Vec, when: float) -> Vec:
        return self.now.to_world(self.trajectory.to_body(point, when), 0.0)


def at_rest(collider: Collider) -> MovingShape:
    """The shape where its body was last read."""
    body = collider.owner
    pivot = _pivot_at(body.pivot, body.position, body.angle)
    return along(collider, Trajectory(pivot, body.angle, ZERO, 0.0))


class CustomCollider(Collider):
    """One that finds its own contacts, without asking pymunk."""

    def moving(self, path: Trajectory) -> MovingShape:
        raise NotImplementedError


def along(collider: Collider, path: Trajectory) -> MovingShape:
    if isinstance(collider, CustomCollider):
        return collider.moving(path)
    return MovingCircle(collider, path) if collider.is_circle else MovingOutline(collider, path)
