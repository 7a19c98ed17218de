"""One bit for each option of a missile, so that a step skips what no missile uses."""

import math

from ..specs.missile import MissileSpec

(
    ASSIST,
    LEAD,
    WEAVE,
    AVOID,
    KINEMATIC,
    THRUST,
    PHASED,  # has a launch speed, a homing delay, inherited velocity or fuel
    FRIENDLY_FIRE,
    SEEKS,  # picks a target when it has none
    SPREAD,
    SCORED,
    ROVING,  # not sticky
    NARROW,  # has a range, a cone or a line of sight
    SIGHT,
    HUNTS_TARGETS,
    HUNTS_MISSILES,
    LOST_STRAIGHT,
    LOST_LAST_PLACE,
    LOST_DETONATE,
    # These change in flight.
    GIVEN,  # its lock was not its own choice, so the seeker's limits do not apply
    AT_POINT,
    ARRIVES,  # explodes on reaching its point
) = (1 << bit for bit in range(22))

_BY_CHOICE = {
    "kinematic": KINEMATIC,
    "thrust": THRUST,
    "targets": HUNTS_TARGETS,
    "missiles": HUNTS_MISSILES,
    "all": HUNTS_TARGETS | HUNTS_MISSILES,
    "straight": LOST_STRAIGHT,
    "last_place": LOST_LAST_PLACE,
    "detonate": LOST_DETONATE,
}


def of(spec: MissileSpec) -> int:
    launch, seeker = spec.launch, spec.seeker
    phased = launch.speed is not None or spec.fuel is not None or launch.delay or launch.inherit
    narrow = seeker.range is not None or seeker.cone < math.pi or seeker.line_of_sight
    return (
        ASSIST * spec.assist
        | LEAD * (spec.lead > 0)
        | WEAVE * (spec.weave is not None)
        | AVOID * (spec.avoid_walls > 0)
        | PHASED * bool(phased)
        | FRIENDLY_FIRE * spec.friendly_fire
        | SEEKS * (spec.targeting != "none")
        | SPREAD * (spec.targeting == "spread")
        | SCORED * callable(spec.targeting)
        | ROVING * (not seeker.sticky)
        | NARROW * narrow
        | SIGHT * seeker.line_of_sight
        | _BY_CHOICE.get(spec.drive, 0)
        | _BY_CHOICE[seeker.prey]
        | _BY_CHOICE.get(seeker.on_lost, 0)
    )
