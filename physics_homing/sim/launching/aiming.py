"""Turns a launcher's barrel to what it has sighted."""

from math import pi

from ... import _checks as checks
from ..._vec import (
    Vec,
    add,
    add_scaled,
    angle_of,
    clamp,
    from_angle,
    is_zero,
    rotated,
    scaled,
    subtract,
    unrotated,
)
from ...steering.aim import led
from ..awareness.teams import team_of_shot
from ..core import Core
from ..physics.raw import properties
from ..state.launcher import LauncherState
from ..state.target import Lockable, Team
from . import ballistics


def pose_of(launcher: LauncherState) -> tuple[Vec, float]:
    """Where its pivot is, and where its barrel points."""
    if launcher.mount is None:
        return launcher.place, launcher.angle
    angle = properties.angle_of(launcher.mount)
    pivot = add(properties.position_of(launcher.mount), rotated(launcher.place, from_angle(angle)))
    return pivot, launcher.angle + angle


def team_of(core: Core, launcher: LauncherState) -> Team:
    """The team of the missiles that it would fire now."""
    carrier = launcher.carrier
    parts_team = carrier.team if carrier is not None and carrier.part is not None else None
    return team_of_shot(core, launcher.spec.missile, launcher.mount, parts_team)


def mount_velocity(launcher: LauncherState) -> Vec:
    mount = launcher.mount
    return (0.0, 0.0) if mount is None else checks.pair_in("mount.velocity", mount, "velocity")


def turn(core: Core, launcher: LauncherState, dt: float) -> None:
    (pivot, barrel), sighted = pose_of(launcher), launcher.sighted
    if sighted is None:
        launcher.angle = within_arc(launcher, launcher.angle)
        return
    way, turn_rate = _way_to(core, launcher, pivot, sighted), launcher.spec.turn_rate
    wanted = launcher.angle + angle_of(unrotated(way, from_angle(barrel)))
    most = 2 * pi if turn_rate is None else turn_rate * dt
    # Within an arc it turns through the middle, and never the short way round the back.
    launcher.angle += clamp(within_arc(launcher, wanted) - launcher.angle, -most, most)
    launcher.aim_error = abs(_shortest(wanted - launcher.angle))


def within_arc(launcher: LauncherState, angle: float) -> float:
    """The nearest angle that the barrel may take, in the mount's frame."""
    arc = launcher.spec.arc
    if arc is None or arc >= pi:
        return angle
    turns = launcher.angle - launcher.rest_angle - _shortest(launcher.angle - launcher.rest_angle)
    return launcher.rest_angle + turns + clamp(_shortest(angle - launcher.rest_angle), -arc, arc)


def _shortest(angle: float) -> float:
    return angle if abs(angle) <= pi else angle_of(from_angle(angle))


def _way_to(core: Core, launcher: LauncherState, pivot: Vec, target: Lockable) -> Vec:
    offset, traits = core.arena.between(pivot, target.position), launcher.traits
    if not traits.lead:
        return offset
    velocity = target.estimate if is_zero(target.velocity) else target.velocity
    if not (traits.has_phases or traits.has_thrust or launcher.spec.barrel):
        return led(offset, velocity, traits.speed, traits.lead)  # it flies straight and evenly
    drift = scaled(mount_velocity(launcher), traits.spec.launch.inherit)
    way = ballistics.way_to_meet(core, traits, offset, velocity, drift, launcher.spec.barrel)
    return add_scaled(offset, subtract(way, offset), traits.lead)
