"""Says in plain sentences how the drives differ, and which one to take."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_NOTICEABLE = 0.1  # a share of the flight time; less is no reason to leave the default drive
_SAME = 1e-6
_ORDER = "physics moves before it turns, and kinematic after"


class Figure(NamedTuple):
    """`spread` is its standard deviation from seed to seed, or NaN after only one game."""

    value: float
    spread: float


class Score(NamedTuple):
    """How one drive did in one setting."""

    hits: Figure
    first_passes: Figure
    time: Figure | None  # None if nothing hit
    misses: dict[str, float]  # a share of all its missiles, for each reason


Scores = dict[str, Score]  # by drive


def exceeds(one: Figure | None, other: Figure | None) -> bool:
    """Whether `one` is higher by more than the spread between seeds."""
    if one is None or other is None:
        return False
    spread = math.hypot(one.spread, other.spread) / math.sqrt(2)
    return one.value - other.value > (0 if math.isnan(spread) else spread) + _SAME


def pooled(scores: Sequence[Score]) -> Score:
    """The mean over several settings."""

    def mean(figures: list[Figure]) -> Figure:
        spread = math.hypot(*(each.spread for each in figures)) / len(figures)
        return Figure(statistics.fmean(each.value for each in figures), spread)

    times = [each.time for each in scores if each.time is not None]
    misses: Counter[str] = Counter()
    for score in scores:
        misses.update({reason: share / len(scores) for reason, share in score.misses.items()})
    return Score(
        mean([each.hits for each in scores]),
        mean([each.first_passes for each in scores]),
        mean(times) if times else None,
        dict(misses),
    )


def physics_or_kinematic(settings: dict[str, Scores]) -> str:
    """`settings` has the scores under a phrase such as "here". The widest gap is named."""
    pairs = {
        where: (scores["physics"], scores["kinematic"])
        for where, scores in settings.items()
        if "physics" in scores and "kinematic" in scores
    }
    if not pairs:
        return "Physics and kinematic were not both flown, so they are not compared."
    for measure in ("hits", "first_passes", "time"):
        gaps = [
            (abs(one.value - other.value), where)
            for where, pair in pairs.items()
            for one, other in [[getattr(score, measure) for score in pair]]
            if exceeds(one, other) or exceeds(other, one)
        ]
        if gaps:
            where = max(gaps, key=lambda gap: gap[0])[1]
            most = " most" * (len(settings) > 1)
            contrast = "physics " + _contrast(settings[where], "physics", "kinematic", measure)
            luck = _luck(pairs[where][0])
            return f"Physics and kinematic differ{most} {where}: {contrast}, since {_ORDER}{luck}."
    return (
        "There is no difference between physics and kinematic here: their hits, first passes and "
        "times are within the spread between seeds."
    )


def which_drive(scores: Scores, where: str = "") -> str:
    """The default drive, unless another is clearly better. It names how the others fall behind."""
    best, *others = sorted(scores, key=lambda drive: drive != "physics")
    if not others:
        return f"Only {best} was flown, so add another drive to choose between them."
    for drive in others:
        if _lead(scores[drive], scores[best], _NOTICEABLE):
            best = drive
    leads = {drive: _lead(scores[best], scores[drive], 0) for drive in scores if drive != best}
    reasons = [_contrast(scores, best, drive, lead) for drive, lead in leads.items() if lead]
    if reasons:
        return f"Take {best}{where}: it {'; it '.join(reasons)}."
    return f"Take {best}{where}: no other drive clearly hits more often, or a tenth sooner."


def percent(share: float) -> str:
    """Never rounds a rare miss up to 100%, or a rare hit down to 0%."""
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


def _lead(one: Score, other: Score, least_share: float) -> str | None:
    """The first measure in which they differ, if `one` is the better in it."""
    for measure in ("hits", "first_passes"):
        if exceeds(getattr(one, measure), getattr(other, measure)):
            return measure
        if exceeds(getattr(other, measure), getattr(one, measure)):
            return None
    if one.time and other.time and exceeds(other.time, one.time):
        return "time" if one.time.value < (1 - least_share) * other.time.value else None
    return None


def _contrast(scores: Scores, first: str, second: str, measure: str) -> str:
    """The rest of a clause whose subject is `first`."""
    one, other = (getattr(scores[drive], measure).value for drive in (first, second))
    if measure == "time":
        places = 2 if abs(one - other) >= 0.01 else 4
        return f"takes {one:.{places}f} s to hit, and {second} {other:.{places}f} s"
    if measure == "first_passes":
        return f"hits {percent(one)} on the first pass, and {second} {percent(other)}"
    better, worse = (
        scores[drive] for drive in ((first, second) if one > other else (second, first))
    )
    reason = max(worse.misses, key=lambda each: worse.misses[each] - better.misses.get(each, 0))
    name = second if one > other else first
    return f'hits {percent(one)}, and {second} {percent(other)} ({name} has more "{reason}")'


def _luck(score: Score) -> str:
    return "; but one game shows no spread, so this may be luck" * math.isnan(score.hits.spread)
