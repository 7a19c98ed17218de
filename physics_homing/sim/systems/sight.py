"""Rays against scenery: what a missile can see, and what would stop it."""

from collections.abc import Iterator
from typing import Any

import pymunk

from ...specs.missile import MissileSpec
from ..physics import internals
from ..physics.bridge import Bridge
from ..physics.scenery import RayHit
from ..state.missiles import NO_EXCLUSIONS, MissileTable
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
        self._owner: Any = objects.get(owner)
        self._ignored = [objects[key] for key in ignored]
        self._goal: Any = None

    @classmethod
    def of(cls, missiles: MissileTable, targets: TargetTable, bridge: Bridge, row: int) -> "Sight":
        ignored = missiles.exclusions.get(missiles.get("serial", row), NO_EXCLUSIONS).ignored
        return cls(targets, bridge, missiles.items[row], missiles.get("owner", row), ignored)

    def cast(self, start: complex, ray: complex, radius: float, goal: int) -> RayHit | None:
        """The first scenery on a ray. It ends at the body of the slot `goal`."""
        self._goal = self._bridge.links.objects.get(self._targets.get("body", goal))
        return self._bridge.scenery.first_block(
            start, start + ray, radius, self._filter, self._blocks
        )

    def visible(self, start: complex, slots: list[int]) -> Iterator[int]:
        """The slots whose things can be seen from `start`."""
        bridge, ends = self._bridge, list(map(self._targets.position.item, slots))
        may_pass_scenery = self._ignored or bridge.scenery.has_body(self._owner)
        quick = (
            range(len(ends))
            if may_pass_scenery
            else bridge.scenery.maybe_clear(start, ends, self._filter)
        )
        for index in quick:
            if self.cast(start, bridge.arena.between(start, ends[index]), 0, slots[index]) is None:
                yield slots[index]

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
