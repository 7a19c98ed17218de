import pytest
from playground_player import SIZE, Player

from physics_homing.scenes import load_scene
from physics_homing.view.playground.window import Window


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Window(SIZE):
        yield lambda *names, **specs: Player({n: load_scene(n) for n in names} | specs, monkeypatch)
