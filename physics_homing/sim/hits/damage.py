"""Hurts and kills targets."""

from math import inf
from typing import Any, Final

import pymunk

from ...specs.missile import EXPLOSION_RADIUS, explosion_radius
from ..core import Core
from ..missiles import firing
from ..state.target import TargetState
from ..targets import lives

_DEATH_SCALE: Final = 1.5


def hurt(
    core: Core, target: TargetState, amount: float, missile: Any, direct: bool = False
) -> None:
    """`missile` is the handle to credit, or None."""
    if not amount or target.flare is not None or not (target.alive and target.can_be_hurt()):
        return
    ask = core.outbox.ask_damage
    if ask is not None:
        amount = core.call_game(amount, ask, target.handle, amount, missile, direct)
        if not amount or not target.alive:
            return
    is_fatal = target.take_damage(amount)
    core.emit("Damaged", target.handle, amount, missile)
    if is_fatal:
        kill(core, target, missile)


def kill(core: Core, target: TargetState, missile: Any) -> None:
    if not target.alive:
        return
    target.health = 0.0
    if target.missile is not None:
        radius = target.missile.spec.explosion_radius
    else:
        radius = EXPLOSION_RADIUS if missile is None else explosion_radius(missile.spec)
        radius *= _DEATH_SCALE
    place = pymunk.Vec2d(*lives.aim_point_now(core, target))
    core.emit("Destroyed", target.handle, missile)
    core.emit("Explosion", place, radius, target.missile)
    if not target.can_lie_dead():
        remove(core, target)
        return
    respawn = target.spec.respawn
    target.due = inf if respawn is None else core.time + respawn.delay
    core.next_respawn = min(core.next_respawn, target.due)
    lives.end_life(core, target)
    target.after_death()


def remove(core: Core, target: TargetState) -> None:
    """Remove a target, and the missile that it stands for."""
    missile = None if target.removed or target.part else core.missile_of(target.body)
    if missile is not None and missile.end is None:
        firing.retire(core, missile)
    else:
        lives.remove(core, target)
