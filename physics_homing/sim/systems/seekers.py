"""Missiles that look for a target, real or supposed, and which targets each may lock on."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..._vectors import TINY, Floats, Ints, Mask, Vectors, unit
from ...specs.missile import MissileSpec
from ..geometry.arena import Arena
from ..geometry.broad_phase import overlaps
from ..physics.bridge import Bridge
from ..physics.links import MissileEnd, MissileLink
from ..state import features as f
from ..state.missiles import NO_EXCLUSIONS, Exclusions, MissileTable
from ..state.targets import MISSILE, NO_LOCK, TargetTable
from ..state.world_state import Clock, State
from . import teams
from .sight import Sight

TRY_ALL = 20_000  # pairs; above this a limited range is searched with the broad phase
_PAIRS_AT_ONCE = 1_000_000
PICKY = f.SIGHT | f.EXCLUDES  # these limits are tested in Python, one pair at a time


class SeekerBatch(NamedTuple):
    """Arrays with one row for each seeker. Functions here take the rows to work on."""

    position: Vectors
    heading: Vectors  # this and the cones are set only if some seeker has a cone
    team: Ints
    owner: Ints
    lock: Ints
    flags: Ints
    range: Floats
    min_range: Floats
    cone: Floats  # as `cosine` gives it
    keep_cone: Floats
    damage: Floats
    any_flags: int
    spec_of: Callable[[int], MissileSpec]
    exclusions_of: Callable[[int], Exclusions]
    handle_of: Callable[[int], Any]


class Supposed(NamedTuple):
    """A missile that has not been fired. `limits` are the values of its `seeker_limits`."""

    position: complex
    angle: float
    team: int
    owner: int
    limits: tuple[float, ...]
    spec: MissileSpec


def of_missiles(missiles: MissileTable, clock: Clock, bridge: Bridge) -> SeekerBatch:
    m, heading, cones = missiles, bridge.missile_position, [missiles.cone, missiles.keep_cone]
    if m.any_flags & f.CONE:
        # The first look is along the barrel, so launch spread cannot spoil a shot that was allowed.
        heading = unit(bridge.missile_angle - m.jitter * (m.born == clock.time))
        limited = clock.is_due(m.born + m.grace)
        cones = [cosine(np.where(limited, cone, np.pi)) for cone in cones]
    links = bridge.links.missiles.copy() if m.any_flags & f.SCORED else {}
    return SeekerBatch(
        *(bridge.missile_position, heading, m.team, m.owner, m.lock, m.flags),
        *(m.range, m.min_range, cones[0], cones[1], m.damage, m.any_flags),
        m.items.__getitem__,
        lambda row: m.exclusions.get(m.get("serial", row), NO_EXCLUSIONS),
        lambda row: links[m.get("serial", row)].handle,
    )


def of_supposed(state: State, bridge: Bridge, shots: list[Supposed], drop: int = 0) -> SeekerBatch:
    """`drop` holds the flags of limits that are not to apply."""
    numbers = np.array([(s.team, s.owner, NO_LOCK, *s.limits, s.angle) for s in shots]).T
    team, owner, lock, flags = numbers[:4].astype(np.int64)
    farthest, nearest, cone, keep_cone, grace, damage, angle = numbers[4:]
    flags &= ~drop
    any_flags = int(np.bitwise_or.reduce(flags))
    if any_flags & f.CONE:
        angle, cone = unit(angle), cosine(np.where(grace > 0, np.pi, cone))

    def handle_of(row: int) -> Any:
        shot = shots[row]
        side = shot.spec.team, bridge.links.objects.get(shot.owner)
        end = MissileEnd(shot.position, shot.angle, 0j, None, 0.0, *side)
        return bridge.links.new_handle(MissileLink(-1, shot.spec, end=end))

    return SeekerBatch(
        *(np.array([shot.position for shot in shots]), angle, team, owner, lock, flags),
        *(farthest, nearest, cone, keep_cone, damage, any_flags),
        lambda row: shots[row].spec,
        lambda row: NO_EXCLUSIONS,
        handle_of,
    )


def allowed(
    batch: SeekerBatch,
    targets: TargetTable,
    who: Ints,
    slot: Ints,
    offset: Vectors,
    distance: Floats,
) -> Mask:
    """Which pairs pass the limits on team, prey, range and cone. The arrays broadcast."""
    result: Mask = teams.hostile(targets, slot, batch.team[who], batch.owner[who])
    if batch.any_flags & f.HUNTS_MISSILES or len(targets.group("hulls")):
        prey = np.where(targets.kind[slot] == MISSILE, f.HUNTS_MISSILES, f.HUNTS_TARGETS)
        result &= batch.flags[who] & prey != 0
    if batch.any_flags & (f.RANGE | f.CONE):
        held = batch.lock[who] == slot
        result &= (distance <= batch.range[who]) & (held | (distance >= batch.min_range[who]))
        if batch.any_flags & f.CONE:
            cone = np.where(held, batch.keep_cone[who], batch.cone[who])
            result &= (offset * batch.heading[who].conj()).real >= cone * distance
    return result


def cosine(cone: Floats) -> Floats:
    """A target is in the cone if the cosine of its bearing is at least this. The edge is in."""
    result: Floats = np.cos(np.minimum(cone + TINY, np.pi)) - 1e-14
    return result


def pairs_within(
    batch: SeekerBatch,
    targets: TargetTable,
    bridge: Bridge,
    rows: Ints,
    radius: Floats,
    slots: Ints,
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The allowed (row, slot, distance) within `radius`. A chunk has all the pairs of its rows."""
    arena, sites = bridge.arena, targets.position[slots]
    size = max(1, _PAIRS_AT_ONCE // len(slots))
    widest = np.inf if arena.size is None else min(arena.size.real, arena.size.imag) / 2.01
    for first in range(0, len(rows), size):
        some, reach = rows[first : first + size], radius[first : first + size]
        places = batch.position[some]
        if len(some) * len(slots) > TRY_ALL and reach.max() < widest:
            found = list(overlaps(sites, np.zeros(len(sites)), places, reach * (1 + 1e-9), arena))
            if not found:
                continue
            site, seeker = (np.concatenate([chunk[n] for chunk in found]) for n in (0, 1))
        else:
            seeker, site = _roughly_within(places, reach, sites, arena)
        if len(site):
            offset = arena.shortest(sites[site] - places[seeker])
            who, slot, distance = some[seeker], slots[site], np.abs(offset)
            keep = allowed(batch, targets, who, slot, offset, distance)
            keep &= distance <= reach[seeker]
            yield who[keep], slot[keep], distance[keep]


def _roughly_within(
    places: Vectors, reach: Floats, sites: Vectors, arena: Arena
) -> tuple[Ints, Ints]:
    """Every pair that is in reach, and perhaps a few at the very edge that are not."""
    if arena.size is None:
        squares, y = sites.real - places.real[:, None], sites.imag - places.imag[:, None]
        squares *= squares
        y *= y
        squares += y
    else:
        squares = np.abs(arena.shortest(sites - places[:, None])) ** 2
    near = (squares <= (reach * reach * (1 + 1e-9))[:, None]).ravel().nonzero()[0]
    return np.divmod(near, len(sites))


def visible(
    batch: SeekerBatch, targets: TargetTable, bridge: Bridge, row: int, slots: list[int]
) -> Iterator[int]:
    """Those of `slots` that pass the limits which `allowed` leaves out. It casts rays lazily."""
    flags, ignored = batch.flags.item(row), NO_EXCLUSIONS.ignored
    if flags & f.EXCLUDES:
        ignored, struck, _ = batch.exclusions_of(row)
        body, life = targets.body.item, targets.life.item
        slots = [slot for slot in slots if body(slot) not in ignored and life(slot) not in struck]
    if not flags & f.SIGHT:
        return iter(slots)
    sight = Sight(targets, bridge, batch.spec_of(row), batch.owner.item(row), ignored)
    return sight.visible(batch.position.item(row), slots)
