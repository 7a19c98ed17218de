"""Pushes a target that has no `motion`. It is kinematic, so pymunk does not slow or stop it."""

from typing import Final

import pymunk

from ..._trig import exp
from ..._vec import TINY, ZERO, Vec, add, add_scaled, dot, length, scaled
from ..core import Core
from ..physics.raw import properties, space_queries
from ..physics.scenery import BLOCKS, EVERYTHING, IS_CLEAR, Ray
from ..state.body import BodyState
from ..state.target import TARGET, TargetState

_FADE: Final = 0.5  # s, in which a knock falls to 37%
_AT_REST: Final = 0.01  # of its radius in a second
_MOST_WALLS: Final = 4  # that it slides along in one step


def can_be_knocked(target: TargetState) -> bool:
    is_ours = target.kind == TARGET and target.shape is not None
    return is_ours and target.motion is None


def knock(target: TargetState, impulse: Vec) -> None:
    velocity = properties.velocity_of(target.body)
    if velocity != add(target.own_velocity, target.knock):  # the game has set it
        target.own_velocity, target.knock = velocity, ZERO
    target.knock = add_scaled(target.knock, impulse, 1 / target.spec.mass)
    properties.set_velocity(target.body, add(target.own_velocity, target.knock))


def slide(core: Core, target: TargetState, body: BodyState, dt: float) -> None:
    """Before a step: let its knock die away, and take out of it what would enter a wall."""
    if body.velocity != add(target.own_velocity, target.knock):
        target.knock = ZERO
        return
    left, radius = scaled(target.knock, exp(-dt / _FADE)), target.spec.radius
    for walls_met in range(_MOST_WALLS + 1):
        end = add_scaled(body.position, left, dt)
        hit = core.scenery.first_block(
            body.position, end, radius, _Walls(core, body.position, left)
        )
        if hit is None:
            break
        blocked = dot(left, hit.normal) * (1 - 0.99 * hit.share)
        left = add_scaled(left, hit.normal, -blocked) if walls_met < _MOST_WALLS else ZERO
    target.knock = left if length(left) > _AT_REST * radius else ZERO
    target.velocity = add(target.own_velocity, target.knock)
    body.drive(target.velocity, body.spin)


class _Walls(Ray):
    """Static and kinematic shapes stop it, but for other targets and a wall that it is leaving."""

    def __init__(self, core: Core, start: Vec, way: Vec) -> None:
        super().__init__(EVERYTHING)
        self.core, self.start, self.way = core, start, way

    def may_be_tied(self, start: Vec, end: Vec, radius: float, share: float) -> bool:
        return True

    def meets(self, shape: pymunk.Shape, share: float) -> int:
        body = properties.body_of(shape)
        if body is None or properties.is_sensor(shape) or body.body_type == pymunk.Body.DYNAMIC:
            return IS_CLEAR
        if body.body_type != pymunk.Body.STATIC and self.core.target_of(body) is not None:
            return IS_CLEAR
        gap, normal = space_queries.distance_to(shape, self.start)
        is_leaving = gap <= 0 or dot(self.way, normal) >= -TINY * length(self.way)
        return IS_CLEAR if share == 0 and is_leaving else BLOCKS
