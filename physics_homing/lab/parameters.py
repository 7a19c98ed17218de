"""The numbers of a weapon and a trial, by name, for searches and sweeps to turn."""

from dataclasses import replace
from typing import Any

from .. import _checks as checks
from .._fields import Number, Spec, params
from ..specs.missile import MissileSpec
from .trial import Trial


def parameters(spec: MissileSpec, trial: Trial) -> dict[str, Number]:
    """Such as "speed", "turn_rate", "thrust.grip" and "target_speed", each with its range."""
    return {
        prefix + name: kind
        for prefix, part in _parts(spec, trial)
        for name, kind in _numbers(part).items()
    }


def kind_of(name: Any, spec: MissileSpec, trial: Trial) -> Number:
    known = parameters(spec, trial)
    if checks.instance("A parameter's name", name, str) not in known:
        raise ValueError(
            f"{name!r} is not a number of this weapon or trial.{checks.suggestion(name, known)} "
            f"Choose from {', '.join(known)}."
        )
    return known[name]


def turned(spec: MissileSpec, trial: Trial, values: dict[str, float]) -> tuple[MissileSpec, Trial]:
    """Copies with these parameters set."""
    for_trial: dict[str, Any] = {}
    for name, value in values.items():
        part, _, field = name.rpartition(".")
        change: dict[str, Any] = {field: value}
        if not part and field in _numbers(trial):
            for_trial |= change  # set together, as near and far are checked against each other
            continue
        if part or field not in _numbers(spec):
            part = part or "steering"
            change = {part: replace(getattr(spec, part), **change)}
        spec = replace(spec, **change)
    return spec, replace(trial, **for_trial)


def _parts(spec: MissileSpec, trial: Trial) -> list[tuple[str, Spec]]:
    nested = [
        ("" if name == "steering" else f"{name}.", part)
        for name, part in vars(spec).items()
        if isinstance(part, Spec)
    ]
    return [("", spec), *nested, ("", trial)]


def _numbers(part: Spec) -> dict[str, Number]:
    cls: type = type(part)
    return {name: kind for name, kind, _, _ in params(cls) if isinstance(kind, Number)}
