"""Ends a flight with an explosion, and releases the children of a split."""

import cmath

import pymunk

from ...specs.missile import Split, explosion_radius
from ..geometry.arena import as_vec
from ..physics.bridge import Bridge
from ..physics.links import MissileLink, Pose
from ..state.missiles import NO_EXCLUSIONS
from ..state.outbox import Outbox
from ..state.world_state import Burst, State
from . import firing

Surface = tuple[pymunk.Shape | None, complex]  # a struck target's shape, if any, and the normal


def explode(
    state: State,
    bridge: Bridge,
    outbox: Outbox,
    link: MissileLink,
    pose: Pose,
    point: complex,
    when: float,
    surface: Surface | None = None,
) -> Burst | None:
    """Returns the blast, which the caller must apply."""
    missiles, spec, burst = state.missiles, link.spec, None
    ignored = missiles.exclusions.get(link.serial, NO_EXCLUSIONS).ignored
    if spec.blast:
        row = missiles.row_of[link.serial]
        side = missiles.get("team", row), missiles.get("owner", row)
        burst = Burst(link.serial, spec, point, pose[0], when, *side, ignored)
    outbox.emit("Explosion", as_vec(point), explosion_radius(spec), link.handle)
    firing.retire(state, bridge, link, pose)
    if spec.split and link.end is not None:
        objects = tuple(bridge.links.objects[key] for key in ignored)
        side_and_data = link.end.owner, objects, link.handle.data, link.launcher
        order = firing.Order(spec.split.missile, link.end.team, None, *side_and_data)
        try:
            children = firing.fire(
                state, bridge, outbox, _fan(link, spec.split, pose, surface), order
            )
        except ValueError as error:
            outbox.errors.append(error)
            return burst
        if surface is not None and surface[0] is not None:
            for child in children:  # a moving target would run into them at once
                firing.exclude(missiles, child.serial, passing=(bridge.links.key(surface[0]),))
    return burst


def detonate(state: State, bridge: Bridge, outbox: Outbox, link: MissileLink) -> None:
    """Explode a missile where it is. Its blast lands when a step next resolves its hits."""
    pose = firing.pose_of(state.missiles, link)
    burst = explode(state, bridge, outbox, link, pose, bridge.arena.inside(pose[0]), 0.0)
    if burst is not None:
        state.bursts.append(burst)
        bridge.links.exploded[link.serial] = link


def _fan(
    parent: MissileLink, split: Split, pose: Pose, surface: Surface | None
) -> list[tuple[complex, float]]:
    position, middle, _ = pose
    if surface is not None:
        normal = surface[1]
        position += normal * max(split.missile.radius * 1.01 - parent.spec.radius, 0)
        middle = cmath.phase(normal)
    # In a full circle the first and the last child would share one line.
    gaps = split.count if split.fan >= cmath.tau - 1e-9 else max(split.count - 1, 1)
    offsets = (n - (split.count - 1) / 2 for n in range(split.count))
    return [(position, middle + offset * split.fan / gaps) for offset in offsets]
