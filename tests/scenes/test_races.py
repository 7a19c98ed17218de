"""Overlaid copies of a scene, and lanes that lie side by side."""

import dataclasses
from pathlib import Path

import pytest

import physics_homing as ph
from physics_homing import tuning
from physics_homing.lab.race import race
from physics_homing.lab.trial import SITUATIONS
from physics_homing.scenes import Scene, load_scene

SPLINTERS = ph.Split(ph.MissileSpec(weave=ph.Weave(), steering=ph.CrossProduct(8)), 3, 4, after=0.7)
RACERS = {
    "wide turn": ph.MissileSpec(steering=ph.CrossProduct(1.6), bounces=1),
    "fuse": ph.MissileSpec(fuse=130, steering=ph.CrossProduct(1)),
    "luck": ph.MissileSpec(launch=ph.Launch(spread=1, speed_spread=0.5), weave=ph.Weave()),
    "split": ph.MissileSpec(split=SPLINTERS, steering=ph.CrossProduct(1)),
    "blast": ph.MissileSpec(
        drive="thrust", blast=ph.Blast(400, impulse=300), health=0.2, lifetime=3
    ),
}
DRIVES = {drive: ph.MissileSpec(drive=drive) for drive in ("physics", "kinematic", "thrust")}


def path_of(scene, battery, steps=100):
    path = []
    for _ in range(steps):
        scene.step()
        path += [missile.position for missile in scene.batteries[battery].missiles]
    return path


@pytest.mark.parametrize("name", RACERS)
def test_one_weapon_scores_the_same_in_each_stored_lane(name):
    course = load_scene(Path(__file__).parent / "data" / "lanes-format-1.toml")
    launchers = [dataclasses.replace(each, missile=RACERS[name]) for each in course.launchers]
    scene = Scene(dataclasses.replace(course, launchers=launchers), seed=3)
    scene.run(8)
    assert len({(each.hits, round(each.flight_time or 0, 6)) for each in scene.batteries}) == 1


@pytest.mark.parametrize("name", ["luck", "split"])
def test_an_overlaid_weapon_flies_as_it_would_alone_whatever_the_others_fire(name):
    bomb = ph.MissileSpec(blast=ph.Blast(900, impulse=900), lifetime=0.4)
    alone, beside = (
        Scene(race("crate", weapons, tuning.Trial()), seed=1)
        for weapons in ({"a": RACERS[name]}, {"b": bomb, "a": RACERS[name]})
    )
    assert path_of(alone, 0) == path_of(beside, 1) != []


@pytest.mark.parametrize("against", [name for name in SITUATIONS if name != "crate"])
def test_a_race_shows_the_flight_that_compare_measures(against):
    trial, weapon = tuning.Trial(launches=1), ph.MissileSpec(assist=False, lifetime=1.5)
    (row,) = tuning.compare(weapon, against, trial, drives="physics", aids="off").rows
    spec = race(against, {"physics": weapon}, trial)
    origin = complex(*spec.launchers[0].positions[0])
    shown = [complex(*each) - origin for each in path_of(Scene(spec, seed=1), 0, 80)]
    assert shown == pytest.approx(row.example.flight.path[1 : len(shown) + 1], abs=0.01)
    assert len(shown) > 5


def test_the_keys_of_the_race_push_physics_and_never_kinematic():
    def paths(*switches):
        found = []
        for battery in (0, 1):
            scene = Scene(load_scene("race"), seed=1)
            for index in (0, *switches):  # the wind is on at first
                scene.toggle(index)
            found.append(path_of(scene, battery, 150))
        return found

    calm = paths()
    for physics, kinematic in (paths(0), paths(1)):
        assert max(a.get_distance(b) for a, b in zip(physics, calm[0], strict=False)) > 50
        assert kinematic == calm[1]


def test_crates_are_in_the_way_only_while_they_are_switched_on():
    scene = Scene(load_scene("race"), seed=1)
    scene.run(5.5)
    scene.toggle(2)
    scene.run(5.5)
    assert (scene.summary()["hits"], scene.summary()["crashed"]) == (3, 3)


def test_a_rewind_across_a_replay_gives_the_same_race_again():
    scene = Scene(race("blast", DRIVES | {"lucky": RACERS["luck"]}, tuning.Trial()), seed=1)
    scene.run(1)
    saved, _ = scene.save(), scene.run(9)
    summary = scene.summary()
    scene.restore(saved)
    scene.run(9)
    assert scene.summary() == summary and summary["hits"] >= 8
