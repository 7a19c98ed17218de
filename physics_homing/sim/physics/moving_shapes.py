"""Exact contact between a moving circle and one pymunk shape that may move and turn."""

import cmath
import math

import pymunk

from ..._vectors import TINY
from ..geometry.sweep import STILL, Motion, entry_time
from . import internals
from .colliders import Collider
from .frame import Frame

# A straight path is curved in a turning body's frame. It is cut into chords that stray from the
# curve by at most this share of the missile's radius.
_CHORD_ERROR = 0.01
_MOST_CHORDS = 128
# A body that went farther than this many times what its velocity explains, plus half its size,
# was put there by the game. It sweeps only the path that its velocity gives.
SPEED_SLACK, SIZE_SLACK, TURN_SLACK = 1.5, 0.5, 0.1


class MovingShape:
    """A shape during one step. Times are shares of the step."""

    __slots__ = ("_cached", "_circle", "_lever", "motion", "shape")

    def __init__(self, shape: pymunk.Shape) -> None:
        """A static shape."""
        self.shape, self.motion = shape, STILL
        self._cached: Motion | None = None  # the pose at which pymunk holds the shape's outline
        self._circle: tuple[complex, float] | None = None  # from the centre of gravity; radius
        self._lever = 0.0  # the farthest that a turn of one radian moves its outline

    def follow(self, collider: Collider, frame: Frame, row: int, dt: float, stepped: bool) -> None:
        """Take the body's motion from `frame`, and from where it is now if pymunk has stepped."""
        body = collider.body
        position, angle, velocity, spin = frame.records.item(row)
        now, angle_now, velocity_now, spin_now = internals.read_state(body)
        gravity_centre = collider.pivot
        if gravity_centre:
            position += gravity_centre * cmath.rect(1, angle)
            now += gravity_centre * cmath.rect(1, angle_now)
        move, turn = velocity * dt, spin * dt
        if stepped:
            farthest = SPEED_SLACK * max(abs(velocity), abs(velocity_now)) * dt
            widest = SPEED_SLACK * max(abs(spin), abs(spin_now)) * dt + TURN_SLACK
            near = abs(now - position) <= farthest + SIZE_SLACK * collider.bound
            if near and abs(angle_now - angle) <= widest:
                move, turn = now - position, angle_now - angle
        arm = collider.centre - gravity_centre
        if collider.is_circle:
            self._circle, self._lever = (arm, collider.bound), abs(arm)
            if not arm:
                angle = turn = 0.0
        else:
            self.shape.cache_bb()
            self._cached, self._lever = Motion(now, angle_now, 0j, 0.0), abs(arm) + collider.bound
        self.motion = Motion(position, angle, move, turn)

    def first_touch(self, start: complex, move: complex, since: float, radius: float) -> float:
        """When a circle at `start + move * t` first touches it, from `since` up to 1, or inf."""
        motion, chords = self.motion, 1
        if self._circle is not None and not self._lever:  # the common case needs no turning
            closing = move - motion.move
            here = start - motion.pivot + closing * since
            when = since + entry_time(here, closing, radius + self._circle[1])
            return when if when <= 1 else math.inf
        if motion.turn:
            turn = abs(motion.turn)
            bend = turn * abs(move - motion.move) / 4 + turn**2 * (self._lever + radius) / 8
            chords = min(math.ceil(math.sqrt(bend / (_CHORD_ERROR * radius))) or 1, _MOST_CHORDS)
        span, early = (1 - since) / chords, since
        here = self._local(start + move * since, since)
        for number in range(1, chords + 1):
            late = since + span * number
            there = self._local(start + move * late, late)
            if self._circle is not None:
                share = entry_time(here - self._circle[0], there - here, radius + self._circle[1])
            else:
                share = internals.shape_on_ray(self.shape, here, there, radius)
                if isinstance(self.shape, pymunk.Segment):
                    share = min(share, _end_cap_touch(self.shape, here, there, radius))
            if share <= 1:
                return early + share * span
            here, early = there, late
        return math.inf

    def closest(self, point: complex, when: float) -> tuple[float, complex]:
        """The distance from the surface, negative inside, and the unit normal out of it."""
        if self._circle is not None and not self._lever:
            away = point - self.motion.pivot - self.motion.move * when
            distance = abs(away)
            return distance - self._circle[1], away / distance if distance > TINY else 1
        local = self._local(point, when)
        if self._circle is not None:
            away = local - self._circle[0]
            gap, normal = abs(away) - self._circle[1], away / abs(away) if abs(away) > TINY else 1
        else:
            gap, normal = internals.distance_to(self.shape, local)
            normal = normal if cmath.isfinite(normal) and normal else 1
        if self.motion is not STILL:
            angle = self.motion.angle + self.motion.turn * when
            normal *= cmath.rect(1, angle - (self._cached.angle if self._cached else 0))
        return gap, normal

    def _local(self, point: complex, when: float) -> complex:
        if self.motion is STILL:
            return point
        local = self.motion.to_body(point, when)
        return self._cached.to_world(local, 0) if self._cached else local


def _end_cap_touch(segment: pymunk.Segment, start: complex, end: complex, radius: float) -> float:
    """pymunk misses a segment's round end when the path would go on to leave by its side."""
    body, reach = segment.body, radius + segment.radius
    caps = [complex(*body.local_to_world(cap)) for cap in (segment.a, segment.b)] if body else []
    return min((entry_time(start - cap, end - start, reach) for cap in caps), default=math.inf)
