"""Records pymunk's collision callbacks for missiles, for tests and for the playground."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pymunk

from ..sim.handles.missile import Missile
from ..sim.physics.handlers import gate
from ..sim.physics.handlers.collision_handler import game_function
from ..sim.physics.parts import MissileShape
from ..sim.physics.raw import handler_calls
from ..sim.world import World

PHASES = ("begin", "pre_solve", "post_solve", "separate")


@dataclass(frozen=True, slots=True)
class HandlerCall:
    """pymunk called its handlers for one `phase` of a contact between `missile` and `shape`.

    `vetoed` is True if `process_collision` was False once all the handlers had run. `handlers` has
    the game's functions that ran in this call.
    """

    phase: str
    missile: Missile
    shape: pymunk.Shape
    vetoed: bool
    time: float
    handlers: tuple[Callable[..., object], ...] = ()


def name_of(function: object) -> str:
    return getattr(function, "__qualname__", repr(function)).rpartition("<locals>.")[2]


def _results(space: pymunk.Space, a: int, b: int, phase: str) -> list[tuple[Any, bool]]:
    """The game's pair and wildcard handlers for these types, in pymunk's order. Each comes with
    whether it returned False."""
    keys = [*dict.fromkeys([(a, b), (b, a)]), (a, None), (b, None)]
    found = filter(None, (game_function(space, key, phase) for key in keys))
    return [
        (each.callback, each.has_returned_false) if isinstance(each, gate.Gate) else (each, False)
        for each in found
    ]


class HandlerLog:
    """It listens as the Space's global handler, after the game's own, and only while recording."""

    def __init__(self, world: World, record: Callable[[HandlerCall], object]) -> None:
        self._world, self._record = world, record
        self._touching: dict[tuple[pymunk.Shape, pymunk.Shape], Missile] = {}
        self._time = world.time
        self.returned_false: list[Callable[..., object]] = []

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        """Put this round the steps to record."""
        world, key = self._world, (None, None)
        games = {phase: gate.game_callback(world.space, key, phase) for phase in PHASES}
        ours = {phase: functools.partial(self._hear, phase, games[phase]) for phase in PHASES}
        world.space.on_collision(None, None, **ours)
        try:
            yield
        finally:
            for phase in PHASES:
                found = gate.game_callback(world.space, key, phase)
                if found is not None and found[0] is ours[phase]:  # or the game has set another
                    handler_calls.set_callback(world.space, key, phase, games[phase])

    def _hear(
        self, phase: str, game: Any, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any
    ) -> None:
        first, second = arbiter.shapes
        sides = (first, second), (second, first)
        # A missile is looked up first, because the game's handler may remove it.
        found = [(pair, missile) for pair in sides if (missile := self._missile_of(pair))]
        results = _results(space, first.collision_type, second.collision_type, phase)
        try:
            if game is not None:
                results.append((game[0], False))
                results[-1] = game[0], game[0](arbiter, space, game[1]) is False
        finally:
            for function, is_false in results if found else ():
                if is_false and phase in PHASES[:2] and function not in self.returned_false:
                    self.returned_false.append(function)
            handlers = tuple(function for function, _ in results)
            for pair, missile in found:
                self._touching[pair] = missile
                if phase == "separate":
                    del self._touching[pair]
                vetoed = not arbiter.process_collision
                self._record(HandlerCall(phase, missile, pair[1], vetoed, self._time, handlers))

    def note_step(self) -> None:
        """Call it before each step, so that calls carry the same time as that step's events."""
        self._time = self._world.time + self._world.timestep

    def _missile_of(self, pair: tuple[pymunk.Shape, pymunk.Shape]) -> Missile | None:
        """`separate` comes after a missile is spent, so each contact's missile is remembered."""
        shape = pair[0]
        if not isinstance(shape, MissileShape):
            return None
        found = shape.body and self._world.find(shape.body)
        return self._touching.get(pair) or (found if isinstance(found, Missile) else None)
