"""One missile's path in one step, and the things that it touches on the way."""

from typing import Final

import pymunk

from ..._vec import TINY, ZERO, Vec, add
from ..geometry.grid import Search
from ..geometry.trajectory import Trajectory
from ..physics.sweeping.moving_shapes import MovingShape
from ..state.body import Collider
from ..state.contact import Contact, Pose
from ..state.missile import MissileState
from ..state.target import TargetState

STEP_END: Final = 1 - TINY  # a touch at the very end of a step is left to the next step


class Obstacle:
    """A shape that a missile may touch."""

    def __init__(
        self, shape: pymunk.Shape, body: pymunk.Body, shift: Vec, collider: Collider | None
    ) -> None:
        self.shape = shape
        self.body = body
        self.shift = shift  # takes the missile to the shape's side of a seam
        self.collider = collider  # None for scenery
        self.target: TargetState | None = None


class Touch:
    """The moment at which a missile reaches a shape. Places are on the shape's side of a seam."""

    def __init__(
        self, obstacle: Obstacle, moving: MovingShape, when: float, centre: Vec, reach: float
    ) -> None:
        self.obstacle = obstacle
        self.moving = moving
        self.when = when  # a share of the step
        self.centre = centre  # of the missile
        self.reach = reach  # the gap that counts as touching: its radius, and perhaps its fuse
        self.gap = 0.0  # from its centre to the surface; negative inside
        self.point = ZERO  # on the surface
        self.normal = ZERO  # out of the shape
        self.is_zone = False

    def carried(self, point: Vec) -> Vec:
        """Where a point that stuck to the shape at the touch would be after pymunk's step."""
        motion, collider = self.moving.trajectory, self.obstacle.collider
        if not motion.turn and motion.move == ZERO:
            return point
        stays = collider is not None and collider.owner.is_held_still
        return motion.to_world(motion.to_body(point, self.when), 0.0 if stays else 1.0)


# The numbers put touches in the same order whatever the order in which they were found.
RankedTouch = tuple[float, float, float, float, int, int, Touch]


class Passage:
    def __init__(self, missile: MissileState, path: Trajectory) -> None:
        self.missile = missile
        self.path = path  # a bounce or the game's code may replace it for the rest of the step
        self.since = 0.0  # the share of the step that has been flown
        self.scenery: list[tuple[pymunk.Shape, Vec]] = []  # near the rest of its path
        self.touches_met = 0
        self.last_bounce: pymunk.Shape | None = None
        self.rebound_path: Trajectory | None = None  # the path that its latest solid hit gave it
        self.gain = ZERO  # the velocity that gravity and forces added in this step; see `solid`

        # `touches.start_search` sets these.
        self.latest = STEP_END
        self.searched_from = 0.0
        self.search: Search | None = None
        self.found: list[RankedTouch] = []  # a heap
        self.count = 0

    def pose_at(self, touch: Touch, dt: float) -> Pose:
        """On the shape's side of any seam."""
        position = add(self.path.position_at(touch.when), touch.obstacle.shift)
        velocity = self.path.move[0] / dt, self.path.move[1] / dt
        return position, self.path.angle_at(touch.when), velocity


class Placement:
    """A missile has been moved so that it ends pymunk's step at its first touch."""

    def __init__(self, touch: Touch, contact: Contact, shift: Vec) -> None:
        self.touch = touch
        self.contact = contact
        self.shift = shift  # how far it was moved
