"""Hurts and kills targets."""

from math import inf
from typing import Any, Final

import pymunk

from ...specs.missile import EXPLOSION_RADIUS, explosion_radius
from ..core import Core
from ..missiles import firing
from ..state.target import TargetState
from ..targets import lives, sprite_lives

_DEATH_SCALE: Final = 1.5


def hurt(
    core: Core, target: TargetState, amount: float, missile: Any, direct: bool = False
) -> None:
    """`missile` is the handle to credit, or None."""
    if not amount or target.flare is not None or not target.alive:
        return
    # The game may have killed a sprite, or taken its health, since the step began.
    if target.is_sprite and core.call_game(True, sprite_lives.is_down, target):
        return
    ask = core.outbox.ask_damage
    if ask is not None:
        amount = core.call_game(amount, ask, target.handle, amount, missile, direct)
        if not amount or not target.alive:
            return
    if target.health_name:
        core.call_game(None, sprite_lives.take_health, target, amount)
    else:
        target.health -= amount
    core.emit("Damaged", target.handle, amount, missile)
    if target.health <= amount * sprite_lives.HEALTH_SLACK:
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
    respawn, is_linked = target.spec.respawn, target.health_name != "" or target.group is not None
    if respawn is None and not is_linked:
        remove(core, target)
        return
    target.due = inf if respawn is None else core.time + respawn.delay
    lives.end_life(core, target)
    if is_linked:
        core.call_game(None, sprite_lives.die, core, target)


def remove(core: Core, target: TargetState) -> None:
    """Remove a target, and the missile that it stands for."""
    missile = None if target.removed or target.part else core.missile_of(target.body)
    if missile is not None and missile.end is None:
        firing.retire(core, missile)
    else:
        lives.remove(core, target)
