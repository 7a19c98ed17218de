"""What a built-in rule is given, and what it must provide."""

from math import sqrt

from mypy_extensions import mypyc_attr

from .._vec import TINY, ZERO, Vec


@mypyc_attr(acyclic=True, free_list_len=1)  # safe, since nothing keeps a Chase beyond its step
class Chase:
    """One missile and its aim point, in one step. With no aim point, `offset` is zero."""

    def __init__(
        self, heading: Vec, offset: Vec, speed: float, top_speed: float, memory: Vec, dt: float
    ) -> None:
        x, y = offset
        distance = sqrt(x * x + y * y)
        self.heading = heading  # the unit vector along the nose
        self.offset = offset  # from the missile to the aim point
        self.direction = (x / distance, y / distance) if distance > TINY else ZERO
        self.distance = distance
        self.ahead = heading[0] * x + heading[1] * y  # how far in front the aim point is
        self.abeam = heading[0] * y - heading[1] * x  # and how far to the side
        self.speed = speed
        self.top_speed = top_speed
        self.dt = dt
        # A rule may change these two.
        self.next_speed = top_speed
        self.memory = memory


@mypyc_attr(serializable=True)
class Formula:
    """The arithmetic of a built-in rule."""

    def spin(self, chase: Chase) -> float:
        """The angular velocity that the rule asks for, in rad/s."""
        raise NotImplementedError

    def turn_limit(self, chase: Chase) -> float:
        """The fastest that it could turn in this step."""
        raise NotImplementedError

    def usual_turn_rate(self, speed: float) -> float:
        """About how fast it turns at this speed, for planning ahead."""
        raise NotImplementedError
