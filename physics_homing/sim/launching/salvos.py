"""Times the missiles of a launcher's salvo, and fires each when it is due."""

from math import inf
from typing import Final

from ... import _checks as checks
from ..._vec import Vec, add_scaled, from_angle, subtract
from ..awareness import locks
from ..core import Core
from ..missiles import firing
from ..state.launcher import LauncherState
from ..state.missile import MissileState
from ..state.target import Lockable, TargetState
from . import barrel, magazines, sighting
from .aiming import mount_velocity, pose_of, team_of
from .sighting import if_seen

_SHORTEST_COOLDOWN: Final = 0.001  # s, unless it is 0
_ON_TIME: Final = 1e-7  # s; a shot that is less late than this is late only by rounding


def start(core: Core, launcher: LauncherState, time: float) -> None:
    spec = launcher.spec
    angles = firing.fan_angles(spec.fan, spec.salvo, magazines.available(launcher, spec.salvo))
    launcher.salvo = tuple([(time + n * spec.interval, each) for n, each in enumerate(angles)])
    cooldown = max(spec.cooldown, _SHORTEST_COOLDOWN) if spec.cooldown else 0.0
    magazines.wait_until(launcher, time, max(time + cooldown, launcher.salvo[-1][0]))
    launcher.is_blind = spec.lock_time > 0 and sighting.lock_progress(core, launcher) < 1
    launcher.salvos_fired, launcher.keeps_until = launcher.salvos_fired + 1, -inf


def release(core: Core, launcher: LauncherState) -> list[MissileState]:
    """Fire the missiles of its salvo whose time has come."""
    pivot, middle = pose_of(launcher)
    due = [each for each in launcher.salvo if core.is_due(each[0])]
    launcher.salvo = launcher.salvo[len(due) :]
    del due[magazines.available(launcher, len(due)) :]
    if not due:
        return []
    shots: list[firing.Shot] = []
    for _, angle in due:
        muzzle = add_scaled(pivot, from_angle(middle + angle), launcher.spec.barrel)
        shots.append((checks.pair("the muzzle", muzzle), middle + angle))
    salvo_targets, count = launcher.salvo_targets, len(shots)
    turn = count % max(len(salvo_targets), 1)
    launcher.salvo_targets = salvo_targets[turn:] + salvo_targets[:turn] if launcher.salvo else ()
    firing.check_room(core, count)
    salvo, fired = firing.Salvo(launcher.traits, launcher.mount, team_of(core, launcher)), []
    salvo.launcher = launcher
    for number, shot in enumerate(shots):
        own = salvo_targets[number % len(salvo_targets)] if salvo_targets else None
        salvo.lock = None if launcher.is_blind else if_seen(own) or if_seen(launcher.target)
        missile = firing.fire(core, [shot], salvo)[0]
        missile.home, missile.is_blind = core.arena.inside(pivot), launcher.is_blind
        place = _catch_up(core, launcher, missile, shot[0], due[number][0])
        if place != pivot:
            barrel.move_out(core, missile, pivot, place)
        fired.append(missile)
    if not launcher.is_blind:
        _hand_over_pick(core, launcher, fired)
    magazines.spend(core, launcher, count, due[-1][0])
    return fired


def _catch_up(
    core: Core, launcher: LauncherState, missile: MissileState, muzzle: Vec, due: float
) -> Vec:
    """A shot that was due between two steps starts where it would be by now."""
    late = min(core.time - due, core.last_step)
    if late < _ON_TIME:
        return muzzle
    return add_scaled(muzzle, subtract(missile.velocity, mount_velocity(launcher)), late)


def _hand_over_pick(core: Core, launcher: LauncherState, fired: list[MissileState]) -> None:
    """Left alone, a missile might turn from the target that its launcher has aimed or locked at."""
    spec, traits = launcher.spec, launcher.traits
    own: Lockable | None = None if launcher.sighted is launcher.aim else launcher.sighted
    pick = if_seen(launcher.locking or own)
    may_differ = (
        spec.arc is not None
        or spec.lock_time > 0
        or sighting.keeps_targets(launcher)
        or sighting.spares_allies(launcher)
        or (traits.priority == "random" and spec.salvo == 1)
    )
    picks_one = traits.picks_targets and (not traits.spreads or sighting.spares_allies(launcher))
    if may_differ and picks_one and isinstance(pick, TargetState):
        locks.switch(core, [(missile, pick) for missile in fired if missile.lock is None])
