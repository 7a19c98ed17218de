"""Decoys. The roll is a hash of the missile, the flare and the seed, so it is made only once."""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING

import numpy as np

from .._vectors import Floats, Ints
from ..specs.target import FlareSpec, TargetSpec
from . import features, teams
from .marks import BODY, FLARE, MISSILE, NO_LOCK, TARGET
from .target import Target

if TYPE_CHECKING:
    from .state import Sim


def _rolls(serials: Ints, salt: int) -> Floats:
    """A number in [0, 1) for each serial, by the SplitMix64 mixing function."""
    bits = serials.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(salt)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    rolls: Floats = ((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) / 2.0**53
    return rolls


class Flares:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self._random = random.Random(f"flares {sim.seed}")
        self.burning: dict[Target, tuple[FlareSpec, float, int]] = {}

    def add(self, position: complex, velocity: complex, spec: FlareSpec) -> Target:
        sim = self._sim
        shell = TargetSpec(radius=spec.radius, health=math.inf, team=spec.team)
        flare = sim.lives.add(position, velocity, shell, FLARE)
        self.burning[flare] = spec, sim.time + spec.lifetime, self._random.getrandbits(64)
        return flare

    def burn_out(self) -> None:
        for flare, (_, end, _) in list(self.burning.items()):
            if self._sim.is_due(end) or not flare.alive:
                flare.remove()
                del self.burning[flare]

    def lure(self) -> None:
        sim, fleet, marks = self._sim, self._sim.fleet, self._sim.marks
        for flare, (spec, _, salt) in self.burning.items():
            slot = flare._slot
            if not slot:
                continue
            gap = np.abs(sim.arena.shortest(marks.position[slot] - fleet.position))
            rows = (gap <= spec.range).nonzero()[0]
            lock = fleet.lock[rows]
            seeking = (lock == NO_LOCK) & (fleet.flags[rows] & features.SEEKS != 0)
            fooled = seeking | np.isin(marks.kind[lock], (BODY, TARGET, MISSILE))
            fooled &= teams.hostile(marks, np.array(slot), fleet.team[rows], fleet.owner[rows])
            fooled &= sim.has_fuel(rows) & (_rolls(fleet.serial[rows], salt) < spec.chance)
            rows = rows[fooled]
            if len(rows):
                sim.locks.switch(fleet.oldest_first(rows), np.full(len(rows), slot))
                fleet.change_flags(rows, add=features.GIVEN)
