"""Writes specs, handles, bodies and the game's `data` as JSON values.

None, booleans, numbers, strings and lists stand for themselves. Anything else is an object with
one key, which says what it is:

tuple, vec, dict                 its items, or a dict's pairs
spec, event                      a class name and its fields
name, per_missile                an entry of `names`; a function wrapped by `per_missile`
missile, target, launcher, wall  the library's thing of that number
stand_in, killed                 the circle of a tracked body with no shape; a killed sprite
member                           a named group, the index of a sprite in it, and its length
body_of, shape, static_body      such a thing's body; a body's shape by index; `space.static_body`
spent, gone, unnamed             a spent missile; a removed target; a body or shape with no name,
                                 which is looked for by its bounding box
"""

import dataclasses
import functools
from collections.abc import Mapping
from typing import Any

import pymunk

from ... import _checks as checks
from ..._fields import Spec
from ...events import EVENTS, Event, field_names
from ...specs.launcher import LauncherSpec
from ...specs.missile import Blast, Launch, MissileSpec, Seeker, Solid, Split, Then, Thrust, Weave
from ...specs.motion import MOTIONS, Marker
from ...specs.target import FlareSpec, Respawn, TargetSpec
from ...steering.custom import PerMissile, name_of
from ...steering.rules import RULES
from ..handles.launcher import Launcher
from ..handles.missile import Missile
from ..handles.target import Target
from ..physics.parts import BoxBody
from ..physics.raw import bookkeeping
from ..sprites.reading import centre_of, is_sprite
from ..sprites.target import SpriteTarget
from ..state.target import TargetState
from .capture import Capture

_SPECS = MissileSpec, Blast, Split, Launch, Weave, Seeker, Thrust, LauncherSpec, TargetSpec
SPECS: dict[str, Any] = {
    cls.__name__: cls for cls in (*_SPECS, Solid, Then, Respawn, FlareSpec, *MOTIONS, *RULES)
}


def checked_names(names: Any) -> Mapping[str, Any]:
    if names is not None and not (
        isinstance(names, Mapping) and all(isinstance(n, str) for n in names)
    ):
        raise TypeError(f"names must be a dict from strings to objects, not {checks.brief(names)}.")
    return names or {}


def outline(value: Any) -> Any:
    """For a digest: a spec's fields, with a function's name in place of the function."""
    if isinstance(value, Spec):
        fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return [type(value).__name__, *map(outline, fields)]
    if isinstance(value, tuple):
        return [outline(each) for each in value]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, PerMissile):
        return ["per_missile", outline(value.function)]
    if isinstance(value, functools.partial):
        return outline((value.func, value.args, tuple(value.keywords.items())))
    if getattr(value, "__name__", None) == "<lambda>":  # they all have that name
        code = value.__code__
        return outline((code.co_firstlineno, code.co_names, code.co_consts))
    return name_of(value) if hasattr(value, "__qualname__") else type(value).__name__


def _killed(sprite: Any) -> Any:
    return {"killed": centre_of(sprite) if is_sprite(sprite) else None}


class Encoder:
    def __init__(self, saved: Capture, names: Mapping[str, Any]) -> None:
        known: list[tuple[Any, Any]] = [(thing, {"name": name}) for name, thing in names.items()]
        known.append((bookkeeping.existing_static_body(saved.core.space), {"static_body": None}))
        for index, shape in enumerate(saved.walls):
            known += [(shape, {"wall": index}), (shape.body, {"body_of": {"wall": index}})]
        for number, launcher in saved.launchers.items():
            known.append((launcher.handle, {"launcher": number}))
        killed: list[tuple[Any, Any]] = []  # and other sprites that need no name
        self._names = {id(thing): name for name, thing in names.items()}
        for group, listed in saved.roster.listed.items():
            name, members = self.name_for(group.source), saved.roster.groups[group]
            gone = members.keys() - map(id, listed)
            killed[:0] = [(members[key].sprite, _killed(members[key].sprite)) for key in gone]
            killed += [
                (sprite, name and {"member": [name, index, len(listed)]})
                for index, sprite in enumerate(listed)
            ]
        for index, target in enumerate(saved.lockable_values):
            if isinstance(target, TargetState):
                value = {"target": index}
                known += [(target.handle, value), (target.stand_in, {"stand_in": index})]
                if target.shape or not target.is_polled:
                    known.append((target.body, {"body_of": value}))
            if isinstance(target, SpriteTarget):
                will_respawn = target.spec.respawn and saved.targets.get(target.serial) is target
                if will_respawn and saved.roster.sprites[target].is_out:
                    killed.append((target.source, None))
                elif target.group is None and target.is_killed():
                    killed.append((target.source, _killed(target.source)))
        for missile, copy in saved.missile_copies.items():
            value = {"missile": missile.serial}
            known.append((copy.handle, value))
            is_held = missile.body_is_exposed or hasattr(missile.body, "is_held")
            known += [(missile.body, {"body_of": value})] if is_held and missile.has_body else []
        self._known = {id(thing): value for thing, value in killed + known if thing is not None}

    def encode(self, value: Any, where: str) -> Any:
        """`where` names the value in the error for a missing name."""
        if value is None or type(value) in (bool, int, float, str):
            return value
        if (known := self._known.get(id(value))) is not None:
            return known
        if type(value) is list:
            return [self.encode(each, where) for each in value]
        if type(value) in (tuple, pymunk.ShapeFilter, pymunk.Vec2d):
            return {
                "vec" if type(value) is pymunk.Vec2d else "tuple": self.encode(list(value), where)
            }
        if type(value) is dict:
            return {"dict": [self.encode(list(pair), where) for pair in value.items()]}
        if type(value) in SPECS.values() or type(value) in EVENTS.values():
            name = type(value).__name__
            fields = {each: self._part(value, each, where) for each in field_names(type(value))}
            return {"event" if isinstance(value, Event) else "spec": [name, fields]}
        if isinstance(value, PerMissile):
            return {"per_missile": self.encode(value.function, where)}
        body = value.body if isinstance(value, pymunk.Shape) else None
        if body is not None and id(body) in self._known and not isinstance(body, BoxBody):
            return {"shape": [self._known[id(body)], list(body.shapes).index(value)]}
        if isinstance(value, Missile):
            pose = [*value.position, value.angle, *value.velocity, value.age]
            about = self.encode([value.spec, value.team, value.data], where)
            source = self.optional(value.owner), self.optional(value.launcher)
            return {"spent": [value.serial, pose, *about, *source]}
        if isinstance(value, Target):
            spec = dataclasses.replace(value.spec, motion=None)
            about = self.encode([spec, value.team, value.data], where)
            return {"gone": [value.serial, value.kind, list(value.position), *about]}
        kind = "a marker" if isinstance(value, Marker) else f"a {type(value).__name__}"
        raise ValueError(
            f"names has no entry for {checks.brief(value)}, {kind} in {where}: pass "
            'names={"some name": that object}, both to to_bytes and to World.from_bytes.'
        )

    def name_for(self, thing: Any) -> str | None:
        return self._names.get(id(thing))

    def optional(self, value: Any) -> Any:
        """A body, shape or launcher that the run can go on without."""
        try:
            return self.encode(value, "")
        except ValueError:
            if isinstance(value, pymunk.Shape):
                return {"unnamed": list(value.bb)}  # a level that is built alike has it there again
            return None if isinstance(value, Launcher) else {"unnamed": None}

    def _part(self, whole: Any, field: str, where: str) -> Any:
        value = getattr(whole, field)
        if isinstance(whole, Spec) and isinstance(value, str):  # such as a StrEnum's member
            return value
        if isinstance(whole, Event) and isinstance(value, pymunk.Shape | pymunk.Body):
            return self.optional(value)
        return self.encode(
            value, f"{type(whole).__name__}.{field}" if isinstance(whole, Spec) else where
        )
