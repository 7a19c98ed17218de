"""Recovers the exceptions that pymunk swallows in its callbacks, Ctrl-C among them.

cffi hands them to `sys.unraisablehook`, so that hook is replaced while any watch is open. Watches
may overlap in any order and on any threads. Each gets only the errors of its own Space.
"""

import sys
import threading
from typing import Any

import pymunk
from mypy_extensions import mypyc_attr

from ..raw import handler_calls

_lock = threading.RLock()
_watches: list["Watch"] = []
_usual_hook = sys.unraisablehook


@mypyc_attr(serializable=True)
class Watch:
    """Appends to `errors` from `start` until `stop`."""

    def __init__(self, space: pymunk.Space, errors: list[BaseException]) -> None:
        self.space, self.errors, self.thread = space, errors, 0

    def start(self) -> None:
        global _usual_hook
        self.thread = threading.get_ident()
        with _lock:
            if sys.unraisablehook is not _hook:
                _usual_hook, sys.unraisablehook = sys.unraisablehook, _hook
            _watches.append(self)

    def stop(self) -> None:
        with _lock:
            if self in _watches:
                _watches.remove(self)
            if not _watches and sys.unraisablehook is _hook:
                sys.unraisablehook = _usual_hook


def _hook(report: Any) -> None:
    interrupt = report.exc_type is KeyboardInterrupt
    if interrupt or "cffi callback" in str(report.err_msg):
        space = None if interrupt else handler_calls.space_that_raised(report)
        for watch in _watches[::-1]:
            if watch.space is space or (space is None and watch.thread == threading.get_ident()):
                watch.errors.append(report.exc_value or report.exc_type())
                return
    _usual_hook(report)
