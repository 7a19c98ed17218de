"""The advice at the end of `compare`, from its flights."""

import contextlib
import math
import statistics
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ..specs.missile import MissileSpec
from . import advice
from .advice import Figure, Score, Scores
from .records import FlightRecord, fly
from .remedies import AIDS, Remedy, raises, remedies, worst_measure
from .trial import Trial, draw

_MOST_TRIED = 3  # situations, from the worst up
_MEDIAN_ERROR = math.sqrt(math.pi / 2)  # a median's standard error, over a mean's


class Setting(NamedTuple):
    against: str
    rule: str
    aids: str


def score_of(flights: list[FlightRecord]) -> Score:
    """The launches are independent, so they show how much another seed would change a figure."""
    count, times = len(flights), [each.time for each in flights if each.miss is None]
    misses = Counter(each.miss for each in flights if each.miss is not None)

    def rate(share: float) -> Figure:
        return Figure(share, math.sqrt(share * (1 - share) / count))

    time = None
    if len(times) > 1:
        spread = _MEDIAN_ERROR * statistics.stdev(times) / math.sqrt(len(times))
        time = Figure(statistics.median(times), spread)
    return Score(
        rate(len(times) / count),
        rate(sum(each.is_first_pass for each in flights) / count),
        time,
        {reason: number / count for reason, number in misses.items()},
    )


def advise(
    scores: dict[Setting, Scores],
    spec: MissileSpec,
    weapons: dict[tuple[str, str], MissileSpec],
    trial: Trial,
) -> tuple[str, ...]:
    """The drive and the remedy are chosen under the rule and aids that hit most often."""
    several_rules = len({rule for rule, _ in weapons}) > 1

    def under(rule: str, aids: str) -> str:
        return f"with {f'{rule} and ' * several_rules}aids {aids}"

    def hits(weapon: tuple[str, str]) -> tuple[float, float]:
        total = advice.pooled([s for k, v in scores.items() if k[1:] == weapon for s in v.values()])
        return total.hits.value, total.first_passes.value

    best = max(reversed(weapons), key=hits)
    chosen = {setting: each for setting, each in scores.items() if setting[1:] == best}
    drives = next(iter(chosen.values()))
    means = {drive: advice.pooled([each[drive] for each in chosen.values()]) for drive in drives}
    named = {f'in "{k.against}" {under(*k[1:])}': each for k, each in scores.items()}
    sentences = [
        advice.physics_or_kinematic(named),
        advice.which_drive(means, f", {under(*best)}" * (len(weapons) > 1)),
        _remedy(chosen, spec, weapons[best], trial),
    ]
    return tuple(filter(None, sentences))


def _remedy(
    scores: dict[Setting, Scores], spec: MissileSpec, weapon: MissileSpec, trial: Trial
) -> str:
    # A "faster" target is set to outrun the weapon, however that is tuned.
    scores = {key: each for key, each in scores.items() if key.against != "faster"} or scores
    measure = worst_measure([score for each in scores.values() for score in each.values()])
    lowest = [
        (*min(((getattr(score, measure), drive) for drive, score in each.items())), setting)
        for setting, each in scores.items()
    ]
    passed: list[str] = []
    for before, drive, setting in sorted(lowest, key=lambda row: row[0].value)[:_MOST_TRIED]:
        if before.value == 1:
            break
        results, flown = [], replace(weapon, drive=drive)
        for remedy in remedies(flown, scores[setting][drive].misses):
            with contextlib.suppress(ValueError):  # its flights would be too long for a trial
                score = _tried(remedy, setting, spec, flown, trial)
                results.append((getattr(score, measure), remedy))
        # Of those that tie with the best, the first is an aid, which keeps the weapon's feel.
        best = max((after for after, _ in results), default=before)
        for after, remedy in results:
            if advice.exceeds(best, after) or not advice.exceeds(after, before):
                continue
            change, whose = remedy.flag or remedy.in_python, f'{drive} in "{setting.against}"'
            gain = raises(change, measure, whose, before.value, after.value)
            return (
                f"Nothing tried helps {' or '.join(passed)}, but {gain}." if passed else f"{gain}."
            )
        passed.append(f'"{setting.against}"')
    return f"No single change that was tried helps {' or '.join(passed)}." if passed else ""


def _tried(
    remedy: Remedy, setting: Setting, spec: MissileSpec, weapon: MissileSpec, trial: Trial
) -> Score:
    """As the command would fly it: new aids replace the old ones, and the launches may move."""
    if remedy.fields in AIDS.values():
        weapon = replace(spec, steering=weapon.steering, drive=weapon.drive)
    if "steering" not in remedy.fields or spec.steering == weapon.steering:
        spec = replace(spec, **remedy.fields)
    shots = draw(setting.against, spec, trial)
    return score_of(fly(replace(weapon, **remedy.fields), shots, trial))
