"""Brings the library's missiles and targets back into a wrapping arena."""

import pymunk

from .._vec import Vec, add_scaled
from .core import Core
from .hits.sweep import Sweep
from .physics import internals, target_bodies


def wrap(world: Core, sweep: Sweep) -> None:
    """The game's own bodies are the game's to wrap."""
    if not world.arena.wraps:
        return
    for missile in sweep.missiles:
        if missile.end is None:
            _wrap_if_outside(world, missile.body, sweep.end_of(missile))
    for target in world.targets.values():
        if target.alive and target.shape is not None and not target.followed:
            end = add_scaled(target.position, target.velocity, sweep.dt)
            _wrap_if_outside(world, target.body, end)


def _wrap_if_outside(world: Core, body: pymunk.Body, expected: Vec) -> None:
    if world.arena.inside(expected) != expected:
        target_bodies.move_to(body, world.arena.inside(internals.position_of(body)))
