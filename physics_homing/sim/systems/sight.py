"""Rays against scenery: what a missile can see, and what would stop it."""

from typing import Any

import pymunk

from ...specs.missile import MissileSpec
from ..physics import internals
from ..physics.bridge import Bridge
from ..physics.scenery import RayHit
from ..state.targets import TARGET, TargetTable


class Sight:
    """Casts rays for one missile. Targets, sensors, its owner and what it ignores are clear."""

    def __init__(
        self,
        targets: TargetTable,
        bridge: Bridge,
        spec: MissileSpec,
        owner: int,
        ignored: tuple[int, ...],
    ) -> None:
        objects = bridge.links.objects
        self._targets, self._bridge = targets, bridge
        self._filter = bridge.query_filter(bridge.missile_bodies.filter_for(spec))
        self._owner = objects.get(owner)
        self._ignored = [objects[key] for key in ignored]
        self._goal: Any = None

    def cast(self, start: complex, ray: complex, radius: float, goal: int) -> RayHit | None:
        """The first scenery on a ray. It ends at the body of the slot `goal`."""
        self._goal = self._bridge.links.objects.get(self._targets.get("body", goal))
        return self._bridge.scenery.first_block(
            start, start + ray, radius, self._filter, self._blocks
        )

    def _blocks(self, shape: pymunk.Shape, share: float) -> bool | None:
        body = shape.body
        if shape.sensor or body is None:
            return False
        if body is self._goal:
            return None
        if body is self._owner:
            return share > 0 and body is internals.existing_static_body(self._bridge.space)
        slot = self._bridge.links.slot_of.get(body)
        if slot and self._targets.get("kind", slot) >= TARGET and self._targets.get("alive", slot):
            return False
        return not (shape in self._ignored or body in self._ignored)
