"""Brings each missile to the first surface on its path, so that pymunk's step reports the hit.

pymunk sees only the end of a step, so by itself it would miss a thin wall. So a missile that is
about to hit starts pymunk's step from where it will end just inside that surface.
"""

from typing import Final

from ..._vec import add, add_scaled, subtract
from ..physics import contacts, internals
from ..physics.parts import MissileShape
from ..state.contact import Contact, Pose
from . import touches
from .flight import STEP_END, Flight, Placement, Touch
from .sweep import Sweep, true_move

# Missiles placed in one step. pymunk pairs up the shapes in one spot, and walks all of its
# contacts for each shape that is removed. So the handlers hear of the rest by replay.
MOST_PLACED = 256
_DEPTH: Final = 0.05  # of its radius, by which a placed missile overlaps the surface


def place(sweep: Sweep) -> None:
    sensors = sweep.world.sensors
    for missile, flight in sweep.flights.items():
        if missile.end is not None or (missile.sensor is None and _is_full(sweep)):
            continue
        # It also looks just past the end, since pymunk must not report the next step's touch.
        touches.start_search(sweep, flight, 2 - STEP_END)
        touch = touches.next_touch(sweep, flight)
        if touch is not None and _can_place(sweep, flight, touch):
            _place(sweep, flight, touch)
        elif touch is not None and missile.sensor is not None:
            sensors.mute(missile.sensor)
    for missile in sensors.kept if sweep.world.arena.wraps else []:
        if missile.sensor is not None and missile.sensor.contacts:
            sensors.mute(missile.sensor)  # pymunk would end a contact where it crosses a seam


def put_back(sweep: Sweep) -> None:
    """After pymunk's step, move each placed missile to the end of its own path."""
    for missile, placement in sweep.placements.items():
        body = missile.body
        end = subtract(internals.position_of(body), placement.shift)
        move = true_move(missile, end, internals.velocity_of(body), sweep.dt)
        if move is not None:  # otherwise the game has put it somewhere else
            internals.set_position(body, add(missile.start, move))
    sweep.world.sensors.unmute_all()


def pose_for_handlers(flight: Flight, touch: Touch, dt: float) -> Pose:
    _, angle, velocity = flight.pose_at(touch, dt)
    return touch.carried(touch.centre), angle, velocity


def _is_full(sweep: Sweep) -> bool:
    return len(sweep.placements) >= MOST_PLACED


def _can_place(sweep: Sweep, flight: Flight, touch: Touch) -> bool:
    missile, shape = flight.missile, touch.obstacle.shape
    if (
        _is_full(sweep)
        or touch.when > STEP_END
        or touch.gap > missile.tuning.radius * (1 + _DEPTH / 2)
    ):
        return False
    if (
        not internals.holds(sweep.world.space, shape)
        or isinstance(shape, MissileShape)
        or missile.body.space is None
    ):
        return False
    if missile.sensor is not None and shape in missile.sensor.contacts:
        return False
    return not (missile.body_is_exposed and missile.body.constraints)  # a joint would pull it back


def _place(sweep: Sweep, flight: Flight, touch: Touch) -> None:
    world, missile = sweep.world, flight.missile
    inside = add_scaled(touch.centre, touch.normal, -missile.tuning.radius * _DEPTH)
    start = subtract(touch.carried(inside), flight.path.move)
    internals.set_position(missile.body, start)

    sensor = world.sensors.of(missile)
    contact = sensor.contacts[touch.obstacle.shape] = Contact(
        missile.body, touch.obstacle.shape, touch.reach
    )
    contact.is_expected = True
    contacts.show(contact, pose_for_handlers(flight, touch, sweep.dt))
    world.sensors.mute(sensor)
    # pymunk names two circles in an order that depends on which was added last. See `replay`.
    internals.remove_now(world.space, sensor.shape)
    internals.add_now(world.space, sensor.shape)
    sweep.placements[missile] = Placement(touch, contact, subtract(start, missile.start))
