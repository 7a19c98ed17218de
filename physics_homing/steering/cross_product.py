"""The cross-product rule, and the formula that says when it would orbit its target."""

from typing import Final

from .._trig import exp, log
from .._vec import TINY, cross
from .chase import Chase, Formula

_FAR: Final = 20.0  # turn radii; from this far away, the rule always lines up in time


class CrossProductFormula(Formula):
    def __init__(self, turn_rate: float) -> None:
        self.turn_rate = turn_rate

    def spin(self, chase: Chase) -> float:
        """Turn harder the farther the aim point is to one side."""
        return self.turn_rate * cross(chase.heading, chase.direction)

    def turn_limit(self, chase: Chase) -> float:
        return self.turn_rate

    def usual_turn_rate(self, speed: float) -> float:
        return self.turn_rate


def would_miss(chase: Chase, turn_rate: float, hit_radius: float, lag: float) -> bool:
    """Whether the plain rule would never come within `hit_radius` of a still aim point.

    The rule conserves r |sin e| exp(-r / R), for the distance r, the bearing e and the turn
    radius R. At the closest approach sin e is 1. So the missile comes within h <= R only if that
    constant is at most h exp(-h / R). `assist.assisted` explains `lag`.
    """
    aside = abs(chase.abeam)
    if aside <= hit_radius or chase.distance * turn_rate >= _FAR * chase.speed:
        return False
    turn_radius = chase.speed / (turn_rate + TINY) + TINY
    near = hit_radius if hit_radius < turn_radius else turn_radius
    distance = chase.distance  # which is at least `aside`, and so more than `near`
    closing = (near - distance) / turn_radius
    # In steps the constant drifts, by this much to first order. Without the correction, the assist
    # would step in too late in one flight of a hundred.
    drift = min(turn_rate * chase.dt, 1.0) * ((lag + 0.5) * log(distance / near) + closing / 2)
    return aside * exp(closing + drift) > near
