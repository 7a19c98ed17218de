"""Takes the pictures in scenes.md. Run: python docs/take_gallery.py"""

import os
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import pygame

from physics_homing.scenes import list_scenes, load_scene
from physics_homing.view.playground.app import Playground

IMAGES, SIZE = Path(__file__).parent / "images", (1280, 720)
SECONDS = {
    "cross-product": 1.2,
    "orbit": 4.2,
    "race": 4.2,
    "demolition": 2.4,
    "arsenal": 18.3,
    "maze": 4.7,
    "boss": 7.9,
    "dungeon": 7.2,
}


def take(name, file, keys, size):
    app = Playground({name: load_scene(name)}, seed=1, audible=False)
    for key in keys:
        app.update(0, SIZE)
        app.handle(pygame.event.Event(pygame.KEYDOWN, key=key, mod=0))
    while app.scene.world.time < SECONDS.get(name, 4.5):
        app.update(1 / 60, SIZE)
    app.draw(screen)
    pygame.image.save(pygame.transform.smoothscale(screen, size), IMAGES / file)


pygame.display.init()
screen = pygame.display.set_mode(SIZE)
for scene in list_scenes():
    take(scene, f"scene-{scene}.png", [pygame.K_h], (640, 360))
take("heat-seeker", "playground-panel.png", [pygame.K_TAB], SIZE)
take("heat-seeker", "playground-log.png", [pygame.K_l, pygame.K_o], SIZE)
