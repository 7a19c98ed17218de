"""A horde of plain sprites against a plain pygame loop: docs/measurements.md.

Run: python benchmarks/horde.py [horde small crowd walls masks craters picks growth]
"""

import gc
import math
import random
import sys
import time

import numpy as np
import pygame
from baseline import SPEED, TURN_RATE
from speed import DT, in_turn, report, timed

import physics_homing as ph

ENEMIES, MISSILES, HEALTH, PIERCE, BLAST, LIFETIME = 400, 20, 3, 2, 50, 3
MIDDLE, ROCKET = pygame.Vector2(640, 360), pygame.Surface((16, 6), pygame.SRCALPHA)


class Enemy(pygame.sprite.Sprite):
    def __init__(self, group, chance):
        super().__init__(group)
        self.place = MIDDLE + pygame.Vector2(chance.uniform(350, 700), 0).rotate(
            chance.uniform(0, 360)
        )
        self.rect, self.health = pygame.Rect(0, 0, 20, 20), HEALTH
        self.rect.center = self.place

    def update(self):
        self.place.move_towards_ip(MIDDLE, 40 * DT)
        self.rect.center = self.place


class Loop:
    """Each missile keeps its lock. It has no assist and no sweep, and a blast goes by centres."""

    def __init__(self, enemies):
        self.enemies, self.missiles = enemies, []

    def track(self, enemy):
        """The group is all that the loop needs."""

    def fire(self, angle):
        heading = pygame.Vector2(1, 0).rotate_rad(angle)
        self.missiles.append([MIDDLE.copy(), heading, None, set(), 0])

    def step(self):
        enemies = self.enemies.sprites()
        rects = [enemy.rect for enemy in enemies]
        for missile in self.missiles.copy():
            place, heading, target, struck, age = missile
            if target is None or not target.alive() or target in struck:
                others = (each for each in enemies if each.alive() and each not in struck)
                target = missile[2] = min(others, key=lambda e: place.distance_squared_to(e.place))
            if way := target.place - place:
                heading.rotate_rad_ip(TURN_RATE * heading.cross(way.normalize()) * DT)
            place += heading * SPEED * DT
            missile[4] = age + DT
            for index in pygame.Rect(place.x - 3, place.y - 3, 6, 6).collidelistall(rects):
                if enemies[index] not in struck and len(struck) <= PIERCE:
                    struck.add(enemies[index])
                    self.hurt(enemies[index], 1)
            if len(struck) > PIERCE or age > LIFETIME:
                self.missiles.remove(missile)
                reach = pygame.Rect(place.x - BLAST, place.y - BLAST, 2 * BLAST, 2 * BLAST)
                for index in reach.collidelistall(rects):
                    gap = place.distance_to(enemies[index].place) - 10
                    self.hurt(enemies[index], min(max(1 - gap / BLAST, 0), 1))
        return len(self.missiles)

    def hurt(self, enemy, amount):
        enemy.health -= amount
        if enemy.health <= 0:
            enemy.kill()


class Ours:
    """It calls `track` for each enemy."""

    def __init__(self, enemies):
        self.world, self.enemy = ph.World(seed=1), ph.TargetSpec(health=HEALTH)
        self.spec = ph.MissileSpec(pierce=PIERCE, blast=ph.Blast(BLAST), lifetime=LIFETIME)
        self.world.on(ph.Destroyed, lambda event: event.target.source.kill())

    def track(self, enemy):
        self.world.track(enemy, self.enemy)

    def fire(self, angle):
        self.world.fire(MIDDLE, angle, self.spec)

    def step(self):
        self.world.step(DT)
        return len(self.world.missiles)


class OursByGroup(Ours):
    def __init__(self, enemies, hitbox="rect"):
        self.world = ph.World(seed=1)
        self.spec = ph.MissileSpec(pierce=PIERCE, blast=ph.Blast(BLAST), lifetime=LIFETIME)
        self.world.track_group(enemies, hitbox=hitbox, health="health")

    def track(self, enemy):
        """The world finds it in the group."""


class OursInASpace(OursByGroup):
    def __init__(self, enemies):
        super().__init__(enemies)
        self.space = self.world.space


def game(kind, enemy_count=ENEMIES, missile_count=MISSILES):
    """Returns a function that plays one frame. That returns the ms taken by all but the game's own
    spawning and walking."""
    chance, enemies, flying = random.Random(1), pygame.sprite.Group(), 0
    weapons = kind(enemies)

    def frame():
        nonlocal flying
        new = [Enemy(enemies, chance) for _ in range(enemy_count - len(enemies))]
        enemies.update()
        start = time.perf_counter()
        for enemy in new:
            weapons.track(enemy)
        for _ in range(missile_count - flying):
            weapons.fire(chance.uniform(0, math.tau))
        flying = weapons.step()
        return (time.perf_counter() - start) * 1000

    return frame


def settled(kind, *counts):
    frame = game(kind, *counts)
    timed(frame, 600)  # until the horde has closed in
    return frame


def own_times(*frames, rounds=20):
    """For each game, the times that its frames return. The games take turns."""
    gc.collect()
    turns = [[[frame() for _ in range(30)] for frame in frames] for _ in range(rounds)]
    return np.concatenate(turns, axis=1)


def horde():
    loop = settled(Loop)
    kinds = {"track_group": OursByGroup, "track": Ours, "track_group, in a Space": OursInASpace}
    for name, kind in kinds.items():
        report(f"the horde, by {name}", *own_times(settled(kind), loop))


class Rocket(pygame.sprite.Sprite):
    """What a small game would write."""

    def update(self, enemies):
        target = min(enemies, key=lambda enemy: self.place.distance_squared_to(enemy.place))
        if way := target.place - self.place:
            self.heading.rotate_rad_ip(TURN_RATE * self.heading.cross(way.normalize()) * DT)
        self.place += self.heading * SPEED * DT
        self.image = pygame.transform.rotate(ROCKET, self.heading.angle_to((1, 0)))
        self.rect = self.image.get_rect(center=self.place)
        if struck := pygame.sprite.spritecollideany(self, enemies):
            self.kill(), struck.kill()


class SmallLoop(Loop):
    def __init__(self, enemies):
        self.enemies, self.rockets = enemies, pygame.sprite.Group()

    def fire(self, angle):
        rocket = Rocket(self.rockets)
        rocket.place, rocket.heading = MIDDLE.copy(), pygame.Vector2(1, 0).rotate_rad(angle)

    def step(self):
        self.rockets.update(self.enemies)
        return len(self.rockets)


class OursSmall(OursByGroup):
    def __init__(self, enemies):
        self.world, self.spec = ph.World(seed=1), ph.MissileSpec()
        self.world.track_group(enemies)
        self.rockets = ph.view.MissileGroup(self.world, ROCKET)

    def step(self):
        self.world.advance(DT)
        self.rockets.update()
        return len(self.rockets)


def small():
    games = settled(OursSmall, 8, 5), settled(SmallLoop, 8, 5)
    report("8 sprites and 5 missiles", *own_times(*games, rounds=100))


def crowd():
    frames = [game(kind, 2000, 900) for kind in (OursByGroup, Loop)]
    report("900 missiles among 2,000 sprites", *own_times(*frames, rounds=5))


def tiles(count):
    group, image = pygame.sprite.Group(), pygame.Surface((16, 16))
    for number in range(count):
        tile = pygame.sprite.Sprite(group)
        tile.image, tile.rect = image, pygame.Rect(number % 100 * 48, number // 100 * 48, 16, 16)
    return group


def stepper(track):
    """A world whose 20 missiles fly on, far from any sprite."""
    world = ph.World(seed=1)
    track(world)
    world.fire_many((-900, -900), [3 + n / 50 for n in range(20)], ph.MissileSpec(lifetime=999))
    world.step(DT)
    return lambda: world.step(DT)


def compared(first, second):
    return np.median(in_turn(first, second, rounds=6), axis=1)


def walls():
    group = tiles(5000)
    with_walls, without = stepper(lambda world: world.track_walls(group)), stepper(id)
    probe = Enemy(pygame.sprite.Group(), random.Random(1))

    def collide():
        without()
        for _ in range(3):
            pygame.sprite.spritecollide(probe, group, False)

    ours, theirs = compared(with_walls, collide)
    print(f"a step with 5,000 wall sprites: {ours:.2f} ms; with 3 spritecollide: {theirs:.2f} ms")


def masks():
    group, friends = tiles(400), ph.TargetSpec()
    steps = [
        stepper(lambda world, hitbox=hitbox: world.track_group(group, friends, hitbox))
        for hitbox in ("mask", "rect")
    ]
    print("400 far masks take {:.2f} ms a step, and 400 rects {:.2f} ms".format(*compared(*steps)))


def craters():
    ground, world = pygame.sprite.Sprite(), ph.World(seed=1)
    ground.rect, ground.mask = pygame.Rect(0, 0, 1280, 720), pygame.mask.Mask((1280, 720))
    for x in range(1280):
        ground.mask.draw(pygame.mask.Mask((1, 720), fill=True), (x, 400 + 60 * math.sin(x / 90)))
    hole = pygame.Surface((40, 40), pygame.SRCALPHA)
    pygame.draw.circle(hole, "white", (20, 20), 20)
    hole = pygame.mask.from_surface(hole)
    world.track_walls([ground], hitbox="mask")
    world.fire((0, 300), 0, ph.MissileSpec(speed=0, lifetime=999))
    ordinary, after = [], []
    for x in range(50, 1250, 30):
        ordinary.extend(timed(lambda: world.step(DT), 5))
        ground.mask.erase(hole, (x - 20, 380 + 60 * math.sin(x / 90)))
        after.extend(timed(lambda: world.step(DT), 1))
    print(f"a step after a crater: {np.median(after):.2f} ms; others: {np.median(ordinary):.2f} ms")


def picks():
    def salvo(sprites, missiles, **fields):
        """The mean ms of a step over a second, among sprites that are as dense at any count."""
        chance, side, group = random.Random(1), 60 * sprites**0.5, pygame.sprite.Group()
        for _ in range(sprites):
            enemy = Enemy(group, chance)
            enemy.rect.center = chance.uniform(0, side), chance.uniform(0, side)
            enemy.health = chance.randint(1, 5)
        world, spec = ph.World(seed=1), ph.MissileSpec(**fields)
        world.track_group(group, health="health")
        world.step(DT)

        def frame():
            for _ in range(missiles - len(world.missiles)):
                world.fire((chance.uniform(0, side), chance.uniform(0, side)), 0, spec)
            world.step(DT)

        return timed(frame, 60).mean()

    for name in ("nearest", "weakest", "oldest", "farthest", "random"):
        few, many = salvo(400, 50, targeting=name), salvo(4000, 500, targeting=name)
        print(f"{name}: {few:.2f} ms a step, and {many / few:.1f}x that at ten times the size")
    fused, plain = salvo(400, 200, fuse=20), salvo(400, 200)
    print(f"200 missiles: {fused:.2f} ms a step with a fuse, and {plain:.2f} ms without")


def growth():
    for kind in (OursByGroup, Ours, Loop):
        large, few = np.median(own_times(settled(kind, 4000), settled(kind, 400), rounds=6), axis=1)
        print(f"{kind.__name__}: ten times the sprites cost {large / few:.1f} times as much")


if __name__ == "__main__":
    for case in horde, small, crowd, walls, masks, craters, picks, growth:
        if case.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            case()
