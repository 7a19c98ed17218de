"""Tells a missile that follows routes which targets are walled off from it."""

from ..core import Core
from ..routes import plans
from ..state.target import Lockable
from .candidates import LockQuery
from .sight import Sight


class Reach:
    """It lasts for one pick. The level is read once for all the picks of a step."""

    def __init__(self, world: Core, query: LockQuery, has_read_level: bool) -> None:
        self._world, self._tuning, self._start = world, query.tuning, query.position
        self._sight = Sight(world, query.tuning, query.owner, query.side, query.ignored)
        self.has_read_level = has_read_level
        self.has_refused = False

    def allows(self, target: Lockable) -> bool:
        world, ray = self._world, self._world.arena.between(self._start, target.position)
        if self._sight.cast(self._start, ray, self._tuning.radius, target) is None:
            return True
        if not self.has_read_level:
            world.planner.look()
            self.has_read_level = True
        is_walled_off = plans.is_walled_off(world, self._start, target, self._tuning)
        self.has_refused |= is_walled_off
        return not is_walled_off
