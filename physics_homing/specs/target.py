"""Things to shoot at."""

from dataclasses import dataclass

from .._fields import AREA, SMALLEST, TEAM, USUAL_WAIT, Flag, Nested, Number, Spec, param
from .motion import MOTIONS, Motion


@dataclass(frozen=True)
class Respawn(Spec):
    """A new life after each death, at a seeded random free place. It waits until one is free."""

    delay: float = param(1.0, Number("s", usual=USUAL_WAIT), "The time from death to the new life.")
    area: tuple[float, float, float, float] | None = param(
        None, AREA, "Where it may appear. None: where it first did."
    )


@dataclass(frozen=True, kw_only=True)
class TargetSpec(Spec):
    """A kind of target. A tracked body keeps its own shapes, mass and motion."""

    radius: float = param(16.0, Number("px", SMALLEST), "Its collision radius.")
    health: float = param(
        1.0, Number("", SMALLEST, infinite=True), "Starting health. inf is indestructible."
    )
    respawn: Respawn | None = param(
        None, Nested((Respawn,)), "How it comes back. None: it stays dead."
    )
    team: str | int | None = param(None, TEAM, "Missiles of this team ignore it. None: no team.")
    motion: Motion | None = param(
        None,
        Nested(MOTIONS, "kind"),
        "How the library moves it. None: it keeps its velocity, and ignores gravity and walls.",
    )
    mass: float = param(1.0, Number("", SMALLEST), "Its mass, for blasts and collisions.")


@dataclass(frozen=True, kw_only=True)
class FlareSpec(Spec):
    """A decoy. Each hostile missile that comes in range is fooled or not, once and for all."""

    chance: float = param(0.5, Number("", 0, 1), "The share of missiles that it fools.")
    range: float = param(250.0, Number("px"), "Missiles notice it this near.")
    lifetime: float = param(2.0, Number("s", SMALLEST), "It burns out after this long.")
    radius: float = param(6.0, Number("px", SMALLEST), "Its collision radius.")
    team: str | int | None = param(None, TEAM, "It never fools this team's missiles.")
    detonates: bool = param(
        True, Flag(), "Fooled missiles explode on it. False: they fly through it."
    )
