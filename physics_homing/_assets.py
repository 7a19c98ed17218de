"""Finds the bundled files: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

# The bundled looks, by the names that a Style and a scene file use.
TRAILS = ("ribbon", "laser", "smoke")
EXPLOSIONS = ("fireball", "spark")
SKIES = ("night", "dusk", "nebula", "ember", "ocean")

_PACKAGE = Path(__file__).resolve().parent


def asset_path(*parts: str) -> Path:
    root = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent
    return root.joinpath("assets", *parts)
