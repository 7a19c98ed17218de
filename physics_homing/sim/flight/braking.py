"""`min_speed`: a missile slows for a turn that it could not make, and speeds up after it."""

from math import inf
from typing import Final

from ..._vec import TINY, Vec, length, normalized, scaled
from ..core import Core
from ..routes import following
from ..state.missile import MissileState
from ..targeting.sight import sight_of
from . import first_pass
from .drives import circle_through

_TIGHT: Final = 0.8  # of the circle that passes through the aim point; its own is no larger
_WALL: Final = 0.5  # of the way to a wall ahead; likewise
_PICK_UP: Final = 0.75  # its turning radius grows by this share of the way that it flies


def top_speed(
    world: Core, missile: MissileState, heading: Vec, offset: Vec, full: float, dt: float
) -> float:
    """`full`, lowered until its turning circle fits what lies ahead."""
    tuning, speed = missile.tuning, missile.current_speed
    widest, lag = inf, speed * dt
    if tuning.has_thrust:  # it needs time to slow down
        sliding = length(missile.velocity)
        lag = sliding * (2 * dt + sliding / (2 * tuning.acceleration + TINY))
    if length(offset) > TINY:
        if len(missile.route) < 3 and not first_pass.can_meet(missile, heading, full, dt):
            widest = _TIGHT * circle_through(offset, heading)
        if tuning.navigate:
            widest = min(widest, following.widest_turn(world, missile, heading, lag))
            course = normalized(missile.velocity) if tuning.has_thrust else heading
            widest = min(widest, _WALL * _way_to_wall(world, missile, course, lag))
    gained = (speed + TINY) * (1 + _PICK_UP * tuning.turn_rate * dt)
    return min(full, max(min(widest * tuning.turn_rate, gained), tuning.min_speed))


def _way_to_wall(world: Core, missile: MissileState, heading: Vec, lag: float) -> float:
    tuning = missile.tuning
    reach = tuning.speed / tuning.turn_rate / _WALL + lag
    ray = scaled(heading, reach)
    hit = sight_of(world, missile).cast(missile.position, ray, tuning.radius, missile.lock)
    return inf if hit is None else max(hit.share * reach - lag, 0.0)
