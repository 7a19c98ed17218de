"""Measures the shapes that can move or that belong to a target, and notices when shapes change."""

from math import inf, isfinite

import pymunk
from mypy_extensions import mypyc_attr

from ...._vec import ZERO, Vec, distance
from ...geometry.outline import Outline
from ...state.body import BodyState, Collider
from ...state.missile import MissileState
from ...state.target import BODY, NO_BODY, TARGET, Lockable, TargetState
from ..bodies import Bodies
from ..parts import MissileShape, MovingWall, StandIn
from ..raw import bookkeeping, properties


@mypyc_attr(serializable=True)
class Colliders:
    """It fills `Bodies.movers`. A body is measured again when it is in `Bodies.changed`."""

    def __init__(self, bodies: Bodies) -> None:
        self.bodies = bodies
        self.scenery_count = 0  # of shapes
        self.scenery_version = 0  # goes up whenever scenery comes, goes or moves
        self._body_of: dict[pymunk.Shape, pymunk.Body] = {}  # the Space's shapes, but for scenery
        self.parts: dict[pymunk.Shape, TargetState] = {}  # shapes that are targets by themselves
        self._count = -1  # of the Space's shapes at the last update; -1 before the first
        self._ever_added = 0

    def forget(self) -> None:
        """Have every body measured again at the next update."""
        self._count = -1

    def update(self, lockables: dict[object, Lockable]) -> None:
        """Call it after `Bodies.read`, and never from a pymunk handler."""
        bodies, space = self.bodies, self.bodies.space
        count, ever_added = len(space.shapes), bookkeeping.shapes_ever_added(space)
        if self._count < 0:
            self._body_of = {}
            bodies.changed.update(dict.fromkeys(bodies.state_of))
            for body in [it.body for it in bodies.state_of.values() if it.is_held_still]:
                self._body_of.update({each: body for each in body.shapes if each.space is space})
            bodies.changed.update({each.key(): None for each in lockables.values() if each.part})
        elif count != self._count or ever_added != self._ever_added:
            self._find_changes(count)
        self._count, self._ever_added = count, ever_added
        for key in list(bodies.changed):
            if isinstance(key, pymunk.Shape):
                self._list_part(key, lockables.get(key))
                del bodies.changed[key]
        for key in list(bodies.changed):
            state = bodies.state_of.get(key) if isinstance(key, pymunk.Body) else None
            if state is not None and state.is_held_still:
                state.measure()
            elif state is not None:
                self._measure(state, lockables.get(key))
            del bodies.changed[key]
        if self.scenery_count != count - len(self._body_of):
            self.scenery_count = count - len(self._body_of)
            self.scenery_version += 1

    def reindex(self) -> None:
        """After a restore: show pymunk's queries the new poses, and drop its hidden pushes."""
        for body in dict.fromkeys(self._body_of.values()):
            if body.space is self.bodies.space:
                pymunk.Body.update_position(body, 0)
                self.bodies.space.reindex_shapes_for_body(body)

    def collider_of(self, shape: pymunk.Shape) -> Collider | None:
        body = shape.stands_for if isinstance(shape, StandIn) else shape.body
        state = None if body is None else self.bodies.state_of.get(body)
        mover = self.bodies.movers.all.get(shape if shape in self.parts else state)
        for collider in [] if mover is None else mover.colliders:
            if collider.shape is shape:
                return collider
        return None

    def standing_shapes(self) -> list[pymunk.Shape]:
        """Shapes that are not scenery and yet stay put: a tracked crate, or a still door."""
        found = []
        for mover in self.bodies.movers.polled:
            body, first = mover.body, mover.colliders[0]
            if body.is_scenery or first.is_dynamic or isinstance(body, MissileState):
                continue
            is_enemy = isinstance(first.lockable, TargetState) and first.lockable.alive
            is_moving = (
                body.spin or body.velocity != (0.0, 0.0) or isinstance(body.body, MovingWall)
            )
            if not ((is_enemy and not body.is_static) or is_moving):
                for collider in mover.colliders:
                    if bookkeeping.has_shape(self.bodies.space, collider.shape):
                        collider.shape.cache_bb()
                        found.append(collider.shape)
        return found

    def _find_changes(self, count: int) -> None:
        bodies, space = self.bodies, self.bodies.space
        added = bookkeeping.shapes_added_since(space, self._ever_added)
        stale = list(added)
        if count < self._count + len(added):
            present = space.shapes
            stale += [shape for shape in self._body_of if shape not in present]
        for shape in stale:
            body = self._body_of.pop(shape, None)
            if body is not None and not isinstance(shape, MissileShape):
                bodies.changed[body] = None
        for shape in added:
            body = shape.body
            state = None if body is None else bodies.state_of.get(body)
            if state is not None and state.is_scenery:
                space.reindex_shape(shape)
                self.scenery_version += 1
            elif body is not None and (
                isinstance(shape, MissileShape) or (state and state.is_held_still)
            ):
                self._body_of[shape] = body
            elif body is not None:
                bodies.changed[body] = None

    def _list_part(self, shape: pymunk.Shape, lockable: Lockable | None) -> None:
        """A level's body may have thousands of shapes, so only this one is measured."""
        self.bodies.movers.remove(shape)
        self.parts.pop(shape, None)
        if isinstance(lockable, TargetState):
            self.parts[shape] = lockable
        state = self.bodies.state_of.get(shape.body or NO_BODY)
        if state is not None and not state.is_scenery:
            self.bodies.changed[state.body] = None
        elif state is not None and shape in self.parts:
            self._measure_part(shape, state)

    def _measure_part(self, shape: pymunk.Shape, state: BodyState) -> None:
        target, outline = self.parts[shape], outline_of(shape)
        centre, radius = outline.bounding_circle()
        collider = Collider(shape, state, centre, radius, True)
        collider.lockable, target.shapes = target, [shape]
        fit_to_part(target, shape)
        self.bodies.movers.remove(shape)
        self.bodies.movers.add(shape, [collider])

    def _measure(self, state: BodyState, lockable: Lockable | None) -> None:
        body, space, was_scenery = state.body, self.bodies.space, state.is_scenery
        state.lockable = lockable
        state.is_static = body.body_type == pymunk.Body.STATIC
        state.is_scenery = state.is_static and lockable is None
        self.bodies.movers.remove(state)
        if state.is_static:
            space.reindex_shapes_for_body(body)  # pymunk never looks at a static body again
        if state.is_scenery or was_scenery:
            self.scenery_version += 1
        state.pivot = properties.center_of_gravity_of(body)
        for shape in body.shapes if self.parts else []:
            if shape in self.parts:
                self._measure_part(shape, state)
        if state.is_scenery:
            for shape in body.shapes if self._body_of else []:
                self._body_of.pop(shape, None)
            return
        shapes = [shape for shape in body.shapes if shape.space is space]
        for shape in shapes:
            self._body_of[shape] = body
        shapes = [s for s in shapes if not (isinstance(s, MissileShape) or s in self.parts)]
        special = self._special_shape(state, bool(shapes))
        if special is not None:
            shapes = [special]
        if not shapes:
            if lockable is not None and lockable.kind == BODY:
                lockable.aim_offset, lockable.solid_radius, lockable.outer_radius = ZERO, 0.0, inf
            return
        is_own = isinstance(lockable, TargetState) and special is lockable.shape
        needs_space = special is None or is_own
        if isinstance(lockable, TargetState):
            lockable.shapes = shapes
        outlines = [outline_of(shape) for shape in shapes]
        colliders = []
        for shape, outline in zip(shapes, outlines):  # noqa: B905
            centre, radius = outline.bounding_circle()
            colliders.append(Collider(shape, state, centre, radius, needs_space))
        self.bodies.movers.add(state, colliders)
        if lockable is not None:
            aim, lockable.solid_radius = aim_point(shapes, outlines)
            lockable.aim_offset = aim
            lockable.outer_radius = max([distance(c.centre, aim) + c.radius for c in colliders])
            if self.parts and any(shape in self.parts for shape in body.shapes):
                lockable.outer_radius = inf

    def _special_shape(self, state: BodyState, has_shapes: bool) -> pymunk.Shape | None:
        """The sensor of a missile that has health, or a shape for a target that has none."""
        target = state.lockable
        if not isinstance(target, TargetState):
            return None
        if isinstance(state, MissileState) and state.sensor is not None:
            return state.sensor.shape
        if has_shapes or target.kind != TARGET:
            return None
        return target.shape or stand_in_for(target)


def stand_in_for(target: TargetState) -> pymunk.Shape:
    if target.stand_in is None:
        shape = target.stand_in = StandIn(None, target.spec.radius)
        shape.stands_for = target.body
    return target.stand_in


def fit_to_part(thing: Lockable, shape: pymunk.Shape) -> None:
    """Make a lockable stand for one shape, with its aim point in the middle of that."""
    outline, thing.part = outline_of(shape), shape
    thing.aim_offset = outline.middle()
    thing.solid_radius = max(outline.depth(thing.aim_offset), 0.0)


def outline_of(shape: pymunk.Shape) -> Outline:
    """In its body's frame."""
    if not isinstance(shape, pymunk.Circle | pymunk.Poly | pymunk.Segment):
        raise TypeError(f"{shape!r} must be a Circle, a Segment or a Poly.")
    if not isfinite(shape.radius):
        raise ValueError(f"{shape!r} has a radius that is not finite: remove it from the Space.")
    corners = properties.corners_of(shape)
    # A copy of a polygon may start at another corner, and sums over the corners would then differ.
    first = corners.index(min(corners)) if isinstance(shape, pymunk.Poly) else 0
    return Outline(corners[first:] + corners[:first], shape.radius)


def aim_point(shapes: list[pymunk.Shape], outlines: list[Outline]) -> tuple[Vec, float]:
    """A body's origin if that is well inside a solid shape, or else its fattest shape's middle.

    Also returns how deep inside the shape that point is.
    """
    best, best_rank = (ZERO, 0.0), (2, 0, 0.0)
    for shape, outline in zip(shapes, outlines):  # noqa: B905
        point = outline.aim_point()
        depth = max(outline.depth(point), 0.0)
        rank = int(properties.is_sensor(shape)), int(point != ZERO), -depth
        if rank < best_rank:
            best, best_rank = (point, depth), rank
    return best
