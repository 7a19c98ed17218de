"""`min_speed`: a missile slows for a turn that it could not make, and speeds up after it."""

from math import inf
from typing import Final

from ..._vec import TINY, Vec, dot, length, normalized, scaled, unrotated
from ..awareness.sight import sight_of
from ..core import Core
from ..routes import following
from ..state.missile import MissileState
from . import first_pass
from .drives import circle_through

# The missile's turning radius is at most this share of the circle through the aim point.
_TIGHT: Final = 0.8
# As the missile speeds up, its turning radius grows by this many px for each px that it flies.
_PICK_UP: Final = 0.75
_PICK_UP_ON_A_ROUTE: Final = 4.0  # higher, because a route gives warning of the next bend
_TURN_LAG: Final = 0.05  # s that a thrust missile takes to start a turn
_TOUCH: Final = 0.6  # of the hit radius; the last arc of a route passes this near to the target


def top_speed(
    core: Core, missile: MissileState, heading: Vec, offset: Vec, full: float, dt: float
) -> float:
    """The speed `full`, lowered until the turning circle fits the target, the route and the walls.

    A turning radius is speed over turn rate. `widest` is the largest radius that fits, and `lag`
    is how far the missile flies before it can slow down.
    """
    traits, speed = missile.traits, missile.current_speed
    widest, lag = inf, speed * dt
    if traits.has_thrust:  # a force needs time to slow the body down
        sliding = length(missile.velocity)
        lag = sliding * (2 * dt + _TURN_LAG + sliding / (2 * traits.acceleration + TINY))
    if length(offset) > TINY:
        if len(missile.route) < 3 and not first_pass.can_meet(missile, heading, full, dt):
            # A route's last arc only touches the target. One through its centre would stall there.
            is_on_route = traits.navigate and missile.chased_offset != (0.0, 0.0)
            widest = _TIGHT * circle_through(offset, heading)
            if is_on_route and dot(offset, heading) > 0:
                bend = first_pass.curve(missile, unrotated(offset, heading), _TOUCH)
                widest = _TIGHT / (bend + TINY)
        if traits.navigate:
            widest = min(widest, following.widest_turn(core, missile, heading, lag))
            course = normalized(missile.velocity) if traits.has_thrust else heading
            widest = min(widest, _way_to_wall(core, missile, course, lag))
    pick_up = _PICK_UP_ON_A_ROUTE if traits.navigate else _PICK_UP
    gained = (speed + TINY) * (1 + pick_up * traits.turn_rate * dt)
    return min(full, max(min(widest * traits.turn_rate, gained), traits.min_speed))


def _way_to_wall(core: Core, missile: MissileState, heading: Vec, lag: float) -> float:
    """The clear distance straight ahead, less `lag`. It is inf beyond one turning radius."""
    traits = missile.traits
    reach = traits.speed / traits.turn_rate + lag
    ray = scaled(heading, reach)
    hit = sight_of(core, missile).cast(missile.position, ray, traits.radius, missile.lock)
    return inf if hit is None else max(hit.share * reach - lag, 0.0)
