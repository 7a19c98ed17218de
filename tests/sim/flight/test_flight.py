"""Drives and flight phases."""

import math

import numpy as np
import pymunk
import pytest
from flying import DT, TOUGH, ball, missile_spec, names, only, path, run

import physics_homing as ph


@pytest.mark.parametrize(
    ("drive", "body_type"),
    [
        ("physics", pymunk.Body.DYNAMIC),
        ("kinematic", pymunk.Body.KINEMATIC),
        ("thrust", pymunk.Body.DYNAMIC),
    ],
)
def test_every_drive_gives_the_same_events(drive, body_type):
    world = ph.World(gravity=(0, 900))
    world.add_target((400, -200))
    missile = world.fire((0, 0), 0, missile_spec(drive=drive))
    assert missile.body.body_type == body_type
    assert names(run(world, 4)) == ["Locked", "Hit", "Explosion", "Destroyed", "Explosion"]


def test_velocity_holds_no_gravity():
    world = ph.World(gravity=(0, 900))
    missile = world.fire((0, 0), 0)
    run(world, 1)
    assert missile.velocity == (300, 0)


@pytest.mark.parametrize("velocity", [(0, 200), (300, 200)])
def test_thrust_cancels_a_slide(velocity):
    world = ph.World()
    target = world.add_target((400, 0))
    missile = world.fire((0, 0), 0, missile_spec(drive="thrust"))
    missile.body.velocity = velocity
    assert 10 < np.array(path(world, missile, 2))[:, 1].max() < 60
    assert not target.alive


def test_thrust_stays_within_its_limits():
    world = ph.World()
    thrust = ph.Thrust(acceleration=500, spin_acceleration=5, mass=3)
    missile = world.fire((0, 0), 0, missile_spec(drive="thrust", thrust=thrust), target=(-99, 400))
    missile.body.apply_impulse_at_local_point((0, -900))
    states = np.array(path(world, missile, 3))
    change = np.diff(states, 2, axis=0) / DT**2
    assert np.hypot(change[:, 0], change[:, 1]).max() == pytest.approx(500)
    assert np.abs(change[:, 2]).max() == pytest.approx(5)


def test_thrust_falls_freely_once_its_fuel_is_gone():
    world = ph.World(gravity=(0, 600))
    missile = world.fire((0, 0), 0, missile_spec(drive="thrust", fuel=1), target=(1e5, 0))
    run(world, 1)
    before = missile.velocity
    run(world, 1)
    assert missile.velocity - before == pytest.approx((0, 600), abs=1e-6)


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_inherited_velocity_fades(drive):
    world = ph.World()
    ship, _ = ball(world.space, (0, 0), velocity=(400, 0))
    spec = missile_spec(launch=ph.Launch(inherit=1, fade=1), drive=drive)
    missile = world.fire((0, 0), 0, spec, owner=ship)
    assert missile.velocity == (700, 0)
    run(world, 1)
    assert missile.position.x > ship.position.x + 100
    assert missile.velocity.x == pytest.approx(300 + 400 / math.e, rel=0.07)
    run(world, 7)
    assert missile.velocity.x == pytest.approx(300, abs=1)


def test_fuel_ends_steering_and_the_lifetime_ends_the_flight():
    world = ph.World()
    world.add_target((300, 0), ph.TargetSpec(motion=ph.Circling((0, 900), -900)))
    missile = world.fire((0, 0), 0, missile_spec(fuel=2, lifetime=3))
    events = []
    world.on(ph.Event, events.append)
    turns = np.diff([state[2] for state in path(world, missile, 5)])
    assert turns[119] != 0
    assert not turns[120:].any()
    assert names(events + run(world, 2)) == ["Fired", "Locked", "Expired", "Explosion"]
    assert events[2].time == pytest.approx(3)


def test_it_accelerates_to_full_speed():
    world = ph.World()
    missile = world.fire((0, 0), 0, missile_spec(launch=ph.Launch(speed=60, acceleration=240)))
    speeds = np.diff([state[0] for state in path(world, missile, 2)]) / DT
    assert speeds == pytest.approx(np.minimum(60 + 240 * DT * np.arange(120), 300))


def test_it_flies_straight_until_the_delay_is_over():
    world = ph.World()
    missile = world.fire((0, 0), 0, missile_spec(launch=ph.Launch(delay=0.5)), target=(400, 400))
    turns = np.diff([state[2] for state in path(world, missile, 1)])
    assert np.flatnonzero(turns)[0] == 30


def test_launch_spread_is_seeded_and_fills_its_range():
    def angles(seed):
        spec = missile_spec(launch=ph.Launch(spread=0.09))
        return [m.angle for m in ph.World(seed=seed).fire_many((0, 0), [1] * 300, spec)]

    assert angles(1) == angles(1) != angles(2)
    assert 0.91 <= min(angles(1)) < 0.92
    assert 1.08 < max(angles(1)) <= 1.09


def test_a_weaving_swarm_fans_out_and_lands():
    world = ph.World(seed=1)
    world.add_target((900, 0), TOUGH)
    swarm = world.fire_many((0, 0), [0] * 100, ph.MissileSpec(weave=ph.Weave()))
    run(world, 1)
    assert np.ptp([missile.position.y for missile in swarm]) > 30
    assert len(only(ph.Hit, run(world, 3))) == 100


@pytest.mark.parametrize("drive", ["physics", "thrust"])
@pytest.mark.parametrize("wall", [((300, -120), (300, 120)), ((250, -300), (350, 200))])
def test_it_can_steer_round_a_wall(wall, drive):
    def struck(avoid_walls):
        world = ph.World()
        world.add_target((700, 0))
        world.add_wall(*wall)
        world.fire((0, 0), 0, ph.MissileSpec(avoid_walls=avoid_walls, drive=drive))
        return [hit.target is not None for hit in only(ph.Hit, run(world, 6))]

    assert (struck(0), struck(200)) == ([False], [True])


def test_one_missiles_options_do_not_touch_another():
    def speed(neighbour):
        world = ph.World()
        target = world.add_target((-900, 0))
        seeker = world.fire((0, 0), 0, missile_spec(steering=ph.Seek(200), assist=False))
        world.fire((0, 900), 0, neighbour)
        run(world, 1)
        target.remove()
        run(world, 0.1)
        return seeker.velocity.length

    assert speed(missile_spec(fuel=5)) == speed(missile_spec()) == pytest.approx(120)


def test_it_expires_where_its_lifetime_ends_within_a_step():
    world = ph.World()
    world.fire((0, 0), 0, missile_spec(speed=3000, lifetime=0.101))
    assert run(world, 1)[1].point == pytest.approx((303, 0))
