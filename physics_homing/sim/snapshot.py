"""The state as arrays for drawing, blended between the last two steps."""

from dataclasses import dataclass

import numpy as np

from .._vectors import Floats, Ints, Mask, to_pairs
from .handles.core import Core
from .handles.missile import Missile
from .handles.target import Target
from .physics.bridge import Bridge
from .physics.frame import Frame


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


def take(core: Core, alpha: float) -> Snapshot:
    """It leaves out what is not in the Space."""
    (state, bridge, _), links = core, core.bridge.links
    whole, table = state.missiles.whole, state.targets
    bridge.refresh_ids(state.missiles, table)
    frame = bridge.read()
    rows = whole("flags").nonzero()[0]
    shown, *poses = _blended(
        bridge,
        frame,
        whole("body_id")[rows],
        whole("frame_row")[rows],
        whole("radius")[rows],
        alpha,
    )
    rows = rows[shown]
    serials = whole("serial")[rows]
    flares = table.group("flares")
    slots = np.array([*table.living, *flares[table.serial[flares].argsort()].tolist()], np.intp)
    shown, *target_poses = _blended(
        bridge, frame, table.body_id[slots], table.frame_row[slots], table.core[slots], alpha
    )
    return Snapshot(
        [links.missiles[serial].handle for serial in serials.tolist()],
        poses[0],
        poses[1],
        serials,
        ~state.clock.is_due(whole("born")[rows] + whole("fuel")[rows]),
        whole("team")[rows],
        list(state.teams),
        [links.things[slot] for slot in slots[shown].tolist()],
        *target_poses,
    )


def _blended(
    bridge: Bridge, frame: Frame, ids: Ints, guess: Ints, size: Floats, alpha: float
) -> tuple[Mask, Floats, Floats]:
    """Which of these bodies are in the Space, and their positions and angles."""
    rows, shown = guess.copy(), np.ones(len(ids), bool)
    shown[frame.locate(ids, rows)] = False
    position, angle = frame.position[rows[shown]], frame.angle[rows[shown]]
    start, dt = bridge.frame, bridge.frame_dt
    if alpha < 1 and dt and len(start.ids):
        before = guess[shown]
        new = start.locate(ids[shown], before)
        move = bridge.arena.shortest(position - start.position[before])
        # A body that is new, or has been put elsewhere since, has no path to blend along.
        back = (np.abs(move - start.velocity[before] * dt) <= size[shown]) * (1 - alpha)
        back[new] = 0
        position, angle = position - move * back, angle - start.spin[before] * dt * back
    return shown, to_pairs(bridge.arena.wrapped(position)), angle
