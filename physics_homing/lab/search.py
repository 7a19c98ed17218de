"""The inverse question: the lowest turn rate, or the highest speed, for a wanted hit rate."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _checks as checks
from ..specs.missile import MissileSpec
from .comparison import rule_name
from .flights import count_hits
from .lanes import lane_width
from .parameters import kind_of, parameters, turned
from .reach import beyond_formula, foretell
from .trial import SITUATIONS, Progress, Shot, Trial, check_inputs, draw, hit_radius

# Each search runs from the value that a designer would most like to the one least liked.
_TURNING = {"turn_rate": (0.1, 60.0), "rate": (0.1, 60.0), "force": (1.0, 50_000.0)}
_SPEEDS = (5000.0, 10.0)
_RUNG = 1.4  # the ratio between the values tried first
_PRECISION = 1.02
_MARGINS = (1, 1.03, 1.07, 1.15, 1.3)  # what to allow, in turn, when fresh launches fall short
_OVERSHOOT = 0.1
_FORMULA_LAUNCHES = 20_000
_TRIAL = Trial()


@dataclass(frozen=True)
class Tuned:
    """A search's answer. `spec` and `value` are None if there is none; `verdict` says why."""

    spec: MissileSpec | None
    parameter: str
    value: float | None
    wanted: float
    hit_rate: float  # on fresh launches; with no answer, the best seen
    launches: int  # behind that figure
    method: str  # "formula" or "simulation"
    verdict: str
    first_pass_rate: float = 0.0  # on the launches behind `hit_rate`

    def as_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`. A turn rate is in degrees, and named so."""
        data = {name: value for name, value in vars(self).items() if name != "spec"}
        if self.parameter == "turn_rate":
            data |= {"parameter": "turn_rate_deg", "value": self.value and math.degrees(self.value)}
        return data


def lowest_turn_rate(
    spec: MissileSpec,
    wanted: float,
    against: str = "still",
    trial: Trial = _TRIAL,
    *,
    progress: Progress | None = None,
) -> Tuned:
    """The gentlest steering that hits the share `wanted` of the launches.

    It tunes the rule's one number: `turn_rate`, `EasedTurn.rate` or `Seek.force`.
    """
    check_inputs(spec, trial, progress)
    for name in _TURNING.keys() & parameters(spec, trial).keys():
        return _Search(spec, name, _TURNING[name], wanted, against, trial, progress).run()
    raise ValueError(
        f"The rule {rule_name(spec.steering)} has no turn rate to tune: "
        "choose another rule, or search for the speed."
    )


def highest_speed(
    spec: MissileSpec,
    wanted: float,
    against: str = "still",
    trial: Trial = _TRIAL,
    *,
    progress: Progress | None = None,
) -> Tuned:
    """The highest speed at which the weapon hits the share `wanted` of the launches."""
    check_inputs(spec, trial, progress)
    return _Search(spec, "speed", _SPEEDS, wanted, against, trial, progress).run()


@dataclass
class _Search:
    spec: MissileSpec
    name: str
    ends: tuple[float, float]
    wanted: float
    against: str
    trial: Trial
    progress: Progress | None

    def __post_init__(self) -> None:
        self.wanted = checks.real("wanted", self.wanted)
        if not 0 < self.wanted <= 1:
            raise ValueError(
                f"wanted must be a hit rate above 0 and up to 1, such as 0.6, not {self.wanted:g}."
            )
        self.shots = draw(self.against, self.spec, self.trial)
        lane_width(self.weapon(max(self.ends)), self.shots, self.trial)
        self.streams = itertools.count(1)
        # By value: the latest hit rate, the launches behind it, and their first-pass rate.
        self.seen: dict[float, tuple[float, int, float]] = {}
        self.flown = 0

    def weapon(self, value: float) -> MissileSpec:
        return turned(self.spec, self.trial, {self.name: value})[0]

    def run(self) -> Tuned:
        methods = {"formula": self.formula_test(), "simulation": self.flights_pass}
        for method, passes in methods.items():
            edge = passes and _first_passing(passes, *self.ends)
            if edge and (value := self.confirmed(edge)):
                return self.answer(value, method)
        return self.no_answer()

    def formula_test(self) -> Callable[[float], bool] | None:
        """None where the formula does not hold."""
        hit = hit_radius(self.spec, self.trial)
        if self.against != "still" or beyond_formula(self.spec):
            return None
        if foretell(self.spec, np.zeros(0), hit, 0) is None:
            return None
        shots = draw("still", self.spec, replace(self.trial, launches=_FORMULA_LAUNCHES))
        places = np.array([shot.place for shot in shots])

        def passes(value: float) -> bool:
            hits = foretell(self.weapon(value), places, hit, self.trial.timestep)
            return hits is not None and bool(hits.mean() >= self.wanted)

        return passes

    def flights_pass(self, value: float) -> bool:
        """Misses are slow to fly, so a fifth of the launches first weeds out hopeless values."""
        few = min(max(len(self.shots) // 5, 30), len(self.shots))
        hits, first = self.fly(value, self.shots[:few])
        noise = math.sqrt(few * self.wanted * (1 - self.wanted))
        if hits < few * self.wanted - 3 * noise - 1:
            self.seen[value] = hits / few, few, first / few
            return False
        more, count = self.fly(value, self.shots[few:]), len(self.shots)
        self.seen[value] = (hits + more[0]) / count, count, (first + more[1]) / count
        return self.seen[value][0] >= self.wanted

    def confirmed(self, edge: float) -> float | None:
        """The first value from `edge` on that passes on launches never flown before."""
        first, last = self.ends
        values = (edge * margin if last > first else edge / margin for margin in _MARGINS)
        fresh = replace(self.trial, launches=min(2 * self.trial.launches, 1_000_000))
        for value in dict.fromkeys(min(max(v, min(self.ends)), max(self.ends)) for v in values):
            shots = draw(self.against, self.spec, fresh, next(self.streams))
            hits, at_once = self.fly(value, shots)
            self.seen[value] = hits / len(shots), len(shots), at_once / len(shots)
            if self.seen[value][0] >= self.wanted:
                return value
        return None

    def fly(self, value: float, shots: list[Shot]) -> tuple[int, int]:
        hits = count_hits(self.weapon(value), shots, self.trial)
        self.flown += len(shots)
        if self.progress:
            self.progress(self.flown, None)
        return hits

    def answer(self, value: float, method: str) -> Tuned:
        rate, launches, first = self.seen[value]
        verdict = (
            f"A {self.name.replace('_', ' ')} of {self.show(value)}, found by {method}, hits "
            f"{SITUATIONS[self.against]} in {rate:.1%} of {launches:,} fresh launches; "
            f"{self.wanted * 100:g}% was wanted. {first:.1%} hit on the first pass."
        )
        if value == self.ends[0]:
            verdict += " The search goes no further, so the true limit lies beyond it."
        elif rate > self.wanted + _OVERSHOOT:
            verdict += " That is well over: the hit rate leaps here, or the launches are too few."
        weapon = self.weapon(value)
        return Tuned(weapon, self.name, value, self.wanted, rate, launches, method, verdict, first)

    def no_answer(self) -> Tuned:
        best = max(self.seen, key=self.seen.__getitem__)
        rate, launches, first = self.seen[best]
        low, high = (self.show(end) for end in sorted(self.ends))
        verdict = (
            f"No {self.name.replace('_', ' ')} from {low} to {high} was found to hit "
            f"{SITUATIONS[self.against]} {self.wanted * 100:g}% of the time. The best was "
            f"{rate:.1%} of {launches:,} launches, at {self.show(best)}"
            f"{', which fresh launches did not bear out' if rate >= self.wanted else ''}. "
            "Ask for less, or change the lifetime, the aids or another number."
        )
        return Tuned(
            None, self.name, None, self.wanted, rate, launches, "simulation", verdict, first
        )

    def show(self, value: float) -> str:
        kind = kind_of(self.name, self.spec, self.trial)
        if kind.angular:
            return f"{math.degrees(value):.1f} deg/s ({value:.3g} rad/s)"
        return f"{value:.5g} {kind.unit}"


def _first_passing(passes: Callable[[float], bool], first: float, last: float) -> float | None:
    """Climb a ladder from `first`, then bisect the rung that passes.

    Bisection alone would not do: a missile can be too slow as well as too fast.
    """
    rungs = math.ceil(abs(math.log(last / first, _RUNG))) + 1
    failing = None
    for value in np.geomspace(first, last, rungs).tolist():
        if passes(value):
            while failing and max(value / failing, failing / value) > _PRECISION:
                middle = math.sqrt(value * failing)
                value, failing = (middle, failing) if passes(middle) else (value, middle)
            return float(value)
        failing = value
    return None
