"""Launchers aim, cool down, count ammunition and time salvos."""

from math import pi

import pymunk

from .. import _checks as checks
from .._vec import Vec, add, add_scaled, angle_of, clamp, from_angle, is_zero, rotated, unrotated
from ..specs.launcher import LauncherSpec
from ..steering.aim import led
from . import firing, reconcile
from .core import Core
from .physics import internals
from .state.launcher import LauncherState
from .state.missile import MissileState
from .state.target import Lockable
from .targeting import choice
from .targeting.candidates import query_for_shot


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
        del world.launchers[launcher.number]


def pose_of(launcher: LauncherState) -> tuple[Vec, float]:
    """Where its pivot is, and where its barrel points."""
    if launcher.mount is None:
        return launcher.place, launcher.angle
    angle = internals.angle_of(launcher.mount)
    pivot = add(internals.position_of(launcher.mount), rotated(launcher.place, from_angle(angle)))
    return pivot, launcher.angle + angle


def is_ready(world: Core, launcher: LauncherState) -> bool:
    return not launcher.removed and _is_loaded(world, launcher) and _is_manned(world, launcher)


def update(world: Core, dt: float) -> None:
    """All of them turn before any fires, so none aims at a missile that is fired in this step."""
    manned = [each for each in list(world.launchers.values()) if _check_mount(world, each)]
    for launcher in manned:
        _turn(world, launcher, dt)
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


def pull_trigger(world: Core, launcher: LauncherState) -> list[MissileState]:
    if launcher.spec.turn_rate is None or launcher.target is not None:
        reconcile.look_between_steps(world)
    if launcher.spec.turn_rate is None:
        _turn(world, launcher, 0.0)
    _start_salvo(launcher, world.time)
    return _release(world, launcher)


def _is_loaded(world: Core, launcher: LauncherState) -> bool:
    return launcher.ammo != 0 and not launcher.salvo and world.is_due(launcher.ready_at)


def _is_manned(world: Core, launcher: LauncherState) -> bool:
    if launcher.mount is None:
        return True
    carrier = world.target_of(launcher.mount)
    if carrier is not None:
        return carrier.alive
    is_wreck = launcher.carrier is not None and launcher.carrier.health == 0
    return not is_wreck and launcher.mount.space is world.space


def _check_mount(world: Core, launcher: LauncherState) -> bool:
    """Whether it is manned. It is removed if its mount has left the Space for good."""
    if launcher.mount is None:
        return True
    carrier = world.target_of(launcher.mount)
    if carrier is not None:  # remembered, since the world forgets a target that dies for good
        launcher.carrier = carrier
    if _is_manned(world, launcher):
        return True
    launcher.salvo = ()
    if carrier is None and launcher.mount.space is not world.space:
        remove(world, launcher)
    return False


def _if_seen(thing: Lockable | None) -> Lockable | None:
    return thing if thing is not None and thing.can_be_followed() else None


def _pick(
    world: Core, launcher: LauncherState, position: Vec, angle: float, with_cones: bool
) -> Lockable | None:
    """What its missile would lock on from here. "spread" is taken as "nearest"."""
    query = query_for_shot(launcher.tuning, position, angle, launcher.mount, with_cones)
    if launcher.tuning.score is not None:
        return choice.best_scored(world, query)
    return choice.nearest(world, query)


def _turn(world: Core, launcher: LauncherState, dt: float) -> None:
    pivot, barrel = pose_of(launcher)
    sighted = _if_seen(launcher.aim) or _if_seen(launcher.target)
    sighted = launcher.sighted = sighted or _pick(world, launcher, pivot, barrel, False)
    turn_rate, tuning = launcher.spec.turn_rate, launcher.tuning
    if sighted is None or turn_rate == 0:
        return
    offset = world.arena.between(pivot, sighted.position)
    if tuning.lead:
        velocity = sighted.estimate if is_zero(sighted.velocity) else sighted.velocity
        offset = led(offset, velocity, tuning.speed, tuning.lead)
    most = pi if turn_rate is None else turn_rate * dt
    launcher.angle += clamp(angle_of(unrotated(offset, from_angle(barrel))), -most, most)


def _has_a_shot(world: Core, launcher: LauncherState) -> bool:
    if launcher.target is not None:
        return launcher.target.can_be_followed()
    if launcher.sighted is None:
        return False
    tuning = launcher.tuning
    is_own_pick = launcher.sighted is not launcher.aim
    if not tuning.seeks or (is_own_pick and not tuning.has_limits and tuning.score is None):
        return True
    pivot, barrel = pose_of(launcher)
    muzzle = add_scaled(pivot, from_angle(barrel), launcher.spec.barrel)
    return _pick(world, launcher, muzzle, barrel, True) is not None


def _start_salvo(launcher: LauncherState, time: float) -> None:
    spec = launcher.spec
    count = spec.salvo if launcher.ammo is None else min(spec.salvo, launcher.ammo)
    gap = spec.fan / max(spec.salvo - 1, 1)
    shots = [(time + n * spec.interval, gap * (n - (count - 1) / 2)) for n in range(count)]
    launcher.salvo, launcher.ready_at = tuple(shots), time + spec.cooldown


def _release(world: Core, launcher: LauncherState) -> list[MissileState]:
    """Fire the missiles of its salvo whose time has come."""
    pivot, barrel = pose_of(launcher)
    angles = [barrel + angle for time, angle in launcher.salvo if world.is_due(time)]
    launcher.salvo = launcher.salvo[len(angles) :]
    shots: list[firing.Shot] = []
    for angle in angles if launcher.ammo is None else angles[: launcher.ammo]:
        muzzle = add_scaled(pivot, from_angle(angle), launcher.spec.barrel)
        shots.append((checks.pair("the muzzle", muzzle), angle))
    if not shots:
        return []
    salvo = firing.Salvo(launcher.tuning, launcher.mount)
    salvo.lock, salvo.launcher = _if_seen(launcher.target), launcher
    fired = firing.fire(world, shots, salvo)
    if launcher.ammo is not None:
        launcher.ammo -= len(fired)
    return fired
