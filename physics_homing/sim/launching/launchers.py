"""Adds and removes launchers, and decides when each fires."""

from math import ceil
from typing import Final

import pymunk

from ..._vec import Vec
from ...specs.launcher import LauncherSpec
from .. import reconcile
from ..core import Core
from ..state.launcher import LauncherState
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from ..targeting.choice import Chooser
from . import aiming, magazines, salvos, sighting, trigger

_LONGEST_FRAME: Final = 0.1  # s; after a longer one, the shots that were missed are not made up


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
        launcher.salvo_targets = ()
        del core.launchers[launcher.number]


def is_ready(core: Core, launcher: LauncherState) -> bool:
    return not launcher.removed and _is_loaded(core, launcher) and _is_manned(core, launcher)


def update(core: Core, dt: float) -> None:
    """All of them turn before any fires, so none aims at a missile that is fired in this step."""
    if not core.launchers:
        return
    manned = [each for each in list(core.launchers.values()) if _check_mount(core, each)]
    chooser, triggers = Chooser(core), []
    for launcher in manned:
        sighting.choose(core, launcher, chooser)
        aiming.turn(core, launcher, dt)
        sighting.update_lock(core, launcher, chooser)
        triggers.append(trigger.is_pulled(core, launcher, chooser))
    for launcher, is_pulled in zip(manned, triggers):  # noqa: B905
        try:
            if launcher.salvo and not launcher.removed:
                salvos.release(core, launcher)
            if is_pulled and not launcher.removed:
                _fire_all_that_is_due(core, launcher, core.last_step, [])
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
        core.sprites.look()
        reconcile.look_between_steps(core)
    if spec.turn_rate is None:
        sighting.choose(core, launcher, Chooser(core))
        aiming.turn(core, launcher, 0.0)
    # A game that holds the trigger down calls this once in each frame.
    steps_a_frame = ceil(min(core.frame_times[2], _LONGEST_FRAME) / core.last_step) or 1
    return _fire_all_that_is_due(core, launcher, steps_a_frame * core.last_step, targets)


def _fire_all_that_is_due(
    core: Core, launcher: LauncherState, since_last_chance: float, targets: list[Lockable]
) -> list[MissileState]:
    """Each salvo counts from when it was due, or the rate of fire would depend on the step."""
    has_cooldown, fired = launcher.spec.cooldown > 0, []
    while _is_loaded(core, launcher):
        was_due_before = core.is_due(launcher.ready_at + since_last_chance)
        is_in_stream = not was_due_before and (has_cooldown or launcher.wait > 0)
        salvos.start(core, launcher, launcher.ready_at if is_in_stream else core.time)
        launcher.salvo_targets = tuple(targets)
        fired += salvos.release(core, launcher)
        if not has_cooldown:
            break
    return fired


def change_spec(core: Core, launcher: LauncherState, spec: LauncherSpec) -> None:
    """A new missile ends the salvo that is under way."""
    old, launcher.spec, launcher.traits = launcher.spec, spec, core.traits_for(spec.missile)
    if spec.missile != old.missile:
        launcher.end_salvo()
    magazines.swap(core, launcher, old)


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
    launcher.salvo, launcher.salvo_targets, launcher.locking = (), (), None
    if carrier is None and launcher.mount.space is not core.space:
        remove(core, launcher)
    return False
