"""Steering rules of your own: one on arrays, and one for a single missile."""

import numpy as np

import physics_homing as ph


def slows_for_corners(view):
    """The cross-product rule, at half speed while the target is well off the nose."""
    speeds = view.top_speed * np.where(np.abs(view.error) > 0.5, 0.5, 1)
    return ph.CrossProduct(4)(view), speeds


@ph.per_missile
def last_second_snap(missile):
    rule = ph.FixedTurn(9) if missile.distance < 150 else ph.CrossProduct(1)
    return rule(missile)


for name, steering in [("slows for corners", slows_for_corners), ("snap", last_second_snap)]:
    world = ph.World(seed=1)
    world.add_target((300, 250))
    world.fire((0, 0), 0, ph.MissileSpec(steering=steering))
    world.on(ph.Hit, lambda hit, name=name: print(f"{name}: hit after {hit.time:.2f} s"))
    for _ in range(300):
        world.step(1 / 60)
