"""Brings dead targets back, each at a seeded random place that is free."""

import numpy as np

from ..._vectors import Vectors
from ..geometry.arena import as_vec
from ..geometry.broad_phase import overlaps
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..physics.links import TargetLink
from ..state.outbox import Outbox
from ..state.world_state import State
from . import targets, tracking

_PLACES = 8  # tried for one target in one step
_SAFE = 1.625  # times its radius from every missile that a place should be, if any is


def due_now(state: State) -> list[int]:
    table = state.targets
    slots = table.group("respawning")
    if len(slots):
        slots = slots[state.clock.is_due(table.due[slots])]
    return slots[np.lexsort((table.serial[slots], table.due[slots]))].tolist() if len(slots) else []


def revive(
    state: State, bridge: Bridge, outbox: Outbox, slots: list[int], missiles: Vectors
) -> None:
    """`missiles` holds their positions. A target with no free place tries again next step."""
    due = []
    for link in map(bridge.links.targets.__getitem__, slots):
        if link.shape is None and link.body.space is not bridge.space:
            targets.remove(state, bridge, link)
        else:
            due.append(link)
    if not due:
        return
    circles = [_circle_round(link) for link in due]
    options = _places(state, bridge, due, circles, missiles)
    for link, (centre, radius), places in zip(due, circles, options, strict=True):
        free = next((p for p in places if _is_free(bridge, link, p, centre, radius)), None)
        if free is None:
            state.targets.put(link.slot, due=state.clock.time)
            continue
        target_bodies.move_to(link.body, free - centre)
        if link.shape is not None:
            tracking.move_source(link.source, free)
            link.body.velocity = as_vec(state.targets.get("first_velocity", link.slot))
            internals.set_force(link.body, 0j, 0)
        targets.begin_life(state, bridge, link)
        outbox.emit("Respawned", link.handle)


def _circle_round(link: TargetLink) -> tuple[complex, float]:
    if link.shape is None and link.body.shapes:
        return target_bodies.circle_round(link.body)
    return 0j, link.spec.radius


def _places(
    state: State,
    bridge: Bridge,
    due: list[TargetLink],
    circles: list[tuple[complex, float]],
    missiles: Vectors,
) -> list[list[complex]]:
    """Places to try for each target, those clear of missiles first."""
    draw, corners = state.random["targets"].random, []
    for link, (centre, _) in zip(due, circles, strict=True):
        home = as_vec(state.targets.get("home", link.slot) + centre)
        corners.append((link.spec.respawn and link.spec.respawn.area) or (*home, *home))
    left, top, right, bottom = np.array(corners).T[:, :, None]
    across, down = np.array([draw() for _ in range(2 * _PLACES * len(due))]).reshape(2, -1, _PLACES)
    places = bridge.arena.wrapped(
        left + (right - left) * across + 1j * (top + (bottom - top) * down)
    )
    gaps = np.array([radius * _SAFE for _, radius in circles]).repeat(_PLACES)
    risky = np.zeros(places.shape, bool)
    for _, place, _ in overlaps(
        missiles, np.zeros(len(missiles)), places.ravel(), gaps, bridge.arena
    ):
        risky.flat[place] = True
    return list(np.take_along_axis(places, risky.argsort(kind="stable"), axis=1).tolist())


def _is_free(
    bridge: Bridge, link: TargetLink, place: complex, centre: complex, radius: float
) -> bool:
    space, body = bridge.space, link.body
    if link.shape is None and body.shapes:
        return target_bodies.body_fits(space, body, place - centre, radius)
    shifts = bridge.arena.neighbour_shifts()
    return all(target_bodies.circle_is_free(space, body, place + s, radius) for s in shifts)
