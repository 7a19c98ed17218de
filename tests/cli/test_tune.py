import json
import math
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import physics_homing as ph
from physics_homing import tuning
from physics_homing.cli import main
from physics_homing.lab.flights import fly
from physics_homing.lab.trial import Shot
from physics_homing.scenes import load_weapon, save_weapon


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_json(capsys, flags, status=0):
    assert main(["tune", "--json", *flags.split()]) == status
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def test_it_gives_the_turn_radius_a_verdict_and_both_maps(capsys):
    assert main(["tune", "--cells", "10", "--lifetime", "3", "--plot"]) == 0
    out = capsys.readouterr().out
    assert "Turn radius: 75.0 px" in out
    assert "orbits" in out
    assert any(
        len(row.split()) == 2 and all("ooo" in s for s in row.split()) for row in out.splitlines()
    )
    with Image.open("tune.png") as image:
        assert image.format == "PNG"


@pytest.mark.parametrize("hit_radius", [30, 2])
def test_flags_are_in_degrees(capsys, hit_radius):
    flags = f"--speed 400 --turn-rate-deg 180 --hit-radius {hit_radius} --cells 2 --lifetime 1"
    data = as_json(capsys, flags)
    assert data["turn_radius"] == pytest.approx(400 / math.pi)
    assert data["hit_radius"] == hit_radius


def test_a_missile_that_never_turns_has_no_infinity_in_its_json(capsys):
    assert as_json(capsys, "--turn-rate-deg 0 --cells 2 --lifetime 1")["turn_radius"] is None


@pytest.mark.slow
def test_a_tuned_weapon_keeps_its_other_fields_and_hits_as_promised(capsys):
    save_weapon(ph.MissileSpec(assist=False, lifetime=4, damage=7), "old.toml")
    data = as_json(capsys, "--weapon old.toml --hit-rate 85% --write new.toml")
    weapon = load_weapon("new.toml")
    assert (weapon.damage, data["parameter"]) == (7, "turn_rate_deg")
    assert math.degrees(weapon.steering.turn_rate) == pytest.approx(data["value"])
    rate = tuning.hit_rate(weapon, trial=tuning.Trial(launches=600, seed=42))
    assert rate == pytest.approx(0.85, abs=0.06)


def test_a_tuned_weapon_flies_in_asteroids_as_it_did_in_the_trial(capsys):
    as_json(capsys, "--hit-rate 0.9 --lifetime 4 --launches 50 --write tuned.toml")
    example = Path(__file__).parents[2] / "examples" / "asteroids.py"
    game = runpy.run_path(str(example))["Game"]("tuned.toml")
    nose, place = complex(*game.ship.position) + 17, -60 + 220j
    game.add_rock((nose.real + place.real, nose.imag + place.imag), 13, 0)
    (rock,) = game.rocks
    rock.velocity, rock.angular_velocity = (0, 0), 0
    game.step(0, False, True)
    (missile,) = game.world.missiles
    path = [0]
    while missile.alive:
        path.append(complex(*missile.position) - nose)
        game.step(0, False, False)
    (trial,) = fly(load_weapon("tuned.toml"), [Shot("still", place)], tuning.Trial(), paths=True)
    assert (trial.miss, game.counts["Hit"]) == (None, 1)
    assert len(path) == pytest.approx(len(trial.path), abs=2)  # the rock is not quite round
    assert path[: len(trial.path) - 1] == pytest.approx(list(trial.path[:-1]), abs=1e-6)


def test_no_answer_is_status_1_and_writes_nothing(capsys, tmp_path):
    flags = (
        "--hit-rate 0.9 --find speed --against astern --lifetime 0.2 --launches 5 --write a.toml"
    )
    assert as_json(capsys, flags, status=1)["value"] is None
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_only_when_asked(capsys):
    save_weapon(ph.MissileSpec(speed=1), "mine.toml")
    flags = ["tune", "--cells", "2", "--lifetime", "1", "--write", "mine.toml"]
    assert (main(flags), load_weapon("mine.toml").speed) == (2, 1)
    assert "--overwrite" in capsys.readouterr().err
    assert (main([*flags, "--overwrite"]), load_weapon("mine.toml").speed) == (0, 300)


def test_a_sweep_is_the_same_in_one_process_and_in_two(capsys):
    flags = "--sweep speed=200:400:3 turn_rate_deg=90,360 --launches 20 --lifetime 2"
    alone = as_json(capsys, f"{flags} --workers 1")
    assert (alone["x"]["values"], alone["y"]["values"]) == ([200, 300, 400], [90, 360])
    command = [sys.executable, "-m", "physics_homing", "tune", *flags.split(), "--workers", "2"]
    done = subprocess.run([*command, "--json"], capture_output=True, check=True)
    assert json.loads(done.stdout) == alone
    assert main(["tune", *flags.split(), "--workers", "1"]) == 0
    cells = ["360", *(f"{rate:.0%}" for rate in alone["hit_rates"][1])]
    assert cells in [line.split() for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--speed -1", "--speed"),
        ("--hit-radius 0", "--hit-radius"),
        ("--hit-rate 60", "60%"),
        ("--hit-rate 0.5 --rule face", "no turn rate"),
        ("--against dodging", "--hit-rate"),
        ("--find speed", "--hit-rate"),
        ("--sweep speed=1,2 turn_rate=1,2", "turn_rate_deg"),
        ("--sweep speed=1:2 lead=0", "LOW:HIGH:COUNT"),
        ("--sweep speed=1 speed=2", "two different"),
        ("--sweep speed=1 lead=0 --workers 0", "--workers"),
        ("--sweep speed=1 lead=0 --write a.toml", "--write"),
        ("--write .", "folder"),
    ],
)
def test_a_mistake_gives_one_message(capsys, flags, word):
    assert main(["tune", *flags.split()]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert word in err
    assert err.count("\n") == 1
