"""Carries a missile that orbits its owner along with that owner.

A drone circles an anchor, and moves with it. The anchor chases the owner. Drones that set out
together have the same anchor, so they stay as evenly spaced as if the owner stood still.
"""

from typing import Final

from ..._vec import Vec, add, add_scaled, capped, scaled, subtract
from ..core import Core
from ..state.missile import MissileState
from ..state.target import Lockable

_CATCH_UP: Final = 0.1  # s, in which the anchor would close its gap to the owner


def carry(core: Core, missile: MissileState, owner: Lockable, position: Vec, dt: float) -> Vec:
    """Returns the offset from `position` to the anchor."""
    anchor = owner.position if missile.anchor is None else missile.anchor
    catching_up = scaled(core.arena.between(anchor, owner.position), 1 / max(_CATCH_UP, dt))
    velocity = add(owner.lead_velocity(), capped(catching_up, 2 * missile.traits.spec.speed))
    change, missile.carried = subtract(velocity, missile.carried), velocity
    missile.drift, missile.anchor = add(missile.drift, change), add_scaled(anchor, velocity, dt)
    if missile.traits.has_thrust:  # its `position` is where this step will end
        missile.velocity = add(missile.velocity, change)
        missile.drive(missile.velocity, missile.spin)
        anchor = add_scaled(missile.anchor, change, -dt)
    return core.arena.between(position, anchor)
