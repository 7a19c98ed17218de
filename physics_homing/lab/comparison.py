"""The same launches under several drives, rules and aids."""

import dataclasses
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import _checks as checks
from .._fields import Choice
from ..specs.missile import DRIVES, MissileSpec
from ..steering.custom import SteeringRule, name_of
from ..steering.rules import Rule
from . import evidence, trial_advice
from .flights import Outcome, fly, play
from .lanes import batches, lane_width
from .referee import Flight
from .remedies import AIDS
from .situations import Pushes, pushes_of
from .trial import PUSHING, SITUATIONS, Progress, Shot, Trial, check_inputs, draw
from .trial_advice import Cell, Setting

USUAL = (*PUSHING, "still", "astern", "inside", "crossing", "bouncing")
STEP_RATES = (30, 60, 120, 240, 480)  # Hz
GAP_SECONDS = 1.0
_PAIR = ("physics", "kinematic")
_THROWING = ("wind", "blast", "rope", "knock")  # each is flown without its push too
_SPEC, _TRIAL = MissileSpec(), Trial(launches=40)


@dataclass(frozen=True)
class Row:
    """One situation under one rule, aids and drive. A median over no flights is None."""

    against: str
    rule: str
    aids: str
    drive: str
    launches: int
    hit_rate: float
    time_to_hit: float | None  # s, the median of the hits
    path_length: float | None  # px, the median of the hits
    closest_approach: float | None  # px between centres, the median of the misses
    reversals: float  # changes of the direction of turn, the mean of all flights
    gap: float | None  # px, the median of the widest gap between physics and kinematic paths
    misses: dict[str, int]  # how many for each reason
    first_pass_rate: float  # of all launches: the hits by missiles that never came round
    thrown: float | None  # px, the median of the farthest that a push took it from its usual flight
    crate_moved: float | None  # px, the median
    example: Outcome = field(repr=False, compare=False)  # the same launch for every drive
    pushes: Pushes = field(repr=False, compare=False)  # in that launch


@dataclass(frozen=True)
class Divergence:
    """The gap over the first second, at each step. An `order` of 1 means in proportion."""

    rule: str
    aids: str
    timesteps: tuple[float, ...]
    gaps: tuple[float, ...]
    order: float | None


@dataclass(frozen=True)
class Comparison:
    """What `compare` measured. `divergence` is empty without both physics and kinematic."""

    trial: Trial
    rows: tuple[Row, ...]
    divergence: tuple[Divergence, ...]
    advice: tuple[str, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        return {
            "trial": dataclasses.asdict(self.trial),
            "rows": [
                {
                    each.name: getattr(row, each.name)
                    for each in dataclasses.fields(row)
                    if each.repr
                }
                for row in self.rows
            ],
            "divergence": [dataclasses.asdict(line) for line in self.divergence],
            "advice": list(self.advice),
        }


def compare(
    spec: MissileSpec = _SPEC,
    against: str | Sequence[str] = USUAL,
    trial: Trial = _TRIAL,
    *,
    drives: str | Sequence[str] = DRIVES,
    rules: Sequence[SteeringRule] | None = None,
    aids: str | Sequence[str] = ("off", "on"),
    progress: Progress | None = None,
    try_changes: bool = False,
) -> Comparison:
    """Fly the same seeded launches under each drive, rule (None: the spec's) and aids.

    Aids are "off", "assist" (the assist alone) or "on" (the assist and full lead). "curved"
    adds curved prediction and `avoid_walls=160` to "on", and "navigate" adds routes to it.
    With `try_changes`, the advice also names the change to the weapon that helps most.
    """
    check_inputs(spec, trial, progress)
    against = chosen("against", against, SITUATIONS)
    drives = chosen("drives", drives, DRIVES)
    weapons = variants(spec, rules, aids)
    checks.instance("try_changes", try_changes, bool)
    shots = [shot for name in against for shot in draw(name, spec, trial)]
    shots.sort(key=lambda shot: (shot.falls, shot.cell))
    lane_width(spec, shots, trial)
    first_shots = {shot.situation: shot for shot in reversed(shots)}
    rows, divergence = [], []
    cells: dict[Setting, Cell] = {}
    for done, ((rule, aid), variant) in enumerate(weapons.items()):
        if progress:
            progress(done, len(weapons))
        flown, gaps = _fly_drives(variant, drives, shots, trial)
        for (name, drive), cell in flown.items():
            cells[setting := Setting(name, rule, aid, drive)] = cell
            pushes = pushes_of(name, first_shots[name], 0j, variant, trial)
            rows.append(
                _row(setting, cell, _median(gaps[name]) if drive in _PAIR else None, pushes)
            )
        if set(_PAIR) <= set(drives):
            divergence.append(Divergence(rule, aid, *_divergence(variant, trial)))
    advice = trial_advice.advise(cells, spec, weapons, trial, try_changes)
    if progress:
        progress(len(weapons), len(weapons))
    rows.sort(key=lambda row: against.index(row.against))
    return Comparison(trial, tuple(rows), tuple(divergence), advice)


def variants(spec: MissileSpec, rules: Any, aids: Any) -> dict[tuple[str, str], MissileSpec]:
    """The weapon under each (rule's name, aids)."""
    return {
        (name, aid): replace(spec, steering=rule, **AIDS[aid])
        for name, rule in _named([spec.steering] if rules is None else rules).items()
        for aid in chosen("aids", aids, AIDS)
    }


def rule_name(rule: SteeringRule) -> str:
    """Such as "CrossProduct(4)": short, and as one would write it in Python."""
    if not isinstance(rule, Rule):
        return name_of(rule)
    fields = [(name, value) for name, value in vars(rule).items() if value is not False]
    values = (f"{name}=True" if value is True else f"{value:.4g}" for name, value in fields)
    return f"{type(rule).__name__}({', '.join(values)})"


def _named(rules: Any) -> dict[str, SteeringRule]:
    named: dict[str, SteeringRule] = {}
    for rule in checks.items("rules", rules, None, "a list of steering rules"):
        name = rule_name(rule)
        named[f"{name} #{len(named) + 1}" if name in named else name] = rule
    if not named:
        raise ValueError("rules must hold at least one steering rule.")
    return named


def chosen(name: str, given: Any, known: Iterable[str]) -> tuple[str, ...]:
    choice = Choice(tuple(known))
    names = [given] if isinstance(given, str) else checks.items(name, given, None, "a list")
    if not names:
        raise ValueError(f"{name} must hold at least one of {choice.describe()}.")
    return tuple(dict.fromkeys(choice.check(name, each) for each in names))


def _fly_drives(
    spec: MissileSpec, drives: Sequence[str], shots: list[Shot], trial: Trial
) -> tuple[dict[tuple[str, str], Cell], dict[str, list[float]]]:
    """The results by (situation, drive), and the gaps by situation."""
    cells: dict[tuple[str, str], Cell] = {}
    gaps: dict[str, list[float]] = defaultdict(list)
    for batch in batches(shots):
        flown = {drive: play(replace(spec, drive=drive), batch, trial, True) for drive in drives}
        pushed = [shot for shot in batch if shot.situation in _THROWING]
        calm = [shot._replace(situation="still") for shot in pushed]
        usual = {d: iter(fly(replace(spec, drive=d), calm, trial, paths=True)) for d in drives}
        for lane, shot in enumerate(batch):
            if set(_PAIR) <= set(drives):
                gaps[shot.situation].append(_gap(*(flown[drive][lane].flight for drive in _PAIR)))
            for drive in drives:
                flight, crate = outcome = flown[drive][lane]
                cell = cells.setdefault((shot.situation, drive), Cell(outcome, [], [], []))
                cell.flights.append(flight._replace(path=[], target_path=[]))
                if shot.situation in _THROWING:
                    cell.thrown.append(_gap(flight, next(usual[drive])))
                if crate is not None:
                    cell.crate_moved.append(abs(crate[1] - crate[0]))
    return cells, gaps


def _gap(one: Flight, other: Flight) -> float:
    """The farthest apart that two missiles are at one moment, before either's last step."""
    pairs = zip(one.path[:-1], other.path[:-1], strict=False)
    return max((abs(a - b) for a, b in pairs), default=0.0)


def _divergence(
    spec: MissileSpec, trial: Trial
) -> tuple[tuple[float, ...], tuple[float, ...], float | None]:
    shots = draw("still", spec, replace(trial, launches=min(trial.launches, 200)))
    spec = replace(spec, lifetime=min(spec.lifetime, GAP_SECONDS))
    timesteps = tuple(1 / rate for rate in STEP_RATES)
    gaps = tuple(
        statistics.median(_fly_drives(spec, _PAIR, shots, replace(trial, timestep=dt))[1]["still"])
        for dt in timesteps
    )
    if min(gaps) < 1e-6:  # flights that never turn do not part
        return timesteps, gaps, None
    return timesteps, gaps, float(np.polyfit(np.log(timesteps), np.log(gaps), 1)[0])


def _row(key: Setting, cell: Cell, gap: float | None, pushes: Pushes) -> Row:
    flights = cell.flights
    hits = [flight for flight in flights if flight.miss is None]
    return Row(
        *key,
        launches=len(flights),
        hit_rate=len(hits) / len(flights),
        time_to_hit=evidence.figure(flights, "time"),
        path_length=_median([hit.length for hit in hits]),
        closest_approach=_median([flight.closest for flight in flights if flight.miss]),
        reversals=statistics.fmean(flight.reversals for flight in flights),
        gap=gap,
        misses=dict(Counter(flight.miss for flight in flights if flight.miss).most_common()),
        first_pass_rate=statistics.fmean(flight.is_first_pass for flight in flights),
        thrown=_median(cell.thrown),
        crate_moved=_median(cell.crate_moved),
        example=cell.example,
        pushes=pushes,
    )


def _median(values: list[float]) -> float | None:
    return statistics.median(values) if values else None
