"""The seeded launches. Each missile starts at the origin, heading along +x."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import _checks as checks
from .._fields import SMALLEST, Choice, Number, Spec, Whole, param
from ..specs.missile import MissileSpec
from ..steering.custom import run_rule
from ..steering.pursuit import Pursuit

SITUATIONS = {
    "still": "a still target",
    "astern": "a still target dead astern",
    "inside": "a still target inside the turning circle",
    "crossing": "a target that crosses the line of sight",
    "circling": "a target that circles",
    "bouncing": "a ball that bounces along a floor",
    "faster": "a target faster than the missile",
    "wind": "a still target beyond a crosswind",
    "blast": "a still target, past a hostile blast",
    "crate": "a loose crate, with a solid missile",
    "rope": "a still target beyond the end of the missile's rope",
    "gravity": "a still target, under gravity",
    "knock": "a still target, after a sideways knock",
    "dodging": "a target that dodges",
    "zigzag": "a target that zigzags",
    "maze": "a still target in a maze",
}
PUSHING = ("wind", "blast", "crate", "rope")  # their targets lie far ahead
FASTER = 1.25  # the speed of a "faster" target, in missile speeds
MAZE_CELLS = 4  # along each side
_LEAST_SKILL = 0.2
_LEAST_MAZE_CELL, _WIDEST_MAZE_CELL = 200.0, 5000.0  # px

Progress = Callable[[int, int | None], object]  # called with (done, total or None)


@dataclass(frozen=True, kw_only=True)
class Trial(Spec):
    """How many launches to fly, and what they fly at."""

    launches: int = param(200, Whole(1, 1_000_000), "Launches for each figure.")
    seed: int = param(0, Whole(0, 2**63), "The same seed gives the same launches.")
    near: float = param(40.0, Number("px"), "The least distance to the target.")
    far: float = param(400.0, Number("px"), "The greatest distance to the target.")
    cone: float = param(
        math.pi, Number("rad", 0, math.pi), "The widest bearing, either side of the nose."
    )
    target_radius: float = param(16.0, Number("px", SMALLEST), "The target's collision circle.")
    target_speed: float = param(150.0, Number("px/s"), "The speed of a target that moves.")
    gravity: float = param(500.0, Number("px/s^2"), 'The pull in "gravity" and "bouncing".')
    knock: float = param(400.0, Number("px/s"), 'The speed that "blast" and "knock" add.')
    wind: float = param(450.0, Number("px/s^2", 0, 1e4), 'The sideways push in "wind".')
    timestep: float = param(1 / 60, Number("s", 1e-4, 1), "The length of a step.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.near > self.far:
            raise ValueError(f"Trial.near ({self.near:g}) must not exceed far ({self.far:g}).")


class Shot(NamedTuple):
    """One launch. Places and velocities are x + iy."""

    situation: str
    place: complex
    velocity: complex = 0j
    side: int = 1  # or -1: the way that a target circles or a knock pushes
    seed: int = 0
    skill: float = 1.0  # scales how early and how hard a target dodges
    start: complex = 0j  # the launcher's place in a maze
    cell: float = 0.0  # the size of that maze's cells

    @property
    def falls(self) -> bool:
        return self.situation in ("gravity", "bouncing")


def check_inputs(spec: Any, trial: Any, progress: Any = None) -> None:
    checks.instance("spec", spec, MissileSpec)
    checks.instance("trial", trial, Trial)
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be a function (done, total), not {checks.brief(progress)}.")


def hit_radius(spec: MissileSpec, trial: Trial) -> float:
    return spec.radius + spec.fuse + trial.target_radius


def turn_radius(spec: MissileSpec) -> float:
    """The radius of the rule's turn at full speed with the target abeam; inf if it never turns."""
    abeam = Pursuit(position=[(0, 0)], angle=[0], aim=[(0, 100)], speed=spec.speed)
    spin = abs(float(run_rule(spec.steering, abeam).spin[0]))
    return spec.speed / spin if spin else math.inf


def _in_maze(shot: Shot, spec: MissileSpec, first: float, second: float) -> Shot:
    """Two different cells, of a maze that is wide enough for the missile to turn round in."""
    cell = min(max(_LEAST_MAZE_CELL, 3.5 * turn_radius(spec)), _WIDEST_MAZE_CELL)
    count = MAZE_CELLS**2
    numbers = int(first * count), (int(first * count) + 1 + int(second * (count - 1))) % count
    start, goal = ((complex(*divmod(number, MAZE_CELLS)) + 0.5 + 0.5j) * cell for number in numbers)
    return shot._replace(place=goal - start, start=start, cell=cell)


def draw(against: str, spec: MissileSpec, trial: Trial, stream: int = 0) -> list[Shot]:
    """A trial's launches. Each `stream` is independent; all situations share its places."""
    Choice(tuple(SITUATIONS)).check("against", against)
    circle = turn_radius(spec) if against == "inside" else 0.0
    circle = min(circle, trial.far)
    shots = []
    dice = np.random.default_rng([trial.seed, stream]).random((trial.launches, 4))
    for out, round_, spare, luck in dice.tolist():
        distance = trial.near + out * (trial.far - trial.near)
        sight = cmath.rect(1, (2 * round_ - 1) * trial.cone)
        place, velocity, side = distance * sight, 0j, 1 if spare < 0.5 else -1
        if against in PUSHING:
            bearing = (2 * round_ - 1) * min(trial.cone, 0.2)
            place = cmath.rect(max(trial.far, 200) * (1.25 + out / 2), bearing)
        elif against == "astern":
            place = complex(-distance)
        elif against == "inside":
            place = circle * (1j * side + cmath.rect(0.9 * math.sqrt(out), math.tau * round_))
        elif against in ("crossing", "circling", "zigzag"):
            velocity = trial.target_speed * sight * 1j * side
        elif against == "bouncing":
            velocity = complex(trial.target_speed * side)
        elif against == "faster":
            velocity = cmath.rect(FASTER * spec.speed, math.tau * spare)
        # Against one exact dodger all chases end alike, and the hit rate leaps from few to all.
        skill = _LEAST_SKILL + luck * (1 - _LEAST_SKILL)
        shot = Shot(against, place, velocity, side, int(luck * 2**53), skill)
        shots.append(_in_maze(shot, spec, out, round_) if against == "maze" else shot)
    return shots
