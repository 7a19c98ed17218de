"""y up, tiles, stored frames, and art that loads only when it is drawn."""

import math

import numpy as np
import pygame
import pytest
from flying import run

import physics_homing as ph
from physics_homing.view import Camera, Effects, Renderer, _images, flipbook, sprite

SIZE = 240, 160


def picture(*draws):
    screen = pygame.Surface(SIZE)
    for draw in draws:
        draw(screen)
    return pygame.surfarray.array3d(screen).astype(int)


def test_with_y_up_a_higher_point_is_nearer_the_top_and_the_mouse_agrees():
    camera = Camera.centered((100, 50), SIZE, zoom=2, y_up=True)
    assert camera.to_screen((110, 60)) == (140, 60)
    assert camera.to_world((140, 60)) == (110, 60)
    assert Camera.fit((0, 0, 120, 80), SIZE, y_up=True).to_screen((0, 0)) == (0, 160)


def test_y_up_draws_the_mirrored_world_as_y_down_does():
    def scene(sign):
        world = ph.World(seed=1)
        world.add_wall((20, 130 * sign), (90, 150 * sign))
        world.add_box((150, min(20 * sign, 40 * sign), 180, max(20 * sign, 40 * sign)))
        world.add_target((200, 120 * sign), ph.TargetSpec(health=2)).damage(1)
        world.add_launcher((30, 80 * sign), ph.LauncherSpec(turn_rate=0), angle=sign)
        world.fire((10, 10 * sign), 0)
        renderer, effects, camera = Renderer(world), Effects(world), Camera(y_up=sign < 0)
        for _ in range(30):
            world.step(1 / 60)
            effects.update(1 / 60)
        return picture(lambda s: renderer.draw(s, camera), lambda s: effects.draw(s, camera))

    down, up = scene(1), scene(-1)
    assert down.any(axis=2).sum() > 3000
    assert (np.abs(down - up).max(axis=2) > 8).sum() < 20


def test_tiles_are_drawn_until_they_are_removed_also_from_the_stored_picture():
    world = ph.World()
    renderer, box = Renderer(world), world.add_box(pygame.Rect(40, 30, 20, 10))
    first = picture(renderer.draw)
    assert first[40:60, 30:40].any(axis=2).all()
    assert not first[64:].any()
    for _ in range(15):
        assert (picture(renderer.draw) == first).all()
    world.space.remove(box)
    assert not picture(renderer.draw).any()


def test_a_moved_wall_is_drawn_in_its_new_place():
    world = ph.World()
    renderer, wall = Renderer(world), world.add_wall((10, 20), (50, 20))
    for _ in range(15):
        picture(renderer.draw)
    wall.body.position += 0, 100
    assert picture(renderer.draw)[30, [20, 120]].any(axis=1).tolist() == [False, True]


def test_a_stored_snapshot_draws_as_that_moment_did_after_all_in_it_are_gone():
    world = ph.World(seed=1)
    target = world.add_target((200, 100), ph.TargetSpec(health=2, team="red"))
    gun = world.add_launcher((30, 30), ph.LauncherSpec(automatic=True))
    renderer = Renderer(world)
    run(world, 0.7)
    frame, then = world.snapshot(), picture(renderer.draw)
    run(world, 1)
    gun.remove()
    assert not target.alive
    assert (picture(renderer.draw) != then).any()
    assert (picture(lambda screen: renderer.draw(screen, snapshot=frame)) == then).all()


def test_a_hidden_target_is_faint():
    world = ph.World()
    renderer, target = Renderer(world), world.add_target((100, 80))
    plain = picture(renderer.draw).sum()
    target.hidden = True
    assert picture(renderer.draw).sum() / plain == pytest.approx(0.3, abs=0.03)


def test_a_game_with_its_own_art_loads_none_of_the_bundled(monkeypatch):
    loaded = []
    for module in (sprite, flipbook):
        monkeypatch.setattr(module, "bundled", lambda n: loaded.append(n) or _images.bundled(n))
    world, art = ph.World(), pygame.Surface((8, 8))
    art.fill("white")
    world.fire((50, 50), 0)
    renderer, effects = Renderer(world, missile_sprite=art, exhaust=False), Effects(world)
    assert picture(renderer.draw, effects.draw).any()
    assert loaded == []
    world.add_target((100, 80))
    picture(renderer.draw)
    assert loaded == ["drone"]


def test_a_few_sprites_get_the_same_pixels_as_many():
    together, alone = ph.World(), [ph.World() for _ in range(12)]
    for number, world in enumerate(alone):
        shot = (number * 23.3 - 8, 40 + number * 7.7), number * math.tau / 11
        for _ in range(number):  # out of view: an exhaust flickers by the order of firing
            world.fire((-5000, 0), 0)
        world.fire(*shot)
        together.fire(*shot)
    few = picture(*(Renderer(world).draw for world in alone))
    assert few.any()
    assert (picture(Renderer(together).draw) == few).all()


def test_a_bounce_throws_sparks_and_clear_takes_them_away():
    world = ph.World()
    effects = Effects(world, trail=None)
    world.add_wall((100, 0), (100, 160))
    world.fire((80, 80), 0, ph.MissileSpec(bounces=1))
    run(world, 0.1)
    effects.update(0)
    effects.update(0.1)
    x, _ = picture(effects.draw).any(axis=2).nonzero()
    assert 40 < x.min() < x.max() < 99
    effects.clear()
    assert effects.particles == 0
