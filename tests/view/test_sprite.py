import cmath
import math

import numpy as np
import pygame
import pytest

import physics_homing as ph
from physics_homing.view import Camera, Renderer, Sprite, sprite

NOSES = {"right": 1, "down": 1j, "left": -1, "up": -1j}
RED, GREEN, BLUE = range(3)


def marked_art(facing):
    """Blue at the centre, red 12 px ahead, and green 8 px to starboard, which a mirror moves."""
    art = pygame.Surface((40, 30) if facing in ("left", "right") else (30, 40), pygame.SRCALPHA)
    middle, nose = complex(*art.get_size()) / 2, NOSES[facing]
    for color, offset in (("blue", 0), ("red", 12 * nose), ((0, 255, 0), 8j * nose)):
        at = middle + offset
        art.fill(color, (at.real - 2, at.imag - 2, 4, 4))
    return art


def centroid(surface, channel):
    weights = pygame.surfarray.array3d(surface)[..., channel]
    x, y = np.indices(weights.shape) + 0.5
    return complex(np.average(x, weights=weights), np.average(y, weights=weights))


@pytest.mark.parametrize("facing", NOSES)
@pytest.mark.parametrize("angle", [0, 0.7, math.pi / 2, 2.5, -math.pi, -1.1, 40])
@pytest.mark.parametrize(("offset", "zoom"), [((0, 0), 1), ((35, 20), 2), ((-90, -70), 0.5)])
def test_the_nose_is_along_the_heading_and_the_centre_on_the_body(facing, angle, offset, zoom):
    world, screen = ph.World(seed=1), pygame.Surface((160, 160))
    world.fire((70, 60), angle)
    art = Sprite(marked_art(facing), facing)
    Renderer(world, missile_sprite=art, exhaust=False).draw(screen, Camera(offset, zoom))
    middle, ahead = (70 + 60j - complex(*offset)) * zoom, cmath.rect(zoom, angle)
    assert abs(centroid(screen, BLUE) - middle) < 0.75
    assert abs(centroid(screen, RED) - (middle + 12 * ahead)) < 1
    assert abs(centroid(screen, GREEN) - (middle + 8j * ahead)) < 1


@pytest.mark.parametrize("size", [(8, 6), (7, 5), (8, 5), (1, 1)])
@pytest.mark.parametrize("quarters", range(4))
def test_square_angles_keep_every_pixel(size, quarters):
    pixels = np.random.default_rng(1).integers(1, 256, (*size, 3))
    screen = pygame.Surface((20, 20))
    Sprite(pygame.surfarray.make_surface(pixels)).draw(screen, (10, 10), quarters * math.pi / 2)
    drawn = pygame.surfarray.array3d(screen)
    x, y = drawn.any(axis=2).nonzero()
    drawn = drawn[x.min() : x.max() + 1, y.min() : y.max() + 1]
    assert np.array_equal(drawn, np.rot90(pixels, quarters))


def test_turned_edges_have_no_dark_fringe():
    art, screen = pygame.Surface((30, 30), pygame.SRCALPHA), pygame.Surface((60, 60))
    art.fill("white", (5, 5, 20, 20))
    screen.fill("white")
    Sprite(art).draw(screen, (30, 30), 0.5, scale=1.3)
    assert pygame.surfarray.array3d(screen).min() >= 250


@pytest.mark.parametrize("depth", [8, 24, 32])
def test_a_colour_key_stays_clear(depth):
    art, screen = pygame.Surface((10, 10), 0, depth), pygame.Surface((10, 10))
    art.fill("magenta")
    art.fill("white", (0, 0, 5, 10))
    art.set_colorkey("magenta")
    Sprite(art).draw(screen, (5, 5))
    assert screen.get_at((2, 5))[:3] == (255, 255, 255)
    assert screen.get_at((7, 5))[:3] == (0, 0, 0)


def test_a_colour_replaces_vivid_hues_and_keeps_greys():
    art, screen = pygame.Surface((10, 10)), pygame.Surface((10, 10))
    art.fill((120, 120, 120))
    art.fill((0, 0, 255), (0, 0, 5, 10))
    Sprite(art).draw(screen, (5, 5), color=(255, 100, 0))
    assert screen.get_at((2, 5))[:3] == (255, 100, 0)
    assert screen.get_at((7, 5))[:3] == (120, 120, 120)


def test_the_bundled_turret_points_its_barrel_along_the_angle():
    screen = pygame.Surface((100, 100), pygame.SRCALPHA)
    Sprite("turret").draw(screen, (50, 50), math.pi)
    box = screen.get_bounding_rect(128)
    assert 50 - box.left > 2 * (box.right - 50)


def test_the_cache_is_bounded_while_zooming(monkeypatch):
    monkeypatch.setattr(sprite, "_CACHED_PIXELS", 50_000)
    rock, screen = Sprite("rock"), pygame.Surface((50, 50))
    for step in range(60):
        rock.draw(screen, (9, 9), step, Camera(zoom=0.5 + step / 100))
    kept = [item.image for item in rock._cache._items.values()]
    sizes = [image.get_size() if hasattr(image, "get_size") else image.size for image in kept]
    assert 25_000 < sum(map(math.prod, sizes)) <= 50_000


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Sprite("misile"), ValueError, "Did you mean 'missile'"),
        (lambda: Sprite(3), TypeError, "image"),
        (lambda: Sprite(pygame.Surface((0, 4))), ValueError, "image"),
        (lambda: Sprite("ship", "north"), ValueError, "facing"),
        (lambda: Sprite("ship", scale=0), ValueError, "scale"),
        (lambda: Sprite("ship").draw(None, (0, 0)), TypeError, "surface"),
        (lambda: Sprite("ship").draw(marked_art("up"), (0, 0), math.nan), ValueError, "angle"),
        (lambda: Sprite("ship").draw(marked_art("up"), (0, 0), 0, (1, 1)), TypeError, "camera"),
        (lambda: Sprite("ship").draw(marked_art("up"), (0, 0), color="x"), ValueError, "color"),
    ],
)
def test_bad_input_names_the_field(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_zoom_turns_no_sprite_anew(monkeypatch):
    rock, screen, turned = Sprite("rock"), pygame.Surface((50, 50)), []
    turn = sprite._turned
    monkeypatch.setattr(sprite, "_turned", lambda *given: turned.append(1) or turn(*given))
    for step in range(60):
        rock.draw(screen, (9, 9), 1, Camera(zoom=0.5 + step / 70))
    assert len(turned) == 1
