"""Targets that really move, and routes through a level."""

import dataclasses
import math
import random
import runpy
from pathlib import Path

import numpy as np
import pymunk
import pytest
from busy_world import play
from flying import DT, TOUGH, ball, box, names, only, outcomes, path, run

import physics_homing as ph
from physics_homing.lab.maze import Maze

TRIALS = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "moving_targets.py"))
ROUTED = ph.MissileSpec(steering=ph.CrossProduct(9), navigate=True, lifetime=30)


def test_it_hits_a_circling_target_from_every_phase():
    world = ph.World()
    for lane in range(16):
        centre = pymunk.Vec2d(400, 9000 * lane)
        place = centre + pymunk.Vec2d.from_polar(60, lane * math.tau / 16)
        target = world.add_target(place, ph.TargetSpec(motion=ph.Circling(centre, 150)))
        world.fire((0, centre.y), 0, target=target)
    assert len(only(ph.Destroyed, run(world, 10))) == 16


@pytest.mark.slow
@pytest.mark.parametrize("kind", TRIALS["KINDS"][:5])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"steering": ph.FixedTurn(3), "drive": "kinematic"},
        {"steering": ph.EasedTurn(2), "drive": "thrust"},
    ],
)
def test_the_assist_is_no_worse_than_no_assist(changes, kind):
    helped, plain = (
        TRIALS["chase"](ph.MissileSpec(assist=on, **changes), kind, 40) for on in (True, False)
    )
    assert helped >= plain - 0.05


@pytest.mark.parametrize(("drive", "least"), [("physics", 1), ("thrust", 0.95)])
def test_a_curved_prediction_meets_a_bouncing_ball_and_misses_the_floor(drive, least):
    spec = ph.MissileSpec(lead=1, predict="curved", avoid_walls=160, drive=drive)
    assert TRIALS["bounce"](spec, 40)[0] >= least
    assert TRIALS["bounce"](ph.MissileSpec(lead=1, drive=drive), 40)[0] < 0.95


def test_a_curved_prediction_flies_straight_to_where_a_falling_body_will_be():
    world = ph.World(gravity=(0, 200))
    body, _ = ball(world.space, (300, -100))  # it reaches (300, 0) after 1 s, as the missile does
    missile = world.fire(
        (0, 0), 0, ph.MissileSpec(lead=1, predict="curved"), target=world.track(body)
    )
    flight = np.array(path(world, missile, 2))
    assert (len(flight) * DT, np.abs(flight[:, 1]).max()) == (
        pytest.approx(0.97, abs=0.03),
        pytest.approx(0, abs=6),
    )


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_avoid_walls_pulls_out_of_a_dive_that_the_rule_would_not(drive):
    def crashes(avoid_walls):
        world = ph.World()
        world.add_wall((-9000, 50), (9000, 50), 100)
        spec = ph.MissileSpec(
            steering=ph.CrossProduct(3), avoid_walls=avoid_walls, drive=drive, lifetime=2
        )
        world.fire_many(
            [(0, -height) for height in range(135, 175, 4)], math.pi / 2, spec, target=(900, -30)
        )
        return len(only(ph.Hit, run(world, 2)))

    assert (crashes(0) > 3, crashes(60)) == (True, 0)


def test_weak_thrust_slows_down_to_make_its_turn():
    world = ph.World()
    world.add_target((400, 0))
    rule, thrust = ph.CrossProduct(math.tau), ph.Thrust(acceleration=400)
    spec = ph.MissileSpec(
        speed=400, steering=rule, drive="thrust", thrust=thrust, launch=ph.Launch(speed=0)
    )
    world.fire((0, 0), 0, spec).body.velocity = 0, 200
    assert only(ph.Hit, run(world, 10))[0].time < 3.6


@pytest.mark.parametrize("kind", ["body", "marker", "function"])
def test_it_leads_a_thing_that_is_moved_by_position_but_not_a_teleport(kind):
    def flight(speed, jump=0, lead=1):
        world, marker = ph.World(), ph.Marker((600, 0))
        body, _ = ball(world.space, (600, 0), body_type=pymunk.Body.KINEMATIC)
        thing = {"body": body, "marker": marker}.get(kind) or world.track(lambda: marker.position)
        missile = world.fire((0, 0), 0, ph.MissileSpec(lead=lead), target=thing)
        for step in range(60):
            body.position = marker.position = 600, speed * step * DT + jump * (step > 20)
            world.step(DT)
        return missile.angle

    assert flight(150) == pytest.approx(math.asin(150 / 300), abs=0.1)
    assert flight(150, lead=0) < 0.35
    assert flight(0, jump=200) == flight(0, jump=200, lead=0)


@pytest.mark.parametrize("follow_arc", [True, False])
def test_a_shell_out_of_fuel_can_follow_its_arc(follow_arc):
    world = ph.World(gravity=(0, 500))
    spec = ph.MissileSpec(drive="thrust", fuel=0.1, thrust=ph.Thrust(follow_arc=follow_arc))
    shell = world.fire((0, 0), -1, spec)
    run(world, 1.5)
    assert shell.angle == pytest.approx(shell.velocity.angle if follow_arc else -1, abs=0.05)


def test_thrust_keeps_its_speed_against_damping():
    world = ph.World()
    world.space.damping = 0.1
    missile = world.fire((0, 0), 0, ph.MissileSpec(drive="thrust"))
    run(world, 3)
    assert missile.velocity.length == pytest.approx(300)


@pytest.mark.parametrize("changes", [{"avoid_walls": 200}, {"navigate": True}])
def test_a_flight_in_metres_is_the_flight_in_pixels(changes):
    def flight(unit):
        world = ph.World()
        world.space.collision_slop = 0.1 * unit
        world.add_wall((300 * unit, -120 * unit), (300 * unit, 130 * unit), 8 * unit)
        dodger = ph.Flee(50 * unit, 100 * unit, 900 * unit)
        world.add_target((700 * unit, 0), ph.TargetSpec(radius=16 * unit, motion=dodger))
        scaled = {
            name: value * unit if name == "avoid_walls" else value
            for name, value in changes.items()
        }
        missile = world.fire((0, 0), 0, ph.MissileSpec(speed=300 * unit, radius=3 * unit, **scaled))
        states = np.array(path(world, missile, 8))
        assert not world.targets
        return states[:, :2] / unit

    assert flight(1 / 64) == pytest.approx(flight(1), abs=1e-3)


def test_a_small_teleport_in_metres_sweeps_nothing():
    world = ph.World()
    body, _ = ball(world.space, (-3, 0), radius=0.3)
    missile = world.fire((0, 0), 0, ph.MissileSpec(speed=0, radius=0.06))
    world.before_step(DT)
    world.space.step(DT)
    body.position = 3, 0
    assert (outcomes(world.after_step()), missile.alive) == ([], True)


def test_it_aims_at_a_weak_point_and_loses_it_with_the_target():
    world = ph.World()
    body, _ = box(world.space, (400, 0), (40, 200), pymunk.Body.KINEMATIC)
    eye = pymunk.Circle(body, 8, (-20, 80))
    world.space.add(eye)
    boss = world.track(body)
    near, far = (world.fire(start, 0, target=eye) for start in ((0, 0), (-900, 0)))
    assert (near.target, world.incoming(boss)) == (eye, [near, far])
    events = run(world, 2)
    assert [(hit.shape, hit.target) for hit in only(ph.Hit, events)] == [(eye, boss)]
    assert (names(events[-1:]), events[-1].target, far.target) == (["LockLost"], eye, None)


@pytest.mark.parametrize("moving", [False, True])
@pytest.mark.parametrize("drive", ["physics", "thrust"])
def test_it_finds_its_way_through_mazes(moving, drive):
    spec = dataclasses.replace(ROUTED, drive=drive, thrust=ph.Thrust(acceleration=4000))
    assert TRIALS["through_mazes"](spec, 3, moving) == [1, 0]


def room(wrap=None):
    world = ph.World(wrap=wrap)
    world.add_walls((0, 0, 900, 600), 20) if wrap is None else None
    return world, world.add_target((750, 300))


def test_a_route_follows_walls_that_come_and_go():
    world, target = room()
    world.add_box((440, 150, 460, 450))
    top = world.add_box((440, 0, 460, 150))
    missile = world.fire((60, 300), 0, ROUTED)
    run(world, 0.7)
    assert missile.position.y > 330
    world.space.remove(top)
    world.add_wall((450, 450), (450, 600))
    flight = np.array(path(world, missile, 9))
    assert (target.alive, flight[:, 1].min() < 150) == (False, True)


def test_a_route_crosses_the_seam():
    world, target = room(wrap=(900, 600))
    world.add_wall((600, -10), (600, 610))
    missile = world.fire((500, 300), 0.5, ROUTED)
    assert np.array(path(world, missile, 9))[:, 0].min() < 10
    assert not target.alive


def test_with_a_clear_way_or_no_route_it_chases_as_before():
    def flight(navigate, walled_in):
        world, _ = room()
        if walled_in:
            world.add_walls((700, 250, 800, 350), 10)
        return path(
            world, world.fire((60, 200), 0, dataclasses.replace(ROUTED, navigate=navigate)), 1.5
        )

    assert (flight(True, False), flight(True, True)) == (flight(False, False), flight(False, True))


def test_it_keeps_its_lock_while_it_goes_round():
    world, target = room()
    spec = dataclasses.replace(ROUTED, seeker=ph.Seeker(line_of_sight=True, sticky=False, cone=1))
    world.fire((60, 300), 0, spec)
    run(world, 0.1)
    world.add_wall((450, 150), (450, 600))
    assert "LockLost" not in names(run(world, 6))
    assert not target.alive


def test_routes_and_forecasts_go_on_alike_after_a_restore_and_a_load():
    world, chance = ph.World(seed=1), random.Random(1)
    maze = Maze(4, 200, chance)
    for start, end in maze.walls:
        world.add_wall((start.real, start.imag), (end.real, end.imag))
    route = [(place.real, place.imag) for place in maze.wander((3, 3), 9, chance)]
    world.add_target(route[0], dataclasses.replace(TOUGH, motion=ph.Waypoints(route)))
    spec = ph.LauncherSpec(
        missile=dataclasses.replace(ROUTED, lead=1, predict="curved"), automatic=True
    )
    world.add_launcher((100, 100), spec)
    run(world, 2)
    saved = world.save()
    expected = play(world, 120)
    world.restore(saved)
    assert play(world, 120) == play(ph.World.from_bytes(saved.to_bytes()), 120) == expected
