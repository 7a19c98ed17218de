"""The four things that can follow a touch: pass, bounce, pierce and explode."""

from math import acos, copysign, sqrt
from typing import Final

import pymunk

from ..._vec import (
    ZERO,
    Vec,
    add,
    add_scaled,
    angle_of,
    cross,
    dot,
    from_angle,
    is_zero,
    length,
    mirrored,
    normalized,
    rotated,
    scaled,
    subtract,
    unrotated,
)
from ..awareness import locks
from ..geometry.trajectory import Trajectory
from ..physics import target_bodies
from ..physics.raw import properties
from ..state.contact import Pose
from ..state.missile import Burst
from . import blasts, damage, explosions
from .passages import Passage, Touch
from .placing import pose_for_handlers
from .solid import Collision, is_collision, is_resting
from .sweep import Sweep

_CLEARING: Final = 1.5  # a rebound leaves an oncoming wall at least this many times as fast as that


def carry_out(sweep: Sweep, passage: Passage, touch: Touch, outcome: str | None) -> None:
    """With no `outcome` from the game, the missile's spec decides."""
    missile, is_target = passage.missile, touch.obstacle.target is not None
    if outcome is None and not is_target and is_resting(sweep, passage, touch):
        outcome = "bounce"
    elif outcome is None and is_target and missile.pierces_left:
        missile.pierces_left, outcome = missile.pierces_left - 1, "pierce"
    elif outcome is None and not is_target and missile.bounces_left:
        missile.bounces_left, outcome = missile.bounces_left - 1, "bounce"
    if outcome == "pass":
        missile.passing = (*missile.passing, touch.obstacle.shape)
        return
    collision = None
    if is_collision(passage, touch):
        collision = Collision(sweep, passage, touch, pose_for_handlers(passage, touch, sweep.dt)[0])
    if not missile.is_flying():  # a `post_solve` handler has ended it
        return
    if outcome == "bounce":
        _bounce(sweep, passage, touch, collision)
    else:
        _strike(sweep, passage, touch, collision, outcome != "pierce")


def change_course(sweep: Sweep, passage: Passage, pose: Pose, spin: float = 0.0) -> None:
    """Fly straight from this pose for the rest of the step."""
    position, angle, velocity = pose
    body = passage.missile.body
    move, turn, since = scaled(velocity, sweep.dt), spin * sweep.dt, passage.since
    passage.path = Trajectory(add_scaled(position, move, -since), angle - turn * since, move, turn)
    body.angle, body.angular_velocity = passage.path.angle_at(1.0), spin
    properties.set_velocity(body, velocity)
    passage.missile.note_motion(velocity, spin)
    target_bodies.move_to(body, passage.path.position_at(1.0))


def _bounce(sweep: Sweep, passage: Passage, touch: Touch, collision: Collision | None) -> None:
    core, missile, shape = sweep.core, passage.missile, touch.obstacle.shape
    if collision is not None and collision.is_solved:
        _fly_on(sweep, passage, collision, collision.has_bounced)
    else:
        _mirror(sweep, passage, touch)
    passage.last_bounce = shape
    if collision is None or not collision.is_resting:
        point = pymunk.Vec2d(*core.arena.inside(touch.point))
        core.emit("Bounced", missile.handle, shape, point, pymunk.Vec2d(*touch.normal))
        blasts.report_push(core, touch.obstacle.target, collision.impulse if collision else ZERO)


def _fly_on(sweep: Sweep, passage: Passage, collision: Collision, turns_nose: bool) -> None:
    position, angle, velocity, spin = collision.fly_on(turns_nose)
    change_course(sweep, passage, (position, angle, velocity), spin)
    passage.rebound_path, missile = passage.path, passage.missile
    if not missile.traits.has_thrust:
        collision.latest, passage.gain = collision.velocity, ZERO
    properties.set_velocity(missile.body, collision.latest)
    missile.note_motion(collision.latest, spin)


def _mirror(sweep: Sweep, passage: Passage, touch: Touch) -> None:
    core, missile, normal = sweep.core, passage.missile, touch.normal
    _, angle, velocity = passage.pose_at(touch, sweep.dt)
    surface = dot(touch.moving.trajectory.move_at(touch.point, touch.when), normal) / sweep.dt
    is_closing = dot(velocity, normal) < 0
    if is_closing:
        heading = from_angle(angle)
        # A turning missile's nose is a little ahead of its course, so it may already point away.
        if dot(heading, normal) < 0:
            angle += angle_of(unrotated(mirrored(heading, normal), heading))
        velocity, missile.drift = mirrored(velocity, normal), mirrored(missile.drift, normal)
        missile.carried = mirrored(missile.carried, normal)
    leaving, speed = dot(velocity, normal), length(velocity)
    if leaving <= surface and 0 < _CLEARING * surface < speed:  # the wall would overtake it
        side = copysign(1.0, cross(normal, velocity))
        turn = side * acos(_CLEARING * surface / speed) - angle_of(unrotated(velocity, normal))
        angle, velocity = angle + turn, rotated(velocity, from_angle(turn))
    change_course(sweep, passage, (subtract(touch.centre, touch.obstacle.shift), angle, velocity))
    if (
        is_closing
        and missile.traits.has_thrust
        and core.is_due(missile.stage_began + missile.traits.fuel)
    ):
        fall = scaled(properties.gravity_of(core.space), sweep.dt * missile.rate * missile.rate)
        properties.set_velocity(missile.body, _after_fall(velocity, fall, normal, touch.when))


def _after_fall(velocity: Vec, fall: Vec, normal: Vec, when: float) -> Vec:
    """The next step's velocity for a shell that has bounced, with the energy that it had before.

    `fall` is what gravity adds in a step. pymunk moves and then accelerates, which conserves the
    energy of the velocity less half of that.
    """
    leaving, pull = dot(velocity, normal), dot(fall, normal)
    squared = (leaving + pull / 2) * (leaving + pull / 2) + 2 * pull * leaving * (1 - 2 * when)
    wanted = sqrt(max(squared, 0.0)) + pull / 2
    return add_scaled(add_scaled(velocity, fall, 1.0), normal, wanted - leaving - pull)


def _strike(
    sweep: Sweep, passage: Passage, touch: Touch, collision: Collision | None, explodes: bool
) -> None:
    core, missile, obstacle = sweep.core, passage.missile, touch.obstacle
    handle, target, point = missile.handle, obstacle.target, core.arena.inside(touch.point)
    struck = None if target is None else target.handle
    move = passage.path.move
    way = scaled(touch.normal, -1.0) if is_zero(move) else normalized(move)
    knock = scaled(way, missile.traits.spec.knockback)
    impulse = add(knock, ZERO if collision is None else collision.impulse)
    vectors = pymunk.Vec2d(*point), pymunk.Vec2d(*touch.normal), pymunk.Vec2d(*impulse)
    core.emit("Hit", handle, struck, obstacle.shape, *vectors)
    if collision is not None:
        blasts.report_push(core, target, collision.impulse)
    burst = _explode(sweep, passage, touch, collision) if explodes else None
    if not explodes and collision is not None and collision.has_bounced:
        _fly_on(sweep, passage, collision, False)
    if not explodes and target is not None:
        missile.struck = missile.struck or {}
        missile.struck[target.life] = sweep.began + touch.when * sweep.dt
        if locks.is_locked_on(missile, target):
            locks.give(core, missile, None)
    if missile.traits.spec.knockback:
        late = add_scaled(touch.point, touch.moving.trajectory.move, 1 - touch.when)
        blasts.push(core, obstacle.body, target, knock, late)
    if target is not None:
        damage.hurt(core, target, missile.traits.damage, handle, True)
    if burst is not None:
        blasts.land(sweep, burst)


def _explode(
    sweep: Sweep, passage: Passage, touch: Touch, collision: Collision | None
) -> Burst | None:
    core, missile, traits = sweep.core, passage.missile, passage.missile.traits
    _, angle, velocity = passage.pose_at(touch, sweep.dt)
    centre = core.arena.inside(touch.centre)
    velocity = velocity if traits.has_thrust else missile.velocity_at(angle)
    pose = centre, angle, velocity if collision is None else collision.velocity
    is_near_pass = traits.fuse > 0 and touch.gap > traits.radius + traits.fuse / 2
    point = centre if is_near_pass else core.arena.inside(touch.point)
    struck = None if touch.obstacle.target is None else touch.obstacle.shape
    return explosions.explode(core, missile, pose, point, touch.when, touch.normal, struck)
