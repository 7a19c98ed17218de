"""The five textbook rules, quirks included. `e` is the angle from the heading to the aim point.

A rule's one number is its gain. Steering takes the gains as an array, so that missiles with the
same kind of rule share one call however they are tuned.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .._fields import Flag, Number, Spec, param
from .._vectors import TINY, Floats, Vectors, angle_of, direction, to_pairs
from .pursuit import Chase, Pursuit

_TURN_RATE = Number("rad/s", slider=(0, math.radians(900)))


class Command(NamedTuple):
    spin: Floats
    speed: Floats | None = None  # None: fly at top speed
    memory: Vectors | None = None


class Rule(Spec):
    """A built-in rule. Call it with a `Pursuit` to use it inside a rule of your own."""

    def __call__(self, pursuit: Pursuit) -> Any:
        spin, speed, memory = self._steer(pursuit._chase, np.asarray(self._gain))
        if speed is None:
            return spin
        return (spin, speed) if memory is None else (spin, speed, to_pairs(memory))

    @property
    def _gain(self) -> float:
        return 0.0

    @property
    def _family(self) -> object:
        """Equal for rules that differ in their gain alone."""
        return type(self)

    def _steer(self, chase: Chase, gain: Floats) -> Command:
        raise NotImplementedError

    def _turn_limit(self, chase: Chase, gain: Floats) -> Floats:
        """The fastest that the rule could turn now, for any bearing."""
        return gain


@dataclass(frozen=True)
class CrossProduct(Rule):
    """spin = turn_rate * sin e. Smooth arcs that straighten as the missile lines up."""

    turn_rate: float = param(4.0, _TURN_RATE, "The spin with the target exactly abeam.")

    @property
    def _gain(self) -> float:
        return self.turn_rate

    def _steer(self, chase: Chase, gain: Floats) -> Command:
        return Command(gain * chase.local.imag / np.maximum(chase.distance, TINY))


@dataclass(frozen=True)
class FixedTurn(Rule):
    """spin = turn_rate * sign(sin e). Circles and straight lines, easy to read and to dodge."""

    turn_rate: float = param(math.pi / 2, _TURN_RATE, "The spin whenever it is off line.")

    @property
    def _gain(self) -> float:
        return self.turn_rate

    def _steer(self, chase: Chase, gain: Floats) -> Command:
        return Command(gain * np.sign(chase.local.imag))


@dataclass(frozen=True)
class EasedTurn(Rule):
    """Turns by e * (1 - exp(-rate * dt)). Whips round, then settles."""

    rate: float = param(3.16, Number("1/s", slider=(0, 15)), "How fast the error decays.")

    @property
    def _gain(self) -> float:
        return self.rate

    def _steer(self, chase: Chase, gain: Floats) -> Command:
        return Command(angle_of(chase.local) * self._turn_limit(chase, gain) / math.pi)

    def _turn_limit(self, chase: Chase, gain: Floats) -> Floats:
        limit: Floats = -math.pi * np.expm1(-gain * chase.dt) / chase.dt
        return limit


@dataclass(frozen=True)
class Seek(Rule):
    """A fixed force pulls the velocity towards the wanted one. It slows in turns."""

    force: float = param(500.0, Number("px/s^2", slider=(0, 3000)), "The steering acceleration.")
    accumulate: bool = param(False, Flag(), "Add each step's force to a running sum: wild swoops.")

    @property
    def _gain(self) -> float:
        return self.force

    @property
    def _family(self) -> object:
        return Seek, self.accumulate

    def _steer(self, chase: Chase, gain: Floats) -> Command:
        wanted = chase.top_speed * direction(chase.local, otherwise=1)
        push = gain * direction(wanted - chase.speed)
        memory = None
        if self.accumulate:
            memory = chase.memory + push * chase.heading * (60 * chase.dt)
            push = memory * chase.heading.conj()
            # With nothing to aim at, an old sum must not go on bending the flight.
            push = np.where(chase.distance > TINY, push, np.abs(push))
        velocity = chase.speed + push * chase.dt
        speed = np.minimum(np.abs(velocity), chase.top_speed)
        return Command(angle_of(velocity) / chase.dt, speed, memory)

    def _turn_limit(self, chase: Chase, gain: Floats) -> Floats:
        force = np.abs(chase.memory) if self.accumulate else gain
        share = force * chase.dt / np.maximum(chase.speed, TINY)
        return np.where(share < 1, np.arcsin(np.minimum(share, 1)), math.pi) / chase.dt


@dataclass(frozen=True)
class Face(Rule):
    """Turns by e, at once. At speed 0 it only points, like a turret."""

    def _steer(self, chase: Chase, gain: Floats) -> Command:
        return Command(angle_of(chase.local) / chase.dt)

    def _turn_limit(self, chase: Chase, gain: Floats) -> Floats:
        return np.full(gain.shape, math.pi / chase.dt)


RULES: tuple[type[Rule], ...] = (CrossProduct, FixedTurn, EasedTurn, Seek, Face)
