"""For `testing.Stage.shoot`: finds a place from which a shot meets its target and nothing else."""

import functools
import math
from typing import Any

import pymunk
from pymunk import Vec2d

from .._vec import length
from ..sim import reconcile
from ..sim.core import Core
from ..sim.hits.pass_through import HITS, can_hit, is_solid, living_target
from ..sim.physics.parts import StandIn
from ..sim.physics.raw import handler_calls, properties, space_queries
from ..sim.physics.sweeping.colliders import aim_point, outline_of
from ..sim.sprites.body import SpriteBody
from ..sim.state.missile import MissileState
from ..sim.state.target import NO_BODY, Lockable, TargetState, Team
from ..specs.missile import MissileSpec

# From the left first, then from the other sides, and then from between those.
SIDES = [math.tau * sixteenths / 16 for sixteenths in (0, 8, 4, -4, 2, -2, 6, -6, *range(-7, 8, 2))]


class Range:
    """A target, and what stands round it. `thing` is a tracked body, or any shape."""

    def __init__(
        self,
        core: Core,
        thing: pymunk.Body | pymunk.Shape,
        spec: MissileSpec,
        owner: pymunk.Body | None,
        team: Team,
    ) -> None:
        core.sprites.read()
        reconcile.look(core)
        self._core, self._spec, self._bodies = core, spec, [NO_BODY]
        self._probe = MissileState(-1, core.traits_for(spec), NO_BODY, core.time)
        self._probe.join(team, owner)
        target = self._probe.lock = core.target_of(thing)
        shapes = [thing] if isinstance(thing, pymunk.Shape) else self._shapes_of(target)
        self._shapes = shapes
        self._own = [self._placed(shape) for shape in shapes]
        self._box = functools.reduce(pymunk.BB.merge, (shape.bb for shape in self._own))
        self.middle = self.aim = self._box.center()
        if target is not None:
            offset = aim_point(shapes, [*map(outline_of, shapes)])[0]
            self.aim = Vec2d(*properties.local_to_world(target.body, offset))
        self._others = [
            (self._placed(shape), shape)
            for shape in self._everything()
            if shape not in shapes and self._would_hit(shape)
        ]

    def start(self, angle: float, gap: float | None) -> Vec2d:
        """With no gap, it is just inside the target, which then has no time to move away."""
        way, box, radius = Vec2d.from_polar(1, angle), self._box, self._spec.radius
        depth = (abs(way.x) * (box.right - box.left) + abs(way.y) * (box.top - box.bottom)) / 2
        start = self.middle - way * (depth + (radius if gap is None else gap) + radius)
        if gap is not None:
            return start
        share = min(
            space_queries.shape_on_ray(each, start, self.aim, radius * 0.98) for each in self._own
        )
        return start.interpolate_to(self.aim, min(share, 1))

    def velocity(self) -> Vec2d:
        body = _body(self._shapes[0])
        is_sprite = isinstance(body, SpriteBody)
        return Vec2d(*(body.velocity if is_sprite else body.velocity_at_world_point(self.aim)))

    def may_escape(self, gap: float) -> bool:
        """Whether it may move by much of its size while a shot crosses the gap."""
        body, box, seconds = _body(self._shapes[0]), self._box, gap / (self._spec.speed or 1)
        target, speed = self._core.target_of(body), self.velocity().length
        if body.body_type == pymunk.Body.DYNAMIC:
            speed += length(properties.gravity_of(self._core.space)) * seconds / 2
        if target is not None:  # a motion or a sprite shows no velocity before its first step
            speed = max(speed, getattr(target.motion, "speed", None) or 0, length(target.estimate))
        size = min(box.right - box.left, box.top - box.bottom) + 2 * self._spec.radius
        return speed * seconds > size / 5

    def in_the_way(self, start: Vec2d) -> list[tuple[float, pymunk.Shape]]:
        """What a shot from here would meet first, each with the share of the way before it."""
        radius, fuse = self._spec.radius, self._spec.fuse
        arrival = min(
            space_queries.shape_on_ray(each, start, self.aim, radius) for each in self._own
        )
        area = pymunk.BB.newForCircle(start, start.get_distance(self.aim) + radius + fuse)
        found = []
        for placed, shape in self._others:
            if placed.bb.intersects(area):
                reach = radius + fuse * (self._target_of(shape) is not None)
                share = space_queries.shape_on_ray(placed, start, self.aim, reach)
                if share < min(arrival, 1) - 1e-9 or share == 0:
                    found.append((share, shape))
        return sorted(found, key=lambda each: each[0])

    def may_be_vetoed(self, shape: pymunk.Shape) -> bool:
        """Whether the game has a say in a contact with it, as for a one-way platform."""
        keys = handler_calls.handler_keys(self._core.space)
        has_handler = any(shape.collision_type in key for key in keys)
        return has_handler or self._core.outbox.ask_contact is not None

    def name(self, shape: pymunk.Shape) -> str:
        target = self._target_of(shape)
        x, y = self._placed(shape).bb.center()
        return repr(target.handle) if target else f"a {type(shape).__name__} at ({x:.0f}, {y:.0f})"

    def _shapes_of(self, target: TargetState | None) -> list[pymunk.Shape]:
        if target is None or not target.present:
            raise ValueError("target is not in the Space: add its body, or let it respawn.")
        if target.body is self._probe.owner and target.part is None:
            raise ValueError("target is the owner, which a missile passes through.")
        shapes = [shape for shape in target.shapes if is_solid(shape, target.body, target)]
        shapes = [shape for shape in shapes if self._would_hit(shape)]
        if not shapes and target.flare is None:
            raise ValueError("spec passes through the target: check both of their shape filters.")
        return shapes or target.shapes

    def _everything(self) -> list[pymunk.Shape]:
        living = [each for each in self._core.living if each.exposed_body()]
        outside = [shape for each in living for shape in each.shapes if shape.space is None]
        return [*self._core.space.shapes, *outside]

    def _target_of(self, shape: pymunk.Shape) -> TargetState | None:
        found: Lockable | None = self._core.target_of(shape) or self._core.target_of(_body(shape))
        return living_target(found)

    def _would_hit(self, shape: pymunk.Shape) -> bool:
        return can_hit(self._core, self._probe, shape, _body(shape), self._target_of(shape)) == HITS

    def _placed(self, shape: pymunk.Shape) -> pymunk.Shape:
        """A shape that pymunk can be asked about, where it is now."""
        if isinstance(shape, StandIn):
            self._bodies.append(body := pymunk.Body())
            body.position = properties.position_of(shape.stands_for)
            shape = pymunk.Circle(body, shape.radius)
        shape.cache_bb()
        return shape


def _body(shape: Any) -> pymunk.Body:
    body: pymunk.Body = shape.stands_for if isinstance(shape, StandIn) else shape.body or NO_BODY
    return body
