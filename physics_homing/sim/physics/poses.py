"""Reads the pose, velocity and pending force of every body, and writes them back."""

from typing import Any, NamedTuple

import numpy as np
import pymunk

from ..._vectors import Ints
from ..state.missiles import MissileTable
from ..state.targets import TargetTable
from . import internals
from .bridge import Bridge
from .frame import Frame, read_loads


class Poses(NamedTuple):
    frame: Frame
    loads: Any
    missile_rows: Ints  # each flying missile's row in the frame, oldest missile first
    other_rows: Ints
    bodies: list[pymunk.Body]  # kept alive, so that no other body gets one of their ids
    absent: list[int]  # indices of `missile_rows` whose bodies the game had removed


def read(bridge: Bridge, missiles: MissileTable) -> Poses:
    frame, rows = bridge.read(), missiles.flying_rows()
    found = missiles.whole("frame_row")[rows]
    absent = frame.locate(missiles.whole("body_id")[rows], found)
    others = np.ones(len(frame.ids), bool)
    others[np.delete(found, absent) if absent else found] = False
    return Poses(
        frame,
        read_loads(bridge.space),
        found,
        others.nonzero()[0],
        list(bridge.space.bodies),
        absent,
    )


def write(bridge: Bridge, missiles: MissileTable, targets: TargetTable, saved: Poses) -> None:
    """A missile may have another body than when it was saved. Absent bodies are skipped."""
    space, links = bridge.space, list(bridge.links.missiles.values())
    ids, rows = np.array([link.body_id for link in links], np.int64), missiles.flying_rows()
    missiles.put(rows, body_id=ids)
    frame = Frame.read(space)
    ids = np.concatenate([ids, saved.frame.ids[saved.other_rows]])
    source = np.concatenate([saved.missile_rows, saved.other_rows])
    place = source.copy()
    absent = frame.locate(ids, place)
    if lost := [links[index] for index in absent if index < len(links)]:
        for link in lost:
            space.add(link.body)
        return write(bridge, missiles, targets, saved)
    missiles.put(rows, frame_row=place[: len(links)])
    if absent or saved.absent:
        skipped = absent + saved.absent
        source, place = np.delete(source, skipped), np.delete(place, skipped)
    states, loads = saved.frame.records[source], saved.loads[source]
    if bridge.writer.may_sleep():
        _write_singly(space, frame, place, states, loads)
    else:
        all_loads = read_loads(space)
        frame.records[place], all_loads[place] = states, loads
        bridge.writer.set_all(frame, all_loads)
    for index in saved.absent:
        bridge.edits.remove(links[index].body)
    bridge.colliders.update(targets)
    bridge.scenery.follow_moves(Frame.read(space) if bridge.writer.may_sleep() else frame)
    for body in [
        *bridge.colliders.bodies(),
        *(link.body for link in bridge.missile_bodies.with_shapes),
    ]:
        if body.space is space:
            pymunk.Body.update_position(body, 0)  # drops the push that pymunk had kept for it
            space.reindex_shapes_for_body(body)


def _write_singly(space: pymunk.Space, frame: Frame, rows: Ints, states: Any, loads: Any) -> None:
    """A body that has not changed is left alone, so that it stays asleep."""
    changed = (frame.records[rows] != states) | (read_loads(space)[rows] != loads)
    by_id = {
        body.id: body for body in [*space.bodies, internals.existing_static_body(space)] if body
    }
    for body_id, state, load in zip(
        *(a[changed].tolist() for a in (frame.ids[rows], states, loads)), strict=True
    ):
        internals.set_pose(by_id[body_id], *state[:2])
        internals.set_velocity(by_id[body_id], *state[2:])
        internals.set_force(by_id[body_id], *load)
