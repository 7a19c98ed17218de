"""The single changes to a weapon that a comparison tries on its worst figure."""

import contextlib
import math
from dataclasses import replace
from typing import Any, NamedTuple

from ..specs.missile import MissileSpec
from ..steering.rules import Rule
from .advice import Score, percent

_NO_AIDS = {"assist": False, "lead": 0, "predict": "straight", "avoid_walls": 0, "navigate": False}
AIDS: dict[str, dict[str, Any]] = {
    "off": _NO_AIDS,
    "assist": _NO_AIDS | {"assist": True},
    "on": {"assist": True, "lead": 1},
    "curved": {"assist": True, "lead": 1, "predict": "curved", "avoid_walls": 160},
    "navigate": {"assist": True, "lead": 1, "navigate": True},
}
_GAIN_FLAGS = {"turn_rate": "--turn-rate-deg", "rate": "--rate", "force": "--force"}
_TOO_LATE = {"out of time", "orbited", "outrun", "no target", "still flying", "dodged"}


class Remedy(NamedTuple):
    flag: str  # of `physics-homing compare`; empty if there is none
    fields: dict[str, Any]  # for `dataclasses.replace`

    @property
    def in_python(self) -> str:
        shown = {name: _source(value) for name, value in self.fields.items()}
        return ", ".join(f"{name}={value}" for name, value in shown.items())


def remedies(weapon: MissileSpec, misses: dict[str, float]) -> list[Remedy]:
    """Those that could cure these misses. `weapon` has the aids and the drive that were flown."""
    meets_walls = "hit a wall" in misses
    found = [Remedy(f"--aids {name}", AIDS[name]) for name in ("on", "curved")]
    found += [Remedy("--aids navigate", AIDS["navigate"])] * meets_walls
    for name, flag in _GAIN_FLAGS.items():
        if isinstance(weapon.steering, Rule) and hasattr(weapon.steering, name):
            to_flag, to_field = (math.degrees, math.radians) if "deg" in flag else (float, float)
            gain = _round(2 * to_flag(getattr(weapon.steering, name)))
            with contextlib.suppress(ValueError):  # past the field's limit
                rule = replace(weapon.steering, **{name: to_field(gain)})
                found.append(Remedy(f"{flag} {gain:g}", {"steering": rule}))
    scales = [("speed", 1.5), ("speed", 0.7)] + [("lifetime", 2)] * bool(_TOO_LATE & {*misses})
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


def worst_measure(scores: list[Score]) -> str:
    """The hit rate, unless every missile hit."""
    return "hits" if any(score.hits.value < 1 for score in scores) else "first_passes"


def raises(change: str, measure: str, whose: str, before: float, after: float) -> str:
    figure = f"{'hit' if measure == 'hits' else 'first-pass'} rate of {whose}"
    return f"`{change}` raises the {figure} from {percent(before)} to {percent(after)}"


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
