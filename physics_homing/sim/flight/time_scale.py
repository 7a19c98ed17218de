"""`missile.time_scale`. Such a missile is steered in its own time, and its body moves in real time.

With a rate of r, its velocities are r times their usual size, and its accelerations r squared.
"""

from ..._vec import add_scaled, scaled
from ..core import Core
from ..physics.raw import properties
from ..state.missile import FROZEN, MissileState


def begin_step(missile: MissileState) -> None:
    """Before it is steered: put its velocity into its own time, and take up its new rate."""
    if missile.rate == FROZEN:  # nothing can push it
        missile.velocity, missile.spin = missile.next_velocity, missile.next_spin
    missile.velocity = scaled(missile.velocity, 1 / missile.rate)
    missile.spin /= missile.rate
    missile.drive(missile.velocity, missile.spin)  # the thrust drive writes no velocity itself
    missile.rate = max(missile.time_scale, FROZEN)


def end_step(core: Core, missile: MissileState, dt: float) -> None:
    """After it is steered: put its motion into real time, and hold back its clocks."""
    rate, traits, body = missile.rate, missile.traits, missile.body
    missile.drive(scaled(missile.next_velocity, rate), missile.next_spin * rate)
    extra = rate * rate - 1
    force, torque = scaled(properties.force_of(body), extra), body.torque * extra
    if traits.has_thrust:  # pymunk gives it gravity and damping in real time
        damping: float = core.space.damping
        undamped: float = (damping ** (dt * rate) - damping**dt) / dt
        pull = scaled(properties.gravity_of(core.space), extra)
        pull = add_scaled(pull, missile.next_velocity, undamped)
        force = add_scaled(force, pull, traits.mass * core.substeps)
        torque += missile.next_spin * undamped * traits.moment * core.substeps
    if not traits.is_kinematic:
        core.bodies.push(missile, force, torque)
    lost = dt * (1 - rate)
    missile.born += lost
    missile.stage_began += lost
    if missile.struck:
        missile.struck = {life: time + lost for life, time in missile.struck.items()}
    missile.is_rescaled = rate != 1
