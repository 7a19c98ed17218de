"""To the game's handlers, a replayed contact is the same as one that pymunk's step found."""

import contextlib
import math

import pymunk
import pytest
from flying import DT, names, only, run, unguided
from hypothesis import example, given, settings
from hypothesis import strategies as st

import physics_homing as ph
from physics_homing.sim.hits import placing

OURS, THEIRS, CEILING = 77, 2, 3
KEYS = [(OURS, THEIRS), (THEIRS, OURS), (OURS, None), (THEIRS, None), (None, None)]
either_collider = pytest.mark.parametrize("collider", ["on_hit", "always"])


def wall_at(world, x, kind=THEIRS, thickness=2):
    wall = world.add_wall((x, -5000), (x, 5000), thickness)
    wall.collision_type = kind
    return wall


def missile_in(arbiter):
    return next(shape for shape in arbiter.shapes if shape.collision_type == OURS)


def veto(arbiter, space, data):
    arbiter.process_collision = False


def turn(arbiter, space, data):
    veto(arbiter, space, data)
    missile_in(arbiter).body.angle += 2.5


def move(arbiter, space, data):
    veto(arbiter, space, data)
    missile_in(arbiter).body.position += (-40, 90)


def remove_missile(arbiter, space, data):
    space.remove(missile_in(arbiter), missile_in(arbiter).body)


def remove_other(arbiter, space, data):
    space.remove(*(shape for shape in arbiter.shapes if shape is not missile_in(arbiter)))


def fail(arbiter, space, data):
    raise KeyError("the game's own error")


def defer(arbiter, space, log):
    space.add_post_step_callback(lambda *_: log.append(["post step"]), "key")


def obstacle(space, outline, body_type, tilt):
    body = pymunk.Body(5, 5000, body_type)
    body.position, body.angle = (300, 0), tilt
    if body_type != pymunk.Body.STATIC:
        body.velocity = -30, 10
    shape = {
        "circle": lambda: pymunk.Circle(body, 40),
        "box": lambda: pymunk.Poly.create_box(body, (30, 200)),
        "segment": lambda: pymunk.Segment(body, (0, -100), (0, 100), 2),
    }[outline]()
    shape.collision_type, shape.surface_velocity, shape.friction = THEIRS, (7, 11), 0.5
    space.add(body, shape)
    return body


def heard(level, is_target, spec, y, keys, acting, action):
    """All that the handlers can see, then each step's events, and where the missile ends."""
    world, log = ph.World(collision_type=OURS), []
    body = obstacle(world.space, *level)
    if is_target:
        world.track(body, ph.TargetSpec(health=9))
    wall_at(world, 600, CEILING)

    def handler(key, phase):
        def call(arbiter, space, data):
            ours = missile_in(arbiter)
            row = [key, phase, arbiter.shapes.index(ours), arbiter.process_collision]
            row += [arbiter.is_first_contact, arbiter.is_removal, world.find(ours.body) is missile]
            if phase != "separate":
                (point,) = arbiter.contact_point_set.points
                row += [*arbiter.normal, *arbiter.surface_velocity, *point.point_a, *point.point_b]
                row += [*ours.body.position, *ours.body.velocity, ours.space is space]
            log.append(row)
            if (key, phase) == acting and arbiter.is_first_contact and body in arbiter.bodies:
                action(arbiter, space, log)

        return call

    for key in keys:
        phases = "begin", "pre_solve", "separate"
        world.space.on_collision(*key, **{phase: handler(key, phase) for phase in phases})
    missile = world.fire((0, y), 0, spec)
    for _ in range(math.ceil(650 / spec.speed / DT)):
        try:
            log.append(names(world.step(DT)))
        except KeyError:
            log.append(["raised"])
    return [*log, [missile.alive, *missile.position, missile.angle]]


@st.composite
def contacts(draw):
    outline = draw(st.sampled_from(["circle", "box", "segment"]))
    body_type = draw(
        st.sampled_from([pymunk.Body.STATIC, pymunk.Body.KINEMATIC, pymunk.Body.DYNAMIC])
    )
    spec = unguided(
        draw(st.sampled_from([700, 2300, 9100, 50_000])),
        collider=draw(st.sampled_from(["on_hit", "always"])),
        drive=draw(st.sampled_from(["physics", "kinematic", "thrust"])),
        bounces=draw(st.integers(0, 1)),
        pierce=draw(st.integers(0, 1)),
    )
    keys = draw(st.lists(st.sampled_from(KEYS), min_size=1, unique=True))
    acting = draw(st.sampled_from(keys)), draw(st.sampled_from(["begin", "pre_solve"]))
    actions = [lambda *_: None, veto, turn, move, remove_missile, remove_other, fail, defer]
    level = outline, body_type, draw(st.integers(-5, 5)) / 10
    y = draw(st.integers(-25, 25))
    return level, draw(st.booleans()), spec, y, keys, acting, draw(st.sampled_from(actions))


@settings(max_examples=150)
@given(contacts())
@example(
    (
        ("circle", pymunk.Body.STATIC, 0),
        False,
        unguided(2300, collider="always"),
        0,
        KEYS,
        None,
        None,
    )
)
def test_no_handler_can_tell_a_replayed_contact_from_pymunks_own(contact):
    found_by_pymunk = heard(*contact)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(placing, "MOST_PLACED", 0)
        replayed = heard(*contact)
    assert any(row[1:2] == ["begin"] for row in replayed)
    assert replayed == [[pytest.approx(v, abs=1e-5) for v in row] for row in found_by_pymunk]


@either_collider
def test_pymunks_own_step_calls_the_handler_that_explodes_a_missile(collider):
    def events(switched_off):
        world = ph.World()
        world.add_target((200, 40))
        if switched_off:
            world.space.on_collision(world.collision_type, None, begin=pymunk.empty_callback)
        world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
        return names(run(world, 2))

    assert events(False) == ["Locked", "Hit", "Explosion", "Destroyed", "Explosion"]
    assert events(True) == ["Locked"]

    world, calls = ph.World(), []
    world.add_target((200, 0))
    world.space.on_collision(world.collision_type, None, begin=lambda *_: calls.append(1))
    missile = world.fire((0, 0), 0, ph.MissileSpec(collider=collider))
    while missile.alive:
        world.before_step(DT)
        world.space.step(DT)
        in_pymunks_step = len(calls)
        world.after_step()
    assert in_pymunks_step == len(calls) == 1


@either_collider
@pytest.mark.parametrize(
    ("fuse", "substeps", "count"), [(0, 1, 1), (15, 1, 1), (0, 3, 1), (0, 1, 300)]
)
def test_a_handler_may_remove_the_missile_on_any_kind_of_hit(fuse, substeps, count, collider):
    world, events = ph.World(collision_type=OURS), []
    (shape,) = world.add_target((200, 0), ph.TargetSpec(health=1000)).body.shapes
    shape.collision_type = THEIRS
    world.space.on_collision(OURS, THEIRS, begin=remove_missile)
    world.fire_many([(0, 0)] * count, 0, ph.MissileSpec(fuse=fuse, collider=collider))
    for _ in range(60):
        world.before_step(DT)
        for _ in range(substeps):
            world.space.step(DT / substeps)
        events += world.after_step()
    assert (len(only(ph.Hit, events)), len(world.missiles)) == (count, 0)
    assert list(world.space.shapes) == [shape]


@either_collider
@pytest.mark.parametrize("speed", [1200, 3000, 9000])
@pytest.mark.parametrize("way", ["body", "redirect", "on_contact"])
def test_a_mirror_sends_a_missile_back_from_its_surface(way, speed, collider):
    world, calls = ph.World(collision_type=OURS), []
    wall_at(world, 315)
    wall_at(world, 330, CEILING)
    missile = world.fire((0, 0), 0, unguided(speed, collider=collider))

    def reflect(*arguments):
        calls.append(missile.position)
        if way == "body":
            missile.body.angle = math.pi
        else:
            missile.redirect(angle=math.pi)
        return "pass" if way == "on_contact" else veto(*arguments)

    if way == "on_contact":
        world.on_contact(reflect)
    else:
        world.space.on_collision(OURS, THEIRS, begin=reflect)
    assert run(world, 0.5) == []
    assert calls == [pytest.approx((311, 0))]
    assert missile.position == pytest.approx((2 * 311 - speed * 0.5, 0), abs=1e-6)


@either_collider
def test_a_short_move_in_a_handler_is_kept(collider):
    world = ph.World(collision_type=OURS)
    wall_at(world, 315)
    missile = world.fire((0, 0), 0, unguided(1200, collider=collider))

    def nudge(arbiter, space, data):
        veto(arbiter, space, data)
        missile.body.position += (0, 2)

    world.space.on_collision(OURS, THEIRS, begin=nudge)
    run(world, 0.5)
    assert missile.position == pytest.approx((600, 2))


@either_collider
@pytest.mark.parametrize("speed", [300, 1500, 9000])
@pytest.mark.parametrize("start", range(0, 25, 5))
def test_a_one_way_platform_stops_a_missile_that_comes_back_off_the_ceiling(start, speed, collider):
    world = ph.World(collision_type=OURS)
    platform, ceiling = wall_at(world, 200), wall_at(world, 220, CEILING)

    def one_way(arbiter, space, data):
        arbiter.process_collision = missile_in(arbiter).body.velocity.x < 0

    world.space.on_collision(OURS, THEIRS, begin=one_way)
    world.fire((start, 0), 0, unguided(speed, collider=collider, bounces=1))
    bounce, hit, _ = run(world, 1)
    assert (bounce.shape, hit.shape, hit.point) == (ceiling, platform, pytest.approx((201, 0)))


def test_a_portal_works_each_time_that_it_is_met_in_one_step():
    world, entries = ph.World(), []
    wall_at(world, 104)
    missile = world.fire((0, 0), 0, unguided(9000))

    def portal(contact):
        entries.append(contact)
        missile.redirect(position=(60, 0))
        return "pass"

    world.on_contact(portal)
    run(world, 2 * DT + 1e-9)
    assert len(entries) in (5, 6)  # it flies 300 px: 100 to the portal, and then laps of 40
    assert missile.position.x < 100.001


def test_each_missile_of_a_dense_salvo_enters_a_zone_once():
    world, begins, ends = ph.World(collision_type=OURS), [], []
    wall_at(world, 200, thickness=100).sensor = True
    world.space.on_collision(
        OURS,
        THEIRS,
        begin=lambda arbiter, *_: begins.append(world.find(arbiter.bodies[0]).serial),
        separate=lambda *_: ends.append(1),
    )
    world.fire_many([(n / 10, 0) for n in range(300)], 0, unguided(300, collider="always"))
    with contextlib.closing(world):
        run(world, 1)
        assert (sorted(begins), len(ends)) == (list(range(300)), 300)
