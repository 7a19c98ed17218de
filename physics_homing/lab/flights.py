"""Flies the launches of a trial to their end."""

from collections.abc import Sequence
from typing import NamedTuple

from ..specs.missile import MissileSpec
from .lanes import Lanes, batches
from .referee import Flight, Referee
from .situations import CRATE_SECONDS
from .trial import Shot, Trial, check_inputs, draw

_TRIAL = Trial()


class Outcome(NamedTuple):
    """One launch. Its places count from the launcher. `crate` has that body's start and end."""

    flight: Flight
    crate: tuple[complex, complex] | None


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
) -> list[Flight]:
    return [each.flight for batch in batches(shots) for each in play(spec, batch, trial, paths)]


def play(spec: MissileSpec, batch: list[Shot], trial: Trial, paths: bool) -> list[Outcome]:
    """`batch` is one of `batches`."""
    lanes = Lanes(spec, batch, trial)
    with lanes.world as world:
        referee = Referee(world, set(lanes.missiles).__contains__, len(batch) * paths)
        while len(referee.flights) < len(batch):
            referee.watch()
            lanes.step()
        for missile in list(world.missiles):
            missile.remove()
        for _ in range(round(CRATE_SECONDS / trial.timestep) if any(lanes.crates) else 0):
            lanes.step()
    outcomes = []
    for missile, origin, crate in zip(lanes.missiles, lanes.origins, lanes.crates, strict=True):
        flight = referee.flights[missile]
        flight.path[:] = [place - origin for place in flight.path]
        flight.target_path[:] = [place - origin for place in flight.target_path]
        slide = None
        if crate is not None:
            slide = complex(*crate.home) - origin, complex(*crate.body.position) - origin
        outcomes.append(Outcome(flight, slide))
    return outcomes
