"""The world's link to its Space. Systems reach pymunk only through this and its parts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pymunk

from ..._vectors import Floats, Rows, Vectors, unit
from ..geometry.arena import Arena
from ..state.missiles import MissileTable
from ..state.targets import MARKER, SHAPE, TargetTable
from ..state.world_state import Counters
from . import internals
from .colliders import Colliders
from .edits import Edits
from .frame import BATCH_GAIN, Frame, Writer, touching_ids
from .handler import Handler
from .links import Links
from .missile_bodies import MissileBodies
from .outlines import aim_of, corners_of
from .route_maps import RouteMaps
from .scenery import Scenery
from .walls import Walls

SWARM = 2_000  # missiles, from which the order of their bodies in memory matters


class Bridge:
    """It holds the Space, the links from ids to bodies, and caches that can be made again."""

    def __init__(
        self,
        space: pymunk.Space,
        arena: Arena,
        made: Counters,
        collision_type: int | None,
        shape_filter: pymunk.ShapeFilter,
    ) -> None:
        self.space, self.arena = space, arena
        self.handler = Handler(space, collision_type)
        self.links, self.edits, self.writer = Links(made), Edits(space), Writer(space)
        own_type = self.handler.collision_type
        self.target_group = own_type + 2**31
        self.missile_bodies = MissileBodies(space, self.edits, self.links, own_type, shape_filter)
        self.scenery = Scenery(space, arena)
        self.colliders = Colliders(space, self.links, self.scenery)
        self.walls = Walls(self.edits)
        self.route_maps = RouteMaps(space, arena, self.scenery)
        self.frame = Frame.of([])  # as the last step began
        self.frame_dt = 0.0  # that step's length; 0 if the frame is not from a step
        self.missile_position: Vectors = self.frame.position  # by row of the MissileTable
        self.missile_angle: Floats = self.frame.angle
        self.restored_contacts: internals.ContactMemory | None = None  # for the next step
        self.ids_stale = False  # the tables' `body_id` columns belong to other bodies

    def __getstate__(self) -> dict[str, Any]:
        memory = self.restored_contacts or self.contact_memory()
        return vars(self) | {"ids_stale": True, "frame_dt": 0.0, "restored_contacts": memory}

    def contact_memory(self) -> internals.ContactMemory:
        if not touching_ids(self.space):
            return internals.ContactMemory({}, {})
        memory = internals.read_contacts(self.space)
        for body in list(memory.pushes):
            link = self.links.target_of(body)
            if link is not None and link.shape is not None:  # `settle` has applied its push
                del memory.pushes[body]
        return memory

    def restore_contacts(self, memory: internals.ContactMemory) -> None:
        if touching_ids(self.space):
            internals.write_impulses(self.space, memory)
        self.restored_contacts = memory

    def flush(self) -> None:
        """Make the adds and removals that have waited."""
        self.edits.apply()
        self.missile_bodies.reclaim()

    def keep_memory_order(self, missiles: MissileTable) -> None:
        """pymunk fills a removed body's place with its last body. A long battle would so shuffle
        them that a step waits on memory. Instead the last missiles take over the spent ones'
        bodies, and the last bodies leave."""
        bodies, rows, serial = self.missile_bodies, missiles.frame_row, missiles.serial.item
        ended = {row for row in missiles.ended if row < missiles.count}
        if not ended or self.writer.may_sleep():
            return
        last = set(rows.argpartition(-len(ended))[-len(ended) :].tolist())
        for gap, row in zip(ended - last, last - ended, strict=True):
            spent, flying = bodies.leaving.get(serial(gap)), self.links.missiles[serial(row)]
            if spent is not None and bodies.trade_bodies(spent, flying):
                self.frame.records[rows[gap]] = self.frame.records[rows[row]]
                missiles.body_id[row], rows[row] = flying.body_id, rows[gap]

    def close(self) -> None:
        self.missile_bodies.close()
        self.handler.close()

    def apply_restored_pushes(self, dt: float) -> None:
        if self.restored_contacts is not None:
            for body, (velocity, spin) in self.restored_contacts.pushes.items():
                *_, usual_velocity, usual_spin = internals.read_state(body)
                internals.set_velocity(body, velocity, spin)
                pymunk.Body.update_position(body, dt)
                internals.set_velocity(body, usual_velocity, usual_spin)
            self.restored_contacts = None

    def query_filter(self, given: pymunk.ShapeFilter) -> pymunk.ShapeFilter:
        """A missile's filter for rays. With no missile shapes to skip, it skips library targets."""
        if self.missile_bodies.with_shapes or given.group != self.handler.collision_type:
            return given
        return pymunk.ShapeFilter(self.target_group, given.categories, given.mask)

    def bodies_of(self, missiles: MissileTable, rows: Rows) -> Iterator[pymunk.Body]:
        """The bodies of these rows, in order. Some may have ended in this step."""
        flying = self.links.missiles
        for serial in missiles.serial[rows].tolist():
            link = flying.get(serial) or self.missile_bodies.leaving[serial]
            yield link.body

    def refresh_ids(self, missiles: MissileTable, targets: TargetTable) -> None:
        if self.ids_stale:
            for serial, row in missiles.row_of.items():
                link = self.links.missiles[serial]
                link.body_id = link.body.id
                missiles.put(row, body_id=link.body_id, clear_radius=0)
            for slot in targets.body.nonzero()[0].tolist():
                self.attach(targets, slot)
            self.ids_stale = False

    def attach(self, targets: TargetTable, slot: int) -> None:
        """Fill in what a slot's row says about its body."""
        body = self.links.objects[targets.get("body", slot)]
        targets.put(slot, body_id=body.id, position=complex(*body.position))
        if targets.get("kind", slot) == SHAPE:
            corners, radius = corners_of(self.links.things[slot])
            middle = sum(corners) / len(corners)
            _, core = aim_of([corner - middle for corner in corners], radius)
            targets.put(slot, offset=middle, core=core, pivot=complex(*body.center_of_gravity))
        else:
            self.colliders.changed_bodies[body] = None

    def read(self) -> Frame:
        """Every body's state. One that is not finite would break pymunk's queries for all."""
        frame = Frame.read(self.space)
        if not frame.is_finite():
            bodies = [*self.space.bodies, self.space.static_body]
            body = next(body for body in bodies if not Frame.of([body]).is_finite())
            raise ValueError(
                f"{body!r} has position {tuple(body.position)}, velocity {tuple(body.velocity)}, "
                f"angle {body.angle} and spin {body.angular_velocity}: make them finite, or "
                "remove the body."
            )
        return frame

    def read_targets_alone(self, targets: TargetTable) -> Frame:
        """A frame that has at least the targets' bodies, by the cheaper way."""
        keys = targets.body[targets.group("with_body")]
        if len(keys) * 2 * BATCH_GAIN < len(self.space.bodies):
            bodies = map(self.links.objects.__getitem__, keys.tolist())
            frame = Frame.of([body for body in bodies if body.space is self.space])
            if frame.is_finite():
                return frame
        return self.read()

    def see_targets(self, frame: Frame, targets: TargetTable) -> None:
        """Fill in the targets' `position`, `velocity` and `present` columns."""
        slots = targets.group("with_body")
        rows = targets.frame_row[slots]
        if targets.cache.get("order") != frame.order:
            absent = frame.locate(targets.body_id[slots], rows)
            targets.frame_row[slots] = rows
            targets.present[:] = targets.alive
            targets.cache["order"] = None if absent else frame.order
            if absent:
                targets.present[slots[absent]] = False
                slots, rows = np.delete(slots, absent), np.delete(rows, absent)
        position, velocity = frame.position[rows], frame.velocity[rows]
        borrowed = targets.group("borrowed")
        if self.colliders.any_off_centre or len(borrowed):
            rotation, offset = unit(frame.angle[rows]), targets.offset[slots]
            position += offset * rotation
            velocity += (offset - targets.pivot[slots]) * rotation * 1j * frame.spin[rows]
        targets.position[slots], targets.velocity[slots] = position, velocity
        for slot in borrowed.tolist():
            thing = self.links.things[slot]
            if targets.get("kind", slot) == MARKER:
                targets.put(slot, position=complex(*thing.position), velocity=0)
            else:
                body = self.links.objects[targets.get("body", slot)]
                targets.put(slot, present=thing.space is self.space and body.space is self.space)
