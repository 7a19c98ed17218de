"""Flies launches to their end, and measures each flight."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pymunk import Vec2d

from .._arrays import Floats, Ints, Vectors, from_pairs
from .._vec import TINY
from ..events import Expired, Hit
from ..specs.missile import MissileSpec
from .lanes import DODGE_RANGE, Lanes, batches
from .passes import watch_pass
from .trial import Shot, Trial, check_inputs, draw, hit_radius

REASONS = (
    "hit the floor",
    "outrun",
    "never turned",
    "dodged",
    "orbited",
    "out of fuel",
    "out of time",
    "hit a wall",
)
KNOCK_TIME = 0.2  # s after launch
_LEAST_SPIN = math.radians(1)  # rad/s; a slower turn is no turn to the eye
_TRIAL = Trial()


class FlightRecord(NamedTuple):
    """`miss` is the reason, or None for a hit. Paths have a point a step, from the launcher."""

    miss: str | None
    time: float
    length: float
    closest: float
    reversals: int
    is_first_pass: bool  # it hit, and had not flown past its target before
    path: Vectors | None = None
    target_path: Vectors | None = None


def hit_rate(spec: MissileSpec, against: str = "still", trial: Trial = _TRIAL) -> float:
    """The share of a trial's launches that strike the target within the missile's lifetime."""
    check_inputs(spec, trial)
    return count_hits(spec, draw(against, spec, trial), trial)[0] / trial.launches


def count_hits(spec: MissileSpec, shots: Sequence[Shot], trial: Trial) -> tuple[int, int]:
    """All the hits, and those on the first pass."""
    flights = fly(spec, shots, trial)
    return sum(each.miss is None for each in flights), sum(each.is_first_pass for each in flights)


def fly(
    spec: MissileSpec, shots: Sequence[Shot], trial: Trial, *, paths: bool = False
) -> list[FlightRecord]:
    return [flight for batch in batches(shots) for flight in _fly(spec, batch, trial, paths)]


def _fly(spec: MissileSpec, shots: list[Shot], trial: Trial, paths: bool) -> list[FlightRecord]:
    lanes = Lanes(spec, shots, trial)
    log = _Log(lanes, trial.timestep, paths, hit_radius(spec, trial))
    flights: dict[int, FlightRecord] = {}
    knock_step = round(KNOCK_TIME / trial.timestep)
    with lanes.world as world:
        while world.missiles:
            if log.steps == knock_step:
                _knock(lanes, shots, trial)
            ends = [e for e in world.step(trial.timestep) if isinstance(e, Hit | Expired)]
            log.record([end.missile.serial for end in ends])
            for end in ends:
                lane = end.missile.serial
                miss = _why_missed(end, spec, shots[lane], log)
                flights[lane] = log.flight(lane, miss, end.time)
                lanes.targets[lane].remove()
    if paths:
        trails = np.array(log.trail).transpose(2, 1, 0) - lanes.origins[:, None, None]
        for lane, flight in flights.items():
            path, target_path = trails[lane, :, : round(flight.time / trial.timestep) + 1].copy()
            flights[lane] = flight._replace(path=path, target_path=target_path)
    return [flights[lane] for lane in range(len(shots))]


def _knock(lanes: Lanes, shots: list[Shot], trial: Trial) -> None:
    for missile, shot in zip(lanes.missiles, shots, strict=True):
        if shot.situation == "knock" and missile.alive:
            missile.body.velocity += Vec2d(0, trial.knock * shot.side).rotated(missile.angle)


def _why_missed(end: Hit | Expired, spec: MissileSpec, shot: Shot, log: "_Log") -> str | None:
    lane = end.missile.serial
    if isinstance(end, Hit):
        return None if end.target else "hit a wall" if shot.cell else "hit the floor"
    if abs(shot.velocity) > spec.speed:
        return "outrun"
    if not log.side[lane] and log.offset[lane].real < 0:
        return "never turned"
    if shot.situation == "dodging" and log.closest[lane] < DODGE_RANGE * shot.skill:
        return "dodged"
    if abs(log.angle[lane]) >= math.tau:
        return "orbited"
    return "out of fuel" if spec.fuel is not None and spec.fuel < spec.lifetime else "out of time"


class _Log:
    """Running measures, a row a lane."""

    def __init__(self, lanes: Lanes, timestep: float, paths: bool, hit_radius: float) -> None:
        self._hit_radius = hit_radius
        self._lanes, self._timestep, self._paths = lanes, timestep, paths
        count = len(lanes.origins)
        self._flying: Ints = np.arange(count)
        self._position, self._target = np.zeros((2, count), complex)
        self.angle, self.side, self._length, self._reversals = np.zeros((4, count))
        self._has_lined_up, self._has_missed = np.zeros((2, count), bool)
        self.steps = 0
        self.trail: list[tuple[Vectors, Vectors]] = []
        self._read([])
        self.closest: Floats = np.abs(self.offset)

    def record(self, ended: list[int]) -> None:
        position, offset, angle = self._position.copy(), self.offset, self.angle.copy()
        for lane in self._flying if self._lanes.navigates else ():
            if self._lanes.missiles[lane]._state.is_on_detour:  # the bends of a route are no passes
                self._has_lined_up[lane] = False
        self._has_lined_up, self._has_missed = watch_pass(
            self._has_lined_up, self._has_missed, offset * np.exp(-1j * angle), self._hit_radius
        )
        self._read(ended)
        self.steps += 1
        self._length += np.abs(self._position - position)
        # The nearest point may lie between two steps.
        move = self.offset - offset
        when = -(offset * move.conj()).real / np.maximum(np.abs(move) ** 2, TINY)
        self.closest = np.minimum(self.closest, np.abs(offset + move * when.clip(0, 1)))
        spin = (self.angle - angle) / self._timestep
        side = np.where(np.abs(spin) > _LEAST_SPIN, np.sign(spin), self.side)
        self._reversals += side * self.side < 0
        self.side = side

    def flight(self, lane: int, miss: str | None, time: float) -> FlightRecord:
        length, closest = float(self._length[lane]), float(self.closest[lane])
        is_first_pass = miss is None and not self._has_missed[lane]
        return FlightRecord(miss, time, length, closest, int(self._reversals[lane]), is_first_pass)

    def _read(self, ended: list[int]) -> None:
        view = self._lanes.world.snapshot()
        self._position[view.serials] = from_pairs(view.positions)
        self.angle[view.serials] = view.angles
        self._target[self._flying] = from_pairs(view.target_positions)
        for lane in ended:
            missile = self._lanes.missiles[lane]
            self._position[lane], self.angle[lane] = complex(*missile.position), missile.angle
        if ended:
            self._flying = np.sort(view.serials)
        self.offset: Vectors = self._target - self._position
        if self._paths:
            self.trail.append((self._position.copy(), self._target.copy()))
