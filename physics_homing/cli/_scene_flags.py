"""What `play` and `run` have in common: their flags and summary."""

from __future__ import annotations

import argparse
import contextlib
import json
import random
from typing import TYPE_CHECKING, Any

from .. import _checks as checks

if TYPE_CHECKING:
    from ..scenes import SceneSpec

_LONGEST = 86_400  # s


def add_scene_arguments(parser: argparse.ArgumentParser, seconds_help: str) -> None:
    parser.add_argument(
        "scene",
        nargs="?",
        default="heat-seeker",
        metavar="SCENE",
        help="a name from 'physics-homing list', or a scene file (default: heat-seeker)",
    )
    parser.add_argument("--seconds", type=_seconds, metavar="S", help=seconds_help)
    parser.add_argument(
        "--seed",
        type=_seed,
        default=random.randrange(1_000_000),  # short enough to type again
        metavar="N",
        help="repeat a run (default: a new one)",
    )
    parser.add_argument(
        "--weapon",
        metavar="FILE",
        help="a weapon file, or bullet, dodgeable, grenade or pathfinder",
    )
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")


def chosen_scene(args: argparse.Namespace) -> SceneSpec:
    from ..scenes import load_scene, load_weapon

    spec = load_scene(args.scene)
    return spec if args.weapon is None else spec.with_weapon(load_weapon(args.weapon))


def print_summary(summary: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(summary, allow_nan=False))
    else:
        print("\n".join(f"{key.replace('_', ' '):<11}{value}" for key, value in summary.items()))


def _seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= _LONGEST:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number from 0 to {_LONGEST}, not {text!r}")


def _seed(text: str) -> int:
    with contextlib.suppress(ValueError):
        return checks.seed(int(text))
    raise argparse.ArgumentTypeError(f"must be a whole number of up to 19 digits, not {text!r}")
