"""Builds the compiled core for Windows with zig, for `.ci/windows`. It is not for users' installs.

Run it in a copy of the checkout, and give it the folder of a Windows Python of the same version.
Each module is written beside its source.
"""

import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ZIG = [sys.executable, "-m", "ziglang"]
CC = [*ZIG, "cc", "-target", "x86_64-windows-gnu"]
FLAGS = ["-O1", "-g0", "-w", "-DMS_WIN64", "-DNDEBUG", "-fwrapv", "-fno-sanitize=undefined"]
# zig would link its own versions of these, which round unlike the ones that Python calls.
MATHS = ["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "exp", "log", "log2", "pow"]

python, version = Path(sys.argv[1]), "{}{}".format(*sys.version_info)
setup = runpy.run_path("setup.py")
modules = setup["extensions"](setup["modules_to_compile"]())
Path("maths.def").write_text("\n".join(["LIBRARY ucrtbase.dll", "EXPORTS", *MATHS, ""]))
subprocess.check_call([*ZIG, "dlltool", "-m", "i386:x86-64", "-d", "maths.def", "-l", "maths.lib"])


def compile_source(job):
    module, source = job
    includes = [f"-I{folder}" for folder in (python / "include", *module.include_dirs)]
    flags = [*FLAGS, "-ffp-contract=off", *includes]
    subprocess.check_call([*CC, *flags, "-c", source, "-o", f"{source}.obj"])


def link(module):
    inputs = [f"{source}.obj" for source in module.sources]
    inputs += ["maths.lib", str(python / "libs" / f"python{version}.lib")]
    subprocess.check_call([*CC, "-shared", *inputs, "-o", module.name.replace(".", "/") + ".pyd"])


with ThreadPoolExecutor(setup["CORES"]) as pool:
    list(pool.map(compile_source, [(each, source) for each in modules for source in each.sources]))
    list(pool.map(link, modules))
