"""The four things that can follow a touch: pass, bounce, pierce and explode."""

from math import sqrt

import pymunk

from ..._vec import (
    Vec,
    add_scaled,
    angle_of,
    dot,
    from_angle,
    is_zero,
    mirrored,
    normalized,
    scaled,
    subtract,
    unrotated,
)
from ..geometry.trajectory import Trajectory
from ..physics import target_bodies
from ..physics.raw import properties
from ..state.contact import Pose
from ..state.missile import Burst
from ..targeting import locks
from . import blasts, damage, explosions
from .passages import Passage, Touch
from .sweep import Sweep


def carry_out(sweep: Sweep, passage: Passage, touch: Touch, outcome: str | None) -> None:
    """With no `outcome` from the game, the missile's spec decides."""
    missile, is_target = passage.missile, touch.obstacle.target is not None
    if outcome is None and is_target and missile.pierces_left:
        missile.pierces_left, outcome = missile.pierces_left - 1, "pierce"
    elif outcome is None and not is_target and missile.bounces_left:
        missile.bounces_left, outcome = missile.bounces_left - 1, "bounce"
    if outcome == "pass":
        missile.passing = (*missile.passing, touch.obstacle.shape)
    elif outcome == "bounce":
        _bounce(sweep, passage, touch)
    else:
        _strike(sweep, passage, touch, outcome != "pierce")


def change_course(sweep: Sweep, passage: Passage, pose: Pose) -> None:
    """Fly straight from this pose for the rest of the step."""
    position, angle, velocity = pose
    body = passage.missile.body
    move = scaled(velocity, sweep.dt)
    passage.path = Trajectory(add_scaled(position, move, -passage.since), angle, move, 0.0)
    body.angle, body.angular_velocity = angle, 0.0
    properties.set_velocity(body, velocity)
    target_bodies.move_to(body, passage.path.position_at(1.0))


def _bounce(sweep: Sweep, passage: Passage, touch: Touch) -> None:
    core, missile, normal = sweep.core, passage.missile, touch.normal
    _, angle, velocity = passage.pose_at(touch, sweep.dt)
    is_closing = dot(velocity, normal) < 0
    if is_closing:
        heading = from_angle(angle)
        # A turning missile's nose is a little ahead of its course, so it may already point away.
        if dot(heading, normal) < 0:
            angle += angle_of(unrotated(mirrored(heading, normal), heading))
        velocity, missile.drift = mirrored(velocity, normal), mirrored(missile.drift, normal)
    change_course(sweep, passage, (subtract(touch.centre, touch.obstacle.shift), angle, velocity))
    if (
        is_closing
        and missile.traits.has_thrust
        and core.is_due(missile.stage_began + missile.traits.fuel)
    ):
        fall = scaled(properties.gravity_of(core.space), sweep.dt)
        properties.set_velocity(missile.body, _after_fall(velocity, fall, normal, touch.when))
    passage.last_bounce = touch.obstacle.shape
    point = pymunk.Vec2d(*core.arena.inside(touch.point))
    core.emit("Bounced", missile.handle, touch.obstacle.shape, point, pymunk.Vec2d(*normal))


def _after_fall(velocity: Vec, fall: Vec, normal: Vec, when: float) -> Vec:
    """The next step's velocity for a shell that has bounced, with the energy that it had before.

    `fall` is what gravity adds in a step. pymunk moves and then accelerates, which conserves the
    energy of the velocity less half of that.
    """
    leaving, pull = dot(velocity, normal), dot(fall, normal)
    squared = (leaving + pull / 2) * (leaving + pull / 2) + 2 * pull * leaving * (1 - 2 * when)
    wanted = sqrt(max(squared, 0.0)) + pull / 2
    return add_scaled(add_scaled(velocity, fall, 1.0), normal, wanted - leaving - pull)


def _strike(sweep: Sweep, passage: Passage, touch: Touch, explodes: bool) -> None:
    core, missile, obstacle = sweep.core, passage.missile, touch.obstacle
    handle, target, point = missile.handle, obstacle.target, core.arena.inside(touch.point)
    struck = None if target is None else target.handle
    core.emit(
        "Hit", handle, struck, obstacle.shape, pymunk.Vec2d(*point), pymunk.Vec2d(*touch.normal)
    )
    burst = _explode(sweep, passage, touch) if explodes else None
    if not explodes and target is not None:
        missile.struck = missile.struck or {}
        missile.struck[target.life] = sweep.began + touch.when * sweep.dt
        if locks.is_locked_on(missile, target):
            locks.give(core, missile, None)
    knockback = missile.traits.spec.knockback
    if knockback:
        move = passage.path.move
        way = scaled(touch.normal, -1.0) if is_zero(move) else normalized(move)
        late = add_scaled(touch.point, touch.moving.trajectory.move, 1 - touch.when)
        blasts.push(core, obstacle.body, target, scaled(way, knockback), late)
    if target is not None:
        damage.hurt(core, target, missile.traits.damage, handle, True)
    if burst is not None:
        blasts.land(sweep, burst)


def _explode(sweep: Sweep, passage: Passage, touch: Touch) -> Burst | None:
    core, missile, traits = sweep.core, passage.missile, passage.missile.traits
    _, angle, velocity = passage.pose_at(touch, sweep.dt)
    centre = core.arena.inside(touch.centre)
    pose = centre, angle, velocity if traits.has_thrust else missile.driven_velocity(angle)
    is_near_pass = traits.fuse > 0 and touch.gap > traits.radius + traits.fuse / 2
    point = centre if is_near_pass else core.arena.inside(touch.point)
    struck = None if touch.obstacle.target is None else touch.obstacle.shape
    return explosions.explode(core, missile, pose, point, touch.when, touch.normal, struck)
