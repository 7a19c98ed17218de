"""The Space's shapes as arrays, for tests on many missiles at once.

Every shape is a set of rounded edges in its body's frame: a circle is one of no length, a segment
is one, and a polygon is a ring of them. A shape is measured once, when it first appears.
"""

import math
from typing import NamedTuple

import numpy as np
import pymunk

from .._vectors import NO_ROWS, TINY, Floats, Ints, Vectors, best_of_groups, expand, firsts
from ._batch import Frame
from .marks import Marks


class MissileShape(pymunk.Circle):
    """The sensor that a missile of any world wears while it hits. Never an obstacle."""


class Poses(NamedTuple):
    """Where each shape's body began the step, and how far it moved and turned."""

    position: Vectors
    angle: Floats
    move: Vectors
    turn: Floats


_SHAPE = np.dtype(
    [
        ("centre", "c16"),  # these three: a capsule round the whole shape
        ("half", "c16"),
        ("bound", "f8"),
        ("radius", "f8"),
        ("lever", "f8"),  # the farthest that a turn of one radian can move its outline
        ("aim", "c16"),  # a point inside, and how deep inside it is
        ("core", "f8"),
        ("edges", "i8"),
        ("body_id", "i8"),
        ("pivot", "c16"),  # its body's centre of gravity
        ("sensor", "?"),
        ("steady", "?"),  # nothing but its velocity moves it
    ],
    align=True,
)
_EDGE = np.dtype([("start", "c16"), ("along", "c16"), ("length", "f8")])
_Edge = tuple[complex, complex, float]


def _edge(start: complex, end: complex) -> _Edge:
    length = abs(end - start)
    return start, (end - start) / length if length > TINY else 1, length


def _gap(point: complex, edge: _Edge) -> float:
    local = (point - edge[0]) * edge[1].conjugate()
    return abs(local - min(max(local.real, 0), edge[2]))


def _measure(shape: pymunk.Shape) -> tuple[tuple[object, ...], list[_Edge]]:
    if not math.isfinite(radius := getattr(shape, "radius", 0)):
        raise ValueError(f"{shape!r} has a radius that is not finite: remove it from the Space.")
    if isinstance(shape, pymunk.Circle):
        at = complex(*shape.offset)
        aim, core = (0j, radius - abs(at)) if abs(at) < radius / 2 else (at, radius)
        return (at, 0j, radius, radius, abs(at), aim, core, 1), [(at, 1, 0)]
    if isinstance(shape, pymunk.Poly):
        corners = [complex(*corner) for corner in shape.get_vertices()]
    elif isinstance(shape, pymunk.Segment):
        corners = [complex(*shape.a), complex(*shape.b)]
    else:
        raise TypeError(f"{shape!r} must be a Circle, a Segment or a Poly.")
    first, last = corners[0], corners[-1]
    edges, bulge = [_edge(first, last)], 0.0
    if len(corners) > 2:
        edges = [_edge(a, b) for a, b in zip([last, *corners], corners, strict=False)]
        last = max(corners, key=lambda corner: abs(corner - first))
        first = max(corners, key=lambda corner: abs(corner - last))
        bulge = max(_gap(corner, _edge(first, last)) for corner in corners)

    def depth(point: complex) -> float:
        if len(edges) == 1:
            return radius - _gap(point, edges[0])
        return radius + min(((point - a) * along.conjugate()).imag for a, along, _ in edges)

    middle = sum(corners) / len(corners)
    aim = 0j if depth(0j) > depth(middle) / 2 else middle
    lever = max(map(abs, corners))
    centre, half = (first + last) / 2, (last - first) / 2
    row = centre, half, radius + bulge, radius, lever, aim, depth(aim), len(edges)
    return row, edges


def _is_steady(body: pymunk.Body) -> bool:
    if body.body_type == pymunk.Body.STATIC:  # which pymunk never moves, whatever its velocity
        return not (any(body.velocity) or body.angular_velocity)
    plain = body.position_func == pymunk.Body.update_position
    return plain and body.body_type == pymunk.Body.KINEMATIC


class Solids:
    def __init__(self) -> None:
        self._stamp = 0, 0
        self._stale = False
        self.shapes: list[pymunk.Shape] = []
        self.index: dict[pymunk.Shape, int] = {}
        self.bodies: list[pymunk.Body] = []
        self.table = np.empty(0, _SHAPE)
        self.edges = np.empty(0, _EDGE)
        self.row = self.mark = NO_ROWS
        self._unpack()

    def __len__(self) -> int:
        return len(self.shapes)

    def forget(self) -> None:
        """Have every shape measured again at the next update."""
        self._stale = True

    def update(self, space: pymunk.Space, frame: Frame, marks: Marks, reordered: bool) -> None:
        shapes = space._shapes
        # pymunk numbers each shape as it is added, so the count and newest number show any change.
        stamp = len(shapes), next(reversed(shapes))._hashid if shapes else 0
        changed = self._stale or stamp != self._stamp
        if self._stale:
            self.index, self._stale = {}, False
        if changed:
            self._rebuild(list(shapes))
            self._stamp = stamp
        if changed or reordered:
            self.row = frame.locate(self.body_id, None if changed else self.row)
            if np.count_nonzero(self.row < 0):
                # A body has left without its shapes, or a shape has moved to another body.
                self.index = {}
                self._rebuild([s for s in shapes if s.body is not None and s.body.space is space])
                self.row = frame.locate(self.body_id)
                self._stale = changed = True
        if changed or marks.changed:
            self._link(marks)

    def poses(self, frame: Frame, dt: float) -> Poses:
        """The motion that the bodies' velocities promise for the next `dt`."""
        row = self.row
        angle = turn = self.can_turn
        if not self.all_round:
            angle, turn = frame.angle[row], frame.spin[row] * (self.can_turn * dt)
        return Poses(frame.position[row], angle, frame.velocity[row] * dt, turn)

    def edges_of(self, shapes: Ints) -> tuple[Ints, Ints]:
        return expand(self.first_edge[shapes], self.edge_count[shapes])

    def _rebuild(self, seen: list[pymunk.Shape]) -> None:
        shapes, source, rows, edges, bodies = [], [], [], [], list(self.bodies)
        for shape in seen:
            known = self.index.get(shape)
            if known is None or shape.body is not bodies[known]:
                body = shape.body
                if body is None or isinstance(shape, MissileShape):
                    continue
                row, outline = _measure(shape)
                known = len(bodies)
                pivot = complex(*body.center_of_gravity)
                rows.append((*row, body.id, pivot, shape.sensor, not pivot and _is_steady(body)))
                edges += outline
                bodies.append(body)
            shapes.append(shape)
            source.append(known)
        table = np.concatenate([self.table, np.array(rows, _SHAPE)])
        pool = np.concatenate([self.edges, np.array(edges, _EDGE)])
        first_edge = firsts(table["edges"])
        order = np.array(source, np.int64)
        self.table = table[order]
        self.edges = pool[expand(first_edge[order], self.table["edges"])[1]]
        self.shapes, self.bodies = shapes, [bodies[known] for known in source]
        self.index = dict(zip(shapes, range(len(shapes)), strict=True))
        self._unpack()

    def _unpack(self) -> None:
        table = {name: self.table[name].copy() for name in _SHAPE.names or ()}
        self.steady = table["steady"]
        self.centre, self.half, self.bound = table["centre"], table["half"], table["bound"]
        self.radius, self.lever, self.body_id = table["radius"], table["lever"], table["body_id"]
        self.edge_count = table["edges"]
        self.first_edge = firsts(self.edge_count)
        self.can_turn = (self.lever > 0) * 1.0  # a centred circle looks the same at any angle
        self.all_round = not np.count_nonzero(self.lever)

    def _link(self, marks: Marks) -> None:
        """Tie shapes to marks, and aim at each marked body's origin, or else its fattest shape."""
        slot_of = marks.by_body.get
        self.mark = np.array([slot_of(body, 0) for body in self.bodies], np.int64)
        marked = self.mark.nonzero()[0]
        table = self.table[marked]
        cost = 4e9 * table["sensor"] + 2e9 * (table["aim"] != 0) - table["core"]
        best = best_of_groups(self.mark[marked], cost)
        slots = self.mark[marked[best]]
        marks.offset[slots], marks.core[slots] = table["aim"][best], table["core"][best].clip(0)
        marks.pivot[slots] = table["pivot"][best]
        marks.off_centre = bool(np.count_nonzero(marks.offset) or np.count_nonzero(marks.pivot))
