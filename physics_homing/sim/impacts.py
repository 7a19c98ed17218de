"""Turns contacts and ended lifetimes into explosions, damage and events."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._vectors import Floats, Ints, clamp, unit
from ..events import Expired, Explosion, Hit
from . import features, sweep
from .arena import as_vec
from .blasts import Burst, Victim, apply_blast, find_victims
from .contacts import Touches
from .marks import TARGET
from .missile import LastState, Missile

if TYPE_CHECKING:
    from .state import Sim


def resolve(sim: Sim, touches: Touches, dt: float) -> None:
    if sim.bursts:
        bursts, sim.bursts = sim.bursts, []
        for burst, victims in zip(bursts, find_victims(sim, bursts), strict=True):
            apply_blast(sim, burst, victims)
    if len(touches.missile):
        _hit(sim, touches, dt)
    fleet = sim.fleet
    if sim.is_due(fleet.next_expiry):
        due = sim.is_due(fleet.born + fleet.lifetime).nonzero()[0]
        _explode_in_flight(sim, due, dt, expired=True)
    if fleet.any_flags & features.ARRIVES:
        _explode_in_flight(sim, sim.contacts.arrived(), dt, expired=False)


def detonate(sim: Sim, missile: Missile) -> None:
    """Explode a missile outside the resolving of a step. Its blast lands in the next one."""
    point = sim.arena.inside(complex(*missile.position))
    sim.hangar.retire(missile)
    sim.emit(Explosion(as_vec(point), missile._explosion_radius, time=sim.time))
    if missile._spec.blast:
        sim.bursts.append(Burst(missile, missile._spec.blast, point, 0.0))


def _hit(sim: Sim, touches: Touches, dt: float) -> None:
    fleet, solids, marks, time = sim.fleet, sim.solids, sim.marks, sim.time
    rows, shapes, when, start = touches
    centre = start + sim.contacts.move[rows] * when
    gap, surface = sweep.closest(centre, shapes, when, solids, sim.contacts.poses)
    by_fuse = (fleet.fuse[rows] > 0) & (gap > fleet.radius[rows] + fleet.fuse[rows] / 2)
    points = sim.arena.wrapped(surface).tolist()
    origins = sim.arena.wrapped(np.where(by_fuse, centre, surface)).tolist()
    missiles = [fleet.handles[row] for row in rows.tolist()]
    slots = solids.mark[shapes]
    slots = np.where(marks.kind[slots] >= TARGET, slots, 0).tolist()
    blasts = _blasts(sim, missiles, origins, when.tolist())
    states = _last_states(sim, rows, when, dt)
    for missile, shape, slot, point, origin, state in zip(
        missiles, shapes.tolist(), slots, points, origins, states, strict=True
    ):
        if not missile._alive:  # shot down earlier in this step
            continue
        target = marks.things[slot]
        sim.hangar.retire(missile, state)
        sim.emit(Hit(missile, target, solids.shapes[shape], as_vec(point), time=time))
        sim.emit(Explosion(as_vec(origin), missile._explosion_radius, time=time))
        if target is not None:
            sim.lives.damage(target, missile._spec.damage, missile)
        if blasts and missile in blasts:
            apply_blast(sim, *blasts[missile])


def _explode_in_flight(sim: Sim, rows: Ints, dt: float, *, expired: bool) -> None:
    rows = sim.fleet.oldest_first(rows)
    missiles = [sim.fleet.handles[row] for row in rows.tolist()]
    overdue = sim.time - sim.fleet.born[rows] - sim.fleet.lifetime[rows]
    when = clamp(1 - overdue / dt, 0, 1)
    states = _last_states(sim, rows, when, dt)
    blasts = _blasts(sim, missiles, [state[0] for state in states], when.tolist())
    for missile, state in zip(missiles, states, strict=True):
        if not missile._alive:
            continue
        sim.hangar.retire(missile, state)
        if expired:
            sim.emit(Expired(missile, time=sim.time))
        sim.emit(Explosion(as_vec(state[0]), missile._explosion_radius, time=sim.time))
        if blasts and missile in blasts:
            apply_blast(sim, *blasts[missile])


def _blasts(
    sim: Sim, missiles: list[Missile], points: list[complex], times: list[float]
) -> dict[Missile, tuple[Burst, list[Victim]]]:
    bursts = [
        Burst(missile, missile._spec.blast, point, when)
        for missile, point, when in zip(missiles, points, times, strict=True)
        if missile._spec.blast
    ]
    found = zip(bursts, find_victims(sim, bursts), strict=True)
    return {burst.missile: (burst, victims) for burst, victims in found}


def _last_states(sim: Sim, rows: Ints, when: Floats, dt: float) -> list[LastState]:
    fleet, frame = sim.fleet, sim.frame
    position = sim.arena.wrapped(fleet.position[rows] + sim.contacts.move[rows] * when)
    angle = fleet.angle[rows] + frame.spin[fleet.row[rows]] * dt * when
    velocity = np.where(
        fleet.flags[rows] & features.THRUST,
        frame.velocity[fleet.row[rows]],
        unit(angle) * fleet.pace[rows] + fleet.drift[rows],
    )
    return list(zip(position.tolist(), angle.tolist(), velocity.tolist(), strict=True))
