"""Brings each missile to the first surface on its path, so that pymunk's step reports the hit.

pymunk sees only the end of a step, so by itself it would miss a thin wall. So a missile that is
about to hit starts pymunk's step from where it will end just inside that surface.
"""

from typing import Final

from ..._vec import add, add_scaled, scaled, subtract
from ..physics.handlers import contacts, impulses
from ..physics.parts import MissileShape
from ..physics.raw import bookkeeping, deferred_work, properties
from ..state.contact import Contact, Pose
from . import solid, touches
from .passages import STEP_END, Passage, Placement, Touch
from .sweep import Sweep, true_move

# Missiles placed in one step. pymunk pairs up the shapes in one spot, and walks all of its
# contacts for each shape that is removed. So the handlers hear of the rest by replay.
MOST_PLACED = 256
_DEPTH: Final = 0.05  # of its radius, by which a placed missile overlaps the surface


def place(sweep: Sweep) -> None:
    sensors = sweep.core.sensors
    for missile, passage in sweep.passages.items():
        if missile.end is not None or (missile.sensor is None and _is_full(sweep)):
            continue
        # It also looks just past the end, since pymunk must not report the next step's touch.
        touches.start_search(sweep, passage, 2 - STEP_END)
        touch = touches.next_touch(sweep, passage)
        if touch is not None and _can_place(sweep, passage, touch):
            _place(sweep, passage, touch)
        elif touch is not None and missile.sensor is not None:
            sensors.mute(missile.sensor)
    for missile in sensors.with_lasting_shape if sweep.core.arena.wraps else []:
        if missile.sensor is not None and missile.sensor.contacts:
            sensors.mute(missile.sensor)  # pymunk would end a contact where it crosses a seam


def put_back(sweep: Sweep) -> None:
    """After pymunk's step, move each placed missile to the end of its own path."""
    for missile, placement in sweep.placements.items():
        body, impulse = missile.body, placement.contact.impulse
        if impulse is not None and not missile.traits.is_kinematic:  # `solid` gives it again
            ours = impulses.mass_of(body)
            ours.push(impulse, scaled(placement.touch.normal, -missile.traits.radius))
            properties.set_velocity(body, ours.velocity)
            properties.set_spin(body, ours.spin)
        end = subtract(properties.position_of(body), placement.shift)
        move = true_move(missile, end, properties.velocity_of(body), sweep.dt)
        if move is not None:  # otherwise the game has put it somewhere else
            properties.set_position(body, add(missile.start, move))
    sweep.core.sensors.unmute_all()


def pose_for_handlers(passage: Passage, touch: Touch, dt: float) -> Pose:
    _, angle, velocity = passage.pose_at(touch, dt)
    return touch.carried(touch.centre), angle, velocity


def _is_full(sweep: Sweep) -> bool:
    return len(sweep.placements) >= MOST_PLACED


def _can_place(sweep: Sweep, passage: Passage, touch: Touch) -> bool:
    missile, shape = passage.missile, touch.obstacle.shape
    if (
        _is_full(sweep)
        or touch.when > STEP_END
        or touch.gap > missile.traits.radius * (1 + _DEPTH / 2)
    ):
        return False
    if (
        not bookkeeping.has_shape(sweep.core.space, shape)
        or isinstance(shape, MissileShape)
        or missile.body.space is None
    ):
        return False
    if missile.sensor is not None and shape in missile.sensor.contacts:
        return False
    return not (missile.body_is_exposed and missile.body.constraints)  # a joint would pull it back


def _place(sweep: Sweep, passage: Passage, touch: Touch) -> None:
    core, missile = sweep.core, passage.missile
    depth, is_solid = missile.traits.radius * _DEPTH, solid.suits_pymunk(sweep, passage, touch)
    if is_solid:  # pymunk would push the other body out of a deeper overlap
        depth = min(depth, core.space.collision_slop / 2) + touch.gap - missile.traits.radius
    inside = add_scaled(touch.centre, touch.normal, -depth)
    start = subtract(touch.carried(inside), passage.path.move)
    properties.set_position(missile.body, start)

    sensor = core.sensors.of(missile)
    contact = sensor.contacts[touch.obstacle.shape] = Contact(
        missile.body, touch.obstacle.shape, touch.reach
    )
    contact.is_expected = True
    contacts.show(contact, pose_for_handlers(passage, touch, sweep.dt))
    core.sensors.mute(sensor)
    if is_solid:
        sensor.shape.sensor = False  # until it is unmuted
    # pymunk names two circles in an order that depends on which was added last. See `replay`.
    deferred_work.remove_now(core.space, sensor.shape)
    deferred_work.add_now(core.space, sensor.shape)
    sweep.placements[missile] = Placement(touch, contact, subtract(start, missile.start))
