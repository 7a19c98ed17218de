"""Gains, reviews and loses the locks of the missiles in flight."""

from ..._vec import dot, length
from ..awareness import locks
from ..core import Core
from ..hits import explosions
from ..physics.raw import bookkeeping
from ..routes import plans
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from .candidates import LockQuery, is_in_bounds, query_for
from .choice import Chooser


def update(core: Core, missiles: list[MissileState]) -> None:
    held: list[MissileState] = []  # those with a lock that they may lose or swap
    seeking: list[MissileState] = []
    if core.bounds is not None:
        _lose(core, [missile for missile in missiles if _pick_is_out_of_bounds(core, missile)])
    for missile in missiles:
        if missile.lock is None:
            seeking.append(missile)
        elif missile.traits.reviews_locks:
            held.append(missile)
            seeking.append(missile)
    if held:
        _review(core, held)
    if not seeking:
        return
    chooser = Chooser(core)
    picks: list[locks.Change] = []
    for missile in seeking:
        if missile.lock is None and missile.seeks and missile.end is None:
            target = _pick(core, chooser, missile) if core.is_burning(missile) else None
            if target is not None:
                picks.append((missile, target))
    locks.switch(core, picks)


def pick_again(core: Core, missiles: list[MissileState]) -> None:
    """No route leads to these missiles' targets. Each takes another, if there is one."""
    if not missiles:
        return
    chooser = Chooser(core)
    picks: list[locks.Change] = []
    for missile in missiles:
        is_own_pick = missile.seeks and not (missile.was_given_lock or missile.is_going_home())
        if is_own_pick and core.is_burning(missile):
            query = query_for(core, missile)
            query.lock = None
            picks += [(missile, target) for target in [chooser.pick(query, False)] if target]
    locks.switch(core, picks)


def _pick(core: Core, chooser: Chooser, missile: MissileState) -> Lockable | None:
    if not missile.traits.follows_owner:
        can_pick = bool(core.targets) and not missile.is_blind
        return chooser.pick(query_for(core, missile), True) if can_pick else None
    owner = missile.owner
    if owner is None or owner is bookkeeping.existing_static_body(core.space):
        return locks.point_at(missile.home)
    is_there = owner.space is core.space or core.target_of(owner) is not None
    home = locks.lockable_for(core, owner) if is_there else None
    return home if home is not None and home.alive else None


def drop_broken_locks(core: Core) -> None:
    """Break the locks on whatever has died, left or hidden."""
    while core.has_broken_locks:  # a detonation may end a missile that others follow
        core.has_broken_locks = False
        lost = []
        for missile in core.missiles.values():
            lock = missile.lock
            if lock is not None and (
                not lock.alive or (lock.hidden and not missile.is_going_home())
            ):
                lost.append(missile)
        _lose(core, lost)


def _pick_is_out_of_bounds(core: Core, missile: MissileState) -> bool:
    lock = missile.lock
    if not isinstance(lock, TargetState) or is_in_bounds(core, lock):
        return False
    return not (missile.was_given_lock or missile.is_going_home())


def _review(core: Core, missiles: list[MissileState]) -> None:
    """Drop the locks that have left their seekers' limits, and swap those that can be bettered."""
    chooser = Chooser(core)
    swaps: list[locks.Change] = []
    lost: list[MissileState] = []
    for missile in missiles:
        traits, lock = missile.traits, missile.lock
        if lock is None or missile.end is not None or missile.is_going_home():
            continue
        query, is_roving = query_for(core, missile), not (traits.sticky or missile.was_given_lock)
        if not _holds(core, missile, query, lock, is_roving):
            lost.append(missile)
        # Swapping a shared target for a better one would undo the sharing.
        elif is_roving and not traits.spreads and core.is_burning(missile):
            better = chooser.pick(query, False)
            if better is not None:
                swaps.append((missile, better))
            elif traits.score is not None:
                lost.append(missile)
    locks.switch(core, swaps)
    _lose(core, [missile for missile in lost if missile.end is None])


def _holds(
    core: Core, missile: MissileState, query: LockQuery, lock: Lockable, is_roving: bool
) -> bool:
    offset, holds = core.arena.between(missile.position, lock.position), True
    if missile.traits.has_keep_cone and not missile.explodes_on_arrival:
        holds = dot(offset, query.heading) >= query.keep_cone_cosine * length(offset)
    if holds and is_roving and isinstance(lock, TargetState):
        holds = query.allows(lock) and query.can_see(lock)
    # On its way round a wall, a missile cannot see or face its target.
    return holds or (missile.traits.navigate and plans.is_on_detour(core, missile, offset))


def _lose(core: Core, missiles: list[MissileState]) -> None:
    for missile in missiles:
        locks.announce(core, "LockLost", missile)
    detonating = []
    for missile in missiles:
        lock, on_lost = missile.lock, missile.traits.spec.seeker.on_lost
        missile.lock = None
        missile.forget_route()
        missile.was_given_lock = missile.explodes_on_arrival = on_lost == "last_place"
        if on_lost == "last_place" and lock is not None:
            missile.lock = locks.point_at(lock.last_position)
        elif on_lost == "straight":
            missile.seeks = False
        elif on_lost == "detonate":
            detonating.append(missile)
    for missile in detonating:
        if missile.end is None:
            explosions.detonate(core, missile)
