"""What drawing costs: `python benchmarks/drawing.py`. Needs no display.

The plain way and the Renderer draw the same picture of a missile at the same places. They take
turns, frame by frame, so that a busy machine slows both alike.
"""

import argparse
import math
import statistics
import time

import numpy as np
import pygame

import physics_homing as ph
from physics_homing.view import Effects, Renderer, Sprite

SIZE = 1280, 720
STEP = 1 / 60
FLOOR = 2.0  # times as fast as the plain way
WARM_UP = 60  # frames, which fill the caches and the trails


def swarm(count):
    """Missiles at every angle, all on the screen, that fly for ever."""
    world, random = ph.World(seed=1, wrap=SIZE), np.random.default_rng(1)
    places, angles = random.uniform((0, 0), SIZE, (count, 2)), random.uniform(0, math.tau, count)
    world.fire_many(places, angles, ph.MissileSpec(lifetime=1000))
    return world


def missile_picture():
    picture = pygame.Surface((32, 32), pygame.SRCALPHA)
    Sprite("missile").draw(picture, (16, 16))
    return picture.subsurface(picture.get_bounding_rect()).copy()


def median_ms(world, frames, jobs, before=lambda: None):
    times = {name: [] for name in jobs}
    for frame in range(-WARM_UP, frames):
        world.step(STEP)
        before()
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            if frame >= 0:
                times[name].append(time.perf_counter() - start)
    return {name: statistics.median(samples) * 1000 for name, samples in times.items()}


def sprites(screen, count, frames):
    world, picture, poses = swarm(count), missile_picture(), []
    same, usual = Renderer(world, missile_sprite=picture, exhaust=False), Renderer(world)

    def read_poses():  # not timed: the plain way gets its numbers for nothing
        state = world.snapshot()
        poses[:] = zip(state.positions.tolist(), state.angles.tolist(), strict=True)

    def plain():
        for position, angle in poses:
            turned = pygame.transform.rotate(picture, -math.degrees(angle))
            screen.blit(turned, turned.get_rect(center=position))

    jobs = {
        "transform.rotate + blit": plain,
        "Renderer": lambda: same.draw(screen),
        "Renderer, with exhaust": lambda: usual.draw(screen),
    }
    return median_ms(world, frames, jobs, read_poses)


def effects(screen, count, frames, trail):
    """One missile in a thousand explodes in each frame, and another takes its place."""
    world = swarm(count)
    shown = Effects(world, trail=trail)

    def explode():
        for missile in list(world.missiles)[: max(count // 1000, 1)]:
            missile.destroy()
            world.fire(missile.position, missile.angle, missile.spec)

    jobs = {"update": lambda: shown.update(STEP), "draw": lambda: shown.draw(screen)}
    return median_ms(world, frames, jobs, explode), shown.particles


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missiles", type=int, default=10_000)
    parser.add_argument("--frames", type=int, default=60)
    options = parser.parse_args()
    screen, count = pygame.Surface(SIZE, 0, 32), options.missiles

    print(f"{count:,} missile sprites on {SIZE[0]} x {SIZE[1]}, median ms a frame")
    costs = sprites(screen, count, options.frames)
    for name, cost in costs.items():
        print(f"  {name:<26}{cost:7.2f}")
    ratio = costs["transform.rotate + blit"] / costs["Renderer"]
    print(f"  Renderer is {ratio:.1f} times as fast (floor: {FLOOR:g})")

    print("Effects, median ms a frame   update   draw  particles")
    for trail in ("ribbon", "smoke"):
        for missiles in (count // 10, count):
            costs, particles = effects(screen, missiles, options.frames, trail)
            label = f"{trail}, {missiles:,} missiles"
            print(f"  {label:<26}{costs['update']:7.2f}{costs['draw']:7.2f}{particles:11,}")


if __name__ == "__main__":
    main()
