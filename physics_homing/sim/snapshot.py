"""The state as arrays for drawing, blended between the last two steps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._vectors import Floats, Ints, Mask, to_pairs
from .fleet import ALL

if TYPE_CHECKING:
    from .missile import Missile
    from .state import Sim
    from .target import Target


@dataclass(frozen=True)
class Snapshot:
    """Copies, a row a missile or a row a target. `targets` includes flares."""

    missiles: list[Missile]
    positions: Floats
    angles: Floats
    serials: Ints
    burning: Mask  # False once the fuel is gone
    teams: Ints  # indices into `team_names`
    team_names: list[str | int | None]
    targets: list[Target]
    target_positions: Floats
    target_angles: Floats


def take(sim: Sim, alpha: float) -> Snapshot:
    fleet = sim.fleet
    targets = [*sim.lives.living, *(flare for flare in sim.flares.burning if flare.alive)]
    ids = np.array([target.body.id for target in targets], np.int64)
    return Snapshot(
        list(fleet.handles),
        *_blended(sim, fleet.row, alpha),
        fleet.serial.copy(),
        sim.has_fuel(ALL),
        fleet.team.copy(),
        list(sim.teams),
        targets,
        *_blended(sim, sim.frame.locate(ids), alpha),
    )


def _blended(sim: Sim, rows: Ints, alpha: float) -> tuple[Floats, Floats]:
    position, angle = sim.frame.position[rows], sim.frame.angle[rows]
    start, end = sim.last_step
    if alpha < 1 and start.count and end.count:
        ids = sim.frame.ids[rows]
        after = end.locate(ids, rows)
        before = start.locate(ids, after)
        # A body that is new, or has been put elsewhere since, has no path to blend along.
        stayed = np.abs(sim.arena.shortest(end.position[after] - position)) < 1e-6
        back = (stayed & (after >= 0) & (before >= 0)) * (1 - alpha)
        position = position - (end.position[after] - start.position[before]) * back
        angle = angle - (end.angle[after] - start.angle[before]) * back
    return to_pairs(sim.arena.wrapped(position)), angle
