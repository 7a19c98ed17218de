"""Where a target will be, from what its body shows: velocity, acceleration and scenery ahead."""

import math

import numpy as np

from ..._vectors import TINY, Floats, Ints, Vectors, angle_of, clamp, unit
from ...steering.aim import led, reach_times
from ..physics import target_bodies
from ..physics.bridge import Bridge
from ..state.targets import TargetTable
from ..state.world_state import State

SAMPLE = 1 / 20  # s between the points of a forecast
MOST_SAMPLES = 80
_TIMES = np.arange(MOST_SAMPLES + 1) * SAMPLE
_SAMPLES_A_RAY = 4
_MOST_BOUNCES = 6
_ROWS_AT_ONCE = 2_000


def observe(targets: TargetTable, slots: Ints, step: int, dt: float) -> None:
    """Note each target's acceleration, `curve`, and how fast that turns, `curve_turn`.

    A change of velocity that is unlike the one before is a bounce or a swerve, and is ignored.
    """
    velocity, before = targets.lead_velocity(slots), targets.last_change[slots]
    unbroken = targets.observed_in_step[slots] == step
    change = (velocity - targets.last_velocity[slots]) / dt * unbroken
    steady = np.abs(change - before) <= 0.3 * np.abs(change) + 1e-6 * np.abs(velocity)
    turn = angle_of(change * before.conj()) / dt
    targets.put(
        slots,
        curve=np.where(steady, change, targets.curve[slots]) * unbroken,
        curve_turn=np.where(steady, turn, targets.curve_turn[slots]) * unbroken,
        last_velocity=velocity,
        last_change=change,
        observed_in_step=step + 1,
    )


def paths(targets: TargetTable, bridge: Bridge, slots: Ints, counts: Ints, dt: float) -> Vectors:
    """A row for each slot: its moves from where it is now, every SAMPLE seconds.

    Bounces are looked for in each row's first `counts` samples.
    """
    velocity, curve, turn = (
        targets.lead_velocity(slots),
        targets.curve[slots],
        targets.curve_turn[slots],
    )
    times = _TIMES[: counts.max() + 1]
    # The acceleration turns at a steady rate: none for a fall, and the target's own for a circle.
    angle = turn[:, None] * times
    turning = np.abs(angle) > 1e-3
    safe = np.where(turning, angle, 1)
    bend = np.where(turning, (1 + 1j * safe - unit(safe)) / safe**2, 0.5) * times**2
    # pymunk moves and then accelerates, so a path lags by half a step.
    velocity = velocity - curve * dt / 2
    result: Vectors = velocity[:, None] * times + curve[:, None] * bend
    if bridge.scenery.count:
        for index in ((np.abs(turn) < 0.1) & (velocity != 0)).nonzero()[0].tolist():
            motion = velocity.item(index), curve.item(index)
            _add_bounces(
                targets, bridge, slots.item(index), result[index], counts.item(index), *motion
            )
    return result


def meeting_points(
    state: State, bridge: Bridge, rows: Ints, offset: Vectors, heading: Vectors, dt: float
) -> Vectors:
    """From each missile, the first point of its target's forecast that it can reach in time."""
    m, targets = state.missiles, state.targets
    slots, which = np.unique(m.lock[rows], return_inverse=True)
    observe(targets, slots, state.clock.steps + 1, dt)
    speed, turn_rate = np.maximum(m.speed[rows], TINY), m.turn_rate[rows]
    seconds = 1.6 * np.abs(offset) / speed + math.tau / turn_rate
    needed = clamp(np.ceil(seconds / SAMPLE), 2, MOST_SAMPLES).astype(np.intp)
    counts = np.zeros(len(slots), np.intp)
    np.maximum.at(counts, which, needed)
    moves, slack = (
        paths(targets, bridge, slots, counts, dt),
        m.radius[rows] + targets.core[m.lock[rows]],
    )
    result = led(offset, targets.lead_velocity(m.lock[rows]), speed, np.ones(len(rows)))
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(first, first + _ROWS_AT_ONCE)
        points = offset[some, None] + moves[which[some]]
        flight = speed[some, None], turn_rate[some, None], slack[some, None]
        late = reach_times(points * heading[some, None].conj(), *flight) - _TIMES[: moves.shape[1]]
        _take_first_in_time(points, late, needed[some], result[some])
    return result


def _take_first_in_time(points: Vectors, late: Floats, needed: Ints, result: Vectors) -> None:
    sample = (late <= 0).argmax(axis=1)
    rows = ((sample > 0) & (sample <= needed)).nonzero()[0]
    after = sample[rows]
    before, now = late[rows, after - 1], late[rows, after]
    share = np.where(before < 4 * SAMPLE, before / (before - now), 1)
    result[rows] = points[rows, after - 1] + (points[rows, after] - points[rows, after - 1]) * share


def _add_bounces(
    targets: TargetTable,
    bridge: Bridge,
    slot: int,
    moves: Vectors,
    count: int,
    velocity: complex,
    curve: complex,
) -> None:
    body = bridge.links.objects.get(targets.get("body", slot))
    if (
        probe := target_bodies.bounce_probe(bridge.scenery, body, targets.get("core", slot))
    ) is None:
        return
    origin, time, place, bounces = targets.get("position", slot), 0.0, 0j, 0
    while time < count * SAMPLE and bounces < _MOST_BOUNCES:
        span = _SAMPLES_A_RAY * SAMPLE
        hit = probe(origin + place, origin + place + velocity * span + curve * span**2 / 2)
        if hit is not None:
            share, normal, restitution = hit
            span *= share
        place, velocity, time = (
            place + velocity * span + curve * span**2 / 2,
            velocity + curve * span,
            time + span,
        )
        if hit is not None:
            bounces, closing = bounces + 1, min((velocity * normal.conjugate()).real, 0)
            velocity -= normal * closing * (1 + restitution)
            pressing = min((curve * normal.conjugate()).real, 0)
            if -closing * restitution < -pressing * SAMPLE:  # it stays on the surface
                curve, velocity = (
                    curve - normal * pressing,
                    velocity + normal * closing * restitution,
                )
            later = _TIMES[math.ceil(time / SAMPLE) : len(moves)] - time
            moves[len(moves) - len(later) :] = place + later * (velocity + curve / 2 * later)
