"""The shape of the package: what may import what, and who may use private names."""

import ast
import graphlib
import subprocess
import sys
import typing
from pathlib import Path

import pytest

from physics_homing.events import EVENTS
from physics_homing.sim.state.outbox import EventName

PACKAGE = Path(__file__).parents[1] / "physics_homing"
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path
    for path in sorted(PACKAGE.rglob("*.py"))
}
LAYERS = [
    "_assets", "_trig", "_vec", "_build", "_arrays", "_checks", "_files", "_units", "_fields",
    "steering", "specs", "weapons",
    "sim.geometry", "sim.state", "sim.physics", "sim.pathfinding", "sim.core",
    "sim.awareness", "sim.targets", "sim.missiles", "sim.hits", "sim.routes", "sim.targeting",
    "sim", "sim.handles", "sim.sprites", "events",
    "sim.running.callbacks", "sim.saves", "sim.readouts.queries", "sim.readouts.snapshot",
    "sim.running.stepper", "sim.world", "__init__", "testing",
    "scenes", "lab", "tuning", "view", "cli", "__main__",
    "__pyinstaller",
]  # fmt: skip
CORE = [*LAYERS[: LAYERS.index("testing")], "scenes"]
TUPLE_METHODS = {"_replace", "_fields", "_asdict"}


def layer_of(module):
    found = [layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")]
    return max(found, key=len, default="__init__")


def nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8")))


def imports(module):
    """Every dotted name that a module imports, also inside functions and for types alone."""
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ["physics_homing", *module.split(".")][: -node.level] if node.level else []
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name]))


def own_imports(module):
    for name in imports(module):
        top, *parts = name.split(".")
        if top == "physics_homing":
            prefixes = (".".join(parts[:length]) for length in range(len(parts), 0, -1))
            known = (each for p in prefixes for each in (p, f"{p}.__init__") if each in MODULES)
            yield next(known, "__init__")


@pytest.mark.parametrize("module", MODULES)
def test_imports_point_down(module):
    level = LAYERS.index(layer_of(module))
    for name in own_imports(module):
        assert LAYERS.index(layer_of(name)) <= level, name
    for top in {name.split(".")[0] for name in imports(module)}:
        assert not (top == "pymunk" and level <= LAYERS.index("steering"))
        assert not (top == "pygame" and level < LAYERS.index("view"))


@pytest.mark.parametrize("folder", ["sim", "sim/physics"])
def test_the_top_of_the_core_has_few_loose_files(folder):
    assert len(list((PACKAGE / folder).glob("*.py"))) <= 8


def test_there_is_no_import_cycle():
    graph = {module: set(own_imports(module)) - {module} for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


@pytest.mark.parametrize(
    ("name", "user"),
    [("pymunk.batch", "sim.physics.raw.batch"), ("pymunk._", "sim.physics.raw.chipmunk")],
)
def test_one_module_imports_each_unstable_part_of_pymunk(name, user):
    assert [m for m in MODULES if any(each.startswith(name) for each in imports(m))] == [user]


@pytest.mark.parametrize("module", [m for m in MODULES if layer_of(m) in CORE and ".raw." not in m])
def test_the_core_reads_no_private_attribute_of_another_module(module):
    attributes = [node for node in nodes(module) if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if ast.unparse(node.value) == "self"}
    own |= {node.name for node in nodes(module) if isinstance(node, ast.FunctionDef)}
    private = {n.attr for n in attributes if n.attr.startswith("_") and not n.attr.endswith("__")}
    assert not private - own - TUPLE_METHODS


def test_the_core_import_is_light_and_the_rest_loads_on_use():
    program = """
import sys, physics_homing as ph
print(sorted({"pygame", "matplotlib", "rich", "msgspec", "PIL"} & set(sys.modules)))
print(ph.tuning.closest_approach(300, 4, 100, 0), {"pygame", "matplotlib"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == ["[]", "0.0 set()"]


@pytest.mark.parametrize("module", MODULES)
def test_no_annotation_uses_a_name_that_a_method_of_its_class_hides(module):
    """From Python 3.14, an annotation is read later, when the method has taken the name."""
    for cls in (node for node in nodes(module) if isinstance(node, ast.ClassDef)):
        methods = [node for node in cls.body if isinstance(node, ast.FunctionDef)]
        hints = [each.returns for each in methods]
        hints += [
            arg.annotation for each in methods for arg in each.args.args + each.args.kwonlyargs
        ]
        used = {getattr(node, "id", None) for hint in hints if hint for node in ast.walk(hint)}
        assert not used & {each.name for each in methods}, cls.name


def test_the_names_that_a_step_may_emit_are_those_of_the_event_classes():
    assert set(typing.get_args(EventName)) == set(EVENTS)
