"""Rays against scenery: what a missile can see, and what would stop it."""

import pymunk

from ..._vec import Vec, add
from ..core import Core
from ..physics import internals
from ..physics.internals import RayHit
from ..physics.scenery import BLOCKS, IS_CLEAR, IS_GOAL, Ray
from ..state.missile import Ignored, MissileState
from ..state.target import Lockable
from ..state.tuning import Tuning


class Sight(Ray):
    """Casts rays for one missile. Targets, sensors, its owner and what it ignores are clear."""

    def __init__(
        self, world: Core, tuning: Tuning, owner: pymunk.Body | None, ignored: Ignored
    ) -> None:
        super().__init__(tuning.filter)
        self._world = world
        self._owner = owner
        self._ignored = ignored
        self._goal: pymunk.Body | None = None

    def cast(self, start: Vec, ray: Vec, radius: float, goal: Lockable | None) -> RayHit | None:
        """The first scenery on a ray. The ray ends where it meets the body of `goal`."""
        self._goal = None if goal is None else goal.body
        return self._world.scenery.first_block(start, add(start, ray), radius, self)

    def can_see(self, eye: Vec, thing: Lockable) -> bool:
        return self.cast(eye, self._world.arena.between(eye, thing.position), 0.0, thing) is None

    def meets(self, shape: pymunk.Shape, share: float) -> int:
        body = internals.body_of(shape)
        if body is None or internals.is_sensor(shape):
            return IS_CLEAR
        if body is self._goal:
            return IS_GOAL
        if body is self._owner:  # of the level's body, only what holds the muzzle is the owner
            is_level = body is internals.existing_static_body(self._world.space)
            return BLOCKS if is_level and share > 0 else IS_CLEAR
        target = self._world.target_of(body)
        if target is not None and target.alive:
            return IS_CLEAR
        return IS_CLEAR if shape in self._ignored or body in self._ignored else BLOCKS


def sight_of(world: Core, missile: MissileState) -> Sight:
    return Sight(world, missile.tuning, missile.owner, missile.ignored)
