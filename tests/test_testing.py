import pymunk
import pytest
from flying import ball, run

import physics_homing as ph
from physics_homing.testing import HandlerCall, Like, Stage


def staged():
    stage = Stage(pymunk.Space())
    body, shape = ball(stage.world.space, (500, 500), radius=40)
    shape.collision_type = 1
    return stage, body


def test_a_staged_hit():
    stage, body = staged()
    missile = stage.shoot(body)
    hit = stage.run_until(ph.Hit)
    assert (hit.missile, hit.target.body, hit.point) == (missile, body, pytest.approx((460, 500)))
    assert stage.run_until(ph.Explosion).radius < stage.run_until(ph.Explosion).radius
    stage.assert_events(Like(ph.Hit, point=lambda point: point.x < 500), ph.Destroyed)
    stage.assert_none(ph.Expired)


def test_a_shape_stays_scenery():
    stage = Stage()
    wall = stage.world.add_wall((0, 100), (900, 100))
    stage.shoot(wall, angle=1.5)
    stage.run(1)
    stage.assert_events(Like(ph.Hit, target=None, shape=wall))


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (lambda s: s.assert_events(ph.Destroyed, ph.Hit), "1 should be Destroyed, but it was Hit"),
        (lambda s: s.assert_events(ph.Hit, ph.Hit), "2 should be Hit, but there was no more"),
        (lambda s: s.assert_events(ph.Explosion), "2 should be absent"),
        (lambda s: s.assert_events(Like(ph.Hit, target=None)), r"Hit\(target=None\)"),
        (lambda s: s.assert_events(), "1 should be absent"),
        (lambda s: s.assert_none(ph.Destroyed), r"> +0.0\d+ s  Destroyed"),
        (lambda s: s.run_until(ph.Respawned, within=0.5), "No Respawned within 0.5 s"),
    ],
)
def test_failures_say_what_happened(check, message):
    stage, body = staged()
    stage.shoot(body)
    stage.run(1)
    with pytest.raises(AssertionError, match=message) as failure:
        check(stage)
    assert "point=(460.0, 500.0)" in str(failure.value)


@pytest.mark.parametrize("own_loop", [False, True])
def test_an_assert_in_a_raw_handler_fails_the_test(own_loop):
    stage, body = staged()
    space = stage.world.space
    if own_loop:
        stage = Stage(stage.world, step=space.step)
        ball(space, (500, 500))

    def begin(arbiter, space, data):
        assert arbiter.shapes[0].radius == 1, "from the handler"

    space.on_collision(1, None, begin=begin)
    stage.shoot(body)
    with pytest.raises(AssertionError, match="from the handler"):
        stage.run(1)


def test_a_misspelt_field_is_refused():
    with pytest.raises(TypeError, match="Did you mean 'target'"):
        Like(ph.Hit, taget=None)


@pytest.mark.parametrize("collider", ["on_hit", "always"])
@pytest.mark.parametrize("speed", [100, 50_000])
def test_handler_calls_are_recorded_in_order_before_their_events(speed, collider):
    stage, body = staged()
    missile = stage.shoot(body, ph.MissileSpec(speed=speed, collider=collider))
    call = stage.run_until(Like(HandlerCall, phase="begin"))
    assert (call.missile, call.shape.body, call.time) == (missile, body, stage.events[-1].time)
    stage.assert_calls("begin", "pre_solve", "separate", missile=missile)
    stage.assert_events(HandlerCall, HandlerCall, Like(HandlerCall, phase="separate"), ph.Hit)
    stage.assert_none(Like(HandlerCall, phase="post_solve"))
    with pytest.raises(
        AssertionError, match=r"Call 2 should be .*separate.*but it was .*pre_solve"
    ):
        stage.assert_calls("begin", "separate")
    with pytest.raises(ValueError, match="phase must be one of begin"):
        stage.assert_calls("start")


def test_the_games_global_handler_still_decides_and_is_left_in_place():
    stage, body = staged()
    heard = []

    def veto(arbiter, space, data):
        heard.append(data)
        arbiter.process_collision = False

    stage.world.space.on_collision(begin=veto, data="mine")
    stage.shoot(body)
    stage.run(0.2)
    stage.assert_calls(Like(HandlerCall, vetoed=True), phase="begin")
    calls = len(stage.calls)
    stage.shoot(body)
    run(stage.world, 0.1)
    assert (heard, len(stage.calls)) == (["mine", "mine"], calls)
    stage.assert_none(ph.Hit)


def test_fired_and_damaged_are_recorded_on_request():
    stage = Stage(also=[ph.Fired, ph.Damaged])
    stage.shoot(stage.world.add_target((0, 0)))
    stage.run(1)
    stage.assert_events(ph.Fired, ph.Hit, Like(ph.Damaged, amount=1))
    with pytest.raises(ValueError, match=r"also=\[Damaged\]"):
        Stage().assert_none(ph.Damaged)
