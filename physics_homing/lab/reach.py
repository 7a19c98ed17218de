"""Which still targets a weapon reaches: the formula beside real flights, and a verdict."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _checks as checks
from .._arrays import Floats, Ints, Mask, Vectors
from ..specs.missile import MissileSpec
from ..steering.rules import CrossProduct, FixedTurn
from .flights import fly
from .orbit import closest_approach, hits_in_steps, safe_distance
from .trial import Shot, Trial, check_inputs, hit_radius, turn_radius

HIT, ORBITED, MISSED = range(3)
_TRIAL = Trial()


@dataclass(frozen=True, eq=False)
class HitMap:
    """A square of target positions round a missile that starts at the origin, heading along +x.

    `formula`, `flown` and `reasons` are indexed [y, x], and `axis` holds the cells' centres.
    """

    spec: MissileSpec
    turn_radius: float  # px; inf if it never turns
    hit_radius: float  # px: both radii and the fuse
    axis: Floats
    formula: Mask | None  # True where the plain rule should hit; None if the rule has no formula
    flown: Mask  # True where the real missile hit
    reasons: NDArray[np.str_]  # "hit", or why not
    first_pass_rate: float = 0.0  # of all the cells

    @property
    def agreement(self) -> float | None:
        """The share of the cells in which the formula foretold the flight."""
        return None if self.formula is None else float((self.formula == self.flown).mean())

    @property
    def verdict(self) -> str:
        """What the map shows, in plain words."""
        counts = Counter(self.reasons[~self.flown].tolist()).most_common()
        misses = ", ".join(f"{count / self.flown.size:.1%} {reason}" for reason, count in counts)
        words = [_foretold(self.spec, self.turn_radius, self.hit_radius)]
        words.append(f"In real flights it hit {self.flown.mean():.1%} of the map")
        words[-1] += f" ({misses})." if misses else "."
        words.append(f"It hit {self.first_pass_rate:.1%} on the first pass.")
        if self.formula is not None and (extras := beyond_formula(self.spec)):
            words.append(f"The formula leaves out this weapon's {', '.join(extras)}.")
        elif self.formula is not None:
            words.append(f"The formula agrees in {self.agreement:.1%} of the cells.")
        if "orbited" in dict(counts) and not self.spec.assist:
            words.append("The assist steers out of orbits: turn it on to keep this turn rate.")
        if "out of time" in dict(counts):
            words.append(f"Its lifetime of {self.spec.lifetime:g} s cuts some flights short.")
        return " ".join(words)

    def as_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return {
            "turn_radius": self.turn_radius if math.isfinite(self.turn_radius) else None,
            "hit_radius": self.hit_radius,
            "verdict": self.verdict,
            "hit_rate": float(self.flown.mean()),
            "agreement": self.agreement,
            "axis": self.axis.tolist(),
            "formula": None if self.formula is None else self.formula.tolist(),
            "flown": self.flown.tolist(),
            "reasons": self.reasons.tolist(),
            "first_pass_rate": self.first_pass_rate,
        }


def hit_map(
    spec: MissileSpec, trial: Trial = _TRIAL, *, cells: int = 36, extent: float | None = None
) -> HitMap:
    """Fire at a still target in each of `cells` by `cells` places, up to `extent` px either way.

    With no `extent`, the map is a little larger than the region in which the rule can orbit.
    """
    check_inputs(spec, trial)
    cells = checks.whole("cells", cells, 2, 500)
    turn, hit = turn_radius(spec), hit_radius(spec, trial)
    if extent is None:
        orbits = safe_distance(turn, hit, type(spec.steering)) if turn < math.inf else trial.far
        extent = max(min(1.3 * orbits, spec.speed * spec.lifetime / 2), 6 * hit)
    extent = checks.number("extent", extent, 1e-3)
    axis = (2 * np.arange(cells) + 1 - cells) * extent / cells
    places = axis + 1j * axis[:, None]
    shots = [
        Shot("still", place, seed=trial.seed + cell)
        for cell, place in enumerate(places.ravel().tolist())
    ]
    flights = fly(spec, shots, trial)
    reasons = np.reshape([flight.miss or "hit" for flight in flights], places.shape)
    return HitMap(
        spec,
        turn,
        hit,
        axis,
        foretell(spec, places, hit, trial.timestep),
        reasons == "hit",
        reasons,
        sum(flight.is_first_pass for flight in flights) / len(flights),
    )


def edge_of(result: HitMap) -> float:
    """How far the map's cells reach each way, in px."""
    return float(result.axis[-1] + (result.axis[1] - result.axis[0]) / 2)


def panels_of(result: HitMap) -> dict[str, Ints]:
    """The maps to show, by title. Each cell is HIT, ORBITED or MISSED."""
    panels = {}
    if result.formula is not None:
        title = "Formula, for the plain rule" if beyond_formula(result.spec) else "Formula"
        miss = ORBITED if 0 < result.turn_radius < math.inf else MISSED
        panels[title] = np.where(result.formula, HIT, miss)
    misses = np.where(result.reasons == "orbited", ORBITED, MISSED)
    return panels | {"Real flights": np.where(result.flown, HIT, misses)}


def foretell(spec: MissileSpec, places: Vectors, hit: float, dt: float) -> Mask | None:
    """Where the plain rule hits, in steps of `dt`, or None if it has no formula."""
    rule, kinematic = spec.steering, spec.drive == "kinematic"
    if not isinstance(rule, CrossProduct | FixedTurn):
        return None
    kind = FixedTurn if isinstance(rule, FixedTurn) else CrossProduct
    touching: Mask = np.abs(places) < hit
    if kind is CrossProduct and 0 < rule.turn_rate * hit < spec.speed:
        turn_radius, behind = spec.speed / rule.turn_rate, (places.real < 0) & (places.imag == 0)
        hits = hits_in_steps(places, turn_radius, hit, rule.turn_rate * dt, kinematic)
        touching |= hits & ~behind
        return touching
    # A drive that moves and then turns flies the smooth circle from half a step ahead.
    places = places - (-0.5 if kinematic else 0.5) * spec.speed * dt
    nearest: Floats = closest_approach(
        spec.speed, rule.turn_rate, np.abs(places), np.angle(places), rule=kind
    )
    return touching | (hit > nearest)


def beyond_formula(spec: MissileSpec) -> list[str]:
    """What this weapon has that takes its flights off the formula's."""
    launch = spec.launch
    extras = {
        "assist": spec.assist,
        f"{spec.drive} drive": spec.drive == "thrust"
        or (spec.drive == "kinematic" and isinstance(spec.steering, CrossProduct)),
        "weave": spec.weave is not None,
        "fuel": spec.fuel is not None and spec.fuel < spec.lifetime,
        "launch phase": launch.delay or launch.spread or launch.speed not in (None, spec.speed),
    }
    return [name for name, present in extras.items() if present]


def _foretold(spec: MissileSpec, turn: float, hit: float) -> str:
    rule = spec.steering
    if spec.speed == 0:
        return "At speed 0 it goes nowhere."
    if turn == math.inf:
        return "It never turns, so it hits only what lies in its path."
    if not isinstance(rule, CrossProduct | FixedTurn):
        return (
            f"With a target abeam its turn starts at a radius of {turn:.0f} px. It has no formula."
        )
    radii = f"Its turn radius, {turn:.1f} px, is"
    if turn <= hit:
        return (
            f"{radii} within the hit radius, {hit:g} px, so the plain rule cannot orbit: "
            "it misses only a still target dead astern."
        )
    return (
        f"{radii} more than the hit radius, {hit:g} px, so the plain rule orbits some targets "
        f"that start beside it, within {safe_distance(turn, hit, type(rule)):.0f} px. It stops "
        f"orbiting from {math.ceil(math.degrees(spec.speed / hit))} deg/s up, "
        f"or from {math.floor(rule.turn_rate * hit)} px/s down."
    )
