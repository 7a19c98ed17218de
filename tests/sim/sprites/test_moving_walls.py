"""Wall sprites that move, and masks that the game digs into."""

import copy
import math
import random

import pygame
import pymunk
import pytest
from flying import DT, ball, only, run, unguided
from pygame_sprites import sprite

import physics_homing as ph


def walled(*walls, spec=None, space=None, **options):
    world = ph.World(space, seed=1)
    world.track_walls(list(walls), spec, **options)
    return world


@pytest.mark.parametrize("spec", [None, ph.TargetSpec(health=99)])
@pytest.mark.parametrize("fps", [30, 60, 144])
def test_nothing_passes_through_a_thin_wall_that_comes_fast(fps, spec):
    for start in range(200, 240):
        wall, place = sprite((start, 0), (8, 200)), start
        world, hits = walled(wall, spec=spec), []
        world.advance(DT)
        world.fire((0, 0), 0, unguided())
        for _ in range(fps // 2):
            place -= 600 / fps
            wall.rect.centerx = round(place)
            hits += only(ph.Hit, world.advance(1 / fps))
        (hit,) = hits
        assert hit.normal == (-1, 0)
        assert hit.point.x == pytest.approx((start - 7) / 3 + 3, abs=7)  # they close at 900 px/s


def test_a_missile_rebounds_from_a_rising_wall_at_any_angle():
    for degrees in range(2, 82, 2):
        floor = sprite((0, 60), (4000, 20))
        world, events = walled(floor), []
        missile = world.fire((0, 0), math.radians(degrees), unguided(bounces=3))
        for _ in range(90):
            floor.rect.y -= 1
            events += world.advance(DT)
        assert missile.alive and len(only(ph.Bounced, events)) == 1
        assert missile.position.y < floor.rect.top and missile.velocity.length == pytest.approx(300)


@pytest.mark.parametrize("spec", [None, ph.TargetSpec()])
@pytest.mark.parametrize("stride", [4, 400])
def test_a_sleeping_crate_falls_when_its_floor_leaves(stride, spec):
    space, floor = pymunk.Space(), sprite((0, 20), (60, 20))
    space.gravity, space.sleep_time_threshold = (0, 600), 0.2
    world, (crate, _) = walled(floor, spec=spec, space=space), ball(space, (0, -10))
    run(world, 2)
    assert crate.is_sleeping
    for _ in range(90):
        floor.rect.x += stride
        world.step(DT)
    assert crate.position.y > 100


def test_a_wall_that_moves_does_not_disturb_routes_and_one_that_stops_is_routed_round():
    def arrivals(stride):
        """When each missile hits."""
        lift, chance = sprite((-200, 0), (16, 16)), random.Random(1)
        world = walled(lift)
        world.add_walls((0, 0, 900, 600))
        for x in range(60, 420, 60):
            world.add_box((x, 60 * (x % 120 == 0), x + 10, 540 + 60 * (x % 120 == 0)))
        goal = world.add_target((880, 300), ph.TargetSpec(health=math.inf))
        spec, times = (
            ph.MissileSpec(navigate=True, min_speed=30, speed=900, steering=ph.CrossProduct(40)),
            [],
        )
        for _ in range(3):
            world.fire((25, chance.uniform(100, 500)), 1.5, spec, target=goal)
        for _ in range(600):
            lift.rect.y += stride
            times += [hit.time for hit in only(ph.Hit, world.step(DT)) if hit.target]
        return times

    assert arrivals(1) == pytest.approx(arrivals(0), abs=0.3) and len(arrivals(0)) == 3
    door = sprite((100, -300), (16, 200))
    world = walled(door)
    for _ in range(100):
        door.rect.y += 3
        world.step(DT)
    assert len(world.route((0, 0), (200, 0))) == 2
    run(world, 0.5)
    assert len(world.route((0, 0), (200, 0))) > 2


def test_a_moving_wall_gives_cover_and_is_still_ignored():
    wall = sprite((100, 0), (10, 400))
    world = walled(wall)
    enemy = world.add_target((130, 0))
    world.fire((0, 0), 0, unguided(blast=ph.Blast(80)))
    ghost = world.fire((0, 100), 0, unguided(), ignore=[wall])
    for _ in range(40):
        wall.rect.y += 1
        world.step(DT)
    assert enemy.alive and list(world.missiles) == [ghost]


def test_a_wall_that_is_moving_shelters_a_target_from_a_blast():
    wall = sprite((100, 0), (10, 400))
    world = walled(wall)
    sheltered, exposed = world.add_target((130, 0)), world.add_target((30, 0))
    world.fire((70, 0), 0, unguided(speed=0, lifetime=0.5, blast=ph.Blast(80, falloff="none")))
    for _ in range(40):
        wall.rect.y += 1
        world.step(DT)
    assert (sheltered.alive, exposed.alive) == (True, False)


@pytest.mark.parametrize("how", ["restore", "copy", "bytes"])
@pytest.mark.parametrize("saved_at", [5, 25, 45, 70])
def test_a_wall_moves_on_alike_after_a_save(how, saved_at):
    def play(world, wall, frames):
        for frame in frames:
            wall.rect.x = 200 - 2 * min(max(frame - 10, 0), 30)
            if frame % 7 == 0:
                world.fire((60, frame), 0.2, unguided(bounces=1))
            world.step(DT)
        return world.save().digest

    walls = [sprite((200, 0), (8, 400))]
    world = ph.World(seed=1)
    world.track_walls(walls)
    play(world, walls[0], range(saved_at))
    saved, twin = world.save(), copy.deepcopy((world, walls))
    data = saved.to_bytes({"walls": walls})
    expected = play(world, walls[0], range(saved_at, 100))
    if how == "restore":
        world.restore(saved)
    else:
        world, walls = twin
        world = ph.World.from_bytes(data, names={"walls": walls}) if how == "bytes" else world
    assert play(world, walls[0], range(saved_at, 100)) == expected


def test_a_crater_changes_only_the_boxes_that_it_touches():
    ground = sprite((640, 360), (1280, 720), mask=pygame.mask.Mask((1280, 720), fill=True))
    world = walled(ground, hitbox="mask")
    before = set(world.space.shapes)
    ground.mask.erase(pygame.mask.Mask((20, 30), fill=True), (650, 0))
    world.fire((660, -50), (0, 1), unguided())
    (hit,) = only(ph.Hit, run(world, 0.5))
    assert hit.point == pytest.approx((660, 30))
    assert len(before - set(world.space.shapes)) == 1 < len(before)


@pytest.mark.parametrize("is_dug", [False, True])
def test_a_blast_goes_through_a_hole_that_was_dug_far_from_the_missile(is_dug):
    wall = sprite((100, 0), (10, 400), mask=pygame.mask.Mask((10, 400), fill=True))
    world = walled(wall, hitbox="mask")
    enemy = world.add_target((140, 0))
    world.step(DT)
    if is_dug:
        wall.mask.erase(pygame.mask.Mask((10, 100), fill=True), (0, 150))
    world.fire((0, 0), 0, unguided(speed=0, lifetime=0.1, blast=ph.Blast(200, falloff="none")))
    run(world, 0.2)
    assert enemy.alive != is_dug
