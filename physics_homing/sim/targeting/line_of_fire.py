"""What lies between a shooter and a target. A pick prefers the target with the least in its way."""

from math import inf
from typing import Final

import pymunk

from ..._vec import Vec, add, dot, is_zero, length, scaled
from ...specs.missile import MissileSpec
from ..awareness.sight import Sight
from ..awareness.teams import is_hostile
from ..core import Core
from ..physics.raw import properties, space_queries
from ..physics.scenery import BLOCKS, IS_CLEAR
from ..physics.sweeping.moving_shapes import at_rest
from ..state.target import TARGET, Lockable, TargetState
from .candidates import LockQuery

OPEN: Final = 0
COVERED: Final = 1  # it is hidden, but the missile can break the cover or get round it
BLOCKED: Final = 2  # a shot would be wasted on a wall, or would hit an ally


def matters(query: LockQuery) -> bool:
    """False if every line is OPEN."""
    return query.spares_allies or _minds_scenery(query)


def obstruction(query: LockQuery, target: Lockable) -> int:
    """OPEN, COVERED or BLOCKED."""
    if query.spares_allies and has_ally_in_the_way(query, target):
        return BLOCKED
    if not _minds_scenery(query):
        return OPEN
    line = _LineOfFire(query, target)
    if not line.is_blocked():
        return OPEN
    if _can_get_round(query.core, query.traits.spec):
        return COVERED
    if not line.has_met_breakable:
        return BLOCKED
    line.breaks_through = True
    return BLOCKED if line.is_blocked() else COVERED


def has_ally_in_the_way(query: LockQuery, target: Lockable) -> bool:
    start, radius, move = query.position, query.traits.radius, _move_to_surface(query, target)
    for collider, shift in query.core.movers.near_line(start, add(start, move), radius):
        ally = collider.lockable
        if not isinstance(ally, TargetState) or ally is target or ally.body is query.owner:
            continue
        is_ally = ally.alive and ally.kind == TARGET and not is_hostile(ally, query.side, None)
        if is_ally and at_rest(collider).first_touch(add(start, shift), move, 0.0, radius) <= 1:
            return True
    return False


def _minds_scenery(query: LockQuery) -> bool:
    return query.traits.prefers_sight and query.core.scenery.can_hide_anything()


def _move_to_surface(query: LockQuery, target: Lockable) -> Vec:
    """The straight flight after which the missile has surely touched the target."""
    offset = query.offset_to(target)
    distance, reach = length(offset), target.solid_radius + query.traits.radius
    return scaled(offset, 1 - reach / distance) if distance > reach else (0.0, 0.0)


def _can_get_round(core: Core, spec: MissileSpec) -> bool:
    falls = spec.drive == "thrust" and spec.fuel is not None
    if falls and not is_zero(properties.gravity_of(core.space)):
        return True
    if spec.navigate or spec.avoid_walls or spec.bounces:
        return True
    return spec.then is not None and _can_get_round(core, spec.then.missile)


class _LineOfFire(Sight):
    """A ray as wide as the missile. It passes what the shooter stands in, or has its back to."""

    def __init__(self, query: LockQuery, target: Lockable) -> None:
        super().__init__(query.core, query.traits, query.owner, query.side, query.ignored)
        self.query = query
        self.target = target
        self.move = _move_to_surface(query, target)
        self.breaks_through = False  # if True, cover that can break does not block it
        self.has_met_breakable = False

    def is_blocked(self) -> bool:
        if is_zero(self.move):
            return False
        start, radius = self.query.position, self.query.traits.radius * 0.99
        return self.cast(start, self.move, radius, self.target) is not None

    def meets(self, shape: pymunk.Shape, share: float) -> int:
        effect, core = super().meets(shape, share), self.query.core
        if effect != BLOCKS:
            return effect
        if share == 0:
            gap, normal = space_queries.distance_to(shape, self.query.position)
            if gap <= 0 or dot(self.move, normal) >= 0:
                return IS_CLEAR
        cover = core.target_of(shape) or core.target_of(properties.body_of(shape))
        if cover is not None and cover.alive and cover.health < inf:
            self.has_met_breakable = True
            return IS_CLEAR if self.breaks_through else BLOCKS
        return BLOCKS
