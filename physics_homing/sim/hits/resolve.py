"""Takes the touches of all missiles in order of time. For each, it does what the handlers say."""

from heapq import heappop, heappush
from math import floor
from typing import Final

import pymunk

from ..._vec import TINY, ZERO, distance, from_angle, length, rotated, subtract
from ..geometry.trajectory import Trajectory
from ..missiles import firing
from ..physics.handlers import contacts
from ..physics.raw import deferred_work
from ..state.contact import Contact, Pose
from ..state.missile import MissileState
from . import outcomes, parting, solid, touches
from .passages import Passage, Touch
from .placing import pose_for_handlers
from .sweep import Sweep

_MOST_TOUCHES: Final = 2_000  # of one missile in one step; an endless loop of portals ends here

_Queue = list[tuple[int, int, int, Passage, Trajectory, Touch]]  # a heap


def resolve_all(sweep: Sweep) -> None:
    queue: _Queue = []
    for missile, placement in sweep.placements.items():
        if placement.contact.is_heard and missile not in sweep.passages:
            sweep.new_passage(missile)
    for missile, passage in sweep.passages.items():
        if missile.is_flying():
            _enqueue(queue, passage, _first_touch(sweep, passage))
    while queue:
        _, _, _, passage, path, touch = heappop(queue)
        missile, side = passage.missile, passage.missile.side
        # It may have been shot down, or sent elsewhere, earlier in this step.
        if not missile.is_flying() or passage.path is not path:
            continue
        sweep.now = touch.when
        _meet(sweep, passage, touch)
        if missile.is_flying() and deferred_work.is_about_to_leave(sweep.core.space, missile.body):
            missile.body_is_exposed = True
            firing.retire(sweep.core, missile, passage.pose_at(touch, sweep.dt))
        if missile.is_flying():
            if passage.path is not path or missile.side != side:
                _search_again(sweep, passage)
            _enqueue(queue, passage, touches.next_touch(sweep, passage))
        while sweep.interrupted:
            _resume(sweep, sweep.interrupted.popitem()[0], queue)
    sweep.core.sweep = None


def _resume(sweep: Sweep, missile: MissileState, queue: _Queue) -> None:
    """The game has moved this missile while it was asked about another."""
    if missile.is_flying():
        passage = sweep.passages.get(missile) or sweep.new_passage(missile)
        passage.since = max(passage.since, sweep.now)
        outcomes.change_course(sweep, passage, contacts.pose_of(missile.body))
        _search_again(sweep, passage)
        _enqueue(queue, passage, touches.next_touch(sweep, passage))


def _enqueue(queue: _Queue, passage: Passage, touch: Touch | None) -> None:
    if touch is not None:  # times are rounded, so that the serial decides between equal ones
        passage.count += 1
        when, serial = floor(touch.when * 1e9 + 0.5), passage.missile.serial
        heappush(queue, (when, serial, passage.count, passage, passage.path, touch))


def _first_touch(sweep: Sweep, passage: Passage) -> Touch | None:
    placement = sweep.placements.get(passage.missile)
    if placement is None or not placement.contact.is_heard:
        if passage.missile.body.space is None:  # the game removed it between the halves
            return None
        placement = None
    touches.start_search(sweep, passage)
    if placement is not None:
        obstacle, contact = placement.touch.obstacle, placement.contact
        # A handler, or pymunk's solver, may have acted on that touch already.
        if contact.pose != contact.first_pose or contact.impulse is not None:
            return placement.touch
        if obstacle.shape.space is None:  # pymunk reported it, and then the game removed it
            touches.consider(sweep, passage, obstacle)
    return touches.next_touch(sweep, passage)


def _search_again(sweep: Sweep, passage: Passage) -> None:
    parting.part(sweep, passage)
    here, end = passage.path.position_at(passage.since), passage.path.position_at(1.0)
    passage.scenery = sweep.scenery_near(passage.missile, here, end)
    touches.start_search(sweep, passage)


def _meet(sweep: Sweep, passage: Passage, touch: Touch) -> None:
    missile, shape, target = passage.missile, touch.obstacle.shape, touch.obstacle.target
    if solid.is_grazing(passage, touch):
        return
    is_crushed = shape is passage.last_bounce and touch.when <= passage.since + 1e-9
    passage.since, passage.touches_met = touch.when, passage.touches_met + 1
    parting.part(sweep, passage)
    sweep.asked_about = missile
    if target is not None:
        target.exposed_body()
    if passage.touches_met > _MOST_TOUCHES or (is_crushed and target is None):
        outcome: str | None = "explode"
    elif is_crushed or not _handlers_report(sweep, passage, touch):
        outcome = "pass"
    else:
        outcome = None if touch.is_zone else _ask_game(sweep, passage, touch)
    sweep.asked_about = None
    if missile.is_flying() and (outcome == "explode" or not touch.is_zone):
        outcomes.carry_out(sweep, passage, touch, outcome)
    sensor = missile.sensor
    if missile.traits.solid is not None and sensor is not None and not missile.keeps_shape:
        sweep.core.sensors.end_contacts(sensor)  # only now, since `post_solve` comes first


def _handlers_report(sweep: Sweep, passage: Passage, touch: Touch) -> bool:
    """Whether the library's collision handler reported this touch, and the game did not veto it.

    pymunk's step may have called the handlers already. If not, the contact is replayed to them.
    """
    missile, sensors, shape = passage.missile, sweep.core.sensors, touch.obstacle.shape
    sensor = sensors.of(missile)
    contact = contacts.between(sensor.shape, shape)
    if contact is None:
        contact = sensor.contacts[shape] = Contact(missile.body, shape, touch.reach)
    if not contact.is_heard:
        contacts.show(contact, pose_for_handlers(passage, touch, sweep.dt))
    contact.is_reached, contact.reach = True, touch.reach
    sensors.begin_contact(sensor, contact)
    if not missile.keeps_shape and missile.traits.solid is None:
        sensors.end_contact(sensor, contact, True)
    if contact.first_pose is not None and contact.pose is not None:
        _follow_change(sweep, passage, touch, contact.first_pose, contact.pose)
    contact.pose = contact.first_pose = None
    return contact.is_reported and not contact.is_vetoed


def _ask_game(sweep: Sweep, passage: Passage, touch: Touch) -> str | None:
    """What the `on_contact` functions say. None means the usual."""
    core, missile, obstacle = sweep.core, passage.missile, touch.obstacle
    if core.outbox.ask_contact is None or not missile.is_flying():
        return None
    target = None if obstacle.target is None else obstacle.target.handle
    point, normal = pymunk.Vec2d(*core.arena.inside(touch.point)), pymunk.Vec2d(*touch.normal)
    shown = passage.pose_at(touch, sweep.dt)
    usual = contacts.swap_pose(missile.body, shown)
    outcome: str | None = core.outbox.call_or(
        None, core.outbox.ask_contact, missile.handle, target, obstacle.shape, point, normal
    )
    _follow_change(sweep, passage, touch, shown, contacts.swap_pose(missile.body, usual))
    if (
        outcome is None
        and missile.is_flying()
        and not touches.is_still_valid(sweep, passage, touch)
    ):
        return "pass"  # `redirect` has put it on this target's side
    return outcome


def _follow_change(sweep: Sweep, passage: Passage, touch: Touch, shown: Pose, left: Pose) -> None:
    """If the game's code moved or turned the missile, the rest of its path starts from there."""
    if left == shown or not passage.missile.is_flying():
        return
    position, angle, velocity = left
    if position == shown[0]:
        position = passage.pose_at(touch, sweep.dt)[0]
    turned = rotated(shown[2], from_angle(angle - shown[1]))
    if velocity == shown[2]:
        velocity = turned
    elif distance(velocity, passage.missile.velocity_at(angle)) > TINY * length(velocity):
        push = subtract(velocity, turned)
        passage.missile.add_push(push if length(push) > TINY * length(velocity) else ZERO, 0.0)
    outcomes.change_course(sweep, passage, (position, angle, velocity))
