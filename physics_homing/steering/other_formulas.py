"""The arithmetic of the four other textbook rules, quirks included."""

from math import pi
from typing import Final

from .._trig import asin, expm1
from .._vec import (
    TINY,
    add_scaled,
    angle_of,
    length,
    normalized,
    rotated,
    scaled,
    unrotated,
)
from .chase import Chase, Formula

_INSTANT: Final = 30.0  # rad/s; a turn rate that stands for "at once" in a plan


def bearing(chase: Chase) -> float:
    """The signed angle from the nose to the aim point."""
    return angle_of((chase.ahead, chase.abeam))


class FixedTurnFormula(Formula):
    def __init__(self, turn_rate: float) -> None:
        self.turn_rate = turn_rate

    def spin(self, chase: Chase) -> float:
        if chase.abeam == 0.0:
            return 0.0
        return self.turn_rate if chase.abeam > 0 else -self.turn_rate

    def turn_limit(self, chase: Chase) -> float:
        return self.turn_rate

    def usual_turn_rate(self, speed: float) -> float:
        return self.turn_rate


class EasedTurnFormula(Formula):
    def __init__(self, rate: float) -> None:
        self.rate = rate

    def spin(self, chase: Chase) -> float:
        return bearing(chase) * self.turn_limit(chase) / pi

    def turn_limit(self, chase: Chase) -> float:
        return -pi * expm1(-self.rate * chase.dt) / chase.dt

    def usual_turn_rate(self, speed: float) -> float:
        return self.rate * (pi / 2)


class SeekFormula(Formula):
    """Its vectors are in the missile's frame: x is ahead. `memory` is in the world's."""

    def __init__(self, force: float, accumulate: bool) -> None:
        self.force = force
        self.accumulate = accumulate

    def spin(self, chase: Chase) -> float:
        has_aim = chase.distance > TINY
        way = normalized((chase.ahead, chase.abeam)) if has_aim else (1.0, 0.0)
        wanted = scaled(way, chase.top_speed)
        push = scaled(normalized((wanted[0] - chase.speed, wanted[1])), self.force)
        if self.accumulate:
            chase.memory = add_scaled(chase.memory, rotated(push, chase.heading), 60 * chase.dt)
            # With nothing to aim at, an old sum must not go on bending the flight.
            push = (
                unrotated(chase.memory, chase.heading) if has_aim else (length(chase.memory), 0.0)
            )
        velocity = add_scaled((chase.speed, 0.0), push, chase.dt)
        chase.next_speed = min(length(velocity), chase.top_speed)
        return angle_of(velocity) / chase.dt

    def turn_limit(self, chase: Chase) -> float:
        force = length(chase.memory) if self.accumulate else self.force
        share = force * chase.dt / max(chase.speed, TINY)
        return (asin(share) if share < 1 else pi) / chase.dt

    def usual_turn_rate(self, speed: float) -> float:
        return self.force * (1 / speed)


class FaceFormula(Formula):
    def spin(self, chase: Chase) -> float:
        return bearing(chase) / chase.dt

    def turn_limit(self, chase: Chase) -> float:
        return pi / chase.dt

    def usual_turn_rate(self, speed: float) -> float:
        return _INSTANT
