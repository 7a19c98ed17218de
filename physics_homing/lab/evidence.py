"""Tells a real gap between two drives from noise."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence

from .referee import Flight

# The flights of each seed's game, or of each launch. Every drive has the same seeds, in one order.
Runs = Sequence[Sequence[Flight]]

MEASURES = ("hits", "first passes", "time")  # the most important first
FEWEST_RUNS = 4  # with fewer, runs often agree by chance
_FALSE_ALARMS = 0.05  # the share of reports that may call noise a gap


def figure(flights: Sequence[Flight], measure: str) -> float | None:
    """A share of the flights, or the median time of the hits. None if there are none."""
    if measure == "time":
        times = [each.time for each in flights if each.miss is None]
        return statistics.median(times) if times else None
    good = [each.miss is None if measure == "hits" else each.is_first_pass for each in flights]
    return statistics.fmean(good) if good else None


def overall(runs: Runs, measure: str) -> float | None:
    return figure([flight for run in runs for flight in run], measure)


def misses(runs: Runs) -> Counter[str]:
    return Counter(flight.miss for run in runs for flight in run if flight.miss is not None)


def beats(one: Runs, other: Runs, measure: str, comparisons: int) -> bool:
    """Whether `one` is better by more than luck, in a report that makes so many comparisons.

    It is Student's test on the gap in each seed, with Bonferroni's correction.
    """
    better = -1 if measure == "time" else 1
    pairs = [(figure(a, measure), figure(b, measure)) for a, b in zip(one, other, strict=True)]
    gaps = [round(better * (a - b), 9) for a, b in pairs if a is not None and b is not None]
    if len(gaps) < FEWEST_RUNS or statistics.fmean(gaps) <= 0:
        return False
    if better * ((overall(one, measure) or 0) - (overall(other, measure) or 0)) <= 1e-9:
        return False  # the table must show the same winner
    error = statistics.stdev(gaps) / math.sqrt(len(gaps))
    t = statistics.fmean(gaps) / error if error else math.inf
    return chance_of(t, len(gaps) - 1) * comparisons < _FALSE_ALARMS


def chance_of(t: float, freedom: int) -> float:
    """The chance that Student's t lies this far from 0, on either side."""
    angle = math.atan(abs(t) / math.sqrt(freedom))
    is_odd = freedom % 2
    total, term = 0.0, math.sin(angle) * (math.cos(angle) if is_odd else 1)
    for n in range(2 + is_odd, freedom + 1, 2):
        total, term = total + term, term * math.cos(angle) ** 2 * (n - 1) / n
    return 1 - ((angle + total) * 2 / math.pi if is_odd else total)
