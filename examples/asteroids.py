"""Asteroids, with its own Space, collision handler, drawing and loop, plus homing missiles.

Every line that adds the missiles ends in `# homing`. Arrows or WASD fly, and Space fires.

    python examples/asteroids.py [WEAPON.toml] [--seconds S]
"""

import argparse
import math
import random
from collections import Counter

import pygame
import pymunk
from pymunk import Vec2d

from physics_homing import Destroyed, MissileSpec, World, scenes, view  # homing

WIDTH, HEIGHT = SIZE = 960, 600
STEP = 1 / 60
SHIP, ROCK = 1, 2  # collision types
LARGE, SMALL = 52, 13  # rocks' radii
HULL = [(17, 0), (-12, 11), (-6, 0), (-12, -11)]
SKY, STONE, CHALK, CYAN = (11, 15, 31), (32, 39, 62), (176, 190, 220), (70, 200, 255)


class Game:
    def __init__(self, weapon_file=None):
        self.random = random.Random(1)
        self.space = pymunk.Space()
        self.space.on_collision(SHIP, ROCK, begin=self.crash)
        self.ship = self.add_body(SHIP, Vec2d(*SIZE) / 2, HULL)
        self.rocks = {}  # body: radius
        self.counts = Counter()
        self.score, self.wave, self.lives = 0, 0, 3
        self.reload, self.shield, self.thrusting = 0, 2, False

        usual = MissileSpec(speed=380, lifetime=3, targeting="spread")  # homing
        self.weapon = scenes.load_weapon(weapon_file) if weapon_file else usual  # homing
        self.world = world = World(self.space, seed=1, wrap=SIZE)  # homing
        world.on(Destroyed, lambda event: self.split(event.target.body))  # homing
        self.renderer = view.Renderer(world, target_sprite=None)  # homing
        self.effects, self.sounds = view.Effects(world), view.Sounds(world)  # homing

    def add_body(self, kind, position, corners):
        body = pymunk.Body()
        body.position = position
        shape = pymunk.Poly(body, corners)
        shape.density, shape.elasticity, shape.collision_type = 1, 0.9, kind
        self.space.add(body, shape)
        return body

    def add_rock(self, position, radius, heading):
        roll = self.random.uniform
        corners = [Vec2d(radius * roll(0.8, 1.1), 0).rotated(n * math.tau / 10) for n in range(10)]
        rock = self.add_body(ROCK, position, corners)
        rock.velocity = Vec2d(roll(30, 60) + 1000 / radius, 0).rotated(heading)
        rock.angular_velocity = roll(-1, 1)
        self.rocks[rock] = radius
        self.world.track(rock)  # homing

    def split(self, rock):
        radius = self.rocks.pop(rock)
        self.space.remove(rock, *rock.shapes)
        self.score += 10 * LARGE // radius
        if radius > SMALL:
            self.counts["Split"] += 1
            heading = self.random.uniform(0, math.tau)
            for way in (heading, heading + math.pi):
                self.add_rock(
                    rock.position + Vec2d(radius * 0.55, 0).rotated(way), radius // 2, way
                )

    def crash(self, arbiter, space, data):
        if self.shield <= 0:
            self.counts["Crash"] += 1
            self.lives, self.shield = self.lives - 1, 2

    def next_wave(self):
        self.wave += 1
        count = min(3 + self.wave, 9)
        for number in range(count):
            away = Vec2d(280, 0).rotated(number * math.tau / count)
            self.add_rock(self.ship.position + away, LARGE, away.angle + self.random.uniform(-1, 1))

    def step(self, turn, thrust, fire):
        if not self.rocks:
            self.next_wave()
        ship, self.thrusting = self.ship, thrust
        ship.angular_velocity = 4 * turn
        ship.velocity = (ship.velocity + ship.rotation_vector * 320 * thrust * STEP) * 0.99
        self.reload, self.shield = self.reload - STEP, self.shield - STEP
        if fire and self.reload <= 0:
            self.reload = 0.35
            self.counts["Fired"] += 1
            nose = ship.local_to_world(HULL[0])
            self.world.fire(nose, ship.angle, self.weapon, owner=ship)  # homing
        for body in (ship, *self.rocks):
            body.position = body.position.x % WIDTH, body.position.y % HEIGHT

        self.world.before_step(STEP)  # homing
        self.space.step(STEP)
        self.counts.update(type(event).__name__ for event in self.world.after_step())  # homing
        self.effects.update(STEP)  # homing
        self.sounds.update()  # homing

    def autopilot(self):
        """Turn away from the nearest rock, flee if it is close, and never stop firing."""
        gaps = [self.ship.position - rock.position for rock in self.rocks]
        gap = min(gaps, key=abs, default=Vec2d(WIDTH, 0))
        turn = self.ship.rotation_vector.get_angle_between(gap)
        return max(-1, min(turn, 1)), gap.length < 170 and abs(turn) < 1, True

    def start_again(self):
        for rock in self.rocks:
            self.space.remove(rock, *rock.shapes)
        self.rocks.clear()
        self.score, self.wave, self.lives, self.shield = 0, 0, 3, 2

    def draw(self, screen):
        screen.fill(SKY)
        for rock in self.rocks:
            for shape in rock.shapes:
                draw_outline(screen, rock, shape.get_vertices(), CHALK)
        if self.thrusting:
            flame = [(-8, 4), (-22 - self.reload * 300 % 7, 0), (-8, -4)]
            draw_outline(screen, self.ship, flame, (255, 184, 80))
        if self.lives > 0:
            blink = self.shield > 0 and self.shield % 0.3 < 0.15
            draw_outline(screen, self.ship, HULL, "white" if blink else CYAN)
        self.renderer.draw(screen)  # homing
        self.effects.draw(screen)  # homing


def draw_outline(screen, body, corners, color):
    """Again across each edge that it may overhang."""
    x, y = body.position
    for across in (0, WIDTH if x < WIDTH / 2 else -WIDTH):
        for down in (0, HEIGHT if y < HEIGHT / 2 else -HEIGHT):
            points = [body.local_to_world(corner) + Vec2d(across, down) for corner in corners]
            pygame.draw.polygon(screen, STONE, points)
            pygame.draw.aalines(screen, color, True, points)


def read_keys():
    keys = pygame.key.get_pressed()
    turn = (keys[pygame.K_RIGHT] or keys[pygame.K_d]) - (keys[pygame.K_LEFT] or keys[pygame.K_a])
    return turn, keys[pygame.K_UP] or keys[pygame.K_w], keys[pygame.K_SPACE]


def play(game, seconds):
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Asteroids")
    screen, font = pygame.display.set_mode(SIZE), pygame.font.Font(None, 26)
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    if seconds is None:
        seconds = 10 if unseen else math.inf
    clock, steps, playing = pygame.time.Clock(), 0, False
    while steps * STEP < seconds:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            if (key and not playing) or (key == pygame.K_RETURN and game.lives <= 0):
                playing = True
                game.start_again()
        if game.lives > 0:
            game.step(*(read_keys() if playing else game.autopilot()))
        elif playing:
            game.shield = 1  # the rocks drift on, through the wreck
            game.step(0, False, False)
        else:
            game.start_again()
        steps += 1

        game.draw(screen)
        status = f"SCORE {game.score}     WAVE {game.wave}     LIVES {game.lives}"
        hint = "Arrows fly. Space fires." if playing else "Press any key to play."
        screen.blit(font.render(status, True, CHALK), (16, 14))
        text = font.render(hint if game.lives > 0 else "Game over. Press Enter.", True, CYAN)
        screen.blit(text, text.get_rect(midbottom=(WIDTH / 2, HEIGHT - 14)))
        pygame.display.flip()
        clock.tick(0 if unseen else 1 / STEP)


def main():
    parser = argparse.ArgumentParser(description="Asteroids with homing missiles.")
    parser.add_argument("weapon", nargs="?", help="a weapon file, as the playground saves")
    parser.add_argument("--seconds", type=float, help="stop after this long")
    options = parser.parse_args()
    try:
        game = Game(options.weapon)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    play(game, options.seconds)
    pygame.quit()
    print(*(f"{name}={count}" for name, count in sorted(game.counts.items())))


if __name__ == "__main__":
    main()
