"""Loading and saving scenes and weapons."""

import contextlib
import dataclasses
import os
from pathlib import Path
from typing import cast

from .. import _checks as checks
from .. import weapons
from .._assets import asset_path
from .._files import FilePath
from ..specs.missile import MissileSpec
from . import _schema, _toml
from ._map import level_of
from ._toml import FileFormatError
from .spec import SceneSpec
from .tiled import can_read_maps

_TOUR = (
    "heat-seeker",
    "demolition",
    "cross-product",
    "orbit",
    "chase",
    "tracker",
    "seek",
    "swarm",
    "dogfight",
    "arsenal",
    "boss",
    "maze",
    "dungeon",
    "race",
)


def list_scenes() -> list[str]:
    """The names of the bundled scenes, in the order of the playground's tour.
    The dungeon is among them only with the `tiled` extra."""
    return [name for name in _TOUR if name != "dungeon" or can_read_maps()]


def load_scene(name_or_path: FilePath) -> SceneSpec:
    """Read a bundled scene or a file. A mistake in it raises `FileFormatError`."""
    path = Path(name_or_path)
    if isinstance(name_or_path, str):
        name = name_or_path.lower().replace("_", "-")
        if name_or_path in _TOUR or (name in _TOUR and not path.is_file()):
            path = asset_path("scenes", f"{name}.toml")
        elif not path.suffix and len(path.parts) <= 1 and not path.is_file():
            raise FileNotFoundError(
                f"{checks.brief(name_or_path)} is neither a file nor a bundled scene."
                + (checks.suggestion(name, _TOUR) or f" The scenes: {', '.join(_TOUR)}.")
            )
    spec = _load(SceneSpec, path)
    if spec.map is None:
        return spec
    # A backslash is taken as Windows' separator everywhere, so that a scene can be shared.
    found = os.path.abspath(path.parent / spec.map.replace("\\", "/"))
    spec = dataclasses.replace(spec, map=found)
    try:
        level_of(spec)
    except (ValueError, FileNotFoundError) as error:
        raise FileFormatError(f"{path}: map: {error}") from None
    return spec


def load_weapon(path: FilePath) -> MissileSpec:
    """Read a weapon file, or name one of `weapons`, such as "grenade". A mistake in a file raises
    `FileFormatError`."""
    if isinstance(path, str) and path.upper() in weapons.__all__ and not Path(path).is_file():
        return cast(MissileSpec, getattr(weapons, path.upper()))
    return _load(MissileSpec, Path(path))


def save_scene(spec: SceneSpec, path: FilePath, *, overwrite: bool = False) -> None:
    """Write a scene file, whole or not at all. A file in the way raises `FileExistsError`."""
    table = _schema.to_table(checks.instance("spec", spec, SceneSpec))
    if spec.map is not None:
        table["map"] = os.path.abspath(spec.map)
        with contextlib.suppress(ValueError):  # it is on another drive
            table["map"] = Path(os.path.relpath(spec.map, Path(path).parent)).as_posix()
    _toml.write(table, path, overwrite)


def save_weapon(spec: MissileSpec, path: FilePath, *, overwrite: bool = False) -> None:
    """Write a weapon file, whole or not at all. A file in the way raises `FileExistsError`."""
    _toml.write(_schema.to_table(checks.instance("spec", spec, MissileSpec)), path, overwrite)


def save_changes(spec: MissileSpec, path: FilePath) -> None:
    """For the panel: a new weapon file that holds only what differs from the defaults."""
    _toml.write(_schema.changed_table(spec), path, overwrite=False)


def _load(cls: type[_schema.S], path: Path) -> _schema.S:
    try:
        table = _toml.read(path)
        if cls is MissileSpec and "launchers" in table:
            raise ValueError("this is a scene, but a weapon is wanted here.")
        if cls is SceneSpec and table.keys() & {"speed", "steering"} and "launchers" not in table:
            raise ValueError("this is a weapon, but a scene is wanted here. Try --weapon.")
        return _schema.to_spec(cls, table)
    except ValueError as error:
        raise FileFormatError(f"{path}: {error}") from None
