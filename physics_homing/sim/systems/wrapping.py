"""Brings the library's missiles and targets back into a wrapping arena."""

from ..._vectors import Vectors
from ..physics import target_bodies
from ..physics.bridge import Bridge
from ..state.world_state import State


def wrap(state: State, bridge: Bridge, missile_ends: Vectors, dt: float) -> None:
    """The game's own bodies are the game's to wrap."""
    arena, links, targets = bridge.arena, bridge.links, state.targets
    outside = state.missiles.serial[arena.wrapped(missile_ends) != missile_ends]
    bodies = [
        links.missiles[serial].body for serial in outside.tolist() if serial in links.missiles
    ]
    ends = targets.position + targets.velocity * dt
    for slot in ((arena.wrapped(ends) != ends) & targets.alive).nonzero()[0].tolist():
        link = links.targets.get(slot)
        if link and link.shape is not None and link.missile is None and link.source is None:
            bodies.append(link.body)
    for body in bodies:
        target_bodies.move_to(body, arena.inside(complex(*body.position)))
