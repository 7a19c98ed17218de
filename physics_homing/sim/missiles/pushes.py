"""Finds what has pushed a missile on the physics drive, and adds that to its drift.

The drive writes a velocity and a spin in each step. pymunk then adds gravity and damping, which the
motor cancels. Any other change is a push: an impulse, a force, a blast or a joint.
"""

from typing import Final

import pymunk

from ... import _checks as checks
from ..._vec import ZERO, Vec, add_scaled, distance, length, subtract
from ..core import Core
from ..physics.bodies import vec_at
from ..physics.raw import batch, deferred_work, properties
from ..state.missile import FROZEN, MissileState

_NOISE: Final = 1e-9  # of a speed; a smaller difference comes from rounding
_LARGEST: Final[float] = checks.LARGEST


def take_in(core: Core, dt: float) -> None:
    """At the start of a step. If any push is too large, it raises and takes in none."""
    pushed: list[MissileState] = []
    may_have_forces, drag = core.edits.is_shared, core.drag
    fall_x, fall_y = core.fall
    for missile in core.missiles.values():
        x, y = missile.velocity
        written_x, written_y = missile.next_velocity
        may_have_forces = may_have_forces or missile.body_is_exposed
        if missile.traits.has_thrust:
            _check(missile, "velocity", (abs(x) + abs(y) + abs(missile.spin)) / 4)
        elif not missile.traits.is_kinematic and not (
            x == written_x * drag + fall_x
            and y == written_y * drag + fall_y
            and missile.spin == missile.next_spin * drag
        ):
            push, twist = _push_on(core, missile, missile.velocity, missile.spin)
            _check(missile, "velocity", length(push) + abs(twist))
            pushed.append(missile)
    if may_have_forces and core.missiles:
        _check_forces(core, dt)
    for missile in pushed:
        absorb(core, missile)


def break_joints(core: Core) -> None:
    """A joint between a kinematic missile and another infinite mass would give pymunk NaN."""
    if not core.space.constraints:
        return
    for missile in core.missiles.values():
        for joint in list(missile.body.constraints) if missile.traits.is_kinematic else []:
            if pymunk.Body.DYNAMIC not in (joint.a.body_type, joint.b.body_type):
                deferred_work.remove_now(core.space, joint)


def absorb(core: Core, missile: MissileState) -> None:
    """Between steps: add the pushes that its body has had to its drift."""
    velocity, spin = properties.velocity_of(missile.body), properties.spin_of(missile.body)
    push, twist = _push_on(core, missile, velocity, spin)
    missile.add_push(push, twist)
    missile.note_motion(velocity, spin)


def waiting_push(core: Core, missile: MissileState) -> Vec:
    """What `absorb` would add to its velocity."""
    if core.edits.must_wait():
        return ZERO
    return _push_on(core, missile, properties.velocity_of(missile.body), 0.0)[0]


def _push_on(core: Core, missile: MissileState, velocity: Vec, spin: float) -> tuple[Vec, float]:
    if not missile.traits.is_physics or missile.skips_push or missile.rate == FROZEN:
        return ZERO, 0.0
    expected, expected_spin = missile.next_velocity, missile.next_spin
    if missile.has_coasted:
        expected = add_scaled(core.fall, expected, core.drag)
        expected_spin *= core.drag
    push, twist = subtract(velocity, expected), spin - expected_spin
    noise = _NOISE * (length(missile.next_velocity) + length(core.fall))
    # A game that turns the body by hand may set the velocity to match, and stop the spin.
    on_course = missile.velocity_at(properties.angle_of(missile.body))
    if length(push) <= noise or distance(velocity, on_course) <= noise:
        push = ZERO
    return push, twist if spin and abs(twist) > _NOISE * abs(expected_spin) else 0.0


def _check_forces(core: Core, dt: float) -> None:
    loads = batch.read(core.space, batch.LOAD)[1]
    if loads == bytes(len(loads)):
        return
    for row, missile in enumerate(core.bodies.rows):
        if isinstance(missile, MissileState) and not missile.traits.is_kinematic:
            force = length(vec_at(loads, row * batch.LOAD_SIZE)) / missile.traits.mass
            torque = abs(vec_at(loads, row * batch.LOAD_SIZE + 8)[1]) / missile.traits.moment
            _check(missile, "force", (force + torque) * dt)


def _check(missile: MissileState, attribute: str, change: float) -> None:
    if not change <= _LARGEST:
        body = missile.body
        raise ValueError(
            f"{missile.name()} has been pushed too hard, or by a number that is not finite. Its "
            f"body has velocity {tuple(body.velocity)}, spin {body.angular_velocity}, force "
            f"{tuple(body.force)} and torque {body.torque}. A push may change its speed by at most "
            f"{_LARGEST:g}: set its body's {attribute} again, or remove the missile."
        )
