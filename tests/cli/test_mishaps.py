"""A full disk, a closed pipe, an odd terminal, an ill-timed Ctrl-C and an old pymunk."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import physics_homing as ph

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits and EPIPE")
ROOT = str(Path(ph.__file__).parents[1])
COMMAND = [sys.executable, "-c", "import sys, physics_homing_start as s; sys.exit(s.main())"]
COMPARE = ["compare", "--launches", "2", "--against", "still"]
PLAY = ["play", "--seconds", "0.1", "--size", "320x180"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ROOT, prepend=os.pathsep)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def fill_the_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        [*COMPARE, "--csv", "old.csv"],
        ["tune", "--plot", "old.png"],
        [*PLAY, "--screenshot", "old.png"],
        [*PLAY, "--record", "old.gif"],
    ],
    ids=lambda words: words[-2],
)
def test_a_full_disk_leaves_the_old_file_and_names_it(words):
    Path(words[-1]).write_text("good")
    done = subprocess.run(
        [*COMMAND, *words], capture_output=True, text=True, preexec_fn=fill_the_disk
    )
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1] == f"physics-homing: {words[-1]}: File too large."
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(words[-1], "good")]


@pytest.mark.slow
@pytest.mark.parametrize("words", [COMPARE, ["tune"]], ids=lambda words: words[0])
def test_a_closed_pipe_gives_status_141(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.slow
@pytest.mark.parametrize(("words", "word"), [(COMPARE, b"physics"), (["tune"], b"Turn radius")])
def test_a_narrow_terminal_with_an_old_encoding_gets_its_table(words, word):
    terminal, output = os.openpty()
    env = os.environ | {"COLUMNS": "40", "PYTHONIOENCODING": "cp437", "TERM": "xterm"}
    with subprocess.Popen([*COMMAND, *words], stdout=output, env=env) as process:
        os.close(output)
        shown = b""
        try:
            while chunk := os.read(terminal, 4096):
                shown += chunk
        except OSError:  # how Linux says that the terminal has closed
            pass
    os.close(terminal)
    assert process.returncode == 0
    assert word in shown


def test_ctrl_c_while_the_package_loads_gives_status_130():
    Path("pymunk.py").write_text("import time\nprint('loading', flush=True)\ntime.sleep(60)\n")
    with subprocess.Popen(
        COMMAND,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == b"loading\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130


PRESS = """
import signal, sys, weakref
from physics_homing.cli import main
from physics_homing.view import Recorder

def press_first(*args, usual=Recorder.{method}):
    {press}
    return usual(*args)

Recorder.{method} = press_first
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main())
"""
IN_A_FINALIZER = "weakref.finalize(set(), signal.raise_signal, signal.SIGINT)"  # as pymunk has
IN_EXEC = "exec('signal.raise_signal(signal.SIGINT)')"  # as importing a dataclass does


@pytest.mark.parametrize(
    ("method", "press", "files"),
    [
        ("add", IN_A_FINALIZER, []),
        ("__enter__", IN_EXEC, []),
        ("__exit__", IN_A_FINALIZER, ["a.gif"]),  # too late to discard it
    ],
    ids=["in a finalizer", "in exec", "while saving"],
)
def test_ctrl_c_ends_play_with_status_130_wherever_it_lands(method, press, files):
    Path("press.py").write_text(PRESS.format(method=method, press=press))
    words = [sys.executable, "-m", "press", *PLAY, "--record", "a.gif"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, sorted(os.listdir())) == (130, [*files, "press.py"])
    assert "Traceback" not in done.stderr


def test_an_old_pymunk_is_named_with_the_version_needed():
    Path("pymunk.py").write_text("version = '6.9.0'\n")
    done = subprocess.run([*COMMAND, "list"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs pymunk 7.4 or later, but 6.9.0 is installed" in done.stderr


def test_a_missing_package_gets_one_line():
    Path("tomli_w.py").write_text("import tomli_w_is_absent\n")
    done = subprocess.run([*COMMAND, "list"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "need the full install" in done.stderr
