"""Rays against scenery: what a missile can see, and what would stop it."""

import pymunk

from ..._vec import TINY, Vec, add, add_scaled, length, subtract
from ..core import Core
from ..physics.raw import properties, space_queries
from ..physics.raw.space_queries import RayHit
from ..physics.scenery import BLOCKS, IS_CLEAR, IS_GOAL, Ray, is_level
from ..state.missile import Ignored, MissileState
from ..state.target import SHAPE, Lockable
from ..state.traits import Traits
from .teams import is_hostile


class Sight(Ray):
    """Casts rays for one missile. Sensors, its owner and what it ignores are clear.

    So are targets, but for static ones that it would hit, such as crates.
    """

    def __init__(
        self, core: Core, traits: Traits, owner: pymunk.Body | None, side: object, ignored: Ignored
    ) -> None:
        super().__init__(traits.filter)
        self._core = core
        self._owner = owner
        self._ignored = ignored
        self._side = side
        self._goal: Lockable | None = None
        self.needs_normal = False  # set it before a cast whose normal is used

    def cast(self, start: Vec, ray: Vec, radius: float, goal: Lockable | None) -> RayHit | None:
        """The first scenery on a ray. The ray ends where it meets `goal`."""
        self._goal = goal
        return self._core.scenery.first_block(start, add(start, ray), radius, self)

    def can_see(self, viewer: Vec, thing: Lockable) -> bool:
        return (
            self.cast(viewer, self._core.arena.between(viewer, thing.position), 0.0, thing) is None
        )

    def may_be_tied(self, start: Vec, end: Vec, radius: float, share: float) -> bool:
        goal = self._goal
        if self.needs_normal or goal is None:
            return self.needs_normal
        stop = add_scaled(start, subtract(end, start), share)
        if length(self._core.arena.between(stop, goal.position)) > 2 * goal.outer_radius + radius:
            return False
        for shape in goal.body.shapes if goal.part is None or _is_whole(goal) else [goal.part]:
            if space_queries.shape_on_ray(shape, start, end, radius) <= share + TINY:
                return True
        return False

    def meets(self, shape: pymunk.Shape, share: float) -> int:
        body = properties.body_of(shape)
        if body is None or properties.is_sensor(shape):
            return IS_CLEAR
        goal, core = self._goal, self._core
        if goal is not None and body is goal.body and (goal.part is shape or _is_whole(goal)):
            return IS_GOAL
        if body is self._owner:
            return BLOCKS if share > 0 and is_level(core.space, body) else IS_CLEAR
        target = core.target_of(shape) or core.target_of(body)
        if target is not None and target.alive:
            is_static = body.body_type == pymunk.Body.STATIC
            if not (is_static and is_hostile(target, self._side, self._owner)):
                return IS_CLEAR
        return IS_CLEAR if shape in self._ignored or body in self._ignored else BLOCKS


def _is_whole(goal: Lockable) -> bool:
    """Whether every shape of the goal's body counts. A weak point stands for a body that moves."""
    return goal.part is None or (goal.kind == SHAPE and goal.body.body_type != pymunk.Body.STATIC)


def sight_of(core: Core, missile: MissileState) -> Sight:
    return Sight(core, missile.traits, missile.owner, missile.side, missile.ignored)
