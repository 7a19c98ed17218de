"""Tells PyInstaller of the bundled files, and of the imports that it cannot see."""

from PyInstaller.utils.hooks import collect_submodules  # type: ignore

from physics_homing._assets import asset_path


def _is_core(name: str) -> bool:
    part = name.partition(".")[2]
    return part.startswith(("sim", "steering", "_")) and not part.startswith("__")


datas = [
    (str(asset_path(kind)), f"physics_homing/assets/{kind}")
    for kind in ("maps", "scenes", "sounds", "sprites")
]
# Some parts load on first use. A compiled module hides its imports, and loads a shared library.
hiddenimports = [
    *(f"physics_homing.{part}" for part in ("scenes", "testing", "tuning", "view")),
    *collect_submodules("physics_homing", _is_core),
    *("librt.strings", "mypy_extensions"),
    *("difflib", "heapq", "numbers", "pymunk.batch"),
]
excludedimports = ["matplotlib"]  # it is large, and a game that imports it still gets it
