"""Missiles meet the level as it is now, whatever has changed and however pymunk indexes it."""

import gc
import math
import weakref

import pymunk
import pytest
from flying import DT, TOUGH, UNGUIDED, box, only, run

import physics_homing as ph

SIGHTED = ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True))


@pytest.mark.parametrize("when", ["twice running", "before the first step", "as a wall is added"])
def test_a_static_body_that_was_moved_is_hit_where_it_is(when):
    world = ph.World()
    body, _ = box(world.space, (100, 0), (20, 20), pymunk.Body.STATIC)
    if when != "before the first step":
        run(world, 0.1)
    if when == "twice running":
        body.position = 150, 0
        world.step(DT)
    body.position = 250, 0
    if when == "as a wall is added":
        world.add_wall((0, 900), (9, 900))
    world.fire((0, 0), 0, UNGUIDED)
    assert only(ph.Hit, run(world, 1))[0].point == pytest.approx((240, 0))


@pytest.mark.parametrize("count", [1, 32, 33, 400])
@pytest.mark.parametrize("gap", [10, 50])
def test_a_door_that_turns_solid_stops_a_salvo_of_any_size(count, gap):
    world = ph.World()
    world.add_wall((0, 5000), (9, 5000))
    door = world.add_wall((gap + 15, -900), (gap + 15, 900))
    door.filter = pymunk.ShapeFilter(mask=0)
    world.fire_many([(0, n) for n in range(count)], 0, UNGUIDED)
    run(world, 2 * DT)
    door.filter = pymunk.ShapeFilter()
    assert len(only(ph.Hit, run(world, 0.5))) == count


@pytest.mark.parametrize(("group", "hits"), [(7, 1), (5, 0)])
def test_a_weapons_own_group_decides_and_not_the_worlds(group, hits):
    world = ph.World(shape_filter=pymunk.ShapeFilter(group=5))
    world.add_wall((100, -50), (100, 50)).filter = pymunk.ShapeFilter(group=5)
    world.fire((0, 0), 0, ph.MissileSpec(shape_filter=pymunk.ShapeFilter(group=group)))
    assert len(only(ph.Hit, run(world, 1))) == hits


def test_a_target_that_sticks_out_of_a_wall_is_seen_whatever_else_flies():
    world = ph.World()
    world.add_box((195, -100, 260, 100))
    target = world.add_target((200, 0))
    assert world.can_lock((0, 0), 0, SIGHTED) is target
    world.fire((0, 9000), 0, ph.MissileSpec(collider="always", targeting="none"))
    assert world.can_lock((0, 0), 0, SIGHTED) is target


@pytest.mark.parametrize("degrees", range(0, 360, 5))
def test_a_short_wall_hides_and_shelters_in_a_spatial_hash(degrees):
    space, eye = pymunk.Space(), pymunk.Vec2d(400, 240)
    space.use_spatial_hash(40, 1000)
    world, way = ph.World(space), pymunk.Vec2d.from_polar(1, math.radians(degrees))
    across = way.perpendicular() * 8
    wall = world.add_wall(eye + way * 100 - across, eye + way * 100 + across, 2)
    target = world.add_target(eye + way * 160, ph.TargetSpec(radius=5))
    bomb = ph.MissileSpec(blast=ph.Blast(300, 9, occluded=True), targeting="none")

    def is_seen_and_hurt():
        is_seen = world.can_lock(eye, 0, SIGHTED) is target
        world.fire(eye, 0, bomb).destroy()
        world.step(DT)
        return is_seen, not target.alive

    assert is_seen_and_hurt() == (False, False)
    space.remove(wall, wall.body)
    assert is_seen_and_hurt() == (True, True)


@pytest.mark.parametrize("steps", [False, True])
def test_boxes_that_the_game_removed_are_freed(steps):
    world, boxes = ph.World(), weakref.WeakSet()
    world.add_target((0, 900), TOUGH)
    for number in range(3000):
        boxes.add(tile := world.add_box((0, 0, 9, 9)))
        if steps and number % 10 == 0:
            world.step(DT)
        world.space.remove(tile)
    world.step(DT)
    gc.collect()
    assert len(boxes) <= 1
