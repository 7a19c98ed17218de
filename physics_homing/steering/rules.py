"""The five textbook rules, quirks included. `e` is the angle from the heading to the aim point.

A rule is a formula and one number, its gain. A formula takes the gains as an array, so missiles
with the same kind of rule share one call however they are tuned.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._fields import Flag, Number, Spec, param
from .._vectors import TINY, Floats, Vectors, angle_of, direction, to_pairs
from .pursuit import Chase, Pursuit, chase_of

_TURN_RATE = Number("rad/s", slider=(0, math.radians(900)))


class Command(NamedTuple):
    spin: Floats
    speed: Floats | None = None  # None: fly at top speed
    memory: Vectors | None = None


class Rule(Spec):
    """A built-in rule. Call it with a `Pursuit` to use it inside a rule of your own."""

    def __call__(self, pursuit: Pursuit) -> Any:
        number, gain = formula_of(self)
        spin, speed, memory = FORMULAS[number].steer(chase_of(pursuit), np.asarray(gain))
        if speed is None:
            return spin
        return (spin, speed) if memory is None else (spin, speed, to_pairs(memory))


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

    rate: float = param(3.16, Number("1/s", slider=(0, 15)), "How fast the error decays.")


@dataclass(frozen=True)
class Seek(Rule):
    """A fixed force pulls the velocity towards the wanted one. It slows in turns."""

    force: float = param(500.0, Number("px/s^2", slider=(0, 3000)), "The steering acceleration.")
    accumulate: bool = param(False, Flag(), "Add each step's force to a running sum: wild swoops.")


@dataclass(frozen=True)
class Face(Rule):
    """Turns by e, at once. At speed 0 it only points, like a turret."""


RULES: tuple[type[Rule], ...] = (CrossProduct, FixedTurn, EasedTurn, Seek, Face)


class Formula(NamedTuple):
    steer: Callable[[Chase, Floats], Command]
    turn_limit: Callable[[Chase, Floats], Floats]  # the fastest that it could turn now


def _cross_product(chase: Chase, gain: Floats) -> Command:
    return Command(gain * chase.local.imag / np.maximum(chase.distance, TINY))


def _fixed_turn(chase: Chase, gain: Floats) -> Command:
    return Command(gain * np.sign(chase.local.imag))


def _eased_turn(chase: Chase, gain: Floats) -> Command:
    return Command(angle_of(chase.local) * _eased_limit(chase, gain) / math.pi)


def _eased_limit(chase: Chase, gain: Floats) -> Floats:
    limit: Floats = -math.pi * np.expm1(-gain * chase.dt) / chase.dt
    return limit


def _seek(chase: Chase, gain: Floats, accumulate: bool = False) -> Command:
    wanted = chase.top_speed * direction(chase.local, otherwise=1)
    push = gain * direction(wanted - chase.speed)
    memory = None
    if accumulate:
        memory = chase.memory + push * chase.heading * (60 * chase.dt)
        push = memory * chase.heading.conj()
        # With nothing to aim at, an old sum must not go on bending the flight.
        push = np.where(chase.distance > TINY, push, np.abs(push))
    velocity = chase.speed + push * chase.dt
    speed = np.minimum(np.abs(velocity), chase.top_speed)
    return Command(angle_of(velocity) / chase.dt, speed, memory)


def _seek_limit(chase: Chase, force: Floats) -> Floats:
    share = force * chase.dt / np.maximum(chase.speed, TINY)
    return np.where(share < 1, np.arcsin(np.minimum(share, 1)), math.pi) / chase.dt


CROSS_PRODUCT, FIXED_TURN, EASED_TURN, SEEK, SUMMED_SEEK, FACE = range(6)
FORMULAS = (
    Formula(_cross_product, lambda chase, gain: gain),
    Formula(_fixed_turn, lambda chase, gain: gain),
    Formula(_eased_turn, _eased_limit),
    Formula(_seek, _seek_limit),
    Formula(
        lambda chase, gain: _seek(chase, gain, accumulate=True),
        lambda chase, gain: _seek_limit(chase, np.abs(chase.memory)),
    ),
    Formula(
        lambda chase, gain: Command(angle_of(chase.local) / chase.dt),
        lambda chase, gain: np.full(gain.shape, math.pi / chase.dt),
    ),
)


def formula_of(rule: Any) -> tuple[int, float]:
    """A built-in rule's index in FORMULAS, and its gain."""
    match rule:
        case CrossProduct():
            return CROSS_PRODUCT, rule.turn_rate
        case FixedTurn():
            return FIXED_TURN, rule.turn_rate
        case EasedTurn():
            return EASED_TURN, rule.rate
        case Seek():
            return SUMMED_SEEK if rule.accumulate else SEEK, rule.force
    return FACE, 0.0
