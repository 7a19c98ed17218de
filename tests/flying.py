"""Shared by the tests of the core."""

import dataclasses
import math

import pymunk

import physics_homing as ph

DT = 1 / 60
TOUGH = ph.TargetSpec(health=math.inf)
UNGUIDED = ph.MissileSpec(targeting="none")


def missile_spec(**changes):
    """300 px/s and 180 deg/s, a turning circle of 95.5 px."""
    return dataclasses.replace(ph.MissileSpec(steering=ph.CrossProduct(math.pi)), **changes)


def all_events(world, seconds, dt=DT):
    return [event for _ in range(round(seconds / dt)) for event in world.step(dt)]


def outcomes(events):
    """Without the three kinds that every shot and every hit brings with it."""
    return [each for each in events if not isinstance(each, ph.Fired | ph.Damaged | ph.Pushed)]


def run(world, seconds, dt=DT):
    return outcomes(all_events(world, seconds, dt))


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def names(events):
    return [type(event).__name__ for event in events]


def path(world, missile, seconds):
    """(x, y, angle) at the start and after each step that the missile survives."""
    states = [(*missile.position, missile.angle)]
    for _ in range(round(seconds / DT)):
        world.step(DT)
        if not missile.alive:
            break
        states.append((*missile.position, missile.angle))
    return states


def ball(space, position, radius=10, body_type=pymunk.Body.DYNAMIC, velocity=(0, 0)):
    body = pymunk.Body(1, 100, body_type)
    body.position, body.velocity = position, velocity
    shape = pymunk.Circle(body, radius)
    space.add(body, shape)
    return body, shape


def box(space, position, size, body_type=pymunk.Body.DYNAMIC):
    body = pymunk.Body(1, 1000, body_type)
    body.position = position
    shape = pymunk.Poly.create_box(body, size)
    space.add(body, shape)
    return body, shape


def unguided(speed=300, **changes):
    return dataclasses.replace(UNGUIDED, speed=speed, **changes)
