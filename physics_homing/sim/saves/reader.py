"""Fills a new world from a saved document. It checks every value before the Space is touched."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pymunk

from ... import _checks as checks
from ...events import Event
from ...specs.launcher import LauncherSpec
from ...specs.missile import MissileSpec, check_filter
from ...specs.motion import Marker, Waypoints
from ...specs.target import FlareSpec, TargetSpec
from ..geometry.arena import as_vec
from ..handles.core import Core
from ..physics import internals, target_bodies
from ..physics.links import LauncherLink, MissileLink, TargetEnd, TargetLink
from ..physics.walls import Wall
from ..state import features
from ..state import targets as t
from ..state.missiles import Exclusions, MissileTable
from ..state.table import Table
from ..state.world_state import Aim, Burst, LauncherState
from ..systems import firing
from ..systems.targets import target_spec
from .decoder import Decoder, MissingName, checked_team, finite
from .writer import SPACE_SETTINGS

_BIG = 2**62


@contextlib.contextmanager
def reporting_damage() -> Iterator[None]:
    try:
        yield
    except MissingName as error:
        raise ValueError(str(error)) from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError(f"data is damaged, or names gives a wrong object: {error!r}") from None


def apply_space_settings(space: pymunk.Space, settings: Any) -> None:
    gravity = checks.point("gravity", settings["gravity"])
    space.gravity = gravity.real, gravity.imag
    for name in SPACE_SETTINGS:
        value = settings[name]
        if name == "iterations":
            space.iterations = checks.whole(name, value, 1, 10_000)
        elif value != getattr(space, name):
            setattr(space, name, checks.number(name, value, 0))


def _require(condition: Any, what: str) -> None:
    if not np.all(condition):
        raise ValueError(f"{what} is wrong")


def _columns(table: type[Table], stored: Any, count: int) -> dict[str, Any]:
    result = {}
    for name, (dtype, is_stored) in table.columns().items():
        if is_stored:
            kind, values = np.dtype(dtype).kind, np.array(stored[name])
            _require(values.shape == (count * (2 if kind == "c" else 1),), name)
            _require(not count or values.dtype.kind in ("if" if kind in "fc" else kind), name)
            endless = (values == np.inf) & (name in ("health", "due"))
            _require(name == "salt" or (endless | (np.abs(values.astype(float)) <= 1e18)), name)
            _require(kind != "i" or name == "salt" or (values >= 0), name)
            result[name] = (
                values.astype(np.float64).view(dtype) if kind == "c" else values.astype(dtype)
            )
    return result


def _set_state(body: pymunk.Body, pose: Any) -> None:
    x, y, angle, vx, vy, spin, fx, fy, torque = pose
    internals.set_pose(body, complex(x, y), angle)
    internals.set_velocity(body, complex(vx, vy), spin)
    internals.set_force(body, complex(fx, fy), torque)


def _pose(values: Any, count: int = 9) -> list[float]:
    return [finite(value) for value in checks.items("a pose", values, count, f"{count} numbers")]


def _set_surface(shape: pymunk.Shape, surface: Any) -> None:
    elasticity, friction, sensor, collision_type, only = surface
    shape.elasticity, shape.friction = finite(elasticity, 0), finite(friction, 0)
    shape.sensor = checks.instance("sensor", sensor, bool)
    shape.collision_type = checks.whole("collision_type", collision_type, 0, np.iinfo(np.uintp).max)
    shape.filter = check_filter("a filter", only)


class Reader:
    """`read` makes and checks everything while the Space's edits wait. `commit` cannot fail."""

    def __init__(self, core: Core, document: Any, names: Mapping[str, Any]) -> None:
        self._core, self._links, self._doc = core, core.bridge.links, document
        makers = {
            "missile": self._missile,
            "target": self._target,
            "wall": lambda n: self._walls[n][0],
        }
        makers["launcher"] = lambda number: self._links.launchers[number].handle
        self._decoder = Decoder(core, names, makers)
        self._walls: list[tuple[pymunk.Shape, pymunk.Body]] = []
        self._specs: dict[int, Any] = {}
        self._objects = dict(document["objects"])
        self._target_bodies = dict(document["target_bodies"])
        self._flying = _columns(
            MissileTable, document["missiles"], len(document["missiles"]["spec"])
        )
        self._slots = _columns(t.TargetTable, document["targets"], len(document["targets"]["spec"]))
        self._row_of = {serial: row for row, serial in enumerate(self._flying["serial"].tolist())}

    def read(self) -> None:
        doc, links, decode = self._doc, self._links, self._decoder.decode
        self._read_counters()
        self._read_walls()
        for entry in doc["launchers"]:
            link = links.launchers[entry["number"]] = LauncherLink(
                checks.whole("number", entry["number"], 1, self._core.state.made.launchers), None
            )
            link.handle = links.new_handle(link)
        for serial in self._row_of:
            self._missile(serial)
        for slot in self._target_bodies:
            self._target(slot)
        for key in self._objects:
            self._object(key)
        links.missiles = {serial: links.missiles[serial] for serial in self._row_of}
        self._read_targets()
        self._read_missiles()
        self._read_launchers()
        self._read_bursts()
        for name, handles in (
            ("missiles", links.missiles.values()),
            ("launchers", links.launchers.values()),
            ("targets", map(links.targets.get, self._target_bodies)),
        ):
            for each, data in zip(handles, doc["data"][name], strict=True):
                each.handle.data = decode(data)  # type: ignore[union-attr]
        self._events = [checks.instance("an event", each, Event) for each in decode(doc["events"])]
        self._touching = {
            (
                checks.instance("a missile's shape", links.missiles[serial].shape, pymunk.Shape),
                checks.instance("a contact", decode(shape), pymunk.Shape),
            ): checks.instance("a contact", verdict, bool)
            for serial, shape, verdict in doc["touching"]
        }
        self._markers = [
            (self._typed(key, Marker), checks.point("a marker", at)) for key, *at in doc["markers"]
        ]
        self._poses = [
            (
                checks.instance(name, self._decoder.named(name), pymunk.Body),
                _pose(pose),
                _pose(push, 3),
            )
            for name, (pose, push) in doc["named_poses"].items()
        ]

    def commit(self) -> None:
        bridge, pushes = self._core.bridge, {}
        for marker, place in self._markers:
            marker.position = place.real, place.imag
        for body, pose, (x, y, spin) in self._poses:
            _set_state(body, pose)
            pymunk.Body.update_position(body, 0)
            target_bodies.move_to(body, complex(*pose[:2]))
            if x or y or spin:
                pushes[body] = complex(x, y), spin
        bridge.restored_contacts = internals.ContactMemory(pushes, {})
        bridge.handler.resume(self._touching)
        self._core.outbox.messages = self._events  # type: ignore[assignment]

    def _read_counters(self) -> None:
        doc, state = self._doc, self._core.state
        clock, owed = doc["clock"], doc["world"]["owed"]
        state.clock.time = finite(clock["time"], 0)
        state.clock.steps = checks.whole("steps", clock["steps"], 0, _BIG)
        state.clock.substeps = checks.whole("substeps", clock["substeps"], 1)
        state.clock.owed = None if owed is None else checks.number("owed", owed, -1, 2)
        for name in vars(state.made):
            setattr(state.made, name, checks.whole(name, doc["made"][name], 0, _BIG))
        for name, stream in state.random.items():
            stream.setstate((3, tuple(doc["random"][name]), None))
        state.teams = {checked_team(team): number for number, team in enumerate(doc["teams"])}
        _require(
            list(state.teams.values()) == list(range(len(doc["teams"]))) and state.teams[None] == 0,
            "teams",
        )

    def _read_walls(self) -> None:
        walls = self._core.bridge.walls
        for numbers, radius, surface, pose in self._doc["walls"]:
            xs, ys = (_pose(numbers[axis::2], len(numbers) // 2) for axis in (0, 1))
            wall: Wall
            if len(xs) == 2:
                wall = walls.make_segment(
                    complex(xs[0], ys[0]), complex(xs[1], ys[1]), finite(radius, 0)
                )
            else:
                wall = walls.make_box((min(xs), min(ys), max(xs), max(ys)))
            _set_surface(wall[0], surface)
            if pose is not None:
                _set_state(wall[1], _pose(pose))
            self._walls.append(wall)
            walls.add(wall)

    def _spec(self, number: int, kind: Any) -> Any:
        if number not in self._specs:
            self._specs[number] = self._decoder.decode(
                self._doc["specs"][checks.whole("spec", number)]
            )
        _require(isinstance(self._specs[number], kind), "a spec")
        return self._specs[number]

    def _object(self, key: int) -> Any:
        objects = self._links.objects
        if key not in objects:
            checks.whole("a key", key, 1, self._core.state.made.keys)
            objects[key] = self._decoder.decode(self._objects[key])
        return objects[key]

    def _typed(self, key: int, kind: Any) -> Any:
        _require(isinstance(thing := self._object(key), kind), f"the type of {checks.brief(thing)}")
        return thing

    def _missile(self, serial: int) -> Any:
        links = self._links
        if serial not in links.missiles:
            row, stored = self._row_of[serial], self._doc["missiles"]
            link = links.missiles[serial] = MissileLink(
                serial, self._spec(stored["spec"][row], MissileSpec)
            )
            link.handle, pose = links.new_handle(link), _pose(stored["pose"][9 * row : 9 * row + 9])
            self._core.bridge.missile_bodies.launch(link, (0j, 0, 0j))
            _set_state(link.body, pose)
            if number := self._doc["fired_by"][row]:
                link.launcher = links.launchers[number]
        return links.missiles[serial].handle

    def _target(self, slot: int) -> Any:
        bridge, links, column = self._core.bridge, self._links, self._slots
        if slot in links.targets:
            return links.targets[slot].handle
        kind, key, made = (
            column["kind"].item(slot),
            column["body"].item(slot),
            self._target_bodies[slot],
        )
        _require(slot > t.POINT and t.TARGET <= kind <= t.FLARE, "a target's kind")
        spec = target_spec(
            self._spec(
                self._doc["targets"]["spec"][slot], FlareSpec if kind == t.FLARE else TargetSpec
            )
        )
        _require(made is not None or not column["followed"][slot], "a tracked sprite")
        removed, shape, missile, source = column["removed"].item(slot), None, None, None
        if made is not None:
            size = column["size"].item(slot)
            _require(not size or min(size.real, size.imag) > 0, "a sprite's size")
            body, shape = target_bodies.make_target(
                spec, bridge.target_group, sensor=False, size=size
            )
            if column["followed"][slot]:
                source = self._object(column["thing"].item(slot))
                _require(removed or hasattr(source, "rect") or callable(source), "a tracked sprite")
            _set_surface(shape, made[0])
            _set_state(body, _pose(made[2]))
            if made[1]:
                bridge.edits.add(body, shape)
        elif kind == t.MISSILE and not removed:
            missile = links.missile_of[self._missile(self._objects[key]["body_of"]["missile"]).body]
            body, shape = missile.body, missile.shape
        else:
            body = source = self._typed(key, pymunk.Body)
            _require(spec.motion is None, "a tracked body's motion")
            if not removed and column["alive"][slot] and body.space is not bridge.space:
                raise MissingName(
                    f"The body {self._objects[key]} is not in the Space: add it, and pass space=."
                )
        link = links.targets[slot] = TargetLink(
            slot, column["serial"].item(slot), kind, spec, body, shape, source, missile
        )
        link.handle = links.things[slot] = links.new_handle(link)
        if missile is not None:
            missile.hull = link
        if removed:
            team = self._core.state.team_name(column["team"].item(slot))
            link.end = TargetEnd(column["health"].item(slot), team, column["hidden"].item(slot))
        return link.handle

    def _read_targets(self) -> None:
        (state, bridge, _), links, column = self._core, self._links, self._slots
        table, dead = state.targets, dict(self._doc["dead_things"])
        _require(
            column["alive"][:2].all() and len(column["kind"]) >= 2 and not column["kind"][:2].any(),
            "a reserved slot",
        )
        _require(
            (column["team"] < len(state.teams))
            & (column["kind"] <= t.FLARE)
            & (column["life"] <= state.made.lives),
            "a target",
        )
        _require(
            ~(column["alive"] & column["removed"])
            & (~column["alive"] | (column["health"] > 0) | (column["kind"] < t.TARGET)),
            "a target's health",
        )
        for slot in range(2, len(column["kind"])):
            values = {name: values.item(slot) for name, values in column.items()}
            kind, link = values["kind"], links.targets.get(slot)
            _require((link is not None) == (kind >= t.TARGET), "a target's body")
            spec = self._spec(self._doc["targets"]["spec"][slot], object) if link else None
            table.add(spec, **values if kind else {"due": 0})
            for name in ("thing", "owner"):
                _require(not values[name] or self._object(values[name]) is not None, name)
            if link is None:
                _require(not values["followed"], "a slot")
            if link is not None:
                _require(
                    self._object(values["body"]) is link.body or values["removed"], "a target's key"
                )
                _require(values["alive"] or values["removed"] or link.spec.respawn, "a dead target")
                if isinstance(motion := link.spec.motion, Waypoints):
                    table.put(slot, goal=complex(*motion.points[values["waypoint"]]))
            elif kind and values["removed"]:
                links.things[slot] = self._decoder.decode(dead[slot])
                _require(not values["body"], "a removed target")
            elif kind:
                wanted = {t.BODY: pymunk.Body, t.SHAPE: pymunk.Shape, t.MARKER: Marker}[kind]
                links.things[slot] = self._typed(
                    values["body" if kind == t.BODY else "thing"], wanted
                )
                _require((kind == t.MARKER) == (not values["body"]), "a followed thing")
            if kind and values["body"]:
                self._typed(values["body"], pymunk.Body)
                bridge.attach(table, slot)
            if kind and not values["removed"]:
                _require(
                    links.slot_of.setdefault(link.body if link else links.things[slot], slot)
                    == slot,
                    "a slot",
                )
        table.free = [slot for slot in range(2, table.count) if table.kind[slot] == t.FREE]
        table.living = dict.fromkeys(self._doc["living"])
        _require(
            sorted(table.living) == (table.alive & (table.kind == t.TARGET)).nonzero()[0].tolist(),
            "living",
        )
        _require([type(slot) is int for slot in table.living], "living")

    def _slot(self, slot: Any) -> int:
        targets = self._core.state.targets
        _require(
            checks.whole("a slot", slot, 0, targets.count - 1) <= t.POINT or targets.kind[slot],
            "a lock",
        )
        return int(slot)

    def _read_missiles(self) -> None:
        state, column, table = self._core.state, self._flying, self._core.state.missiles
        _require(
            len(self._row_of) == len(column["serial"]) <= firing.MOST_MISSILES,
            "the missiles' serials",
        )
        _require(
            (column["serial"] < state.made.missiles) & (column["team"] < len(state.teams)),
            "a missile",
        )
        _require(
            (column["born"] <= state.clock.time) & (column["flags"] <= features.IN_FLIGHT),
            "a missile",
        )
        for slot in set(column["lock"].tolist()):
            self._slot(slot)
        for key in set(column["owner"].tolist()) - {0}:
            self._typed(key, pymunk.Body)
        for link in self._links.missiles.values():
            _require((link.hull is None) == (link.spec.health is None), "a missile's health")
            table.put(table.add(link.spec, link.serial), body_id=link.body_id)
        flags = table.whole("flags") & ~features.IN_FLIGHT | column["flags"]
        table.put(np.arange(len(flags)), **column | {"flags": flags})
        for serial, ignored, struck, passing in self._doc["exclusions"]:
            _require(serial in table.row_of, "an exclusion")
            for key in ignored:
                self._typed(key, pymunk.Body | pymunk.Shape)
            for key in passing:
                self._typed(key, pymunk.Shape)
            lives = tuple(checks.whole("a life", life, 0, _BIG) for life in struck)
            table.exclusions[serial] = Exclusions(tuple(ignored), lives, tuple(passing))
        _require(
            [
                s in table.exclusions
                for s in column["serial"][flags & features.EXCLUDES != 0].tolist()
            ],
            "an exclusion",
        )

    def _read_launchers(self) -> None:
        def aim(values: Any) -> Aim:
            return self._slot(values[0]), complex(*_pose(values[1:], 2))

        for entry in self._doc["launchers"]:
            spec, mount, ammo = (
                self._spec(entry["spec"], LauncherSpec),
                checks.whole("mount", entry["mount"], 0, _BIG),
                entry["ammo"],
            )
            self._links.launchers[entry["number"]].mount = (
                self._typed(mount, pymunk.Body) if mount else None
            )
            self._core.state.launchers[entry["number"]] = LauncherState(
                spec,
                mount,
                complex(*_pose(entry["place"], 2)),
                finite(entry["angle"]),
                None if ammo is None else checks.whole("ammo", ammo),
                self._slot(entry["carrier"]),
                aim(entry["aim"]),
                aim(entry["target"]),
                aim(entry["sighted"]),
                finite(entry["ready_at"], infinite=True),
                tuple((finite(time), finite(angle)) for time, angle in entry["salvo"]),
            ).arm(spec)

    def _read_bursts(self) -> None:
        state = self._core.state
        self._decoder.decode(self._doc["exploded"])
        for serial, *places, team, owner, ignored in self._doc["bursts"]:
            _require(serial not in self._links.exploded, "a blast")
            link = self._links.exploded[serial] = self._decoder.spent[serial]
            x, y, eye_x, eye_y = _pose(places, 4)
            for key in filter(None, [owner, *ignored]):
                self._typed(key, pymunk.Body | pymunk.Shape)
            side = (
                checks.whole("team", team, 0, len(state.teams) - 1),
                checks.whole("owner", owner, 0, _BIG),
            )
            state.bursts.append(
                Burst(
                    serial,
                    link.spec,
                    complex(x, y),
                    complex(eye_x, eye_y),
                    0.0,
                    *side,
                    tuple(ignored),
                )
            )


def world_options(document: Any) -> dict[str, Any]:
    """The arguments for `World`."""
    options = document["world"]
    return {
        "seed": checks.seed(options["seed"]),
        "wrap": None if options["wrap"] is None else as_vec(checks.size("wrap", options["wrap"])),
        "timestep": checks.number("timestep", options["timestep"], 1e-4, 1),
        "collision_type": checks.whole("collision_type", options["collision_type"], 1, 2**31 - 1),
        "shape_filter": check_filter("shape_filter", options["shape_filter"]),
    }


def load(core: Core, document: Any, names: Mapping[str, Any], *, own_space: bool) -> None:
    bridge = core.bridge
    bridge.edits.in_step = True
    try:
        with reporting_damage():
            if own_space:
                apply_space_settings(bridge.space, document["space"])
            reader = Reader(core, document, names)
            reader.read()
    except BaseException:
        bridge.handler.close()
        raise
    reader.commit()
    bridge.edits.in_step = False
    bridge.edits.apply()
