"""Tells a hit on the first pass from one by a missile that has missed and come round."""

from typing import Any


def watch_pass(has_lined_up: Any, has_missed: Any, local: Any, hit_radius: Any) -> tuple[Any, Any]:
    """A pass starts with the target within 45 degrees of the nose, and ends with it behind.

    `local` is the target's place in the missile's frame, as x + iy. All may be arrays.
    """
    has_lined_up = has_lined_up | (local.real > abs(local.imag))
    return has_lined_up, has_missed | (has_lined_up & (local.real < -hit_radius))
