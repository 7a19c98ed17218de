"""A world that uses nearly every feature at once, for the tests of saving."""

import dataclasses
import math

import pymunk
from flying import DT

import physics_homing as ph


def wobble(pursuit):
    memory = pursuit.memory + pursuit.dt
    return 4 * pursuit.error.clip(-1, 1) + memory[:, 0] % 0.3, pursuit.top_speed, memory


def weakest(missile, target):
    return -target.health - target.serial / 100


def names_for(marker):
    return {"wobble": wobble, "weakest": weakest, "cursor": marker}


def busy_world(seed=1, wrap=None):
    """Returns the world, and the names that its bytes need."""
    world = ph.World(seed=seed, gravity=(0, 400), wrap=wrap)
    world.add_walls((0, 0, 900, 600))
    world.add_wall((400, 420), (520, 380), 10)
    world.add_box((200, 250, 240, 290))
    cursor = ph.Marker((700, 300))
    again = ph.Respawn(0.3, (60, 60, 840, 200))
    motions = [
        ph.Bounce(),
        ph.Bounce(),
        ph.Drift(180),
        ph.Flee(),
        ph.Follow(cursor),
        ph.Circling((450, 200)),
        ph.Waypoints([(100, 100), (160, 100), (160, 160)], 200),
    ]
    for number, motion in enumerate(motions):
        spec = ph.TargetSpec(motion=motion, health=3, team="red", respawn=again)
        target = world.add_target((90 + 110 * number, 480), spec, velocity=(70, 150))
        target.data = {"number": number, "tags": ["a", None, 1.5]}
    base = ph.MissileSpec(team="blue", lifetime=2, launch=ph.Launch(spread=0.3))
    weapons = [
        {"weave": ph.Weave(), "blast": ph.Blast(70, 1, 60), "lead": 1},
        {"drive": "thrust", "collider": "always", "knockback": 40, "fuel": 1.2},
        {"steering": wobble, "targeting": weakest, "pierce": 2, "drive": "kinematic"},
        {"steering": ph.Seek(900, accumulate=True), "bounces": 2, "targeting": "spread"},
        {"health": 1, "split": ph.Split(base, 2, after=0.5), "avoid_walls": 80},
        {
            "seeker": ph.Seeker(range=500, line_of_sight=True, sticky=False, on_lost="detonate"),
            "blast": ph.Blast(50, occluded=True),
            "fuse": 8,
        },
    ]
    for number, changes in enumerate(weapons):
        missile = dataclasses.replace(base, **changes)
        spec = ph.LauncherSpec(
            missile=missile, automatic=True, cooldown=0.45, salvo=3, fan=1, interval=0.1, ammo=500
        )
        world.add_launcher((100 + 140 * number, 320), spec).data = f"gun {number}"
    guard = ph.MissileSpec(team="red", seeker=ph.Seeker(prey="missiles"), lifetime=1)
    world.add_launcher((0, 0), ph.LauncherSpec(missile=guard, automatic=True), mount=target)
    return world, names_for(cursor)


def play(world, steps):
    """Steps with scripted input. Returns every event and pose, exactly."""
    log = []
    for _ in range(steps):
        tick = round(world.time / DT)
        if tick % 23 == 0:
            world.add_flare((450, 300), ph.FlareSpec(team="red", lifetime=0.6), velocity=(40, 9))
        if tick % 31 == 30 and world.missiles:
            world.missiles[0].destroy()
        if tick % 17 == 0 and world.targets:
            world.fire((450, 550), -math.pi / 2, target=world.targets[0], data=tick)
        log += [described(event) for event in world.step(DT)]
        log.append([(m.serial, m.position, m.angle, m.velocity) for m in world.missiles])
        log.append([(t.serial, t.position, t.velocity, t.health) for t in world.targets])
    return log


def described(event):
    values = [getattr(event, field.name) for field in dataclasses.fields(event)]
    kept = [value for value in values if not isinstance(value, pymunk.Shape | pymunk.Body)]
    return type(event).__name__, *(getattr(value, "serial", value) for value in kept)
