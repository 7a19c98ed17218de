"""Writes api.md from the docstrings and fields. Run: python docs/reference/make_api.py"""

import dataclasses
import inspect
import re
from pathlib import Path

import physics_homing as ph
from physics_homing._fields import REQUIRED, Spec, params
from physics_homing.events import field_names
from physics_homing.specs.missile import BASIC_FIELDS

INTRO = """# API reference

Everything in `physics_homing`. Units are pixels, seconds and radians; angle 0 is +x and grows
towards +y. Any pair of numbers goes in, and a `pymunk.Vec2d` comes out. A bad value raises
`ValueError` and a bad type `TypeError`, naming the field, before anything has changed. The
[glossary](../glossary.md) defines words such as lock, life and spent.

`COMPILED` is True if the core was [compiled](../shipping.md#the-two-builds) when it was installed.

The other modules have their own pages: [view](../drawing.md), [scenes](../files.md),
[testing](../testing.md), and tuning under [compare](../compare.md) and [tune](../tuning.md).
"""
SECTIONS = {
    "The world and its handles": "World Missile Target Launcher Marker Snapshot SavedWorld",
    "Events": (
        "Event Hit Explosion Destroyed Respawned Expired Locked LockLost Bounced Caught "
        "Fired Damaged Pushed"
    ),
    "Questions for the game": "Contact Damage",
    "Missile specs": "MissileSpec Blast Solid Split Then Launch Weave Seeker Thrust LauncherSpec",
    "Target specs": "TargetSpec Respawn FlareSpec Drift Bounce Circling Waypoints Follow Flee",
    "Steering": "CrossProduct FixedTurn EasedTurn Seek Face Pursuit per_missile RuleError",
}


def short(value):
    if isinstance(value, Spec):
        name = type(value).__name__
        return f"{name}()" if value == type(value)() else repr(value)
    return f"{value:.4g}" if isinstance(value, float) else repr(value).replace("'", '"')


def call(name, function):
    """The signature without annotations."""
    parts = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parts:
            parts.append("*")
        default = "" if parameter.default is parameter.empty else f"={short(parameter.default)}"
        parts += [] if parameter.name == "self" else [parameter.name + default]
    return f"`{name}({', '.join(parts)})`"


def prose(thing):
    return re.sub(r"(?<!\n)\n(?!\n)", " ", (inspect.getdoc(thing) or "").split(">>>")[0]).strip()


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return ["\n".join(f"| {' | '.join(line)} |" for line in lines)] if rows else []


def entry(name):
    thing = getattr(ph, name)
    blocks = [f"### {name}", prose(thing)]
    if inspect.isfunction(thing):
        return [*blocks, call(name, thing)]
    if issubclass(thing, Spec):
        rows = [
            [
                f"`{field}`",
                "" if default is REQUIRED else f"`{short(default)}`",
                kind.describe(),
                doc,
            ]
            for field, kind, default, doc in params(thing)
        ]
        heads, basic = ["Field", "Default", "Allowed", "Meaning"], len(BASIC_FIELDS)
        if thing is ph.MissileSpec:
            blocks += [*table(heads, rows[:basic]), "The other fields:"]
            del rows[:basic]
        return blocks + table(heads, rows)
    if dataclasses.is_dataclass(thing):
        return [*blocks, "Fields: " + ", ".join(f"`{each}`" for each in field_names(thing))]
    if thing in (ph.World, ph.Marker, ph.Pursuit):
        blocks.insert(1, call(name, thing))
    rows = [
        [f"`{key}`" if isinstance(member, property) else call(key, member), prose(member)]
        for key, member in vars(thing).items()
        if not key.startswith("_") and (isinstance(member, property) or callable(member))
    ]
    return blocks + table(["Member", "Meaning"], [row for row in rows if row[1]])


def page():
    blocks = [INTRO.strip()]
    for title, names in SECTIONS.items():
        blocks += [f"## {title}", *(block for name in names.split() for block in entry(name))]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), encoding="utf-8")
