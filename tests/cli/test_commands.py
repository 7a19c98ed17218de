import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import physics_homing as ph
from physics_homing.cli import main
from physics_homing.scenes import list_scenes, save_weapon

COMMAND = [sys.executable, "-m", "physics_homing"]
SMALL = ["--seconds", "0.4", "--size", "320x180", "--seed", "3"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(ph.__file__).parents[1]), prepend=os.pathsep)


@pytest.fixture
def summary(capsys):
    def run(*words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_version_and_help(capsys):
    assert main(["--version"]) == main(["--help"]) == main(["play", "--help"]) == 0
    out = capsys.readouterr().out
    assert ("(compiled)" if ph.COMPILED else "(plain Python)") in out
    assert all(word in out for word in (ph.__version__, "compare", "tune", "--record"))


def test_list(capsys, summary):
    assert main(["list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list_scenes()
    assert all(Path(row["path"]).is_file() for row in summary("list"))


def test_a_seed_repeats_in_another_process(summary):
    words = ["run", "heat-seeker", "--seconds", "3.5", "--seed"]
    done = subprocess.run([*COMMAND, *words, "7", "--json"], capture_output=True, check=True)
    here = summary(*words, "7")
    assert json.loads(done.stdout) == here
    said = done.stderr.splitlines()  # a plain build says so once, with the cure
    assert [b"plain Python" in line and b"pip install" in line for line in said] == (
        [] if ph.COMPILED else [True]
    )
    assert here.keys() >= {"fired", "hits", "destroyed", "respawned", "expired", "digest"}
    assert (here["seconds"], here["hits"] > 0) == (3.5, True)
    assert summary(*words, "8")["digest"] != here["digest"]


def test_run_fires_a_weapon_file(summary):
    save_weapon(ph.MissileSpec(speed=0, lifetime=0.1), "dud.toml")
    result = summary("run", "--seconds", "1", "--weapon", "dud.toml", "--seed", "1")
    assert result["expired"] == result["fired"] > 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rnu", "Did you mean 'run'?"),
        ("swarm", "physics-homing play swarm"),
        ("run swam", "Did you mean 'swarm'?"),
        ("run gone.toml", "gone.toml: No such file"),
        ("run bad.toml", "bad.toml: titel is not a known key"),
        ("run --weapon .", "physics-homing: ."),
        ("run --seconds nan", "--seconds: must be a number from 0"),
        ("run --seconds -1", "--seconds: must be a number from 0"),
        ("run --seed 1.5", "--seed: must be a whole number"),
        ("--sede 1", "unrecognized arguments"),
        ("--size 5x5", "must be like 1280x720"),
        ("--record film.mp4", "a .gif file"),
        ("--screenshot gone/a.png", "not a folder"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(capsys, words, message):
    Path("bad.toml").write_text("format = 1\ntitel = 'x'")
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_play_without_a_display_saves_a_picture_and_never_over_another(capsys):
    Path("physics-homing-heat-seeker.png").write_text("mine")
    assert main(SMALL) == 0
    out, err = capsys.readouterr()
    assert "no display" in err and "digest" in out
    assert Path("physics-homing-heat-seeker.png").read_text() == "mine"
    with Image.open("physics-homing-heat-seeker-2.png") as picture:
        assert picture.size == (320, 180)
        assert len(picture.getcolors(10**6)) > 100


def test_a_recording_is_the_same_run_as_run(summary):
    played = summary("play", "chase", *SMALL, "--record", "é.gif", "--screenshot", "a.PNG")
    assert played == summary("run", "chase", "--seconds", "0.4", "--seed", "3")
    assert sorted(os.listdir()) == ["a.PNG", "é.gif"]
    with Image.open("é.gif") as film:
        assert (film.size, film.n_frames, film.info["duration"]) == ((320, 180), 10, 40)


def test_only_a_recording_leaves_a_progress_bar_in_a_log(capsys):
    words = ["play", "--seconds", "1", "--size", "320x180", "--json"]
    assert main([*words, "--record", "a.gif"]) == 0
    out, err = capsys.readouterr()
    assert re.search(r"Seconds recorded .* 1/1 ", err)
    assert json.loads(out)["seconds"] == 1
    assert main(words) == 0
    assert "Seconds" not in capsys.readouterr().err


def test_watch_races_the_weapons_given(capsys):
    assert main(["compare", "--watch", "--against", "rope"]) == 0
    lines = dict(line.rsplit(maxsplit=1) for line in capsys.readouterr().out.splitlines())
    assert (lines["fired"], lines["hits"], lines["flying"]) == ("3", "1", "2")
    assert os.listdir() == ["physics-homing-rope.png"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_stops_a_recording_and_leaves_no_file():
    words = ["play", "--seconds", "9999", "--size", "320x180", "--record", "a.gif"]
    with subprocess.Popen(
        [*COMMAND, *words],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"no display" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert (process.returncode, os.listdir()) == (130, [])


@pytest.mark.skipif(os.name != "posix", reason="needs EPIPE")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "list"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
