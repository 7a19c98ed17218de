"""A rule states a spin and a speed; a drive makes the body do it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .._vectors import TINY, Floats, Ints, Rows, Vectors, angle_of, capped, unit
from ..steering import aim
from ..steering.pursuit import Chase
from .features import ASSIST, KINEMATIC, PHASED, THRUST
from .fleet import ALL

if TYPE_CHECKING:
    from .state import Sim

# The share of the thrust that turning may use. With none left over, a slide would never end.
_TURN_SHARE = 0.8


def pose_to_steer_from(sim: Sim, dt: float) -> tuple[Vectors, Floats]:
    """A force acts a step late, so a thrust missile steers from where it will then be."""
    fleet, frame = sim.fleet, sim.frame
    if not fleet.any_flags & THRUST:
        return fleet.position, fleet.angle
    late = (fleet.flags & THRUST != 0) * dt
    position = fleet.position + frame.velocity[fleet.row] * late
    return position, fleet.angle + frame.spin[fleet.row] * late


def lean_against_slip(sim: Sim, offset: Vectors) -> None:
    if (rows := sim.fleet.having(THRUST)) is not None:
        offset[rows] = aim.leaning(offset[rows], _slip(sim, rows), sim.fleet.pace[rows])


def turn_limit(sim: Sim, rows: Rows, limit: Floats) -> Floats:
    """`limit`, lowered to what the thrust can bend the path by."""
    fleet = sim.fleet
    if not fleet.any_flags & THRUST:
        return limit
    most = _TURN_SHARE * fleet.acceleration[rows] / np.maximum(fleet.pace[rows], TINY)
    return np.where(fleet.flags[rows] & THRUST, np.minimum(limit, most), limit)


def apply(sim: Sim, chase: Chase, spin: Floats) -> None:
    fleet, course = sim.fleet, chase.heading
    if (turned := fleet.having(KINEMATIC)) is not None:
        course[turned] = unit(fleet.angle[turned] + spin[turned] * chase.dt)
    velocity = course * fleet.pace
    if fleet.any_flags & PHASED:
        velocity += fleet.drift
    if sim.game_code_ran:
        sim.read_again()
    direct: Rows = ALL
    if fleet.any_flags & THRUST:
        _thrust(sim, fleet.rows_with(THRUST), chase, spin)
        direct = (fleet.flags & THRUST == 0).nonzero()[0]
    if not fleet.all_flags & THRUST:
        rows = fleet.row[direct]
        sim.frame.velocity[rows], sim.frame.spin[rows] = velocity[direct], spin[direct]
        bodies = (m._body for m in fleet.handles if m._spec.drive != "thrust")
        sim.writer.move(sim.frame, rows, bodies)


def _slip(sim: Sim, rows: Rows) -> Vectors:
    """The velocity that the missile has and does not want."""
    fleet = sim.fleet
    wanted = unit(fleet.angle[rows]) * fleet.pace[rows] + fleet.drift[rows]
    slip: Vectors = sim.frame.velocity[fleet.row[rows]] - wanted
    return slip


def _thrust(sim: Sim, rows: Ints, chase: Chase, spin: Floats) -> None:
    """Torque chases the wanted spin. Force bends the path after the nose, and cancels any slip."""
    fleet, dt = sim.fleet, chase.dt
    most_twist = fleet.spin_acceleration[rows]
    most_spin = turn_limit(sim, rows, np.abs(spin[rows]))
    # Slow enough to stop turning, at the torque that it has, by the time that it faces the target.
    stoppable = np.sqrt(most_twist * np.abs(angle_of(chase.local[rows])))
    most_spin = np.where(fleet.flags[rows] & ASSIST, np.minimum(most_spin, stoppable), most_spin)
    twist = (np.copysign(most_spin, spin[rows]) - sim.frame.spin[fleet.row[rows]]) / dt

    bend = (chase.heading[rows] - unit(fleet.angle[rows])) * fleet.pace[rows]
    change = bend + _slip(sim, rows) * np.expm1(-fleet.grip[rows] * dt)
    mass = fleet.mass[rows]
    force = capped(change / dt, fleet.acceleration[rows]) * mass * sim.has_fuel(rows)
    torque = twist.clip(-most_twist, most_twist) * mass * fleet.radius[rows] ** 2 / 2
    bodies = (fleet.handles[row]._body for row in rows)
    sim.writer.push(fleet.row[rows], bodies, force * sim.substeps, torque * sim.substeps)
