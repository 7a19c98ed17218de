"""Teams and launchers: a turret shoots down the missiles that a raider fires at a base."""

from collections import Counter

import physics_homing as ph

world = ph.World(seed=1)
base = world.add_target((0, 0), ph.TargetSpec(radius=30, health=20, team="blue"))

rocket = ph.MissileSpec(speed=180, team="red", health=1, weave=ph.Weave())
world.add_launcher((900, -200), ph.LauncherSpec(missile=rocket, automatic=True, cooldown=0.4))

interceptor = ph.MissileSpec(
    speed=450,
    lead=1,
    fuse=6,
    targeting="spread",
    seeker=ph.Seeker(prey="missiles", range=400, on_lost="detonate"),
)
turret = ph.LauncherSpec(missile=interceptor, automatic=True, cooldown=0.5, turn_rate=4)
world.add_launcher((0, 0), turret, mount=base)

struck = Counter()
world.on(ph.Hit, lambda hit: struck.update([hit.target.kind]))
for _ in range(900):
    world.step(1 / 60)
print(f"shot down: {struck['missile']}, got through: {struck['target']}")
