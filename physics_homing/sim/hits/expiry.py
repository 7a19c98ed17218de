"""Ends the flights that hit nothing: by time, by arriving, or by leaving the bounds."""

from ..._vec import Vec, clamp, length, scaled
from ..missiles import firing, spec_changes
from ..physics import target_bodies
from ..physics.raw import properties
from ..state.contact import Pose
from ..state.missile import MissileState
from . import blasts, endings, explosions
from .sweep import Sweep


def end_flights(sweep: Sweep) -> None:
    core, arriving = sweep.core, []
    for missile in sweep.ending:
        if missile.is_flying():
            _end_if_due(sweep, missile)
        if missile.is_flying() and missile.explodes_on_arrival:
            arriving.append(missile)
    for missile in arriving:
        if missile.end is None and missile.lock is not None:
            path = sweep.path_of(missile)
            gap = length(core.arena.between(path.start, missile.lock.position))
            if gap <= length(path.move) + missile.traits.radius:
                _explode(sweep, missile, 1.0)


def _end_if_due(sweep: Sweep, missile: MissileState) -> None:
    core, traits, path = sweep.core, missile.traits, sweep.path_of(missile)
    passage, last_moment = sweep.passages.get(missile), missile.stage_began + traits.expires_after
    since = 0.0 if passage is None else passage.since
    timed_out = 2.0
    if core.is_due(last_moment):
        timed_out = clamp(1 - (core.time - last_moment) / (sweep.dt * missile.rate), 0.0, 1.0)
    when = min(endings.first_of(core, missile, path, since, sweep.dt), timed_out)
    if when > 1:
        missile.was_in_bounds |= endings.is_in_bounds(core, path.position_at(1.0))
        return
    lock, then = missile.lock, traits.spec.then
    if then is not None and when == endings.phase_time(core, missile, path, since, sweep.dt):
        target_bodies.move_to(missile.body, path.position_at(when))  # it flies on in the next step
        spec_changes.change_spec(core, missile, then.missile, sweep.began + when * sweep.dt)
    elif lock is not None and when == endings.arrival_time(core, missile, path, since, sweep.dt):
        _explode(sweep, missile, when, core.arena.inside(lock.position))
    else:
        _end(sweep, missile, since, when)


def _end(sweep: Sweep, missile: MissileState, since: float, when: float) -> None:
    core, traits, path = sweep.core, missile.traits, sweep.path_of(missile)
    caught = endings.catch_time(core, missile, path, since, sweep.dt)
    left = endings.exit_time(core, missile, path, since)
    # A split's timer also ends a flight, but that is no expiry.
    is_split = when != left and traits.lifetime != traits.spec.lifetime
    if when == caught or not is_split:
        core.emit("Caught" if when == caught else "Expired", missile.handle)
    if when in (caught, left) or (traits.spec.on_expiry == "fizzle" and not is_split):
        firing.retire(core, missile, _pose_at(sweep, missile, when))
    else:
        _explode(sweep, missile, when)


def _pose_at(sweep: Sweep, missile: MissileState, when: float) -> Pose:
    path = sweep.path_of(missile)
    angle = path.angle + (properties.angle_of(missile.body) - path.angle) * when
    velocity = missile.velocity_at(angle)
    if missile.traits.has_thrust:
        velocity = scaled(path.move, 1 / sweep.dt)
    return sweep.core.arena.inside(path.position_at(when)), angle, velocity


def _explode(sweep: Sweep, missile: MissileState, when: float, point: Vec | None = None) -> None:
    pose = _pose_at(sweep, missile, when)
    burst = explosions.explode(sweep.core, missile, pose, pose[0] if point is None else point, when)
    if burst is not None:
        blasts.land(sweep, burst)
