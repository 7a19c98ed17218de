"""Takes the touches of all missiles in order of time. For each, it does what the handlers say."""

from heapq import heappop, heappush
from math import floor
from typing import Final

import pymunk

from ..._vec import from_angle, rotated
from .. import firing
from ..geometry.motion import Motion
from ..physics import contacts, internals
from ..state.contact import Contact, Pose
from ..state.missile import MissileState
from . import outcomes, parting, touches
from .flight import Flight, Touch
from .placing import pose_for_handlers
from .sweep import Sweep

_MOST_TOUCHES: Final = 2_000  # of one missile in one step; an endless loop of portals ends here

_Queue = list[tuple[int, int, int, Flight, Motion, Touch]]  # a heap


def resolve_all(sweep: Sweep) -> None:
    queue: _Queue = []
    for missile, placement in sweep.placements.items():
        if placement.contact.is_heard and missile not in sweep.flights:
            sweep.new_flight(missile)
    for missile, flight in sweep.flights.items():
        if missile.is_flying():
            _enqueue(queue, flight, _first_touch(sweep, flight))
    while queue:
        _, _, _, flight, path, touch = heappop(queue)
        missile, side = flight.missile, flight.missile.side
        # It may have been shot down, or sent elsewhere, earlier in this step.
        if not missile.is_flying() or flight.path is not path:
            continue
        sweep.now = touch.when
        _meet(sweep, flight, touch)
        if missile.is_flying() and internals.is_about_to_leave(sweep.world.space, missile.body):
            missile.body_is_exposed = True
            firing.retire(sweep.world, missile, flight.pose_at(touch, sweep.dt))
        if missile.is_flying():
            if flight.path is not path or missile.side != side:
                _search_again(sweep, flight)
            _enqueue(queue, flight, touches.next_touch(sweep, flight))
        while sweep.interrupted:
            _resume(sweep, sweep.interrupted.popitem()[0], queue)
    sweep.world.sweep = None


def _resume(sweep: Sweep, missile: MissileState, queue: _Queue) -> None:
    """The game has moved this missile while it was asked about another."""
    if missile.is_flying():
        flight = sweep.flights.get(missile) or sweep.new_flight(missile)
        flight.since = max(flight.since, sweep.now)
        outcomes.change_course(sweep, flight, contacts.pose_of(missile.body))
        _search_again(sweep, flight)
        _enqueue(queue, flight, touches.next_touch(sweep, flight))


def _enqueue(queue: _Queue, flight: Flight, touch: Touch | None) -> None:
    if touch is not None:  # times are rounded, so that the serial decides between equal ones
        flight.count += 1
        when, serial = floor(touch.when * 1e9 + 0.5), flight.missile.serial
        heappush(queue, (when, serial, flight.count, flight, flight.path, touch))


def _first_touch(sweep: Sweep, flight: Flight) -> Touch | None:
    placement = sweep.placements.get(flight.missile)
    if placement is None or not placement.contact.is_heard:
        if flight.missile.body.space is None:  # the game removed it between the halves
            return None
        placement = None
    touches.start_search(sweep, flight)
    if placement is not None:
        obstacle, contact = placement.touch.obstacle, placement.contact
        if contact.pose != contact.first_pose:  # a handler has already acted on that touch
            return placement.touch
        if obstacle.shape.space is None:  # pymunk reported it, and then the game removed it
            touches.consider(sweep, flight, obstacle)
    return touches.next_touch(sweep, flight)


def _search_again(sweep: Sweep, flight: Flight) -> None:
    parting.part(sweep, flight)
    here, end = flight.path.position_at(flight.since), flight.path.position_at(1.0)
    flight.scenery = sweep.scenery_near(flight.missile, here, end)
    touches.start_search(sweep, flight)


def _meet(sweep: Sweep, flight: Flight, touch: Touch) -> None:
    missile, shape, target = flight.missile, touch.obstacle.shape, touch.obstacle.target
    is_crushed = shape is flight.last_bounce and touch.when <= flight.since + 1e-9
    flight.since, flight.touches_met = touch.when, flight.touches_met + 1
    parting.part(sweep, flight)
    sweep.shown = missile
    if flight.touches_met > _MOST_TOUCHES or (is_crushed and target is None):
        outcome: str | None = "explode"
    elif is_crushed or not _handlers_report(sweep, flight, touch):
        outcome = "pass"
    else:
        outcome = None if touch.is_zone else _ask_game(sweep, flight, touch)
    sweep.shown = None
    if missile.is_flying() and (outcome == "explode" or not touch.is_zone):
        outcomes.carry_out(sweep, flight, touch, outcome)


def _handlers_report(sweep: Sweep, flight: Flight, touch: Touch) -> bool:
    """Whether the library's collision handler reported this touch, and the game did not veto it.

    pymunk's step may have called the handlers already. If not, the contact is replayed to them.
    """
    missile, sensors, shape = flight.missile, sweep.world.sensors, touch.obstacle.shape
    sensor = sensors.of(missile)
    contact = contacts.between(sensor.shape, shape)
    if contact is None:
        contact = sensor.contacts[shape] = Contact(missile.body, shape, touch.reach)
    if not contact.is_heard:
        contacts.show(contact, pose_for_handlers(flight, touch, sweep.dt))
    contact.is_reached, contact.reach = True, touch.reach
    sensors.begin_contact(sensor, contact)
    if not missile.keeps_shape:
        sensors.end_contact(sensor, contact, True)
    if contact.first_pose is not None and contact.pose is not None:
        _follow_change(sweep, flight, touch, contact.first_pose, contact.pose)
    contact.pose = contact.first_pose = None
    return contact.is_reported and not contact.is_vetoed


def _ask_game(sweep: Sweep, flight: Flight, touch: Touch) -> str | None:
    """What the `on_contact` functions say. None means the usual."""
    world, missile, obstacle = sweep.world, flight.missile, touch.obstacle
    if world.outbox.ask_contact is None or not missile.is_flying():
        return None
    target = None if obstacle.target is None else obstacle.target.handle
    point, normal = pymunk.Vec2d(*world.arena.inside(touch.point)), pymunk.Vec2d(*touch.normal)
    shown = flight.pose_at(touch, sweep.dt)
    usual = contacts.swap_pose(missile.body, shown)
    outcome: str | None = world.outbox.call_or(
        None, world.outbox.ask_contact, missile.handle, target, obstacle.shape, point, normal
    )
    _follow_change(sweep, flight, touch, shown, contacts.swap_pose(missile.body, usual))
    if outcome is None and missile.is_flying() and not touches.is_still_valid(sweep, flight, touch):
        return "pass"  # `redirect` has put it on this target's side
    return outcome


def _follow_change(sweep: Sweep, flight: Flight, touch: Touch, shown: Pose, left: Pose) -> None:
    """If the game's code moved or turned the missile, the rest of its path starts from there."""
    if left == shown or not flight.missile.is_flying():
        return
    position, angle, velocity = left
    if position == shown[0]:
        position = flight.pose_at(touch, sweep.dt)[0]
    if velocity == shown[2]:
        velocity = rotated(velocity, from_angle(angle - shown[1]))
    outcomes.change_course(sweep, flight, (position, angle, velocity))
