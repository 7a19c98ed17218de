"""A tower defence made of plain pygame sprites and rects.

The keys 1 to 4 pick a tower, and a click builds it. Until then it builds by itself.

    python examples/tower_defence.py [--seconds S]
"""

import argparse
import itertools
import math
from collections import Counter
from dataclasses import replace

import pygame

import physics_homing as ph
from physics_homing.view import Effects, Renderer, Sounds, Sprite

SIZE, PRICE, BOUNTY = (960, 600), 50, 6
PATH = [(-30, 150), (300, 150), (300, 450), (560, 450), (560, 210), (800, 210), (800, 630)]
ROCKS = [pygame.Rect(box) for box in ((400, 250, 60, 90), (650, 330, 50, 50), (90, 400, 90, 60))]
DEMO_SITES = [(640, 275), (490, 385), (225, 225), (365, 200), (725, 440), (230, 400), (880, 300)]
GRASS, ROAD, VERGE, TEXT = (30, 58, 50), (96, 86, 70), (62, 66, 54), (232, 238, 230)

SHOT = ph.MissileSpec(
    speed=420,
    steering=ph.CrossProduct(10),
    lead=1,
    lifetime=1.6,
    team="towers",
    explosion_radius=12,
    seeker=ph.Seeker(range=190),
)
TOWERS = {  # name: colour, weapon, cooldown
    "dart": ((120, 205, 255), SHOT, 0.35),
    "mortar": ((255, 170, 70), replace(SHOT, radius=5, blast=ph.Blast(70, 3)), 1.5),
    "chain": ((255, 235, 110), replace(SHOT, speed=600, steering=ph.Face(), pierce=3), 1.0),
    "frost": ((190, 160, 255), replace(SHOT, damage=0, blast=ph.Blast(55, 0.4)), 0.9),
}


class Creep(pygame.sprite.Sprite):
    """It walks the path by moving its rect. The library works out its velocity."""

    def __init__(self, health, armoured, *groups):
        super().__init__(*groups)
        self.health, self.armour, self.chilled = health, 0.5 * armoured, 0.0
        self.place, self.route = pygame.Vector2(PATH[0]), list(PATH[1:])
        self.rect = pygame.Rect((0, 0), (32, 32) if armoured else (24, 24))
        self.rect.center = self.place

    def update(self, dt):
        self.chilled -= dt
        self.place.move_towards_ip(self.route[0], (35 if self.chilled > 0 else 85) * dt)
        self.rect.center = self.place
        if self.place == self.route[0]:
            self.route.pop(0)


class Game:
    def __init__(self):
        self.world, self.creeps = ph.World(seed=1), pygame.sprite.Group()
        self.gold, self.lives, self.sent = 3 * PRICE, 20, 0
        self.kills, self.kinds = Counter(), {}  # both by launcher
        for rock in ROCKS:
            self.world.add_box(rock)
        self.world.track_group(self.creeps, health="health")
        self.world.on_damage(self.armour)
        self.world.on(ph.Damaged, self.chill)
        self.world.on(ph.Destroyed, self.reward)

    def armour(self, damage):
        return max(damage.amount - damage.target.source.armour, damage.amount / 4)

    def chill(self, event):
        if self.kinds[event.missile.launcher] == "frost":
            event.target.source.chilled = 1.5

    def reward(self, event):
        self.kills[event.missile.launcher] += 1
        self.gold += BOUNTY

    def can_build(self, place):
        site = pygame.Rect(place[0] - 20, place[1] - 20, 40, 40)
        on_road = any(site.inflate(44, 44).clipline(*leg) for leg in itertools.pairwise(PATH))
        crowded = any(math.dist(place, tower.position) < 44 for tower in self.kinds)
        return self.gold >= PRICE and not (on_road or crowded or site.collidelist(ROCKS) >= 0)

    def build(self, place, kind):
        if self.can_build(place):
            _, weapon, cooldown = TOWERS[kind]
            spec = ph.LauncherSpec(missile=weapon, cooldown=cooldown, automatic=True, barrel=22)
            self.kinds[self.world.add_launcher(place, spec)] = kind
            self.gold -= PRICE

    def step(self, dt):
        """`world.advance` calls this before each fixed step."""
        if self.lives and self.sent < self.world.time * 1.6:
            self.sent += 1
            Creep(3 + self.sent // 7, self.sent % 5 == 0, self.creeps)
        self.creeps.update(dt)
        for creep in self.creeps:
            if not creep.route:
                creep.kill()  # the library drops it, and every lock on it
                self.lives = max(self.lives - 1, 0)


def make_map():
    picture = pygame.Surface(SIZE)
    picture.fill(GRASS)
    for x, y in itertools.product(range(0, SIZE[0], 60), range(0, SIZE[1], 60)):
        if (x + y) % 120:
            picture.fill((33, 63, 54), (x, y, 60, 60))
    for color, width in ((VERGE, 54), (ROAD, 44)):
        for start, end in itertools.pairwise(PATH):
            leg = pygame.Rect(start, (0, 0)).union(end, (0, 0)).inflate(width, width)
            pygame.draw.rect(picture, color, leg, border_radius=width // 2)
    for rock in ROCKS:
        pygame.draw.rect(picture, (20, 38, 36), rock.move(4, 5), border_radius=8)
        pygame.draw.rect(picture, (104, 116, 122), rock, border_radius=8)
        pygame.draw.rect(picture, (134, 146, 150), rock.inflate(-14, -14), border_radius=6)
    return picture


def draw_towers(screen, font, game, chosen):
    for tower, kind in game.kinds.items():
        pygame.draw.circle(screen, TOWERS[kind][0], tower.position, 25, 2)
        label = font.render(f"{kind} {game.kills[tower]}", True, TOWERS[kind][0])
        screen.blit(label, label.get_rect(center=(tower.position.x, tower.position.y + 36)))
    screen.fill((16, 28, 28), (0, 0, SIZE[0], 36))
    for number, (kind, (color, _, _)) in enumerate(TOWERS.items()):
        box = screen.blit(font.render(f"{number + 1} {kind}", True, color), (16 + 95 * number, 11))
        if kind == chosen:
            pygame.draw.rect(screen, color, box.inflate(16, 10), 1, border_radius=6)
    lives = f"Lives {game.lives}" if game.lives else "Game over"
    status = font.render(f"Click to build for {PRICE}     Gold {game.gold}     {lives}", True, TEXT)
    screen.blit(status, (SIZE[0] - 16 - status.get_width(), 11))


def play(seconds):
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Tower defence")
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    seconds = seconds or (20 if unseen else math.inf)

    game, background, font = Game(), make_map(), pygame.font.Font(None, 22)
    world, chosen, clicked = game.world, "dart", False
    light, heavy = Sprite("ball", radius=21), Sprite("drone", radius=22)
    renderer = Renderer(
        world, target_sprite=lambda target: heavy if target.source.armour else light, walls=False
    )
    effects, sounds = Effects(world), Sounds(world, muted=unseen)
    while world.time < seconds:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
                return game
            if event.type == pygame.KEYDOWN and 0 <= event.key - pygame.K_1 < len(TOWERS):
                chosen = list(TOWERS)[event.key - pygame.K_1]
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                clicked = True
                game.build(event.pos, chosen)
        if not clicked and (built := len(game.kinds)) < len(DEMO_SITES):
            game.build(DEMO_SITES[built], list(TOWERS)[built % len(TOWERS)])

        dt = 1 / 30 if unseen else clock.tick(60) / 1000
        world.advance(dt, each_step=game.step)
        effects.update(dt)
        sounds.update()

        screen.blit(background, (0, 0))
        renderer.draw(screen)
        effects.draw(screen)
        draw_towers(screen, font, game, chosen)
        if pygame.mouse.get_focused() and game.can_build(mouse := pygame.mouse.get_pos()):
            pygame.draw.circle(screen, TOWERS[chosen][0], mouse, SHOT.seeker.range, 1)
        pygame.display.flip()
    return game


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A tower defence made of plain sprites.")
    parser.add_argument("--seconds", type=float, help="stop after this long")
    game = play(parser.parse_args().seconds)
    pygame.quit()
    credit = Counter(game.kinds[tower] for tower in game.kills.elements())
    print(*(f"{kind}={credit[kind]}" for kind in TOWERS), f"sent={game.sent} lives={game.lives}")
