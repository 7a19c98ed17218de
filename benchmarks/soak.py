"""An hour of game time and a million missiles, then 1,000 worlds made and closed.

Run: python benchmarks/soak.py [minutes of game time]. Exits 1 if anything grows.
"""

import gc
import os
import sys
import time
from pathlib import Path

import numpy as np
import pymunk

import physics_homing as ph

DT, SHOTS_A_STEP, AREA = 1 / 60, 5, (0, 0, 1600, 1200)


def resident_mb():
    """On Linux; elsewhere only Python's own objects are watched."""
    statm = Path("/proc/self/statm")
    pages = int(statm.read_text().split()[1]) if statm.exists() else 0
    return pages and pages * os.sysconf("SC_PAGESIZE") / 1e6


def objects():
    gc.collect()
    return len(gc.get_objects())


def populate(world):
    world.add_walls(AREA)
    spec = ph.TargetSpec(health=5, motion=ph.Drift(80), respawn=ph.Respawn(0.5, AREA))
    for number in range(8):
        world.add_target((100 + 180 * number, 600), spec)


def shoot(world, rng):
    # A new spec for each salvo, with a new rule: neither may pile up.
    spec = ph.MissileSpec(steering=ph.CrossProduct(rng.uniform(3, 5)), lifetime=3)
    starts = rng.uniform(AREA[:2], AREA[2:], (SHOTS_A_STEP, 2))
    world.fire_many(starts, rng.uniform(0, 7, SHOTS_A_STEP), spec)


def long_battle(minutes):
    world, rng, samples = ph.World(seed=1), np.random.default_rng(1), []
    populate(world)
    print("minute     fired      MB  objects  bodies  ms a step")
    for _ in range(12):
        steps, start, bodies = round(minutes * 300), time.perf_counter(), 0
        for _ in range(steps):
            shoot(world, rng)
            world.step(DT)
            bodies += len(world.space.bodies)
        step_ms = (time.perf_counter() - start) / steps * 1000
        samples.append((resident_mb(), objects(), bodies / steps, step_ms))
        row = world.time / 60, world.fired, *samples[-1]
        print("{:6.1f} {:9,} {:7.1f} {:8,} {:7.0f} {:10.2f}".format(*row), flush=True)
    early, late = np.median(samples[1:4], axis=0), np.median(samples[-3:], axis=0)
    return bool((late <= early * (1.05, 1.05, 1.15, 1.25)).all())


def many_worlds():
    shared, rng, samples = pymunk.Space(), np.random.default_rng(2), []
    for number in range(1100):
        with ph.World(shared if number % 2 else None, seed=number) as world:
            populate(world)
            for _ in range(5):
                shoot(world, rng)
                world.step(DT)
        if number in (99, 1099):
            samples.append((objects(), resident_mb()))
    (objects_before, mb_before), (objects_after, mb_after) = samples
    left = len(shared.bodies) + len(shared.shapes)
    print(
        f"1,000 worlds: {objects_after - objects_before:+} objects, "
        f"{mb_after - mb_before:+.1f} MB, {left} things left in the shared Space"
    )
    return objects_after - objects_before < 200 and mb_after - mb_before < 5 and not left


if __name__ == "__main__":
    flat = [long_battle(float(sys.argv[1]) if len(sys.argv) > 1 else 60), many_worlds()]
    print("flat" if all(flat) else "GROWING")
    sys.exit(0 if all(flat) else 1)
