"""A world inside a game's own Space."""

import copy
import math
import sys

import numpy as np
import pymunk
import pytest
from flying import DT, TOUGH, ball, box, names, only, run

import physics_homing as ph
from physics_homing.sim.geometry.arena import Arena
from physics_homing.sim.physics.bodies import Bodies
from physics_homing.sim.physics.sweeping.movers import Movers


def game(sleeping):
    space = pymunk.Space()
    space.gravity, space.damping = (0, 900), 0.9
    if sleeping:
        space.sleep_time_threshold = 0.2
    floor = pymunk.Segment(space.static_body, (-900, 100), (900, 100), 5)
    floor.friction = 1
    space.add(floor)
    crates = [box(space, (60 * n, 60 - 9 * n), (30, 30))[0] for n in range(6)]
    crates[0].center_of_gravity = (3, 2)
    return space, crates


def states(bodies):
    return [(b.position, b.velocity, b.angle, b.is_sleeping) for b in bodies]


@pytest.mark.parametrize("sleeping", [False, True])
def test_the_games_bodies_move_exactly_as_without_the_library(sleeping):
    (alone, expected), (shared, crates) = game(sleeping), game(sleeping)
    world = ph.World(shared)
    world.track(crates[1])
    for step in range(180):
        drive = ("physics", "kinematic", "thrust")[step % 3]
        world.fire((0, -3000), 0, ph.MissileSpec(drive=drive, lifetime=0.3))
        if step < 20:
            expected[5].force = crates[5].force = (400, 0)
            expected[4].torque = crates[4].torque = 900
        alone.step(DT)
        world.step(DT)
        assert states(crates) == states(expected)
    assert crates[1].is_sleeping == sleeping


def test_bodies_still_asleep_after_sleeping_is_turned_off_are_left_alone():
    space, crates = game(sleeping=True)
    for _ in range(180):
        space.step(DT)
    space.sleep_time_threshold = math.inf
    before = states(crates)
    world = ph.World(space)
    missile = world.fire((0, -500), 0)
    run(world, 1)
    assert (states(crates), missile.position) == (before, pytest.approx((300, -500)))


def test_both_write_paths_give_the_same_events():
    def events(threshold):
        world = ph.World(seed=1, gravity=(0, 100))
        world.space.sleep_time_threshold = threshold
        rng = np.random.default_rng(1)
        for place in rng.uniform(0, 600, (5, 2)):
            world.add_target(place, ph.TargetSpec(respawn=ph.Respawn(0.2, (0, 0, 600, 600))))
        for drive in ("physics", "kinematic", "thrust"):
            world.fire_many(rng.uniform(0, 600, (30, 2)), 0, ph.MissileSpec(drive=drive))
        return [repr(event).split("shape=")[0] for event in run(world, 4)]

    assert events(0.1) == events(math.inf)
    assert len(events(0.1)) > 300


def test_batch_columns_match_the_bodies():
    space, crates = game(sleeping=False)
    crates[2].angular_velocity, crates[2].velocity, crates[2].angle = 3, (4, 5), 6
    bodies = Bodies(space, Movers(Arena(None)))
    bodies.read()
    read = bodies.state_of[crates[2]]
    assert (read.position, read.velocity, read.angle, read.spin) == ((120, 42), (4, 5), 6, 3)


def test_close_leaves_the_space_as_it_was_and_copying_works_meanwhile():
    space, crates = game(sleeping=False)
    before = list(space.bodies), list(space.shapes)
    hook = sys.unraisablehook
    with ph.World(space) as world:
        world.track(crates[0])
        world.add_target((0, -300), ph.TargetSpec(respawn=ph.Respawn()))
        world.add_walls((-2000, -2000, 2000, 2000))
        world.add_flare((500, -500))
        missile = world.fire((0, -600), 0, ph.MissileSpec(health=1))
        run(world, 0.2)
        assert len(copy.deepcopy(space).bodies) == len(space.copy().bodies) == len(space.bodies)
        world.fire((0, -300), 0)
        world.before_step(DT)
    assert (list(space.bodies), list(space.shapes)) == before
    assert (missile.alive, sys.unraisablehook) == (False, hook)
    world.close()
    for call in (lambda: world.step(DT), lambda: world.fire((0, 0), 0)):
        with pytest.raises(RuntimeError, match="closed"):
            call()


def test_the_halves_must_alternate():
    world = ph.World()
    with pytest.raises(RuntimeError, match="without before_step"):
        world.after_step()
    world.before_step(DT)
    for call in (world.before_step, world.step, world.advance):
        with pytest.raises(RuntimeError, match="after_step"):
            call(DT)
    world.space.step(DT)
    assert (world.after_step(), world.time) == ([], DT)


def test_two_worlds_share_a_space_and_the_games_handlers_stay():
    space, begun = pymunk.Space(), []
    space.on_collision(begin=lambda arbiter, *_: begun.append(arbiter.shapes))
    worlds, hook = [ph.World(space), ph.World(space)], sys.unraisablehook
    targets = [world.add_target((200, 300 * n)) for n, world in enumerate(worlds)]
    for number, world in enumerate(worlds):
        world.fire((0, 140 + 20 * number), 0)
    hits = []
    for _ in range(90):
        for world in worlds:
            world.before_step(DT)
        space.step(DT)
        hits += [hit.target for world in worlds for hit in only(ph.Hit, world.after_step())]
    assert (hits, len(begun), sys.unraisablehook) == (targets, 2, hook)
    with pytest.raises(ValueError, match="another world"):
        ph.World(space, collision_type=worlds[0].collision_type)


def test_a_static_body_with_far_flung_shapes_is_aimed_at_where_they_are():
    world = ph.World()
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    hut = pymunk.Poly(body, [(500, 300), (540, 300), (520, 340)])
    world.space.add(body, hut, pymunk.Segment(body, (520, 340), (520, 380), 1))
    world.track(body)
    world.fire((0, 50), 0)
    assert [hit.shape for hit in only(ph.Hit, run(world, 3))] == [hut]
    assert (body.space, body.body_type) == (world.space, pymunk.Body.STATIC)


@pytest.mark.parametrize("between_halves", [False, True])
def test_a_teleport_sweeps_nothing(between_halves):
    world = ph.World()
    body, _ = ball(world.space, (-500, 0))
    world.track(body, TOUGH)
    missile = world.fire((0, 0), 0, ph.MissileSpec(speed=0))
    world.before_step(DT)
    world.space.step(DT)
    if between_halves:
        body.position = (500, 0)
    world.after_step()
    body.position = (500, 0)
    run(world, 0.1)
    assert missile.alive


def test_a_velocity_set_between_the_halves_and_substeps_are_swept():
    world = ph.World()
    body, shape = ball(world.space, (-500, 0))
    world.fire((0, 0), 0, ph.MissileSpec(speed=0))
    world.before_step(DT)
    body.velocity = (60_000, 0)
    for _ in range(3):
        world.space.step(DT / 3)
    assert [hit.shape for hit in only(ph.Hit, world.after_step())] == [shape]


def test_a_raw_handler_may_remove_its_body_fire_and_destroy():
    world = ph.World()
    body, shape = ball(world.space, (100, 0))
    shape.collision_type = 5
    world.track(body)
    bystander, fresh = world.fire((0, 900), 0, target=(900, 900)), []

    def begin(arbiter, space, data):
        space.remove(body, shape)
        bystander.destroy()
        world.fire((0, 500), 0).remove()
        fresh.append(world.fire((0, -500), 0))

    world.space.on_collision(5, None, begin=begin)
    world.fire((0, 0), 0)
    events = run(world, 1)
    assert names(events) == ["Locked", "Explosion", "Hit", "Explosion", "Destroyed", "Explosion"]
    assert (list(world.missiles), list(world.space.bodies)) == (fresh, [fresh[0].body])


def test_the_game_may_remove_a_missiles_body():
    world = ph.World()
    gone, kept = world.fire((0, 0), 0), world.fire((0, 50), 0)
    world.step(DT)
    world.space.remove(gone.body)
    assert run(world, 0.5) == []
    assert (list(world.missiles), kept.position.x) == ([kept], pytest.approx(155))


def test_a_body_that_is_not_finite_is_named_before_anything_moves():
    world = ph.World()
    body, _ = ball(world.space, (100, 0))
    missile = world.fire((0, 0), 0)
    body.velocity = (math.nan, 0)
    with pytest.raises(ValueError, match="nan"):
        world.step(DT)
    body.velocity = (0, 0)
    world.step(DT)
    assert (missile.position, world.time) == ((5, 0), DT)


@pytest.mark.parametrize("substeps", [2, 4])
def test_forces_do_their_whole_work_under_substeps(substeps):
    world = ph.World(gravity=(0, 900))
    drifter = world.add_target((0, 5000), ph.TargetSpec(motion=ph.Drift(), team="far"))
    target = world.add_target((-300, -300))
    world.fire((0, 0), 0, ph.MissileSpec(drive="thrust", team="far"))
    for _ in range(180):
        world.before_step(DT)
        for _ in range(substeps):
            world.space.step(DT / substeps)
        world.after_step()
    assert not target.alive
    assert drifter.position.y == pytest.approx(5000, abs=60)  # free fall would be 4,050 px


def test_a_reused_missile_body_carries_no_stray_shape():
    world = ph.World()
    world.add_target((50, 0))
    world.fire((0, 0), 0)
    run(world, 0.5)
    body = world.fire((0, 0), 0).body
    world.space.remove(body, *body.shapes)
    assert (run(world, 0.1), len(world.missiles)) == ([], 0)


def test_lead_knows_the_centre_of_gravity():
    def path_to(spin):
        world = ph.World()
        body = pymunk.Body()
        shape = pymunk.Circle(body, 16, (100, 0))
        shape.mass, body.angular_velocity = 1, spin
        world.space.add(body, shape)
        missile = world.fire((-300, 200), 0, ph.MissileSpec(lead=1), target=world.track(body))
        run(world, 1)
        return missile.position

    assert path_to(spin=2) == pytest.approx(path_to(spin=0))


@pytest.mark.parametrize("newest", [False, True])
def test_a_shape_may_move_to_another_body(newest):
    world = ph.World()
    _, shape = ball(world.space, (100, 0))
    if not newest:
        ball(world.space, (0, 900))
    world.fire((0, 0), 0)
    world.step(DT)
    other = pymunk.Body(1, 1)
    other.position = (200, 0)
    world.space.remove(shape)
    shape.body = other
    world.space.add(other, shape)
    assert [hit.point for hit in only(ph.Hit, run(world, 1))] == [pytest.approx((190, 0))]


def test_a_body_added_and_tracked_in_a_separate_handler_stays_a_target():
    world, tracked = ph.World(), []
    ball(world.space, (100, 0))

    def separate(arbiter, space, data):
        tracked.append(world.track(ball(space, (0, 500))[0]))

    world.space.on_collision(separate=separate)
    world.fire((0, 0), 0)
    run(world, 1)
    assert list(world.targets) == tracked != []


def test_a_target_made_in_a_handler_is_not_mistaken_for_a_body_once_chased():
    world, made = ph.World(), []
    body, _ = ball(world.space, (20, 0))
    chaser = world.fire((0, 900), 0, target=body)
    world.fire((0, 0), 0)
    world.step(DT)
    chaser.remove()
    world.space.on_collision(begin=lambda *_: made.append(world.add_target((5000, 5000))))
    assert [hit.target for hit in only(ph.Hit, world.step(DT))] == [None]
    assert made[0].alive


def test_a_missile_with_health_wears_the_worlds_type_and_filter():
    world = ph.World(collision_type=9, shape_filter=pymunk.ShapeFilter(categories=4, mask=6))
    (hull,) = world.fire((0, 0), 0, ph.MissileSpec(health=1)).body.shapes
    assert (hull.collision_type, hull.filter.categories, hull.filter.mask) == (9, 4, 6)


def test_a_handler_on_the_missiles_own_type_hears_every_hit():
    world, heard = ph.World(), []
    world.add_target((100, 0), TOUGH)
    world.space.on_collision(world.collision_type, None, begin=lambda *_: heard.append(1))
    world.fire_many((0, 0), [0] * 40)
    assert len(only(ph.Hit, run(world, 1))) == len(heard) == 40


def test_a_world_dropped_between_the_halves_gives_the_hook_back():
    hook, world = sys.unraisablehook, ph.World()
    world.before_step(DT)
    del world
    assert sys.unraisablehook is hook
