"""Puts a world back as a Capture has it."""

from ... import _checks as checks
from ..._vec import ZERO
from .. import firing
from ..core import CORE_NUMBERS, Core
from ..launching import launchers
from ..physics import batch, contacts, internals
from ..physics.parts import link_sprite_body
from ..state.target import TARGET, Lockable, TargetState
from ..targets import lives, sprite_bodies, sprite_lives, sprites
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
    for target in world.sources.values():
        if target.serial < saved.targets_made and target.serial not in saved.targets:
            # An earlier restore brought this sprite back, and it was dead by this save.
            sprites.set_membership(target.source, target.old_groups, False)
            target.was_killed = bool(target.old_groups)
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
    _restore_sprites(world, saved)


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
        was_killed = isinstance(thing, TargetState) and thing.was_killed
        _set(thing, fields_of(thing), values)
        if isinstance(thing, TargetState) and thing.size != size:
            sprite_bodies.set_size(world, thing, thing.size)
        if isinstance(thing, TargetState) and thing.was_killed != was_killed:
            world.outbox.call_or(
                None, sprites.set_membership, thing.source, thing.old_groups, was_killed
            )
        if _filing_of(thing) != before:
            world.bodies.changed[thing.key()] = None
        if isinstance(thing, TargetState) and thing.shape is not None:
            if thing in saved.outside:
                world.edits.remove(thing.body)
                contacts.set_pose(thing.body, saved.outside[thing])
            elif thing.body.space is None:
                sprite_bodies.add_to_space(world, thing)


def _restore_sprites(world: Core, saved: Capture) -> None:
    """Their rects are the game's to restore. The next step fits the walls to those again."""
    for target in world.sources.values():
        sprite_bodies.put(world, target, internals.position_of(target.body))
        target.velocity = target.estimate
        link_sprite_body(target)
    for target, health in saved.healths.items():
        world.outbox.call_or(None, sprite_lives.write_health, target, health)
    world.groups = list(saved.groups)
    for group, members in saved.groups.items():
        group.members, group.listed = members.copy(), None
        for target in world.sources.values() if group.is_walls else []:
            group.refit(target.source)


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
