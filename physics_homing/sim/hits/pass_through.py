"""Whether a missile hits a shape, passes through it, or only tells the handlers of it."""

from typing import Final

import pymunk

from ..awareness.locks import is_locked_on
from ..awareness.teams import is_hostile
from ..core import Core
from ..physics import target_bodies
from ..physics.parts import MissileShape
from ..physics.raw import properties
from ..physics.scenery import is_level
from ..state.missile import MissileState
from ..state.target import MISSILE, TARGET, Lockable, TargetState

PASSES: Final = 0
HITS: Final = 1
ENTERS: Final = 2  # a trigger zone: a sensor of the game's, which only its handlers hear of


def living_target(lockable: Lockable | None) -> TargetState | None:
    """The target, if it was alive as this step began. A dead target's body is scenery."""
    return lockable if isinstance(lockable, TargetState) and lockable.present else None


def is_solid(shape: pymunk.Shape, body: pymunk.Body, target: TargetState | None) -> bool:
    """A target made of sensors alone has them for its hit box. Any other sensor stops nothing."""
    if target is not None and shape is target.stand_in:
        return True
    return not properties.is_sensor(shape) or (
        target is not None and (target.part is shape or all(each.sensor for each in body.shapes))
    )


def can_hit(
    core: Core,
    missile: MissileState,
    shape: pymunk.Shape,
    body: pymunk.Body,
    target: TargetState | None,
) -> int:
    if body is missile.body:
        return PASSES
    if body is missile.owner and not is_level(core.space, body):
        return PASSES
    if shape in missile.passing or shape in missile.ignored or body in missile.ignored:
        return PASSES
    if target is not None and not _can_hit_target(missile, target):
        return PASSES
    # Missiles share a group only so that pymunk does not pair their sensors.
    by_group = target is None or target.kind != MISSILE
    if not properties.may_collide(missile.traits.filter, shape, by_group):
        return PASSES
    if missile.body_is_exposed and target_bodies.are_jointed(core.space, missile.body, body):
        return PASSES
    if is_solid(shape, body, target) or (missile.lock is not None and missile.lock.handle is shape):
        return HITS
    return ENTERS if _is_new_zone(missile, shape) else PASSES


def _can_hit_target(missile: MissileState, target: TargetState) -> bool:
    if missile.has_struck(target):
        return False
    if target.flare is not None:
        return target.flare.detonates and is_locked_on(missile, target)
    owner = missile.owner if target.part is None else None  # a tile may share the level's body
    # Friendly fire spares missiles, or a salvo that has health would blow up at launch.
    return (
        is_hostile(target, missile.side, owner)
        or is_locked_on(missile, target)
        or (missile.traits.friendly_fire and target.kind == TARGET)
    )


def _is_new_zone(missile: MissileState, shape: pymunk.Shape) -> bool:
    sensor = missile.sensor
    if sensor is None or not missile.keeps_shape or isinstance(shape, MissileShape):
        return False
    contact = sensor.contacts.get(shape)
    if contact is None:
        return shape not in sensor.left
    return not (contact.is_old or contact.is_reached)
