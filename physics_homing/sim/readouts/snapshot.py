"""The state as arrays for drawing, blended between the last two steps."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._arrays import NO_ROWS, Floats, Ints, Mask
from ..core import Core
from ..handles.launcher import Launcher
from ..handles.missile import Missile
from ..handles.target import Target
from . import blending


@dataclass(frozen=True)
class Snapshot:
    """Copies, with a row for each missile, target or launcher. `targets` includes flares.

    Positions have shape (n, 2). `burning` is False once the fuel is gone. `teams` and
    `target_teams` hold indices into `team_names`. A `Renderer` can draw one at any later time.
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
    time: float = 0.0
    target_teams: Ints = field(default_factory=NO_ROWS.copy)
    target_health: Floats = field(default_factory=lambda: np.zeros(0))
    target_hidden: Mask = field(default_factory=lambda: np.zeros(0, bool))
    target_velocities: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    launchers: list[Launcher] = field(default_factory=list)
    launcher_positions: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    launcher_angles: Floats = field(default_factory=lambda: np.zeros(0))

    def __post_init__(self) -> None:
        # When each missile took its spec. It tells `view` which looks to choose again.
        self._stages: Floats
        object.__setattr__(self, "_stages", np.zeros(len(self.serials)))


def take(core: Core, alpha: float) -> Snapshot:
    """It leaves out what is not in the Space."""
    core.repair_copy()
    if not core.edits.in_step:
        core.bodies.read(strict=False)
    missiles, of_missiles = _columns(blending.missile_rows(core, alpha), 7)
    targets, of_targets = _columns(blending.target_rows(core, alpha), 8)
    launchers, of_launchers = _columns(blending.launcher_rows(core, alpha), 3)
    state = Snapshot(
        missiles=missiles,
        positions=of_missiles[:, :2].copy(),
        angles=of_missiles[:, 2].copy(),
        serials=of_missiles[:, 3].astype(np.int64),
        burning=of_missiles[:, 4].astype(bool),
        teams=of_missiles[:, 5].astype(np.int64),
        team_names=list(core.teams),
        targets=targets,
        target_positions=of_targets[:, :2].copy(),
        target_angles=of_targets[:, 2].copy(),
        time=core.time,
        target_health=of_targets[:, 3].copy(),
        target_hidden=of_targets[:, 4].astype(bool),
        target_teams=of_targets[:, 5].astype(np.int64),
        target_velocities=of_targets[:, 6:].copy(),
        launchers=launchers,
        launcher_positions=of_launchers[:, :2].copy(),
        launcher_angles=of_launchers[:, 2].copy(),
    )
    vars(state)["_stages"] = of_missiles[:, 6]
    return state


def _columns(rows: blending.Rows, width: int) -> tuple[list[Any], Floats]:
    return rows.handles, np.frombuffer(rows.numbers.getvalue(), "<f8").reshape(-1, width)
