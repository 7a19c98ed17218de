"""Writes file-keys.md from the field definitions. Run: python docs/reference/make_file_keys.py"""

import re
from pathlib import Path

import tomli_w

from physics_homing import MissileSpec
from physics_homing._fields import REQUIRED, Nested, params
from physics_homing.scenes import SceneSpec, _schema
from physics_homing.specs.missile import BASIC_FIELDS

INTRO = """# Keys of scene and weapon files

[Files](../files.md) describes the format, and the [glossary](../glossary.md) the words.
"""
HEADS = "| Key | Values | Default | Meaning |\n|---|---|---|---|"


def values(field):
    kind = field.kind
    if isinstance(kind, _schema.Many):
        return f"up to {kind.most:,} tables"
    if isinstance(kind, Nested):
        return "a weapon's keys" if kind.classes == (MissileSpec,) else "a table"
    return _schema.shown(kind).describe().partition(", or a Marker")[0]  # a file holds no objects


def default(field):
    if field.default is REQUIRED:
        return "required"
    if field.default is None or field.default == ():
        return "none"
    value = _schema._stored(field.kind, field.name, field.default)
    if isinstance(value, dict):
        return f'`"{value[field.kind.tag]}"`' if field.kind.tag else "its defaults"
    if isinstance(value, float):
        return f"`{value:.6g}`"
    return "`" + re.sub(r"\s+|\.0\b|,\s*(?=])", "", tomli_w.dumps({"x": value})[4:]) + "`"


def tables(cls, heading="", path=""):
    fields = params(cls)
    if heading:
        yield f"### {heading}\n\n{cls.__doc__.splitlines()[0]}\n"
    if fields:
        yield HEADS
    for field in fields:
        if cls is MissileSpec and field is fields[len(BASIC_FIELDS)]:
            yield f"\nThe other keys:\n\n{HEADS}"
        doc = field.doc.split(" A function")[0].replace("None:", "Left out:")
        yield f"| `{_schema.key_of(field)}` | {values(field)} | {default(field)} | {doc} |"
    if fields:
        yield ""
    for field in fields:
        kind, name = field.kind, path + field.name
        if isinstance(kind, _schema.Many):
            yield from tables(kind.member, f"`[[{name}]]`", f"{name}.")
        elif (
            isinstance(kind, Nested)
            and kind.classes != (MissileSpec,)
            and name not in ("switches.steering", "switches.style")
        ):
            for member in kind.classes:
                tag = f', `{kind.tag} = "{_schema.tag_of(member)}"`' if kind.tag else ""
                yield from tables(member, f"`[{name}]`{tag}", f"{name}.")


def page():
    weapon, scene = ("\n".join(tables(cls)) for cls in (MissileSpec, SceneSpec))
    return f"{INTRO}\n## Keys of a weapon\n\n{weapon}\n## Keys of a scene\n\n{scene}"


if __name__ == "__main__":
    Path(__file__).with_name("file-keys.md").write_text(page(), encoding="utf-8")
