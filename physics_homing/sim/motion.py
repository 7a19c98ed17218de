"""Moves the library's targets. A mover is a function that is called with `dt` before each step.

Movers that must respect walls use forces, which pymunk resolves against contacts. A velocity set
before each step would drive the body through them.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk

from .. import _checks as checks
from .._vectors import TINY, direction, unit
from ..specs.motion import Bounce, Circling, Drift, Flee, Follow, Waypoints
from ..specs.target import TargetSpec
from . import teams
from .arena import as_vec

if TYPE_CHECKING:
    from .state import Sim
    from .target import Target

Mover = Callable[[float], None]


def body_for(spec: TargetSpec) -> pymunk.Body:
    if isinstance(spec.motion, Drift | Bounce | Follow | Flee):
        return pymunk.Body(spec.mass, math.inf)
    return pymunk.Body(body_type=pymunk.Body.KINEMATIC)


def start(sim: Sim, target: Target) -> Mover:
    return _MOVERS[type(target.spec.motion)](sim, target, target.spec.motion)


def _drift(sim: Sim, target: Target, motion: Drift) -> Mover:
    body = target.body
    if motion.speed is not None:
        body.velocity = as_vec(cmath.rect(motion.speed, sim.lives.random.uniform(0, math.tau)))

    def move(dt: float) -> None:
        if any(gravity := sim.space.gravity):
            body.force -= gravity * body.mass * sim.substeps

    return move


def _bounce(sim: Sim, target: Target, motion: Bounce) -> Mover:
    body = target.body
    home, first_velocity = body.position, body.velocity
    was_falling = True

    def move(dt: float) -> None:
        nonlocal was_falling
        down, gravity = sim.space.gravity.normalized_and_length()
        if not gravity:
            return
        # pymunk moves and then accelerates, which conserves the energy of this half-step speed.
        lag = gravity * dt / 2
        sinking = body.velocity.dot(down) - lag
        drop = (body.position - home).dot(down)
        squared = (first_velocity.dot(down) - lag) ** 2 + 2 * gravity * drop
        # Each contact gains or loses a little energy, so put it right on the way up.
        if sinking < 0 < squared and (was_falling or sinking < -2 * lag):
            body.velocity += down * (-math.sqrt(squared) - sinking)
        was_falling = sinking >= 0

    return move


def _circling(sim: Sim, target: Target, motion: Circling) -> Mover:
    body, centre = target.body, complex(*motion.center)

    def move(dt: float) -> None:
        arm = sim.arena.between(centre, complex(*body.position))
        turn = motion.speed * dt / abs(arm) if abs(arm) > TINY else 0
        body.velocity = as_vec(arm * (cmath.rect(1, turn) - 1) / dt)

    return move


def _waypoints(sim: Sim, target: Target, motion: Waypoints) -> Mover:
    body, points = target.body, [complex(*point) for point in motion.points]
    goal = 0

    def move(dt: float) -> None:
        nonlocal goal
        here = place = complex(*body.position)
        left = motion.speed * dt
        for _ in range(len(points) + 1):  # bounded, as a loop may have no length
            leg = sim.arena.between(place, points[goal])
            if abs(leg) > left:
                place += leg * left / abs(leg)
                break
            place, left = place + leg, left - abs(leg)
            goal = (goal + 1) % len(points) if motion.loop else min(goal + 1, len(points) - 1)
        body.velocity = as_vec((place - here) / dt)

    return move


def _follow(sim: Sim, target: Target, motion: Follow) -> Mover:
    body = target.body

    def move(dt: float) -> None:
        goal = checks.point("Follow.leader", getattr(motion.leader, "position", motion.leader))
        # A force acts a step late, so plan from where this step will end.
        gap = sim.arena.between(complex(*(body.position + body.velocity * dt)), goal)
        speed = min(motion.speed, math.sqrt(motion.acceleration * abs(gap)), abs(gap) / dt)
        _accelerate(sim, body, cmath.rect(speed, cmath.phase(gap)), motion.acceleration, dt)

    return move


def _flee(sim: Sim, target: Target, motion: Flee) -> Mover:
    body, fleet = target.body, sim.fleet

    def move(dt: float) -> None:
        away = sim.arena.shortest(complex(*body.position) - fleet.position)
        near = (np.abs(away) < motion.range).nonzero()[0]
        near = near[
            teams.hostile(sim.marks, np.array(target._slot), fleet.team[near], fleet.owner[near])
        ]
        # Running straight away loses to anything faster, so mostly step off each missile's line.
        heading = unit(fleet.angle[near])
        aside = 1j * heading * np.where((away[near] * heading.conj()).imag < -1, -1, 1)
        urge = complex(((direction(away[near]) + 2 * aside) / (np.abs(away[near]) + 1)).sum())
        wanted = cmath.rect(motion.speed, cmath.phase(urge)) if urge else 0j
        _accelerate(sim, body, wanted, motion.acceleration, dt)

    return move


def _accelerate(sim: Sim, body: pymunk.Body, wanted: complex, limit: float, dt: float) -> None:
    change = (wanted - complex(*body.velocity)) / dt
    change *= min(1, limit / max(abs(change), TINY))
    body.force += (as_vec(change) - sim.space.gravity) * body.mass * sim.substeps


_MOVERS: dict[type, Callable[[Sim, Target, Any], Mover]] = {
    Drift: _drift,
    Bounce: _bounce,
    Circling: _circling,
    Waypoints: _waypoints,
    Follow: _follow,
    Flee: _flee,
}
