"""Ends the flights that hit nothing: by time, by coming home, or by leaving the bounds."""

from ..._vec import clamp, length, scaled
from .. import firing
from ..physics import internals
from ..state.contact import Pose
from ..state.missile import MissileState
from . import blasts, endings, explosions
from .sweep import Sweep


def end_flights(sweep: Sweep) -> None:
    world, arriving = sweep.world, []
    for missile in sweep.ending:
        if missile.is_flying():
            _end_if_due(sweep, missile)
        if missile.is_flying() and missile.explodes_on_arrival:
            arriving.append(missile)
    for missile in arriving:
        if missile.end is None and missile.lock is not None:
            path = sweep.path_of(missile)
            gap = length(world.arena.between(path.start, missile.lock.position))
            if gap <= length(path.move) + missile.tuning.radius:
                _explode(sweep, missile, 1.0)


def _end_if_due(sweep: Sweep, missile: MissileState) -> None:
    world, tuning, path = sweep.world, missile.tuning, sweep.path_of(missile)
    flight, last_moment = sweep.flights.get(missile), missile.stage_began + tuning.lifetime
    since = 0.0 if flight is None else flight.since
    caught = endings.catch_time(world, missile, path, since, sweep.dt)
    left = endings.exit_time(world, missile, path, since)
    timed_out = 2.0
    if world.is_due(last_moment):
        timed_out = clamp(1 - (world.time - last_moment) / sweep.dt, 0.0, 1.0)
    when = min(min(caught, left), timed_out)
    if when > 1:
        missile.was_in_bounds |= endings.is_in_bounds(world, path.position_at(1.0))
        return
    # A split's timer also ends a flight, but that is no expiry.
    is_split = when != left and tuning.lifetime != tuning.spec.lifetime
    if when == caught or not is_split:
        world.emit("Caught" if when == caught else "Expired", missile.handle)
    if when in (caught, left) or (tuning.spec.on_expiry == "fizzle" and not is_split):
        firing.retire(world, missile, _pose_at(sweep, missile, when))
    else:
        _explode(sweep, missile, when)


def _pose_at(sweep: Sweep, missile: MissileState, when: float) -> Pose:
    path = sweep.path_of(missile)
    angle = path.angle + (internals.angle_of(missile.body) - path.angle) * when
    velocity = missile.driven_velocity(angle)
    if missile.tuning.has_thrust:
        velocity = scaled(path.move, 1 / sweep.dt)
    return sweep.world.arena.inside(path.position_at(when)), angle, velocity


def _explode(sweep: Sweep, missile: MissileState, when: float) -> None:
    pose = _pose_at(sweep, missile, when)
    burst = explosions.explode(sweep.world, missile, pose, pose[0], when)
    if burst is not None:
        blasts.land(sweep, burst)
