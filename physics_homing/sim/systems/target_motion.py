"""Moves the library's targets, all those of one kind of motion at once.

A motion that must respect walls uses forces, which pymunk resolves against contacts. A velocity
set before each step would drive the body through them.
"""

from typing import Any

import numpy as np

from ... import _checks as checks
from ..._vectors import TINY, Ints, Vectors, capped, direction, unit
from ...specs.motion import Bounce, Circling, Drift, Flee, Follow, Waypoints
from ..geometry.arena import Arena
from ..geometry.broad_phase import overlaps
from ..physics import frame as frames
from ..physics import target_bodies
from ..physics.bridge import Bridge
from ..state.missiles import MissileTable
from ..state.targets import MOTION_NUMBERS, TargetTable
from ..state.world_state import State
from . import teams


def move(state: State, bridge: Bridge, dt: float) -> None:
    targets, frame, arena = state.targets, bridge.frame, bridge.arena
    gravity = complex(*bridge.space.gravity)
    driven: list[tuple[Ints, Vectors]] = []  # slots, and their new velocities
    pushed: list[tuple[Ints, Any]] = []  # slots, and their accelerations
    for kind, number in MOTION_NUMBERS.items():
        slots = targets.group(number)
        if not len(slots):
            continue
        rows = targets.frame_row[slots]
        position, velocity = frame.position[rows], frame.velocity[rows]
        if kind is Circling:
            driven.append((slots, _circle(targets, arena, slots, position, dt)))
        elif kind is Waypoints:
            driven.append((slots, _travel(targets, arena, slots, position, dt)))
        elif kind is Bounce and gravity:
            driven.append(_bounce(targets, slots, position, velocity, gravity, dt))
        elif kind is Drift and gravity:
            pushed.append((slots, np.zeros(len(slots))))
        elif kind is Follow or kind is Flee:
            if kind is Follow:
                wanted = _follow(targets, arena, slots, position + velocity * dt, dt)
            else:
                wanted = _flee(targets, state.missiles, bridge, slots, position)
            pushed.append((slots, capped((wanted - velocity) / dt, targets.acceleration[slots])))
    links = bridge.links.targets
    for slots, velocity in driven:
        if len(slots):
            rows = targets.frame_row[slots]
            frame.velocity[rows] = targets.velocity[slots] = velocity
            bridge.writer.move(frame, rows, (links[slot].body for slot in slots.tolist()))
    for slots, acceleration in pushed:
        bodies = [links[slot].body for slot in slots.tolist()]
        force = (acceleration - gravity) * np.array([body.mass for body in bodies])
        bridge.writer.push(targets.frame_row[slots], bodies, force * state.clock.substeps, 0.0)


def settle(targets: TargetTable, bridge: Bridge, dt: float) -> None:
    """After pymunk's step: see `target_bodies.settle`."""
    slots = targets.group("solid_moving")
    if len(slots) and (touching := frames.touching_ids(bridge.space)):
        for slot, body_id in zip(slots.tolist(), targets.body_id[slots].tolist(), strict=True):
            if body_id in touching:
                link = bridge.links.targets[slot]
                target_bodies.settle(link.body, link.spec.radius, dt)


def _bounce(
    targets: TargetTable,
    slots: Ints,
    position: Vectors,
    velocity: Vectors,
    gravity: complex,
    dt: float,
) -> tuple[Ints, Vectors]:
    """Each contact gains or loses a little energy. This puts it right on the way up."""
    pull, across = abs(gravity), gravity.conjugate() / abs(gravity)
    # pymunk moves and then accelerates, which conserves the energy of this half-step speed.
    lag = pull * dt / 2
    sinking = (velocity * across).real - lag
    drop = ((position - targets.drop_point[slots]) * across).real
    squared = ((targets.drop_velocity[slots] * across).real - lag) ** 2 + 2 * pull * drop
    rising = (sinking < 0) & (squared > 0) & (targets.falling[slots] | (sinking < -2 * lag))
    targets.falling[slots] = sinking >= 0
    change = -np.sqrt(squared[rising]) - sinking[rising]
    return slots[rising], velocity[rising] + change * across.conjugate()


def _circle(
    targets: TargetTable, arena: Arena, slots: Ints, position: Vectors, dt: float
) -> Vectors:
    arm = arena.shortest(position - targets.goal[slots])
    turn = targets.speed[slots] * dt / np.maximum(np.abs(arm), TINY)
    velocity: Vectors = arm * (unit(turn) - 1) / dt
    return velocity


def _travel(
    targets: TargetTable, arena: Arena, slots: Ints, position: Vectors, dt: float
) -> Vectors:
    legs, speed = arena.shortest(targets.goal[slots] - position), targets.speed[slots]
    length = np.abs(legs)
    velocity: Vectors = legs * (speed / np.maximum(length, TINY))
    for index in (length <= speed * dt).nonzero()[0].tolist():  # it reaches a point in this step
        slot, here, left = slots.item(index), position.item(index), speed.item(index) * dt
        motion, number, place = targets.items[slot].motion, targets.get("waypoint", slot), here
        points = motion.points
        for _ in range(len(points) + 1):  # bounded, as a loop may have no length
            leg = arena.between(place, complex(*points[number]))
            if abs(leg) > left:
                place += leg * left / abs(leg)
                break
            place, left = place + leg, left - abs(leg)
            if number == len(points) - 1 and not motion.loop:
                break
            number = (number + 1) % len(points)
        targets.put(slot, waypoint=number, goal=complex(*points[number]))
        velocity[index] = (place - here) / dt
    return velocity


def _follow(targets: TargetTable, arena: Arena, slots: Ints, ahead: Vectors, dt: float) -> Vectors:
    """A force acts a step late, so it plans from `ahead`, where this step will end."""
    leaders = (targets.items[slot].motion.leader for slot in slots.tolist())
    goals = [checks.point("Follow.leader", getattr(each, "position", each)) for each in leaders]
    gap = arena.shortest(np.array(goals) - ahead)
    distance = np.abs(gap)
    speed = np.minimum(np.sqrt(targets.acceleration[slots] * distance), distance / dt)
    wanted: Vectors = gap * (np.minimum(speed, targets.speed[slots]) / np.maximum(distance, TINY))
    return wanted


def _flee(
    targets: TargetTable, missiles: MissileTable, bridge: Bridge, slots: Ints, position: Vectors
) -> Vectors:
    urge = np.zeros(len(slots), complex)
    order = missiles.serial.argsort()  # a sum must not depend on the order of the rows
    places, no_reach = bridge.missile_position[order], np.zeros(missiles.count)
    for near, index, away in overlaps(
        places, no_reach, position, targets.range[slots], bridge.arena
    ):
        row = order[near]
        hostile = teams.hostile(targets, slots[index], missiles.team[row], missiles.owner[row])
        # Running straight away loses to anything faster, so mostly step off each missile's line.
        heading, unit_size = unit(bridge.missile_angle[row]), missiles.radius[row] / 3
        aside = 1j * heading * np.where((away * heading.conj()).imag < -unit_size, -1, 1)
        np.add.at(urge, index, hostile * (direction(away) + 2 * aside) / (np.abs(away) + unit_size))
    wanted: Vectors = urge * (targets.speed[slots] / np.maximum(np.abs(urge), 1e-30))
    return wanted
