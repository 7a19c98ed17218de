"""Missiles that change their spec, curl, orbit, come home, hit again and fizzle."""

import dataclasses
import math

import pymunk
import pytest
from flying import DT, TOUGH, ball, names, only, path, run, unguided

import physics_homing as ph

DRIVES = ["physics", "kinematic", "thrust"]
every_drive = pytest.mark.parametrize("drive", DRIVES)


@every_drive
@pytest.mark.parametrize("first", DRIVES)
def test_a_new_spec_keeps_the_missile_and_reaches_its_speed_at_its_acceleration(first, drive):
    world, ship = ph.World(), pymunk.Body(1, 1)
    missile = world.fire(
        (0, 0), 0, unguided(speed=100, drive=first, team="a"), owner=ship, data="mine"
    )
    run(world, 1)
    launch, grip = ph.Launch(speed=5, acceleration=200), ph.Thrust(grip=1000)
    missile.spec = faster = unguided(speed=400, drive=drive, launch=launch, thrust=grip, team="b")
    assert (missile.spec, missile.team, missile.owner, missile.data) == (faster, "a", ship, "mine")
    assert (*missile.position, missile.age) == pytest.approx((100, 0, 1))
    is_kinematic = missile.body.body_type == pymunk.Body.KINEMATIC
    assert is_kinematic == (drive == "kinematic")
    run(world, 1)
    assert missile.velocity.x == pytest.approx(300, abs=4)
    run(world, 1)
    assert (missile.velocity.x, missile.position.x) == pytest.approx((400, 675), abs=8)


def test_lifetime_fuel_delay_pierces_and_bounces_start_afresh():
    world = ph.World()
    spec = unguided(
        lifetime=1, fuel=0.8, pierce=1, bounces=1, curl=0.001, launch=ph.Launch(delay=0.5)
    )
    for x in (60, 330):
        world.add_target((x, 0), TOUGH)
    missile = world.fire((0, 0), 0, spec)
    run(world, 0.9)
    missile.spec, angle = spec, missile.angle
    assert missile.fuel == pytest.approx(0.8)
    assert (names(run(world, 0.5)), missile.angle) == (["Hit"], angle)
    (expired,) = only(ph.Expired, run(world, 1))
    assert (expired.time, missile.angle - angle) == pytest.approx((1.9, 0.0003))


def test_a_given_target_is_kept_and_a_picked_one_is_picked_again():
    world = ph.World()
    far = world.add_target((900, 0))
    picked, given = world.fire((0, 0), 0), world.fire((0, 9), 0, target=far)
    world.step(DT)
    near = world.add_target((300, 200))
    picked.spec = given.spec = ph.MissileSpec(speed=200)
    assert names(world.step(DT)) == ["LockLost", "Locked"]
    assert (picked.target, given.target) == (near, far)


@pytest.mark.parametrize(
    ("after", "within", "x"), [(0.5, None, 150), (None, 400, 600), (9, 900, 100)]
)
def test_a_stage_starts_at_its_time_or_its_distance(after, within, x):
    world = ph.World()
    world.add_target((1000, 0))
    stop = ph.MissileSpec(speed=0, launch=ph.Launch(acceleration=1e9))
    missile = world.fire((0, 0), 0, ph.MissileSpec(then=ph.Then(stop, after, within)))
    run(world, 3)
    assert (missile.spec, missile.position.x) == (stop, pytest.approx(x + 5))


def test_a_stage_with_no_trigger_or_too_deep_is_refused():
    with pytest.raises(ValueError, match="after and within"):
        ph.Then(unguided())
    spec = unguided()
    for _ in range(7):
        spec = unguided(then=ph.Then(spec, after=0))
    for last in (spec, unguided(split=ph.Split(spec))):
        with pytest.raises(ValueError, match="more than 8 phases"):
            ph.Then(last, after=1)
    with pytest.raises(ValueError, match="limit"):
        ph.Split(unguided(then=ph.Then(unguided(split=ph.Split(unguided(), 100)), after=1)), 100)


def test_the_deepest_weapon_goes_through_a_scene_file(tmp_path):
    spec = unguided(curl=1, orbit=50, rehit=1, on_expiry="fizzle")
    for _ in range(7):
        spec = unguided(then=ph.Then(spec, after=1, within=5))
    for _ in range(3):
        spec = unguided(split=ph.Split(spec))
    scene = ph.scenes.load_scene("chase").with_weapon(spec)
    ph.scenes.save_scene(scene, tmp_path / "deep.toml")
    assert ph.scenes.load_scene(tmp_path / "deep.toml") == scene


def test_a_new_spec_gives_and_takes_health_and_a_shape():
    world = ph.World()
    missile = world.fire((0, 0), 0, unguided())
    missile.spec = unguided(health=5, radius=9)
    missile.damage(3)
    assert (missile.health, missile.shape.radius, missile.shape.space) == (2, 9, world.space)
    hunter = world.fire((0, 300), 0, ph.MissileSpec(team=1, seeker=ph.Seeker(prey="missiles")))
    world.step(DT)
    missile.spec = unguided(health=4)
    assert (missile.health, hunter.target.missile) == (2, missile)
    missile.spec = unguided(collider="on_hit")
    hunter.spec = dataclasses.replace(hunter.spec, collider="on_hit")
    assert names(world.step(DT)) == ["LockLost"]
    assert (missile.alive, missile.health, missile.shape, list(world.space.shapes)) == (
        True,
        None,
        None,
        [],
    )


@pytest.mark.parametrize("way", ["begin", "on_contact"])
def test_a_spec_that_is_set_during_a_contact_counts_for_it(way):
    world = ph.World()
    target, missile = world.add_target((100, 0), ph.TargetSpec(health=9)), world.fire((0, 0), 0)

    def upgrade(*_):
        missile.spec = ph.MissileSpec(damage=4, pierce=1, drive="kinematic", health=1)

    if way == "begin":
        world.space.on_collision(world.collision_type, 0, begin=upgrade)
    else:
        world.on_contact(upgrade)
    run(world, 1)
    assert (target.health, missile.position.x, missile.health) == (5, pytest.approx(300), 1)


@every_drive
def test_curl_flies_a_circle_until_there_is_a_target(drive):
    world = ph.World()
    missile = world.fire((0, 0), 0, ph.MissileSpec(curl=-2, drive=drive))
    points = path(world, missile, math.pi)
    assert (min(y for _, y, _ in points), missile.position.length) == pytest.approx(
        (-300, 0), abs=12
    )
    world.add_target((500, 200))
    assert "Hit" in names(run(world, 3))


@every_drive
@pytest.mark.parametrize("rule", [ph.CrossProduct(8), ph.FixedTurn(8), ph.EasedTurn(8), ph.Face()])
@pytest.mark.parametrize(("start", "velocity"), [((0, 0), 0), ((-400, 90), 0), ((0, 0), 60)])
def test_an_orbit_keeps_its_distance(start, velocity, rule, drive):
    world = ph.World()
    player = world.add_target((0, 0), velocity=(velocity, 0))
    spec = ph.MissileSpec(speed=200, steering=rule, drive=drive, targeting="owner", orbit=80)
    missile = world.fire(start, 0, spec, owner=player)
    run(world, 4)
    arms = [world.step(DT) or missile.position - player.position for _ in range(200)]
    assert [arm.length for arm in arms] == pytest.approx([80] * 200, abs=5)
    assert abs(sum(map(pymunk.Vec2d.get_angle_between, arms, arms[1:]))) > math.tau


@every_drive
@pytest.mark.parametrize("speed", [300, 6000])
@pytest.mark.parametrize("owner", ["target", "hidden", "body", "none"])
def test_a_boomerang_is_caught_before_the_wall_behind_its_owner(owner, speed, drive):
    world = ph.World(wrap=(1e5, 1e5))
    world.add_wall((470, -9000), (470, 9000), 2)
    thrower = None if owner == "none" else ball(world.space, (500, 500))[0]
    if owner in ("target", "hidden"):
        world.track(thrower).hidden = owner == "hidden"
    strong = ph.Thrust(acceleration=1e7, spin_acceleration=1e6, grip=1000)
    back = ph.MissileSpec(
        speed=speed, steering=ph.Face(), targeting="owner", drive=drive, thrust=strong
    )
    out = dataclasses.replace(back, targeting="none", then=ph.Then(back, after=0.5))
    missile = world.fire((500, 500), 0, out, owner=thrower)
    assert [name for name in names(run(world, 3)) if name != "Locked"] == ["Caught"]
    assert missile.position.get_distance((500, 500)) == pytest.approx(13 if thrower else 3)


def test_a_missile_that_follows_its_owner_is_not_caught_as_it_leaves():
    world = ph.World()
    player = world.add_target((0, 0))
    world.add_flare((50, 0), ph.FlareSpec(chance=1, lifetime=9))
    world.fire((0, 0), 0, ph.MissileSpec(targeting="owner"), owner=player)
    (caught,) = only(ph.Caught, run(world, 5))
    assert caught.time > 1


@pytest.mark.parametrize(("rehit", "hits"), [(None, 1), (0.25, 4), (0.5, 2)])
def test_rehit_lets_a_slow_missile_hit_again_while_it_is_inside(rehit, hits):
    world = ph.World()
    world.add_target((0, 0), ph.TargetSpec(radius=99, health=math.inf))
    world.fire((0, 0), 0, ph.MissileSpec(speed=10, pierce=9, rehit=rehit))
    times = [hit.time for hit in only(ph.Hit, run(world, 0.9))]
    assert times == pytest.approx([DT + n * (rehit or 0) for n in range(hits)])


def test_a_fizzle_has_no_explosion_blast_or_split_but_a_splits_timer_still_explodes():
    def events(after):
        world = ph.World()
        world.add_target((300, 30))
        split = ph.Split(unguided(lifetime=9), after=after)
        world.fire(
            (0, 0), 0, unguided(lifetime=1, on_expiry="fizzle", blast=ph.Blast(99, 9), split=split)
        )
        return names(run(world, 1.05)), world.fired

    assert events(None) == (["Expired"], 1)
    assert events(0.2) == (["Explosion"], 4)


@pytest.mark.parametrize("speed", [300, 60_000])
def test_a_missile_fizzles_at_the_bounds_and_hits_nothing_beyond_them(speed):
    world = ph.World(bounds=(-10, -10, 102, 50))
    world.add_wall((120, -99), (120, 99), 2)
    missile = world.fire((0, 0), 0, unguided(speed=speed, blast=ph.Blast()))
    assert (names(run(world, 1)), missile.position) == (["Expired"], pytest.approx((102, 0)))


def test_bounds_can_scroll_and_let_a_missile_in_from_outside():
    world = ph.World(bounds=(0, 0, 500, 500))
    coming, going = world.fire((-90, 9), 0, unguided()), world.fire((-90, 9), 3, unguided())
    run(world, 0.5)
    assert (coming.alive, going.alive) == (True, False)
    world.bounds = (200, 0, 700, 500)
    assert names(world.step(DT)) == ["Expired"]
    with pytest.raises(ValueError, match="bounds"):
        world.bounds = (9, 0, 0, 9)
    assert ph.World.from_bytes(world.save().to_bytes()).bounds == (200, 0, 700, 500)


@pytest.mark.parametrize("wrap", [lambda rule: rule, ph.per_missile])
@pytest.mark.parametrize("needs_target", [True, False])
def test_a_rule_that_needs_no_target_is_obeyed_without_one(needs_target, wrap):
    def pulse(view):
        return view.distance + 1, view.top_speed * (view.age > 0.5 - 1e-9)

    pulse.needs_target = needs_target
    world = ph.World()
    missile = world.fire((0, 0), 0, ph.MissileSpec(steering=wrap(pulse)))
    run(world, 0.5)
    expected = (150, 0) if needs_target else (0, 0.5)
    assert (missile.position.length, missile.angle) == pytest.approx(expected)
    world.step(DT)
    assert missile.velocity.length == pytest.approx(300)


def test_a_fuse_does_not_work_through_a_wall():
    def health(walled):
        world = ph.World()
        target = world.add_target((134, 0))
        if walled:
            world.add_box((100, -99, 116, 99))
        world.fire((0, 0), 0, ph.MissileSpec(fuse=30))
        run(world, 1)
        return target.health

    assert (health(True), health(False)) == (1, 0)


@pytest.mark.parametrize("targeting", ["nearest", "spread", lambda missile, target: -target.serial])
def test_it_picks_only_what_its_filter_lets_it_hit(targeting):
    world = ph.World()
    tank, plane = world.add_target((100, 0)), world.add_target((400, 90))
    (shape,) = tank.body.shapes
    shape.filter = pymunk.ShapeFilter(categories=2)
    flak = ph.MissileSpec(targeting=targeting, shape_filter=pymunk.ShapeFilter(mask=1))
    assert world.can_lock((0, 0), 0, flak, target=tank) is None
    world.fire((0, 0), 0, flak)
    assert only(ph.Hit, run(world, 2))[0].target is plane


def test_a_new_spec_brings_its_own_bounces():
    world = ph.World()
    world.add_walls((0, -50, 100, 50))
    world.fire((50, 0), 0, unguided(bounces=1, then=ph.Then(unguided(bounces=3), after=0.3)))
    events = run(world, 3)
    assert (len(only(ph.Bounced, events)), len(only(ph.Hit, events))) == (1 + 3, 1)


@pytest.mark.parametrize("side", [1, -1])
def test_an_orbit_goes_round_the_way_that_the_missile_was_going(side):
    world = ph.World()
    spec = ph.MissileSpec(orbit=100, steering=ph.CrossProduct(8))
    missile = world.fire((0, 100 * side), 0, spec, target=world.add_target((0, 0)))
    for _ in range(120):
        world.step(1 / 60)
        assert missile.position.cross(missile.velocity) * side < 0
