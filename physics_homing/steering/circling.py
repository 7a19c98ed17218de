"""The course that takes a missile round its target at a set distance."""

from math import sqrt

from .._vec import (
    TINY,
    Vec,
    add_scaled,
    cross,
    dot,
    length,
    normalized,
    perpendicular,
    scaled,
)


def orbit_course(
    offset: Vec, heading: Vec, target_velocity: Vec, speed: float, radius: float, turn_radius: float
) -> Vec:
    """A unit vector. `offset` runs to the target. The missile keeps the way round that it has."""
    distance = length(offset)
    if distance <= TINY:
        return heading
    inward = scaled(offset, 1 / distance)
    relative = add_scaled(target_velocity, heading, -speed)
    along = scaled(perpendicular(inward), 1.0 if cross(inward, relative) < TINY else -1.0)
    # It joins the circle over about one turning radius. Any more steeply, and it would overshoot.
    way = normalized(add_scaled(scaled(along, turn_radius), inward, distance - radius))
    # The circle moves with the target, so add as much of `way` as the missile's speed allows.
    aside = cross(way, target_velocity)
    if abs(aside) >= speed:
        return way
    pace = sqrt(speed * speed - aside * aside) - dot(way, target_velocity)
    return normalized(add_scaled(target_velocity, way, pace)) if pace > 0 else inward
