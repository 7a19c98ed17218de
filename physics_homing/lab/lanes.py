"""Sets launches up side by side in one World, so far apart that none meets another."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .._arrays import as_pair
from .._checks import LARGEST
from ..sim.handles.target import Target
from ..sim.world import World
from ..specs.missile import MissileSpec
from ..specs.motion import Bounce, Circling, Flee, Motion, Waypoints
from ..specs.target import TargetSpec
from .maze import Maze
from .trial import MAZE_CELLS, Shot, Trial, hit_radius

DODGE_RANGE = 200.0  # px: the most skilful dodger notices a missile this near
_DODGE_PUSH = 900.0  # px/s^2
_ROW = 32
_MOST_LANES = _ROW * _ROW
_MOST_STEPS = 36_000
_CIRCLE = 80.0  # px, the radius of a circling target's path
_LEG = 0.6  # s between a zigzag's turns
_DROP = 150.0  # px from the lower of ball and launcher to the floor


def batches(shots: Sequence[Shot]) -> Iterator[list[Shot]]:
    """Runs of shots that can share a World, which has one gravity and at most one maze."""
    for _, group in itertools.groupby(shots, lambda shot: (shot.falls, shot.cell)):
        while batch := list(itertools.islice(group, _MOST_LANES)):
            yield batch


def lane_width(spec: MissileSpec, shots: Sequence[Shot], trial: Trial) -> float:
    """Room for the longest flight. Refuses flights too long for a World to hold or to finish."""
    if spec.lifetime > _MOST_STEPS * trial.timestep:
        raise ValueError(
            f"lifetime must be at most {_MOST_STEPS * trial.timestep:g} s ({_MOST_STEPS:,} steps) "
            f"in a trial, not {spec.lifetime:g}: a miss is flown to its end."
        )
    seconds = spec.lifetime + trial.timestep
    speed = max(spec.speed, spec.launch.speed or 0) + trial.knock + trial.target_speed
    speed += max(abs(shot.velocity) + shot.falls * trial.gravity * seconds for shot in shots)
    sizes = hit_radius(spec, trial) + spec.avoid_walls + (spec.blast.radius if spec.blast else 0)
    reach = max(abs(shot.place) for shot in shots) + speed * seconds + sizes + 1000
    width = 2.0 ** math.ceil(math.log2(2 * reach))
    if width * _ROW > LARGEST:
        raise ValueError(
            f"These flights could cover {reach:.3g} px, too far for a trial: "
            "lower the speed, the lifetime or the distance."
        )
    return width


class Lanes:
    """A World with one missile and one indestructible target for each shot, in that order."""

    def __init__(self, spec: MissileSpec, shots: Sequence[Shot], trial: Trial) -> None:
        lane = np.arange(len(shots))
        self.origins = (lane % _ROW + 1j * (lane // _ROW)) * lane_width(spec, shots, trial)
        self.world = World(seed=shots[0].seed, gravity=(0, trial.gravity * shots[0].falls))
        self.targets, self.missiles, self.navigates = [], [], spec.navigate
        if shots[0].cell:
            # All share one maze. They are on one team, so each can hit only the target it is given.
            self.origins, spec = np.array([shot.start for shot in shots]), replace(spec, team=0)
            for start, end in Maze(MAZE_CELLS, shots[0].cell, random.Random(trial.seed)).walls:
                self.world.add_wall(as_pair(start), as_pair(end), 10)
        for origin, shot in zip(self.origins.tolist(), shots, strict=True):
            target = _add_target(self.world, origin, shot, trial, spec.lifetime)
            self.targets.append(target)
            self.missiles.append(self.world.fire(as_pair(origin), 0, spec, target=target))


def _add_target(world: World, origin: complex, shot: Shot, trial: Trial, seconds: float) -> Target:
    place = origin + shot.place
    motion: Motion | None = None
    if shot.situation == "circling" and trial.target_speed:
        centre = place + _CIRCLE * 1j * shot.side * shot.velocity / trial.target_speed
        motion = Circling(as_pair(centre), trial.target_speed * shot.side)
    elif shot.situation == "zigzag":
        leg, count = shot.velocity * _LEG, min(math.ceil(seconds / _LEG) + 1, 1000)
        points = [place + leg * (0.6 * n + 0.8j * (n % 2)) for n in range(1, count + 1)]
        motion = Waypoints(tuple(map(as_pair, points)), trial.target_speed)
    elif shot.situation == "dodging":
        motion = Flee(trial.target_speed, DODGE_RANGE * shot.skill, _DODGE_PUSH * shot.skill)
    elif shot.situation == "bouncing":
        motion = Bounce()
        thickness = 100  # so that a fast ball cannot pass through
        y = max(origin.imag, place.imag) + trial.target_radius + _DROP + thickness / 2
        span = trial.far + trial.target_speed * seconds + 100
        world.add_wall((origin.real - span, y), (origin.real + span, y), thickness)
    spec = TargetSpec(
        radius=trial.target_radius, health=math.inf, motion=motion, team=0 if shot.cell else None
    )
    return world.add_target(as_pair(place), spec, velocity=as_pair(shot.velocity))
