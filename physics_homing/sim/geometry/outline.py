"""The outline of a convex shape: the points within a radius of the hull of some corners."""

from math import inf

from ..._vec import ZERO, Vec, add, add_scaled, clamp, cross, distance, dot, scaled, subtract


class Outline:
    """One corner gives a circle, and two give a segment."""

    def __init__(self, corners: list[Vec], radius: float) -> None:
        self.corners = corners
        self.radius = radius

    def middle(self) -> Vec:
        total = ZERO
        for corner in self.corners:
            total = add(total, corner)
        return total[0] / len(self.corners), total[1] / len(self.corners)

    def bounding_circle(self) -> tuple[Vec, float]:
        last = self._farthest_from(self.corners[0])
        centre = scaled(add(self._farthest_from(last), last), 0.5)
        return centre, distance(self._farthest_from(centre), centre) + self.radius

    def depth(self, point: Vec) -> float:
        """How far inside the outline a point is. It is negative outside."""
        corners = self.corners
        if len(corners) <= 2:
            return self.radius - distance_to_edge(point, corners[0], corners[-1])
        least, start = inf, corners[-1]
        for end in corners:
            # pymunk winds polygons so that the inside is on the positive side of every edge.
            side = cross(subtract(end, start), subtract(point, start))
            least, start = min(least, side / (distance(start, end) or 1.0)), end
        return self.radius + least

    def aim_point(self) -> Vec:
        """The origin if that is well inside, and otherwise the middle."""
        middle = self.middle()
        return ZERO if self.depth(ZERO) > self.depth(middle) / 2 else middle

    def _farthest_from(self, point: Vec) -> Vec:
        farthest = self.corners[0]
        for corner in self.corners:
            if distance(corner, point) > distance(farthest, point):
                farthest = corner
        return farthest


def nearest_on_edge(point: Vec, start: Vec, end: Vec) -> Vec:
    along = subtract(end, start)
    size = dot(along, along)
    share = dot(subtract(point, start), along) / size if size else 0.0
    return add_scaled(start, along, clamp(share, 0.0, 1.0))


def distance_to_edge(point: Vec, start: Vec, end: Vec) -> float:
    return distance(point, nearest_on_edge(point, start, end))
