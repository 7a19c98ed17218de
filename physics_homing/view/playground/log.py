"""A live list of pymunk's handler calls, beside the events that they cause."""

import contextlib
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import pygame
import pymunk

from ...events import Event, Fired, Locked, LockLost, field_names
from ...sim.handles.missile import Missile
from ...sim.handles.target import Target
from ...sim.world import World
from ...testing.handler_log import HandlerCall, HandlerLog
from . import pen

_MOST_LINES = 80
_PITCH, _SIZE = 18, 13
_CALLS, _EVENTS = 56, 166  # px from the left edge to each column


class Line(NamedTuple):
    time: float
    is_call: bool
    text: str


class Log:
    """`lines` holds the latest calls and events. Shots and locks are left out of it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.lines: deque[Line] = deque(maxlen=_MOST_LINES)
        self.handlers = HandlerLog(world, self._add)

    @contextlib.contextmanager
    def recording(self) -> Iterator[None]:
        """Put this round the steps of a frame."""
        self._world.on(Event, self._add)
        try:
            with self.handlers.recording():
                yield
        finally:
            self._world.off(Event, self._add)

    def forget_after(self, time: float) -> None:
        while self.lines and self.lines[-1].time > time:
            self.lines.pop()

    def draw(self, surface: pygame.Surface, scale: float) -> None:
        """It fills the Surface, with as many of the latest lines as fit."""
        box, size, pitch = surface.fill(pen.PANEL), _SIZE * scale, round(_PITCH * scale)
        pygame.draw.lines(surface, pen.FAINT, False, [box.topright, box.topleft, box.bottomleft])
        columns = {True: (_CALLS * scale, pen.BLUE), False: (_EVENTS * scale, pen.GOLD)}
        y, time = 4 * scale, None
        for text, (x, color) in zip(("handlers", "events"), columns.values(), strict=True):
            pen.write(surface, text, size, color, True, topleft=(x, y))
        for line in list(self.lines)[-max(int((box.height - y) / pitch) - 1, 1) :]:
            y += pitch
            if line.time != time:
                time = line.time
                pen.write(surface, f"{time:.2f}", size, pen.DIM, topright=(46 * scale, y))
            x, color = columns[line.is_call]
            text = pen.shortened(line.text, size, box.width - x)
            pen.write(surface, text, size, color, topleft=(x, y))

    def _text(self, line: HandlerCall | Event) -> str:
        values = [getattr(line, name) for name in field_names(type(line))]
        names = ", ".join(dict.fromkeys(filter(None, map(self._name, values))))
        if isinstance(line, HandlerCall):
            return f"{line.phase}  {names}{'  vetoed' * line.vetoed}"
        return f"{type(line).__name__}  {names}"

    def _add(self, record: HandlerCall | Event) -> None:
        if not isinstance(record, Fired | Locked | LockLost):
            self.lines.append(
                Line(record.time, isinstance(record, HandlerCall), self._text(record))
            )

    def _name(self, thing: object) -> str:
        if isinstance(thing, pymunk.Shape):
            if thing.body is None or thing.body.body_type == pymunk.Body.STATIC:
                return "wall"
            thing = self._world.find(thing.body)
        if isinstance(thing, Target):
            thing = thing.missile or thing
        if isinstance(thing, Target):
            return f"{thing.kind} {thing.serial}"
        return f"missile {thing.serial}" if isinstance(thing, Missile) else ""
