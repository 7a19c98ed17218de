"""Adds targets, starts and ends their lives, and removes them."""

from math import inf, isfinite, tau

import pymunk

from ..._vec import Vec, add_scaled, from_angle, length, scaled
from ...specs.motion import Drift
from ...specs.target import FlareSpec, TargetSpec
from ..core import Core
from ..physics import internals, target_bodies
from ..physics.colliders import aim_point, outline_of
from ..physics.parts import link_sprite_body
from ..state.missile import MissileState
from ..state.target import FLARE, MISSILE, SHAPE, TARGET, Lockable, TargetState, Team
from ..targeting import locks
from . import sprite_bodies

MOST_TARGETS = 50_000


def check_room(world: Core, count: int = 1) -> None:
    """A missile with health counts as a missile, and not here."""
    if len(world.targets) - world.shootable_count + count > MOST_TARGETS:
        raise ValueError(
            f"A world holds at most {MOST_TARGETS:,} targets and flares, counting those that wait "
            "to respawn: remove some first."
        )


def target_spec(spec: TargetSpec | FlareSpec) -> TargetSpec:
    if isinstance(spec, FlareSpec):
        return TargetSpec(radius=spec.radius, health=inf, team=spec.team)
    return spec


def add(world: Core, position: Vec, velocity: Vec, spec: TargetSpec | FlareSpec) -> TargetState:
    """Make a target or a flare with a body of the library's."""
    check_room(world)
    as_target, is_flare = target_spec(spec), isinstance(spec, FlareSpec)
    body, shape = target_bodies.make_target(as_target, world.target_group, is_flare)
    body.position, body.velocity = world.arena.inside(position), velocity
    target = enrol(world, new_target(world, FLARE if is_flare else TARGET, as_target, body, shape))
    if isinstance(spec, FlareSpec):
        target.flare, target.due = spec, world.time + spec.lifetime
        target.salt = world.random["flares"].getrandbits(64)
    return target


def add_shootable(world: Core, missile: MissileState) -> None:
    """Make the target that lets a missile with health be shot down."""
    spec = missile.tuning.spec
    as_target = TargetSpec(radius=spec.radius, health=spec.health or 1, team=spec.team)
    target = missile.as_target = enrol(
        world, new_target(world, MISSILE, as_target, missile.body, None)
    )
    target.missile, target.velocity, target.present = missile.handle, missile.velocity, True
    missile.body_is_exposed = True  # by its Target
    world.shootable_count += 1
    missile.join(missile.team, missile.owner)


def refit_shootable(world: Core, missile: MissileState) -> None:
    """After a change of spec. A missile keeps the health that it has left, up to the new spec's."""
    target, spec = missile.as_target, missile.tuning.spec
    if target is None:
        if spec.health is not None:
            add_shootable(world, missile)
    elif spec.health is None:
        missile.as_target = None
        remove(world, target)
    else:
        target.spec = TargetSpec(radius=spec.radius, health=spec.health, team=spec.team)
        target.health, world.bodies.changed[missile.body] = min(target.health, spec.health), None


def new_target(
    world: Core, kind: str, spec: TargetSpec, body: pymunk.Body, shape: pymunk.Shape | None
) -> TargetState:
    """`shape` is given if the library made the body."""
    target = TargetState(kind, world.targets_made, spec, body, internals.position_of(body))
    target.shape, target.first_velocity, target.present = shape, internals.velocity_of(body), False
    target.handle = world.make_handle(world, target)
    return target


def gone_target(world: Core, kind: str, serial: int, spec: TargetSpec, place: Vec) -> TargetState:
    """Stands for a target that the world no longer holds."""
    body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    internals.set_position(body, place)
    target = new_target(world, kind, spec, body, None)
    target.serial, target.alive, target.removed, target.health = serial, False, True, 0.0
    return target


def enrol(world: Core, target: TargetState) -> TargetState:
    """Put a new target into the world."""
    world.targets_made += 1
    world.note_team(target.team)
    chased = world.lockables.get(target.key())
    if chased is not None:
        _replace(world, chased, target)
    world.targets[target.serial] = world.lockables[target.key()] = target
    begin_life(world, target)
    return target


def begin_life(world: Core, target: TargetState) -> None:
    body, motion = target.body, target.spec.motion
    world.lives_made += 1
    world.bodies.changed[target.key()] = None
    target.alive, target.life, target.life_began = True, world.lives_made, world.time
    target.health = target.full_health or target.spec.health
    target.was_killed = target.may_revive = False
    target.seen_in_step = target.observed_in_step = 0
    if target.kind == TARGET:
        world.living[target] = None
        _update_weak_points(world, target)
    if target.shape is not None:
        sprite_bodies.add_to_space(world, target)
    if target.followed:
        _refit_sprite(world, target)
    if isinstance(motion, Drift) and motion.speed is not None:
        body.velocity = scaled(from_angle(world.random["targets"].uniform(0, tau)), motion.speed)
    if motion is not None:
        target.waypoint, target.falling = 0, True
        target.drop_point = internals.position_of(body)
        target.drop_velocity = internals.velocity_of(body)


def end_life(world: Core, target: TargetState) -> None:
    target.last_position = aim_point_now(world, target)
    target.alive, world.has_broken_locks = False, True
    world.bodies.changed[target.key()] = None
    if target.kind == TARGET:
        del world.living[target]
        _update_weak_points(world, target)
    if target.shape is not None:
        world.edits.remove(target.body)
    if target.followed:
        _refit_sprite(world, target)


def lie_dead(world: Core, target: TargetState) -> None:
    """End a sprite's life with no event and no respawn. The game may bring it back."""
    target.due, target.health, target.may_revive = inf, 0.0, True
    end_life(world, target)


def _refit_sprite(world: Core, target: TargetState) -> None:
    link_sprite_body(target)
    for group in world.groups:
        group.refit(target.source)


def aim_point_now(world: Core, target: TargetState) -> Vec:
    """It is measured afresh, since no step may have looked at the target yet."""
    place = internals.position_of(target.body)
    if target.part is not None:
        place = internals.local_to_world(target.body, target.aim_offset)
    elif target.followed and world.edits.in_step and target.seen_in_step == world.steps + 1:
        place = add_scaled(place, target.estimate, world.last_step)  # where the sweep has taken it
    elif target.source is target.body:
        shapes = list(target.body.shapes)
        shapes = [shape for shape in shapes if shape.space is world.space] or shapes
        offset = aim_point(shapes, [outline_of(shape) for shape in shapes])[0]
        place = internals.local_to_world(target.body, offset)
    return world.arena.inside(place) if isfinite(length(place)) else target.last_position


def remove(world: Core, target: TargetState) -> None:
    """Take a target away for good."""
    if target.removed:
        return
    target.removed = True
    del world.targets[target.serial], world.lockables[target.key()]
    if target.kind == MISSILE:
        world.shootable_count -= 1
    if target.followed:
        world.repair_copy()
        del world.sources[id(target.source)]
        world.former.add(target.source, target.serial)
    world.bodies.changed[target.key()] = None
    if target.alive:
        end_life(world, target)


def set_team(world: Core, target: TargetState, team: Team) -> None:
    """The missiles of its new team choose again."""
    if team is not None and team != target.team:
        for missile in list(world.missiles.values()):
            if missile.team == team and locks.is_locked_on(missile, target):
                locks.give(world, missile, None)
    world.note_team(team)
    target.team = target.side = team
    world.bodies.changed[target.key()] = None


def set_hidden(world: Core, target: TargetState, hidden: bool) -> None:
    target.hidden, world.has_broken_locks = hidden, True
    world.bodies.changed[target.key()] = None
    _update_weak_points(world, target)


def _update_weak_points(world: Core, target: TargetState) -> None:
    for shape in target.body.shapes if world.chased and target.part is None else []:
        part = world.lockables.get(shape)
        if part is not None and part.kind == SHAPE:
            part.hidden = target.hidden or not target.alive


def _replace(world: Core, chased: Lockable, target: TargetState) -> None:
    """Whatever follows a plain body goes on to follow its target."""
    del world.chased[chased]
    for missile in world.missiles.values():
        if missile.lock is chased:
            missile.lock = target
    for launcher in world.launchers.values():
        launcher.aim = target if launcher.aim is chased else launcher.aim
        launcher.target = target if launcher.target is chased else launcher.target
        launcher.painted = tuple([target if t is chased else t for t in launcher.painted])
        launcher.sighted = target if launcher.sighted is chased else launcher.sighted
        launcher.locking = target if launcher.locking is chased else launcher.locking
