"""What each feature costs, and how that grows with ten times as much: docs/measurements.md.

Run: python benchmarks/features.py [names].
"""

import math
import sys
from types import SimpleNamespace

import numpy as np
import pymunk
from speed import DT, SIDE, TOUGH, timed

import physics_homing as ph


def field(targets=16, missiles=100, spec=None, target_spec=TOUGH, tiles=0):
    world, rng = ph.World(seed=1), np.random.default_rng(1)
    for x, y in rng.integers(0, SIDE // 24, (tiles, 2)) * 24:
        world.space.add(
            pymunk.Poly.create_box_bb(world.space.static_body, pymunk.BB(x, y, x + 24, y + 24))
        )
    for place in rng.uniform(0, SIDE, (targets, 2)):
        world.add_target(place, target_spec)
    places, angles = rng.uniform(0, SIDE, (missiles, 2)), rng.uniform(0, math.tau, missiles)
    world.fire_many(places, angles, spec or ph.MissileSpec())
    return world, rng


def stepping(world, before=lambda: None):
    return lambda: (before(), world.step(DT))


def launchers(count, missile=None, tiles=0):
    world, rng = field(missiles=0, tiles=tiles)
    spec = ph.LauncherSpec(missile=missile or ph.MissileSpec())
    for place in rng.uniform(0, SIDE, (count, 2)):
        world.add_launcher(place, spec)
    return stepping(world)


def walled_off(count):
    """Each turret stands in a closed box, so every target is hidden from it."""
    world, rng = field(count, missiles=0)
    for x, y in rng.uniform(0, SIDE, (count, 2)):
        world.add_walls((x - 8, y - 8, x + 8, y + 8), 2)
        world.add_launcher((x, y), ph.LauncherSpec(automatic=True))
    return stepping(world)


def triggers(count):
    world, rng = field(missiles=0)
    spec = ph.LauncherSpec(missile=ph.MissileSpec(lifetime=0.1), cooldown=0)
    guns = [world.add_launcher(place, spec) for place in rng.uniform(0, SIDE, (count, 2))]
    return stepping(world, lambda: [gun.fire() for gun in guns])


def flares(count):
    world, rng = field()
    for place in rng.uniform(0, SIDE, (count, 2)):
        world.add_flare(place, ph.FlareSpec(lifetime=99))
    return stepping(world)


def movers(motion):
    return lambda count: stepping(
        field(count, target_spec=ph.TargetSpec(health=math.inf, motion=motion))[0]
    )


def salvo_with_health(count):
    world, rng = field(missiles=0)
    world.fire_many((0, 0), rng.uniform(-0.3, 0.3, count), ph.MissileSpec(health=1, team="ours"))
    return stepping(world)


def flying(targets=200, tiles=0, **changes):
    return lambda count: stepping(field(targets, count, ph.MissileSpec(**changes), tiles=tiles)[0])


def spreading(count):
    """Every step is a first step, in which all of them search."""
    spec = ph.MissileSpec(targeting="spread", seeker=ph.Seeker(range=500))
    worlds = iter([field(1000, count, spec)[0] for _ in range(4)])
    return lambda: next(worlds).step(DT)


def sprites(count):
    """They walk, and no missile flies."""
    places = np.random.default_rng(1).integers(0, 60 * count**0.5, (count, 2)).tolist()
    world, things = ph.World(), [SimpleNamespace(rect=[x, y, 20, 20]) for x, y in places]
    for thing in things:
        world.track(thing)

    def walk():
        for thing in things:
            thing.rect[1] += 1

    return stepping(world, walk)


def pierces(count):
    world = ph.World()
    for number in range(count):
        world.add_target((20 + 10 * number, 0), ph.TargetSpec(radius=4, health=math.inf))
    spec = ph.MissileSpec(speed=1e6, pierce=count - 1, targeting="none")
    return stepping(world, lambda: world.fire((0, 0), 0, spec))


def in_a_hash(count):
    world, _ = field(16, count, ph.MissileSpec(speed=1200, targeting="none"), tiles=10)
    world.space.use_spatial_hash(10, 10_000)
    return stepping(world)


def wide_fuse(count):
    """A salvo goes off in every step. The targets are ten times as many too."""
    world, rng = field(count * 5 // 9, 0)
    angles, spec = rng.uniform(0, math.tau, count), ph.MissileSpec(fuse=1800)
    return stepping(world, lambda: world.fire_many((SIDE / 2, SIDE / 2), angles, spec))


def turned_away(arc=None, cone=math.pi):
    """The targets are ten times as many too, and all are behind the turrets."""

    def make(count):
        world, rng = field(count, 0)
        missile = ph.MissileSpec(seeker=ph.Seeker(cone=cone))
        spec = ph.LauncherSpec(missile=missile, arc=arc, turn_rate=0, automatic=True)
        for y in rng.uniform(0, SIDE, count):
            world.add_launcher((SIDE + 60, y), spec)
        return stepping(world)

    return make


def next_phase(count):
    """Every step is one in which all of them change phase."""
    spec = ph.MissileSpec(targeting="none", then=ph.Then(ph.MissileSpec(targeting="none"), after=0))
    worlds = iter([field(0, count, spec)[0] for _ in range(4)])
    return lambda: next(worlds).step(DT)


SIGHT = ph.Seeker(line_of_sight=True)
CASES = {  # name: the maker, the larger count, and the steps to time
    "cruising missiles": (flying(16, targeting="none"), 10_000, 20),
    "still targets": (movers(None), 5000, 20),
    "walking sprites": (sprites, 5000, 20),
    "pierces by one missile in a step": (pierces, 1000, 10),
    "missiles at 1,200 px/s in a spatial hash of 10 px": (in_a_hash, 300, 20),
    "missiles with a fuse of 1,800 px, fired and spent": (wide_fuse, 9000, 3),
    "idle launchers": (launchers, 1000, 20),
    "turrets with an arc, and as many targets behind them": (turned_away(arc=1), 1000, 10),
    "turrets with a cone, and as many targets behind them": (turned_away(cone=1), 1000, 10),
    "automatic turrets, and as many targets, all behind walls": (walled_off, 1000, 10),
    "missiles that take their next phase in one step": (next_phase, 50_000, 3),
    "launcher.fire() calls": (triggers, 100, 20),
    "flares": (flares, 1000, 20),
    "Flee targets": (movers(ph.Flee()), 1000, 20),
    "Waypoints targets": (movers(ph.Waypoints([(0, 0), (SIDE, SIDE)])), 1000, 20),
    "missiles with health, from one point": (salvo_with_health, 1000, 10),
    "turrets with line of sight, 5,000 tiles": (
        lambda n: launchers(n, ph.MissileSpec(seeker=SIGHT), 5000),
        10,
        5,
    ),
    "missiles with line of sight, 5,000 tiles": (flying(16, 5000, seeker=SIGHT), 100, 3),
    "missiles that spread with a range": (spreading, 10_000, 3),
    "missiles with a cone, not sticky": (
        flying(1000, seeker=ph.Seeker(cone=1, sticky=False)),
        10_000,
        10,
    ),
    "missiles that find nothing in range": (flying(seeker=ph.Seeker(range=5)), 10_000, 10),
    "missiles with avoid_walls, 1,000 tiles": (flying(16, 1000, avoid_walls=120), 100, 10),
}

if __name__ == "__main__":
    for name, (make, count, steps) in CASES.items():
        if len(sys.argv) == 1 or any(word in name for word in sys.argv[1:]):
            few, many = (np.median(timed(make(n), steps + 1)[1:]) for n in (count // 10, count))
            print(f"{count:,} {name}: {many:.1f} ms, {many / few:.1f}x a tenth as many", flush=True)
