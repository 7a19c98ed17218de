"""The assist: turn round for a target astern, leave an orbit, and never turn past the target."""

from typing import Final

from .._trig import atan2
from .._vec import TINY, clamp
from .chase import Chase

# Plan to pass within this share of the hit radius, which leaves room for the step's error.
_GRAZE: Final = 0.8
# Take over once the arc to the target's centre needs this share of the rule's limit.
_TIGHT: Final = 0.7
# In rad a step. A missile that turns faster than this gains room by flying straight.
_FASTEST_SWERVE: Final = 0.5
STILL: Final = 0.01  # of the missile's speed; a slower target counts as still


def assisted(
    chase: Chase,
    spin: float,
    limit: float,
    hit_radius: float,
    lag: float,
    target_speed: float,
    urgent: bool,
) -> float:
    """`spin`, corrected within `limit`. `urgent` says that the rule alone would surely miss.

    `lag` is how far ahead, in steps, the drive puts the centre of the turning circle. It is a half
    for a drive that moves and then turns, and minus a half for one that turns and then moves.
    """
    ahead, aside = chase.ahead, abs(chase.abeam)
    # With the target exactly behind, rounding would pick the side. This always picks the same one.
    side = -1.0 if chase.abeam < (TINY * ahead if ahead < 0 else 0.0) else 1.0
    graze = _GRAZE * hit_radius
    along = ahead - lag * chase.speed * chase.dt
    # The arc that just grazes the target needs a spin of `limit * needed / room`.
    needed = 2 * chase.speed * (aside - graze)
    room = (along * along + aside * aside - graze * graze) * limit
    if needed > room and needed > 0:
        # The target is inside the turning circle, and the shortest way to it turns away first.
        # A moving target would keep crossing the circle and flip the turn, so then fly straight.
        swerves = limit * chase.dt < _FASTEST_SWERVE and target_speed <= STILL * chase.speed
        return -limit * side if swerves else 0.0
    turns_hardest = urgent or ahead < 0 or 2 * chase.speed * aside > _TIGHT * max(room, 0.0)
    # Stopping just short of the aim point keeps rounding from flipping the side in the next step.
    error, wanted = atan2(aside, ahead + 0.0) - TINY, limit if turns_hardest else spin * side
    facing = error / chase.dt if error > 0 else 0.0
    return (wanted if wanted < facing else facing) * side


def without_overshoot(chase: Chase, spin: float) -> float:
    """`spin`, held between no turn and the turn that faces the aim point."""
    facing = atan2(chase.abeam, chase.ahead + 0.0) / chase.dt
    return clamp(spin, min(facing, 0.0), max(facing, 0.0))
