"""Copies everything that a world's future depends on. `restore` puts such a copy back."""

from operator import attrgetter
from typing import Any, Final

import pymunk

from ... import _checks as checks
from ..._vec import Vec
from ...specs.motion import Follow, Marker
from ..core import SAVED_CORE_FIELDS, Core
from ..missiles import spec_changes
from ..physics.handlers import contacts
from ..physics.raw import properties, sleep
from ..sprites.saving import SavedRoster, saved_sprite
from ..sprites.target import SpriteTarget
from ..state.contact import Contact, Pose
from ..state.launcher import LAUNCHER_LOCKS, SAVED_LAUNCHER_FIELDS, LauncherState
from ..state.missile import MissileState
from ..state.target import MARKER, SAVED_LOCKABLE_FIELDS, SAVED_TARGET_FIELDS, Lockable, TargetState
from .poses import Poses

# The attributes that change in play. A capture holds a tuple of their values for each object.
TARGET_FIELDS: Final = (*SAVED_TARGET_FIELDS, "team", "side", "spec")
LAUNCHER_FIELDS: Final = (
    *SAVED_LAUNCHER_FIELDS,
    *LAUNCHER_LOCKS,
    "spec",
    "traits",
    "removed",
    "salvo_targets",
    "place",
)

Values = tuple[Any, ...]
_of_core: Final = attrgetter(*SAVED_CORE_FIELDS)
_of_lockable: Final = attrgetter(*SAVED_LOCKABLE_FIELDS)
_of_target: Final = attrgetter(*TARGET_FIELDS)
_of_launcher: Final = attrgetter(*LAUNCHER_FIELDS)


class Capture:
    """It shares nothing that the world will change, but for the game's own `data` objects."""

    def __init__(self, core: Core, timestep: float) -> None:
        core.flush()
        spec_changes.refit(core)
        self.core = core
        self.timestep = timestep
        self.poses = Poses(core.bodies)
        core.colliders.update(core.lockables)
        self.memory = core.solver_memory()
        self.idle = [each for each in sleep.read(core.space) if each[0] in self.poses.row_of]
        self.walls = core.walls.standing(core.colliders.scenery_version)
        self.joints = [joint for joint in core.space.constraints if _holds_ours(core, joint)]

        self.numbers: Values = _of_core(core)
        self.random = {name: stream.getstate() for name, stream in core.random.items()}
        self.teams = core.teams.copy()
        self.route_work = core.route_work.copy()
        self.missiles = core.missiles.copy()
        self.targets = core.targets.copy()
        self.living = core.living.copy()
        self.launchers = core.launchers.copy()
        self.chased = core.chased.copy()
        self.lockables = core.lockables.copy()
        self.roster = SavedRoster(core.sprites.roster)
        self.shootable_count, self.targets_made = core.shootable_count, core.targets_made
        self.bursts = core.bursts.copy()
        self.messages = core.outbox.messages.copy()

        self.missile_copies: dict[MissileState, MissileState] = {}
        self.lockable_values: dict[Lockable, Values] = {}  # with removed ones that are still held
        self.launcher_values: dict[LauncherState, Values] = {}
        self.data: dict[Any, Any] = {}  # by handle
        self.contacts: list[tuple[MissileState, Contact]] = []
        self.outside: dict[TargetState, Pose] = {}  # the targets whose bodies are not in the Space
        self.markers: dict[Marker, Vec] = {}
        # The children of a split inherit the velocity of an owner that has left the Space too.
        self.absent_owners: dict[pymunk.Body, Vec] = {}
        for thing in core.lockables.values():
            self._add_lockable(thing)
        for missile in core.missiles.values():
            self._add_missile(missile)
        for launcher in core.launchers.values():
            self.launcher_values[launcher] = _of_launcher(launcher)
            self.data[launcher.handle] = launcher.handle.data
            for name in LAUNCHER_LOCKS:
                self._add_lockable(getattr(launcher, name))
            for thing in launcher.salvo_targets:
                self._add_lockable(thing)

    def _add_missile(self, missile: MissileState) -> None:
        copy = MissileState(missile.serial, missile.traits, missile.body, missile.born)
        missile.copy_to(copy)
        self.missile_copies[missile] = copy
        self.data[missile.handle] = missile.handle.data
        self._add_lockable(missile.lock)
        carrier = self.core.target_of(missile.owner)
        if (
            missile.owner is not None
            and missile.owner.space is None
            and not (carrier and carrier.alive)
        ):
            self.absent_owners[missile.owner] = properties.velocity_of(missile.owner)
        if missile.sensor is not None:
            for contact in missile.sensor.contacts.values():
                self.contacts.append((missile, contact.resumed(missile.body)))

    def _add_lockable(self, thing: Lockable | None) -> None:
        if thing is None or thing in self.lockable_values:
            return
        if not isinstance(thing, TargetState):
            self.lockable_values[thing] = _of_lockable(thing)
            if thing.kind == MARKER:
                self.markers[thing.handle] = checks.pair_in("Marker.position", thing.handle)
            return
        self.lockable_values[thing], motion = _of_target(thing), thing.spec.motion
        self.data[thing.handle] = thing.handle.data
        if isinstance(thing, SpriteTarget):
            self.roster.sprites[thing] = saved_sprite(thing)
        elif thing.key().space is not self.core.space:
            self.outside[thing] = contacts.pose_of(thing.body)
        if isinstance(motion, Follow) and isinstance(motion.leader, Marker):
            self.markers[motion.leader] = checks.pair_in("Marker.position", motion.leader)


def fields_of(thing: Lockable) -> tuple[str, ...]:
    return TARGET_FIELDS if isinstance(thing, TargetState) else SAVED_LOCKABLE_FIELDS


def _holds_ours(core: Core, joint: pymunk.Constraint) -> bool:
    """Whether the joint would leave the Space with a body of the library's."""
    for body in (joint.a, joint.b):
        target = core.target_of(body)
        if core.missile_of(body) is not None or (target is not None and target.shape is not None):
            return True
    return False
