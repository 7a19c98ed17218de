"""Exact contact between a moving circle and the solid pixels of a moving sprite."""

from math import inf

from ...._vec import Vec, add, clamp, from_angle, length, normalized, rotated, scaled, subtract
from ...geometry.arena import Box, box_round
from ...geometry.trajectory import Trajectory, entry_time, time_in_box
from ...state.body import Collider
from .moving_shapes import MovingShape


class MovingMask(MovingShape):
    """`boxes` are measured from the corner of a rect of this `size`."""

    def __init__(
        self, collider: Collider, trajectory: Trajectory, boxes: list[Box], size: Vec
    ) -> None:
        super().__init__(collider.shape, trajectory)
        self._boxes = boxes
        self._middle = scaled(size, 0.5)

    def closest(self, point: Vec, when: float) -> tuple[float, Vec]:
        x, y = self.to_outline(point, when)
        gap, away = inf, (1.0, 0.0)
        for left, low, right, high in self._boxes:
            offset = x - clamp(x, left, right), y - clamp(y, low, high)
            if (size := length(offset)) < gap:
                gap, away = size, offset
        normal = normalized(away if gap else subtract((x, y), self._middle))
        return gap, rotated(
            normal if length(normal) else (1.0, 0.0), from_angle(self.trajectory.angle)
        )

    def to_outline(self, point: Vec, when: float) -> Vec:
        return add(self.trajectory.to_body(point, when), self._middle)

    def share_before(self, start: Vec, end: Vec, radius: float) -> float:
        first, move, near = inf, subtract(end, start), box_round(start, end, radius)
        for left, low, right, high in self._boxes:
            if low > near[3] or high < near[1] or left > near[2] or right < near[0]:
                continue
            # A box that is grown by the radius is two boxes and four circles.
            first = min(
                first, time_in_box(start, move, (left - radius, low, right + radius, high))[0]
            )
            first = min(
                first, time_in_box(start, move, (left, low - radius, right, high + radius))[0]
            )
            for corner in [(left, low), (right, low), (left, high), (right, high)]:
                first = min(first, entry_time(subtract(start, corner), move, radius))
        return first
