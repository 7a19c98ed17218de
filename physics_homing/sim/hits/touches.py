"""Finds what a missile touches on its path, earliest first."""

from heapq import heappop, heappush
from math import inf
from typing import Final

from ..._vec import TINY, ZERO, add, add_scaled, dot, length, subtract
from ..geometry.arena import box_round
from ..geometry.grid import Search
from ..physics import internals
from ..physics.movers import ShapeEntry
from ..physics.moving_shapes import MovingShape
from ..targeting.locks import is_locked_on
from ..targeting.sight import sight_of
from ..targeting.teams import is_hostile
from .flight import STEP_END, Flight, Obstacle, Touch
from .rules import ENTERS, HITS, PASSES, can_hit, living_target
from .sweep import Sweep, spared_side

_GRAZE: Final = (
    1e-6  # of its reach; a missile that is no deeper than this, and leaving, has not hit
)


def start_search(sweep: Sweep, flight: Flight, end: float = STEP_END) -> None:
    """Look along the rest of the path, from `flight.since` to the share `end` of the step."""
    missile, tuning = flight.missile, flight.missile.tuning
    flight.latest, flight.searched_from, flight.found = (
        min(sweep.last_moment(flight), end),
        flight.since,
        [],
    )
    for shape, shift in flight.scenery:
        body = internals.body_of(shape)
        if body is not None and internals.holds(sweep.world.space, shape):
            consider(sweep, flight, Obstacle(shape, body, shift, None))
    here = flight.path.position_at(flight.since)
    box = box_round(here, flight.path.position_at(1.0), tuning.radius + tuning.fuse)
    side, friendly_fire = spared_side(missile), tuning.friendly_fire
    grids = [each for each in sweep.grids if each.has_any_in(box, side, friendly_fire)]
    flight.search = Search(grids, here, box, side, friendly_fire) if grids else None


def next_touch(sweep: Sweep, flight: Flight) -> Touch | None:
    """It searches the grid only as far as it must to be sure that nothing comes earlier."""
    search, found = flight.search, flight.found
    while True:
        while search is not None and _may_hold_earlier(flight, search):
            for entry in search.advance():
                if isinstance(entry, ShapeEntry) and entry.is_in(search.box):
                    collider, shift = entry.collider, add(search.shift, entry.shift)
                    if not collider.needs_space or internals.holds(
                        sweep.world.space, collider.shape
                    ):
                        body = collider.owner.body
                        consider(sweep, flight, Obstacle(collider.shape, body, shift, collider))
        if not found:
            return None
        touch = heappop(found)[6]
        if not flight.touches_met or is_still_valid(sweep, flight, touch):
            return touch


def is_still_valid(sweep: Sweep, flight: Flight, touch: Touch) -> bool:
    """An earlier touch may have made the missile pass this shape."""
    each = touch.obstacle
    return can_hit(sweep.world, flight.missile, each.shape, each.body, each.target) != PASSES


def consider(sweep: Sweep, flight: Flight, obstacle: Obstacle) -> None:
    """Add the missile's first touch of this obstacle, if it has one, to `flight.found`."""
    missile, collider, tuning = flight.missile, obstacle.collider, flight.missile.tuning
    lockable = None if collider is None else collider.lockable
    target = obstacle.target = living_target(lockable)
    effect = can_hit(sweep.world, missile, obstacle.shape, obstacle.body, target)
    if effect == PASSES:
        return
    reach, since = tuning.radius, flight.since
    if effect == HITS and lockable is not None:
        is_enemy = target is not None and is_hostile(target, missile.side, missile.owner)
        if is_enemy or is_locked_on(missile, lockable):
            reach += tuning.fuse
        if target is not None and tuning.arming:
            since = max(since, (missile.born + tuning.arming - sweep.began) / sweep.dt)
    moving = MovingShape(obstacle.shape) if collider is None else sweep.moving_shape(collider)
    touch = _first_touch(flight, obstacle, moving, since, reach)
    if touch is not None and reach > tuning.radius and touch.gap > tuning.radius:
        sight, ray = sight_of(sweep.world, missile), subtract(touch.point, touch.centre)
        if sight.cast(touch.centre, ray, 0.0, lockable) is not None:  # no fuse works through a wall
            touch = _first_touch(flight, obstacle, moving, since, tuning.radius)
    if touch is not None:
        x, y = touch.point
        touch.is_zone = effect == ENTERS
        if touch.is_zone:
            obstacle.target = None
        serial = -1 if obstacle.target is None else obstacle.target.serial
        flight.count += 1
        heappush(flight.found, (touch.when, touch.gap, x, y, serial, flight.count, touch))


def _may_hold_earlier(flight: Flight, search: Search) -> bool:
    tuning, speed = flight.missile.tuning, length(flight.path.move)
    to_fly = search.distance - tuning.radius - tuning.fuse
    if to_fly > 0:
        earliest = flight.searched_from + to_fly / speed if speed else inf
        return earliest <= (flight.found[0][0] if flight.found else flight.latest)
    if not flight.found or flight.found[0][0] > flight.searched_from:
        return True
    return search.distance == 0 or search.distance <= flight.found[0][1]  # the nearer one is first


def _first_touch(
    flight: Flight, obstacle: Obstacle, moving: MovingShape, since: float, reach: float
) -> Touch | None:
    start, move = add(flight.path.start, obstacle.shift), flight.path.move
    while since <= flight.latest:
        when = moving.first_touch(start, move, since, reach)
        if when > flight.latest:
            return None
        touch = Touch(obstacle, moving, when, add_scaled(start, move, when), reach)
        touch.gap, touch.normal = moving.closest(touch.centre, when)
        touch.point = add_scaled(touch.centre, touch.normal, -max(touch.gap, 0.0))
        if moving.motion.turn and when > since and touch.gap > 0:  # a chord leaves it a little off
            touch.centre, touch.gap = add_scaled(touch.point, touch.normal, reach), reach
        relative = subtract(move, moving.motion.move_at(touch.point, when))
        is_leaving = relative != ZERO and dot(relative, touch.normal) >= -TINY * length(relative)
        if touch.gap < reach * (1 - _GRAZE) or not is_leaving:
            return touch
        since = when + 0.02 if moving.motion.turn else inf  # a turning shape may come back
    return None
