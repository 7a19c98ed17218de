"""Hit rates against targets that really move, and through mazes: docs/measurements.md.

Run: python benchmarks/moving_targets.py [first_pass circling bouncing mazes search]
"""

import cmath
import dataclasses
import itertools
import math
import random
import sys

import pymunk
from pymunk import Vec2d

import physics_homing as ph
from physics_homing.lab.flights import count_hits
from physics_homing.lab.maze import Maze
from physics_homing.lab.trial import Shot, Trial

DT, APART = 1 / 60, 40_000
KINDS = ("circling", "zigzag", "accelerating", "bouncing", "dodging", "straight")


def outcomes(world, seconds, each_step=lambda: None):
    """The shares of the missiles that hit a target and that crash, and the median time."""
    count, hits = len(world.missiles), []
    world.on(ph.Hit, hits.append)
    while world.missiles and world.time < seconds:
        each_step()
        for event in world.step(DT):
            if isinstance(event, ph.Hit | ph.Expired) and event.missile.data is not None:
                event.missile.data.remove()
    times = [hit.time for hit in hits if hit.target]
    return len(times) / count, (len(hits) - len(times)) / count, times and times[len(times) // 2]


def add_mover(world, kind, place, speed, chance):
    way, tough = Vec2d.from_polar(1, chance.uniform(0, math.tau)), {"health": math.inf}
    if kind == "circling":
        motion = ph.Circling(place + way * chance.uniform(40, 110), speed * chance.choice((-1, 1)))
    elif kind == "zigzag":
        leg = speed * chance.uniform(0.3, 0.9)
        points = [
            place + way * leg * 0.6 * n + way.perpendicular() * leg * 0.8 * (n % 2)
            for n in range(1, 40)
        ]
        motion = ph.Waypoints(points, speed)
    elif kind == "accelerating":  # back and forth
        leader = ph.Marker(place + way * 150)
        target = world.add_target(
            place, ph.TargetSpec(motion=ph.Follow(leader, speed, 300), **tough)
        )
        target.data = place, way * 150, chance.uniform(1, 2.5), leader
        return target
    elif kind == "dodging":
        motion = ph.Flee(speed, chance.uniform(50, 200), chance.uniform(200, 900))
    elif kind == "bouncing":
        floor = world.add_wall(place + Vec2d(-5000, 400), place + Vec2d(5000, 400), 100)
        floor.filter = pymunk.ShapeFilter(categories=2)  # which these missiles pass through
        return world.add_target(
            place, ph.TargetSpec(motion=ph.Bounce(), **tough), velocity=(way.x * speed, 0)
        )
    else:
        motion = None
    return world.add_target(place, ph.TargetSpec(motion=motion, **tough), velocity=way * speed)


def chase(spec, kind, count, speeds=(100, 210), seed=1):
    """Launches at targets 150 to 600 px away, in any direction. Returns the share that hit."""
    chance = random.Random(seed)
    world = ph.World(
        seed=seed, gravity=(0, 300 * (kind == "bouncing")), shape_filter=pymunk.ShapeFilter(mask=1)
    )
    for lane in range(count):
        origin = Vec2d(lane % 32, lane // 32) * APART
        place = origin + Vec2d.from_polar(chance.uniform(150, 600), chance.uniform(0, math.tau))
        target = add_mover(world, kind, place, chance.uniform(*speeds), chance)
        world.fire(origin, 0, spec, target=target, data=target)

    def swing_leaders():
        for target in world.targets if kind == "accelerating" else ():
            place, swing, period, leader = target.data
            leader.position = place + swing * (-1) ** int(world.time / period)

    return outcomes(world, 10, swing_leaders)[0]


def bounce(spec, count, seed=1):
    """A game's own ball, dropped from 100 to 400 px onto a floor, under gravity 500."""
    chance, world = random.Random(seed), ph.World(seed=seed, gravity=(0, 500))
    for lane in range(count):
        origin = Vec2d(lane % 32, lane // 32) * APART
        world.add_wall(origin + Vec2d(-9000, 50), origin + Vec2d(9000, 50), 100)
        body = pymunk.Body(1, 100)
        body.position = origin + Vec2d(
            chance.choice((-1, 1)) * chance.uniform(200, 600),
            -chance.uniform(100, 400),
        )
        body.velocity = chance.uniform(-150, 150), 0
        shape = pymunk.Circle(body, 16)
        shape.elasticity = 0.95
        world.space.add(body, shape)
        target = world.track(body, ph.TargetSpec(health=math.inf))
        start = origin - (0, chance.uniform(150, 400))
        world.fire(start, chance.uniform(0, math.tau), spec, target=target, data=target)
    return outcomes(world, 10)


def through_mazes(spec, count, moving, seed=1):
    results = []
    for number in range(count):
        chance, world = random.Random(f"{seed} {number}"), ph.World(seed=seed)
        maze = Maze(6, 200, chance)
        for start, end in maze.walls:
            world.add_wall((start.real, start.imag), (end.real, end.imag), 10)
        start, goal = chance.sample(sorted(maze.links), 2)
        route = [(place.real, place.imag) for place in maze.wander(goal, 40, chance)]
        motion = ph.Waypoints(route, 100, loop=False) if moving else None
        target = world.add_target(route[0], ph.TargetSpec(motion=motion))
        here = maze.centre(start)
        world.fire((here.real, here.imag), chance.uniform(0, math.tau), spec, target=target)
        results.append(outcomes(world, spec.lifetime + 1)[:2])
    return [sum(column) / count for column in zip(*results, strict=True)]


def first_pass(count=1000):
    chance = random.Random(1)
    shots = [
        Shot(
            "crossing",
            cmath.rect(chance.uniform(250, 600), chance.uniform(-0.8, 0.8)),
            cmath.rect(chance.uniform(30, 180), chance.uniform(0, math.tau)),
        )
        for _ in range(count)
    ]
    specs = {"no assist": ph.MissileSpec(assist=False)} | {
        f"{rule}, {drive}": ph.MissileSpec(steering=rule, drive=drive)
        for rule in (ph.CrossProduct(), ph.FixedTurn(4), ph.EasedTurn(), ph.Seek(1200), ph.Face())
        for drive in ("physics", "kinematic", "thrust")
    }
    for name, spec in specs.items():
        hits = [count_hits(spec, shots, Trial(target_radius=radius))[1] for radius in (16, 8)]
        print(f"{name}: {hits[0] / count:.1%} and {hits[1] / count:.1%}", flush=True)


def circling():
    for kind, assist in itertools.product(("circling", "straight"), (True, False)):
        print(f"{kind}, assist={assist}: {chase(ph.MissileSpec(assist=assist), kind, 1000):.1%}")


def bouncing():
    for drive, (predict, avoid) in itertools.product(
        ("physics", "thrust"), (("straight", 0), ("straight", 160), ("curved", 0), ("curved", 160))
    ):
        spec = ph.MissileSpec(lead=1, predict=predict, avoid_walls=avoid, drive=drive)
        print(
            "{}, {}, avoid_walls={}: hit {:.1%}, crashed {:.1%}, median {:.2f} s".format(
                drive, predict, avoid, *bounce(spec, 500)
            )
        )


def mazes():
    base = ph.MissileSpec(steering=ph.CrossProduct(9), lifetime=40)
    for changes, moving in itertools.product(
        ({"avoid_walls": 100}, {"navigate": True}), (False, True)
    ):
        hit, crashed = through_mazes(
            dataclasses.replace(base, **changes), 100 if "navigate" in changes else 30, moving
        )
        print(f"maze, {changes}, moving={moving}: hit {hit:.1%}, crashed {crashed:.1%}")


def settings():
    for speed, rate in ((200, 2), (300, 4), (300, 8), (600, 3), (600, 9)):
        rules = ph.CrossProduct(rate), ph.FixedTurn(rate), ph.EasedTurn(rate), ph.Seek(speed * rate)
        for rule, drive in itertools.product(rules, ("physics", "thrust")):
            yield ph.MissileSpec(speed=speed, steering=rule, drive=drive)


def search(count=100):
    """Every case in which the assist is worse than no assist by two standard errors or more."""
    cases = worse = 0
    for spec, kind in itertools.product(settings(), KINDS[:5]):
        speeds = spec.speed / 3, spec.speed * 0.7
        helped, plain = (
            chase(dataclasses.replace(spec, assist=on), kind, count, speeds) for on in (True, False)
        )
        mean, cases = (helped + plain) / 2, cases + 1
        if plain - helped > 2 * math.sqrt(2 * mean * (1 - mean) / count):
            worse += 1
            print(
                f"{kind}, {spec.speed:g} px/s, {spec.steering}, {spec.drive}: "
                f"{helped:.0%} against {plain:.0%}",
                flush=True,
            )
    print(f"The assist is worse in {worse} of {cases} cases.")


if __name__ == "__main__":
    for case in (first_pass, circling, bouncing, mazes, search):
        if case.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            case()
