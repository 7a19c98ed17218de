"""The ways to pick a target: the nearest, the least claimed, a priority, and the best score."""

from heapq import heapify, heappop, heappush
from math import copysign, inf, isinf, isnan
from typing import Any, Final

from ... import _checks as checks
from ..._vec import TINY, length
from ...steering.custom import RuleError, name_of
from ..core import Core
from ..state.target import FLARE, Lockable, TargetState
from . import priorities
from .candidates import Candidates, LockQuery
from .walled_off import Reach

_BETTER: Final = 0.2  # by this share, before a missile that is not sticky swaps; less would flicker


def best(core: Core, query: LockQuery) -> Lockable | None:
    """It takes "spread" for "nearest"."""
    if query.traits.score is not None:
        return _best_scored(core, query)
    return _first_in_priority(core, query) if query.traits.priority else _nearest(core, query)


def has_a_score(core: Core, query: LockQuery, target: TargetState) -> bool:
    """False if the game's scoring function passes this target over."""
    return query.traits.score is None or _ask_for_scores(core, query, [target]) is not None


def _nearest(core: Core, query: LockQuery) -> Lockable | None:
    """A missile that has a lock gets only a target that is clearly nearer."""
    limit = query.traits.range
    if query.lock is not None:
        held = length(core.arena.between(query.position, query.lock.position))
        limit = min(limit, held * (1 - _BETTER))
    candidates = Candidates(core, query, limit, not (query.traits.needs_sight or query.can_reach))
    while True:
        target = candidates.next()
        if target is None or query.can_pick(core, target):
            return target


def _first_in_priority(core: Core, query: LockQuery) -> Lockable | None:
    """A tie goes to its present lock, and then to the nearest."""
    candidates, priority = Candidates(core, query, query.traits.range), query.traits.priority
    ranked: list[tuple[float, int, TargetState]] = []
    while (target := candidates.next()) is not None:
        value = priorities.score(core, priority, target, candidates.distance, query.draw)
        if target is query.lock:
            ranked.append((-value * (1 + copysign(_BETTER, value)), -1, target))
        else:
            ranked.append((-value, len(ranked), target))
    heapify(ranked)
    while ranked:
        first = heappop(ranked)[2]
        if query.can_pick(core, first):
            return first
    return None


def _best_scored(core: Core, query: LockQuery) -> Lockable | None:
    candidates, visible = Candidates(core, query, query.traits.range), []
    while (target := candidates.next()) is not None:
        if query.can_pick(core, target):
            visible.append((target.serial, target))
    targets = [target for _, target in sorted(visible)]
    return _ask_for_scores(core, query, targets) if targets else None


def _ask_for_scores(core: Core, query: LockQuery, targets: list[TargetState]) -> Lockable | None:
    """If the game's function fails, the missile keeps its lock, and the step raises the error."""
    found: Lockable | None = core.outbox.call_or(
        query.lock, _best_score, query.traits.score, query.handle(core), targets, query.lock
    )
    return found


def _best_score(
    score: Any, missile: Any, targets: list[TargetState], held: Lockable | None
) -> TargetState | None:
    found: TargetState | None = None
    best_value = -inf
    for target in targets:
        try:
            answer = score(missile, target.handle)
            if answer is None:
                continue
            value: float = checks.real("its score", answer)
            if isnan(value):
                raise ValueError("its score must be a number or None, not NaN.")
        except Exception as error:
            raise RuleError(f"The targeting function {name_of(score)} failed: {error!r}") from error
        if target is held:
            value += _BETTER * abs(value)
        if value > best_value:
            found, best_value = target, value
    return found


class Chooser:
    """Picks for the missiles of one step. It keeps count of what "spread" has claimed."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._claims: dict[Lockable | None, float] | None = None  # the damage on its way to each
        self._most_health = 1.0  # an indestructible target counts as having this much
        self._last: LockQuery | None = None
        self._has_read_level = False
        self._queue: list[tuple[float, float, int, TargetState]] = []  # share, distance, serial

    def pick(self, query: LockQuery, takes_any: bool) -> Lockable | None:
        """With `navigate` it skips targets that are walled off, unless `takes_any` and all are."""
        if not query.traits.navigate:
            return self._pick(query)
        reach = Reach(self._core, query, self._has_read_level)
        query.can_reach = reach.allows
        found, query.can_reach = self._pick(query), None
        self._has_read_level = reach.has_read_level
        if found is None and takes_any and reach.has_refused:
            self._last = None
            return self._pick(query)
        return found

    def _pick(self, query: LockQuery) -> Lockable | None:
        return self._least_claimed(query) if query.traits.spreads else best(self._core, query)

    def _least_claimed(self, query: LockQuery) -> Lockable | None:
        """The target with the least share of its health claimed. The nearer wins a tie."""
        claims = self._count_claims() if self._claims is None else self._claims
        # A salvo that may pick the same targets shares its first missile's list of them.
        if self._last is None or not _have_same_choices(self._last, query):
            candidates, self._queue = Candidates(self._core, query, query.traits.range), []
            while (target := candidates.next()) is not None:
                share = claims.get(target, 0.0) / self._health_of(target)
                self._queue.append((share, candidates.distance, target.serial, target))
            heapify(self._queue)
        self._last = query
        while self._queue:
            _, distance, serial, least = heappop(self._queue)
            if query.can_pick(self._core, least):
                claims[least] = claims.get(least, 0.0) + max(query.traits.damage, TINY)
                share = claims[least] / self._health_of(least)
                heappush(self._queue, (share, distance, serial, least))
                return least
        return None

    def _health_of(self, target: TargetState) -> float:
        return self._most_health if isinf(target.health) else target.health

    def _count_claims(self) -> dict[Lockable | None, float]:
        """A missile that is gone claims nothing, and a harmless one claims a little."""
        claims: dict[Lockable | None, float] = {}
        for missile in self._core.missiles.values():
            if self._core.is_burning(missile):
                damage = max(missile.traits.damage, TINY)
                claims[missile.lock] = claims.get(missile.lock, 0.0) + damage
        healths = [
            target.health
            for target in self._core.targets.values()
            if target.kind != FLARE and target.can_be_followed() and not isinf(target.health)
        ]
        self._claims, self._most_health = claims, max(healths) if healths else 1.0
        return claims


def _have_same_choices(first: LockQuery, second: LockQuery) -> bool:
    for query in (first, second):
        has_pierced = query.missile is not None and query.missile.struck is not None
        if query.traits.has_limits or query.ignored or has_pierced:
            return False
    return (
        first.side == second.side
        and first.owner is second.owner
        and first.traits.filter == second.traits.filter
        and first.traits.hunts_targets == second.traits.hunts_targets
        and first.traits.hunts_missiles == second.traits.hunts_missiles
    )
