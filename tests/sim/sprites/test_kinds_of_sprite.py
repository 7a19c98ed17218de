"""Sprites as games really write them."""

import types

import pygame
import pytest
from flying import DT, only, run, unguided
from pygame_sprites import armed, sources, sprite

import physics_homing as ph


@pytest.mark.parametrize(
    "extra",
    [{"groups": ()}, {"alive": True}, {"center_x": 999}, {"position": (999, 999)}, {"layer": 1}],
)
def test_a_class_with_pygames_old_idioms_works_as_a_plain_sprite_does(extra):
    world, enemies = armed(ph.TargetSpec(respawn=ph.Respawn(0.2, (100, 90, 100, 90))))
    drawn, enemy = pygame.sprite.LayeredUpdates(), type("Old", (pygame.sprite.Sprite,), extra)()
    enemy.rect = pygame.Rect(90, -10, 20, 20)
    enemies.add(enemy), drawn.add(enemy, layer=5)
    pet = world.add_target((100, 200), ph.TargetSpec(team="us", motion=ph.Follow(enemy)))
    world.fire((0, 0), 0, owner=pet)
    assert len(only(ph.Respawned, run(world, 3))) == 1
    assert enemy in enemies and drawn.get_layer_of_sprite(enemy) == 5
    assert enemy.rect.center == (100, 90) and pet.position.get_distance((100, 90)) < 5
    alone = ph.World()
    alone.track(enemy), enemy.kill(), alone.step(DT)
    assert not alone.targets


def test_a_rect_method_and_a_list_that_is_built_anew_in_each_frame():
    game, world = types.SimpleNamespace(), ph.World()
    game.enemies = [
        types.SimpleNamespace(rect=lambda x=x: pygame.Rect(x, -10, 20, 20), hp=1) for x in (90, 190)
    ]
    world.track_group(lambda: game.enemies, health="hp")
    world.fire_many((0, 0), [0, 0.1], ph.MissileSpec(pierce=1))
    for _ in range(60):
        game.enemies = [each for each in game.enemies if each.hp > 0]
        world.advance(DT)
    assert game.enemies == [] == sources(world)


def test_equal_rects_are_separate_walls():
    world, walls = ph.World(), [pygame.Rect(50, -9, 9, 18), pygame.Rect(50, -9, 9, 18)]
    world.track_walls(walls)
    walls[0].y += 99
    world.fire_many([(0, 0), (0, 99)], 0, unguided())
    assert len(only(ph.Hit, run(world, 0.5))) == 2


def test_a_pygame_zero_actor_is_a_sprite(tmp_path):
    actors, loaders = (pytest.importorskip(f"pgzero.{name}") for name in ("actor", "loaders"))
    (tmp_path / "images").mkdir()
    pygame.image.save(pygame.Surface((20, 20)), tmp_path / "images" / "ship.png")
    pygame.display.set_mode((9, 9))
    loaders.set_root(str(tmp_path))
    hero, alien = actors.Actor("ship", (0, 0)), actors.Actor("ship", (200, 80))
    world, aliens, hurt = ph.World(), [alien], []
    world.track(hero, ph.TargetSpec(team="us"), on_hit=lambda who, _: hurt.append(who))
    world.track_group(aliens, ph.TargetSpec(team="them"), on_hit=lambda who, _: aliens.remove(who))
    world.fire(hero.pos, (1, 0), owner=hero), world.fire(alien.pos, (-1, 0), owner=alien)
    run(world, 2)
    assert (hurt, aliens) == ([hero], [])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.track_group(range(10**9)), "at most 1,000,000"),
        (lambda world: world.fire_many((0, 0), range(10**9)), "at most 250,000"),
        (lambda world: world.track_group(lambda: None), "a function that returns one"),
        (lambda world: world.track_group([], on_hit="hurt"), "on_hit must be"),
        (lambda world: world.track_group([object()]), "has no 'rect'"),
        (lambda world: world.untrack("enemies"), "what was tracked"),
        (lambda world: world.shift((0, float("nan"))), "offset"),
        (lambda world: ph.view.Sprite(pygame.Surface((9, 9)), pivot=(10, 0)), "within the art"),
    ],
)
def test_an_error_says_what_to_pass(call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call(ph.World())


@pytest.mark.parametrize("flags", [0, pygame.SRCALPHA])
def test_art_with_set_alpha_is_drawn_as_pygame_draws_it(flags):
    art, theirs, ours = (pygame.Surface((8, 8), each, 32) for each in (flags, 0, 0))
    art.fill("red"), art.set_alpha(100), theirs.blit(art, (0, 0))
    rockets = ph.view.MissileGroup(world := ph.World(), art)
    world.fire((104, 4), 0), rockets.update(), rockets.draw(ours, offset=(-100, 0))
    assert ours.get_at((4, 4)).r == pytest.approx(theirs.get_at((4, 4)).r, abs=2)


def test_a_pivot_puts_the_tip_of_a_bolt_on_the_missile():
    bolt, screen = pygame.Surface((40, 4)), pygame.Surface((100, 100))
    bolt.fill("white")
    ph.view.Sprite(bolt, pivot=(40, 2)).draw(screen, (50, 50), 1.5708)
    (box,) = pygame.mask.from_threshold(screen, (255,) * 3, (99, 99, 99)).get_bounding_rects()
    assert (box.centerx, box.top, box.bottom) == pytest.approx((50, 10, 50), abs=1)


def test_a_wall_sprite_is_no_group():
    with pytest.raises(TypeError, match="For one sprite, call track"):
        ph.World().track_walls(sprite((0, 0)))
