"""The state as arrays for drawing, blended between the last two steps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .._vectors import Floats, Ints, Mask, to_pairs
from .contacts import NUDGE
from .fleet import ALL

if TYPE_CHECKING:
    from .missile import Missile
    from .state import Sim
    from .target import Target


@dataclass(frozen=True)
class Snapshot:
    """Copies, a row a missile or a row a target. `targets` includes flares.

    Positions have shape (n, 2). `burning` is False once the fuel is gone. `teams` holds indices
    into `team_names`.
    """

    missiles: list[Missile]
    positions: Floats
    angles: Floats
    serials: Ints
    burning: Mask
    teams: Ints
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
    start, dt = sim.last_step
    if alpha < 1 and dt and start.count:
        before = start.locate(sim.frame.ids[rows], rows)
        move = sim.arena.shortest(position - start.position[before])
        # A body that is new, or has been put elsewhere since, has no path to blend along.
        flew = (before >= 0) & (np.abs(move - start.velocity[before] * dt) <= NUDGE)
        back = flew * (1 - alpha)
        position, angle = position - move * back, angle - start.spin[before] * dt * back
    return to_pairs(sim.arena.wrapped(position)), angle
