"""Decoys. A roll is a hash of the missile and the flare, so it is the same in every step."""

from ..awareness import locks
from ..awareness.teams import is_hostile
from ..core import Core
from ..geometry.grid import Entry, Grid
from ..state.missile import MissileState
from ..state.target import FLARE, MARKER, POINT, TargetState
from ..targets import lives
from .priorities import roll


def lure(core: Core, missiles: list[MissileState]) -> None:
    """Each missile that is fooled follows the oldest flare that fools it."""
    entries = [
        Entry(target, target.position, target.flare.range)
        for target in core.polled
        if isinstance(target, TargetState) and target.flare is not None and not target.hidden
    ]
    if not entries:
        return
    grid = Grid(core.arena, entries)
    fooled: dict[int, list[locks.Change]] = {}  # by the flare's serial
    for missile in missiles:
        oldest: TargetState | None = None
        for entry in grid.holding(missile.position) if _can_be_lured(core, missile) else []:
            flare = entry.item
            if isinstance(flare, TargetState) and (oldest is None or flare.serial < oldest.serial):
                oldest = flare if _fools(flare, missile) else oldest
        if oldest is not None:
            fooled.setdefault(oldest.serial, []).append((missile, oldest))
            missile.was_given_lock = True
    for serial in sorted(fooled):
        locks.switch(core, fooled[serial])


def burn_out(core: Core) -> None:
    for target in [each for each in core.polled if isinstance(each, TargetState)]:
        if target.flare is not None and core.is_due(target.due):
            lives.remove(core, target)


def _can_be_lured(core: Core, missile: MissileState) -> bool:
    lock = missile.lock
    is_open = (
        (missile.seeks and not missile.is_blind)
        if lock is None
        else lock.kind not in (POINT, MARKER, FLARE)
    )
    is_homing = missile.was_given_lock or not missile.traits.follows_owner
    return is_open and is_homing and core.is_burning(missile)


def _fools(flare: TargetState, missile: MissileState) -> bool:
    return (
        flare.flare is not None
        and is_hostile(flare, missile.side, missile.owner)
        and not (missile.has_struck(flare) or flare.body in missile.ignored)
        and roll(missile.serial, flare.salt) < flare.flare.chance
    )
