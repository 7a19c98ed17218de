"""How a game tests its collision callbacks. Run: pytest examples/test_collision_callbacks.py"""

import math

import pymunk
import pytest

import physics_homing as ph
from physics_homing.testing import HandlerCall, Like, Stage

CRATE, PLATFORM, ZONE = 1, 2, 3
SPEEDS = [300, 3_000, 30_000]


class Game:
    """The game under test: a crate that takes two hits, and is worth 100 points."""

    def __init__(self):
        self.space = pymunk.Space()
        self.crate = pymunk.Body(1, 100)
        shape = pymunk.Poly.create_box(self.crate, (40, 40))
        shape.collision_type = CRATE
        self.space.add(self.crate, shape)
        self.score, self.invulnerable, self.alarms = 0, False, 0
        self.world = ph.World(self.space, seed=1)
        self.world.track(self.crate, ph.TargetSpec(health=2))
        self.world.on(ph.Destroyed, self.award)
        missiles = self.world.collision_type
        self.space.on_collision(missiles, CRATE, begin=self.dodge)
        self.space.on_collision(missiles, PLATFORM, begin=self.one_way)
        self.space.on_collision(missiles, ZONE, begin=self.sound_alarm)

    def add_line(self, y, collision_type, sensor=False):
        line = pymunk.Segment(self.space.static_body, (-100, y), (100, y), 1)
        line.collision_type, line.sensor = collision_type, sensor
        self.space.add(line)
        return line

    def award(self, event):
        self.score += 100

    def dodge(self, arbiter, space, data):
        if self.invulnerable:
            arbiter.process_collision = False

    def one_way(self, arbiter, space, data):
        if arbiter.bodies[0].velocity.y < 0:  # y grows downwards, so it is going up
            arbiter.process_collision = False

    def sound_alarm(self, arbiter, space, data):
        self.alarms += 1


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


@pytest.mark.parametrize("speed", SPEEDS)
def test_a_platform_stops_missiles_one_way_only(speed):
    game = Game()
    platform, spec = game.add_line(-200, PLATFORM), ph.MissileSpec(speed=speed, targeting="none")
    stage = Stage(game.world)
    rising = game.world.fire((0, -150), -math.pi / 2, spec)
    stage.run(seconds=0.5)
    falling = game.world.fire((0, -250), math.pi / 2, spec)
    stage.run(seconds=0.5)
    stage.assert_calls(
        Like(HandlerCall, missile=rising, shape=platform, vetoed=True),
        Like(HandlerCall, missile=falling, shape=platform, vetoed=False),
        phase="begin",
    )
    stage.assert_events(Like(ph.Hit, missile=falling, shape=platform))


@pytest.mark.parametrize("speed", SPEEDS)
def test_a_trigger_zone_hears_a_missile_once(speed):
    game = Game()
    zone = game.add_line(-100, ZONE, sensor=True)
    stage = Stage(game.world)
    spec = ph.MissileSpec(speed=speed)
    stage.shoot(game.crate, spec, angle=math.pi / 2, gap=150)
    stage.run_until(ph.Hit)
    stage.assert_calls("begin", "separate", shape=zone, phase=lambda name: name != "pre_solve")
    assert game.alarms == 1


@pytest.mark.parametrize("speed", SPEEDS)
def test_a_missile_passes_an_invulnerable_enemy_and_hits_what_is_behind(speed):
    game = Game()
    game.invulnerable = True
    wall = game.world.add_wall((100, -50), (100, 50))
    stage = Stage(game.world)
    game.world.fire((-100, 0), 0, ph.MissileSpec(speed=speed, targeting="none"))
    assert stage.run_until(ph.Hit).shape is wall
    stage.assert_calls(Like(HandlerCall, handlers=[game.dodge], vetoed=True), phase="begin")
    stage.assert_none(ph.Damaged)


def test_a_failed_assert_in_a_raw_handler_is_not_swallowed():
    game = Game()

    def begin(arbiter, space, data):
        assert game.world.find(arbiter.bodies[1]) is None, "a missile touched the crate"

    game.space.on_collision(CRATE, None, begin=begin)
    stage = Stage(game.world)
    stage.shoot(game.crate)
    with pytest.raises(AssertionError, match="a missile touched the crate"):
        stage.run_until(ph.Hit)
