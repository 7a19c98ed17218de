"""Brings dead targets back, each at a seeded random place that is free."""

from math import inf
from typing import Final

import pymunk

from ..._vec import ZERO, Vec, add, subtract
from ..core import Core
from ..geometry.arena import Box, shifted
from ..geometry.grid import Entry, Grid
from ..physics import target_bodies
from ..physics.raw import properties
from ..state.target import TargetState
from . import lives

_TRIES: Final = 8  # places, for one target in one step
_SAFE: Final = 1.625  # times its radius from every missile that a place should be, if any is


class _Comeback:
    """A target that is due, a circle round it, and the places to try that circle at."""

    def __init__(self, target: TargetState) -> None:
        self.target = target
        is_round = isinstance(target.shape or target.stand_in, pymunk.Circle)
        self.has_own_shapes = not is_round and bool(target.body.shapes)
        self.centre, self.radius = ZERO, target.spec.radius
        if self.has_own_shapes:
            self.centre, self.radius = target_bodies.circle_round(target.exposed_body())
        self.places: list[Entry] = []


def due_now(core: Core) -> list[TargetState]:
    """The targets whose delays are over, longest waiting first."""
    if not core.is_due(core.next_respawn):
        return []
    dead = sorted([(t.due, t.serial, t) for t in core.targets.values() if not t.alive])
    core.next_respawn = dead[0][0] if dead else inf
    return [each[2] for each in dead if core.is_due(each[0])]


def revive(core: Core, targets: list[TargetState], missile_places: list[Vec]) -> None:
    """A target that finds no free place tries again in the next step."""
    comebacks = []
    for target in targets:
        if target.shape is None and not target.is_in_world(core.space):
            lives.remove(core, target)
        elif target.part is not None and not target.removed:  # it has not left its place
            lives.begin_life(core, target)
            core.emit("Respawned", target.handle)
        elif not target.removed:
            comebacks.append(_Comeback(target))
    if not comebacks:
        return
    _draw_places(core, comebacks)
    grid = Grid(core.arena, [place for each in comebacks for place in each.places])
    risky = {place for each in missile_places for place in grid.holding(each)}
    for comeback in comebacks:
        safe_first = [place for place in comeback.places if place not in risky]
        safe_first += [place for place in comeback.places if place in risky]
        for place in safe_first:
            if _is_free(core, comeback, place.centre):
                _respawn(core, comeback, place.centre)
                break
        else:
            comeback.target.due = core.time


def _respawn(core: Core, comeback: _Comeback, place: Vec) -> None:
    target = comeback.target
    target_bodies.move_to(target.body, subtract(place, comeback.centre))
    target.respawn_at(place)
    if target.shape is not None:
        properties.set_velocity(target.body, target.first_velocity)
        properties.set_force(target.body, ZERO, 0.0)
    lives.begin_life(core, target)
    core.emit("Respawned", target.handle)


def _draw_places(core: Core, comebacks: list[_Comeback]) -> None:
    draw = core.random["targets"].random
    across = [[draw() for _ in range(_TRIES)] for _ in comebacks]
    for index, comeback in enumerate(comebacks):
        left, top, right, bottom = _area_of(comeback)
        for share in across[index]:
            place = left + (right - left) * share, top + (bottom - top) * draw()
            comeback.places.append(Entry(None, core.arena.inside(place), comeback.radius * _SAFE))


def _area_of(comeback: _Comeback) -> Box:
    respawn = comeback.target.spec.respawn
    if respawn is not None and respawn.area is not None:
        return shifted(respawn.area, comeback.target.scrolled)
    x, y = add(add(comeback.target.home, comeback.target.scrolled), comeback.centre)
    return x, y, x, y


def _is_free(core: Core, comeback: _Comeback, place: Vec) -> bool:
    space, body, radius = core.space, comeback.target.body, comeback.radius
    if not comeback.target.can_be_moved():
        return True
    if comeback.has_own_shapes:
        return target_bodies.body_fits(space, body, subtract(place, comeback.centre), radius)
    width, height = core.arena.size
    for shift in core.arena.shifts((0.0, 0.0, width, height), (0.0, 0.0, width, height)):
        if not target_bodies.circle_is_free(space, body, add(place, shift), radius):
            return False
    return True
