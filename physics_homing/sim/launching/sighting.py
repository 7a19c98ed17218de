"""Which target a launcher turns to, how long it keeps that target, and its timed lock."""

from math import inf, pi, tau
from typing import Final

from ..._vec import Vec, add_scaled, angle_of, clamp, from_angle, length, unrotated
from ..core import Core
from ..state.launcher import LauncherState
from ..state.target import Lockable, TargetState
from ..targeting import choice
from ..targeting.candidates import LockQuery, query_for_shot
from .aiming import pose_of

_MUCH_NEARER: Final = 0.5  # of the distance; such a target is worth the shots that a swing costs


def if_seen(thing: Lockable | None) -> Lockable | None:
    return thing if thing is not None and thing.can_be_followed() else None


def choose(core: Core, launcher: LauncherState) -> None:
    """Set `sighted`."""
    given = if_seen(launcher.aim) or if_seen(launcher.target)
    sighted = given or if_seen(launcher.locking) or _own_pick(core, launcher)
    if sighted is not launcher.sighted:
        launcher.sighted, launcher.keeps_until = sighted, _deadline(core, launcher)


def keeps_targets(launcher: LauncherState) -> bool:
    """Such a turret could swing between two targets and never fire at either."""
    spec = launcher.spec
    return spec.automatic and bool(spec.turn_rate) and spec.aim_tolerance is not None


def pick_from_muzzle(core: Core, launcher: LauncherState) -> Lockable | None:
    """What a missile would lock on if it were fired now."""
    return choice.best(core, _query(core, launcher, True))


def update_lock(core: Core, launcher: LauncherState) -> None:
    """For `lock_time`. A given target need only be in sight."""
    found: Lockable | None = None
    if launcher.spec.lock_time:
        query, given = _query(core, launcher, True), launcher.target
        if given is not None:
            found = given if given.can_be_followed() and query.can_see(core, given) else None
        elif _can_keep(core, query, launcher.locking):
            found = launcher.locking
        else:
            found = choice.best(core, query)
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


def _own_pick(core: Core, launcher: LauncherState) -> Lockable | None:
    query, held = _query(core, launcher, False), launcher.sighted
    if held is None or not keeps_targets(launcher) or not _can_keep(core, query, held):
        return choice.best(core, query)
    if launcher.salvo or not core.is_due(launcher.keeps_until):
        return held
    best = choice.best(core, query)
    has_fired = launcher.keeps_until == -inf
    if has_fired and best is not None and not _is_worth_a_swing(core, launcher, held, best):
        return held
    return best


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


def _can_keep(core: Core, query: LockQuery, held: Lockable | None) -> bool:
    if not isinstance(held, TargetState):
        return False
    query.lock = held
    allowed = query.allows(held, core.arena.between(query.position, held.position))
    query.lock = None
    return allowed and query.can_see(core, held) and choice.has_a_score(core, query, held)


def _query(core: Core, launcher: LauncherState, from_muzzle: bool) -> LockQuery:
    """The cones apply from the muzzle only, since the barrel may turn to any target in its arc."""
    pivot, angle = pose_of(launcher)
    eye: Vec = add_scaled(pivot, from_angle(angle), launcher.spec.barrel) if from_muzzle else pivot
    query = query_for_shot(core, launcher.traits, (eye, angle), launcher.mount, from_muzzle)
    query.draw = -(launcher.number << 32 | launcher.salvos_fired)
    if launcher.spec.arc is not None:
        query.limit_to_arc(pivot, angle - launcher.angle + launcher.rest_angle, launcher.spec.arc)
    return query
