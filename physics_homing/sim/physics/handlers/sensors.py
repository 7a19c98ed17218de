"""Gives missiles their sensor shapes, and decides when those are in the Space."""

from math import floor
from typing import Final

import pymunk
from mypy_extensions import mypyc_attr

from ...state.contact import Contact, Pose, Sensor
from ...state.missile import MissileState
from ...state.traits import Traits
from ..edits import Edits
from ..parts import MissileShape, hold
from ..raw import bookkeeping, deferred_work, properties
from . import contacts
from .collision_handler import CollisionHandler
from .impulses import Link
from .replay import replay

# pymunk spends time and memory on each pair of overlapping shapes, even a pair that a filter
# rejects. A salvo of 10,000 from one point would need gigabytes. So only the oldest missiles are
# sure to have their shapes in the Space, and the others only where there is room.
SURE_SHAPES: Final = 256
_MOST_IN_A_SPOT: Final = 16
_SPOT: Final = 16.0  # missile radii on a side
_MOST_SPARES: Final = 1_000


@mypyc_attr(serializable=True)
class Sensors:
    def __init__(
        self, edits: Edits, handler: CollisionHandler, errors: list[BaseException]
    ) -> None:
        self._space = edits.space
        self._edits = edits
        self._handler = handler
        self._errors = errors
        self._spares: list[MissileShape] = []
        self.with_lasting_shape: dict[MissileState, None] = {}
        self._is_sorted = True
        self.with_step_shape: list[MissileState] = []
        self._muted: list[Sensor] = []

    def of(self, missile: MissileState) -> Sensor:
        """The missile's sensor. If it has none, it gets one until `remove_step_shapes`."""
        if missile.sensor is not None:
            return missile.sensor
        shape = self._spares.pop() if self._spares else MissileShape(None, 1)
        shape.body = missile.body
        self._fit(shape, missile.traits)
        sensor = missile.sensor = Sensor(shape)
        shape.link(sensor)
        if not missile.keeps_shape:
            self.with_step_shape.append(missile)
        return sensor

    def lasts(self, traits: Traits) -> bool:
        """Whether such a missile has its shape for its whole flight."""
        return traits.needs_shape or (traits.wants_shape and self._edits.is_shared)

    def keep(self, missile: MissileState) -> None:
        """Give a new missile the shape that its spec asks for."""
        sensor = self.of(missile)
        hold(sensor.shape)  # any query of the game's may find it
        sensor.stays_in_space = len(self.with_lasting_shape) < SURE_SHAPES
        self.with_lasting_shape[missile] = None
        if sensor.stays_in_space:
            self._edits.add(sensor.shape)

    def refit(self, missile: MissileState) -> None:
        """A shape that stays is resized, and its contacts go on."""
        traits, sensor = missile.traits, missile.sensor
        missile.keeps_shape = self.lasts(traits)
        if not missile.keeps_shape:
            self.with_lasting_shape.pop(missile, None)
            self.take_back(missile)
            return
        if sensor is not None:
            self._fit(sensor.shape, traits)
        if missile not in self.with_lasting_shape:
            self.keep(missile)
            self._is_sorted = False

    def thin_out(self) -> None:
        """Before a step, keep the shapes out of the Space where too many are in one spot."""
        if not self._is_sorted:  # oldest first, as after a restore
            ranked = sorted([(missile.serial, missile) for missile in self.with_lasting_shape])
            self.with_lasting_shape = {missile: None for _, missile in ranked}
            self._is_sorted = True
        crowds: dict[tuple[int, int], int] = {}
        for rank, missile in enumerate(self.with_lasting_shape):
            sensor, has_room = self.of(missile), True
            sensor.left.clear()
            if rank >= SURE_SHAPES:
                x, y = missile.position
                size = _SPOT * missile.traits.radius
                spot = floor(x / size), floor(y / size)
                crowds[spot] = crowds.get(spot, 0) + 1
                has_room = crowds[spot] <= _MOST_IN_A_SPOT
            if has_room != sensor.stays_in_space:
                sensor.stays_in_space = has_room
                self.reset(sensor)

    def mute(self, sensor: Sensor) -> None:
        """For pymunk's coming step."""
        if not sensor.is_muted:
            sensor.is_muted = True
            self._muted.append(sensor)

    def unmute_all(self) -> None:
        muted, self._muted = self._muted, []
        for sensor in muted:
            properties.set_sensor(sensor.shape)
            self.reset(sensor)

    def reset(self, sensor: Sensor) -> None:
        """Make pymunk forget this shape's contacts, unheard. They go on by replay."""
        if sensor.contacts and not self._edits.in_step:
            self._handler.prepare()  # the game may have registered a callback since the last step
        sensor.is_muted = True
        deferred_work.remove_now(self._space, sensor.shape)
        sensor.is_muted = False
        for contact in sensor.contacts.values():
            contact.is_in_pymunk = contact.is_expected = False
            if contact.deferred is not None:
                deferred_work.defer(self._space, contact.deferred)
                contact.deferred = None
        body = sensor.shape.body if sensor.stays_in_space else None
        if body is not None and body.space is self._space:
            deferred_work.add_now(self._space, sensor.shape)

    def begin_contact(self, sensor: Sensor, contact: Contact) -> None:
        """Call the handlers for a touch, unless pymunk's step has."""
        if contact.is_heard or contact.is_in_pymunk:
            return
        if contact.is_old:
            self._replay(sensor, contact, ("pre_solve",), "NORMAL")
        else:
            self._replay(sensor, contact, ("begin", "pre_solve"), "FIRST_COLLISION")
        # The handler cannot be called for a target with no shape, nor for a type of the game's.
        if (
            contact.other.body is None
            or sensor.shape.collision_type != self._handler.collision_type
        ):
            contact.is_reported = contact.is_heard = self._handler.is_on

    def report_impulse(self, sensor: Sensor, contact: Contact, link: Link, pose: Pose) -> None:
        """Call `post_solve` for a hit that the library has solved, showing this pose."""
        if self._handler.game_listens:
            state = "NORMAL" if contact.is_old else "FIRST_COLLISION"
            usual = contacts.swap_pose(contact.body, pose)
            replay(self._space, sensor, contact, ("post_solve",), state, self._errors, link)
            contacts.set_pose(contact.body, usual)

    def end_contact(self, sensor: Sensor, contact: Contact, is_removal: bool) -> None:
        if (contact.is_heard or contact.is_old) and self._handler.game_listens:
            self._replay(sensor, contact, ("separate",), "INVALIDATED" if is_removal else "CACHED")
        sensor.contacts.pop(contact.other, None)

    def end_contacts(self, sensor: Sensor) -> None:
        """Take the shape out of the Space, and send `separate` for all that it touches."""
        sensor.stays_in_space = False
        self.reset(sensor)
        for contact in list(sensor.contacts.values()):
            contact.pose = None
            self.end_contact(sensor, contact, True)

    def end_step_contacts(self) -> None:
        for missile in self.with_step_shape:
            if missile.sensor is not None:
                self.end_contacts(missile.sensor)

    def remove_step_shapes(self) -> None:
        while self.with_step_shape:
            self.take_back(self.with_step_shape.pop())

    def take_back(self, missile: MissileState) -> None:
        sensor = missile.sensor
        if sensor is None:
            return
        self.end_contacts(sensor)
        shape, missile.sensor = sensor.shape, None
        shape.body = None
        if isinstance(shape, MissileShape):
            shape.link(None)
            if len(self._spares) < _MOST_SPARES and bookkeeping.is_untouched(shape):
                self._spares.append(shape)

    def relink(self) -> None:
        """In a copy of the world, the shapes have lost their sensors."""
        for missile in self.with_lasting_shape:
            sensor = self.of(missile)
            if isinstance(sensor.shape, MissileShape):
                sensor.shape.link(sensor)
            if sensor.contacts:
                self.reset(sensor)

    def _fit(self, shape: pymunk.Circle, traits: Traits) -> None:
        # A sensor, since a solid body whose velocity is set in each step would pass into walls.
        properties.make_sensor(shape, traits.radius, self._handler.collision_type, traits.filter)
        if traits.solid is not None:
            shape.elasticity, shape.friction = traits.solid.elasticity, traits.solid.friction

    def _replay(
        self, sensor: Sensor, contact: Contact, phases: tuple[str, ...], state: str
    ) -> None:
        replay(self._space, sensor, contact, phases, state, self._errors)
