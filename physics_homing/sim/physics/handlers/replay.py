"""Gives the collision handlers a contact that pymunk's step cannot find, just as pymunk would.

pymunk looks for contacts once in a step, so a missile can be put at only one surface. Its later
contacts in that step, and a fuse's near pass, come from here.
"""

import pymunk

from ...._vec import add_scaled, perpendicular, scaled, subtract
from ...state.contact import Contact, Sensor
from ..raw import deferred_work, handler_calls, properties, space_queries
from ..raw.handler_calls import HandlerKey
from .impulses import Link


def replay(
    space: pymunk.Space,
    sensor: Sensor,
    contact: Contact,
    phases: tuple[str, ...],
    state: str,
    errors: list[BaseException],
    solved: Link | None = None,
) -> None:
    """Call the handlers for these phases. `handler_calls.set_state` lists the states."""
    ours, other, other_body = sensor.shape, contact.other, contact.other.body
    if other_body is None:
        return
    # pymunk names a circle first if it is still, and otherwise the missile.
    is_still = other_body.body_type == pymunk.Body.STATIC or other_body.is_sleeping
    is_second = is_still and isinstance(other, pymunk.Circle)
    arbiter = _arbiter(space, ours, contact, other_body, is_second)
    arbiter.process_collision = not contact.is_vetoed
    handler_calls.set_state(arbiter, state)
    if solved is not None:
        masses = solved.mass_along(solved.normal), solved.mass_along(perpendicular(solved.normal))
        impulse = scaled(solved.impulse(), -1.0 if is_second else 1.0)
        handler_calls.set_impulse(arbiter, impulse, masses)
    a, b = ours.collision_type, other.collision_type
    if is_second:
        a, b = b, a
    keys: list[tuple[HandlerKey, bool]] = [((a, b), False)]  # True: it sees the shapes swapped
    if a != b:
        keys.append(((b, a), True))
    keys += [((a, None), False), ((b, None), True), ((None, None), False)]

    is_outside_space = ours.space is None and contact.body.space is space
    if is_outside_space:
        space.add(ours)
    deferred_work.set_locked(space, True)
    try:
        for phase in phases:
            for key, swapped in keys:
                callback = handler_calls.callback_for(space, key, phase)
                if callback is not None:
                    handler_calls.set_swapped(arbiter, swapped)
                    try:
                        callback[0](arbiter, space, callback[1])
                    except BaseException as error:
                        errors.append(error)
    finally:
        deferred_work.set_locked(space, False)
        if is_outside_space:
            deferred_work.remove_now(space, ours)
    if "pre_solve" in phases:
        contact.is_vetoed = handler_calls.is_vetoed(arbiter)
    contact.is_heard, contact.is_in_pymunk = True, False


def _arbiter(
    space: pymunk.Space,
    ours: pymunk.Circle,
    contact: Contact,
    other_body: pymunk.Body,
    is_second: bool,
) -> pymunk.Arbiter:
    other, pose = contact.other, contact.pose
    centre = properties.position_of(contact.body) if pose is None else pose[0]
    other.cache_bb()
    gap, normal = space_queries.distance_to(other, centre)
    pivot = properties.local_to_world(other_body, properties.center_of_gravity_of(other_body))
    our_arm = scaled(normal, -ours.radius)
    other_arm = subtract(add_scaled(centre, normal, -gap), pivot)
    if is_second:
        return handler_calls.new_arbiter(space, other, ours, normal, (other_arm, our_arm))
    return handler_calls.new_arbiter(space, ours, other, scaled(normal, -1.0), (our_arm, other_arm))
