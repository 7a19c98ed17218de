"""The flying missiles as a table: a row a missile, an array a column.

Every tuning number is a column, so a new spec for each shot costs nothing in a step. Firing and
spending only queue; `commit` changes the rows between steps, and all at once.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._vectors import NO_ROWS, Floats, Ints, Rows, Vectors
from ..specs.missile import MissileSpec, Weave
from ..steering.custom import SteeringRule
from ..steering.rules import RULES
from . import features

if TYPE_CHECKING:
    from .missile import Missile

ALL = slice(None)
_NO_WEAVE = Weave()


class Start(NamedTuple):
    """The columns that differ from shot to shot of one spec."""

    body_id: int
    serial: int
    owner: int
    lock: int
    given: int  # feature bits that come with the lock
    team: int
    pace: float
    jitter: float
    phase: float
    point: complex
    drift: complex


def _tuning(spec: MissileSpec) -> dict[str, float]:
    launch, weave, thrust = spec.launch, spec.weave or _NO_WEAVE, spec.thrust
    return {
        "speed": spec.speed,
        "gain": getattr(spec.steering, "_gain", 0),
        "radius": spec.radius,
        "fuse": spec.fuse,
        "damage": spec.damage,
        "lifetime": spec.lifetime,
        "lead": spec.lead,
        "lag": -0.5 if spec.drive == "kinematic" else 0.5,
        "fuel": math.inf if spec.fuel is None else spec.fuel,
        "lookahead": spec.avoid_walls,
        "launch_speed": spec.speed if launch.speed is None else launch.speed,
        "boost": launch.acceleration,
        "delay": launch.delay,
        "fade": launch.fade,
        "swing": weave.amplitude,
        "swing_rate": weave.frequency * math.tau,
        "calm": weave.calm,
        "range": math.inf if spec.seeker.range is None else spec.seeker.range,
        "cone": spec.seeker.cone,
        "acceleration": thrust.acceleration,
        "spin_acceleration": thrust.spin_acceleration,
        "grip": thrust.grip,
        "mass": thrust.mass,
    }


_TUNING = tuple(_tuning(MissileSpec()))
_BLOCKS = {
    np.float64: (*_TUNING, "pace", "jitter", "phase", "born", "peak", "caution"),
    np.complex128: ("point", "drift", "memory"),
    np.int64: ("body_id", "serial", "owner", "lock", "team", "flags", "rule", "row"),
}


class Fleet:
    pace: Floats  # the present speed along the heading
    jitter: Floats  # the launch spread that it drew
    phase: Floats  # where in its weave it began
    born: Floats
    peak: Floats  # the hardest turn seen from a game's rule that declares no limit
    caution: Floats  # the share of the hit radius that the assist is holding out for
    point: Vectors  # the aim point, when it follows no moving thing
    drift: Vectors  # inherited velocity
    memory: Vectors  # the rule's to keep
    body_id: Ints
    serial: Ints
    owner: Ints  # a Body.id, or 0
    lock: Ints  # a slot in Marks
    team: Ints
    flags: Ints  # bits from `features`
    rule: Ints  # a key of `rules`
    row: Ints  # in the present Frame

    if TYPE_CHECKING:

        def __getattr__(self, tuning_column: str) -> Floats: ...

    def __init__(self) -> None:
        self.handles: list[Missile] = []
        self.pending: list[Missile] = []
        self.spent: list[Missile] = []
        self.rules: dict[int, SteeringRule] = {}
        self.groups: list[tuple[SteeringRule, Rows]] = []
        self.position: Vectors = np.empty(0, np.complex128)  # as last read
        self.angle: Floats = np.empty(0)
        self._rule_keys: dict[Any, int] = {}
        self._blocks: list[Floats] = [np.zeros((len(n), 0), kind) for kind, n in _BLOCKS.items()]
        self._resize(0)
        self._summarise()

    def __len__(self) -> int:
        return len(self.handles)

    def having(self, feature: int) -> Rows | None:
        """The rows with this feature, as a slice when that is all of them."""
        if self.all_flags & feature:
            return ALL
        return self.rows_with(feature) if self.any_flags & feature else None

    def rows_with(self, feature: int) -> Ints:
        return (self.flags & feature).nonzero()[0] if self.any_flags & feature else NO_ROWS

    def oldest_first(self, rows: Ints) -> Ints:
        """Rows move as missiles go, so events follow the order of firing instead."""
        ordered: Ints = rows[self.serial[rows].argsort()]
        return ordered

    def change_flags(self, rows: Rows | int, *, add: int = 0, drop: int = 0) -> None:
        self.flags[rows] = self.flags[rows] & ~drop | add
        self.any_flags |= add
        self.all_flags &= ~drop

    def commit(self, time: float) -> bool:
        """Drop the spent rows and add the pending ones. Returns whether there were any."""
        if not (self.spent or self.pending):
            return False
        gone = [missile._row for missile in self.spent if missile._row >= 0]
        fresh = [missile for missile in self.pending if missile._alive]
        self.spent, self.pending = [], []
        kept = len(self) - len(gone)
        if gone:
            self._close_gaps(np.array(gone), kept)
        self._resize(kept + len(fresh))
        if fresh:
            self._append(fresh, time)
        self._summarise()
        return True

    def _close_gaps(self, gone: Ints, kept: int) -> None:
        stays = np.ones(len(gone), bool)
        stays[gone[gone >= kept] - kept] = False
        sources, gaps = kept + stays.nonzero()[0], gone[gone < kept]
        for block in self._blocks:
            block[:, gaps] = block[:, sources]
        for source, gap in zip(sources.tolist(), gaps.tolist(), strict=True):
            self.handles[gap] = self.handles[source]
            self.handles[gap]._row = gap
        del self.handles[kept:]

    def _resize(self, count: int) -> None:
        room = self._blocks[0].shape[1]
        if not room // 4 - 16 <= count <= room:
            kept = len(self)
            for index, old in enumerate(self._blocks):
                self._blocks[index] = np.zeros((len(old), count + count // 4 + 16), old.dtype)
                self._blocks[index][:, :kept] = old[:, :kept]
        for names, block in zip(_BLOCKS.values(), self._blocks, strict=True):
            self.__dict__.update(zip(names, block[:, :count], strict=True))

    def _append(self, fresh: list[Missile], time: float) -> None:
        rows = slice(len(self), len(self) + len(fresh))
        for row, missile in enumerate(fresh, len(self)):
            missile._row = row
        self.handles += fresh
        specs = {id(missile._spec): missile._spec for missile in fresh}
        numbers = dict(zip(specs, range(len(specs)), strict=True))
        which = np.array([numbers[id(missile._spec)] for missile in fresh])
        tunings = np.array([list(_tuning(spec).values()) for spec in specs.values()])
        self._blocks[0][: len(_TUNING), rows] = tunings[which].T
        self.rule[rows] = np.array([self._key(spec.steering) for spec in specs.values()])[which]
        self.flags[rows] = np.array([features.of(spec) for spec in specs.values()])[which]
        starts = zip(*(missile._start for missile in fresh), strict=True)
        for name, values in zip(Start._fields, starts, strict=True):
            if name == "given":
                self.flags[rows] |= values
            else:
                getattr(self, name)[rows] = values
        self.born[rows], self.caution[rows] = time, 1
        self.peak[rows] = self.memory[rows] = self.row[rows] = 0

    def _key(self, rule: Any) -> int:
        family = rule._family if type(rule) in RULES else rule
        try:
            hash(family)
        except TypeError:
            family = id(rule)
        if family not in self._rule_keys:
            self._rule_keys[family] = key = next(reversed(self.rules), 0) + 1
            self.rules[key] = rule
        return self._rule_keys[family]

    def _summarise(self) -> None:
        self.any_flags = int(np.bitwise_or.reduce(self.flags))
        self.all_flags = int(np.bitwise_and.reduce(self.flags)) & self.any_flags
        self.next_expiry = float((self.born + self.lifetime).min(initial=math.inf))
        self.top_gain = float(self.gain.max(initial=0))
        keys = list(self.rules) if len(self.rules) == 1 and self else np.unique(self.rule).tolist()
        self.rules = {key: self.rules[key] for key in keys}
        self._rule_keys = {name: key for name, key in self._rule_keys.items() if key in self.rules}
        self.groups = [
            (rule, ALL if len(keys) == 1 else (self.rule == key).nonzero()[0])
            for key, rule in self.rules.items()
        ]
