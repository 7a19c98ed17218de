"""What can be tuned in a weapon, read from its field definitions. There are no widgets here."""

import dataclasses
import functools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..._fields import Choice, Flag, Nested, Number, Param, Whole, params
from ...specs.missile import BASIC_FIELDS, MissileSpec, Split, Then

PAGES = {  # under "More"
    "Flight": (
        *("speed", "steering", "drive", "thrust", "lifetime", "assist", "lead", "predict"),
        *("min_speed", "avoid_walls", "navigate"),
    ),
    "Launch": ("launch", "fuel", "weave", "curl", "orbit"),
    "Seeker": ("targeting", "seeker"),
    "Warhead": (
        *("damage", "radius", "fuse", "arming", "blast", "solid", "knockback", "pierce"),
        *("rehit", "bounces", "friendly_fire", "collider"),
    ),
    "Phases": ("on_expiry", "on_arrival", "split", "then"),
    "Launcher": ("magazine", "reload_time", "lock_time"),
}
_OFF_WHEN_NONE = ("min_speed", "orbit", "rehit", "after", "within")
_END = 0.005  # of a slider's track; an optional number is None within this of one end


class Knob(NamedTuple):
    path: tuple[str, ...]
    field: Param
    value: Any

    @property
    def label(self) -> str:
        return self.field.name.replace("_", " ")


def knobs(spec: Any, page: str | None) -> list[Knob]:
    """Those of a page of "More", or else the basic ones. Thrust's show only under that drive."""
    names: tuple[str, ...] = BASIC_FIELDS if page is None else PAGES[page]
    if getattr(spec, "drive", None) != "thrust":
        names = tuple(name for name in names if name != "thrust")
    found = [knob for knob in _walk(spec, ()) if knob.path[0] in names]
    return sorted(found, key=lambda knob: names.index(knob.path[0]))


def parts(weapon: MissileSpec, name: str = "", phase: int = 1) -> dict[str, tuple[str, ...]]:
    """The path to each spec in a weapon, by a label: itself, its phases and their children."""
    label = f"{name}, phase {phase}" if name and phase > 1 else name or f"phase {phase}"
    found: dict[str, tuple[str, ...]] = {label: ()}
    if weapon.split is not None:
        children = parts(weapon.split.missile, f"{label}: children")
        found |= {key: ("split", "missile", *path) for key, path in children.items()}
    if weapon.then is not None:
        later = parts(weapon.then.missile, name, phase + 1)
        found |= {key: ("then", "missile", *path) for key, path in later.items()}
    return found


def part_at(weapon: MissileSpec, path: tuple[str, ...]) -> MissileSpec:
    return functools.reduce(getattr, path, weapon)


def with_part(weapon: MissileSpec, path: tuple[str, ...], part: MissileSpec) -> MissileSpec:
    result: MissileSpec = tuned(weapon, path, part) if path else part
    return result


def tuned(spec: Any, path: tuple[str, ...], value: Any) -> Any:
    name, rest = path[0], path[1:]
    value = tuned(getattr(spec, name), rest, value) if rest else value
    return dataclasses.replace(spec, **{name: value})


def retuned(weapon: MissileSpec, path: tuple[str, ...], value: Any) -> MissileSpec:
    """Children that are a copy of their parent stay one."""
    result: MissileSpec = tuned(weapon, path, value)
    if result.split and weapon.split and weapon.split.missile == _unsplit(weapon):
        result = tuned(result, ("split", "missile"), _unsplit(result))
    return result


def without_team(weapon: MissileSpec) -> MissileSpec:
    split = weapon.split and dataclasses.replace(
        weapon.split, missile=without_team(weapon.split.missile)
    )
    then = weapon.then and dataclasses.replace(
        weapon.then, missile=without_team(weapon.then.missile)
    )
    return dataclasses.replace(weapon, team=None, split=split, then=then)


def _unsplit(weapon: MissileSpec) -> MissileSpec:
    return dataclasses.replace(weapon, split=None)


def switched_on(weapon: MissileSpec, cls: type) -> Any:
    """An optional part, as first switched on. Children and phases start as the weapon itself."""
    if cls is Then:
        return Then(weapon, after=1)
    return Split(_unsplit(weapon)) if cls is Split else cls()


class Scale:
    """Maps a number to its slider's 0 to 1. "off" is at the left, and "no limit" at the right."""

    def __init__(self, field: Param, kind: Number | Whole) -> None:
        self._whole = isinstance(kind, Whole)
        if isinstance(kind, Whole):
            kind = Number("", kind.low, kind.high, kind.slider)
        self._kind, self._optional = kind, field.default is None
        self._none_at = 0.0 if field.name in _OFF_WHEN_NONE else 1.0
        self._none_text = "full" if field.name == "speed" else "no limit"
        self._shown = kind.in_degrees() if kind.angular else kind
        ends: tuple[float, float] = self._shown.slider or (0.0, 1.0)
        self._low, self._high = ends

    def share(self, value: float | None) -> float:
        if value is None:
            return self._none_at
        return min(max((self._show(value) - self._low) / (self._high - self._low), 0.0), 1.0)

    def value(self, share: float) -> float | None:
        if self._optional and abs(share - self._none_at) <= _END:
            return None
        span = self._high - self._low
        # Round numbers make a saved file pleasant to read.
        value = round(self._low + share * span, 2 - round(math.log10(span)))
        value = math.radians(value) if self._kind.angular else value
        value = min(max(value, self._kind.low), self._kind.high)
        return round(value) if self._whole else value

    def text(self, value: float | None) -> str:
        if value is None:
            return self._none_text if self._none_at else "off"
        unit = self._shown.unit.replace("^2", "²").replace("mass*px/s", "")
        return f"{self._show(value):.4g} {unit}".replace(" deg", "°").replace(" 1/", "/").strip()

    def _show(self, value: float) -> float:
        return math.degrees(value) if self._kind.angular else value


def _walk(spec: Any, path: tuple[str, ...]) -> Iterator[Knob]:
    cls: type = type(spec)
    for field in params(cls):
        kind, knob = field.kind, Knob((*path, field.name), field, getattr(spec, field.name))
        if isinstance(knob.value, MissileSpec):
            continue
        if isinstance(kind, Nested):
            yield knob
            if isinstance(knob.value, kind.classes):
                yield from _walk(knob.value, knob.path)
        elif isinstance(kind, Choice | Flag) or (isinstance(kind, Number | Whole) and kind.slider):
            yield knob
