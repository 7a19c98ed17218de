"""Games, saves and pickles that release 1.1.0 made. Never record them with a later release.

To add to them, unpack commit 45c72dc and run: PYTHONPATH=THAT_FOLDER:tests python THIS_FILE
"""

import json
import math
import pickle
from pathlib import Path

import pytest
from busy_world import busy_world
from random_games import STEPS, Game, first_difference

import physics_homing as ph

DATA = Path(__file__).parent / "data"
GAMES = [0, 2, 3, 6, 7, 10, 12, 14, 18, 22]  # they meet no corrected result but the two below
SAVES = [2, 3, 32, 57, 60, 86, 194]  # between them, they use every stored field but for routes
AFTER = 45  # steps


def recorded(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def specs():
    launchers = [launcher.spec for launcher in busy_world()[0].launchers]
    return [*launchers, ph.TargetSpec(motion=ph.Flee(), respawn=ph.Respawn()), ph.FlareSpec()]


@pytest.fixture
def rows(monkeypatch):
    """Switches off the first-pass assist and the head start of late shots, which change most games.
    A compiled module cannot be patched, so then only the rows before their first effect count."""
    from physics_homing._build import COMPILED

    if not COMPILED:
        flight, launching = "physics_homing.sim.flight", "physics_homing.sim.launching"
        monkeypatch.setattr(f"{flight}.first_pass._meeting_point", lambda *_: (0.0, 0.0))
        monkeypatch.setattr(f"{launching}.salvos._ON_TIME", math.inf)
    return slice(16 if COMPILED else None)


@pytest.mark.parametrize("seed", GAMES)
def test_a_game_gives_the_events_that_it_did(seed, rows):
    expected = recorded("games.json")[str(seed)]
    assert len(expected) > 50
    assert first_difference(Game(seed).play(STEPS), expected[rows]) is None


@pytest.mark.parametrize("seed", SAVES)
def test_a_save_goes_on_as_it_did(seed, rows):
    game = Game(seed, (DATA / f"save-{seed}.bin").read_bytes())
    again = Game(seed, game.world.save().to_bytes(game.names))
    found = game.play(AFTER)
    assert found == again.play(AFTER)
    assert first_difference(found, recorded("after-saves.json")[str(seed)][rows]) is None


def test_pickled_specs_load_and_fire():
    loaded = pickle.loads((DATA / "specs.pickle").read_bytes())
    assert loaded == specs()
    world = ph.World(seed=1)
    world.add_target((200, 0), loaded[-2])
    world.add_launcher((0, 0), loaded[0])
    assert any(isinstance(event, ph.Hit) for _ in range(120) for event in world.step(1 / 60))


def save_in_mid_fight(seed):
    """It also holds a blast that has yet to land, and locks on things that are gone."""
    game = Game(seed)
    game.play(40 + seed % 50)
    world = game.world
    bomb = world.fire((450, 300), 0, ph.MissileSpec(blast=ph.Blast(300, 0.5, 30), team="blue"))
    decoy, shell = world.add_flare((9, 9)), world.fire((20, 20), 0, ph.MissileSpec(health=1))
    for prey in (decoy, shell):
        world.fire((450, 20), 1, target=prey)
    bomb.destroy(), decoy.remove(), shell.remove()
    world.fire((450, 580), 4, target=bomb)
    return world.save().to_bytes(game.names)


def write_rows(name, games):
    lines = [f'"{seed}": {json.dumps(rows, separators=(",", ":"))}' for seed, rows in games.items()]
    (DATA / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    assert ph.__version__ == "1.1.0"
    write_rows("games.json", {seed: Game(seed).play(STEPS) for seed in GAMES})
    saves = {seed: save_in_mid_fight(seed) for seed in SAVES}
    for seed, data in saves.items():
        (DATA / f"save-{seed}.bin").write_bytes(data)
    write_rows("after-saves.json", {seed: Game(seed, saves[seed]).play(AFTER) for seed in SAVES})
    (DATA / "specs.pickle").write_bytes(pickle.dumps(specs()))
