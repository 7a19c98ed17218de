"""How long each body has been idle. pymunk hides this, and it decides when a body sleeps."""

from math import inf
from typing import Any, Final

import pymunk

from .chipmunk import ffi

Idle = tuple[pymunk.Body, float, bool]  # a body, its idle time, and whether it sleeps by itself


def _doubles_of(body: pymunk.Body) -> Any:
    return ffi.cast("double *", body._body)


def _find_idle_time() -> int:
    """The place of the idle time in a body's C structure, found by letting a body idle."""
    space, body, seconds, index = pymunk.Space(), pymunk.Body(1, 1), 0.3125, 0
    space.sleep_time_threshold = space.idle_speed_threshold = 1
    space.add(body)
    space.step(seconds)
    while _doubles_of(body)[index] != seconds:
        index += 1
    space.remove(body)
    return index


_IDLE_TIME: Final = _find_idle_time()


def read(space: pymunk.Space) -> list[Idle]:
    return [
        (body, _doubles_of(body)[_IDLE_TIME], body.is_sleeping and _is_alone(body))
        for body in (space.bodies if space.sleep_time_threshold < inf else [])
        if body.body_type == pymunk.Body.DYNAMIC
    ]


def write(space: pymunk.Space, saved: list[Idle]) -> None:
    """A pile that was asleep is left to fall asleep in the next step, which finds its contacts."""
    saved = [
        each
        for each in (saved if space.sleep_time_threshold < inf else [])
        if each[0].space is space and each[0].body_type == pymunk.Body.DYNAMIC
    ]
    for body, idle, sleeps_alone in saved:
        if sleeps_alone and not body.is_sleeping and _is_alone(body):
            body.sleep()
        elif body.is_sleeping and not sleeps_alone and idle < space.sleep_time_threshold:
            body.activate()
    for body, idle, _ in saved:  # last, since waking a body resets its neighbours' times
        _doubles_of(body)[_IDLE_TIME] = idle


def _is_alone(body: pymunk.Body) -> bool:
    touching: list[pymunk.Arbiter] = []
    body.each_arbiter(touching.append)
    return not (touching or body.constraints)
