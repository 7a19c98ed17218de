"""The assist: turn round for a target astern, leave an orbit, and never turn past the target."""

import numpy as np

from .._vectors import TINY, Floats, Mask, Vectors
from .pursuit import Chase

# Having stepped in, the assist holds on until the plain rule would pass this well inside the hit
# radius. Handed back on the very edge, half of the flights would graze past.
SURE_HIT = 0.5
# Plan to pass within this share of the hit radius, which leaves room for the step's error.
_GRAZE = 0.8
# Take over once the arc to the target's centre needs this share of the rule's limit.
_TIGHT = 0.7
# In rad a step. A missile that turns faster than this gains room by flying straight.
_FASTEST_SWERVE = 0.5
_FAR = 20  # turn radii, where exp(-r / R) has left nothing of a miss
_STILL = 0.01  # of the missile's speed


def might_miss(chase: Chase, turn_rate: Floats, hit_radius: Floats) -> Mask:
    """A quick test that clears most missiles: those on line, and those still far away."""
    off_line = np.abs(chase.local.imag) > hit_radius
    result: Mask = off_line & (chase.distance * turn_rate < _FAR * chase.speed)
    return result


def cross_product_misses(
    local: Vectors, speed: Floats, turn_rate: Floats, dt: float, hit_radius: Floats, lag: Floats
) -> Mask:
    """Where the orbit formula foresees a miss.

    The plain rule conserves r |sin e| exp(-r / R). At the closest approach sin e is 1, so the
    missile comes within h <= R just if that constant is at most h exp(-h / R).
    """
    turn_radius = speed / (turn_rate + TINY) + TINY
    near = np.minimum(hit_radius, turn_radius)
    distance = np.maximum(np.abs(local), near)
    closing = (near - distance) / turn_radius
    # In steps the constant drifts, by this much to first order. Uncorrected, the assist would leave
    # one flight in a hundred to the plain rule until it was too late.
    drift = np.minimum(turn_rate * dt, 1) * ((lag + 0.5) * np.log(distance / near) + closing / 2)
    misses: Mask = np.abs(local.imag) * np.exp(closing + drift) > near
    return misses


def assisted(
    chase: Chase,
    spin: Floats,
    limit: Floats,
    hit_radius: Floats,
    lag: Floats,
    target_speed: Floats,
    *,
    urgent: bool,
) -> Floats:
    """`spin`, corrected within `limit`. `urgent` says that these missiles would surely miss.

    `lag` is how far ahead, in steps, the drive puts the centre of the turning circle: a half
    when it moves and then turns, minus a half when it turns and then moves.
    """
    ahead, abeam = chase.local.real, np.abs(chase.local.imag)
    # Dead astern, rounding would pick the side; this picks the same one on every machine.
    side = np.where(chase.local.imag < -TINY * np.maximum(-ahead, 0), -1.0, 1.0)
    graze = _GRAZE * hit_radius
    along = ahead - lag * chase.speed * chase.dt
    # The arc that just grazes the target needs the spin needed / room.
    needed = 2 * chase.speed * (abeam - graze)
    room = np.maximum(along * along + abeam * abeam - graze * graze, 0) * limit
    towards = limit
    if not urgent:
        tight = 2 * chase.speed * abeam > _TIGHT * room
        towards = np.where((ahead < 0) | tight, limit, spin * side)
    # Stopping a hair short keeps rounding from flipping the side on the next step.
    error = np.maximum(np.arctan2(abeam, ahead + 0.0) - TINY, 0)
    towards = np.minimum(towards, error / chase.dt)
    # No turn reaches the inside of the turning circle; the shortest way there turns away first.
    # A moving target would keep crossing the circle and flip the turn, so then it flies straight.
    swerves = (limit * chase.dt < _FASTEST_SWERVE) & (target_speed <= _STILL * chase.speed)
    away = np.where(swerves, -limit, 0)
    result: Floats = np.where(needed > room, away, towards) * side
    return result


def without_overshoot(chase: Chase, spin: Floats) -> Floats:
    """`spin`, held between no turn and the turn that faces the aim point."""
    error = np.arctan2(chase.local.imag, chase.local.real + 0.0) / chase.dt
    result: Floats = np.clip(spin, np.minimum(error, 0), np.maximum(error, 0))
    return result
