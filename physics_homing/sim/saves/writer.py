"""Turns a capture into the document that bytes hold, and into a digest."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pymunk

from ...specs.motion import Marker
from ..callbacks import events_from
from ..physics.outlines import corners_of
from ..state import features
from ..state.table import Table
from ..state.targets import MARKER
from ..state.world_state import State
from .capture import Capture
from .values import Encoder, checked_names, outline

SPACE_SETTINGS = (
    "damping",
    "iterations",
    "collision_slop",
    "collision_bias",
    "sleep_time_threshold",
    "idle_speed_threshold",
)
LAUNCHER_FIELDS = ("mount", "angle", "ammo", "carrier", "ready_at", "salvo")


def document(saved: Capture, names: Any) -> dict[str, Any]:
    names, bridge, links = checked_names(names), saved.core.bridge, saved.links
    encoder, state = Encoder(saved, names), _state_of(saved)
    try:
        result = _simulation(saved, state, lambda spec: encoder.encode(spec, "a spec"))
        data = {
            "missiles": encoder.encode(saved.missile_data, "a missile's data"),
            "targets": [encoder.encode(target.data, "a target's data") for target in saved.targets],
            "launchers": encoder.encode(saved.launcher_data, "a launcher's data"),
        }
    except RecursionError:
        raise ValueError(
            "data contains itself, or is nested too deeply: give it a name in names."
        ) from None
    size, space, needed = bridge.arena.size, bridge.space, _needed_keys(state, links, encoder)
    row_of = {body_id: row for row, body_id in enumerate(saved.poses.frame.ids.tolist())}
    poses = _pose_table(saved, slice(None))
    numbers = {link: number for number, link in links["launchers"].items()}

    def pose(body: pymunk.Body) -> Any:
        return poses[row_of[body.id]] if body.id in row_of else None

    def made_by_library(link: Any, outside: Any) -> Any:
        if not link.has_own_body:
            return None
        return [
            _surface(link.shape),
            outside is None,
            pose(link.body) if outside is None else _flat(*outside, 0j, 0),
        ]

    return result | {
        "world": {
            "seed": state.seed,
            "wrap": size and _flat(size),
            "timestep": saved.timestep,
            "collision_type": bridge.handler.collision_type,
            "shape_filter": list(bridge.missile_bodies.world_filter),
            "owed": state.clock.owed,
        },
        "space": {name: getattr(space, name) for name in SPACE_SETTINGS}
        | {"gravity": space.gravity},
        "walls": [
            [_flat(*corners_of(s)[0]), corners_of(s)[1], _surface(s), pose(b)]
            for s, b in saved.walls
        ],
        "target_bodies": [[t.link.slot, made_by_library(t.link, t.outside)] for t in saved.targets],
        "fired_by": [numbers.get(link.launcher, 0) for link in links["missiles"].values()],
        "objects": [
            [key, encoder.encode(thing, "the world") if key in needed else encoder.optional(thing)]
            for key, thing in links["objects"].items()
        ],
        "dead_things": [
            [slot, encoder.encode(thing, "a lock")]
            for slot, thing in links["things"].items()
            if state.targets.removed[slot] and slot not in links["targets"]
        ],
        "named_poses": {
            name: [pose(thing), _flat(*saved.contacts.pushes.get(thing, (0j, 0)))]
            for name, thing in names.items()
            if isinstance(thing, pymunk.Body)
            and thing.id in row_of
            and "name" in encoder.encode(thing, "")
        },
        "touching": [
            [link.serial, encoder.optional(shape), on] for link, shape, on in saved.touching
        ],
        "exploded": encoder.encode(saved.exploded, "a blast"),
        "events": encoder.encode(events_from(saved.messages), "an undelivered event"),
        "data": data,
    }


def digest(saved: Capture) -> str:
    total = hashlib.sha256()

    def hashed(array: Any) -> None:
        kind = "<f8" if array.dtype.kind in "fc" else "<i8"
        values = np.ascontiguousarray(array).view(np.float64) + 0.0 if kind == "<f8" else array
        total.update(values.astype(kind).tobytes())

    others = _pose_table(saved, saved.poses.other_rows)
    others = others[others.any(axis=1)]  # `space.static_body` is made only when it is first used
    hashed(others[np.lexsort(others.T)])
    text = json.dumps(_simulation(saved, _state_of(saved), outline), default=hashed)
    total.update(text.encode())
    return total.hexdigest()[:32]


def _state_of(saved: Capture) -> State:
    state = State(saved.core.state.seed)
    state.load(saved.state)
    return state


def _simulation(saved: Capture, state: State, describe: Callable[[Any], Any]) -> dict[str, Any]:
    """The part of the document that two peers must agree on."""
    numbers: dict[str, int] = {}
    specs: list[Any] = []
    by_id: dict[int, int] = {}

    def number_of(spec: Any) -> int:
        if id(spec) not in by_id:
            value = describe(spec)
            by_id[id(spec)] = number = numbers.setdefault(json.dumps(value), len(specs))
            specs.extend([value] * (number == len(specs)))
        return by_id[id(spec)]

    def columns(table: Table, rows: Any) -> dict[str, Any]:
        stored = [name for name, column in table.columns().items() if column.stored]
        items = [number_of(table.items[row]) for row in rows.tolist()]
        return {name: table.whole(name)[rows] for name in stored} | {
            "spec": np.array(items, np.int64)
        }

    missiles, clock = state.missiles, state.clock
    flying = columns(missiles, missiles.flying_rows())
    flying["flags"] &= features.IN_FLIGHT
    flying["pose"] = _pose_table(saved, saved.poses.missile_rows).ravel()
    markers = dict(saved.markers)
    return {
        "clock": {"time": clock.time, "steps": clock.steps, "substeps": clock.substeps},
        "made": vars(state.made),
        "random": {
            name: np.array(stream.getstate()[1], np.int64) for name, stream in state.random.items()
        },
        "teams": list(state.teams),
        "missiles": flying,
        "exclusions": sorted([serial, *each] for serial, each in missiles.exclusions.items()),
        "targets": columns(state.targets, np.arange(state.targets.count)),
        "living": list(state.targets.living),
        "launchers": [
            {name: getattr(launcher, name) for name in LAUNCHER_FIELDS}
            | {name: _flat(*getattr(launcher, name)) for name in ("aim", "target", "sighted")}
            | {"number": number, "spec": number_of(launcher.spec), "place": _flat(launcher.place)}
            for number, launcher in state.launchers.items()
        ],
        "bursts": [
            [b.serial, *_flat(b.point, b.eye), b.team, b.owner, b.ignored] for b in state.bursts
        ],
        "markers": [
            [key, *markers[thing]]
            for key, thing in saved.links["objects"].items()
            if isinstance(thing, Marker)
        ],
        "specs": specs,
    }


def _needed_keys(state: State, links: dict[str, dict[Any, Any]], encoder: Encoder) -> set[int]:
    """The keys that need names. A body outside the Space needs one only as a target's."""
    passing = {key for each in state.missiles.exclusions.values() for key in each.passing}
    targets = state.targets
    needed = ~targets.removed & (targets.kind >= MARKER)
    keys = {*targets.body[needed].tolist(), *targets.thing[needed].tolist()}
    return keys | {
        key for key in state.keys_in_use() - passing if encoder.was_in_space(links["objects"][key])
    }


def _pose_table(saved: Capture, rows: Any) -> Any:
    """Rows of x, y, angle, vx, vy, spin, fx, fy and torque."""
    frame, loads = saved.poses.frame, saved.poses.loads
    if not len(frame.ids):
        return np.zeros((len(np.atleast_1d(saved.poses.missile_rows)), 9))[rows]
    vectors = frame.position, frame.velocity, loads["force"]
    scalars = frame.angle, frame.spin, loads["torque"]
    parts = [part for v, s in zip(vectors, scalars, strict=True) for part in (v.real, v.imag, s)]
    return np.stack(parts, axis=1)[rows]


def _surface(shape: pymunk.Shape) -> list[Any]:
    return [
        shape.elasticity,
        shape.friction,
        shape.sensor,
        shape.collision_type,
        list(shape.filter),
    ]


def _flat(*values: Any) -> list[Any]:
    return [
        part
        for v in values
        for part in ((v.real + 0.0, v.imag + 0.0) if isinstance(v, complex) else (v,))
    ]
