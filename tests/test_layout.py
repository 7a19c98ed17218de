import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "physics_homing"
MODULES = sorted(PACKAGE.rglob("*.py"))
LAYERS = [
    "_assets", "_vectors", "_checks", "_fields", "steering", "specs", "events", "sim", "__init__",
    "testing", "scenes", "lab", "tuning", "view", "cli", "__main__",
]  # fmt: skip


def layer(path):
    return LAYERS.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))


def imports(path):
    """The dotted names that a module imports when it runs."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [n for n in tree.body if not ast.unparse(n).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = path.relative_to(PACKAGE.parent).parts[: -node.level] if node.level else ()
            for alias in node.names:
                yield ".".join(filter(None, [*base, node.module, alias.name]))


@pytest.mark.parametrize("path", MODULES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_point_down(path):
    for name in imports(path):
        top, part, *_ = [*name.split("."), None]
        if top == "physics_homing":
            assert LAYERS.index(part if part in LAYERS else "__init__") <= layer(path), name
        assert not (top == "pymunk" and layer(path) <= LAYERS.index("steering")), name
        assert not (top == "pygame" and layer(path) < LAYERS.index("view")), name


def test_one_module_imports_the_batch():
    users = [p.name for p in MODULES if any(n.startswith("pymunk.batch") for n in imports(p))]
    assert users == ["_batch.py"]


def test_the_core_import_is_light_and_the_rest_loads_on_use():
    program = """
import sys, physics_homing as ph
print(sorted({"pygame", "matplotlib", "rich", "msgspec", "PIL"} & set(sys.modules)))
print(ph.tuning.closest_approach(300, 4, 100, 0), {"pygame", "matplotlib"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.splitlines() == ["[]", "0.0 set()"]
