"""Finds what a missile touches on its path, earliest first."""

from heapq import heappop, heappush
from math import inf
from typing import Final

from ..._vec import TINY, ZERO, add, add_scaled, dot, length, subtract
from ..awareness.locks import is_locked_on
from ..awareness.sight import sight_of
from ..awareness.teams import is_hostile
from ..geometry.arena import box_round
from ..geometry.grid import Search
from ..physics.raw import bookkeeping, properties
from ..physics.sweeping.movers import ShapeEntry
from ..physics.sweeping.moving_shapes import MovingShape
from .pass_through import ENTERS, HITS, PASSES, can_hit, living_target
from .passages import STEP_END, Obstacle, Passage, Touch
from .sweep import Sweep, spared_side

# A share of its reach. A missile that is no deeper than this, and leaving, has not hit.
_GRAZE: Final = 1e-6


def start_search(sweep: Sweep, passage: Passage, end: float = STEP_END) -> None:
    """Look along the rest of the path, from `passage.since` to the share `end` of the step."""
    missile, traits = passage.missile, passage.missile.traits
    passage.latest = min(sweep.last_moment(passage), end)
    passage.searched_from = passage.since
    passage.found = []
    for shape, shift in passage.scenery:
        body = properties.body_of(shape)
        if body is not None and bookkeeping.has_shape(sweep.core.space, shape):
            consider(sweep, passage, Obstacle(shape, body, shift, None))
    here = passage.path.position_at(passage.since)
    box = box_round(here, passage.path.position_at(1.0), traits.radius + traits.fuse)
    side, friendly_fire = spared_side(missile), traits.friendly_fire
    grids = [each for each in sweep.grids if each.has_any_in(box, side, friendly_fire)]
    passage.search = Search(grids, here, box, side, friendly_fire) if grids else None


def next_touch(sweep: Sweep, passage: Passage) -> Touch | None:
    """It searches the grid only as far as it must to be sure that nothing comes earlier."""
    search, found = passage.search, passage.found
    while True:
        while search is not None and _may_hold_earlier(passage, search):
            for entry in search.advance():
                if isinstance(entry, ShapeEntry) and entry.is_in(search.box):
                    collider, shift = entry.collider, add(search.shift, entry.shift)
                    shape, body = collider.shape, collider.owner.body
                    if not collider.needs_space or bookkeeping.has_shape(sweep.core.space, shape):
                        consider(sweep, passage, Obstacle(shape, body, shift, collider))
        if not found:
            return None
        touch = heappop(found)[6]
        if not passage.touches_met or is_still_valid(sweep, passage, touch):
            return touch


def is_still_valid(sweep: Sweep, passage: Passage, touch: Touch) -> bool:
    """An earlier touch may have made the missile pass this shape."""
    each = touch.obstacle
    return can_hit(sweep.core, passage.missile, each.shape, each.body, each.target) != PASSES


def consider(sweep: Sweep, passage: Passage, obstacle: Obstacle) -> None:
    """Add the missile's first touch of this obstacle, if it has one, to `passage.found`."""
    missile, collider, traits = passage.missile, obstacle.collider, passage.missile.traits
    lockable = None if collider is None else collider.lockable
    target = obstacle.target = living_target(lockable)
    effect = can_hit(sweep.core, missile, obstacle.shape, obstacle.body, target)
    if effect == PASSES:
        return
    reach, since = traits.radius, passage.since
    if effect == HITS and lockable is not None:
        unless_wall = target if target is not None and target.is_pickable else None
        is_enemy = unless_wall is not None and is_hostile(unless_wall, missile.side, missile.owner)
        if is_enemy or is_locked_on(missile, lockable):
            reach += traits.fuse
        if unless_wall is not None and traits.arming:
            since = max(since, sweep.share_at(missile, missile.born + traits.arming))
    moving = MovingShape(obstacle.shape) if collider is None else sweep.moving_shape(collider)
    touch = _first_touch(passage, obstacle, moving, since, reach)
    is_near_pass = touch is not None and reach > traits.radius and touch.gap > traits.radius
    if touch is not None and is_near_pass and sweep.core.scenery.can_hide_anything():
        sight, ray = sight_of(sweep.core, missile), subtract(touch.point, touch.centre)
        if sight.cast(touch.centre, ray, 0.0, lockable) is not None:  # no fuse works through a wall
            touch = _first_touch(passage, obstacle, moving, since, traits.radius)
    if touch is not None:
        x, y = touch.point
        touch.is_zone = effect == ENTERS
        if touch.is_zone:
            obstacle.target = None
        serial = -1 if obstacle.target is None else obstacle.target.serial
        passage.count += 1
        heappush(passage.found, (touch.when, touch.gap, x, y, serial, passage.count, touch))


def _may_hold_earlier(passage: Passage, search: Search) -> bool:
    traits, speed = passage.missile.traits, length(passage.path.move)
    to_fly = search.distance - traits.radius - traits.fuse
    if to_fly > 0:
        earliest = passage.searched_from + to_fly / speed if speed else inf
        return earliest <= (passage.found[0][0] if passage.found else passage.latest)
    if not passage.found or passage.found[0][0] > passage.searched_from:
        return True
    return search.distance == 0 or search.distance <= passage.found[0][1]  # the nearer one is first


def _first_touch(
    passage: Passage, obstacle: Obstacle, moving: MovingShape, since: float, reach: float
) -> Touch | None:
    start, move = add(passage.path.start, obstacle.shift), passage.path.move
    while since <= passage.latest:
        when = moving.first_touch(start, move, since, reach)
        if when > passage.latest:
            return None
        touch = Touch(obstacle, moving, when, add_scaled(start, move, when), reach)
        touch.gap, touch.normal = moving.closest(touch.centre, when)
        touch.point = add_scaled(touch.centre, touch.normal, -max(touch.gap, 0.0))
        # A turn is swept as chords, which leave the centre a little off.
        if moving.trajectory.turn and when > since and touch.gap > 0:
            touch.centre, touch.gap = add_scaled(touch.point, touch.normal, reach), reach
        relative = subtract(move, moving.trajectory.move_at(touch.point, when))
        is_leaving = relative != ZERO and dot(relative, touch.normal) >= -TINY * length(relative)
        if touch.gap < reach * (1 - _GRAZE) or not is_leaving:
            return touch
        since = when + 0.02 if moving.trajectory.turn else inf  # a turning shape may come back
    return None
