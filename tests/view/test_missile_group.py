import math

import pygame
import pytest
from flying import outcomes, run, unguided
from pygame_sprites import sprite

import physics_homing as ph
from physics_homing.view import MissileGroup


def arrow():
    """Red at the nose, and blue at the tail."""
    image = pygame.Surface((40, 10), pygame.SRCALPHA)
    image.fill("blue"), image.fill("red", (20, 0, 20, 10))
    return image


def test_a_sprite_is_turned_and_centred_on_its_missile_for_as_long_as_that_flies():
    world, others = ph.World(), pygame.sprite.Group()
    rockets, missile = MissileGroup(world, arrow(), others), world.fire((50, 0), math.pi / 2)
    run(world, 0.2)
    rockets.update(1 / 60)
    (one,), screen = others, pygame.Surface((100, 100))
    rockets.draw(screen)
    assert (one.missile, one.rect.center, one.rect.size) == (missile, (50, 60), (10, 40))
    assert [screen.get_at((50, y))[:3] for y in (45, 75)] == [(0, 0, 255), (255, 0, 0)]
    saved = world.save()
    missile.destroy()
    rockets.update()
    assert (len(rockets), len(others)) == (0, 0)
    world.restore(saved)
    rockets.update()
    assert (
        [each.missile for each in others] == [each.missile for each in rockets.copy()] == [missile]
    )


def test_setup_sets_the_layer_before_the_sprite_joins():
    world, layers = ph.World(), pygame.sprite.LayeredUpdates()
    low, high = sprite((0, 0)), sprite((0, 0))
    layers.add(low, layer=1), layers.add(high, layer=9)
    rockets = MissileGroup(world, "missile", layers, setup=lambda new: setattr(new, "layer", 5))
    world.fire((0, 0), 0)
    rockets.update()
    assert layers.sprites() == [low, *rockets, high]


def test_it_sorts_by_y_among_the_games_sprites():
    world, camera = ph.World(), pygame.sprite.Group()
    rockets, tree = MissileGroup(world, "missile", camera), sprite((0, 50), group=camera)
    world.fire((0, 0), math.pi / 2)
    places = []
    for _ in range(2):
        rockets.update()
        places.append(sorted(camera, key=lambda each: each.rect.centery).index(tree))
        run(world, 0.3)
    assert places == [1, 0]


def test_spritecollide_finds_it_and_killing_it_removes_the_missile():
    world = ph.World()
    rockets = MissileGroup(world, None)
    near, far = world.fire_many([(0, 0), (90, 0)], 0, unguided())
    rockets.update()
    assert [
        each.missile for each in pygame.sprite.spritecollide(sprite((5, 5)), rockets, True)
    ] == [near]
    assert (list(world.missiles), outcomes(world.step(1 / 60))) == ([far], [])


def test_a_function_is_asked_in_each_update():
    world, frames = ph.World(), [pygame.Surface((8, 8)), pygame.Surface((16, 16))]
    rockets, sizes = MissileGroup(world, lambda missile: frames[missile.age > 0.1]), []
    world.fire((0, 0), 0)
    for _ in range(2):
        rockets.update()
        sizes += [each.image.get_size() for each in rockets]
        run(world, 0.2)
    assert sizes == [(8, 8), (16, 16)]


def test_a_group_in_place_of_the_image_or_a_list_in_place_of_a_group_is_named():
    with pytest.raises(TypeError, match="image must be a Sprite, a Surface"):
        MissileGroup(ph.World(), pygame.sprite.Group())
    with pytest.raises(TypeError, match="groups must be pygame Groups"):
        MissileGroup(ph.World(), "missile", [])


def test_missiles_that_share_a_picture_each_show_their_own_angle_and_size():
    world = ph.World()
    arrows, bundled = MissileGroup(world, arrow()), MissileGroup(world)
    across, down = world.fire((0, 0), 0), world.fire((0, 0), math.pi / 2)
    large = world.fire((0, 0), 0, ph.MissileSpec(radius=4 * across.spec.radius))
    arrows.update(), bundled.update()
    sizes = {each.missile: each.rect.size for each in arrows}
    assert (sizes[across], sizes[down]) == ((40, 10), (10, 40))
    widths = {each.missile: each.rect.width for each in bundled}
    assert widths[large] / widths[across] == pytest.approx(4, rel=0.2)
