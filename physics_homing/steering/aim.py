"""Moving the aim point: lead, weave, and leaning against drift. Offsets run missile to target."""

from typing import Any

import numpy as np

from .._vectors import TINY, Floats, Vectors, clamp, direction, unit

_STEEPEST_LEAN = 0.8  # the sine of the most that a missile turns off line to cancel drift


def meeting_time(offset: Any, target_velocity: Any, speed: Any) -> Any:
    """The first t with |offset + velocity t| = speed t, or 0 where they can never meet.

    It takes plain numbers or arrays.
    """
    product = offset * target_velocity.conjugate()
    squared = offset.real**2 + offset.imag**2
    discriminant = speed**2 * squared - product.imag**2
    # This form of the root stays finite when the two speeds are equal.
    closing = abs(discriminant) ** 0.5 - product.real
    meets = (discriminant >= 0) & (closing > 1e-6 * squared**0.5 * speed + TINY)
    return meets * squared / (meets * closing + (1 - meets))


def led(offset: Vectors, target_velocity: Vectors, speed: Floats, lead: Floats) -> Vectors:
    result: Vectors = offset + target_velocity * lead * meeting_time(offset, target_velocity, speed)
    return result


def reach_times(local: Vectors, speed: Floats, turn_rate: Floats, slack: Floats) -> Floats:
    """The time to turn at the limit towards each point and then fly straight to it.

    Points are in the missile's frame. One that lies more than `slack` inside the turning circle
    takes a whole lap more.
    """
    radius, ahead, aside = speed / turn_rate, local.real, np.abs(local.imag)
    from_centre = np.sqrt(ahead**2 + (radius - aside) ** 2)
    straight = np.sqrt(np.maximum(from_centre**2 - radius**2, 0))
    arc = np.arctan2(ahead, radius - aside) - np.arctan2(straight, radius)
    arc += 2 * np.pi * ((arc < -1e-6) | (from_centre < radius - slack))
    times: Floats = (radius * arc + straight) / speed
    return times


def woven(offset: Vectors, swing: Floats, calm: Floats) -> Vectors:
    """Swing the aim by an angle that fades from full at twice `calm` to nothing at `calm`."""
    result: Vectors = offset * unit(swing * clamp(np.abs(offset) / calm - 1, 0, 1))
    return result


def leaning(offset: Vectors, slip: Vectors, speed: Floats) -> Vectors:
    """Point the nose so that its speed and the sideways `slip` add up to a course on target."""
    across = (slip * direction(offset).conj()).imag / np.maximum(speed, TINY)
    result: Vectors = offset * unit(-np.arcsin(clamp(across, -_STEEPEST_LEAN, _STEEPEST_LEAN)))
    return result
