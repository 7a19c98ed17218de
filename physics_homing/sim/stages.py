"""Changes a missile's spec in flight: by `missile.spec`, or when a `Then` is due."""

from .._vec import length
from ..specs.missile import MissileSpec
from .core import Core
from .state.missile import MissileState
from .targeting import locks
from .targets import lives


def advance(world: Core) -> None:
    for missile in world.missiles.values():
        if missile.tuning.has_timers:
            while _start_next_stage(world, missile):
                pass
            _forget_old_pierces(world, missile)
    refit(world)


def change_spec(world: Core, missile: MissileState, spec: MissileSpec, time: float) -> None:
    """Its body and shape follow in `refit`, since pymunk may be in the middle of a step."""
    tuning = missile.tuning = world.tuning_for(spec)
    missile.stage_began, missile.start_speed = time, missile.current_speed
    missile.pierces_left, missile.bounces_left = tuning.pierce, tuning.bounces
    missile.memory, missile.hardest_turn, missile.turned = (0.0, 0.0), 0.0, 0.0
    missile.seeks, missile.has_changed = tuning.seeks, True
    missile.forget_route()
    if not missile.was_given_lock:
        locks.give(world, missile, None)
    world.to_refit[missile] = None


def refit(world: Core) -> None:
    """Give the missiles whose specs have changed the body, shape and health that those ask for."""
    while world.to_refit:
        waiting, world.to_refit = world.to_refit, {}
        for missile in waiting:
            if missile.is_flying():
                world.missile_bodies.refit(missile)
            if missile.is_flying():  # a `separate` handler may have ended it
                lives.refit_shootable(world, missile)


def _start_next_stage(world: Core, missile: MissileState) -> bool:
    then, lock = missile.tuning.spec.then, missile.lock
    if then is None:
        return False
    if then.after is not None and world.is_due(missile.stage_began + then.after):
        change_spec(world, missile, then.missile, min(missile.stage_began + then.after, world.time))
        return True
    if then.within is None or lock is None:
        return False
    is_near = length(world.arena.between(missile.position, lock.position)) <= then.within
    if is_near:
        change_spec(world, missile, then.missile, world.time)
    return is_near


def _forget_old_pierces(world: Core, missile: MissileState) -> None:
    struck, rehit = missile.struck, missile.tuning.spec.rehit
    while struck and rehit is not None:
        oldest = next(iter(struck))
        if not world.is_due(struck[oldest] + rehit):
            break
        del struck[oldest]
    missile.struck = struck or None
