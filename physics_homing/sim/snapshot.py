"""The state as arrays for drawing, blended between the last two steps."""

from dataclasses import dataclass, field

import numpy as np

from .._vectors import NO_ROWS, Floats, Ints, Mask, to_pairs
from .handles.core import Core
from .handles.launcher import Launcher
from .handles.missile import Missile
from .handles.target import Target
from .physics.bridge import Bridge
from .physics.frame import Frame
from .systems import damage, launchers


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
    shown, target_positions, target_angles, velocities = _blended(
        bridge, frame, table.body_id[slots], table.frame_row[slots], table.core[slots], alpha
    )
    slots = slots[shown]
    return Snapshot(
        [links.missiles[serial].handle for serial in serials.tolist()],
        poses[0],
        poses[1],
        serials,
        ~state.clock.is_due(whole("born")[rows] + whole("fuel")[rows]),
        whole("team")[rows],
        list(state.teams),
        [links.things[slot] for slot in slots.tolist()],
        target_positions,
        target_angles,
        state.clock.time,
        table.team[slots],
        table.health[slots],
        table.hidden[slots],
        velocities,
        *_launchers(core, slots, target_positions),
    )


def _launchers(core: Core, slots: Ints, positions: Floats) -> tuple[list[Launcher], Floats, Floats]:
    """One that a target carries is blended as that target is, and left out while it is dead."""
    state, links = core.state, core.bridge.links
    row_of = dict(zip(slots.tolist(), range(len(slots)), strict=True)) if links.launchers else {}
    handles, poses = [], []
    for link in links.launchers.values():
        launcher, carrier = state.launchers[link.number], link.mount and links.target_of(link.mount)
        if carrier and not damage.is_alive(state.targets, carrier):
            continue
        place, angle = launchers.pose_of(link, launcher)
        if carrier and carrier.slot in row_of:
            place += complex(*positions[row_of[carrier.slot]]) - complex(*carrier.body.position)
        handles.append(link.handle)
        poses.append((place.real, place.imag, angle + launcher.angle))
    array = np.array(poses).reshape(-1, 3)
    return handles, array[:, :2].copy(), array[:, 2]


def _blended(
    bridge: Bridge, frame: Frame, ids: Ints, guess: Ints, size: Floats, alpha: float
) -> tuple[Mask, Floats, Floats, Floats]:
    """Which of these bodies are in the Space, and their positions, angles and velocities."""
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
    return (
        shown,
        to_pairs(bridge.arena.wrapped(position)),
        angle,
        to_pairs(frame.velocity[rows[shown]]),
    )
