"""What ties the state's ids to pymunk's objects, and to the handles that the game holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import pymunk

from ...specs.missile import MissileSpec
from ...specs.target import TargetSpec
from ..state.world_state import Counters, LauncherState

Pose = tuple[complex, float, complex]  # position, angle, velocity


class MissileEnd(NamedTuple):
    """What a spent missile's handle goes on showing."""

    position: complex
    angle: float
    velocity: complex
    target: Any = None
    age: float = 0.0
    team: str | int | None = None
    owner: pymunk.Body | None = None


class TargetEnd(NamedTuple):
    """What a removed target's handle goes on showing."""

    health: float
    team: str | int | None
    hidden: bool


@dataclass(slots=True, eq=False)
class LauncherLink:
    number: int
    mount: pymunk.Body | None
    end: LauncherState | None = None
    handle: Any = None


@dataclass(slots=True, eq=False)
class MissileLink:
    serial: int
    spec: MissileSpec
    body: Any = None  # None once the body has been taken back for reuse
    body_id: int = 0
    shape: pymunk.Circle | None = None
    body_exposed: bool = False  # the game has a reference to this body, so it is never reused
    launcher: LauncherLink | None = None
    hull: Any = None  # the TargetLink of a missile that has health
    end: MissileEnd | None = None
    handle: Any = None


@dataclass(slots=True, eq=False)
class TargetLink:
    slot: int
    serial: int
    kind: int
    spec: TargetSpec
    body: pymunk.Body
    shape: pymunk.Shape | None  # None when the body is the game's
    source: Any = None  # what `track` was given
    missile: MissileLink | None = None
    size: complex = 0j  # that its box was last given, if it follows a rect
    stand_in: pymunk.Circle | None = None  # is hit in place of a tracked body that has no shape
    end: TargetEnd | None = None
    handle: Any = None

    @property
    def has_own_body(self) -> bool:
        """The library made its body for it: the body is not the game's, and not a missile's."""
        return self.shape is not None and self.missile is None


class Links:
    """The systems change it as things come and go. A save copies its dictionaries."""

    SAVED = ("missiles", "exploded", "targets", "launchers", "things", "slot_of", "objects")

    def __init__(self, made: Counters) -> None:
        self.missiles: dict[int, MissileLink] = {}  # by serial, oldest first
        self.exploded: dict[int, MissileLink] = {}  # those whose blasts have yet to land
        self.targets: dict[int, TargetLink] = {}  # by slot
        self.launchers: dict[int, LauncherLink] = {}
        self.things: dict[int, Any] = {}  # by slot: a Target handle, body, shape or marker
        self.slot_of: dict[Any, int] = {}  # by body, shape or marker, without removed targets
        self.objects: dict[int, Any] = {}  # by key: the bodies and other objects in the state
        self.missile_of: dict[pymunk.Body, MissileLink] = {}
        self.spent: list[MissileLink] = []  # since `forget_spent`
        self.new_handle: Callable[[Any], Any] = _no_handle
        self._made = made
        self._keys: dict[int, int] | None = None  # by id(); made when it is needed

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_keys": None}

    def known_key(self, thing: Any) -> int:
        """0 for None, and -1 for an object that the state does not refer to."""
        if self._keys is None:
            self._keys = {id(each): key for key, each in self.objects.items()}
        return 0 if thing is None else self._keys.get(id(thing), -1)

    def key(self, thing: Any) -> int:
        """The number by which the state refers to an object."""
        key = self.known_key(thing)
        if key < 0 and self._keys is not None:
            key = self._made.keys = self._made.keys + 1
            self.objects[key], self._keys[id(thing)] = thing, key
        return key

    def keep_only(self, keys: set[int]) -> None:
        self.objects = {key: thing for key, thing in self.objects.items() if key in keys}
        self._keys = None

    def forget_spent(self) -> None:
        """A link and its handle refer to each other. Parting them frees both without the garbage
        collector."""
        for link in self.spent:
            if link.end is not None and link.hull is None and link.serial not in self.exploded:
                link.handle = None
        self.spent = []

    def target_of(self, body: Any) -> TargetLink | None:
        return self.targets.get(self.slot_of.get(body, 0))

    def save(self) -> dict[str, dict[Any, Any]]:
        return {name: getattr(self, name).copy() for name in self.SAVED}

    def load(self, saved: dict[str, dict[Any, Any]]) -> None:
        vars(self).update({name: members.copy() for name, members in saved.items()}, _keys=None)


def _no_handle(link: Any) -> None:
    raise RuntimeError("The world has not said how to make handles.")
