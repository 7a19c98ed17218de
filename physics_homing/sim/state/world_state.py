"""The whole state of a world: the clock, the counters, the random streams and the tables."""

import math
import random
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...specs.launcher import LauncherSpec
from ...specs.missile import MissileSpec
from .missiles import MissileTable, seeker_limits
from .targets import NO_LOCK, TargetTable

_CLOCK_SLACK = 1e-7  # s; a sum of steps falls just short of a round time
Aim = tuple[int, complex]  # a slot of the TargetTable, and the point if that slot is POINT
NO_AIM: Aim = NO_LOCK, 0j


@dataclass
class Clock:
    """`step` and `World.advance` change it."""

    time: float = 0.0
    steps: int = 0
    substeps: int = 1  # the game's calls of `space.step` in the last step; each clears forces
    owed: float | None = None  # the time that `advance` has yet to step

    def is_due(self, time: Any) -> Any:
        return time <= self.time + _CLOCK_SLACK


@dataclass
class Counters:
    """How many of each thing have been made. The next id comes from here."""

    missiles: int = 0
    targets: int = 0
    lives: int = 0
    launchers: int = 0
    keys: int = 0
    keys_to_keep: int = 64  # with more keys than this, those that nothing uses are dropped


@dataclass
class LauncherState:
    """One launcher. The `launchers` system and the Launcher handle change it."""

    spec: LauncherSpec
    mount: int  # a body's key, or 0
    place: complex  # in the mount's frame, as is the angle
    angle: float
    ammo: int | None
    carrier: int = NO_LOCK  # the slot of the target that the mount belongs to
    aim: Aim = NO_AIM
    target: Aim = NO_AIM
    sighted: Aim = NO_AIM
    ready_at: float = -math.inf
    salvo: tuple[tuple[float, float], ...] = ()  # (time, angle off the barrel) still to fire
    limits: tuple[float, ...] = ()  # its missile's `seeker_limits`, kept for speed

    def arm(self, spec: LauncherSpec) -> "LauncherState":
        self.spec, self.limits = spec, tuple(seeker_limits(spec.missile).values())
        return self


class Burst(NamedTuple):
    """The blast of a missile that has exploded."""

    serial: int
    spec: MissileSpec
    point: complex
    eye: complex  # the missile's centre, from which cover is judged
    when: float  # the share of the step
    team: int
    owner: int
    ignored: tuple[int, ...]


class State:
    """Everything that outlives a step, but for the poses that pymunk's bodies hold."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.clock, self.made = Clock(), Counters()
        self.random = {
            name: random.Random(f"{name} {seed}") for name in ("launch", "targets", "flares")
        }
        self.teams: dict[str | int | None, int] = {None: 0}
        self.missiles, self.targets = MissileTable(), TargetTable()
        self.launchers: dict[int, LauncherState] = {}
        self.bursts: list[Burst] = []  # from `missile.destroy()`; they land in the next step

    def team_number(self, team: str | int | None) -> int:
        return self.teams.setdefault(team, len(self.teams))

    def team_name(self, number: int) -> str | int | None:
        return list(self.teams)[number]

    def save(self) -> tuple[Any, ...]:
        """A copy that shares nothing changeable with this state."""
        return (
            vars(self.clock).copy(),
            vars(self.made).copy(),
            [stream.getstate() for stream in self.random.values()],
            self.teams.copy(),
            self.missiles.save(),
            self.targets.save(),
            {number: vars(launcher).copy() for number, launcher in self.launchers.items()},
            self.bursts.copy(),
        )

    def load(self, saved: tuple[Any, ...]) -> None:
        clock, made, streams, teams, missiles, targets, launchers, bursts = saved
        vars(self.clock).update(clock)
        vars(self.made).update(made)
        for stream, position in zip(self.random.values(), streams, strict=True):
            stream.setstate(position)
        self.teams, self.bursts = teams.copy(), bursts.copy()
        self.missiles.load(missiles)
        self.targets.load(targets)
        self.launchers = {number: LauncherState(**fields) for number, fields in launchers.items()}

    def keys_in_use(self) -> set[int]:
        """The keys of the bodies, shapes and other objects that the state refers to."""
        targets = self.targets
        columns = self.missiles.whole("owner"), *map(targets.whole, ("body", "thing", "owner"))
        keys = {key for values in columns for key in values.tolist()}
        keys.update(launcher.mount for launcher in self.launchers.values())
        for exclusions in self.missiles.exclusions.values():
            keys.update(exclusions.ignored, exclusions.passing)
        for burst in self.bursts:
            keys.update(burst.ignored, [burst.owner])
        return keys - {0}
