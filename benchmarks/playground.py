"""The playground's cost for each frame, with no window: docs/measurements.md.

Run: python benchmarks/playground.py [scene]
"""

import os
import sys

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")

import numpy as np
import pygame
from speed import DT, timed

from physics_homing.scenes import load_scene
from physics_homing.view.playground.app import Playground

SIZE = 1280, 720

if __name__ == "__main__":
    name = sys.argv[1] if len(sys.argv) > 1 else "heat-seeker"
    pygame.display.init()
    screen = pygame.display.set_mode(SIZE)
    app = Playground({name: load_scene(name)}, seed=1, audible=False)
    halves = (lambda: app.update(DT, SIZE)), (lambda: app.draw(screen))
    update, draw = np.mean([[timed(half, 1)[0] for half in halves] for _ in range(1500)][300:], 0)
    print(f"{name}: update {update:.2f} ms, draw {draw:.2f} ms")
