"""A missile's sensor shape, and the contacts that the collision handlers have heard of."""

from collections.abc import Callable

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import Vec

Pose = tuple[Vec, float, Vec]  # position, angle, velocity


@mypyc_attr(serializable=True)
class DeferredWork:
    """What a handler asked the Space to do after the step."""

    def __init__(self) -> None:
        self.adds: set[object] = set()
        self.removals: dict[object, None] = {}
        self.callbacks: dict[object, Callable[[pymunk.Space], None]] = {}


@mypyc_attr(serializable=True)
class Contact:
    """It lasts from the handlers' `begin` to their `separate`."""

    def __init__(self, body: pymunk.Body, other: pymunk.Shape, reach: float) -> None:
        self.body = body  # the missile's
        self.other = other
        self.other_body = other.body  # a shape alone would not keep it alive for `separate`
        self.reach = reach  # the gap from the missile's centre at which the two part
        self.is_reported = False  # the library's handler has heard it
        self.is_vetoed = False  # the game has set `process_collision` to False
        self.is_reached = False  # the sweep has dealt with its touch
        self.is_old = False  # it began in an earlier step
        self.is_heard = False  # the handlers have been called for it in this step
        self.is_in_pymunk = False  # pymunk knows it, and will make its later calls
        self.is_expected = False  # the missile has been placed so that pymunk's step finds it
        self.pose: Pose | None = None  # what the game's handlers see, and what they leave
        self.first_pose: Pose | None = None  # that pose before they changed it
        self.deferred: DeferredWork | None = None
        # For a solid hit: the elasticity, friction and surface velocity that the handlers left,
        # and the impulse on the other body if pymunk's step has solved the hit.
        self.surface: tuple[float, float, Vec] | None = None
        self.impulse: Vec | None = None

    def resumed(self, body: pymunk.Body) -> "Contact":
        """The contact after a restore: the handlers have heard of it, and pymunk has not."""
        contact = Contact(body, self.other, self.reach)
        contact.is_old = contact.is_reported = True
        contact.is_vetoed = self.is_vetoed
        return contact


@mypyc_attr(serializable=True)
class Sensor:
    def __init__(self, shape: pymunk.Circle) -> None:
        self.shape = shape
        self.contacts: dict[pymunk.Shape, Contact] = {}  # by the other shape
        self.left: list[pymunk.Shape] = []  # those that pymunk has seen it leave in this step
        self.is_muted = False  # of what pymunk finds, the handlers hear only an expected contact
        self.stays_in_space = False  # it stays in the Space between steps
