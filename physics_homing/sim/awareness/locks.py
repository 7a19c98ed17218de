"""Sets a missile's lock, and tells the game of it."""

from typing import Any

import pymunk

from ... import _checks as checks
from ..._vec import Vec
from ...specs.motion import Marker
from ..core import Core
from ..physics.raw import properties
from ..physics.sweeping.colliders import fit_to_part
from ..state.missile import MissileState
from ..state.outbox import EventName
from ..state.target import BODY, GONE, MARKER, NO_BODY, POINT, SHAPE, Lockable

Change = tuple[MissileState, Lockable]  # a missile, and its new lock


def point_at(place: Vec) -> Lockable:
    return Lockable(POINT, pymunk.Vec2d(place[0], place[1]), NO_BODY, place)


def gone(handle: Any) -> Lockable:
    """A lock on it is lost in the next step, in the usual way."""
    thing = Lockable(GONE, handle, NO_BODY, (handle.position[0], handle.position[1]))
    thing.alive = False
    return thing


def lockable_for(core: Core, thing: Any) -> Lockable | None:
    """For None, a point, a body, a shape, a marker, or the handle of something that is gone."""
    if thing is None:
        return None
    if isinstance(thing, tuple):
        return point_at(thing)
    found = core.lockables.get(thing)
    if found is None:
        if not isinstance(thing, Marker | pymunk.Body | pymunk.Shape):
            return gone(thing)
        core.add_lockable(thing, found := new_chased(thing))
        core.chased[found] = None
        if isinstance(thing, pymunk.Body):
            core.bodies.changed[thing] = None
    if found.kind == SHAPE:
        whole = core.target_of(found.body)  # a weak point hides when its target dies or hides
        found.hidden = whole is not None and (whole.hidden or not whole.alive)
    return found


def new_chased(thing: Marker | pymunk.Body | pymunk.Shape) -> Lockable:
    if isinstance(thing, Marker):
        return Lockable(MARKER, thing, NO_BODY, checks.pair_in("Marker.position", thing))
    if isinstance(thing, pymunk.Body):
        return Lockable(BODY, thing, thing, properties.position_of(thing))
    body = thing.body or NO_BODY
    part = Lockable(SHAPE, thing, body, properties.position_of(body))
    fit_to_part(part, thing)
    return part


def forget_unfollowed(core: Core) -> None:
    """Drop the markers, bodies and shapes that no missile or launcher follows any more."""
    if not core.chased:
        return
    followed = {missile.lock for missile in core.missiles.values()}
    for launcher in core.launchers.values():
        followed.update([launcher.aim, launcher.target, launcher.sighted, launcher.locking])
        followed.update(launcher.salvo_targets)
    for chased in [each for each in core.chased if each not in followed]:
        del core.chased[chased]
        core.remove_lockable(chased.handle)
        if chased.kind == BODY:
            core.bodies.changed[chased.handle] = None


def is_locked_on(missile: MissileState, thing: Lockable) -> bool:
    """Whether its lock is this, or a weak point of this."""
    lock = missile.lock
    if lock is None or lock.kind != SHAPE:
        return lock is thing
    return lock.body is thing.body and thing.part is None


def announce(core: Core, kind: EventName, missile: MissileState) -> None:
    """Send "Locked" or "LockLost" for the missile's lock. A point or a marker has no event."""
    lock = missile.lock
    if lock is not None and lock.kind != POINT and lock.kind != MARKER:
        core.emit(kind, missile.handle, lock.handle)


def give(core: Core, missile: MissileState, lock: Lockable | None) -> None:
    """Set a lock that was not the missile's own choice. With None, it chooses again."""
    old = missile.lock
    is_new = lock is not old and not (old and lock and old.kind == POINT and lock.kind == POINT)
    if is_new:
        announce(core, "LockLost", missile)
        missile.begin_chase()
    missile.lock, missile.seeks = lock, missile.traits.seeks
    missile.was_given_lock, missile.explodes_on_arrival = lock is not None, False
    missile.is_blind = missile.is_blind and lock is None
    if lock is not None and (lock.hidden or not lock.alive):
        core.has_broken_locks = True
    if is_new:
        announce(core, "Locked", missile)


def switch(core: Core, changes: list[Change]) -> None:
    """Move missiles to new locks. All the "LockLost" events come before the "Locked" ones."""
    changes = [each for each in changes if each[0].end is None and each[0].lock is not each[1]]
    for missile, _ in changes:
        announce(core, "LockLost", missile)
    for missile, lock in changes:
        missile.lock = lock
        missile.begin_chase()
        announce(core, "Locked", missile)
