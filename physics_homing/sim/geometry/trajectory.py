"""How a body moves in one step, and when a moving point first comes near another."""

from math import inf, sqrt

from ..._vec import (
    TINY,
    Vec,
    add,
    add_scaled,
    cross,
    dot,
    from_angle,
    length,
    perpendicular,
    rotated,
    subtract,
    unrotated,
)
from .arena import Box


class Trajectory:
    """Its centre of gravity moves straight, and it turns evenly about that.

    `when` is a share of the step, from 0 to 1.
    """

    def __init__(self, start: Vec, angle: float, move: Vec, turn: float) -> None:
        self.start = start  # of the centre of gravity
        self.angle = angle
        self.move = move
        self.turn = turn

    def position_at(self, when: float) -> Vec:
        return add_scaled(self.start, self.move, when)

    def angle_at(self, when: float) -> float:
        return self.angle + self.turn * when

    def to_body(self, point: Vec, when: float) -> Vec:
        """A point in the body's frame, measured from the centre of gravity."""
        return unrotated(subtract(point, self.position_at(when)), from_angle(self.angle_at(when)))

    def to_world(self, point: Vec, when: float) -> Vec:
        return add(self.position_at(when), rotated(point, from_angle(self.angle_at(when))))

    def move_at(self, point: Vec, when: float) -> Vec:
        """How fast the body's material at this point moves, as a distance for each step."""
        arm = subtract(point, self.position_at(when))
        return add_scaled(self.move, perpendicular(arm), self.turn)


def entry_time(start: Vec, move: Vec, radius: float) -> float:
    """The least t >= 0 at which `start + move * t` is within `radius` of the origin, or inf."""
    if length(start) <= radius:
        return 0.0
    along, aside, squared = dot(start, move), cross(move, start), dot(move, move)
    discriminant = radius * radius * squared - aside * aside
    if discriminant < 0 or along >= 0 or squared < TINY * TINY:
        return inf
    return max((-along - sqrt(discriminant)) / squared, 0.0)


def time_in_box(start: Vec, move: Vec, box: Box) -> tuple[float, float]:
    """The first and the last t >= 0 at which `start + move * t` is in the box, or inf for both."""
    across = _time_between(start[0], move[0], box[0], box[2])
    down = _time_between(start[1], move[1], box[1], box[3])
    first, last = max(max(across[0], down[0]), 0.0), min(across[1], down[1])
    return (first, last) if first <= last else (inf, inf)


def _time_between(start: float, move: float, low: float, high: float) -> tuple[float, float]:
    if not move:
        return (-inf, inf) if low <= start <= high else (inf, -inf)
    first, last = (low - start) / move, (high - start) / move
    return (first, last) if move > 0 else (last, first)
