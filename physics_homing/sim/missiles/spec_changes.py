"""Changes a missile's spec in flight: by `missile.spec`, or when a `Then` is due."""

from ..._vec import length
from ...specs.missile import MissileSpec
from ..awareness import locks
from ..core import Core
from ..state.missile import MissileState
from ..targets import lives


def advance(core: Core) -> None:
    for missile in core.missiles.values():
        if missile.traits.has_timers:
            while _start_next_phase(core, missile):
                pass
            _forget_old_pierces(core, missile)
    refit(core)


def change_spec(core: Core, missile: MissileState, spec: MissileSpec, time: float) -> None:
    """Its body and shape follow in `refit`, since pymunk may be in the middle of a step."""
    if spec.drive != missile.traits.spec.drive:
        missile.skips_push = True
    traits = missile.traits = core.traits_for(spec)
    missile.stage_began, missile.start_speed = time, missile.current_speed
    missile.pierces_left, missile.bounces_left = traits.pierce, traits.bounces
    missile.memory, missile.hardest_turn = (0.0, 0.0), 0.0
    missile.seeks, missile.has_changed = traits.seeks, True
    missile.begin_chase()
    if not missile.was_given_lock:
        locks.give(core, missile, None)
    core.to_refit[missile] = None


def refit(core: Core) -> None:
    """Give the missiles whose specs have changed the body, shape and health that those ask for."""
    while core.to_refit:
        waiting, core.to_refit = core.to_refit, {}
        for missile in waiting:
            if missile.is_flying():
                core.missile_bodies.refit(missile)
            if missile.is_flying():  # a `separate` handler may have ended it
                lives.refit_shootable(core, missile)


def share_space(core: Core) -> None:
    """From now on the game can see the Space, so missiles and sprites have their shapes in it."""
    if core.edits.is_shared:
        return
    core.edits.is_shared = True
    core.sprites.enter_space()
    core.to_refit.update(dict.fromkeys(core.missiles.values()))
    if not core.edits.must_wait():
        core.flush()
        refit(core)


def _start_next_phase(core: Core, missile: MissileState) -> bool:
    then, lock = missile.traits.spec.then, missile.lock
    if then is None:
        return False
    if then.after is not None and core.is_due(missile.stage_began + then.after):
        change_spec(core, missile, then.missile, min(missile.stage_began + then.after, core.time))
        return True
    if then.within is None or lock is None:
        return False
    is_near = length(core.arena.between(missile.position, lock.position)) <= then.within
    if is_near:
        change_spec(core, missile, then.missile, core.time)
    return is_near


def _forget_old_pierces(core: Core, missile: MissileState) -> None:
    struck, rehit = missile.struck, missile.traits.spec.rehit
    while struck and rehit is not None:
        oldest = next(iter(struck))
        if not core.is_due(struck[oldest] + rehit):
            break
        del struck[oldest]
    missile.struck = struck or None
