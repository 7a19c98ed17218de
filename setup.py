"""Compiles the core with mypyc. If that fails, the same files are installed as plain Python.

PHYSICS_HOMING_COMPILE=0 skips the compile, and PHYSICS_HOMING_COMPILE=1 makes its failure an error.
"""

import os
import shutil
import sys
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_ext import build_ext

COMPILED = [
    "_checks.py",
    "_vec.py",
    "steering/aim.py",
    "steering/assist.py",
    "steering/chase.py",
    "steering/circling.py",
    "steering/cross_product.py",
    "steering/other_formulas.py",
    "sim/blending.py",
    "sim/core.py",
    "sim/firing.py",
    "sim/interrupts.py",
    "sim/reconcile.py",
    "sim/stages.py",
    "sim/step.py",
    "sim/stepper.py",
    "sim/wrapping.py",
    "sim/flight/*.py",
    "sim/geometry/*.py",
    "sim/hits/*.py",
    "sim/launching/*.py",
    "sim/physics/*.py",
    "sim/routes/*.py",
    "sim/saves/capture.py",
    "sim/saves/restore.py",
    "sim/state/*.py",
    "sim/targeting/*.py",
    "sim/targets/*.py",
]
# These define what pymunk copies, subclasses or refers to weakly, which a compiled class forbids.
PLAIN = {"__init__", "collision_handler", "gate", "parts", "walls"}
PLAIN |= {"level", "shape_records"}  # numpy does their work
# The first keeps ARM from fusing operations, which would round unlike plain Python.
GCC_FLAGS = ["-ffp-contract=off", "-fvisibility=hidden", "-finline-small-functions"]
BUILD = Path("build", "physics_homing")
ASSETS = "physics_homing.assets"

choice = os.environ.get("PHYSICS_HOMING_COMPILE", "")
if choice not in ("", "0", "1"):
    sys.exit(f"PHYSICS_HOMING_COMPILE must be 0, 1 or not set, and not {choice!r}.")


def extensions():
    from mypyc.build import mypycify

    found = [path for pattern in COMPILED for path in sorted(Path("physics_homing").glob(pattern))]
    paths = [str(path) for path in found if path.stem not in PLAIN]
    try:
        modules = mypycify(
            ["--follow-imports=silent", "--config-file=", f"--cache-dir={BUILD / 'cache'}", *paths],
            opt_level="1",  # as fast as 2, and it compiles in half the time
            debug_level="0",
            group_name="physics_homing._compiled",
            target_dir=str(BUILD / "c"),
        )
    except (Exception, SystemExit) as error:
        if choice == "1":
            raise
        print(f"physics_homing is left as plain Python, since mypyc failed: {error!r}")
        return []
    for module in modules:
        module.optional = choice != "1"
        if os.name != "nt":
            module.extra_compile_args = [*module.extra_compile_args, *GCC_FLAGS]
    return modules


class AllOrNothing(build_ext):
    """Each module is a stub that loads one shared library, so a part of them would not import."""

    def run(self):
        super().run()
        outputs = [Path(output) for output in self.get_outputs()]
        if not all(output.exists() for output in outputs):
            for output in outputs:
                output.unlink(missing_ok=True)


# pip also runs this file for metadata and for an editable install. Those are never compiled.
is_build = "bdist_wheel" in sys.argv
if is_build:
    shutil.rmtree(BUILD, ignore_errors=True)  # an earlier build's modules would be installed too
assets = (
    [f"{ASSETS}.{kind}" for kind in ("maps", "scenes", "sounds", "sprites")] if is_build else []
)
setup(
    packages=[*find_packages(include=["physics_homing*"]), "physics_homing.__pyinstaller", *assets],
    package_dir={ASSETS: "assets"} if is_build else {"": "."},
    package_data={"physics_homing": ["py.typed"]} | {name: ["*"] for name in assets},
    py_modules=["physics_homing_start"],
    ext_modules=extensions() if is_build and choice != "0" else [],
    cmdclass={"build_ext": AllOrNothing},
    options={"build": {"build_base": str(BUILD), "parallel": os.cpu_count() or 1}},
)
