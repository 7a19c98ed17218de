"""Tells a missile that follows routes which targets are walled off from it."""

from ..core import Core
from ..routes import plans
from ..state.target import Lockable
from .candidates import LockQuery


class Reach:
    """It lasts for one pick. The level is read once for all the picks of a step."""

    def __init__(self, core: Core, query: LockQuery, has_read_level: bool) -> None:
        self._core, self._traits, self._start = core, query.traits, query.position
        self._sight = query.sight()
        self.has_read_level = has_read_level
        self.has_refused = False

    def allows(self, target: Lockable) -> bool:
        core, ray = self._core, self._core.arena.between(self._start, target.position)
        if self._sight.cast(self._start, ray, self._traits.radius, target) is None:
            return True
        if not self.has_read_level:
            core.planner.look()
            self.has_read_level = True
        is_walled_off = plans.is_walled_off(core, self._start, target, self._traits)
        self.has_refused |= is_walled_off
        return not is_walled_off
