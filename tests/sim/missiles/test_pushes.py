"""Impulses, forces, blasts and joints on a missile, and the motion that depends on them."""

import copy
import dataclasses
import itertools
import math

import pymunk
import pytest
from flying import DT, TOUGH, all_events, ball, only, path, run, unguided
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph

DRIVES = ["physics", "kinematic", "thrust"]
BOMB = ph.MissileSpec(
    speed=0, team="them", targeting="none", blast=ph.Blast(80, 0, 200, falloff="none")
)


def test_a_zone_a_query_and_debug_draw_see_a_default_missile():
    space, entered, drawn = pymunk.Space(), [], []
    zone = pymunk.Circle(space.static_body, 20, (100, 0))
    zone.sensor, zone.collision_type = True, 9
    space.add(zone)
    world = ph.World(space)
    space.on_collision(world.collision_type, 9, begin=lambda a, *_: entered.append(a.bodies[0]))
    missile = world.fire((0, 0), 0)
    run(world, 1)

    class Pen(pymunk.SpaceDebugDrawOptions):
        def draw_circle(self, position, angle, radius, *colors):
            drawn.append((round(position.x), radius))

    space.debug_draw(Pen())
    assert [world.find(body) for body in entered] == [missile]
    assert [each.shape for each in space.point_query((300, 0), 0, pymunk.ShapeFilter())] == [
        missile.shape
    ]
    assert (300, 3) in drawn


def test_shapes_enter_the_space_when_the_game_first_looks_and_change_no_flight():
    def fly(looks_at):
        world = ph.World(seed=1)
        world.add_target((300, 80), TOUGH)
        hidden_space = world.add_target((200, 30), TOUGH).body.space
        world.fire_many((0, 0), [0, 1, 2], ph.MissileSpec(pierce=1))
        saved, counts = world.save(), []
        for step in range(120):
            if step == looks_at:
                counts = [len(hidden_space.shapes), len(world.space.shapes)]
                world.restore(saved)
                counts.append(len(world.space.shapes))
                run(world, looks_at * DT)
            world.step(DT)
        return counts, world.save().digest

    assert fly(5) == ([2, 5, 5], fly(None)[1])


def push_by_impulse(world, missile, step):
    if step == 10:
        missile.body.apply_impulse_at_world_point((0, 200), missile.position)


def push_by_wind(world, missile, step):
    missile.body.apply_force_at_world_point((0, 150), missile.position)


def push_by_blast(world, missile, step):
    if step == 10:
        world.fire(missile.position + pymunk.Vec2d(5, -30), 0, BOMB).destroy()


@pytest.mark.parametrize("push", [push_by_impulse, push_by_wind, push_by_blast])
@pytest.mark.parametrize("drive", ["physics", "kinematic"])
def test_a_pushed_missile_is_thrown_aside_and_still_hits_on_its_first_pass(drive, push):
    world = ph.World()
    target, missile = world.add_target((700, 0)), world.fire((0, 0), 0, ph.MissileSpec(drive=drive))
    thrown = 0
    for step in range(180):
        if missile.alive:
            push(world, missile, step)
        world.step(DT)
        thrown = max(thrown, abs(missile.position.y))
    assert not target.alive
    assert thrown > 15 if drive == "physics" else thrown == 0


@pytest.mark.parametrize("substeps", [1, 3])
@pytest.mark.parametrize("fade", [0.25, 1])
def test_an_impulse_dies_away_as_inherited_velocity_does(fade, substeps):
    space = pymunk.Space()
    space.damping = 0.5
    world = ph.World(space)
    spec = unguided(launch=ph.Launch(fade=fade), solid=ph.Solid(mass=4))
    missile = world.fire((0, 0), 0, spec)
    for step in range(61):
        if step == 1:
            missile.body.apply_impulse_at_world_point((0, 200), missile.position)
            assert missile.velocity == pytest.approx((300, 50))
        world.before_step(DT)
        for _ in range(substeps):
            space.step(DT / substeps)
        world.after_step()
    assert missile.velocity == pytest.approx((300, 50 * math.exp(-1 / fade)))


def test_an_impulse_off_centre_spins_it_and_the_spin_dies_away():
    world = ph.World()
    missile = world.fire((0, 0), 0, unguided(speed=0, radius=10))
    world.step(DT)
    missile.body.apply_impulse_at_local_point((0, 10), (10, 0))
    run(world, 12)
    assert missile.angle == pytest.approx(10 * 10 / 50, rel=0.02)  # the spin times 1 s


@given(st.floats(-2000, 2000), st.floats(0.05, 1), st.floats(-3, 3), st.booleans())
def test_gravity_and_damping_change_no_bit_of_a_flight(gravity, damping, angle, bounces):
    def fly(gravity, damping):
        space = pymunk.Space()
        space.gravity, space.damping = (gravity / 3, gravity), damping
        world = ph.World(space)
        world.add_walls((-90, -90, 400, 300))
        world.add_target((300, 200))
        missile = world.fire((0, 0), angle, ph.MissileSpec(bounces=3 * bounces))
        first = path(world, missile, 0.2)
        missile.redirect(angle=angle + 1)
        return first + path(world, missile, 1)

    assert fly(gravity, damping) == fly(0, 1)


@pytest.mark.parametrize("side", [{"team": "them"}, {"owner": True}, {}])
def test_a_blast_spares_missiles_of_its_own_side(side):
    world = ph.World()
    owner = ball(world.space, (0, 500))[0] if "owner" in side else None
    spec = unguided(team=side.get("team"))
    missile = world.fire((0, 0), 0, spec, owner=owner)
    world.fire((5, -30), 0, dataclasses.replace(BOMB, team=side.get("team")), owner=owner).destroy()
    run(world, 0.5)
    assert missile.position.y == 0


@pytest.mark.parametrize("angle", [0, 1, 3])
@pytest.mark.parametrize("assist", [True, False])
def test_a_rope_holds_it(angle, assist):
    world = ph.World()
    target = world.add_target((900, 0))
    missile = world.fire((0, 0), angle, ph.MissileSpec(assist=assist))
    world.space.add(
        pymunk.SlideJoint(world.space.static_body, missile.body, (0, 0), (0, 0), 0, 200)
    )
    farthest = max(math.hypot(x, y) for x, y, _ in path(world, missile, 9))
    assert 199 < farthest < 210
    assert target.alive


def test_a_routed_missile_that_is_thrown_behind_a_wall_finds_a_new_way():
    world = ph.World()
    world.add_walls((0, 0, 1200, 600))
    for x, top in [(300, 0), (600, 200), (900, 0)]:
        world.add_box((x, top, x + 20, top + 400))
    world.add_box((120, 330, 300, 350))
    target = world.add_target((1100, 80))
    spec = ph.MissileSpec(navigate=True, min_speed=30, lifetime=30, launch=ph.Launch(fade=0.2))
    missile = world.fire((60, 500), 0, spec)
    run(world, 0.2)
    missile.redirect(position=(220, 150))
    missile.body.apply_impulse_at_world_point((0, -100), missile.position)
    assert [hit.target for hit in only(ph.Hit, run(world, 20))] == [target]


@pytest.mark.parametrize("size", [math.nan, math.inf, 1e14])
@pytest.mark.parametrize("how", ["apply_impulse_at_local_point", "apply_force_at_local_point"])
@pytest.mark.parametrize("drive", ["physics", "thrust"])
def test_a_push_that_is_huge_or_nan_raises_before_anything_moves(drive, how, size):
    world = ph.World()
    bystander, missile = world.fire_many([(0, 0), (0, 50)], 0, unguided(drive=drive))
    world.step(DT)
    getattr(missile.body, how)((size, 0))
    with pytest.raises(ValueError, match="Missile 1 "):
        world.step(DT)
    assert (world.time, bystander.position, missile.position) == (DT, (5, 0), (5, 50))
    missile.remove()
    world.step(DT)
    assert bystander.position == (10, 0)


@pytest.mark.parametrize("knockback", [100, 1000, 100_000])
def test_a_knocked_target_comes_to_rest_and_never_enters_a_wall(knockback):
    world = ph.World()
    target = world.add_target((100, 0), ph.TargetSpec(health=5))
    world.add_wall((217, -500), (217, 500), 2)
    world.fire((0, 0), 0, ph.MissileSpec(knockback=knockback))
    run(world, 8)
    assert target.position.x == pytest.approx(min(100 + knockback / 2, 200), abs=1)
    assert (target.position.x <= 200, target.velocity) == (True, (0, 0))


def test_a_knocked_target_slides_along_tiles_and_keeps_its_own_velocity():
    world = ph.World()
    for x in range(0, 800, 20):
        world.add_box((x, 16, x + 20, 36))
    target = world.add_target((100, 0), TOUGH, velocity=(10, 0))
    world.fire((60, -40), (1, 1), unguided(knockback=400 * math.sqrt(2)))
    run(world, 8)
    assert target.position == pytest.approx((100 + 80 + 200, 0), abs=4)
    assert target.velocity == (10, 0)


@pytest.mark.parametrize("width", [20, 400])
@pytest.mark.parametrize("drive", DRIVES)
def test_a_slow_zone_changes_neither_the_reach_nor_the_pierces(drive, width):
    world = ph.World()
    zone = world.add_box((50, -50, 50 + width, 50))
    zone.sensor, zone.collision_type = True, 9

    def scale_to(rate):
        return lambda arbiter, *_: setattr(world.find(arbiter.bodies[0]), "time_scale", rate)

    world.space.on_collision(world.collision_type, 9, begin=scale_to(0.2), separate=scale_to(1))
    spec = unguided(lifetime=2, pierce=1, drive=drive)
    missile = world.fire((0, 0), 0, spec)
    ended = only(ph.Expired, run(world, 9))[0].time
    assert (missile.position.x, missile.age) == pytest.approx((600, 2), abs=0.02)
    assert ended == pytest.approx(2 + 4 * (width + 6) / 300, abs=0.1)
    for x in (30, 300, 550):
        world.add_target((x, 0))
    world.fire((0, 0), 0, spec)
    assert len(only(ph.Destroyed, run(world, 9))) == 2


@pytest.mark.parametrize("rate", [0.25, 1, 2])
def test_the_wait_before_a_rehit_counts_in_the_missiles_own_time(rate):
    world = ph.World()
    world.add_target((320, 0), dataclasses.replace(TOUGH, radius=300))
    world.fire((0, 0), 0, unguided(pierce=2, rehit=0.2)).time_scale = rate
    first, second, _ = only(ph.Hit, run(world, 0.7 / rate))
    assert second.time - first.time == pytest.approx(0.2 / rate, abs=2 * DT)


@pytest.mark.parametrize("drive", DRIVES)
@pytest.mark.parametrize("rate", [0.25, 2])
@pytest.mark.parametrize(
    "changes",
    [
        {"weave": ph.Weave(), "launch": ph.Launch(speed=50, delay=0.25), "fuel": 1.25},
        {"steering": ph.per_missile(lambda one: 3 * one.error), "assist": False},
        {
            "then": ph.Then(
                ph.MissileSpec(speed=100, curl=1, lifetime=1, targeting="none"), after=0.5
            )
        },
    ],
)
def test_a_rescaled_missile_flies_the_path_that_it_would_with_a_rescaled_step(drive, rate, changes):
    def fly(time_scale, dt):
        world = ph.World(seed=1, gravity=(0, 300))
        world.space.damping = 0.7
        world.add_target((600, -400), TOUGH)
        missile = world.fire((0, 0), 1, ph.MissileSpec(drive=drive, lifetime=1.5, **changes))
        missile.time_scale = time_scale
        while missile.alive and world.time < 2 * rate + 9:
            missile.body.apply_force_at_world_point((40, 0), missile.position)
            world.step(dt)
        return *missile.position, missile.angle

    assert fly(rate, 1 / 64) == pytest.approx(fly(1, rate / 64), abs=1e-4)


@pytest.mark.parametrize("drive", DRIVES)
def test_a_time_scale_of_zero_holds_it_still_until_it_is_let_go(drive):
    world = ph.World(gravity=(0, 500))
    missile = world.fire((0, 0), 0, unguided(drive=drive, lifetime=1, fuel=0.9))
    run(world, 0.5)
    place, velocity, missile.time_scale = missile.position, missile.velocity, 0
    run(world, 2)
    missile.body.apply_impulse_at_local_point((0, 100))
    run(world, 1)
    assert (*missile.position, missile.age) == pytest.approx((*place, 0.5), abs=1e-4)
    missile.time_scale = 1
    world.step(DT)
    assert missile.position == pytest.approx(place + velocity * DT, abs=1e-3)


@pytest.mark.parametrize("bad", [-1, math.nan, 101, "slow"])
def test_a_bad_time_scale_is_refused(bad):
    missile = ph.World().fire((0, 0), 0)
    with pytest.raises((ValueError, TypeError), match="time_scale"):
        missile.time_scale = bad
    assert missile.time_scale == 1


@pytest.mark.parametrize("drive", DRIVES)
@pytest.mark.parametrize("kind", ["body", "sprite"])
def test_drones_keep_up_with_their_owner_and_stay_evenly_spaced(drive, kind):
    world, place = ph.World(), pymunk.Vec2d(0, 0)
    space = world.space if kind == "body" else pymunk.Space()
    body = ball(space, place, body_type=pymunk.Body.KINEMATIC)[0]
    owner = world.track(body if kind == "body" else lambda: place)
    spec = ph.MissileSpec(targeting="owner", orbit=60, drive=drive, lifetime=99)
    drones = world.fire_many(place, [n * math.pi / 2 for n in range(4)], spec, owner=owner)
    for step in range(720):
        body.velocity = pymunk.Vec2d(200 * (step >= 120), 0).rotated(2 * (step >= 420))
        world.step(DT)
        place += body.velocity * DT
        if step in range(240, 420) or step > 540:
            arms = [drone.position - place for drone in drones]
            assert all(50 < arm.length < 70 for arm in arms)
            angles = sorted(arm.angle for arm in arms)
            gaps = [b - a for a, b in itertools.pairwise(angles)]
            assert gaps == pytest.approx([math.pi / 2] * 3, abs=0.02)


@pytest.mark.parametrize("saved_at", [30, 150, 170, 400])
@pytest.mark.parametrize("how", ["restore", "copy", "bytes"])
def test_a_ball_falls_asleep_at_the_same_place_after_a_save(how, saved_at):
    def level():
        space = pymunk.Space()
        space.sleep_time_threshold, space.idle_speed_threshold, space.damping = 0.5, 10, 0.3
        return space, ball(space, (0, 0), velocity=(200, 0))[0]

    space, body = level()
    world = ph.World(space, seed=1)
    world.track(body)
    run(world, saved_at * DT)
    saved, other = world.save(), copy.deepcopy(world)
    data = saved.to_bytes({"ball": body})
    run(world, 4)
    assert body.is_sleeping
    end = body.position, world.save().digest
    if how == "restore":
        body.velocity = 50, 50
        run(world, 0.2)
        world.restore(saved)
    elif how == "bytes":
        space, body = level()
        other = ph.World.from_bytes(data, space, {"ball": body})
    other = world if how == "restore" else other
    run(other, 4)
    assert (other.targets[0].position, other.save().digest) == end


@pytest.mark.parametrize("how", ["restore", "copy", "bytes"])
def test_pushes_knocks_and_time_scales_survive_a_save(how):
    world = ph.World(seed=1, gravity=(0, 400))
    world.add_walls((-300, -300, 600, 300))
    owner = world.add_target((0, 0), ph.TargetSpec(team="us"), velocity=(20, 0))
    world.add_target((60, 0), TOUGH)
    world.fire((0, 0), 0, ph.MissileSpec(knockback=900), owner=owner)
    drone = ph.MissileSpec(targeting="owner", orbit=60)
    shell = unguided(drive="thrust", fuel=0, bounces=99, solid=ph.Solid())
    missiles = [world.fire((0, 0), 2, spec, owner=owner) for spec in (drone, shell, unguided(50))]
    for missile, rate in zip(missiles, (1, 0.5, 1.5), strict=True):
        missile.time_scale = rate
        run(world, 0.2)
        missile.body.apply_impulse_at_local_point((0, 30), (0.1, 0))
    saved, other = world.save(), copy.deepcopy(world)
    events = [type(event) for event in all_events(world, 4)]
    end = world.save().digest
    world.restore(saved)
    other = {"restore": world, "copy": other}.get(how) or ph.World.from_bytes(saved.to_bytes())
    assert ph.Bounced in events
    assert [type(event) for event in all_events(other, 4)] == events
    assert other.save().digest == end


def test_a_missile_that_becomes_kinematic_breaks_its_rope_to_the_ground():
    world = ph.World()
    missile = world.fire((0, 0), 0)
    world.space.add(pymunk.SlideJoint(world.space.static_body, missile.body, (0, 0), (0, 0), 0, 99))
    missile.spec = ph.MissileSpec(drive="kinematic")
    run(world, 1)
    assert missile.position == pytest.approx((300, 0)) and not world.space.constraints
