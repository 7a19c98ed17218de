"""Area damage and impulse: measured to the nearest surface, and once for each body or part."""

import pymunk

from ..._vec import TINY, Vec, add, add_scaled, length, scaled, subtract
from ...specs.missile import Blast
from ..awareness.teams import is_hostile
from ..core import Core
from ..geometry.arena import box_round
from ..geometry.grid import Entry, Grid, Search
from ..physics.parts import MovingWall
from ..physics.raw import properties
from ..physics.scenery import BLOCKS, IS_CLEAR, Ray
from ..physics.sweeping.movers import ShapeEntry
from ..state.body import Collider
from ..state.missile import NO_OWNER, Burst, MissileState, side_of
from ..state.target import MISSILE, TARGET, TargetState
from ..targets import knocks
from . import damage
from .pass_through import is_solid, living_target
from .sweep import Sweep


class _Victim:
    def __init__(self, collider: Collider, gap: float, point: Vec, way: Vec) -> None:
        self.body = collider.owner.body
        self.target = living_target(collider.lockable)
        self.key = self.body if self.target is None else self.target.key()
        self.gap = gap
        self.point = point  # where the blast meets it, as of the end of the step
        self.way = way  # it is pushed along this


class _Cover(Ray):
    """A body's own shapes give it no cover, and nor do those that the missile passes through."""

    def __init__(self, core: Core, burst: Burst, blast: Blast, victim: object) -> None:
        super().__init__(burst.traits.filter)
        self.core = core
        self.only_walls = blast.occluded is None
        self.spared: list[object] = [victim, *burst.ignored]
        if burst.owner is not None and burst.owner.body_type != pymunk.Body.STATIC:
            self.spared.append(burst.owner)

    def meets(self, shape: pymunk.Shape, share: float) -> int:
        body = shape.body
        is_clear = shape.sensor or shape in self.spared or body in self.spared
        if self.only_walls and body is not None and not is_clear:
            target = living_target(self.core.target_of(shape) or self.core.target_of(body))
            is_scenery = body.body_type == pymunk.Body.STATIC or isinstance(body, MovingWall)
            is_clear = not (is_scenery if target is None else target.is_wall)
        return BLOCKS if 0 < share < 1 - 1e-6 and not is_clear else IS_CLEAR


def land_pending(sweep: Sweep) -> None:
    bursts, sweep.core.bursts = sweep.core.bursts, []
    for burst in bursts:
        land(sweep, burst)


def land(sweep: Sweep, burst: Burst) -> None:
    core, blast = sweep.core, burst.traits.spec.blast
    if blast is None:
        return
    pushed: set[pymunk.Body] = set()
    for victim in _victims(sweep, burst, blast):
        strength = _strength(blast, victim.gap)
        if blast.impulse and victim.body not in pushed:
            pushed.add(victim.body)
            impulse = scaled(victim.way, blast.impulse * strength / max(length(victim.way), TINY))
            push(core, victim.body, victim.target, impulse, victim.point)
        if victim.target is not None:
            damage.hurt(core, victim.target, blast.damage * strength, burst.handle)
    if blast.impulse:
        _push_missiles(sweep, burst, blast)


def push(
    core: Core, body: pymunk.Body, target: TargetState | None, impulse: Vec, point: Vec
) -> None:
    is_there = body.space is core.space or (target is not None and target.is_in_world(core.space))
    if is_there and (target is None or target.kind != MISSILE):
        report_push(core, target, impulse)
        if body.body_type == pymunk.Body.DYNAMIC:
            body.apply_impulse_at_world_point(impulse, point)
        elif target is not None and knocks.can_be_knocked(target):
            knocks.knock(target, impulse)


def report_push(core: Core, target: TargetState | None, impulse: Vec) -> None:
    if target is not None and impulse != (0.0, 0.0):
        core.emit("Pushed", target.handle, pymunk.Vec2d(impulse[0], impulse[1]))


def _strength(blast: Blast, gap: float) -> float:
    return 1.0 if blast.falloff == "none" else 1 - max(gap, 0.0) / blast.radius


def _victims(sweep: Sweep, burst: Burst, blast: Blast) -> list[_Victim]:
    """Nearest first, and then oldest first."""
    side, radius = side_of(burst.team, burst.owner), blast.radius
    box = box_round(burst.point, burst.point, radius)
    search = Search(_grids_for_blasts(sweep), burst.point, box, side, burst.traits.friendly_fire)
    nearest: dict[object, _Victim] = {}
    while search.distance <= radius:
        for entry in search.advance():
            if not isinstance(entry, ShapeEntry) or not entry.is_in(search.box):
                continue
            collider = entry.collider
            if _can_reach(sweep, burst, blast, collider, side):
                centre = add(burst.point, add(search.shift, entry.shift))
                victim = _meet(sweep, burst, blast, collider, centre)
                known = None if victim is None else nearest.get(victim.key)
                if victim is not None and (known is None or victim.gap < known.gap):
                    nearest[victim.key] = victim
    ranked = [
        (max(each.gap, 0.0), -1 if each.target is None else each.target.serial, index, each)
        for index, each in enumerate(nearest.values())
    ]
    return [each[3] for each in sorted(ranked)]


def _grids_for_blasts(sweep: Sweep) -> list[Grid]:
    """The step's grids. If blasts keep finding the dead in them, a copy without the dead."""
    movers = sweep.core.movers
    if sweep.blast_grids is None:
        if not sweep.missiles:
            movers.update(True)
        sweep.blast_grids = movers.grids()
    if sweep.wrecks_seen > len(movers.all):
        entries: list[Entry] = []
        for mover in movers.all.values():
            entries += [each.copy() for each in mover.entries if not _is_wreck(each.collider)]
        sweep.blast_grids, sweep.wrecks_seen = [Grid(sweep.core.arena, entries)], 0
    return sweep.blast_grids


def _is_wreck(collider: Collider) -> bool:
    """A target that has died in this step, unless it is a body of the game's that can be pushed."""
    target = living_target(collider.lockable)
    if target is None or target.alive:
        return False
    return not (target.source is target.key() and collider.is_dynamic)


def _can_reach(sweep: Sweep, burst: Burst, blast: Blast, collider: Collider, side: object) -> bool:
    shape = collider.shape
    body = collider.owner.body
    target = living_target(collider.lockable)
    if _is_wreck(collider):
        sweep.wrecks_seen += 1
        return False
    if collider.needs_space and shape.space is None:
        return False
    if body is burst.owner or body in burst.ignored or shape in burst.ignored:
        return False
    if target is None:
        is_affected = blast.impulse != 0
    elif target.kind == TARGET and burst.traits.friendly_fire:
        is_affected = True
    else:
        is_affected = target.flare is None and is_hostile(target, side, burst.owner)
    by_group = target is None or target.kind != MISSILE
    return (
        is_affected
        and is_solid(shape, body, target)
        and properties.may_collide(burst.traits.filter, shape, by_group)
    )


def _meet(
    sweep: Sweep, burst: Burst, blast: Blast, collider: Collider, centre: Vec
) -> _Victim | None:
    """`centre` is the blast's, on this shape's side of any seam."""
    moving = sweep.moving_shape(collider)
    gap, normal = moving.closest(centre, burst.when)
    if gap >= blast.radius:
        return None
    point = add_scaled(centre, normal, -max(gap, 0.0))
    late = add_scaled(point, moving.trajectory.move, 1 - burst.when)  # rays see the end of the step
    if gap > 0 and _can_be_sheltered(sweep.core, blast):
        victim = collider.owner.body if collider.lockable is None else collider.lockable.key()
        is_sheltered = _is_sheltered(sweep.core, burst, blast, victim, subtract(late, centre))
        if is_sheltered and blast.occluded is None:  # its nearest point may be sunk in the floor
            middle = moving.trajectory.to_world(
                subtract(collider.centre, collider.owner.pivot), 1.0
            )
            is_sheltered = _is_sheltered(sweep.core, burst, blast, victim, subtract(middle, centre))
        if is_sheltered:
            return None
    if gap > 1e-6 * blast.radius:
        return _Victim(collider, gap, late, subtract(point, centre))
    return _Victim(collider, gap, late, subtract(moving.trajectory.position_at(burst.when), point))


def _can_be_sheltered(core: Core, blast: Blast) -> bool:
    return core.scenery.can_hide_anything() if blast.occluded is None else blast.occluded


def _is_sheltered(core: Core, burst: Burst, blast: Blast, victim: object, offset: Vec) -> bool:
    start = add(burst.point, core.arena.between(burst.point, burst.missile_centre))
    cover = _Cover(core, burst, blast, victim)
    return core.scenery.first_block(start, add(burst.point, offset), 0.0, cover) is not None


def _feels(missile: MissileState, burst: Burst) -> bool:
    if missile.traits.is_kinematic or (burst.owner is not None and missile.owner is burst.owner):
        return False
    if missile.side != side_of(burst.team, burst.owner):
        return True
    return missile.side is NO_OWNER and missile.traits.has_thrust


def _push_missiles(sweep: Sweep, burst: Burst, blast: Blast) -> None:
    if sweep.missile_grid is None:  # each circle has room for a bounce that is still to come
        entries = [
            Entry(missile, sweep.end_of(missile), missile.traits.radius + 2 * length(missile.move))
            for missile in sweep.missiles
        ]
        sweep.missile_grid = Grid(sweep.core.arena, entries)
    box = box_round(burst.point, burst.point, blast.radius)
    search = Search([sweep.missile_grid], burst.point, box, None)
    near: dict[int, MissileState] = {}
    while search.distance <= blast.radius:
        for entry in search.advance():
            if isinstance(entry.item, MissileState) and _feels(entry.item, burst):
                near[entry.item.serial] = entry.item
    for serial in sorted(near):
        missile = near[serial]
        if missile.end is None:
            way = sweep.core.arena.between(burst.point, sweep.end_of(missile))
            gap, body = length(way) - missile.traits.radius, missile.body
            if gap > blast.radius or (
                _can_be_sheltered(sweep.core, blast)
                and _is_sheltered(sweep.core, burst, blast, body, way)
            ):
                continue
            impulse = scaled(way, blast.impulse * _strength(blast, gap) / max(length(way), TINY))
            velocity = add_scaled(properties.velocity_of(body), impulse, 1 / missile.traits.mass)
            properties.set_velocity(body, velocity)
            report_push(sweep.core, missile.as_target, impulse)
