"""Reads the shapes that routes go round: the static ones, and kinematic ones that stand still."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymunk

from ..geometry.arena import Box
from ..geometry.boxes import merged
from ..physics.raw import shape_records
from ..physics.scenery import Scenery
from ..physics.sweeping.colliders import Colliders


@dataclass(frozen=True)
class Obstacles:
    """The solids, and a checksum of them. Neither depends on the order of the Space's shapes."""

    solids: list[tuple[Box, pymunk.Shape | None]]  # a plain box has no shape
    extent: Box
    checksum: int


class Level:
    def __init__(self, colliders: Colliders, scenery: Scenery) -> None:
        self._colliders, self._scenery = colliders, scenery
        self._version = -1  # of the scenery, when these two were listed
        self._static: list[pymunk.Shape] = []
        self._views: list[Any] = []
        self._still: list[pymunk.Shape] = []
        self.scroll = 0.0, 0.0  # see `Core.scroll`; the obstacles' places count from here
        self._seen = self._records = b""
        self._obstacles: dict[pymunk.ShapeFilter, Obstacles] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Level, (self._colliders, self._scenery), {"scroll": self.scroll}

    def read(self) -> bool:
        """Returns whether anything has changed. pymunk does not tell of a new filter or sensor."""
        static, still = self._static, self._colliders.standing_shapes()
        if self._version != self._colliders.scenery_version:
            self._version, static = self._colliders.scenery_version, self._scenery.shapes()
            self._views = shape_records.views_of(static)
        records, seen = self._records, b"".join(self._views + shape_records.views_of(still))
        if seen != self._seen:
            records, self._seen = self._without_scroll(seen), seen
        has_changed = records != self._records or static != self._static or still != self._still
        self._records, self._static, self._still = records, static, still
        if has_changed:
            self._obstacles = {}
        return has_changed

    def obstacles(self, only: pymunk.ShapeFilter) -> Obstacles:
        """The shapes that stop a missile with this filter, as last read."""
        if only not in self._obstacles:
            self._obstacles[only] = self._find_obstacles(only)
        return self._obstacles[only]

    def _without_scroll(self, records: bytes) -> bytes:
        if self.scroll == (0.0, 0.0):
            return records
        data = bytearray(records)
        boxes = np.frombuffer(data, shape_records.RECORD)["box"]
        boxes[:] = (boxes - (*self.scroll, *self.scroll)).round(6) + 0.0
        return bytes(data)

    def _find_obstacles(self, only: pymunk.ShapeFilter) -> Obstacles:
        rows = np.frombuffer(self._records, shape_records.RECORD)
        shapes = self._static + self._still
        stops = (rows["sensor"] == 0) & (rows["group"] != only.group)
        stops &= (rows["categories"] & only.mask != 0) & (rows["mask"] & only.categories != 0)
        boxes, areas = rows["box"], rows["area"]
        box_areas = (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
        is_box = areas >= box_areas * (1 - 1e-9)
        blocks = merged(merged(boxes[stops & is_box], 0), 1)
        others = np.flatnonzero(stops & ~is_box)
        marks = np.column_stack([boxes[others], areas[others], rows["centroid"][others]])
        marks = marks.round(6) + 0.0  # a copy of a polygon sums its area in another order
        order = np.lexsort(marks.T)
        solids: list[tuple[Box, pymunk.Shape | None]] = [(tuple(b), None) for b in blocks.tolist()]
        solids += [(tuple(boxes[n].tolist()), shapes[n]) for n in others[order]]
        every = boxes[stops] if solids else np.zeros((1, 4))
        left, low, right, high = every[:, :2].min(0).tolist() + every[:, 2:].max(0).tolist()
        checksum = zlib.crc32(blocks.tobytes() + marks[order].tobytes())
        return Obstacles(solids, (left, low, right, high), checksum)
