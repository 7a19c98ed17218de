"""Keeps the lanes of a race apart, so that one weapon scores the same in each."""

from dataclasses import replace

from ..specs.missile import MissileSpec


def confined(weapon: MissileSpec) -> MissileSpec:
    """No phase or child of it sees or blasts through a wall."""
    return replace(
        weapon,
        seeker=replace(weapon.seeker, line_of_sight=True),
        blast=weapon.blast and replace(weapon.blast, occluded=True),
        split=weapon.split and replace(weapon.split, missile=confined(weapon.split.missile)),
        then=weapon.then and replace(weapon.then, missile=confined(weapon.then.missile)),
    )
