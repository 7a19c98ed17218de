"""Moves all that the library owns, for a game that scrolls by moving every rect."""

import copy

import pymunk

from ..._vec import Vec, add
from ..awareness import locks
from ..core import Core
from ..physics import target_bodies
from ..physics.raw import properties
from ..state.target import POINT, Lockable, TargetState


def shift(core: Core, offset: Vec) -> None:
    core.flush()
    for body in core.walls.own_bodies():
        _move_wall(core, body, core.arena.inside(add(properties.position_of(body), offset)))
    scroll = add(core.scroll, offset)
    set_scroll(core, core.arena.inside(scroll))
    for missile in core.missiles.values():
        _move(core, missile.body, offset)
        missile.home, missile.lock = add(missile.home, offset), _moved_lock(missile.lock, offset)
        missile.route = tuple([(x + offset[0], y + offset[1], gap) for x, y, gap in missile.route])
        if missile.anchor is not None:
            missile.anchor = add(missile.anchor, offset)
    for target in core.targets.values():
        if target.shape is not None:
            _move(core, target.body, offset)
        if target.source is not target.key() or core.walls.has(target.source):
            _move_memory(target, offset)
    for launcher in core.launchers.values():
        if launcher.mount is None:
            launcher.place = add(launcher.place, offset)
        launcher.change_locks(lambda lock: _moved_lock(lock, offset))
    core.bursts = [copy.copy(burst) for burst in core.bursts]  # a save may share them
    for burst in core.bursts:
        burst.point = add(burst.point, offset)
        burst.missile_centre = add(burst.missile_centre, offset)
    core.sprites.shift(offset, core.scroll != scroll)


def set_scroll(core: Core, scroll: Vec) -> None:
    """The boxes of the level share a body, which lies at this place. Routes count from it."""
    core.scroll = core.planner.level.scroll = scroll
    if properties.position_of(core.walls.box_body) != scroll:
        _move_wall(core, core.walls.box_body, scroll)


def _move_wall(core: Core, body: pymunk.Body, place: Vec) -> None:
    """Its state is moved too, so that the next step does not take the level for a new one."""
    target_bodies.move_to(body, place)
    state = core.bodies.state_of.get(body)
    if state is not None:
        state.position = place
    core.colliders.scenery_version += core.arena.wraps


def _move(core: Core, body: pymunk.Body, offset: Vec) -> None:
    target_bodies.move_to(body, core.arena.inside(add(properties.position_of(body), offset)))
    state = core.bodies.state_of.get(body)
    if state is not None:
        state.start = add(state.start, offset)  # so that it is still drawn along its last move


def _move_memory(target: TargetState, offset: Vec) -> None:
    target.scrolled, target.seen_at = add(target.scrolled, offset), add(target.seen_at, offset)
    target.last_position = add(target.last_position, offset)
    target.drop_point = add(target.drop_point, offset)


def _moved_lock(lock: Lockable | None, offset: Vec) -> Lockable | None:
    is_point = lock is not None and lock.kind == POINT
    return locks.point_at(add(lock.position, offset)) if lock is not None and is_point else lock
