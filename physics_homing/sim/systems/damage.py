"""Hurts and kills targets."""

from typing import Any

from ...specs.missile import EXPLOSION_RADIUS, explosion_radius
from ..geometry.arena import as_vec
from ..physics.bridge import Bridge
from ..physics.links import TargetLink
from ..state.outbox import Outbox
from ..state.targets import FLARE, TargetTable
from ..state.world_state import State
from . import firing, targets

_DEATH_SCALE = 1.5


def is_alive(table: TargetTable, link: TargetLink) -> bool:
    return link.end is None and table.get("alive", link.slot)


def hurt(
    state: State,
    bridge: Bridge,
    outbox: Outbox,
    link: TargetLink,
    amount: float,
    missile: Any,
    *,
    direct: bool = False,
) -> None:
    """`missile` is the handle to credit, or None."""
    table = state.targets
    if not amount or link.kind == FLARE or not is_alive(table, link):
        return
    if outbox.ask_damage is not None:
        question = outbox.ask_damage, link.handle, amount, missile, direct
        in_step = bridge.edits.must_wait
        amount = outbox.call_or(amount, *question) if in_step else outbox.call(*question)
        if not amount or not is_alive(table, link):
            return
    health = table.get("health", link.slot) - amount
    table.put(link.slot, health=health)
    if "Damaged" in outbox.wanted:
        outbox.emit("Damaged", link.handle, amount, missile)
    if health <= amount * 1e-9:  # ten hits of 0.1 must kill, whatever the rounding
        kill(state, bridge, outbox, link, missile)


def kill(state: State, bridge: Bridge, outbox: Outbox, link: TargetLink, missile: Any) -> None:
    table, slot, respawn = state.targets, link.slot, link.spec.respawn
    if not is_alive(table, link):
        return
    table.put(slot, health=0)
    outbox.emit("Destroyed", link.handle, missile)
    point = len(outbox.messages)  # a `separate` handler may add events while the body leaves
    if respawn is None:
        remove(state, bridge, link)
    else:
        table.put(slot, due=state.clock.time + respawn.delay)
        targets.end_life(table, bridge, link)
    place = as_vec(table.get("last_position", slot))
    if link.missile is not None:
        outbox.emit("Explosion", place, link.missile.spec.explosion_radius, link.missile.handle)
    else:
        radius = EXPLOSION_RADIUS if missile is None else explosion_radius(missile.spec)
        outbox.emit("Explosion", place, _DEATH_SCALE * radius, None)
    outbox.messages.insert(point, outbox.messages.pop())


def remove(state: State, bridge: Bridge, link: TargetLink) -> None:
    """Remove a target, and the missile that it stands for."""
    if link.missile is not None and link.missile.end is None:
        firing.retire(state, bridge, link.missile)
    else:
        targets.remove(state, bridge, link)
