import csv
import io
import json
import math
import sys

import pytest
from PIL import Image

import physics_homing as ph
from physics_homing import tuning
from physics_homing.cli import main

QUICK = ["compare", "--launches", "4", "--lifetime", "2", "--against", "astern", "--aids", "off"]


def test_the_table_gives_each_drive_and_the_reason(capsys):
    assert main(QUICK) == 0
    lines = capsys.readouterr().out.splitlines()
    drives = [line.split()[2] for line in lines if "4 never turned" in line]
    assert drives == ["physics", "kinematic", "thrust"]
    assert any("480 Hz" in line for line in lines)


def test_json_is_alone_on_stdout_and_matches_python(capsys, tmp_path):
    table, picture = tmp_path / "rows.csv", tmp_path / "paths.png"
    more = ["--against", "still", "--drive", "thrust", "--rule", "fixed_turn", "--seed", "5"]
    files = ["--csv", str(table), "--plot", str(picture)]
    assert main([*QUICK, *more, "--turn-rate-deg", "180", "--json", *files]) == 0
    data = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    spec = ph.MissileSpec(lifetime=2, steering=ph.FixedTurn(math.pi))
    trial = tuning.Trial(launches=4, seed=5)
    expected = tuning.compare(spec, ["astern", "still"], trial, drives="thrust", aids="off")
    assert data == expected.as_dict()
    astern, _ = csv.DictReader(io.StringIO(table.read_text()))
    assert (astern["never_turned"], astern["time_to_hit"]) == ("4", "")
    with Image.open(picture) as image:
        assert image.format == "PNG"


def test_csv_goes_to_stdout_without_a_name(capsys):
    assert main([*QUICK, "--drive", "physics", "--rule", "face", "seek", "--csv"]) == 0
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [row["rule"] for row in rows] == ["Face()", "Seek(500)"]


def test_watch_races_the_chosen_weapons(monkeypatch):
    races = []
    monkeypatch.setattr("physics_homing.cli.play.watch", lambda *race: races.append(race) or 0)
    assert main(["compare", "--watch", "--speed", "200", "--aids", "off", "--seed", "7"]) == 0
    ((tour, seed),) = races
    assert (seed, list(tour)[:4]) == (7, ["wind", "blast", "crate", "rope"])
    assert [launcher.missile for launcher in tour["wind"].launchers] == [
        ph.MissileSpec(speed=200, assist=False, drive=drive, solid=ph.Solid())
        for drive in ("physics", "kinematic", "thrust")
    ]


def test_without_matplotlib_json_works_and_a_plot_says_what_to_install(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main([*QUICK, "--drive", "physics", "--json"]) == 0
    monkeypatch.setattr(tuning, "compare", lambda *_, **__: pytest.fail("it began"))
    assert main(["compare", "--plot"]) == 2
    assert 'pip install ".[plot]"' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--launches 0", "--launches"),
        ("--turn-rate-deg nan", "deg/s"),
        ("--drive warp", "--drive"),
        ("--force 10", "--rule seek"),
        ("--json --csv", "share stdout"),
        ("--watch --json", "--watch"),
        ("--plot paths.doc", ".png"),
        ("--csv nowhere/rows.csv", "does not exist"),
        ("--weapon nowhere.toml", "nowhere.toml"),
    ],
)
def test_a_mistake_gives_one_message(capsys, flags, word):
    assert main(["compare", *flags.split()]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert word in err
    assert err.count("\n") == 1


@pytest.mark.slow
def test_the_bare_command_fits_one_screen_and_full_gives_every_measure(capsys):
    quick = ["compare", "--launches", "2", "--lifetime", "2"]
    assert main(quick) == 0
    lines = capsys.readouterr().out.splitlines()
    assert (len(lines) <= 30, max(map(len, lines)) <= 80) == (True, True)
    (astern,) = (line.split() for line in lines if line.startswith(" astern"))
    assert astern[1:4] == ["0%"] * 3
    assert any("What you would see" in line for line in lines)
    assert main([*quick, "--full"]) == 0
    assert "480 Hz" in capsys.readouterr().out


@pytest.mark.parametrize("aids", ["off", "assist"])
def test_these_aids_turn_a_weapons_own_routes_off(aids):
    plain, trial = ph.MissileSpec(steering=ph.CrossProduct(9)), tuning.Trial(launches=3)
    routed = ph.MissileSpec(steering=plain.steering, navigate=True, avoid_walls=99)
    rows = [
        tuning.compare(s, "maze", trial, drives="physics", aids=aids).rows for s in (plain, routed)
    ]
    assert rows[0] == rows[1]
