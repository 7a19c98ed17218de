"""Tries single changes to a weapon, and names the one that helps most."""

import contextlib
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..specs.missile import MissileSpec
from ..steering.rules import Rule
from .advice import percent
from .evidence import Runs, beats, misses, overall

_NO_AIDS = {"assist": False, "lead": 0, "predict": "straight", "avoid_walls": 0, "navigate": False}
AIDS: dict[str, dict[str, Any]] = {
    "off": _NO_AIDS,
    "assist": _NO_AIDS | {"assist": True},
    "on": {"assist": True, "lead": 1},
    "curved": {"assist": True, "lead": 1, "predict": "curved", "avoid_walls": 160},
    "navigate": {"assist": True, "lead": 1, "navigate": True},
}
_GAIN_FLAGS = {"turn_rate": "--turn-rate-deg", "rate": "--rate", "force": "--force"}
_FINALISTS = 2  # every change gets a quarter of the runs, and this many get the rest
_TOO_LATE = {"out of time", "orbited", "outrun", "no target", "still flying", "dodged"}


class Remedy(NamedTuple):
    flag: str  # of `physics-homing compare`; empty if there is none
    fields: dict[str, Any]  # for `dataclasses.replace`

    @property
    def in_python(self) -> str:
        shown = {name: _source(value) for name, value in self.fields.items()}
        return ", ".join(f"{name}={value}" for name, value in shown.items())


Replay = Callable[[Sequence[Remedy], slice], list[Runs]]  # plays those runs with each change


def best_change(
    weapon: MissileSpec, before: Runs, replay: Replay, whose: str, as_flag: bool
) -> list[str]:
    """One sentence, or none if every missile hit on the first pass."""
    measure = "hits" if misses(before) else "first passes"
    if overall(before, measure) == 1:
        return []
    changes, few = _remedies(weapon, misses(before)), math.ceil(len(before) / 4)
    tried = list(zip(changes, replay(changes, slice(few)), strict=True))
    tried = sorted(tried, key=lambda each: -(overall(each[1], measure) or 0))[:_FINALISTS]
    rest = replay([change for change, _ in tried], slice(few, None))
    results = [(change, [*runs, *more]) for (change, runs), more in zip(tried, rest, strict=True)]
    for change, after in sorted(results, key=lambda each: -(overall(each[1], measure) or 0)):
        if len(after) == len(before) and beats(after, before, measure, len(changes)):
            name = change.flag if as_flag and change.flag else change.in_python
            old, new = (percent(overall(runs, measure) or 0) for runs in (before, after))
            rate = "hit rate" if measure == "hits" else "first-pass rate"
            return [f"`{name}` raises the {rate} of {whose} from {old} to {new}."]
    return [f"No single change that was tried clearly helps {whose}."]


def _remedies(weapon: MissileSpec, reasons: Collection[str]) -> list[Remedy]:
    """Those that could cure these misses. `weapon` has the aids and the drive that were flown."""
    meets_walls = "hit a wall" in reasons
    found = [Remedy(f"--aids {name}", AIDS[name]) for name in ("on", "curved")]
    found += [Remedy("--aids navigate", AIDS["navigate"])] * meets_walls
    for name, flag in _GAIN_FLAGS.items():
        if isinstance(weapon.steering, Rule) and hasattr(weapon.steering, name):
            to_flag, to_field = (math.degrees, math.radians) if "deg" in flag else (float, float)
            gain = _round(2 * to_flag(getattr(weapon.steering, name)))
            with contextlib.suppress(ValueError):  # past the field's limit
                rule = replace(weapon.steering, **{name: to_field(gain)})
                found.append(Remedy(f"{flag} {gain:g}", {"steering": rule}))
    scales = [("speed", 1.5), ("speed", 0.7)] + [("lifetime", 2)] * bool(_TOO_LATE & {*reasons})
    for name, scale in scales:
        value = _round(scale * getattr(weapon, name))
        found.append(Remedy(f"--{name} {value:g}", {name: value}))
    if meets_walls and weapon.min_speed is None:
        found.append(Remedy("", {"min_speed": _round(weapon.speed / 10)}))
    if weapon.drive == "thrust":
        with contextlib.suppress(ValueError):
            stronger = replace(weapon.thrust, acceleration=_round(2 * weapon.thrust.acceleration))
            found.append(Remedy("", {"thrust": stronger}))
    return [each for each in found if _changes(weapon, each)]


def _changes(weapon: MissileSpec, remedy: Remedy) -> bool:
    try:
        return replace(weapon, **remedy.fields) != weapon
    except ValueError:
        return False


def _round(value: float) -> float:
    return float(f"{value:.3g}")


def _source(value: Any) -> str:
    if not hasattr(value, "__dataclass_fields__"):
        return f"{value:g}" if type(value) is float else repr(value).replace("'", '"')
    default = type(value)()
    changed = (f"{k}={_source(v)}" for k, v in vars(value).items() if v != getattr(default, k))
    return f"{type(value).__name__}({', '.join(changed)})"
