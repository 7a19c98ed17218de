import math
import random

import numpy as np
import pygame
import pytest

import physics_homing as ph
from physics_homing.view import Camera, Effects, Renderer, Style

STEP = 1 / 60
TRAILS = ["ribbon", "smoke"]


def play(world, effects, steps):
    for _ in range(steps):
        world.step(STEP)
        effects.update(STEP)


def light(effects, camera=None, size=(800, 200)):
    screen = pygame.Surface(size)
    effects.draw(screen, camera)
    return pygame.surfarray.array3d(screen).max(axis=2).astype(int)


@pytest.mark.parametrize("trail", TRAILS)
def test_a_trail_breaks_at_the_seam(trail):
    world = ph.World(seed=1, wrap=(800, 200))
    effects = Effects(world, trail=trail)
    world.fire((740, 100), 0)
    play(world, effects, 24)  # 120 px, to x = 60
    columns = light(effects).any(axis=1)
    assert columns[750:].all()
    assert columns[:45].all()
    assert not columns[80:710].any()


@pytest.mark.parametrize("angle", [0, 0.4, math.pi / 4, math.pi / 2, 2.2, -2.9, -1.2])
def test_a_ribbon_lies_on_the_path_unbroken_and_fades_with_age(angle):
    world = ph.World(seed=1)
    effects = Effects(world)
    world.fire((0, 0), angle, ph.MissileSpec(speed=240))
    play(world, effects, 30)
    pixels = light(effects, Camera((-150, -150)), (300, 300))
    x, y = np.indices(pixels.shape) + 0.5 - 150
    along = x * math.cos(angle) + y * math.sin(angle)
    aside = y * math.cos(angle) - x * math.sin(angle)
    assert np.abs(aside[pixels > 0]).max() < 2
    assert abs(np.average(aside, weights=pixels)) < 0.1
    peaks = [pixels[np.abs(along - distance) < 0.8].max() for distance in range(108)]
    assert min(peaks) > 0
    assert peaks[100] > 2 * peaks[20]


@pytest.mark.parametrize("trail", TRAILS)
def test_effects_hold_still_while_paused_and_then_fade_to_nothing(trail):
    world = ph.World(seed=1)
    effects = Effects(world, trail=trail)
    world.fire((100, 100), 0, ph.MissileSpec(lifetime=0.2))
    play(world, effects, 15)
    before = light(effects)
    effects.update(0)
    assert before.any()
    assert np.array_equal(light(effects), before)
    play(world, effects, 70)
    assert effects.particles == 0
    assert not light(effects).any()


def test_a_missile_without_fuel_leaves_no_trail():
    world = ph.World(seed=1)
    effects = Effects(world)
    world.fire((100, 100), 0, ph.MissileSpec(fuel=0.2))
    play(world, effects, 30)
    assert light(effects).any(axis=1).nonzero()[0].max() == pytest.approx(150, abs=10)


def test_an_explosion_is_centred_on_its_point_and_grows_to_its_radius():
    world = ph.World(seed=1)
    effects, camera = Effects(world, trail=None), Camera((100, 0), 2)
    world.fire((300, 50), 0, ph.MissileSpec(explosion_radius=40)).destroy()
    play(world, effects, 1)
    x, y = (light(effects, camera) > 200).nonzero()
    assert (x.mean(), y.mean()) == pytest.approx((399.5, 99.5), abs=1.5)
    play(world, effects, 15)
    pixels, turns = light(effects, camera), np.linspace(0, math.tau, 50)

    def circle(radius):
        return pixels[
            (400 + radius * np.cos(turns)).astype(int), (100 + radius * np.sin(turns)).astype(int)
        ]

    assert np.median(circle(74)) > 10
    assert np.median(circle(96)) < 3


def test_a_large_targets_explosion_covers_it():
    world = ph.World(seed=1)
    effects = Effects(world)
    world.add_target((400, 100), ph.TargetSpec(radius=80)).destroy()
    play(world, effects, 12)
    x, y = np.indices((800, 200))
    assert (light(effects)[np.hypot(x - 400, y - 100) < 80] > 100).mean() > 0.8


def test_a_respawn_flashes_at_the_new_place_until_closed():
    world = ph.World(seed=1)
    effects = Effects(world)
    spec = ph.TargetSpec(respawn=ph.Respawn(0.1, (600, 100, 600, 100)))
    target = world.add_target((100, 100), spec)
    target.destroy()
    play(world, effects, 9)
    assert light(effects)[600, 100] > 150
    play(world, effects, 60)
    effects.close()
    target.destroy()
    play(world, effects, 9)
    assert effects.particles == 0


@pytest.mark.parametrize("trail", TRAILS)
def test_the_budget_holds_for_a_swarm_that_all_explodes_at_once(trail):
    world = ph.World(seed=1)
    effects, used = Effects(world, trail=trail, budget=500), []
    world.fire_many((0, 0), np.linspace(0, 6, 2000), ph.MissileSpec(speed=900, lifetime=0.7))
    for _ in range(50):
        play(world, effects, 1)
        used.append(effects.particles)
    assert not world.missiles
    assert 300 < max(used) <= 500


def test_a_large_explosion_shows_among_thousands_of_small_ones():
    world = ph.World(seed=1)
    effects = Effects(world, trail=None, budget=500)
    for frame in range(10):
        if frame == 9:
            world.fire((600, 100), 0, ph.MissileSpec(explosion_radius=60)).destroy()
        for missile in world.fire_many((100, 100), np.zeros(200)):
            missile.destroy()
        play(world, effects, 1)
    assert light(effects)[600, 100] > 200


def seeded_run(draw, seed=None):
    world = ph.World(seed=5)
    effects, renderer = Effects(world, trail="smoke", seed=seed), Renderer(world)
    target = world.add_target((150, 100), ph.TargetSpec(respawn=ph.Respawn(0, (100, 0, 300, 200))))
    for _ in range(8):
        world.fire((0, 100), 0, ph.MissileSpec(launch=ph.Launch(spread=1)))
        for _ in range(8):
            world.step(STEP)
            if draw:
                effects.update(STEP)
                renderer.draw(pygame.Surface((50, 50)))
    return [thing.position for thing in (target, *world.missiles)], light(effects)


def test_effects_are_seeded_and_touch_no_other_randomness():
    before = random.getstate(), np.random.get_state()[1].tolist()
    state, pixels = seeded_run(draw=True)
    assert state == seeded_run(draw=False)[0]
    assert np.array_equal(pixels, seeded_run(draw=True)[1])
    assert not np.array_equal(pixels, seeded_run(draw=True, seed=6)[1])
    assert before == (random.getstate(), np.random.get_state()[1].tolist())


@pytest.mark.parametrize("depth", [16, 24, 32])
def test_any_surface_will_do_and_its_clip_is_kept_to(depth):
    world = ph.World(seed=1)
    effects = Effects(world)
    world.fire((0, 50), 0)
    play(world, effects, 25)
    screen = pygame.Surface((300, 200), 0, depth)
    part = screen.subsurface((100, 100, 200, 100))
    part.set_clip((0, 0, 100, 100))
    effects.draw(part)
    Renderer(world).draw(part)
    x, y = pygame.surfarray.array3d(screen).any(axis=2).nonzero()
    assert x.max() == 199
    assert set(y) <= {148, 149, 150, 151}


@pytest.mark.parametrize(
    ("call", "error", "field"),
    [
        (lambda: Effects(None), TypeError, "world"),
        (lambda: Effects(ph.World(), trail="fog"), ValueError, "trail"),
        (lambda: Effects(ph.World(), budget=-1), ValueError, "budget"),
        (lambda: Effects(ph.World(), seed="a"), TypeError, "seed"),
        (lambda: Effects(ph.World()).update(math.nan), ValueError, "dt"),
    ],
)
def test_bad_input_names_the_field(call, error, field):
    with pytest.raises(error, match=field):
        call()


def colors_in(effects, size=(800, 200)):
    screen = pygame.Surface(size)
    effects.draw(screen)
    return pygame.surfarray.array3d(screen).astype(int)


def test_each_weapon_has_its_own_colour_width_and_length():
    world = ph.World(seed=1)
    styles = [Style("ribbon", "red", 10, 0.2), Style("ribbon", "#00ff00", 2, 1), Style(None)]
    effects = Effects(world, style=lambda missile: styles[missile.data])
    for number in range(3):
        world.fire((0, 30 + 60 * number), 0, data=number)
    play(world, effects, 90)  # to x = 450, with the tail at 441
    pixels = colors_in(effects)
    for channel, y, width, length in [(0, 30, 10, 60), (1, 90, 2, 300)]:
        xs, ys = pixels[..., channel].nonzero()
        assert (xs.max(), ys.mean() + 0.5) == pytest.approx((441, y), abs=1)
        assert 441 - xs.min() == pytest.approx(length, rel=0.1)
        assert np.ptp(ys) + 1 == pytest.approx(width, abs=2)
    assert not pixels[:, 120:].any()


def test_a_laser_is_white_in_the_middle_and_coloured_at_its_edges():
    world = ph.World(seed=1)
    effects = Effects(world, style=Style("laser", "red", width=14))
    world.fire((0, 100.5), 0)
    play(world, effects, 40)
    middle, edge = colors_in(effects)[170, [100, 104]]
    assert (middle.min() > 170, edge[0] > 100, edge[1]) == (True, True, 0)


def test_a_missile_is_asked_for_its_style_once_for_each_stage():
    world, asked = ph.World(seed=1), []
    effects = Effects(world, style=lambda missile: asked.append(missile.spec.speed))
    world.fire((0, 0), 0, ph.MissileSpec(then=ph.Then(ph.MissileSpec(speed=50), after=0.2)))
    play(world, effects, 40)
    assert asked == [300, 50]


def frames_of(*colors):
    frames = [pygame.Surface((8, 4)) for _ in colors]
    for frame, color in zip(frames, colors, strict=True):
        frame.fill(color)
    return frames


def test_the_games_own_frames_play_in_turn_at_the_explosions_size():
    world = ph.World(seed=1)
    effects = Effects(world, style=Style(explosion=frames_of("red", "blue")))
    world.fire((300, 100), 0, ph.MissileSpec(explosion_radius=32)).destroy()
    for steps, channel in [(5, 0), (20, 2)]:
        play(world, effects, steps)
        pixels = colors_in(effects)
        xs, ys = (pixels[..., channel] > 128).nonzero()
        assert (xs.min(), ys.min(), xs.max() + 1, ys.max() + 1) == (268, 84, 332, 116)
        assert pixels.sum() == pixels[..., channel].sum()


def test_a_blast_that_kills_twenty_draws_each_death_at_the_size_of_what_died():
    world, places = ph.World(seed=1), [(310 + 45 * (n % 5), 30 + 45 * (n // 5)) for n in range(20)]
    effects = Effects(world, style=Style(explosion=None), death=lambda target: target.data)
    for place in places:
        world.add_target(place, ph.TargetSpec(radius=12)).data = frames_of("green")
    world.add_target((400, 95), ph.TargetSpec(radius=12))
    world.fire((400, 100), 0, ph.MissileSpec(blast=ph.Blast(120, 1, falloff="none"))).destroy()
    play(world, effects, 2)
    lit = light(effects) > 100
    assert (len(world.targets), all(lit[place] for place in places)) == (0, True)
    assert lit.sum() == pytest.approx(20 * 41 * 20.5, rel=0.1)


@pytest.mark.parametrize("trail", ["ribbon", "laser", "smoke"])
def test_on_a_short_budget_like_missiles_have_like_trails(trail):
    world = ph.World(seed=1)
    effects = Effects(world, trail=trail, budget=600)
    world.fire_many([(0, 20 + 40 * n) for n in range(50)], 0)
    play(world, effects, 80)
    brightness = light(effects, size=(500, 2000)).reshape(500, 50, 40).max(axis=2)
    lanes, first = (brightness > 0).sum(axis=0), brightness[brightness[:, 0] > 0, 0]
    assert first[2] < first.max() / 2  # a short trail still fades out
    assert 10 < lanes.min() > 0.5 * lanes.max() < 60


def test_missiles_far_off_the_screen_use_none_of_the_budget():
    world = ph.World(seed=1)
    effects = Effects(world)
    light(effects)
    world.fire_many([(5000, n) for n in range(100)], 0)
    world.fire((0, 100), 0)
    play(world, effects, 21)
    assert effects.particles == 20


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Style("lazer"), ValueError, "Did you mean 'laser'"),
        (lambda: Style(color="x"), ValueError, "color"),
        (lambda: Style(width=0), ValueError, "width"),
        (lambda: Style(seconds=math.inf), ValueError, "seconds"),
        (lambda: Style(explosion=[]), ValueError, "explosion"),
        (lambda: Style(explosion=pygame.Surface((1, 1))), TypeError, "list of Surfaces"),
        (lambda: Effects(ph.World(), style="laser"), TypeError, "style"),
        (lambda: Effects(ph.World(), death="puff"), ValueError, "death"),
    ],
)
def test_a_bad_style_names_the_field(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_pierce_shows_sparks_where_the_missile_went_in():
    world = ph.World(seed=1)
    effects = Effects(world, trail=None)
    world.add_target((116, 100), ph.TargetSpec(health=9))
    missile = world.fire((50, 100), 0, ph.MissileSpec(pierce=1))
    play(world, effects, 12)
    assert missile.alive and light(effects)[70:130].any()
