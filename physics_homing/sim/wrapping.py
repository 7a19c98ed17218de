"""Brings the library's missiles and targets back into a wrapping arena."""

import pymunk

from .._vec import Vec, add_scaled
from .core import Core
from .hits.sweep import Sweep
from .physics import target_bodies
from .physics.raw import properties


def wrap(core: Core, sweep: Sweep) -> None:
    """The game's own bodies are the game's to wrap."""
    if not core.arena.wraps:
        return
    for missile in sweep.missiles:
        if missile.end is None:
            _wrap_if_outside(core, missile.body, sweep.end_of(missile))
    for target in core.targets.values():
        if target.alive and target.shape is not None:
            end = add_scaled(target.position, target.velocity, sweep.dt)
            _wrap_if_outside(core, target.body, end)


def _wrap_if_outside(core: Core, body: pymunk.Body, expected: Vec) -> None:
    if core.arena.inside(expected) != expected:
        target_bodies.move_to(body, core.arena.inside(properties.position_of(body)))
