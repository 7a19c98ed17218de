"""Recovers the exceptions that pymunk swallows in its callbacks, Ctrl-C among them.

cffi hands them to `sys.unraisablehook`. The stand-in hook is `list.append`, which has no Python
frame for a second Ctrl-C to be lost in. Watches may overlap in any order, as two worlds' do.
"""

import sys
import threading
from typing import Any

_lock = threading.RLock()
_reports: list[Any] = []
_hook = _reports.append
_watchers = 0
_usual_hook = sys.unraisablehook


def watch() -> None:
    global _watchers, _usual_hook
    with _lock:
        if sys.unraisablehook is not _hook:
            _usual_hook, sys.unraisablehook = sys.unraisablehook, _hook
        _watchers += 1


def unwatch() -> list[BaseException]:
    """End one watch. Returns what was swallowed, and passes other reports to the usual hook."""
    global _watchers
    with _lock:
        _watchers -= 1
        if not _watchers and sys.unraisablehook is _hook:
            sys.unraisablehook = _usual_hook
        reports, _reports[:] = _reports[:], []
    errors = []
    for report in reports:
        if "cffi callback" in str(report.err_msg) or report.exc_type is KeyboardInterrupt:
            errors.append(report.exc_value or report.exc_type())
        else:
            _usual_hook(report)
    return errors
