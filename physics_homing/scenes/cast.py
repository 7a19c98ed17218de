"""What a scene holds. Its targets and launchers are the library's specs, with a place added."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._assets import EXPLOSIONS, TRAILS
from .._checks import pair
from .._fields import (
    AREA,
    PAIR,
    REQUIRED,
    SMALLEST,
    Checked,
    Choice,
    Flag,
    Nested,
    Number,
    Spec,
    Whole,
    param,
)
from ..specs.launcher import LauncherSpec
from ..specs.missile import MissileSpec
from ..specs.target import FlareSpec, TargetSpec
from ..steering.rules import RULES, Rule

POINTER = "pointer"
MOST_PLACES = 1000
SWITCHED_FIELDS = ("steering", "lead", "predict", "avoid_walls", "navigate")
_LONGEST_TEXT = 200

Point = tuple[float, float]


def _text(name: str, value: Any) -> str:
    text = checks.instance(name, value, str)
    if len(text) > _LONGEST_TEXT or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise ValueError(
            f"{name} must be one line of up to {_LONGEST_TEXT} characters, "
            f"not {checks.brief(text)}."
        )
    return unicodedata.normalize("NFC", text)


def _places(name: str, value: Any) -> tuple[Point, ...]:
    points = checks.items(name, value, None, "a list of (x, y) points")
    if not 1 <= len(points) <= MOST_PLACES:
        raise ValueError(f"{name} must hold 1 to {MOST_PLACES:,} points, not {len(points):,}.")
    return tuple(pair(name, point) for point in points)


def _color(name: str, value: Any) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", checks.instance(name, value, str)):
        raise ValueError(f'{name} must be a colour such as "#ff8040", not {checks.brief(value)}.')
    return str(value)


TEXT = Checked(_text, "text in quotes", str)
PLACES = Checked(_places, "a list of points, [[x, y], ...] in px", list[Point])


@dataclass(frozen=True, kw_only=True)
class SceneWall(Spec):
    """A straight wall with round ends."""

    start: Point = param(REQUIRED, PAIR, "One end.")
    end: Point = param(REQUIRED, PAIR, "The other end.")
    thickness: float = param(12.0, Number("px", 0, 10_000), "Its width.")


@dataclass(frozen=True, kw_only=True)
class SceneStyle(Spec):
    """How a weapon looks."""

    trail: str = param("ribbon", Choice((*TRAILS, "none")), "What its missiles leave.")
    color: str | None = param(
        None, Checked(_color, '"#rrggbb"', str), "Of the trail. None: the team's."
    )
    width: float | None = param(None, Number("px", 0.1, 100), "Of the trail. None: by radius.")
    seconds: float | None = param(None, Number("s", 0.01, 10), "How long the trail lasts.")
    explosion: str = param("fireball", Choice((*EXPLOSIONS, "none")), "How a missile ends.")
    sprite: str = param("missile", Choice(("missile", "bullet", "none")), "A missile's picture.")


@dataclass(frozen=True, kw_only=True)
class SceneTarget(TargetSpec):
    """A group of like targets."""

    name: str | None = param(None, TEXT, "What launchers call the group.")
    positions: tuple[Point, ...] | None = param(None, PLACES, "One target starts at each.")
    count: int = param(0, Whole(0, MOST_PLACES), "This many more start at seeded places in `area`.")
    area: tuple[float, float, float, float] | None = param(
        None,
        AREA,
        "Where `count` puts them, and where one with a `control` roams until the player "
        "takes over. None: the whole scene.",
    )
    velocity: Point = param((0.0, 0.0), Checked(pair, "(x, y) in px/s", Point), "At the start.")
    sprite: str = param(
        "drone", Choice(("drone", "ball", "boss", "ship", "rock", "turret_base")), "Its picture."
    )
    points: int = param(1, Whole(-(10**6), 10**6), "Added to the score at each death.")
    control: str = param(
        "none",
        Choice(("none", "keys", "pointer", "drag")),
        "How the player moves it, in place of a `motion`.",
    )
    speed: float = param(300.0, Number("px/s", SMALLEST, 10**5), "Its top speed under `control`.")
    flare: FlareSpec | None = param(
        None,
        Nested((FlareSpec,)),
        "The decoy that it drops when a missile is in the decoy's range.",
    )
    flare_cooldown: float = param(2.0, Number("s", 0.1), "The least time between two decoys.")
    hidden: bool = param(False, Flag(), "Nothing locks on it, but it can be struck.")
    parries: bool = param(False, Flag(), "A missile that strikes it rebounds, and joins its team.")
    layer: str | None = param(
        None, TEXT, "A layer of the `map`. Each of its solids is a target that breaks."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.layer is not None:
            self._check_layer()
        elif not self.headcount:
            raise ValueError("positions is missing. Give positions = [[x, y]], or a count.")
        if self.control != "none" and self.motion is not None:
            raise ValueError("motion cannot go with a control, which moves it. Remove one of them.")
        if self.name == POINTER:
            raise ValueError(f'name cannot be "{POINTER}", which means the mouse. Choose another.')

    def _check_layer(self) -> None:
        unwanted: dict[str, object] = {
            "positions": self.positions,
            "count": self.count,
            "name": self.name,
        }
        unwanted |= {"control": self.control != "none", "flare": self.flare, "motion": self.motion}
        unwanted["respawn.area"] = self.respawn and self.respawn.area
        for key in (key for key, value in unwanted.items() if value):
            raise ValueError(f"{key} cannot go with a layer, whose solids stay put. Remove it.")

    @property
    def headcount(self) -> int:
        """How many targets the group has, apart from those of a `layer`."""
        return len(self.positions or ()) + self.count


@dataclass(frozen=True, kw_only=True)
class SceneLauncher(LauncherSpec):
    """A group of like launchers."""

    positions: tuple[Point, ...] = param(
        ((0.0, 0.0),), PLACES, "One stands at each. On a `mount`, they count from its centre."
    )
    angle: float = param(0.0, Number("rad", -checks.LARGEST), "Where the barrel points at first.")
    mount: str | None = param(None, TEXT, "The name of a group of targets, which each carry it.")
    aim: str | None = param(
        None,
        TEXT,
        'What the barrel faces: "pointer", or the name of a group of targets. None: the target '
        "that its missiles will chase.",
    )
    target: str | None = param(
        None, TEXT, 'What its missiles follow: "pointer" or a target\'s name. None: they choose.'
    )
    player: bool = param(
        False, Flag(), "A click fires it, and it is `automatic` only until the player takes over."
    )
    single: bool = param(False, Flag(), "Automatic fire waits until its last missile is spent.")
    crosshair: bool = param(False, Flag(), "Mark what the barrel faces.")
    visible: bool = param(True, Flag(), "Draw it as a turret.")
    label: str | None = param(None, TEXT, "A caption, shown with its hits and time of flight.")
    tether: float | None = param(
        None, Number("px", 1), "A rope of this length ties each missile to where it was fired."
    )
    style: SceneStyle | None = param(
        None, Nested((SceneStyle,)), "How its missiles look. None: the scene's `trail`."
    )


@dataclass(frozen=True, kw_only=True)
class SceneSwitch(Spec):
    """A change to the scene or to its first launchers, which one of the keys 1 to 9 switches."""

    label: str = param(REQUIRED, TEXT, "What the help calls it.")
    on: bool = param(False, Flag(), "It is on at the start.")
    enables: str | None = param(
        None, TEXT, "The bodies, winds and blasts with this name are there only while it is on."
    )
    steering: Rule | None = param(None, Nested(RULES, "rule"), "The rule of the next missiles.")
    share_target: bool = param(False, Flag(), "All its missiles follow what the barrel faces.")
    lead: float | None = param(None, Number("", 0, 1), "The `lead` of the next missiles.")
    predict: str | None = param(None, Choice(("straight", "curved")), "Their `predict`.")
    avoid_walls: float | None = param(None, Number("px"), "Their `avoid_walls`.")
    navigate: bool | None = param(None, Flag(), "Their `navigate`.")
    weapon: MissileSpec | None = param(
        None,
        Nested((MissileSpec,)),
        "A whole new weapon, which joins the launchers' team. It turns the other switches off.",
    )
    style: SceneStyle | None = param(None, Nested((SceneStyle,)), "The look of the next missiles.")
