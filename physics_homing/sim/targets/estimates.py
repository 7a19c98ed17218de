"""Works out the velocity of things that the game moves by setting their position."""

from math import sqrt
from typing import Final

from ..._vec import TINY, ZERO, Vec, length, scaled
from ..core import Core
from ..state.target import Lockable

_LEARNING_RATE: Final = 0.15  # the least weight of the newest move in the average
_FRAME_MEMORY: Final = 0.2  # s; moves of whole pixels in uneven frames are averaged over this
_JUMP: Final = 4.0  # a move this many times as long as any recent one is a teleport
_FORGETTING: Final = 0.8  # for each step, of the longest recent move


def note_frame(core: Core, seconds: float) -> None:
    """`advance` calls it for each frame, since most games move their sprites once in a frame."""
    since, earlier, last = core.frames
    core.frames = since + seconds, earlier + (last or seconds), seconds


def update(core: Core, dt: float) -> None:
    step, (since, earlier, last) = core.steps + 1, core.frames
    core.frames = 0.0, 0.0, last
    is_in_frame, states, writes = core.is_in_frame, core.bodies.state_of, core.bodies.writes + 1
    is_even = not is_in_frame or abs(since - dt) + abs(earlier - dt) < TINY
    for thing in core.lockables.values():
        shows_no_velocity = thing.is_sprite or thing.velocity == (0.0, 0.0)
        if not thing.present or not (shows_no_velocity or thing.estimate != (0.0, 0.0)):
            continue
        position = thing.position
        if not shows_no_velocity or thing.seen_in_step != step:
            thing.estimate, thing.samples, thing.stride = ZERO, 0, 0.0
        elif is_even or thing.moves_each_step:
            _add_move(thing, core.arena.between(thing.seen_at, position), dt, _LEARNING_RATE)
        elif since:  # this is the first step of its frame
            _add_frame(thing, core.arena.between(thing.seen_at, position), since, earlier, dt)
        elif position != thing.seen_at:
            thing.moves_each_step, thing.samples = True, 0
        thing.seen_at, thing.seen_in_step = position, step + 1
        if thing.is_sprite:
            state = states[thing.body]
            thing.velocity = state.velocity = thing.estimate
            state.start, state.start_angle, state.moved_in = position, state.angle, writes
            state.move = state.velocity[0] * dt, state.velocity[1] * dt


def _add_frame(thing: Lockable, move: Vec, since: float, earlier: float, dt: float) -> None:
    """A game may move its sprites after `advance`, and then the move is the frame before's.
    The length of time that fits the estimate better is taken."""
    size, speed = length(move), length(thing.estimate)
    is_late = thing.samples > 0 and abs(size - speed * earlier) < abs(size - speed * since)
    seconds = max(earlier if is_late else since, TINY)
    weight = seconds / (seconds + _FRAME_MEMORY)
    _add_move(thing, scaled(move, dt / seconds), dt, weight)


def _add_move(thing: Lockable, move: Vec, dt: float, least_weight: float) -> None:
    move_x, move_y = move
    x, y = thing.estimate
    stride = thing.stride
    size = sqrt(move_x * move_x + move_y * move_y)
    if size <= _JUMP * stride or size <= thing.solid_radius / 2:
        samples = thing.samples = thing.samples + 1
        weight = 1 / samples if samples * least_weight < 1 else least_weight
        x, y = x + (move_x / dt - x) * weight, y + (move_y / dt - y) * weight
        thing.estimate = (x, y) if x * x + y * y >= TINY * TINY else (0.0, 0.0)
    thing.stride = size if size > stride * _FORGETTING else stride * _FORGETTING
