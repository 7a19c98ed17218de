"""Puts missiles into the world, changes their course, and takes them out."""

from math import tau
from typing import Any

import pymunk

from ... import _checks as checks
from ..._checks import MOST_MISSILES
from ..._vec import ZERO, Vec, add, from_angle, rotated, scaled
from ..awareness import locks
from ..awareness.teams import is_hostile
from ..core import Core
from ..physics import target_bodies
from ..physics.handlers import contacts
from ..physics.raw import properties
from ..physics.scenery import EVERYTHING, is_level
from ..state.contact import Pose
from ..state.launcher import LauncherState
from ..state.missile import Ignored, MissileEnd, MissileState
from ..state.target import Lockable, TargetState, Team
from ..state.traits import Traits
from ..targets import lives
from . import pushes

Shot = tuple[Vec, float]  # a position and an angle


class Salvo:
    """What missiles that are fired together share."""

    def __init__(self, traits: Traits, owner: pymunk.Body | None, team: Team) -> None:
        self.traits = traits
        self.owner = owner
        self.team = team
        self.lock: Lockable | None = None
        self.ignored: Ignored = ()
        self.data: Any = None
        self.launcher: LauncherState | None = None


def check_room(core: Core, count: int) -> None:
    if len(core.missiles) + count > MOST_MISSILES:
        raise ValueError(
            f"A world holds at most {MOST_MISSILES:,} missiles, and {count:,} more "
            "would pass that: fire fewer, or shorten their lifetime."
        )


def fan_angles(fan: float, places: int, count: int) -> list[float]:
    """`count` angles round zero, as far apart as `places` missiles that span `fan`."""
    # In a full circle the first and the last missile would share one line.
    gap = fan / (places if fan >= tau - 1e-9 else max(places - 1, 1))
    return [gap * (n - (count - 1) / 2) for n in range(count)]


def fire(core: Core, shots: list[Shot], salvo: Salvo) -> list[MissileState]:
    check_room(core, len(shots))
    inherit, drift = salvo.traits.spec.launch.inherit, ZERO
    if inherit and salvo.owner is not None:
        drift = scaled(checks.pair_in("owner.velocity", salvo.owner, "velocity"), inherit)
    core.note_team(salvo.team)
    return [_fire_one(core, position, angle, drift, salvo) for position, angle in shots]


def _fire_one(core: Core, position: Vec, angle: float, drift: Vec, salvo: Salvo) -> MissileState:
    traits, spec, random = salvo.traits, salvo.traits.spec, core.random["launch"]
    if salvo.launcher is not None and salvo.launcher.random is not None:
        random = salvo.launcher.random
    body = core.missile_bodies.clean_body(traits)
    missile = MissileState(core.missiles_made, traits, body, core.time)
    core.missiles[missile.serial] = missile
    core.missiles_made += 1
    missile.join(salvo.team, salvo.owner)
    missile.drift, missile.ignored, missile.launcher = drift, salvo.ignored, salvo.launcher
    missile.handle = core.make_handle(core, missile)
    missile.handle.data = salvo.data
    spread = spec.launch.spread
    if spread:
        missile.jitter = random.uniform(-spread, spread)
    if spec.weave is not None:
        missile.weave_phase = random.uniform(0, tau)
    if spec.launch.speed_spread:
        missile.speed_share = 1 + random.uniform(-1, 1) * spec.launch.speed_spread
        missile.current_speed = missile.start_speed = traits.launch_speed * missile.speed_share
    position, angle = core.arena.inside(position), angle + missile.jitter
    missile.home = position
    core.missile_bodies.launch(missile, (position, angle, missile.driven_velocity(angle)))
    if is_level(core.space, salvo.owner):
        missile.passing = _turret_shapes(core, missile, position)
    if spec.health is not None:
        lives.add_shootable(core, missile)
    core.emit("Fired", missile.handle)
    if salvo.lock is not None:
        locks.give(core, missile, salvo.lock)
    return missile


def _turret_shapes(core: Core, missile: MissileState, muzzle: Vec) -> tuple[pymunk.Shape, ...]:
    found = core.space.point_query(muzzle, missile.traits.radius, EVERYTHING)
    shapes = [each.shape for each in found if each.shape.body is missile.owner]
    return tuple(sorted(shapes, key=lambda shape: shape.bb))


def pose_of(core: Core, missile: MissileState) -> Pose:
    """A flying missile's pose. The velocity holds no gravity that the drive will discard."""
    position, angle, velocity = contacts.pose_of(missile.body)
    if not missile.traits.has_thrust:
        velocity = add(missile.velocity_at(angle), pushes.waiting_push(core, missile))
    return position, angle, velocity


def retire(core: Core, missile: MissileState, pose: Pose | None = None) -> None:
    """End a flight, with no event."""
    target = None if missile.lock is None else missile.lock.handle
    age = core.time - missile.born
    missile.end = MissileEnd(pose_of(core, missile) if pose is None else pose, age, target)
    missile.lock = None
    del core.missiles[missile.serial]
    core.spent.append(missile)
    if missile.as_target is not None:
        lives.remove(core, missile.as_target)
    core.missile_bodies.retire(missile)


def retire_all(core: Core) -> None:
    while core.missiles:  # a `separate` handler may fire more
        retire(core, core.missiles[next(reversed(core.missiles))])


def forget_spent(core: Core) -> None:
    """A missile and its handle refer to each other. Once parted, they are freed at once."""
    for missile in core.spent:
        if missile.end is not None:
            missile.handle = None
    core.spent = []


def steer_to(core: Core, missile: MissileState, position: Vec | None, angle: float | None) -> None:
    """Move or turn a flying missile at once."""
    if core.sweep is not None:
        core.sweep.interrupt(missile)
    if not core.edits.must_wait():
        pushes.absorb(core, missile)
    old_position, old_angle, velocity = pose_of(core, missile)
    new_angle = old_angle if angle is None else angle
    turn = from_angle(new_angle - old_angle)
    missile.drift, missile.carried = rotated(missile.drift, turn), rotated(missile.carried, turn)
    missile.body.angle, missile.body.angular_velocity = new_angle, 0.0
    properties.set_velocity(missile.body, rotated(velocity, turn))
    will_coast = core.sweep is not None and core.sweep.is_before_physics() and missile.has_coasted
    missile.note_motion(rotated(velocity, turn), 0.0)
    missile.has_coasted = will_coast
    place = old_position if position is None else position
    target_bodies.move_to(missile.body, core.arena.inside(place))


def change_side(core: Core, missile: MissileState, team: Team, owner: pymunk.Body | None) -> None:
    """It drops a lock that is no longer hostile."""
    core.note_team(team)
    missile.join(team, owner)
    if missile.as_target is not None:
        core.bodies.changed[missile.body] = None
    lock = missile.lock
    body = None if lock is None else lock.body
    # A weak point is on its target's side.
    target = lock if isinstance(lock, TargetState) else core.target_of(body)
    is_friend = target is not None and not is_hostile(target, missile.side, owner)
    if is_friend or missile.is_going_home() or (body is not None and body is owner):
        locks.give(core, missile, None)
