"""Warns of degrees given as radians, and of milliseconds given as seconds."""

import inspect
import math
import warnings
from types import FrameType


def warn_of_unit(name: str, value: float, unit: str) -> None:
    """The warning points at the game's line. Values that the library passes on get none."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and _is_on_the_way_in(frame):
        frame, level = frame.f_back, level + 1
    caller = "" if frame is None else frame.f_globals.get("__name__", "")
    if caller.partition(".")[0] in ("physics_homing", "dataclasses"):
        return
    if unit == "s":
        advice = f"is in seconds. If {value:g} is in milliseconds, divide it by 1000."
    else:
        advice = f"is in radians. If {value:g} is in degrees, write math.radians({value:g})."
    warnings.warn(f"{name} {advice}", UserWarning, stacklevel=level)


def _is_on_the_way_in(frame: FrameType) -> bool:
    """Whether the frame is a spec's constructor, or a method of World, or a check of theirs."""
    module = frame.f_globals.get("__name__", "")
    is_constructor = frame.f_code.co_name in ("__init__", "__post_init__")
    is_spec = is_constructor and hasattr(frame.f_locals.get("self"), "__dataclass_fields__")
    is_ours = module.startswith("physics_homing.")
    return module in (__name__, "physics_homing.sim.world") or (is_spec and is_ours)


class UnitWatch:
    """Looks at the angles and the frame times that one world is given. It warns once of each."""

    def __init__(self) -> None:
        self._warned: set[str] = set()
        self._last_time = 0.0
        self._counts_whole_turns = False

    def angle(self, name: str, angle: float) -> None:
        """A game that counts radians past a whole turn will reach a round number by chance."""
        if angle % 5:
            self._counts_whole_turns |= abs(angle) > math.tau
        elif abs(angle) >= 30 and not self._counts_whole_turns:
            self._warn(name, angle, "rad")

    def time(self, name: str, seconds: float) -> None:
        """A stall gives one long frame, which is seldom a whole number of seconds."""
        if seconds >= 2 and (self._last_time >= 2 or seconds % 1 == 0):
            self._warn(name, seconds, "s")
        self._last_time = seconds

    def _warn(self, name: str, value: float, unit: str) -> None:
        if unit not in self._warned:
            self._warned.add(unit)
            warn_of_unit(name, value, unit)
