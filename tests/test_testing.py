from types import SimpleNamespace

import pymunk
import pytest
from flying import TOUGH, ball, run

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
    stage.world.space.on_collision(stage.world.collision_type, 1, separate=lambda *_: None)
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


def test_run_until_waits_for_a_new_call_and_not_for_one_that_run_has_passed():
    stage, body = staged()
    stage.world.track(body, TOUGH)
    stage.world.space.on_collision(stage.world.collision_type, 1, begin=lambda *_: None)
    stage.shoot(body)
    stage.run(1)
    second = stage.shoot(body)
    assert stage.run_until(Like(HandlerCall, phase="begin")).missile is second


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


def test_fired_and_damaged_are_recorded():
    stage = Stage()
    stage.shoot(stage.world.add_target((0, 0)))
    stage.run(1)
    stage.assert_events(ph.Fired, ph.Hit, Like(ph.Damaged, amount=1))
    with pytest.raises(AssertionError):
        stage.assert_none(ph.Damaged)


@pytest.mark.parametrize("wall", [(440, 0, 459, 900), (300, 0, 450, 900), (455, 0, 465, 900)])
@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_a_shot_avoids_a_wall_on_the_targets_left(wall, drive):
    stage, body = staged()
    stage.world.add_box(wall)
    missile = stage.shoot(body, ph.MissileSpec(drive=drive), data="mine")
    assert (stage.run_until(ph.Hit).target.body, missile.data) == (body, "mine")


def test_a_shot_avoids_a_bosss_part_and_can_hit_that_too():
    stage, body = staged()
    arm = pymunk.Circle(body, 30, (-60, 0))
    stage.world.space.add(arm)
    boss, part = stage.world.track(body, TOUGH), stage.world.track(arm, TOUGH)
    for target, expected in [(boss, boss), (part, part), (arm, part)]:
        stage.shoot(target)
        assert stage.run_until(ph.Hit).target is expected


def test_it_says_why_it_cannot_hit_and_changes_nothing():
    stage, body = staged()
    stage.world.add_box((440, 0, 459, 900))
    with pytest.raises(ValueError, match=r"at angle 0: a Poly at \(450, 450\) is in the way"):
        stage.shoot(body, angle=0)
    stage.world.add_walls((459, 459, 541, 541))
    with pytest.raises(ValueError, match="on any side"):
        stage.shoot(body)
    assert (stage.world.fired, stage.world.find(body)) == (0, None)
    dead, other = (stage.world.add_target((0, y)) for y in (0, 99))
    dead.destroy()
    for target, options, words in [
        (dead, {}, "not alive"),
        (other, {"owner": other}, "is the owner"),
        (other, {"spec": ph.MissileSpec(shape_filter=pymunk.ShapeFilter(mask=0))}, "filters"),
        (stage.world.fire((0, 900), 0), {}, "give its spec a health"),
    ]:
        with pytest.raises(ValueError, match=words):
            stage.shoot(target, **options)


@pytest.mark.parametrize("angle", [0, 1.5, 3])
def test_it_shoots_down_a_missile_that_is_faster_than_the_shot(angle):
    stage = Stage()
    rocket = stage.world.fire((0, 0), angle, ph.MissileSpec(speed=900, health=1))
    stage.shoot(rocket)
    assert stage.run_until(Like(ph.Hit, target=rocket), within=0.2).target.missile is rocket


def test_it_hits_a_tracked_body_with_no_shape_also_with_a_weapon_that_must_arm():
    stage, body = Stage(), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    stage.world.space.add(body)
    target = stage.world.track(body, ph.TargetSpec(radius=30))
    stage.shoot(body, ph.MissileSpec(arming=0.5))
    hit = stage.run_until(ph.Hit, within=0.7)
    assert (hit.target, hit.point) == (target, pytest.approx((-30, 0)))


def moving_target(world, kind):
    if kind == "waypoints":
        return world.add_target((0, 0), ph.TargetSpec(motion=ph.Waypoints([(0, 0), (900, 0)], 250)))
    if kind == "crossing":
        return world.add_target((0, 0), ph.TargetSpec(radius=8), velocity=(0, 140))
    hull, _ = ball(world.space, (0, 0), 22, pymunk.Body.KINEMATIC, (0, 80))
    hull.angular_velocity, wing = 4, pymunk.Circle(hull, 8, (0, -28))
    world.space.add(wing)
    return world.track(hull, TOUGH) and world.track(wing)


@pytest.mark.parametrize("kind", ["waypoints", "crossing", "a spinning boss's part"])
@pytest.mark.parametrize("speed", [60, 300, 3000])
def test_a_moving_target_does_not_get_away(kind, speed):
    stage = Stage()
    target = moving_target(stage.world, kind)
    stage.shoot(target, ph.MissileSpec(speed=speed))
    assert stage.run_until(ph.Hit, within=0.1).target is target


def test_a_tracked_sprite_can_be_shot_where_it_is_now():
    stage, sprite = Stage(), SimpleNamespace(rect=(0, 0, 10, 10))
    with pytest.raises(TypeError, match="tracked sprite"):
        stage.shoot(sprite)
    stage.world.track(sprite)
    sprite.rect = 500, 0, 10, 10
    stage.shoot(sprite)
    assert stage.run_until(ph.Hit, within=0.1).point == pytest.approx((500, 5))
