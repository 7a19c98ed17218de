"""Where to point a barrel so that a shot that never steers meets a moving target."""

from math import inf
from typing import Final

from ..._trig import exp
from ..._vec import Vec, add_scaled, clamp, length, scaled, subtract
from ..core import Core
from ..physics.raw import properties
from ..state.traits import Traits

_MOST_STEPS: Final = 1200
_SHORTEST_STEP: Final = 1 / 240  # s


def way_to_meet(
    core: Core, traits: Traits, offset: Vec, velocity: Vec, drift: Vec, barrel: float
) -> Vec:
    """A vector along which to fire. `offset` runs from the pivot to a target with this velocity.

    It flies the shot step by step, in two parts: the distance along the barrel, and all that does
    not depend on the barrel's angle. The first meeting is the low arc. If there is none, the
    result is for the nearest miss.
    """
    dt = max(core.last_step, _SHORTEST_STEP)
    gravity = properties.gravity_of(core.space)
    share_left: float = core.space.damping**dt
    fading, grip = exp(-dt / traits.fade), 1 - exp(-traits.grip * dt)
    speed, reach, sideways = traits.launch_speed, barrel, drift
    way, gap = offset, length(offset) - barrel
    best, least = offset, inf
    for step in range(min(int(traits.lifetime / dt) + 1, _MOST_STEPS)):
        if gap <= 0:
            break
        is_burning, gained = step * dt < traits.fuel, traits.launch_acceleration * step * dt
        wanted = traits.launch_speed + clamp(traits.speed - traits.launch_speed, -gained, gained)
        if not traits.has_thrust:
            speed, sideways = wanted if is_burning else speed, drift
        reach += speed * dt
        next_way = add_scaled(way, subtract(velocity, sideways), dt)
        next_gap = length(next_way) - reach
        if next_gap <= 0:
            return add_scaled(way, subtract(next_way, way), gap / (gap - next_gap))
        way, gap = next_way, next_gap
        if gap < least:
            best, least = way, gap
        if traits.has_thrust and is_burning:
            most = traits.acceleration * dt
            speed += clamp((wanted - speed) * grip, -most, most)
            sideways = add_scaled(sideways, subtract(drift, sideways), grip)
        elif traits.has_thrust:
            speed, sideways = speed * share_left, scaled(sideways, share_left)
        if traits.has_thrust:
            sideways = add_scaled(sideways, gravity, dt)
        drift = scaled(drift, fading)
    return best
