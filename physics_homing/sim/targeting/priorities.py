"""The score that each named priority gives to a target. The highest is picked."""

from typing import Final

from ..core import Core
from ..state.target import TargetState

_64_BITS: Final = 2**64 - 1


def score(core: Core, priority: str, target: TargetState, distance: float, draw: int) -> float:
    """`draw` tells one random pick from another."""
    if priority == "weakest":
        return -target.health
    if priority == "strongest":
        return target.health
    if priority == "oldest":
        return core.time - target.life_began
    if priority == "farthest":
        return distance
    return roll(target.life, int(roll(draw, core.seed) * 2.0**53))


def roll(serial: int, salt: int) -> float:
    """A number in [0, 1), by the SplitMix64 mixing function. It uses up no random stream."""
    bits = (serial * 0x9E3779B97F4A7C15 + salt) & _64_BITS
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _64_BITS
    return ((bits ^ bits >> 31) >> 11) / 2.0**53
