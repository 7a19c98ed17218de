"""Keeps each missile's list of contacts in step with the calls that pymunk makes."""

import pymunk

from ...state.contact import Contact, Pose, Sensor
from ..parts import MissileShape
from ..raw import handler_calls, properties


def sensor_of(shape: pymunk.Shape) -> Sensor | None:
    return shape.linked() if isinstance(shape, MissileShape) else None


def between(first: pymunk.Shape, second: pymunk.Shape) -> Contact | None:
    """A contact between two missiles is in the list of only one of them."""
    sensor = sensor_of(first)
    if sensor is not None and second in sensor.contacts:
        return sensor.contacts[second]
    sensor = sensor_of(second)
    return None if sensor is None else sensor.contacts.get(first)


def is_muted(first: pymunk.Shape, second: pymunk.Shape) -> bool:
    ours, theirs = sensor_of(first), sensor_of(second)
    return (ours is not None and ours.is_muted) or (theirs is not None and theirs.is_muted)


def is_audible(first: pymunk.Shape, second: pymunk.Shape, contact: Contact | None) -> bool:
    """Whether handlers should hear that pymunk has found these two shapes together."""
    return (contact is not None and contact.is_expected) or not is_muted(first, second)


def begun(ours: pymunk.Shape, other: pymunk.Shape) -> Contact | None:
    """The contact that pymunk has found, or None if the handlers should not hear of it."""
    contact, sensor = between(ours, other), sensor_of(ours)
    if not is_audible(ours, other, contact):
        return None
    body = ours.body if contact is None else None
    if sensor is not None and body is not None:
        contact = sensor.contacts[other] = Contact(body, other, sensor.shape.radius)
    return contact


def note_begin(contact: Contact, arbiter: pymunk.Arbiter) -> None:
    """pymunk takes a contact that it meets for the first time to be new, even if it is old."""
    contact.is_heard = contact.is_in_pymunk = True
    if contact.is_old:
        arbiter.process_collision = not contact.is_vetoed
        handler_calls.set_state(arbiter, "NORMAL")


def note_separate(first: pymunk.Shape, second: pymunk.Shape, arbiter: pymunk.Arbiter) -> None:
    contact = between(first, second)
    if contact is None:
        return
    if contact.is_expected:
        contact.is_vetoed = handler_calls.is_vetoed(arbiter)
    contact.is_in_pymunk = False
    if not is_muted(first, second):
        _forget(sensor_of(first), second)
        _forget(sensor_of(second), first)


def _forget(sensor: Sensor | None, other: pymunk.Shape) -> None:
    if sensor is not None:
        sensor.contacts.pop(other, None)
        sensor.left.append(other)


def show(contact: Contact, pose: Pose) -> None:
    """Have the game's handlers see the missile in this pose."""
    contact.pose = contact.first_pose = pose


def stop_showing(contact: Contact) -> Pose | None:
    """Returns the pose that the handlers left."""
    left, contact.pose, contact.first_pose = contact.pose, None, None
    return left


def pose_of(body: pymunk.Body) -> Pose:
    return properties.position_of(body), properties.angle_of(body), properties.velocity_of(body)


def set_pose(body: pymunk.Body, pose: Pose) -> None:
    properties.set_pose(body, pose[0], pose[1])
    properties.set_velocity(body, pose[2])


def swap_pose(body: pymunk.Body, pose: Pose) -> Pose:
    """Give a body this pose, and return the one that it had."""
    before = pose_of(body)
    set_pose(body, pose)
    return before
