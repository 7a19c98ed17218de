"""Hits by missiles that have a Solid, against the textbook and against plain pymunk."""

import itertools
import math

import pymunk
import pytest
from flying import DT, TOUGH, all_events, only, run, unguided
from hypothesis import given
from hypothesis import strategies as st
from pymunk import Vec2d

import physics_homing as ph

CLAY = ph.Solid(mass=0.5, elasticity=0, friction=0)
MOMENT = pymunk.moment_for_box(4, (40, 40))
WAYS = ["pymunk", "replayed", "substeps"]


def crate(space, position, elasticity=1, friction=1):
    body = pymunk.Body(4, MOMENT)
    body.position = position
    shape = pymunk.Poly.create_box(body, (40, 40))
    shape.elasticity, shape.friction = elasticity, friction
    space.add(body, shape)
    return body


class Bench:
    """It logs the handlers' calls. An `on_contact` function makes the library replay each hit."""

    def __init__(self, way="pymunk", gravity=(0, 0)):
        self.space, self.calls, self.impulses = pymunk.Space(), [], []
        self.space.gravity, self.substeps = gravity, 3 if way == "substeps" else 1
        self.world = ph.World(self.space)
        if way == "replayed":
            self.world.on_contact(lambda contact: None)
        phases = "begin", "pre_solve", "post_solve", "separate"
        self.space.on_collision(self.world.collision_type, 0, **{p: self._hear(p) for p in phases})

    def _hear(self, phase):
        def hear(arbiter, space, data):
            self.calls.append(phase)
            if phase == "post_solve":
                self.impulses.append(-arbiter.total_impulse)

        return hear

    def step(self):
        self.world.before_step(DT)
        for _ in range(self.substeps):
            self.space.step(DT / self.substeps)
        return self.world.after_step()

    def until(self, kind):
        for _ in range(600):
            if found := only(kind, self.step()):
                return found
        raise AssertionError(f"no {kind.__name__}")


@pytest.mark.parametrize("collider", ["always", "on_hit"])
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("drive", ["physics", "thrust"])
@pytest.mark.parametrize("speed", [300, 30_000])
@pytest.mark.parametrize(("off", "at_300"), [(0, 133.3), (15, 121.9)])
def test_the_impulse_is_the_textbooks(off, at_300, speed, drive, way, collider):
    bench = Bench(way)
    box = crate(bench.space, (200, 0))
    bench.world.fire((0, off), 0, unguided(speed, solid=CLAY, drive=drive, collider=collider))
    (hit,) = bench.until(ph.Hit)
    impulse = speed / (1 / 0.5 + 1 / 4 + off**2 / MOMENT)
    assert impulse == pytest.approx(at_300 * speed / 300, rel=1e-3)
    assert bench.calls == ["begin", "pre_solve", "post_solve", "separate"]
    for found in (hit.impulse, *bench.impulses, box.velocity * 4):
        assert found == pytest.approx((impulse, 0), abs=1e-6 * speed)
    assert box.angular_velocity == pytest.approx(-off * impulse / MOMENT, abs=1e-9 * speed)
    assert hit.missile.velocity == pytest.approx((speed - impulse / 0.5, 0), abs=1e-6 * speed)
    assert box.position == (200, 0)


@pytest.mark.parametrize("way", WAYS)
def test_a_kinematic_missile_has_infinite_mass_and_knockback_is_added(way):
    bench = Bench(way)
    box = crate(bench.space, (200, 0))
    spec = unguided(drive="kinematic", solid=ph.Solid(elasticity=0.5), knockback=40)
    bench.world.fire((0, 0), 0, spec)
    assert bench.until(ph.Hit)[0].impulse == pytest.approx((1.5 * 300 * 4 + 40, 0))
    assert (*box.velocity, *bench.impulses[0]) == pytest.approx((460, 0, 1800, 0))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("phase", ["begin", "pre_solve", "on_contact"])
def test_a_veto_gives_no_impulse(phase, way):
    bench = Bench(way)
    box = crate(bench.space, (200, 0))
    if phase == "on_contact":
        bench.world.on_contact(lambda contact: "pass")
    else:
        bench.space.on_collision(**{phase: lambda a, *_: setattr(a, "process_collision", False)})
    missile = bench.world.fire((0, 0), 0, unguided(solid=CLAY))
    for _ in range(60):
        bench.step()
    assert (bench.impulses, box.velocity) == ([], (0, 0))
    assert missile.position == pytest.approx((300, 0))


@pytest.mark.parametrize("is_replayed", [False, True])
def test_with_no_handler_the_elasticities_of_missile_and_crate_are_multiplied(is_replayed):
    world = ph.World()
    if is_replayed:
        world.on_contact(lambda contact: None)
    box = crate(world.space, (200, 0), elasticity=0.5)
    world.fire((0, 0), 0, unguided(solid=ph.Solid(mass=1, elasticity=0.8)))
    run(world, 1)
    assert box.velocity == pytest.approx(((1 + 0.8 * 0.5) * 300 / (1 + 4), 0))


@pytest.mark.parametrize("belt_speed", [-90, 90])
def test_a_conveyor_belt_throws_a_shell_the_way_that_it_runs(belt_speed):
    """A disc that grips leaves with a third of the belt's speed. The rest goes into its spin."""
    world = ph.World()
    belt = pymunk.Segment(world.space.static_body, (-500, 100), (500, 100), 5)
    belt.elasticity, belt.friction, belt.surface_velocity = 1, 1, (belt_speed, 0)
    world.space.add(belt)
    solid = ph.Solid(elasticity=0.5, friction=1)
    shell = world.fire((0, 0), (0, 1), unguided(drive="thrust", fuel=0, bounces=1, solid=solid))
    assert len(only(ph.Bounced, run(world, 0.5))) == 1
    assert shell.velocity == pytest.approx((belt_speed / 3, -150))


@pytest.mark.parametrize("way", WAYS)
def test_a_handler_may_change_the_elasticity(way):
    bench = Bench(way)
    crate(bench.space, (200, 0))
    bench.space.on_collision(pre_solve=lambda arbiter, *_: setattr(arbiter, "restitution", 1))
    bench.world.fire((0, 0), 0, unguided(solid=CLAY))
    assert bench.until(ph.Hit)[0].impulse.x == pytest.approx(2 * 300 / 2.25)


@pytest.mark.parametrize("way", WAYS)
def test_three_hundred_hits_in_one_step_are_all_alike(way):
    bench = Bench(way)
    boxes = [crate(bench.space, (200, 100 * n)) for n in range(300)]
    bench.world.fire_many([(0, 100 * n + 15) for n in range(300)], 0, unguided(solid=CLAY))
    assert len(bench.until(ph.Hit)) == 300
    assert [each.x for each in bench.impulses] == pytest.approx([121.9] * 300, rel=1e-3)
    assert [box.velocity.x * 4 for box in boxes] == pytest.approx([121.9] * 300, rel=1e-3)
    assert len(bench.calls) == 4 * 300


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("speed", [300, 60_000])
def test_it_rebounds_from_one_crate_into_another(speed, way):
    bench = Bench(way)
    ahead, behind = crate(bench.space, (100, 0)), crate(bench.space, (-60, 0))
    solid = ph.Solid(mass=0.5, elasticity=1)
    bench.world.fire((0, 0), 0, unguided(speed, solid=solid, bounces=1, fuel=0))
    bench.until(ph.Hit)
    back = speed * (4 - 0.5) / 4.5
    assert (ahead.velocity.x, behind.velocity.x) == pytest.approx((speed / 4.5, -back / 4.5))
    assert bench.calls == ["begin", "pre_solve", "post_solve", "separate"] * 2


def plain_pymunk(box_state, position, velocity, solid):
    """The velocities after a ball that already touches the crate has been solved by pymunk."""
    space = pymunk.Space()
    space.iterations, box = 100, crate(space, (0, 0))
    box.velocity, box.angular_velocity = box_state
    ball = pymunk.Body(solid.mass, solid.mass * 9 / 2)
    ball.position, ball.velocity = position, velocity
    shape = pymunk.Circle(ball, 3.000001)
    shape.elasticity, shape.friction = solid.elasticity, solid.friction
    space.add(ball, shape)
    space.step(1e-13)
    return *ball.velocity, *box.velocity, box.angular_velocity


@given(
    speed=st.sampled_from([60, 300, 3000, 60_000]),
    angle=st.floats(-0.5, 0.5),
    off=st.floats(-10, 10),
    solid=st.builds(ph.Solid, st.floats(0.1, 20), st.floats(0, 1), st.floats(0, 1)),
    drift=st.tuples(st.floats(-20, 20), st.floats(-20, 20)),
    spin=st.sampled_from([0, 0, -1, 0.5, 8]),
    way=st.sampled_from(WAYS),
)
def test_a_hit_keeps_momentum_and_adds_no_energy(speed, angle, off, solid, drift, spin, way):
    bench = Bench(way)
    box = crate(bench.space, (0, 0))
    box.velocity, box.angular_velocity = drift, spin
    before = Vec2d(speed, 0).rotated(angle)
    missile = bench.world.fire(
        Vec2d(0, off) - before.normalized() * 45, angle, unguided(speed, solid=solid)
    )
    energy = solid.mass * speed**2 + box.kinetic_energy  # pymunk leaves out the half
    (hit,) = bench.until(ph.Hit)
    momentum = missile.velocity * solid.mass + box.velocity * 4
    assert momentum == pytest.approx(before * solid.mass + Vec2d(*drift) * 4, abs=1e-7 * speed)
    assert solid.mass * missile.velocity.length**2 + box.kinetic_energy <= energy * (1 + 1e-9)
    assert hit.impulse == pytest.approx((box.velocity - drift) * 4, abs=1e-7 * speed)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("friction", [0, 0.1, 1])
def test_a_glancing_hit_has_the_friction_that_pymunk_gives(friction, way):
    bench, solid = Bench(way), ph.Solid(2, 0.5, friction)
    box = crate(bench.space, (0, 0))
    missile = bench.world.fire((-63, -30), (4, 3), unguided(500, solid=solid))
    bench.until(ph.Hit)
    found = *missile.velocity, *box.velocity, box.angular_velocity
    assert found == pytest.approx(plain_pymunk(((0, 0), 0), (-23, 0), (400, 300), solid), abs=0.2)


@pytest.mark.parametrize("way", ["pymunk", "replayed"])
def test_a_hit_does_not_drive_a_crate_through_the_floor(way):
    bench = Bench(way, gravity=(0, 500))
    bench.world.add_wall((-200, 21), (200, 21), 2)
    box = crate(bench.space, (0, 0), elasticity=0)
    for _ in range(30):
        bench.step()
    bench.world.fire((0, -200), (0, 1), unguided(30_000, solid=CLAY))
    assert bench.until(ph.Hit)[0].impulse.y == pytest.approx(0.5 * 30_000, rel=0.01)
    for _ in range(30):
        bench.step()
    assert box.position.y == pytest.approx(0, abs=1)


def test_a_hinge_takes_its_share_of_a_hit():
    bench = Bench()
    door = crate(bench.space, (200, 0))
    bench.space.add(pymunk.PivotJoint(bench.space.static_body, door, (200, -20)))
    bench.world.fire((0, 0), 0, unguided(solid=CLAY))
    expected = 300 / (1 / 0.5 + 20**2 / (MOMENT + 4 * 20**2))
    assert bench.until(ph.Hit)[0].impulse.x == pytest.approx(expected, rel=1e-3)


def test_a_default_target_takes_the_momentum_by_its_specs_mass():
    world = ph.World()
    target = world.add_target((100, 0), ph.TargetSpec(health=9, mass=4))
    world.fire((0, 0), 0, unguided(solid=CLAY))
    (push,) = only(ph.Pushed, all_events(world, 9))
    assert push.impulse == pytest.approx((300 / 2.25, 0))
    assert target.position.x == pytest.approx(100 + 300 / 2.25 / 4 / 2, abs=0.5)


def test_a_powered_missile_loses_speed_in_a_rebound_and_picks_it_up_again():
    world = ph.World()
    world.add_wall((100, -500), (100, 500))
    missile = world.fire((0, 0), 0, unguided(solid=ph.Solid(elasticity=0.5), bounces=1))
    while not only(ph.Bounced, world.step(DT)):
        pass
    assert missile.velocity == pytest.approx((-150, 0), abs=1e-6)
    run(world, 8)
    assert missile.velocity == pytest.approx((-300, 0), abs=0.1)


def test_a_fuse_and_a_flare_give_no_collision():
    world = ph.World()
    target = world.add_target((100, 0), TOUGH)
    world.fire((0, 0), 0, unguided(solid=CLAY, fuse=20))
    assert only(ph.Hit, run(world, 1))[0].impulse == target.velocity == (0, 0)


def shell(elasticity, **changes):
    solid = ph.Solid(elasticity=elasticity)
    return unguided(120, drive="thrust", fuel=0, bounces=1000, solid=solid, **changes)


def floor_of(kind, world):
    if kind == "tiles":
        for x in range(-100, 1500, 16):
            world.add_box((x, 200, x + 16, 216))
    elif kind == "wall":
        world.add_wall((-100, 204), (1500, 204))
    else:
        floor = pymunk.Segment(world.space.static_body, (-100, 200), (1500, 200), 0)
        floor.elasticity = floor.friction = 1
        world.space.add(floor)


@pytest.mark.parametrize("follow_arc", [False, True])
@pytest.mark.parametrize("floor", ["tiles", "wall", "the game's"])
@pytest.mark.parametrize("elasticity", [0, 0.5, 0.8])
def test_a_shell_bounces_lower_each_time_and_comes_to_rest(elasticity, floor, follow_arc):
    world = ph.World(gravity=(0, 900))
    floor_of(floor, world)
    missile = world.fire((0, 0), 0, shell(elasticity, thrust=ph.Thrust(follow_arc=follow_arc)))
    heights, events = [], []
    for _ in range(590):
        events += world.step(DT)
        heights.append(197 - missile.position.y)
    peaks = [b for a, b, c in zip(heights, heights[1:], heights[2:], strict=False) if a < b >= c]
    peaks = [197, *(peak for peak in peaks if peak > 0.01)]
    assert all(later < earlier for earlier, later in itertools.pairwise(peaks))
    if elasticity:
        assert peaks[1] == pytest.approx(197 * elasticity**2, rel=0.04)
    assert min(heights) > -1e-3
    assert len(only(ph.Bounced, events)) < 20
    assert max(heights[-30:]) < 1e-3
    assert abs(missile.velocity.x) < 1
    assert only(ph.Expired, run(world, 1))


def test_a_perfectly_elastic_shell_gains_no_height():
    world = ph.World(gravity=(0, 900))
    floor_of("wall", world)
    missile = world.fire((0, 0), (0, 1), shell(1, lifetime=99, launch=ph.Launch(speed=0)))
    heights = [(world.step(DT), -missile.position.y)[1] for _ in range(3000)]
    assert -3 < max(heights[-200:]) <= max(heights) < 0.1


def test_a_shell_rolls_down_a_slope_and_settles_in_a_wedge():
    world = ph.World(gravity=(0, 900))
    world.add_wall((-300, 0), (0, 200)), world.add_wall((0, 200), (40, -200))
    missile = world.fire((-200, 0), 0, shell(0.2))
    run(world, 1)
    assert missile.body.angular_velocity * 3 == pytest.approx(missile.velocity.length, rel=0.15)
    run(world, 6)
    place = missile.position
    run(world, 2)
    assert missile.alive
    assert missile.position == pytest.approx(place, abs=0.01)
    assert place.get_distance((0, 200)) < 15


def test_a_resting_shell_keeps_one_contact_that_bears_its_weight():
    bench = Bench(gravity=(0, 900))
    floor_of("the game's", bench.world)
    bench.world.fire((0, 190), (0, 1), shell(0))
    for _ in range(60):
        bench.step()
    assert (bench.calls.count("begin"), bench.calls.count("separate")) == (1, 0)
    assert bench.impulses[-1] == pytest.approx((0, 900 * DT), abs=1e-6)


def test_a_shell_rests_on_a_crate_and_on_a_lift():
    world = ph.World(gravity=(0, 900))
    floor_of("wall", world)
    crate(world.space, (0, 180), elasticity=0.2)
    lift = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    lift.position, lift.velocity = (200, 180), (0, -20)
    world.space.add(lift, pymunk.Poly.create_box(lift, (40, 40)))
    shells = world.fire_many([(0, 100), (200, 100)], math.pi / 2, shell(0.5))
    run(world, 5)
    assert [each.alive for each in shells] == [True, True]
    assert [each.position.y for each in shells] == pytest.approx([157, 57], abs=0.5)


@pytest.mark.parametrize("field", ["mass", "elasticity", "friction"])
@pytest.mark.parametrize("bad", [-1, math.nan, math.inf])
def test_a_bad_solid_is_refused(field, bad):
    with pytest.raises(ValueError, match=f"Solid.{field}"):
        ph.Solid(**{field: bad})
