"""What a missile follows: setting a lock, and telling the game of it."""

from typing import Any

import pymunk

from ..._vectors import Ints
from ...specs.motion import Marker
from ..geometry.arena import as_vec
from ..physics.bridge import Bridge
from ..physics.links import Links, MissileLink
from ..state import features as f
from ..state.missiles import MissileTable
from ..state.outbox import Outbox
from ..state.targets import BODY, MARKER, NO_LOCK, POINT, SHAPE, TargetTable
from ..state.world_state import NO_AIM, Aim


def aim_at(targets: TargetTable, bridge: Bridge, thing: Any) -> Aim:
    """The aim for None, a point, a body, a shape, a marker, or the handle of a removed target."""
    links = bridge.links
    if thing is None:
        return NO_AIM
    if isinstance(thing, complex):
        return POINT, thing
    if thing in links.slot_of:
        return links.slot_of[thing], 0j
    if isinstance(thing, Marker):
        place = complex(*thing.position)
        slot = targets.add(None, kind=MARKER, alive=True, thing=links.key(thing), position=place)
    elif isinstance(thing, pymunk.Body):
        slot = targets.add(None, kind=BODY, alive=True, body=links.key(thing))
    elif isinstance(thing, pymunk.Shape):
        whole = links.target_of(thing.body)  # a weak point hides when its target dies or hides
        hidden = whole is not None and whole.slot in targets.group("unlockable")
        keys = {"body": links.key(thing.body), "thing": links.key(thing)}
        slot = targets.add(None, kind=SHAPE, alive=True, hidden=hidden, **keys)
    else:  # a lock that is lost in the next step, in the usual way
        place = complex(*thing.position)
        slot = targets.add(None, kind=BODY, removed=True, last_position=place)
        links.things[slot] = thing
        return slot, 0j
    links.things[slot], links.slot_of[thing] = thing, slot
    if not isinstance(thing, Marker):
        bridge.attach(targets, slot)
    targets.put(slot, last_position=targets.get("position", slot))
    return slot, 0j


def thing_at(links: Links, aim: Aim) -> Any:
    """What the game is shown for an aim."""
    return as_vec(aim[1]) if aim[0] == POINT else links.things.get(aim[0])


def flags_for(slot: int) -> int:
    """The flags that come with a lock that the game gave."""
    return 0 if slot == NO_LOCK else f.GIVEN | f.AT_POINT * (slot == POINT)


def announce(links: Links, outbox: Outbox, kind: str, link: MissileLink, slot: int) -> None:
    if slot > POINT and not isinstance(thing := links.things[slot], Marker):
        outbox.emit(kind, [link.handle], [thing])


def announce_rows(
    missiles: MissileTable, links: Links, outbox: Outbox, kind: str, rows: Ints
) -> None:
    if len(rows):
        flying = map(links.missiles.__getitem__, missiles.serial[rows].tolist())
        things = list(map(links.things.__getitem__, missiles.lock[rows].tolist()))
        outbox.emit(kind, [link.handle for link in flying], things)


def give(missiles: MissileTable, links: Links, outbox: Outbox, link: MissileLink, aim: Aim) -> None:
    """Set one missile's lock. With NO_AIM it chooses for itself again."""
    row = missiles.row_of[link.serial]
    old, (slot, point) = missiles.get("lock", row), aim
    missiles.put(row, lock=slot, point=point, **{} if slot == old else {"turned": 0})
    seeks = f.SEEKS * (link.spec.targeting != "none")
    missiles.change_flags(row, add=flags_for(slot) | seeks, drop=f.PER_LOCK)
    if slot != old:
        announce(links, outbox, "LockLost", link, old)
        announce(links, outbox, "Locked", link, slot)


def switch(missiles: MissileTable, links: Links, outbox: Outbox, rows: Ints, slots: Ints) -> None:
    """Move these missiles to new locks, where `slots` offers one."""
    new = (slots != NO_LOCK) & (slots != missiles.lock[rows]) & (missiles.flags[rows] != 0)
    rows, slots = rows[new], slots[new]
    if len(rows):
        announce_rows(missiles, links, outbox, "LockLost", rows[missiles.lock[rows] != NO_LOCK])
        missiles.lock[rows], missiles.turned[rows] = slots, 0
        announce_rows(missiles, links, outbox, "Locked", rows)
