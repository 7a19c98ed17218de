"""A hit by a missile that has a `Solid`: a collision between two rigid bodies.

pymunk's step solves such a hit if it can: see `suits_pymunk`. `handlers.impulses` solves the
others, and they are replayed to the game's `post_solve`.
"""

from math import inf
from typing import Final

import pymunk

from ..._vec import (
    TINY,
    ZERO,
    Vec,
    add,
    add_scaled,
    angle_of,
    dot,
    from_angle,
    length,
    mirrored,
    perpendicular,
    scaled,
    subtract,
    unrotated,
)
from ..physics.handlers import contacts, impulses
from ..physics.handlers.impulses import Link, Mass
from ..physics.raw import properties
from ..state.contact import Contact
from ..targets import knocks
from .passages import Passage, Touch
from .sweep import Sweep

_RESTING: Final = 2.5  # steps of falling; a slower landing is no bounce
_CREEP: Final = 1e-5  # of its radius; a missile that closes in by less in a step is not touching
_MOST_TOUCHES: Final = 24  # in one step, after which a resting missile counts as wedged
_SLIGHT_TURN: Final = 1e-4  # rad in a step


def is_collision(passage: Passage, touch: Touch) -> bool:
    """False for a trigger zone, a flare and a fuse's near pass."""
    traits, target = passage.missile.traits, touch.obstacle.target
    if traits.solid is None or touch.is_zone or (target is not None and target.flare is not None):
        return False
    return touch.gap <= traits.radius * 1.01


def suits_pymunk(sweep: Sweep, passage: Passage, touch: Touch) -> bool:
    """pymunk solves before `resolve` has put the step's hits in order and has asked the game, and
    it sees the bodies only as they end the step."""
    obstacle, core, missile = touch.obstacle, sweep.core, passage.missile
    if not is_collision(passage, touch) or obstacle.body.body_type != pymunk.Body.DYNAMIC:
        return False
    is_ours = obstacle.target is not None and obstacle.target.shape is not None
    may_not_happen = core.outbox.ask_contact is not None or missile.as_target is not None
    is_turning = abs(touch.moving.trajectory.turn) > _SLIGHT_TURN and not obstacle.body.constraints
    if is_ours or may_not_happen or is_turning or not core.handler.is_on:
        return False
    if properties.is_sensor(obstacle.shape) or is_resting(sweep, passage, touch):
        return False
    ours, theirs = core.sensors.of(missile).shape, obstacle.shape
    masses = impulses.mass_of(missile.body), impulses.mass_of(obstacle.body)
    link = _link(touch, masses, missile.traits.radius, ours.friction * theirs.friction)
    return not link.could_add_energy(ours.elasticity * theirs.elasticity)


def _link(touch: Touch, masses: tuple[Mass, Mass], radius: float, friction: float) -> Link:
    normal, centre = scaled(touch.normal, -1.0), touch.moving.trajectory.position_at(touch.when)
    arms = scaled(normal, radius), subtract(touch.point, centre)
    return Link(masses[0], masses[1], arms, normal, friction)


def is_grazing(passage: Passage, touch: Touch) -> bool:
    """It lies against scenery that it could bounce off, and is not moving into that."""
    traits, obstacle = passage.missile.traits, touch.obstacle
    is_lying = obstacle.shape is passage.last_bounce or (traits.bounces and not obstacle.target)
    if not (is_lying and is_collision(passage, touch) and touch.gap > traits.radius / 2):
        return False
    return _closing(passage, touch) <= _CREEP * traits.radius


def is_resting(sweep: Sweep, passage: Passage, touch: Touch) -> bool:
    """It has met the surface no faster than its own weight presses it there."""
    missile = passage.missile
    if not (missile.traits.has_thrust and missile.traits.bounces and is_collision(passage, touch)):
        return False
    fall = length(properties.gravity_of(sweep.core.space)) * (sweep.dt * missile.rate) ** 2
    return touch.gap > missile.traits.radius / 2 and _closing(passage, touch) <= _RESTING * fall


def _closing(passage: Passage, touch: Touch) -> float:
    """How far the missile would go into the surface in a whole step."""
    surface = touch.moving.trajectory.move_at(touch.point, touch.when)
    return dot(subtract(surface, passage.path.move), touch.normal)


class Collision:
    """Making one solves the hit, and pushes the struck body. `fly_on` then turns the missile."""

    def __init__(self, sweep: Sweep, passage: Passage, touch: Touch, shown_at: Vec) -> None:
        missile, dt = passage.missile, sweep.dt
        traits, sensor = missile.traits, sweep.core.sensors.of(missile)
        contact = contacts.between(sensor.shape, touch.obstacle.shape)
        contact = contact or Contact(missile.body, touch.obstacle.shape, touch.reach)
        self._sweep, self._passage, self._touch = sweep, passage, touch
        self.is_resting = is_resting(sweep, passage, touch)

        # pymunk moves a body and then accelerates it. So its velocity in this step is the true one
        # at half a step, and its body now has the one for a step and a half.
        flown, latest = scaled(passage.path.move, 1 / dt), properties.velocity_of(missile.body)
        if passage.rebound_path is not passage.path:
            passage.gain = subtract(latest, flown)
        # Like pymunk, it uses the later velocity against a body that has been accelerated too.
        is_dynamic = touch.obstacle.body.body_type == pymunk.Body.DYNAMIC
        lateness = 0.0 if is_dynamic else 1.5 - touch.when
        if not (is_dynamic or traits.has_thrust):
            lateness = 1.0  # its motor cancels the gain
        before = add_scaled(latest, passage.gain, -lateness)
        mass, moment = (inf, inf) if traits.is_kinematic else (traits.mass, traits.moment)
        self._ours = ours = Mass(mass, moment, before, properties.spin_of(missile.body))

        if contact.impulse is None:
            link = self._solve(contact, is_dynamic)
            self.impulse = link.impulse()
        else:
            link, self.impulse = None, contact.impulse
            ours.push(scaled(self.impulse, -1.0), scaled(touch.normal, -traits.radius))
        contact.impulse = None
        self.latest = add_scaled(ours.velocity, passage.gain, lateness)
        self.velocity = add_scaled(self.latest, passage.gain, touch.when - 1.5)  # at the touch
        if not traits.has_thrust:
            self.velocity = subtract(self.latest, passage.gain)
        self.has_bounced = ours.mass < inf and self.impulse != ZERO
        self.is_solved = link is None or link.mass_along(touch.normal) > 0
        if link is not None and self.is_solved:
            pose = shown_at, passage.path.angle_at(touch.when), ours.velocity
            sweep.core.sensors.report_impulse(sensor, contact, link, pose)

    def _solve(self, contact: Contact, is_dynamic: bool) -> Link:
        core, touch, dt = self._sweep.core, self._touch, self._sweep.dt
        obstacle, motion = touch.obstacle, touch.moving.trajectory
        shape, body, target = obstacle.shape, obstacle.body, obstacle.target
        theirs = Mass(inf, inf, scaled(motion.move, 1 / dt), motion.turn / dt)
        if is_dynamic:
            body.activate()
            theirs = impulses.mass_of(body)
        elif target is not None and knocks.can_be_knocked(target):
            theirs = Mass(target.spec.mass, inf, properties.velocity_of(body), 0.0)
        ours = core.sensors.of(self._passage.missile).shape
        elasticity, friction, slide = contact.surface or (
            ours.elasticity * shape.elasticity,
            ours.friction * shape.friction,
            (shape.surface_velocity[0], shape.surface_velocity[1]),
        )
        contact.surface = None
        if not (friction or shape.friction) and core.walls.has(shape):
            friction = ours.friction  # those walls have none, so that the game's bodies slide
        link = _link(touch, (self._ours, theirs), ours.radius, friction)
        closing = dot(link.relative_velocity(), touch.normal)
        if is_dynamic and self._passage.rebound_path is None:
            closing = min(closing, _closing(self._passage, touch) / dt)
        link.rebound = 0.0 if self.is_resting else elasticity * max(closing, 0.0)
        link.slide = dot(slide, perpendicular(link.normal))
        impulses.solve(link, body if is_dynamic else None)
        if target is not None and knocks.can_be_knocked(target):
            knocks.knock(target, link.impulse())
        return link

    def fly_on(self, turns_nose: bool) -> tuple[Vec, float, Vec, float]:
        """Gives the missile its new motion. Returns its place and angle at the touch, and its
        velocity and spin for the rest of the step."""
        sweep, passage, touch = self._sweep, self._passage, self._touch
        missile, normal, when = passage.missile, touch.normal, touch.when
        traits, is_powered = missile.traits, sweep.core.is_burning(missile)
        angle, spin, velocity = passage.path.angle_at(when), self._ours.spin, self.velocity
        if traits.has_thrust:
            velocity = add_scaled(velocity, passage.gain, (1 - when) / 2)
        if turns_nose and (is_powered or not traits.has_thrust):
            heading, spin = from_angle(angle), 0.0
            wanted = mirrored(heading, normal) if is_powered else velocity
            if not is_powered or dot(heading, normal) < 0:
                angle += angle_of(unrotated(wanted, heading))
        if traits.is_physics and not is_powered:
            missile.current_speed = max(dot(velocity, from_angle(angle)), 0.0) / missile.rate
        missile.add_push(subtract(velocity, missile.velocity_at(angle)), 0.0)
        missile.was_pushed = True
        # The struck body moves at its new velocity only from the next step on.
        surface = scaled(touch.moving.trajectory.move_at(touch.point, when), 1 / sweep.dt)
        velocity = add_scaled(velocity, normal, max(dot(subtract(surface, velocity), normal), 0.0))
        if self.is_resting and passage.touches_met > _MOST_TOUCHES:
            velocity, self.latest = surface, add(surface, passage.gain)
        clear = add_scaled(
            touch.centre, normal, traits.radius - touch.gap if touch.gap > TINY else 0
        )
        return subtract(clear, touch.obstacle.shift), angle, velocity, spin
