"""One missile."""

from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import Vec, add_scaled, from_angle, scaled
from .body import BodyState
from .contact import Pose, Sensor
from .launcher import LauncherState
from .target import Lockable, TargetState, Team
from .traits import Traits

Ignored = tuple[pymunk.Body | pymunk.Shape, ...]
Waypoint = tuple[float, float, float]  # x, y, and the room between the missile and a wall there

NO_OWNER: Final = ()
FROZEN: Final = 1e-9  # the `rate` for a time scale of 0, which could not be divided by


def side_of(team: Team, owner: pymunk.Body | None) -> object:
    """Missiles of one side pass through each other. With no team, the owner is the side."""
    return team if team is not None else NO_OWNER if owner is None else owner


@mypyc_attr(serializable=True)
class MissileEnd:
    """What a spent missile's handle goes on showing."""

    def __init__(self, pose: Pose, age: float, target: Any) -> None:
        self.pose = pose
        self.age = age
        self.target = target


@mypyc_attr(serializable=True)
class MissileState(BodyState):
    __slots__ = (
        "anchor", "as_target", "body_is_exposed", "born", "bounces_left", "carried",
        "chased_offset", "current_speed", "drift", "end", "explodes_on_arrival", "handle",
        "hardest_turn", "has_body", "has_changed", "has_checked_way", "has_coasted", "hit_margin",
        "home", "ignored", "is_blind", "is_on_detour", "is_rescaled", "jitter", "keeps_shape",
        "launcher", "lock", "lock_radius", "memory", "owner", "passing", "pierces_left", "rate",
        "route", "route_level", "seeks", "sensor", "serial", "side", "skips_push", "speed_share",
        "spin_drift", "stage_began", "start_speed", "struck", "team", "time_scale", "traits",
        "turned", "waited", "was_given_lock", "was_in_bounds", "was_pushed", "weave_phase",
    )  # fmt: skip

    def __init__(self, serial: int, traits: Traits, body: pymunk.Body, born: float) -> None:
        super().__init__(body)
        self.traits = traits
        self.end: MissileEnd | None = None  # None while it flies
        # These two move later while its time runs slow, so that its clocks still count from them.
        self.born = born
        self.stage_began = born  # when it took its present spec
        self.time_scale = 1.0  # as the game has set it
        self.rate = 1.0  # the time scale of the latest step
        self.is_rescaled = False  # one of those two may not be 1
        self.lock: Lockable | None = None
        self.lock_radius = 0.0  # the radius that is solid round the point that it aims at now
        self.chased_offset = 0.0, 0.0  # to that point, in a step in which `first_pass` may help
        self.side: object = NO_OWNER  # see `side_of`

        self.current_speed = traits.launch_speed  # along its heading
        self.start_speed = traits.launch_speed  # as its present phase began
        self.drift = 0.0, 0.0  # the velocity that it has from its owner and from pushes
        self.carried = 0.0, 0.0  # the part of that which keeps a drone beside its owner
        self.anchor: Vec | None = None  # the point that a drone circles; see `flight.drones`
        self.spin_drift = 0.0  # the spin that it has from pushes
        self.was_pushed = False
        self.has_coasted = False  # pymunk has stepped since `next_velocity` was written
        self.skips_push = False  # another drive gave its body the velocity that it has
        self.memory = 0.0, 0.0  # kept for its steering rule
        self.hit_margin = 1.0  # the share of the hit radius that the assist aims within
        self.turned = 0.0  # rad turned on this lock while well off its line
        self.hardest_turn = 0.0  # seen from a game's rule that declares no limit
        self.jitter = 0.0  # the launch spread that it drew
        self.speed_share = 1.0  # the speed spread that it drew, as a factor
        self.weave_phase = 0.0
        self.home = 0.0, 0.0  # where it was fired from
        self.has_changed = False  # its spec has changed in flight, or it is no longer a drone
        self.was_in_bounds = False

        # For `navigate`. See `routes.plans`.
        self.has_checked_way = False  # to its present lock
        self.is_on_detour = False  # that way is not clear
        self.route: tuple[Waypoint, ...] = ()  # from the start of the leg that it is on
        self.route_level = 0  # the checksum of the level that the route is for
        self.waited = 0  # steps, for a new route; 0 if it needs none

        self.seeks = traits.seeks  # it picks a target when it has none
        self.is_blind = False  # it left before its launcher had a lock, so no phase of it picks
        self.was_given_lock = False  # so the seeker's limits do not apply
        self.explodes_on_arrival = False  # at the last place of a target that it lost

        self.pierces_left = traits.pierce
        self.bounces_left = traits.bounces
        self.team: Team = None
        self.owner: pymunk.Body | None = None
        self.ignored: Ignored = ()
        self.passing: tuple[pymunk.Shape, ...] = ()  # it was let through, and they have not parted
        self.struck: dict[int, float] | None = None  # the lives that it has pierced, and when

        self.serial = serial
        self.handle: Any = None
        self.launcher: LauncherState | None = None
        self.as_target: TargetState | None = None  # if it has health
        self.sensor: Sensor | None = None  # for its whole flight, or else only in a step with a hit
        self.keeps_shape = False  # it has its sensor for its whole flight
        self.has_body = True  # False once `body` has gone to another missile
        self.body_is_exposed = False  # the game may hold its body, so that is never reused

    def copy_to(self, other: "MissileState") -> None:
        """Copy all that changes in flight, for a save or a restore."""
        other.traits, other.handle, other.lock = self.traits, self.handle, self.lock
        other.team, other.owner, other.side = self.team, self.owner, self.side
        other.current_speed, other.drift = self.current_speed, self.drift
        other.memory, other.hit_margin, other.turned = self.memory, self.hit_margin, self.turned
        other.hardest_turn, other.is_on_detour = self.hardest_turn, self.is_on_detour
        other.seeks, other.was_given_lock = self.seeks, self.was_given_lock
        other.explodes_on_arrival, other.passing = self.explodes_on_arrival, self.passing
        other.pierces_left, other.bounces_left = self.pierces_left, self.bounces_left
        other.stage_began, other.start_speed = self.stage_began, self.start_speed
        other.has_changed, other.was_in_bounds = self.has_changed, self.was_in_bounds
        other.as_target, other.has_checked_way = self.as_target, self.has_checked_way
        other.route, other.route_level, other.waited = self.route, self.route_level, self.waited
        other.is_blind, other.born, other.carried = self.is_blind, self.born, self.carried
        other.time_scale, other.rate = self.time_scale, self.rate
        other.is_rescaled, other.has_coasted = self.is_rescaled, self.has_coasted
        other.spin_drift, other.was_pushed = self.spin_drift, self.was_pushed
        other.next_velocity, other.next_spin = self.next_velocity, self.next_spin
        other.skips_push, other.anchor, other.home = self.skips_push, self.anchor, self.home
        other.struck = None if self.struck is None else self.struck.copy()

    def name(self) -> str:
        return f"Missile {self.serial}"

    def is_flying(self) -> bool:
        """For use after a call that may end it. mypyc would trust an earlier test of `end`."""
        return self.end is None

    def begin_chase(self) -> None:
        """Its lock or its spec is new."""
        self.turned = 0.0
        self.forget_route()
        if self.anchor is not None:  # the velocity that carried it along now dies away
            self.anchor, self.carried, self.has_changed = None, (0.0, 0.0), True

    def forget_route(self) -> None:
        self.has_checked_way, self.is_on_detour, self.route, self.waited = False, False, (), 0

    def join(self, team: Team, owner: pymunk.Body | None) -> None:
        self.team, self.owner, self.side = team, owner, side_of(team, owner)
        if self.as_target is not None:
            self.as_target.team, self.as_target.side = team, self.side

    def full_speed(self) -> float:
        return self.traits.speed * self.speed_share

    def driven_velocity(self, angle: float) -> Vec:
        """The velocity that its drive aims for when it faces this way, in its own time."""
        return add_scaled(self.drift, from_angle(angle), self.current_speed)

    def velocity_at(self, angle: float) -> Vec:
        """`driven_velocity`, in the world's time."""
        return scaled(self.driven_velocity(angle), self.rate)

    def add_push(self, velocity: Vec, spin: float) -> None:
        """Only the physics drive keeps a push in this way."""
        if self.traits.is_physics and (spin or velocity != (0.0, 0.0)) and self.rate != FROZEN:
            self.drift = add_scaled(self.drift, velocity, 1 / self.rate)
            self.spin_drift, self.was_pushed = self.spin_drift + spin / self.rate, True

    def note_motion(self, velocity: Vec, spin: float) -> None:
        """The library has given its body this motion, so that is no push."""
        self.next_velocity, self.next_spin, self.has_coasted = velocity, spin, False

    def is_going_home(self) -> bool:
        """Whether its lock is its owner, or its home if it has none, by `targeting="owner"`."""
        return self.traits.follows_owner and self.lock is not None and not self.was_given_lock

    def has_struck(self, target: TargetState) -> bool:
        return self.struck is not None and target.life in self.struck


# The fields that change in play and hold only numbers. Bytes hold them by name.
SAVED_MISSILE_FIELDS: Final = (
    *("current_speed", "drift", "memory", "hit_margin", "turned", "hardest_turn", "is_on_detour"),
    *("seeks", "was_given_lock", "explodes_on_arrival", "pierces_left", "bounces_left"),
    *("stage_began", "start_speed", "has_changed", "was_in_bounds"),
    *("has_checked_way", "route", "route_level", "waited", "is_blind"),
    *("born", "time_scale", "rate", "is_rescaled", "carried", "spin_drift", "was_pushed"),
    *("anchor", "has_coasted", "skips_push", "next_velocity", "next_spin", "home"),
)
FIXED_MISSILE_FIELDS: Final = ("serial", "jitter", "speed_share", "weave_phase")


@mypyc_attr(serializable=True)
class Burst:
    """The blast of a missile that has exploded."""

    def __init__(self, missile: MissileState, point: Vec, centre: Vec, when: float) -> None:
        self.handle = missile.handle
        self.traits = missile.traits
        self.team = missile.team
        self.owner = missile.owner
        self.ignored = missile.ignored
        self.point = point
        self.missile_centre = centre  # from which cover is judged
        self.when = when  # a share of the step


class StepUnderWay:
    """What `firing` needs of a `Sweep`, when the game acts on a missile in the middle of a step."""

    def interrupt(self, missile: MissileState) -> None:
        """Put its body where it is at this moment of the step."""
        raise NotImplementedError

    def is_before_physics(self) -> bool:
        raise NotImplementedError
