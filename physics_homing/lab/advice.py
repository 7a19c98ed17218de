"""Says in plain sentences how the drives differ, and which one to take."""

import itertools
from collections.abc import Mapping, Sequence

from .evidence import FEWEST_RUNS, MEASURES, Runs, beats, misses, overall

Drives = Mapping[str, Runs]

_NOTICEABLE = 0.1  # a share of the flight time
_WHEN = {
    "physics": "physics if winds, blasts and ropes should move the missile",
    "kinematic": "kinematic if it must keep its path whatever happens",
    "thrust": "thrust if it should also slide in turns and fall",
}


def when_to_choose(drives: Sequence[str]) -> str:
    return f"Choose {'; '.join(_WHEN[drive] for drive in drives)}."


def what_you_see(drives: Drives) -> str:
    """For a comparison that has no distances to give."""
    flights = [flight for run in drives.get("physics", ()) for flight in run]
    pushed = sum(flight.was_pushed for flight in flights)
    if pushed:
        share = percent(pushed / len(flights))
        return f"You would see {share} of the physics missiles pushed aside, and no kinematic one."
    return (
        "Where nothing pushes them, you would see physics and kinematic fly almost the same path, "
        "and thrust swing wider."
    )


def rank(settings: Mapping[str, Drives]) -> tuple[list[str], dict[str, str]]:
    """A sentence for each setting, and the drive to take in each. A setting's name is the phrase
    that opens its sentence, such as "Here"."""
    sentences, chosen = [], {}
    for where, drives in settings.items():
        comparisons = len(settings) * len(MEASURES) * len(drives) * (len(drives) - 1) // 2
        left, reasons = list(drives), []
        for measure in MEASURES:
            wins = [
                (winner, loser)
                for winner, loser in itertools.permutations(left, 2)
                if beats(drives[winner], drives[loser], measure, comparisons)
            ]
            beaten = dict.fromkeys(loser for _, loser in wins)
            left = [drive for drive in left if drive not in beaten]
            reasons += [(measure, loser) for loser in beaten]
        chosen[where] = "physics" if "physics" in left else left[0]
        sentences.append(f"{where}, {_verdict(drives, left, reasons)}.")
    return sentences, chosen


def percent(share: float) -> str:
    """Never rounds a rare miss up to 100%, or a rare hit down to 0%."""
    return f"{share if share in (0, 1) else min(max(share, 0.01), 0.99):.0%}"


def _verdict(drives: Drives, best: list[str], reasons: list[tuple[str, str]]) -> str:
    if len(drives) == 1:
        return f"only {best[0]} was flown: add another drive to compare it with"
    if len(drives[best[0]]) < FEWEST_RUNS:
        return f"there are too few runs to tell a gap from luck: it takes {FEWEST_RUNS}"
    if not reasons:
        return "no drive is better than another by more than luck"
    gaps = "; ".join(_gap(drives, best, *reason) for reason in reasons)
    if len(best) == 1:
        return f"{best[0]} does best: {gaps}"
    return f"neither {' nor '.join(best)} is better by more than luck, but {gaps}"


def _gap(drives: Drives, best: list[str], measure: str, loser: str) -> str:
    figures = {drive: overall(drives[drive], measure) or 0.0 for drive in (*best, loser)}
    if measure == "time":
        ours = " and ".join(f"{figures[drive]:.2f}" for drive in best)
        is_small = figures[loser] < (1 + _NOTICEABLE) * min(figures.values())
        small = ", a gap that is hard to see" * is_small
        return f"{loser} takes {figures[loser]:.2f} s to hit, against {ours} s{small}"
    ours = " and ".join(percent(figures[drive]) for drive in best)
    if measure == "first passes":
        return f"{loser} hits {percent(figures[loser])} on the first pass, against {ours}"
    extra = (misses(drives[loser]) - misses(drives[best[0]])) or misses(drives[loser])
    reason = f'more of its misses are "{extra.most_common(1)[0][0]}"'
    return f"{loser} hits {percent(figures[loser])}, against {ours} ({reason})"
