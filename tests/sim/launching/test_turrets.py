"""Launchers that keep to an arc, aim before they fire, and lead unguided shots."""

import math

import pymunk
import pytest
from flying import DT, TOUGH, UNGUIDED, ball, only, run

import physics_homing as ph


def test_a_turret_picks_and_turns_only_within_its_arc_which_turns_with_its_mount():
    world = ph.World()
    ship, _ = ball(world.space, (0, 0), body_type=pymunk.Body.KINEMATIC)
    ship.angle = 1
    behind, ahead = world.add_target((0, -60), TOUGH), world.add_target((-100, 400), TOUGH)
    spec = ph.LauncherSpec(arc=0.5, automatic=True)
    turret = world.add_launcher((0, 0), spec, angle=0.5, mount=ship)
    assert {hit.target for hit in only(ph.Hit, run(world, 3))} == {ahead}
    turret.aim = behind
    world.step(DT)
    assert turret.angle in (pytest.approx(1), pytest.approx(2))
    turret.angle = 0.2
    assert turret.angle == pytest.approx(1)


def test_a_wide_arc_is_crossed_through_its_middle():
    world = ph.World()
    turret = world.add_launcher((0, 0), ph.LauncherSpec(arc=3, turn_rate=6))
    turret.angle, turret.aim = 2.9, pymunk.Vec2d.from_polar(99, -2.9)
    run(world, 0.5)
    assert turret.angle == pytest.approx(-0.1)
    run(world, 0.5)
    assert turret.angle == pytest.approx(-2.9)


@pytest.mark.parametrize(("tolerance", "time"), [(None, DT), (0.1, 1.5), (0, 1.55)])
def test_automatic_fire_waits_until_the_barrel_has_come_round(tolerance, time):
    world = ph.World()
    world.add_target(pymunk.Vec2d.from_polar(300, 3.1))
    world.add_launcher(
        (0, 0), ph.LauncherSpec(turn_rate=2, automatic=True, aim_tolerance=tolerance)
    )
    while not world.fired:
        world.step(DT)
    assert world.time == pytest.approx(time)


@pytest.mark.parametrize("interval", [0, 0.1])
def test_a_salvo_takes_its_targets_in_turn_also_after_a_load(interval):
    world = ph.World()
    a, b, _ = (world.add_target((2000, y)) for y in (900, -900, 0))
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(salvo=5, interval=interval))
    with pytest.raises(TypeError, match="targets"):
        launcher.fire(a)
    launcher.fire(each for each in (a, b))
    run(world, 0.15)
    for each in (world, ph.World.from_bytes(world.save().to_bytes())):
        run(each, 0.5)
        each.launchers[0].fire()
        each.step(DT)
        assert [missile.target.serial for missile in each.missiles][:6] == [0, 1, 0, 1, 0, 2]


@pytest.mark.parametrize("automatic", [False, True])
@pytest.mark.parametrize("thing", ["wall", "enemy", "sprite"])
def test_a_shot_meets_what_lies_along_the_barrel(thing, automatic):
    world = ph.World()
    far = world.add_target((300, 0), TOUGH)
    if thing == "wall":
        world.add_wall((15, -50), (15, 50), 2)
    elif thing == "enemy":
        world.add_target((18, 0), ph.TargetSpec(radius=4, health=math.inf))
    else:
        world.track(type("Sprite", (), {"rect": (14, -4, 8, 8)})(), TOUGH)
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(barrel=30, automatic=automatic, ammo=1))
    launcher.target = far
    if not automatic:
        launcher.fire()
    (hit,) = only(ph.Hit, run(world, 2))
    assert (hit.time, *hit.point) == pytest.approx((DT, 14, 0))


def test_a_turret_that_is_set_in_a_wall_still_fires_out_of_it():
    world = ph.World()
    world.add_box((-20, -20, 20, 20))
    target = world.add_target((300, 0))
    world.add_launcher((0, 0), ph.LauncherSpec(barrel=30)).fire()
    assert only(ph.Hit, run(world, 2))[0].target is target


SHOTS = {
    "inherits": {"launch": ph.Launch(inherit=1)},
    "inherits, with thrust": {"launch": ph.Launch(inherit=1), "drive": "thrust"},
    "accelerates": {"launch": ph.Launch(speed=100)},
    "accelerates, with thrust": {"launch": ph.Launch(speed=100), "drive": "thrust"},
    "coasts": {"drive": "thrust", "fuel": 0, "launch": ph.Launch(inherit=1)},
    "burns, then coasts": {"drive": "thrust", "fuel": 0.4, "launch": ph.Launch(speed=300)},
}


@pytest.mark.parametrize("dt", [1 / 30, 1 / 60])
@pytest.mark.parametrize("shot", SHOTS)
def test_ten_of_ten_unguided_shots_hit_from_a_moving_ship_under_gravity(shot, dt):
    world = ph.World(gravity=(0, 300), timestep=dt)
    ship = world.add_target((0, 0), ph.TargetSpec(team=1), velocity=(20, -90))
    world.add_target((500, 100), ph.TargetSpec(radius=6, health=math.inf), velocity=(-10, -130))
    missile = ph.MissileSpec(speed=600, targeting="none", lead=1, team=1, **SHOTS[shot])
    spec = ph.LauncherSpec(missile=missile, automatic=True, ammo=10, barrel=20)
    launcher = world.add_launcher((0, 0), spec, mount=ship)
    assert len(only(ph.Hit, run(world, 5, dt))) == 10
    assert abs(launcher.angle) < 1


def test_a_shell_takes_the_low_arc():
    world = ph.World(gravity=(0, 400))
    world.add_target((500, 0))
    shell = ph.MissileSpec(speed=600, drive="thrust", fuel=0, lead=1)
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(missile=shell))
    world.step(DT)
    assert launcher.angle == pytest.approx(-math.asin(400 * 500 / 600**2) / 2, abs=0.01)


@pytest.mark.parametrize("automatic", [False, True])
@pytest.mark.parametrize("fps", [20, 30, 60, 144])
def test_a_held_trigger_gives_the_rate_that_the_cooldown_states(fps, automatic):
    world = ph.World()
    spec = ph.LauncherSpec(missile=UNGUIDED, cooldown=0.07, automatic=automatic)
    launcher = world.add_launcher((0, 0), spec)
    launcher.aim = 99, 0
    for _ in range(5 * fps):
        automatic or launcher.fire()
        world.advance(1 / fps)
    assert world.fired in (71, 72)


def test_a_trigger_that_was_let_go_saves_no_shots_up():
    world = ph.World()
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(missile=UNGUIDED, cooldown=0.07))
    launcher.fire()
    run(world, 1)
    assert len(launcher.fire()) == 1
    run(world, 4 * DT)
    assert launcher.fire() == []


def test_a_whole_turn_of_fan_gives_an_even_ring():
    salvo = ph.World().add_launcher((0, 0), ph.LauncherSpec(salvo=8, fan=math.tau)).fire()
    assert [each.angle - salvo[0].angle for each in salvo] == pytest.approx(
        [n * math.tau / 8 for n in range(8)]
    )


def test_a_target_that_respawns_at_once_must_be_locked_afresh():
    world = ph.World()
    target = world.add_target((200, 0), ph.TargetSpec(respawn=ph.Respawn(0)))
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(lock_time=1))
    run(world, 1.5)
    launcher.fire()
    while not only(ph.Respawned, world.step(1 / 60)):
        assert launcher.lock_progress == 1
    run(world, 0.25)
    assert target.alive and launcher.lock_progress == pytest.approx(0.25, abs=0.04)


def test_a_given_target_behind_a_wall_cannot_be_locked():
    world, sighted = ph.World(), ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True))
    wall = world.add_wall((100, -50), (100, 50))
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(missile=sighted, lock_time=0.5))
    launcher.target = world.add_target((200, 0))
    run(world, 1)
    assert launcher.lock_progress == 0
    world.space.remove(wall, wall.body)
    run(world, 1)
    assert launcher.lock_progress == 1


def test_a_turret_gives_up_a_target_that_it_cannot_catch_up_with():
    world = ph.World()
    # It goes round in two steps, so the barrel only shivers.
    world.add_target((0, 100), ph.TargetSpec(motion=ph.Circling((0, 0), 100 * math.tau * 30)))
    spec = ph.LauncherSpec(automatic=True, turn_rate=2, aim_tolerance=1e-6)
    world.add_launcher((0, 0), spec)
    run(world, 0.5)
    near = world.add_target((60, 0))
    run(world, 6)
    assert not near.alive


def test_a_launchers_target_that_is_tracked_later_is_spared_once_dead():
    world = ph.World()
    body = ball(world.space, (200, 0))[0]
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(automatic=True, cooldown=1))
    launcher.target = body
    target = world.track(body)
    run(world, 4)
    assert (launcher.target, target.alive, world.fired) == (target, False, 1)


def test_a_launcher_that_is_fired_by_hand_aims_where_a_body_is_now():
    world = ph.World()
    body, _ = ball(world.space, (200, 0))
    world.track(body, TOUGH)
    launcher = world.add_launcher((0, 0), ph.LauncherSpec(barrel=0))
    world.step(DT)
    body.position = 0, 200
    (missile,) = launcher.fire()
    assert missile.angle == pytest.approx(math.pi / 2)
