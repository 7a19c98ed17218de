"""A stage, an arrival and the bounds take effect at their own moment within a step."""

import math

import pytest
from flying import DT, TOUGH, UNGUIDED, names, only, outcomes, run, unguided

import physics_homing as ph

PARKED = ph.MissileSpec(speed=0)


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_a_fast_missile_changes_stage_where_its_path_comes_within_the_distance(drive):
    for x in range(300, 333, 2):
        world = ph.World()
        spec = ph.MissileSpec(speed=2000, drive=drive, then=ph.Then(PARKED, within=8))
        missile = world.fire((0, 0), 0, spec, target=(x, 0))
        while missile.spec is spec and world.time < 1:
            world.step(DT)
        assert missile.position == pytest.approx((x - 8, 0))


def test_the_next_stage_is_the_one_that_hits_even_in_the_same_step():
    world, warhead = ph.World(), ph.MissileSpec(speed=2000, damage=5)
    target = world.add_target((325, 0), ph.TargetSpec(health=9))
    world.fire((0, 0), 0, ph.MissileSpec(speed=2000, then=ph.Then(warhead, within=22)))
    run(world, 0.5)
    assert target.health == 4


@pytest.mark.parametrize("speed", [100, 3000])
def test_the_distance_of_a_stage_is_measured_across_a_seam(speed):
    world = ph.World(wrap=(1000, 1000))
    spec = ph.MissileSpec(speed=speed, then=ph.Then(PARKED, within=30))
    missile = world.fire((900, 500), 0, spec, target=(10, 500))
    while missile.spec is spec and world.time < 2:
        world.step(DT)
    assert missile.position == pytest.approx((980, 500), abs=4)


@pytest.mark.parametrize("rate", [7, 60, 120])
def test_a_stage_that_is_due_just_before_the_end_of_a_life_begins_at_its_own_time(rate):
    world = ph.World()
    world.fire((0, 0), 0, unguided(lifetime=1, then=ph.Then(unguided(lifetime=2), after=0.99)))
    (end,) = only(ph.Explosion, run(world, 4, 1 / rate))
    assert end.point.x == pytest.approx(300 * 2.99)


def test_a_shot_that_crosses_the_bounds_in_one_step_fizzles_at_the_far_edge():
    world = ph.World(bounds=(-10, -10, 102, 50))
    world.add_wall((120, -50), (120, 50))
    missile = world.fire((-20, 0), 0, unguided(speed=60_000))
    assert names(outcomes(world.step(DT))) == ["Expired"]
    assert missile.position == pytest.approx((102, 0))


@pytest.mark.parametrize("quarter", range(4))
def test_each_edge_of_the_bounds_ends_a_flight(quarter):
    world, angle = ph.World(bounds=(-102, -102, 102, 102)), quarter * math.pi / 2
    missile = world.fire((0, 0), angle, unguided())
    run(world, 1)
    assert missile.position.rotated(-angle) == pytest.approx((102, 0))


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
@pytest.mark.parametrize(("speed", "angle"), [(40, 2), (300, 1), (2000, 0.05), (60_000, 0)])
@pytest.mark.parametrize("kind", [tuple, ph.Marker])
def test_on_arrival_it_explodes_at_its_point_at_any_speed(drive, speed, angle, kind):
    world = ph.World()
    world.add_wall((325, -9), (325, 9), 1)
    victim = world.add_target((317, 40), ph.TargetSpec(health=2))
    spec = ph.MissileSpec(speed=speed, drive=drive, on_arrival="explode", blast=ph.Blast(48))
    world.fire(
        (0, 0), angle if drive != "thrust" or speed < 999 else 0, spec, target=kind((317, 0))
    )
    events = run(world, 9.5)
    assert names(events) == ["Explosion"] and events[0].point == (317, 0)
    assert victim.health == pytest.approx(1.5)


def test_it_arrives_at_a_marker_that_moves_and_across_a_seam():
    world, cursor = ph.World(wrap=(1000, 1000)), ph.Marker((150, 300))
    missile = world.fire((800, 300), 0, ph.MissileSpec(on_arrival="explode"), target=cursor)
    while missile.alive:
        cursor.position += (0, 90 * DT)
        events = world.step(DT)
    assert world.time < 1.5 and events[0].point == cursor.position


def test_on_arrival_changes_nothing_for_a_target_or_by_default():
    world = ph.World()
    world.fire(
        (0, 0), 0, ph.MissileSpec(on_arrival="explode"), target=world.add_target((99, 0), TOUGH)
    )
    passing = world.fire((0, 500), 0, target=(99, 500))
    assert len(only(ph.Hit, run(world, 2))) == 1 and passing.alive


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
@pytest.mark.parametrize("launch_speed", [None, 50])
def test_each_missile_keeps_its_own_share_of_the_speed(drive, launch_speed):
    world = ph.World(seed=4)
    spec = unguided(drive=drive, launch=ph.Launch(speed=launch_speed, speed_spread=0.25))
    first = [missile.velocity.x for missile in world.fire_many((0, 0), [0] * 60, spec)]
    shares = [speed / (launch_speed or 300) for speed in first]
    assert 0.75 <= min(shares) < 0.8 and 1.2 < max(shares) <= 1.25
    for each in (ph.World.from_bytes(world.save().to_bytes()), world):
        run(each, 2.5)
        speeds = [missile.velocity.x / 300 for missile in each.missiles]
        assert speeds == pytest.approx(shares, rel=1e-4)


def test_a_restore_remembers_that_a_missile_had_not_yet_been_in_bounds():
    world = ph.World(bounds=(0, -50, 500, 50))
    missile = world.fire((-100, 0), 0, UNGUIDED)
    saved = world.save()
    run(world, 1)
    world.restore(saved)
    assert (run(world, 1), missile.alive) == ([], True)
