"""Area damage and impulse: measured to the nearest surface, and once for each body."""

from typing import NamedTuple

import numpy as np
import pymunk

from ..._vectors import TINY
from ...specs.missile import Blast
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..physics.links import MissileLink, TargetLink
from ..physics.moving_shapes import MovingShape
from ..state import features
from ..state.outbox import Outbox
from ..state.targets import MISSILE, TARGET
from ..state.world_state import Burst, State
from . import damage, teams
from .paths import Paths
from .touches import is_solid

FEW_VICTIMS = 6  # past this many, arrays first drop those that the blast cannot change


class _Victim(NamedTuple):
    gap: float
    slot: int  # of a living target, or 0
    moving: MovingShape
    body: pymunk.Body
    centre: complex  # of the blast, on this body's side of any seam
    point: complex  # where the blast meets it


def land_pending(state: State, bridge: Bridge, outbox: Outbox, paths: Paths) -> None:
    bursts, state.bursts = state.bursts, []
    for burst in bursts:
        apply(state, bridge, outbox, paths, burst, bridge.links.exploded.pop(burst.serial))


def apply(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, burst: Burst, link: MissileLink
) -> None:
    blast = burst.spec.blast
    if blast is None:
        return
    for gap, slot, moving, body, centre, point in _victims(
        state, bridge, outbox, paths, burst, blast
    ):
        strength = _strength(blast, gap)
        target = bridge.links.targets[slot] if slot else None
        if blast.impulse and (target is None or target.kind != MISSILE):
            way = (
                point - centre
                if gap > 1e-6 * blast.radius
                else moving.motion.to_world(0j, burst.when) - point
            )
            impulse = way * blast.impulse * strength / max(abs(way), TINY)
            push(bridge, moving, body, target, impulse, point, burst.when)
        if target is not None:
            damage.hurt(state, bridge, outbox, target, blast.damage * strength, link.handle)
    if blast.impulse and state.missiles.any_flags & features.THRUST:
        _push_thrust_missiles(state, bridge, paths, burst, blast)


def push(
    bridge: Bridge,
    moving: MovingShape,
    body: pymunk.Body,
    target: TargetLink | None,
    impulse: complex,
    point: complex,
    when: float,
) -> None:
    """Push a body at the point of its surface that was at `point` at that time."""
    if body.space is bridge.space and (target is None or target.missile is None):
        floats = target is not None and target.shape is not None and target.spec.motion is None
        mass = target.spec.mass if target is not None and floats else None
        target_bodies.push(body, impulse, point + moving.motion.move * (1 - when), mass)


def _strength(blast: Blast, gap: float) -> float:
    return 1.0 if blast.falloff == "none" else 1 - max(gap, 0) / blast.radius


def _victims(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, burst: Burst, blast: Blast
) -> list[_Victim]:
    colliders, targets, links = bridge.colliders, state.targets, bridge.links
    if not colliders.count:
        return []
    start, move, radius = paths.circles()
    centres = start + move * burst.when
    offset = bridge.arena.shortest(centres - burst.point)
    rows = (np.abs(offset) < radius + blast.radius).nonzero()[0]
    if len(rows) > FEW_VICTIMS:
        slot = colliders.slot[rows]
        keep = teams.may_hurt(targets, slot, burst.team, burst.owner, burst.spec.friendly_fire)
        if not (blast.impulse or outbox.ask_damage or "Damaged" in outbox.wanted):
            keep &= targets.alive[slot] & np.isfinite(targets.health[slot])
        rows = rows[keep]
    ours, nearest = bridge.missile_bodies.filter_for(burst.spec), dict[pymunk.Body, _Victim]()
    spared = [links.objects.get(key) for key in (burst.owner, *burst.ignored)]
    for row in rows.tolist():
        shape, body, *_ = colliders.items[row]
        slot = colliders.get("slot", row)
        kind = targets.get("kind", slot) * targets.get("present", slot)
        if body in spared or shape in spared or not (kind >= TARGET or blast.impulse):
            continue
        if kind >= TARGET and not (
            (kind == TARGET and burst.spec.friendly_fire)
            or (kind <= MISSILE and teams.is_hostile(targets, slot, burst.team, burst.owner))
        ):
            continue
        if not is_solid(shape, body, kind):
            continue
        if not internals.may_collide(ours, shape, by_group=kind != MISSILE):
            continue
        centre = burst.point
        if bridge.arena.size is not None:
            centre = centres.item(row) - offset.item(row)
        moving = paths.shape(shape)
        gap, normal = moving.closest(centre, burst.when)
        if gap < blast.radius and (body not in nearest or gap < nearest[body].gap):
            point = centre - normal * max(gap, 0)
            victim = _Victim(gap, slot if kind >= TARGET else 0, moving, body, centre, point)
            late = point + moving.motion.move * (1 - burst.when) - centre  # rays see the step's end
            if not (blast.occluded and gap > 0 and _sheltered(bridge, burst, body, late)):
                nearest[body] = victim
    return sorted(nearest.values(), key=lambda victim: (max(victim.gap, 0), victim.slot))


def _sheltered(bridge: Bridge, burst: Burst, body: pymunk.Body, offset: complex) -> bool:
    """Whether a solid shape of another body lies between the missile and this point."""
    spared = [body, *(bridge.links.objects.get(key) for key in burst.ignored)]
    owner = bridge.links.objects.get(burst.owner)
    if owner is not None and owner.body_type != pymunk.Body.STATIC:
        spared.append(owner)

    def blocks(shape: pymunk.Shape, share: float) -> bool:
        return 0 < share < 1 - 1e-6 and not (
            shape.sensor or shape.body in spared or shape in spared
        )

    eye = burst.point + bridge.arena.between(burst.point, burst.eye)
    ours = bridge.missile_bodies.filter_for(burst.spec)
    return bridge.scenery.first_block(eye, burst.point + offset, 0, ours, blocks) is not None


def _push_thrust_missiles(
    state: State, bridge: Bridge, paths: Paths, burst: Burst, blast: Blast
) -> None:
    missiles = state.missiles
    rows = missiles.rows_with(features.THRUST)
    ways = bridge.arena.shortest(paths.start[rows] + paths.move[rows] - burst.point)
    gaps = np.abs(ways) - missiles.radius[rows]
    for index in (gaps <= blast.radius).nonzero()[0].tolist():
        body, way = (
            bridge.links.missiles[missiles.get("serial", rows[index])].body,
            ways.item(index),
        )
        if not (blast.occluded and _sheltered(bridge, burst, body, way)):
            impulse = way * blast.impulse * _strength(blast, gaps.item(index)) / max(abs(way), TINY)
            target_bodies.push(body, impulse, complex(*body.position), None)
