"""The next thing that one missile touches on its path, and whether it counts."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import pymunk

from ..._vectors import TINY
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..physics.handler import MissileShape
from ..physics.links import MissileLink
from ..physics.moving_shapes import MovingShape
from ..state.missiles import NO_EXCLUSIONS
from ..state.targets import FLARE, FREE, MISSILE, TARGET
from ..state.world_state import State
from . import teams
from .paths import Candidate, Paths

STEP_END = 1 - TINY  # a touch at the very end of a step is left to the next step
_GRAZE = 1e-6  # of its reach: a missile that is no deeper than this, and leaving, has not hit


@dataclass(slots=True)
class Flight:
    """One missile's path in this step. Times are shares of the step."""

    row: int
    link: MissileLink
    start: complex
    move: complex
    began: float  # the world's time at the start of the step
    until: float  # when its lifetime ends
    candidates: list[Candidate] | None  # None: too many to keep, or the path has changed
    near_scenery: bool
    turn: float
    since: float = 0.0
    passed: list[pymunk.Shape] = field(default_factory=list)  # the trigger zones that it entered
    removed: "Touch | None" = None  # pymunk reported it, and the game's handler took the shape out
    last_bounce: pymunk.Shape | None = None
    touches: int = 0


class Touch(NamedTuple):
    """The first five fields order touches in the same way whatever the order of the shapes."""

    when: float
    gap: float  # from the missile's centre to the surface; negative inside
    x: float
    y: float
    slot: int  # of a living target, or 0 for scenery
    moving: MovingShape
    body: pymunk.Body
    shift: complex  # takes the missile to the shape's side of a seam
    centre: complex  # of the missile, on the shape's side
    point: complex
    normal: complex
    is_zone: bool  # a sensor of the game's, which only its handlers hear of


def flight_of(state: State, bridge: Bridge, paths: Paths, row: int, began: float) -> Flight | None:
    missiles = state.missiles
    link = bridge.links.missiles.get(missiles.serial.item(row))
    if link is None:
        return None
    by_colliders, by_scenery = paths.near()
    until = (missiles.born.item(row) + missiles.lifetime.item(row) - began) / paths.dt + 1e-6
    turn = bridge.frame.spin.item(missiles.frame_row.item(row)) * paths.dt
    path = paths.start.item(row), paths.move.item(row)
    return Flight(
        row, link, *path, began, until, by_colliders.get(row, []), row in by_scenery, turn
    )


def next_touch(
    state: State, bridge: Bridge, paths: Paths, flight: Flight, end: float = STEP_END
) -> Touch | None:
    colliders, present, best = bridge.colliders, bridge.space.shapes, None
    latest = min(flight.until, end)

    def consider(shape: pymunk.Shape, body: pymunk.Body, slot: int, shift: complex) -> None:
        nonlocal best
        terms = terms_for(state, bridge, flight, shape, body, slot, paths.dt)
        if terms is not None:
            limit = latest if best is None else best.when
            touch = _touch(flight, paths.shape(shape), body, shift, limit, *terms)
            if touch is not None and (best is None or touch[:5] < best[:5]):
                best = touch

    known = flight.candidates
    for bound, row, shift in paths.candidates(flight.row) if known is None else known:
        if best is not None and bound > best[:2]:
            break
        collider = colliders.items[row]
        if collider.shape in present or not collider.in_space:
            consider(collider.shape, collider.body, colliders.slot.item(row), shift)
    if flight.near_scenery:
        ends = flight.start + flight.move * flight.since, flight.start + flight.move
        for shape, shift in bridge.scenery.along(*ends, flight.link.spec.radius * 1.01):
            consider(shape, shape.body, 0, shift)  # type: ignore[arg-type]
    if (gone := flight.removed) is not None:
        consider(gone.moving.shape, gone.body, gone.slot, gone.shift)
    return best


def terms_for(
    state: State,
    bridge: Bridge,
    flight: Flight,
    shape: pymunk.Shape,
    body: pymunk.Body,
    slot: int,
    dt: float,
) -> tuple[int, float, float, bool] | None:
    """None if the missile passes through the shape. Otherwise the living target's slot or 0, the
    distance that counts as touching, the earliest time, and whether it is a trigger zone."""
    link, links, row = flight.link, bridge.links, flight.row
    spec, missiles, about = link.spec, state.missiles, state.targets.get
    kind = state.targets.kind.item(slot) if slot and state.targets.present.item(slot) else FREE
    owner, lock, reach, since = (
        missiles.owner.item(row),
        missiles.lock.item(row),
        spec.radius,
        flight.since,
    )
    if body is link.body or (
        owner
        and body is links.objects[owner]
        and body is not internals.existing_static_body(bridge.space)
    ):
        return None
    wanted = bool(slot) and (lock == slot or about("body", lock) == about("body", slot))
    if kind >= TARGET:
        hostile = teams.is_hostile(state.targets, slot, missiles.team.item(row), owner)
        if kind == FLARE:
            if not (wanted and state.targets.items[slot].detonates):
                return None
        elif not (wanted or hostile or (spec.friendly_fire and kind == TARGET)):
            return None
        wanted |= hostile
        if spec.arming:
            since = max(since, (missiles.born.item(row) + spec.arming - flight.began) / dt)
    exclusions = state.missiles.exclusions.get(link.serial, NO_EXCLUSIONS)
    if exclusions is not NO_EXCLUSIONS:
        key = links.known_key(shape)
        if (
            key in exclusions.passing
            or key in exclusions.ignored
            or links.known_key(body) in exclusions.ignored
        ):
            return None
        if kind >= TARGET and about("life", slot) in exclusions.struck:
            return None
    if not internals.may_collide(
        bridge.missile_bodies.filter_for(spec), shape, by_group=kind != MISSILE
    ):
        return None
    if link.body_exposed and target_bodies.are_jointed(bridge.space, link.body, body):
        return None
    if not (is_solid(shape, body, kind) or links.things.get(lock) is shape):
        return (0, reach, flight.since, True) if _is_new_zone(bridge, flight, shape) else None
    return slot if kind >= TARGET else 0, reach + spec.fuse * wanted, since, False


def is_solid(shape: pymunk.Shape, body: pymunk.Body, kind: int) -> bool:
    """A target made of sensors alone has them for its hit box. Any other sensor stops nothing."""
    return not shape.sensor or (kind >= TARGET and all(each.sensor for each in body.shapes))


def _is_new_zone(bridge: Bridge, flight: Flight, shape: pymunk.Shape) -> bool:
    """Whether the game's handlers should hear of the missile entering this sensor."""
    ours = flight.link.shape
    if ours is None or isinstance(shape, MissileShape) or shape in flight.passed:
        return False
    already_inside = not flight.since and bridge.handler.began_earlier(ours, shape)
    return bridge.handler.game_hears(shape) and not already_inside


def _touch(
    flight: Flight,
    moving: MovingShape,
    body: pymunk.Body,
    shift: complex,
    latest: float,
    slot: int,
    reach: float,
    since: float,
    is_zone: bool,
) -> Touch | None:
    start, move = flight.start + shift, flight.move
    while since <= latest and (when := moving.first_touch(start, move, since, reach)) <= latest:
        centre = start + move * when
        gap, normal = moving.closest(centre, when)
        point = centre - normal * gap if gap > 0 else centre
        relative = move - moving.motion.move_at(point, when)
        if moving.motion.turn and when > since and gap > 0:
            centre, gap = point + normal * reach, reach  # a chord leaves it a little off
        leaving = relative and (relative * normal.conjugate()).real >= -TINY * abs(relative)
        if gap < reach * (1 - _GRAZE) or not leaving:
            return Touch(
                when,
                gap,
                point.real,
                point.imag,
                slot,
                moving,
                body,
                shift,
                centre,
                point,
                normal,
                is_zone,
            )
        since = when + 0.02 if moving.motion.turn else math.inf  # a turning shape may come back
    return None
