"""Arranges the results of the stock situations for `advice` and `remedies`."""

import contextlib
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..specs.missile import MissileSpec
from . import advice
from .evidence import Runs, figure
from .flights import Outcome, fly
from .referee import Flight
from .remedies import AIDS, Remedy, best_change
from .trial import PUSHING, Trial, draw

_SIGHTS = {
    "wind": "the wind blows a missile off course by",
    "blast": "the blast throws it by",
    "knock": "the knock throws it by",
    "rope": "the rope holds it back by",
    "crate": "the crate flies",
}


class Setting(NamedTuple):
    against: str
    rule: str
    aids: str
    drive: str


class Cell(NamedTuple):
    """The launches of one setting. The last two are in px, and empty where they do not apply."""

    example: Outcome
    flights: list[Flight]
    thrown: list[float]
    crate_moved: list[float]


def advise(
    cells: dict[Setting, Cell],
    spec: MissileSpec,
    weapons: dict[tuple[str, str], MissileSpec],
    trial: Trial,
    try_changes: bool,
) -> tuple[str, ...]:
    """The drives are ranked where nothing pushes, since a push is a matter of taste."""
    names, _, _, drives = (list(dict.fromkeys(each)) for each in zip(*cells, strict=True))
    ranked = [name for name in names if name not in (*PUSHING, "knock")] or names
    several_rules = len({rule for rule, _ in weapons}) > 1
    where = {
        (rule, aids): f"With {f'{rule} and ' * several_rules}aids {aids}"
        + " and no push" * (ranked != names)
        for rule, aids in weapons
    }
    runs = {
        weapon: {
            drive: list(
                zip(*(cells[Setting(name, *weapon, drive)].flights for name in ranked), strict=True)
            )
            for drive in drives
        }
        for weapon in weapons
    }
    verdicts, chosen = advice.rank({where[weapon]: runs[weapon] for weapon in weapons})
    last = list(weapons)[-1]
    sight = _sight(cells, names, last, drives) or advice.what_you_see(runs[last])
    sentences = [sight, advice.when_to_choose(drives), *verdicts]
    if try_changes:
        # A "faster" target is set to outrun the weapon, however that is tuned.
        curable = [name for name in ranked if name != "faster"] or ranked
        settings = [Setting(name, *last, chosen[where[last]]) for name in curable]
        worst = min(settings, key=lambda each: _grade(cells[each].flights))
        weapon = replace(weapons[last], drive=worst.drive)
        sentences += _remedy(worst, cells[worst].flights, spec, weapon, trial)
    return tuple(sentences)


def _sight(
    cells: dict[Setting, Cell], names: list[str], weapon: tuple[str, str], drives: list[str]
) -> str:
    clauses = []
    for name in (name for name in names if name in _SIGHTS):
        found = [cells[Setting(name, *weapon, drive)] for drive in drives]
        distances = [statistics.median(cell.thrown or cell.crate_moved) for cell in found]
        clauses.append(f"{_SIGHTS[name]} {' / '.join(f'{each:.0f}' for each in distances)} px")
    opening = f"What you would see under {' / '.join(drives)}, with aids {weapon[1]}"
    return f"{opening}: {'; '.join(clauses)}." if clauses else ""


def _grade(flights: list[Flight]) -> tuple[float, float]:
    return figure(flights, "hits") or 0.0, figure(flights, "first passes") or 0.0


def _remedy(
    setting: Setting, flights: list[Flight], spec: MissileSpec, weapon: MissileSpec, trial: Trial
) -> list[str]:
    def flown(remedy: Remedy, part: slice) -> Runs:
        """As the command would fly it: new aids replace the old ones, and the launches may move."""
        base, drawn_for = weapon, spec
        if remedy.fields in AIDS.values():
            base = replace(spec, steering=weapon.steering, drive=weapon.drive)
        if "steering" not in remedy.fields or spec.steering == weapon.steering:
            drawn_for = replace(spec, **remedy.fields)
        shots = draw(setting.against, drawn_for, trial)[part]
        with contextlib.suppress(ValueError):  # its flights would be too long for a trial
            return [[each] for each in fly(replace(base, **remedy.fields), shots, trial)]
        return []

    def replay(remedies: Sequence[Remedy], part: slice) -> list[Runs]:
        return [flown(remedy, part) for remedy in remedies]

    whose = f'{setting.drive} in "{setting.against}"'
    return best_change(weapon, [[each] for each in flights], replay, whose, True)
