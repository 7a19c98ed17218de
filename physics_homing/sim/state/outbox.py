"""What a step has to tell the game, and the questions that it may ask."""

from collections.abc import Callable
from typing import Any, Literal

from mypy_extensions import mypyc_attr

# The classes of `events`, which the step cannot import, since they import it. mypy checks each use.
EventName = Literal[
    "Hit", "Explosion", "Destroyed", "Respawned", "Expired", "Caught",
    "Locked", "LockLost", "Bounced", "Fired", "Damaged", "Pushed",
]  # fmt: skip
Message = tuple[str, float, tuple[Any, ...]]  # an event's class name, its time, and its fields


@mypyc_attr(serializable=True)
class Outbox:
    """The step fills it, and `running.callbacks` empties it when the step is over."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.errors: list[BaseException] = []  # from the game's code; raised after the step
        self.ask_contact: Callable[..., str | None] | None = None
        self.ask_damage: Callable[..., float] | None = None
        self.calls_under_way = 0  # of the game's functions
        self.game_code_ran = False  # since the bodies were last read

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
