"""Draws the picture of styles in drawing.md. Run: python docs/draw_styles.py"""

from pathlib import Path

import pygame

import physics_homing as ph
from physics_homing.view import Effects, Renderer, Style

STYLES = [
    Style(),
    Style("laser", "hotpink", width=8, explosion="spark"),
    Style("smoke"),
    Style("smoke", "mediumpurple", width=32),
    Style(color="orange", width=6, seconds=0.3, explosion="spark"),
]

world, picture = ph.World(seed=1), pygame.Surface((1000, 330))
effects, renderer = Effects(world, style=lambda missile: STYLES[missile.data]), Renderer(world)
for step in range(96):
    for number in range(len(STYLES)) if step in (0, 26) else ():
        goal = 450, 45 + 60 * number
        spec = ph.MissileSpec(lifetime=1.45 + 0.06 * (STYLES[number].explosion == "spark"))
        world.fire((20, goal[1]), -0.5, spec, target=goal, data=number)
    world.step(1 / 60)
    effects.update(1 / 60)
for left, background in ((0, (16, 20, 36)), (500, (226, 222, 208))):
    half = picture.subsurface((left, 0, 500, 330))
    half.fill(background)
    renderer.draw(half)
    effects.draw(half)
pygame.image.save(picture, Path(__file__).parent / "images" / "styles.png")
