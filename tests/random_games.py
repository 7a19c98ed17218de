"""Seeded whole games that mix every spec field and every way of tracking, by public names alone.

To compare two checkouts, run this in each, and then compare the files:

    PYTHONPATH=CHECKOUT python tests/random_games.py record 0 500 FILE
    python tests/random_games.py compare FILE OTHER_FILE
"""

import contextlib
import json
import random
import sys
from pathlib import Path

import first_games
import pygame
import pymunk
from first_games import SIZE, STEPS, anywhere, first_difference

import physics_homing as ph
from physics_homing._fields import REQUIRED, Choice, Flag, Nested, Number, Whole, params

MOTIONS = next(field for field in params(ph.TargetSpec) if field.name == "motion").kind.classes
# For the fields whose sliders are missing, or would make a game too slow or too empty.
SAMPLES = {
    "team": ["red", "blue", 7],
    "shape_filter": [pymunk.ShapeFilter(categories=2)],
    "area": [(60, 60, 840, 540)],
    "center": [(450, 300)],
    "leader": [(200, 200)],
    "points": [((100, 100), (700, 200), (300, 500))],
    "lifetime": [0.7, 1.3, 2],
    "after": [0.2, 0.5],
    "cooldown": [0.25, 0.5],
    "delay": [0.1, 0.3],
    "count": [2, 3],
    "salvo": [2, 3],
    "ammo": [5, 9],
    "health": [1, 2, 5],
    "mass": [0.5, 3],
    "radius": [4, 12, 30],
    "fade": [0.3, 2],
    "inherit": [0.5, 1],
    "calm": [40],
    "explosion_radius": [9],
    "spin_acceleration": [30],
    "acceleration": [400, 2000],
    "speed": [60, 200, 500, 1500],
    "range": [150, 400],
    "chance": [0.9],
    "barrel": [20],
    "interval": [0.06],
    "reload_time": [0.4],
    "lock_time": [0.2],
    "turn_rate": [0, 1.5, 6],
    "fan": [1],
    "arc": [1, 2.5],
    "aim_tolerance": [0.3],
}


def value_for(chance, field, depth):
    kind = field.kind
    if field.name in SAMPLES and not isinstance(kind, Nested):
        return chance.choice(SAMPLES[field.name])
    if isinstance(kind, Nested):
        return random_spec(chance, chance.choice(kind.classes), depth + 1)
    if isinstance(kind, Flag | Choice):
        return chance.choice(getattr(kind, "options", (True, False)))
    if isinstance(kind, Number | Whole) and kind.slider:
        return (chance.randint if isinstance(kind, Whole) else chance.uniform)(*kind.slider)
    raise AssertionError(f"Give {field.name} a slider, or list some values for it in SAMPLES.")


def random_spec(chance, cls, depth=0, **fixed):
    """Each field is changed now and then, so a new field joins the games by itself."""
    fields = params(cls)
    share = 0.17 * (depth < 3) if len(fields) > 10 else 0.4
    for _ in range(100):
        chosen = [f for f in fields if f.default is REQUIRED or chance.random() < share]
        values = {field.name: value_for(chance, field, depth) for field in chosen}
        with contextlib.suppress(ValueError):  # these values do not go together
            return cls(**values | fixed)
    return cls(**values | fixed)


class Thing(pygame.sprite.Sprite):
    def __init__(self, chance, size):
        super().__init__()
        self.home, self.hp, self.wounds = anywhere(chance), 3, 0.0
        self.stride = chance.choice([(0, 0), (0, 0), (1, 0), (-3, 2)])
        self.rect = self.core = pygame.Rect(self.home, size)
        self.image = pygame.Surface(size, pygame.SRCALPHA)
        pygame.draw.ellipse(self.image, "white", self.image.get_rect())
        self.mask = pygame.mask.from_surface(self.image)

    def hurt(self, damage):
        self.wounds += damage.amount
        if self.wounds > 4:
            self.kill()


class Game(first_games.Game):
    """To load a save, give its `data`, and the `own_state` that the game had then."""

    def __init__(self, seed, data=None, own_state=None):
        chance = random.Random(f"sprites {seed}")
        self.enemies, self.walls, self.drawn = (pygame.sprite.Group() for _ in range(3))
        self.things = [Thing(chance, (24, 16)) for _ in range(7)]
        self.things += [Thing(chance, (70, 30)) for _ in range(3)]
        self.enemies.add(self.things[:4]), self.walls.add(self.things[7:])
        self.drawn.add(self.things)
        self.scroll, self.calls = chance.choice([(0, 0), (0, 0), (-2, 1)]), []
        self.lister = self.listed  # a method is a new object at each look, and a name needs one
        if own_state is not None:
            self.set_own_state(own_state)
        super().__init__(seed, data)
        for kind in (0, first_games.PLATFORM) if self.bodies else ():
            # pymunk cannot repeat a pile after a load, so the game's bodies pass through walls.
            self.space.on_collision(0, kind, pre_solve=self._veto)
        self.weapons += [random_spec(chance, ph.MissileSpec) for _ in range(4)]
        if data is None:
            self._track(chance)

    def more_names(self):
        names = {f"sprite {number}": each for number, each in enumerate(self.things)}
        names |= {"enemies": self.enemies, "walls": self.walls, "drawn": self.drawn}
        return names | {"lister": self.lister, "hurt": Thing.hurt}

    def listed(self):
        return [each for each in self.things[5:7] if each.alive()]

    def own_state(self):
        groups = self.enemies, self.walls, self.drawn
        return [[self.things.index(each) for each in group] for group in groups], [
            (tuple(each.rect), each.hp, each.wounds) for each in self.things
        ]

    def set_own_state(self, state):
        for group, members in zip((self.enemies, self.walls, self.drawn), state[0], strict=True):
            group.empty()
            group.add(self.things[index] for index in members)
        for each, (rect, each.hp, each.wounds) in zip(self.things, state[1], strict=True):
            each.rect.update(rect)

    def _track(self, chance):
        world = self.world

        def call(name, thing, **options):
            spec = random_spec(chance, ph.TargetSpec, motion=None)
            spec = chance.choice([None, spec]) if name == "track_walls" else spec
            options = first_games.some(chance, 0.45, on_hit=[Thing.hurt], **options)
            self.calls.append((name, options))
            getattr(world, name)(thing, spec, **options)

        terms = {"hitbox": ["mask", "circle", "core"], "health": ["hp"], "kill": [True, False]}
        call("track_group", self.enemies, **terms)
        call("track", self.things[4], **terms)
        call("track_group", self.lister, **terms)
        call("track_walls", self.walls, hitbox=["mask", "core"])
        motion = random_spec(chance, chance.choice(MOTIONS))
        world.add_target(anywhere(chance), random_spec(chance, ph.TargetSpec, motion=motion))
        self.flare = random_spec(chance, ph.FlareSpec)
        world.add_flare(anywhere(chance), self.flare)
        for mount in None, chance.choice(self.things[:5]):
            spec = random_spec(chance, ph.LauncherSpec, cooldown=0.4, automatic=bool(mount))
            world.add_launcher((9, 0) if mount else anywhere(chance), spec, mount=mount)
        world.bounds = chance.choice([None, None, (0, 0, *SIZE)])
        parts = [shape for body in self.bodies for shape in body.shapes if not shape.sensor]
        if parts and chance.random() < 0.4:
            world.track(parts[0], ph.TargetSpec(health=2))

    def _act(self, step):
        super()._act(step)
        world, chance = self.world, random.Random(f"more {self.seed} {step}")
        for each in self.things:
            walked = pygame.Vector2(each.stride) * min(step, 90)
            each.rect.topleft = each.home + walked + pygame.Vector2(self.scroll) * step
        if any(self.scroll) and step:
            world.shift(self.scroll)
        for each in self.things[:2] if step % 40 == 0 else ():  # from a pool
            if not each.alive():
                each.hp, each.wounds = 3, 0.0
                each.add(self.enemies, self.drawn)
        missile, thing = chance.choice([*world.missiles, None]), chance.choice(self.things)
        action = chance.randrange(160)
        if action < 6 and world.launchers:
            chance.choice(list(world.launchers)).fire()
        elif action < 10 and missile:
            missile.time_scale = chance.choice([0, 0.3, 1, 2])
        elif action < 14 and missile:
            missile.body.velocity += (0, 150)
        elif action < 16 and missile:
            missile.spec = chance.choice(self.weapons)
        elif action < 24:
            world.fire(pygame.Vector2(thing.rect.center) - (60, 0), 0, chance.choice(self.weapons))
        elif action == 24:
            thing.kill()
        elif action == 25:
            thing.hp -= 2
        elif action == 26:
            thing.add(self.drawn)
        elif action == 27 and step > 60:
            world.untrack(chance.choice([self.lister, self.things[4], self.walls]))
        elif action == 28 and step > 60:
            world.clear()


if __name__ == "__main__":
    if sys.argv[1] == "record":
        games = {seed: Game(seed).play(STEPS) for seed in range(*map(int, sys.argv[2:4]))}
        Path(sys.argv[4]).write_text(json.dumps(games), encoding="utf-8")
    else:
        ours, theirs = (json.loads(Path(name).read_text(encoding="utf-8")) for name in sys.argv[2:])
        differences = {seed: first_difference(ours[seed], theirs[seed]) for seed in ours}
        for seed, rows in differences.items():
            if rows:
                print(seed, *(row[:12] for row in rows))
        print(f"{sum(map(bool, differences.values()))} of {len(ours)} games differ.")
