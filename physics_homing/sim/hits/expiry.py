"""Ends the flights whose time is up, and those that have reached a lost target's last place."""

from ..._vec import clamp, length, scaled
from ..physics import internals
from ..state.missile import MissileState
from . import blasts, explosions
from .sweep import Sweep


def end_flights(sweep: Sweep) -> None:
    world, arriving = sweep.world, []
    for missile in sweep.ending:
        if missile.end is None and world.is_due(missile.born + missile.tuning.lifetime):
            _explode(sweep, missile)
        elif missile.explodes_on_arrival:
            arriving.append(missile)
    for missile in arriving:
        if missile.end is None and missile.lock is not None:
            path = sweep.path_of(missile)
            gap = length(world.arena.between(path.start, missile.lock.position))
            if gap <= length(path.move) + missile.tuning.radius:
                _explode(sweep, missile)


def _explode(sweep: Sweep, missile: MissileState) -> None:
    """At the moment at which its lifetime ends, or else at the end of the step."""
    world, tuning, path = sweep.world, missile.tuning, sweep.path_of(missile)
    when = clamp(1 - (world.time - missile.born - tuning.lifetime) / sweep.dt, 0.0, 1.0)
    position = world.arena.inside(path.position_at(when))
    angle = path.angle + (internals.angle_of(missile.body) - path.angle) * when
    velocity = (
        scaled(path.move, 1 / sweep.dt) if tuning.has_thrust else missile.driven_velocity(angle)
    )
    # A split's timer also ends a flight, but that is no expiry.
    if tuning.lifetime == tuning.spec.lifetime and world.is_due(missile.born + tuning.lifetime):
        world.emit("Expired", missile.handle)
    burst = explosions.explode(world, missile, (position, angle, velocity), position, when)
    if burst is not None:
        blasts.land(sweep, burst)
