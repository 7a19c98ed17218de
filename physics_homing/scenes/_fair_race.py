"""Keeps the lanes of a race apart, so that one weapon scores the same in each."""

from dataclasses import replace

from ..events import Contact
from ..specs.missile import MissileSpec


def confined(weapon: MissileSpec) -> MissileSpec:
    """No stage or child of it sees or blasts through a wall."""
    return replace(
        weapon,
        seeker=replace(weapon.seeker, line_of_sight=True),
        blast=weapon.blast and replace(weapon.blast, occluded=True),
        split=weapon.split and replace(weapon.split, missile=confined(weapon.split.missile)),
        then=weapon.then and replace(weapon.then, missile=confined(weapon.then.missile)),
    )


def spare_other_lanes(contact: Contact) -> str | None:
    """An `on_contact` rule. A wide fuse would reach through a wall."""
    launcher, struck = contact.missile.launcher, contact.target
    if launcher is None or struck is None or struck is launcher.target:
        return None
    return None if struck.missile and struck.missile.launcher is launcher else "pass"
