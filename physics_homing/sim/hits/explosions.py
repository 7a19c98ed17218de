"""Ends a flight with an explosion, and releases the children of a split."""

import pymunk

from ..._vec import Vec, add_scaled, angle_of
from ...specs.missile import Split
from .. import firing
from ..core import Core
from ..state.contact import Pose
from ..state.missile import Burst, MissileState


def explode(
    world: Core,
    missile: MissileState,
    pose: Pose,
    point: Vec,
    when: float,
    normal: Vec | None = None,
    struck: pymunk.Shape | None = None,
) -> Burst | None:
    """Returns its blast, for the caller to land. `struck` is the target's shape that it hit."""
    spec = missile.tuning.spec
    burst = None if spec.blast is None else Burst(missile, point, pose[0], when)
    world.emit("Explosion", pymunk.Vec2d(*point), missile.tuning.explosion_radius, missile.handle)
    firing.retire(world, missile, pose)
    if spec.split is not None:
        for child in _split(world, missile, spec.split, pose, normal):
            if struck is not None:  # a moving target would run into them at once
                child.passing = (*child.passing, struck)
    return burst


def detonate(world: Core, missile: MissileState) -> None:
    """Explode a missile where it is. Its blast lands when a step next resolves its hits."""
    if world.sweep is not None:
        world.sweep.interrupt(missile)
    pose = firing.pose_of(missile)
    burst = explode(world, missile, pose, world.arena.inside(pose[0]), 0.0)
    if burst is not None:
        world.bursts.append(burst)


def _split(
    world: Core, parent: MissileState, split: Split, pose: Pose, normal: Vec | None
) -> list[MissileState]:
    position, middle, _ = pose
    if normal is not None:
        room = max(split.missile.radius * 1.01 - parent.tuning.radius, 0.0)
        position, middle = add_scaled(position, normal, room), angle_of(normal)
    offsets = firing.fan_angles(split.fan, split.count, split.count)
    salvo = firing.Salvo(world.tuning_for(split.missile), parent.owner)
    salvo.team, salvo.ignored = parent.team, parent.ignored
    salvo.data, salvo.launcher = parent.handle.data, parent.launcher
    try:
        return firing.fire(world, [(position, middle + offset) for offset in offsets], salvo)
    except ValueError as error:
        world.outbox.errors.append(error)
        return []
