"""`track_walls` and `hitbox="mask"`."""

import copy
import math

import pygame
import pytest
from flying import DT, TOUGH, names, only, outcomes, run, unguided
from hypothesis import given
from hypothesis import strategies as st
from pygame_sprites import armed, sources, sprite

import physics_homing as ph
from physics_homing.sim.sprites import pixels

WATCHFUL = ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True))
SPECS = [None, TOUGH]


def walled(spec=None, hitbox="rect", size=(20, 200)):
    world, walls = ph.World(seed=1), pygame.sprite.Group()
    world.track_walls(walls, spec, hitbox)
    return world, walls, sprite((100, 0), size, walls)


def first_hit(world, y=0, seconds=0.7, **options):
    missile = world.fire((0, y), 0, unguided(), **options)
    hits = only(ph.Hit, run(world, seconds))
    missile.remove()
    return hits[0].point.x if hits else None


@pytest.mark.parametrize("spec", SPECS)
def test_a_crate_is_cover_from_sight_routes_and_blasts(spec):
    world, _, crate = walled(spec)
    prey = world.add_target((140, 0), ph.TargetSpec(health=9))
    assert world.can_lock((0, 0), 0, WATCHFUL, target=prey) is None
    assert max(abs(point.y) for point in world.route((0, 0), prey)) > 103
    world.fire((0, 0), 0, unguided(blast=ph.Blast(100, occluded=True)))
    run(world, 0.5)
    assert (prey.health, world.walls) == (9, [])
    world.fire((-200, 0), 0, ph.MissileSpec(navigate=True, min_speed=15), target=prey)
    assert only(ph.Hit, run(world, 6))[0].target is prey
    crate.kill()
    assert world.can_lock((0, 0), 0, WATCHFUL, target=prey) is prey


@pytest.mark.parametrize("spec", SPECS)
def test_walls_may_come_go_move_and_grow(spec):
    world, walls, wall = walled(spec)
    assert first_hit(world) == pytest.approx(90)
    wall.rect.x += 30
    assert first_hit(world) == pytest.approx(120)
    wall.rect = wall.rect.inflate(40, 0)
    assert first_hit(world) == pytest.approx(100)
    sprite((50, 0), group=walls)
    assert first_hit(world) == pytest.approx(40)
    walls.empty()
    assert first_hit(world) is None


@pytest.mark.parametrize("spec", SPECS)
def test_a_missile_goes_on_ignoring_a_wall_that_moves(spec):
    world, _, wall = walled(spec)
    world.fire((0, 0), 0, unguided(), ignore=[wall])
    world.fire((100, 0), 0, unguided(), owner=wall)
    for _ in range(40):
        wall.rect.y += 1
        assert outcomes(world.step(DT)) == []


def test_a_wall_with_a_spec_breaks_and_is_killed():
    world, walls, wall = walled(ph.TargetSpec(health=2))
    launcher = world.add_launcher((0, -9), mount=wall)
    assert launcher.position == (100, -9)
    assert [first_hit(world) for _ in range(3)] == [pytest.approx(90)] * 2 + [None]
    assert (len(walls), len(world.launchers)) == (0, 0)


@pytest.mark.parametrize("walls_first", [True, False])
def test_a_sprite_that_is_both_a_wall_and_an_enemy_is_cover_that_breaks(walls_first):
    world, crate = ph.World(), sprite((100, 0), health=2)
    calls = [
        lambda: world.track_walls([crate]),
        lambda: world.track_group([crate], health="health"),
    ]
    for call in calls if walls_first else calls[::-1]:
        call()
    assert world.can_lock((0, 0), 0, WATCHFUL, target=world.add_target((200, 0))) is None
    assert (first_hit(world), crate.health) == (pytest.approx(90), 1)
    assert [first_hit(world), first_hit(world)] == pytest.approx([90, 184])


@pytest.mark.parametrize("spec", [None, ph.TargetSpec()])
def test_walls_survive_a_restore_a_copy_and_a_load(spec):
    world, walls, wall = walled(spec)
    world.step(DT)
    saved = world.save()
    twins = pygame.sprite.Group(sprite((100, 0), (20, 200)))
    loaded = ph.World.from_bytes(saved.to_bytes({"walls": walls}), names={"walls": twins})
    wall.kill()
    assert first_hit(world) is None
    walls.add(wall)
    world.restore(saved)
    for each in (copy.deepcopy(world), world, loaded):
        assert (first_hit(each), each.walls) == (pytest.approx(90), [])
    twins.empty()
    assert first_hit(loaded) is None


WALL_CHANGES = st.tuples(
    st.sampled_from(["join", "join", "leave", "move", "new rect"]),
    st.integers(0, 2),
    st.integers(20, 180),
)


@given(st.lists(WALL_CHANGES, min_size=4, max_size=10), st.sampled_from(["rect", "mask"]))
def test_walls_that_were_followed_are_hit_as_in_a_new_world(changes, hitbox):
    """A wall is fitted again only when it looks changed. A new world has fitted none yet."""
    world, walls, image = ph.World(), pygame.sprite.Group(), pygame.Surface((20, 20))
    pool = [sprite((50 * n, 0), image=image) for n in (1, 2, 3)]
    world.track_walls(walls, None, hitbox)
    for change, index, x in changes:
        wall = pool[index]
        if change == "move":
            wall.rect.x = x
        elif change == "new rect":
            wall.rect = pygame.Rect(x, -10, 20, 20)
        else:
            (walls.add if change == "join" else walls.remove)(wall)
        fresh = ph.World()
        fresh.track_walls(walls, None, hitbox)
        assert first_hit(world) == first_hit(fresh)


def test_a_wall_is_met_across_a_seam():
    world = ph.World(wrap=(150, 100))
    world.track_walls([sprite((0, 50))])
    world.fire((50, 50), 0, unguided())
    assert only(ph.Hit, run(world, 0.5))[0].point == pytest.approx((140, 50))


def ring():
    image = pygame.Surface((100, 100), pygame.SRCALPHA)
    pygame.draw.circle(image, "white", (50, 50), 50, 8)
    return image


def masked(how, image):
    world, thing = ph.World(seed=1), sprite((100, 0), image.get_size(), image=image)
    if how == "track":
        world.track(thing, TOUGH, "mask")
    else:
        world.track_walls([thing], TOUGH if how == "crate" else None, "mask")
    return world, thing


@pytest.mark.parametrize("how", ["track", "wall", "crate"])
def test_a_hit_is_on_the_pixels_as_they_are_now(how):
    world, thing = masked(how, ring())
    for y in (0, 30, 45):  # the circles of radii 50 and 3 touch at 50/53 of the way between them
        assert first_hit(world, y) == pytest.approx(100 - math.sqrt(53**2 - y**2) * 50 / 53, abs=2)
    thing.image.fill(0, (0, 0, 50, 100))
    assert first_hit(world) == pytest.approx(142, abs=1)
    thing.mask = pygame.mask.Mask((100, 100))
    assert first_hit(world) is None
    thing.mask.set_at((70, 50))
    assert first_hit(world) == pytest.approx(120)


def test_a_turned_image_counts_beyond_a_rect_that_was_not_resized():
    world, thing = masked("track", pygame.Surface((10, 10)))
    thing.image = pygame.Surface((10, 90))
    assert first_hit(world, 70) == pytest.approx(95)


def test_a_missile_finds_the_solid_part_of_a_hollow_sprite():
    image = pygame.Surface((120, 120), pygame.SRCALPHA)
    image.fill("white", (0, 0, 120, 10)), image.fill("white", (0, 110, 120, 10))
    world, _ = masked("track", image)
    world.fire((-300, 0), 0)
    assert only(ph.Hit, run(world, 1.7))


def test_a_blast_and_a_bounce_go_by_the_pixels():
    image = pygame.Surface((100, 100), pygame.SRCALPHA)
    image.fill("white", (80, 0, 20, 100))
    world, group = armed(hitbox="mask", health="hp")
    enemy = sprite((100, 0), (100, 100), group, image=image, hp=5)
    world.fire((100, 0), 0, unguided(blast=ph.Blast(60, 2))).destroy()
    world.step(DT)
    world.on_contact(lambda contact: "bounce")
    missile = world.fire((0, 0), 0, unguided())
    assert names(run(world, 0.7)) == ["Bounced"]
    assert (enemy.hp, missile.velocity) == (4, pytest.approx((-300, 0)))


def test_no_mask_is_read_while_no_missile_is_near(monkeypatch):
    (world, thing), reads = masked("track", ring()), []
    read = pygame.mask.from_surface
    monkeypatch.setattr(pygame.mask, "from_surface", lambda it: reads.append(it) or read(it))
    world.fire((-900, 0), 0)
    run(world, 2)
    assert (reads, sources(world)) == ([], [thing])
    assert only(ph.Hit, run(world, 2)) and reads


PIXELS = st.sets(st.tuples(st.integers(0, 69), st.integers(0, 19)), min_size=1, max_size=40)


@given(PIXELS, st.floats(-15, 15), st.sampled_from([90, 9000]), st.sampled_from(["track", "wall"]))
def test_a_shot_meets_the_first_solid_pixel_on_its_line(solid, y, speed, how):
    image = pygame.Surface((70, 20), pygame.SRCALPHA)
    for place in solid:
        image.set_at(place, "white")
    world, _ = masked(how, image)
    gaps = [(65 + px, max(py - 10 - y, y - (py - 9), 0)) for px, py in solid]
    touches = [x - math.sqrt(9 - gap * gap) for x, gap in gaps if gap < 3]
    missile = world.fire((50, y), 0, unguided(speed=speed))
    run(world, 1.1)
    if all(abs(gap - 3) > 0.01 for _, gap in gaps):
        ended = None if missile.alive else missile.position.x
        assert ended == (pytest.approx(min(touches)) if touches else None)
    columns = pixels.columns_of(sprite((0, 0), image=image))
    assert pixels.fattest_part(columns) == pixels.fattest_part.__wrapped__(columns)
    assert pixels.boxes_in(columns[0], 0) == pixels.boxes_in.__wrapped__(columns[0], 0)


def test_a_target_that_leaves_the_walls_no_longer_blocks_sight():
    crate, sighted = pygame.sprite.Sprite(), ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True))
    crate.rect = pygame.Rect(90, -50, 20, 100)
    walls, world = pygame.sprite.Group(crate), ph.World()
    world.track_group(pygame.sprite.Group(crate))
    world.track_walls(walls)
    beyond = world.add_target((300, 0))
    world.step(1 / 60)
    assert world.can_lock((0, 0), 0, sighted, target=beyond) is None
    walls.remove(crate)
    world.step(1 / 60)
    assert world.can_lock((0, 0), 0, sighted, target=beyond) is beyond
