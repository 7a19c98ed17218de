"""Moves the aim point: lead, weave, and leaning against a slide. Offsets run missile to target."""

from math import sqrt, tau
from typing import Final

from .._trig import asin, atan2
from .._vec import TINY, Vec, add_scaled, clamp, cross, dot, from_angle, length, normalized, rotated

_STEEPEST_LEAN: Final = 0.8  # the sine of the most that a missile turns off line to cancel a slide


def meeting_time(offset: Vec, target_velocity: Vec, speed: float) -> float:
    """The first t with |offset + velocity t| = speed t, or 0 if the two can never meet."""
    squared, sideways = dot(offset, offset), cross(target_velocity, offset)
    discriminant = speed * speed * squared - sideways * sideways
    if discriminant < 0:
        return 0.0
    # This form of the root stays finite when the two speeds are equal.
    closing = sqrt(discriminant) - dot(offset, target_velocity)
    return squared / closing if closing > 1e-6 * sqrt(squared) * speed + TINY else 0.0


def led(offset: Vec, target_velocity: Vec, speed: float, lead: float) -> Vec:
    """The offset, moved the share `lead` of the way to the meeting point."""
    return add_scaled(offset, target_velocity, lead * meeting_time(offset, target_velocity, speed))


def time_to_reach(local: Vec, speed: float, turn_rate: float, slack: float) -> float:
    """The time to turn at the limit towards a point, and then fly straight to it.

    The point is in the missile's frame. If it lies more than `slack` inside the turning circle,
    it takes a whole lap more.
    """
    radius, ahead, aside = speed / turn_rate, local[0], abs(local[1])
    from_centre = length((ahead, radius - aside))
    straight = sqrt(max(from_centre * from_centre - radius * radius, 0.0))
    arc = atan2(ahead, radius - aside) - atan2(straight, radius)
    if arc < -1e-6 or from_centre < radius - slack:
        arc += tau
    return (radius * arc + straight) / speed


def woven(offset: Vec, swing: float, calm: float) -> Vec:
    """Swing the aim by an angle that fades from full at twice `calm` to nothing at `calm`."""
    return rotated(offset, from_angle(swing * clamp(length(offset) / calm - 1, 0.0, 1.0)))


def leaning(offset: Vec, slip: Vec, speed: float) -> Vec:
    """Point the nose so that its speed and the sideways `slip` add up to a course on target."""
    across = cross(normalized(offset), slip) / max(speed, TINY)
    return rotated(offset, from_angle(-asin(clamp(across, -_STEEPEST_LEAN, _STEEPEST_LEAN))))
