"""The advice at the end of a comparison in a game or a scene."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ..specs.missile import MissileSpec
from . import advice
from .advice import Figure, Score
from .referee import Result
from .remedies import raises, remedies, worst_measure

Replay = Callable[[list[tuple[MissileSpec, int]]], list[Result]]  # plays each (weapon, seed)

_FINALISTS = 2  # every remedy gets a quarter of the seeds, and this many get the rest


def score_of(games: Sequence[Result]) -> Score:
    games = [game for game in games if game.hit_times or game.misses]
    counts = [len(game.hit_times) + len(game.misses) for game in games]
    total, times = max(sum(counts), 1), [time for game in games for time in game.hit_times]

    def figure(value: float, in_each_game: list[float]) -> Figure:
        return Figure(value, statistics.stdev(in_each_game) if len(in_each_game) > 1 else math.nan)

    def rate(parts: list[int]) -> Figure:
        return figure(sum(parts) / total, [a / b for a, b in zip(parts, counts, strict=True)])

    medians = [statistics.median(game.hit_times) for game in games if game.hit_times]
    misses = Counter(reason for game in games for reason in game.misses)
    return Score(
        rate([len(game.hit_times) for game in games]),
        rate([game.first_passes for game in games]),
        figure(statistics.median(times), medians) if times else None,
        {reason: count / total for reason, count in misses.items()},
    )


def advise(scores: advice.Scores) -> list[str]:
    return [advice.physics_or_kinematic({"here": scores}), advice.which_drive(scores)]


def remedy(
    scores: advice.Scores, spec: MissileSpec, seeds: Sequence[int], replay: Replay, flags: bool
) -> list[str]:
    """One sentence, or none if every missile hit on the first pass."""
    measure = worst_measure(list(scores.values()))
    drive = min(scores, key=lambda each: getattr(scores[each], measure).value)
    before, weapon = getattr(scores[drive], measure), replace(spec, drive=drive)
    if before.value == 1:
        return []
    changes, few = remedies(weapon, scores[drive].misses), math.ceil(len(seeds) / 4)
    games: dict[int, list[Result]] = {index: [] for index in range(len(changes))}

    def figure(index: int) -> Figure:
        found: Figure = getattr(score_of(games[index]), measure)
        return found

    ranked = list(games)
    for these_seeds, room in (seeds[:few], len(ranked)), (seeds[few:], _FINALISTS):
        jobs = [(index, seed) for index in ranked[:room] for seed in these_seeds]
        played = replay([(replace(weapon, **changes[index].fields), seed) for index, seed in jobs])
        for (index, _), game in zip(jobs, played, strict=True):
            games[index].append(game)
        ranked = sorted(ranked[:room], key=lambda index: -figure(index).value)
    if not (ranked and advice.exceeds(figure(ranked[0]), before)):
        return [f"No single change that was tried clearly helps {drive}."]
    best = changes[ranked[0]]
    name = best.flag if flags and best.flag else best.in_python
    return [f"{raises(name, measure, drive, before.value, figure(ranked[0]).value)}."]
