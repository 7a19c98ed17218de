"""The lab's results for a terminal. Results go to stdout; notes go to stderr."""

import json
import math
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table

from ..lab import trial
from ..lab.advice import percent
from ..lab.comparison import GAP_SECONDS, STEP_RATES, Comparison, Row
from ..lab.games import GameComparison, describe_misses
from ..lab.reach import HitMap, edge_of, panels_of
from ..lab.sweeps import Sweep

_MAP_COLUMNS = 36  # two maps fit 80 columns
_LETTERS = np.array([".", "o", "x"])  # for HIT, ORBITED and MISSED


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, allow_nan=False))


def wrote(path: str) -> None:
    print(f"Wrote {path}", file=sys.stderr)


def show(*things: str | Table) -> None:
    """Rich lays them out and Python prints them: rich exits with status 1 at a closed pipe."""
    width = None if sys.stdout.isatty() else 120
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        for thing in things:
            console.print(thing)
    print(captured.get(), end="")


def _summary(result: Comparison) -> Iterator[str]:
    """For each rule and aids: each drive's mean hit rate, and its worst situation."""
    groups: dict[tuple[str, str], dict[str, list[Row]]] = {}
    for row in result.rows:
        groups.setdefault((row.rule, row.aids), {}).setdefault(row.drive, []).append(row)
    count = len({row.against for row in result.rows})
    yield f"Hits over {count} situation{'s' * (count > 1)}:"
    for (rule, aids), drives in groups.items():
        means = (
            f"{drive} {percent(fmean(row.hit_rate for row in rows))}"
            for drive, rows in drives.items()
        )
        worst = min((row for rows in drives.values() for row in rows), key=lambda row: row.hit_rate)
        weakest = f" Worst: {worst.against}, {worst.drive}, {percent(worst.hit_rate)}." * (
            worst.hit_rate < 1
        )
        yield f"  {rule}, aids {aids}: {', '.join(means)}.{weakest}"
    yield ""


def show_overview(result: Comparison) -> None:
    """One screen, for one rule under every drive, with the aids off and on."""
    situations: dict[str, list[Row]] = {}
    for row in result.rows:
        situations.setdefault(row.against, []).append(row)
    first = next(iter(situations.values()))
    title = f"Hits of {result.trial.launches} launches, {first[0].rule}, seed {result.trial.seed}"
    heads = [f"{f'aids {row.aids}' * (row.drive == first[0].drive)}\n{row.drive}" for row in first]
    table = _table(title, ["against"], heads)
    table.add_column("usual miss", no_wrap=True)
    for against, rows in situations.items():
        misses = sum((Counter(row.misses) for row in rows), Counter[str]())
        usual = "".join(reason for reason, _ in misses.most_common(1))
        table.add_row(against, *(percent(row.hit_rate) for row in rows), usual)
    table.caption = "--full gives every measure. --watch and --plot show the flights."
    show(table, *_advice(result))


def show_games(title: str, result: GameComparison) -> None:
    games = f"{len(result.seeds)} game{'s' * (len(result.seeds) > 1)} of {result.seconds:g} s"
    table = _table(
        f"{title}: {games}, from seed {result.seeds[0]}",
        ["drive"],
        ["missiles", "hit", "95% range", "time, s"],
    )
    table.add_column("misses", overflow="fold")
    table.add_column("first pass", justify="right", no_wrap=True)
    for row in result.rows:
        table.add_row(
            row.drive,
            f"{row.missiles:,}",
            percent(row.hit_rate),
            f"{percent(row.low)} to {percent(row.high)}",
            _figure(row.time_to_hit, 2),
            describe_misses(row.misses),
            percent(row.first_pass_rate),
        )
    show(table, *_advice(result))


def _advice(result: Comparison | GameComparison) -> list[str]:
    return [line for sentence in result.advice for line in textwrap.wrap(sentence, 79)]


def show_comparison(result: Comparison) -> None:
    show(*_summary(result))
    for rule in dict.fromkeys(row.rule for row in result.rows):
        table = _table(
            f"{rule}, {result.trial.launches} launches a row, seed {result.trial.seed}",
            ["against", "aids", "drive"],
            ["hit", "time\ns", "path\npx", "closest\npx", "rever-\nsals", "gap\npx", "moved\npx"],
        )
        table.add_column("misses", overflow="fold")
        table.add_column("first\npass", justify="right", no_wrap=True)
        for row in (row for row in result.rows if row.rule == rule):
            table.add_row(
                row.against,
                row.aids,
                row.drive,
                percent(row.hit_rate),
                _figure(row.time_to_hit, 2),
                _figure(row.path_length, 0),
                _figure(row.closest_approach, 0),
                _figure(row.reversals, 1),
                _figure(row.gap, 1),
                _figure(row.thrown if row.crate_moved is None else row.crate_moved, 0),
                describe_misses(row.misses),
                percent(row.first_pass_rate),
            )
        show(table)
    show(
        "Time and path are medians of the hits, and closest (between centres) of the misses. "
        "Reversals is the mean number of changes of turn. Gap is the median of the widest "
        "distance between the physics and kinematic missiles. Moved is how far a push threw the "
        "missile, or how far the crate flew.\n"
    )
    if result.divergence:
        title = f"The gap in px over the first {GAP_SECONDS:g} s, by step"
        table = _table(title, ["rule", "aids"], [*(f"{hz} Hz" for hz in STEP_RATES), "order"])
        for line in result.divergence:
            table.add_row(line.rule, line.aids, *(_figure(n, 2) for n in (*line.gaps, line.order)))
        show(table, "An order of 1 means that the gap shrinks in proportion to the step.\n")
    show(*_advice(result))


def show_map(result: HitMap) -> None:
    turn = f"{result.turn_radius:.1f} px" if math.isfinite(result.turn_radius) else "none"
    show(f"Turn radius: {turn}. Hit radius: {result.hit_radius:g} px.\n", result.verdict + "\n")
    panels = panels_of(result)
    table = Table(*panels, box=None, pad_edge=False)
    table.add_row(*(_letters(_LETTERS[cells]) for cells in panels.values()))
    edge = edge_of(result)
    show(table, f"> missile   . hit   o orbited   x missed otherwise   ({edge:.0f} px each way)")


def show_sweep(result: Sweep) -> None:
    x, y = result.x.in_degrees(), result.y.in_degrees()
    against = f"{trial.SITUATIONS[result.against]}, {result.launches} launches a cell"
    for title, grid in (("Hits", result.hit_rates), ("First-pass hits", result.first_pass_rates)):
        show(f"{title} on {against}")
        for start in range(0, len(x.values), 8):  # as many columns as a narrow terminal holds
            part = slice(start, start + 8)
            table = _table(f"across: {x.label}", [y.label], [f"{n:.4g}" for n in x.values[part]])
            for value, rates in zip(y.values[::-1], grid[::-1], strict=True):
                table.add_row(f"{value:.4g}", *map(percent, rates[part]))
            show(table)


def _table(title: str, words: list[str], figures: list[str]) -> Table:
    table = Table(
        title=title, title_justify="left", caption_justify="left", box=box.SIMPLE_HEAD, padding=0
    )
    for name in words + figures:
        table.add_column(name, justify="left" if name in words else "right", no_wrap=True)
    return table


def _letters(cells: Any) -> str:
    """A letter is about twice as tall as it is wide, so there are half as many rows."""
    rows, columns = (
        ((np.arange(count) + 0.5) * len(cells) / count).astype(int)
        for count in (_MAP_COLUMNS // 2 + 1, _MAP_COLUMNS)
    )
    letters = cells[np.ix_(rows, columns)]
    letters[len(rows) // 2, len(columns) // 2] = ">"
    return "\n".join("".join(row) for row in letters)


def _figure(value: float | None, places: int) -> str:
    return "-" if value is None else f"{value:.{places}f}"
