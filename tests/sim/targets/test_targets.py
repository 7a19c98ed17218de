"""Respawns, motion and launchers."""

import math

import numpy as np
import pymunk
import pytest
from flying import DT, TOUGH, UNGUIDED, ball, box, names, only, run

import physics_homing as ph


def trace(world, target, seconds):
    return np.array([(world.step(DT), target.position)[1] for _ in range(round(seconds / DT))])


def moving(motion, **changes):
    return ph.TargetSpec(motion=motion, **changes)


def test_respawns_are_seeded_free_and_inside_their_area():
    def places(seed):
        world = ph.World(seed=seed)
        box(world.space, (100, 100), (200, 200), pymunk.Body.STATIC)
        target = world.add_target((0, 900), ph.TargetSpec(respawn=ph.Respawn(0, (0, 0, 400, 200))))
        return [(target.destroy(), world.step(DT), target.position)[2] for _ in range(50)]

    assert places(1) == places(1) != places(2)
    assert all(215 < x <= 400 and 0 <= y <= 200 for x, y in places(1))


def test_a_respawn_waits_for_room_and_a_removal_cancels_it():
    world = ph.World()
    waits, leaves = (
        world.add_target((x, 0), ph.TargetSpec(respawn=ph.Respawn(0))) for x in (0, 99)
    )
    waits.destroy()
    leaves.destroy()
    leaves.remove()
    blocker = ball(world.space, (5, 0))
    assert only(ph.Respawned, run(world, 0.5)) == []
    world.space.remove(*blocker)
    assert [event.target for event in run(world, 0.5)] == [waits]


def test_a_target_respawns_with_the_velocity_that_it_was_added_with():
    world = ph.World()
    target = world.add_target((0, 0), ph.TargetSpec(respawn=ph.Respawn(0.5)), velocity=(60, -30))
    run(world, 1)
    target.body.velocity = (0, 99)
    target.destroy()
    (back,) = only(ph.Respawned, run(world, 1.5))
    seconds = world.time - back.time
    assert target.velocity == (60, -30)
    assert target.position == pytest.approx((60 * seconds, -30 * seconds))


def test_a_tracked_body_respawns_by_moving():
    world = ph.World(seed=1)
    body, shape = ball(world.space, (100, 0), body_type=pymunk.Body.STATIC)
    world.track(body, ph.TargetSpec(respawn=ph.Respawn(0.1, (500, 500, 500, 500))))
    world.fire((0, 0), 0)
    assert names(run(world, 1))[-1] == "Respawned"
    assert world.space.point_query_nearest((500, 500), 0, pymunk.ShapeFilter()).shape is shape


@pytest.mark.parametrize("elasticity", [0, 1])
def test_a_bounce_always_returns_to_its_height(elasticity):
    world = ph.World(gravity=(0, 900))
    world.add_wall((-1e4, 550), (1e4, 550), 100).elasticity = elasticity
    heights = trace(world, world.add_target((0, 200), moving(ph.Bounce()), velocity=(50, 0)), 60)
    y = heights[:, 1]
    peaks = y[1:-1][(y[1:-1] < y[:-2]) & (y[1:-1] <= y[2:])]
    assert len(peaks) > 30
    assert peaks == pytest.approx(200, abs=0.5)
    assert heights[-1, 0] == pytest.approx(3000)


def test_a_drifter_is_weightless_and_stays_between_the_walls():
    world = ph.World(seed=1, gravity=(0, 900))
    world.add_walls((0, 0, 300, 200))
    target = world.add_target((150, 100), moving(ph.Drift(speed=200)))
    places = trace(world, target, 20)
    assert (np.abs(places - (150, 100)).max(axis=0) < (140, 90)).all()
    assert target.velocity.length == pytest.approx(200, rel=0.1)


def test_circling():
    world = ph.World()
    places = trace(world, world.add_target((150, 0), moving(ph.Circling((50, 0), 200))), 5)
    angles = 2 * DT * np.arange(1, 301)
    assert places == pytest.approx(np.c_[50 + 100 * np.cos(angles), 100 * np.sin(angles)])


@pytest.mark.parametrize(("loop", "end"), [(True, (100, 50)), (False, (100, 100))])
def test_waypoints(loop, end):
    world = ph.World()
    target = world.add_target((0, 0), moving(ph.Waypoints([(100, 0), (100, 100)], 100, loop)))
    places = trace(world, target, 2.5)
    assert places[[29, 89, -1]] == pytest.approx(np.array([(50, 0), (100, 50), end]), abs=1e-6)


def test_a_follower_stops_on_its_point_and_at_walls():
    world = ph.World(gravity=(0, 900))
    world.add_wall((400, -900), (400, 900), 2)
    cursor = ph.Marker((200, 100))
    target = world.add_target((0, 0), moving(ph.Follow(cursor)))
    assert trace(world, target, 3)[-1] == pytest.approx((200, 100), abs=1e-3)
    cursor.position = (900, 100)
    assert trace(world, target, 5)[-1] == pytest.approx((383, 100), abs=1)


def test_a_fleeing_target_dodges_a_shot_that_would_have_hit():
    def survives(motion):
        world = ph.World()
        target = world.add_target((400, 0), moving(motion))
        world.fire((0, 0), 0, UNGUIDED)
        run(world, 4)
        return target.alive and target.velocity.length < 1e-6

    assert (survives(None), survives(ph.Flee())) == (False, True)


def test_a_launcher_aims_at_once_and_fires_along_its_barrel():
    world = ph.World()
    near, _ = world.add_target((0, 300)), world.add_target((400, 0))
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(barrel=30, cooldown=0.5, ammo=2))
    (missile,) = launcher.fire()
    assert (*missile.position, missile.angle) == pytest.approx((0, 30, math.pi / 2))
    assert (launcher.sighted, launcher.ready, launcher.fire()) == (near, False, [])
    run(world, 0.5)
    assert len(launcher.fire()) == 1
    run(world, 0.5)
    assert (launcher.ammo, launcher.fire()) == (0, [])
    launcher.ammo = 1
    assert launcher.ready


def test_a_slow_barrel_fires_only_once_it_can_lock():
    world = ph.World()
    world.add_target((0, 900), TOUGH)
    missile = ph.MissileSpec(seeker=ph.Seeker(cone=0.5))
    launcher = world.add_launcher(
        (0, 0), ph.LauncherSpec(missile=missile, turn_rate=1, automatic=True)
    )
    run(world, 1)
    assert (launcher.angle, world.fired) == (pytest.approx(1), 0)
    run(world, 0.1)
    assert world.fired == 1


@pytest.mark.parametrize("dt", [1 / 25, 1 / 144])
def test_the_rate_of_automatic_fire_does_not_depend_on_the_step(dt):
    world = ph.World()
    world.add_target((900, 0), TOUGH)
    world.add_launcher((0, 0), ph.LauncherSpec(automatic=True, cooldown=0.13))
    run(world, 4, dt)
    assert world.fired == math.ceil(4 / 0.13)


def test_a_timed_fan():
    world = ph.World()
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(salvo=3, fan=1, interval=0.1), angle=2)
    launcher.fire()
    counts = [(world.step(DT), world.fired)[1] for _ in range(20)]
    assert (counts.index(2), counts.index(3)) == (6, 12)
    assert [missile.angle for missile in world.missiles] == [1.5, 2, 2.5]


def test_a_mounted_launcher_rides_its_body_and_leaves_with_it():
    world = ph.World()
    ship, hull = ball(world.space, (100, 100), radius=30)
    ship.angle = math.pi / 2
    launcher = world.add_launcher((10, 0), ph.LauncherSpec(turn_rate=0), mount=ship)
    (missile,) = launcher.fire()
    assert (*missile.position, missile.angle) == pytest.approx((100, 110, math.pi / 2))
    assert run(world, 0.5) == []
    world.space.remove(ship, hull)
    world.step(DT)
    assert (len(world.launchers), launcher.fire()) == (0, [])


def test_a_launcher_can_face_one_thing_and_fire_at_another():
    world = ph.World()
    _, player = world.add_target((50, 50)), world.add_target((900, 0))
    launcher = world.add_launcher((0, 0))
    launcher.aim, launcher.target = ph.Marker((0, -10)), player
    (missile,) = launcher.fire()
    assert (missile.angle, missile.target) == (pytest.approx(-math.pi / 2), player)


def test_a_crate_respawns_on_its_floor_but_not_inside_another():
    world = ph.World(gravity=(0, 900))
    world.add_wall((-500, 30), (500, 30), 20)
    crate = world.track(box(world.space, (0, 0), (40, 40))[0], ph.TargetSpec(respawn=ph.Respawn(0)))
    run(world, 0.5)
    crate.destroy()
    crate.body.position = (200, 0)
    squatter = box(world.space, (10, 0), (40, 40))
    run(world, 0.5)
    assert (crate.alive, crate.position.x) == (False, pytest.approx(200, abs=1))
    world.space.remove(*squatter)
    run(world, 0.5)
    assert (crate.alive, crate.position.x) == (True, pytest.approx(0, abs=1))


def test_launchers_hold_fire_from_a_wreck_and_at_one():
    world = ph.World()
    wreck = world.track(ball(world.space, (0, 0))[0])
    world.add_target((900, 0), TOUGH)
    world.add_launcher((0, 0), ph.LauncherSpec(automatic=True), mount=wreck)
    world.add_launcher((0, 500), ph.LauncherSpec(automatic=True)).target = wreck.body
    wreck.destroy()
    run(world, 1)
    assert world.fired == 0
