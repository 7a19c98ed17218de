"""Draw a World with pyglet, from `world.snapshot()`. It needs no pygame. pyglet's y grows upwards.

python examples/pyglet_drawing.py [SECONDS]
"""

import math
import sys

import pyglet

import physics_homing as ph

AREA = 0, 0, 800, 500

world = ph.World(seed=1)
world.add_walls(AREA)
for x in (300, 500, 700):
    world.add_target((x, 350), ph.TargetSpec(motion=ph.Drift(90), respawn=ph.Respawn(1, AREA)))
world.add_launcher((60, 60), ph.LauncherSpec(automatic=True))
kills = []
world.on(ph.Destroyed, kills.append)
window = pyglet.window.Window(*AREA[2:], caption="Homing missiles in pyglet")


@window.event
def on_draw():
    state, batch, shapes = world.snapshot(), pyglet.graphics.Batch(), []
    for target, (x, y) in zip(state.targets, state.target_positions, strict=True):
        radius = target.spec.radius
        shapes.append(pyglet.shapes.Circle(x, y, radius, color=(255, 96, 110), batch=batch))
    for (x, y), angle in zip(state.positions, state.angles, strict=True):
        dart = pyglet.shapes.Rectangle(x, y, 18, 4, color=(110, 200, 255), batch=batch)
        dart.anchor_position = 15, 2
        dart.rotation = -math.degrees(angle)  # pyglet turns clockwise, in degrees
        shapes.append(dart)
    window.clear()
    batch.draw()


pyglet.clock.schedule_interval(world.advance, 1 / 60)
if len(sys.argv) > 1:
    pyglet.clock.schedule_once(lambda dt: pyglet.app.exit(), float(sys.argv[1]))
pyglet.app.run()
print(f"Destroyed={len(kills)}")
