"""Makes, reuses and removes missiles' bodies and sensor shapes."""

from typing import Any

import pymunk

from ...specs.missile import MissileSpec, keeps_shape
from . import internals
from .edits import Edits
from .handler import MissileShape
from .links import Links, MissileLink, Pose

# A pymunk body refers to itself, so only a full garbage collection frees it. In a battle that
# would drop a frame every second or two. So bodies that the game never saw are used again.
_MOST_SPARES = 20_000
# Overlapping shapes cost pymunk time and memory for each pair, even when filters part them. Past
# this many missile shapes, `crowds` decides which are in the Space.
FEW_SHAPES = 256
_DYNAMIC, _KINEMATIC = pymunk.Body.DYNAMIC, pymunk.Body.KINEMATIC


class MissileBodies:
    def __init__(
        self,
        space: pymunk.Space,
        edits: Edits,
        links: Links,
        collision_type: int,
        shape_filter: pymunk.ShapeFilter,
    ) -> None:
        self._space, self._edits, self._links = space, edits, links
        self._collision_type = collision_type
        self.world_filter = shape_filter
        self.filter = self._grouped(shape_filter)
        self.with_shapes: dict[MissileLink, None] = {}  # those whose shape is in the Space
        self._lent: dict[MissileLink, MissileShape] = {}  # shapes in the Space for this step alone
        self.leaving: dict[int, MissileLink] = {}  # by serial: retired, and not yet reclaimed
        self._spares: dict[int, list[tuple[pymunk.Body, int]]] = {_DYNAMIC: [], _KINEMATIC: []}
        self._spare_shapes: list[MissileShape] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_spares": {_DYNAMIC: [], _KINEMATIC: []}, "_spare_shapes": []}

    def filter_for(self, spec: MissileSpec) -> pymunk.ShapeFilter:
        return self.filter if spec.shape_filter is None else self._grouped(spec.shape_filter)

    def give_body(self, link: MissileLink) -> None:
        """Give a missile a clean body, and its shape if its spec has one, outside the Space."""
        spec = link.spec
        kind = _KINEMATIC if spec.drive == "kinematic" else _DYNAMIC
        if self._spares[kind]:
            body, link.body_id = self._spares[kind].pop()
            internals.set_force(body, 0j, 0)
        else:
            body = pymunk.Body(1, 1, kind)
            link.body_id = body.id
        if spec.drive == "thrust":
            internals.set_mass(body, spec.thrust.mass, spec.thrust.mass * spec.radius**2 / 2)
        elif kind == _DYNAMIC:
            internals.set_mass(body, 1, 1)
        link.body = body
        if keeps_shape(spec):
            link.shape = self._shape_for(link)

    def launch(self, link: MissileLink, pose: Pose) -> None:
        if link.body is None:
            self.give_body(link)
        set_pose(link.body, pose)
        self._links.missile_of[link.body] = link
        self._edits.add(link.body)
        internals.skip_mass_check(self._space, link.body)
        if link.shape is not None and len(self.with_shapes) < FEW_SHAPES:
            self.show_shape(link)

    def show_shape(self, link: MissileLink) -> None:
        if link.shape is not None and link.shape.space is None:
            self._edits.add(link.shape)
        self.with_shapes[link] = None

    def hide_shape(self, link: MissileLink) -> None:
        del self.with_shapes[link]
        if link.shape is not None:
            self._edits.remove(link.shape)

    def retire(self, link: MissileLink) -> None:
        self.with_shapes.pop(link, None)
        self.leaving[link.serial] = link

    def trade_bodies(self, spent: MissileLink, flying: MissileLink) -> bool:
        """Move a flying missile to a spent one's body, if the game could not tell."""
        plain = spent.spec.drive == flying.spec.drive != "thrust"
        if not plain or spent.body_exposed or flying.body_exposed or spent.shape or flying.shape:
            return False
        old, new = flying.body, spent.body
        if not (internals.is_untouched(old) and internals.is_untouched(new)):
            return False
        position, angle, velocity, spin = internals.read_state(old)
        internals.set_pose(new, position, angle)
        internals.set_velocity(new, velocity, spin)
        spent.body, flying.body, spent.body_id, flying.body_id = (
            old,
            new,
            flying.body_id,
            spent.body_id,
        )
        self._links.missile_of[old], self._links.missile_of[new] = spent, flying
        return True

    def reclaim(self) -> None:
        """Take the retired missiles' bodies out of the Space, and keep them for reuse."""
        while self.leaving:  # a `separate` handler may retire more
            _, link = self.leaving.popitem()
            body, shape = link.body, link.shape
            self._edits.remove(body)
            del self._links.missile_of[body]
            if link.body_exposed and link.end is not None:
                set_pose(body, link.end[:3])
                continue
            link.body = link.shape = None
            if isinstance(shape, MissileShape):
                self._take_back(shape)
            spares = self._spares.get(body.body_type)
            if spares is not None and len(spares) < _MOST_SPARES and internals.is_untouched(body):
                spares.append((body, body.id))  # in a copy, the link may hold the original's id

    def expose(self, link: MissileLink) -> pymunk.Body:
        """The body, for the game to keep."""
        is_new = link.body is None
        if is_new:
            self.give_body(link)
        if is_new and link.end is not None:
            set_pose(link.body, link.end[:3])
        link.body_exposed = True
        body: pymunk.Body = link.body
        return body

    def sensor(self, link: MissileLink) -> pymunk.Circle:
        """The missile's shape, or else one that is its own until `end_loans`."""
        if link.shape is not None:
            return link.shape
        if link not in self._lent:
            self._lent[link] = self._shape_for(link)
        return self._lent[link]

    def show_for_one_step(self, link: MissileLink) -> None:
        shape = self.sensor(link)
        if shape.space is None and link.body.space is self._space:
            self._space.add(shape)
            if link.shape is not None:
                self.with_shapes[link] = None

    def withdraw_lent_shapes(self) -> None:
        """Take them out of the Space, which makes pymunk call `separate`."""
        for shape in list(self._lent.values()):
            if shape.space is self._space:
                self._space.remove(shape)

    def end_loans(self) -> None:
        if self._lent:
            self.withdraw_lent_shapes()
            for shape in self._lent.values():
                self._take_back(shape)
            self._lent = {}

    def close(self) -> None:
        self.reclaim()
        self._spares, self._spare_shapes = {_DYNAMIC: [], _KINEMATIC: []}, []

    def _grouped(self, given: pymunk.ShapeFilter) -> pymunk.ShapeFilter:
        """A shared group keeps missiles' sensors from touching each other."""
        return pymunk.ShapeFilter(given.group or self._collision_type, *given[1:])

    def _shape_for(self, link: MissileLink) -> MissileShape:
        shape = self._spare_shapes.pop() if self._spare_shapes else MissileShape(None, 1)
        shape.body = link.body
        shape.unsafe_set_radius(link.spec.radius)
        shape.sensor = True  # a solid body whose velocity is set each step would pass into walls
        shape.collision_type, shape.filter = self._collision_type, self.filter_for(link.spec)
        return shape

    def _take_back(self, shape: MissileShape) -> None:
        shape.body = None
        if len(self._spare_shapes) < _MOST_SPARES and internals.is_untouched(shape):
            self._spare_shapes.append(shape)


def set_pose(body: pymunk.Body, pose: Pose) -> None:
    internals.set_pose(body, pose[0], pose[1])
    internals.set_velocity(body, pose[2], 0)
