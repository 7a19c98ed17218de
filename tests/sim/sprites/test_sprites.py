"""Targets that are a game's sprites, rects and functions, and walls that are its tiles."""

import math
import types

import pygame
import pytest
from flying import DT, TOUGH, UNGUIDED, all_events, names, only, run
from pygame_sprites import sprite

import physics_homing as ph


def test_a_sprite_is_hit_on_its_rect_as_it_is_now():
    world, enemy = ph.World(), sprite((300, 0))
    target = world.track(enemy, TOUGH)
    for width in (20, 120):
        enemy.rect = pygame.Rect(300 - width // 2, -10, width, 20)
        world.fire((0, 0), 0)
        (hit,) = only(ph.Hit, run(world, 1.1))
        assert (hit.target, hit.point) == (target, pytest.approx((300 - width / 2, 0)))
    assert target.source is enemy


def test_a_function_is_hit_at_its_specs_radius():
    world = ph.World()
    world.track(lambda: (200, 0), ph.TargetSpec(radius=30))
    world.fire((0, 0), 0)
    assert only(ph.Hit, run(world, 1))[0].point == pytest.approx((170, 0))


@pytest.mark.parametrize("speed", [25, 100, 170])
def test_lead_flies_straight_to_a_rect_that_moves_by_whole_pixels(speed):
    world, enemy = ph.World(), sprite((600, 0), (6, 6))
    world.track(enemy)
    # The meeting: |(600, speed * (t + 0.5))| = 300 t, for a launch at 0.5 s.
    a, b, c = 300**2 - speed**2, -(speed**2), -(600**2) - speed**2 / 4
    flight = (-b + math.sqrt(b * b - 4 * a * c)) / (2 * a)
    heading, angles = math.atan2(speed * (flight + 0.5), 600), []
    for step in range(300):
        enemy.rect.centery = round(speed * step * DT)
        if step == 30:
            missile = world.fire((0, 0), heading, ph.MissileSpec(lead=1))
        hits = only(ph.Hit, world.step(DT))
        if hits:
            break
        angles += [missile.angle] if step >= 30 else []
    assert hits[0].time == pytest.approx(0.5 + flight, abs=0.06)
    assert max(abs(angle - heading) for angle in angles) < 0.05


def test_a_sprite_that_teleports_across_a_missile_sweeps_nothing():
    world, enemy = ph.World(), sprite((100, -300))
    world.track(enemy)
    world.fire((100, 0), 0, ph.MissileSpec(speed=0, targeting="none"))
    run(world, 0.1)
    enemy.rect.centery = 300
    assert run(world, 0.5) == []


def test_killing_a_sprite_drops_its_locks_and_scores_nothing():
    world, group = ph.World(), pygame.sprite.Group()
    enemy = sprite((300, 0), group=group)
    target, missile = world.track(enemy), world.fire((0, 0), 0)
    run(world, 0.2)
    enemy.kill()
    assert names(run(world, 2)) == ["LockLost"]
    assert (target.alive, missile.target, len(world.targets)) == (False, None, 0)


def test_a_respawn_moves_the_sprite():
    world, enemy = ph.World(seed=1), sprite((300, 0))
    world.track(enemy, ph.TargetSpec(respawn=ph.Respawn(0.1, (500, 500, 501, 501)))).destroy()
    run(world, 0.3)
    assert enemy.rect.center == pytest.approx((500, 500), abs=1)


def test_a_sprite_is_found_by_name_in_a_loaded_world():
    world, twin = ph.World(), sprite((300, 40))
    target = world.track(sprite((300, 40)))
    world.fire((0, 0), 0)
    run(world, 0.3)
    data = world.save().to_bytes({"enemy": target.source})
    loaded = ph.World.from_bytes(data, names={"enemy": twin})
    (hit,), (again,) = only(ph.Hit, run(world, 2)), only(ph.Hit, run(loaded, 2))
    assert (again.time, again.point, again.target.source) == (hit.time, hit.point, twin)


def test_a_bad_position_is_named_and_the_world_goes_on_once_it_is_mended():
    world, place = ph.World(), [200, 0]
    world.track(lambda: place)
    world.fire((0, 0), 0)
    place[0] = math.nan
    with pytest.raises(ValueError, match="tracked function"):
        world.step(DT)
    place[0] = 200
    assert world.time == 0
    assert only(ph.Destroyed, run(world, 1))


@pytest.mark.parametrize("tile", [pygame.Rect(100, -10, 24, 30), (100, -10, 124, 20)])
def test_a_box_stops_missiles_until_it_is_removed(tile):
    world = ph.World()
    box = world.add_box(tile)
    assert tuple(box.bb) == (100, -10, 124, 20)
    world.fire((0, 0), 0, ph.MissileSpec(speed=50_000))
    assert only(ph.Hit, run(world, 0.1))[0].point == pytest.approx((100, 0))
    world.space.remove(box)
    world.fire((0, 0), 0)
    assert (run(world, 1), world.walls) == ([], [])


def test_a_teleport_is_not_taken_for_speed():
    world, enemy = ph.World(), sprite((0, 0))
    target = world.track(enemy)
    for move in [2] * 30 + [400, 2]:
        enemy.rect.x += move
        world.step(DT)
    assert target.velocity == pytest.approx((120, 0))


def test_an_untracked_sprite_or_a_sprite_in_place_of_its_rect_gets_advice():
    world, enemy = ph.World(), sprite((0, 0))
    for name in ("target", "owner", "ignore"):
        with pytest.raises(TypeError, match=rf"{name} is <Sprite.*not tracked: call world\.track"):
            world.fire((0, 0), 0, **{name: enemy})
    with pytest.raises(TypeError, match=r"pass its \.rect"):
        world.add_box(enemy)


@pytest.mark.parametrize(("size", "floor", "returns"), [(24, 112, True), (200, 160, False)])
def test_a_sprite_respawns_if_its_rect_fits(size, floor, returns):
    world = ph.World()
    world.add_box((0, floor, 400, 300))
    target = world.track(sprite((100, 100), (size, size)), ph.TargetSpec(respawn=ph.Respawn(0.1)))
    target.destroy()
    run(world, 0.5)
    assert target.alive == returns


def test_a_sprite_whose_rect_was_empty_at_first_is_hit_on_its_later_one():
    world, enemy = ph.World(), sprite((300, 0), (0, 0))
    world.track(enemy)
    enemy.rect = pygame.Rect(300, -100, 20, 200)
    world.fire((0, 80), 0, UNGUIDED)
    assert only(ph.Hit, run(world, 2))[0].point == pytest.approx((300, 80))


@pytest.mark.parametrize(("hitbox", "edge"), [("rect", 250), ("core", 295), ("circle", 284)])
def test_a_sprite_is_hit_on_the_hitbox_that_was_named(hitbox, edge):
    world, enemy = ph.World(), sprite((300, 0), (100, 100))
    enemy.core = pygame.Rect(295, -5, 10, 10)
    spec = ph.TargetSpec(respawn=ph.Respawn(0, (700, 50, 700, 50)))
    assert world.track(enemy, spec, hitbox=hitbox) is world.find(enemy)
    world.fire((0, 0), 0)
    world = ph.World.from_bytes(world.save().to_bytes({"e": enemy}), names={"e": enemy})
    assert only(ph.Hit, run(world, 2))[0].point == pytest.approx((edge, 0))
    assert enemy.rect.center == (700, 50) == (enemy.core if hitbox == "core" else enemy.rect).center
    assert world.find(sprite((0, 0))) is None


def test_a_wrong_hitbox_is_named():
    with pytest.raises(ValueError, match=r"hitbox must name.*'hit_box'"):
        ph.World().track(sprite((0, 0)), hitbox="hit_box")


def test_a_sprite_with_an_alive_flag_of_its_own_is_seen_to_be_killed():
    world, enemy = ph.World(), sprite((300, 0), group=pygame.sprite.Group())
    enemy.alive = True
    target = world.track(enemy)
    enemy.kill()
    world.step(DT)
    assert not target.alive


def test_a_pooled_sprite_can_be_tracked_again_in_the_frame_of_its_death():
    world, group = ph.World(), pygame.sprite.Group()
    enemy = sprite((300, 0), group=group)
    first = world.track(enemy)
    enemy.kill()
    group.add(enemy)
    second = world.track(enemy)
    world.step(DT)
    assert (first.alive, list(world.targets)) == (False, [second])


class ArcadeLike:
    """What the library reads of an arcade sprite, in which y grows upwards."""

    def __init__(self):
        self.position, self.sprite_lists = (300, 40), ["enemies"]

    center_x = property(lambda self: self.position[0])
    center_y = property(lambda self: self.position[1])

    @property
    def rect(self):
        x, y = self.position
        return types.SimpleNamespace(left=x - 10, right=x + 10, bottom=y - 50, top=y + 50)


def test_an_arcade_sprite_is_hit_respawned_and_killed():
    world, enemy = ph.World(), ArcadeLike()
    target = world.track(enemy, ph.TargetSpec(respawn=ph.Respawn(0, (9, 500, 9, 500))))
    world.fire((0, 0), 0, UNGUIDED)
    assert only(ph.Hit, run(world, 1.5))[0].point == pytest.approx((290, 0))
    assert enemy.position == (9, 500)
    enemy.sprite_lists.clear()
    world.step(DT)
    assert not target.alive


def test_pushed_reports_a_knock_and_a_blast():
    world = ph.World()
    world.track(sprite((110, 0)), ph.TargetSpec(health=9))
    world.fire((0, 0), 0, ph.MissileSpec(knockback=80, blast=ph.Blast(50, 0, 30)))
    pushes = [value for push in only(ph.Pushed, all_events(world, 1)) for value in push.impulse]
    assert pushes == pytest.approx([80, 0, 30, 0])
