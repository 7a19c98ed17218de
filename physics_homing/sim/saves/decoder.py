"""Reads the JSON values that `values` writes. It makes only specs, events and handles."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import pymunk

from ... import _checks as checks
from ..._fields import TEAM
from ...events import EVENTS
from ...specs.missile import MissileSpec
from ...specs.target import TargetSpec
from ...steering.custom import per_missile
from ..handles.core import Core
from ..physics.links import MissileEnd, MissileLink, TargetEnd, TargetLink
from ..state.targets import FLARE, MISSILE, TARGET
from .values import SPECS

_KINDS = {"target": TARGET, "missile": MISSILE, "flare": FLARE}


class MissingName(ValueError):
    """The save is sound, but the game has not given an object that it needs."""


class Decoder:
    """`makers` has a function for each of the tags "missile", "target", "launcher" and "wall"."""

    def __init__(
        self, core: Core, names: Mapping[str, Any], makers: dict[str, Callable[[int], Any]]
    ) -> None:
        self._core, self._names, self._makers = core, names, makers
        self.spent: dict[int, MissileLink] = {}
        self._gone: dict[int, TargetLink] = {}
        self._stand_ins: list[pymunk.Body] = []

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(each) for each in value]
        if not isinstance(value, dict):
            return value
        ((tag, inner),) = value.items()
        if tag in self._makers:
            return self._makers[tag](checks.whole(tag, inner, 0, 2**62))
        match tag:
            case "name":
                return self.named(inner)
            case "tuple":
                return tuple(self.decode(inner))
            case "vec":
                return pymunk.Vec2d(*(checks.real("a vector", part) for part in inner))
            case "dict":
                return dict(self.decode(inner))
            case "spec" | "event":
                cls = (SPECS if tag == "spec" else EVENTS)[inner[0]]
                return cls(**{name: self.decode(part) for name, part in inner[1].items()})
            case "per_missile":
                return per_missile(self.decode(inner))
            case "static_body":
                return self._core.bridge.space.static_body
            case "body_of":
                return self.decode(inner).body
            case "shape":
                shapes = list(self.decode(inner[0]).shapes)
                if checks.whole("a shape's index", inner[1]) >= len(shapes):
                    raise MissingName(
                        f"{inner[0]} has too few shapes: build it as it was when saved."
                    )
                return shapes[inner[1]]
            case "unnamed":
                self._stand_ins.append(body := pymunk.Body(body_type=pymunk.Body.STATIC))
                return body if inner is None else self._shape_at(inner) or pymunk.Circle(body, 1)
            case "spent":
                return self._spent(*inner).handle
            case "gone":
                return self._gone_target(*inner).handle
        raise ValueError(f"{checks.brief(tag)} is not a known kind of value")

    def named(self, name: Any) -> Any:
        if name not in self._names:
            raise MissingName(
                f"names has no entry {checks.brief(name)}, which the save needs: pass "
                f"names={{{checks.brief(name)}: that object}}."
                + checks.suggestion(name, self._names)
            )
        return self._names[name]

    def _shape_at(self, sides: Any) -> pymunk.Shape | None:
        box = pymunk.BB(*map(finite, sides))
        near = self._core.bridge.space.bb_query(box, pymunk.ShapeFilter())
        return next((shape for shape in near if shape.bb == box), None)

    def _spent(
        self, serial: int, pose: Any, spec: Any, team: Any, data: Any, owner: Any, launcher: Any
    ) -> MissileLink:
        if serial not in self.spent:
            x, y, angle, vx, vy, age = (finite(part) for part in pose)
            link = MissileLink(
                checks.whole("a serial", serial, -1, 2**62),
                checks.instance("a spec", self.decode(spec), MissileSpec),
            )
            link.end = MissileEnd(
                complex(x, y),
                angle,
                complex(vx, vy),
                None,
                age,
                checked_team(team),
                self.decode(owner),
            )
            link.handle = self._core.bridge.links.new_handle(link)
            self.spent[serial], link.handle.data = link, self.decode(data)
            if launcher is not None:
                link.launcher = self._core.bridge.links.launchers[launcher["launcher"]]
        return self.spent[serial]

    def _gone_target(
        self, serial: int, kind: str, place: Any, spec: Any, team: Any, data: Any
    ) -> TargetLink:
        if serial not in self._gone:
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            body.position = finite(place[0]), finite(place[1])
            spec = checks.instance("a spec", self.decode(spec), TargetSpec)
            link = TargetLink(
                0,
                serial,
                _KINDS[kind],
                spec,
                body,
                None,
                end=TargetEnd(0.0, checked_team(team), False),
            )
            link.handle = self._core.bridge.links.new_handle(link)
            self._gone[serial], link.handle.data = link, self.decode(data)
        return self._gone[serial]


def finite(value: Any, low: float = -1e18, *, infinite: bool = False) -> float:
    if infinite and isinstance(value, float) and math.isinf(value):
        return value
    return checks.number("a number", value, low, 1e18)


def checked_team(team: Any) -> Any:
    return None if team is None else TEAM.check("a team", team)
