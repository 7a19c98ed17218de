"""A Stage hears only what the game's handlers hear, and a failure names its cause."""

import pymunk
import pytest
from flying import ball

import physics_homing as ph
from physics_homing.testing import HandlerCall, Like, Stage

ENEMY = 3


def heard(arbiter, space, data):
    pass


def staged(key=lambda missiles: (missiles, ENEMY), **handlers):
    space = pymunk.Space()
    body, shape = ball(space, (100, 0))
    shape.collision_type = ENEMY
    stage = Stage(space)
    space.on_collision(*key(stage.world.collision_type), **handlers)
    return stage, body


def test_a_handler_under_the_wrong_type_fails_and_names_both_types():
    stage, body = staged(lambda missiles: (missiles, 4), begin=heard)
    stage.shoot(body)
    stage.run(0.5)
    assert stage.calls == []
    words = r"shape of collision type 3, and no handler.*for \(world.collision_type, 4\)\.$"
    with pytest.raises(AssertionError, match=words):
        stage.assert_calls("begin", "pre_solve", "separate")


@pytest.mark.parametrize("speed", [300, 30_000])
@pytest.mark.parametrize(
    "key",
    [
        lambda missiles: (missiles, ENEMY),
        lambda missiles: (ENEMY, missiles),
        lambda missiles: (missiles, None),
        lambda missiles: (ENEMY, None),
        lambda missiles: (None, None),
    ],
)
def test_each_call_lists_the_functions_that_really_ran(key, speed):
    ran = []

    def begin(*_):
        ran.append(begin)

    def post_solve(*_):
        ran.append(post_solve)

    stage, body = staged(key, begin=begin, post_solve=post_solve)
    stage.shoot(body, ph.MissileSpec(speed=speed, solid=ph.Solid()))
    stage.run(0.5)
    stage.assert_calls("begin", "pre_solve", "post_solve", "separate")
    assert [call.handlers for call in stage.calls] == [(begin,), (), (post_solve,), ()]
    assert ran == [begin, post_solve]


def test_post_solve_of_a_missile_that_is_not_solid():
    stage, body = staged(post_solve=heard)
    stage.shoot(body)
    with pytest.raises(AssertionError, match="post_solve only for a solid missile"):
        stage.run_until(Like(HandlerCall, phase="post_solve"), within=0.5)


@pytest.mark.parametrize("key", [lambda missiles: (missiles, ENEMY), lambda _: (None, None)])
def test_a_handler_that_returns_false(key):
    def old_veto(*_):
        return False

    stage, body = staged(key, begin=old_veto)
    stage.shoot(body)
    stage.run(0.5)
    with pytest.raises(AssertionError, match=r"old_veto returned False.*process_collision"):
        stage.assert_none(ph.Hit)


def test_a_veto_is_named_when_a_hit_was_expected():
    def dodge(arbiter, *_):
        arbiter.process_collision = False

    stage, body = staged(begin=dodge)
    stage.shoot(body)
    with pytest.raises(AssertionError, match=r"vetoed\. These handlers heard it: dodge"):
        stage.run_until(ph.Hit, within=0.3)


@pytest.mark.parametrize(
    ("respawn", "words"),
    [
        (ph.Respawn(0.1, (500, 0, 500, 0)), "blocked by <Poly of collision type 0>"),
        (ph.Respawn(60), "not due to respawn until 60"),
        (None, "has no respawn"),
    ],
)
def test_why_a_target_has_not_respawned(respawn, words):
    stage = Stage()
    stage.world.add_box((450, -50, 550, 50))
    stage.shoot(stage.world.add_target((0, 0), ph.TargetSpec(respawn=respawn)))
    with pytest.raises(AssertionError, match=words):
        stage.run_until(ph.Respawned, within=1)


def test_the_log_shows_things_as_they_were_at_the_time():
    stage = Stage()
    boss = stage.world.add_target((0, 0), ph.TargetSpec(health=3))
    for _ in range(2):
        stage.shoot(boss)
        stage.run_until(ph.Hit)
    with pytest.raises(AssertionError) as failure:
        stage.run_until(ph.Destroyed, within=0.1)
    lines = str(failure.value).splitlines()
    first, second = (line for line in lines if " Hit(" in line)
    assert "health 2" in first and "health 1" in second and "collision type 0" in first
    assert "spent" not in next(line for line in lines if " Fired(" in line)
    assert "has health left" in lines[-1]
