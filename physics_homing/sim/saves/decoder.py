"""Reads the JSON values that `encoder` writes. It makes only specs, events and handles."""

from collections.abc import Callable, Mapping
from typing import Any

import pymunk

from ... import _checks as checks
from ..._fields import Choice
from ...events import EVENTS
from ...specs.missile import MissileSpec
from ...specs.target import TargetSpec
from ...steering.custom import per_missile
from ..core import Core
from ..handles.checks import checked_body, checked_team
from ..physics.raw import bookkeeping
from ..sprites.group import collection_of
from ..state.launcher import LauncherState
from ..state.missile import MissileEnd, MissileState
from ..state.target import FLARE, MISSILE, NO_BODY, TARGET, TargetState
from ..targets import lives
from .encoder import SPECS


class KilledSprite:
    """Stands for a sprite that was killed before the save. The next step removes its target."""

    def __init__(self, x: float = 0, y: float = 0) -> None:
        self.rect = x, y, 0, 0  # a `Follow` may go on flying to it

    def alive(self) -> bool:
        return False

    def __call__(self) -> tuple[float, float]:
        return 0.0, 0.0


class MissingName(ValueError):
    """The save is sound, but the game has not given an object that it needs."""


class Decoder:
    """`makers` has a function for each tag whose value is the number of a thing in the world."""

    def __init__(
        self, core: Core, names: Mapping[str, Any], makers: dict[str, Callable[[int], Any]]
    ) -> None:
        self._core, self._names, self._makers = core, names, makers
        self.spent: dict[int, MissileState] = {}
        self.launchers: dict[int, LauncherState] = {}  # those that `makers` has made
        self._listed: dict[str, list[Any]] = {}  # the sprites of each named group
        self._gone: dict[int, TargetState] = {}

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
                return self._core.space.static_body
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
                body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
                return body if inner is None else self._shape_at(inner) or _shape_on(body)
            case "member":
                listed = self._listed.get(inner[0]) or list(collection_of(self.named(inner[0])))
                if len(self._listed.setdefault(inner[0], listed)) != inner[2]:
                    raise MissingName(
                        f"the group {checks.brief(inner[0])} has {len(listed)} sprites, and had "
                        f"{checks.brief(inner[2])}: fill it as it was when saved, in that order."
                    )
                return listed[inner[1]]
            case "killed":
                return KilledSprite(*map(_finite, inner or ()))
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
        box = pymunk.BB(*map(_finite, sides))
        near = self._core.space.bb_query(box, pymunk.ShapeFilter())
        return next((shape for shape in near if shape.bb == box), None)

    def _spent(
        self, serial: int, pose: Any, spec: Any, team: Any, data: Any, owner: Any, launcher: Any
    ) -> MissileState:
        if serial not in self.spent:
            core, (x, y, angle, vx, vy, age) = self._core, map(_finite, pose)
            traits = core.traits_for(checks.instance("a spec", self.decode(spec), MissileSpec))
            missile = MissileState(
                checks.whole("a serial", serial, -1, 2**62), traits, NO_BODY, 0.0
            )
            missile.has_body, missile.end = False, MissileEnd(((x, y), angle, (vx, vy)), age, None)
            missile.join(checked_team(team), checked_body(core, "an owner", self.decode(owner)))
            self.spent[serial], missile.handle = missile, core.make_handle(core, missile)
            missile.handle.data = self.decode(data)
            if launcher is not None:
                self.decode(launcher)
                missile.launcher = self.launchers[launcher["launcher"]]
        return self.spent[serial]

    def _gone_target(
        self, serial: int, kind: str, place: Any, spec: Any, team: Any, data: Any
    ) -> TargetState:
        if serial not in self._gone:
            x, y = map(_finite, place)
            kind = Choice((TARGET, MISSILE, FLARE)).check("a kind", kind)
            spec = checks.instance("a spec", self.decode(spec), TargetSpec)
            number = checks.whole("a serial", serial, 0, 2**62)
            target = self._gone[serial] = lives.gone_target(self._core, kind, number, spec, (x, y))
            target.team = checked_team(team)
            target.handle.data = self.decode(data)
        return self._gone[serial]


def _shape_on(body: pymunk.Body) -> pymunk.Shape:
    shape = pymunk.Circle(body, 1)
    bookkeeping.hold_body(shape)
    return shape


def _finite(value: Any) -> float:
    return checks.number("a number", value, -1e18, 1e18)
