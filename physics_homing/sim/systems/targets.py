"""Adds targets, starts and ends their lives, and removes them."""

import cmath
import math
from typing import Any

import pymunk

from ...specs.motion import Drift, Follow, Marker
from ...specs.target import FlareSpec, TargetSpec
from ..geometry.arena import as_vec
from ..physics import target_bodies
from ..physics.bridge import Bridge
from ..physics.links import MissileLink, TargetEnd, TargetLink
from ..state.outbox import Outbox
from ..state.targets import FLARE, MISSILE, SHAPE, TARGET, TargetTable, tuning
from ..state.world_state import NO_AIM, State
from . import locks

MOST_TARGETS = 50_000


def check_room(bridge: Bridge) -> None:
    if len(bridge.links.slot_of) >= MOST_TARGETS:
        raise ValueError(f"A world holds at most {MOST_TARGETS:,} targets: remove some first.")


def target_spec(spec: TargetSpec | FlareSpec) -> TargetSpec:
    if isinstance(spec, FlareSpec):
        return TargetSpec(radius=spec.radius, health=math.inf, team=spec.team)
    return spec


def add(
    state: State, bridge: Bridge, position: complex, velocity: complex, spec: TargetSpec | FlareSpec
) -> TargetLink:
    """Make a target or a flare with a body of the library's."""
    check_room(bridge)
    is_flare = isinstance(spec, FlareSpec)
    body, shape = target_bodies.make_target(target_spec(spec), bridge.target_group, sensor=is_flare)
    body.position, body.velocity = as_vec(bridge.arena.inside(position)), as_vec(velocity)
    link = enrol(state, bridge, spec, FLARE if is_flare else TARGET, body, shape)
    if isinstance(spec, FlareSpec):
        salt = state.random["flares"].getrandbits(64)
        signed = salt - (salt >> 63 << 64)
        state.targets.put(link.slot, due=state.clock.time + spec.lifetime, salt=signed)
    elif isinstance(spec.motion, Follow) and isinstance(spec.motion.leader, Marker):
        state.targets.put(link.slot, thing=bridge.links.key(spec.motion.leader))
    return link


def add_hull(
    state: State, bridge: Bridge, missile: MissileLink, team: int, owner: int
) -> TargetLink:
    """The target that lets a missile be shot down."""
    spec = missile.spec
    hull = TargetSpec(radius=spec.radius, health=spec.health or 1, team=spec.team)
    link = enrol(state, bridge, hull, MISSILE, missile.body, missile.shape, missile)
    state.targets.put(link.slot, team=team, owner=owner)
    return link


def enrol(
    state: State,
    bridge: Bridge,
    spec: TargetSpec | FlareSpec,
    kind: int,
    body: pymunk.Body,
    shape: pymunk.Shape | None,
    missile: MissileLink | None = None,
) -> TargetLink:
    """Give a body a slot and a handle, and begin its first life."""
    targets, links, serial = state.targets, bridge.links, state.made.targets
    state.made.targets += 1
    values: dict[str, Any] = {
        "kind": kind,
        "serial": serial,
        "team": state.team_number(spec.team),
        "body": links.key(body),
        "home": complex(*body.position),
        "last_position": complex(*body.position),
        "first_velocity": complex(*body.velocity),
    }
    slot = links.slot_of.get(body, 0)
    if slot:  # missiles that chase a plain body go on to chase its Target
        targets.fill_row(slot, spec, targets.template(**tuning(spec) | values))
    else:
        slot = links.slot_of[body] = targets.add(spec, **values)
    link = TargetLink(slot, serial, kind, target_spec(spec), body, shape, missile=missile)
    links.targets[slot] = link
    links.things[slot] = link.handle = links.new_handle(link)
    bridge.attach(targets, slot)
    begin_life(state, bridge, link)
    return link


def begin_life(state: State, bridge: Bridge, link: TargetLink) -> None:
    targets, slot, body, motion = state.targets, link.slot, link.body, link.spec.motion
    state.made.lives += 1
    targets.change(
        slot,
        alive=True,
        health=link.spec.health,
        life=state.made.lives,
        seen_in_step=0,
        observed_in_step=0,
    )
    if link.kind == TARGET:
        targets.living[slot] = None
        _update_weak_points(targets, bridge, slot)
    if link.shape is not None and link.missile is None:
        bridge.edits.add(body, link.shape)
    if motion is not None:
        if isinstance(motion, Drift) and motion.speed is not None:
            angle = state.random["targets"].uniform(0, math.tau)
            body.velocity = as_vec(cmath.rect(motion.speed, angle))
        start = {"drop_point": complex(*body.position), "drop_velocity": complex(*body.velocity)}
        targets.put(slot, waypoint=0, goal=tuning(link.spec)["goal"], falling=True, **start)


def end_life(targets: TargetTable, bridge: Bridge, link: TargetLink) -> None:
    slot = link.slot
    place = complex(*link.body.local_to_world(as_vec(targets.get("offset", slot))))
    if math.isfinite(abs(place)):
        targets.put(slot, last_position=bridge.arena.inside(place))
    targets.change(slot, alive=False)
    if link.kind == TARGET:
        del targets.living[slot]
        _update_weak_points(targets, bridge, slot)
    if link.has_own_body:
        bridge.edits.remove(link.body)


def remove(state: State, bridge: Bridge, link: TargetLink) -> None:
    """Take a target away for good. Its slot stays until nothing refers to it."""
    targets, slot = state.targets, link.slot
    if link.end is not None:
        return
    if targets.get("alive", slot):
        end_life(targets, bridge, link)
    team = state.team_name(targets.get("team", slot))
    link.end = TargetEnd(targets.get("health", slot), team, targets.get("hidden", slot))
    targets.change(slot, removed=True)
    del bridge.links.slot_of[link.body]
    bridge.colliders.changed_bodies[link.body] = None


def set_team(
    state: State, bridge: Bridge, outbox: Outbox, slot: int, team: str | int | None
) -> None:
    """The missiles of its new team choose again."""
    missiles, targets, number = state.missiles, state.targets, state.team_number(team)
    if number and number != targets.get("team", slot):
        following = targets.body[missiles.whole("lock")] == targets.get("body", slot)
        friends = missiles.whole("serial")[following & (missiles.whole("team") == number)]
        for serial in sorted(friends.tolist()):
            locks.give(missiles, bridge.links, outbox, bridge.links.missiles[serial], NO_AIM)
    targets.put(slot, team=number)


def set_hidden(targets: TargetTable, bridge: Bridge, slot: int, hidden: bool) -> None:
    targets.change(slot, hidden=hidden)
    _update_weak_points(targets, bridge, slot)


def _update_weak_points(targets: TargetTable, bridge: Bridge, slot: int) -> None:
    links = bridge.links
    for shape in links.targets[slot].body.shapes:
        part = links.slot_of.get(shape)
        if part and targets.get("kind", part) == SHAPE:
            targets.change(
                part, hidden=targets.get("hidden", slot) or not targets.get("alive", slot)
            )
