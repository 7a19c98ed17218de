"""Routes through generated dungeons: how often they arrive, and what they cost.

Run: python benchmarks/routes.py [arrivals braking spikes]
"""

import dataclasses
import gc
import itertools
import random
import sys

import numpy as np
from dungeons import cave, dungeon, fly, open_place, roomiest_heading, world_of
from speed import timed

import physics_homing as ph

ROUTED = ph.MissileSpec(navigate=True, lifetime=60)
BRAKING = dataclasses.replace(ROUTED, min_speed=15)
WEAPONS = {
    "speed=150, CrossProduct(50)": dataclasses.replace(
        ROUTED, speed=150, steering=ph.CrossProduct(50)
    ),
    "min_speed=15": BRAKING,
    "min_speed=15, kinematic": dataclasses.replace(BRAKING, drive="kinematic"),
    "min_speed=15, thrust": dataclasses.replace(BRAKING, drive="thrust"),
    "CrossProduct(20)": dataclasses.replace(ROUTED, steering=ph.CrossProduct(20)),
    "the default turn": ROUTED,
}


def arrivals(levels=5, flights=60):
    for name, spec in WEAPONS.items():
        hits = 0
        for seed in range(levels):
            boxes, chance = dungeon(seed), random.Random(seed)
            world = world_of(boxes)
            for _ in range(flights):
                hits += fly(world, *(open_place(world, boxes, chance) for _ in "ab"), spec)[0]
        print(f"{name}: {hits / levels / flights:.1%}", flush=True)


def braking(levels=5, flights=60):
    """The time of the flights that arrive, over that of their routes at full speed."""
    for make in (cave, dungeon):
        arrived = flown = least = 0
        for seed in range(levels):
            boxes, chance, count = make(seed), random.Random(seed), 0
            world = world_of(boxes)
            while count < flights:
                ends = [open_place(world, boxes, chance) for _ in "ab"]
                route = world.route(*ends, BRAKING) or []
                if (way := sum(a.get_distance(b) for a, b in itertools.pairwise(route))) > 150:
                    has_hit, path = fly(world, *ends, BRAKING)
                    count, arrived = count + 1, arrived + has_hit
                    flown, least = flown + has_hit * len(path) / 60, least + has_hit * way / 300
        print(f"{make.__name__}: {arrived / levels / flights:.1%} arrive, in {flown / least:.2f}x")


def spike(name, size, goals, sizes=1, breaks=False):
    """The level has been stepped once. The first step after that includes the firing."""
    worst, medians = [], []
    for seed in range(5):
        boxes, chance = dungeon(seed, *size), random.Random(seed)
        world = world_of(boxes)
        world.step(1 / 60)
        shots, walls = [], world.walls
        for number in range(goals):
            start, goal = (open_place(world, boxes, chance) for _ in "ab")
            spec = dataclasses.replace(BRAKING, radius=3 - number % sizes / 10)
            shots.append((start, roomiest_heading(world, start), spec, goal))

        def frame(world=world, shots=shots, walls=walls):
            while shots:
                *shot, goal = shots.pop()
                world.fire(*shot, target=goal)
            if breaks and round(world.time * 60) == 100:
                world.space.remove(walls[0])
            world.step(1 / 60)

        gc.collect()  # the earlier worlds
        steps = timed(frame, 180)
        worst.append(steps[99:].max() if breaks else steps.max())
        medians.append(np.median(steps))
    print(
        f"{name}, {len(boxes):,} tiles: worst step {np.median(worst):.1f} ms, "
        f"{np.median(np.divide(worst, medians)):.0f}x the median of {np.median(medians):.2f} ms"
    )


def spikes():
    spike("20 goals", (64, 48), 20)
    spike("20 goals, and a tile breaks", (64, 48), 20, breaks=True)
    spike("70 goals", (88, 66), 70)
    spike("70 goals, 9 sizes", (88, 66), 70, 9)
    spike("the first shot", (192, 144), 1)


if __name__ == "__main__":
    for case in (arrivals, braking, spikes):
        if case.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            case()
