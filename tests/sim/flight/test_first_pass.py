"""The assist brings a missile onto a moving target without a second lap."""

import itertools
import math
import random

import pytest
from flying import DT, only, run
from pymunk import Vec2d

import physics_homing as ph


def chase(spec, place, velocity, radius=16, dt=DT):
    """Whether it hit before the target was behind it, its last speed, and its headings."""
    world = ph.World()
    target = world.add_target(place, ph.TargetSpec(radius=radius), velocity=velocity)
    missile, angles = world.fire((0, 0), 0, spec, target=target), []
    while missile.alive and (target.position - missile.position).rotated(-missile.angle).x > -30:
        world.step(dt)
        angles.append(missile.angle)
    return not target.alive, missile.velocity.length, angles


def steady_targets(count):
    chance = random.Random(1)
    for _ in range(count):
        place = Vec2d.from_polar(chance.uniform(250, 600), chance.uniform(-0.8, 0.8))
        yield place, Vec2d.from_polar(chance.uniform(30, 180), chance.uniform(0, math.tau))


@pytest.mark.parametrize("speed", [70, 80, 90, 110])
def test_a_target_that_walks_across_is_hit_at_once(speed):
    assert all(chase(ph.MissileSpec(), (x, 0), (0, speed))[0] for x in range(200, 601, 50))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"drive": "kinematic"},
        {"drive": "thrust"},
        {"steering": ph.FixedTurn(3)},
        {"steering": ph.EasedTurn(), "drive": "thrust"},
        {"steering": ph.Seek(1200)},
        {"steering": lambda view: ph.CrossProduct(4)(view)},
        {"lead": 0.5},
    ],
)
def test_a_small_steady_target_is_hit_on_the_first_pass(changes):
    assert all(chase(ph.MissileSpec(**changes), *each, 8)[0] for each in steady_targets(25))


def test_it_holds_at_30_steps_a_second():
    assert all(chase(ph.MissileSpec(), *each, 8, 1 / 30)[0] for each in steady_targets(40))


def test_the_rule_flies_alone_until_late_and_the_turn_stays_within_its_limit():
    _, _, helped = chase(ph.MissileSpec(), (500, 0), (0, 85))
    has_hit, _, plain = chase(ph.MissileSpec(assist=False), (500, 0), (0, 85))
    assert not has_hit
    late = len(helped) - 25  # 125 px before the hit
    assert helped[:late] == plain[:late]
    turns = [after - before for before, after in itertools.pairwise(helped)]
    assert 0 <= min(turns) <= max(turns) <= 4 * DT + 1e-12


def test_a_chase_that_the_rule_wins_is_left_alone():
    helped, plain = (chase(ph.MissileSpec(assist=on), (400, 0), (0, 30)) for on in (True, False))
    assert helped == plain and plain[0]


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_a_missile_that_can_brake_strikes_a_crossing_target_at_speed(drive):
    spec, chance = ph.MissileSpec(min_speed=15, drive=drive), random.Random(2)
    for _ in range(15):
        has_hit, speed, _ = chase(spec, (chance.uniform(200, 600), 0), (0, chance.uniform(40, 100)))
        assert has_hit and speed > 150


def test_it_still_brakes_for_a_moving_target_inside_its_turning_circle():
    has_hit, speed, angles = chase(ph.MissileSpec(min_speed=15), (5, 60), (0, 10))
    assert has_hit and speed < 250 and len(angles) < 60


@pytest.mark.parametrize("across", [-120, -80, 80, 120])
def test_the_assist_allows_for_the_velocity_that_a_missile_inherits(across):
    """Missile and target both gain one velocity, which changes nothing between them."""

    def time_to_hit(shared):
        world = ph.World()
        ship = world.add_target((0, 0), ph.TargetSpec(team=1), velocity=(0, shared))
        world.add_target((400, 0), velocity=(0, across + shared))
        spec = ph.MissileSpec(team=1, launch=ph.Launch(inherit=1, fade=1e6))
        world.fire((0, 0), 0, spec, owner=ship)
        return only(ph.Hit, run(world, 2.5))[0].time

    assert time_to_hit(200) == pytest.approx(time_to_hit(0), abs=0.02)
