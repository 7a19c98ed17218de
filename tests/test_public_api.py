"""The public names are kept for good. Print them with: python tests/test_public_api.py"""

import argparse
import dataclasses
import importlib
import inspect
import re
from pathlib import Path

from physics_homing import cli

PINNED = Path(__file__).parent / "data" / "public-api.txt"
MODULES = ["", ".testing", ".scenes", ".tuning", ".view"]


def default(value):
    if isinstance(value, type):
        return value.__name__
    if dataclasses.is_dataclass(value) and value == type(value)():
        return f"{type(value).__name__}()"
    return re.sub(r" at 0x\w+", "", repr(value))


def signature(function):
    parts = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        text = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        optional = parameter.default is not parameter.empty
        parts.append(f"{text}={default(parameter.default)}" if optional else text)
    return f"({', '.join(parts)})"


def describe(name, thing):
    made_by_the_world = name.endswith((".Missile", ".Target", ".Launcher", ".Snapshot"))
    if (
        made_by_the_world
        or not callable(thing)
        or (isinstance(thing, type) and issubclass(thing, Exception))
    ):
        yield name
    else:
        yield name + signature(thing)
    if isinstance(thing, type) and not issubclass(thing, Exception):
        fields = (
            {f.name for f in dataclasses.fields(thing)}
            if dataclasses.is_dataclass(thing)
            else set()
        )
        theirs = dir(thing.__base__) if thing.__base__.__module__.startswith("pygame") else ()
        for key in sorted({*dir(thing), *fields} - {*theirs} | {*theirs} & {*vars(thing)}):
            member = inspect.getattr_static(thing, key, None)
            if key.startswith("_") or (key in fields and not made_by_the_world):
                continue
            if inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                yield f"{name}.{key}{signature(getattr(thing, key))}"
            else:
                yield f"{name}.{key}" + (" (settable)" if getattr(member, "fset", None) else "")


def public_names():
    for suffix in MODULES:
        module = importlib.import_module("physics_homing" + suffix)
        for name in module.__all__:
            yield from describe(f"ph{suffix}.{name}", getattr(module, name))
    commands = argparse.ArgumentParser().add_subparsers()
    for command in cli._COMMANDS:
        command.register(commands)
    for name, parser in commands.choices.items():
        for action in parser._actions:
            yield f"physics-homing {name} {' '.join(action.option_strings) or action.dest.upper()}"


def test_the_public_names_and_signatures_are_the_pinned_ones():
    assert sorted(public_names()) == PINNED.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    print("\n".join(sorted(public_names())))
