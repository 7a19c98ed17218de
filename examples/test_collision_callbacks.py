"""How a game tests its collision callbacks. Run: pytest examples/test_collision_callbacks.py"""

import pymunk
import pytest

import physics_homing as ph
from physics_homing.testing import Like, Stage

CRATE = 1


class Game:
    """The game under test: a crate that takes two hits, and is worth 100 points."""

    def __init__(self):
        self.space = pymunk.Space()
        self.crate = pymunk.Body(1, 100)
        shape = pymunk.Poly.create_box(self.crate, (40, 40))
        shape.collision_type = CRATE
        self.space.add(self.crate, shape)
        self.score = 0
        self.world = ph.World(self.space, seed=1)
        self.world.track(self.crate, ph.TargetSpec(health=2))
        self.world.on(ph.Destroyed, self.award)

    def award(self, event):
        self.score += 100


def test_one_hit_scores_nothing():
    game = Game()
    stage = Stage(game.world)
    stage.shoot(game.crate)
    stage.run_until(ph.Hit)
    assert game.score == 0


def test_three_missiles_at_once_score_once():
    game = Game()
    stage = Stage(game.world)
    first, second, _ = (stage.shoot(game.crate) for _ in range(3))
    stage.run(seconds=1)
    stage.assert_events(
        Like(ph.Hit, missile=first, point=pytest.approx((-20, 0))),
        ph.Hit,
        Like(ph.Destroyed, missile=second),
        ph.Hit,
    )
    assert game.score == 100


def test_a_failed_assert_in_a_raw_handler_is_not_swallowed():
    game = Game()

    def begin(arbiter, space, data):
        assert game.world.find(arbiter.bodies[1]) is None, "a missile touched the crate"

    game.space.on_collision(CRATE, None, begin=begin)
    stage = Stage(game.world)
    stage.shoot(game.crate)
    with pytest.raises(AssertionError, match="a missile touched the crate"):
        stage.run_until(ph.Hit)
