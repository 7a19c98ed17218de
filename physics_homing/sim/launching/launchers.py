"""Adds and removes launchers, and decides when each fires."""

import pymunk

from ..._vec import TINY, Vec
from ...specs.launcher import LauncherSpec
from .. import reconcile
from ..core import Core
from ..state.launcher import LauncherState
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from ..targets import sprite_changes
from . import aiming, magazines, salvos, sighting


def add_launcher(
    core: Core, spec: LauncherSpec, mount: pymunk.Body | None, place: Vec, angle: float
) -> LauncherState:
    core.launchers_made += 1
    traits = core.traits_for(spec.missile)
    launcher = LauncherState(core.launchers_made, spec, traits, mount, place, angle)
    launcher.carrier, launcher.handle = core.target_of(mount), core.make_handle(core, launcher)
    core.launchers[launcher.number] = launcher
    magazines.refit(core, launcher)
    return launcher


def remove(core: Core, launcher: LauncherState) -> None:
    if not launcher.removed:
        launcher.removed = True
        launcher.aim = launcher.target = launcher.sighted = launcher.locking = None
        launcher.painted = ()
        del core.launchers[launcher.number]


def is_ready(core: Core, launcher: LauncherState) -> bool:
    return not launcher.removed and _is_loaded(core, launcher) and _is_manned(core, launcher)


def update(core: Core, dt: float) -> None:
    """All of them turn before any fires, so none aims at a missile that is fired in this step."""
    manned = [each for each in list(core.launchers.values()) if _check_mount(core, each)]
    for launcher in manned:
        sighting.choose(core, launcher)
        aiming.turn(core, launcher, dt)
        sighting.update_lock(core, launcher)
    triggers = [_is_automatic_and_due(core, each) and _has_a_shot(core, each) for each in manned]
    for launcher, is_pulled in zip(manned, triggers):  # noqa: B905
        try:
            if launcher.salvo and not launcher.removed:
                salvos.release(core, launcher)
            if is_pulled and not launcher.removed:
                _fire_all_that_is_due(core, launcher)
        except ValueError as error:
            core.outbox.errors.append(error)


def finish_reloads(core: Core) -> None:
    for launcher in core.launchers.values():
        magazines.finish_reload(core, launcher)


def pull_trigger(
    core: Core, launcher: LauncherState, targets: list[Lockable]
) -> list[MissileState]:
    spec = launcher.spec
    if spec.turn_rate is None or spec.barrel or targets or launcher.target is not None:
        sprite_changes.look_between_steps(core)
        reconcile.look_between_steps(core)
    if spec.turn_rate is None:
        sighting.choose(core, launcher)
        aiming.turn(core, launcher, 0.0)
    salvos.start(core, launcher, core.time)
    launcher.painted = tuple(targets)
    return salvos.release(core, launcher)


def _fire_all_that_is_due(core: Core, launcher: LauncherState) -> None:
    """Each salvo counts from when it was due, or the rate of fire would depend on the step."""
    has_cooldown = launcher.spec.cooldown > 0
    while _is_loaded(core, launcher):
        was_due_before = core.is_due(launcher.ready_at + core.last_step)
        is_in_stream = not was_due_before and (has_cooldown or launcher.wait > 0)
        salvos.start(core, launcher, launcher.ready_at if is_in_stream else core.time)
        salvos.release(core, launcher)
        if not has_cooldown:
            break


def _is_automatic_and_due(core: Core, launcher: LauncherState) -> bool:
    return launcher.spec.automatic and launcher.ammo != 0 and core.is_due(launcher.ready_at)


def _is_loaded(core: Core, launcher: LauncherState) -> bool:
    has_missiles = magazines.available(launcher, 1) > 0
    return has_missiles and not launcher.salvo and core.is_due(launcher.ready_at)


def carrier_of(core: Core, launcher: LauncherState) -> TargetState | None:
    """The target that it is mounted on: a body, or one part of a body."""
    known = launcher.carrier
    return core.target_of(launcher.mount if known is None or known.part is None else known.part)


def _is_manned(core: Core, launcher: LauncherState) -> bool:
    if launcher.mount is None:
        return True
    carrier = carrier_of(core, launcher)
    if carrier is not None:
        return carrier.alive
    is_wreck = launcher.carrier is not None and launcher.carrier.health == 0
    return not is_wreck and launcher.mount.space is core.space


def _check_mount(core: Core, launcher: LauncherState) -> bool:
    """Whether it is manned. It is removed if its mount has left the Space for good."""
    if launcher.mount is None:
        return True
    carrier = carrier_of(core, launcher)
    if carrier is not None:  # remembered, since the world forgets a target that dies for good
        launcher.carrier = carrier
    if _is_manned(core, launcher):
        return True
    launcher.salvo, launcher.painted, launcher.locking = (), (), None
    if carrier is None and launcher.mount.space is not core.space:
        remove(core, launcher)
    return False


def _has_a_shot(core: Core, launcher: LauncherState) -> bool:
    tolerance = launcher.spec.aim_tolerance
    if tolerance is not None and launcher.aim_error > tolerance + TINY:
        return False
    if launcher.spec.lock_time:
        return sighting.lock_progress(core, launcher) == 1
    if launcher.target is not None:
        return launcher.target.can_be_followed()
    if launcher.sighted is None:
        return False
    traits = launcher.traits
    is_own_pick = launcher.sighted is not launcher.aim
    if not traits.picks_targets or (is_own_pick and not traits.has_limits and traits.score is None):
        return True
    return sighting.pick_from_muzzle(core, launcher) is not None
