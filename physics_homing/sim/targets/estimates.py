"""Works out the velocity of things that the game moves by setting their position."""

from typing import Final

from ..._vec import TINY, ZERO, add_scaled, is_zero, length, subtract
from ..core import Core
from ..state.target import Lockable

_LEARNING_RATE: Final = 0.15  # the least weight of the newest move in the average
_JUMP: Final = 4.0  # a move this many times as long as any recent one is a teleport
_FORGETTING: Final = 0.8  # for each step, of the longest recent move


def update(world: Core, dt: float) -> None:
    for thing in world.lockables.values():
        shows_no_velocity = thing.followed or is_zero(thing.velocity)
        if thing.present and (shows_no_velocity or not is_zero(thing.estimate)):
            if shows_no_velocity and thing.seen_in_step == world.steps + 1:
                _add_move(world, thing, dt)
            else:
                thing.estimate, thing.samples, thing.stride = ZERO, 0, 0.0
            thing.seen_at, thing.seen_in_step = thing.position, world.steps + 2
            if thing.followed and thing.body is not None:
                thing.velocity = thing.estimate
                world.bodies.state_of[thing.body].drive(thing.estimate, 0.0)


def _add_move(world: Core, thing: Lockable, dt: float) -> None:
    move = world.arena.between(thing.seen_at, thing.position)
    size = length(move)
    if size <= max(_JUMP * thing.stride, thing.solid_radius / 2):
        thing.samples += 1
        error = subtract((move[0] / dt, move[1] / dt), thing.estimate)
        estimate = add_scaled(thing.estimate, error, max(1 / thing.samples, _LEARNING_RATE))
        thing.estimate = ZERO if length(estimate) < TINY else estimate
    thing.stride = max(size, thing.stride * _FORGETTING)
