"""Games that mix everything go on alike after a restore, a load and a copy."""

import copy
import dataclasses
import inspect

import pytest
from random_games import Game

import physics_homing as ph
from physics_homing._fields import Spec, params


def ending(game):
    return game.play(50), game.world.save().digest, game.own_state()


def check_saves(seed):
    game = Game(seed)
    game.play(20 + seed % 7 * 10)
    saved, own_state = game.world.save(), game.own_state()
    _, twin = copy.deepcopy((game.world, game))  # only the world knows how to copy a Mask
    data, expected = saved.to_bytes(game.names), ending(game)
    game.world.restore(saved)
    game.set_own_state(own_state)
    assert ending(game) == expected
    assert ending(Game(seed, data, own_state)) == expected
    assert ending(twin) == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_save_changes_nothing(seed):
    check_saves(seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12, 150))
def test_a_save_changes_nothing_in_many_more_games(seed):
    check_saves(seed)


def changed_fields(spec):
    for field in params(type(spec)):
        value = getattr(spec, field.name)
        if value != field.default:
            yield type(spec), field.name
        if isinstance(value, Spec):
            yield from changed_fields(value)


def test_the_games_use_every_spec_field_and_every_option_of_tracking():
    fields, options = set(), set()
    for game in map(Game, range(150)):
        world = game.world
        specs = [each.spec for each in (*world.targets, *world.launchers)]
        specs += [*game.weapons, game.flare]
        fields |= {each for spec in specs for each in changed_fields(spec)}
        options |= {(name, option) for name, given in game.calls for option in given}
    classes = [each for each in vars(ph).values() if dataclasses.is_dataclass(each)]
    wanted = {(cls, f.name) for cls in classes if issubclass(cls, Spec) for f in params(cls)}
    assert len(wanted) > 100 and wanted - fields == set()
    for name in "track", "track_group", "track_walls":
        for option in list(inspect.signature(getattr(ph.World, name)).parameters)[3:]:
            assert (name, option) in options
