"""What a missile is and how it flies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._fields import SMALLEST, TEAM, Choice, Flag, Nested, Number, Spec, param
from ..steering.custom import SteeringRule, declared_limit
from ..steering.rules import RULES, CrossProduct

DRIVES = ("physics", "kinematic", "thrust")
EXPLOSION_RADIUS = 24.0


@dataclass(frozen=True)
class Blast(Spec):
    """Damage and a push around an explosion, falling to nothing at `radius` from a surface."""

    radius: float = param(60.0, Number("px", SMALLEST, slider=(1, 300)), "Its reach.")
    damage: float = param(1.0, Number(slider=(0, 10)), "Damage at the centre.")
    impulse: float = param(0.0, Number("mass*px/s", slider=(0, 1000)), "The push at the centre.")


@dataclass(frozen=True, kw_only=True)
class Launch(Spec):
    """The first moments of a flight."""

    speed: float | None = param(
        None, Number("px/s", slider=(0, 1000)), "The speed at launch. None: full speed."
    )
    acceleration: float = param(
        600.0, Number("px/s^2", slider=(0, 3000)), "How fast that changes to full speed."
    )
    delay: float = param(0.0, Number("s", slider=(0, 2)), "It flies straight for this long.")
    spread: float = param(
        0.0, Number("rad", 0, math.pi, (0, math.pi)), "A seeded error of aim, either way."
    )
    inherit: float = param(0.0, Number("", 0, 1), "The share of its owner's velocity it takes.")
    fade: float = param(1.0, Number("s", SMALLEST), "That share falls to 37% in this time.")


@dataclass(frozen=True, kw_only=True)
class Weave(Spec):
    """A seeded swing from side to side, which fans a swarm out."""

    amplitude: float = param(
        0.6, Number("rad", 0, math.pi / 2, (0, math.pi / 2)), "The widest swing off line."
    )
    frequency: float = param(0.8, Number("Hz", 0, 1000, (0, 4)), "Swings a second.")
    calm: float = param(
        120.0, Number("px", SMALLEST), "It fades from twice this distance, and ends here."
    )


@dataclass(frozen=True, kw_only=True)
class Seeker(Spec):
    """What a missile can lock on to. A target that it is given is exempt from the limits."""

    range: float | None = param(
        None, Number("px", slider=(0, 1500)), "The farthest lock, to the centre. None: any."
    )
    cone: float = param(
        math.pi,
        Number("rad", 0, math.pi, (0, math.pi)),
        "The widest lock, either side of the nose.",
    )
    line_of_sight: bool = param(False, Flag(), "Scenery hides targets.")
    sticky: bool = param(
        True,
        Flag(),
        "Keep a lock until the target is gone. False: drop it outside the limits, "
        "and swap it for one that is a fifth better.",
    )
    on_lost: str = param(
        "retarget",
        Choice(("retarget", "straight", "last_place", "detonate")),
        'What follows a lost lock. "last_place" flies there and explodes.',
    )
    prey: str = param(
        "targets",
        Choice(("targets", "missiles", "all")),
        "Whether it picks targets, hostile missiles that have health, or both.",
    )


@dataclass(frozen=True, kw_only=True)
class Thrust(Spec):
    """The limits of the "thrust" drive."""

    acceleration: float = param(
        2400.0, Number("px/s^2", slider=(0, 6000)), "The most force, divided by the mass."
    )
    spin_acceleration: float = param(
        math.radians(3600), Number("rad/s^2"), "The most torque, divided by the moment."
    )
    grip: float = param(7.0, Number("1/s", slider=(0, 30)), "How fast it cancels a slide.")
    mass: float = param(1.0, Number("", SMALLEST), "Its mass, for blasts and knocks.")


@dataclass(frozen=True, kw_only=True)
class MissileSpec(Spec):
    """A kind of missile. Make a variant with `dataclasses.replace`."""

    speed: float = param(300.0, Number("px/s", slider=(0, 1200)), "Full speed.")
    steering: SteeringRule = param(
        CrossProduct(4), Nested(RULES, "rule", or_function=True), "The steering rule."
    )
    drive: str = param("physics", Choice(DRIVES), "What moves the body.")
    radius: float = param(3.0, Number("px", SMALLEST, slider=(1, 12)), "Its collision circle.")
    lifetime: float = param(
        10.0, Number("s", SMALLEST, slider=(0.5, 20)), "It explodes after this long."
    )
    assist: bool = param(True, Flag(), "Turn round, escape orbits and never turn past the target.")
    lead: float = param(0.0, Number("", 0, 1, (0, 1)), "0 chases; 1 aims at the meeting point.")
    targeting: str | Callable[[Any, Any], float | None] = param(
        "nearest",
        Choice(("nearest", "spread", "none"), or_function=True),
        "How it picks a target. A function takes (missile, target) and returns a score, "
        "highest first, or None to pass.",
    )
    damage: float = param(1.0, Number(slider=(0, 10)), "Health taken by a direct hit.")
    blast: Blast | None = param(None, Nested((Blast,)), "Area damage, on top of a direct hit's.")
    team: str | int | None = param(None, TEAM, "It passes through its team. None: no team.")
    friendly_fire: bool = param(False, Flag(), "It hits its team too, but never picks them.")
    fuse: float = param(
        0.0, Number("px", slider=(0, 100)), "A gap this small to a hostile target counts as a hit."
    )
    fuel: float | None = param(
        None, Number("s", slider=(0, 20)), "It coasts after this long. None: never."
    )
    health: float | None = param(
        None, Number("", SMALLEST, infinite=True), "With health, it can be shot down."
    )
    avoid_walls: float = param(
        0.0, Number("px", slider=(0, 400)), "How far ahead it looks for scenery to steer round."
    )
    explosion_radius: float = param(
        EXPLOSION_RADIUS, Number("px"), "The size of its `Explosion` when it has no blast."
    )
    launch: Launch = param(Launch(), Nested((Launch,)), "Launch speed, delay and spread.")
    weave: Weave | None = param(None, Nested((Weave,)), "A swing from side to side.")
    seeker: Seeker = param(Seeker(), Nested((Seeker,)), "The limits on its locks.")
    thrust: Thrust = param(Thrust(), Nested((Thrust,)), 'The limits of the "thrust" drive.')

    def __post_init__(self) -> None:
        super().__post_init__()
        declared_limit(self.steering)
