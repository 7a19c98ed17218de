"""`physics-homing tune`: map a weapon's reach, search for a number, or sweep two."""

import argparse
import contextlib
import math
import os
import signal
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _checks as checks
from .. import tuning
from ..lab.parameters import parameters
from ..lab.trial import SITUATIONS
from ..specs.missile import DRIVES, MissileSpec
from . import _trial_flags as flags
from ._progress import progress

_LAUNCHES = 200
_SEARCHES = {"turn-rate": tuning.lowest_turn_rate, "speed": tuning.highest_speed}
_NO_ANSWER = 1
# A flag that would do nothing is refused, with what it needs.
_NEEDS = {
    "find": ("hit_rate",),
    "against": ("hit_rate", "sweep"),
    "workers": ("sweep",),
    "overwrite": ("write",),
}


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "tune",
        help="see why a missile orbits, and find numbers that hit",
        description="Map the still targets that a weapon hits or orbits. With --hit-rate, find "
        "the turn rate or speed that hits that often. With --sweep, try a grid of two numbers.",
    )
    add = (weapon := flags.add_weapon_flags(parser)).add_argument
    add("--rule", choices=list(flags.RULES), help="Default: cross_product")
    add("--drive", choices=DRIVES, help="Default: physics")
    add("--assist", action=argparse.BooleanOptionalAction, help="Default: off, or the file's")
    flags.add_field(weapon, MissileSpec, "lead")
    add("--hit-radius", type=float, metavar="N", help="Both radii and the fuse. Default: 19 px")
    add = parser.add_argument_group("the question").add_argument
    add("--hit-rate", metavar="SHARE", help="Search for this hit rate, as 0.6 or 60%%.")
    add("--find", choices=list(_SEARCHES), help="The lowest turn rate (default) or highest speed.")
    add("--sweep", nargs=2, metavar="NAME=LOW:HIGH:COUNT", help="Or NAME=A,B,C, as speed=200,400.")
    add("--against", choices=list(SITUATIONS), metavar="NAME", help=", ".join(SITUATIONS))
    add("--workers", type=int, metavar="N", help="Processes for a sweep. Default: one a core")
    add("--cells", type=int, default=36, metavar="N", help="Cells along the map. Default: 36")
    add("--extent", type=float, metavar="N", help="The map's reach each way, in px.")
    flags.add_trial_flags(parser, _LAUNCHES)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="Print JSON in place of the text.")
    add("--plot", nargs="?", const="tune.png", metavar="FILE", help="Default: tune.png")
    add("--write", metavar="FILE", help="Write the weapon, as tuned, for a game or scene to load.")
    add("--overwrite", action="store_true", default=None, help="Let --write replace a file.")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..scenes import save_weapon
    from . import _reports as reports

    _check_flags(args)
    spec, trial = _weapon_and_trial(args)
    against = args.against or "still"
    result: tuning.Sweep | tuning.Tuned | tuning.HitMap
    if args.sweep:
        grid = dict(_axis(text, spec, trial) for text in args.sweep)
        with _pool(args.workers) as pool, progress("Sweeping") as bar:
            result = tuning.sweep(spec, grid, against, trial, executor=pool, progress=bar)
    elif args.hit_rate is not None:
        search, wanted = _SEARCHES[args.find or "turn-rate"], _share(args.hit_rate)
        with progress("Launches flown") as bar:
            result = search(spec, wanted, against, trial, progress=bar)
    else:
        with progress("Mapping"):
            result = tuning.hit_map(spec, trial, cells=args.cells, extent=args.extent)

    weapon = result.spec if isinstance(result, tuning.Tuned) else spec
    # Files come first, so that a reader who closes the pipe early does not lose them.
    if weapon and args.write:
        save_weapon(weapon, args.write, overwrite=bool(args.overwrite))
        reports.wrote(args.write)
    if weapon and args.plot:
        if isinstance(result, tuning.Tuned):
            reach = tuning.hit_map(weapon, trial, cells=args.cells, extent=args.extent)
            tuning.plot(reach, args.plot)
        else:
            tuning.plot(result, args.plot)
        reports.wrote(args.plot)
    if args.json:
        reports.print_json(result.as_dict())
    elif isinstance(result, tuning.Sweep):
        reports.show_sweep(result)
    elif isinstance(result, tuning.HitMap):
        reports.show_map(result)
    else:
        reports.show(result.verdict)
    return 0 if weapon else _NO_ANSWER


def _check_flags(args: argparse.Namespace) -> None:
    for name, needs in _NEEDS.items():
        if flags.given(args, name) and not flags.given(args, *needs):
            options = " or ".join("--" + need.replace("_", "-") for need in needs)
            raise ValueError(f"--{name} does nothing without {options}.")
    if args.sweep and flags.given(args, "hit_rate", "write"):
        raise ValueError("--sweep tries many weapons: leave out --hit-rate and --write.")
    checks.whole("--cells", args.cells, 2, 500)
    if args.extent is not None:
        checks.number("--extent", args.extent, 1e-3)
    flags.check_outputs(plot=args.plot, write=args.write)
    if args.write and os.path.lexists(args.write) and not args.overwrite:
        raise ValueError(f"{args.write} exists already: add --overwrite to replace it.")


def _weapon_and_trial(args: argparse.Namespace) -> tuple[MissileSpec, tuning.Trial]:
    spec = flags.weapon_from(args, MissileSpec(assist=False))
    (rule,) = flags.rules_from(args, spec, args.rule and [args.rule])
    spec = replace(spec, steering=rule, **flags.given(args, "drive", "assist", "lead"))
    trial = flags.trial_from(args, _LAUNCHES)
    if args.hit_radius is None:
        return spec, trial
    if args.target_radius is not None:
        raise ValueError("--hit-radius sets the target's radius: leave out --target-radius.")
    total = checks.number("--hit-radius", args.hit_radius, 0.01)
    if args.weapon is None:
        spec = replace(spec, radius=min(spec.radius, total / 2))
    own = spec.radius + spec.fuse
    if total - own < 1e-3:
        raise ValueError(f"--hit-radius must exceed the weapon's radius and fuse, {own:g} px.")
    return spec, replace(trial, target_radius=total - own)


def _share(text: str) -> float:
    with contextlib.suppress(ValueError):
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 < share <= 1:
            return share
    raise ValueError(f"--hit-rate must be above 0 and up to 1, as 0.6 or 60%, not {text!r}.")


def _axis(text: str, spec: MissileSpec, trial: tuning.Trial) -> tuple[str, list[float]]:
    known = {name + "_deg" * kind.angular: kind for name, kind in parameters(spec, trial).items()}
    name, _, values = text.partition("=")
    name = name.replace("-", "_")
    if name not in known:
        raise ValueError(
            f"--sweep cannot vary {name!r}.{checks.suggestion(name, known)} "
            f"Choose from {', '.join(known)}."
        )
    angular = known[name].angular
    kind = known[name].in_degrees() if angular else known[name]
    try:
        if ":" in values:
            low, high, count = values.split(":")
            ends = checks.number(name, float(low)), checks.number(name, float(high))
            numbers = np.linspace(*ends, checks.whole(name, int(count), 1, 10_000)).tolist()
        else:
            numbers = [float(value) for value in values.split(",")]
    except ValueError:
        raise ValueError(
            f"--sweep takes NAME=LOW:HIGH:COUNT or NAME=A,B,C, as speed=100:600:6, not {text!r}."
        ) from None
    numbers = [kind.check(name, number) for number in numbers]
    return name.removesuffix("_deg"), [math.radians(n) if angular else n for n in numbers]


def _pool(workers: int | None) -> contextlib.AbstractContextManager[Executor | None]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        workers = min(cores or 1, 61)
    if checks.whole("--workers", workers, 1, 61) == 1:  # 61 is the most that Windows allows
        return contextlib.nullcontext()
    # Forking beside the progress bar's thread could deadlock. Ctrl-C is this process's to handle.
    spawn = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(workers, spawn, signal.signal, (signal.SIGINT, signal.SIG_IGN))
