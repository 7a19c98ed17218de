"""Where a missile aims: at its lock, ahead of it, to one side of it, or round a wall."""

from math import pi
from typing import Final

from ..._trig import sin
from ..._vec import ZERO, Vec, add_scaled, dot, is_zero, length, normalized, scaled, subtract
from ...steering.aim import led, woven
from ...steering.circling import orbit_course
from ..core import Core
from ..routes import following
from ..state.missile import MissileState
from ..state.target import MARKER, POINT, Lockable
from . import avoidance, drones
from .forecast import Forecast

# A missile that has turned this far while off its line has passed its target and come round.
# From then on the assist aims at a forecast, since chasing where the target is would miss again.
_LAP: Final = 1.2 * pi
_ON_COURSE: Final = 0.5  # the cosine of a turn that is slight enough to leave to the route

Forecasts = dict[Lockable, Forecast]  # those made so far in this step


def aim_offset(
    core: Core, missile: MissileState, position: Vec, heading: Vec, forecasts: Forecasts, dt: float
) -> Vec:
    """From the missile to its aim point, or zero if it has none."""
    traits, lock, missile.chased_offset = missile.traits, missile.lock, (0.0, 0.0)
    if lock is None:
        return ZERO
    offset, lead = core.arena.between(position, lock.position), traits.lead
    offset, missile.lock_radius = lock.aim_at(offset, missile.current_speed, traits.turn_rate)
    has_lapped = missile.turned > _LAP and traits.assist and not is_zero(lock.velocity)
    chased = offset if traits.assist else (0.0, 0.0)
    if traits.orbit:
        if missile.is_going_home():
            offset = drones.carry(core, missile, lock, position, dt)
        offset, chased = _round_the_target(missile, lock, offset, heading, dt), ZERO
    elif (has_lapped or traits.predicts_curves) and lock.kind != POINT:
        if lock not in forecasts:
            forecasts[lock] = Forecast(core, lock, dt / missile.rate)
            forecasts[lock].observe()
        meeting, chased = forecasts[lock].meeting_point(missile, offset, heading), ZERO
        offset = add_scaled(offset, subtract(meeting, offset), 1.0 if has_lapped else lead)
    elif lead:
        offset = led(offset, lock.lead_velocity(), missile.full_speed() * missile.rate, lead)
    if traits.swing:
        phase = missile.weave_phase + traits.swing_rate * (core.time - missile.born)
        offset = woven(offset, traits.swing * sin(phase), traits.calm)
    direct = offset
    if traits.navigate:
        along_route = following.follow(core, missile, heading, dt)
        if along_route is not None:
            offset = along_route
            if traits.min_speed or dot(normalized(offset), heading) > _ON_COURSE:
                return offset
        elif missile.waited and not missile.route:  # it holds its course until it knows the way
            offset = scaled(heading, length(offset))
    if traits.navigate or traits.avoid_walls:
        offset = avoidance.steer_clear(core, missile, lock, offset, heading, dt)
    if offset == direct and (lock.kind != MARKER or traits.explodes_at_points):
        missile.chased_offset = chased
    return offset


def _round_the_target(
    missile: MissileState, lock: Lockable, offset: Vec, heading: Vec, dt: float
) -> Vec:
    """A far point along the course that it should have in the middle of its next move."""
    traits, speed, velocity = missile.traits, missile.current_speed, lock.lead_velocity()
    velocity = ZERO if missile.is_going_home() else scaled(velocity, 1 / missile.rate)
    later = add_scaled(offset, add_scaled(velocity, heading, -speed), (1 + traits.lag) * dt)
    turn_radius = max(speed / traits.turn_rate, 4 * speed * dt)
    course = orbit_course(later, heading, velocity, speed, traits.orbit, turn_radius)
    return scaled(course, 20 * turn_radius + traits.orbit)
