"""Works out the velocity of things that the game moves by setting their position."""

from math import sqrt
from typing import Final

from ..._vec import TINY, ZERO, Vec, length, scaled
from ..core import Core
from ..state.target import Lockable

_LEARNING_RATE: Final = 0.15  # the least weight of the newest move in the average
_FRAME_MEMORY: Final = 0.2  # s; moves of whole pixels in uneven frames are averaged over this
JUMP: Final = 4.0  # a move this many times as long as any recent one is a teleport
_SETTLED: Final = 64  # samples, after which more make no difference
_FORGETTING: Final = 0.8  # for each step, of the longest recent move


def note_frame(core: Core, seconds: float) -> None:
    """`advance` calls it for each frame, since most games move their sprites once in a frame."""
    since, earlier, last = core.frame_times
    core.frame_times = since + seconds, earlier + (last or seconds), seconds


class Observer:
    """Notes where things are at the start of one step."""

    def __init__(self, core: Core, dt: float) -> None:
        self.dt, self._arena, self._step = dt, core.arena, core.steps + 1
        self._since, self._earlier, _ = core.frame_times
        is_even = abs(self._since - dt) + abs(self._earlier - dt) < TINY
        self._is_even = is_even or not core.steps_left

    def see(self, thing: Lockable) -> None:
        position, dt = thing.position, self.dt
        move = self._arena.between(thing.seen_at, position)
        if thing.seen_in_step != self._step and not _is_settled(thing):
            _forget(thing)
        elif self._is_even or thing.moves_each_step:
            _add_move(thing, move, dt, _LEARNING_RATE)
        elif self._since:  # this is the first step of its frame
            _add_frame(thing, move, self._since, self._earlier, dt)
        elif position != thing.seen_at:
            thing.moves_each_step, thing.samples = True, 0
        thing.seen_at, thing.seen_in_step = position, self._step + 1

    def knows_is_still(self, thing: Lockable) -> bool:
        """Then it need not be seen in this step."""
        return _is_settled(thing) and thing.position == thing.seen_at


def update(core: Core, observer: Observer) -> None:
    """For markers, and for bodies that show no velocity of their own."""
    core.frame_times = 0.0, 0.0, core.frame_times[2]
    for thing in core.polled:
        if thing.present and thing.velocity == (0.0, 0.0):
            observer.see(thing)
        elif thing.samples:
            _forget(thing)


def _is_settled(thing: Lockable) -> bool:
    is_still = thing.longest_recent_move < TINY and thing.estimate == (0.0, 0.0)
    return is_still and thing.samples >= _SETTLED and thing.seen_in_step > 0


def _forget(thing: Lockable) -> None:
    thing.estimate, thing.samples, thing.longest_recent_move = ZERO, 0, 0.0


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
    longest = thing.longest_recent_move
    size = sqrt(move_x * move_x + move_y * move_y)
    if size <= JUMP * longest or size <= thing.solid_radius / 2:
        samples = thing.samples = thing.samples + 1
        weight = 1 / samples if samples * least_weight < 1 else least_weight
        x, y = x + (move_x / dt - x) * weight, y + (move_y / dt - y) * weight
        thing.estimate = (x, y) if x * x + y * y >= TINY * TINY else (0.0, 0.0)
    thing.longest_recent_move = size if size > longest * _FORGETTING else longest * _FORGETTING
