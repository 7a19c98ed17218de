"""Which targets a missile may lock on. Flights, launchers and `can_lock` all ask here."""

from heapq import heappop, heappush
from math import inf
from typing import Any, Final

import pymunk

from ..._vec import ZERO, Vec, add, dot, from_angle, length, subtract
from ..awareness.sight import Sight
from ..awareness.teams import is_hostile
from ..core import Core
from ..geometry.arena import Box, contains, is_empty, overlap
from ..geometry.grid import Grid, Search
from ..geometry.wedge import seen_part
from ..physics.raw import properties
from ..physics.sweeping.movers import ShapeEntry
from ..physics.sweeping.moving_shapes import at_rest
from ..state.launcher import LauncherState
from ..state.missile import Ignored, MissileEnd, MissileState, side_of
from ..state.target import MISSILE, NO_BODY, Lockable, TargetState, Team
from ..state.traits import Traits, least_cosine

NO_CONE: Final = -2.0  # a cosine that every bearing passes


class LockQuery:
    """A missile that looks for a target. It may be one that has not been fired."""

    def __init__(
        self,
        core: Core,
        traits: Traits,
        position: Vec,
        angle: float,
        owner: pymunk.Body | None,
        team: Team,
    ) -> None:
        self.core = core
        self.traits = traits
        self.position = position
        self.angle = angle
        self.owner = owner
        self.team = team
        self.side = side_of(team, owner)
        self.missile: MissileState | None = None
        self.lock: Lockable | None = None
        self.ignored: Ignored = ()
        self.heading = 0.0, 0.0
        self._sight: Sight | None = None
        self.cone_cosine = NO_CONE
        self.keep_cone_cosine = NO_CONE
        self._arc_cosine = NO_CONE
        self._arc_middle = 0.0, 0.0
        self._from_pivot = 0.0, 0.0
        self.draw = 0  # for "random": queries with the same number make the same pick
        self.can_reach: Any = None  # None, or a further test of a target that it sees
        self.spares_allies = False  # a target with an ally in the line of fire counts as blocked
        self.launcher: LauncherState | None = None  # the one that asks this in every step

    def use_cones(self) -> None:
        if self.traits.has_cone:
            self.heading = from_angle(self.angle)
            self.cone_cosine = self.traits.cone_cosine
            self.keep_cone_cosine = self.traits.keep_cone_cosine

    def limit_to_arc(self, pivot: Vec, middle: float, arc: float) -> None:
        self._from_pivot, self._arc_middle = subtract(self.position, pivot), from_angle(middle)
        self._arc_cosine = least_cosine(arc)

    def offset_to(self, thing: Lockable) -> Vec:
        return self.core.arena.between(self.position, thing.position)

    def allows(self, target: TargetState) -> bool:
        """Whether the target passes every limit but sight."""
        offset = self.offset_to(target)
        traits, distance, is_held = self.traits, length(offset), target is self.lock
        if not (traits.hunts_missiles if target.kind == MISSILE else traits.hunts_targets):
            return False
        if distance - target.outer_radius > traits.range:
            return False
        if distance < traits.min_range and not is_held:
            return False
        cosine = self.keep_cone_cosine if is_held else self.cone_cosine
        if dot(offset, self.heading) < cosine * distance:
            return False
        if self.ignored and (target.body in self.ignored or target.key() in self.ignored):
            return False
        if not (target.is_pickable and target.can_be_followed()):
            return False
        is_pierced = self.missile is not None and self.missile.has_struck(target)
        if is_pierced or not is_hostile(target, self.side, self.owner):
            return False
        if self._arc_cosine != NO_CONE:
            way = add(offset, self._from_pivot)
            if dot(way, self._arc_middle) < self._arc_cosine * length(way):
                return False
        if not is_in_bounds(self.core, target):
            return False
        if distance - target.solid_radius > traits.range and not self._is_in_range(target, offset):
            return False
        for shape in target.shapes:  # it picks only what its filter lets it hit
            if properties.may_collide(traits.filter, shape, target.kind != MISSILE):
                return True
        return False

    def _is_in_range(self, target: TargetState, offset: Vec) -> bool:
        here = subtract(target.position, offset)  # on the target's side of any seam
        for shape in target.shapes:
            collider = self.core.colliders.collider_of(shape)
            if (
                collider is not None
                and at_rest(collider).closest(here, 0.0)[0] <= self.traits.range
            ):
                return True
        return False

    def is_narrow(self) -> bool:
        return self.cone_cosine > -1 or self._arc_cosine > -1

    def part_to_search(self, box: Box) -> Box:
        """A box round the part of this one that is in the cone and the arc."""
        cosine = self.cone_cosine if self.lock is None else self.keep_cone_cosine
        if cosine > -1 and not is_empty(box):
            box = seen_part(box, self.position, self.heading, cosine)
        if self._arc_cosine > -1 and not is_empty(box):
            pivot = subtract(self.position, self._from_pivot)
            box = seen_part(box, pivot, self._arc_middle, self._arc_cosine)
        return box

    def can_pick(self, target: Lockable) -> bool:
        """The costly tests, for a target that `allows` has passed."""
        return self.can_see(target) and (self.can_reach is None or self.can_reach(target))

    def can_see(self, target: Lockable) -> bool:
        return not self.traits.needs_sight or self.sight().can_see(self.position, target)

    def sight(self) -> Sight:
        if self._sight is None:
            self._sight = Sight(self.core, self.traits, self.owner, self.side, self.ignored)
        return self._sight

    def handle(self) -> Any:
        """What a scoring function is given. A missile that is not fired looks like a spent one."""
        if self.missile is not None:
            return self.missile.handle
        missile = MissileState(-1, self.traits, NO_BODY, self.core.time)
        missile.has_body = False
        missile.end = MissileEnd((self.position, self.angle, ZERO), 0.0, None)
        missile.join(self.team, self.owner)
        return self.core.make_handle(self.core, missile)


def is_in_bounds(core: Core, target: TargetState) -> bool:
    """False only if the world has bounds, and the target is wholly outside them."""
    bounds = core.bounds
    if bounds is None or contains(bounds, target.position):
        return True
    body = target.exposed_body()
    for shape in target.shapes:
        corners = [properties.local_to_world(body, each) for each in properties.corners_of(shape)]
        xs, ys = [each[0] for each in corners], [each[1] for each in corners]
        across = max(bounds[0] - max(xs), min(xs) - bounds[2], 0.0)
        down = max(bounds[1] - max(ys), min(ys) - bounds[3], 0.0)
        if length((across, down)) <= getattr(shape, "radius", 0.0):
            return True
    return False


def query_for(core: Core, missile: MissileState) -> LockQuery:
    # The first look is along the barrel, so launch spread cannot spoil a shot that was allowed.
    angle = missile.angle - (missile.jitter if missile.born == core.time else 0.0)
    query = LockQuery(core, missile.traits, missile.position, angle, missile.owner, missile.team)
    query.missile, query.lock, query.ignored = missile, missile.lock, missile.ignored
    query.draw = missile.serial
    if core.is_due(missile.born + missile.traits.grace):
        query.use_cones()
    return query


def query_for_shot(
    core: Core,
    traits: Traits,
    pose: tuple[Vec, float],
    owner: pymunk.Body | None,
    team: Team,
    with_cones: bool,
) -> LockQuery:
    query = LockQuery(core, traits, pose[0], pose[1], owner, team)
    query.draw = core.missiles_made
    if with_cones and not traits.grace:
        query.use_cones()
    return query


def _narrowed(query: LockQuery, grids: list[Grid], box: Box) -> tuple[list[Grid], Box]:
    """Without this, a turret would look at every enemy behind it in every step."""
    needed, (left, low), (right, high) = [], query.position, query.position
    for grid in grids:
        part = query.part_to_search(overlap(box, grid.extent))
        if not is_empty(part):
            needed.append(grid)
            left, low = min(left, part[0]), min(low, part[1])
            right, high = max(right, part[2]), max(high, part[3])
    return needed, (left, low, right, high)


class Ranking:
    """Hands out targets, best first."""

    def next(self) -> TargetState | None:
        raise NotImplementedError


class Candidates(Ranking):
    """The targets that a query allows, nearest first and then oldest first.

    Their centres are within `farthest`. With `only_first`, each find narrows the search.
    """

    def __init__(self, query: LockQuery, farthest: float = inf, only_first: bool = False) -> None:
        core, limit = query.core, min(farthest, query.traits.range)
        if core.movers.is_stale:
            core.movers.update(False)
        grids = [core.movers.targets] if query.traits.hunts_targets else []
        if query.traits.hunts_missiles:
            grids.append(core.movers.missiles)
        x, y = query.position
        arena, across, down = core.arena, limit, limit
        if arena.wraps:
            across, down = min(limit, arena.size[0] / 2), min(limit, arena.size[1] / 2)
        box = x - across, y - down, x + across, y + down
        if not arena.wraps and query.is_narrow():
            grids, box = _narrowed(query, grids, box)
        self._search = Search(grids, query.position, box, query.side)
        self._query = query
        self._limit = limit  # of the distance to a surface
        self._farthest = farthest
        self._only_first = only_first
        self._found: list[tuple[float, int, TargetState]] = []  # a heap
        self._seen: set[TargetState] = set()
        self.distance = 0.0  # of the latest one

    def next(self) -> TargetState | None:
        search, found = self._search, self._found
        while search.distance < inf and search.distance <= self._limit:
            if found and found[0][0] < search.distance:
                break
            for entry in search.advance():
                target = entry.collider.lockable if isinstance(entry, ShapeEntry) else None
                if isinstance(target, TargetState):
                    distance = length(self._query.offset_to(target))
                    if distance <= self._farthest:
                        self._consider(target, distance)
        if not found:
            return None
        self.distance, _, nearest = heappop(found)
        return nearest

    def _consider(self, target: TargetState, distance: float) -> None:
        if target not in self._seen and self._query.allows(target):
            self._seen.add(target)
            heappush(self._found, (distance, target.serial, target))
            if self._only_first:
                self._farthest, self._limit = distance, min(distance, self._limit)
