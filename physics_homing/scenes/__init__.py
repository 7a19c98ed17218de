"""Scenes and weapons as data: TOML files, specs, and scenes that run without a window."""

from ._toml import FileFormatError
from .files import load_weapon, save_weapon

__all__ = ["FileFormatError", "load_weapon", "save_weapon"]
