"""Counts choose between ways of doing one job. Each way gives the same run."""

import functools
import importlib
import math
import random

import pytest
from busy_world import busy_world, described, play
from flying import DT, box

import physics_homing as ph

THRESHOLDS = [
    "geometry.broad_phase.TRY_ALL",
    "geometry.broad_phase.CHUNK",
    "geometry.broad_phase._FEW",
    "physics.frame.BATCH_GAIN",
    "physics.frame._FEW",
    "physics.missile_bodies.FEW_SHAPES",
    "physics.scenery._MOST_NOTED",
    "physics.scenery._SHORT",
    "step.SWARM",
    "systems.blasts.FEW_VICTIMS",
    "systems.choice.MANY_PAIRS",
    "systems.forecast._ROWS_AT_ONCE",
    "systems.hits.MOST_PLACED",
    "systems.paths._AT_ONCE",
    "systems.paths._THRONG",
    "systems.paths.BIG_SIDE",
    "systems.paths.FEW_MISSILES",
    "systems.paths.FEW_PAIRS",
    "systems.paths.MOST_CANDIDATES",
    "systems.seekers.TRY_ALL",
    "systems.seekers._PAIRS_AT_ONCE",
]


def crowd():
    """Two sides, with tiles, tracked bodies and each way of choosing a target."""
    chance, world = random.Random(1), ph.World(seed=1)

    def anywhere():
        return chance.uniform(0, 900), chance.uniform(0, 600)

    for x, y in (anywhere() for _ in range(40)):
        world.add_box((x, y, x + 24, y + 24))
    for number in range(40):
        spec = ph.TargetSpec(health=3, team=number % 2, radius=9)
        if number % 4:
            world.add_target(anywhere(), spec, velocity=(chance.uniform(-60, 60), 20))
        else:
            world.track(box(world.space, anywhere(), (30, 8))[0], spec)
    weapons = [
        {"targeting": "spread", "seeker": ph.Seeker(range=300)},
        {"seeker": ph.Seeker(cone=1, sticky=False), "blast": ph.Blast(120, 0.3, 20)},
        {"seeker": ph.Seeker(range=250, line_of_sight=True), "collider": "always", "bounces": 1},
        {"seeker": ph.Seeker(prey="all"), "health": 1},
        {"lead": 1, "predict": "curved", "fuse": 25, "pierce": 1},
    ]
    for number in range(150):
        spec = ph.MissileSpec(team=number % 2, **weapons[number % 5])
        world.fire(anywhere(), chance.uniform(0, math.tau), spec)
    return [described(event) for _ in range(40) for event in world.step(DT)]


def busy():
    return play(busy_world()[0], 50)


@functools.cache
def usual(scenario):
    return scenario()


def assert_alike(found, expected):
    if isinstance(expected, list | tuple):
        assert len(found) == len(expected)
        for pair in zip(found, expected, strict=True):
            assert_alike(*pair)
    else:
        assert found == expected or math.isclose(found, expected, abs_tol=1e-6)


@pytest.mark.parametrize("value", [1, 10**9])
@pytest.mark.parametrize("name", THRESHOLDS)
def test_both_sides_of_a_threshold_give_the_same_run(name, value, monkeypatch):
    expected = [usual(crowd), usual(busy)]
    assert sum(row[0] == "Hit" for row in expected[0]) > 80
    module, constant = f"physics_homing.sim.{name}".rsplit(".", 1)
    monkeypatch.setattr(importlib.import_module(module), constant, value)
    assert_alike([crowd(), busy()], expected)
