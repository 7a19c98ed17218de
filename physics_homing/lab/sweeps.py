"""The hit rate over a grid of two parameters."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import _checks as checks
from .._arrays import Floats
from ..specs.missile import MissileSpec
from .flights import count_hits
from .lanes import lane_width
from .parameters import kind_of, turned
from .trial import Progress, Trial, check_inputs, draw

_MOST_CELLS = 10_000
_TRIAL = Trial()


@dataclass(frozen=True)
class Axis:
    """One swept parameter."""

    name: str
    unit: str
    values: tuple[float, ...]

    def in_degrees(self) -> "Axis":
        """As flags, tables and plots show it."""
        if not self.unit.startswith("rad"):
            return self
        values = tuple(np.degrees(self.values).round(9).tolist())
        return Axis(f"{self.name}_deg", self.unit.replace("rad", "deg"), values)

    @property
    def label(self) -> str:
        name = self.name.removesuffix("_deg").replace("_", " ").replace(".", " ")
        return f"{name} ({self.unit})" if self.unit else name


@dataclass(frozen=True, eq=False)
class Sweep:
    """`hit_rates[j, i]` and `first_pass_rates[j, i]` are for `x.values[i]` and `y.values[j]`."""

    against: str
    launches: int
    x: Axis
    y: Axis
    hit_rates: Floats
    first_pass_rates: Floats = field(default_factory=lambda: np.zeros((0, 0)))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`. Angles are in degrees, under names that say so."""
        x, y = dict(vars(self.x.in_degrees())), dict(vars(self.y.in_degrees()))
        rates = {name: getattr(self, name).tolist() for name in ("hit_rates", "first_pass_rates")}
        return vars(self) | {"x": x, "y": y} | rates


def sweep(
    spec: MissileSpec,
    grid: Mapping[str, Sequence[float]],
    against: str = "still",
    trial: Trial = _TRIAL,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """The hit rate for each pair of values, as in `{"speed": [200, 400], "turn_rate": [2, 4]}`.

    Each cell is one job for the `executor`, or runs here if there is none. A job makes its own
    World from the trial's seed, so the result does not depend on who runs it, or when.
    """
    check_inputs(spec, trial, progress)
    if executor is not None:
        checks.instance("executor", executor, Executor)
    x, y = _axes(grid, spec, trial)
    jobs = [
        (*turned(spec, trial, {x.name: across, y.name: up}), against, spec)
        for up in y.values
        for across in x.values
    ]
    for weapon, setup, _, _ in jobs:  # refuse a bad cell before any is flown
        lane_width(weapon, draw(against, spec, replace(setup, launches=1)), setup)
    report = progress or (lambda done, total: None)
    report(0, len(jobs))
    counts = []
    for count in map(_cell, jobs) if executor is None else executor.map(_cell, jobs):
        counts.append(count)
        report(len(counts), len(jobs))
    rates = np.reshape(counts, (len(y.values), -1, 2)) / trial.launches
    return Sweep(against, trial.launches, x, y, rates[..., 0], rates[..., 1])


def _cell(job: tuple[MissileSpec, Trial, str, MissileSpec]) -> tuple[int, int]:
    spec, trial, against, original = job
    # Drawn for the original weapon, so that "inside" and "faster" mean the same in every cell.
    return count_hits(spec, draw(against, original, trial), trial)


def _axes(grid: Any, spec: MissileSpec, trial: Trial) -> tuple[Axis, Axis]:
    if not isinstance(grid, Mapping):
        raise TypeError(f"grid must map two names to their values, not {checks.brief(grid)}.")
    if len(grid) != 2:
        raise ValueError(f"grid must name two different parameters, not {len(grid)}.")
    axes = []
    for name, values in grid.items():
        kind = kind_of(name, spec, trial)
        numbers = checks.items(name, values, None, "a list of numbers")
        if not numbers:
            raise ValueError(f"{name} needs at least one value to sweep.")
        axes.append(Axis(name, kind.unit, tuple(kind.check(name, value) for value in numbers)))
    x, y = axes
    if len(x.values) * len(y.values) > _MOST_CELLS:
        raise ValueError(f"grid must have at most {_MOST_CELLS:,} cells: give fewer values.")
    return x, y
