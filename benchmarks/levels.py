"""Real levels against the plain loop, in turn in one process: docs/measurements.md.

Run: python benchmarks/levels.py [big busy sight towers tiles colliders dogfight routes saves]
"""

import itertools
import math
import random
import sys
from functools import partial

import numpy as np
import pymunk
from baseline import Loop
from level_loops import BULLET, DT, ENEMY, RANGE, TILE, LevelLoop, TowerLoop
from speed import OUT_OF_REACH, TOUGH, Ours, in_turn, prepared, report, timed

import physics_homing as ph

SIZE, LANE = 24, 168  # px: a tile, and from one row of tiles to the next


class OurLevel:
    def __init__(self, space, sight=False, **changes):
        self.world = ph.World(space, seed=1)
        self.spec = ph.MissileSpec(seeker=ph.Seeker(range=RANGE, line_of_sight=sight), **changes)
        self.target = None

    def track(self, body):
        self.world.track(body, TOUGH)

    def fire(self, position, angle):
        self.world.fire(position, angle, self.spec, target=self.target)

    def step(self):
        before = len(self.world.missiles)
        self.world.step(DT)
        return before - len(self.world.missiles)


def level(make, tiles, enemies, missiles, columns=200, lanes=None, gaps=False):
    """Rows of boxes on one body, with enemies that drift along the first `lanes` lanes.

    Returns a function that plays one frame, and the game.
    """
    space, chance, rows = pymunk.Space(), random.Random(1), tiles // columns
    boxes = []
    for row, column in np.ndindex(rows, columns):
        x, y = (column + gaps * 5 * (column // 25)) * SIZE, row * LANE
        boxes.append(
            pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(x, y, x + SIZE, y + SIZE))
        )
        boxes[-1].filter = pymunk.ShapeFilter(categories=TILE)
    chance.shuffle(boxes)  # pymunk's tree is slow when shapes are added in order
    space.add(*boxes)
    game = make(space)

    def somewhere():
        y = chance.randrange(lanes or rows - 1) * LANE + chance.uniform(SIZE + 20, LANE - 20)
        return chance.uniform(0, columns * SIZE), y

    def add_ball(radius, category, velocity):
        body = pymunk.Body(1, 100)
        body.position, body.velocity = somewhere(), velocity
        shape = pymunk.Circle(body, radius)
        shape.filter = pymunk.ShapeFilter(categories=category)
        space.add(body, shape)
        return body

    for _ in range(enemies):
        game.track(add_ball(12, ENEMY, (chance.uniform(-40, 40), 0)))
    bullets, waiting = [add_ball(2, BULLET, (400, 0))], missiles

    def frame():
        nonlocal waiting
        for _ in range(waiting):
            game.fire(somewhere(), chance.choice((0, math.pi)) + chance.uniform(-0.3, 0.3))
        bullets.append(add_ball(2, BULLET, (400, 0)))
        old = bullets.pop(0)
        space.remove(old, *old.shapes)
        waiting = game.step()

    return frame, game


def warm(frame):
    timed(frame, 60)
    return frame


def against_the_loop(name, *counts, sight=False):
    frames = (
        level(lambda s, kind=kind: kind(s, sight), *counts)[0] for kind in (OurLevel, LevelLoop)
    )
    report(name, *in_turn(*map(warm, frames), rounds=10))


def big():
    against_the_loop("15,000 tiles, 30 enemies, 20 missiles", 15_000, 30, 20)


def busy():
    against_the_loop("4,000 tiles, 150 enemies, 300 missiles", 4000, 150, 300)


def sight():
    against_the_loop("the same with line of sight", 4000, 150, 300, sight=True)


def towers():
    path = [(x, 100 + 200 * n) for n in range(6) for x in ((50, 1950), (1950, 50))[n % 2]]
    starts = [(50 - 25 * n, 100) for n in range(200)]
    places = [(150 + 190 * (n % 10), 200 + 200 * (n // 10)) for n in range(50)]
    loop = TowerLoop(starts, path, places, speed=250, health=40, cooldown=0.5, reach=300, blast=40)
    world = ph.World(seed=1)
    creep = ph.TargetSpec(
        radius=10, health=40, motion=ph.Waypoints(path, 250), respawn=ph.Respawn(1)
    )
    for start in starts:
        world.add_target(start, creep)
    missile = ph.MissileSpec(seeker=ph.Seeker(range=300), blast=ph.Blast(40, 1))
    for place in places:
        world.add_launcher(place, ph.LauncherSpec(missile=missile, automatic=True, cooldown=0.5))
    frames = (lambda: world.step(DT)), loop.step
    for frame in frames:
        timed(frame, 1800)  # until the creeps have spread along the path
    report("tower defence", *in_turn(*frames, rounds=10))
    print(f"  missiles in flight: ours {len(world.missiles)}, the loop's {len(loop.locks)}")


def tiles():
    small, large = (level(OurLevel, count, 30, 20, lanes=24)[0] for count in (5000, 50_000))
    first = timed(large, 1)[0]
    few, many = in_turn(warm(small), warm(large), rounds=10)
    print(f"50,000 tiles: {many.mean() / few.mean():.2f}x the step at 5,000; first {first:.1f} ms")


def colliders():
    """A swarm in a game's own Space."""
    for count, collider in itertools.product((500, 5000), ("always", "on_hit")):
        games = Ours(pymunk.Space(), ph.MissileSpec(collider=collider)), Loop()
        frames = (partial(prepared(game, OUT_OF_REACH, count).step, DT) for game in games)
        report(f"{count} missiles with collider={collider!r}", *in_turn(*frames, rounds=4))


def dogfight():
    scene = ph.scenes.Scene(ph.scenes.load_scene("dogfight"), seed=7)
    print(f"dogfight: {timed(scene.step, 1800).mean():.2f} ms a step")


def routes():
    def make(navigate):
        frame, game = level(lambda s: OurLevel(s, navigate=navigate), 4000, 150, 300, gaps=True)
        game.target = game.world.targets[0]
        return frame

    frames = make(True), make(False)
    first = timed(frames[0], 1)[0]
    routed, plain = in_turn(*frames, rounds=10)
    print(
        f"300 missiles that navigate: {routed.mean() / plain.mean():.2f}x the step without "
        f"({plain.mean():.2f} ms); worst {routed.max() / plain.mean():.1f}x, against "
        f"{plain[1:].max() / plain.mean():.1f}x without; firing and the first step {first:.0f} ms"
    )


def saves():
    for count in (200, 10_000):
        world = prepared(Ours(), OUT_OF_REACH, count).world
        costs = []
        for _ in range(30):
            start = [None]
            save = timed(lambda w=world, s=start: s.__setitem__(0, w.save()), 1)
            step = timed(lambda w=world: w.step(DT), 8)
            costs.append(
                (step.mean(), save[0], timed(lambda w=world, s=start: w.restore(s[0]), 1)[0])
            )
        step, save, restore = np.median(costs, axis=0)
        saved = world.save()
        digest, write = timed(lambda s=saved: s.digest, 1)[0], timed(saved.to_bytes, 1)[0]
        data = saved.to_bytes()
        read = timed(lambda d=data: ph.World.from_bytes(d), 1)[0]
        print(
            f"{count:,} missiles: step {step:.2f} ms; save {save / step:.1f} steps, restore "
            f"{restore / step:.1f}; digest {digest:.1f} ms; to_bytes {write:.0f} ms, "
            f"{len(data) / 1000:.0f} kB; from_bytes {read:.0f} ms"
        )


if __name__ == "__main__":
    for case in (big, busy, sight, towers, tiles, colliders, dogfight, routes, saves):
        if case.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            case()
