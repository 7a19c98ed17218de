"""One weapon under each drive, in a whole game or scene, with the same seeds."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from .. import _checks as checks
from ..scenes import Scene, SceneSpec
from ..sim.handles.missile import Missile
from ..sim.physics.sweeping.colliders import outline_of
from ..sim.world import World
from ..specs.missile import DRIVES, MissileSpec
from ..steering.rules import Rule
from . import advice, evidence
from .comparison import chosen
from .evidence import Runs
from .referee import Flight, Referee, is_wall
from .remedies import Remedy, best_change
from .trial import Progress

Play = Callable[[MissileSpec, int], Iterable[World]]
Counts = Callable[[World, MissileSpec], Callable[[Missile], bool]]

MOST_SEEDS = 10_000
_SEEDS = range(8)
_Z = 1.96  # for 95%
_MOST_PATHS = 40

Point = tuple[float, float]


class Picture(NamedTuple):
    """A game's static shapes, each as corners and a radius, and its first flights."""

    level: list[tuple[list[Point], float]]
    flights: list[Flight]
    wrap: Point | None
    y_up: bool


class _Game(NamedTuple):
    flights: list[Flight]
    seconds: float
    picture: Picture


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
    advice: tuple[str, ...] = ()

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
    try_changes: bool = False,
) -> GameComparison:
    """Let a scene play itself, with its first launchers' weapon under each drive."""
    tries = checks.instance("try_changes", try_changes, bool)
    if not checks.instance("scene", scene, SceneSpec).launchers:
        raise ValueError(f"{scene.title!r} has no launcher, so there is no weapon to compare.")
    play = functools.partial(_play_scene, scene, checks.number("seconds", seconds, 0.1, 86_400))
    counts = functools.partial(_by_launcher, scene)
    weapon = scene.launchers[0].missile
    return _compare(
        play, counts, weapon, seeds, drives, executor, progress, "flags" if tries else None
    )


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

    def play_all(weapons: list[MissileSpec], part: slice) -> list[list[_Game]]:
        nonlocal played
        these, games = seeds[part], []
        jobs = [
            (play, counts, _with_drive(w, w.drive), n, n == seeds[0])
            for w in weapons
            for n in these
        ]
        report(played, total := played + len(jobs))
        for game in run(_one_game, jobs):
            games.append(game)
            played += 1
            report(played, total)
        return [games[n * len(these) :][: len(these)] for n in range(len(weapons))]

    results = play_all([replace(spec, drive=drive) for drive in drives], slice(None))
    rows = tuple(_row(drive, games) for drive, games in zip(drives, results, strict=True))
    runs = {d: [game.flights for game in games] for d, games in zip(drives, results, strict=True)}
    verdict, best = advice.rank({"Here": runs})
    sentences = [advice.what_you_see(runs), advice.when_to_choose(drives), *verdict]
    weapon = replace(spec, drive=best["Here"])

    def replay(remedies: Sequence[Remedy], part: slice) -> list[Runs]:
        weapons = [replace(weapon, **remedy.fields) for remedy in remedies]
        return [[game.flights for game in games] for games in play_all(weapons, part)]

    if changes is not None:
        sentences += best_change(
            weapon, runs[weapon.drive], replay, weapon.drive, changes == "flags"
        )
    seconds = round(max(game.seconds for games in results for game in games), 6)
    return GameComparison(seeds, seconds, rows, tuple(sentences))


def _one_game(job: tuple[Play, Counts, MissileSpec, int, bool]) -> _Game:
    play, counts, spec, seed, is_drawn = job
    steps, referee, began = play(spec, seed), None, 0.0
    levels: list[_Game] = []
    walls: list[tuple[list[Point], float]] = []
    for world in steps if isinstance(steps, Iterable) else [None]:
        if not isinstance(world, World):
            raise TypeError("play must yield the game's World before each step.")
        if referee is None or world is not referee.world:  # a game may restart in a new World
            levels += [_finish(referee, began, walls)] if referee else []
            draws = is_drawn and not levels
            referee, began = Referee(world, counts(world, spec), _MOST_PATHS * draws), world.time
            walls = [
                _outline(shape) for shape in world._core.space.shapes if draws and is_wall(shape)
            ]
        referee.watch()
    if referee is None:
        raise ValueError("play yielded nothing: yield the game's World before each step.")
    levels.append(_finish(referee, began, walls))
    flights = [flight for level in levels for flight in level.flights]
    return _Game(flights, sum(level.seconds for level in levels), levels[0].picture)


def _finish(referee: Referee, began: float, walls: list[tuple[list[Point], float]]) -> _Game:
    """A miss takes longer than a hit, so the missiles that had too little time are left out. So
    is one that split before it hit: its children count in its place."""
    referee.finish()
    world, seconds = referee.world, referee.world.time - began
    flights = [
        flight
        for missile, flight in referee.flights.items()
        if (missile.spec.split is None or flight.miss in (None, "shot down"))
        and world.time - referee.fired_at[missile] >= min(missile.spec.lifetime, seconds / 2)
    ]
    drawn = [each for each in referee.flights.values() if each.path and each.miss != "still flying"]
    y_up = world._core.space.gravity.y < 0
    return _Game(flights, seconds, Picture(walls, drawn, world.wrap and (*world.wrap,), y_up))


def _outline(shape: Any) -> tuple[list[Point], float]:
    outline = outline_of(shape)
    return [(*shape.body.local_to_world(corner),) for corner in outline.corners], outline.radius


def _play_scene(scene: SceneSpec, seconds: float, spec: MissileSpec, seed: int) -> Iterator[World]:
    first, *others = scene.launchers
    switches = [
        replace(each, weapon=each.weapon and _with_drive(each.weapon, spec.drive))
        for each in scene.switches
    ]
    launchers = replace(first, missile=spec), *([] if scene.overlay else others)
    running = Scene(replace(scene, launchers=launchers, switches=tuple(switches)), seed=seed)
    for _ in range(round(seconds / running.world.timestep)):
        yield running.world
        running.step()


def _by_launcher(scene: SceneSpec, world: World, spec: MissileSpec) -> Callable[[Missile], bool]:
    first = scene.launchers[0]
    mounts = [
        group.headcount for group in scene.targets if first.mount and group.name == first.mount
    ]
    count = len(first.positions) * (mounts[0] if mounts else 1)
    # A scene with `replay` makes its launchers anew, so they are looked up for each missile.
    return lambda missile: missile.launcher in itertools.islice(world.launchers, count)


def _by_spec(world: World, spec: MissileSpec) -> Callable[[Missile], bool]:
    """`_with_drive` gave it a rule of its own, which `replace` keeps when a game upgrades it."""
    family = [spec]
    for each in family:
        family += [part.missile for part in (each.then, each.split) if part is not None]
    rules = {id(each.steering) for each in family}
    return lambda missile: id(missile.spec.steering) in rules


def _with_drive(spec: MissileSpec, drive: str) -> MissileSpec:
    """Its phases and its children too."""
    rule = replace(spec.steering) if isinstance(spec.steering, Rule) else spec.steering
    then = spec.then and replace(spec.then, missile=_with_drive(spec.then.missile, drive))
    split = spec.split and replace(spec.split, missile=_with_drive(spec.split.missile, drive))
    return replace(spec, drive=drive, then=then, split=split, steering=rule)


def _row(drive: str, results: list[_Game]) -> GameRow:
    runs = [game.flights for game in results]
    games = [(sum(each.miss is None for each in flights), len(flights)) for flights in runs]
    count = sum(fired for _, fired in games)
    if not count:
        raise ValueError(
            f"No missile of the weapon counted under {drive}. A game must fire the spec that it is "
            "given, and a scene's first launchers must be automatic. Late shots are left out."
        )
    return GameRow(
        drive,
        count,
        evidence.overall(runs, "hits") or 0.0,
        *_interval(games),
        time_to_hit=evidence.overall(runs, "time"),
        misses=dict(evidence.misses(runs).most_common()),
        example=results[0].picture,
        first_pass_rate=evidence.overall(runs, "first passes") or 0.0,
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
