"""The orders in which targets are offered: by distance, by a priority, and by damage claimed."""

from heapq import heapify, heappop, heappush
from math import copysign, inf, isinf
from typing import Final

from ..._vec import TINY, length
from ..core import Core
from ..state.target import FLARE, Lockable, TargetState
from . import line_of_fire, priorities
from .candidates import Candidates, LockQuery, Ranking

BETTER: Final = 0.2  # by this share, before a missile that is not sticky swaps; less would flicker


def is_better(query: LockQuery, first: TargetState, second: TargetState) -> bool:
    near = length(query.core.arena.between(query.position, first.position))
    far = length(query.core.arena.between(query.position, second.position))
    return (_merit(query, first, near), -near) > (_merit(query, second, far), -far)


def _merit(query: LockQuery, target: TargetState, distance: float) -> float:
    """The higher, the better."""
    priority = query.traits.priority
    if not priority:
        return -distance
    return priorities.score(query.core, priority, target, distance, query.draw)


def nearest_first(query: LockQuery) -> Ranking:
    """A missile that has a lock is offered only the targets that are clearly nearer."""
    farthest = inf
    if query.lock is not None:
        held = length(query.core.arena.between(query.position, query.lock.position))
        farthest = held * (1 - BETTER)
    may_skip = query.traits.needs_sight or query.can_reach or line_of_fire.matters(query)
    return Candidates(query, farthest, not may_skip)


class ByPriority(Ranking):
    """A tie goes to the missile's present lock, and then to the nearest."""

    def __init__(self, query: LockQuery) -> None:
        candidates = Candidates(query)
        self._heap: list[tuple[float, int, TargetState]] = []
        while (target := candidates.next()) is not None:
            value = _merit(query, target, candidates.distance)
            if target is query.lock:
                self._heap.append((-value * (1 + copysign(BETTER, value)), -1, target))
            else:
                self._heap.append((-value, len(self._heap), target))
        heapify(self._heap)

    def next(self) -> TargetState | None:
        return heappop(self._heap)[2] if self._heap else None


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
