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
from ..geometry.motion import Motion
from ..physics import internals, target_bodies
from ..state.contact import Pose
from ..state.missile import Burst
from ..targeting import locks
from . import blasts, damage, explosions
from .flight import Flight, Touch
from .sweep import Sweep


def carry_out(sweep: Sweep, flight: Flight, touch: Touch, outcome: str | None) -> None:
    """With no `outcome` from the game, the missile's spec decides."""
    missile, is_target = flight.missile, touch.obstacle.target is not None
    if outcome is None and is_target and missile.pierces_left:
        missile.pierces_left, outcome = missile.pierces_left - 1, "pierce"
    elif outcome is None and not is_target and missile.bounces_left:
        missile.bounces_left, outcome = missile.bounces_left - 1, "bounce"
    if outcome == "pass":
        missile.passing = (*missile.passing, touch.obstacle.shape)
    elif outcome == "bounce":
        _bounce(sweep, flight, touch)
    else:
        _strike(sweep, flight, touch, outcome != "pierce")


def change_course(sweep: Sweep, flight: Flight, pose: Pose) -> None:
    """Fly straight from this pose for the rest of the step."""
    position, angle, velocity = pose
    body = flight.missile.body
    move = scaled(velocity, sweep.dt)
    flight.path = Motion(add_scaled(position, move, -flight.since), angle, move, 0.0)
    body.angle, body.angular_velocity = angle, 0.0
    internals.set_velocity(body, velocity)
    target_bodies.move_to(body, flight.path.position_at(1.0))


def _bounce(sweep: Sweep, flight: Flight, touch: Touch) -> None:
    world, missile, normal = sweep.world, flight.missile, touch.normal
    _, angle, velocity = flight.pose_at(touch, sweep.dt)
    is_closing = dot(velocity, normal) < 0
    if is_closing:
        heading = from_angle(angle)
        # A turning missile's nose is a little ahead of its course, so it may already point away.
        if dot(heading, normal) < 0:
            angle += angle_of(unrotated(mirrored(heading, normal), heading))
        velocity, missile.drift = mirrored(velocity, normal), mirrored(missile.drift, normal)
    change_course(sweep, flight, (subtract(touch.centre, touch.obstacle.shift), angle, velocity))
    if (
        is_closing
        and missile.tuning.has_thrust
        and world.is_due(missile.stage_began + missile.tuning.fuel)
    ):
        fall = scaled(internals.gravity_of(world.space), sweep.dt)
        internals.set_velocity(missile.body, _after_fall(velocity, fall, normal, touch.when))
    flight.last_bounce = touch.obstacle.shape
    point = pymunk.Vec2d(*world.arena.inside(touch.point))
    world.emit("Bounced", missile.handle, touch.obstacle.shape, point, pymunk.Vec2d(*normal))


def _after_fall(velocity: Vec, fall: Vec, normal: Vec, when: float) -> Vec:
    """The next step's velocity for a shell that has bounced, with the energy that it had before.

    `fall` is what gravity adds in a step. pymunk moves and then accelerates, which conserves the
    energy of the velocity less half of that.
    """
    leaving, pull = dot(velocity, normal), dot(fall, normal)
    squared = (leaving + pull / 2) * (leaving + pull / 2) + 2 * pull * leaving * (1 - 2 * when)
    wanted = sqrt(max(squared, 0.0)) + pull / 2
    return add_scaled(add_scaled(velocity, fall, 1.0), normal, wanted - leaving - pull)


def _strike(sweep: Sweep, flight: Flight, touch: Touch, explodes: bool) -> None:
    world, missile, obstacle = sweep.world, flight.missile, touch.obstacle
    handle, target, point = missile.handle, obstacle.target, world.arena.inside(touch.point)
    struck = None if target is None else target.handle
    world.emit(
        "Hit", handle, struck, obstacle.shape, pymunk.Vec2d(*point), pymunk.Vec2d(*touch.normal)
    )
    burst = _explode(sweep, flight, touch) if explodes else None
    if not explodes and target is not None:
        missile.struck = missile.struck or {}
        missile.struck[target.life] = sweep.began + touch.when * sweep.dt
        if locks.is_locked_on(missile, target):
            locks.give(world, missile, None)
    knockback = missile.tuning.spec.knockback
    if knockback:
        move = flight.path.move
        way = scaled(touch.normal, -1.0) if is_zero(move) else normalized(move)
        late = add_scaled(touch.point, touch.moving.motion.move, 1 - touch.when)
        blasts.push(world, obstacle.body, target, scaled(way, knockback), late)
    if target is not None:
        damage.hurt(world, target, missile.tuning.damage, handle, True)
    if burst is not None:
        blasts.land(sweep, burst)


def _explode(sweep: Sweep, flight: Flight, touch: Touch) -> Burst | None:
    world, missile, tuning = sweep.world, flight.missile, flight.missile.tuning
    _, angle, velocity = flight.pose_at(touch, sweep.dt)
    centre = world.arena.inside(touch.centre)
    pose = centre, angle, velocity if tuning.has_thrust else missile.driven_velocity(angle)
    is_near_pass = tuning.fuse > 0 and touch.gap > tuning.radius + tuning.fuse / 2
    point = centre if is_near_pass else world.arena.inside(touch.point)
    struck = None if touch.obstacle.target is None else touch.obstacle.shape
    return explosions.explode(world, missile, pose, point, touch.when, touch.normal, struck)
