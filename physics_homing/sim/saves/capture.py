"""Copies everything that a world's future depends on, and puts such a copy back."""

from typing import Any, NamedTuple

import pymunk

from ...specs.motion import Marker
from ..handles.core import Core
from ..physics import internals, poses
from ..physics.links import Links, MissileLink, TargetEnd, TargetLink
from ..physics.walls import Wall
from ..systems import damage, firing, launchers


class SavedTarget(NamedTuple):
    link: TargetLink
    end: TargetEnd | None
    data: Any
    outside: tuple[complex, float, complex, float] | None  # its body's state, if not in the Space


class Capture(NamedTuple):
    """It shares nothing that the world will change, but for the game's own `data` objects."""

    core: Core
    timestep: float
    state: tuple[Any, ...]
    links: dict[str, dict[Any, Any]]
    messages: list[Any]
    missiles: list[Any]  # the handles, in the order of links["missiles"]
    missile_data: list[Any]
    exploded: list[Any]
    launcher_data: list[Any]
    targets: list[SavedTarget]
    markers: list[tuple[Marker, pymunk.Vec2d]]
    poses: poses.Poses
    contacts: internals.ContactMemory
    walls: tuple[Wall, ...]
    clear_version: int  # of the scenery, when the missiles' clear circles were last right
    touching: list[tuple[MissileLink, pymunk.Shape, bool]]  # see `Handler.contacts`
    joints: list[pymunk.Constraint]  # those that would leave the Space with a body of the library's


def capture(core: Core, timestep: float) -> Capture:
    (state, bridge, outbox), links, space = core, core.bridge.links, core.bridge.space
    bridge.flush()
    bridge.refresh_ids(state.missiles, state.targets)
    bridge.colliders.update(state.targets)
    targets = [
        SavedTarget(
            link,
            link.end,
            link.handle.data,
            None if link.body.space is space else internals.read_state(link.body),
        )
        for link in links.targets.values()
    ]
    return Capture(
        core,
        timestep,
        state.save(),
        links.save(),
        outbox.messages.copy(),
        missiles := [link.handle for link in links.missiles.values()],
        [missile.data for missile in missiles],
        [link.handle for link in links.exploded.values()],
        [link.handle.data for link in links.launchers.values()],
        targets,
        [(each, each.position) for each in links.objects.values() if isinstance(each, Marker)],
        poses.read(bridge, state.missiles),
        bridge.restored_contacts or bridge.contact_memory(),
        bridge.walls.standing(bridge.scenery.version),
        bridge.scenery.version_taken,
        [
            (link, other, verdict)
            for (ours, other), verdict in bridge.handler.contacts().items()
            if ours.body and (link := links.missile_of.get(ours.body))
        ],
        [
            joint
            for joint in space.constraints
            if _is_ours(links, joint.a) or _is_ours(links, joint.b)
        ],
    )


def _is_ours(links: Links, body: pymunk.Body) -> bool:
    target = links.target_of(body)
    return body in links.missile_of or (target is not None and target.shape is not None)


def check_restorable(core: Core, saved: Capture) -> None:
    if saved.core.bridge is not core.bridge:
        raise ValueError("saved is from another world: pass saved.to_bytes() to World.from_bytes.")
    for link, end, _, outside in saved.targets:
        if (
            link.shape is None
            and end is None
            and not outside
            and link.body.space is not core.bridge.space
        ):
            raise ValueError(
                f"saved has the body of target {link.serial} in the Space, and the game has "
                "removed it: call space.add(body, *body.shapes) before restore()."
            )


def restore(core: Core, saved: Capture) -> None:
    (state, bridge, outbox), links = core, core.bridge.links
    bridge.flush()
    bridge.refresh_ids(state.missiles, state.targets)
    _remove_later_things(core, saved)
    changed = {body for body, _ in links.slot_of.items() ^ saved.links["slot_of"].items()}
    state.load(saved.state)
    links.load(saved.links)
    outbox.messages = saved.messages.copy()
    for link, missile, data in zip(
        links.missiles.values(), saved.missiles, saved.missile_data, strict=True
    ):
        link.handle, missile.data = missile, data
        if link.end is not None:
            _revive(core, link)
    for link, missile in zip(links.exploded.values(), saved.exploded, strict=True):
        link.handle = missile
    for launcher, data in zip(links.launchers.values(), saved.launcher_data, strict=True):
        launcher.end, launcher.handle.data = None, data
    for target in saved.targets:
        _restore_target(core, target)
    for marker, position in saved.markers:
        marker.position = position
    bridge.colliders.changed_bodies.update({b: None for b in changed if isinstance(b, pymunk.Body)})
    bridge.colliders.update(state.targets)
    bridge.walls.restore(saved.walls, bridge.scenery.version)
    poses.write(bridge, state.missiles, state.targets, saved.poses)
    bridge.restore_contacts(saved.contacts)
    bridge.handler.resume(
        {(link.shape, other): verdict for link, other, verdict in saved.touching if link.shape}
    )
    for joint in saved.joints:
        if joint not in bridge.space.constraints and joint.a.space is joint.b.space is bridge.space:
            bridge.space.add(joint)
    if saved.clear_version != bridge.scenery.version:
        state.missiles.whole("clear_radius")[:] = 0
    bridge.frame_dt = 0.0


def _remove_later_things(core: Core, saved: Capture) -> None:
    """A `separate` handler may make more while these leave, so it repeats until none is left."""
    (state, bridge, _), links = core, core.bridge.links
    while True:
        missiles, targets, turrets = (
            [
                link
                for key, link in getattr(links, name).items()
                if saved.links[name].get(key) is not link
            ]
            if getattr(links, name) != saved.links[name]
            else []
            for name in ("missiles", "targets", "launchers")
        )
        targets = [link for link in targets if link.end is None]
        # A contact from the future must not stand in for one that has yet to happen.
        for shape in bridge.handler.shapes_in_contact():
            bridge.edits.remove(shape)
            bridge.edits.add(shape)
        bridge.flush()
        if not (missiles or targets or turrets):
            return
        for link in missiles:
            if link.end is None:
                firing.retire(state, bridge, link)
        for link in targets:
            damage.remove(state, bridge, link)
        for link in turrets:
            launchers.remove(state, bridge, link)


def _revive(core: Core, link: MissileLink) -> None:
    link.end = None
    core.bridge.missile_bodies.launch(link, (0j, 0.0, 0j))


def _restore_target(core: Core, saved: SavedTarget) -> None:
    link, edits = saved.link, core.bridge.edits
    link.end, link.handle.data = saved.end, saved.data
    if link.shape is None or link.missile is not None:
        return
    if saved.outside is None:
        if link.body.space is None:
            edits.add(link.body, link.shape)
    else:
        edits.remove(link.body)
        internals.set_pose(link.body, *saved.outside[:2])
        internals.set_velocity(link.body, *saved.outside[2:])
