"""Puts a world back as a Capture has it."""

from ... import _checks as checks
from ..._vec import ZERO
from .. import firing
from ..core import CORE_NUMBERS, Core
from ..launching import launchers
from ..physics import batch, contacts, internals
from ..state.target import TARGET, Lockable, TargetState
from ..targets import lives, tracking
from .capture import LAUNCHER_FIELDS, Capture, Values, fields_of


def check(world: Core, saved: Capture) -> None:
    if saved.world is not world:
        raise ValueError("saved is from another world: pass saved.to_bytes() to World.from_bytes.")
    walls: set[object] = set()  # a restore puts these back itself
    for target in saved.targets.values():
        is_tracked = target.kind == TARGET and target.shape is None
        if not is_tracked or target in saved.outside or target.key().space is world.space:
            continue
        if target.part is None:
            raise ValueError(
                f"saved has the body of target {target.serial} in the Space, and the game has "
                "removed it: call space.add(body, *body.shapes) before restore()."
            )
        walls = walls or set(saved.walls)
        if target.part not in walls:
            raise ValueError(
                f"saved has the shape of target {target.serial} in the Space, and the game has "
                "removed it: call space.add(shape) before restore()."
            )


def restore(world: Core, saved: Capture) -> None:
    world.flush()
    while _remove_later_things(world, saved):
        pass  # a `separate` handler may make more while these leave
    _restore_core(world, saved)
    _restore_targets(world, saved)
    _restore_missiles(world, saved)
    for launcher, values in saved.launcher_values.items():
        _set(launcher, LAUNCHER_FIELDS, values)
    for handle, data in saved.data.items():
        handle.data = data
    for marker, position in saved.markers.items():
        if checks.pair_in("Marker.position", marker) != position:
            marker.position = position
    for owner, velocity in saved.absent_owners.items():
        if owner.space is None:
            internals.set_velocity(owner, velocity)
    _restore_space(world, saved)


def _set(state: object, names: tuple[str, ...], values: Values) -> None:
    for index, name in enumerate(names):
        setattr(state, name, values[index])


def _remove_later_things(world: Core, saved: Capture) -> bool:
    """Also ends every contact, so that one from the future cannot stand in for one to come."""
    for missile in list(world.sensors.kept):
        if missile.sensor is not None and missile.sensor.contacts:
            world.sensors.end_contacts(missile.sensor)
    missiles = [each for each in world.missiles.values() if each not in saved.missile_copies]
    targets = [
        each for each in world.targets.values() if saved.targets.get(each.serial) is not each
    ]
    turrets = [each for each in world.launchers.values() if each not in saved.launcher_values]
    for missile in missiles:
        if missile.end is None:
            firing.retire(world, missile)
    for target in targets:  # a missile that has gained its health since then flies on
        lives.remove(world, target)
    for launcher in turrets:
        launchers.remove(world, launcher)
    return world.run_deferred() or bool(missiles or targets or turrets)


def _restore_core(world: Core, saved: Capture) -> None:
    _set(world, CORE_NUMBERS, saved.numbers)
    for name, stream in world.random.items():
        stream.setstate(saved.random[name])
    for _, thing in world.lockables.items() ^ saved.lockables.items():
        world.bodies.changed[thing.key()] = None
    world.teams = saved.teams.copy()
    world.route_work = saved.route_work.copy()
    world.missiles = saved.missiles.copy()
    world.targets = saved.targets.copy()
    world.living = saved.living.copy()
    world.launchers = saved.launchers.copy()
    world.chased = saved.chased.copy()
    world.lockables = saved.lockables.copy()
    world.sources = saved.sources.copy()
    world.shootable_count = saved.shootable_count
    world.bursts = saved.bursts.copy()
    world.outbox.messages = saved.messages.copy()
    world.has_broken_locks = True
    world.to_refit = {}


def _restore_targets(world: Core, saved: Capture) -> None:
    for thing, values in saved.lockable_values.items():
        before, size = _filing_of(thing), thing.size if isinstance(thing, TargetState) else ZERO
        _set(thing, fields_of(thing), values)
        if isinstance(thing, TargetState) and thing.size != size:
            tracking.set_size(world, thing, thing.size)
        if _filing_of(thing) != before:
            world.bodies.changed[thing.key()] = None
        if isinstance(thing, TargetState) and thing.shape is not None:
            if thing in saved.outside:
                world.edits.remove(thing.body)
                contacts.set_pose(thing.body, saved.outside[thing])
            elif thing.body.space is None:
                world.edits.add(thing.body)
                world.edits.add(thing.shape)


def _filing_of(thing: Lockable) -> tuple[bool, bool, object]:
    """What `Movers` goes by."""
    return thing.alive, thing.hidden, thing.side if isinstance(thing, TargetState) else None


def _restore_missiles(world: Core, saved: Capture) -> None:
    sensors = world.sensors
    for missile, copy in saved.missile_copies.items():
        has_changed = missile.tuning is not copy.tuning
        copy.copy_to(missile)
        if missile.end is not None or not internals.has_body(world.space, missile.body):
            missile.end = None
            world.missile_bodies.launch(missile, (ZERO, 0.0, ZERO))
        if has_changed:
            world.missile_bodies.refit(missile)
            world.bodies.changed[missile.body] = None
    sensors.kept = {each: None for each in saved.missile_copies if each.tuning.keeps_shape}
    for missile, contact in saved.contacts:
        sensors.of(missile).contacts[contact.other] = contact.resumed(missile.body)


def _restore_space(world: Core, saved: Capture) -> None:
    space = world.space
    for missile in saved.poses.absent(list(saved.missile_copies)):
        world.edits.remove(missile.body)
    world.bodies.relist()
    world.colliders.update(world.lockables)
    world.walls.restore(saved.walls, world.colliders.scenery_version)
    saved.poses.write(world.bodies)
    world.sensors.thin_out()
    world.colliders.update(world.lockables)
    world.colliders.reindex()
    if batch.touching_ids(space):
        saved.memory.write_impulses(space)
    world.restored_memory = saved.memory
    for joint in saved.joints:
        if joint not in space.constraints and joint.a.space is space and joint.b.space is space:
            space.add(joint)
