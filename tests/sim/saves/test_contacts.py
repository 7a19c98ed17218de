"""Saves that are made while a missile touches, follows or is joined to something."""

import copy
import pickle

import pymunk
import pytest
from flying import DT, ball, names, run

import physics_homing as ph


def level(sensor):
    space, body = pymunk.Space(), pymunk.Body(body_type=pymunk.Body.STATIC)
    shape = pymunk.Poly.create_box_bb(body, pymunk.BB(51, -60, 99, 60))
    shape.sensor = sensor
    space.add(body, shape)
    return space


def listen(world, key):
    """The zone turns each missile that enters it."""
    calls = []

    def begin(arbiter, space, data):
        calls.append("begin")
        for missile in world.missiles:
            missile.redirect(angle=missile.angle + 0.2)

    key = {"pair": (world.collision_type, 0), "own": (world.collision_type, None), "all": ()}[key]
    world.space.on_collision(*key, begin=begin, separate=lambda *_: calls.append("separate"))
    return calls


@pytest.mark.parametrize("key", ["pair", "own", "all"])
@pytest.mark.parametrize("way", ["restore", "bytes"])
def test_a_save_at_any_step_of_a_pass_through_a_zone_gives_the_same_calls(way, key):
    world = ph.World(level(sensor=True), seed=1)
    calls, saves = listen(world, key), []
    missile = world.fire((0, 0), 0, ph.MissileSpec(collider="always"))
    for step in range(25):
        saves.append((world.save(), len(calls), 25 - step))
        world.step(DT)
    assert (heard := calls.copy()) == ["begin", "separate"]
    end = missile.position
    for saved, earlier, steps in saves:
        if way == "bytes":
            world = ph.World.from_bytes(saved.to_bytes(), level(sensor=True))
            calls = listen(world, key)
        else:
            world.restore(saved)
        calls.clear()
        run(world, steps * DT)
        assert (calls, world.missiles[0].position) == (heard[earlier:], end)


@pytest.mark.parametrize("key", ["pair", "own", "all"])
def test_a_copy_made_inside_a_zone_hears_only_its_end(key):
    world = ph.World(level(sensor=True))
    world.fire((0, 0), 0, ph.MissileSpec(collider="always"))
    run(world, 0.25)
    twin = copy.deepcopy(world)
    calls = listen(twin, key)
    run(twin, 0.5)
    assert calls == ["separate"]


def test_a_pass_through_scenery_with_no_name_goes_on_after_a_load():
    world = ph.World(level(sensor=False))
    world.on_contact(lambda contact: "pass")
    world.fire((0, 0), 0)
    run(world, 0.25)
    assert run(ph.World.from_bytes(world.save().to_bytes(), level(sensor=False)), 1) == []


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_body_that_a_fresh_copy_reuses_flies(clone):
    world = ph.World()
    world.fire((0, 0), 0)
    run(world, DT)
    twin = clone(world)
    twin.missiles[0].destroy()
    run(twin, DT)
    missile = twin.fire((0, 0), 0)
    run(twin, 0.1)
    assert (missile.alive, missile.position) == (True, pytest.approx((30, 0)))


def test_bytes_need_no_name_for_a_spent_missile_that_is_still_followed():
    world = ph.World()
    prey = world.fire((0, 0), 0)
    world.fire((0, 500), 0, target=prey)
    run(world, DT)
    prey.destroy()
    loaded = ph.World.from_bytes(world.save().to_bytes())
    assert names(run(loaded, 0.1)) == names(run(world, 0.1)) == ["Explosion", "LockLost"]


def test_a_restored_missile_gets_its_joint_back():
    world = ph.World()
    missile = world.fire((0, 0), 0, ph.MissileSpec(drive="thrust"))
    joint = pymunk.PinJoint(missile.body, ball(world.space, (-30, 0), 40)[0])
    joint.collide_bodies = False
    world.space.add(joint)
    saved = world.save()
    missile.destroy()
    run(world, DT)
    assert not world.space.constraints
    world.restore(saved)
    assert (list(world.space.constraints), run(world, 0.1)) == ([joint], [])


@pytest.mark.parametrize("anchor_stays", [True, False])
def test_a_restore_adds_no_joint_twice_and_none_whose_anchor_the_game_removed(anchor_stays):
    world = ph.World()
    missile = world.fire((0, 0), 0, ph.MissileSpec(drive="thrust"))
    anchor, shape = ball(world.space, (-60, 0))
    joint = pymunk.PinJoint(missile.body, anchor)
    world.space.add(joint)
    saved = world.save()
    run(world, 0.1)
    if not anchor_stays:
        world.space.remove(joint, shape, anchor)
    world.restore(saved)
    assert list(world.space.constraints) == [joint] * anchor_stays
