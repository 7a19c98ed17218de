"""Things that a missile can lock on."""

from math import inf
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import ZERO, Vec, add
from ...specs.motion import SOLID_MOTIONS
from ...specs.target import FlareSpec, TargetSpec

Team = str | int | None

NO_BODY: Final = pymunk.Body()  # for a point, a marker, or a missile that has never flown

# Health below this share of the damage is none, so ten hits of 0.1 kill, whatever the rounding.
HEALTH_SLACK: Final = 1e-9

# Kinds. The last three have a Target handle. MISSILE is a missile that has health.
POINT: Final = "point"
MARKER: Final = "marker"
BODY: Final = "body"
SHAPE: Final = "shape"
GONE: Final = "gone"  # a missile or a target that was no more when it was given
TARGET: Final = "target"
MISSILE: Final = "missile"
FLARE: Final = "flare"


@mypyc_attr(serializable=True)
class Lockable:
    """A point, a marker, a plain body, one shape of a body, or a target."""

    def __init__(self, kind: str, handle: Any, body: pymunk.Body, position: Vec) -> None:
        self.kind = kind
        self.handle = handle  # what the game sees: a Target, Body, Shape, Marker or Vec2d
        self.body = body
        self.part: pymunk.Shape | None = None  # if it is one shape, and not the whole body
        self.alive = True  # for a plain body or shape: it is in the Space
        self.hidden = False
        self.last_position = position  # its aim point in the last step, or at its death

        self.is_polled = True  # the next six are read from the Space in each step
        self.present = True  # it is alive, and its body is in the Space
        self.position = position  # of its aim point
        self.velocity = ZERO
        self.aim_offset = ZERO  # the aim point, in the body's frame
        self.solid_radius = 0.0  # the radius round the aim point that is surely solid
        self.outer_radius = inf  # the radius round the aim point that holds all its shapes

        # For things that are moved by position. See `targets.estimates`.
        self.estimate = ZERO  # its velocity, from its recent moves
        self.seen_at = ZERO
        self.seen_in_step = 0  # the number, from 1, of the step after it was seen; 0: never
        self.samples = 0
        self.longest_recent_move = 0.0
        self.moves_each_step = False  # it has moved between two steps of one frame

        # For `predict="curved"`. See `flight.forecast`.
        self.last_velocity = ZERO
        self.last_change = ZERO
        self.acceleration = ZERO
        self.acceleration_turn = 0.0  # rad/s
        self.observed_in_step = 0

    def key(self) -> pymunk.Body | pymunk.Shape:
        """What stands for it in the Space."""
        return self.body if self.part is None else self.part

    def lead_velocity(self) -> Vec:
        """The velocity to lead by: the body's, or else the one that its moves show."""
        return add(self.velocity, self.estimate)

    def aim_at(self, offset: Vec, speed: float, turn_rate: float) -> tuple[Vec, float]:
        """For a missile at this offset from it: where to aim, and the solid radius there."""
        return offset, self.solid_radius

    def can_be_followed(self) -> bool:
        return self.present and self.alive and not self.hidden


@mypyc_attr(serializable=True)
class TargetState(Lockable):
    """A target, a flare or a missile with health, through all its lives.

    `sprites.target.SpriteTarget` overrides the methods.
    """

    def __init__(
        self, kind: str, serial: int, spec: TargetSpec, body: pymunk.Body, position: Vec
    ) -> None:
        super().__init__(kind, None, body, position)
        self.serial = serial
        self.spec = spec
        self.motion: Any = spec.motion
        self.is_solid = isinstance(spec.motion, SOLID_MOTIONS)  # walls push it
        self.flare: FlareSpec | None = None
        self.shape: pymunk.Shape | None = None  # None if the body is the game's or a missile's
        self.shapes: list[pymunk.Shape] = []  # those that it is hit on, as last measured
        self.stand_in: pymunk.Shape | None = None  # what is hit, if that need not be in the Space
        self.source: Any = None  # what `World.track` was given
        self.missile: Any = None  # the Missile handle that it stands for
        self.home = position  # where its first life began
        self.scrolled = ZERO  # by `World.shift` since then; `home` and its spec's places move so
        self.first_velocity = ZERO
        self.salt = 0  # a flare's random number

        self.removed = False  # gone for good
        self.life = 0  # a number that no other life in this world has
        self.life_began = 0.0
        self.health = spec.health
        self.team: Team = spec.team
        self.side: object = spec.team  # see `MissileState.side`
        self.due = inf  # when it respawns, or a flare burns out
        self.waypoint = 0  # the index of the point that it is heading for
        self.falling = False  # these three are for `Bounce`
        self.drop_point = ZERO
        self.drop_velocity = ZERO
        self.knock = ZERO  # the velocity that pushes have given it; see `targets.knocks`
        self.own_velocity = ZERO  # its velocity without that

        self.is_wall = False
        self.is_pickable = True  # False for a wall that is in no tracked group of enemies
        self.full_health = 0.0  # 0: its spec's health

    def exposed_body(self) -> pymunk.Body:
        """Its body, for code that will read the body's position."""
        return self.body

    def place(self) -> Vec:
        body: Any = self.body  # a subclass of the game's may give a Vector2
        x, y = body.local_to_world(self.aim_offset) if self.part else body.position
        return float(x), float(y)

    def place_at_death(self) -> Vec | None:
        """None if that is to be measured from its body."""
        return None

    def is_in_world(self, space: pymunk.Space) -> bool:
        return self.key().space is space

    def life_changed(self) -> None:
        """A life has begun or ended."""

    def on_removed(self) -> None:
        pass

    def read_health(self) -> float:
        return self.health

    def write_health(self, health: float) -> None:
        """Tell the game's own object, if it keeps the health."""

    def can_be_hurt(self) -> bool:
        return True

    def take_damage(self, amount: float) -> bool:
        """Returns whether that was the last of its health."""
        self.health -= amount
        return self.health <= amount * HEALTH_SLACK

    def can_lie_dead(self) -> bool:
        return self.spec.respawn is not None

    def after_death(self) -> None:
        pass

    def can_be_moved(self) -> bool:
        return True

    def respawn_at(self, place: Vec) -> None:
        """Its body has been moved there already."""


# The fields that change in play and hold only numbers. Saves copy them by name.
SAVED_LOCKABLE_FIELDS: Final = (
    *("alive", "hidden", "last_position"),
    *("estimate", "seen_at", "seen_in_step", "samples", "longest_recent_move"),
    "moves_each_step",
    *("last_velocity", "last_change", "acceleration", "acceleration_turn", "observed_in_step"),
)
SAVED_TARGET_FIELDS: Final = (
    *SAVED_LOCKABLE_FIELDS,
    *("removed", "life", "health", "due", "waypoint", "falling", "drop_point", "drop_velocity"),
    *("full_health", "life_began", "knock", "own_velocity", "scrolled"),
)
FIXED_TARGET_FIELDS: Final = ("serial", "home", "first_velocity", "salt")
