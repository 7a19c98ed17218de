"""Who may pick, hit and hurt whom. The arguments are arrays that broadcast."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._vectors import Ints, Mask
from .features import FRIENDLY_FIRE
from .marks import FLARE, MISSILE, TARGET, Marks

if TYPE_CHECKING:
    from .state import Sim


def hostile(marks: Marks, slot: Ints, team: Any, owner: Any) -> Mask:
    """Anything outside the team is hostile, but for the owner and a teamless owner's own shots."""
    same_team = marks.team[slot] == team
    own_shot = (marks.kind[slot] == MISSILE) & (marks.owner[slot] == owner)
    result: Mask = ~(same_team & ((team != 0) | own_shot)) & (marks.body_id[slot] != owner)
    return result


def may_hurt(marks: Marks, slot: Ints, team: Any, owner: Any, friendly_fire: Any) -> Mask:
    kind = marks.kind[slot]
    # Friendly fire spares missiles, or a salvo that has health would blow up at launch.
    exposed = hostile(marks, slot, team, owner) | (friendly_fire & (kind == TARGET))
    result: Mask = (kind < TARGET) | (exposed & (kind != FLARE))
    return result


def may_hit(sim: Sim, missile: Ints, shape: Ints) -> Mask:
    fleet, slot, body = sim.fleet, sim.solids.mark[shape], sim.solids.body_id[shape]
    owner, friendly_fire = fleet.owner[missile], (fleet.flags[missile] & FRIENDLY_FIRE) != 0
    exposed = may_hurt(sim.marks, slot, fleet.team[missile], owner, friendly_fire)
    exposed |= fleet.lock[missile] == slot
    result: Mask = exposed & (body != owner) & (body != fleet.body_id[missile])
    return result


def sets_off_fuse(sim: Sim, missile: Ints, shape: Ints) -> Mask:
    fleet, slot = sim.fleet, sim.solids.mark[shape]
    enemy = hostile(sim.marks, slot, fleet.team[missile], fleet.owner[missile])
    wanted = (slot != 0) & (fleet.lock[missile] == slot)
    result: Mask = wanted | (enemy & (sim.marks.kind[slot] >= TARGET))
    return result
