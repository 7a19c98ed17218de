"""`physics-homing compare`: the same launches under each drive, rule and aids."""

import argparse
import csv
import io
from dataclasses import replace
from typing import Any

from .. import tuning
from .._files import write_whole
from ..lab.comparison import USUAL, variants
from ..lab.race import race
from ..lab.referee import REASONS
from ..lab.remedies import AIDS
from ..lab.trial import SITUATIONS
from ..specs.missile import DRIVES, MissileSpec
from . import _compare_scene
from . import _trial_flags as flags
from ._progress import progress

_LAUNCHES = 40
_STDOUT = "-"


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "compare",
        help="fly the same launches under each drive and rule",
        description="Fly the same seeded launches under each drive, rule and aids, and measure.",
    )
    group = parser.add_argument_group("what to compare (one or more of each)")
    for name, choices, default in (
        ("--drive", DRIVES, "all"),
        ("--rule", flags.RULES, "the weapon's"),
        ("--aids", AIDS, "off on, where on is the assist and full lead"),
        ("--against", SITUATIONS, " ".join(USUAL)),
    ):
        help = f"{', '.join(choices)}. Default: {default}"
        group.add_argument(
            name, nargs="+", action="extend", choices=list(choices), metavar="NAME", help=help
        )
    _compare_scene.add_flags(parser)
    flags.add_weapon_flags(parser)
    flags.add_trial_flags(parser, _LAUNCHES)
    output = parser.add_argument_group("output")
    output.add_argument(
        "--full", action="store_true", help="Print every measure, as naming what to compare does."
    )
    output.add_argument(
        "--try-changes",
        action="store_true",
        help="Also search for the one change to the weapon that helps most. It takes longer.",
    )
    output.add_argument("--json", action="store_true", help="Print JSON in place of the tables.")
    output.add_argument(
        "--csv", nargs="?", const=_STDOUT, metavar="FILE", help="Write CSV. Default: to stdout"
    )
    output.add_argument(
        "--plot",
        nargs="?",
        const="compare.png",
        metavar="FILE",
        help="Draw the paths of each drive. Default: compare.png",
    )
    output.add_argument("--watch", action="store_true", help="Race them in a window instead.")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from . import _reports as reports

    if args.scene is None and (args.seconds is not None or args.games is not None):
        raise ValueError("--seconds and --games belong to a scene: add --scene NAME_OR_FILE.")
    if args.watch and args.scene is None:
        return _watch(args)
    if args.json and args.csv == _STDOUT:
        raise ValueError("--json and --csv cannot share stdout: give --csv a file's name.")
    flags.check_outputs(plot=args.plot, csv=None if args.csv == _STDOUT else args.csv)
    title, result = ("", _measure(args)) if args.scene is None else _compare_scene.measure(args)
    # Files come first, so that a reader who closes the pipe early does not lose them.
    if args.csv not in (None, _STDOUT):
        write_whole(args.csv, _csv(result).encode())
        reports.wrote(args.csv)
    if args.plot:
        tuning.plot(result, args.plot)
        reports.wrote(args.plot)
    if args.json:
        reports.print_json(result.as_dict())
    elif args.csv == _STDOUT:
        print(_csv(result), end="")
    elif isinstance(result, tuning.GameComparison):
        reports.show_games(title, result)
    elif args.full or args.against or args.drive or args.rule or args.aids:
        reports.show_comparison(result)
    else:
        reports.show_overview(result)
    return 0


def _choices(args: argparse.Namespace) -> tuple[MissileSpec, list[Any], Any, Any, tuning.Trial]:
    """The weapon, the rules, the drives, the aids and the trial."""
    spec, trial = flags.weapon_from(args, MissileSpec()), flags.trial_from(args, _LAUNCHES)
    rules = flags.rules_from(args, spec, args.rule)
    spec = replace(spec, steering=rules[0])  # whose turning circle "inside" means
    return spec, rules, args.drive or DRIVES, args.aids or ("off", "on"), trial


def _measure(args: argparse.Namespace) -> tuning.Comparison:
    spec, rules, drives, aids, trial = _choices(args)
    with progress("Comparing") as bar:
        return tuning.compare(
            spec,
            args.against or USUAL,
            trial,
            drives=drives,
            rules=rules,
            aids=aids,
            progress=bar,
            try_changes=args.try_changes,
        )


def _watch(args: argparse.Namespace) -> int:
    from .play import watch

    if args.json or args.csv or args.plot or args.try_changes:
        raise ValueError(
            "--watch measures nothing: leave out --json, --csv, --plot and --try-changes."
        )
    spec, rules, drives, _, trial = _choices(args)
    weapons = variants(spec, rules, args.aids or "on")
    one_rule, one_aid = (len(set(names)) == 1 for names in zip(*weapons, strict=True))
    labelled = {
        drive + f", aids {aids}" * (not one_aid) + f", {rule}" * (not one_rule): replace(
            weapon, drive=drive
        )
        for (rule, aids), weapon in weapons.items()
        for drive in drives
    }
    return watch({name: race(name, labelled, trial) for name in args.against or USUAL}, trial.seed)


def _csv(result: tuning.Comparison | tuning.GameComparison) -> str:
    """The rows of the JSON, with a column for each reason for a miss."""
    rows = result.as_dict()["rows"]
    for row in rows:
        misses = row.pop("misses")
        row |= {reason.replace(" ", "_"): misses.get(reason, 0) for reason in REASONS}
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
