"""Adds to and removals from the Space, put off while they are unsafe."""

from collections import deque

import pymunk
from mypy_extensions import mypyc_attr

from .raw import deferred_work

Part = pymunk.Body | pymunk.Shape


@mypyc_attr(serializable=True)
class Edits:
    """In its callbacks pymunk would put edits off itself, but in an order that varies by run."""

    def __init__(self, space: pymunk.Space) -> None:
        self.space = space
        self._queue: deque[tuple[bool, Part]] = deque()  # True to add the part
        self.in_step = False  # a step is under way, so the Space must keep its bodies
        self.is_shared = False  # the game has given the Space, or has asked for it

    def must_wait(self) -> bool:
        return self.in_step or deferred_work.is_locked(self.space)

    def add(self, part: Part) -> None:
        self._queue.append((True, part))
        if not self.must_wait():
            self.apply()

    def remove(self, part: Part) -> None:
        """A body takes its shapes and joints with it: one left behind can abort the process."""
        self._queue.append((False, part))
        if not self.must_wait():
            self.apply()

    def apply(self) -> None:
        space = self.space
        while self._queue:
            adding, part = self._queue.popleft()
            if adding:
                if part.space is None:
                    deferred_work.add_now(space, part)
                continue
            if isinstance(part, pymunk.Body):
                for shape in list(part.shapes):
                    deferred_work.remove_now(space, shape)
                for joint in list(part.constraints):
                    deferred_work.remove_now(space, joint)
            deferred_work.remove_now(space, part)
