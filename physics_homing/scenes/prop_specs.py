"""The loose bodies of a scene, and the winds and blasts that push things about."""

from dataclasses import dataclass
from typing import Any

from .. import _checks as checks
from .._fields import AREA, PAIR, REQUIRED, TEAM, Checked, Choice, Number, Spec, Whole, param
from .cast import PLACES, TEXT, Point

_SIDES = 4, 2000  # px
_STRONGEST = 1e6
_NAME = "What a switch calls it, in `enables`."


def _size(name: str, value: Any) -> Point:
    width, height = (checks.number(name, side, *_SIDES) for side in checks.pair(name, value))
    return width, height


def _force(name: str, value: Any) -> Point:
    x, y = (checks.number(name, part, -_STRONGEST, _STRONGEST) for part in checks.pair(name, value))
    return x, y


@dataclass(frozen=True, kw_only=True)
class SceneBody(Spec):
    """A group of like boxes or circles, which fall, tumble and get knocked about."""

    positions: tuple[Point, ...] = param(REQUIRED, PLACES, "The centre of one body starts at each.")
    shape: str = param("box", Choice(("box", "circle")), "Its shape.")
    size: Point = param(
        (40.0, 40.0),
        Checked(_size, f"(width, height), each {_SIDES[0]} to {_SIDES[1]:,} px", Point),
        "The size of a box.",
    )
    radius: float = param(20.0, Number("px", 2, 1000), "The size of a circle.")
    stack: int = param(1, Whole(1, 50), "Each position has a tower of this many, built upwards.")
    hung_from: Point | None = param(None, PAIR, "A rope ties each body to this point.")
    mass: float = param(1.0, Number("", 0.01, _STRONGEST), "Its mass. A missile's is 1 by default.")
    friction: float = param(0.7, Number("", 0, 100), "How much it grips what it touches.")
    elasticity: float = param(0.1, Number("", 0, 1), "The share of its speed that a rebound keeps.")
    damping: float = param(
        1.0,
        Number("", 0, 1),
        "The share of its speed that it keeps each second. Below 1, it slides to a stop.",
    )
    points: int = param(
        0, Whole(-(10**6), 10**6), "Added to the score once it has moved by its own height."
    )
    name: str | None = param(None, TEXT, _NAME)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hung_from is not None and self.stack > 1:
            raise ValueError("hung_from cannot go with a stack. Remove one of them.")
        if self.shape == "circle" and self.size != SceneBody.size:
            raise ValueError("size belongs to a box. Give a circle a radius instead.")
        if self.shape == "box" and self.radius != SceneBody.radius:
            raise ValueError('radius belongs to a circle. Add shape = "circle", or give a size.')

    @property
    def height(self) -> float:
        """Of one body."""
        return self.size[1] if self.shape == "box" else 2 * self.radius


@dataclass(frozen=True, kw_only=True)
class SceneWind(Spec):
    """An area that pushes each body and missile whose centre is inside it."""

    area: tuple[float, float, float, float] = param(REQUIRED, AREA, "Where it blows.")
    force: Point = param(
        REQUIRED,
        Checked(_force, f"(x, y), each up to {_STRONGEST:,.0f} either way", Point),
        "The push. It speeds up a mass of 1 by this many px/s in each second.",
    )
    name: str | None = param(None, TEXT, _NAME)


@dataclass(frozen=True, kw_only=True)
class SceneBlast(Spec):
    """A harmless explosion that goes off whenever a missile reaches a certain age."""

    position: Point = param(REQUIRED, PAIR, "Its centre.")
    after: float = param(REQUIRED, Number("s"), "The age of the missile that sets it off.")
    radius: float = param(150.0, Number("px", 1), "How far it reaches, at full strength.")
    impulse: float = param(
        400.0, Number("mass*px/s", -_STRONGEST, _STRONGEST), "The push. A negative value pulls."
    )
    team: str | int = param("blast", TEAM, "It does not push this team.")
    name: str | None = param(None, TEXT, _NAME)
