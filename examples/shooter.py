"""A scrolling shooter of plain sprites, with layers, masks, the game's own health and a boss.

Move with the arrows, and hold Space to fire. Until you press a key it plays itself.

    python examples/shooter.py [--seconds S]
"""

import argparse
import math
import random

import pygame

import physics_homing as ph

SCREEN = pygame.Rect(0, 0, 560, 720)
STARS, ENEMIES, MISSILES, PLAYER = range(4)  # layers, from the back
BOSS_TIME = 12
ROCKET = ph.MissileSpec(
    speed=560, steering=ph.CrossProduct(6), launch=ph.Launch(speed=220), lifetime=3
)
ORB = ph.MissileSpec(speed=190, steering=ph.CrossProduct(1.1), fuel=2, radius=4)
PODS = ph.LauncherSpec(missile=ROCKET, turn_rate=0, cooldown=0.4, salvo=2, fan=1.3, barrel=16)
BOSS_GUN = ph.LauncherSpec(missile=ORB, automatic=True, cooldown=1.8, salvo=5, fan=2.4)


def ship_art(half, color, scale=1):
    """`half` is the right side of its outline, round its middle."""
    points = [pygame.Vector2(x, y) * scale * 3 for x, y in half + [(-x, y) for x, y in half[::-1]]]
    middle = pygame.Vector2(max(p.x for p in points), max(abs(p.y) for p in points))
    art = pygame.Surface(middle * 2, pygame.SRCALPHA)
    for size, shade in ((1, 0.45), (0.8, 0)):
        shaded = pygame.Color(color).lerp("black", shade)
        pygame.draw.polygon(art, shaded, [middle + point * size for point in points])
    pygame.draw.circle(art, "white", middle, 9 * scale)
    return pygame.transform.smoothscale(art, middle * 2 / 3)


HERO = ship_art([(0, -22), (7, -2), (20, 10), (20, 18), (6, 12), (0, 16)], "#58c4ff")
DART = ship_art([(0, -8), (16, -16), (12, 4), (0, 16)], "#ff7a6b")
CLAW = [(0, -15), (18, -19), (36, -8), (40, 10), (30, 22), (28, 4), (12, 2), (0, 10)]
BOSS = ship_art(CLAW, "#c58aff", 3.2)


class Ship(pygame.sprite.Sprite):
    """`course` gives its place at each age."""

    def __init__(self, image, health, course, layer, *groups):
        self._layer = layer
        super().__init__(*groups)
        self.image, self.rect = image, image.get_rect(center=course(0))
        self.health, self.course, self.age = health, course, 0.0

    def update(self, dt):
        self.age += dt
        self.rect.center = self.course(self.age)
        if self.rect.top > SCREEN.bottom:
            self.kill()


class Game:
    def __init__(self):
        self.sprites, self.enemies = pygame.sprite.LayeredUpdates(), pygame.sprite.Group()
        self.place, self.chance = pygame.Vector2(280, 640), random.Random(1)
        self.player = Ship(HERO, 8, lambda age: self.place, PLAYER, self.sprites)
        self.boss, self.score, self.sent = None, 0, 0
        for _ in range(70):
            self.add_star()

        world = self.world = ph.World(seed=1, bounds=SCREEN.inflate(120, 0))
        world.track_group(self.enemies, ph.TargetSpec(team="red"), "mask", health="health")
        world.track(self.player, ph.TargetSpec(team="blue"), "mask", health="health")
        world.on(ph.Destroyed, self.on_death)
        self.pods = world.add_launcher((0, 0), PODS, angle=(0, -1), mount=self.player)
        self.missiles = ph.view.MissileGroup(
            world,
            lambda missile: "missile" if missile.team == "blue" else "bullet",
            self.sprites,
            setup=lambda sprite: setattr(sprite, "layer", MISSILES),
        )
        self.effects = ph.view.Effects(world)

    def add_star(self):
        (x, y), speed = (
            (self.chance.randrange(n) for n in SCREEN.size),
            self.chance.uniform(30, 160),
        )
        dot = pygame.Surface((2, 2 + speed // 50))
        dot.fill([40 + speed] * 3)
        Ship(dot, 0, lambda age: (x, (y + speed * age) % SCREEN.height), STARS, self.sprites)

    def add_enemy(self, image, health, course):
        return Ship(image, health, course, ENEMIES, self.sprites, self.enemies)

    def on_death(self, event):
        if event.target.source is self.player:
            self.player.kill()
        else:
            self.score += 100 if event.target.source is self.boss else 10

    def update(self, dt, way, fires):
        if self.world.time < BOSS_TIME and self.sent < self.world.time * 2:
            self.sent, x = self.sent + 1, self.chance.uniform(100, 460)
            self.add_enemy(DART, 2, lambda age: (x + 70 * math.sin(2 * age), 120 * age - 20))
        elif self.world.time >= BOSS_TIME and self.boss is None:
            self.boss = self.add_enemy(
                BOSS, 40, lambda age: (280 + 140 * math.sin(age * 0.8), min(90 * age - 80, 130))
            )
            self.world.add_launcher((0, 30), BOSS_GUN, mount=self.boss)
        self.place += way * 300 * dt
        self.place.update(min(max(self.place.x, 20), 540), min(max(self.place.y, 20), 700))
        self.sprites.update(dt)
        for enemy in self.enemies if self.player.alive() else ():
            if enemy is not self.boss and pygame.sprite.collide_mask(self.player, enemy):
                enemy.health = 0  # the world sees both changes, and sends `Destroyed`
                self.player.health -= 1
        if fires:
            self.pods.fire()
        self.world.advance(dt)
        self.missiles.update()
        self.effects.update(dt)

    def draw(self, screen, font):
        screen.fill((12, 14, 32))
        self.sprites.draw(screen)
        self.effects.draw(screen)
        words = f"Score {self.score}    Shields {self.player.health}"
        if not self.player.alive():
            words += "    Game over"
        elif self.boss and not self.boss.alive():
            words += "    You win"
        elif self.boss:
            pygame.draw.rect(screen, "#c58aff", (80, 10, 10 * self.boss.health, 8))
        screen.blit(font.render(words, True, "white"), (14, SCREEN.bottom - 30))


def play(seconds):
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Shooter: arrows and Space")
    screen, clock = pygame.display.set_mode(SCREEN.size), pygame.time.Clock()
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    seconds = seconds or (25 if unseen else math.inf)
    game, font, by_hand = Game(), pygame.font.Font(None, 28), False
    while game.world.time < seconds:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
                return game
            by_hand |= event.type == pygame.KEYDOWN
        keys, way = pygame.key.get_pressed(), pygame.Vector2(math.cos(game.world.time * 1.5), 0)
        if by_hand:
            way.x = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
            way.y = keys[pygame.K_DOWN] - keys[pygame.K_UP]
        dt = 1 / 30 if unseen else clock.tick(60) / 1000
        game.update(dt, way, keys[pygame.K_SPACE] or not by_hand)
        game.draw(screen, font)
        pygame.display.flip()
    return game


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A scrolling shooter of plain sprites.")
    parser.add_argument("--seconds", type=float, help="stop after this long")
    game = play(parser.parse_args().seconds)
    pygame.quit()
    boss = "unseen" if game.boss is None else game.boss.health
    print(f"score={game.score} shields={game.player.health} boss={boss} sent={game.sent}")
