"""Area damage and impulse: measured to the nearest surface, and once for each body."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pymunk

from .._vectors import TINY, best_of_groups
from ..specs.missile import Blast
from . import features, sweep, teams
from .arena import as_vec
from .grid import Capsules, overlaps
from .marks import MISSILE, TARGET

if TYPE_CHECKING:
    from .missile import Missile
    from .state import Sim
    from .target import Target


class Burst(NamedTuple):
    missile: Missile
    blast: Blast
    point: complex
    when: float  # the share of the step


class Victim(NamedTuple):
    body: pymunk.Body | None  # to push
    target: Target | None  # to hurt
    strength: float  # 1 at the centre, 0 at the rim
    arm: complex  # from the body's origin to the point that the blast meets
    way: complex  # from the blast to that point; 0 when the blast touches the body


def find_victims(sim: Sim, bursts: list[Burst]) -> list[list[Victim]]:
    victims: list[list[Victim]] = [[] for _ in bursts]
    if bursts:
        _add_shapes(sim, bursts, victims)
        _add_thrust_missiles(sim, bursts, victims)
    return victims


def apply_blast(sim: Sim, burst: Burst, victims: list[Victim]) -> None:
    for body, target, strength, arm, way in victims:
        if body is not None and burst.blast.impulse and body.space is sim.space:
            _push(body, target, burst.blast.impulse * strength, arm, way)
        if target is not None:
            sim.lives.damage(target, burst.blast.damage * strength, burst.missile)


def _add_shapes(sim: Sim, bursts: list[Burst], victims: list[list[Victim]]) -> None:
    solids, marks, poses = sim.solids, sim.marks, sim.contacts.poses
    radius = np.array([burst.blast.radius for burst in bursts])
    points = np.array([burst.point for burst in bursts])
    which, shape, point = sweep.nearby(points, radius, solids, poses, sim.arena)
    team, owner, friendly_fire = np.array(
        [
            (b.missile._start.team, b.missile._start.owner, b.missile._spec.friendly_fire)
            for b in bursts
        ]
    )[which].T
    keep = teams.may_hurt(marks, solids.mark[shape], team, owner, friendly_fire != 0)
    keep &= (solids.body_id[shape] != owner) & sim.contacts.stops_missiles(shape, present=False)
    which, shape, point = which[keep], shape[keep], point[keep]
    if not len(which):
        return
    when = np.array([burst.when for burst in bursts])[which]
    gap, surface = sweep.closest(point, shape, when, solids, poses)
    nearest = best_of_groups(which * sim.frame.count + solids.row[shape], gap)
    nearest = nearest[gap[nearest] < radius[which[nearest]]]
    arm = surface - poses.position[shape] - poses.move[shape] * when
    for pair in nearest[np.lexsort((shape[nearest], gap[nearest]))].tolist():
        slot = solids.mark[shape[pair]]
        body = None if marks.kind[slot] == MISSILE else solids.bodies[shape[pair]]
        target = marks.things[slot] if marks.kind[slot] >= TARGET else None
        strength = float(1 - gap[pair] / radius[which[pair]])
        way = complex(surface[pair] - point[pair])
        victims[which[pair]].append(Victim(body, target, strength, complex(arm[pair]), way))


def _add_thrust_missiles(sim: Sim, bursts: list[Burst], victims: list[list[Victim]]) -> None:
    fleet = sim.fleet
    rows = fleet.rows_with(features.THRUST)
    pushing = [number for number, burst in enumerate(bursts) if burst.blast.impulse]
    if not (len(rows) and pushing):
        return
    centre = np.array([bursts[number].point for number in pushing])
    radius = np.array([bursts[number].blast.radius for number in pushing])
    position = fleet.position[rows] + sim.contacts.move[rows]
    circles = Capsules(centre, np.zeros_like(centre), radius)
    near, which, _ = overlaps(position, fleet.radius[rows], circles, sim.arena)
    ways = sim.arena.shortest(position[near] - centre[which])
    strengths = 1 - np.maximum(np.abs(ways) - fleet.radius[rows[near]], 0) / radius[which]
    for row, number, way, strength in zip(
        rows[near].tolist(), which.tolist(), ways.tolist(), strengths.tolist(), strict=True
    ):
        victims[pushing[number]].append(Victim(fleet.handles[row]._body, None, strength, 0j, way))


def _push(
    body: pymunk.Body, target: Target | None, impulse: float, arm: complex, way: complex
) -> None:
    point = body.position + as_vec(arm)
    if abs(way) < 1e-6:
        way = complex(*(body.local_to_world(body.center_of_gravity) - point))
    push = as_vec(way * impulse / max(abs(way), TINY))
    if body.body_type == pymunk.Body.DYNAMIC:
        body.apply_impulse_at_world_point(push, point)
    elif target is not None and not target.tracked and target.spec.motion is None:
        body.velocity += push / target.spec.mass
