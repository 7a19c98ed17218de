"""One launcher."""

from math import inf
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import Vec
from ...specs.launcher import LauncherSpec
from .target import Lockable, TargetState
from .tuning import Tuning


@mypyc_attr(serializable=True)
class LauncherState:
    def __init__(
        self,
        number: int,
        spec: LauncherSpec,
        tuning: Tuning,
        mount: pymunk.Body | None,
        place: Vec,
        angle: float,
    ) -> None:
        self.number = number
        self.handle: Any = None
        self.mount = mount
        self.place = place  # in the mount's frame, as are the angles
        self.rest_angle = angle  # the middle of its arc

        self.spec = spec
        self.tuning = tuning  # of its missile
        self.removed = False
        self.angle = angle
        self.ammo = spec.ammo
        self.ready_at = -inf
        self.salvo: tuple[tuple[float, float], ...] = ()  # (time, angle off the barrel) to fire
        self.carrier: TargetState | None = None  # the target that its mount belongs to
        self.aim: Lockable | None = None
        self.target: Lockable | None = None
        self.sighted: Lockable | None = None
        self.painted: tuple[Lockable, ...] = ()  # the rest of its salvo takes these in turn
        self.aim_error = 0.0  # of the barrel, after this step's turn


# The fields that change in play. Saves copy them by name.
LAUNCHER_NUMBERS: Final = ("angle", "ammo", "ready_at", "salvo")
LAUNCHER_LOCKS: Final = ("carrier", "aim", "target", "sighted")
