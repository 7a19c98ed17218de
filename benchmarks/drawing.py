"""What drawing costs: `python benchmarks/drawing.py`. Needs no display.

The jobs of a case take turns, frame by frame, so that a busy machine slows them alike.
"""

import math
import random
import runpy
import sys
import time
from pathlib import Path

import numpy as np
import pygame

import physics_homing as ph
from physics_homing.view import Camera, Effects, Renderer

SIZE = 1280, 720
STEP = 1 / 60
WARM_UP = 60  # frames, which fill the caches and the trails
SCREEN = pygame.Surface(SIZE, 0, 32)


def swarm(count):
    """Missiles at every angle, all on the screen, that fly for ever."""
    world, chance = ph.World(seed=1, wrap=SIZE), np.random.default_rng(1)
    places, angles = chance.uniform((0, 0), SIZE, (count, 2)), chance.uniform(0, math.tau, count)
    world.fire_many(places, angles, ph.MissileSpec(lifetime=1000))
    return world


def costs(before, *jobs, frames=120, warm_up=WARM_UP):
    """The ms that each job took in each frame. `before` is not timed."""
    times = np.zeros((len(jobs), warm_up + frames))
    for frame in range(warm_up + frames):
        before()
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            times[number, frame] = time.perf_counter() - start
    return times[:, warm_up:] * 1000


def showing(effects, camera=None):
    return lambda: (effects.update(STEP), effects.draw(SCREEN, camera))


def bullets():
    world, picture = ph.World(seed=1), pygame.Surface((10, 10), pygame.SRCALPHA)
    chance, places = np.random.default_rng(1), []
    starts, angles = chance.uniform((0, 0), SIZE, (1000, 2)), chance.uniform(0, math.tau, 1000)
    world.fire_many(starts, angles, ph.MissileSpec(speed=5))
    pygame.draw.circle(picture, "gold", (5, 5), 5)
    renderer = Renderer(world, missile_sprite=picture, exhaust=False)

    blit_all = getattr(SCREEN, "fblits", SCREEN.blits)  # classic pygame has no fblits

    def step():  # the plain way gets its numbers for nothing
        world.step(STEP)
        places[:] = world.snapshot().positions.tolist()

    plain, ours = np.median(
        costs(
            step,
            lambda: blit_all([(picture, (x - 5, y - 5)) for x, y in places]),
            lambda: renderer.draw(SCREEN),
        ),
        axis=1,
    )
    print(f"Renderer, 1,000 bullets: {ours:.2f} ms, {ours / plain:.1f}x a plain fblits")


def blast():
    def cost(victims):
        world, frames = ph.World(seed=1), []
        effects, chance = Effects(world), random.Random(1)
        for _ in range(6):
            for _ in range(victims):
                world.add_target((chance.uniform(575, 705), chance.uniform(295, 425)), small)
            world.fire((640, 360), 0, bomb).destroy()
            frames.append(costs(lambda: world.step(STEP), showing(effects), frames=36, warm_up=0))
            effects.clear()
        return np.median(np.mean(frames[1:], axis=2))

    small = ph.TargetSpec(radius=12)
    bomb = ph.MissileSpec(blast=ph.Blast(100, 1, falloff="none"))
    twenty, none = cost(20), cost(0)
    print(f"Effects, a blast with 20 kills: {twenty:.2f} ms, {twenty / none:.1f}x one with none")


def trails():
    for trail, count in (("ribbon", 1000), ("smoke", 3), ("smoke", 1000), ("ribbon", 10_000)):
        world = swarm(count)
        cost = np.median(costs(lambda w=world: w.step(STEP), showing(Effects(world, trail=trail))))
        print(f"Effects, {count:,} missiles with {trail}: {cost:.2f} ms")


def zoom():
    world = swarm(300)
    renderer, zooms = Renderer(world), iter([1] * WARM_UP + list(np.geomspace(1, 1.9, 120)))

    def draw():
        renderer.draw(SCREEN, Camera.centered((640, 360), SIZE, next(zooms)))

    still = np.median(costs(lambda: world.step(STEP), lambda: renderer.draw(SCREEN)))
    moving = costs(lambda: world.step(STEP), draw)
    print(
        f"Renderer, 300 missiles: {still:.2f} ms; while the camera zooms, "
        f"{moving.mean():.2f} ms and at worst {moving.max():.1f} ms"
    )


def unseen():
    world = swarm(0)
    for number in range(400):
        world.add_target((number * 3, 300))
    renderer = Renderer(world, target_sprite=None)
    cost = np.median(costs(lambda: world.step(STEP), lambda: renderer.draw(SCREEN)))
    print(f"Renderer, 400 targets with no sprite: {cost:.2f} ms")
    world = ph.World()
    world.fire_many((0, 0), np.linspace(0, math.tau, 1000))
    renderer, away = Renderer(world), Camera((10**5, 0))
    jobs = (lambda: renderer.draw(SCREEN, away)), showing(Effects(world), away)
    cost = np.median(costs(lambda: world.step(STEP), *jobs).sum(axis=0))
    print(f"Renderer and Effects, 1,000 missiles off the screen: {cost:.2f} ms")


def horde():
    example = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "horde.py"))
    game, chance = example["Game"](400), random.Random(1)

    def play():
        while len(game.enemies) < 400:
            game.spawn(chance)
        game.update(STEP, game.autopilot())

    def draw_missiles():
        game.missiles.update()
        game.missiles.draw(SCREEN)

    jobs = lambda: game.world.step(STEP), draw_missiles, showing(game.effects)
    parts = costs(play, *jobs, frames=600, warm_up=600).mean(axis=1)
    step, missiles, effects = parts
    print(
        f"The horde example, 400 enemies: step {step:.2f} ms, MissileGroup {missiles:.2f}, "
        f"Effects {effects:.2f}; {parts.sum() / 1000 / STEP:.0%} of a 60 fps frame"
    )


if __name__ == "__main__":
    for case in (bullets, blast, trails, zoom, unseen, horde):
        if case.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            case()
