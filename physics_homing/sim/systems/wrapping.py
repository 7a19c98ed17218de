"""Brings the library's missiles and targets back into a wrapping arena."""

from collections.abc import Container

import pymunk

from ..._vectors import Vectors
from ..geometry.arena import as_vec
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..state.world_state import State
from .paths import Paths

Shifted = dict[pymunk.Body, complex]


def hold_contacts(state: State, bridge: Bridge, paths: Paths, placed: Container[int]) -> Shifted:
    """A missile that touches a shape across a seam spends pymunk's step on that shape's side, so
    that the contact goes on. Returns the moves to undo."""
    shifted = Shifted()
    for ours, other in bridge.handler.earlier_contacts():
        link = ours.body and bridge.links.missile_of.get(ours.body)
        row = link and state.missiles.row_of.get(link.serial)
        if not link or not isinstance(row, int) or row in placed or link.body in shifted:
            continue
        moving, end = paths.shape(other), paths.start.item(row) + paths.move.item(row)
        shifts = bridge.arena.neighbour_shifts()
        touching = (s for s in shifts if moving.closest(end + s, 1)[0] < link.spec.radius)
        if other.space is not None and (shift := next(touching, 0j)):
            link.body.position += as_vec(shift)
            shifted[link.body] = shift
    return shifted


def put_back(shifted: Shifted) -> None:
    for body, shift in shifted.items():
        target_bodies.move_to(body, internals.read_state(body)[0] - shift)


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
        if link and link.has_own_body and link.source is None:
            bodies.append(link.body)
    for body in bodies:
        target_bodies.move_to(body, arena.inside(complex(*body.position)))
