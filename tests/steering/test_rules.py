import json
import math
from pathlib import Path

import numpy as np
import pytest
from flying import DT, missile_spec, only, path, run

import physics_homing as ph

FLIGHTS = json.loads((Path(__file__).parents[1] / "data/reference-flights.json").read_text())
RULES = [
    ph.CrossProduct(4),
    ph.FixedTurn(2),
    ph.EasedTurn(3.16),
    ph.Seek(500),
    ph.Seek(50, accumulate=True),
    ph.Face(),
]
DRIVES = ["physics", "kinematic", "thrust"]


def launch(world, flight, steering=None):
    target = world.add_target(flight["target"], velocity=flight["target_velocity"])
    spec = ph.MissileSpec(
        speed=flight["speed"],
        steering=steering or getattr(ph, flight["rule"])(**flight["args"]),
        drive=flight["drive"],
        assist=False,
    )
    return world.fire(flight["position"], flight["angle"], spec, target=target)


def assert_flies(world, flights):
    for step in range(1, 61):
        world.step(DT)
        for missile, flight in flights:
            if state := flight["after_step"].get(str(step)):
                assert missile.position == pytest.approx(state[:2], abs=1e-6)
                assert abs(math.remainder(missile.angle - state[2], math.tau)) < 1e-6


@pytest.mark.parametrize("flight", FLIGHTS["flights"], ids=lambda f: f"{f['rule']}-{f['drive']}")
def test_reference_flight(flight):
    world = ph.World(gravity=(0, 900))
    world.space.damping = 0.5
    assert_flies(world, [(launch(world, flight), flight)])


def test_all_reference_flights_share_one_world():
    world = ph.World()
    assert len(FLIGHTS["flights"]) == 24
    assert_flies(world, [(launch(world, flight), flight) for flight in FLIGHTS["flights"]])


@pytest.mark.parametrize("flight", FLIGHTS["flights"][::4], ids=lambda f: f["rule"])
@pytest.mark.parametrize("adapt", [lambda rule: rule, ph.per_missile], ids=["arrays", "one"])
def test_a_game_rule_that_calls_a_built_in_flies_like_it(flight, adapt):
    built_in = getattr(ph, flight["rule"])(**flight["args"])
    world = ph.World()
    assert_flies(world, [(launch(world, flight, adapt(lambda view: built_in(view))), flight)])


@pytest.mark.parametrize("drive", DRIVES)
@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_without_a_target_it_flies_straight(rule, drive):
    world = ph.World()
    missile = world.fire((0, 0), 0.5, ph.MissileSpec(steering=rule, drive=drive))
    run(world, 1)
    assert missile.position == pytest.approx((300 * math.cos(0.5), 300 * math.sin(0.5)))


@pytest.mark.parametrize("assist", [False, True])
@pytest.mark.parametrize("rule", RULES, ids=repr)
def test_turns_the_short_way_across_the_seam(rule, assist):
    world = ph.World()
    bearing = math.radians(-170)
    far = 1e5 * math.cos(bearing), 1e5 * math.sin(bearing)
    spec = missile_spec(steering=rule, assist=assist)
    missile = world.fire((0, 0), math.radians(170), spec, target=far)
    angles = np.degrees([state[2] for state in path(world, missile, 3)])
    assert angles.min() > 165
    assert angles[-60:].mean() == pytest.approx(190, abs=5)


@pytest.mark.parametrize("drive", DRIVES)
@pytest.mark.parametrize("rule", RULES, ids=repr)
@pytest.mark.parametrize("angle", [0, 2, -2.5])
def test_an_aim_point_on_the_missile_keeps_its_heading(rule, drive, angle):
    world = ph.World()
    spec = missile_spec(steering=rule, drive=drive, lead=1, speed=0)
    missile = world.fire((7, 9), angle, spec, target=(7, 9))
    run(world, 0.1)
    assert (missile.angle, *missile.position) == (angle, 7, 9)


def test_face_at_speed_zero_is_a_turret():
    world = ph.World()
    cursor = ph.Marker((0, 50))
    turret = world.fire((0, 0), 0, ph.MissileSpec(speed=0, steering=ph.Face()), target=cursor)
    world.step(DT)
    assert turret.angle == pytest.approx(math.pi / 2)
    cursor.position = (-10, 10)
    world.step(DT)
    assert (turret.angle, *turret.position) == pytest.approx((3 * math.pi / 4, 0, 0))


def test_the_rule_is_written_to_the_body_before_pymunk_steps():
    world = ph.World()
    missile = world.fire((0, 0), 0, ph.MissileSpec(assist=False), target=(300, 400))
    world.before_step(DT)
    assert missile.body in world.space.bodies
    assert missile.body.angular_velocity == pytest.approx(4 * 0.8)
    assert missile.body.velocity == (300, 0)
    world.close()


def test_a_pursuit_is_read_only():
    view = ph.Pursuit(position=[(0, 0)], angle=[0], aim=[(3, 4)], speed=10)
    assert (view.distance[0], *view.velocity[0], *view.heading[0]) == (5, 10, 0, 1, 0)
    for column in (view.position, view.error, view.speed, view.memory):
        with pytest.raises(ValueError, match="read-only"):
            column[0] = 1


@pytest.mark.parametrize(
    "answer",
    [
        lambda n: 1 / 0,
        lambda n: np.full(n, np.nan),
        lambda n: np.zeros(n + 1),
        lambda n: np.zeros((n, 1)),
        lambda n: None,
        lambda n: (np.zeros(n), np.full(n, np.inf)),
        lambda n: (np.zeros(n), np.full(n, -1)),
        lambda n: ["left"] * n,
    ],
)
def test_a_bad_rule_is_named_and_harms_nothing(answer):
    def wobbly(view):
        return answer(len(view))

    world = ph.World()
    world.add_target((200, 100))
    bad = world.fire((0, 0), 0, ph.MissileSpec(steering=wobbly))
    good = world.fire((0, 0), 0)
    with pytest.raises(ph.RuleError, match="wobbly"):
        world.step(DT)
    assert (*bad.body.position, bad.body.angular_velocity) == (5, 0, 0)
    bad.remove()
    assert [hit.missile for hit in only(ph.Hit, run(world, 2))] == [good]


@pytest.mark.parametrize("declared", [False, True])
@pytest.mark.parametrize("place", [(-400, 0), (0, 95), (-50, -60), (30, 70)])
def test_the_assist_serves_a_game_rule_within_its_limit(declared, place):
    def rule(view):
        return 3 * np.sin(view.error)

    if declared:
        rule.turn_limit = 3
    world = ph.World()
    target = world.add_target(place)
    missile = world.fire((0, 0), 0, ph.MissileSpec(steering=rule))
    angles = [state[2] for state in path(world, missile, 5)]
    assert not target.alive
    assert np.abs(np.diff(angles)).max() <= 3 * DT + 1e-9


def test_a_rule_may_add_bodies_and_push_them():
    world = ph.World()
    rock = world.add_target((500, 500))

    def meddler(view):
        rock.body.velocity = (60, 0)
        world.add_target((900, 900))
        return np.zeros(len(view))

    missile = world.fire((0, 0), 0, ph.MissileSpec(steering=meddler, assist=False))
    run(world, 1)
    assert (*rock.position, *missile.position) == pytest.approx((560, 500, 300, 0))


def test_equal_specs_share_one_call():
    calls = []

    def rule(view):
        calls.append(len(view))
        return np.zeros(len(view))

    world = ph.World()
    for shot in range(50):
        world.fire((0, 0), 0, ph.MissileSpec(steering=rule, lifetime=0.1), target=(900, 0))
        world.fire((0, 0), 0, ph.MissileSpec(steering=ph.CrossProduct(shot), lifetime=0.1))
    world.step(DT)
    assert calls == [50]


def test_a_swarm_flies_the_reference_flight_too():
    world = ph.World()
    assert_flies(world, [(launch(world, flight), flight) for flight in FLIGHTS["flights"] * 45])
