"""The order of a step, in the two halves that lie either side of `space.step`."""

from . import firing, reconcile, stages, wrapping
from .core import Core
from .flight import guidance
from .hits import blasts, expiry, parting, placing, resolve
from .hits.sweep import Sweep
from .launching import launchers
from .physics import internals
from .routes import plans
from .targeting import flares, locks, seekers
from .targets import estimates, following, motion, respawn, wall_sprites


def before_physics(world: Core, dt: float) -> Sweep:
    world.flush()
    world.handler.prepare()
    world.outbox.call(following.follow_sources, world)
    reconcile.read_space(world)
    wall_sprites.check_masks(world, dt)
    stages.advance(world)
    launchers.update(world, dt)
    seekers.drop_broken_locks(world)

    world.edits.in_step = True  # from here on, adds and removals wait
    missiles = list(world.missiles.values())
    world.colliders.update(world.lockables)
    world.sensors.thin_out()
    estimates.update(world, dt)
    motion.move(world, missiles, dt)
    flares.lure(world, missiles)
    seekers.update(world, missiles)
    seekers.pick_again(world, plans.update(world, missiles))
    guidance.steer(world, missiles, dt)
    reconcile.read_changes(world)
    world.bodies.write(dt)

    sweep = world.sweep = Sweep(world, missiles, dt)
    parting.start_step(sweep)
    placing.place(sweep)
    world.apply_restored_pushes(dt)
    return sweep


def after_physics(world: Core, sweep: Sweep, substep: float, game_stepped: bool) -> None:
    """`substep` is the length of pymunk's last step. A game may take several between the halves."""
    world.tick(sweep.dt, substep)
    placing.put_back(sweep)
    pushes = motion.solve_contacts(world)
    sweep.follow_true_motion(game_stepped)

    blasts.land_pending(sweep)
    resolve.resolve_all(sweep)
    expiry.end_flights(sweep)
    flares.burn_out(world)
    launchers.finish_reloads(world)
    motion.settle(pushes, substep)
    wrapping.wrap(world, sweep)
    finish_edits(world)
    parting.end_step(sweep)
    finish_edits(world)

    due = respawn.due_now(world)
    seekers.drop_broken_locks(world)  # first, so that no lock follows a target into its next life
    respawn.revive(world, due, sweep)
    locks.forget_unfollowed(world)
    firing.forget_spent(world)


def finish_edits(world: Core) -> None:
    """Make the adds and removals that waited. It also backs out of a step that was cut short."""
    world.sensors.unmute_all()
    world.sensors.end_lent_contacts()
    internals.run_deferred(world.space, world.outbox.errors)
    world.sensors.end_loans()
    world.edits.in_step, world.sweep, world.pixels = False, None, {}
    world.flush()
    stages.refit(world)
    while world.run_deferred():
        stages.refit(world)
