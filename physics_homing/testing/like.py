"""Describes the event or handler call that a test expects."""

from collections.abc import Sized
from numbers import Real
from typing import Any

import pymunk

from .. import _checks as checks
from .._fields import Spec
from ..events import Event, check_kind, field_names
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from .handler_log import PHASES, HandlerCall

Record = Event | HandlerCall
_TARGETS = Target | Missile | pymunk.Body | pymunk.Shape | None
_KNOWN: Any = _TARGETS | Real | str | Sized | Spec  # any other value may be a matcher
# What each field of an event holds, if that is not a number.
_FIELDS: dict[str, tuple[Any, str]] = {
    "missile": (Missile | None, "a Missile or None"),
    "target": (_TARGETS, "a Target, a tracked sprite or None"),
    "shape": (pymunk.Shape, "a pymunk.Shape"),
    "phase": (str, "a name"),
    "handlers": (tuple | list, "a tuple of functions"),
    **dict.fromkeys(["point", "normal", "impulse"], (tuple, "a pair of numbers")),
}


class Like:
    """Matches events of a class, or `HandlerCall`s, by their fields. Give a value, a
    `pytest.approx` or a predicate. A tracked sprite, body or shape matches its Target."""

    def __init__(self, kind: type[Record], **fields: Any) -> None:
        if kind is not HandlerCall:
            check_kind(kind)
        elif isinstance(phase := fields.get("phase"), str) and phase not in PHASES:
            raise ValueError(f"phase must be one of {', '.join(PHASES)}, not {phase!r}.")
        names = field_names(kind)
        for name in fields.keys() - set(names):
            raise TypeError(
                f"{kind.__name__} has no field {name!r}, only {', '.join(names)}."
                + checks.suggestion(name, names)
            )
        self._kind = kind
        self._fields = {name: _comparable(name, value) for name, value in fields.items()}

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields.items())
        return self._kind.__name__ + (f"({fields})" if fields else "")

    def _matches(self, event: Record) -> bool:
        return isinstance(event, self._kind) and all(
            _is_like(getattr(event, name), wanted) for name, wanted in self._fields.items()
        )


def _comparable(name: str, wanted: Any) -> Any:
    """Refuses a value that this field can never hold."""
    kinds, words = _FIELDS.get(name, (Real, "a number"))
    if kinds is tuple and hasattr(wanted, "__getitem__"):
        return wanted if isinstance(wanted, tuple) else checks.pair(name, wanted)
    if name == "handlers" and isinstance(wanted, list):
        return tuple(wanted)
    is_known = isinstance(wanted, _KNOWN) or (hasattr(wanted, "rect") and name != "target")
    if is_known and not isinstance(wanted, kinds):
        raise TypeError(f"{name} is {words}, so it can never match {checks.brief(wanted)}.")
    return wanted


def _is_like(value: Any, wanted: Any) -> bool:
    if isinstance(value, Target) and wanted is not None and wanted is value.source:
        return True
    if isinstance(wanted, Missile) and isinstance(value, Target):
        value = value.missile  # the target stands for a missile that can be shot down
    return bool(wanted(value) if callable(wanted) else wanted == value)
