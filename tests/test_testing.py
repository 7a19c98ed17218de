import pymunk
import pytest
from flying import ball

import physics_homing as ph
from physics_homing.testing import Like, Stage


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
