"""Recorded games show any change in results. Worlds and specs that release 1.1.0 stored still open.

After a change that is meant to alter results, run: PYTHONPATH=tests python THIS_FILE
That records the events again. The stored worlds and specs are never written again.
"""

import dataclasses
import json
import pickle
from pathlib import Path

import pytest
from busy_world import busy_world
from first_games import STEPS, Game, first_difference

import physics_homing as ph

DATA = Path(__file__).parent / "data"
GAMES = [0, 2, 3, 6, 7, 10, 12, 14, 18, 22]
SAVES = [2, 3, 32, 57, 60, 86, 194]  # between them, they use every stored field but for routes
AFTER = 45  # steps


def recorded(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def specs():
    launchers = [launcher.spec for launcher in busy_world()[0].launchers]
    return [*launchers, ph.TargetSpec(motion=ph.Flee(), respawn=ph.Respawn()), ph.FlareSpec()]


OLD_DEFAULTS = {
    "collider": ("always", "on_hit"),
    "line_of_sight": (None, False),
    "occluded": (None, False),
}  # now, and then


def as_released(value):
    if not dataclasses.is_dataclass(value):
        return value
    changes = {}
    for name in (each.name for each in dataclasses.fields(value)):
        found = as_released(getattr(value, name))
        now, then = OLD_DEFAULTS.get(name, (found, found))
        changes[name] = then if found == now else found
    return dataclasses.replace(value, **changes)


def loaded_game(seed):
    return Game(seed, (DATA / f"save-{seed}.bin").read_bytes())


@pytest.mark.parametrize("seed", GAMES)
def test_a_game_gives_the_recorded_events(seed):
    expected = recorded("games.json")[str(seed)]
    assert len(expected) > 50
    assert first_difference(Game(seed).play(STEPS), expected) is None


@pytest.mark.parametrize("seed", SAVES)
def test_a_stored_world_keeps_its_specs_and_goes_on_as_recorded(seed):
    game = loaded_game(seed)
    stored = [missile.spec for missile in game.world.missiles]
    assert stored
    assert None not in [spec.seeker.line_of_sight for spec in stored]
    again = Game(seed, game.world.save().to_bytes(game.names))
    found = game.play(AFTER)
    assert found == again.play(AFTER)
    assert first_difference(found, recorded("after-saves.json")[str(seed)]) is None


def test_pickled_specs_load_and_fire():
    loaded = pickle.loads((DATA / "specs.pickle").read_bytes())
    assert [as_released(spec) for spec in loaded] == [as_released(spec) for spec in specs()]
    first = loaded[0].missile
    assert (first.collider, first.seeker.line_of_sight, first.solid) == ("on_hit", False, None)
    world = ph.World(seed=1)
    world.add_target((200, 0), loaded[-2])
    world.add_launcher((0, 0), loaded[0])
    assert any(isinstance(event, ph.Hit) for _ in range(120) for event in world.step(1 / 60))


def write_rows(name, games):
    lines = [f'"{seed}": {json.dumps(rows, separators=(",", ":"))}' for seed, rows in games.items()]
    (DATA / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    write_rows("games.json", {seed: Game(seed).play(STEPS) for seed in GAMES})
    write_rows("after-saves.json", {seed: loaded_game(seed).play(AFTER) for seed in SAVES})
