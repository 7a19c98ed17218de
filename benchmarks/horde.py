"""A horde of plain sprites against a plain pygame loop: docs/measurements.md.

Run: python benchmarks/horde.py [horde walls masks growth]
"""

import math
import random
import sys

import numpy as np
import pygame
from baseline import SPEED, TURN_RATE
from speed import DT, in_turn, report, timed

import physics_homing as ph
from physics_homing.sim.sprites import pixels

ENEMIES, MISSILES, HEALTH, PIERCE, BLAST, LIFETIME = 400, 20, 3, 2, 50, 3
MIDDLE = pygame.Vector2(640, 360)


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


def game(kind, enemy_count=ENEMIES, missile_count=MISSILES):
    """Returns a function that plays one frame, and a list of the time that the walking took."""
    chance, enemies, walking, flying = random.Random(1), pygame.sprite.Group(), [], 0
    weapons = kind(enemies)

    def frame():
        nonlocal flying
        for _ in range(enemy_count - len(enemies)):
            weapons.track(Enemy(enemies, chance))
        walking.extend(timed(enemies.update, 1))
        for _ in range(missile_count - flying):
            weapons.fire(chance.uniform(0, math.tau))
        flying = weapons.step()

    return frame, walking


def settled(kind, *counts):
    frame, walking = game(kind, *counts)
    timed(frame, 600)  # until the horde has closed in
    return frame, walking


def horde():
    loop, _ = settled(Loop)
    for name, kind in (("track_group", OursByGroup), ("track", Ours)):
        ours, walking = settled(kind)
        times = in_turn(ours, loop, rounds=20)
        report(f"the horde, by {name}", *times)
        report("  without the game's own walking", *(times - np.mean(walking)))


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
    mask = pygame.mask.Mask((128, 128), fill=True)
    data = memoryview(mask).tobytes(), memoryview(mask).itemsize, 128, 128
    times = compared(lambda: measured(*data), lambda: measured.__wrapped__(*data))
    print("a near mask takes {:.3f} ms to measure, or {:.3f} ms with no cache".format(*times))


def growth():
    for kind in (OursByGroup, Ours, Loop):
        large, small = compared(settled(kind, 4000)[0], settled(kind, 400)[0])
        print(f"{kind.__name__}: ten times the sprites cost {large / small:.1f} times as much")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["horde", "walls", "masks", "growth"]:
        globals()[name]()
