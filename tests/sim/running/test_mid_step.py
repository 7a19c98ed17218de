"""The game acts on the world at awkward moments: within a step, or just as pymunk's ends."""

import pymunk
import pytest
from flying import DT, ball, names, only, outcomes, run

import physics_homing as ph

FAST = ph.MissileSpec(speed=9000, targeting="none")


def two_shots(wall_x):
    world = ph.World()
    world.add_wall((wall_x, -500), (wall_x, 500), 2)
    return world, world.fire((5, 0), 0, FAST), world.fire((0, 100), 0, FAST)


def test_a_missile_that_is_destroyed_during_anothers_contact_explodes_where_it_then_is():
    world, first, second = two_shots(20)
    world.on_contact(lambda contact: second.destroy() if contact.missile is first else None)
    world.step(DT)
    assert second.position == pytest.approx((11, 100))


def test_a_missile_that_is_moved_during_anothers_contact_flies_on_from_there():
    world, first, second = two_shots(100)
    world.on_contact(lambda contact: second.redirect(position=(0, 5000)))
    assert [hit.missile for hit in only(ph.Hit, world.step(DT))] == [first]
    assert second.position == pytest.approx((150 - 91, 5000))


def test_between_the_halves_a_missile_is_destroyed_or_moved_from_where_it_is():
    world, first, second = two_shots(100)
    world.before_step(DT)
    first.destroy()
    second.redirect(position=(0, 5000))
    world.space.step(DT)
    assert names(outcomes(world.after_step())) == ["Explosion"]
    assert (*first.position, *second.position) == pytest.approx((5, 0, 150, 5000))


def test_a_post_step_callback_that_raises_loses_no_hit_and_no_other_callback():
    world, ran = ph.World(), []
    world.add_wall((100, -50), (100, 50), 2)
    world.fire_many((0, 0), [0] * 300, FAST)
    world.space.add_post_step_callback(lambda *_: ran.append("before"), "before")
    world.space.add_post_step_callback(lambda *_: 1 / 0, "failing")
    world.space.add_post_step_callback(lambda *_: ran.append("after"), "after")
    with pytest.raises(ZeroDivisionError):
        world.step(DT)
    assert (len(world.missiles), world.time, world.step(DT)) == (0, DT, [])
    assert ran == ["before", "after"]


def test_close_is_refused_from_a_post_step_callback():
    world = ph.World()
    world.space.add_post_step_callback(lambda *_: world.close(), "key")
    with pytest.raises(RuntimeError, match="close"):
        world.step(DT)
    world.add_box((50, -50, 60, 50))
    world.fire((0, 0), 0)
    assert names(run(world, 1)) == ["Hit", "Explosion"]


def test_a_lock_on_a_body_from_a_query_does_not_pass_to_a_later_missile():
    world, visible = ph.World(), ph.MissileSpec(collider="always")
    prey = world.fire((500, 0), 0, visible)
    body = world.space.point_query_nearest((500, 0), 1, pymunk.ShapeFilter()).shape.body
    world.fire((0, 0), 0, target=body)
    world.step(DT)
    prey.remove()
    world.fire((0, 900), 0, visible)
    assert names(run(world, 0.1)) == ["LockLost"]


def test_a_part_of_a_removed_target_can_be_shot_at_while_a_launcher_aims_at_it():
    world = ph.World()
    body, shape = ball(world.space, (200, 0))
    target = world.track(body)
    world.add_launcher((0, 300)).aim = shape
    target.remove()
    world.step(DT)
    world.fire((0, 0), 1, target=shape)
    assert names(run(world, 2)) == ["Locked", "Hit", "Explosion"]


def test_a_launcher_can_be_mounted_on_a_target_that_waits_to_respawn():
    world = ph.World()
    carrier = world.add_target((0, 0), ph.TargetSpec(respawn=ph.Respawn(0.1)))
    carrier.destroy()
    launcher = world.add_launcher((0, 0), mount=carrier)
    assert not launcher.ready
    run(world, 0.2)
    assert launcher.ready
