"""Moves the library's targets.

A motion that must respect walls uses forces, which pymunk resolves against contacts. A velocity
set before each step would drive the body through them.
"""

from math import sqrt
from typing import Any

from ... import _checks as checks
from ..._vec import (
    TINY,
    ZERO,
    Vec,
    add,
    add_scaled,
    capped,
    cross,
    dot,
    from_angle,
    is_zero,
    length,
    normalized,
    perpendicular,
    rotated,
    scaled,
    subtract,
)
from ...specs.motion import Bounce, Circling, Drift, Flee, Follow, Waypoints
from ..awareness.teams import is_hostile
from ..core import Core
from ..geometry.arena import Arena
from ..geometry.grid import Entry, Grid
from ..physics.raw import batch, properties, solver_memory
from ..state.body import BodyState
from ..state.missile import MissileState
from ..state.target import TargetState
from . import knocks


def move(core: Core, missiles: list[MissileState], dt: float) -> None:
    moving = [target for target in _own_targets(core) if target.motion or target.knock != ZERO]
    if not moving:
        return
    gravity = properties.gravity_of(core.space)
    urges = _urges_to_flee(core, moving, missiles)
    for target in moving:
        motion = target.motion
        if not target.present:
            continue
        body = core.bodies.state_of[target.body]
        if motion is None:
            knocks.slide(core, target, body, dt)
        elif isinstance(motion, Waypoints):
            _drive(target, body, _travel(core.arena, target, motion, dt))
        elif isinstance(motion, Circling):
            place = subtract(target.position, target.scrolled)
            _drive(target, body, _circle(core.arena, place, motion, dt))
        elif isinstance(motion, Follow):
            wanted = _follow(core, body, motion, target.scrolled, dt)
            _accelerate(core, body, _towards(wanted, body, motion.acceleration, dt), gravity)
        elif isinstance(motion, Flee):
            urge = urges.get(target, ZERO)
            wanted = scaled(urge, motion.speed / max(length(urge), 1e-30))
            _accelerate(core, body, _towards(wanted, body, motion.acceleration, dt), gravity)
        elif isinstance(motion, Bounce) and not is_zero(gravity):
            _keep_height(target, body, gravity, dt)
        elif isinstance(motion, Drift) and not is_zero(gravity):
            _accelerate(core, body, ZERO, gravity)


def solve_contacts(core: Core) -> dict[TargetState, Vec]:
    """After pymunk's step, for the solid targets that touch something. See `solver_memory`."""
    solid = [target for target in _own_targets(core) if target.is_solid]
    touching = batch.touching_ids(core.space) if solid else set()
    pushes: dict[TargetState, Vec] = {}
    for target in solid:
        body = core.bodies.state_of.get(target.body)
        if body is not None and body.id in touching:
            pushes[target] = solver_memory.solve_again(target.body, core.space.iterations)
    return pushes


def settle(pushes: dict[TargetState, Vec], dt: float) -> None:
    for target, push in pushes.items():
        solver_memory.settle(target.body, push, target.spec.radius, dt)


def _drive(target: TargetState, body: BodyState, velocity: Vec) -> None:
    target.velocity = velocity
    body.drive(velocity, body.spin)


def _accelerate(core: Core, body: BodyState, acceleration: Vec, gravity: Vec) -> None:
    force = scaled(subtract(acceleration, gravity), body.body.mass)
    core.bodies.push(body, scaled(force, float(core.substeps)), 0.0)


def _towards(velocity: Vec, body: BodyState, limit: float, dt: float) -> Vec:
    return capped(scaled(subtract(velocity, body.velocity), 1 / dt), limit)


def _keep_height(target: TargetState, body: BodyState, gravity: Vec, dt: float) -> None:
    """Each contact gains or loses a little energy. This puts it right on the way up."""
    pull = length(gravity)
    down = gravity[0] / pull, gravity[1] / pull
    # pymunk moves and then accelerates, which conserves the energy of this half-step speed.
    lag = pull * dt / 2
    sinking, first = dot(body.velocity, down) - lag, dot(target.drop_velocity, down) - lag
    squared = first * first + 2 * pull * dot(subtract(body.position, target.drop_point), down)
    if sinking < 0 and squared > 0 and (target.falling or sinking < -2 * lag):
        _drive(target, body, add_scaled(body.velocity, down, -sqrt(squared) - sinking))
    target.falling = sinking >= 0


def _circle(arena: Arena, position: Vec, motion: Circling, dt: float) -> Vec:
    arm = arena.between(motion.center, position)
    x, y = from_angle(motion.speed * dt / max(length(arm), TINY))
    return scaled(rotated(arm, (x - 1, y)), 1 / dt)


def _travel(arena: Arena, target: TargetState, motion: Waypoints, dt: float) -> Vec:
    points, speed = motion.points, motion.speed
    start = subtract(target.position, target.scrolled)
    leg, left = arena.between(start, points[target.waypoint]), speed * dt
    if length(leg) > left:
        return scaled(leg, speed / length(leg))
    place = start
    for _ in range(len(points) + 1):  # bounded, since a loop may have no length
        leg = arena.between(place, points[target.waypoint])
        if length(leg) > left:
            place = add_scaled(place, leg, left / length(leg))
            break
        place, left = add(place, leg), left - length(leg)
        if target.waypoint == len(points) - 1 and not motion.loop:
            break
        target.waypoint = (target.waypoint + 1) % len(points)
    return scaled(subtract(place, start), 1 / dt)


def _own_targets(core: Core) -> list[TargetState]:
    return [each for each in core.polled if isinstance(each, TargetState) and each.alive]


def _place_of(core: Core, leader: Any) -> Vec:
    place: Vec | None = core.sprites.place_of(leader)
    return place or checks.pair("Follow.leader", getattr(leader, "position", leader))


def _follow(core: Core, body: BodyState, motion: Follow, scrolled: Vec, dt: float) -> Vec:
    """A force acts a step late, so it plans from where this step will end."""
    goal = add(_place_of(core, motion.leader), scrolled if type(motion.leader) is tuple else ZERO)
    gap = core.arena.between(add_scaled(body.position, body.velocity, dt), goal)
    distance = length(gap)
    speed = min(min(sqrt(motion.acceleration * distance), distance / dt), motion.speed)
    return scaled(gap, speed / max(distance, TINY))


def _urges_to_flee(
    core: Core, targets: list[TargetState], missiles: list[MissileState]
) -> dict[TargetState, Vec]:
    urges: dict[TargetState, Vec] = {}
    entries = [
        Entry(target, target.position, target.motion.range)
        for target in targets
        if isinstance(target.motion, Flee)
    ]
    if not entries:
        return urges
    grid = Grid(core.arena, entries)
    for missile in missiles:
        for entry in grid.holding(missile.position):
            target = entry.item
            if isinstance(target, TargetState) and is_hostile(target, missile.side, missile.owner):
                away = core.arena.between(missile.position, target.position)
                urges[target] = add(urges.get(target, ZERO), _urge(missile, away))
    return urges


def _urge(missile: MissileState, away: Vec) -> Vec:
    """Running straight away loses to anything faster, so mostly step off the missile's line."""
    heading, small = from_angle(missile.angle), missile.traits.radius / 3
    side = -2.0 if cross(heading, away) < -small else 2.0
    way = add_scaled(normalized(away), perpendicular(heading), side)
    return scaled(way, 1 / (length(away) + small))
