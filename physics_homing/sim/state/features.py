"""One bit for each option of a missile, so that a step skips what no missile uses."""

import math

from ...specs.missile import MissileSpec, keeps_shape

(
    # These change in flight.
    SEEKS,  # picks a target when it has none
    GIVEN,  # its lock was not its own choice, so the seeker's limits do not apply
    AT_POINT,
    ARRIVES,  # explodes on reaching its point
    EXCLUDES,  # it ignores some things, or has pierced some
    # These come from the spec.
    ASSIST,
    LEAD,
    WEAVE,
    AVOID,
    KINEMATIC,
    THRUST,
    PHASED,  # has a launch speed, a homing delay, inherited velocity or fuel
    FRIENDLY_FIRE,
    SPREAD,
    SCORED,
    ROVING,  # not sticky
    RANGE,
    CONE,
    KEEP_CONE,
    SIGHT,
    HUNTS_TARGETS,
    HUNTS_MISSILES,
    LOST_STRAIGHT,
    LOST_LAST_PLACE,
    LOST_DETONATE,
    HAS_SHAPE,  # its sensor shape is in the Space for the whole flight
    FUSE,
    CURVED,
    NAVIGATE,
    FOLLOWS_ARC,
) = (1 << bit for bit in range(30))

PER_LOCK = GIVEN | AT_POINT | ARRIVES
IN_FLIGHT = SEEKS | PER_LOCK | EXCLUDES
LIMITED = RANGE | CONE | SIGHT
PREY = HUNTS_TARGETS | HUNTS_MISSILES

_BY_CHOICE = {
    "kinematic": KINEMATIC,
    "thrust": THRUST,
    "targets": HUNTS_TARGETS,
    "missiles": HUNTS_MISSILES,
    "all": PREY,
    "straight": LOST_STRAIGHT,
    "last_place": LOST_LAST_PLACE,
    "detonate": LOST_DETONATE,
}


def of(spec: MissileSpec) -> int:
    launch, seeker = spec.launch, spec.seeker
    phased = launch.speed is not None or spec.fuel is not None or launch.delay or launch.inherit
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
        | RANGE * (seeker.range is not None or seeker.min_range > 0)
        | CONE * (seeker.cone < math.pi or seeker.keep_cone is not None)
        | KEEP_CONE * (seeker.keep_cone is not None)
        | SIGHT * seeker.line_of_sight
        | HAS_SHAPE * keeps_shape(spec)
        | CURVED * (spec.lead > 0 and spec.predict == "curved")
        | NAVIGATE * spec.navigate
        | FOLLOWS_ARC * spec.thrust.follow_arc
        | FUSE * (spec.fuse > 0)
        | _BY_CHOICE.get(spec.drive, 0)
        | _BY_CHOICE[seeker.prey]
        | _BY_CHOICE.get(seeker.on_lost, 0)
    )
