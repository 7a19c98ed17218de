"""The orders in which targets are offered: by distance, by a priority, and by damage claimed."""

from heapq import heappop, heappush
from math import copysign, inf, isinf
from typing import Final

from ..._vec import TINY, length
from ..core import Core
from ..state.target import FLARE, Lockable, TargetState
from . import line_of_fire, priorities
from .candidates import Candidates, LockQuery, Ranking

BETTER: Final = 0.2  # by this share, before a missile that is not sticky swaps; less would flicker


def nearest_first(query: LockQuery) -> Ranking:
    """A missile that has a lock is offered only the targets that are clearly nearer."""
    farthest = inf if query.lock is None else length(query.offset_to(query.lock)) * (1 - BETTER)
    may_skip = query.traits.needs_sight or query.can_reach or line_of_fire.matters(query)
    return Candidates(query, farthest, not may_skip)


class ByPriority(Ranking):
    """A tie goes to the missile's present lock, and then to the nearest.

    It looks at targets in turn by their score and by their distance, until no target that it has
    not seen can be better. So it is quick whether one target stands out, all tie, or few are near.
    """

    def __init__(self, query: LockQuery, order: priorities.Order) -> None:
        self._query, self._order = query, order
        self._nearest = Candidates(query)
        self._place = 0  # in the order
        self._seen: set[TargetState] = set()
        self._heap: list[tuple[float, float, int, TargetState]] = []
        if isinstance(query.lock, TargetState):
            self._add(query.lock)

    def next(self) -> TargetState | None:
        query, heap = self._query, self._heap
        while self._place < self._order.length:
            target, best_left = self._order.at(query, self._place)
            if heap and (heap[0][0], heap[0][1]) < (-best_left, self._nearest.distance):
                break
            near = self._nearest.next()
            self._place = self._order.length if near is None else self._place + 1
            self._add(near)
            self._add(target)
        return heappop(heap)[3] if heap else None

    def _add(self, target: TargetState | None) -> None:
        if target is not None and target not in self._seen:
            self._seen.add(target)
            query = self._query
            if target.kind != FLARE and query.allows(target):
                value, distance = self._order.score(query, target), length(query.offset_to(target))
                if target is query.lock:
                    value, distance = value * (1 + copysign(BETTER, value)), -1.0
                heappush(self._heap, (-value, distance, target.serial, target))


class LeastClaimed(Ranking):
    """For "spread": by the share of each target's health that is claimed, and then by distance."""

    def __init__(self, query: LockQuery, claims: "Claims") -> None:
        candidates = Candidates(query)
        self.query = query
        self._heap: list[tuple[float, float, int, TargetState]] = []
        self._handed_out: list[tuple[float, TargetState]] = []
        while (target := candidates.next()) is not None:
            self._handed_out.append((candidates.distance, target))
        self.put_back(claims)

    def next(self) -> TargetState | None:
        if not self._heap:
            return None
        _, distance, _, target = heappop(self._heap)
        self._handed_out.append((distance, target))
        return target

    def put_back(self, claims: "Claims") -> None:
        """So that the next missile of a salvo can use this ranking too."""
        for distance, target in self._handed_out:
            heappush(self._heap, (claims.share_of(target), distance, target.serial, target))
        self._handed_out = []


class Claims:
    """The damage that is on its way to each target. A harmless missile claims a little."""

    def __init__(self, core: Core) -> None:
        self._damage: dict[Lockable | None, float] = {}
        for missile in core.missiles.values():
            if core.is_burning(missile):
                self.add(missile.lock, missile.traits.damage)
        healths = [
            target.health
            for target in core.targets.values()
            if target.kind != FLARE and target.can_be_followed() and not isinf(target.health)
        ]
        self._most_health = max(healths) if healths else 1.0

    def add(self, target: Lockable | None, damage: float) -> None:
        self._damage[target] = self._damage.get(target, 0.0) + max(damage, TINY)

    def share_of(self, target: TargetState) -> float:
        """An indestructible target counts as having the most health of the others."""
        health = self._most_health if isinf(target.health) else target.health
        return self._damage.get(target, 0.0) / health
