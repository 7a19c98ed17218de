"""The document of a saved world, in format 4. msgspec checks every type and range against it.

A document of format 2 or 3 differs only in lacking some of the fields that have defaults.

A field that has the name of an attribute in `sim/state` holds that attribute.
"""

import sys
from math import inf
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from ..._checks import MOST_MISSILES
from ..state.missile import FROZEN
from .container import STORED_KEYS

Number = Annotated[float, Meta(ge=-1e18, le=1e18)]
Size = Annotated[float, Meta(ge=0, le=1e18)]

Amount = Annotated[float, Meta(ge=0)]
Count = Annotated[int, Meta(ge=0, le=2**62)]
Bits = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Vec = tuple[Number, Number]
Pose = tuple[Number, Number, Number, Number, Number, Number, Number, Number, Number]
Team = str | int | None
Filter = tuple[Bits, Bits, Bits]
# Elasticity, friction, sensor, collision type and filter.
Surface = tuple[Size, Size, bool, Annotated[int, Meta(ge=0, le=sys.maxsize)], Filter]
Value = Any  # see `encoder`
Key = Count  # of an entry in `objects`
Lock = Count  # an index into `lockables`
Spec = Count  # an index into `specs`


class Options(Struct):
    seed: int
    wrap: Vec | None
    timestep: float
    collision_type: int
    shape_filter: Filter


class SpaceSettings(Struct):
    gravity: Vec
    damping: Size
    iterations: Annotated[int, Meta(ge=1, le=10_000)]
    collision_slop: Size
    collision_bias: Size
    sleep_time_threshold: Amount
    idle_speed_threshold: Size
    solver_mode: str


class Counters(Struct):
    time: Size
    steps: Count
    substeps: Annotated[int, Meta(ge=1, le=10**9)]
    missiles_made: Count
    targets_made: Count
    lives_made: Count
    launchers_made: Count
    last_step: Size = 1 / 60
    drag: Size = 1.0
    fall: Vec = (0.0, 0.0)
    bounds: tuple[Number, Number, Number, Number] | None = None
    scroll: Vec = (0.0, 0.0)


class Wall(Struct):
    corners: Annotated[list[Vec], Meta(min_length=2)]
    radius: Size
    surface: Surface
    pose: Pose | None


class Missile(Struct):
    serial: Count
    spec: Spec
    pose: Pose | None  # None if the game has taken its body out of the Space
    born: Number
    jitter: Number
    weave_phase: Number
    current_speed: Size
    drift: Vec
    memory: Vec
    hit_margin: Size
    turned: Size
    hardest_turn: Size
    is_on_detour: bool
    seeks: bool
    was_given_lock: bool
    explodes_on_arrival: bool
    pierces_left: Count
    bounces_left: Count
    team: Team
    lock: Lock | None
    owner: Key | None
    ignored: list[Key]
    passing: list[Key]
    struck: list[tuple[Count, Number]]
    launcher: Count | None
    data: Value
    stage_began: Number
    start_speed: Size | None = None  # None: its spec's launch speed
    home: Vec = (0.0, 0.0)
    has_changed: bool = False
    was_in_bounds: bool = False
    has_checked_way: bool = False
    route: tuple[tuple[Number, Number, Size], ...] = ()
    route_level: Bits = 0
    waited: Count = 0
    speed_share: Annotated[float, Meta(ge=0, le=2)] = 1.0
    is_blind: bool = False
    owner_velocity: Vec | None = None  # if its owner is not in the Space
    time_scale: Annotated[float, Meta(ge=0, le=100)] = 1.0
    rate: Annotated[float, Meta(ge=FROZEN, le=100)] = 1.0
    is_rescaled: bool = False
    carried: Vec = (0.0, 0.0)
    anchor: Vec | None = None
    spin_drift: Number = 0.0
    was_pushed: bool = False
    has_coasted: bool = False
    skips_push: bool = True  # an older document does not say what the drive had written
    next_velocity: Vec = (0.0, 0.0)
    next_spin: Number = 0.0


class OwnBody(Struct):
    surface: Surface
    in_space: bool
    pose: Pose


class Target(Struct):
    serial: Count
    spec: Spec
    body: OwnBody | None  # None if the body is the game's or a missile's
    missile: Count | None  # the serial of the missile that it stands for
    home: Vec
    first_velocity: Vec
    salt: Annotated[int, Meta(ge=0)]
    followed: bool
    removed: bool
    life: Count
    health: Amount
    team: Team
    due: Amount
    waypoint: Count
    falling: bool
    drop_point: Vec
    drop_velocity: Vec
    data: Value
    was_in_a_group: bool = False
    size: tuple[Size, Size] = (0.0, 0.0)
    life_began: Size = 0.0
    hitbox: str = "rect"
    has_mask: bool = False
    health_name: str = ""
    has_whole_health: bool = False
    full_health: Amount = 0.0
    sprite_health: float | None = None  # what its attribute held
    was_killed: bool = False
    kill_is_due: bool = False
    is_out: bool | None = None  # see `SavedSprite`; None: the same as `was_killed`
    may_revive: bool = False
    kills: bool | None = None  # None: as its group does
    on_hit: Key | None = None
    group: Count | None = None  # an index into `groups`
    old_groups: tuple[str, ...] = ()  # those that have names
    knock: Vec = (0.0, 0.0)
    own_velocity: Vec = (0.0, 0.0)
    scrolled: Vec = (0.0, 0.0)


class Group(Struct):
    sprites: Key
    spec: Spec
    hitbox: str
    health_name: str
    kills: bool
    is_walls: bool
    members: list[tuple[Key, list[Key]]]  # each sprite, and its boxes
    on_hit: Key | None = None
    # For each wall: its boxes, corner, recent move, time of that move, and whether it is moving.
    walls: tuple[
        tuple[list[tuple[Number, Number, Number, Number]], Vec, Size, float, bool], ...
    ] = ()


class Untracked(Struct):
    """A sprite that was a target. With `terms`, it is one again if the game brings it back."""

    sprite: Value
    serial: Count
    team: Team
    spec: Value = None
    terms: tuple[str, str, bool, Value] | None = None


class Lockable(Struct, rename=STORED_KEYS):
    kind: Literal["point", "marker", "body", "shape", "gone", "target", "missile", "flare"]
    thing: Key | None  # what is followed, or what `World.track` was given
    last_position: Vec
    alive: bool = True
    hidden: bool = False
    estimate: Vec = (0.0, 0.0)
    seen_at: Vec = (0.0, 0.0)
    seen_in_step: Count = 0
    samples: Count = 0
    longest_recent_move: Size = 0.0
    moves_each_step: bool = False
    last_velocity: Vec = (0.0, 0.0)
    last_change: Vec = (0.0, 0.0)
    acceleration: Vec = (0.0, 0.0)
    acceleration_turn: Number = 0.0
    observed_in_step: Count = 0
    target: Target | None = None


class Launcher(Struct, rename=STORED_KEYS):
    number: Count
    spec: Spec
    mount: Key | None
    place: Vec
    angle: Number
    ammo: Count | None
    ready_at: Annotated[float, Meta(le=1e18)]
    salvo: tuple[Vec, ...]
    carrier: Lock | None
    aim: Lock | None
    target: Lock | None
    sighted: Lock | None
    data: Value
    rest_angle: Number
    salvo_targets: tuple[Lock, ...] = ()
    loaded: Count | None = None
    reloaded_at: Amount = inf
    wait: Size = 0.0
    salvos_fired: Count = 0
    is_blind: bool = False
    keeps_until: Annotated[float, Meta(le=1e300)] = -inf
    locking: Lock | None = None
    lock_began: Size = 0.0
    next_glance: Count = 0
    stowed_magazines: tuple[tuple[Count, Size, Count, Amount], ...] = ()


class Burst(Struct, rename=STORED_KEYS):
    missile: Key
    point: Vec
    missile_centre: Vec
    owner: Key | None
    ignored: list[Key]


class Contact(Struct):
    missile: Count
    shape: Value
    reach: Size | None  # None: the missile's radius
    is_vetoed: bool


class Document(Struct, rename=STORED_KEYS):
    world: Options
    space: SpaceSettings
    counters: Counters
    owed: Annotated[float, Meta(ge=-1, le=2)] | None
    random: dict[str, tuple[Bits, ...]]
    teams: list[Team]
    specs: list[Value]
    objects: list[tuple[Key, Value]]
    walls: list[Wall]
    missiles: Annotated[list[Missile], Meta(max_length=MOST_MISSILES)]
    lockables: list[Lockable | None]
    living: list[Lock]
    launchers: list[Launcher]
    bursts: list[Burst]
    contacts: list[Contact]
    markers: list[tuple[Key, Vec]]
    named_poses: dict[str, tuple[Pose, tuple[Vec, Number]]]  # with pymunk's hidden push
    events: list[Value]
    untracked: tuple[Untracked, ...] = ()
    frame_times: tuple[Size, Size, Size] = (0.0, 0.0, 0.0)
    groups: tuple[Group, ...] = ()
    route_work: tuple[tuple[Bits, Count], ...] = ()
    idle: tuple[tuple[Value, Amount, bool], ...] = ()  # see `physics.raw.sleep`
