"""The manual's code runs, its links lead somewhere, and the examples do what they say."""

import doctest
import importlib
import itertools
import re
import runpy
from pathlib import Path

import pygame
import pytest

import physics_homing as ph

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = ROOT / "docs" / "reference"
RUN_ELSEWHERE = {
    "horde.py",
    "shooter.py",
    "platformer.py",
    "pyglet_drawing.py",
    "tower_defence.py",
    "asteroids.py",
    "own_sprites.py",
    "test_collision_callbacks.py",
}
PRINTS = {
    "first_missile.py": r"(1\.70 s: boom .*\n){2}2\.70 s: back as <Target 0 .*\n",
    "own_rule.py": r"slows for corners: hit after .*\nsnap: hit after .*\n",
    "point_defence.py": r"shot down: [23]\d, got through: \d\n",
    "rollback.py": r"left: \d\d rollbacks, digest (\w{16})\nright: \d\d rollbacks, digest \1\n",
}


def code_of(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


class Player:
    """Stands for pygame's Clock. It never waits, and presses a key in every 25th frame."""

    frames = 0

    def tick(self, rate):
        self.frames += 1
        assert self.frames < 1000
        if self.frames % 25 == 0:
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
        return 1000 // rate


def test_the_readmes_first_program_is_a_game_in_which_both_sides_hit(monkeypatch):
    monkeypatch.setattr(pygame.time, "Clock", Player)
    program, names = code_of(ROOT / "README.md")[0], {}
    exec(program, names)
    assert (len(names["aliens"]), program.count("# homing")) == (0, 8)
    assert 0 < names["player"].health < 3


@pytest.mark.parametrize("page", [page for page in PAGES if code_of(page)], ids=lambda p: p.name)
def test_the_code_on_a_page_runs(page, tmp_path, monkeypatch):
    """A page's blocks carry their own asserts; an exception from any of them fails this."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pygame.time, "Clock", Player)
    text = page.read_text(encoding="utf-8")
    for content, name in re.findall(r"^```toml\n(# (\S+\.toml)\n.*?)^```", text, re.M | re.S):
        Path(name).write_text(content, encoding="utf-8")
    names = {"__name__": "__main__"}
    for block in code_of(page):
        exec(compile(block, page.name, "exec"), names)
    for test in (value for name, value in names.items() if name.startswith("test_")):
        marks = [mark.args for mark in test.pytestmark]
        for values in itertools.product(*(values for _, values in marks)):
            test(**{name: value for (name, _), value in zip(marks, values, strict=True)})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_files_that_a_contributor_is_sent_to_exist(name):
    for file in re.findall(r"`(?:\.\./)?([\w/]+\.py)`", (ROOT / name).read_text(encoding="utf-8")):
        assert (ROOT / file).exists() or any((ROOT / "physics_homing").rglob(file)), file


def test_the_way_in_is_short():
    pages = ROOT / "README.md", ROOT / "docs" / "tutorial.md"
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in pages) <= 2900


def test_the_reference_is_current_and_whole():
    maker = runpy.run_path(str(REFERENCE / "make_api.py"))
    for name, text in maker["pages"]().items():
        assert (REFERENCE / name).read_text(encoding="utf-8") == text
    listed = " ".join([*maker["API_SECTIONS"].values(), *maker["SPEC_SECTIONS"].values()]).split()
    scene_specs = [name for name in ph.scenes.__all__ if re.fullmatch(r"Scene\w+", name)]
    assert sorted(["COMPILED", "weapons", *listed]) == sorted([*ph.__all__, *scene_specs])
    assert sorted(maker["WEAPONS"]) == sorted(ph.weapons.__all__)


@pytest.mark.parametrize("name", ["sim.world", "steering.pursuit", "testing"])
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(f"physics_homing.{name}"))
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize(
    "name", sorted({path.name for path in (ROOT / "examples").glob("*.py")} - RUN_ELSEWHERE)
)
def test_an_example_prints_its_events(name, capsys):
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert re.fullmatch(PRINTS[name], capsys.readouterr().out)
