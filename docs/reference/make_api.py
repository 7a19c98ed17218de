"""Writes api.md and specs.md from the code. Run: python docs/reference/make_api.py"""

import dataclasses
import inspect
import re
from pathlib import Path

import physics_homing as ph
from physics_homing._fields import REQUIRED, Nested, Spec, params, tag_of
from physics_homing.events import field_names
from physics_homing.scenes import SceneSpec, _schema
from physics_homing.specs.missile import BASIC_FIELDS

API_INTRO = """# API reference

This page lists the classes, methods and events of `physics_homing`. The fields of `MissileSpec`,
`TargetSpec` and the other specs are in [Spec fields and file keys](specs.md). The
[glossary](../glossary.md) defines words such as lock, life and spent.

Units are pixels, seconds and radians. An angle of 0 points along +x, and angles grow towards +y.
You can give a point or a vector as any pair of numbers, and you get back a `pymunk.Vec2d`. A bad
value raises `ValueError`, and a bad type raises `TypeError`. The error names the argument, and the
call changes nothing.

`ph.COMPILED` is True if you have the [compiled build](../shipping.md#the-two-builds).

The other modules have their own pages: [`ph.view`](../drawing.md), [`ph.scenes`](../files.md),
[`ph.testing`](../testing.md), and `ph.tuning`, for [comparing](../compare.md) and
[tuning](../tuning.md) weapons."""
API_SECTIONS = {
    "The world and its handles": "World Missile Target Launcher Marker Snapshot SavedWorld",
    "Events": (
        "Event Hit Explosion Destroyed Respawned Expired Locked LockLost Bounced Caught "
        "Fired Damaged Pushed"
    ),
    "Questions for the game": "Contact Damage",
    "Your own steering rule": "Pursuit per_missile RuleError",
}

SPECS_INTRO = """# Spec fields and file keys

A spec describes a kind of missile, launcher or target. You can write one in Python, or in a
[weapon or scene file](../files.md). This page gives each field once, with its file key beside it.
The [API reference](api.md) has the methods and events, and the [glossary](../glossary.md) defines
the words.

A file differs from Python in these ways:

- Angles are radians in Python, and degrees in a file. The key of an angle ends in `_deg`, and the
  "File key" column gives its range and default in degrees.
- A file has no `None`. Leave the key out instead.
- A spec inside another spec is a table. `blast=Blast(radius=50)` becomes `blast = { radius = 50 }`.
- A pair or a tuple is a list, such as `[640, 360]`. `True` and `False` are `true` and `false`.
- A file cannot hold a function, or a live object such as a `Marker`."""
SPEC_SECTIONS = {
    "Missiles": "MissileSpec Seeker Launch Thrust Weave Blast Solid Split Then",
    "Steering rules": "CrossProduct FixedTurn EasedTurn Seek Face",
    "Launchers": "LauncherSpec",
    "Targets": "TargetSpec Respawn FlareSpec",
    "Target motion": "Drift Bounce Circling Waypoints Follow Flee",
    "Scenes": (
        "SceneSpec SceneWall SceneTarget SceneLauncher SceneStyle SceneBody SceneWind SceneBlast "
        "SceneSwitch SceneGoal"
    ),
}
SECTION_INTROS = {
    "Steering rules": "In the formulas, `e` is the angle from the heading to the aim point.",
    "Scenes": "These specs describe a scene of the playground. They are in `ph.scenes`.",
}

WEAPONS_INTRO = """## Ready weapons

`ph.weapons` holds these `MissileSpec`s. Pass one to `world.fire`, or make a variant with
`dataclasses.replace`. `load_weapon` and the `--weapon` flag also take their names, such as
`grenade`."""
WEAPONS = {
    "BULLET": "Flies straight, and vanishes if it hits nothing.",
    "DODGEABLE": "A shot for enemies. It turns slowly, and flies on once the player sidesteps it.",
    "PATHFINDER": "Finds its way round walls, and slows down to get through narrow doors.",
    "GRENADE": "Falls under the world's gravity and bounces. It bursts on a target, or on a timer.",
}


def short(value):
    if isinstance(value, Spec):
        return f"{type(value).__name__}({', '.join(changed_fields(value))})"
    return f"{value:.4g}" if isinstance(value, float) else repr(value).replace("'", '"')


def changed_fields(spec):
    return [
        f"{field.name}={short(value)}"
        for field in params(type(spec))
        if (value := getattr(spec, field.name)) != field.default
    ]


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


def api_entry(name):
    thing = getattr(ph, name)
    blocks = [f"### {name}", prose(thing)]
    if inspect.isfunction(thing):
        return [*blocks, call(name, thing)]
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


def link(cls):
    return f"[{cls.__name__}](#{cls.__name__.lower()})"


def file_tables(cls, path=""):
    """Each spec that can lie inside this one, with the words that name its table in a file."""
    for field in params(cls):
        kind, name = field.kind, path + field.name
        if isinstance(kind, _schema.Many):
            yield kind.member, f"a `[[{name}]]` table"
            yield from file_tables(kind.member, f"{name}.")
        elif isinstance(kind, Nested) and kind.classes != (ph.MissileSpec,):
            for member in kind.classes:
                tag = f' with `{kind.tag} = "{tag_of(member)}"`' if kind.tag else ""
                yield member, f"the `[{name}]` table{tag}"
                yield from file_tables(member, f"{name}.")


def place_in_files(cls):
    for file, root in (("weapon", ph.MissileSpec), ("scene", SceneSpec)):
        if cls is root:
            return f"In a {file} file, these keys are at the top level."
        if places := [words for member, words in file_tables(root) if issubclass(member, cls)]:
            return f"In a {file} file, `{cls.__name__}` is {' or '.join(places)}."
    raise LookupError(f"No file can hold a {cls.__name__}.")


def file_key(field):
    key = f"`{_schema.key_of(field)}`"
    if not _schema.is_angle(field.kind):
        return key
    default = f", default {_schema.degrees(field.default):.6g}" if field.default else ""
    return f"{key} ({_schema.shown(field.kind).describe()}{default})"


def allowed(kind):
    if isinstance(kind, _schema.Many):
        return f"a list of up to {kind.most:,} {link(kind.member)}"
    if isinstance(kind, Nested):
        return " or ".join([*map(link, kind.classes), *["a function"] * kind.or_function])
    return kind.describe()


def field_row(field):
    default = "required" if field.default is REQUIRED else f"`{short(field.default)}`"
    return [f"`{field.name}`", file_key(field), default, allowed(field.kind), field.doc]


def spec_entry(name):
    cls = getattr(ph, name, None) or getattr(ph.scenes, name)
    blocks, inherited = [f"### {name}", prose(cls), place_in_files(cls)], ()
    if cls.__base__ in (ph.TargetSpec, ph.LauncherSpec):
        inherited = params(cls.__base__)
        blocks.append(f"`{name}` has every field of {link(cls.__base__)}, and these too.")
    rows = [field_row(field) for field in params(cls) if field not in inherited]
    heads = ["Field", "File key", "Default", "Allowed", "Meaning"]
    if cls is ph.MissileSpec:
        basic, rows = rows[: len(BASIC_FIELDS)], rows[len(BASIC_FIELDS) :]
        blocks += [
            "Most weapons need only these fields:",
            *table(heads, basic),
            "The other fields:",
        ]
    return blocks + table(heads, rows)


def weapons():
    rows = [
        [f"`{name}`", about, f"`{short(getattr(ph.weapons, name))}`"]
        for name, about in WEAPONS.items()
    ]
    return [WEAPONS_INTRO, *table(["Name", "What it does", "Its spec"], rows)]


def sections(names_by_title, entry):
    for title, names in names_by_title.items():
        yield f"## {title}"
        if title in SECTION_INTROS:
            yield SECTION_INTROS[title]
        for name in names.split():
            yield from entry(name)


def pages():
    """The text of each page, by the name of its file."""
    blocks = {
        "api.md": [API_INTRO, *sections(API_SECTIONS, api_entry)],
        "specs.md": [SPECS_INTRO, *weapons(), *sections(SPEC_SECTIONS, spec_entry)],
    }
    return {name: "\n\n".join(page) + "\n" for name, page in blocks.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
