"""A cache of the shapes that can move or that belong to a target. pymunk is asked about the rest.

Only the bodies whose shapes have changed are measured again.
"""

from typing import Any, NamedTuple

import numpy as np
import pymunk

from ..._vectors import Floats, Ints, Vectors
from ..state.table import FLOAT, INDEX, INT, VECTOR, Table, derived
from ..state.targets import TargetTable
from . import internals
from .frame import Frame
from .handler import MissileShape
from .links import Links
from .outlines import aim_of, corners_of, outline_of
from .scenery import Scenery

# pymunk moves overlapping bodies apart by a tenth of the overlap in a step, on top of their
# velocity. So a dynamic shape's bounding circle is this much larger.
_PUSH_ROOM = 1.2
_LONG = 3  # a shape this many times as long as it is wide also gets the capsule test


class Collider(NamedTuple):
    shape: pymunk.Shape
    body: pymunk.Body
    centre: complex  # of its bounding circle, in the body's frame
    bound: float
    pivot: complex  # the body's centre of gravity
    is_circle: bool
    in_space: bool  # False for a stand-in and for a missile's hull, which are hit regardless


class Colliders(Table):
    """One row for each shape, with a Collider as its item. Vectors are in the body's frame."""

    centre: Vectors = derived(VECTOR)
    half: Vectors = derived(VECTOR)  # 0 unless the shape is long
    arm: Vectors = derived(VECTOR)  # from the centre of gravity to the centre
    bound: Floats = derived(FLOAT)
    width: Floats = derived(FLOAT)
    slot: Ints = derived(INDEX)  # of the target or chased body that it belongs to, or 0
    body_id: Ints = derived(INT)
    frame_row: Ints = derived(INDEX)

    def __init__(self, space: pymunk.Space, links: Links, scenery: Scenery) -> None:
        super().__init__()
        self._space, self._links, self._scenery = space, links, scenery
        self.row_of: dict[pymunk.Shape, int] = {}
        self.changed_bodies: dict[pymunk.Body, None] = {}  # to be measured at the next update
        self.any_off_centre = self.any_long = False
        self._shapes_of: dict[pymunk.Body, list[pymunk.Shape]] = {}
        self._watched: set[pymunk.Shape] = set()  # the shapes in the Space that are not scenery
        self._seen: tuple[int, int] | None = None  # shapes in the Space, and shapes ever added

    def __reduce__(self) -> tuple[Any, ...]:
        return Colliders, (None, None, None), {"sources": (self._space, self._links, self._scenery)}

    def __setstate__(self, values: dict[str, Any]) -> None:
        self._space, self._links, self._scenery = values["sources"]

    def forget(self) -> None:
        """Have every shape measured again at the next update."""
        self._seen = None

    def bodies(self) -> list[pymunk.Body]:
        return list(self._shapes_of)

    def update(self, targets: TargetTable) -> None:
        space = self._space
        now = len(space.shapes), internals.shapes_ever_added(space)
        if now == self._seen and not self.changed_bodies:
            return
        if self._seen is None:
            self._start_again()
        elif now != self._seen:
            self._find_changes(*self._seen)
        self._seen = now
        for body in list(self.changed_bodies):
            self._measure(body, targets)
            del self.changed_bodies[body]
        self.show_all()
        self.any_off_centre = bool(np.count_nonzero(self.centre) or np.count_nonzero(self.arm))
        self.any_long = bool(np.count_nonzero(self.half))
        self._scenery.set_count(now[0] - len(self._watched))

    def locate(self, frame: Frame) -> None:
        """Find the bodies' rows. A body that left without its shapes is tried again each step."""
        absent = [self.items[row].body for row in frame.locate_rows(self)]
        for body in absent:
            self._drop(body)
            self.changed_bodies[body] = None
        self.show_all()

    def _start_again(self) -> None:
        for body in self.bodies():
            self._drop(body)
        self._watched.clear()
        self._scenery.forget()
        static = internals.existing_static_body(self._space)
        bodies = [*self._space.bodies, *([static] if static else [])]
        slot_of = self._links.slot_of
        self.changed_bodies.update(
            {body: None for body in bodies if body.shapes or body in slot_of}
        )

    def _find_changes(self, count: int, ever_added: int) -> None:
        space, scenery = self._space, self._scenery
        added = internals.shapes_added_since(space, ever_added)
        if len(space.shapes) < count + len(added):
            for shape in internals.shapes_gone(space, self._watched):
                self._watched.remove(shape)
                if shape in self.row_of:
                    self.changed_bodies[self.items[self.row_of[shape]].body] = None
        for shape in added:
            body = shape.body
            if shape in self.row_of:
                self.changed_bodies[self.items[self.row_of[shape]].body] = None
            if isinstance(shape, MissileShape):
                self._watched.add(shape)
            elif body is not None and scenery.has_body(body):
                self._watched.discard(shape)
                scenery.note_added(shape)
            elif body is not None:
                self.changed_bodies[body] = None

    def _drop(self, body: pymunk.Body) -> None:
        shapes = self._shapes_of.pop(body, None)
        if shapes:
            rows = [self.row_of.pop(shape) for shape in shapes]
            for row in self.drop_rows(rows):
                self.row_of[self.items[row].shape] = row

    def _measure(self, body: pymunk.Body, targets: TargetTable) -> None:
        space, slot = self._space, self._links.slot_of.get(body, 0)
        self._drop(body)
        if body.body_type == pymunk.Body.STATIC and not slot:
            if self._watched:
                self._watched.difference_update(body.shapes)
            self._scenery.add_body(body)
            return
        self._scenery.remove_body(body)
        present = [shape for shape in body.shapes if shape.space is space]
        self._watched.update(present)
        shapes = [shape for shape in present if not isinstance(shape, MissileShape)]
        link, in_space = self._links.targets.get(slot), True
        if link is not None and link.missile is not None and link.missile.shape is not None:
            shapes, in_space = [link.missile.shape], False
        elif link is not None and link.shape is None and not shapes:
            link.stand_in = link.stand_in or pymunk.Circle(None, link.spec.radius)
            shapes, in_space = [link.stand_in], False
        if shapes:
            self._add(body, shapes, slot, in_space, targets)

    def _add(
        self,
        body: pymunk.Body,
        shapes: list[pymunk.Shape],
        slot: int,
        in_space: bool,
        targets: TargetTable,
    ) -> None:
        measured = [corners_of(shape) for shape in shapes]
        pivot = complex(*body.center_of_gravity)
        room = _PUSH_ROOM if body.body_type == pymunk.Body.DYNAMIC else 1 + 1e-6
        self._shapes_of[body] = shapes
        for shape, (corners, radius) in zip(shapes, measured, strict=True):
            if shape in self.row_of:  # it has moved here from a body that is still to be measured
                self._drop(self.items[self.row_of[shape]].body)
            centre, half, width, bound = outline_of(corners, radius)
            long = bound > _LONG * width
            template = self.template(
                centre=centre,
                half=half * long,
                arm=centre - pivot,
                bound=bound * room,
                width=(width if long else bound) + bound * (room - 1),
                slot=slot,
                body_id=body.id,
            )
            item = Collider(shape, body, centre, bound, pivot, len(corners) == 1, in_space)
            self.row_of[shape] = self.add_row(item, template)
        if slot:
            # Aim at the origin if it is well inside a solid shape, or else at the fattest shape.
            aims = zip(shapes, (aim_of(*outline) for outline in measured), strict=True)
            _, (aim, core) = min(aims, key=lambda e: (e[0].sensor, e[1][0] != 0, -e[1][1]))
            targets.put(slot, offset=aim, core=core, pivot=pivot)
