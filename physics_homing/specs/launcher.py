"""What fires missiles."""

import math
from dataclasses import dataclass

from .._fields import USUAL_SPIN, USUAL_WAIT, Flag, Nested, Number, Spec, Whole, param
from .missile import MissileSpec

_WAIT = Number("s", usual=USUAL_WAIT)
_SHORT_WAIT = Number("s", slider=(0, 5), usual=USUAL_WAIT)


@dataclass(frozen=True, kw_only=True)
class LauncherSpec(Spec):
    """A kind of launcher."""

    missile: MissileSpec = param(MissileSpec(), Nested((MissileSpec,)), "What it fires.")
    turn_rate: float | None = param(
        None,
        Number("rad/s", usual=USUAL_SPIN),
        "How fast the barrel turns; 0 fixes it. None: instantly.",
    )
    barrel: float = param(0.0, Number("px"), "Missiles start this far from the pivot.")
    cooldown: float = param(0.25, _WAIT, "The time between two salvos. 0: one in each step.")
    ammo: int | None = param(None, Whole(), "Starting ammunition. None: unlimited.")
    automatic: bool = param(False, Flag(), "It fires whenever it is ready and can get a lock.")
    salvo: int = param(1, Whole(1, 10_000), "How many missiles one shot fires.")
    fan: float = param(
        0.0,
        Number("rad", 0, math.tau),
        "The angle from a salvo's first missile to its last. A whole turn gives an even ring.",
    )
    interval: float = param(0.0, _WAIT, "The time between the missiles of a salvo.")
    arc: float | None = param(
        None,
        Number("rad", 0, math.pi),
        "The barrel turns, and picks targets, at most this far to either side of the angle that it "
        "was added with. None: all round.",
    )
    aim_tolerance: float | None = param(
        None,
        Number("rad", 0, math.pi),
        "Automatic fire waits until the barrel is this near to its aim. "
        "None: it waits only if its missile cannot steer.",
    )
    magazine: int | None = param(
        None, Whole(1, slider=(1, 40)), "It reloads after this many missiles. None: it never does."
    )
    reload_time: float = param(1.0, _SHORT_WAIT, "How long it takes to refill the magazine.")
    lock_time: float = param(
        0.0, _SHORT_WAIT, "It must keep a target in sight for this long before its missiles home."
    )
