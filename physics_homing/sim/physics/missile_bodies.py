"""Makes, reuses and removes missiles' bodies."""

from typing import Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import ZERO
from ..state.contact import Pose
from ..state.missile import MissileState
from ..state.traits import Traits
from .bodies import Bodies
from .edits import Edits
from .handlers import contacts
from .handlers.sensors import Sensors
from .parts import MissileBody
from .raw import bookkeeping, properties

# A pymunk body refers to itself, so only a full garbage collection frees it. In a battle that
# would drop a frame every second or two. So bodies that the game never saw are used again.
_MOST_SPARES: Final = 20_000


@mypyc_attr(serializable=True)
class MissileBodies:
    def __init__(self, bodies: Bodies, edits: Edits, sensors: Sensors) -> None:
        self._bodies = bodies
        self._edits = edits
        self._sensors = sensors
        self._dynamic: list[pymunk.Body] = []
        self._kinematic: list[pymunk.Body] = []
        self._leaving: list[MissileState] = []  # spent, with their bodies still in the Space

    def clean_body(self, traits: Traits) -> pymunk.Body:
        """A body for a missile, outside the Space."""
        spares = self._kinematic if traits.is_kinematic else self._dynamic
        if spares:
            body = spares.pop()
            properties.set_force(body, ZERO, 0.0)
        else:
            kind = pymunk.Body.KINEMATIC if traits.is_kinematic else pymunk.Body.DYNAMIC
            body = MissileBody(1, 1, kind)
        _set_mass(body, traits)
        return body

    def launch(self, missile: MissileState, pose: Pose) -> None:
        self._ensure_body(missile)
        _put(missile.body, pose)
        missile.position, missile.angle, missile.velocity = pose
        missile.spin, missile.is_driven = 0.0, False
        missile.note_motion(pose[2], 0.0)
        missile.keeps_shape = self._sensors.lasts(missile.traits)
        missile.moved_in = -1
        self._bodies.register(missile)
        self._edits.add(missile.body)
        bookkeeping.skip_mass_check(self._edits.space, missile.body)
        if missile.keeps_shape:
            self._sensors.keep(missile)

    def refit(self, missile: MissileState) -> None:
        """Fit a flying missile's body and shape to its spec. pymunk must not be stepping."""
        body, traits = missile.body, missile.traits
        kind = pymunk.Body.KINEMATIC if traits.is_kinematic else pymunk.Body.DYNAMIC
        if body.body_type != kind:
            pose = contacts.pose_of(body)
            if body.is_sleeping:
                body.activate()
            body.body_type = kind
            contacts.set_pose(body, pose)
            properties.set_force(body, ZERO, 0.0)  # pymunk never clears a kinematic body's forces
        _set_mass(body, traits)
        self._bodies.rows_are_stale = True
        self._sensors.refit(missile)

    def retire(self, missile: MissileState) -> None:
        self._sensors.with_lasting_shape.pop(missile, None)
        self._leaving.append(missile)
        if not self._edits.must_wait():
            self.reclaim()

    def reclaim(self) -> None:
        """Take the spent missiles' bodies out of the Space, and keep them for reuse."""
        while self._leaving:  # a `separate` handler may add more
            missile = self._leaving.pop()
            body, end = missile.body, missile.end
            if missile.sensor is not None:
                self._sensors.end_contacts(missile.sensor)
            self._edits.remove(body)
            self._bodies.unregister(missile)
            missile.lockable = None
            if missile.body_is_exposed and end is not None:
                _put(body, end.pose)
                continue
            self._sensors.take_back(missile)
            missile.has_body = False
            self._keep_spare(body)

    def expose(self, missile: MissileState) -> pymunk.Body:
        """The body, for the game to keep."""
        if not missile.has_body and missile.end is not None:
            self._ensure_body(missile)
            _put(missile.body, missile.end.pose)
            if missile.keeps_shape:
                self._sensors.of(missile)
        missile.body_is_exposed = True
        return missile.body

    def close(self) -> None:
        self.reclaim()
        self._dynamic, self._kinematic = [], []

    def _ensure_body(self, missile: MissileState) -> None:
        if not missile.has_body:
            missile.body, missile.has_body = self.clean_body(missile.traits), True

    def _keep_spare(self, body: pymunk.Body) -> None:
        kind = body.body_type
        spares = self._kinematic if kind == pymunk.Body.KINEMATIC else self._dynamic
        is_usable = kind != pymunk.Body.STATIC and bookkeeping.is_untouched(body)
        if is_usable and len(spares) < _MOST_SPARES:
            spares.append(body)


def _set_mass(body: pymunk.Body, traits: Traits) -> None:
    if not traits.is_kinematic:
        properties.set_mass(body, traits.mass, traits.moment)


def _put(body: pymunk.Body, pose: Pose) -> None:
    contacts.set_pose(body, pose)
    properties.set_spin(body, 0.0)
