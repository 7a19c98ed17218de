"""Box, ray and point queries through pymunk's C library, which is faster than its own methods."""

import math
from typing import Any, Final, cast

import pymunk
from librt.strings import read_f64_le

from ...._vec import Vec
from ...geometry.arena import Box
from .chipmunk import ffi, lib, shape_of

_query_box: Final = lib.cpSpaceBBQuery
_add_to_found: Final = lib.ext_cpSpaceBBQueryFunc
_query_ray: Final = lib.cpSpaceSegmentQueryFirst
_NORMAL_AT: Final[int] = ffi.offsetof("cpSegmentQueryInfo", "normal")
_ALPHA_AT: Final[int] = ffi.offsetof("cpSegmentQueryInfo", "alpha")
_GRADIENT_AT: Final[int] = ffi.offsetof("cpPointQueryInfo", "gradient")
# With a spatial hash, a ray of radius 0 along a cell's border can miss a wall.
_THINNEST_RAY: Final = 1e-9


class RayHit:
    def __init__(self, shape: pymunk.Shape, share: float, normal: Vec) -> None:
        self.shape = shape
        self.share = share  # of the ray, before the shape
        self.normal = normal


class Queries:
    """A Space's queries. They share one set of buffers, which would cost as much to make anew."""

    def __init__(self, space: pymunk.Space) -> None:
        self._python_space = space
        self._c_space = space._space
        self._found: list[pymunk.Shape] = []
        self._handle = ffi.new_handle((space, self._found))
        self._info = ffi.new("cpSegmentQueryInfo *")
        self._info_bytes = ffi.buffer(self._info)
        self._filter: object = None
        self._c_filter: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Queries, (self._python_space,)

    def shapes_in_box(self, box: Box, only: pymunk.ShapeFilter) -> list[pymunk.Shape]:
        """`Space.bb_query`. The next call empties the list."""
        self._found.clear()
        _query_box(self._c_space, box, self._converted(only), _add_to_found, self._handle)
        return self._found

    def first_on_ray(
        self, start: Vec, end: Vec, radius: float, only: pymunk.ShapeFilter
    ) -> RayHit | None:
        """`Space.segment_query_first`."""
        info, radius = self._info, max(radius, _THINNEST_RAY)
        pointer = _query_ray(self._c_space, start, end, radius, self._converted(only), info)
        if not pointer:
            return None
        data: bytes = self._info_bytes[:]
        normal = read_f64_le(data, _NORMAL_AT), read_f64_le(data, _NORMAL_AT + 8)
        return RayHit(shape_of(pointer), read_f64_le(data, _ALPHA_AT), normal)

    def _converted(self, only: pymunk.ShapeFilter) -> Any:
        if only is not self._filter:
            self._filter, self._c_filter = only, ffi.new("cpShapeFilter *", only)[0]
        return self._c_filter

    def all_on_ray(
        self, start: Vec, end: Vec, radius: float, only: pymunk.ShapeFilter
    ) -> list[RayHit]:
        """`Space.segment_query`, which is in no order."""
        found = self._python_space.segment_query(start, end, max(radius, _THINNEST_RAY), only)
        return [RayHit(each.shape, each.alpha, (each.normal.x, each.normal.y)) for each in found]


def shape_on_ray(shape: pymunk.Shape, start: Vec, end: Vec, radius: float) -> float:
    """`Shape.segment_query`: the share of the ray before the shape, or inf."""
    info = ffi.new("cpSegmentQueryInfo *")
    hit = lib.cpShapeSegmentQuery(shape._shape, start, end, radius, info)
    return cast(float, info.alpha) if hit else math.inf


def distance_to(shape: pymunk.Shape, point: Vec) -> tuple[float, Vec]:
    """`Shape.point_query`: the distance, negative inside, and the unit normal out of the shape."""
    info = ffi.new("cpPointQueryInfo *")
    distance: float = lib.cpShapePointQuery(shape._shape, point, info)
    data: bytes = ffi.buffer(info)[:]
    x, y = read_f64_le(data, _GRADIENT_AT), read_f64_le(data, _GRADIENT_AT + 8)
    is_sound = math.isfinite(x + y) and (x != 0.0 or y != 0.0)
    return distance, (x, y) if is_sound else (1.0, 0.0)
