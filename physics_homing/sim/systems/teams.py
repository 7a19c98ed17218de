"""Who may pick, hit and hurt whom. The arguments are numbers, or arrays that broadcast."""

from typing import Any

from ..state.targets import FLARE, MISSILE, TARGET, TargetTable


def hostile(targets: TargetTable, slot: Any, team: Any, owner: Any) -> Any:
    """Anything outside the team is hostile, but for the owner and a teamless owner's own shots."""
    outsider = targets.team[slot] != team
    if len(targets.group("hulls")):
        own_shot = (targets.kind[slot] == MISSILE) & (targets.owner[slot] == owner)
        outsider |= (team == 0) & ~own_shot
    else:
        outsider |= team == 0
    return outsider & (targets.body[slot] != owner)


def may_hurt(targets: TargetTable, slot: Any, team: Any, owner: Any, friendly_fire: Any) -> Any:
    """True for scenery too, which a dead target's body is."""
    kind = targets.kind[slot] * targets.present[slot]
    # Friendly fire spares missiles, or a salvo that has health would blow up at launch.
    exposed = hostile(targets, slot, team, owner) | (friendly_fire & (kind == TARGET))
    return (kind < TARGET) | (exposed & (kind != FLARE))


def is_hostile(targets: TargetTable, slot: int, team: int, owner: int) -> bool:
    """`hostile` for one slot, several times as fast."""
    if team:
        friend = targets.team.item(slot) == team
    else:
        own_shot = targets.kind.item(slot) == MISSILE and targets.owner.item(slot) == owner
        friend = own_shot and not targets.team.item(slot)
    return not (friend or (owner and targets.body.item(slot) == owner))
