"""A MissileSpec's values, copied into a class that compiled code reads quickly."""

from math import inf, pi, tau
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._trig import cos
from ..._vec import TINY
from ...specs.missile import PRIORITIES, MissileSpec, Weave, explosion_radius
from ...steering.chase import Formula
from ...steering.custom import declared_limit, needs_target
from ...steering.rules import RULES, Rule, formula_of

# The share of the thrust that turning may use. With none left over, a slide would never end.
TURN_SHARE: Final = 0.8
_USUAL_TURN_RATE: Final = 4.0  # rad/s, assumed for a game's rule that declares no limit
_DRONE_TURN: Final = 0.8  # of its turn rate; the rest is left for corrections
_NO_WEAVE: Final = Weave(amplitude=0)


@mypyc_attr(serializable=True)
class Traits:
    """It holds what a step reads for every missile. The rest is read from `spec`."""

    __slots__ = (
        "acceleration", "arming", "assist", "avoid_walls", "bounces", "calm", "cone_cosine", "curl",
        "damage", "delay", "expires_after", "explodes_at_points", "explosion_radius", "fade",
        "filter", "follows_arc", "follows_owner", "formula", "friendly_fire", "fuel", "fuse",
        "grace", "grip", "has_cone", "has_keep_cone", "has_limits", "has_phases", "has_thrust",
        "has_timers", "hunts_missiles", "hunts_targets", "is_kinematic", "is_physics",
        "keep_cone_cosine", "lag", "launch_acceleration", "launch_speed", "lead", "lifetime",
        "mass", "min_range", "min_speed", "moment", "navigate", "needs_shape", "needs_sight",
        "needs_target", "orbit", "phase_within", "picks_targets", "pierce", "predicts_curves",
        "prefers_sight", "priority", "radius", "range", "reviews_locks", "score", "seeks", "solid",
        "spec", "speed", "spin_acceleration", "spreads", "sticky", "swing", "swing_rate",
        "turn_rate", "wants_shape", "watches_lock",
    )  # fmt: skip

    def __init__(self, spec: MissileSpec, shape_filter: pymunk.ShapeFilter) -> None:
        launch, seeker, thrust = spec.launch, spec.seeker, spec.thrust
        self.spec = spec

        rule = spec.steering
        self.formula = formula_of(rule) if isinstance(rule, Rule) and type(rule) in RULES else None
        self.needs_target = needs_target(rule)
        self.curl = spec.curl
        self.orbit = spec.orbit or 0.0
        self.has_timers = spec.then is not None or spec.rehit is not None
        self.speed = spec.speed
        self.min_speed = spec.min_speed or 0.0  # 0: it never brakes
        self.assist = spec.assist
        self.lead = spec.lead
        self.predicts_curves = spec.lead > 0 and spec.predict == "curved"
        self.avoid_walls = spec.avoid_walls
        self.navigate = spec.navigate

        weave = spec.weave or _NO_WEAVE
        self.swing = weave.amplitude
        self.swing_rate = weave.frequency * tau
        self.calm = weave.calm

        self.is_kinematic = spec.drive == "kinematic"
        self.has_thrust = spec.drive == "thrust"
        self.is_physics = spec.drive == "physics"
        self.lag = -0.5 if self.is_kinematic else 0.5  # see `assist.assisted`
        self.acceleration = thrust.acceleration
        self.spin_acceleration = thrust.spin_acceleration
        self.grip = thrust.grip
        self.solid = spec.solid
        self.mass = spec.solid.mass if spec.solid else thrust.mass if self.has_thrust else 1.0
        self.moment = self.mass * (spec.radius * spec.radius) / 2
        self.follows_arc = thrust.follow_arc
        self.turn_rate = _turn_rate(spec, self.formula)  # about its fastest, for planning ahead
        if spec.orbit and spec.targeting == "owner":  # a drone slows down to keep its distance
            self.speed = min(spec.speed, _DRONE_TURN * self.turn_rate * spec.orbit)

        self.launch_speed = self.speed if launch.speed is None else launch.speed
        self.launch_acceleration = launch.acceleration
        self.delay = launch.delay
        self.fade = launch.fade
        self.fuel = inf if spec.fuel is None else spec.fuel
        self.has_phases = bool(
            launch.speed is not None or spec.fuel is not None or launch.delay or launch.inherit
        )
        timer = inf if spec.split is None or spec.split.after is None else spec.split.after
        self.lifetime = min(spec.lifetime, timer)
        then = spec.then
        phase_is_sooner = then is not None and then.after is not None and then.after < self.lifetime
        self.expires_after = inf if phase_is_sooner else self.lifetime
        self.phase_within = -1.0 if then is None or then.within is None else then.within
        self.explodes_at_points = spec.on_arrival == "explode"

        self.seeks = spec.targeting != "none"
        self.follows_owner = spec.targeting == "owner"
        self.picks_targets = self.seeks and not self.follows_owner
        self.spreads = spec.targeting == "spread"
        # Coming near its lock may end its phase or its flight.
        self.watches_lock = self.follows_owner or self.explodes_at_points or self.phase_within >= 0
        self.priority = next((each for each in PRIORITIES if each == spec.targeting), "")
        self.score: Any = spec.targeting if callable(spec.targeting) else None
        self.hunts_targets = seeker.prey != "missiles"
        self.hunts_missiles = seeker.prey != "targets"
        self.sticky = seeker.sticky
        self.needs_sight = seeker.line_of_sight is True
        self.prefers_sight = seeker.line_of_sight is None
        self.range = inf if seeker.range is None else seeker.range
        self.min_range = seeker.min_range
        self.grace = seeker.grace
        self.has_keep_cone = seeker.keep_cone is not None
        self.reviews_locks = self.has_keep_cone or not seeker.sticky
        self.has_cone = seeker.cone < pi or self.has_keep_cone
        keep_cone = seeker.cone if seeker.keep_cone is None else seeker.keep_cone
        # A cone wider than `keep_cone` would gain a lock and lose it in every step.
        self.cone_cosine = least_cosine(min(seeker.cone, keep_cone))
        self.keep_cone_cosine = least_cosine(keep_cone)
        self.has_limits = (
            self.range < inf or self.min_range > 0 or self.has_cone or self.needs_sight
        )

        self.radius = spec.radius
        self.fuse = spec.fuse
        self.arming = spec.arming
        self.pierce = spec.pierce
        self.bounces = spec.bounces
        self.damage = spec.damage
        self.friendly_fire = spec.friendly_fire
        self.explosion_radius = explosion_radius(spec)
        self.wants_shape = spec.collider == "always"  # in a Space that the game can see
        self.needs_shape = spec.health is not None  # in any Space
        self.filter = shape_filter


def least_cosine(cone: float) -> float:
    """A target is in the cone if the cosine of its bearing is at least this. The edge is in."""
    return cos(min(cone + TINY, pi)) - 1e-14


def _turn_rate(spec: MissileSpec, formula: Formula | None) -> float:
    speed = max(spec.speed, TINY)
    if formula is None:
        rate = declared_limit(spec.steering) or _USUAL_TURN_RATE
    else:
        rate = formula.usual_turn_rate(speed)
    if spec.drive == "thrust":
        rate = min(rate, TURN_SHARE * spec.thrust.acceleration / speed)
    return max(rate, 1e-3)
