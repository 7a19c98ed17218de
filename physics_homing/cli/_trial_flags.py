"""The flags that `compare` and `tune` share: the weapon, the launches and the output."""

import argparse
import math
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from .._fields import Number, Whole, params, tag_of
from ..lab.plots import check_plot
from ..lab.trial import Trial
from ..specs.missile import MissileSpec
from ..steering.rules import RULES as BUILT_IN
from ..steering.rules import CrossProduct, EasedTurn, Seek

RULES: dict[str, type] = {tag_of(rule): rule for rule in BUILT_IN}
_GAINS = {"turn_rate": "--turn-rate-deg", "rate": "--rate", "force": "--force"}


def add_field(group: Any, cls: Any, name: str, default: Any = None, help: str = "") -> None:
    """A flag for a spec's field, with the field's own range and meaning. Angles are in degrees."""
    field = next(field for field in params(cls) if field.name == name)
    kind, flag = field.kind, "--" + name.replace("_", "-")
    assert isinstance(kind, Number | Whole)
    default = field.default if default is None else default
    convert: Callable[[Any], Any] = int if isinstance(kind, Whole) else float
    stored = convert
    if isinstance(kind, Number) and kind.angular:
        kind, flag, stored = kind.in_degrees(), flag + "-deg", math.radians
        default = math.degrees(default)

    def parse(text: str) -> Any:
        try:
            return stored(kind.check(flag, convert(text)))
        except ValueError:
            raise argparse.ArgumentTypeError(f"wanted {kind.describe()}, not {text!r}") from None

    unit = getattr(kind, "unit", "")
    help = f"{help or field.doc} Default: {default:.4g} {unit}".strip()
    group.add_argument(flag, dest=name, type=parse, metavar="N", help=help)


def add_weapon_flags(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("the weapon")
    group.add_argument("--weapon", metavar="FILE", help="A weapon file; other flags override it.")
    add_field(group, MissileSpec, "speed")
    add_field(group, CrossProduct, "turn_rate", help="For cross_product and fixed_turn.")
    add_field(group, EasedTurn, "rate", help="For eased_turn: how fast the error decays.")
    add_field(group, Seek, "force", help="For seek: the steering acceleration.")
    add_field(group, MissileSpec, "lifetime")
    return group


def add_trial_flags(parser: argparse.ArgumentParser, launches: int) -> None:
    group = parser.add_argument_group("the launches")
    for field in params(Trial):
        add_field(group, Trial, field.name, launches if field.name == "launches" else None)


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def trial_from(args: argparse.Namespace, launches: int) -> Trial:
    return Trial(**{"launches": launches} | given(args, *(field.name for field in params(Trial))))


def weapon_from(args: argparse.Namespace, default: MissileSpec) -> MissileSpec:
    from ..scenes import load_weapon

    spec = default if args.weapon is None else load_weapon(args.weapon)
    return replace(spec, **given(args, "speed", "lifetime"))


def rules_from(args: argparse.Namespace, spec: MissileSpec, names: list[str] | None) -> list[Any]:
    """The named rules, or the weapon's. Each keeps what numbers it shares with the weapon's."""
    numbers = vars(spec.steering) | given(args, *_GAINS)
    classes = [RULES[name] for name in dict.fromkeys(names)] if names else [type(spec.steering)]
    rules = [
        cls(**{field.name: numbers.get(field.name, field.default) for field in params(cls)})
        for cls in classes
    ]
    for name in given(args, *_GAINS):
        if not any(hasattr(rule, name) for rule in rules):
            owners = " or ".join(key for key, cls in RULES.items() if hasattr(cls, name))
            raise ValueError(f"{_GAINS[name]} belongs to another rule: add --rule {owners}.")
    return rules


def check_outputs(**paths: str | None) -> None:
    """Refuse now, by flag, any file that could not be written after the flights."""
    for flag, name in paths.items():
        if name is None:
            continue
        if flag == "plot":
            try:
                check_plot(name)
            except ImportError as error:
                raise ValueError(str(error)) from None
        path = Path(name)
        if path.is_dir():
            raise ValueError(f"--{flag} needs a file's name, and {name!r} is a folder.")
        if not path.parent.is_dir():
            raise ValueError(f"--{flag}: the folder {path.parent} does not exist.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ValueError(f"--{flag}: {name} cannot be written. Choose another place.")
