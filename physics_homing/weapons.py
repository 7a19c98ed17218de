"""Ready weapons. Pass one to `World.fire`, or make a variant with `dataclasses.replace`."""

from .specs.missile import Blast, MissileSpec, Seeker, Solid
from .steering.rules import FixedTurn

__all__ = ["BULLET", "DODGEABLE", "GRENADE", "PATHFINDER"]

# It flies straight, and vanishes after 1,400 px.
BULLET = MissileSpec(
    speed=700, targeting="none", lifetime=2, on_expiry="fizzle", explosion_radius=8
)

# An enemy's shot. It hits a player who stands or walks. Once it is sidestepped, it flies on.
DODGEABLE = MissileSpec(
    speed=240,
    steering=FixedTurn(1),
    assist=False,
    seeker=Seeker(keep_cone=1, on_lost="straight"),
    lifetime=6,
    on_expiry="fizzle",
)

# It finds its way round a level, and slows down to get through doors that are one tile wide.
PATHFINDER = MissileSpec(navigate=True, min_speed=15, lifetime=30)

# It falls under the world's gravity and bounces. It bursts on a target, or after two seconds.
GRENADE = MissileSpec(
    speed=420,
    drive="thrust",
    fuel=0,
    targeting="none",
    radius=5,
    solid=Solid(elasticity=0.4),
    bounces=1000,
    lifetime=2,
    blast=Blast(90, damage=3, impulse=300),
)
