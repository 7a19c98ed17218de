"""A whole program: one target, one missile, and what happens to them."""

import physics_homing as ph

world = ph.World(seed=1)
comeback = ph.Respawn(delay=1, area=(0, 0, 600, 400))
world.add_target((500, 120), ph.TargetSpec(respawn=comeback))

spec = ph.MissileSpec(speed=300, steering=ph.CrossProduct(turn_rate=4))
world.fire((50, 380), angle=0, spec=spec)

world.on(ph.Explosion, lambda boom: print(f"{boom.time:.2f} s: boom at {boom.point.int_tuple}"))
world.on(ph.Respawned, lambda event: print(f"{event.time:.2f} s: back as {event.target}"))

for _ in range(300):
    world.step(1 / 60)
