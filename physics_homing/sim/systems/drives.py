"""A rule states a spin and a speed; a drive makes the body do it."""

import numpy as np

from ..._vectors import ALL, TINY, Floats, Ints, Rows, Vectors, angle_of, capped, clamp, unit
from ...steering import aim
from ...steering.pursuit import Chase
from ...steering.rules import FIXED_TURN
from ..physics.bridge import Bridge
from ..state.features import ASSIST, FOLLOWS_ARC, KINEMATIC, PHASED, THRUST
from ..state.missiles import TURN_SHARE, MissileTable
from ..state.world_state import Clock

_TIGHT = 0.6  # of its turn limit; a thrust missile slows so that its turn needs no more


def pose_to_steer_from(missiles: MissileTable, bridge: Bridge, dt: float) -> tuple[Vectors, Floats]:
    """A force acts a step late, so a thrust missile steers from where it will then be."""
    position, angle, frame = bridge.missile_position, bridge.missile_angle, bridge.frame
    if not missiles.any_flags & THRUST:
        return position, angle
    late, rows = (missiles.flags & THRUST != 0) * dt, missiles.frame_row
    return position + frame.velocity[rows] * late, angle + frame.spin[rows] * late


def lean_against_slip(missiles: MissileTable, bridge: Bridge, offset: Vectors) -> None:
    if (rows := missiles.having(THRUST)) is not None:
        offset[rows] = aim.leaning(offset[rows], _slip(missiles, bridge, rows), missiles.pace[rows])


def slow_for_turns(missiles: MissileTable, local: Vectors, top_speed: Floats) -> Floats:
    """Top speeds, lowered where a weak thrust could not bend the path onto the target in time.

    Slowing helps only while the thrust, and not the rule, limits the turn.
    """
    m, distance = missiles, np.abs(local)
    aside = np.where(local.real > 0, np.abs(local.imag), distance)
    arc_radius = distance**2 / np.maximum(2 * aside, TINY)
    lateral = TURN_SHARE * m.acceleration
    fitting = np.maximum(np.sqrt(_TIGHT * lateral * arc_radius), lateral / np.maximum(m.gain, TINY))
    slows = (
        (m.flags & (THRUST | ASSIST) == THRUST | ASSIST)
        & (distance > TINY)
        & (m.rule <= FIXED_TURN)
    )
    return np.where(slows, np.minimum(top_speed, fitting), top_speed)


def turn_limit(missiles: MissileTable, rows: Rows, limit: Floats) -> Floats:
    """`limit`, lowered to what the thrust can bend the path by."""
    if not missiles.any_flags & THRUST:
        return limit
    most = TURN_SHARE * missiles.acceleration[rows] / np.maximum(missiles.pace[rows], TINY)
    return np.where(missiles.flags[rows] & THRUST, np.minimum(limit, most), limit)


def apply(missiles: MissileTable, clock: Clock, bridge: Bridge, chase: Chase, spin: Floats) -> None:
    frame, course = bridge.frame, chase.heading
    direct: Rows = ALL
    if missiles.any_flags & THRUST:
        _thrust(missiles, clock, bridge, missiles.rows_with(THRUST), chase, spin)
        if missiles.all_flags & THRUST:
            return
        direct = (missiles.flags & THRUST == 0).nonzero()[0]
    if (turned := missiles.having(KINEMATIC)) is not None:
        course[turned] = unit(bridge.missile_angle[turned] + spin[turned] * chase.dt)
    velocity = course * missiles.pace
    if missiles.any_flags & PHASED:
        velocity += missiles.drift
    rows = missiles.frame_row[direct]
    frame.velocity[rows], frame.spin[rows] = velocity[direct], spin[direct]
    bridge.writer.move(frame, rows, bridge.bodies_of(missiles, direct))


def _slip(missiles: MissileTable, bridge: Bridge, rows: Rows) -> Vectors:
    """The velocity that the missile has and does not want."""
    wanted = unit(bridge.missile_angle[rows]) * missiles.pace[rows] + missiles.drift[rows]
    slip: Vectors = bridge.frame.velocity[missiles.frame_row[rows]] - wanted
    return slip


def _thrust(
    missiles: MissileTable, clock: Clock, bridge: Bridge, rows: Ints, chase: Chase, spin: Floats
) -> None:
    """Torque chases the wanted spin. Force bends the path after the nose, and cancels any slip."""
    m, dt, frame_rows = missiles, chase.dt, missiles.frame_row[rows]
    most_twist = m.spin_acceleration[rows]
    most_spin = turn_limit(m, rows, np.abs(spin[rows]))
    # Slow enough to stop turning, at the torque that it has, by the time that it faces the target.
    stoppable = np.sqrt(most_twist * np.abs(angle_of(chase.local[rows])))
    most_spin = np.where(m.flags[rows] & ASSIST, np.minimum(most_spin, stoppable), most_spin)
    wanted_spin, velocity = np.copysign(most_spin, spin[rows]), bridge.frame.velocity[frame_rows]
    mass, burning = m.mass[rows], ~clock.is_due(m.born[rows] + m.fuel[rows])
    if m.any_flags & FOLLOWS_ARC:
        error = angle_of(velocity * chase.heading[rows].conj())
        follow = np.copysign(
            np.minimum(np.sqrt(most_twist * np.abs(error)), np.abs(error) / dt), error
        )
        wanted_spin = np.where(~burning & (m.flags[rows] & FOLLOWS_ARC != 0), follow, wanted_spin)
    kept = bridge.space.damping**dt  # the share of the velocity that the Space leaves after a step
    twist = (wanted_spin - bridge.frame.spin[frame_rows] * kept) / dt

    bend = (chase.heading[rows] - unit(bridge.missile_angle[rows])) * m.pace[rows]
    change = bend + _slip(m, bridge, rows) * np.expm1(-m.grip[rows] * dt) + velocity * (1 - kept)
    force = capped(change / dt, m.acceleration[rows]) * mass * burning
    torque = clamp(twist, -most_twist, most_twist) * mass * m.radius[rows] ** 2 / 2
    bodies = bridge.bodies_of(m, rows)
    bridge.writer.push(frame_rows, bodies, force * clock.substeps, torque * clock.substeps)
