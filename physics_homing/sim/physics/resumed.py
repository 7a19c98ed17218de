"""Contacts that had begun at a save. After a restore pymunk finds them anew, but the game's `begin`
callbacks have already heard of them."""

import functools
from typing import Any

import pymunk

from . import internals

ShapePair = tuple[pymunk.Shape, pymunk.Shape]  # the missile's shape, and the other


class Resumed:
    """For one step it wraps the game's `begin` callbacks, so that they skip these pairs.

    `pairs` holds each contact's `process_collision`.
    """

    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self.pairs: dict[ShapePair, bool] = {}
        self._wrapped: dict[Any, tuple[Any, internals.Callback]] = {}

    def skips(self, arbiter: pymunk.Arbiter) -> bool:
        first, second = arbiter.shapes
        verdict = self.pairs.get((first, second), self.pairs.get((second, first)))
        if verdict is not None:
            arbiter.process_collision = verdict
        return verdict is not None

    def start(self, own_key: tuple[int, None]) -> None:
        """The library's own callbacks must still run, so they are not wrapped."""
        # A copied Space goes on with its contacts, unseen by the library. This ends them quietly.
        self._wrap("separate", own_key)
        for ours in dict.fromkeys(ours for ours, _ in self.pairs if ours.space is self._space):
            self._space.remove(ours)
            self._space.add(ours)
        self.unwrap()
        self._wrap("begin", own_key)

    def unwrap(self) -> None:
        for (key, phase), (wrapper, usual) in self._wrapped.items():
            internals.put_back_callback(self._space, key, phase, wrapper, usual)
        self._wrapped = {}

    def _wrap(self, phase: str, own_key: tuple[int, None]) -> None:
        for key in internals.keys_that_hear_sensors(self._space):
            if key != own_key and (found := internals.callback_for(self._space, key, phase)):
                wrapper = functools.partial(self._call, found[0])
                self._wrapped[key, phase] = wrapper, found
                internals.set_callback(self._space, key, phase, (wrapper, found[1]))

    def _call(self, usual: Any, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        if not self.skips(arbiter):
            usual(arbiter, space, data)
