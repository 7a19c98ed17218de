"""Draw a World with the game's own art, through a camera that moves and zooms.

Click to fire; the wheel zooms. Until then it fires by itself.

    python examples/own_sprites.py [--seconds S]
"""

import argparse
import math
from collections import Counter

import pygame

import physics_homing as ph
from physics_homing.view import Camera, Effects, Renderer, Sprite

SIZE = 900, 560
MEADOW, DAISY = (52, 104, 72), (104, 156, 108)
BEE = ph.MissileSpec(speed=240, weave=ph.Weave(), targeting="spread", team="bees")


def bee_art():
    """It faces up. Art drawn large and scaled down stays smooth as it turns and zooms."""
    art = pygame.Surface((96, 96), pygame.SRCALPHA)
    for left in (2, 54):
        pygame.draw.ellipse(art, (235, 245, 255, 210), (left, 32, 40, 26))
    pygame.draw.ellipse(art, (255, 206, 60), (28, 20, 40, 70))
    for top in (44, 62):
        pygame.draw.rect(art, (44, 34, 28), (29, top, 38, 9), border_radius=3)
    pygame.draw.circle(art, (44, 34, 28), (48, 20), 14)
    return art


def flower_art(color):
    art = pygame.Surface((160, 160), pygame.SRCALPHA)
    for degrees in range(0, 360, 60):
        pygame.draw.circle(art, color, pygame.Vector2(50, 0).rotate(degrees).elementwise() + 80, 28)
    pygame.draw.circle(art, (255, 214, 84), (80, 80), 30)
    return art


def make_world():
    world = ph.World(seed=1)
    for number in range(8):
        spec = ph.TargetSpec(radius=18 + number * 2, health=3, respawn=ph.Respawn(delay=2))
        world.add_target(pygame.Vector2(230, 0).rotate(45 * number), spec)
    return world


def make_renderer(world):
    # `radius` says how large the art is, so that each flower is sized to its target.
    fresh, visited = (Sprite(flower_art(color), radius=78) for color in ("white", "hotpink"))
    return Renderer(
        world,
        missile_sprite=Sprite(bee_art(), facing="up", scale=0.3),
        target_sprite=lambda target: fresh if target.health == target.spec.health else visited,
        exhaust=False,
        health_bars=False,
    )


def draw_meadow(screen, camera):
    screen.fill(MEADOW)
    for x in range(-900, 901, 100):
        for y in range(-600, 601, 100):
            pygame.draw.circle(screen, DAISY, camera.to_screen((x, y)), 3 * camera.zoom)


def play(seconds):
    pygame.display.init()
    pygame.display.set_caption("Own sprites: click to fire, wheel to zoom")
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    if seconds is None:
        seconds = 5 if unseen else math.inf

    world, counts, zoom, clicked = make_world(), Counter(), 1.0, False
    renderer, effects = make_renderer(world), Effects(world, team_colors={"bees": "gold"})
    camera, time = Camera.centered((0, 0), SIZE), 0.0
    while time < seconds:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
                return counts
            if event.type == pygame.MOUSEWHEEL:
                zoom = min(max(zoom * 1.1**event.y, 0.5), 3)
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                clicked = True
                world.fire(camera.to_world(event.pos), -math.pi / 2, BEE)
        if not clicked and world.fired < time * 4:
            world.fire((0, 0), world.fired * 2.4, BEE)

        # Frames need not keep time with steps: the Renderer blends between the last two.
        dt = 1 / 50 if unseen else clock.tick(144) / 1000
        counts.update(type(event).__name__ for event in world.advance(dt))
        effects.update(dt)
        time += dt

        camera = Camera.centered((90 * math.sin(time / 2), 20 * math.sin(time)), SIZE, zoom)
        draw_meadow(screen, camera)
        renderer.draw(screen, camera)
        effects.draw(screen, camera)
        pygame.display.flip()
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A World drawn with a game's own art.")
    parser.add_argument("--seconds", type=float, help="stop after this long")
    counts = play(parser.parse_args().seconds)
    pygame.quit()
    print(*(f"{name}={count}" for name, count in sorted(counts.items())))
