"""Who is hostile to whom."""

import pymunk

from ...specs.missile import MissileSpec
from ..core import Core
from ..state.target import TargetState, Team


def team_of_shot(
    core: Core, spec: MissileSpec, owner: pymunk.Body | None, owners_team: Team = None
) -> Team:
    """The spec's team, or else the owner's. Give `owners_team` for an owner that its body does
    not identify: one shape of that body, or a target that is gone."""
    if spec.team is not None:
        return spec.team
    if owners_team is not None or owner is None:
        return owners_team
    shooter = core.missile_of(owner) or core.target_of(owner)
    return None if shooter is None else shooter.team


def is_hostile(target: TargetState, side: object, owner: pymunk.Body | None) -> bool:
    """Anything that is not on a missile's side is hostile to it, but for its owner."""
    return target.body is not owner and (target.side is None or target.side != side)
