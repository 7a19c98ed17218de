"""Everything that a missile can lock on. A thing keeps one row, its slot, for all its lives."""

import heapq
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._vectors import Floats, Ints, Mask, Vectors
from ...specs.motion import MOTIONS, SOLID_MOTIONS
from ...specs.target import FlareSpec, TargetSpec
from .table import FLAG, FLOAT, INDEX, INT, VECTOR, Table, column, derived

NO_LOCK, POINT = 0, 1  # reserved slots
# Kinds. BODY, SHAPE and MARKER are the game's own things, which have a slot only while something
# follows them. From TARGET on, a slot has a Target handle. MISSILE is a missile that has health.
FREE, BODY, SHAPE, MARKER, TARGET, MISSILE, FLARE = range(7)
MOTION_NUMBERS = {kind: number for number, kind in enumerate(MOTIONS, 1)}
_PUSHED_BY_WALLS = np.array([False] + [kind in SOLID_MOTIONS for kind in MOTIONS])


class TargetTable(Table):
    """A row's item is its TargetSpec, its FlareSpec, or None. `targets` and `damage` change it."""

    kind: Ints = column(INT)
    alive: Mask = column(FLAG)  # for the game's own things: it is in the Space
    removed: Mask = column(FLAG)  # gone for good; the slot is freed once nothing refers to it
    hidden: Mask = column(FLAG)
    serial: Ints = column(INT)
    life: Ints = column(INT)  # a number that no other life in this world has
    health: Floats = column(FLOAT)
    team: Ints = column(INT)
    body: Ints = column(INT)  # the key of its body, or 0
    thing: Ints = column(INT)  # the key of its shape, marker, sprite or leader, or 0
    owner: Ints = column(INT)  # for a MISSILE, the key of its owner
    last_position: Vectors = column(VECTOR)  # its aim point in the last step, or at its death
    home: Vectors = column(VECTOR)  # where its first life began
    first_velocity: Vectors = column(VECTOR)
    due: Floats = column(FLOAT)  # when it respawns, or a flare burns out
    salt: Ints = column(INT)  # a flare's random number
    waypoint: Ints = column(INDEX)  # the index of the point that it is heading for
    falling: Mask = column(FLAG)  # these three are for Bounce: see `target_motion`
    drop_point: Vectors = column(VECTOR)
    drop_velocity: Vectors = column(VECTOR)
    followed: Mask = column(FLAG)  # the library keeps its body on a sprite or a function
    was_in_a_group: Mask = column(FLAG)  # so a sprite that is now in none has been killed
    size: Vectors = column(VECTOR)  # of the sprite's rect
    estimate: Vectors = column(VECTOR)  # these five: see `tracking.estimate_velocities`
    seen_at: Vectors = column(VECTOR)
    seen_in_step: Ints = column(INT)
    samples: Ints = column(INT)
    stride: Floats = column(FLOAT)
    last_velocity: Vectors = column(VECTOR)  # these five: see `forecast.observe`
    last_change: Vectors = column(VECTOR)
    curve: Vectors = column(VECTOR)
    curve_turn: Floats = column(FLOAT)
    observed_in_step: Ints = column(INT)

    position: Vectors = derived(VECTOR)  # these three: as last read from the Space
    velocity: Vectors = derived(VECTOR)
    present: Mask = derived(FLAG)  # alive, and its body is in the Space
    motion: Ints = derived(INT)  # from MOTION_NUMBERS, or 0
    speed: Floats = derived(FLOAT)
    acceleration: Floats = derived(FLOAT)
    range: Floats = derived(FLOAT)
    goal: Vectors = derived(VECTOR)  # the centre, the next waypoint or a fixed leader
    chance: Floats = derived(FLOAT)
    body_id: Ints = derived(INT)
    frame_row: Ints = derived(INDEX)
    offset: Vectors = derived(VECTOR)  # the aim point, in the body's frame
    pivot: Vectors = derived(VECTOR)  # the centre of gravity, in the body's frame
    core: Floats = derived(FLOAT)  # the radius round the aim point that is surely solid

    def __init__(self) -> None:
        super().__init__()
        self.living: dict[int, None] = {}  # the slots of kind TARGET, oldest life first
        self.free: list[int] = []  # a heap
        for _ in (NO_LOCK, POINT):
            self.add_row(None, self.template(alive=True))
        self.show_all()

    def add(self, spec: TargetSpec | FlareSpec | None, **values: Any) -> int:
        template = self.template(**tuning(spec) | values)
        if self.free:
            slot = heapq.heappop(self.free)
            self.fill_row(slot, spec, template)
        else:
            slot = self.add_row(spec, template)
            self.show_all()
        return slot

    def change(self, slots: int | Ints, **values: Any) -> None:
        """As `put`, for the columns that decide which group a slot is in."""
        self.put(slots, **values)
        self.cache.clear()

    def group(self, name: str | int) -> Ints:
        """The slots in one of the groups below, or the living slots with this motion."""
        slots: Ints | None = self.cache.get(name)
        if slots is None:
            members = _GROUPS[name](self) if name in _GROUPS else self.alive & (self.motion == name)
            slots = self.cache[name] = members.nonzero()[0]
        return slots

    def lead_velocity(self, slots: Any) -> Any:
        """The velocity to lead by: the body's, or else the one that its moves show."""
        return self.velocity[slots] + self.estimate[slots] * ~self.followed[slots]

    def release(self, slots: list[int]) -> None:
        blank = self.template()
        for slot in slots:
            self.fill_row(slot, None, blank)
            heapq.heappush(self.free, slot)

    def save(self) -> tuple[Any, ...]:
        return self.copy_rows(), self.living.copy(), self.free.copy()

    def load(self, saved: tuple[Any, ...]) -> None:
        self.load_rows(saved[0])
        self.living, self.free = saved[1].copy(), saved[2].copy()


def _borrowed(table: TargetTable) -> Mask:
    result: Mask = (table.kind != FREE) & (table.kind < TARGET) & ~table.removed
    return result


_GROUPS: dict[str | int, Callable[[TargetTable], Mask]] = {
    "with_body": lambda t: (t.body != 0) & (t.alive | _borrowed(t)),
    "borrowed": _borrowed,
    "releasable": lambda t: t.removed | _borrowed(t),
    "unlockable": lambda t: (t.kind != FREE) & (t.hidden | ~t.alive),
    "prey": lambda t: t.alive & ~t.hidden & ((t.kind == TARGET) | (t.kind == MISSILE)),
    "flares": lambda t: t.alive & (t.kind == FLARE),
    "hulls": lambda t: t.alive & (t.kind == MISSILE),
    "respawning": lambda t: (t.kind == TARGET) & ~t.alive & ~t.removed,
    "followed": lambda t: t.followed & ~t.removed,
    "moving": lambda t: t.alive & (t.motion != 0),
    "solid_moving": lambda t: t.alive & _PUSHED_BY_WALLS[t.motion.astype(INDEX)],
}


def tuning(spec: TargetSpec | FlareSpec | None) -> dict[str, Any]:
    """The columns that come from a spec."""
    if isinstance(spec, FlareSpec):
        return {"range": spec.range, "chance": spec.chance}
    if spec is None or (motion := spec.motion) is None:
        return {"due": math.inf}
    goal = getattr(motion, "center", None) or getattr(motion, "points", [None])[0]
    if isinstance(leader := getattr(motion, "leader", None), tuple):
        goal = leader
    return {
        "due": math.inf,
        "motion": next(n for kind, n in MOTION_NUMBERS.items() if isinstance(motion, kind)),
        "speed": getattr(motion, "speed", 0) or 0,
        "acceleration": getattr(motion, "acceleration", 0),
        "range": getattr(motion, "range", 0),
        "goal": complex(*goal) if goal else 0,
    }
