"""Picks a target: the best one in the open, or the one that the game's function scores highest."""

from math import inf, isnan
from typing import Any, Final

from ... import _checks as checks
from ..._vec import length
from ...steering.custom import RuleError, name_of
from ..core import Core
from ..state.launcher import LauncherState
from ..state.target import FLARE, Lockable, TargetState
from .candidates import Candidates, LockQuery, Ranking
from .line_of_fire import BLOCKED, OPEN, obstruction
from .priorities import Order, order_for
from .rankings import BETTER, ByPriority, Claims, LeastClaimed, nearest_first
from .walled_off import Reach

# A pick that is made again in every step tests only a few lines of fire. Otherwise a level full of
# turrets and hidden targets would cost the product of their numbers.
_MOST_TESTS: Final = 8  # of the best targets
_MOST_GLANCES: Final = 4  # at other targets
_MOST_LOOKED_AT: Final = 32  # to find those among allies, and targets that are out of range


def has_a_score(query: LockQuery, target: TargetState) -> bool:
    """False if the game's scoring function passes this target over."""
    return query.traits.score is None or _ask_for_scores(query, [target]) is not None


def _best_scored(query: LockQuery) -> Lockable | None:
    candidates, visible = Candidates(query), []
    while (target := candidates.next()) is not None:
        if query.can_pick(target):
            visible.append((target.serial, target))
    targets = [target for _, target in sorted(visible)]
    return _ask_for_scores(query, targets) if targets else None


def _ask_for_scores(query: LockQuery, targets: list[TargetState]) -> Lockable | None:
    """If the game's function fails, the missile keeps its lock, and the step raises the error."""
    found: Lockable | None = query.core.outbox.call_or(
        query.lock, _best_score, query.traits.score, query.handle(), targets, query.lock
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
            value += BETTER * abs(value)
        if value > best_value:
            found, best_value = target, value
    return found


class Chooser:
    """Picks for the missiles or the launchers of one step."""

    def __init__(self, core: Core) -> None:
        self.obstruction = OPEN  # of the latest pick; see `line_of_fire`
        self._core = core
        self._claims: Claims | None = None
        self._least_claimed: LeastClaimed | None = None
        self._has_read_level = False
        self._all_targets: list[TargetState] = []
        self._orders: dict[str, Order] = {}  # by priority

    def best(self, query: LockQuery) -> Lockable | None:
        """It ignores routes, and takes "spread" for "nearest"."""
        if query.traits.score is None:
            has_priority = query.traits.priority != ""
            ranking = (
                ByPriority(query, self._order(query)) if has_priority else nearest_first(query)
            )
            return self._least_obstructed(query, ranking)
        found = _best_scored(query)
        self.obstruction = obstruction(query, found) if found and query.launcher else OPEN
        return found

    def pick(self, query: LockQuery, takes_any: bool) -> Lockable | None:
        """With `navigate` it skips targets that are walled off, unless `takes_any` and all are."""
        if not query.traits.navigate:
            return self._pick(query)
        reach = Reach(self._core, query, self._has_read_level)
        query.can_reach = reach.allows
        found, query.can_reach = self._pick(query), None
        self._has_read_level = reach.has_read_level
        if found is None and takes_any and reach.has_refused:
            return self._pick(query)
        return found

    def _order(self, query: LockQuery) -> Order:
        if query.traits.priority not in self._orders:
            self._orders[query.traits.priority] = order_for(query)
        return self._orders[query.traits.priority]

    def _merit(self, query: LockQuery, target: TargetState) -> tuple[float, float]:
        """The higher, the better."""
        distance = length(query.offset_to(target))
        return self._order(query).score(query, target) if query.traits.priority else 0.0, -distance

    def _pick(self, query: LockQuery) -> Lockable | None:
        if not query.traits.spreads:
            return self.best(query)
        claims = self._claims = self._claims or Claims(self._core)
        ranking = self._least_claimed
        if ranking is None or not _have_same_choices(ranking.query, query):
            ranking = self._least_claimed = LeastClaimed(query, claims)
        found = self._least_obstructed(query, ranking)
        claims.add(found, query.traits.damage)
        ranking.put_back(claims)
        return found

    def _least_obstructed(self, query: LockQuery, ranking: Ranking) -> TargetState | None:
        """The best of the targets that have the least in their way."""
        tests_left = _MOST_TESTS if query.launcher or query.lock else len(self._core.targets)
        found: TargetState | None = None
        self.obstruction = BLOCKED + 1
        while tests_left and self.obstruction != OPEN:
            target = ranking.next()
            if target is None:
                break
            if query.can_pick(target):
                tests_left, in_the_way = tests_left - 1, obstruction(query, target)
                if in_the_way < self.obstruction:
                    found, self.obstruction = target, in_the_way
        if found is None or self.obstruction == OPEN:
            return found
        if query.lock is not None:
            return None if obstruction(query, query.lock) < self.obstruction else found
        if query.launcher is not None and not tests_left:
            return self._glance_round(query, query.launcher, found)
        return found

    def _glance_round(
        self, query: LockQuery, launcher: LauncherState, found: TargetState
    ) -> TargetState:
        """A launcher whose best targets are all hidden tests a few of the others in each step.

        The one that it has sighted is always among them, so in time it settles on the best.
        """
        targets = self._all_targets = self._all_targets or list(self._core.targets.values())
        others = [launcher.sighted] if isinstance(launcher.sighted, TargetState) else []
        others = [each for each in others if each is not found and _is_allowed(query, each)]
        for _ in range(min(_MOST_LOOKED_AT, len(targets))):
            launcher.next_glance = (launcher.next_glance + 1) % len(targets)
            if _is_allowed(query, targets[launcher.next_glance]):
                others.append(targets[launcher.next_glance])
            if len(others) >= _MOST_GLANCES:
                break
        for target in others:
            in_the_way = obstruction(query, target) if query.can_pick(target) else BLOCKED + 1
            is_tied = in_the_way == self.obstruction
            is_better = is_tied and self._merit(query, target) > self._merit(query, found)
            if in_the_way < self.obstruction or is_better:
                found, self.obstruction = target, in_the_way
        return found


def _is_allowed(query: LockQuery, target: TargetState) -> bool:
    return target.kind != FLARE and query.allows(target)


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
