"""Freed memory is never read, copies are exact, missiles share nothing, and a step returns."""

import copy
import math
import os
import random
import subprocess
import sys

import pymunk
import pytest
from flying import DT, TOUGH, ball, names, only, path, run

import physics_homing as ph
from physics_homing.sim.running import callbacks
from physics_homing.sim.targets import lives

BOUNCE = """
import physics_homing as ph
world = ph.World()
world.add_box((100, -50, 120, 50))
world.fire((0, 0), 0, ph.MissileSpec(bounces=1))
events = [event for _ in range(60) for event in world.step(1 / 60)]
print([(type(event).__name__, tuple(event.normal)) for event in events[1:]])
"""


def test_a_normal_is_right_when_freed_memory_is_overwritten():
    env = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.perturb=165"}
    printed = subprocess.check_output([sys.executable, "-P", "-c", BOUNCE], env=env, text=True)
    assert printed.strip() == "[('Bounced', (-1.0, 0.0))]"


def test_giving_back_a_lost_target_loses_one_lock_in_each_step():
    world = ph.World()
    first, second = world.add_target((900, 0)), world.add_target((0, 900))
    missile = world.fire((0, 0), 0, target=first)
    world.step(DT)
    world.on(ph.LockLost, lambda event: setattr(missile, "target", event.target))
    missile.target = second
    for lost, gained in [(first, second), (second, first), (first, second)]:
        events = world.step(DT)
        assert names(events) == ["LockLost", "Locked"]
        assert [event.target for event in events] == [lost, gained]


def test_a_callback_that_causes_its_own_event_for_ever_is_named(monkeypatch):
    monkeypatch.setattr(callbacks, "MOST_CAUSED", 50)
    world = ph.World()
    target = world.add_target((0, 0), TOUGH)

    def again(event):
        target.damage(1)

    world.on(ph.Damaged, again)
    target.damage(1)
    with pytest.raises(RuntimeError, match="more than 50 events in one step: the one on Damaged"):
        world.step(DT)
    world.off(ph.Damaged, again)
    assert names(world.step(DT)) == ["Damaged"]


def split_from_a_runner():
    world = ph.World(seed=1)
    runner = world.add_target((0, 0), velocity=(0, 90))
    child = ph.MissileSpec(launch=ph.Launch(inherit=1), targeting="none")
    world.fire((0, 0), 0, ph.MissileSpec(split=ph.Split(child, 1, after=0.5)), owner=runner)
    return world, runner


def childs_drift(world):
    run(world, 2)
    (child,) = world.missiles
    return child.position


def test_children_inherit_from_a_dead_owner_after_a_load_and_a_restore():
    world, runner = split_from_a_runner()
    before = world.save()
    runner.destroy()
    after = world.save()
    expected = childs_drift(world)
    assert expected.y == pytest.approx(90 * (1 - math.exp(-1.5)), rel=0.02)
    world.restore(before)
    runner.body.velocity = 0, -500
    runner.destroy()
    assert childs_drift(ph.World.from_bytes(after.to_bytes())) == expected
    world.restore(after)
    assert childs_drift(world) == expected


def tile(space, x, y, size=16):
    shape = pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(x, y, x + size, y + size))
    space.add(shape)
    return shape


def assert_a_copy_flies_alike(world, seconds):
    twin = copy.deepcopy(world)
    assert path(twin, twin.missiles[0], seconds) == path(world, world.missiles[0], seconds)
    assert twin.save().digest == world.save().digest


@pytest.mark.parametrize("seed", range(12))
def test_a_copy_aims_at_the_same_point_of_a_tile(seed):
    world, chance = ph.World(seed=1), random.Random(seed)
    place = (chance.uniform(500, 900), chance.uniform(0, 300)) if seed else (806.7, 227.4)
    world.track(tile(world.space, *place))
    world.fire((0, 0), 1)
    world.step(DT)
    assert_a_copy_flies_alike(world, 1)


@pytest.mark.parametrize("seam", [(4, 16), (-2, 16)])
def test_a_ray_that_meets_its_goal_and_a_neighbour_at_once_does_not_depend_on_their_order(seam):
    paths = []
    for order in (1, -1):
        world = ph.World(seed=1)
        tiles = {y: tile(world.space, 0, y) for y in (0, 16)[::order]}
        world.track(tiles[0], TOUGH)
        world.on_contact(lambda contact: "pass")
        missile = world.fire(seam, 0.4, ph.MissileSpec(navigate=True, speed=60))
        paths.append(path(world, missile, 0.5))
    assert paths[0] == paths[1]


@pytest.mark.parametrize("collider", ["on_hit", "always"])
def test_nothing_that_a_handler_does_passes_to_a_later_missile(collider):
    world, seen = ph.World(), []
    ball(world.space, (50, 0), body_type=pymunk.Body.STATIC)

    def begin(arbiter, space, data):
        shape = arbiter.shapes[0]
        seen.append((shape, shape.body, shape.elasticity, shape.friction))
        shape.elasticity, shape.friction = 0.5, 2

    world.space.on_collision(world.collision_type, 0, begin=begin)
    for _ in range(3):
        world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
        world.step(DT)
        assert [world.find(part) for each in seen for part in each[:2]] == [None] * 2 * len(seen)
        assert only(ph.Hit, run(world, 0.3))
    assert [each[2:] for each in seen] == [(0, 0)] * 3


def test_nor_does_a_change_to_a_shape_that_a_query_found():
    world, spec = ph.World(), ph.MissileSpec(collider="always")
    first = world.fire((0, 0), 0, spec)
    found = world.space.point_query((0, 0), 1, pymunk.ShapeFilter())[0].shape
    body, found.elasticity = found.body, 0.5
    first.remove()
    assert (world.fire((0, 0), 0, spec).shape.elasticity, world.find(body)) == (0, None)


@pytest.mark.slow
def test_missiles_with_health_do_not_count_against_the_limit_on_targets():
    world, armoured = ph.World(), ph.MissileSpec(health=1)
    world.fire_many((0, 0), [0] * lives.MOST_TARGETS, armoured)
    world.fire((0, 0), 0).spec = armoured
    world.add_target((0, 0))
    assert (len(world.missiles), len(world.targets)) == (lives.MOST_TARGETS + 1, 1)


@pytest.mark.slow
def test_the_limit_on_targets_holds_after_missiles_with_health_come_and_go():
    world = ph.World()
    world.fire((0, 0), 0, ph.MissileSpec(health=1))
    world = ph.World.from_bytes(world.save().to_bytes())
    saved = world.save()
    world.missiles[0].remove()
    world.restore(saved)
    world.fire((0, 0), 0, ph.MissileSpec(health=1)).remove()
    for number in range(lives.MOST_TARGETS):
        world.add_flare((number * 7919 % 10_007 * 20, number * 13))
    with pytest.raises(ValueError, match="at most 50,000 targets and flares"):
        world.add_target((0, 0))
