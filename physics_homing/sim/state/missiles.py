"""The flying missiles. Every tuning number is a column, so each shot may have its own spec."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._vectors import ALL, NO_ROWS, TINY, Floats, Ints, Mask, Rows, Vectors
from ...specs.missile import MissileSpec, Weave
from ...steering.custom import declared_limit
from ...steering.rules import EASED_TURN, FACE, FORMULAS, RULES, SEEK, SUMMED_SEEK, formula_of
from . import features
from .table import FLAG, FLOAT, INDEX, INT, VECTOR, Table, column, derived

_NO_WEAVE = Weave()
_MOST_TEMPLATES = 64
_USUAL_TURN_RATE, _INSTANT = 4.0, 30.0  # rad/s
# The share of the thrust that turning may use. With none left over, a slide would never end.
TURN_SHARE = 0.8


class Exclusions(NamedTuple):
    """What one missile passes through. Bodies and shapes are given by their keys."""

    ignored: tuple[int, ...] = ()  # bodies and shapes from `fire(ignore=...)`
    struck: tuple[int, ...] = ()  # the lives that it has pierced
    passing: tuple[int, ...] = ()  # shapes that it was let through, and still overlaps


NO_EXCLUSIONS = Exclusions()


class MissileTable(Table):
    """One row for each missile, with its spec as the row's item. `firing` adds and ends rows.

    An ended row stays, with no flags and no lock, until `commit` removes it.
    """

    serial: Ints = column(INT)
    born: Floats = column(FLOAT)
    team: Ints = column(INT)  # an index into State.teams
    owner: Ints = column(INT)  # a body's key, or 0
    flags: Ints = column(INT)  # bits from `features`
    lock: Ints = column(INDEX)  # a slot of the TargetTable
    point: Vectors = column(VECTOR)  # the aim point, when the lock is POINT
    pace: Floats = column(FLOAT)  # the present speed along the heading
    drift: Vectors = column(VECTOR)  # velocity inherited from the owner
    jitter: Floats = column(FLOAT)  # the launch spread that it drew
    phase: Floats = column(FLOAT)  # where in its weave it began
    memory: Vectors = column(VECTOR)  # kept for its steering rule
    peak: Floats = column(FLOAT)  # the hardest turn seen from a rule that declares no limit
    caution: Floats = column(FLOAT)  # the share of the hit radius that the assist aims within
    turned: Floats = column(FLOAT)  # rad turned on this lock while well off its line
    detour: Mask = column(FLAG)  # it navigates, and its way to the target is not clear
    pierces_left: Ints = column(INT)
    bounces_left: Ints = column(INT)

    rule: Ints = derived(INT)  # an index into FORMULAS, or else a key of `custom_rules`
    gain: Floats = derived(FLOAT)
    turn_rate: Floats = derived(FLOAT)  # about the fastest that its rule and drive can turn it
    speed: Floats = derived(FLOAT)
    radius: Floats = derived(FLOAT)
    fuse: Floats = derived(FLOAT)
    damage: Floats = derived(FLOAT)
    lifetime: Floats = derived(FLOAT)  # or the split's timer, if that is shorter
    lead: Floats = derived(FLOAT)
    lag: Floats = derived(FLOAT)  # see `assisted`
    fuel: Floats = derived(FLOAT)
    launch_speed: Floats = derived(FLOAT)
    boost: Floats = derived(FLOAT)
    delay: Floats = derived(FLOAT)
    fade: Floats = derived(FLOAT)
    swing: Floats = derived(FLOAT)
    swing_rate: Floats = derived(FLOAT)
    calm: Floats = derived(FLOAT)
    range: Floats = derived(FLOAT)
    min_range: Floats = derived(FLOAT)
    cone: Floats = derived(FLOAT)
    keep_cone: Floats = derived(FLOAT)
    grace: Floats = derived(FLOAT)
    acceleration: Floats = derived(FLOAT)
    spin_acceleration: Floats = derived(FLOAT)
    grip: Floats = derived(FLOAT)
    mass: Floats = derived(FLOAT)
    body_id: Ints = derived(INT)  # pymunk's `Body.id`
    frame_row: Ints = derived(INDEX)  # where the body was in the last Frame
    clear_centre: Vectors = derived(VECTOR)  # these two: a circle known to hold no scenery
    clear_radius: Floats = derived(FLOAT)

    def __init__(self) -> None:
        super().__init__()
        self.row_of: dict[int, int] = {}  # by serial, oldest first, without the ended
        self.ended: list[int] = []  # rows
        self.exclusions: dict[int, Exclusions] = {}  # by serial, for the few that have any
        self.custom_rules: dict[int, Any] = {}
        self._templates: dict[int, tuple[MissileSpec, list[Any]]] = {}
        self.summarise()

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_templates": {}}

    def add(self, spec: MissileSpec, serial: int, *, may_reuse: bool = False) -> int:
        """An ended row may be reused only while no step is working on the columns."""
        known = self._templates.get(id(spec))
        if known is None:
            if len(self._templates) >= _MOST_TEMPLATES:
                self._templates.clear()
            known = self._templates[id(spec)] = spec, self.template(**self._tuning(spec))
        if may_reuse and self.ended:
            row = self.ended.pop()
            self.fill_row(row, spec, known[1])
        else:
            row = self.add_row(spec, known[1])
        self.row_of[serial], self._changed = row, True
        return row

    def end(self, serial: int) -> None:
        row = self.row_of.pop(serial)
        self._full["flags"][row] = self._full["lock"][row] = 0
        self.ended.append(row)
        self.exclusions.pop(serial, None)
        self._changed = True

    def commit(self) -> bool:
        """Remove the ended rows and show the new ones. Returns whether there were any."""
        if not self._changed:
            return False
        if self.ended:
            for row in self.drop_rows(self.ended):
                self.row_of[self.get("serial", row)] = row
            self.ended = []
        self.show_all()
        self.summarise()
        return True

    def having(self, feature: int) -> Rows | None:
        """The rows with this feature, as a slice when that is all of them."""
        if self.all_flags & feature:
            return ALL
        return self.rows_with(feature) if self.any_flags & feature else None

    def rows_with(self, feature: int) -> Ints:
        return (self.flags & feature).nonzero()[0] if self.any_flags & feature else NO_ROWS

    def flying_rows(self) -> Ints:
        """Oldest missile first, without the ended rows."""
        return np.fromiter(self.row_of.values(), np.intp, len(self.row_of))

    def oldest_first(self, rows: Ints) -> Ints:
        """Rows move as missiles end, so events follow the order of firing instead."""
        ordered: Ints = rows[self.serial[rows].argsort()]
        return ordered

    def change_flags(self, rows: Ints | int, *, add: int = 0, drop: int = 0) -> None:
        flags = self.whole("flags")
        flags[rows] = flags[rows] & ~drop | add
        self.any_flags |= add
        self.all_flags &= ~drop

    def summarise(self) -> None:
        """Note what a step needs to know about all the missiles together."""
        self.any_flags = int(np.bitwise_or.reduce(self.flags))
        self.all_flags = int(np.bitwise_and.reduce(self.flags)) & self.any_flags
        self.next_expiry = float(np.minimum.reduce(self.born + self.lifetime, initial=math.inf))
        self.top_gain = float(np.maximum.reduce(self.gain, initial=0))
        rule = self.rule
        keys = np.unique(rule).tolist() if np.count_nonzero(rule != rule[:1]) else rule[:1].tolist()
        self.groups: list[tuple[int, Rows]] = [
            (key, ALL if len(keys) == 1 else (rule == key).nonzero()[0]) for key in keys
        ]
        if self.custom_rules.keys() - keys:
            self.custom_rules = {k: rule for k, rule in self.custom_rules.items() if k in keys}
            self._templates.clear()
        self._changed = False

    def save(self) -> tuple[Any, ...]:
        dicts = self.row_of.copy(), self.exclusions.copy(), self.custom_rules.copy()
        summary = self.any_flags, self.all_flags, self.next_expiry, self.top_gain, self.groups
        return self.copy_rows(), self.count, self.ended.copy(), self._changed, dicts, summary

    def load(self, saved: tuple[Any, ...]) -> None:
        rows, _, ended, self._changed, dicts, summary = saved
        self.load_rows(rows)
        self.ended = ended.copy()
        if self.custom_rules:
            self._templates.clear()
        self.row_of, self.exclusions, self.custom_rules = (each.copy() for each in dicts)
        self.any_flags, self.all_flags, self.next_expiry, self.top_gain, self.groups = summary

    def _rule_key(self, rule: Any) -> tuple[int, float]:
        if type(rule) in RULES:
            return formula_of(rule)
        for key, known in self.custom_rules.items():
            if known is rule or (type(rule).__hash__ is not None and known == rule):
                return key, 0.0
        key = max(self.custom_rules, default=len(FORMULAS)) + 1
        self.custom_rules[key] = rule
        return key, 0.0

    def _tuning(self, spec: MissileSpec) -> dict[str, float]:
        launch, weave, thrust = spec.launch, spec.weave or _NO_WEAVE, spec.thrust
        rule, gain = self._rule_key(spec.steering)
        launch_speed = spec.speed if launch.speed is None else launch.speed
        return seeker_limits(spec) | {
            "rule": rule,
            "gain": gain,
            "turn_rate": turn_rate_of(spec),
            "speed": spec.speed,
            "radius": spec.radius,
            "fuse": spec.fuse,
            "lifetime": min(spec.lifetime, (spec.split and spec.split.after) or math.inf),
            "lead": spec.lead,
            "lag": -0.5 if spec.drive == "kinematic" else 0.5,
            "fuel": math.inf if spec.fuel is None else spec.fuel,
            "launch_speed": launch_speed,
            "boost": launch.acceleration,
            "delay": launch.delay,
            "fade": launch.fade,
            "swing": weave.amplitude,
            "swing_rate": weave.frequency * math.tau,
            "calm": weave.calm,
            "acceleration": thrust.acceleration,
            "spin_acceleration": thrust.spin_acceleration,
            "grip": thrust.grip,
            "mass": thrust.mass,
            "pace": launch_speed,
            "caution": 1,
            "pierces_left": spec.pierce,
            "bounces_left": spec.bounces,
        }


def turn_rate_of(spec: MissileSpec) -> float:
    """For planning ahead. A game's rule that declares no limit is taken to turn as the default."""
    rule, speed = spec.steering, max(spec.speed, TINY)
    rate = declared_limit(rule) or _USUAL_TURN_RATE
    if type(rule) in RULES:
        number, rate = formula_of(rule)
        rate *= {EASED_TURN: math.pi / 2, SEEK: 1 / speed, SUMMED_SEEK: 1 / speed}.get(number, 1)
        rate = _INSTANT if number == FACE else rate
    if spec.drive == "thrust":
        rate = min(rate, TURN_SHARE * spec.thrust.acceleration / speed)
    return max(rate, 1e-3)


def seeker_limits(spec: MissileSpec) -> dict[str, Any]:
    """The columns that choosing a target reads."""
    seeker = spec.seeker
    keep_cone = seeker.cone if seeker.keep_cone is None else seeker.keep_cone
    return {
        "flags": features.of(spec),
        "range": math.inf if seeker.range is None else seeker.range,
        "min_range": seeker.min_range,
        "cone": min(seeker.cone, keep_cone),  # a wider one would gain a lock and lose it each step
        "keep_cone": keep_cone,
        "grace": seeker.grace,
        "damage": spec.damage,
    }
