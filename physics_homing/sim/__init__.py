"""The simulation. `world` is its public face, and `step` orders the phases of a step."""

import pymunk

# The core loads first, so an old pymunk is named here, before any part of it is missed.
if tuple(map(int, pymunk.version.split(".")[:2])) < (7, 4):
    raise ImportError(
        f"physics_homing needs pymunk 7.4 or later, but {pymunk.version} is installed. Run: "
        'pip install "pymunk>=7.4,<7.5". arcade 3 pins an older pymunk; arcade 4 does not.'
    )
