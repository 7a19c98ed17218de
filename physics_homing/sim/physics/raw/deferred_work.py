"""The adds, removals and callbacks that a Space puts off while it calls its handlers."""

import itertools
from typing import Any

import pymunk

from ...state.contact import DeferredWork


def is_locked(space: pymunk.Space) -> bool:
    """True inside a pymunk callback, where the Space must not be edited."""
    return space._locked


def set_locked(space: pymunk.Space, locked: bool) -> None:
    space._locked = locked


def is_about_to_enter(space: pymunk.Space, part: pymunk.Body | pymunk.Shape) -> bool:
    return part in space._add_later


def is_about_to_leave(space: pymunk.Space, body: pymunk.Body) -> bool:
    return body in space._remove_later


def add_now(space: pymunk.Space, part: pymunk.Body | pymunk.Shape) -> None:
    """`Space.add`, in half the time. The Space must not be locked."""
    if isinstance(part, pymunk.Body):
        space._add_body(part)
    else:
        space._add_shape(part)


def remove_now(space: pymunk.Space, part: Any) -> None:
    """`Space.remove` also does the deferred removals, and raises if one has been done already."""
    if part in space._shapes:
        space._remove_shape(part)
    elif part in space._bodies:
        space._remove_body(part)
    elif part in space._constraints:
        space._remove_constraint(part)


def call_deferring(work: DeferredWork, callback: Any, arbiter: Any, space: Any, data: Any) -> None:
    """Call a handler, and keep what it defers in `work` and not in the Space."""
    adds, removals, callbacks = space._add_later, space._remove_later, space._post_step_callbacks
    space._add_later, space._remove_later, earlier = work.adds, work.removals, len(callbacks)
    try:
        callback(arbiter, space, data)
    finally:
        space._add_later, space._remove_later = adds, removals
        for key in list(itertools.islice(reversed(callbacks), len(callbacks) - earlier))[::-1]:
            work.callbacks[key] = callbacks[key]
            callbacks[key] = _do_nothing  # which keeps the key from being used twice


def _do_nothing(space: pymunk.Space) -> None:
    pass


def defer(space: Any, work: DeferredWork) -> None:
    space._add_later.update(work.adds)
    space._remove_later.update(work.removals)
    space._post_step_callbacks.update(work.callbacks)


def drop_failed_post_step(space: pymunk.Space, error: BaseException) -> bool:
    """Whether `Space.step` failed in a post-step callback. Then only the later ones are kept.

    pymunk would run all of them again in every step.
    """
    trace: Any = error.__traceback__  # from Python 3.13, `f_locals` is not the dict that it claims
    while trace is not None and trace.tb_frame.f_code is not pymunk.Space.step.__code__:
        trace = trace.tb_next
    if trace is None or "key" not in trace.tb_frame.f_locals:
        return False
    for key in list(space._post_step_callbacks):
        del space._post_step_callbacks[key]
        if key is trace.tb_frame.f_locals["key"]:
            break
    return True


def run_deferred(space: pymunk.Space, errors: list[BaseException]) -> bool:
    """Do the Space's deferred work, as the end of its step does. Returns whether there was any."""
    if not (space._add_later or space._remove_later or space._post_step_callbacks):
        return False
    adds, space._add_later = space._add_later, set()
    callbacks, space._post_step_callbacks = space._post_step_callbacks, {}
    try:
        space.add(*adds)
        while space._remove_later:
            remove_now(space, space._remove_later.popitem()[0])
    except Exception as error:
        errors.append(error)
    for callback in callbacks.values():
        try:
            callback(space)
        except Exception as error:
            errors.append(error)
    return True
