"""`min_speed`: a missile slows for a turn that it could not make, and speeds up after it."""

from math import inf
from typing import Final

from ..._vec import TINY, Vec, dot, length, normalized, scaled, unrotated
from ..core import Core
from ..routes import following
from ..state.missile import MissileState
from ..targeting.sight import sight_of
from . import first_pass
from .drives import circle_through

# Its turning radius is at most this share of the circle that passes through the aim point.
_TIGHT: Final = 0.8
# As it speeds up, its turning radius grows by this many px for each px that it flies.
_PICK_UP: Final = 0.75
_TURN_LAG: Final = 0.05  # s that a thrust missile takes to start a turn
_PICK_UP_ON_A_ROUTE: Final = 4.0  # since a route says in time where it must slow down again


def top_speed(
    world: Core, missile: MissileState, heading: Vec, offset: Vec, full: float, dt: float
) -> float:
    """`full`, lowered until its turning circle fits what lies ahead."""
    tuning, speed = missile.tuning, missile.current_speed
    widest, lag = inf, speed * dt
    if tuning.has_thrust:  # it needs time to slow down
        sliding = length(missile.velocity)
        lag = sliding * (2 * dt + _TURN_LAG + sliding / (2 * tuning.acceleration + TINY))
    if length(offset) > TINY:
        if len(missile.route) < 3 and not first_pass.can_meet(missile, heading, full, dt):
            # At the end of a route it need only touch the target, or it would stall before it.
            is_on_route = tuning.navigate and missile.chased_offset != (0.0, 0.0)
            widest = _TIGHT * circle_through(offset, heading)
            if is_on_route and dot(offset, heading) > 0:
                widest = _TIGHT / (
                    first_pass.curve(missile, unrotated(offset, heading), 0.6) + TINY
                )
        if tuning.navigate:
            widest = min(widest, following.widest_turn(world, missile, heading, lag))
            course = normalized(missile.velocity) if tuning.has_thrust else heading
            widest = min(widest, _way_to_wall(world, missile, course, lag))
    pick_up = _PICK_UP_ON_A_ROUTE if tuning.navigate else _PICK_UP
    gained = (speed + TINY) * (1 + pick_up * tuning.turn_rate * dt)
    return min(full, max(min(widest * tuning.turn_rate, gained), tuning.min_speed))


def _way_to_wall(world: Core, missile: MissileState, heading: Vec, lag: float) -> float:
    tuning = missile.tuning
    reach = tuning.speed / tuning.turn_rate + lag
    ray = scaled(heading, reach)
    hit = sight_of(world, missile).cast(missile.position, ray, tuning.radius, missile.lock)
    return inf if hit is None else max(hit.share * reach - lag, 0.0)
