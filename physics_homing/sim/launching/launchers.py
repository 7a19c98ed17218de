"""Launchers cool down, count ammunition and time salvos."""

from math import tau

import pymunk

from ... import _checks as checks
from ..._vec import TINY, Vec, add_scaled, from_angle
from ...specs.launcher import LauncherSpec
from .. import firing, reconcile
from ..core import Core
from ..state.launcher import LauncherState
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from ..targeting import locks
from ..targets import following
from . import aiming, barrel
from .aiming import if_seen, pose_of


def add_launcher(
    world: Core, spec: LauncherSpec, mount: pymunk.Body | None, place: Vec, angle: float
) -> LauncherState:
    world.launchers_made += 1
    tuning = world.tuning_for(spec.missile)
    launcher = LauncherState(world.launchers_made, spec, tuning, mount, place, angle)
    launcher.carrier, launcher.handle = world.target_of(mount), world.make_handle(world, launcher)
    world.launchers[launcher.number] = launcher
    return launcher


def remove(world: Core, launcher: LauncherState) -> None:
    if not launcher.removed:
        launcher.removed = True
        launcher.aim = launcher.target = launcher.sighted = None
        launcher.painted = ()
        del world.launchers[launcher.number]


def is_ready(world: Core, launcher: LauncherState) -> bool:
    return not launcher.removed and _is_loaded(world, launcher) and _is_manned(world, launcher)


def update(world: Core, dt: float) -> None:
    """All of them turn before any fires, so none aims at a missile that is fired in this step."""
    manned = [each for each in list(world.launchers.values()) if _check_mount(world, each)]
    for launcher in manned:
        aiming.turn(world, launcher, dt)
    for launcher in manned:
        if launcher.spec.automatic and _is_loaded(world, launcher) and _has_a_shot(world, launcher):
            # Count from when it was due, or the rate of fire would depend on the step.
            is_on_time = launcher.ready_at > world.time - dt
            _start_salvo(launcher, launcher.ready_at if is_on_time else world.time)
    for launcher in manned:
        if launcher.salvo and not launcher.removed:
            try:
                _release(world, launcher)
            except ValueError as error:
                world.outbox.errors.append(error)


def pull_trigger(
    world: Core, launcher: LauncherState, targets: list[Lockable]
) -> list[MissileState]:
    spec = launcher.spec
    if spec.turn_rate is None or spec.barrel or targets or launcher.target is not None:
        following.look_between_steps(world)
        reconcile.look_between_steps(world)
    if spec.turn_rate is None:
        aiming.turn(world, launcher, 0.0)
    _start_salvo(launcher, world.time)
    launcher.painted = tuple(targets)
    return _release(world, launcher)


def _is_loaded(world: Core, launcher: LauncherState) -> bool:
    return launcher.ammo != 0 and not launcher.salvo and world.is_due(launcher.ready_at)


def carrier_of(world: Core, launcher: LauncherState) -> TargetState | None:
    """The target that it is mounted on: a body, or one part of a body."""
    known = launcher.carrier
    return world.target_of(launcher.mount if known is None or known.part is None else known.part)


def _is_manned(world: Core, launcher: LauncherState) -> bool:
    if launcher.mount is None:
        return True
    carrier = carrier_of(world, launcher)
    if carrier is not None:
        return carrier.alive
    is_wreck = launcher.carrier is not None and launcher.carrier.health == 0
    return not is_wreck and launcher.mount.space is world.space


def _check_mount(world: Core, launcher: LauncherState) -> bool:
    """Whether it is manned. It is removed if its mount has left the Space for good."""
    if launcher.mount is None:
        return True
    carrier = carrier_of(world, launcher)
    if carrier is not None:  # remembered, since the world forgets a target that dies for good
        launcher.carrier = carrier
    if _is_manned(world, launcher):
        return True
    launcher.salvo, launcher.painted = (), ()
    if carrier is None and launcher.mount.space is not world.space:
        remove(world, launcher)
    return False


def _has_a_shot(world: Core, launcher: LauncherState) -> bool:
    tolerance = launcher.spec.aim_tolerance
    if tolerance is not None and launcher.aim_error > tolerance + TINY:
        return False
    if launcher.target is not None:
        return launcher.target.can_be_followed()
    if launcher.sighted is None:
        return False
    tuning = launcher.tuning
    is_own_pick = launcher.sighted is not launcher.aim
    is_blind = not tuning.seeks or tuning.follows_owner
    if is_blind or (is_own_pick and not tuning.has_limits and tuning.score is None):
        return True
    pivot, angle = pose_of(launcher)
    muzzle = add_scaled(pivot, from_angle(angle), launcher.spec.barrel)
    return aiming.pick(world, launcher, muzzle, angle, True) is not None


def _start_salvo(launcher: LauncherState, time: float) -> None:
    spec = launcher.spec
    count = spec.salvo if launcher.ammo is None else min(spec.salvo, launcher.ammo)
    # In a full circle the first and the last missile would share one line.
    gap = spec.fan / (spec.salvo if spec.fan >= tau - 1e-9 else max(spec.salvo - 1, 1))
    shots = [(time + n * spec.interval, gap * (n - (count - 1) / 2)) for n in range(count)]
    launcher.salvo, launcher.ready_at = tuple(shots), time + spec.cooldown


def _release(world: Core, launcher: LauncherState) -> list[MissileState]:
    """Fire the missiles of its salvo whose time has come."""
    pivot, middle = pose_of(launcher)
    angles = [middle + angle for time, angle in launcher.salvo if world.is_due(time)]
    launcher.salvo = launcher.salvo[len(angles) :]
    shots: list[firing.Shot] = []
    for angle in angles if launcher.ammo is None else angles[: launcher.ammo]:
        muzzle = add_scaled(pivot, from_angle(angle), launcher.spec.barrel)
        shots.append((checks.pair("the muzzle", muzzle), angle))
    painted, count = launcher.painted, len(shots)
    turn = count % max(len(painted), 1)
    launcher.painted = painted[turn:] + painted[:turn] if launcher.salvo else ()
    firing.check_room(world, count)
    salvo, fired = firing.Salvo(launcher.tuning, launcher.mount), []
    salvo.launcher = launcher
    for number, shot in enumerate(shots):
        own = painted[number % len(painted)] if painted else None
        salvo.lock = if_seen(own) or if_seen(launcher.target)
        missile = firing.fire(world, [shot], salvo)[0]
        missile.home = world.arena.inside(pivot)
        if launcher.spec.barrel:
            barrel.pull_back(world, missile, pivot, shot[0])
        fired.append(missile)
    _hand_over_pick(world, launcher, fired)
    if launcher.ammo is not None:
        launcher.ammo -= count
    return fired


def _hand_over_pick(world: Core, launcher: LauncherState, fired: list[MissileState]) -> None:
    """A missile knows nothing of the arc, and would turn back for a nearer target outside it."""
    pick, tuning = launcher.sighted, launcher.tuning
    is_own_pick = isinstance(pick, TargetState) and pick is not launcher.aim
    picks_one = tuning.seeks and not (tuning.spreads or tuning.follows_owner)
    if launcher.spec.arc is not None and is_own_pick and picks_one and pick and if_seen(pick):
        locks.switch(world, [(missile, pick) for missile in fired if missile.lock is None])
