"""What a missile or a turret picks, by each priority, and within the bounds."""

import math
from collections import Counter

import pymunk
import pytest
from flying import DT, TOUGH, box, run
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph


def lineup():
    world, targets = ph.World(seed=3), {}
    for name, x, health in (
        ("oldest", 300, 5),
        ("nearest", 100, 5),
        ("weakest", 200, 2),
        ("strongest", 250, 9),
        ("farthest", 400, 5),
    ):
        targets[name] = world.add_target((x, 50), ph.TargetSpec(health=health))
        world.step(DT)
    return world, targets


@pytest.mark.parametrize("name", ["nearest", "weakest", "strongest", "oldest", "farthest"])
def test_missiles_turrets_and_queries_agree_on_a_priority_also_after_a_load(name):
    world, targets = lineup()
    for each in (ph.World.from_bytes(world.save().to_bytes()), world):
        spec = ph.MissileSpec(targeting=name)
        foretold, missile = each.can_lock((0, 0), 0, spec), each.fire((0, 0), 0, spec)
        turret = each.add_launcher((0, 0), ph.LauncherSpec(missile=spec))
        each.step(DT)
        assert {foretold.serial, missile.target.serial, turret.sighted.serial} == {
            targets[name].serial
        }


@pytest.mark.parametrize("name", ["weakest", "strongest", "oldest"])
@pytest.mark.parametrize("health", [1, math.inf])
def test_a_tie_goes_to_the_nearest(name, health):
    world = ph.World()
    _, near, _ = (world.add_target((x, 0), ph.TargetSpec(health=health)) for x in (300, 90, 200))
    assert world.can_lock((0, 0), 0, ph.MissileSpec(targeting=name)) is near


def test_a_priority_keeps_to_the_range_and_to_sight():
    world, targets = lineup()
    spec = ph.MissileSpec(targeting="farthest", seeker=ph.Seeker(range=350, line_of_sight=True))
    assert world.can_lock((0, 0), 0, spec) is targets["oldest"]
    world.add_wall((275, -99), (275, 99))
    assert world.can_lock((0, 0), 0, spec) is targets["strongest"]


def test_a_respawned_target_is_young():
    world = ph.World()
    first = world.add_target((100, 0), ph.TargetSpec(respawn=ph.Respawn(delay=0.1)))
    world.step(DT)
    second = world.add_target((300, 0))
    first.damage(1)
    run(world, 0.5)
    assert first.alive and world.can_lock((0, 0), 0, ph.MissileSpec(targeting="oldest")) is second


@pytest.mark.parametrize(("health", "swaps"), [(9, False), (7, True)])
def test_a_missile_that_is_not_sticky_swaps_for_a_target_that_is_a_fifth_weaker(health, swaps):
    world = ph.World()
    held, other = (world.add_target((x, 0), ph.TargetSpec(health=10)) for x in (900, 1000))
    spec = ph.MissileSpec(targeting="weakest", seeker=ph.Seeker(sticky=False))
    missile = world.fire((0, 0), 0, spec)
    world.step(DT)
    other.health = health
    world.step(DT)
    assert missile.target is (other if swaps else held)


def random_picks(seed, asks=False):
    world, spec = ph.World(seed=seed), ph.MissileSpec(targeting="random")
    for x in (100, 200, 300, 400):
        world.add_target((x, 900))
    foretold = world.can_lock((0, 0), 0, spec) if asks else None
    missiles = world.fire_many((0, 0), [0] * 400, spec)
    world.step(DT)
    assert foretold in (None, missiles[0].target)
    return [missile.target.serial for missile in missiles]


def test_random_picks_are_even_and_seeded_and_a_query_changes_none():
    picks = random_picks(1)
    assert sorted(Counter(picks)) == [0, 1, 2, 3] and min(Counter(picks).values()) > 70
    assert picks == random_picks(1, asks=True) != random_picks(2)


def test_a_random_turret_keeps_its_pick_between_shots_and_fires_at_it():
    world = ph.World(seed=1)
    for y in (-300, 0, 300):
        world.add_target((900, y), TOUGH)
    turret = world.add_launcher((0, 0), ph.LauncherSpec(missile=ph.MissileSpec(targeting="random")))
    picks = set()
    for _ in range(12):
        run(world, 0.25)
        pick = turret.sighted
        world.fire((0, 0), 3)
        world.step(DT)
        assert turret.sighted is pick and turret.fire()[0].target is pick
        picks.add(pick)
    assert len(picks) == 3


@pytest.mark.parametrize("place", [(240, -30), (-20, 60), (500, 60), (240, 620)])
def test_nothing_that_is_wholly_outside_the_bounds_is_picked(place):
    world = ph.World(bounds=(0, 0, 480, 600))
    outside, start = world.add_target(place), (min(max(place[0], 9), 470), min(place[1] + 90, 590))
    inside = world.add_target((240, 330))
    missile, turret = world.fire(start, 0), world.add_launcher(start)
    world.step(DT)
    assert missile.target is turret.sighted is world.can_lock(start, 0) is inside
    assert world.can_lock(start, 0, target=outside) is None


def test_a_target_that_pokes_into_the_bounds_is_picked():
    world = ph.World(bounds=(0, 0, 480, 600))
    ball = world.add_target((100, -15))
    mast = world.track(box(world.space, (400, -90), (10, 200), pymunk.Body.KINEMATIC)[0])
    assert [world.can_lock((x, 50), 0) for x in (100, 400)] == [ball, mast]


PLACES = st.tuples(st.integers(-500, 500), st.integers(-500, 500))


@given(st.lists(PLACES, min_size=1, max_size=30), st.floats(-4, 4), st.floats(0, 3.1))
def test_a_cone_and_an_arc_find_what_a_scan_of_every_target_does(places, angle, cone):
    world, eye = ph.World(), pymunk.Vec2d(0.3, 0.7)
    ways = [(world.add_target(place).position - eye).rotated(-angle) for place in places]
    inside = [way.length for way in ways if abs(way.angle) <= cone + 1e-9]
    turret = world.add_launcher(eye, ph.LauncherSpec(arc=cone), angle=angle)
    world.step(DT)
    spec = ph.MissileSpec(seeker=ph.Seeker(cone=cone))
    for pick in (turret.sighted, world.can_lock(eye, angle, spec)):
        found = pick and pick.position.get_distance(eye)
        assert found == (pytest.approx(min(inside)) if inside else None)
