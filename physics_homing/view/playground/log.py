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
from ...sim.readouts.handler_log import HandlerCall, HandlerLog
from ...sim.world import World
from . import pen

WIDTH = 360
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

    def draw(self, surface: pygame.Surface) -> None:
        """It fills the Surface, with as many of the latest lines as fit."""
        box = surface.fill(pen.PANEL)
        pygame.draw.line(surface, pen.FAINT, box.topleft, box.bottomleft)
        y, time = box.top + 8, None
        for x, text, color in (
            (_CALLS, "handlers", pen.BLUE),
            (_EVENTS, "events", pen.GOLD),
        ):
            pen.write(surface, text, _SIZE + 1, color, True, topleft=(box.left + x, y))
        for line in list(self.lines)[-max(box.height // _PITCH - 2, 1) :]:
            y += _PITCH
            if line.time != time:
                time = line.time
                pen.write(surface, f"{time:.2f}", _SIZE, pen.DIM, topright=(box.left + 46, y + 6))
            x, color = (_CALLS, pen.BLUE) if line.is_call else (_EVENTS, pen.GOLD)
            pen.write(surface, line.text, _SIZE, color, topleft=(box.left + x, y + 6))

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
