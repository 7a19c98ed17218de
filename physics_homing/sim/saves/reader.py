"""Builds a world's state from a document, and checks that its parts agree with each other."""

from collections.abc import Iterable, Mapping
from math import inf
from typing import Any

import pymunk

from ... import _checks as checks
from ..._vec import ZERO
from ...events import Event
from ...specs.launcher import LauncherSpec
from ...specs.missile import MissileSpec
from ...specs.motion import Marker, Waypoints
from ...specs.target import FlareSpec, TargetSpec
from ..awareness import locks
from ..core import FRAME_RATE_FIELDS, SAVED_CORE_FIELDS, Core
from ..handles.missile import Missile
from ..physics import target_bodies
from ..physics.raw import sleep
from ..physics.raw.solver_memory import SolverMemory
from ..physics.sweeping.colliders import fit_to_part, stand_in_for
from ..running.callbacks import message_for
from ..sprites.target import SpriteTarget
from ..state import target as kinds
from ..state.contact import Contact
from ..state.launcher import LAUNCHER_LOCKS, SAVED_LAUNCHER_FIELDS, LauncherState
from ..state.missile import FIXED_MISSILE_FIELDS, SAVED_MISSILE_FIELDS, Burst, MissileState
from ..state.target import (
    FIXED_TARGET_FIELDS,
    SAVED_LOCKABLE_FIELDS,
    SAVED_TARGET_FIELDS,
    Lockable,
    TargetState,
)
from ..targets import lives
from . import schema
from .decoder import Decoder, MissingName
from .poses import set_full_pose
from .sprite_reader import SpriteReader

_TARGET_ROW = {*FIXED_TARGET_FIELDS, *SAVED_TARGET_FIELDS, "team"} - {*SAVED_LOCKABLE_FIELDS}
_CHASED = {kinds.MARKER: Marker, kinds.BODY: pymunk.Body, kinds.SHAPE: pymunk.Shape}


def _require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} is wrong")


def _enter(things: dict[Any, Any], key: object, thing: Lockable) -> None:
    _require(things.setdefault(key, thing) is thing, "a thing that is listed twice")


def _copy(names: Iterable[str], row: object, state: object) -> None:
    for name in names:
        setattr(state, name, getattr(row, name))


def _set_surface(shape: pymunk.Shape, surface: schema.Surface) -> None:
    shape.elasticity, shape.friction, shape.sensor, shape.collision_type = surface[:4]
    shape.filter = pymunk.ShapeFilter(*surface[4])


class Reader:
    """Values may refer to any missile, target or launcher, so each is made when first asked for."""

    def __init__(self, core: Core, document: schema.Document, names: Mapping[str, Any]) -> None:
        self._core, self._document = core, document
        makers = {
            "missile": lambda serial: self._missile(serial).handle,
            "target": lambda index: self._target_at(index).handle,
            "stand_in": lambda index: stand_in_for(self._target_at(index)),
            "launcher": lambda number: self._launcher(number).handle,
            "wall": lambda index: self._walls[index],
        }
        self._decoder = Decoder(core, names, makers)
        self._missile_rows = {row.serial: row for row in document.missiles}
        self._launcher_rows = {row.number: row for row in document.launchers}
        self._named = set(map(id, names.values()))
        self._values = dict(document.objects)
        self._walls: list[pymunk.Shape] = []
        self._missiles: dict[int, MissileState] = {}
        self._launchers = self._decoder.launchers
        self._lockables: dict[int, Lockable] = {}
        self._objects: dict[int, Any] = {}
        self._specs: dict[int, Any] = {}
        self.idle: list[sleep.Idle] = []
        self.sprites = SpriteReader(core.sprites.roster, self._decoder, self._object)

    def read(self) -> None:
        core, document, decode = self._core, self._document, self._decoder.decode
        _copy({*SAVED_CORE_FIELDS} - {*FRAME_RATE_FIELDS}, document.counters, core)
        _copy(FRAME_RATE_FIELDS, document, core)
        core.has_broken_locks = True
        core.edits.is_shared |= bool(document.contacts)  # only a lasting shape has contacts
        core.route_work = dict(document.route_work)
        for name, stream in core.random.items():
            stream.setstate((3, document.random[name], None))
        for team in document.teams:
            core.note_team(team)
        self._walls += map(self._wall, document.walls)
        for group in document.groups:
            self.sprites.add_group(group, self._spec(group.spec, object))
        for untracked in document.untracked:
            self.sprites.add_untracked(untracked)
        core.missiles = {serial: self._missile(serial) for serial in sorted(self._missile_rows)}
        core.launchers = {number: self._launcher(number) for number in self._launcher_rows}
        core.sensors.with_lasting_shape = {m: None for m in core.missiles.values() if m.keeps_shape}
        self._list_lockables()
        for missile in document.missiles:
            self._link_missile(missile)
        for launcher in document.launchers:
            state = core.launchers[launcher.number]
            state.handle.data = decode(launcher.data)
            state.salvo_targets = tuple(filter(None, map(self._lock, launcher.salvo_targets)))
            for name in LAUNCHER_LOCKS:
                setattr(state, name, self._lock(getattr(launcher, name)))
        for contact in document.contacts:
            self._resume(contact)
        core.bursts = list(map(self._burst, document.bursts))
        events = [checks.instance("an event", each, Event) for each in decode(document.events)]
        core.outbox.messages = list(map(message_for, events))
        for body, seconds, sleeps in document.idle:
            self.idle.append(
                (checks.instance("a body", decode(body), pymunk.Body), seconds, sleeps)
            )
        for key, _ in document.markers:
            self._object(key, Marker)
        for name in document.named_poses:
            checks.instance(name, self._decoder.named(name), pymunk.Body)

    def move_the_games_things(self) -> None:
        """After `read`. It cannot fail."""
        memory = self._core.restored_memory = SolverMemory()
        for key, place in self._document.markers:
            self._object(key, Marker).position = place
        for row in self._document.missiles:
            owner = self._missiles[row.serial].owner
            if row.owner_velocity is not None and owner is not None and owner.space is None:
                owner.velocity = row.owner_velocity
        for name, (pose, push) in self._document.named_poses.items():
            body = self._decoder.named(name)
            set_full_pose(body, pose)
            pymunk.Body.update_position(body, 0)  # drops the push that pymunk had kept for it
            target_bodies.move_to(body, pose[:2])
            if push != (ZERO, 0):
                memory.pushes[body] = push

    def _wall(self, row: schema.Wall) -> pymunk.Shape:
        walls = self._core.walls
        shape: pymunk.Shape
        if len(row.corners) == 2:
            shape = walls.make_segment(row.corners[0], row.corners[1], row.radius)
        else:
            shape = walls.make_outline(row.corners)
        _set_surface(shape, row.surface)
        if row.pose is not None and shape.body is not None:
            set_full_pose(shape.body, row.pose)
        walls.add(shape)
        return shape

    def _spec(self, index: int, kind: Any) -> Any:
        if index not in self._specs:
            self._specs[index] = self._decoder.decode(self._document.specs[index])
        return checks.instance("a spec", self._specs[index], kind)

    def _object(self, key: int | None, kind: Any = object) -> Any:
        if key is not None and key not in self._objects:
            self._objects[key] = self._decoder.decode(self._values[key])
        thing = None if key is None else self._objects[key]
        _require(key is None or isinstance(thing, kind), f"the type of {checks.brief(thing)}")
        return thing

    def _parts(self, keys: list[int], kind: Any = pymunk.Body | pymunk.Shape) -> tuple[Any, ...]:
        return tuple(self._object(key, kind) for key in keys)

    def _missile(self, serial: int) -> MissileState:
        if serial not in self._missiles:
            core, row = self._core, self._missile_rows[serial]
            _require(serial < core.missiles_made and core.is_due(row.born), "a missile's age")
            traits = core.traits_for(self._spec(row.spec, MissileSpec))
            missile = MissileState(serial, traits, core.missile_bodies.clean_body(traits), row.born)
            self._missiles[serial], missile.handle = missile, core.make_handle(core, missile)
            if row.start_speed is None:
                row.start_speed = traits.launch_speed
            core.missile_bodies.launch(missile, (ZERO, 0.0, ZERO))
            _copy((*FIXED_MISSILE_FIELDS, *SAVED_MISSILE_FIELDS), row, missile)
            if row.pose is None:
                core.edits.remove(missile.body)
            else:
                set_full_pose(missile.body, row.pose)
        return self._missiles[serial]

    def _link_missile(self, row: schema.Missile) -> None:
        missile = self._missiles[row.serial]
        _require((missile.as_target is None) == (missile.traits.spec.health is None), "a health")
        _require(row.team in self._core.teams, "a missile's team")
        missile.join(row.team, self._object(row.owner, pymunk.Body))
        missile.lock, missile.struck = self._lock(row.lock), dict(row.struck) or None
        missile.ignored = self._parts(row.ignored)
        missile.passing = self._parts(row.passing, pymunk.Shape)
        missile.launcher = None if row.launcher is None else self._launcher(row.launcher)
        missile.handle.data = self._decoder.decode(row.data)

    def _launcher(self, number: int) -> LauncherState:
        if number not in self._launchers:
            core, row = self._core, self._launcher_rows[number]
            _require(number <= core.launchers_made, "a launcher's number")
            spec, mount = self._spec(row.spec, LauncherSpec), self._object(row.mount, pymunk.Body)
            traits = core.traits_for(spec.missile)
            launcher = LauncherState(number, spec, traits, mount, row.place, row.angle)
            self._launchers[number], launcher.handle = launcher, core.make_handle(core, launcher)
            _copy((*SAVED_LAUNCHER_FIELDS, "rest_angle"), row, launcher)
            has_room = (row.loaded or 0) <= min(
                spec.magazine or 0, inf if row.ammo is None else row.ammo
            )
            _require(has_room and (row.loaded is None) == (spec.magazine is None), "a magazine")
        return self._launchers[number]

    def _lock(self, index: int | None) -> Lockable | None:
        if index is not None and index not in self._lockables:
            row = checks.instance("a lock", self._document.lockables[index], schema.Lockable)
            if row.kind == kinds.POINT:
                thing = locks.point_at(row.last_position)
            elif row.kind == kinds.GONE:
                thing = locks.gone(self._object(row.thing))
            elif row.kind in _CHASED:
                _require(row.thing is not None, "a followed thing")
                thing = locks.new_chased(self._object(row.thing, _CHASED[row.kind]))
            else:
                thing = self._target(row, checks.instance("a target", row.target, schema.Target))
            _require(row.kind != kinds.GONE or not row.alive, "a thing that is gone")
            _copy(SAVED_LOCKABLE_FIELDS, row, thing)
            self._lockables[index] = thing
        return None if index is None else self._lockables[index]

    def _target_at(self, index: int) -> TargetState:
        return checks.instance("a target", self._lock(index), TargetState)

    def _target(self, outer: schema.Lockable, row: schema.Target) -> TargetState:
        core, kind, source = self._core, outer.kind, self._object(outer.thing)
        given = self._spec(row.spec, FlareSpec if kind == kinds.FLARE else TargetSpec)
        spec, shape, missile = lives.target_spec(given), None, None
        if row.followed and row.body is not None:
            sprite = self.sprites.target(row, source, spec, row.body.pose[:2])
            _set_surface(sprite.hit_shape(), (*row.body.surface[:2], True, *row.body.surface[3:]))
            _copy(_TARGET_ROW, row, sprite)
            sprite.side = row.team
            return sprite
        if row.body is not None:
            body, shape = target_bodies.make_target(spec, core.target_group, False)
            _set_surface(shape, row.body.surface)
            set_full_pose(body, row.body.pose)
            _require(outer.alive or not row.body.in_space, "a dead target's body")
        elif kind == kinds.MISSILE and row.removed:
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        elif kind == kinds.MISSILE:
            missile = self._missile(checks.whole("a missile's serial", row.missile, 0, 2**62))
            body = missile.handle.body
        elif isinstance(source, pymunk.Shape):
            body = source.body or kinds.NO_BODY
            if outer.alive and source.space is not core.space and id(source) in self._named:
                raise MissingName(f"{source!r} is not in the Space: add it, and pass space=.")
        else:
            body = checks.instance("a tracked body", source, pymunk.Body)
            if outer.alive and body.space is not core.space:
                raise MissingName(f"{body!r} is not in the Space: add it, and pass space=.")
        target = TargetState(kind, row.serial, spec, body, outer.last_position)
        _copy(_TARGET_ROW, row, target)
        target.side, target.shape, target.source = row.team, shape, source
        if row.body is not None and row.body.in_space:
            lives.add_to_space(core, target)
        if isinstance(source, pymunk.Shape):
            _require(shape is None and missile is None, "a tracked shape")
            fit_to_part(target, source)
        target.flare = given if kind == kinds.FLARE else None
        target.handle = core.make_handle(core, target)
        if missile is not None:
            missile.as_target, target.missile = target, missile.handle
        return target

    def _list_lockables(self) -> None:
        core, rows = self._core, self._document.lockables
        for index, row in enumerate(rows):
            thing = None if row is None else self._lock(index)
            if row is not None and row.target is not None and isinstance(thing, TargetState):
                thing.handle.data = self._decoder.decode(row.target.data)
                _check_target(core, thing)
                if not thing.removed:
                    _enter(core.lockables, thing.key(), thing)
                if isinstance(thing, SpriteTarget) and not thing.removed:
                    _enter(core.sprites.roster.targets, id(thing.source), thing)
            elif thing is not None and thing.kind in _CHASED:
                _enter(core.lockables, thing.handle, thing)
                core.chased[thing] = None
        targets = [each for each in core.lockables.values() if isinstance(each, TargetState)]
        core.targets = {each.serial: each for each in sorted(targets, key=lambda t: t.serial)}
        core.polled = {each: None for each in core.lockables.values() if each.is_polled}
        core.shootable_count = sum(each.kind == kinds.MISSILE for each in targets)
        living = map(self._target_at, self._document.living)
        core.living = dict.fromkeys(living)
        alive = {each for each in core.targets.values() if each.alive and each.kind == kinds.TARGET}
        _require(core.living.keys() == alive and len(core.targets) == len(targets), "living")

    def _resume(self, row: schema.Contact) -> None:
        missile = self._missiles[row.missile]
        other = checks.instance("a contact", self._decoder.decode(row.shape), pymunk.Shape)
        _require(missile.keeps_shape, "a contact")
        contact = Contact(missile.body, other, row.reach or missile.traits.radius)
        contact.is_vetoed = row.is_vetoed
        self._core.sensors.of(missile).contacts[other] = contact.resumed(missile.body)

    def _burst(self, row: schema.Burst) -> Burst:
        spent = self._decoder.spent[self._object(row.missile, Missile).serial]
        burst = Burst(spent, row.point, row.missile_centre, 0.0)
        burst.owner, burst.ignored = self._object(row.owner, pymunk.Body), self._parts(row.ignored)
        return burst


def _check_target(core: Core, target: TargetState) -> None:
    motion = target.spec.motion
    _require(target.serial < core.targets_made and target.life <= core.lives_made, "a serial")
    _require(target.team in core.teams, "a target's team")
    has_own_health = isinstance(target, SpriteTarget) and target.terms.health_name
    _require(target.health > 0 or not target.alive or has_own_health, "a target's health")
    _require(
        not target.alive if target.removed else target.alive or target.can_lie_dead(), "a life"
    )
    _require(motion is None or target.shape is not None, "a tracked body's motion")
    _require(
        not isinstance(motion, Waypoints) or target.waypoint < len(motion.points), "a waypoint"
    )
    if isinstance(target, SpriteTarget) and not target.removed:
        _require(target.can_be_moved() or callable(target.source), "a sprite")
