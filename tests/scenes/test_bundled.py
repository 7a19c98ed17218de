"""Each bundled scene plays itself, and shows what it says that it shows."""

import dataclasses
import functools
import math
from collections import Counter

import pytest
from flying import unguided

import physics_homing as ph
from physics_homing._assets import asset_path
from physics_homing.scenes import Scene, list_scenes, load_scene
from physics_homing.scenes.race import race

SECONDS = {"swarm": 5, "dogfight": 7, "arsenal": 25}


@functools.cache
def played(name):
    scene = Scene(load_scene(name), seed=7)
    return scene, [event for _ in range(60 * SECONDS.get(name, 12)) for event in scene.step()]


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def fizzled(scene, missile):
    left, top, right, bottom = scene.world.bounds or (-math.inf, -math.inf, math.inf, math.inf)
    x, y = missile.position
    is_inside = left + 0.01 < x < right - 0.01 and top + 0.01 < y < bottom - 0.01
    return missile.spec.on_expiry == "fizzle" or not is_inside


def test_every_file_is_listed():
    assert sorted(list_scenes()) == sorted(path.stem for path in asset_path("scenes").iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("name", list_scenes())
def test_the_events_add_up(name):
    scene, events = played(name)
    summary, counts = scene.summary(), Counter(map(type, events))
    assert summary["hits"] > 0
    assert summary["hits"] + summary["crashed"] == counts[ph.Hit]
    assert summary["destroyed"] + summary["shot_down"] == counts[ph.Destroyed]
    assert summary["respawned"] == counts[ph.Respawned] <= summary["destroyed"]
    assert summary["expired"] == counts[ph.Expired]
    spent = summary["fired"] - summary["flying"]
    spent -= counts[ph.Caught] + sum(fizzled(scene, e.missile) for e in of(ph.Expired, events))
    assert summary["explosions"] == counts[ph.Explosion] == spent + summary["destroyed"]
    assert sum(battery.hits for battery in scene.batteries) == summary["hits"]
    assert [event.time for event in events] == sorted(event.time for event in events)


@pytest.mark.parametrize("name", list_scenes())
def test_only_the_swarm_keeps_its_shapes_out_of_the_space(name):
    colliders = {launcher.missile.collider for launcher in load_scene(name).launchers}
    assert colliders == {"on_hit" if name == "swarm" else "always"}


def test_heat_seeker_scores_and_respawns():
    scene, events = played("heat-seeker")
    assert scene.score == 10 * len(of(ph.Destroyed, events)) > 50
    assert len(of(ph.Respawned, events)) > 5
    assert all(hit.target is not scene.players[0] for hit in of(ph.Hit, events))


def test_heat_seeker_balls_bounce_back_to_their_height():
    scene = Scene(load_scene("heat-seeker"), seed=1)
    scene.point((640, 600))
    ball, heights = scene.world.targets[1], []
    for _ in range(600):
        scene.step()
        heights.append(ball.position.y)
    assert max(heights) > 630
    assert min(heights[-200:]) == pytest.approx(170, abs=2)


def test_cross_product_has_one_missile_at_a_time():
    scene = Scene(load_scene("cross-product"), seed=7)
    for _ in range(600):
        scene.step()
        assert len(scene.world.missiles) <= 1
    assert scene.world.fired > 1


def test_orbit_traps_only_the_missile_without_assist():
    plain, assisted = played("orbit")[0].batteries
    assert (plain.hits, assisted.hits > 2) == (0, True)
    assert abs(plain.missiles[0].angle) > 3 * math.tau


@pytest.mark.parametrize("name", ["chase", "tracker", "seek"])
def test_missiles_hunt_the_player(name):
    scene, events = played(name)
    assert {event.target for event in of(ph.Locked, events)} == set(scene.players)
    assert scene.players[0] in {hit.target for hit in of(ph.Hit, events)}
    if name != "chase":
        assert bool(of(ph.Expired, events)) == (name == "seek")


@pytest.mark.slow
def test_swarm_shares_thousands_among_all_targets():
    scene, events = played("swarm")
    assert len(scene.world.missiles) > 2000
    assert len({event.target for event in of(ph.Locked, events)}) == 25


def test_dogfight_has_teams_walls_flares_and_missiles_shot_down():
    scene, events = played("dogfight")
    hits = [hit for hit in of(ph.Hit, events) if hit.target is not None]
    assert {hit.missile.team for hit in hits} == {"red", "blue"}
    assert all(hit.missile.team != hit.target.spec.team for hit in hits)
    assert "flare" in {event.target.kind for event in of(ph.Locked, events)}
    assert scene.summary()["shot_down"] > 0 < scene.summary()["crashed"]


def test_every_drive_finishes_the_race():
    batteries = played("race")[0].batteries
    assert [battery.weapon.drive for battery in batteries] == [b.spec.label for b in batteries]
    assert all(battery.hits >= 3 for battery in batteries)


SPLINTERS = ph.Split(ph.MissileSpec(weave=ph.Weave(), steering=ph.CrossProduct(8)), 3, 4, after=0.7)
RACERS = {
    "wide turn": ph.MissileSpec(steering=ph.CrossProduct(1.6), bounces=1),
    "fuse": ph.MissileSpec(fuse=130, steering=ph.CrossProduct(1)),
    "luck": ph.MissileSpec(launch=ph.Launch(spread=1, speed_spread=0.5), weave=ph.Weave()),
    "split": ph.MissileSpec(split=SPLINTERS, steering=ph.CrossProduct(1)),
    "blast": ph.MissileSpec(
        drive="thrust", blast=ph.Blast(400, impulse=300), health=0.2, lifetime=3
    ),
    "feelers": ph.MissileSpec(avoid_walls=200, drive="thrust"),
}


@pytest.mark.parametrize("name", RACERS)
def test_one_weapon_scores_the_same_in_every_lane(name):
    course = load_scene("race")
    launchers = [dataclasses.replace(each, missile=RACERS[name]) for each in course.launchers]
    for spec in (
        dataclasses.replace(course, launchers=launchers),
        race(dict.fromkeys("abcdefghijk", RACERS[name])),
    ):
        scene = Scene(spec, seed=3)
        scene.run(12)
        tallies = {
            (battery.hits, round(battery.flight_time or 0, 6)) for battery in scene.batteries
        }
        assert len(tallies) == 1


def test_a_rewound_race_has_the_same_luck_again():
    scene = Scene(race({"lucky": RACERS["luck"]}), seed=1)
    saved, _ = scene.save(), scene.run(5)
    summary = scene.summary()
    scene.restore(saved)
    scene.run(5)
    assert scene.summary() == summary


@pytest.mark.parametrize("lanes", [1, 3, 11])
def test_the_lanes_of_a_race_are_alike(lanes):
    scene = Scene(race({f"no. {n}": ph.MissileSpec() for n in range(lanes)}), seed=1)
    scene.run(3.9)
    times = [battery.flight_time for battery in scene.batteries]
    assert times[0] > 1
    assert times == pytest.approx([times[0]] * lanes)


@pytest.mark.parametrize("name", ["split", "feelers"])
def test_a_lane_flies_as_it_would_alone_whatever_its_neighbours_fire(name):
    bomb = ph.MissileSpec(blast=ph.Blast(900, impulse=900), lifetime=0.4)
    late = ph.Split(ph.MissileSpec(steering=ph.Face()), after=1.1)
    weapon = unguided(split=late) if name == "split" else RACERS[name]
    scenes = [Scene(race(lanes), seed=1) for lanes in ({"a": weapon}, {"a": weapon, "b": bomb})]
    for scene in scenes:
        scene.run(8)
    alone, beside = ((each.batteries[0].hits, each.batteries[0].flight_time) for each in scenes)
    assert alone == beside and alone[0] > 0
