"""A small whole game of plain sprites: survive a horde, with weapons that grow as you play.

Move with the arrows or W A S D. F5 saves to a file and F9 loads it, also in a later run.
Until you press a key it plays itself.

    python examples/horde.py [--seconds S] [--enemies N] [--load] [--save] [--file PATH]
"""

import argparse
import base64
import json
import math
import random
from dataclasses import replace
from pathlib import Path

import pygame

import physics_homing as ph
from physics_homing.view import Effects, MissileGroup, Style

SIZE = pygame.Vector2(1100, 680)
ENEMY = ph.TargetSpec(radius=10, health=2, team="horde")
BOLT = ph.MissileSpec(
    speed=520,
    steering=ph.CrossProduct(9),
    targeting="spread",
    lifetime=2,
    knockback=90,
)
BACK = replace(
    BOLT, targeting="owner", radius=7, pierce=99, rehit=0.4, on_expiry="fizzle", lifetime=4
)
BOOMERANG = replace(BACK, targeting="none", curl=1.5, then=ph.Then(BACK, after=0.6))
DIVE = replace(BOLT, blast=ph.Blast(70, 3, 260))
DRONE = replace(BACK, speed=260, radius=4, orbit=70, then=ph.Then(DIVE, after=3))

LASER = Style("laser", "#46d8ff", width=5, seconds=0.2, explosion="spark")
SWOOSH = Style("ribbon", "orange", width=7, seconds=0.3, explosion=None)
ROCKET = Style("smoke", width=14, seconds=0.4)

UPGRADES = ["a boomerang", "bolts that pierce", "drones", "a wider salvo"]
KILLS_A_LEVEL = 8


def guns_at(level):
    """The spec of each launcher. Those that are not yet won do not fire."""
    bolt = replace(BOLT, pierce=2 * (level >= 2), explosion_radius=10)
    salvo = min(max(level - 2, 1), 8)
    return [
        ph.LauncherSpec(missile=bolt, automatic=True, cooldown=0.25, salvo=salvo, fan=1.2),
        ph.LauncherSpec(missile=BOOMERANG, automatic=level >= 1, cooldown=1.3),
        ph.LauncherSpec(missile=DRONE, automatic=level >= 3, cooldown=1),
    ]


def style_of(missile):
    return (LASER, SWOOSH, ROCKET)[missile.launcher.data]


def disc(radius, color):
    image = pygame.Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    pygame.draw.circle(image, color, (radius, radius), radius)
    for side in (-1, 1):
        pygame.draw.circle(image, (24, 20, 30), (radius + side * radius / 2.6, radius * 0.8), 2)
    return image


class Walker(pygame.sprite.Sprite):
    def __init__(self, image, place, *groups):
        super().__init__(*groups)
        self.image, self.place = image, pygame.Vector2(place)
        self.rect = image.get_rect(center=self.place)

    def move(self, step):
        self.place += step
        self.rect.center = self.place


class Game:
    def __init__(self, most_enemies=150, saved=None):
        self.most_enemies, self.enemy_art = most_enemies, disc(10, (214, 96, 110))
        self.enemies, self.heroes = pygame.sprite.Group(), pygame.sprite.Group()
        saved = saved or {"hero": SIZE / 2, "enemies": [], "kills": 0, "bites": 0}
        self.kills, self.bites = saved["kills"], saved["bites"]
        self.hero = Walker(disc(14, (120, 220, 255)), saved["hero"], self.heroes)
        for place in saved["enemies"]:
            Walker(self.enemy_art, place, self.enemies)
        if "world" in saved:
            self.world = ph.World.from_bytes(base64.b64decode(saved["world"]), names=self.names())
        else:
            self.world = ph.World(seed=1, bounds=(-80, -80, SIZE.x + 80, SIZE.y + 80))
            self.world.track(self.hero, ph.TargetSpec(team="hero", health=math.inf), "circle")
            self.world.track_group(self.enemies, ENEMY, "circle")
            for number, spec in enumerate(guns_at(0)):
                self.world.add_launcher((0, 0), spec, mount=self.hero).data = number
        self.world.on(ph.Destroyed, self.on_kill)
        self.world.on(ph.Pushed, lambda push: push.target.source.move(push.impulse / 12))
        self.missiles = MissileGroup(self.world, lambda it: "missile" if it.launcher.data else None)
        self.effects = Effects(self.world, style=style_of)

    @property
    def level(self):
        return self.kills // KILLS_A_LEVEL

    def names(self):
        """The world's bytes refer to the game's sprites by these names."""
        return {"hero": self.hero, "enemies": self.enemies}

    def save(self, path):
        saved = {"kills": self.kills, "bites": self.bites, "hero": list(self.hero.place)}
        saved["enemies"] = [list(enemy.place) for enemy in self.enemies]
        saved["world"] = base64.b64encode(self.world.save().to_bytes(self.names())).decode()
        path.write_text(json.dumps(saved), encoding="utf-8")

    def on_kill(self, event):
        self.kills += 1
        if self.kills % KILLS_A_LEVEL == 0:
            for launcher, spec in zip(self.world.launchers, guns_at(self.level), strict=True):
                launcher.spec = spec

    def update(self, dt, way):
        """One fixed step of the game's own, before each of the world's."""
        hero, chance = self.hero, random.Random(round(self.world.time / dt))
        hero.move(way * 190 * dt)
        hero.place.update(min(max(hero.place.x, 0), SIZE.x), min(max(hero.place.y, 0), SIZE.y))
        if len(self.enemies) < self.most_enemies and chance.random() < 0.15 + self.level / 12:
            self.spawn(chance)
        for enemy in self.enemies:
            enemy.move(enemy.place.move_towards(hero.place, 42 * dt) - enemy.place)
        self.bites += len(pygame.sprite.spritecollide(hero, self.enemies, dokill=True))

    def spawn(self, chance):
        way = pygame.Vector2(0.55, 0).rotate(chance.uniform(0, 360))
        Walker(self.enemy_art, SIZE / 2 + way.elementwise() * SIZE, self.enemies)

    def autopilot(self):
        goal = SIZE / 2 + pygame.Vector2(150, 0).rotate(self.world.time * 40)
        return (goal - self.hero.place) / max(goal.distance_to(self.hero.place), 30)

    def draw(self, screen, font):
        screen.fill((30, 34, 44))
        self.missiles.update()
        for group in (self.enemies, self.heroes, self.missiles):
            group.draw(screen)
        self.effects.draw(screen)
        coming = UPGRADES[min(self.level, len(UPGRADES) - 1)]
        left = KILLS_A_LEVEL - self.kills % KILLS_A_LEVEL
        words = (
            f"{self.kills} kills, {self.bites} bites. {left} more for {coming}. F5 saves, F9 loads."
        )
        screen.blit(font.render(words, True, "white"), (14, 12))


def load(options):
    return Game(options.enemies, json.loads(options.file.read_text(encoding="utf-8")))


def pressed_way():
    keys = pygame.key.get_pressed()
    right, left = keys[pygame.K_RIGHT] | keys[pygame.K_d], keys[pygame.K_LEFT] | keys[pygame.K_a]
    down, up = keys[pygame.K_DOWN] | keys[pygame.K_s], keys[pygame.K_UP] | keys[pygame.K_w]
    way = pygame.Vector2(right - left, down - up)
    return way and way.normalize()


def play(options):
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Horde")
    screen, clock, font = (
        pygame.display.set_mode(SIZE),
        pygame.time.Clock(),
        pygame.font.Font(None, 26),
    )
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    seconds = (5 if unseen else math.inf) if options.seconds is None else options.seconds
    game, by_hand, time = load(options) if options.load else Game(options.enemies), False, 0

    def each_step(dt):
        game.update(dt, pressed_way() if by_hand else game.autopilot())

    while time < seconds - 1e-6:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return game
            if key == pygame.K_F5:
                game.save(options.file)
            elif key == pygame.K_F9 and options.file.exists():
                game = load(options)
            by_hand |= key is not None
        dt = 1 / 60 if unseen else clock.tick(144) / 1000
        game.world.advance(dt, each_step)
        game.effects.update(dt)
        game.draw(screen, font)
        pygame.display.flip()
        time += dt
    return game


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Survive a horde of plain sprites.")
    parser.add_argument("--seconds", type=float, help="stop after this long")
    parser.add_argument("--enemies", type=int, default=150, help="the most at one time")
    parser.add_argument("--file", type=Path, default=Path("horde-save.json"), help="for saves")
    parser.add_argument("--load", action="store_true", help="start from the file")
    parser.add_argument("--save", action="store_true", help="write the file at the end")
    options = parser.parse_args()
    if options.load and not options.file.is_file():
        parser.error(f"there is no save at {options.file}: press F5 in a game, or use --save")
    game = play(options)
    if options.save:
        game.save(options.file)
    pygame.quit()
    print(f"kills={game.kills} level={game.level} bites={game.bites} fired={game.world.fired}")
