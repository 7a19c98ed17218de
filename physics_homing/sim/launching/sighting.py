"""Which target a launcher turns to, how long it keeps that target, and its timed lock."""

from math import inf, pi, tau
from typing import Final

from ..._vec import Vec, add_scaled, angle_of, clamp, from_angle, length, unrotated
from ..core import Core
from ..state.launcher import LauncherState
from ..state.target import Lockable, TargetState
from ..targeting import line_of_fire
from ..targeting.candidates import LockQuery, query_for_shot
from ..targeting.choice import Chooser, has_a_score
from ..targeting.line_of_fire import BLOCKED, OPEN, obstruction
from .aiming import pose_of, team_of

_MUCH_NEARER: Final = 0.5  # of the distance; such a target is worth the shots that a swing costs


def if_seen(thing: Lockable | None) -> Lockable | None:
    return thing if thing is not None and thing.can_be_followed() else None


def choose(core: Core, launcher: LauncherState, chooser: Chooser) -> None:
    """Set `sighted` and `is_blocked`."""
    given = if_seen(launcher.aim) or if_seen(launcher.target)
    launcher.is_blocked = False
    sighted = given or if_seen(launcher.locking) or _own_pick(core, launcher, chooser)
    if sighted is not launcher.sighted:
        launcher.sighted, launcher.keeps_until = sighted, _deadline(core, launcher)


def keeps_targets(launcher: LauncherState) -> bool:
    """Such a turret could swing between two targets and never fire at either."""
    return launcher.spec.automatic and bool(launcher.spec.turn_rate)


def spares_allies(launcher: LauncherState) -> bool:
    return launcher.traits.friendly_fire and launcher.spec.automatic


def has_pick_from_muzzle(core: Core, launcher: LauncherState, chooser: Chooser) -> bool:
    """Whether a missile that was fired now would lock on something that it can hit."""
    found = chooser.best(_query(core, launcher, True))
    return found is not None and chooser.obstruction != BLOCKED


def has_ally_in_the_way(core: Core, launcher: LauncherState, target: Lockable) -> bool:
    if not spares_allies(launcher):
        return False
    return line_of_fire.has_ally_in_the_way(_query(core, launcher, False), target)


def update_lock(core: Core, launcher: LauncherState, chooser: Chooser) -> None:
    """For `lock_time`. A given target need only be in sight."""
    found: Lockable | None = None
    if launcher.spec.lock_time:
        query, given = _query(core, launcher, True), launcher.target
        if given is not None:
            found = given if given.can_be_followed() and query.can_see(given) else None
        else:
            held = launcher.locking if _can_keep(query, launcher.locking) else None
            found = _kept_or_best(query, chooser, held, True)
            launcher.is_blocked = chooser.obstruction == BLOCKED
    has_respawned = isinstance(found, TargetState) and found.life_began > launcher.lock_began
    if found is not launcher.locking or has_respawned:
        launcher.locking, launcher.lock_began = found, core.time


def lock_progress(core: Core, launcher: LauncherState) -> float:
    seconds = launcher.spec.lock_time
    if not seconds:
        return 0.0 if if_seen(launcher.sighted) is None else 1.0
    if if_seen(launcher.locking) is None or launcher.target not in (None, launcher.locking):
        return 0.0
    if core.is_due(launcher.lock_began + seconds):
        return 1.0
    return clamp((core.time - launcher.lock_began) / seconds, 0.0, 1.0)


def _own_pick(core: Core, launcher: LauncherState, chooser: Chooser) -> Lockable | None:
    query = _query(core, launcher, False)
    held = launcher.sighted if keeps_targets(launcher) else None
    held = held if _can_keep(query, held) else None
    is_committed = bool(launcher.salvo) or not core.is_due(launcher.keeps_until)
    found = _kept_or_best(query, chooser, held, is_committed)
    has_fired = launcher.keeps_until == -inf
    if has_fired and held is not None and found is not None and found is not held:
        is_as_clear = obstruction(query, held) == chooser.obstruction
        if is_as_clear and not _is_worth_a_swing(core, launcher, held, found):
            found = held
    launcher.is_blocked = chooser.obstruction == BLOCKED
    return found


def _kept_or_best(
    query: LockQuery, chooser: Chooser, held: Lockable | None, is_committed: bool
) -> Lockable | None:
    """A launcher that is committed to its target leaves it only for one that is less hidden."""
    if held is None or not is_committed:
        return chooser.best(query)
    in_the_way = obstruction(query, held)
    best = None if in_the_way == OPEN else chooser.best(query)
    if best is not None and chooser.obstruction < in_the_way:
        return best
    chooser.obstruction = in_the_way
    return held


def _deadline(core: Core, launcher: LauncherState) -> float:
    """A turret that has had time for a whole turn, and has not fired, cannot hit its target."""
    if not keeps_targets(launcher):
        return -inf
    return max(core.time, launcher.ready_at) + tau / (launcher.spec.turn_rate or pi)


def _is_worth_a_swing(core: Core, launcher: LauncherState, held: Lockable, new: Lockable) -> bool:
    """Distance is a weak reason to lose shots. Any other priority is the game's own wish."""
    traits, (pivot, barrel) = launcher.traits, pose_of(launcher)
    if traits.score is not None or traits.priority not in ("", "farthest"):
        return True
    way = core.arena.between(pivot, new.position)
    swing = abs(angle_of(unrotated(way, from_angle(barrel))))
    if swing <= (launcher.spec.turn_rate or 0.0) * launcher.spec.cooldown:
        return True
    first, second = length(way), length(core.arena.between(pivot, held.position))
    return min(first, second) < _MUCH_NEARER * max(first, second)


def _can_keep(query: LockQuery, held: Lockable | None) -> bool:
    if not isinstance(held, TargetState):
        return False
    query.lock = held
    allowed = query.allows(held)
    query.lock = None
    return allowed and query.can_see(held) and has_a_score(query, held)


def _query(core: Core, launcher: LauncherState, from_muzzle: bool) -> LockQuery:
    """The cones apply from the muzzle only, since the barrel may turn to any target in its arc."""
    pivot, angle = pose_of(launcher)
    place: Vec = (
        add_scaled(pivot, from_angle(angle), launcher.spec.barrel) if from_muzzle else pivot
    )
    team = team_of(core, launcher)
    query = query_for_shot(core, launcher.traits, (place, angle), launcher.mount, team, from_muzzle)
    query.launcher, query.spares_allies = launcher, spares_allies(launcher)
    query.draw = -(launcher.number << 32 | launcher.salvos_fired)
    if launcher.spec.arc is not None:
        query.limit_to_arc(pivot, angle - launcher.angle + launcher.rest_angle, launcher.spec.arc)
    return query
