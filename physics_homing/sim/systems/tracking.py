"""Targets that the game moves: its bodies, and sprites or functions that the library follows."""

from typing import Any

import numpy as np
import pymunk

from ... import _checks as checks
from ...specs.target import TargetSpec
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..physics.links import TargetLink
from ..state.targets import TARGET, TargetTable
from ..state.world_state import State
from . import targets

_LEARNING_RATE = 0.15  # the least weight of the newest move in a velocity's average
_JUMP = 4  # a move this many times as long as any recent one is a teleport
_FORGETTING = 0.8  # for each step, of the longest recent move


def track(state: State, bridge: Bridge, thing: Any, spec: TargetSpec) -> TargetLink:
    links, is_body = bridge.links, isinstance(thing, pymunk.Body)
    if not (is_body or hasattr(thing, "rect") or callable(thing)):
        raise TypeError(
            "body must be a pymunk.Body, an object with a rect, or a function that returns a "
            f"position, not {checks.brief(thing)}."
        )
    if spec.motion is not None:
        raise ValueError("spec.motion must be None for a tracked body: the game moves that.")
    targets.check_room(bridge)
    if is_body:
        # A body that the game adds from a collision handler only enters when that step ends.
        if thing.space is not bridge.space and not (thing.space is None and bridge.edits.must_wait):
            raise ValueError("body is not in this world's Space: call space.add(body, ...) first.")
        if links.target_of(thing) or thing in links.missile_of:
            raise ValueError("body is already a target or a missile here: world.find(body) has it.")
        checks.point("body.position", thing.position)
        link = targets.enrol(state, bridge, spec, TARGET, thing, None)
    else:
        table, key = state.targets, links.known_key(thing)
        if key > 0 and np.count_nonzero((table.thing == key) & table.followed & ~table.removed):
            raise ValueError(
                "body is already a target here: look for it among the targets' `source`."
            )
        place, size = _place_and_size(thing)
        body, shape = target_bodies.make_target(spec, bridge.target_group, sensor=True, size=size)
        body.position = place.real, place.imag
        link = targets.enrol(state, bridge, spec, TARGET, body, shape)
        table.change(
            link.slot,
            thing=links.key(thing),
            followed=True,
            size=size,
            was_in_a_group=_in_a_group(thing),
        )
    link.source = thing
    return link


def follow_sources(state: State, bridge: Bridge) -> None:
    """Put each sprite's body where the sprite is, and remove the sprites that were killed."""
    table = state.targets
    found = []
    for slot in table.group("followed").tolist():  # all are read first, as any may be refused
        link = bridge.links.targets[slot]
        grouped = _in_a_group(link.source)
        killed = table.get("was_in_a_group", slot) and not grouped
        found.append((link, grouped, None if killed else _place_and_size(link.source)))
    for link, grouped, outline in found:
        if outline is None:
            targets.remove(state, bridge, link)
            continue
        place, size = outline
        if grouped:
            table.put(link.slot, was_in_a_group=True)
        if size != table.get("size", link.slot):
            table.put(link.slot, size=size)
        if size and size != link.size and isinstance(link.shape, pymunk.Poly):
            target_bodies.resize_box(link.shape, size)
            link.size, bridge.colliders.changed_bodies[link.body] = size, None
        internals.set_pose(link.body, place, 0)


def estimate_velocities(table: TargetTable, bridge: Bridge, step: int, dt: float) -> None:
    """Average the recent moves of the things whose bodies show no velocity, teleports apart."""
    slots = ((table.velocity == 0) | table.followed | (table.estimate != 0)).nonzero()[0]
    slots = slots[table.present[slots] & (table.kind[slots] != 0)]
    if not len(slots):
        return
    move = bridge.arena.shortest(table.position[slots] - table.seen_at[slots])
    unbroken = (table.seen_in_step[slots] == step) & (
        (table.velocity[slots] == 0) | table.followed[slots]
    )
    length, stride = np.abs(move) * unbroken, table.stride[slots] * unbroken
    counts = unbroken & (length <= np.maximum(_JUMP * stride, table.core[slots] / 2))
    samples = (table.samples[slots] + counts) * unbroken
    weight = counts * np.maximum(1 / np.maximum(samples, 1), _LEARNING_RATE)
    estimate = table.estimate[slots] * unbroken
    estimate += (move / dt - estimate) * weight
    estimate[np.abs(estimate) < 1e-9] = 0
    stride = np.maximum(length, stride * _FORGETTING)
    table.put(
        slots,
        estimate=estimate,
        samples=samples,
        stride=stride,
        seen_at=table.position[slots],
        seen_in_step=step + 1,
    )
    if len(followed := slots[table.followed[slots]]):
        frame, rows = bridge.frame, table.frame_row[followed]
        frame.velocity[rows] = table.velocity[followed] = table.estimate[followed]
        bridge.writer.move(
            frame, rows, (bridge.links.targets[slot].body for slot in followed.tolist())
        )


def hold_sources(table: TargetTable, bridge: Bridge) -> None:
    """After a step: the sprites have not moved, so their bodies go back to them."""
    for slot in table.group("followed").tolist():
        if table.get("present", slot) and table.get("velocity", slot):
            internals.set_pose(bridge.links.targets[slot].body, table.get("position", slot), 0)


def move_source(source: Any, place: complex) -> None:
    """A respawn moves a sprite. A function's position is the game's alone to change."""
    if hasattr(source, "rect") and hasattr(source.rect, "center"):
        whole = isinstance(source.rect.left, int)
        source.rect.center = (
            (round(place.real), round(place.imag)) if whole else (place.real, place.imag)
        )


def _in_a_group(source: Any) -> bool:
    alive = getattr(source, "alive", None)
    return bool(alive()) if callable(alive) else False


def _place_and_size(source: Any) -> tuple[complex, complex]:
    """The size is 0 for a function."""
    if not hasattr(source, "rect"):
        return checks.point("the position that a tracked function returned", source()), 0j
    rect = source.rect
    if hasattr(rect, "bottomright"):
        rect = rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top
    left, top, width, height = checks.items("a tracked sprite's rect", rect, 4, "a pygame.Rect")
    size = complex(checks.number("rect.width", width, 0), checks.number("rect.height", height, 0))
    return checks.point("rect", (left, top)) + size / 2, size if width and height else 0j
