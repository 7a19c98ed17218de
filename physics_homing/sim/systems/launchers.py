"""Launchers aim, cool down, count ammunition and time salvos."""

import cmath
import math
from typing import NamedTuple

import numpy as np
import pymunk

from ... import _checks as checks
from ...specs.launcher import LauncherSpec
from ...steering.aim import meeting_time
from ..geometry.arena import as_vec
from ..physics import internals
from ..physics.bridge import Bridge
from ..physics.links import LauncherLink, MissileLink
from ..state import features as f
from ..state.outbox import Outbox
from ..state.targets import NO_LOCK, POINT, TargetTable
from ..state.world_state import NO_AIM, Aim, LauncherState, State
from . import choice, firing, reconcile, seekers


class _Turret(NamedTuple):
    link: LauncherLink
    launcher: LauncherState
    position: complex
    mount_angle: float


def add(
    state: State,
    bridge: Bridge,
    spec: LauncherSpec,
    mount: pymunk.Body | None,
    place: complex,
    angle: float,
) -> LauncherLink:
    links, number = bridge.links, state.made.launchers + 1
    state.made.launchers = number
    carrier = links.target_of(mount)
    launcher = LauncherState(
        spec, links.key(mount), place, angle, spec.ammo, carrier.slot if carrier else NO_LOCK
    )
    state.launchers[number] = launcher.arm(spec)
    link = links.launchers[number] = LauncherLink(number, mount)
    link.handle = links.new_handle(link)
    return link


def any_lead(state: State) -> bool:
    return any(launcher.spec.missile.lead for launcher in state.launchers.values())


def pose_of(link: LauncherLink, launcher: LauncherState) -> tuple[complex, float]:
    """The pivot's position, and the mount's angle."""
    if link.mount is None:
        return launcher.place, 0.0
    position, angle, _, _ = internals.read_state(link.mount)
    return position + launcher.place * cmath.rect(1, angle), angle


def is_ready(state: State, bridge: Bridge, link: LauncherLink) -> bool:
    launcher = state.launchers[link.number]
    return _is_loaded(state, launcher) and _is_manned(state.targets, bridge, link, launcher)


def update(state: State, bridge: Bridge, outbox: Outbox, dt: float) -> None:
    links, turrets, time = bridge.links, [], state.clock.time
    for link in list(links.launchers.values()):
        launcher = state.launchers[link.number]
        if link.mount is not None:
            # Remembered, because the links forget a tracked body that has died for good.
            carrier = links.target_of(link.mount)
            launcher.carrier = carrier.slot if carrier else launcher.carrier
            if not _is_manned(state.targets, bridge, link, launcher):
                launcher.salvo = ()
                if carrier is None and link.mount.space is not bridge.space:
                    remove(state, bridge, link)
                continue
        turrets.append(_Turret(link, launcher, *pose_of(link, launcher)))
    _turn(state, bridge, outbox, turrets, dt)
    loaded = [t for t in turrets if t.launcher.spec.automatic and _is_loaded(state, t.launcher)]
    for turret in _with_a_shot(state, bridge, outbox, loaded):
        # Count from when it was due, or the rate of fire would depend on the step.
        ready_at = turret.launcher.ready_at
        _trigger(turret.launcher, ready_at if ready_at > time - dt else time)
    for turret in turrets:
        if turret.launcher.salvo and turret.link.end is None:
            try:
                _release(state, bridge, outbox, turret)
            except ValueError as error:
                outbox.errors.append(error)


def pull_trigger(
    state: State, bridge: Bridge, outbox: Outbox, link: LauncherLink
) -> list[MissileLink]:
    launcher = state.launchers[link.number]
    turret = _Turret(link, launcher, *pose_of(link, launcher))
    if launcher.spec.turn_rate is None or launcher.target[0] > POINT:
        reconcile.look_at_targets(state, bridge)
    if launcher.spec.turn_rate is None:
        _turn(state, bridge, outbox, [turret], 0)
    _trigger(launcher, state.clock.time)
    return _release(state, bridge, outbox, turret)


def remove(state: State, bridge: Bridge, link: LauncherLink) -> None:
    if link.end is None:
        link.end = state.launchers.pop(link.number)
        link.end.aim = link.end.target = link.end.sighted = NO_AIM
        del bridge.links.launchers[link.number]


def _is_loaded(state: State, launcher: LauncherState) -> bool:
    return launcher.ammo != 0 and not launcher.salvo and state.clock.is_due(launcher.ready_at)


def _is_manned(
    targets: TargetTable, bridge: Bridge, link: LauncherLink, launcher: LauncherState
) -> bool:
    if link.mount is None:
        return True
    if carrier := bridge.links.target_of(link.mount):
        return bool(targets.get("alive", carrier.slot))
    wrecked = launcher.carrier != NO_LOCK and targets.get("health", launcher.carrier) == 0
    return not wrecked and link.mount.space is bridge.space


def _can_be_seen(targets: TargetTable, aim: Aim) -> bool:
    slot = aim[0]
    if slot <= POINT:
        return slot == POINT
    get = targets.get
    return bool(get("present", slot) and not (get("hidden", slot) or get("removed", slot)))


def _pick(
    state: State, bridge: Bridge, outbox: Outbox, turrets: list[_Turret], *, from_muzzle: bool
) -> list[int]:
    """What each turret's missile would lock on. From the pivot it looks all round."""
    if not (turrets and len(state.targets.group("prey"))):
        return [NO_LOCK] * len(turrets)
    shots = []
    for _, launcher, position, mount_angle in turrets:
        spec, angle = launcher.spec, launcher.angle + mount_angle
        if from_muzzle:
            position += cmath.rect(spec.barrel, angle)
        team = state.teams.get(spec.missile.team, -1)
        shots.append(
            seekers.Supposed(position, angle, team, launcher.mount, launcher.limits, spec.missile)
        )
    batch = seekers.of_supposed(state, bridge, shots, f.SPREAD | (0 if from_muzzle else f.CONE))
    slots: list[int] = choice.choose(state, bridge, outbox, batch, np.arange(len(shots))).tolist()
    return slots


def _turn(state: State, bridge: Bridge, outbox: Outbox, turrets: list[_Turret], dt: float) -> None:
    targets, searching = state.targets, []
    for turret in turrets:
        launcher = turret.launcher
        if launcher.aim[0] and _can_be_seen(targets, launcher.aim):
            launcher.sighted = launcher.aim
        elif launcher.target[0] and _can_be_seen(targets, launcher.target):
            launcher.sighted = launcher.target
        else:
            searching.append(turret)
    for turret, slot in zip(
        searching, _pick(state, bridge, outbox, searching, from_muzzle=False), strict=True
    ):
        turret.launcher.sighted = slot, 0j
    for _, launcher, position, mount_angle in turrets:
        (slot, point), spec = launcher.sighted, launcher.spec
        if slot == NO_LOCK or spec.turn_rate == 0:
            continue
        offset = bridge.arena.between(
            position, point if slot == POINT else targets.get("position", slot)
        )
        if spec.missile.lead:
            velocity = targets.get("velocity", slot) or targets.get("estimate", slot)
            offset += (
                velocity * spec.missile.lead * meeting_time(offset, velocity, spec.missile.speed)
            )
        error = cmath.phase(offset * cmath.rect(1, -launcher.angle - mount_angle)) if offset else 0
        most = math.pi if spec.turn_rate is None else spec.turn_rate * dt
        launcher.angle += min(max(error, -most), most)


def _with_a_shot(
    state: State, bridge: Bridge, outbox: Outbox, turrets: list[_Turret]
) -> list[_Turret]:
    sure, unsure = list[_Turret](), list[_Turret]()
    for turret in turrets:
        launcher = turret.launcher
        if launcher.target[0]:
            sure += [turret] * _can_be_seen(state.targets, launcher.target)
        elif launcher.sighted[0]:
            picked = launcher.sighted != launcher.aim and not int(launcher.limits[0]) & (
                f.LIMITED | f.SCORED
            )
            (sure if picked or launcher.spec.missile.targeting == "none" else unsure).append(turret)
    picks = _pick(state, bridge, outbox, unsure, from_muzzle=True)
    return sure + [turret for turret, slot in zip(unsure, picks, strict=True) if slot]


def _trigger(launcher: LauncherState, time: float) -> None:
    spec = launcher.spec
    count = spec.salvo if launcher.ammo is None else min(spec.salvo, launcher.ammo)
    gap = spec.fan / max(spec.salvo - 1, 1)
    launcher.salvo = tuple(
        (time + n * spec.interval, gap * (n - (count - 1) / 2)) for n in range(count)
    )
    launcher.ready_at = time + spec.cooldown


def _release(state: State, bridge: Bridge, outbox: Outbox, turret: _Turret) -> list[MissileLink]:
    link, launcher, position, mount_angle = turret
    barrel, spec = launcher.angle + mount_angle, launcher.spec
    angles = [barrel + angle for time, angle in launcher.salvo if state.clock.is_due(time)]
    launcher.salvo = launcher.salvo[len(angles) :]
    muzzles = [position + cmath.rect(spec.barrel, angle) for angle in angles[: launcher.ammo]]
    if not muzzles:
        return []
    shots = [
        (checks.point("the muzzle", as_vec(m)), a) for m, a in zip(muzzles, angles, strict=False)
    ]
    target = launcher.target if _can_be_seen(state.targets, launcher.target) else NO_AIM
    order = firing.Order(spec.missile, spec.missile.team, target, link.mount, launcher=link)
    fired = firing.fire(state, bridge, outbox, shots, order)
    if launcher.ammo is not None:
        launcher.ammo -= len(fired)
    return fired
