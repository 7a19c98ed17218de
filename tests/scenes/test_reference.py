"""docs/files.md lists every key. Run this file as a program to write its tables afresh."""

import re
from pathlib import Path

import tomli_w

from physics_homing import MissileSpec
from physics_homing._fields import REQUIRED, Nested, params
from physics_homing.scenes import Scene, SceneSpec, _schema, load_scene, load_weapon

PAGE = Path(__file__).parents[2] / "docs" / "files.md"
GENERATED = re.compile(r"(<!-- keys of (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
ROOTS = {"MissileSpec": MissileSpec, "SceneSpec": SceneSpec}


def values(field):
    kind = field.kind
    if isinstance(kind, _schema.Many):
        return f"up to {kind.most:,} tables"
    if isinstance(kind, Nested):
        return "a weapon's keys" if kind.classes == (MissileSpec,) else "a table"
    return _schema.shown(kind).describe().replace(", or a Marker, Target or Body", "")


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
        yield "| Key | Values | Default | Meaning |\n|---|---|---|---|"
    for field in fields:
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


def current(text):
    return GENERATED.sub(lambda m: m[1] + "\n" + "\n".join(tables(ROOTS[m[2]])) + "\n" + m[3], text)


def test_the_tables_are_current():
    text = PAGE.read_text("utf-8")
    assert {found[2] for found in GENERATED.finditer(text)} == set(ROOTS)
    assert text == current(text), "run: python tests/scenes/test_reference.py"


def test_the_examples_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = PAGE.read_text("utf-8")
    for content, name in re.findall(r"```toml\n(# (\S+).*?)```", text, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    scene = Scene(load_scene("mine.toml").with_weapon(load_weapon("dart.toml")), seed=1)
    scene.run(5)
    assert scene.score > 0
    (program,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(program, {})
    assert load_weapon("fast-dart.toml").speed == 600


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text("utf-8")), "utf-8")
