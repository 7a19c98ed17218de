"""Works out the velocity of things that the game moves by setting their position."""

from math import sqrt
from typing import Final

from ..._vec import TINY, ZERO, Vec
from ..core import Core
from ..state.target import Lockable

_LEARNING_RATE: Final = 0.15  # the least weight of the newest move in the average
_JUMP: Final = 4.0  # a move this many times as long as any recent one is a teleport
_FORGETTING: Final = 0.8  # for each step, of the longest recent move


def update(world: Core, dt: float) -> None:
    step = world.steps + 1
    for thing in world.lockables.values():
        shows_no_velocity = thing.followed or thing.velocity == (0.0, 0.0)
        if thing.present and (shows_no_velocity or thing.estimate != (0.0, 0.0)):
            if shows_no_velocity and thing.seen_in_step == step:
                _add_move(thing, world.arena.between(thing.seen_at, thing.position), dt)
            else:
                thing.estimate, thing.samples, thing.stride = ZERO, 0, 0.0
            thing.seen_at, thing.seen_in_step = thing.position, step + 1
            if thing.followed:
                thing.velocity = thing.estimate
                world.bodies.state_of[thing.body].drive(thing.estimate, 0.0)


def _add_move(thing: Lockable, move: Vec, dt: float) -> None:
    move_x, move_y = move
    x, y = thing.estimate
    stride = thing.stride
    size = sqrt(move_x * move_x + move_y * move_y)
    if size <= _JUMP * stride or size <= thing.solid_radius / 2:
        thing.samples += 1
        weight = 1 / thing.samples if thing.samples * _LEARNING_RATE < 1 else _LEARNING_RATE
        x, y = x + (move_x / dt - x) * weight, y + (move_y / dt - y) * weight
        thing.estimate = (x, y) if x * x + y * y >= TINY * TINY else (0.0, 0.0)
    thing.stride = size if size > stride * _FORGETTING else stride * _FORGETTING
