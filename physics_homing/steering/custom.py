"""A game's own rules: the one-missile adapter, and the checks on what a rule returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import _checks as checks
from .._arrays import Floats
from .._fields import Flag
from .pursuit import Pursuit

SteeringRule = Callable[[Pursuit], Any]


class Command(NamedTuple):
    """A rule's answer, with a row for each missile."""

    spin: Floats
    speed: Floats | None  # None: fly at top speed
    memory: Floats | None


class RuleError(ValueError):
    """A steering, targeting, contact or damage function raised, or gave an unusable answer."""


def name_of(function: object) -> str:
    return getattr(function, "__qualname__", None) or checks.brief(function)


@dataclass(frozen=True, repr=False)
class PerMissile:
    function: SteeringRule

    def __repr__(self) -> str:
        return f"per_missile({name_of(self.function)})"

    def __call__(self, pursuit: Pursuit) -> Any:
        answers = [self.function(pursuit[row]) for row in range(len(pursuit))]
        if answers and isinstance(answers[0], tuple):
            return tuple(np.array(column) for column in zip(*answers, strict=True))
        return np.array(answers)


def per_missile(function: SteeringRule) -> SteeringRule:
    """Make a rule from a function that takes one missile and returns its spin, or (spin, speed)."""
    return PerMissile(checks.function("function", function))


def _declared(rule: SteeringRule, name: str, otherwise: Any) -> Any:
    function = rule.function if isinstance(rule, PerMissile) else rule
    return getattr(function, name, otherwise)


def declared_limit(rule: SteeringRule) -> float | None:
    """The `turn_limit` attribute by which a rule tells the assist how hard it may turn."""
    limit = _declared(rule, "turn_limit", None)
    return None if limit is None else checks.number(f"{name_of(rule)}.turn_limit", limit, 0)


def needs_target(rule: SteeringRule) -> bool:
    """False if the rule's `needs_target` attribute asks for calls with no target too."""
    return Flag().check(f"{name_of(rule)}.needs_target", _declared(rule, "needs_target", True))


def run_rule(rule: SteeringRule, pursuit: Pursuit) -> Command:
    try:
        answer = rule(pursuit)
    except Exception as error:
        raise RuleError(f"The steering rule {name_of(rule)} raised {error!r}.") from error
    try:
        return _command(answer if isinstance(answer, tuple) else (answer,), len(pursuit))
    except (TypeError, ValueError) as error:
        raise RuleError(f"The steering rule {name_of(rule)} gave a bad answer: {error}") from None


def _command(parts: tuple[Any, ...], count: int) -> Command:
    if not 1 <= len(parts) <= 3:
        raise ValueError("return spins, (spins, speeds) or (spins, speeds, memory).")
    spin = _shaped("spins", parts[0], (count,), -checks.LARGEST)
    speed = _shaped("speeds", parts[1], (count,), 0) if len(parts) > 1 else None
    memory = _shaped("memory", parts[2], (count, 2), -checks.LARGEST) if len(parts) > 2 else None
    return Command(spin, speed, memory)


def _shaped(name: str, values: Any, shape: tuple[int, ...], low: float) -> Floats:
    result = checks.array(name, values, low)
    if result.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, a row a missile, not {result.shape}.")
    return result
