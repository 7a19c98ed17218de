"""What setup.py compiles, and how it shares out the work."""

import runpy
import tomllib
from pathlib import Path

import pytest

import physics_homing as ph

ROOT = Path(__file__).parents[1]


@pytest.fixture
def setup(monkeypatch):
    monkeypatch.chdir(ROOT)
    return runpy.run_path("setup.py")["main"].__globals__


@pytest.mark.parametrize("name", ["COMPILED", "PLAIN"])
def test_a_pattern_that_matches_nothing_is_an_error(setup, name):
    setup[name].append("sim/moved/*.py")
    with pytest.raises(SystemExit, match=r"'sim/moved/\*\.py' matches no file"):
        setup["main"]()


def test_the_listed_modules_are_compiled_in_that_build_alone(setup):
    for path in map(Path, setup["modules_to_compile"]()):
        module = __import__(".".join(path.with_suffix("").parts), fromlist=["*"])
        assert module.__file__.endswith(".py") != ph.COMPILED, path


def test_each_source_is_in_one_bundle_and_the_bundles_are_even(setup, tmp_path):
    setup["BUILD"], sources = tmp_path, []
    (tmp_path / "c").mkdir()
    for size in (1, 2, 3, 4, 5, 9):
        sources.append(tmp_path / "c" / f"{size}.c")
        sources[-1].write_text("x" * size)
    bundles = [Path(each).read_text().split()[1::2] for each in setup["bundled"](sources, 2)]
    assert bundles == [['"9.c"', '"3.c"'], ['"5.c"', '"4.c"', '"2.c"', '"1.c"']]
    assert len(setup["bundled"](sources, 64)) == 6


def test_any_later_librt_may_run_the_build():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert [each for each in project["dependencies"] if "librt" in each] == ["librt>=0.17"]


def test_a_miscompiled_constant_stops_the_build(setup, tmp_path):
    source = tmp_path / "module.c"
    source.write_text("if (unlikely(r1.f0 == -113.0 && PyErr_Occurred())) {")
    setup["check_generated_code"]([source])
    source.write_text("if (likely(r1.f0 != -113.0 && PyErr_Occurred())) goto L4;")
    with pytest.raises(SystemExit, match=r"module\.c: drop that Final"):
        setup["check_generated_code"]([source])
