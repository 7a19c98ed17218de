"""What the systems have to tell the game, and the questions that they may ask it."""

from collections.abc import Callable
from typing import Any

from .world_state import Clock

# An event's class name, its time, and its fields in order. Locks come in bulk: their two fields
# are lists, with an entry for each missile.
Message = tuple[str, float, tuple[Any, ...]]


class Outbox:
    """Systems fill it, and `callbacks` empties it when the step is over."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.messages: list[Message] = []
        self.errors: list[BaseException] = []  # from the game's code; raised after the step
        self.wanted: set[str] = set()  # the class names that have a callback of their own
        self.ask_contact: Callable[..., str | None] | None = None
        self.ask_damage: Callable[..., float] | None = None
        self.calls_under_way = 0  # of the game's functions
        self.game_code_ran = False  # since the bodies were last read

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"wanted": set()}  # a copy has no event callbacks

    def emit(self, kind: str, *fields: Any) -> None:
        self.messages.append((kind, self._clock.time, fields))

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Run the game's code. Meanwhile the world refuses to step, save, restore or close."""
        self.calls_under_way += 1
        self.game_code_ran = True
        try:
            return function(*arguments)
        finally:
            self.calls_under_way -= 1

    def call_or(self, otherwise: Any, function: Callable[..., Any], *arguments: Any) -> Any:
        """As `call`. If it raises, keep the error for the end of the step, and go on."""
        try:
            return self.call(function, *arguments)
        except BaseException as error:
            self.errors.append(error)
            return otherwise
