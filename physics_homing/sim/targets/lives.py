"""Adds targets, starts and ends their lives, and removes them."""

from math import inf, isfinite, tau

import pymunk

from ..._vec import Vec, from_angle, length, scaled
from ...specs.motion import Drift
from ...specs.target import FlareSpec, TargetSpec
from ..awareness import locks
from ..core import Core
from ..physics import target_bodies
from ..physics.raw import properties
from ..physics.sweeping.colliders import aim_point, outline_of
from ..state.missile import MissileState
from ..state.target import FLARE, MISSILE, SHAPE, TARGET, Lockable, TargetState, Team

MOST_TARGETS = 50_000


def check_room(core: Core, count: int = 1) -> None:
    """A missile with health counts as a missile, and not here."""
    if len(core.targets) - core.shootable_count + count > MOST_TARGETS:
        raise ValueError(
            f"A world holds at most {MOST_TARGETS:,} targets and flares, counting those that wait "
            "to respawn: remove some first."
        )


def target_spec(spec: TargetSpec | FlareSpec) -> TargetSpec:
    if isinstance(spec, FlareSpec):
        return TargetSpec(radius=spec.radius, health=inf, team=spec.team)
    return spec


def add(core: Core, position: Vec, velocity: Vec, spec: TargetSpec | FlareSpec) -> TargetState:
    """Make a target or a flare with a body of the library's."""
    check_room(core)
    as_target, is_flare = target_spec(spec), isinstance(spec, FlareSpec)
    body, shape = target_bodies.make_target(as_target, core.target_group, is_flare)
    body.position, body.velocity = core.arena.inside(position), velocity
    target = enrol(core, new_target(core, FLARE if is_flare else TARGET, as_target, body, shape))
    if isinstance(spec, FlareSpec):
        target.flare, target.due = spec, core.time + spec.lifetime
        target.salt = core.random["flares"].getrandbits(64)
    return target


def add_shootable(core: Core, missile: MissileState) -> None:
    """Make the target that lets a missile with health be shot down."""
    spec = missile.traits.spec
    as_target = TargetSpec(radius=spec.radius, health=spec.health or 1, team=spec.team)
    target = missile.as_target = new_target(core, MISSILE, as_target, missile.body, None)
    enrol(core, target)
    target.missile, target.velocity, target.present = missile.handle, missile.velocity, True
    missile.body_is_exposed = True  # by its Target
    core.shootable_count += 1
    missile.join(missile.team, missile.owner)


def refit_shootable(core: Core, missile: MissileState) -> None:
    """After a change of spec. A missile keeps the health that it has left, up to the new spec's."""
    target, spec = missile.as_target, missile.traits.spec
    if target is None:
        if spec.health is not None:
            add_shootable(core, missile)
    elif spec.health is None:
        missile.as_target = None
        remove(core, target)
    else:
        target.spec = TargetSpec(radius=spec.radius, health=spec.health, team=spec.team)
        target.health, core.bodies.changed[missile.body] = min(target.health, spec.health), None


def new_target(
    core: Core, kind: str, spec: TargetSpec, body: pymunk.Body, shape: pymunk.Shape | None
) -> TargetState:
    """`shape` is given if the library made the body."""
    target = TargetState(kind, core.targets_made, spec, body, properties.position_of(body))
    target.shape, target.first_velocity, target.present = shape, properties.velocity_of(body), False
    target.handle = core.make_handle(core, target)
    return target


def gone_target(core: Core, kind: str, serial: int, spec: TargetSpec, place: Vec) -> TargetState:
    """Stands for a target that the world no longer holds."""
    body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    properties.set_position(body, place)
    target = new_target(core, kind, spec, body, None)
    target.serial, target.alive, target.removed, target.health = serial, False, True, 0.0
    return target


def enrol(core: Core, target: TargetState) -> TargetState:
    """Put a new target into the world."""
    core.targets_made += 1
    core.note_team(target.team)
    chased = core.lockables.get(target.key())
    if chased is not None:
        _replace(core, chased, target)
    core.targets[target.serial] = target
    core.add_lockable(target.key(), target)
    begin_life(core, target)
    return target


def begin_life(core: Core, target: TargetState) -> None:
    body, motion = target.body, target.spec.motion
    core.lives_made += 1
    core.bodies.changed[target.key()] = None
    target.alive, target.life, target.life_began = True, core.lives_made, core.time
    target.health = target.full_health or target.spec.health
    target.seen_in_step = target.observed_in_step = 0
    target.knock = 0.0, 0.0
    if target.kind == TARGET:
        core.living[target] = None
        _update_weak_points(core, target)
    if target.shape is not None:
        add_to_space(core, target)
    target.life_changed()
    if isinstance(motion, Drift) and motion.speed is not None:
        body.velocity = scaled(from_angle(core.random["targets"].uniform(0, tau)), motion.speed)
    if motion is not None:
        target.waypoint, target.falling = 0, True
        target.drop_point = properties.position_of(body)
        target.drop_velocity = properties.velocity_of(body)


def end_life(core: Core, target: TargetState) -> None:
    target.last_position = aim_point_now(core, target)
    target.alive, core.has_broken_locks = False, True
    core.bodies.changed[target.key()] = None
    if target.kind == TARGET:
        del core.living[target]
        _update_weak_points(core, target)
    if target.shape is not None:
        core.edits.remove(target.body)
    target.life_changed()


def add_to_space(core: Core, target: TargetState) -> None:
    if target.shape is not None:
        core.edits.add(target.body)
        core.edits.add(target.shape)


def aim_point_now(core: Core, target: TargetState) -> Vec:
    """It is measured afresh, since no step may have looked at the target yet."""
    place = target.place_at_death() or properties.position_of(target.body)
    if target.part is not None:
        place = properties.local_to_world(target.body, target.aim_offset)
    elif target.source is target.body:
        shapes = list(target.body.shapes)
        shapes = [shape for shape in shapes if shape.space is core.space] or shapes
        offset = aim_point(shapes, [outline_of(shape) for shape in shapes])[0]
        place = properties.local_to_world(target.body, offset)
    return core.arena.inside(place) if isfinite(length(place)) else target.last_position


def remove(core: Core, target: TargetState) -> None:
    """Take a target away for good."""
    if target.removed:
        return
    target.removed = True
    del core.targets[target.serial]
    core.remove_lockable(target.key())
    if target.kind == MISSILE:
        core.shootable_count -= 1
    target.on_removed()
    core.bodies.changed[target.key()] = None
    if target.alive:
        end_life(core, target)


def set_team(core: Core, target: TargetState, team: Team) -> None:
    """The missiles of its new team choose again."""
    if team is not None and team != target.team:
        for missile in list(core.missiles.values()):
            if missile.team == team and locks.is_locked_on(missile, target):
                locks.give(core, missile, None)
    core.note_team(team)
    target.team = target.side = team
    core.bodies.changed[target.key()] = None


def set_hidden(core: Core, target: TargetState, hidden: bool) -> None:
    target.hidden, core.has_broken_locks = hidden, True
    core.bodies.changed[target.key()] = None
    _update_weak_points(core, target)


def _update_weak_points(core: Core, target: TargetState) -> None:
    for shape in target.body.shapes if core.chased and target.part is None else []:
        part = core.lockables.get(shape)
        if part is not None and part.kind == SHAPE:
            part.hidden = target.hidden or not target.alive


def _replace(core: Core, chased: Lockable, target: TargetState) -> None:
    """Whatever follows a plain body goes on to follow its target."""
    del core.chased[chased], core.polled[chased]
    for missile in core.missiles.values():
        if missile.lock is chased:
            missile.lock = target
    for launcher in core.launchers.values():
        launcher.change_locks(lambda lock: target if lock is chased else lock)
