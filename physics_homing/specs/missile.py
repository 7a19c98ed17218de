"""What a missile is and how it flies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pymunk import ShapeFilter

from .. import _checks as checks
from .._fields import (
    REQUIRED,
    SMALLEST,
    TEAM,
    USUAL_SPIN,
    Checked,
    Choice,
    Flag,
    Nested,
    Number,
    Spec,
    Whole,
    param,
)
from ..steering.custom import SteeringRule, declared_limit, needs_target
from ..steering.rules import RULES, CrossProduct

DRIVES = ("physics", "kinematic", "thrust")
PRIORITIES = ("weakest", "strongest", "oldest", "farthest", "random")
BASIC_FIELDS = ("speed", "steering", "drive", "assist", "lead", "damage", "lifetime")
EXPLOSION_RADIUS = 24.0
DEEPEST_SPLIT, MOST_CHILDREN, MOST_PHASES = 3, 1000, 8


def check_filter(name: str, value: Any) -> ShapeFilter:
    parts = checks.items(name, value, 3, "a pymunk.ShapeFilter, (group, categories, mask)")
    return ShapeFilter(*(checks.whole(name, part, 0, 2**32 - 1) for part in parts))


_FILTER = Checked(check_filter, "(group, categories, mask)", tuple[int, int, int])


@dataclass(frozen=True)
class Blast(Spec):
    """Damage and a push around an explosion. Distance is measured to a body's nearest surface."""

    radius: float = param(60.0, Number("px", SMALLEST, slider=(1, 300)), "How far it reaches.")
    damage: float = param(1.0, Number(slider=(0, 10)), "Damage at the centre.")
    impulse: float = param(
        0.0,
        Number("mass*px/s", -checks.LARGEST, slider=(-1000, 1000)),
        "The push at the centre. A negative value pulls.",
    )
    occluded: bool | None = param(
        None,
        Flag(),
        "True: every solid shape gives cover. False: nothing does. "
        "None: static scenery and tracked walls do.",
    )
    falloff: str = param(
        "linear",
        Choice(("linear", "none")),
        '"linear" weakens to nothing at the radius. "none" has full strength throughout.',
    )


@dataclass(frozen=True)
class Solid(Spec):
    """Makes each hit a collision between rigid bodies, which passes on momentum and spin."""

    mass: float = param(
        1.0, Number("", SMALLEST, slider=(0.1, 20)), "The missile's mass, under every drive."
    )
    elasticity: float = param(
        0.5,
        Number("", 0, 1, (0, 1)),
        "The share of its speed that a rebound keeps. It is multiplied by the struck shape's.",
    )
    friction: float = param(
        0.5,
        Number("", 0, 100, (0, 2)),
        "How much it grips a surface. It is multiplied by the struck shape's.",
    )


@dataclass(frozen=True)
class Split(Spec):
    """Child missiles that leave when their parent explodes, with its owner, team and launcher."""

    missile: "MissileSpec" = param(
        REQUIRED, Nested(lambda: (MissileSpec,)), "The children. They may split too."
    )
    count: int = param(3, Whole(1, MOST_CHILDREN, (1, 12)), "How many children leave.")
    fan: float = param(
        1.0,
        Number("rad", 0, math.tau, (0, math.tau)),
        "The angle from the first child to the last. The fan is centred on the parent's heading, "
        "or points away from the surface after a hit.",
    )
    after: float | None = param(
        None,
        Number("s", SMALLEST, slider=(0.1, 5)),
        "The parent explodes at this age, if it has not yet. None: no timer.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        depth, total = _family_of(self)
        if depth > DEEPEST_SPLIT or total > MOST_CHILDREN:
            raise ValueError(
                f"count and missile.split give {total:,} missiles in {depth} generations. The "
                f"limit is {MOST_CHILDREN:,} in {DEEPEST_SPLIT}: lower a count, or nest less."
            )


def _family_of(split: Split) -> tuple[int, int]:
    depth, total = family_size(split.missile)
    return depth + 1, split.count * (total + 1)


def family_size(spec: "MissileSpec") -> tuple[int, int]:
    """The most generations that any of its phases splits into, and the most missiles in them."""
    own = (0, 0) if spec.split is None else _family_of(spec.split)
    later = (0, 0) if spec.then is None else family_size(spec.then.missile)
    return max(own[0], later[0]), max(own[1], later[1])


@dataclass(frozen=True)
class Then(Spec):
    """The next phase of a flight. Whichever of `after` and `within` comes first starts it."""

    missile: "MissileSpec" = param(
        REQUIRED,
        Nested(lambda: (MissileSpec,)),
        "The spec that the missile changes to. That spec may have a `then` of its own.",
    )
    after: float | None = param(
        None,
        Number("s", slider=(0, 5)),
        "The next phase starts after this long with the present spec. None: no timer.",
    )
    within: float | None = param(
        None,
        Number("px", slider=(0, 600)),
        "The next phase starts this near to the target's centre. None: distance never starts it.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.after is None and self.within is None:
            raise ValueError("after and within are both missing: give one, to start the phase.")
        if _phases_in(self.missile) >= MOST_PHASES:
            raise ValueError(
                f"missile makes a chain of more than {MOST_PHASES} phases: use fewer, or set "
                "missile.spec from the game."
            )


def _phases_in(spec: "MissileSpec") -> int:
    """The longest chain, which goes on through a split's children."""
    later = 0 if spec.then is None else _phases_in(spec.then.missile)
    return max(1 + later, 1 if spec.split is None else _phases_in(spec.split.missile))


@dataclass(frozen=True, kw_only=True)
class Launch(Spec):
    """The first moments of a flight."""

    speed: float | None = param(
        None, Number("px/s", slider=(0, 1000)), "The speed at launch. None: full speed."
    )
    acceleration: float = param(
        600.0, Number("px/s^2", slider=(0, 3000)), "The acceleration up to full speed."
    )
    delay: float = param(0.0, Number("s", slider=(0, 2)), "It flies straight for this long.")
    spread: float = param(
        0.0,
        Number("rad", 0, math.pi, (0, math.pi)),
        "The largest random error of aim, to either side.",
    )
    inherit: float = param(
        0.0,
        Number("", 0, 1),
        "The share of the shooter's velocity that is added to the missile's at launch.",
    )
    fade: float = param(
        1.0,
        Number("s", SMALLEST),
        "Inherited velocity, and what a push adds, fall to 37% in this time.",
    )
    speed_spread: float = param(
        0.0,
        Number("", 0, 1, (0, 1)),
        "Each missile's speed differs by a random share, up to this, either way.",
    )


@dataclass(frozen=True, kw_only=True)
class Weave(Spec):
    """A seeded swing from side to side, which fans a swarm out."""

    amplitude: float = param(
        0.6, Number("rad", 0, math.pi / 2, (0, math.pi / 2)), "The widest swing off line."
    )
    frequency: float = param(0.8, Number("Hz", 0, 1000, (0, 4)), "Swings a second.")
    calm: float = param(
        120.0,
        Number("px", SMALLEST),
        "It stops weaving at this distance from its target. The weave starts to fade at twice "
        "this distance.",
    )


@dataclass(frozen=True, kw_only=True)
class Seeker(Spec):
    """What a missile can lock on to. Only `keep_cone` applies to a target that it is given."""

    range: float | None = param(
        None,
        Number("px", slider=(0, 1500)),
        "The greatest distance to a target's surface. None: unlimited.",
    )
    cone: float = param(
        math.pi,
        Number("rad", 0, math.pi, (0, math.pi)),
        "The greatest angle from the nose at which it gains a lock.",
    )
    line_of_sight: bool | None = param(
        None,
        Flag(),
        "True: it never picks a target behind scenery. False: it ignores scenery. "
        "None: it picks such a target only if no other is in the open.",
    )
    sticky: bool = param(
        True,
        Flag(),
        "True: it keeps its target until that is gone. False: it drops a target that leaves these"
        " limits, and changes to one that is 20% better, such as 20% nearer.",
    )
    on_lost: str = param(
        "retarget",
        Choice(("retarget", "straight", "last_place", "detonate")),
        'What it does after it loses its target. With "last_place", it flies to where the target '
        "was, and explodes.",
    )
    prey: str = param(
        "targets",
        Choice(("targets", "missiles", "all")),
        "Whether it picks targets, hostile missiles that have health, or both.",
    )
    min_range: float = param(
        0.0, Number("px", slider=(0, 500)), "It gains no lock on a target nearer than this."
    )
    keep_cone: float | None = param(
        None,
        Number("rad", 0, math.pi, (0, math.pi)),
        "It loses a target that is more than this angle from its nose. None: no such limit.",
    )
    grace: float = param(
        0.0, Number("s", slider=(0, 3)), "For this long after launch, neither cone applies."
    )


@dataclass(frozen=True, kw_only=True)
class Thrust(Spec):
    """The limits of the "thrust" drive."""

    acceleration: float = param(
        2400.0, Number("px/s^2", slider=(0, 6000)), "The greatest force, divided by the mass."
    )
    spin_acceleration: float = param(
        math.radians(3600), Number("rad/s^2"), "The greatest torque, divided by the moment."
    )
    grip: float = param(7.0, Number("1/s", slider=(0, 30)), "How fast it cancels a slide.")
    mass: float = param(1.0, Number("", SMALLEST), "Its mass, unless it has a `Solid`.")
    follow_arc: bool = param(False, Flag(), "Out of fuel, its nose turns to face the way it falls.")


@dataclass(frozen=True, kw_only=True)
class MissileSpec(Spec):
    """A kind of missile. Make a variant with `dataclasses.replace`."""

    # The basics.
    speed: float = param(300.0, Number("px/s", slider=(0, 1200)), "Full speed.")
    steering: SteeringRule = param(
        CrossProduct(4), Nested(RULES, "rule", or_function=True), "The steering rule."
    )
    drive: str = param("physics", Choice(DRIVES), "What moves the body.")
    assist: bool = param(
        True, Flag(), "Help the rule to turn round, leave an orbit and hit on the first pass."
    )
    lead: float = param(
        0.0,
        Number("", 0, 1, (0, 1)),
        "How far it aims ahead of a moving target. 0 aims at where the target is now, and 1 at "
        "where the two would meet.",
    )
    damage: float = param(1.0, Number(slider=(0, 10)), "Health taken by a direct hit.")
    lifetime: float = param(
        10.0, Number("s", SMALLEST, slider=(0.5, 20)), "It explodes after this long."
    )

    # What it follows.
    targeting: str | Callable[[Any, Any], float | None] = param(
        "nearest",
        Choice(("nearest", "spread", "none", "owner", *PRIORITIES), or_function=True),
        'How it picks a target. With "owner", it flies back to its shooter. A function takes '
        "(missile, target) and returns a score, or None to rule that target out. The highest "
        "score wins.",
    )
    seeker: Seeker = param(
        Seeker(),
        Nested((Seeker,)),
        "Which targets it can lock on to, by range, field of view and line of sight.",
    )
    team: str | int | None = param(
        None, TEAM, "It passes through targets of this team. None: it takes its owner's team."
    )
    friendly_fire: bool = param(False, Flag(), "It can hit its team, but never locks on them.")

    # How it flies.
    launch: Launch = param(Launch(), Nested((Launch,)), "Launch speed, delay and spread.")
    fuel: float | None = param(
        None, Number("s", slider=(0, 20)), "It stops steering after this long. None: never."
    )
    thrust: Thrust = param(Thrust(), Nested((Thrust,)), 'The limits of the "thrust" drive.')
    predict: str = param(
        "straight",
        Choice(("straight", "curved")),
        'How `lead` predicts the target\'s path. "curved" follows its fall, bounces and turns.',
    )
    navigate: bool = param(False, Flag(), "It follows a route round the level.")
    min_speed: float | None = param(
        None,
        Number("px/s", SMALLEST, slider=(5, 300)),
        "It may slow to this for a turn that it could not make. None: it never brakes.",
    )
    avoid_walls: float = param(
        0.0, Number("px", slider=(0, 400)), "How far ahead it looks for scenery to steer round."
    )
    weave: Weave | None = param(None, Nested((Weave,)), "A swing from side to side.")
    curl: float = param(
        0.0,
        Number("rad/s", -checks.LARGEST, slider=(-math.tau, math.tau), usual=USUAL_SPIN),
        "How fast it turns while it has no target. With 0, it flies straight.",
    )
    orbit: float | None = param(
        None,
        Number("px", SMALLEST, slider=(10, 400)),
        "It circles its target at this distance. None: it closes in.",
    )

    # What a hit does.
    radius: float = param(3.0, Number("px", SMALLEST, slider=(1, 12)), "Its collision radius.")
    blast: Blast | None = param(None, Nested((Blast,)), "Area damage, on top of a direct hit's.")
    solid: Solid | None = param(
        None, Nested((Solid,)), "With a `Solid`, it pushes what it hits by its own momentum."
    )
    knockback: float = param(
        0.0, Number("mass*px/s", slider=(0, 1000)), "The impulse of a direct hit, along its flight."
    )
    fuse: float = param(
        0.0, Number("px", slider=(0, 100)), "Passing this near to a hostile target counts as a hit."
    )
    arming: float = param(
        0.0, Number("s", slider=(0, 2)), "It passes through targets for this long after launch."
    )
    pierce: int = param(
        0,
        Whole(0, 1000, (0, 10)),
        "It flies on through this many targets, and explodes on the next.",
    )
    rehit: float | None = param(
        None,
        Number("s", SMALLEST, slider=(0.05, 3)),
        "Seconds before a piercing missile can hit the same target again. None: never.",
    )
    bounces: int = param(0, Whole(0, 1000, (0, 10)), "It rebounds from scenery this many times.")
    explosion_radius: float = param(
        EXPLOSION_RADIUS, Number("px"), "The size of its `Explosion` when it has no blast."
    )

    # How its flight ends.
    on_expiry: str = param(
        "explode",
        Choice(("explode", "fizzle")),
        'How its lifetime ends. "fizzle" gives no explosion, blast or split.',
    )
    on_arrival: str = param(
        "pass",
        Choice(("pass", "explode")),
        "What it does when it reaches the point or the Marker that it follows.",
    )
    split: Split | None = param(None, Nested((Split,)), "Child missiles, released as it explodes.")
    then: Then | None = param(None, Nested((Then,)), "Its next phase.")
    health: float | None = param(
        None, Number("", SMALLEST, infinite=True), "With health, it can be shot down."
    )

    # In the Space.
    collider: str = param(
        "always",
        Choice(("always", "on_hit")),
        'With "always", raycasts and trigger zones see its shape. With "on_hit", it has a shape '
        "only as it hits, which is faster for a swarm.",
    )
    shape_filter: ShapeFilter | None = param(
        None, _FILTER, "Its pymunk collision filter. None: the world's."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        declared_limit(self.steering)
        needs_target(self.steering)


def explosion_radius(spec: MissileSpec) -> float:
    return spec.blast.radius if spec.blast else spec.explosion_radius
