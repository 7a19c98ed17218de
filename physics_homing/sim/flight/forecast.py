"""Where a target will be, from what its body shows: velocity, acceleration and scenery ahead."""

from math import ceil, inf, tau
from typing import Final

import pymunk

from ..._vec import (
    TINY,
    ZERO,
    Vec,
    add,
    add_scaled,
    angle_of,
    distance,
    dot,
    from_angle,
    is_zero,
    length,
    rotated,
    scaled,
    subtract,
    unrotated,
)
from ...steering.aim import led, time_to_reach
from ..core import Core
from ..physics.raw import space_queries
from ..physics.raw.space_queries import RayHit
from ..state.missile import MissileState
from ..state.target import Lockable

SAMPLE: Final = 1 / 20  # s between the points of a forecast
_MOST_SAMPLES: Final = 80
_RAY_SECONDS: Final = 4 * SAMPLE
_MOST_BOUNCES: Final = 6


class _Arc:
    """A path under a steady acceleration, from a moment and a place."""

    def __init__(self, time: float, place: Vec, velocity: Vec, acceleration: Vec) -> None:
        self.time = time
        self.place = place
        self.velocity = velocity
        self.acceleration = acceleration

    def after(self, seconds: float) -> "_Arc":
        mean = add_scaled(self.velocity, self.acceleration, seconds / 2)
        velocity = add_scaled(self.velocity, self.acceleration, seconds)
        place = add_scaled(self.place, mean, seconds)
        return _Arc(self.time + seconds, place, velocity, self.acceleration)


class Forecast:
    """One target's path from now on. The missiles that follow the target share it for a step."""

    def __init__(self, core: Core, target: Lockable, dt: float) -> None:
        self._core = core
        self._target = target
        self._dt = dt
        self._moves: list[Vec] = []
        self._bounces: list[_Arc] = []
        self._probe: _Arc | None = None  # how far the search for bounces has got

    def observe(self) -> None:
        """Note the target's acceleration, and how fast that turns.

        A change of velocity that is unlike the one before is a bounce or a swerve, and is ignored.
        """
        target, step, change = self._target, self._core.steps + 1, ZERO
        velocity = target.lead_velocity()
        if target.observed_in_step != step:
            target.acceleration, target.acceleration_turn = ZERO, 0.0
        else:
            change = scaled(subtract(velocity, target.last_velocity), 1 / self._dt)
            tolerance = 0.3 * length(change) + 1e-6 * length(velocity)
            if distance(change, target.last_change) <= tolerance:
                target.acceleration = change
                target.acceleration_turn = (
                    angle_of(unrotated(change, target.last_change)) / self._dt
                )
        target.last_velocity, target.last_change = velocity, change
        target.observed_in_step = step + 1

    def meeting_point(self, missile: MissileState, offset: Vec, heading: Vec) -> Vec:
        """From the missile to the first point of the forecast that it can reach in time."""
        traits, speed = missile.traits, max(missile.full_speed() * missile.rate, TINY)
        slack = traits.radius + self._target.solid_radius
        seconds = 1.6 * length(offset) / speed + tau / traits.turn_rate
        for sample in range(1, max(ceil(min(seconds / SAMPLE, float(_MOST_SAMPLES))), 2) + 1):
            point = add(offset, self.move_at(sample))
            if length(point) - slack > speed * sample * SAMPLE:
                continue  # it is too far even in a straight line
            late = self._lateness(missile, point, heading, sample)
            if late <= 0:
                earlier = add(offset, self.move_at(sample - 1))
                was_late = self._lateness(missile, earlier, heading, sample - 1)
                if was_late <= 0:
                    break
                share = was_late / (was_late - late) if was_late < 4 * SAMPLE else 1.0
                return add_scaled(earlier, subtract(point, earlier), share)
        return led(offset, self._target.lead_velocity(), speed, 1.0)

    def move_at(self, sample: int) -> Vec:
        """How far the target will have moved after this many samples."""
        while len(self._moves) <= sample:
            self._moves.append(self._move_after(len(self._moves) * SAMPLE))
        return self._moves[sample]

    def _lateness(self, missile: MissileState, point: Vec, heading: Vec, sample: int) -> float:
        """The seconds by which the missile would reach this point after the target does."""
        traits, speed = missile.traits, max(missile.full_speed() * missile.rate, TINY)
        local, slack = unrotated(point, heading), traits.radius + self._target.solid_radius
        return time_to_reach(local, speed, traits.turn_rate * missile.rate, slack) - sample * SAMPLE

    def _move_after(self, time: float) -> Vec:
        target = self._target
        # pymunk moves and then accelerates, so a path lags by half a step.
        velocity = add_scaled(target.lead_velocity(), target.acceleration, -self._dt / 2)
        if not time and abs(target.acceleration_turn) < 0.1 and not is_zero(velocity):
            self._probe = _Arc(0.0, ZERO, velocity, target.acceleration)
        self._find_bounces(time)
        for arc in self._bounces[::-1]:
            if arc.time <= time:
                return arc.after(time - arc.time).place
        # The acceleration turns at a steady rate: none for a fall, the target's own for a circle.
        angle, bend = target.acceleration_turn * time, (0.5, 0.0)
        if abs(angle) > 1e-3:
            x, y = from_angle(angle)
            bend = scaled((1 - x, angle - y), 1 / (angle * angle))
        return add_scaled(scaled(velocity, time), rotated(target.acceleration, bend), time * time)

    def _find_bounces(self, until: float) -> None:
        while self._probe is not None and self._probe.time < until:
            arc, solid = self._probe, _bouncing_shape(self._target.body)
            if solid is None or len(self._bounces) >= _MOST_BOUNCES:
                self._probe = None
                return
            hit = self._cast(solid, arc.place, arc.after(_RAY_SECONDS).place)
            self._probe = arc = arc.after(_RAY_SECONDS * (1.0 if hit is None else hit.share))
            if hit is not None:
                _rebound(arc, hit.normal, solid.elasticity * hit.shape.elasticity)
                self._bounces.append(arc)

    def _cast(self, solid: pymunk.Shape, first: Vec, last: Vec) -> RayHit | None:
        """The first scenery that the target runs into between two of its moves."""
        start, end = add(self._target.position, first), add(self._target.position, last)
        # A little smaller than the body, so that a surface that it rests on is not in the way.
        radius, path = max(self._target.solid_radius * 0.9, TINY), subtract(end, start)
        best: RayHit | None = None
        for shape, shift in self._core.scenery.along(start, end, radius, solid.filter):
            share = inf
            if not shape.sensor:
                share = space_queries.shape_on_ray(
                    shape, add(start, shift), add(end, shift), radius
                )
            if share <= 1:
                normal = space_queries.distance_to(
                    shape, add_scaled(add(start, shift), path, share)
                )[1]
                is_first = best is None or (share, normal) < (best.share, best.normal)
                if is_first and dot(path, normal) < 0:
                    best = RayHit(shape, share, normal)
        return best


def _bouncing_shape(body: pymunk.Body | None) -> pymunk.Shape | None:
    if body is not None and body.body_type == pymunk.Body.DYNAMIC:
        for shape in body.shapes:
            if not shape.sensor:
                return shape
    return None


def _rebound(arc: _Arc, normal: Vec, restitution: float) -> None:
    closing = min(dot(arc.velocity, normal), 0.0)
    pressing = min(dot(arc.acceleration, normal), 0.0)
    if -closing * restitution < -pressing * SAMPLE:  # it stays on the surface
        arc.acceleration, restitution = add_scaled(arc.acceleration, normal, -pressing), 0.0
    arc.velocity = add_scaled(arc.velocity, normal, -closing * (1 + restitution))
