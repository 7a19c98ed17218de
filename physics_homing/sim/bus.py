"""Holds events, and errors from the game's code, until the step is over and it is safe to act."""

from collections.abc import Callable
from typing import Any

from ..events import Event

Callback = Callable[[Any], object]
_NOTED_ERRORS = 5


class Bus:
    def __init__(self) -> None:
        self.queue: list[Event] = []
        self.errors: list[BaseException] = []
        self.listeners: tuple[tuple[type[Event], Callback], ...] = ()

    def deliver(self) -> list[Event]:
        """Call the callbacks, also for the events that they cause. Then raise the first error."""
        events = self.queue
        heard = 0
        self._raise_interrupt()
        try:
            if self.listeners:
                for event in events:
                    heard += 1
                    self._tell(event)
            heard = len(events)
        finally:
            self.queue = events[heard:]
        if self.errors:
            self._raise_interrupt()
            (first, *others), self.errors = self.errors, []
            for other in others[:_NOTED_ERRORS]:
                first.add_note(f"Also raised in this step: {other!r}")
            raise first
        return events

    def _tell(self, event: Event) -> None:
        for kind, callback in self.listeners:
            if isinstance(event, kind):
                try:
                    callback(event)
                except Exception as error:
                    self.errors.append(error)

    def _raise_interrupt(self) -> None:
        for error in self.errors:
            if not isinstance(error, Exception):
                self.errors.remove(error)
                raise error
