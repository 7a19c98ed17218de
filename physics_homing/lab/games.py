"""One weapon under each drive, in a whole game or scene, with the same seeds."""

import functools
import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .. import _checks as checks
from ..scenes import Scene, SceneSpec
from ..sim.handles.missile import Missile
from ..sim.world import World
from ..specs.missile import DRIVES, MissileSpec
from ..steering.rules import Rule
from . import game_verdict
from .comparison import chosen
from .referee import Picture, Referee, Result
from .trial import Progress

Play = Callable[[MissileSpec, int], Iterable[World]]
Counts = Callable[[World, MissileSpec], Callable[[Missile], bool]]

MOST_SEEDS = 10_000
_SEEDS = range(8)
_Z = 1.96  # for 95%


@dataclass(frozen=True)
class GameRow:
    """One drive. The true hit rate lies between `low` and `high`, 19 times in 20."""

    drive: str
    missiles: int
    hit_rate: float
    low: float
    high: float
    time_to_hit: float | None  # s, the median of the hits
    misses: dict[str, int]  # how many for each reason
    example: Picture = field(repr=False, compare=False)  # of the first seed's game
    first_pass_rate: float = 0.0  # of all missiles: the hits by those that never came round


@dataclass(frozen=True)
class GameComparison:
    """What `compare_game` or `compare_scene` measured. `seconds` is the longest game's."""

    seeds: tuple[int, ...]
    seconds: float
    rows: tuple[GameRow, ...]
    advice: tuple[str, ...] = ()  # two or three sentences

    def __str__(self) -> str:
        lines = (
            f"{row.drive}: {row.hit_rate:.0%} of {row.missiles} hit ({row.low:.0%} to "
            f"{row.high:.0%}). Misses: {describe_misses(row.misses) or 'none'}. "
            f"First pass: {row.first_pass_rate:.0%}."
            for row in self.rows
        )
        return "\n".join([*lines, *self.advice])

    def as_dict(self) -> dict[str, Any]:
        """Plain data, ready for `json.dumps`."""
        rows = [{k: v for k, v in vars(row).items() if k != "example"} for row in self.rows]
        games = {"seeds": list(self.seeds), "seconds": self.seconds}
        return games | {"rows": rows, "advice": list(self.advice)}


def compare_game(
    play: Play,
    spec: MissileSpec,
    *,
    seeds: Iterable[int] = _SEEDS,
    drives: str | Sequence[str] = DRIVES,
    executor: Executor | None = None,
    progress: Progress | None = None,
    try_changes: bool = False,
) -> GameComparison:
    """Measure a weapon in the game's own code, under each drive.

    `play(spec, seed)` builds the game, and yields its World before each step. The missiles that
    count are those fired with that `spec`, or with a `replace` of it that keeps its `steering`.
    Each game is one job for the `executor`. With `try_changes`, it plays about as many games
    again with changed specs, and its advice names the change that helps most.
    """
    checks.function("play", play)
    tries = checks.instance("try_changes", try_changes, bool)
    return _compare(
        play, _by_spec, spec, seeds, drives, executor, progress, "fields" if tries else None
    )


def compare_scene(
    scene: SceneSpec,
    *,
    seconds: float = 30,
    seeds: Iterable[int] = _SEEDS,
    drives: str | Sequence[str] = DRIVES,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> GameComparison:
    """Let a scene play itself, with its first launchers' weapon under each drive."""
    if not checks.instance("scene", scene, SceneSpec).launchers:
        raise ValueError(f"{scene.title!r} has no launcher, so there is no weapon to compare.")
    play = functools.partial(_play_scene, scene, checks.number("seconds", seconds, 0.1, 86_400))
    counts = functools.partial(_by_launcher, scene)
    weapon = scene.launchers[0].missile
    return _compare(play, counts, weapon, seeds, drives, executor, progress, "flags")


def describe_misses(misses: dict[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in misses.items())


def _compare(
    play: Play,
    counts: Counts,
    spec: MissileSpec,
    seeds: Iterable[int],
    drives: str | Sequence[str],
    executor: Executor | None,
    progress: Progress | None,
    changes: Literal["flags", "fields"] | None,
) -> GameComparison:
    """`changes` says how the advice names a change to the weapon. With None it tries none."""
    checks.instance("spec", spec, MissileSpec)
    numbers = checks.items("seeds", seeds, None, "whole numbers, such as range(8)")
    if not 1 <= len(numbers) <= MOST_SEEDS:
        raise ValueError(f"seeds must hold 1 to {MOST_SEEDS:,} numbers, not {len(numbers):,}.")
    seeds = tuple(dict.fromkeys(map(checks.seed, numbers)))
    drives = chosen("drives", drives, DRIVES)
    run = map if executor is None else checks.instance("executor", executor, Executor).map
    report = (lambda *_: None) if progress is None else checks.function("progress", progress)
    played = 0

    def replay(games: list[tuple[MissileSpec, int]]) -> list[Result]:
        nonlocal played
        total, results = played + len(games), []
        jobs = [(play, counts, _with_drive(w, w.drive), n, n == numbers[0]) for w, n in games]
        report(played, total)
        for result in run(_one_game, jobs):
            results.append(result)
            played += 1
            report(played, total)
        return results

    results = replay([(replace(spec, drive=drive), seed) for drive in drives for seed in seeds])
    by_drive = {drive: results[n * len(seeds) :][: len(seeds)] for n, drive in enumerate(drives)}
    rows = tuple(_row(drive, games) for drive, games in by_drive.items())
    scores = {drive: game_verdict.score_of(games) for drive, games in by_drive.items()}
    advice = game_verdict.advise(scores)
    if changes is not None:
        advice += game_verdict.remedy(scores, spec, seeds, replay, changes == "flags")
    seconds = round(max(each.seconds for each in results), 6)
    return GameComparison(seeds, seconds, rows, tuple(advice))


def _one_game(job: tuple[Play, Counts, MissileSpec, int, bool]) -> Result:
    play, counts, spec, seed, is_drawn = job
    steps, referee = play(spec, seed), None
    levels: list[Result] = []
    for world in steps if isinstance(steps, Iterable) else [None]:
        if not isinstance(world, World):
            raise TypeError("play must yield the game's World before each step.")
        if referee is None or world is not referee.world:  # a game may restart in a new World
            levels += [referee.result()] if referee else []
            referee = Referee(world, counts(world, spec), is_drawn and not levels)
        referee.watch()
    if referee is None:
        raise ValueError("play yielded nothing: yield the game's World before each step.")
    levels.append(referee.result())
    return Result(
        [time for level in levels for time in level.hit_times],
        [miss for level in levels for miss in level.misses],
        sum(level.seconds for level in levels),
        levels[0].picture,
        sum(level.first_passes for level in levels),
    )


def _play_scene(scene: SceneSpec, seconds: float, spec: MissileSpec, seed: int) -> Iterator[World]:
    first, *others = scene.launchers
    switches = [
        replace(each, weapon=each.weapon and _with_drive(each.weapon, spec.drive))
        for each in scene.switches
    ]
    launchers = replace(first, missile=spec), *others
    running = Scene(replace(scene, launchers=launchers, switches=tuple(switches)), seed=seed)
    for _ in range(round(seconds / running.world.timestep)):
        yield running.world
        running.step()


def _by_launcher(scene: SceneSpec, world: World, spec: MissileSpec) -> Callable[[Missile], bool]:
    first = scene.launchers[0]
    mounts = [
        group.headcount for group in scene.targets if first.mount and group.name == first.mount
    ]
    ours = set(list(world.launchers)[: len(first.positions) * (mounts[0] if mounts else 1)])
    return lambda missile: missile.launcher in ours


def _by_spec(world: World, spec: MissileSpec) -> Callable[[Missile], bool]:
    """`_with_drive` gave it a rule of its own, which `replace` keeps when a game upgrades it."""
    family = [spec]
    for each in family:
        family += [part.missile for part in (each.then, each.split) if part is not None]
    rules = {id(each.steering) for each in family}
    return lambda missile: id(missile.spec.steering) in rules


def _with_drive(spec: MissileSpec, drive: str) -> MissileSpec:
    """Its stages and its children too."""
    rule = replace(spec.steering) if isinstance(spec.steering, Rule) else spec.steering
    then = spec.then and replace(spec.then, missile=_with_drive(spec.then.missile, drive))
    split = spec.split and replace(spec.split, missile=_with_drive(spec.split.missile, drive))
    return replace(spec, drive=drive, then=then, split=split, steering=rule)


def _row(drive: str, results: list[Result]) -> GameRow:
    games = [(len(each.hit_times), len(each.hit_times) + len(each.misses)) for each in results]
    times = [time for each in results for time in each.hit_times]
    count = sum(fired for _, fired in games)
    if not count:
        raise ValueError(
            f"No missile of the weapon counted under {drive}. A game must fire the spec that it is "
            "given, and a scene's first launchers must be automatic. Late shots are left out."
        )
    misses = Counter(reason for each in results for reason in each.misses)
    return GameRow(
        drive,
        count,
        len(times) / count,
        *_interval(games),
        time_to_hit=statistics.median(times) if times else None,
        misses=dict(misses.most_common()),
        example=results[0].picture,
        first_pass_rate=sum(each.first_passes for each in results) / count,
    )


def _interval(games: list[tuple[int, int]]) -> tuple[float, float]:
    """Wilson's interval, from each game's hits and missiles.

    The missiles of one game share its luck. So where the games differ more than chance would have
    them, they count as fewer missiles.
    """
    count: float = sum(fired for _, fired in games)
    rate, spare = sum(hits for hits, _ in games) / count, len(games) - 1
    scatter = sum((hits - rate * fired) ** 2 for hits, fired in games) / count**2
    if spare and scatter > 1e-18:
        student = _Z + 2.4 / spare + 3 / spare**2  # near Student's t, for a few games
        variance = scatter * len(games) / spare * (student / _Z) ** 2
        count = min(count, rate * (1 - rate) / variance)
    pull = _Z**2 / count
    spread = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    low, high = ((rate + pull / 2 + side * spread) / (1 + pull) for side in (-1, 1))
    return min(max(low, 0.0), rate), max(min(high, 1.0), rate)
