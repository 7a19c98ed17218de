"""Brings the state into line with whatever the game has done to the Space."""

import numpy as np

from ..physics import internals
from ..physics.bridge import Bridge
from ..state.targets import MARKER, TARGET
from ..state.world_state import State
from . import damage, firing


def read_space(state: State, bridge: Bridge) -> None:
    """Read every body, and drop the missiles and targets whose bodies the game took out."""
    missiles, targets, links = state.missiles, state.targets, bridge.links
    bridge.walls.keep_boxes()
    bridge.refresh_ids(missiles, targets)
    while True:
        bridge.flush()
        missiles.commit()
        frame = bridge.read()
        bridge.colliders.update(targets)
        if changed := bridge.scenery.follow_moves(frame):
            bridge.colliders.changed_bodies.update(dict.fromkeys(changed))
            bridge.colliders.update(targets)
        bridge.see_targets(frame, targets)
        lost = sorted([missiles.get("serial", row) for row in frame.locate_rows(missiles)])
        for link in [links.missiles[serial] for serial in lost]:
            link.body_exposed = True
            if link.end is None:
                firing.retire(state, bridge, link)
        if not (_drop_absent_targets(state, bridge) or lost):
            break
    bridge.colliders.locate(frame)
    np.copyto(targets.last_position, targets.position, where=targets.present)
    bridge.frame, bridge.frame_dt = frame, 0.0
    bridge.missile_position = frame.position[missiles.frame_row]
    bridge.missile_angle = frame.angle[missiles.frame_row]


def read_again(state: State, bridge: Bridge) -> None:
    """The game's code may have touched the Space in this step. A write must not undo that."""
    missiles, colliders, frame = state.missiles, bridge.colliders, bridge.read()
    for table in (missiles, colliders):
        if frame.locate_rows(table):
            raise RuntimeError(
                "A steering or targeting function removed a body from the Space: "
                "do that from an event callback instead."
            )
    bridge.frame = frame


def look_at_targets(state: State, bridge: Bridge) -> None:
    """For a query between steps. It fills caches, and changes nothing that a save holds."""
    if not bridge.edits.must_wait:
        bridge.refresh_ids(state.missiles, state.targets)
        bridge.colliders.update(state.targets)
        bridge.see_targets(bridge.read_targets_alone(state.targets), state.targets)


def release_unused(state: State, bridge: Bridge) -> None:
    """Free the slots and keys that nothing refers to any more."""
    targets, links = state.targets, bridge.links
    links.forget_spent()
    slots = targets.group("releasable")
    if len(slots):
        users = np.bincount(state.missiles.whole("lock"), minlength=targets.count)
        launchers = state.launchers.values()
        users[[s for e in launchers for s in (e.carrier, e.aim[0], e.target[0], e.sighted[0])]] = 1
        unused = slots[users[slots] == 0].tolist()
        for slot in unused:
            thing = links.things.pop(slot)
            if links.targets.pop(slot, None) is None and links.slot_of.get(thing) == slot:
                del links.slot_of[thing]
                if targets.get("kind", slot) != MARKER:
                    bridge.colliders.changed_bodies[links.objects[targets.get("body", slot)]] = None
        if unused:
            targets.release(unused)
    if len(links.objects) > state.made.keys_to_keep:
        links.keep_only(state.keys_in_use())
        state.made.keys_to_keep = 2 * len(links.objects) + 64


def _drop_absent_targets(state: State, bridge: Bridge) -> bool:
    targets, dropped = state.targets, False
    if targets.cache.get("order") and not len(targets.group("borrowed")):
        return False  # every body was found
    for slot in (targets.present != targets.alive).nonzero()[0].tolist():
        if targets.get("kind", slot) < TARGET:
            targets.change(slot, alive=targets.get("present", slot))
            continue
        link = bridge.links.targets[slot]
        # What the game adds from a `separate` handler enters only when pymunk's next step ends.
        if link.body.space is not bridge.space and not internals.is_awaited(
            bridge.space, link.body
        ):
            damage.remove(state, bridge, link)
            dropped = True
    return dropped
