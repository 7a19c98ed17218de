"""Step times against the plain loop, taken in turn in one process: docs/measurements.md.

Run: python benchmarks/speed.py [cruise battle swarm few crowd scale sleeping memory]
"""

import gc
import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pymunk
from baseline import Loop

import physics_homing as ph

DT, COUNT, SIDE = 1 / 60, 10_000, 4000
TOUGH = ph.TargetSpec(health=math.inf)
RING = np.arange(16) * math.tau / 16
OUT_OF_REACH = SIDE / 2 + 20_000 * np.c_[np.cos(RING), np.sin(RING)]


class Ours:
    """The library with the default spec, behind the loop's three methods."""

    def __init__(self, space=None, spec=None):
        self.world, self.spec = ph.World(space, seed=1), spec or ph.MissileSpec()

    def add_target(self, position):
        self.world.add_target(position, TOUGH)

    def fire(self, position, angle):
        self.world.fire(position, angle, self.spec)

    def step(self, dt):
        before = len(self.world.missiles)
        self.world.step(dt)
        return before - len(self.world.missiles)


def scatter(game, count, rng):
    if not count:
        return
    for x, y, angle in rng.uniform(0, (SIDE, SIDE, math.tau), (count, 3)).tolist():
        game.fire((x, y), angle)


def prepared(game, targets, count=COUNT):
    for position in targets:
        game.add_target(position)
    scatter(game, count, np.random.default_rng(1))
    game.step(DT)
    return game


def timed(action, steps):
    """The milliseconds that each of `steps` calls took."""
    times = []
    for _ in range(steps):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return np.array(times) * 1000


def in_turn(ours, loop, rounds):
    """Half a second of each, alternately, so that a busy spell on the machine slows both."""
    gc.collect()
    return np.concatenate([(timed(ours, 30), timed(loop, 30)) for _ in range(rounds)], axis=1)


def stepped(game, steps):
    gc.collect()
    return timed(lambda: game.step(DT), steps)


def report(name, ours, loop):
    print(
        f"{name}: {loop.mean() / ours.mean():.2f}x the loop's speed (ours {ours.mean():.3f} ms, "
        f"p99 {np.percentile(ours, 99):.2f}, worst {ours.max():.2f}; loop {loop.mean():.3f} ms)"
    )


def loop_cruise():
    return stepped(prepared(Loop(), OUT_OF_REACH), 60)


def cruise():
    loop = loop_cruise()
    game = prepared(Ours(), OUT_OF_REACH)
    ours = stepped(game, 300)
    report("cruise", ours, loop)
    bare = timed(lambda: game.world.space.step(DT), 300).mean()
    print(f"  {ours.mean() / bare:.1f}x pymunk's own step over the same bodies ({bare:.3f} ms)")


def battle():
    def fight(game):
        rng = np.random.default_rng(2)
        prepared(game, rng.uniform(0, SIDE, (16, 2)))
        return lambda: scatter(game, game.step(DT), rng)

    report("battle", *in_turn(fight(Ours()), fight(Loop()), rounds=10))


def swarm():
    """Launched from a ring, so that the whole swarm closes in before any of it hits."""
    loop, game, rng = loop_cruise(), Ours(), np.random.default_rng(1)
    for position in ((-40, -40), (40, -40), (-40, 40), (40, 40)):
        game.add_target(position)
    bearing, distance = rng.uniform(0, math.tau, COUNT), rng.uniform(1000, 1100, COUNT)
    starts = distance[:, None] * np.c_[np.cos(bearing), np.sin(bearing)]
    game.world.fire_many(starts, bearing + math.pi + rng.uniform(-1, 1, COUNT))
    game.step(DT)
    gc.collect()
    times = []
    while len(game.world.missiles) == COUNT:
        times.extend(timed(lambda: game.step(DT), 1))
    report("swarm", np.array(times), loop)


def few():
    def space_with(count):
        space, rng = pymunk.Space(), np.random.default_rng(3)
        for x, y, vx, vy in rng.uniform((0, 0, -20, -20), (SIDE, SIDE, 20, 20), (count, 4)):
            body = pymunk.Body(1, 100)
            body.position, body.velocity = (x, y), (vx, vy)
            space.add(body, pymunk.Circle(body, 8))
        return space

    def play(game):
        rng = np.random.default_rng(2)
        prepared(game, OUT_OF_REACH[::4], 10)
        return lambda: scatter(game, game.step(DT), rng)

    for name, bodies in (("10 missiles alone", 0), ("10 missiles among 2,000 bodies", 2000)):
        games = [(play(Ours(space_with(bodies))), play(Loop(space_with(bodies)))) for _ in range(5)]
        report(name, *np.concatenate([in_turn(*pair, rounds=10) for pair in games], axis=1))


def crowd():
    loop, rng = loop_cruise().mean(), np.random.default_rng(4)

    def show(name, times):
        print(
            f"{name}: worst step {times.max() / loop:.2f} of the loop's cruise step "
            f"({times.max():.1f} ms; p99 {np.percentile(times, 99):.1f}, mean {times.mean():.1f})"
        )

    def armed(targets, walls, spec):
        world = ph.World(seed=1)
        for position in targets:
            world.add_target(position, spec)
        for start in rng.uniform(0, SIDE, (walls, 2)):
            world.add_wall(start, start + rng.uniform(-150, 150, 2))
        world.fire_many(rng.uniform(0, SIDE, (COUNT, 2)), rng.uniform(0, math.tau, COUNT))
        gc.collect()
        return world

    def fight(name, spec):
        world = armed(rng.uniform(0, SIDE, (1000, 2)), 200, spec)
        times = timed(lambda: world.step(DT), 180)
        show(f"1,000 {name} targets and 200 walls, first step", times[:1])
        show("  later steps", times[1:])

    fight("indestructible", TOUGH)
    fight("one-hit, respawning", ph.TargetSpec(respawn=ph.Respawn(1, (0, 0, SIDE, SIDE))))
    world = armed([(-9000, 2000), *(OUT_OF_REACH * 2)], 0, TOUGH)
    world.step(DT)
    gc.collect()
    world.targets[0].destroy()
    show("a whole swarm loses its target", timed(lambda: world.step(DT), 30))


def scale():
    means = {
        n: stepped(prepared(Ours(), OUT_OF_REACH, n), 120).mean() for n in (1000, COUNT, 100_000)
    }
    print(
        "scale:", ", ".join(f"{n:,}: {t:.2f} ms ({t / means[1000]:.1f}x)" for n, t in means.items())
    )


def sleeping():
    loop, space = loop_cruise(), pymunk.Space()
    space.sleep_time_threshold = 0.5
    report("cruise with sleeping on", stepped(prepared(Ours(space), OUT_OF_REACH), 60), loop)


def grown_by(count):
    import resource

    prepared(Ours(), OUT_OF_REACH, 100)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    prepared(Ours(), OUT_OF_REACH, count)
    unit = 1 if sys.platform == "darwin" else 1024
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * unit


def memory():
    """The peak resident size of a fresh process, which counts pymunk's C structs too."""
    if sys.platform == "win32":
        return print("memory: not measured, since Windows has no `resource` module")
    with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
        print(f"memory: {fresh.submit(grown_by, 100_000).result() / 100_000:.0f} bytes a missile")


if __name__ == "__main__":
    cases = [cruise, battle, swarm, few, crowd, scale, sleeping, memory]
    for case in cases:
        if case.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            case()
