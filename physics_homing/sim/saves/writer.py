"""Turns a capture into the document that bytes hold, and into a digest. `schema` describes it."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import pymunk

from ..core import FRAME_RATE_FIELDS, SAVED_CORE_FIELDS
from ..physics.raw import properties
from ..physics.sweeping.colliders import outline_of
from ..running.callbacks import events_from
from ..sprites.group import Group, Terms
from ..sprites.target import SAVED_SPRITE_FIELDS, SpriteTarget
from ..state.launcher import LAUNCHER_LOCKS, SAVED_LAUNCHER_FIELDS, LauncherState
from ..state.missile import FIXED_MISSILE_FIELDS, SAVED_MISSILE_FIELDS, Burst, MissileState
from ..state.target import (
    FIXED_TARGET_FIELDS,
    GONE,
    MARKER,
    POINT,
    SAVED_LOCKABLE_FIELDS,
    SAVED_TARGET_FIELDS,
    Lockable,
    TargetState,
)
from .capture import LAUNCHER_FIELDS, Capture, fields_of
from .container import STORED_KEYS
from .encoder import Encoder, checked_names, outline

SPACE_SETTINGS = (
    *("gravity", "damping", "iterations", "collision_slop", "collision_bias"),
    *("sleep_time_threshold", "idle_speed_threshold"),
)

Json = dict[str, Any]


def document(saved: Capture, names: Any) -> Json:
    names = checked_names(names)
    encoder = Encoder(saved, names)
    try:
        simulation = _Simulation(saved, lambda spec: encoder.encode(spec, "a spec"))
        result = simulation.document()
        _add_data(saved, encoder, result)
        result["objects"] = [
            [key, encoder.encode(thing, "the world") if is_needed else encoder.optional(thing)]
            for key, thing, is_needed in simulation.objects.values()
        ]
    except RecursionError:
        raise ValueError(
            "data contains itself, or is nested too deeply: give it a name in names."
        ) from None
    core, space = saved.core, saved.core.space
    return result | {
        "world": {
            "seed": core.seed,
            "wrap": core.arena.size if core.arena.wraps else None,
            "timestep": saved.timestep,
            "collision_type": core.handler.collision_type,
            "shape_filter": core.shape_filter,
        },
        "space": {name: getattr(space, name) for name in SPACE_SETTINGS}
        | {"gravity": properties.gravity_of(space), "solver_mode": space.solver_mode.name},
        **_stored(
            {name: saved.numbers[SAVED_CORE_FIELDS.index(name)] for name in FRAME_RATE_FIELDS}
        ),
        "untracked": _untracked(saved, encoder),
        "walls": [_wall(saved, shape) for shape in saved.walls],
        "named_poses": {
            name: [saved.poses.of(thing), saved.memory.pushes.get(thing, ((0, 0), 0))]
            for name, thing in names.items()
            if isinstance(thing, pymunk.Body)
            and thing in saved.poses.row_of
            and "name" in encoder.encode(thing, "")
        },
        "contacts": [
            {"missile": missile.serial, "shape": encoder.optional(contact.other)}
            | {"reach": contact.reach, "is_vetoed": contact.is_vetoed}
            for missile, contact in saved.contacts
        ],
        "idle": [(encoder.optional(body), *rest) for body, *rest in saved.idle],
        "events": encoder.encode(events_from(saved.messages), "an undelivered event"),
    }


def digest(saved: Capture) -> str:
    poses = [saved.poses.of(each) for each in saved.poses.row_of if isinstance(each, pymunk.Body)]
    # `space.static_body` is made only when it is first used, so a pose of zeros does not count.
    others = sorted(pose for pose in poses if pose is not None and any(pose))
    text = json.dumps([others, _Simulation(saved, outline).document()])
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class _Simulation:
    """The part of the document that two peers must agree on. It numbers what it refers to."""

    def __init__(self, saved: Capture, describe: Callable[[Any], Any]) -> None:
        self._saved, self._describe = saved, describe
        self.objects: dict[int, tuple[int, Any, bool]] = {}  # by id: key, object, needs a name
        self._index_of = {thing: index for index, thing in enumerate(saved.lockable_values)}
        self._group_numbers: dict[Any, int] = {
            group: n for n, group in enumerate(saved.roster.groups)
        }
        self._spec_numbers: dict[int, int] = {}  # by id
        self._spec_texts: dict[str, int] = {}

    def document(self) -> Json:
        saved = self._saved
        counters = dict(zip(SAVED_CORE_FIELDS, saved.numbers, strict=True))
        for name in FRAME_RATE_FIELDS:
            del counters[name]
        return {
            "groups": [self._group(each) for each in saved.roster.groups],
            "counters": counters,
            "random": {name: state[1] for name, state in saved.random.items()},
            "teams": list(saved.teams),
            "route_work": list(saved.route_work.items()),
            "lockables": [_stored(self._lockable(each)) for each in saved.lockable_values],
            "living": [self._index_of[target] for target in saved.living],
            "missiles": [self._missile(each) for each in saved.missile_copies],
            "launchers": [_stored(self._launcher(each)) for each in saved.launcher_values],
            "bursts": [_stored(self._burst(each)) for each in saved.bursts],
            "markers": [[self._key(each, True), place] for each, place in saved.markers.items()],
            "specs": [json.loads(text) for text in self._spec_texts],
        }

    def _group(self, group: Group) -> Json:
        members = self._saved.roster.groups[group].values()
        return self._terms(group.terms) | {
            "is_walls": group.is_walls,
            "sprites": self._key(group.source, True),
            "spec": self._spec(group.spec),
            "members": [
                (
                    self._key(it.sprite, True),
                    [self._key(it.boxes[b], False) for b in sorted(it.boxes)],
                )
                for it in members
            ],
            "walls": [
                (sorted(each.boxes), each.corner, each.recent_move, each.moved_at, each.is_moving)
                for each in (members if group.is_walls else ())
            ],
        }

    def _terms(self, terms: Terms) -> Json:
        row = {"hitbox": terms.hitbox, "health_name": terms.health_name, "kills": terms.kills}
        return row | {"on_hit": self._key(terms.on_hit, True)}

    def _sprite(self, target: TargetState, has_gone: bool) -> Json:
        if not isinstance(target, SpriteTarget):
            return {"followed": False}
        saved = self._saved.roster.sprites[target]
        return (
            dict(zip(SAVED_SPRITE_FIELDS, saved.flags, strict=True))
            | self._terms(target.terms)
            | {
                "followed": True,
                "size": saved.size,
                "is_out": saved.is_out,
                "has_whole_health": target.has_whole_health,
                "sprite_health": saved.health,
                "group": None if has_gone else self._group_numbers.get(target.group),
            }
        )

    def _missile(self, missile: MissileState) -> Json:
        saved, launcher = self._saved, missile.launcher
        copy = saved.missile_copies[missile]
        return (
            {name: getattr(missile, name) for name in FIXED_MISSILE_FIELDS}
            | {name: getattr(copy, name) for name in (*SAVED_MISSILE_FIELDS, "team")}
            | {
                "spec": self._spec(copy.traits.spec),
                "pose": saved.poses.of(missile),
                "lock": copy.lock and self._index_of[copy.lock],
                "owner": self._key(copy.owner),
                "owner_velocity": copy.owner and saved.absent_owners.get(copy.owner),
                "ignored": [self._key(each) for each in missile.ignored],
                "passing": [self._key(each, False) for each in copy.passing],
                "struck": list((copy.struck or {}).items()),
                "launcher": launcher.number if launcher in saved.launcher_values else None,
            }
        )

    def _lockable(self, thing: Lockable) -> Json:
        values = dict(zip(fields_of(thing), self._saved.lockable_values[thing], strict=True))
        row = {"kind": thing.kind} | {name: values[name] for name in SAVED_LOCKABLE_FIELDS}
        if not isinstance(thing, TargetState):
            is_needed = True if thing.kind in (MARKER, GONE) else None
            return row | {
                "thing": None if thing.kind == POINT else self._key(thing.handle, is_needed)
            }
        has_gone = values["removed"] or (thing.part is not None and thing in self._saved.outside)
        return row | {
            "thing": self._key(thing.source, not has_gone),
            "target": {name: getattr(thing, name) for name in FIXED_TARGET_FIELDS}
            | {name: values[name] for name in (*SAVED_TARGET_FIELDS, "team") if name not in row}
            | self._sprite(thing, has_gone)
            | {
                "spec": self._spec(thing.flare or values["spec"]),
                "missile": thing.missile.serial
                if thing.missile and not values["removed"]
                else None,
            },
        }

    def _launcher(self, launcher: LauncherState) -> Json:
        values = dict(zip(LAUNCHER_FIELDS, self._saved.launcher_values[launcher], strict=True))
        return (
            {
                "number": launcher.number,
                "place": values["place"],
                "mount": self._key(launcher.mount),
            }
            | {name: values[name] for name in SAVED_LAUNCHER_FIELDS}
            | {name: self._index_of.get(values[name]) for name in LAUNCHER_LOCKS}
            | {"spec": self._spec(values["spec"]), "rest_angle": launcher.rest_angle}
            | {"salvo_targets": [self._index_of[each] for each in values["salvo_targets"]]}
        )

    def _burst(self, burst: Burst) -> Json:
        return {
            "missile": self._key(burst.handle, True),
            "point": burst.point,
            "missile_centre": burst.missile_centre,
            "owner": self._key(burst.owner),
            "ignored": [self._key(each) for each in burst.ignored],
        }

    def _key(self, thing: Any, is_needed: bool | None = None) -> int | None:
        """By default a body or a shape needs a name only if it is in the Space."""
        if thing is None:
            return None
        if is_needed is None:
            body = thing.body if isinstance(thing, pymunk.Shape) else thing
            is_needed = body in self._saved.poses.row_of
        key, _, was_needed = self.objects.get(id(thing), (len(self.objects), thing, False))
        self.objects[id(thing)] = key, thing, is_needed or was_needed
        return key

    def _spec(self, spec: Any) -> int:
        if id(spec) not in self._spec_numbers:
            text = json.dumps(self._describe(spec))
            self._spec_numbers[id(spec)] = self._spec_texts.setdefault(text, len(self._spec_texts))
        return self._spec_numbers[id(spec)]


def _add_data(saved: Capture, encoder: Encoder, result: Json) -> None:
    """Add each handle's `data` to its row, and the bodies that the library made to the targets'."""
    for row, copy in zip(result["missiles"], saved.missile_copies.values(), strict=True):
        row["data"] = encoder.encode(saved.data[copy.handle], "a missile's data")
    for row, launcher in zip(result["launchers"], saved.launcher_values, strict=True):
        row["data"] = encoder.encode(saved.data[launcher.handle], "a launcher's data")
    for row, target in zip(result["lockables"], saved.lockable_values, strict=True):
        if isinstance(target, TargetState):
            row["target"]["data"] = encoder.encode(saved.data[target.handle], "a target's data")
            row["target"]["body"] = _own_body(saved, target)
        if isinstance(target, SpriteTarget) and row["target"]["was_killed"]:
            names = (encoder.name_for(group) for group, _ in target.old_groups)
            row["target"]["old_groups"] = sorted({*filter(None, names)})


def _stored(row: Json) -> Json:
    return {STORED_KEYS.get(name, name): value for name, value in row.items()}


def _untracked(saved: Capture, encoder: Encoder) -> list[Json]:
    """Only a sprite that has a name can be found again."""
    rows = {}
    for each in saved.roster.untracked:
        if (name := encoder.name_for(each.sprite())) is not None:
            rows[name] = {"sprite": {"name": name}, "serial": each.serial, "team": each.team}
            if each.terms is not None:
                spec, terms = each.terms
                spec, on_hit = encoder.encode([spec, terms.on_hit], "a sprite")
                stored = terms.hitbox, terms.health_name, terms.kills, on_hit
                rows[name] |= {"spec": spec, "terms": stored}
    return [rows[name] for name in sorted(rows)]


def _own_body(saved: Capture, target: TargetState) -> Json | None:
    if isinstance(target, SpriteTarget):
        at_rest = *saved.roster.sprites[target].place, 0, 0, 0, 0, 0, 0, 0
        return {"surface": _surface(target.hit_shape()), "in_space": False, "pose": at_rest}
    if target.shape is None:
        return None
    pose = saved.poses.of(target.body)
    if target in saved.outside:
        (x, y), angle, (vx, vy) = saved.outside[target]
        pose = x, y, angle, vx, vy, 0, 0, 0, 0
    return {
        "surface": _surface(target.shape),
        "in_space": target not in saved.outside,
        "pose": pose,
    }


def _wall(saved: Capture, shape: pymunk.Shape) -> Json:
    edge, pose = outline_of(shape), shape.body and saved.poses.of(shape.body)
    return {
        "corners": edge.corners,
        "radius": edge.radius,
        "surface": _surface(shape),
        "pose": pose,
    }


def _surface(shape: pymunk.Shape) -> list[Any]:
    return [shape.elasticity, shape.friction, shape.sensor, shape.collision_type, shape.filter]
