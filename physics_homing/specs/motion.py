"""How the library moves a target. With no motion, a target keeps its velocity through anything."""

from dataclasses import dataclass
from typing import Any

from pymunk import Vec2d

from .. import _checks as checks
from .._fields import PAIR, REQUIRED, SMALLEST, Checked, Flag, Number, Spec, param


class Marker:
    """A point that the game moves, such as a cursor. Missiles, launchers and targets follow it."""

    __slots__ = ("_place",)

    def __init__(self, position: checks.Pair) -> None:
        self.position = position

    @property
    def position(self) -> Vec2d:
        """Where it is. Set it to move it."""
        return Vec2d(self._place.real, self._place.imag)

    @position.setter
    def position(self, value: checks.Pair) -> None:
        self._place = checks.point("Marker.position", value)

    def __repr__(self) -> str:
        return f"Marker(({self._place.real:g}, {self._place.imag:g}))"


def _path(name: str, value: Any) -> tuple[tuple[float, float], ...]:
    points = checks.items(name, value, None, "a list of (x, y) points")
    if not points:
        raise ValueError(f"{name} must hold at least one (x, y) point.")
    return tuple(checks.pair(name, point) for point in points)


def _leader(name: str, value: Any) -> Any:
    if hasattr(value, "position"):
        checks.pair(f"{name}.position", value.position)
        return value
    return value if hasattr(value, "rect") else checks.pair(name, value)


_SPEED = Number("px/s")
_ACCELERATION = Number("px/s^2", SMALLEST)


@dataclass(frozen=True)
class Drift(Spec):
    """Floats without weight, and rebounds from walls."""

    speed: float | None = param(
        None,
        _SPEED,
        "It starts each life at this speed, in a random direction. None: it starts with the "
        "`velocity` that you gave it.",
    )


@dataclass(frozen=True)
class Bounce(Spec):
    """Falls under the Space's gravity, and always rebounds to the height at which it began."""


@dataclass(frozen=True)
class Circling(Spec):
    """Goes round a centre, at the distance at which it began."""

    center: tuple[float, float] = param(REQUIRED, PAIR, "What it goes round.")
    speed: float = param(
        100.0,
        Number("px/s", -checks.LARGEST),
        "Its speed along the circle. A positive speed goes clockwise on a pygame screen.",
    )


@dataclass(frozen=True)
class Waypoints(Spec):
    """Flies straight from point to point."""

    points: tuple[tuple[float, float], ...] = param(
        REQUIRED, Checked(_path, "a list of (x, y) in px", list[tuple[float, float]]), "The route."
    )
    speed: float = param(100.0, _SPEED, "Its speed.")
    loop: bool = param(True, Flag(), "Start again after the last point, or stop there.")


@dataclass(frozen=True)
class Follow(Spec):
    """Flies to a point and stops on it. Walls block it."""

    leader: Any = param(
        REQUIRED,
        Checked(
            _leader, "(x, y), or a Marker, Target, Body or tracked sprite", tuple[float, float]
        ),
        "What it follows.",
    )
    speed: float = param(200.0, _SPEED, "Its top speed.")
    acceleration: float = param(1500.0, _ACCELERATION, "How hard it can change course.")


@dataclass(frozen=True)
class Flee(Spec):
    """Dodges hostile missiles, and comes to rest when none is near. Walls block it."""

    speed: float = param(200.0, _SPEED, "Its top speed.")
    range: float = param(200.0, Number("px"), "It notices missiles this near.")
    acceleration: float = param(900.0, _ACCELERATION, "How hard it can change course.")


Motion = Drift | Bounce | Circling | Waypoints | Follow | Flee
MOTIONS = (Drift, Bounce, Circling, Waypoints, Follow, Flee)
SOLID_MOTIONS = (Drift, Bounce, Follow, Flee)  # these have dynamic bodies, which walls stop
