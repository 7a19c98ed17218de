"""Ends a missile's passes through shapes, and its contacts with them, once the two have parted."""

from typing import Final

from ..._vec import Vec, add, subtract
from ..physics import target_bodies
from ..physics.handlers import contacts
from ..state.contact import Contact, Sensor
from ..state.missile import MissileState
from .passages import Passage
from .sweep import Sweep

_MARGIN: Final = 1.02  # times its radius; a missile that has just touched is not yet clear


def start_step(sweep: Sweep) -> None:
    """The game may have moved anything since the last step, so passes are checked now."""
    for missile in sweep.passing:
        _end_passes(sweep, missile, missile.start, 0.0)


def part(sweep: Sweep, passage: Passage) -> None:
    """Within a step: end what the missile has left behind by now."""
    missile, when = passage.missile, passage.since
    here, sensor = passage.path.position_at(when), missile.sensor
    _end_passes(sweep, missile, here, when)
    if sensor is None or not missile.keeps_shape:
        return
    for contact in list(sensor.contacts.values()):
        if (contact.is_old or contact.is_reached) and not contact.is_in_pymunk:
            reach = contact.reach * _MARGIN
            if sweep.gap_to(contact.other, here, when, reach)[0] > reach:
                sweep.core.sensors.end_contact(sensor, contact, contact.other.space is None)


def end_step(sweep: Sweep) -> None:
    """Make the calls that pymunk's step has not, for the contacts that go on or end."""
    for missile in list(sweep.core.sensors.with_lasting_shape):
        sensor = missile.sensor
        for contact in [] if sensor is None else list(sensor.contacts.values()):
            if sensor is not None and not contact.is_in_pymunk and missile.end is None:
                _go_on_or_end(sweep, sensor, contact)
            contact.is_old, contact.is_heard = True, False


def _end_passes(sweep: Sweep, missile: MissileState, here: Vec, when: float) -> None:
    """A missile that was let through a shape is asked about it again once the two have parted."""
    if missile.passing:
        reach = missile.traits.radius * _MARGIN + missile.traits.fuse
        passing = [s for s in missile.passing if sweep.gap_to(s, here, when, reach)[0] <= reach]
        missile.passing = tuple(passing)


def _go_on_or_end(sweep: Sweep, sensor: Sensor, contact: Contact) -> None:
    position, angle, velocity = contacts.pose_of(contact.body)
    sensors = sweep.core.sensors
    gap, shift = sweep.gap_to(contact.other, position, 1.0, contact.reach)
    contacts.stop_showing(contact)
    if gap > contact.reach * (1 + 1e-9) or not (contact.is_old or contact.is_heard):
        sensors.end_contact(sensor, contact, contact.other.space is None)
        return
    shown = add(position, shift), angle, velocity
    contacts.show(contact, shown)
    sensors.begin_contact(sensor, contact)
    left = contacts.stop_showing(contact)
    if left is not None and left != shown:
        contacts.set_pose(contact.body, left)
        target_bodies.move_to(contact.body, subtract(left[0], shift))
