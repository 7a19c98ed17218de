"""Loading and saving weapons."""

from pathlib import Path

from .. import _checks as checks
from ..specs.missile import MissileSpec
from . import _schema, _toml
from ._toml import FileFormatError, FilePath


def load_weapon(path: FilePath) -> MissileSpec:
    """Read a weapon file. A mistake in it raises `FileFormatError`."""
    path = Path(path)
    try:
        return _schema.to_spec(MissileSpec, _toml.read(path))
    except ValueError as error:
        raise FileFormatError(f"{path}: {error}") from None


def save_weapon(spec: MissileSpec, path: FilePath, *, overwrite: bool = False) -> None:
    """Write a weapon file, whole or not at all. A file in the way raises `FileExistsError`."""
    _toml.write(_schema.to_table(checks.instance("spec", spec, MissileSpec)), path, overwrite)
