"""Decides whether an automatic launcher fires in this step."""

from math import pi

from ..._trig import atan2
from ..._vec import TINY, length
from ..core import Core
from ..geometry.arena import contains
from ..state.launcher import LauncherState
from ..targeting.choice import Chooser
from . import sighting
from .aiming import pose_of


def is_pulled(core: Core, launcher: LauncherState, chooser: Chooser) -> bool:
    if not (launcher.spec.automatic and launcher.ammo != 0 and core.is_due(launcher.ready_at)):
        return False
    if core.bounds is not None and not contains(core.bounds, pose_of(launcher)[0]):
        return False
    if launcher.is_blocked or launcher.aim_error > _aim_tolerance(core, launcher) + TINY:
        return False
    target, traits = launcher.target, launcher.traits
    if target is not None and sighting.has_ally_in_the_way(core, launcher, target):
        return False
    if launcher.spec.lock_time:
        return sighting.lock_progress(core, launcher) == 1
    if target is not None:
        return target.can_be_followed()
    if launcher.sighted is None:
        return False
    is_own_pick = launcher.sighted is not launcher.aim
    if not traits.picks_targets or (is_own_pick and not traits.has_limits and traits.score is None):
        return True
    return sighting.has_pick_from_muzzle(core, launcher, chooser)


def _aim_tolerance(core: Core, launcher: LauncherState) -> float:
    """By default a shot that cannot steer waits until it would strike the middle of its target."""
    spec, sighted = launcher.spec, launcher.sighted
    if spec.aim_tolerance is not None:
        return spec.aim_tolerance
    if sighted is None or not spec.turn_rate or _can_steer(launcher):
        return pi
    distance = length(core.arena.between(pose_of(launcher)[0], sighted.position))
    return atan2((sighted.solid_radius + launcher.traits.radius) / 2, distance)


def _can_steer(launcher: LauncherState) -> bool:
    """Whether any phase of its missile would turn towards a target."""
    spec = launcher.spec.missile
    while True:
        has_target = spec.targeting not in ("none", "owner") or launcher.target is not None
        can_turn = getattr(spec.steering, "turn_rate", 1) > 0 and spec.fuel != 0
        if (has_target and can_turn) or spec.then is None:
            return bool(has_target and can_turn)
        spec = spec.then.missile
