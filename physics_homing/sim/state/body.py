"""What the library knows of a pymunk body and of its shapes."""

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import Vec, add, length
from .target import Lockable


@mypyc_attr(serializable=True)
class BodyState:
    """`physics.bodies` reads one of these for each body in the Space, and writes changes back."""

    __slots__ = (
        "angle",
        "body",
        "driven_in",
        "id",
        "is_driven",
        "is_held_still",
        "is_scenery",
        "is_static",
        "listed_in",
        "lockable",
        "move",
        "moved_in",
        "next_spin",
        "next_velocity",
        "pivot",
        "position",
        "spin",
        "start",
        "start_angle",
        "turn",
        "velocity",
    )

    def __init__(self, body: pymunk.Body) -> None:
        # As last read.
        self.position = 0.0, 0.0
        self.angle = 0.0
        self.velocity = 0.0, 0.0
        self.spin = 0.0

        # To be written.
        self.is_driven = False
        self.next_velocity = 0.0, 0.0
        self.next_spin = 0.0
        self.driven_in = -1  # the value of `Bodies.writes` when it last was

        # Its motion in the latest step, as planned before pymunk moved it.
        self.start = 0.0, 0.0
        self.start_angle = 0.0
        self.move = 0.0, 0.0
        self.turn = 0.0
        self.moved_in = -1  # the value of `Bodies.writes` for that step

        self.body = body
        self.id = 0  # `Body.id`, once it has been seen in the Space
        self.listed_in = -1  # the value of `Bodies.listings` when it was last in the Space

        # `sweeping.colliders` measures these.
        self.is_static = False
        self.is_scenery = False  # it is static, and nothing locks on it
        self.is_held_still = False  # pymunk does not move it, and it measures itself: a sprite's
        self.pivot = 0.0, 0.0  # its centre of gravity, in its own frame
        self.lockable: Lockable | None = None

    def drive(self, velocity: Vec, spin: float) -> None:
        """Set its velocity and spin for the coming step."""
        self.is_driven, self.next_velocity, self.next_spin = True, velocity, spin

    def measure(self) -> None:
        """For one that `is_held_still`."""

    def name(self) -> str:
        """For an error's message."""
        return repr(self.body)

    def planned_end(self) -> Vec:
        return add(self.start, self.move)


@mypyc_attr(serializable=True)
class Collider:
    """A shape that can move, or that belongs to a target. pymunk is asked about the others."""

    def __init__(
        self, shape: pymunk.Shape, owner: BodyState, centre: Vec, radius: float, needs_space: bool
    ) -> None:
        self.shape = shape
        self.owner = owner
        self.lockable = owner.lockable  # or else the target that this shape is by itself
        self.centre = centre  # of a circle that holds it, in the body's frame
        self.radius = radius
        self.is_dynamic = owner.body.body_type == pymunk.Body.DYNAMIC
        # pymunk moves overlapping bodies apart by a tenth of the overlap in a step, on top of their
        # velocity. So a dynamic shape is looked for in a larger circle.
        self.search_radius = radius * (1.2 if self.is_dynamic else 1 + 1e-6)
        # The most that a turn of one radian moves the circle.
        self.pivot_distance = length(centre) + length(owner.pivot)
        self.is_circle = isinstance(shape, pymunk.Circle)
        self.needs_space = needs_space  # False: it is hit even while it is not in the Space
