"""Exact contact between a moving circle and a moving sprite's rect or mask, by arithmetic."""

from math import inf

from ..._vec import Vec, clamp, length, normalized, subtract
from ..geometry.arena import Box, box_round
from ..geometry.trajectory import Trajectory, entry_time, time_in_box
from ..physics.sweeping.moving_shapes import MovingShape
from ..state.body import Collider


class MovingBoxes(MovingShape):
    """`boxes` are measured from the corner of a rect of this `size`. A plain rect has one."""

    def __init__(self, collider: Collider, path: Trajectory, boxes: list[Box], size: Vec) -> None:
        super().__init__(collider.shape, path)
        self._boxes = boxes
        self._middle = size[0] / 2, size[1] / 2

    def closest(self, point: Vec, when: float) -> tuple[float, Vec]:
        x, y = self.to_outline(point, when)
        gap, away = inf, (1.0, 0.0)
        for left, low, right, high in self._boxes:
            offset = x - clamp(x, left, right), y - clamp(y, low, high)
            if (size := length(offset)) < gap:
                gap, away = size, offset
        if gap:
            return gap, normalized(away)
        x, y = subtract((x, y), self._middle)  # it is inside, so the way out is to the nearest side
        across, down = abs(x) - self._middle[0], abs(y) - self._middle[1]
        depth = max(across, down) if len(self._boxes) == 1 else 0.0
        if across >= down:
            return depth, (1.0 if x >= 0 else -1.0, 0.0)
        return depth, (0.0, 1.0 if y >= 0 else -1.0)

    def to_outline(self, point: Vec, when: float) -> Vec:
        x, y = self.trajectory.position_at(when)
        return point[0] - x + self._middle[0], point[1] - y + self._middle[1]

    def share_before(self, start: Vec, end: Vec, radius: float) -> float:
        first, move, near = inf, subtract(end, start), box_round(start, end, radius)
        for left, low, right, high in self._boxes:
            if low > near[3] or high < near[1] or left > near[2] or right < near[0]:
                continue
            # A box that is grown by the radius is two boxes and four circles.
            wide = time_in_box(start, move, (left - radius, low, right + radius, high))[0]
            tall = time_in_box(start, move, (left, low - radius, right, high + radius))[0]
            first = min(first, min(wide, tall))
            for corner in [(left, low), (right, low), (left, high), (right, high)]:
                first = min(first, entry_time(subtract(start, corner), move, radius))
        return first
