"""Routes through levels with narrow doors, levels that change, and braking for turns."""

import copy
import dataclasses
import itertools
import math
import random
import runpy
import subprocess
import sys
from pathlib import Path

import pymunk
import pytest
from busy_world import play
from flying import DT, TOUGH, box, names, only, path, run
from hypothesis import given, settings
from hypothesis import strategies as st

import physics_homing as ph

DUNGEONS = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "dungeons.py"))
SHARP = ph.MissileSpec(speed=150, steering=ph.CrossProduct(50), navigate=True, lifetime=40)
BRAKING = ph.MissileSpec(min_speed=15, navigate=True, lifetime=40)
every_drive = pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])


def two_rooms(*doors, size=(400, 400)):
    """A wall from x = 200 to 216, with a gap from `top` to `bottom` for each door."""
    world = ph.World(seed=1)
    world.add_walls((0, 0, *size), 20)
    edges = [0, *itertools.chain(*doors), size[1]]
    for top, bottom in zip(edges[::2], edges[1::2], strict=True):
        world.add_box((200, top, 216, bottom))
    return world


def length_of(points):
    return sum(a.get_distance(b) for a, b in itertools.pairwise(points))


def crossing(states):
    return next(y for x, y, _ in states if x > 205)


@pytest.mark.parametrize("spec", [SHARP, BRAKING], ids=["sharp", "braking"])
@pytest.mark.parametrize("size", [(400, 400), (3072, 2304), (10**6, 10**6)])
@pytest.mark.parametrize("top", [100 + 1.7 * n for n in range(10)])
def test_a_door_one_tile_wide_is_open_at_any_offset_and_size_of_level(top, size, spec):
    world = two_rooms((top, top + 16), size=size)
    target = world.add_target((300, 300))
    world.fire((100, 300), -1, spec)
    run(world, 4)
    assert not target.alive


@pytest.mark.parametrize(("gap", "is_open"), [(5.9, False), (6.1, True)])
def test_a_gap_is_open_exactly_if_the_missile_fits(gap, is_open):
    route = two_rooms((111.1, 111.1 + gap)).route((100, 300), (300, 300), SHARP)
    assert (route is not None) == is_open


@pytest.mark.parametrize(("gap", "is_open"), [(5.9, False), (6.6, True)])
@pytest.mark.parametrize("kind", ["corners", "circles"])
def test_so_is_a_slanted_gap(kind, gap, is_open):
    world, half = ph.World(), gap / math.sqrt(8)
    world.add_walls((0, 0, 400, 400), 20)
    if kind == "corners":
        world.add_box((0, 0, 200 - half, 200 - half))
        world.add_box((200 + half, 200 + half, 400, 400))
    for corner in [(0, 0), (400, 400)] if kind == "circles" else []:
        world.space.add(pymunk.Circle(world.space.static_body, 200 * 2**0.5 - gap / 2, corner))
    assert (world.route((30, 370), (370, 30), SHARP) is not None) == is_open


def test_a_route_runs_from_start_to_goal_through_the_nearer_door():
    route = two_rooms((40, 56), (240, 256)).route((100, 300), (300, 300), SHARP)
    assert (route[0], route[-1]) == ((100, 300), (300, 300))
    through_the_middle = math.hypot(100, 52) + 16 + math.hypot(84, 52)
    assert length_of(route) == pytest.approx(through_the_middle, rel=0.02)


def test_routes_in_the_open_into_a_wall_and_across_a_seam():
    assert ph.World().route((0, 0), (900, 50)) == [(0, 0), (900, 50)]
    assert two_rooms((40, 56)).route((100, 300), (208, 300)) is None
    world = ph.World(wrap=(900, 600))
    world.add_wall((600, -10), (600, 610))
    route = world.route((500, 300), (750, 300))
    assert (route[0], route[-1]) == ((500, 300), (-150, 300))
    with pytest.raises(TypeError, match="goal must"):
        world.route((0, 0), None)
    with pytest.raises(ValueError, match="start"):
        world.route((math.nan, 0), (0, 0))


@pytest.mark.slow
@settings(max_examples=40, deadline=None)
@given(st.integers(0, 10**6))
def test_a_route_among_any_shapes_is_clear_and_is_found_if_a_flood_fill_finds_one(seed):
    chance, world, anything = random.Random(seed), ph.World(), pymunk.ShapeFilter()
    world.add_walls((0, 0, 200, 200), 20)
    for _ in range(chance.randrange(24)):
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position = chance.uniform(0, 200), chance.uniform(0, 200)
        body.angle, side = chance.choice([0, chance.random()]), chance.uniform(4, 90)
        shape = chance.choice(
            [
                pymunk.Circle(body, side / 4),
                pymunk.Segment(body, (0, 0), (0, side), chance.choice([0, 3])),
                pymunk.Poly.create_box(body, (side, 10), chance.choice([0, 0, 2])),
                pymunk.Poly(body, [(0, 0), (side, 5), (9, 30)]),
            ]
        )
        world.space.add(body, shape)
    cells = itertools.product(range(2, 200, 4), repeat=2)
    free = {cell for cell in cells if not world.space.point_query_nearest(cell, 4.2, anything)}
    start, goal = chance.sample(sorted(free), 2)
    reached, edge = {start}, [start]
    for x, y in edge:
        fresh = {(x + 4, y), (x - 4, y), (x, y + 4), (x, y - 4)} & free - reached
        reached |= fresh
        edge += fresh
    route = world.route(start, goal, chance.choice([SHARP, BRAKING]))
    assert route is not None or goal not in reached
    for a, b in itertools.pairwise(route or []):
        for n in range(101):
            assert not world.space.point_query_nearest(a.interpolate_to(b, n / 100), 3, anything)


@pytest.mark.parametrize(
    "spec", [SHARP, *(dataclasses.replace(BRAKING, drive=d) for d in ("physics", "thrust"))]
)
def test_it_crosses_a_dungeon(spec):
    boxes, chance = DUNGEONS["dungeon"](3, 32, 24), random.Random(1)
    world = DUNGEONS["world_of"](boxes)
    for _ in range(6):
        start, goal = (DUNGEONS["open_place"](world, boxes, chance) for _ in range(2))
        assert DUNGEONS["fly"](world, start, goal, spec)[0]


def shut_the_near_door(world, how):
    """Returns a function that shuts it, and one that opens it again."""
    kind = pymunk.Body.KINEMATIC if how == "kinematic" else pymunk.Body.STATIC
    body, shape = box(world.space, (208, 248), (16, 16), kind)
    if how == "tracked body":
        world.track(body, TOUGH)
    if how == "tracked shape":
        world.track(shape, TOUGH)
    change = {"sensor": ("sensor", False, True)}
    change["filter"] = "filter", pymunk.ShapeFilter(), pymunk.ShapeFilter(mask=0)
    name, shut, opened = change.get(how, ("position", (208, 248), (208, 300)))
    thing = shape if how in change else body
    return (lambda: setattr(thing, name, shut)), (lambda: setattr(thing, name, opened))


DOORS = ["kinematic", "tracked body", "tracked shape", "sensor", "filter"]


@pytest.mark.parametrize("how", DOORS)
@pytest.mark.parametrize("when", ["before", "in flight", "opened in flight"])
def test_a_route_follows_a_door_that_shuts_or_opens(how, when):
    world = two_rooms((40, 56), (240, 256))
    shut, reopen = shut_the_near_door(world, how)
    (reopen if when == "in flight" else shut)()
    target = world.add_target((300, 300))
    missile = world.fire((20, 300), 0, SHARP, target=target)
    run(world, 0.4)
    (reopen if when == "opened in flight" else shut)()
    door = 248 if when == "opened in flight" else 48
    assert crossing(path(world, missile, 6)) == pytest.approx(door, abs=5)
    assert not target.alive


@pytest.mark.parametrize("how", DOORS)
def test_there_is_no_sight_through_a_shut_door(how):
    world, spec = two_rooms((240, 256)), ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True))
    shut, reopen = shut_the_near_door(world, how)
    target, seen = world.add_target((300, 248)), []
    for change in (shut, reopen, shut):
        change()
        world.step(DT)
        seen.append(world.can_lock((100, 248), 0, spec, target=target))
    assert seen == [None, target, None]


def busy_dungeon():
    boxes, chance = DUNGEONS["dungeon"](1, 40, 30), random.Random(2)
    world = DUNGEONS["world_of"](boxes)
    for number in range(6):
        start, goal = (DUNGEONS["open_place"](world, boxes, chance) for _ in range(2))
        spec = dataclasses.replace(BRAKING, radius=3 - number % 2)
        world.fire(start, 0, spec, target=world.add_target(goal, ph.TargetSpec(radius=6)))
    return world


@pytest.mark.parametrize("steps", [0, 2, 5, 40])
def test_a_search_that_is_under_way_goes_on_alike_after_any_kind_of_save(steps):
    world = busy_dungeon()
    run(world, steps * DT)
    saved, twin = world.save(), copy.deepcopy(world)
    expected = play(world, 30)
    world.restore(saved)
    assert play(world, 30) == play(ph.World.from_bytes(saved.to_bytes()), 30) == expected
    assert play(twin, 30) == expected


def test_asking_for_routes_changes_no_flight():
    world, asked = busy_dungeon(), busy_dungeon()
    for missile in asked.missiles:
        assert asked.route(missile.position, missile.target, missile.spec)
    assert play(asked, 30) == play(world, 30)


@every_drive
def test_min_speed_brakes_for_a_near_target_and_never_for_a_far_one(drive):
    def speeds(place, min_speed):
        world = ph.World()
        target = world.add_target(place, ph.TargetSpec(radius=5))
        missile = world.fire((0, 0), 0, ph.MissileSpec(drive=drive, min_speed=min_speed))
        found = [missile.velocity.length for _ in range(400) if [world.step(DT)] and missile.alive]
        assert not target.alive
        return found

    braked = speeds((0, 70), 40)  # inside its turning circle, whose radius is 75
    assert 39 < min(braked) < 150
    assert len(braked) < 0.7 * len(speeds((0, 70), None))
    assert speeds((900, 200), 40) == speeds((900, 200), None)


@every_drive
def test_it_speeds_up_again_after_a_door(drive):
    world = two_rooms((100, 116), size=(1200, 400))
    world.add_target((1100, 300))
    missile, speeds = world.fire((100, 300), -1, dataclasses.replace(BRAKING, drive=drive)), []
    while "Hit" not in names(events := world.step(DT)):
        speeds.append(missile.velocity.length)
    assert only(ph.Hit, events)[0].target is not None
    assert (14 < min(speeds) < 150, speeds[-1]) == (True, pytest.approx(300, rel=0.01))


def test_a_world_with_long_routes_can_be_dropped():
    """In a process of its own, since a compiled class that is freed wrongly crashes Python."""
    program = """
import gc, physics_homing as ph
for _ in range(3):
    world = ph.World()
    world.add_walls((0, 0, 4100, 100))
    for n in range(1, 100):
        world.add_box((40 * n, 20 * (n % 2), 40 * n + 8, 80 + 20 * (n % 2)))
    print(len(world.route((10, 50), (4090, 50), ph.MissileSpec(speed=20))) > 99)
    del world
    gc.collect()
"""
    done = subprocess.run(
        [sys.executable, "-X", "dev", "-c", program], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.split()) == (0, ["True"] * 3), done.stderr


@pytest.mark.parametrize("y", [-150, -90, 90, 150])
def test_a_route_takes_the_end_of_a_wall_that_is_shorter_from_the_start(y):
    """The goal is a little nearer to one end, so the search comes round that end first."""
    world, start, goal = ph.World(), (-60, y), (100, 10)
    world.add_box((-5, -200, 5, 200))
    points = world.route(start, goal, SHARP)
    end = math.copysign(200, y)
    least = math.dist(start, (-5, end)) + 10 + math.dist((5, end), goal)
    assert least <= sum(map(math.dist, points, points[1:])) <= least + 30
