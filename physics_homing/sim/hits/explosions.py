"""Ends a flight with an explosion, and releases the children of a split."""

import pymunk

from ..._vec import Vec, add_scaled, angle_of
from ...specs.missile import Split
from ..core import Core
from ..missiles import firing
from ..state.contact import Pose
from ..state.missile import Burst, MissileState


def explode(
    core: Core,
    missile: MissileState,
    pose: Pose,
    point: Vec,
    when: float,
    normal: Vec | None = None,
    struck: pymunk.Shape | None = None,
) -> Burst | None:
    """Returns its blast, for the caller to land. `struck` is the target's shape that it hit."""
    spec = missile.traits.spec
    burst = None if spec.blast is None else Burst(missile, point, pose[0], when)
    core.emit("Explosion", pymunk.Vec2d(*point), missile.traits.explosion_radius, missile.handle)
    firing.retire(core, missile, pose)
    if spec.split is not None:
        for child in _split(core, missile, spec.split, pose, normal):
            if struck is not None:  # a moving target would run into them at once
                child.passing = (*child.passing, struck)
    return burst


def detonate(core: Core, missile: MissileState) -> None:
    """Explode a missile where it is. Its blast lands when a step next resolves its hits."""
    if core.sweep is not None:
        core.sweep.interrupt(missile)
    pose = firing.pose_of(core, missile)
    burst = explode(core, missile, pose, core.arena.inside(pose[0]), 0.0)
    if burst is not None:
        core.bursts.append(burst)


def _split(
    core: Core, parent: MissileState, split: Split, pose: Pose, normal: Vec | None
) -> list[MissileState]:
    position, middle, _ = pose
    if normal is not None:
        room = max(split.missile.radius * 1.01 - parent.traits.radius, 0.0)
        position, middle = add_scaled(position, normal, room), angle_of(normal)
    offsets = firing.fan_angles(split.fan, split.count, split.count)
    salvo = firing.Salvo(core.traits_for(split.missile), parent.owner, parent.team)
    salvo.ignored = parent.ignored
    salvo.data, salvo.launcher = parent.handle.data, parent.launcher
    try:
        return firing.fire(core, [(position, middle + offset) for offset in offsets], salvo)
    except ValueError as error:
        core.outbox.errors.append(error)
        return []
