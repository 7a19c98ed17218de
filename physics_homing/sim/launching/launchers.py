"""Adds and removes launchers, and decides when each fires."""

import pymunk

from ..._vec import TINY, Vec
from ...specs.launcher import LauncherSpec
from .. import reconcile
from ..core import Core
from ..state.launcher import LauncherState
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from ..targets import following
from . import aiming, magazines, salvos, sighting


def add_launcher(
    world: Core, spec: LauncherSpec, mount: pymunk.Body | None, place: Vec, angle: float
) -> LauncherState:
    world.launchers_made += 1
    tuning = world.tuning_for(spec.missile)
    launcher = LauncherState(world.launchers_made, spec, tuning, mount, place, angle)
    launcher.carrier, launcher.handle = world.target_of(mount), world.make_handle(world, launcher)
    world.launchers[launcher.number] = launcher
    magazines.refit(world, launcher)
    return launcher


def remove(world: Core, launcher: LauncherState) -> None:
    if not launcher.removed:
        launcher.removed = True
        launcher.aim = launcher.target = launcher.sighted = launcher.locking = None
        launcher.painted = ()
        del world.launchers[launcher.number]


def is_ready(world: Core, launcher: LauncherState) -> bool:
    return not launcher.removed and _is_loaded(world, launcher) and _is_manned(world, launcher)


def update(world: Core, dt: float) -> None:
    """All of them turn before any fires, so none aims at a missile that is fired in this step."""
    manned = [each for each in list(world.launchers.values()) if _check_mount(world, each)]
    for launcher in manned:
        sighting.choose(world, launcher)
        aiming.turn(world, launcher, dt)
        sighting.update_lock(world, launcher)
    triggers = [_is_automatic_and_due(world, each) and _has_a_shot(world, each) for each in manned]
    for launcher, is_pulled in zip(manned, triggers):  # noqa: B905
        try:
            if launcher.salvo and not launcher.removed:
                salvos.release(world, launcher)
            if is_pulled and not launcher.removed:
                _fire_all_that_is_due(world, launcher)
        except ValueError as error:
            world.outbox.errors.append(error)


def finish_reloads(world: Core) -> None:
    for launcher in world.launchers.values():
        magazines.finish_reload(world, launcher)


def pull_trigger(
    world: Core, launcher: LauncherState, targets: list[Lockable]
) -> list[MissileState]:
    spec = launcher.spec
    if spec.turn_rate is None or spec.barrel or targets or launcher.target is not None:
        following.look_between_steps(world)
        reconcile.look_between_steps(world)
    if spec.turn_rate is None:
        sighting.choose(world, launcher)
        aiming.turn(world, launcher, 0.0)
    salvos.start(world, launcher, world.time)
    launcher.painted = tuple(targets)
    return salvos.release(world, launcher)


def _fire_all_that_is_due(world: Core, launcher: LauncherState) -> None:
    """Each salvo counts from when it was due, or the rate of fire would depend on the step."""
    has_cooldown = launcher.spec.cooldown > 0
    while _is_loaded(world, launcher):
        was_due_before = world.is_due(launcher.ready_at + world.last_step)
        is_in_stream = not was_due_before and (has_cooldown or launcher.wait > 0)
        salvos.start(world, launcher, launcher.ready_at if is_in_stream else world.time)
        salvos.release(world, launcher)
        if not has_cooldown:
            break


def _is_automatic_and_due(world: Core, launcher: LauncherState) -> bool:
    return launcher.spec.automatic and launcher.ammo != 0 and world.is_due(launcher.ready_at)


def _is_loaded(world: Core, launcher: LauncherState) -> bool:
    has_missiles = magazines.available(launcher, 1) > 0
    return has_missiles and not launcher.salvo and world.is_due(launcher.ready_at)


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
    launcher.salvo, launcher.painted, launcher.locking = (), (), None
    if carrier is None and launcher.mount.space is not world.space:
        remove(world, launcher)
    return False


def _has_a_shot(world: Core, launcher: LauncherState) -> bool:
    tolerance = launcher.spec.aim_tolerance
    if tolerance is not None and launcher.aim_error > tolerance + TINY:
        return False
    if launcher.spec.lock_time:
        return sighting.lock_progress(world, launcher) == 1
    if launcher.target is not None:
        return launcher.target.can_be_followed()
    if launcher.sighted is None:
        return False
    tuning = launcher.tuning
    is_own_pick = launcher.sighted is not launcher.aim
    is_blind = not tuning.seeks or tuning.follows_owner
    if is_blind or (is_own_pick and not tuning.has_limits and tuning.score is None):
        return True
    return sighting.pick_from_muzzle(world, launcher) is not None
