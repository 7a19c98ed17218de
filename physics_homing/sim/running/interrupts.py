"""Holds back Ctrl-C and the garbage collector while the world's state is half changed."""

import gc
import importlib
import signal
import threading
from typing import Any, Self

# The C module behind `signal`. The wrappers in `signal` would cost a tenth of a small step.
_signal: Any = importlib.import_module("_signal")
_SIGINT = int(signal.SIGINT)


class InterruptGuard:
    """Inside `with`, Ctrl-C is appended to `errors` and not raised. A second one is raised at
    once, so that an endless loop in the game's code can be stopped. Only the main thread gets
    signals, so on other threads this does nothing."""

    def __init__(self, errors: list[BaseException]) -> None:
        self._errors = errors
        self._usual: Any = None
        self.passes_through = False  # the state is whole, so Ctrl-C may be raised at once

    def __enter__(self) -> Self:
        self.passes_through = False
        if threading.current_thread() is threading.main_thread():
            usual = _signal.getsignal(_SIGINT)
            if callable(usual):
                self._usual = usual
                _signal.signal(_SIGINT, self)
        return self

    def __exit__(self, *exception: object) -> None:
        usual = self._usual
        if usual is not None and (found := _signal.signal(_SIGINT, usual)) is not self:
            _signal.signal(_SIGINT, found)  # the game has set a handler of its own meanwhile

    def __call__(self, number: int, frame: Any) -> None:
        at_once, self.passes_through = self.passes_through, True
        try:
            self._usual(number, frame)
        except BaseException as error:
            if at_once:
                raise
            self._errors.append(error)
        else:
            self.passes_through = at_once


class CollectorPause:
    """Thousands of objects made with the collector on would bring on a full collection, which
    walks every body. Only the thread that pauses it starts it again, so no lock is needed."""

    def __enter__(self) -> None:
        self._was_on = gc.isenabled()
        if self._was_on:  # if not, another thread may be about to end its own pause
            gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self._was_on:
            gc.enable()
