"""Questions about the world. They read the arrays, so `Sim.sync` comes first."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk

from ..specs.missile import MissileSpec
from . import choice
from .fleet import Start
from .missile import Missile
from .target import Target

if TYPE_CHECKING:
    from .state import Sim


def pick(
    sim: Sim,
    position: complex,
    angle: float,
    spec: MissileSpec,
    owner: pymunk.Body | None,
    only: Target | None = None,
) -> Target | None:
    """What a missile fired from here would lock on; with `only`, that target if it could."""
    owner_id, team = 0 if owner is None else owner.id, sim.team_number(spec.team)
    supposed = Missile(sim, spec, None, owner, Start(0, -1, owner_id, 0, 0, team, 0, 0, 0, 0j, 0j))
    supposed._alive, supposed._last, supposed._last_target = False, (position, angle, 0j), None
    eyes = choice.eyes_of_supposed(supposed)
    if only is not None:
        distance = choice.reach(sim, eyes, np.array([0]), np.array([only._slot]))[0]
        return only if only.alive and distance < np.inf else None
    if spec.targeting == "none":
        return None
    target: Target | None = sim.marks.things[choice.choose(sim, eyes)[0]]
    return target


def incoming(sim: Sim, thing: Any) -> list[Missile]:
    fleet = sim.fleet
    slots = [sim.marks.borrowed.get(getattr(thing, "body", thing), 0), getattr(thing, "_slot", 0)]
    slots = [slot for slot in slots if slot]
    missiles = [fleet.handles[row] for row in np.isin(fleet.lock, slots).nonzero()[0].tolist()]
    missiles += [missile for missile in fleet.pending if missile._start.lock in slots]
    place = complex(*thing.position)
    return sorted(
        (missile for missile in missiles if missile.alive),
        key=lambda m: (abs(sim.arena.between(place, complex(*m.position))), m.serial),
    )


def is_present(sim: Sim, thing: Any) -> bool:
    """False for a dead target, a spent missile and a body that has left; true of anything else."""
    thing = sim.locks.known_as(thing)
    if isinstance(thing, pymunk.Body):
        return thing.space is sim.space
    return bool(getattr(thing, "alive", True))


def whereabouts(sim: Sim, thing: Any) -> tuple[complex, complex]:
    """The point to aim at, and its velocity."""
    thing = sim.locks.known_as(thing)
    if isinstance(thing, Target):
        return complex(sim.marks.position[thing._slot]), complex(sim.marks.velocity[thing._slot])
    velocity = getattr(thing, "velocity", (0, 0))
    return complex(*getattr(thing, "position", thing)), complex(*velocity)
