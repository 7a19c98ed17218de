"""CI freezes this with PyInstaller and runs it. It reaches each part only through `ph`."""

import pygame

import physics_homing as ph

scene = ph.scenes.Scene(ph.scenes.load_scene("arsenal"), seed=1)
renderer, effects = ph.view.Renderer(scene.world), ph.view.Effects(scene.world)
sounds, surface = ph.view.Sounds(scene.world), pygame.Surface((1280, 720))
for _ in range(180):
    scene.step()
    effects.update(1 / 60)
    sounds.update()
    renderer.draw(surface)
    effects.draw(surface)
assert scene.score > 0
assert any(pygame.image.tobytes(surface, "RGB"))
assert ph.World.from_bytes(ph.World(seed=1).save().to_bytes()).seed == 1
print(f"The frozen game ran. Compiled: {ph.COMPILED}")
