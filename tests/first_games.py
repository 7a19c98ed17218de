"""Seeded games of bodies. The stored saves of earlier releases are of these, so keep them.

`random_games` adds every other feature to them.
"""

import dataclasses
import math
import random

import pymunk

import physics_homing as ph

DT, STEPS, SIZE = 1 / 60, 150, (900, 600)
PLATFORM, ZONE = 2, 3
STATIC, KINEMATIC, DYNAMIC = pymunk.Body.STATIC, pymunk.Body.KINEMATIC, pymunk.Body.DYNAMIC


def wobble(pursuit):
    memory = pursuit.memory + pursuit.dt
    return 4 * pursuit.error.clip(-1, 1) + memory[:, 0] / 9, pursuit.top_speed, memory


def snap(one):
    return max(-5, min(5, one.error / one.dt))


def weakest(missile, target):
    return None if target.serial % 5 == 4 else -min(target.health, 99) - target.serial / 100


class Sprite:
    def __init__(self, rect):
        self.rect, self.living = rect, True

    def alive(self):
        return self.living


def some(chance, share, **options):
    """Each option with the probability `share`, as a random one of its values."""
    return {k: chance.choice(values) for k, values in options.items() if chance.random() < share}


def weapon(chance, may_split=True):
    rules = [
        ph.CrossProduct(chance.uniform(2, 9)),
        ph.FixedTurn(4),
        ph.EasedTurn(5),
        ph.Seek(1500),
        ph.Seek(200, accumulate=True),
        ph.Face(),
        wobble,
        ph.per_missile(snap),
    ]
    seeker = some(
        chance,
        0.25,
        range=[250, 500],
        cone=[0.8, 2],
        line_of_sight=[True],
        sticky=[False],
        on_lost=["straight", "last_place", "detonate"],
        prey=["missiles", "all", "all"],
        min_range=[60],
        keep_cone=[1.5],
        grace=[0.3],
    )
    launch = some(chance, 0.2, speed=[0, 90, 700], delay=[0.2], spread=[0.4], inherit=[0.5, 1])
    changes = some(
        chance,
        0.4,
        steering=rules,
        drive=["kinematic", "thrust"],
        speed=[200, 500, 1500],
        team=["red", "blue", 7],
        collider=["always"],
    ) | some(
        chance,
        0.15,
        assist=[False],
        lead=[0.5, 1],
        predict=["curved"],
        targeting=["spread", "spread", "none", weakest],
        radius=[1.5, 6],
        damage=[0, 0.4, 3],
        blast=[ph.Blast(70, 1, 60), ph.Blast(90, 2, -40, True, "none")],
        friendly_fire=[True],
        fuse=[8, 25],
        fuel=[0.5],
        health=[1, 2],
        avoid_walls=[90],
        weave=[ph.Weave()],
        thrust=[ph.Thrust(acceleration=900, mass=2, follow_arc=True)],
        shape_filter=[pymunk.ShapeFilter(categories=2)],
        pierce=[1, 3],
        bounces=[1, 4],
        knockback=[50],
        arming=[0.2],
    )
    changes |= some(chance, 0.05, navigate=[True])
    if may_split and chance.random() < 0.12:
        changes["split"] = ph.Split(weapon(chance, False), 3, 2, chance.choice([None, 0.4]))
    return ph.MissileSpec(
        lifetime=chance.uniform(0.7, 2),
        seeker=ph.Seeker(**seeker),
        launch=ph.Launch(**launch),
        **changes,
    )


def anywhere(chance):
    return chance.uniform(40, SIZE[0] - 40), chance.uniform(40, SIZE[1] - 40)


class Game:
    """With `data`, the level is built again and the world is loaded into it."""

    def __init__(self, seed, data=None):
        self.seed, chance = seed, random.Random(seed)
        self.space, self.marker = pymunk.Space(), ph.Marker((450, 300))
        self.space.gravity = 0, chance.choice([0, 0, 400])
        self.space.damping = chance.choice([1, 1, 0.8])
        self.substeps = chance.choice([0, 0, 0, 1, 2])  # 0: `world.step` does it all
        self.bodies = [self._body(chance) for _ in range(chance.randrange(6))]
        self.sprites = [Sprite([*anywhere(chance), 24, 16]) for _ in range(chance.randrange(3))]
        self.starts = [sprite.rect[:2] for sprite in self.sprites]
        self.weapons = [weapon(chance) for _ in range(3)]
        self.place = self._beside_marker
        self.names = {"wobble": wobble, "snap": snap, "weakest": weakest, "marker": self.marker}
        self.names |= {"place": self.place} | {
            f"thing {n}": thing for n, thing in enumerate([*self.bodies, *self.sprites])
        }
        self.names |= self.more_names()
        if data is None:
            wrap = SIZE if chance.random() < 0.25 else None
            self.world = ph.World(self.space, seed=seed, wrap=wrap)
            self._populate(chance)
        else:
            self.world = ph.World.from_bytes(data, self.space, self.names)
        self._listen(random.Random(f"listen {seed}"))

    def _beside_marker(self):
        return self.marker.position + pymunk.Vec2d(90, 90)

    def more_names(self):
        return {}

    def _body(self, chance):
        body = pymunk.Body(2, 900, chance.choice([STATIC, STATIC, KINEMATIC, DYNAMIC]))
        body.position, body.angle = anywhere(chance), chance.uniform(0, 7)
        if body.body_type != STATIC:
            body.velocity = chance.uniform(-90, 90), chance.uniform(-90, 90)
            body.angular_velocity = chance.choice([0, 2])
        shapes = [
            pymunk.Circle(body, 18, (chance.choice([0, 25]), 0)),
            pymunk.Poly.create_box(body, (60, 24)),
            pymunk.Segment(body, (-50, 10), (70, 10), 3),
        ]
        chance.shuffle(shapes)
        for shape in shapes[chance.choice([1, 1, 2]) :]:
            shape.body = None
        for shape in body.shapes:
            shape.collision_type = chance.choice([0, 0, PLATFORM, ZONE])
            shape.sensor = shape.collision_type == ZONE
            # They touch missiles alone, since pymunk cannot repeat a pile of bodies after a load.
            shape.filter = pymunk.ShapeFilter(5, 4, chance.choice([3, 3, 1]))
        self.space.add(body, *body.shapes)
        return body

    def _populate(self, chance):
        world = self.world
        if world.wrap is None and chance.random() < 0.6:
            world.add_walls((0, 0, *SIZE))
        for x, y in (anywhere(chance) for _ in range(chance.randrange(4))):
            world.add_box((x, y, x + 24, y + 48))
        if chance.random() < 0.4:
            world.add_wall(anywhere(chance), anywhere(chance), 4)
        for wall in world.walls:
            wall.filter = pymunk.ShapeFilter(5)
        motions = [
            None,
            None,
            ph.Drift(120),
            ph.Bounce(),
            ph.Flee(),
            ph.Follow(self.marker),
            ph.Follow((200, 200)),
            ph.Circling((450, 300), 160),
            ph.Waypoints([anywhere(chance) for _ in range(3)], 400),
        ]
        for number in range(chance.randrange(2, 8)):
            spec = dataclasses.replace(self._target_spec(chance), motion=chance.choice(motions))
            velocity = chance.choice([(0, 0), (70, -40)])
            target = world.add_target(anywhere(chance), spec, velocity=velocity)
            target.data = {"number": number, "tags": ("a", None, 1.5)}
            for shape in target.body.shapes:
                shape.filter = shape.filter._replace(categories=8)
        for thing in [*self.bodies, *self.sprites, self.place]:
            if chance.random() < 0.5:
                world.track(thing, self._target_spec(chance))
        for _ in range(chance.randrange(3)):
            options = some(
                chance, 0.35, turn_rate=[0, 3], barrel=[20], ammo=[7], salvo=[3], interval=[0.06]
            )
            spec = ph.LauncherSpec(
                missile=chance.choice(self.weapons), automatic=True, cooldown=0.4, fan=1, **options
            )
            mount = chance.choice([None, None, world.targets[0]])
            launcher = world.add_launcher((5, 0) if mount else anywhere(chance), spec, mount=mount)
            launcher.aim = chance.choice([None, None, self.marker, (0, 0)])
            launcher.target = chance.choice([None, None, world.targets[1]])

    def _target_spec(self, chance):
        respawns = [ph.Respawn(0.2), ph.Respawn(0.1, (60, 60, 840, 540))]
        options = some(chance, 0.5, health=[2, 5, math.inf], team=["red", "blue"], respawn=respawns)
        return ph.TargetSpec(radius=chance.uniform(8, 24), **options)

    def _listen(self, chance):
        world = self.world
        if chance.random() < 0.4:
            veto = {chance.choice(["begin", "pre_solve"]): self._veto}
            self.space.on_collision(world.collision_type, PLATFORM, **veto)
        if chance.random() < 0.25:
            world.on_contact(self._judge)
        if chance.random() < 0.25:
            world.on_damage(lambda damage: damage.amount / 2 if damage.direct else None)

    def _veto(self, arbiter, space, data):
        arbiter.process_collision = False

    def _judge(self, contact):
        missile = contact.missile
        if missile.serial % 6 == 3 and contact.target:
            missile.redirect(angle=missile.angle + 3, owner=contact.target, team="green")
        return [None, None, "bounce", "pass", "pass", "explode"][missile.serial % 6]

    def own_missiles(self):
        return list(self.world.missiles)

    def _act(self, step):
        world, chance = self.world, random.Random(f"{self.seed} {step}")
        self.marker.position = 450 + 200 * math.cos(step / 40), 300 + step / 2
        for sprite, (x, y) in zip(self.sprites, self.starts, strict=True):
            sprite.rect[:2] = x + step, y - step // 2
            sprite.living = step < 110
        target = chance.choice([*world.targets, None])
        missile = chance.choice([*self.own_missiles(), None])
        if step % 12 == 0:
            parts = [shape for body in self.bodies for shape in body.shapes]
            aims = [target, missile, self.marker, (300, 300), *self.bodies[:1], *parts[-1:]]
            world.fire_many(
                anywhere(chance),
                [chance.uniform(0, 7) for _ in range(chance.choice([1, 1, 4]))],
                chance.choice(self.weapons),
                target=chance.choice(aims) if chance.random() < 0.3 else None,
                owner=chance.choice([None, None, target]),
                ignore=self.bodies[1 : chance.randrange(3)],
                data=step,
            )
        action = chance.randrange(200)
        if action < 2:
            spec = ph.FlareSpec(team="red", lifetime=0.6, detonates=bool(action))
            world.add_flare(anywhere(chance), spec, velocity=(40, 9))
        elif missile and action < 7:
            [
                missile.destroy,
                missile.remove,
                lambda: missile.redirect(angle=1, team="blue"),
                lambda: setattr(missile, "target", target),
                lambda: missile.damage(1),
            ][action - 2]()
        elif target and 7 <= action < 12:
            [
                target.destroy,
                target.remove,
                lambda: target.damage(0.5),
                lambda: setattr(target, "hidden", not target.hidden),
                lambda: setattr(target, "team", "blue"),
            ][action - 7]()
        elif action in (12, 13) and world.launchers:
            world.launchers[0].fire()

    def play(self, steps):
        """A row for each event, and a last one that says where everything ended."""
        rows, world = [], self.world
        for _ in range(steps):
            step = round(world.time / DT)
            self._act(step)
            if self.substeps:
                world.before_step(DT)
                for _ in range(self.substeps):
                    self.space.step(DT / self.substeps)
            events = world.after_step() if self.substeps else world.step(DT)
            rows += [[step, *described(event)] for event in events]
        things = [*self.own_missiles(), *world.targets]
        return [*rows, [value for each in things for value in (each.serial, *each.position)]]


def described(event):
    row = [type(event).__name__]
    for name in ("missile", "target", "point", "normal", "radius", "amount"):
        value = getattr(event, name, None)
        if isinstance(value, pymunk.Vec2d | float):
            row += [round(part, 6) for part in (value if isinstance(value, tuple) else [value])]
        elif hasattr(event, name):
            kind = "Body" if isinstance(value, pymunk.Body) else value and type(value).__name__
            row.append(getattr(value, "serial", kind))
    return row


def first_difference(found, expected, tolerance=1e-3):
    """The first pair of rows that differ by more than rounding, or None."""

    def alike(a, b):
        return a == b or (type(a) is type(b) is float and abs(a - b) <= tolerance)

    for row, other in zip(found, expected, strict=False):
        if len(row) != len(other) or not all(map(alike, row, other)):
            return row, other
    return None
