"""Where a plain rule takes a missile, for a still target, without flying it.

docs/tuning.md derives both formulas. Below, `u` is the distance in turn radii.
"""

import math
from typing import Any

import numpy as np

from .. import _checks as checks
from .._arrays import Floats, Mask, Vectors
from ..steering.rules import CrossProduct, FixedTurn

_ANY_SIZE = np.finfo(np.float64).max
_FAR = 1e4  # turn radii; exp(-u) is 0 long before this
_NEWTON_STEPS = 6
_SHALLOW = 1e-7
_WIDEST_ORBIT, _RADII = 30, 80  # turn radii, and the points of the sum over them


def closest_approach(
    speed: Any, turn_rate: Any, distance: Any, bearing: Any, *, rule: type = CrossProduct
) -> Any:
    """The nearest that a missile ever comes to a still target, centre to centre, in px.

    It hits if that is under the sum of the two radii. `bearing` is the angle from the heading to
    the target, and `rule` is `CrossProduct` or `FixedTurn`, without the assist. Numbers give a
    float; arrays broadcast and give an array.

    >>> round(closest_approach(300, 4, 150, math.pi / 2), 1)
    30.5
    >>> round(closest_approach(300, 4, 100, math.pi / 2, rule=FixedTurn), 1)
    50.0
    """
    if rule is not CrossProduct and rule is not FixedTurn:
        raise (ValueError if isinstance(rule, type) else TypeError)(
            f"rule must be the class CrossProduct or FixedTurn, not {checks.brief(rule)}: "
            "only these have a formula. Use hit_map() to fly any other."
        )
    speed, turn_rate, distance, bearing = _arrays(
        speed=speed, turn_rate=turn_rate, distance=distance, bearing=bearing
    )
    with np.errstate(over="ignore", under="ignore", divide="ignore"):
        ahead, abeam = np.cos(bearing), np.abs(np.sin(bearing))
        # The sine of the float nearest to pi is 1e-16, yet that float means dead astern.
        abeam = np.where(abeam <= 4e-16 * np.minimum(np.abs(bearing), 1e3), 0, abeam)
        u = np.minimum(distance * turn_rate / np.where(speed > 0, speed, 1), _FAR)
        share = (_orbit if rule is CrossProduct else _circle)(u, ahead, abeam)
        never_nearer = (speed == 0) | ((ahead < 0) & ((abeam == 0) | (turn_rate == 0)))
        result = distance * np.where(never_nearer, 1, np.minimum(share, 1))
    return result if result.ndim else float(result)


def hits_in_steps(
    places: Vectors, turn_radius: float, hit_radius: float, turn: float, kinematic: bool
) -> Mask:
    """Where the cross-product rule hits on its first pass, when it turns by up to `turn` a step.

    The assist uses the same correction, for a target that is ahead.
    """
    u, near = np.clip(np.abs(places) / turn_radius, 1e-9, _FAR), hit_radius / turn_radius
    bearing = np.clip(np.abs(np.angle(places)), 1e-12, math.pi - 1e-12)
    ahead, log_constant = np.cos(bearing), np.log(u * np.sin(bearing)) - u
    # The distance that it covers towards or away from the target, weighted by how directly.
    radii = np.geomspace(near / 2, _WIDEST_ORBIT, _RADII)
    sines = np.exp(np.minimum(log_constant[..., None] + radii - np.log(radii), 0))
    legs = np.where(radii < u[..., None], 1, 2 * (ahead[..., None] < 0))
    covered = (np.sqrt(1 - sines**2) * legs * np.gradient(radii)).sum(axis=-1)
    drift = -ahead / 2 + (-covered / 2 if kinematic else covered / 2 - np.log(np.tan(bearing / 2)))
    hits: Mask = log_constant + min(turn, 1) * drift < math.log(near) - near
    return hits


def safe_distance(turn_radius: float, hit_radius: float, rule: type) -> float:
    """Beyond this, the rule hits a still target at every bearing but dead astern."""
    if turn_radius <= hit_radius:
        return 0.0
    if rule is FixedTurn:
        return 2 * turn_radius - hit_radius
    # The far root of r exp(-r / R) = h exp(-h / R), approached from above.
    distance = 1e3 * turn_radius
    for _ in range(200):
        distance = hit_radius + turn_radius * math.log(distance / hit_radius)
    return distance


def _orbit(u: Floats, ahead: Floats, abeam: Floats) -> Floats:
    """-R W0(-C / R) as a share of the distance. W e^W = x turns that into C exp(-W0)."""
    # How far -C / R lies from the branch point -1/e, as a logarithm. Summed like this it keeps
    # its digits on a nearly circular orbit, where W0 would magnify a rounding error to 1e-8.
    log_abeam = np.where(abeam > 0.9, np.log1p(-(ahead**2)) / 2, np.log(abeam))
    depth = np.clip((u - 1 - np.log(u)) - log_abeam, 0, _FAR)
    result: Floats = abeam * np.exp(-_lambert_w0(depth) - u)
    return result


def _lambert_w0(depth: Floats) -> Floats:
    """W0(-exp(-1 - depth)), by Newton's method on t = log(-W), for which e^t - 1 - t = depth."""
    deep = np.maximum(depth, _SHALLOW)
    t = -deep - np.sqrt(2 * deep)
    for _ in range(_NEWTON_STEPS):
        slope = np.expm1(t)
        t = t - (slope - t - deep) / slope
    # Near a depth of 0 the slope is too, and expm1 differs by platform. A series is exact there.
    root = np.sqrt(2 * depth)
    result: Floats = -np.exp(np.where(depth < _SHALLOW, -root * (1 + root / 6 + root**2 / 36), t))
    return result


def _circle(u: Floats, ahead: Floats, abeam: Floats) -> Floats:
    """How deep the target lies in the turning circle, as a share of the distance."""
    from_centre = np.hypot(u * ahead, u * abeam - 1)
    result: Floats = np.maximum(2 * abeam - u, 0) / (1 + from_centre)
    return result


def _arrays(**named: Any) -> tuple[Floats, ...]:
    arrays = {
        name: checks.array(name, value, -_ANY_SIZE if name == "bearing" else 0, _ANY_SIZE)
        for name, value in named.items()
    }
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(f"The shapes must broadcast together, and {shapes} do not.") from None
