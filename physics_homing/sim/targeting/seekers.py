"""Gains, reviews and loses the locks of the missiles in flight."""

from ..._vec import dot, length
from ..core import Core
from ..hits import explosions
from ..physics import internals
from ..routes import plans
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from . import locks
from .candidates import LockQuery, query_for
from .choice import Chooser


def update(world: Core, missiles: list[MissileState]) -> None:
    held: list[MissileState] = []  # those with a lock that they may lose or swap
    seeking: list[MissileState] = []
    for missile in missiles:
        if missile.lock is None:
            seeking.append(missile)
        elif missile.tuning.reviews_locks:
            held.append(missile)
            seeking.append(missile)
    if held:
        _review(world, held)
    if not seeking:
        return
    chooser = Chooser(world)
    picks: list[locks.Change] = []
    for missile in seeking:
        if missile.lock is None and missile.seeks and missile.end is None:
            target = _pick(world, chooser, missile) if world.is_burning(missile) else None
            if target is not None:
                picks.append((missile, target))
    locks.switch(world, picks)


def pick_again(world: Core, missiles: list[MissileState]) -> None:
    """No route leads to these missiles' targets. Each takes another, if there is one."""
    chooser = Chooser(world)
    picks: list[locks.Change] = []
    for missile in missiles:
        is_own_pick = missile.seeks and not (missile.was_given_lock or missile.is_going_home())
        if is_own_pick and world.is_burning(missile):
            query = query_for(world, missile)
            query.lock = None
            picks += [(missile, target) for target in [chooser.pick(query, False)] if target]
    locks.switch(world, picks)


def _pick(world: Core, chooser: Chooser, missile: MissileState) -> Lockable | None:
    if not missile.tuning.follows_owner:
        can_pick = bool(world.targets) and not missile.is_blind
        return chooser.pick(query_for(world, missile), True) if can_pick else None
    owner = missile.owner
    if owner is None or owner is internals.existing_static_body(world.space):
        return locks.point_at(missile.home)
    home = locks.lockable_for(world, owner) if owner.space is world.space else None
    return home if home is not None and home.alive else None


def drop_broken_locks(world: Core) -> None:
    """Break the locks on whatever has died, left or hidden."""
    while world.has_broken_locks:  # a detonation may end a missile that others follow
        world.has_broken_locks = False
        lost = []
        for missile in world.missiles.values():
            lock = missile.lock
            if lock is not None and (
                not lock.alive or (lock.hidden and not missile.is_going_home())
            ):
                lost.append(missile)
        _lose(world, lost)


def _review(world: Core, missiles: list[MissileState]) -> None:
    """Drop the locks that have left their seekers' limits, and swap those that can be bettered."""
    chooser = Chooser(world)
    swaps: list[locks.Change] = []
    lost: list[MissileState] = []
    for missile in missiles:
        tuning, lock = missile.tuning, missile.lock
        if lock is None or missile.end is not None or missile.is_going_home():
            continue
        query, is_roving = query_for(world, missile), not (tuning.sticky or missile.was_given_lock)
        if not _holds(world, missile, query, lock, is_roving):
            lost.append(missile)
        # Swapping a shared target for a better one would undo the sharing.
        elif is_roving and not tuning.spreads and world.is_burning(missile):
            better = chooser.pick(query, False)
            if better is not None:
                swaps.append((missile, better))
            elif tuning.score is not None:
                lost.append(missile)
    locks.switch(world, swaps)
    _lose(world, [missile for missile in lost if missile.end is None])


def _holds(
    world: Core, missile: MissileState, query: LockQuery, lock: Lockable, is_roving: bool
) -> bool:
    offset, holds = world.arena.between(missile.position, lock.position), True
    if missile.tuning.has_keep_cone and not missile.explodes_on_arrival:
        holds = dot(offset, query.heading) >= query.keep_cone_cosine * length(offset)
    if holds and is_roving and isinstance(lock, TargetState):
        holds = query.allows(lock, offset) and query.can_see(world, lock)
    # On its way round a wall, a missile cannot see or face its target.
    return holds or (missile.tuning.navigate and plans.is_on_detour(world, missile, offset))


def _lose(world: Core, missiles: list[MissileState]) -> None:
    for missile in missiles:
        locks.announce(world, "LockLost", missile)
    detonating = []
    for missile in missiles:
        lock, on_lost = missile.lock, missile.tuning.spec.seeker.on_lost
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
            explosions.detonate(world, missile)
