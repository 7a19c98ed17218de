"""The assist against a moving target: a chase that would pass behind it is tightened in time.

A rule aims at where the target is, and so it needs an ever tighter turn as it closes in. The rule
is left alone for as long as an arc within its limit can still touch the target where they meet.
"""

from math import copysign
from typing import Final

from ..._vec import TINY, Vec, add_scaled, dot, is_zero, length, scaled, unrotated
from ...steering.aim import led
from ...steering.assist import STILL
from ...steering.chase import Chase
from ..state.missile import MissileState
from . import drives

_GRAZE: Final = 0.85  # of the hit radius; the arc passes this near to the target's centre
_TIGHT: Final = 0.8  # of the limit; the assist holds the arc at about this much
_GAIN: Final = 6.0  # how sharply it steps in round `_TIGHT`. A sudden switch would jitter.
_HOPELESS: Final = 1.3  # of the limit; a tighter arc is left for the next pass

_LONGEST_LAG: Final = 0.2  # s


def tightened(missile: MissileState, chase: Chase, spin: float, limit: float) -> float:
    """`spin`, or a harder turn. Then the meeting point becomes the aim point of `chase`."""
    lock = missile.lock
    if lock is None or (is_zero(lock.velocity) and is_zero(lock.estimate)):
        return spin
    point = _meeting_point(missile, chase.heading, chase.speed, chase.dt)
    if is_zero(point):
        return spin
    limit, needed = drives.turn_limit(missile, limit), chase.speed * curve(missile, point, _GRAZE)
    least = min(_TIGHT * limit + _GAIN * (needed - _TIGHT * limit), limit)
    if least <= max(spin * copysign(1.0, point[1]), 0.0) or needed > _HOPELESS * limit:
        return spin
    chase.ahead, chase.abeam, chase.distance = point[0], point[1], length(point)
    return copysign(least, point[1])


def needed_spin(missile: MissileState, chase: Chase) -> float:
    """That of the arc that touches a moving target, or 0."""
    point = _meeting_point(missile, chase.heading, chase.speed, chase.dt)
    return copysign(chase.speed * curve(missile, point, _GRAZE), point[1])


def can_meet(missile: MissileState, heading: Vec, speed: float, dt: float) -> bool:
    """Whether it chases a moving target, and can turn onto it at this speed."""
    point = _meeting_point(missile, heading, speed, dt)
    return not is_zero(point) and speed * curve(missile, point, 1.0) <= missile.traits.turn_rate


def _meeting_point(missile: MissileState, heading: Vec, speed: float, dt: float) -> Vec:
    """In the missile's frame, from where a turn would start. Zero if there is none ahead."""
    lock, offset, traits = missile.lock, missile.chased_offset, missile.traits
    if lock is None or offset == (0.0, 0.0):
        return 0.0, 0.0
    velocity = scaled(lock.lead_velocity(), 1 / missile.rate)
    if length(velocity) <= STILL * speed:
        return 0.0, 0.0
    lag = traits.lag * dt
    if traits.has_thrust:  # it also takes time to start turning
        lag += min(0.5 * traits.turn_rate / (traits.spin_acceleration + TINY), _LONGEST_LAG)
        offset = drives.lean_against_slip(missile, add_scaled(offset, velocity, dt))
    velocity = add_scaled(velocity, missile.drift, -1.0)
    offset = add_scaled(offset, add_scaled(velocity, heading, -speed), lag)
    point = unrotated(led(offset, velocity, speed, 1.0), heading)
    return point if point[0] > 0 else (0.0, 0.0)


def curve(missile: MissileState, point: Vec, share: float) -> float:
    """One over the radius of the widest turn that passes within a share of the hit radius."""
    graze = share * (missile.traits.radius + missile.lock_radius)
    aside = abs(point[1]) - graze
    return 2 * aside / (dot(point, point) - graze * graze) if aside > TINY else 0.0
