"""`physics-homing compare --scene`: a whole scene under each drive."""

import argparse
from dataclasses import replace
from typing import Any

from .. import tuning
from .._fields import params
from ..lab.remedies import AIDS
from ..lab.trial import Trial
from ..scenes import load_scene
from ..specs.missile import DRIVES
from . import _trial_flags as flags
from ._progress import progress

SECONDS, GAMES = 30, 8


def add_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("in a whole scene")
    group.add_argument(
        "--scene",
        metavar="NAME_OR_FILE",
        help="Play this under each drive, and measure the weapon of its first launchers.",
    )
    group.add_argument("--seconds", type=float, metavar="S", help=f"Of a game. Default: {SECONDS}")
    group.add_argument(
        "--games", type=int, metavar="N", help=f"For each drive, from --seed on. Default: {GAMES}"
    )


def measure(args: argparse.Namespace) -> tuple[str, tuning.GameComparison]:
    """The scene's title, and the result."""
    unused = flags.given(args, "against", *(f.name for f in params(Trial) if f.name != "seed"))
    for name in [*unused, *(["watch"] * args.watch)]:
        flag = {"cone": "cone-deg"}.get(name, name.replace("_", "-"))
        raise ValueError(
            f"--{flag} cannot go with --scene, which has its own targets and launches."
        )
    for name in ("rule", "aids"):
        if len(getattr(args, name) or ()) > 1:
            raise ValueError(f"--scene compares the drives, so give --{name} one name.")
    games = GAMES if args.games is None else args.games
    if not 1 <= games <= 10_000:
        raise ValueError(f"--games must be from 1 to 10,000, not {games}.")
    scene = load_scene(args.scene)
    if scene.launchers:
        own = scene.launchers[0].missile
        weapon = flags.weapon_from(args, own)
        aids: dict[str, Any] = AIDS[args.aids[0]] if args.aids else {}
        weapon = replace(weapon, steering=flags.rules_from(args, weapon, args.rule)[0], **aids)
        scene = scene if weapon == own and args.weapon is None else scene.with_weapon(weapon)
    with progress("Playing") as bar:
        return scene.title, tuning.compare_scene(
            scene,
            seconds=SECONDS if args.seconds is None else args.seconds,
            seeds=range(args.seed or 0, (args.seed or 0) + games),
            drives=args.drive or DRIVES,
            progress=bar,
            try_changes=args.try_changes,
        )
