"""Stands in front of the game's collision callbacks, so that every contact reaches them alike.

pymunk's step finds some of a missile's contacts, and `replay` gives the handlers the others.
For a missile's contact, and for no other, the gate does these things:

- It shows the missile at the point of the touch, and records any change of course and any veto.
- It drops calls that come only from where the library put the missile for pymunk's step.
- It drops a second `begin` for a contact that the handlers have heard of already.
- It keeps the missile's body and shape from being reused, since the callback may change them.
- It keeps the adds and removals that a callback asks for until all of the step's hits are done.
"""

from collections.abc import Callable
from typing import Any

import pymunk

from ...state.contact import Contact, DeferredWork
from ..parts import hold
from ..raw import deferred_work, handler_calls
from ..raw.handler_calls import Callback, HandlerKey
from . import contacts

PHASES = ("begin", "pre_solve", "post_solve", "separate")


class Gate:
    def __init__(self, callback: Callable[..., object], phase: str) -> None:
        self.callback, self._phase = callback, phase
        self.has_returned_false = False  # as a veto did in pymunk 6; a failed test reports it

    def __call__(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        first, second = handler_calls.shapes_of(arbiter)
        contact = contacts.between(first, second)
        if not contacts.is_audible(first, second, contact):
            return
        hold(first)
        hold(second)
        if contact is None:
            self._run(arbiter, space, data)
            return
        if contact.is_expected and not arbiter.is_first_contact:
            return  # it is a later substep, or the shape is being taken out again
        if self._phase == "begin":
            contacts.note_begin(contact, arbiter)
            if contact.is_old:
                return
        self._call(contact, arbiter, space, data)

    def _run(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        self.has_returned_false = self.callback(arbiter, space, data) is False

    def _call(self, contact: Contact, arbiter: pymunk.Arbiter, space: Any, data: Any) -> None:
        shown = None if self._phase == "post_solve" else contact.pose  # that has the old velocity
        usual = shown and contacts.swap_pose(contact.body, shown)
        try:
            if contact.is_expected:
                contact.deferred = contact.deferred or DeferredWork()
                deferred_work.call_deferring(contact.deferred, self._run, arbiter, space, data)
            else:
                self._run(arbiter, space, data)
        finally:
            if self._phase in ("begin", "pre_solve"):
                contact.is_vetoed = not arbiter.process_collision
                x, y = arbiter.surface_velocity * (1 if arbiter.bodies[0] is contact.body else -1)
                contact.surface = arbiter.restitution, arbiter.friction, (x, y)
            if usual:
                contact.pose = contacts.swap_pose(contact.body, usual)


def gated(callback: Callable[..., object], phase: str) -> Gate:
    return callback if isinstance(callback, Gate) else Gate(callback, phase)


def game_callback(space: pymunk.Space, key: HandlerKey, phase: str) -> Callback | None:
    """The callback and `data` as the game registered them."""
    found = handler_calls.callback_for(space, key, phase)
    return (found[0].callback, found[1]) if found and isinstance(found[0], Gate) else found


def install(space: pymunk.Space, missile_type: int, skipped: tuple[object, ...]) -> bool:
    """Gate each callback that could hear of a missile. Returns whether there is any."""
    listens = False
    for key in handler_calls.handler_keys(space):
        phases = ("pre_solve",) if key == (missile_type, None) else PHASES  # the rest are ours
        for phase in phases if key[1] is None or missile_type in key else ():
            found = handler_calls.callback_for(space, key, phase)
            if found is not None and found[0] not in skipped:
                listens = True
                if not isinstance(found[0], Gate):
                    handler_calls.set_callback(space, key, phase, (Gate(found[0], phase), found[1]))
    return listens


def uninstall(space: pymunk.Space) -> None:
    for key in handler_calls.handler_keys(space):
        for phase in PHASES:
            if found := game_callback(space, key, phase):
                handler_calls.set_callback(space, key, phase, found)
