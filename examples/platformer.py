"""A pymunk platformer with y up, in which turrets fire homing missiles at the player.

A and D run, W or Space jumps, and the mouse fires a laser that shoots missiles down. F5 saves and
F9 loads. Until the first input it plays itself.

    python examples/platformer.py [--seconds S] [--compare]
"""

import argparse
import math
from collections import Counter

import pygame
import pymunk
from pymunk import Vec2d

import physics_homing as ph
from physics_homing.view import Camera, Effects, Renderer, Sounds, draw_background

SIZE, TILE = (960, 560), 40
LEVEL = """
####################################
#                                  #
#                                  #
#  T                            T  #
#####                          #####
#              ======              #
#                                  #
#        ====          ====        #
#                                  #
#   ====       ######       ====   #
#                ##                #
#       P                          #
#           #          #           #
####################################
"""
RUN, JUMP, LASER_RANGE = 300, 720, 260
ONE_WAY = 1  # a collision type
NOT_THE_PLAYER = pymunk.ShapeFilter(group=1)
ROCKET = ph.MissileSpec(
    speed=210,
    steering=ph.CrossProduct(6),
    radius=5,
    health=1,
    team="red",
    navigate=True,
    min_speed=60,
)


def one_way(arbiter, space, data):
    """Things pass unless they come from above. The normal points away from the platform."""
    arbiter.process_collision = arbiter.normal.y > 0.7


class Game:
    def __init__(self, rocket=ROCKET, seed=1):
        self.rocket = rocket
        self.space = pymunk.Space()
        self.space.gravity = 0, -1500
        self.world = ph.World(self.space, seed=seed)
        self.platforms, self.beam, self.counts = [], None, Counter()
        for row, line in enumerate(reversed(LEVEL.strip().splitlines())):
            for column, sign in enumerate(line):
                self.add_tile(sign, column * TILE, row * TILE)
        self.space.on_collision(ONE_WAY, None, begin=one_way)  # for the player and missiles alike
        self.quick_save()

    def add_tile(self, sign, x, y):
        if sign == "#":
            self.world.add_box((x, y, x + TILE, y + TILE))
        elif sign == "=":
            plank = pymunk.Segment(self.space.static_body, (x, y + 20), (x + TILE, y + 20), 4)
            plank.collision_type = ONE_WAY
            self.space.add(plank)
            self.platforms.append(plank)
        elif sign == "T":
            spec = ph.LauncherSpec(
                missile=self.rocket, automatic=True, cooldown=1.7, barrel=28, turn_rate=0
            )
            self.world.add_launcher((x + 20, y + 36), spec, angle=0 if x < SIZE[0] else math.pi)
        elif sign == "P":
            self.body = pymunk.Body(1, math.inf)
            self.body.position = x, y
            shape = pymunk.Circle(self.body, 16)
            shape.filter = NOT_THE_PLAYER
            self.space.add(self.body, shape)
            spec = ph.TargetSpec(health=5, team="player", respawn=ph.Respawn(delay=1.5))
            self.player = self.world.track(self.body, spec)

    def control(self, run, jump, aim):
        self.beam = None
        if not self.player.alive:
            return
        here, (_, rise) = self.body.position, self.body.velocity
        floor = self.space.segment_query_first(here, here - (0, 14), 4, NOT_THE_PLAYER)
        # pymunk moves a body before it solves contacts, so running would push through a wall.
        wall = self.space.segment_query_first(here, here + Vec2d(run * 8, 0), 12, NOT_THE_PLAYER)
        run *= wall is None or wall.shape in self.platforms
        self.body.velocity = run * RUN, JUMP if jump and floor and abs(rise) < 20 else rise
        if aim is not None:
            self.fire_laser(here, here + (aim - here).normalized() * LASER_RANGE)

    def fire_laser(self, start, end):
        """An ordinary pymunk raycast, which finds missiles as it finds walls."""
        hits = self.space.segment_query(start, end, 6, NOT_THE_PLAYER)
        if hit := min(hits, key=lambda hit: hit.alpha, default=None):
            end = start.interpolate_to(end, hit.alpha)
            if isinstance(missile := self.world.find(hit.shape.body), ph.Missile):
                missile.damage(0.1)
                self.counts["ShotDown"] += not missile.alive
        self.beam = start, end

    def autopilot(self):
        time, here = self.world.time + 0.9 * (self.world.seed - 1), self.body.position
        threats = [missile.position for missile in self.world.incoming(self.player)[:1]]
        near = [place for place in threats if math.dist(place, here) < LASER_RANGE and time % 4 < 3]
        return 1 if time % 7 < 3.5 else -1, time % 1.3 < 0.2, near[0] if near else None

    def quick_save(self):
        self.saved = self.world.save()  # it holds the player's body too

    def quick_load(self):
        self.world.restore(self.saved)


def play_unseen(spec, seed):
    """For `compare_game`: build the game, and yield its world before each step."""
    game = Game(spec, seed)
    for _ in range(30 * 60):
        yield game.world
        game.control(*game.autopilot())
        game.world.step(1 / 60)


def read_input(camera):
    keys, firing = pygame.key.get_pressed(), pygame.mouse.get_pressed()[0]
    run = (keys[pygame.K_d] or keys[pygame.K_RIGHT]) - (keys[pygame.K_a] or keys[pygame.K_LEFT])
    jump = keys[pygame.K_w] or keys[pygame.K_UP] or keys[pygame.K_SPACE]
    return run, jump, camera.to_world(pygame.mouse.get_pos()) if firing else None


def player_art():
    art = pygame.Surface((128, 128), pygame.SRCALPHA)
    pygame.draw.circle(art, (96, 200, 255), (64, 64), 64)
    pygame.draw.rect(art, (16, 30, 60), (24, 34, 80, 38), border_radius=19)
    for x in (48, 80):
        pygame.draw.circle(art, "white", (x, 53), 8)
    return ph.view.Sprite(art, radius=64)


def draw_extras(screen, camera, font, game):
    for plank in game.platforms:
        pygame.draw.line(screen, (232, 180, 90), *map(camera.to_screen, (plank.a, plank.b)), 8)
    if game.beam:
        for color, width in (((60, 200, 140), 5), ((220, 255, 235), 2)):
            pygame.draw.line(screen, color, *map(camera.to_screen, game.beam), width)
    keys = "A D run     W jump     Mouse laser     F5 save     F9 load"
    screen.blit(font.render(keys, True, (225, 232, 248)), (16, SIZE[1] - 27))


def play(seconds):
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Platformer")
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    seconds = seconds or (15 if unseen else math.inf)

    game, font, playing, time = Game(), pygame.font.Font(None, 22), False, 0.0
    world, camera = game.world, Camera(y_up=True)
    renderer = Renderer(world, target_sprite=player_art())
    effects, sounds = Effects(world, trail="smoke"), Sounds(world, muted=unseen)

    def each_step(dt):
        game.control(*(read_input(camera) if playing else game.autopilot()))

    while time < seconds:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            playing |= key is not None or event.type == pygame.MOUSEBUTTONDOWN
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return game.counts
            if key == pygame.K_F5:
                game.quick_save()
            if key == pygame.K_F9:
                game.quick_load()
                effects.clear()

        dt = 1 / 30 if unseen else clock.tick(60) / 1000
        game.counts.update(type(event).__name__ for event in world.advance(dt, each_step))
        effects.update(dt)
        sounds.update()
        time += dt

        middle = Vec2d(min(max(game.body.position.x, 480), 36 * TILE - 480), SIZE[1] / 2)
        camera = Camera.centered(middle, SIZE, y_up=True)
        draw_background(screen)
        renderer.draw(screen, camera)
        draw_extras(screen, camera, font, game)
        effects.draw(screen, camera)
        pygame.display.flip()
    return game.counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A platformer with y up and homing missiles.")
    parser.add_argument("--seconds", type=float, help="stop after this long")
    parser.add_argument("--compare", action="store_true", help="measure each drive, in no window")
    options = parser.parse_args()
    if options.compare:
        print(ph.tuning.compare_game(play_unseen, ROCKET))
    else:
        counts = play(options.seconds)
        pygame.quit()
        print(*(f"{name}={count}" for name, count in sorted(counts.items())))
