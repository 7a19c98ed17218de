import math

import numpy as np
import pygame
import pymunk
import pytest

import physics_homing as ph
from physics_homing.view import Camera, Renderer, Sprite, draw_background, draw_crosshair


def square(color="white", side=10):
    art = pygame.Surface((side, side))
    art.fill(color)
    return art


def picture(renderer, camera=None, size=(200, 100)):
    screen = pygame.Surface(size)
    renderer.draw(screen, camera)
    return pygame.surfarray.array3d(screen).astype(int)


def extent(pixels):
    """The (left, top, right, bottom) of what is not black."""
    x, y = pixels.any(axis=2).nonzero()
    return x.min(), y.min(), x.max() + 1, y.max() + 1


def test_motion_is_blended_between_steps():
    world = ph.World(timestep=0.1)
    world.fire((20, 50), 0, ph.MissileSpec(speed=400))
    renderer = Renderer(world, missile_sprite=square(), exhaust=False)
    world.advance(0.225)  # a quarter of the way from 60 to 100
    assert extent(picture(renderer)) == (65, 45, 75, 55)


def test_a_launcher_is_blended_with_its_carrier():
    world = ph.World(timestep=0.1)
    carrier = world.add_target((20, 50), velocity=(400, 0))
    world.add_launcher((0, 10), ph.LauncherSpec(turn_rate=0), mount=carrier)
    world.advance(0.225)
    renderer = Renderer(world, target_sprite=None, launcher_sprite=square())
    assert extent(picture(renderer)) == (65, 55, 75, 65)


def test_a_sprite_on_a_corner_of_a_wrapping_arena_shows_in_all_four():
    world = ph.World(wrap=(200, 100))
    world.add_target((198, 1))
    lit = picture(Renderer(world, target_sprite=square())).any(axis=2)
    expected = np.zeros((200, 100), bool)
    expected[np.ix_(np.arange(193, 203) % 200, np.arange(-4, 6) % 100)] = True
    assert np.array_equal(lit, expected)


def test_a_camera_sees_across_the_seam():
    world = ph.World(wrap=(800, 600))
    world.add_target((10, 300))
    camera = Camera.centered((790, 300), (200, 100))
    assert extent(picture(Renderer(world, target_sprite=square()), camera)) == (115, 45, 125, 55)


def test_a_missile_keeps_the_sprite_chosen_for_it_as_others_come_and_go():
    world, asked = ph.World(), []
    colors = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]

    def choose(missile):
        asked.append(missile.serial)
        return square(colors[missile.serial])

    renderer = Renderer(world, missile_sprite=choose, exhaust=False)
    first, *_ = world.fire_many([(20, 50), (60, 50), (100, 50)], 0)
    picture(renderer)
    first.remove()
    world.fire((140, 50), 0)
    for _ in range(2):
        row = picture(renderer)[20:141:40, 50]
        assert list(map(tuple, row)) == [(0, 0, 0), *colors[1:]]
    assert asked == [0, 1, 2, 3]


def test_the_exhaust_is_behind_and_ends_with_the_fuel():
    world = ph.World()
    world.fire((100, 50), 0, ph.MissileSpec(speed=0, fuel=0.5))
    renderer = Renderer(world, missile_sprite=square(side=20))
    left, _, right, _ = extent(picture(renderer))
    assert (left < 82, right) == (True, 110)
    world.step(0.6)
    assert extent(picture(renderer)) == (90, 40, 110, 60)


@pytest.mark.parametrize(
    ("team", "chosen", "channel"), [("red", None, 0), ("green", None, 1), (7, {7: "blue"}, 2)]
)
def test_bundled_art_takes_the_team_colour(team, chosen, channel):
    world = ph.World()
    world.add_target((100, 50), ph.TargetSpec(radius=40, team=team))
    rim = picture(Renderer(world, target_sprite="ball", team_colors=chosen))[135, 50]
    assert rim[channel] > 1.4 * np.delete(rim, channel).max()


def test_a_launcher_has_its_teams_colour_before_it_fires():
    world = ph.World()
    world.add_launcher((100, 50), ph.LauncherSpec(missile=ph.MissileSpec(team="red")))
    pixels = picture(Renderer(world))
    assert (pixels[..., 0] - pixels[..., 2]).max() > 100


def test_two_teams_never_share_a_colour():
    world = ph.World()
    for x, team in ((50, "pirates"), (150, "blue")):
        world.add_target((x, 50), ph.TargetSpec(radius=40, team=team))
    pixels = picture(Renderer(world, target_sprite="ball"))
    assert np.abs(pixels[85, 50] - pixels[185, 50]).max() > 100


def test_art_with_a_radius_is_sized_to_a_tracked_bodys_shape():
    world, body = ph.World(), pymunk.Body(1, 1)
    body.position = 100, 50
    world.space.add(body, pymunk.Circle(body, 40))
    world.track(body)
    renderer = Renderer(world, target_sprite=Sprite(square(), radius=5))
    assert extent(picture(renderer)) == (60, 10, 140, 90)


def test_a_ship_faces_the_way_it_travels():
    world = ph.World()
    world.add_target((100, 50), velocity=(0, -60))
    expected = pygame.Surface((200, 100))
    Sprite("ship").draw(expected, (100, 50), -math.pi / 2)
    drawn = picture(Renderer(world, target_sprite="ship"))
    assert np.array_equal(drawn, pygame.surfarray.array3d(expected))


def test_a_health_bar_shows_what_is_left_of_a_hurt_target():
    world = ph.World()
    target = world.add_target((100, 70), ph.TargetSpec(radius=30, health=4))
    renderer = Renderer(world, target_sprite=square("black"))
    assert not picture(renderer).any()
    target.damage(1)
    pixels = picture(renderer)
    left, top, right, bottom = extent(pixels)
    assert bottom <= 40
    assert (pixels[:, top + 1, 1] > 150).sum() == pytest.approx(0.75 * (right - left), abs=1)


def test_what_the_game_draws_itself_gets_no_health_bar():
    world = ph.World()
    world.add_target((100, 70), ph.TargetSpec(health=4)).damage(1)
    assert not picture(Renderer(world, target_sprite=None)).any()


@pytest.mark.parametrize(
    ("start", "end", "left", "right"), [(40, 90, 60, 200), (-1e8, 1e8, 0, 200)]
)
def test_a_wall_covers_its_shape(start, end, left, right):
    world = ph.World()
    world.add_wall((start, 25), (end, 25), thickness=20)
    drawn = extent(picture(Renderer(world), Camera(zoom=2)))
    assert drawn == pytest.approx((left, 30, right, 70), abs=1)


@pytest.mark.parametrize("zoom", [1e-9, 1e4])
@pytest.mark.parametrize("wrap", [None, (1, 1)])
def test_extreme_views_draw_without_moving_anything(zoom, wrap):
    world = ph.World(wrap=wrap)
    missile = world.fire((0.5, 0.5), 0)
    world.add_wall((0, 0), (1e8, 1e8))
    assert picture(Renderer(world), Camera(zoom=zoom)).any()
    assert missile.position == (0.5, 0.5)


def test_the_background_is_dark_and_covers_the_surface():
    screen = square("white", 300)
    draw_background(screen)
    pixels = pygame.surfarray.array3d(screen)
    assert 5 < pixels.mean() < 30
    assert pixels.max() < 200


def test_a_crosshair_rings_its_point():
    screen = pygame.Surface((200, 200))
    draw_crosshair(screen, (60, 50), Camera((10, 0), 2), radius=25)
    on_ring = round(100 + 50 / math.sqrt(2))
    assert screen.get_at((on_ring, on_ring)).r > 200
    assert screen.get_at((100, 100)).r == 0


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"missile_sprite": 3}, TypeError),
        ({"target_sprite": lambda target: 3}, TypeError),
        ({"team_colors": ["red"]}, TypeError),
        ({"team_colors": {"a": (300, 0, 0)}}, ValueError),
        ({"exhaust": "no"}, TypeError),
    ],
)
def test_bad_input_names_the_field(options, error):
    world = ph.World()
    world.add_target((0, 0))
    with pytest.raises(error, match=next(iter(options))):
        picture(Renderer(world, **options))


def test_a_tracked_tile_is_a_crate_until_it_opens():
    world = ph.World()
    shape = world.add_box((40, 40, 70, 70))
    world.track(shape)
    renderer = Renderer(world)
    world.step(0.01)
    red, _, blue = picture(renderer)[55, 45]
    shape.sensor = True
    assert (red > 2 * blue, picture(renderer).any()) == (True, False)


def test_targets_far_off_the_screen_are_not_asked_for_a_sprite_and_flares_always_show():
    world, asked = ph.World(), []
    near, _ = world.add_target((50, 50)), world.add_target((9000, 50))
    world.add_flare((150, 50))
    picture(Renderer(world, target_sprite=asked.append))
    assert asked == [near]
    assert extent(picture(Renderer(world, target_sprite=None)))[0] > 120
