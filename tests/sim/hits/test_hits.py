import math

import numpy as np
import pymunk
import pytest
from flying import (
    DT,
    TOUGH,
    UNGUIDED,
    ball,
    box,
    missile_spec,
    names,
    only,
    outcomes,
    run,
    unguided,
)
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
@pytest.mark.parametrize("speed", [3000, 1e6])
def test_nothing_passes_a_thin_wall(speed, drive):
    world = ph.World()
    wall = world.add_wall((500, -1000), (500, 1000), thickness=2)
    world.fire_many([(n * 0.5, n) for n in range(100)], 0, unguided(speed, drive=drive))
    events = run(world, 0.5)
    assert [(hit.target, hit.shape) for hit in only(ph.Hit, events)] == [(None, wall)] * 100
    assert [boom.point.x for boom in only(ph.Explosion, events)] == pytest.approx([499] * 100)
    assert only(ph.Hit, events)[0].missile.position.x == pytest.approx(496)


def test_a_fast_target_cannot_step_over_a_missile():
    world = ph.World()
    target = world.add_target((0, -500), velocity=(0, 60_000))
    world.fire((0, 0), 0, unguided(0))
    (hit,) = only(ph.Hit, world.step(DT))
    assert (hit.target, *hit.point) == (target, pytest.approx(0), pytest.approx(-3))


def test_paths_that_cross_at_different_times_do_not_hit():
    world = ph.World()
    world.add_target((900, -100), velocity=(0, 60_000))
    world.fire((0, 0), 0, unguided(60_000))
    assert run(world, 0.1) == []


def test_the_first_thing_on_the_path_is_hit_even_if_pymunk_reports_a_later_one():
    world = ph.World()
    far, near = world.add_target((1000, 0)), world.add_target((500, 0))
    world.fire((0, 0), 0, unguided(60_000))
    assert [hit.target for hit in only(ph.Hit, world.step(DT))] == [near]
    assert far.alive


def test_a_spinning_blade_strikes_what_it_sweeps():
    world = ph.World()
    blade, _ = box(world.space, (0, 0), (400, 2), pymunk.Body.KINEMATIC)
    blade.angular_velocity = 90  # 86 degrees a step
    swept, spared = world.fire((100, 100), 0, unguided(0)), world.fire((-100, 100), 0, unguided(0))
    world.step(DT)
    assert (swept.alive, spared.alive) == (False, True)


def test_spawning_inside_a_shape_is_a_hit():
    world = ph.World()
    _, shape = box(world.space, (0, 0), (400, 400))
    world.fire((5, 7), 0, unguided(60_000))
    (hit,) = only(ph.Hit, world.step(DT))
    assert (hit.shape, hit.point) == (shape, (5, 7))


def test_a_game_handler_sees_the_missile():
    world = ph.World()
    body, shape = ball(world.space, (100, 0))
    shape.collision_type, seen = 7, []
    world.space.on_collision(
        7, None, begin=lambda arbiter, *_: seen.append(world.find(arbiter.bodies[1]))
    )
    missile = world.fire((0, 0), 0)
    run(world, 1)
    assert seen == [missile]
    assert body.velocity == (0, 0)


def test_sensors_and_filtered_shapes_let_missiles_by():
    world = ph.World(shape_filter=pymunk.ShapeFilter(categories=0b10))
    _, sensor = ball(world.space, (50, 0))
    _, masked = ball(world.space, (100, 0))
    _, late = ball(world.space, (200, 0))
    sensor.sensor = late.sensor = True
    masked.filter = pymunk.ShapeFilter(mask=0b01)
    world.fire((0, 0), 0)
    assert run(world, 0.5) == []
    late.sensor = False
    assert [hit.shape for hit in only(ph.Hit, run(world, 0.5))] == [late]


def test_a_resized_shape_is_measured_again_on_request():
    world = ph.World()
    _, shape = ball(world.space, (200, 60))
    world.fire((0, 0), 0)
    world.step(DT)
    shape.unsafe_set_radius(70)
    world.remeasure()
    assert [hit.shape for hit in only(ph.Hit, run(world, 1))] == [shape]


def test_two_missiles_one_death_one_respawn():
    world = ph.World(seed=1)
    target = world.add_target((0, 0), ph.TargetSpec(respawn=ph.Respawn(1, (200, 200, 400, 400))))
    world.fire((-100, 0), 0)
    world.fire((100, 0), math.pi)
    events = run(world, 3)[2:]
    assert names(events) == [
        "Hit", "Explosion", "Destroyed", "Explosion", "Hit", "Explosion", "Respawned",
    ]  # fmt: skip
    assert [boom.radius for boom in only(ph.Explosion, events)] == [24, 36, 24]
    assert events[3].point == (0, 0)
    assert events[-1].time == pytest.approx(events[0].time + 1)
    assert target.alive


def test_a_missile_on_two_shapes_explodes_once():
    world = ph.World()
    body, _ = ball(world.space, (100, 0))
    world.space.add(pymunk.Circle(body, 10))
    target = world.track(body, ph.TargetSpec(health=5))
    world.fire((0, 0), 0)
    assert names(run(world, 1)) == ["Locked", "Hit", "Explosion"]
    assert target.health == 4


def test_more_hits_in_one_step_than_shapes_are_lent():
    world = ph.World()
    world.add_target((50, 0), TOUGH)
    salvo = world.fire_many((0, 0), [0] * 1000)
    assert [hit.missile for hit in only(ph.Hit, run(world, 0.2))] == salvo
    assert len(world.space.shapes) == len(world.space.bodies) == 1


def test_nothing_is_hit_after_the_lifetime_within_a_long_step():
    world = ph.World()
    world.add_target((250, 0))
    world.fire((0, 0), 0, missile_spec(lifetime=0.5))
    assert names(outcomes(world.step(1))) == ["Locked", "Expired", "Explosion"]


def test_a_fuse_bursts_near_a_target_but_not_near_a_wall():
    world = ph.World()
    world.add_wall((0, -20), (400, -20), thickness=2)
    target = world.add_target((300, 40))
    world.fire((0, 0), 0, unguided(300, fuse=31))
    events = run(world, 2)
    assert events[0].target is target
    assert events[1].point == pytest.approx((270, 0))  # 50 px from the centre: a 3-4-5 triangle


@given(st.integers(0, 10_000), st.sampled_from([5, 900]))
def test_the_sweep_agrees_with_pymunks_distances(seed, count):
    """With 900 missiles the grid is used; with 5, every pair is tried."""
    rng = np.random.default_rng(seed)
    world = ph.World()
    for number in range(40):
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position, body.angle = tuple(rng.uniform(-900, 900, 2)), rng.uniform(0, 7)
        corners = [tuple(corner) for corner in rng.uniform(-90, 90, (5, 2))]
        shape = [
            lambda: pymunk.Circle(body, 25, corners[0]),  # noqa: B023
            lambda: pymunk.Segment(body, *corners[:2], 2),  # noqa: B023
            lambda: pymunk.Poly(body, corners, radius=4),  # noqa: B023
        ][number % 3]()
        world.space.add(body, shape)
    starts, angles = rng.uniform(-900, 900, (count, 2)), rng.uniform(0, 7, count)
    missiles = world.fire_many(starts, angles, unguided(12_000, collider="on_hit"))
    world.step(DT)

    def gap(point):
        return world.space.point_query_nearest(point, 1e9, pymunk.ShapeFilter()).distance - 3

    for missile, start in list(zip(missiles, starts, strict=True))[:25]:
        start, end = pymunk.Vec2d(*start), missile.position
        if missile.alive:
            assert start.get_distance(end) == pytest.approx(200)
        elif gap(start) > 0:
            assert gap(end) == pytest.approx(0, abs=1e-6)
        if gap(start) > 0:
            assert min(gap(start.interpolate_to(end, n / 60)) for n in range(60)) > -1e-6
        else:
            assert end == start


def test_it_takes_the_short_way_across_the_seam():
    world = ph.World(wrap=(800, 600))
    near, _ = world.add_target((10, 300)), world.add_target((700, 300))
    world.fire((790, 300), 0, missile_spec(radius=1))
    (hit,) = only(ph.Hit, world.step(DT))
    assert (hit.target, *hit.point) == (near, pytest.approx(794), pytest.approx(300))


def test_missiles_and_targets_wrap_and_a_corner_is_no_hiding_place():
    world = ph.World(wrap=(800, 600))
    drifter = world.add_target((790, 100), velocity=(60, 0))
    missile = world.fire((400, 590), math.pi / 2, UNGUIDED)
    corner = world.add_target((40, 40))
    world.fire((700, 500), math.pi / 4, target=corner)
    run(world, 1)
    assert (*drifter.position, *missile.position) == pytest.approx((50, 100, 400, 290))
    assert not corner.alive


@pytest.mark.parametrize("way", [(1, 0), (0, 1), (-1, 0), (0, -1)])
@pytest.mark.parametrize("distance", [5, 1995])
def test_a_tiny_fast_target_is_hit_at_each_end_of_its_step(way, distance):
    """It moves 2,000 px in the step."""
    world, way = ph.World(), pymunk.Vec2d(*way)
    target = world.add_target((0, 0), ph.TargetSpec(radius=0.5), velocity=way * 2000 / DT)
    world.fire(way * distance, 0, unguided(1, radius=1))
    (hit,) = only(ph.Hit, world.step(DT))
    assert hit.target is target
    assert hit.point.get_distance(way * (distance - 1)) < 0.1


def test_a_missile_that_is_not_yet_armed_hits_a_plain_body_that_it_was_fired_at():
    world = ph.World()
    body, _ = ball(world.space, (60, 0))
    world.fire((0, 0), 0, missile_spec(arming=5), target=body)
    (hit,) = only(ph.Hit, run(world, 0.5))
    assert tuple(hit.point) == pytest.approx((50, 0))
