"""A flight depends on what the missile meets, and on nothing else."""

import pytest
from first_games import Game
from hypothesis import given, settings
from hypothesis import strategies as st

import physics_homing as ph

FAR = 60_000


class Watched(Game):
    """A random game that sees only its own missiles, and numbers them in its own order."""

    def __init__(self, seed, meddle):
        self._meddle = meddle
        super().__init__(seed)

    def own_missiles(self):
        return [missile for missile in self.world.missiles if missile.data != "stranger"]

    def _act(self, step):
        self._meddle(self.world, step)
        super()._act(step)


def ask_questions(world, step):
    sighted = ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True, prey="all"))
    world.can_lock((step * 5, 300), 0, sighted)
    world.snapshot(0.5)
    assert world.save().digest
    for target in world.targets:
        world.incoming(target)
    for missile in world.missiles:
        assert world.find(missile.body) is missile


@pytest.mark.slow
@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_queries_change_nothing(seed):
    assert Watched(seed, ask_questions).play(50) == Game(seed).play(50)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([12, 40, 300]))
def test_the_kind_of_broad_phase_changes_nothing(seed, cell):
    hashed = Game(seed)
    hashed.space.use_spatial_hash(cell, 2000)
    assert hashed.play(50) == Game(seed).play(50)


def strangers(count, collider):
    """The same number of missiles in each game, so that serials agree. Some are removed at once."""

    def meddle(world, step):
        if step % 20 == 0 and world.wrap is None:
            spec = ph.MissileSpec(targeting="none", collider=collider, speed=50)
            places = [(FAR + 7 * (n % 20), FAR + 7 * (n // 20)) for n in range(300)]
            for missile in world.fire_many(places, 0, spec, data="stranger")[count:]:
                missile.remove()

    return meddle


@pytest.mark.slow
@pytest.mark.parametrize("collider", ["on_hit", "always"])
@settings(max_examples=8)
@given(seed=st.integers(0, 10**6), count=st.sampled_from([1, 40, 300]))
def test_missiles_far_away_change_nothing(collider, seed, count):
    alone = Watched(seed, strangers(0, collider)).play(40)
    assert Watched(seed, strangers(count, collider)).play(40) == alone
