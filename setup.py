"""Compiles the core with mypyc. If that fails, the same files are installed as plain Python.

PHYSICS_HOMING_COMPILE=0 skips the compile, and PHYSICS_HOMING_COMPILE=1 makes its failure an error.
"""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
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
    "sim/core.py",
    "sim/reconcile.py",
    "sim/step.py",
    "sim/wrapping.py",
    "sim/flight/*.py",
    "sim/geometry/*.py",
    "sim/hits/*.py",
    "sim/launching/*.py",
    "sim/missiles/*.py",
    "sim/physics/**/*.py",
    "sim/readouts/blending.py",
    "sim/pathfinding/*.py",
    "sim/routes/*.py",
    "sim/running/interrupts.py",
    "sim/running/stepper.py",
    "sim/saves/capture.py",
    "sim/saves/poses.py",
    "sim/saves/restore.py",
    "sim/sprites/*.py",
    "sim/state/*.py",
    "sim/targeting/*.py",
    "sim/awareness/*.py",
    "sim/targets/*.py",
]
# These define what pymunk copies, subclasses or refers to weakly, which a compiled class forbids.
PLAIN = ["sim/**/__init__.py", "sim/physics/parts.py", "sim/physics/walls.py"]
PLAIN += ["sim/physics/handlers/collision_handler.py", "sim/physics/handlers/gate.py"]
PLAIN += ["sim/sprites/body.py", "sim/sprites/history.py", "sim/sprites/room.py"]
# numpy does the work of these.
PLAIN += ["sim/pathfinding/level.py", "sim/physics/raw/shape_records.py", "sim/geometry/boxes.py"]
PLAIN += ["sim/sprites/pixels.py"]
# The first keeps ARM from fusing operations, which would round unlike plain Python.
GCC_FLAGS = ["-ffp-contract=off", "-finline-small-functions"]
BUILD = Path("build", "physics_homing")
ASSETS = "physics_homing.assets"
CORES = os.cpu_count() or 1


def matching(patterns):
    found = []
    for pattern in patterns:
        paths = sorted(Path("physics_homing").glob(pattern))
        if not paths:
            sys.exit(f"setup.py: {pattern!r} matches no file. Correct it in COMPILED or PLAIN.")
        found += paths
    return found


def modules_to_compile():
    plain = matching(PLAIN)
    return [str(path) for path in matching(COMPILED) if path not in plain]


def extensions(paths):
    """The shared library that holds all the code, and then a stub for each module."""
    from mypyc.build import mypycify

    library, *stubs = mypycify(
        ["--follow-imports=silent", "--config-file=", f"--cache-dir={BUILD / 'cache'}", *paths],
        opt_level="1",  # as fast as 2, and it compiles in half the time
        debug_level="0",
        multi_file=True,
        group_name="physics_homing._compiled",
        target_dir=str(BUILD / "c"),
    )
    library.include_dirs.append(str(BUILD / "c" / "physics_homing"))
    check_generated_code(library.sources)
    library.sources = bundled(library.sources, CORES)
    for module in (library, *stubs):
        # With -Werror, one new warning from a newer compiler would give a plain build.
        flags = [flag for flag in module.extra_compile_args if flag != "-Werror"]
        module.extra_compile_args = flags if os.name == "nt" else flags + GCC_FLAGS
    return [library, *stubs]


def check_generated_code(sources):
    """mypyc 2.5 sometimes negates only half of its test for a `Final` tuple of floats."""
    for source in sources:
        if b"!= -113.0 && PyErr_Occurred()" in Path(source).read_bytes():
            sys.exit(f"mypyc has miscompiled a Final tuple of floats in {source}: drop that Final.")


def bundled(sources, count):
    """`count` C files of about equal work. Each file costs a reading of the large headers."""
    bundles = [[] for _ in range(count)]
    for source in sorted(sources, key=os.path.getsize, reverse=True):
        min(bundles, key=lambda bundle: sum(map(os.path.getsize, bundle))).append(source)
    paths = []
    for number, bundle in enumerate(filter(None, bundles)):
        path = BUILD / "c" / f"bundle_{number}.c"
        lines = [
            f'#include "{Path(each).relative_to(path.parent).as_posix()}"\n' for each in bundle
        ]
        path.write_text("".join(lines), encoding="utf-8")
        paths.append(str(path))
    return paths


class BuildTogether(build_ext):
    """Compiles on every core. The stubs need the library, so it installs all of them or none."""

    def build_extensions(self):
        if not getattr(self.compiler, "initialized", True):  # Microsoft's, which must do it once
            self.compiler.initialize()
        compile_in_turn = self.compiler.compile

        def compile_at_once(sources, **options):  # setuptools overlaps only whole extensions
            with ThreadPoolExecutor(CORES) as pool:
                parts = pool.map(lambda source: compile_in_turn([source], **options), sources)
                return [each for objects in parts for each in objects]

        self.compiler.compile = compile_at_once
        super().build_extensions()

    def run(self):
        super().run()
        outputs = [Path(output) for output in self.get_outputs()]
        if not all(output.exists() for output in outputs):
            for output in outputs:
                output.unlink(missing_ok=True)


def optional_extensions(paths):
    try:
        modules = extensions(paths)
    except (Exception, SystemExit) as error:
        print(f"physics_homing is left as plain Python, since mypyc failed: {error!r}")
        return []
    for module in modules:
        module.optional = True
    return modules


def main():
    choice = os.environ.get("PHYSICS_HOMING_COMPILE", "")
    if choice not in ("", "0", "1"):
        sys.exit(f"PHYSICS_HOMING_COMPILE must be 0, 1 or not set, and not {choice!r}.")
    paths, modules, assets = modules_to_compile(), [], []
    # pip also runs this file for metadata and for an editable install. Those are never compiled.
    is_build = "bdist_wheel" in sys.argv
    if is_build:
        shutil.rmtree(BUILD, ignore_errors=True)  # an old build's modules would be installed too
        assets = [f"{ASSETS}.{kind}" for kind in ("maps", "scenes", "sounds", "sprites")]
        if choice != "0":
            modules = extensions(paths) if choice == "1" else optional_extensions(paths)
    packages = find_packages(include=["physics_homing*"])
    setup(
        packages=[*packages, "physics_homing.__pyinstaller", *assets],
        package_dir={ASSETS: "assets"} if is_build else {"": "."},
        package_data={"physics_homing": ["py.typed"]} | {name: ["*"] for name in assets},
        py_modules=["physics_homing_start"],
        ext_modules=modules,
        cmdclass={"build_ext": BuildTogether},
        options={"build": {"build_base": str(BUILD), "parallel": CORES}},
    )


if __name__ == "__main__":
    main()
