"""The order of a step, in the two halves that lie either side of `space.step`."""

from typing import NamedTuple

from .handles.core import Core
from .physics import internals
from .physics.bridge import SWARM
from .physics.frame import Frame
from .state import features
from .systems import (
    blasts,
    crowds,
    drives,
    expiry,
    flares,
    guidance,
    hits,
    launchers,
    reconcile,
    respawn,
    target_motion,
    targeting,
    tracking,
    wrapping,
)
from .systems.paths import Paths


class Plan(NamedTuple):
    """What the first half hands to the second."""

    paths: Paths
    placed: hits.Placed
    shifted: wrapping.Shifted


def before_physics(core: Core, dt: float) -> Plan:
    state, bridge, outbox = core
    missiles, targets = state.missiles, state.targets

    bridge.flush()
    if followed := len(targets.group("followed")):
        outbox.call(tracking.follow_sources, state, bridge)
    if state.launchers:
        reconcile.look_at_targets(state, bridge)
        launchers.update(state, bridge, outbox, dt)
    reconcile.read_space(state, bridge)
    fired = state.made.missiles
    if (
        followed
        or missiles.any_flags & features.LEAD
        or (state.launchers and launchers.any_lead(state))
    ):
        tracking.estimate_velocities(targets, bridge, state.clock.steps + 1, dt)
    targeting.drop_dead_locks(state, bridge, outbox)
    if (
        missiles.commit()
        or len(missiles.row_of) != len(bridge.missile_angle)
        or fired != state.made.missiles
    ):
        reconcile.read_space(state, bridge)  # a lost lock has made a missile explode
    outbox.game_code_ran = False
    bridge.handler.prepare()
    crowds.thin_out(missiles, bridge)

    # From here on, rows keep their places, and adds and removals wait.
    bridge.edits.in_step = True
    if len(targets.group("moving")):
        target_motion.move(state, bridge, dt)
    if missiles.count:
        if len(targets.group("flares")):
            flares.lure(state, bridge, outbox)
        targeting.update(state, bridge, outbox)
        chase, spin = guidance.steer(state, bridge, outbox, dt)
        if outbox.game_code_ran:
            reconcile.read_again(state, bridge)
        drives.apply(missiles, state.clock, bridge, chase, spin)
    paths = Paths(missiles, targets, bridge, dt)
    bridge.handler.start_resuming()
    placed = hits.place(state, bridge, paths)
    shifted = wrapping.hold_contacts(state, bridge, paths, placed) if bridge.arena.size else {}
    bridge.apply_restored_pushes(dt)
    return Plan(paths, placed, shifted)


def after_physics(core: Core, plan: Plan, *, game_stepped: bool) -> None:
    state, bridge, outbox = core
    clock, (paths, placed, shifted) = state.clock, plan
    bridge.handler.finish_resuming(outbox.errors)
    wrapping.put_back(shifted)
    dt, began = paths.dt, clock.time
    substep = (game_stepped and bridge.space.current_time_step) or dt
    clock.time, clock.steps, clock.substeps = began + dt, clock.steps + 1, round(dt / substep) or 1
    bridge.frame_dt = dt
    # Between the halves a game may do anything, so then every body is read again.
    paths.mark_stepped(Frame.read(bridge.space) if game_stepped else None, list(placed))
    bridge.missile_bodies.withdraw_lent_shapes()

    if state.bursts:
        blasts.land_pending(state, bridge, outbox, paths)
    if state.missiles.count:
        hits.resolve(state, bridge, outbox, paths, placed, began)
        expiry.end_flights(state, bridge, outbox, paths)
        if state.missiles.exclusions:
            expiry.end_passes(state.missiles, bridge, paths)
    if len(state.targets.group("flares")):
        flares.burn_out(state, bridge)
    target_motion.settle(state.targets, bridge, substep)
    if len(state.targets.group("followed")):
        tracking.hold_sources(state.targets, bridge)
    if bridge.arena.size is not None:
        wrapping.wrap(state, bridge, paths.start + paths.move, dt)
    if state.missiles.ended and state.missiles.count > SWARM and not game_stepped:
        bridge.keep_memory_order(state.missiles)
    finish_edits(core)

    # Locks are dropped before respawns, so no lock follows a target into its next life.
    due = respawn.due_now(state)
    targeting.drop_dead_locks(state, bridge, outbox)
    if due:
        respawn.revive(state, bridge, outbox, due, paths.start + paths.move)
    reconcile.release_unused(state, bridge)


def finish_edits(core: Core) -> None:
    """Make the adds and removals that waited. It also backs out of a step that was cut short."""
    bridge = core.bridge
    bridge.handler.finish_resuming(core.outbox.errors)
    bridge.missile_bodies.end_loans()
    bridge.edits.in_step = False
    bridge.flush()
    if internals.run_deferred(bridge.space):
        bridge.flush()
