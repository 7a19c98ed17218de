"""Targets' lives: made or tracked, hurt, killed and removed."""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING

import pymunk

from .. import _checks as checks
from ..events import Destroyed, Explosion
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


class Lives:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self.random = random.Random(f"targets {sim.seed}")
        self.living: dict[Target, None] = {}  # without flares and missiles
        self.by_body: dict[pymunk.Body, Target] = {}  # alive, or to be again
        self.movers: dict[Target, motion.Mover] = {}
        self._made = 0

    def add(self, position: complex, velocity: complex, spec: TargetSpec, kind: int) -> Target:
        self._check_room()
        body = motion.body_for(spec)
        body.position, body.velocity = as_vec(self._sim.arena.inside(position)), as_vec(velocity)
        return self.begin(self._enrol(spec, body, self._shape(body, spec, kind), kind))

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
        return self.begin(self._enrol(spec, body, None, TARGET))

    def add_hull(self, missile: Missile) -> Target:
        """The target that lets a missile be shot down."""
        spec, body = missile.spec, missile.body
        hull = TargetSpec(radius=spec.radius, health=spec.health or 1, team=spec.team)
        target = self._enrol(hull, body, self._shape(body, hull, MISSILE), MISSILE)
        target._missile = missile
        return self.begin(target)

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
        target._health, slot = 0.0, target._slot
        self._end(target)
        radius = _DEATH_SCALE * (EXPLOSION_RADIUS if missile is None else missile._explosion_radius)
        if target._missile is not None:
            radius = target._missile.spec.explosion_radius
        point = as_vec(complex(sim.marks.position[slot]))
        sim.emit(Destroyed(target, missile, time=sim.time))
        sim.emit(Explosion(point, radius, time=sim.time))
        if respawn is None:
            self.remove(target)
        else:
            sim.respawns.schedule(target, respawn.delay)

    def remove(self, target: Target) -> None:
        if target._slot:
            self._end(target)
        if self.by_body.get(target.body) is target:
            del self.by_body[target.body]
        if target._missile is not None and target._missile.alive:
            self._sim.hangar.retire(target._missile)

    def close(self) -> None:
        for target in list(self.by_body.values()):
            self.remove(target)

    def _check_room(self) -> None:
        if len(self.by_body) >= MOST_TARGETS:
            raise ValueError(f"A world holds at most {MOST_TARGETS:,} targets: remove some first.")

    def _shape(self, body: pymunk.Body, spec: TargetSpec, kind: int) -> pymunk.Shape:
        shape = pymunk.Circle(body, spec.radius)
        shape.sensor = kind != TARGET
        shape.elasticity = 0 if isinstance(spec.motion, Follow | Flee) else 1
        # The library's targets pass through each other, so that each keeps to its own motion.
        handler = self._sim.handler
        shape.filter = pymunk.ShapeFilter(group=handler.collision_type + 2**31)
        if kind == MISSILE:
            shape.collision_type = handler.collision_type
            shape.filter = handler.filter._replace(group=shape.filter.group)
        return shape

    def _enrol(
        self, spec: TargetSpec, body: pymunk.Body, shape: pymunk.Shape | None, kind: int
    ) -> Target:
        self.by_body[body] = target = Target(self._sim, spec, body, shape, kind, self._made)
        self._made += 1
        return target

    def begin(self, target: Target) -> Target:
        sim, missile = self._sim, target._missile
        team, owner = sim.team_number(target.spec.team), missile._start.owner if missile else 0
        target._slot = sim.marks.add(target, target._kind, target.body, team, owner)
        target._health = target.spec.health
        if target._kind == TARGET:
            self.living[target] = None
        if target._shape is not None:
            sim.add(*(() if missile else (target.body,)), target._shape)
        if target.spec.motion is not None:
            self.movers[target] = motion.start(sim, target)
        return target

    def _end(self, target: Target) -> None:
        sim, slot = self._sim, target._slot
        place = complex(*target.body.local_to_world(as_vec(sim.marks.offset.item(slot))))
        if math.isfinite(abs(place)):
            sim.marks.position[slot] = sim.arena.inside(place)
        sim.marks.end(slot, target.body)
        target._slot = 0
        self.living.pop(target, None)
        self.movers.pop(target, None)
        if target._shape is not None:
            sim.remove(target.body)
