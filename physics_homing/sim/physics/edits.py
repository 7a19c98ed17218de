"""Adds to and removals from the Space, put off while they are unsafe."""

from collections import deque
from typing import Any

import pymunk

from . import internals


class Edits:
    """In its callbacks pymunk would put edits off itself, but in an order that varies by run."""

    def __init__(self, space: pymunk.Space) -> None:
        self._space = space
        self._queue: deque[tuple[bool, tuple[Any, ...]]] = deque()
        self.in_step = False  # a step is using the Frame's rows, so the Space must stay as it is

    @property
    def must_wait(self) -> bool:
        return self.in_step or internals.is_locked(self._space)

    def add(self, *parts: pymunk.Body | pymunk.Shape) -> None:
        if self._queue or self.must_wait:
            self._queue.append((True, parts))
        else:
            self._space.add(*parts)

    def remove(self, part: pymunk.Body | pymunk.Shape) -> None:
        """A body takes its shapes and joints with it: one left behind can abort the process."""
        space = self._space
        if (
            self._queue
            or self.must_wait
            or not isinstance(part, pymunk.Body)
            or part.shapes
            or space.constraints
        ):
            self._queue.append((False, (part,)))
            if not self.must_wait:
                self.apply()
        elif part in space.bodies:
            space.remove(part)

    def apply(self) -> None:
        if not self._queue:
            return
        space = self._space
        bodies, shapes, joints = space.bodies, space.shapes, space.constraints
        while self._queue:
            adding, parts = self._queue.popleft()
            if adding:
                space.add(*(part for part in parts if part.space is None))
                continue
            (part,) = parts
            if isinstance(part, pymunk.Body):
                for shape in list(part.shapes):
                    if shape in shapes:
                        space.remove(shape)
                if joints:
                    space.remove(*(joint for joint in part.constraints if joint in joints))
            if part in bodies or part in shapes:
                space.remove(part)
