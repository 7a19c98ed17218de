"""Puts missiles into the world and takes them out."""

from __future__ import annotations

import cmath
import math
import random
from typing import TYPE_CHECKING, Any

import pymunk

from .. import _checks as checks
from ..specs.missile import DRIVES, MissileSpec
from .fleet import Start
from .missile import LastState, Missile
from .target import Target

if TYPE_CHECKING:
    from .state import Sim

MOST_MISSILES = 250_000
# A pymunk body refers to itself, so only a full garbage collection frees it: a dropped frame every
# second or two in a battle. Bodies that the game never asked for are used again instead.
_MOST_SPARES = 20_000
_Spare = tuple[pymunk.Body, int]  # with its id


class Hangar:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self._random = random.Random(f"launch {sim.seed}")
        self._spares: dict[str, list[_Spare]] = {drive: [] for drive in DRIVES}
        self.flying: dict[Missile, None] = {}
        self.by_body: dict[pymunk.Body, Missile] = {}
        self.fired = 0

    def fire(
        self, shots: list[tuple[complex, float]], spec: Any, target: Any, owner: Any
    ) -> list[Missile]:
        sim = self._sim
        checks.instance("spec", spec, MissileSpec)
        owner = self.body_of("owner", owner)
        sim.locks.check(target)
        if len(self.flying) + len(shots) > MOST_MISSILES:
            raise ValueError(
                f"A world holds at most {MOST_MISSILES:,} missiles, and {len(shots):,} more "
                "would pass that: fire fewer, or shorten their lifetime."
            )
        launch = spec.launch
        if launch.inherit and owner is not None:
            checks.point("owner.velocity", owner.velocity)
        lock, given, point = sim.locks.slot_for(target)
        pace = spec.speed if launch.speed is None else launch.speed
        team, owner_id = sim.team_number(spec.team), 0 if owner is None else owner.id
        # pymunk would check each new body's mass in the next step, in Python. The spec has done so.
        unchecked = sim.space._bodies_to_check
        missiles, spares = [], self._spares[spec.drive]
        for position, angle in shots:
            jitter = self._random.uniform(-launch.spread, launch.spread) if launch.spread else 0.0
            phase = self._random.uniform(0, math.tau) if spec.weave else 0.0
            drift = 0j
            if launch.inherit and owner is not None:
                drift = complex(*owner.velocity) * launch.inherit
            velocity = cmath.rect(pace, angle + jitter) + drift
            body, body_id = spares.pop() if spares else self._new_spare(spec)
            _pose(body, spec, sim.arena.inside(position), angle + jitter, velocity)
            start = Start(
                body_id, self.fired, owner_id, lock, given, team, pace, jitter, phase, point, drift
            )
            missile = Missile(sim, spec, body, owner, start)
            self.fired += 1
            self.flying[missile] = None
            self.by_body[body] = missile
            sim.fleet.pending.append(missile)
            sim.add(body)
            unchecked.discard(body)
            if spec.health is not None:
                missile._hull = sim.lives.add_hull(missile)
            if lock:
                sim.locks.announce(missile, lock)
            missiles.append(missile)
        return missiles

    def retire(self, missile: Missile, last: LastState | None = None) -> None:
        sim = self._sim
        if last is None:
            last = complex(*missile.position), missile.angle, complex(*missile.velocity)
        missile._last, missile._last_target = last, sim.locks.target_of(missile)
        missile._alive = False
        del self.flying[missile], self.by_body[missile._body]
        sim.fleet.spent.append(missile)
        if missile._lent:
            missile._pose_body()
        if missile._hull is not None:
            sim.lives.remove(missile._hull)
        sim.remove(missile._body)

    def reclaim(self, spent: list[Missile]) -> None:
        for missile in spent:
            spares = self._spares[missile._spec.drive]
            if not missile._lent and len(spares) < _MOST_SPARES:
                spares.append((missile._body, missile._start.body_id))
                missile._body = None

    def close(self) -> None:
        for missile in reversed(list(self.flying)):
            self.retire(missile)
        for spares in self._spares.values():
            spares.clear()

    @staticmethod
    def body_of(name: str, owner: Any) -> pymunk.Body | None:
        if owner is None or isinstance(owner, pymunk.Body):
            return owner
        if isinstance(owner, Target):
            return owner.body
        raise TypeError(f"{name} must be a pymunk.Body or a Target, not {checks.brief(owner)}.")

    @staticmethod
    def new_body(spec: MissileSpec) -> pymunk.Body:
        if spec.drive == "kinematic":
            return pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        return pymunk.Body(1, 1)

    def _new_spare(self, spec: MissileSpec) -> _Spare:
        body = self.new_body(spec)
        return body, body.id


def _pose(
    body: pymunk.Body, spec: MissileSpec, position: complex, angle: float, velocity: complex
) -> None:
    # Body's own __setattr__ is written in Python, and would double the cost of these.
    assign = object.__setattr__
    assign(body, "position", (position.real, position.imag))
    assign(body, "angle", angle)
    assign(body, "velocity", (velocity.real, velocity.imag))
    assign(body, "angular_velocity", 0)
    if spec.drive == "thrust":
        body.mass = spec.thrust.mass
        body.moment = spec.thrust.mass * spec.radius**2 / 2
        body.force, body.torque = (0, 0), 0
