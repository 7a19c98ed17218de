"""The comparison of drives in a whole game or scene."""

import dataclasses
import json
import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

import physics_homing as ph
from physics_homing import tuning
from physics_homing.cli import main
from physics_homing.scenes import load_scene, save_weapon

SHOT = ph.MissileSpec(lifetime=1.5)
TOUGH = ph.TargetSpec(health=math.inf)


def shooting_range(spec, seed):
    """Three shots hit, one meets a wall and one falls short. The game has another weapon too."""
    world = ph.World(seed=seed)
    world.add_wall((200, 900), (200, 1100))
    for y, x in [(0, 319), (200, 319), (400, 319), (1000, 319), (2000, 9000)]:
        world.fire((0, y), 0, dataclasses.replace(spec, damage=2), target=world.add_target((x, y)))
    world.fire((0, 5000), 0, ph.MissileSpec(speed=7, lifetime=0.1))
    for _ in range(200):
        yield world
        world.step(1 / 60)


def test_it_counts_the_weapons_hits_their_time_and_each_reason_for_a_miss():
    seen = []
    result = tuning.compare_game(
        shooting_range, SHOT, seeds=[4, 5], progress=lambda *n: seen.append(n)
    )
    assert [row.drive for row in result.rows] == ["physics", "kinematic", "thrust"]
    for row in result.rows:
        assert (row.missiles, row.hit_rate) == (10, 0.6)
        assert row.misses == {"hit a wall": 2, "out of time": 2}
        assert row.time_to_hit == pytest.approx(1, abs=1 / 59)
        assert (row.low, row.high) == pytest.approx((0.3127, 0.8318), abs=1e-4)  # Wilson's, 6 of 10
    assert (seen[0], seen[-1]) == ((0, 6), (6, 6))
    with ThreadPoolExecutor(2) as pool:
        assert tuning.compare_game(shooting_range, SHOT, seeds=[4, 5], executor=pool) == result


def test_games_that_differ_widen_the_range_and_late_missiles_are_left_out():
    def lucky_or_not(spec, seed):
        world = ph.World()
        world.add_target((100 if random.Random(seed).random() < 0.5 else 9000, 0), TOUGH)
        for step in range(240):
            if step % 12 == 0:
                world.fire((0, 0), 0, spec)
            yield world
            world.step(1 / 60)

    (row,) = tuning.compare_game(lucky_or_not, SHOT, drives="physics").rows
    assert row.missiles == 8 * 13  # those fired by 2.5 s, of 4
    assert row.high - row.low > 0.5  # as for 8 missiles; 104 independent ones would give 0.19


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (ph.MissileSpec(assist=False, lifetime=3), "orbited"),
        (ph.MissileSpec(targeting="none", lifetime=1), "no target"),
        (ph.MissileSpec(targeting="none", speed=9000), "out of bounds"),
        (ph.MissileSpec(fuel=0, lifetime=1), "no target"),
        (ph.MissileSpec(speed=1), "still flying"),
    ],
)
def test_reasons(spec, reason):
    def play(spec, seed):
        world = ph.World(bounds=(-900, -900, 900, 900))
        world.add_target((0, 75), ph.TargetSpec(radius=4))
        world.fire((0, 0), 0, spec)
        for _ in range(240):
            yield world
            world.step(1 / 60)

    assert tuning.compare_game(play, spec, seeds=[1], drives="physics").rows[0].misses == {
        reason: 1
    }


@pytest.mark.parametrize(
    ("play", "options", "error", "words"),
    [
        (lambda spec, seed: ph.World(), {}, TypeError, "must yield"),
        (lambda spec, seed: [], {}, ValueError, "yielded nothing"),
        (lambda spec, seed: [ph.World()], {}, ValueError, "No missile"),
        (shooting_range, {"seeds": 8}, TypeError, r"range\(8\)"),
        (shooting_range, {"drives": "warp"}, ValueError, "drives"),
    ],
)
def test_mistakes(play, options, error, words):
    with pytest.raises(error, match=words):
        tuning.compare_game(play, SHOT, **options)


@pytest.mark.slow
def test_the_command_plays_a_tiled_scene_with_a_weapon_swapped_in(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blind = ph.MissileSpec(lifetime=1)
    save_weapon(blind, "blind.toml")
    words = ["compare", "--scene", "dungeon", "--games", "2", "--seconds", "3", "--seed", "5"]
    words += ["--weapon", "blind.toml"]
    assert main([*words, "--json", "--csv", "rows.csv", "--plot", "paths.png"]) == 0
    data = json.loads(capsys.readouterr().out)
    scene = load_scene("dungeon").with_weapon(blind)
    assert data == tuning.compare_scene(scene, seconds=3, seeds=[5, 6]).as_dict()
    assert all("hit a wall" in row["misses"] for row in data["rows"])
    assert (tmp_path / "rows.csv").read_text().startswith("drive,missiles,hit_rate,low,high,")
    with Image.open("paths.png") as image:
        assert image.width > 1000
    assert main(words) == 0
    assert "95% range" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--scene maze --against still", "--against cannot go"),
        ("--scene maze --games 0", "--games"),
        ("--scene maze --aids on off", "one name"),
        ("--scene mase", "Did you mean"),
        ("--games 3", "add --scene"),
    ],
)
def test_mistakes_on_the_command_line(flags, words, capsys):
    assert main(["compare", *flags.split()]) == 2
    assert words in capsys.readouterr().err


def rock_on_the_way(spec, seed):
    world = ph.World()
    world.add_target((150, 0), TOUGH)
    world.fire((0, 0), 0, spec, target=world.add_target((300, 0)))
    world.fire((0, 900), 0, spec, target=world.add_target((300, 900)))
    for _ in range(200):
        yield world
        world.step(1 / 60)


@pytest.mark.parametrize(("pierce", "misses"), [(0, {"hit something else": 1}), (1, {})])
def test_a_hit_on_what_it_was_after_is_counted_apart_from_others(pierce, misses):
    spec = dataclasses.replace(SHOT, pierce=pierce, seeker=ph.Seeker(range=500))
    (row,) = tuning.compare_game(rock_on_the_way, spec, seeds=[1], drives="physics").rows
    assert (row.hit_rate, row.misses) == (1 - len(misses) / 2, misses)


def test_an_unguided_shot_may_hit_anything():
    def play(spec, seed):
        world = ph.World()
        world.add_target((150, 0))
        world.fire((0, 0), 0, spec)
        for _ in range(200):
            yield world
            world.step(1 / 60)

    spec = dataclasses.replace(SHOT, targeting="none")
    assert tuning.compare_game(play, spec, seeds=[1], drives="physics").rows[0].hit_rate == 1


def test_a_game_may_restart_in_a_new_world():
    def twice(spec, seed):
        yield from shooting_range(spec, seed)
        yield from shooting_range(spec, seed)

    (row,) = tuning.compare_game(twice, SHOT, seeds=[1], drives="thrust").rows
    assert (row.missiles, row.hit_rate) == (10, 0.6)


def test_a_missile_whose_target_has_died_gets_no_credit_for_a_rock():
    def play(spec, seed):
        world = ph.World()
        world.add_target((300, 0), TOUGH)
        world.fire((0, 0), 0, spec, target=(prey := world.add_target((400, 0))))
        for step in range(200):
            yield world
            world.step(1 / 60)
            if step == 10:
                prey.destroy()

    spec = dataclasses.replace(SHOT, targeting="none")
    (row,) = tuning.compare_game(play, spec, seeds=[1], drives="physics").rows
    assert row.misses == {"hit something else": 1}
