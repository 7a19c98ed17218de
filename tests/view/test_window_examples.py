import itertools
import os
import re
import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pygame
import pytest

import physics_homing as ph
from physics_homing.scenes import save_weapon

ROOT = Path(__file__).parents[2]
ASTEROIDS = ROOT / "examples" / "asteroids.py"


def run(path, *arguments):
    command = [sys.executable, path, *arguments]
    env = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def counts(done):
    assert done.returncode == 0, done.stderr
    return Counter({name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", done.stdout)})


@pytest.fixture
def asteroids():
    yield runpy.run_path(str(ASTEROIDS))
    pygame.mixer.quit()


def test_asteroids_plays_itself():
    seen = counts(run(ASTEROIDS, "--seconds", "3"))
    assert seen["Fired"] >= seen["Hit"] >= seen["Destroyed"] >= seen["Split"] >= 3
    assert seen["Explosion"] == seen["Hit"] + seen["Destroyed"] + seen["Expired"]


def test_own_sprites_plays_itself_and_ends_without_a_display():
    seen = counts(run(ROOT / "examples" / "own_sprites.py"))
    assert seen["Hit"] >= 3 * seen["Destroyed"] >= 3


def test_a_destroyed_rock_splits_in_two_and_the_games_handler_still_runs(asteroids):
    game = asteroids["Game"]()
    game.add_rock((100, 100), 52, 0)
    game.world.targets[0].destroy()
    game.step(0, False, False)
    assert list(game.rocks.values()) == [26, 26]
    assert [target.body for target in game.world.targets] == list(game.rocks)
    game.shield = 0
    game.add_rock(game.ship.position, 13, 0)
    game.step(0, False, False)
    assert game.lives == 2


def test_asteroids_flies_exactly_the_weapon_in_a_file(asteroids, tmp_path):
    weapon = ph.MissileSpec(speed=123, steering=ph.FixedTurn(2), blast=ph.Blast(50), team="a")
    save_weapon(weapon, tmp_path / "weapon.toml")
    game = asteroids["Game"](tmp_path / "weapon.toml")
    game.step(0, False, True)
    assert [missile.spec for missile in game.world.missiles] == [weapon]


def test_a_missing_weapon_file_gets_a_message(tmp_path):
    done = run(ASTEROIDS, tmp_path / "absent.toml")
    assert done.returncode == 2
    assert "absent.toml" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_homing_part_of_asteroids_is_fifteen_lines_of_public_names():
    lines = ASTEROIDS.read_text(encoding="utf-8").splitlines()
    marked = [line for line in lines if line.endswith("  # homing")]
    library = r"physics_homing|\b(world|view|scenes|renderer|effects|sounds)\.|World|Spec|Destroyed"
    assert marked == [line for line in lines if re.search(library, line)]
    assert len(marked) <= 15
    assert not any(re.search(r"\._[a-z]|;", line) for line in marked)


def test_the_program_in_the_manual_draws_a_hit(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "drawing.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    pygame.mixer.quit()
    assert not names["target"].alive
    assert (tmp_path / "hit.gif").read_bytes().startswith(b"GIF89a")


def test_the_drawing_benchmark_reports_its_ratio():
    done = run(ROOT / "benchmarks" / "drawing.py", "bullets")
    assert re.search(r"[\d.]+x a plain fblits", done.stdout), done.stderr


def test_the_tower_defence_credits_its_towers_and_uses_no_pymunk():
    path = ROOT / "examples" / "tower_defence.py"
    seen = counts(run(path, "--seconds", "14"))
    assert seen["chain"] > 3 < seen["sent"]
    assert seen["lives"] == 20
    assert "pymunk" not in path.read_text(encoding="utf-8")


def test_the_shooter_meets_its_boss_and_beats_it():
    seen = counts(run(ROOT / "examples" / "shooter.py"))
    assert (seen["boss"], seen["shields"] > 0) == (0, True)
    assert 100 + 10 * seen["sent"] >= seen["score"] >= 100 + 5 * seen["sent"] > 200


def test_the_platformer_shoots_missiles_down():
    assert counts(run(ROOT / "examples" / "platformer.py", "--seconds", "8"))["ShotDown"] >= 2


def test_the_platformers_planks_are_one_way_and_its_quick_load_replays_the_game():
    game = runpy.run_path(str(ROOT / "examples" / "platformer.py"))["Game"]()
    world, shot = game.world, ph.MissileSpec(targeting="none", collider="always")
    rising, falling = world.fire((200, 150), 1.57, shot), world.fire((260, 230), -1.57, shot)
    game.quick_save()
    places = []
    for _ in range(2):
        events = world.advance(0.25)
        assert (rising.alive, falling.alive) == (True, False)
        assert [e.point.y for e in events if isinstance(e, ph.Hit) and e.missile is falling] == [
            pytest.approx(184)
        ]
        for _ in range(4):
            world.advance(0.5, lambda dt: game.control(*game.autopilot()))
        places.append(game.body.position)
        game.quick_load()
    assert places[0] == pytest.approx(places[1], abs=0.5)


@pytest.mark.slow
def test_the_horde_upgrades_its_weapons_and_goes_on_from_a_save_in_a_new_process(tmp_path):
    horde, file = ROOT / "examples" / "horde.py", ("--file", tmp_path / "save.json")
    whole = counts(run(horde, "--seconds", "16"))
    assert counts(run(horde, "--seconds", "12", "--save", *file))["kills"] < whole["kills"]
    assert counts(run(horde, "--seconds", "4", "--load", *file)) == whole
    assert whole["level"] >= 3


def test_the_platformer_can_be_compared_under_each_drive():
    example = runpy.run_path(str(ROOT / "examples" / "platformer.py"))
    result = ph.tuning.compare_game(
        lambda *given: itertools.islice(example["play_unseen"](*given), 600),
        example["ROCKET"],
        seeds=[1],
    )
    assert [row.missiles for row in result.rows] == [6] * 3  # two turrets, by half time
    assert any("shot down" in row.misses for row in result.rows)
