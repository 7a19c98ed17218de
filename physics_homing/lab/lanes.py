"""Sets launches up side by side in one World, so far apart that none meets another."""

import itertools
import math
from collections.abc import Iterator, Sequence

from .._arrays import as_pair
from .._checks import LARGEST
from ..events import Explosion
from ..scenes.props import Prop, Props, tether
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.world import World
from ..specs.missile import MissileSpec
from ..specs.target import TargetSpec
from .situations import TARGET_TEAM, Pushes, motion_of, pushes_of, walls_of, weapon_for
from .trial import Shot, Trial, hit_radius

_ROW = 32
_MOST_LANES = _ROW * _ROW
_MOST_STEPS = 36_000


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
    speed = max(spec.speed, spec.launch.speed or 0) + trial.knock + trial.wind + trial.target_speed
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
        width, self._dt = lane_width(spec, shots, trial), trial.timestep
        self.origins = [complex(n % _ROW, n // _ROW) * width for n in range(len(shots))]
        if shots[0].cell:  # they all share one maze
            self.origins = [shot.start for shot in shots]
        self.world = world = World(seed=shots[0].seed, gravity=(0, trial.gravity * shots[0].falls))
        self.missiles: list[Missile] = []
        self.crates: list[Prop | None] = []
        self._targets: dict[Missile, Target] = {}
        self._pushed: list[tuple[Missile, Props, float | None]] = []
        for origin, shot in zip(self.origins, shots, strict=True):
            if not (shot.cell and self.missiles):
                for wall in walls_of(shot, origin, trial, spec.lifetime):
                    world.add_wall(wall.start, wall.end, wall.thickness)
            self._add(origin, shot, weapon_for(shot, spec), trial)

    def step(self) -> None:
        for missile, props, rope in self._pushed:
            props.push([missile], self._dt)
            if rope is not None and missile.alive:
                tether(self.world, missile, rope)
        for event in self.world.step(self._dt):
            if isinstance(event, Explosion) and event.missile in self._targets:
                self._targets[event.missile].remove()

    def _add(self, origin: complex, shot: Shot, spec: MissileSpec, trial: Trial) -> None:
        world, pushes = self.world, pushes_of(shot.situation, shot, origin, spec, trial)
        props = Props(world, pushes.bodies, pushes.winds, pushes.blasts)
        self.crates.append(crate := next(iter(props.bodies), None))
        if crate is not None:
            missile = world.fire(as_pair(origin), 0, spec, target=crate.body)
        else:
            motion = motion_of(shot, origin, trial, spec.lifetime)
            kind = TargetSpec(
                radius=trial.target_radius, health=math.inf, motion=motion, team=TARGET_TEAM
            )
            place, velocity = as_pair(origin + shot.place), as_pair(shot.velocity)
            target = world.add_target(place, kind, velocity=velocity)
            missile = world.fire(as_pair(origin), 0, spec, target=target)
            self._targets[missile] = target
        self.missiles.append(missile)
        if pushes != Pushes():
            self._pushed.append((missile, props, pushes.tether))
