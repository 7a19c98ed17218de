"""Homing missiles for 2D games, on pymunk. Units are pixels, seconds and radians."""

import importlib as _importlib
from typing import TYPE_CHECKING

from . import sim as _sim  # noqa: F401 - it checks pymunk's version, so it comes first
from . import weapons
from ._build import COMPILED
from .events import (
    Bounced,
    Caught,
    Contact,
    Damage,
    Damaged,
    Destroyed,
    Event,
    Expired,
    Explosion,
    Fired,
    Hit,
    Locked,
    LockLost,
    Pushed,
    Respawned,
)
from .sim.handles.launcher import Launcher
from .sim.handles.missile import Missile
from .sim.handles.target import Target
from .sim.readouts.snapshot import Snapshot
from .sim.saves.saved_world import SavedWorld
from .sim.world import World
from .specs.launcher import LauncherSpec
from .specs.missile import Blast, Launch, MissileSpec, Seeker, Solid, Split, Then, Thrust, Weave
from .specs.motion import Bounce, Circling, Drift, Flee, Follow, Marker, Waypoints
from .specs.target import FlareSpec, Respawn, TargetSpec
from .steering.custom import RuleError, per_missile
from .steering.pursuit import Pursuit
from .steering.rules import CrossProduct, EasedTurn, Face, FixedTurn, Seek

__version__ = "2.0.0"

__all__ = [
    "COMPILED",
    "Blast",
    "Bounce",
    "Bounced",
    "Caught",
    "Circling",
    "Contact",
    "CrossProduct",
    "Damage",
    "Damaged",
    "Destroyed",
    "Drift",
    "EasedTurn",
    "Event",
    "Expired",
    "Explosion",
    "Face",
    "Fired",
    "FixedTurn",
    "FlareSpec",
    "Flee",
    "Follow",
    "Hit",
    "Launch",
    "Launcher",
    "LauncherSpec",
    "LockLost",
    "Locked",
    "Marker",
    "Missile",
    "MissileSpec",
    "Pursuit",
    "Pushed",
    "Respawn",
    "Respawned",
    "RuleError",
    "SavedWorld",
    "Seek",
    "Seeker",
    "Snapshot",
    "Solid",
    "Split",
    "Target",
    "TargetSpec",
    "Then",
    "Thrust",
    "Waypoints",
    "Weave",
    "World",
    "per_missile",
    "weapons",
]


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The heavier parts load on first use, as `physics_homing.tuning` and so on."""
        if name in ("scenes", "testing", "tuning", "view"):
            return _importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
