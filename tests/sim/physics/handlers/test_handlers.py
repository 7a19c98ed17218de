"""The game's own pymunk handlers hear of hits, and decide them."""

import math

import numpy as np
import pymunk
import pytest
from flying import DT, TOUGH, ball, box, names, only, run, unguided
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph

WALL, PLATFORM, ZONE = 1, 2, 3
PHASES = ("begin", "pre_solve", "post_solve", "separate")
STATIC, KINEMATIC = pymunk.Body.STATIC, pymunk.Body.KINEMATIC
either_collider = pytest.mark.parametrize("collider", ["on_hit", "always"])


def wall_at(world, x, kind=WALL, sensor=False, thickness=2):
    wall = world.add_wall((x, -5000), (x, 5000), thickness)
    wall.collision_type, wall.sensor = kind, sensor
    return wall


def listen(world, *key):
    calls = []
    for phase in PHASES:
        world.space.on_collision(*key, **{phase: lambda *_, phase=phase: calls.append(phase)})
    return calls


def veto(arbiter, space, data):
    arbiter.process_collision = False


@either_collider
@pytest.mark.parametrize("key", ["pair", "wildcard", "global", "missiles"])
def test_a_handler_hears_each_phase_of_every_fast_hit_once(key, collider):
    world = ph.World()
    wall_at(world, 500)
    ours = world.collision_type
    keys = {"pair": (WALL, ours), "wildcard": (WALL, None), "global": (), "missiles": (ours, None)}
    calls, counts = listen(world, *keys[key]), []
    world.on(ph.Explosion, lambda _: counts.append(calls.count("begin")))
    world.fire_many([(n * 1.3, n * 10) for n in range(100)], 0, unguided(2400, collider=collider))
    run(world, 0.5)
    assert [calls.count(phase) for phase in PHASES] == [100, 100, 0, 100]
    assert all(heard >= number for number, heard in enumerate(counts, 1)) and len(counts) == 100


@either_collider
@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_the_contact_is_pymunks_own_on_the_near_face_at_the_true_velocity(collider, drive):
    world, seen = ph.World(), []
    wall_at(world, 500)

    def begin(arbiter, space, data):
        point = arbiter.contact_point_set.points[0].point_a
        seen.append((type(arbiter), *point, *arbiter.normal, *arbiter.bodies[1].velocity))

    world.space.on_collision(WALL, None, begin=begin)
    world.fire((0, 7), 0, unguided(5000, collider=collider, drive=drive))
    run(world, 0.5)
    assert seen == [(pymunk.Arbiter, *map(pytest.approx, (499, 7, -1, 0, 5000, 0)))]


def test_with_the_librarys_handler_switched_off_nothing_explodes():
    def events(switched_off):
        world = ph.World()
        wall_at(world, 500)
        if switched_off:
            world.space.on_collision(world.collision_type, None, begin=pymunk.empty_callback)
        world.fire((0, 0), 0, unguided(3000, collider="always"))
        return names(run(world, 1))

    assert (events(False), events(True)) == (["Hit", "Explosion"], [])


@either_collider
@pytest.mark.parametrize("speed", [300, 2400, 60_000])
@pytest.mark.parametrize("phase", ["begin", "pre_solve"])
@pytest.mark.parametrize("key", [(PLATFORM, None), "pair", ()])
def test_after_a_veto_it_loses_no_distance_and_hits_what_is_behind(key, phase, speed, collider):
    def flight(with_platform):
        world, heard = ph.World(), []
        wall = wall_at(world, 260)
        if with_platform:
            wall_at(world, 230, PLATFORM, thickness=20)

        def one_way(arbiter, space, data):
            arbiter.process_collision = wall in arbiter.shapes

        world.space.on_collision(
            *((PLATFORM, world.collision_type) if key == "pair" else key), **{phase: one_way}
        )
        world.space.on_collision(WALL, None, begin=lambda *_: heard.append(1))
        missile, places = world.fire((0, 0), 0, unguided(speed, collider=collider)), []
        while missile.alive:
            hits = only(ph.Hit, world.step(DT))
            places.append(missile.position)
        assert ([hit.shape for hit in hits], heard) == ([wall], [1])
        return places

    assert flight(True) == flight(False)


@either_collider
def test_a_vetoed_pass_is_asked_once_and_again_after_they_part(collider):
    world, asked = ph.World(), []
    target = world.add_target((100, 0), ph.TargetSpec(radius=30))

    def roll(arbiter, space, data):
        asked.append(world.time)
        arbiter.process_collision = len(asked) > 1

    world.space.on_collision(begin=roll)
    world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
    run(world, 0.6)
    assert (len(asked), target.alive) == (1, True)
    run(world, 4)
    assert (len(asked), target.alive) == (2, False)


@either_collider
def test_a_joint_that_does_not_collide_is_passed(collider):
    world = ph.World()
    (carrier, _), behind = ball(world.space, (0, 0), 30), wall_at(world, 100)
    missile = world.fire((0, 0), 0, unguided(300, collider=collider))
    rope = pymunk.SlideJoint(carrier, missile.body, (0, 0), (0, 0), 0, 900)
    rope.collide_bodies = False
    world.space.add(rope)
    assert [hit.shape for hit in only(ph.Hit, run(world, 1))] == [behind]
    assert not world.space.constraints


@either_collider
@pytest.mark.parametrize("game_first", [True, False])
def test_the_games_handler_on_the_worlds_type_works_and_outlives_the_world(game_first, collider):
    space, heard = pymunk.Space(), []

    def register():
        space.on_collision(9, None, begin=lambda a, s, data: heard.append(data), data="mine")

    if game_first:
        register()
    with ph.World(space, collision_type=9) as world:
        if not game_first:
            register()
        world.add_target((100, 0))
        world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
        assert (len(only(ph.Hit, run(world, 1))), heard) == (1, ["mine"])
    ball(space, (0, 0))[1].collision_type = 9
    ball(space, (1, 0))
    space.step(DT)
    assert heard == ["mine", "mine"]


@pytest.mark.parametrize("speed", [200, 3000, 1e5])
@pytest.mark.parametrize("thickness", [1, 120])
def test_each_trigger_zone_on_the_way_hears_one_begin_and_one_separate(speed, thickness):
    world = ph.World()
    for x in (200, 330):
        wall_at(world, x, ZONE, sensor=True, thickness=thickness)
    wall_at(world, 400)
    calls = listen(world, ZONE, None)
    world.fire_many([(n * 2.3, n * 10) for n in range(20)], 0, unguided(speed, collider="always"))
    assert len(only(ph.Hit, run(world, 2.5))) == 20
    assert (calls.count("begin"), calls.count("separate")) == (40, 40)


@pytest.mark.parametrize("speed", [300, 6000])
def test_a_zones_handler_may_send_the_missile_elsewhere(speed):
    world = ph.World()
    wall_at(world, 210, ZONE, sensor=True), wall_at(world, 230)
    far = wall_at(world, 2000)
    world.space.on_collision(
        ZONE, None, begin=lambda a, *_: setattr(a.bodies[1], "position", (1800, 50))
    )
    world.fire((0, 0), 0, unguided(speed, collider="always"))
    assert [(hit.shape, hit.point.y) for hit in only(ph.Hit, run(world, 2))] == [(far, 50)]


def test_an_always_collider_is_seen_by_queries_and_has_a_shape():
    world = ph.World()
    seen, unseen = (
        world.fire((0, 0), 0, unguided(300)),
        world.fire((0, 20), 0, unguided(300, collider="on_hit")),
    )
    run(world, 0.5)
    found = world.space.segment_query((150, -50), (150, 50), 0, pymunk.ShapeFilter())
    assert ([info.shape for info in found], unseen.shape) == ([seen.shape], None)
    assert world.space.point_query_nearest((150, 0), 0, pymunk.ShapeFilter()).shape is seen.shape
    seen.remove()
    assert not world.space.shapes


@pytest.mark.slow
def test_colliders_and_listeners_change_no_event():
    def events(collider, listening, count):
        world, rng = ph.World(seed=1, gravity=(0, 300), wrap=(700, 700)), np.random.default_rng(1)
        world.add_wall((0, 650), (700, 650), 40)
        spec = ph.TargetSpec(motion=ph.Bounce(), health=9, respawn=ph.Respawn(0.1))
        for place in rng.uniform(0, 600, (6, 2)):
            world.add_target(place, spec, velocity=(140, 0))
        if listening:
            listen(world)
        for changes in ({"pierce": 1}, {"fuse": 9}, {"bounces": 1, "blast": ph.Blast()}):
            weapon = ph.MissileSpec(collider=collider, speed=900, lifetime=1, **changes)
            world.fire_many(rng.uniform(0, 600, (count, 2)), rng.uniform(0, 7, count), weapon)
        return [(e.time, e.missile.serial, e.point) for e in only(ph.Hit, run(world, 1.1))]

    for count in (15, 150):
        expected = events("on_hit", False, count)
        assert len(expected) > count
        for options in (("on_hit", True), ("always", False), ("always", True)):
            assert events(*options, count) == expected


def test_a_handler_hears_more_hits_than_can_be_placed_in_one_step():
    world = ph.World()
    wall_at(world, 20)
    calls = listen(world, WALL, None)
    world.fire_many([(0, n) for n in range(400)], 0, unguided(3000))
    assert (
        len(only(ph.Hit, world.step(DT))) == calls.count("begin") == calls.count("separate") == 400
    )


@either_collider
@pytest.mark.parametrize("how", ["fuse", "seam"])
def test_a_fuse_and_a_hit_across_the_seam_can_be_vetoed(how, collider):
    def hits(handler):
        world = ph.World(wrap=(800, 600))
        world.add_target((5, 330 if how == "fuse" else 300))
        world.space.on_collision(begin=handler)
        world.fire((700, 300), 0, unguided(900, collider=collider, fuse=20 * (how == "fuse")))
        return len(only(ph.Hit, run(world, 0.4)))

    assert (hits(lambda *_: None), hits(veto)) == (1, 0)


def test_a_replayed_contact_runs_deferred_edits_and_reports_errors():
    world = ph.World()
    wall_at(world, 100, PLATFORM)
    wall = wall_at(world, 120)
    world.space.on_collision(PLATFORM, None, begin=veto)
    world.space.on_collision(
        WALL, None, begin=lambda *_: world.space.remove(wall), separate=lambda *_: 1 / 0
    )
    missile = world.fire((0, 0), 0, unguided(60_000))
    with pytest.raises(ZeroDivisionError):
        world.step(DT)
    assert (wall.space, missile.position.x) == (None, pytest.approx(116))


def test_a_launcher_on_the_static_body_leaves_its_turret_and_is_stopped_by_the_level():
    world = ph.World()
    level = world.space.static_body
    wall, turret = pymunk.Segment(level, (200, -99), (200, 99), 2), pymunk.Circle(level, 20)
    world.space.add(wall, turret)
    world.add_launcher((0, 0), ph.LauncherSpec(turn_rate=0), mount=level).fire()
    assert [hit.shape for hit in only(ph.Hit, run(world, 1))] == [wall]


def test_a_hammer_is_hit_alike_wherever_its_origin_is():
    def hits(origin_at_grip):
        world, rng = ph.World(), np.random.default_rng(1)
        body, shift = pymunk.Body(1, 1000), 100 * origin_at_grip
        body.center_of_gravity = shift, 0
        body.position, body.angular_velocity = (-shift, 0), 6
        world.space.add(body, pymunk.Segment(body, (shift - 100, 0), (shift, 0), 3))
        world.fire_many(rng.uniform((-1200, -110), (-200, 110), (150, 2)), 0, unguided(1500))
        return [(hit.missile.serial, round(hit.point.x, 4)) for hit in only(ph.Hit, run(world, 1))]

    assert hits(True) == hits(False)
    assert len(hits(True)) > 30


@pytest.mark.parametrize("angle", [math.pi, 2, math.pi / 2])
def test_a_missile_fired_away_from_where_another_hit_flies_off(angle):
    world = ph.World()
    wall_at(world, 100.3)
    world.on(ph.Hit, lambda hit: world.fire(hit.missile.position, angle, unguided(300)))
    world.fire((0, 0), 0.3, unguided(300))
    assert len(only(ph.Explosion, run(world, 1))) == 1


def test_a_gun_pinned_inside_its_hull_respawns():
    world = ph.World()
    (hull, _), (gun, _) = box(world.space, (0, 0), (80, 40)), ball(world.space, (10, 0))
    pin = pymunk.PivotJoint(hull, gun, (10, 0))
    pin.collide_bodies = False
    world.space.add(pin)
    world.track(gun, ph.TargetSpec(respawn=ph.Respawn(0.1))).destroy()
    assert names(run(world, 0.5))[-1] == "Respawned"


@either_collider
def test_a_tracked_body_with_no_shape_is_hit_at_its_specs_radius(collider):
    world, body = ph.World(), pymunk.Body(body_type=KINEMATIC)
    body.position = 200, 0
    world.space.add(body)
    target = world.track(body, ph.TargetSpec(radius=25))
    world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
    (hit,) = only(ph.Hit, run(world, 1))
    assert (hit.target, hit.point, list(body.shapes)) == (target, pytest.approx((175, 0)), [])


def test_a_missile_with_health_keeps_the_worlds_group_and_can_be_shot_down():
    world = ph.World(shape_filter=pymunk.ShapeFilter(group=7))
    prey = world.fire((200, 0), math.pi, unguided(300, health=1, team="red"))
    assert prey.shape.filter.group == 7
    world.fire((0, 0), 0, unguided(300))
    assert only(ph.Destroyed, run(world, 1))[0].target.missile is prey


def test_a_weapons_filter_replaces_the_worlds():
    world = ph.World(shape_filter=pymunk.ShapeFilter(categories=1))
    glass, wall = wall_at(world, 100), wall_at(world, 200)
    glass.filter = pymunk.ShapeFilter(mask=1)
    for only_these in (None, pymunk.ShapeFilter(categories=2)):
        world.fire((0, 0), 0, unguided(300, shape_filter=only_these))
    assert [hit.shape for hit in only(ph.Hit, run(world, 1))] == [glass, wall]


def test_ignored_bodies_shapes_and_targets_are_neither_hit_nor_picked_nor_hurt():
    world = ph.World()
    (hull, _), (turret, _) = ball(world.space, (0, 0)), ball(world.space, (30, 0))
    door, friend, enemy = (
        wall_at(world, 80),
        world.add_target((150, 0)),
        world.add_target((200, 0), TOUGH),
    )
    spec, ignored = ph.MissileSpec(blast=ph.Blast(300, 9, 99)), [turret, door, friend]
    salvo = world.fire_many((0, 0), [0, 0], spec, owner=hull, ignore=ignored, data="volley")
    assert [(e.target, e.missile.data) for e in only(ph.Hit, run(world, 1))] == [
        (enemy, "volley")
    ] * 2
    assert (salvo[0].target, friend.health, turret.velocity) == (enemy, 1, (0, 0))
    with pytest.raises(TypeError, match="ignore"):
        world.fire((0, 0), 0, ignore=["door"])


@given(st.integers(0, 10_000), st.sampled_from(["on_hit", "always"]))
def test_hits_agree_with_fine_substeps_on_moving_spinning_shapes(seed, collider):
    """The reference poses each body at 300 moments of the step, and asks pymunk for distances."""
    rng, world, heard = np.random.default_rng(seed), ph.World(), []
    body = pymunk.Body(1, 1000)
    corners = [tuple(corner) for corner in rng.uniform(-70, 70, (5, 2))]
    shape = [
        lambda: pymunk.Circle(body, 20, corners[0]),
        lambda: pymunk.Segment(body, *corners[:2], 1),
        lambda: pymunk.Poly(body, corners, radius=rng.choice([0, 3])),
    ][seed % 3]()
    body.center_of_gravity, body.position = tuple(rng.uniform(-60, 60, 2)), (0, 0)
    body.velocity, body.angular_velocity = tuple(rng.uniform(-2000, 2000, 2)), rng.uniform(-40, 40)
    world.space.add(body, shape)
    reference = world.space.copy()
    (twin,), (ghost,) = reference.bodies, reference.shapes
    world.space.on_collision(
        begin=lambda arbiter, *_: heard.extend(map(world.find, arbiter.bodies))
    )
    starts, angles = rng.uniform(-150, 150, (30, 2)), rng.uniform(0, 7, 30)
    salvo = world.fire_many(starts, angles, unguided(9000, collider=collider))
    hits = {hit.missile for hit in only(ph.Hit, world.step(DT))}
    least = np.full(30, np.inf)
    for moment in range(301):
        ghost.cache_bb()
        places = starts + 150 * moment / 300 * np.c_[np.cos(angles), np.sin(angles)]
        least = np.minimum(
            least, [ghost.point_query(tuple(place)).distance - 3 for place in places]
        )
        pymunk.Body.update_position(twin, DT / 300)
    for missile, gap in zip(salvo, least, strict=True):
        assert abs(gap) < 0.1 or (missile in hits) == (gap < 0)
    assert sorted(filter(None, heard), key=id) == sorted(hits, key=id)


@pytest.mark.parametrize("left", [-2, -15, 385])
@pytest.mark.parametrize("sensor", [True, False])
def test_a_slow_pass_through_a_shape_on_a_seam_is_one_contact(sensor, left):
    world, calls = ph.World(wrap=(400, 400)), []
    world.add_box((left, 100, left + 24, 300)).sensor = sensor

    def begin(arbiter, space, data):
        calls.append("begin")
        arbiter.process_collision = False

    world.space.on_collision(
        world.collision_type, 0, begin=begin, separate=lambda *_: calls.append("separate")
    )
    missile = world.fire((350, 200), 0, ph.MissileSpec(speed=130, collider="always"))
    run(world, 1)
    assert calls == ["begin", "separate"]
    assert missile.position == pytest.approx((80, 200))
