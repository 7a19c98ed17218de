"""A horde of plain sprites against a plain pygame loop: docs/performance.md.

Run: python benchmarks/horde.py
"""

import math
import random

import numpy as np
import pygame
from baseline import SPEED, TURN_RATE
from speed import DT, in_turn, report, timed

import physics_homing as ph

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


def horde():
    (ours, walking), (loop, _) = game(Ours), game(Loop)
    for frame in (ours, loop):
        timed(frame, 600)  # until the horde has closed in
    times = in_turn(ours, loop, rounds=20)
    report("the horde", *times)
    report("  without the game's own walking", *(times - np.mean(walking)))


if __name__ == "__main__":
    horde()
