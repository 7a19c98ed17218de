"""`physics-homing run`: a scene plays itself with no window."""

import argparse
from typing import Any

from ._progress import progress
from ._scene_flags import add_scene_arguments, chosen_scene, print_summary

_SECONDS = 10.0


def register(subparsers: Any) -> None:
    about = "run a scene with no window, and print what happened"
    parser = subparsers.add_parser("run", help=about, description=about)
    add_scene_arguments(parser, f"the game time to run (default: {_SECONDS:g})")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..scenes import Scene

    scene = Scene(chosen_scene(args), seed=args.seed)
    seconds = _SECONDS if args.seconds is None else args.seconds
    with progress("Seconds run") as report:
        for done in range(int(seconds)):
            report(done, seconds)
            scene.run(1)
        scene.run(seconds % 1)
    print_summary(scene.summary(), args.json)
    return 0
