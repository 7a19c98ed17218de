"""Targets' lives: made or tracked, hurt, killed, removed and respawned."""

from __future__ import annotations

import heapq
import math
import random
from typing import TYPE_CHECKING

import numpy as np
import pymunk
from pymunk import Vec2d

from .. import _checks as checks
from ..events import Destroyed, Explosion, Respawned
from ..specs.missile import EXPLOSION_RADIUS
from ..specs.motion import Flee, Follow
from ..specs.target import TargetSpec
from . import motion
from .arena import as_vec
from .marks import MISSILE, TARGET
from .target import Target

if TYPE_CHECKING:
    from .missile import Missile
    from .state import Sim

MOST_TARGETS = 50_000
_DEATH_SCALE = 1.5
_PLACES_TRIED = 24  # in one step
_SAFE_GAP = 30.0  # px from missiles that a respawn prefers


class Lives:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self.random = random.Random(f"targets {sim.seed}")
        self.living: dict[Target, None] = {}  # without flares and missiles
        self.by_body: dict[pymunk.Body, Target] = {}  # alive, or to be again
        self.movers: dict[Target, motion.Mover] = {}
        self._respawns: list[tuple[float, int, Target]] = []
        self._made = 0

    def add(self, position: complex, velocity: complex, spec: TargetSpec, kind: int) -> Target:
        self._check_room()
        body = motion.body_for(spec)
        body.position, body.velocity = as_vec(self._sim.arena.inside(position)), as_vec(velocity)
        return self._begin(self._enrol(spec, body, self._shape(body, spec, kind), kind))

    def track(self, body: pymunk.Body, spec: TargetSpec) -> Target:
        self._check_room()
        # A body that the game adds from a collision handler only enters when that step ends.
        if body.space is not self._sim.space and not (body.space is None and self._sim.busy):
            raise ValueError("body is not in this world's Space: call space.add(body, ...) first.")
        if body in self.by_body or body in self._sim.hangar.by_body:
            raise ValueError("body is already a target or a missile here: world.find(body) has it.")
        if spec.motion is not None:
            raise ValueError("spec.motion must be None for a tracked body: the game moves that.")
        checks.point("body.position", body.position)
        return self._begin(self._enrol(spec, body, None, TARGET))

    def add_hull(self, missile: Missile) -> Target:
        """The target that lets a missile be shot down."""
        spec, body = missile.spec, missile.body
        hull = TargetSpec(radius=spec.radius, health=spec.health or 1, team=spec.team)
        target = self._enrol(hull, body, self._shape(body, hull, MISSILE), MISSILE)
        target._missile = missile
        return self._begin(target)

    def damage(self, target: Target, amount: float, missile: Missile | None) -> None:
        if target._slot and amount:
            target._health -= amount
            # Ten blows of 0.1 must kill, whatever the rounding.
            if target._health <= amount * 1e-9:
                self.kill(target, missile)

    def kill(self, target: Target, missile: Missile | None) -> None:
        if not target._slot:
            return
        sim, respawn = self._sim, target.spec.respawn
        target._health = 0.0
        self._end(target)
        radius = _DEATH_SCALE * (EXPLOSION_RADIUS if missile is None else missile._explosion_radius)
        if target._missile is not None:
            radius = target._missile.spec.explosion_radius
        point = as_vec(complex(sim.marks.position[sim.marks.ended[-1]]))
        sim.emit(Destroyed(target, missile, time=sim.time))
        sim.emit(Explosion(point, radius, time=sim.time))
        if respawn is None:
            self.remove(target)
        else:
            heapq.heappush(self._respawns, (sim.time + respawn.delay, target.serial, target))

    def remove(self, target: Target) -> None:
        if target._slot:
            self._end(target)
        if self.by_body.get(target.body) is target:
            del self.by_body[target.body]
        if target._missile is not None and target._missile.alive:
            self._sim.hangar.retire(target._missile)

    def respawn_due(self) -> None:
        sim, waiting = self._sim, []
        while self._respawns and sim.is_due(self._respawns[0][0]):
            entry = heapq.heappop(self._respawns)
            target = entry[2]
            if target._shape is None and target.body.space is not sim.space:
                self.remove(target)
            if self.by_body.get(target.body) is target and not self._respawn(target):
                waiting.append(entry)
        for entry in waiting:
            heapq.heappush(self._respawns, entry)

    def close(self) -> None:
        for target in list(self.by_body.values()):
            self.remove(target)
        self._respawns.clear()

    def _check_room(self) -> None:
        if len(self.by_body) >= MOST_TARGETS:
            raise ValueError(f"A world holds at most {MOST_TARGETS:,} targets: remove some first.")

    def _shape(self, body: pymunk.Body, spec: TargetSpec, kind: int) -> pymunk.Shape:
        shape = pymunk.Circle(body, spec.radius)
        shape.sensor = kind != TARGET
        shape.elasticity = 0 if isinstance(spec.motion, Follow | Flee) else 1
        # The library's targets pass through each other, so that each keeps to its own motion.
        shape.filter = pymunk.ShapeFilter(group=self._sim.handler.collision_type + 2**31)
        return shape

    def _enrol(
        self, spec: TargetSpec, body: pymunk.Body, shape: pymunk.Shape | None, kind: int
    ) -> Target:
        self.by_body[body] = target = Target(self._sim, spec, body, shape, kind, self._made)
        self._made += 1
        return target

    def _begin(self, target: Target) -> Target:
        sim, missile = self._sim, target._missile
        team, owner = sim.team_number(target.spec.team), missile._start.owner if missile else 0
        target._slot = sim.marks.add(target, target._kind, target.body, team, owner)
        target._health = target.spec.health
        if target._kind == TARGET:
            self.living[target] = None
        if target._shape is not None:
            sim.add(target.body)
        if target.spec.motion is not None:
            self.movers[target] = motion.start(sim, target)
        return target

    def _end(self, target: Target) -> None:
        sim, slot = self._sim, target._slot
        place = complex(*target.body.local_to_world(as_vec(complex(sim.marks.offset[slot]))))
        if math.isfinite(abs(place)):
            sim.marks.position[slot] = sim.arena.inside(place)
        sim.marks.end(slot, target.body)
        target._slot = 0
        self.living.pop(target, None)
        self.movers.pop(target, None)
        if target._shape is not None:
            sim.remove(target.body)

    def _respawn(self, target: Target) -> bool:
        place = self._free_place(target)
        if place is None:
            return False
        body = target.body
        body.position = place
        if target._shape is None:
            self._sim.space.reindex_shapes_for_body(body)
        else:
            body.velocity = target._first_velocity
        self._begin(target)
        self._sim.emit(Respawned(target, time=self._sim.time))
        return True

    def _free_place(self, target: Target) -> Vec2d | None:
        sim, body, respawn = self._sim, target.body, target.spec.respawn
        centre, radius = Vec2d.zero(), target.spec.radius
        if target._shape is None and body.shapes:
            box = None
            for shape in body.shapes:
                box = shape.cache_bb() if box is None else box.merge(shape.cache_bb())
            if box is not None:
                centre = box.center() - body.position
                radius = math.hypot(box.right - box.left, box.top - box.bottom) / 2
        if respawn is None or respawn.area is None:
            return target._home if self._is_free(target._home + centre, radius, body) else None
        left, top, right, bottom = respawn.area
        risky = None
        for _ in range(_PLACES_TRIED):
            x, y = self.random.uniform(left, right), self.random.uniform(top, bottom)
            place = sim.arena.inside(complex(x, y))
            if self._is_free(as_vec(place), radius, body):
                gaps = np.abs(sim.arena.shortest(sim.fleet.position - place))
                if gaps.min(initial=math.inf) > radius + _SAFE_GAP:
                    return as_vec(place) - centre
                risky = as_vec(place) - centre
        return risky

    def _is_free(self, place: Vec2d, radius: float, body: pymunk.Body) -> bool:
        size = self._sim.arena.size or 0j
        copies = {(x * size.real, y * size.imag) for x in (-1, 0, 1) for y in (-1, 0, 1)}
        return not any(
            not found.shape.sensor and found.shape.body is not body
            for shift in copies
            # Resting against a floor, within pymunk's own slop, still counts as free.
            for found in self._sim.space.point_query(
                place + shift, radius - 0.1, pymunk.ShapeFilter()
            )
        )
