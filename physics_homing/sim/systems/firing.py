"""Puts missiles into the world, changes their course, and takes them out."""

import cmath
import math
from typing import Any, NamedTuple

import pymunk

from ... import _checks as checks
from ...specs.missile import MissileSpec
from ..geometry.arena import as_vec
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..physics.links import LauncherLink, MissileEnd, MissileLink, Pose
from ..physics.scenery import EVERYTHING
from ..state import features as f
from ..state.missiles import NO_EXCLUSIONS, Exclusions, MissileTable
from ..state.outbox import Outbox
from ..state.targets import POINT, TARGET
from ..state.world_state import NO_AIM, State
from . import locks, targets, teams

MOST_MISSILES = 250_000


class Order(NamedTuple):
    """What the missiles of one salvo share."""

    spec: MissileSpec
    team: str | int | None
    target: Any = None  # an Aim, or anything that `locks.aim_at` takes
    owner: pymunk.Body | None = None
    ignored: tuple[Any, ...] = ()  # bodies and shapes
    data: Any = None
    launcher: LauncherLink | None = None


def fire(
    state: State, bridge: Bridge, outbox: Outbox, shots: list[tuple[complex, float]], order: Order
) -> list[MissileLink]:
    """Fire one missile for each (position, angle)."""
    missiles, links, spec, owner = state.missiles, bridge.links, order.spec, order.owner
    if len(missiles.row_of) + len(shots) > MOST_MISSILES:
        raise ValueError(
            f"A world holds at most {MOST_MISSILES:,} missiles, and {len(shots):,} more "
            "would pass that: fire fewer, or shorten their lifetime."
        )
    launch, random, drift = spec.launch, state.random["launch"], 0j
    if launch.inherit and owner is not None:
        drift = checks.point("owner.velocity", owner.velocity) * launch.inherit
    given = order.target
    lock, point = given if type(given) is tuple else locks.aim_at(state.targets, bridge, given)
    team, owner_key = state.team_number(order.team), links.key(owner)
    pace = spec.speed if launch.speed is None else launch.speed
    shared = {"born": state.clock.time, "team": team, "owner": owner_key, "drift": drift}
    shared = {name: value for name, value in shared.items() if value}
    fired = []
    for position, angle in shots:
        link = MissileLink(state.made.missiles, spec, launcher=order.launcher)
        state.made.missiles += 1
        links.missiles[link.serial] = link
        link.handle = links.new_handle(link)
        link.handle.data = order.data
        row = missiles.add(spec, link.serial, may_reuse=not bridge.edits.in_step)
        if launch.spread:
            missiles.put(row, jitter=(jitter := random.uniform(-launch.spread, launch.spread)))
            angle += jitter
        if spec.weave:
            missiles.put(row, phase=random.uniform(0, math.tau))
        position = bridge.arena.inside(position)
        bridge.missile_bodies.launch(link, (position, angle, cmath.rect(pace, angle) + drift))
        missiles.put(row, serial=link.serial, body_id=link.body_id, **shared)
        if order.ignored:
            exclude(missiles, link.serial, ignored=tuple(map(links.key, order.ignored)))
        if owner is not None and owner is internals.existing_static_body(bridge.space):
            _pass_own_turret(missiles, bridge, link, position)
        if spec.health is not None:
            link.body_exposed = True  # by its Target
            link.hull = targets.add_hull(state, bridge, link, team, owner_key)
        if "Fired" in outbox.wanted:
            outbox.emit("Fired", link.handle)
        if lock:
            missiles.put(row, lock=lock, point=point)
            missiles.change_flags(row, add=locks.flags_for(lock))
            locks.announce(links, outbox, "Locked", link, lock)
        fired.append(link)
    return fired


def exclude(missiles: MissileTable, serial: int, **more: tuple[int, ...]) -> None:
    """Add to what a missile passes through."""
    old = missiles.exclusions.get(serial, NO_EXCLUSIONS)
    new = Exclusions(
        *(held + more.get(name, ()) for name, held in zip(old._fields, old, strict=True))
    )
    missiles.exclusions[serial] = new
    if new.ignored or new.struck:
        missiles.change_flags(missiles.row_of[serial], add=f.EXCLUDES)


def _pass_own_turret(
    missiles: MissileTable, bridge: Bridge, link: MissileLink, position: complex
) -> None:
    """`space.static_body` holds the level, so only its shapes at the muzzle count as the owner."""
    found = bridge.space.point_query((position.real, position.imag), link.spec.radius, EVERYTHING)
    shapes = [each.shape for each in found if each.shape.body is bridge.space.static_body]
    if shapes:
        shapes.sort(key=lambda shape: tuple(shape.bb))
        exclude(missiles, link.serial, passing=tuple(map(bridge.links.key, shapes)))


def pose_of(missiles: MissileTable, link: MissileLink) -> Pose:
    """A flying missile's pose. The velocity holds no gravity that the drive will discard."""
    position, angle, velocity, _ = internals.read_state(link.body)
    if link.spec.drive != "thrust":
        row = missiles.row_of[link.serial]
        velocity = cmath.rect(missiles.get("pace", row), angle) + missiles.get("drift", row)
    return position, angle, velocity


def retire(state: State, bridge: Bridge, link: MissileLink, pose: Pose | None = None) -> None:
    """End a flight, with no event."""
    missiles, links = state.missiles, bridge.links
    row, get = missiles.row_of[link.serial], missiles.get
    team, lock = get("team", row), get("lock", row)
    link.end = MissileEnd(
        *(pose or pose_of(missiles, link)),
        as_vec(get("point", row)) if lock == POINT else links.things.get(lock),
        state.clock.time - get("born", row),
        state.team_name(team) if team else None,
        links.objects.get(get("owner", row)),
    )
    missiles.end(link.serial)
    links.spent.append(links.missiles.pop(link.serial))
    if link.hull is not None:
        targets.remove(state, bridge, link.hull)
    bridge.missile_bodies.retire(link)
    if not bridge.edits.must_wait:
        bridge.missile_bodies.reclaim()


def redirect(
    state: State, bridge: Bridge, outbox: Outbox, link: MissileLink, changes: dict[str, Any]
) -> None:
    """Change any of a flying missile's angle, position, owner and team."""
    missiles, links, row = state.missiles, bridge.links, state.missiles.row_of[link.serial]
    if "angle" in changes or "position" in changes:
        position, angle, velocity = pose_of(missiles, link)
        rotation = cmath.rect(1, changes.get("angle", angle) - angle)
        missiles.put(row, drift=missiles.get("drift", row) * rotation)
        link.body.angle = changes.get("angle", angle)
        internals.set_velocity(link.body, velocity * rotation, 0)
        target_bodies.move_to(link.body, bridge.arena.inside(changes.get("position", position)))
    if "owner" in changes or "team" in changes:
        team = (
            state.team_number(changes["team"]) if "team" in changes else missiles.get("team", row)
        )
        owner = links.key(changes["owner"]) if "owner" in changes else missiles.get("owner", row)
        missiles.put(row, team=team, owner=owner)
        if link.hull is not None:
            state.targets.put(link.hull.slot, team=team, owner=owner)
        lock = missiles.get("lock", row)
        body = links.objects.get(state.targets.get("body", lock))
        slot = links.slot_of.get(body, lock)  # a weak point is on its target's side
        if lock > POINT and body is not None:
            friend = not teams.is_hostile(state.targets, slot, team, owner)
            if friend and (state.targets.get("kind", slot) >= TARGET or links.key(body) == owner):
                locks.give(missiles, links, outbox, link, NO_AIM)
