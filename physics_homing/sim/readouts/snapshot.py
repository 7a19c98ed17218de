"""The state as arrays for drawing, blended between the last two steps."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._arrays import Floats, Ints, Mask
from ..core import Core
from ..handles.launcher import Launcher
from ..handles.missile import Missile
from ..handles.target import Target
from . import blending


@dataclass(frozen=True)
class Snapshot:
    """Copies, with a row for each missile, target or launcher. `targets` includes flares.

    Positions have shape (n, 2). `burning` is False once the fuel is gone. `teams` and
    `target_teams` hold indices into `team_names`. `stage_began` is when each missile took its
    present spec. A `Renderer` can draw a snapshot at any later time.
    """

    time: float
    team_names: list[str | int | None]
    missiles: list[Missile]
    positions: Floats
    angles: Floats
    serials: Ints
    burning: Mask
    teams: Ints
    stage_began: Floats
    targets: list[Target]
    target_positions: Floats
    target_angles: Floats
    target_velocities: Floats
    target_teams: Ints
    target_health: Floats
    target_hidden: Mask
    launchers: list[Launcher]
    launcher_positions: Floats
    launcher_angles: Floats


def missiles(core: Core, alpha: float) -> Iterable[tuple[Missile, tuple[float, ...]]]:
    """Each with its row of `blending.missile_rows`. It costs nothing for each target."""
    rows = _read_missiles(core, alpha)
    return zip(rows.handles, struct.iter_unpack("<7d", rows.numbers.getvalue()), strict=True)


def _read_missiles(core: Core, alpha: float) -> blending.Rows:
    core.repair_copy()
    if not core.edits.in_step:
        core.bodies.read(strict=False)
    return blending.missile_rows(core, alpha)


def take(core: Core, alpha: float) -> Snapshot:
    """It leaves out what is not in the Space."""
    missiles, of_missiles = _columns(_read_missiles(core, alpha), 7)
    targets, of_targets = _columns(blending.target_rows(core, alpha), 8)
    launchers, of_launchers = _columns(blending.launcher_rows(core, alpha), 3)
    return Snapshot(
        missiles=missiles,
        positions=of_missiles[:, :2].copy(),
        angles=of_missiles[:, 2].copy(),
        serials=of_missiles[:, 3].astype(np.int64),
        burning=of_missiles[:, 4].astype(bool),
        teams=of_missiles[:, 5].astype(np.int64),
        stage_began=of_missiles[:, 6].copy(),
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


def _columns(rows: blending.Rows, width: int) -> tuple[list[Any], Floats]:
    return rows.handles, np.frombuffer(rows.numbers.getvalue(), "<f8").reshape(-1, width)
