"""One launcher."""

from collections.abc import Callable
from math import inf
from random import Random
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import Vec
from ...specs.launcher import LauncherSpec
from .target import Lockable, TargetState
from .traits import Traits


@mypyc_attr(serializable=True)
class LauncherState:
    def __init__(
        self,
        number: int,
        spec: LauncherSpec,
        traits: Traits,
        mount: pymunk.Body | None,
        place: Vec,
        angle: float,
    ) -> None:
        self.number = number
        self.handle: Any = None
        self.mount = mount
        self.place = place  # in the mount's frame, as are the angles
        self.rest_angle = angle  # the middle of its arc
        self.random: Random | None = None  # a race gives each lane's missiles the same luck

        self.spec = spec
        self.traits = traits  # of its missile
        self.removed = False
        self.angle = angle
        self.ammo = spec.ammo
        self.loaded: int | None = None  # in its magazine, if it has one
        self.reloaded_at = inf  # inf while it is not reloading
        self.ready_at = -inf
        self.wait = 0.0  # the length of the wait that ends then
        self.salvos_fired = 0
        self.is_blind = False  # its latest salvo began before `lock_time` was up
        self.salvo: tuple[tuple[float, float], ...] = ()  # (time, angle off the barrel) to fire
        self.carrier: TargetState | None = None  # the target that its mount belongs to
        self.aim: Lockable | None = None
        self.target: Lockable | None = None
        self.sighted: Lockable | None = None
        self.keeps_until = -inf  # it keeps `sighted` until then; -inf once it has fired at it
        self.locking: Lockable | None = None  # for `lock_time`
        self.lock_began = 0.0
        self.salvo_targets: tuple[Lockable, ...] = ()  # the rest of its salvo takes these in turn
        self.next_glance = 0  # see `Chooser._glance_round`
        # (magazine, reload_time, loaded, reloaded_at) of the other weapons that it has had.
        self.stowed_magazines: tuple[tuple[int, float, int, float], ...] = ()

        # These are worked out in each step.
        self.aim_error = 0.0  # of the barrel, after its turn
        self.is_blocked = False  # a shot at its own pick would be wasted on a wall or an ally

    def end_salvo(self) -> None:
        self.salvo, self.salvo_targets = (), ()

    def change_locks(self, change: Callable[[Any], Any]) -> None:
        """Replace each thing that it follows, or None, with `change` of that."""
        for name in LAUNCHER_LOCKS:
            setattr(self, name, change(getattr(self, name)))
        self.salvo_targets = tuple(map(change, self.salvo_targets))


# The fields that change in play. Saves copy them by name.
SAVED_LAUNCHER_FIELDS: Final = (
    *("angle", "ammo", "loaded", "reloaded_at", "ready_at", "wait", "salvo", "salvos_fired"),
    *("is_blind", "keeps_until", "lock_began", "next_glance", "stowed_magazines"),
)
LAUNCHER_LOCKS: Final = ("carrier", "aim", "target", "sighted", "locking")
