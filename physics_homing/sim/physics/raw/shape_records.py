"""Reads many shapes at once from pymunk's own memory. pymunk has a batch for bodies alone."""

import struct
from typing import Any

import numpy as np
import pymunk

from . import bookkeeping

_ENOUGH = 200  # bytes; a polygon is larger than this, and has the fields of every shape within it


def views_of(shapes: list[pymunk.Shape]) -> list[Any]:
    """Each shows one RECORD, as it is at the time of reading. Keep the shapes as long as these."""
    return bookkeeping.memory_of(shapes, RECORD.itemsize)


def _layout() -> np.dtype[np.void]:
    """The offsets differ between platforms, so they are found in a shape with known values."""
    body = pymunk.Body()
    shape = pymunk.Poly.create_box_bb(body, pymunk.BB(11, 12, 23, 44))
    shape.cache_bb()
    shape.filter = pymunk.ShapeFilter(0x7A7B7C7D, 0x6A6B6C6D, 0x5A5B5C5D)
    (view,) = bookkeeping.memory_of([shape], _ENOUGH)
    solid = view[:]
    shape.sensor = True
    fields: Any = {
        "sensor": ("u1", [a == b for a, b in zip(solid, view[:], strict=True)].index(False)),
        "box": ("4f8", solid.index(struct.pack("4d", *shape.bb))),
        "area": ("f8", solid.index(struct.pack("d", shape.area))),
        "centroid": ("2f8", solid.index(struct.pack("2d", *shape.center_of_gravity))),
        "group": (np.uintp, solid.index(struct.pack("N", shape.filter.group))),
        "categories": ("u4", solid.index(struct.pack("I", shape.filter.categories))),
        "mask": ("u4", solid.index(struct.pack("I", shape.filter.mask))),
    }
    record: np.dtype[np.void] = np.dtype(fields)
    return record


RECORD = _layout()
