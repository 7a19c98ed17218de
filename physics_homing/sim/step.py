"""The order of a step, in the two halves that lie either side of `space.step`."""

from . import reconcile, wrapping
from .awareness import locks
from .core import Core
from .flight import guidance
from .hits import blasts, expiry, parting, placing, resolve
from .hits.sweep import Sweep
from .launching import launchers
from .missiles import firing, pushes, spec_changes
from .physics.raw import deferred_work
from .routes import plans
from .targeting import flares, seekers
from .targets import estimates, movement, respawn


def before_physics(core: Core, dt: float) -> Sweep:
    core.flush()
    core.handler.prepare()
    observer = estimates.Observer(core, dt)
    core.sprites.read(observer)
    reconcile.read_space(core)
    pushes.take_in(core, dt)
    core.sprites.check_masks(dt)
    spec_changes.advance(core)
    pushes.break_joints(core)
    launchers.update(core, dt)
    seekers.drop_broken_locks(core)

    core.edits.in_step = True  # from here on, adds and removals wait
    missiles = list(core.missiles.values())
    core.colliders.update(core.lockables)
    core.sensors.thin_out()
    estimates.update(core, observer)
    movement.move(core, missiles, dt)
    flares.lure(core, missiles)
    seekers.update(core, missiles)
    seekers.pick_again(core, plans.update(core, missiles))
    guidance.steer(core, missiles, dt)
    reconcile.read_changes(core)
    core.bodies.write(dt)

    sweep = core.sweep = Sweep(core, missiles, dt)
    parting.start_step(sweep)
    placing.place(sweep)
    core.apply_restored_pushes(dt)
    return sweep


def after_physics(core: Core, sweep: Sweep, substep: float, game_stepped: bool) -> None:
    """`substep` is the length of pymunk's last step. A game may take several between the halves."""
    core.tick(sweep.dt, substep)
    placing.put_back(sweep)
    overlaps = movement.solve_contacts(core)
    sweep.follow_true_motion(game_stepped)

    blasts.land_pending(sweep)
    resolve.resolve_all(sweep)
    expiry.end_flights(sweep)
    flares.burn_out(core)
    launchers.finish_reloads(core)
    movement.settle(overlaps, substep)
    wrapping.wrap(core, sweep)
    finish_edits(core)
    parting.end_step(sweep)
    finish_edits(core)

    due = respawn.due_now(core)
    seekers.drop_broken_locks(core)  # first, so that no lock follows a target into its next life
    if due:
        respawn.revive(core, due, [sweep.end_of(missile) for missile in sweep.missiles])
    locks.forget_unfollowed(core)
    firing.forget_spent(core)


def finish_edits(core: Core) -> None:
    """Make the adds and removals that waited. It also backs out of a step that was cut short."""
    core.sensors.unmute_all()
    core.sensors.end_step_contacts()
    deferred_work.run_deferred(core.space, core.outbox.errors)
    core.sensors.remove_step_shapes()
    core.edits.in_step, core.sweep = False, None
    core.flush()
    spec_changes.refit(core)
    while core.run_deferred():
        spec_changes.refit(core)
