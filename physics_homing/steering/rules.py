"""The five textbook rules, as specs. `e` is the angle from the heading to the aim point."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._fields import USUAL_SPIN, Flag, Number, Spec, param
from .chase import Chase, Formula
from .cross_product import CrossProductFormula
from .other_formulas import EasedTurnFormula, FaceFormula, FixedTurnFormula, SeekFormula
from .pursuit import Pursuit

_TURN_RATE = Number("rad/s", slider=(0, math.radians(900)), usual=USUAL_SPIN)


class Rule(Spec):
    """A built-in rule. Call it with a `Pursuit` to use it inside a rule of your own."""

    def __call__(self, pursuit: Pursuit) -> Any:
        formula, chases = formula_of(self), _chases(pursuit)
        shape = pursuit.angle.shape
        spins = np.reshape([formula.spin(chase) for chase in chases], shape)[()]
        if not isinstance(self, Seek):
            return spins
        speeds = np.reshape([chase.next_speed for chase in chases], shape)[()]
        if not self.accumulate:
            return spins, speeds
        return spins, speeds, np.reshape([chase.memory for chase in chases], (*shape, 2))


@dataclass(frozen=True)
class CrossProduct(Rule):
    """spin = turn_rate * sin e. Smooth arcs that straighten as the missile lines up."""

    turn_rate: float = param(4.0, _TURN_RATE, "The spin with the target exactly to one side.")


@dataclass(frozen=True)
class FixedTurn(Rule):
    """spin = turn_rate * sign(sin e). Circles and straight lines, easy to read and to dodge."""

    turn_rate: float = param(math.pi / 2, _TURN_RATE, "The spin whenever it is off line.")


@dataclass(frozen=True)
class EasedTurn(Rule):
    """Turns by e * (1 - exp(-rate * dt)). It turns fast at first, then more slowly."""

    rate: float = param(
        3.16,
        Number("1/s", slider=(0, 15)),
        "How quickly it turns to face its target. The angle that is left falls to 37% in 1 / rate"
        " seconds.",
    )


@dataclass(frozen=True)
class Seek(Rule):
    """A fixed force pulls the velocity towards the wanted one. It slows in turns."""

    force: float = param(500.0, Number("px/s^2", slider=(0, 3000)), "The steering acceleration.")
    accumulate: bool = param(
        False,
        Flag(),
        "The steering force builds up from step to step, so it overshoots in wide swoops.",
    )


@dataclass(frozen=True)
class Face(Rule):
    """Turns by e, at once. At speed 0 it only points, like a turret."""


RULES: tuple[type[Rule], ...] = (CrossProduct, FixedTurn, EasedTurn, Seek, Face)


def formula_of(rule: Rule) -> Formula:
    match rule:
        case CrossProduct():
            return CrossProductFormula(rule.turn_rate)
        case FixedTurn():
            return FixedTurnFormula(rule.turn_rate)
        case EasedTurn():
            return EasedTurnFormula(rule.rate)
        case Seek():
            return SeekFormula(rule.force, rule.accumulate)
    return FaceFormula()


def _chases(pursuit: Pursuit) -> list[Chase]:
    offset = pursuit.aim - pursuit.position
    vectors = [pairs.reshape(-1, 2).tolist() for pairs in (pursuit.heading, offset, pursuit.memory)]
    speeds = pursuit.speed.ravel().tolist(), pursuit.top_speed.ravel().tolist()
    return [
        Chase(tuple(heading), tuple(offset), speed, top_speed, tuple(memory), pursuit.dt)
        for heading, offset, memory, speed, top_speed in zip(*vectors, *speeds, strict=True)
    ]
