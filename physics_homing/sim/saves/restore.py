"""Puts a world back as a Capture has it."""

from ... import _checks as checks
from ..._vec import ZERO
from ..core import SAVED_CORE_FIELDS, Core
from ..launching import launchers
from ..missiles import firing
from ..physics.handlers import contacts
from ..physics.raw import batch, bookkeeping, properties, sleep
from ..running import scrolling
from ..state.target import TARGET, Lockable, TargetState
from ..targets import lives
from .capture import LAUNCHER_FIELDS, Capture, Values, fields_of


def check(core: Core, saved: Capture) -> None:
    if saved.core is not core:
        raise ValueError("saved is from another world: pass saved.to_bytes() to World.from_bytes.")
    walls: set[object] = set()  # a restore puts these back itself
    for target in saved.targets.values():
        is_tracked = target.kind == TARGET and target.shape is None and target.is_polled
        if not is_tracked or target in saved.outside or target.key().space is core.space:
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


def restore(core: Core, saved: Capture) -> None:
    core.flush()
    saved.roster.take_out_the_dead(core.sprites.roster, saved.targets_made)
    while _remove_later_things(core, saved):
        pass  # a `separate` handler may make more while these leave
    _restore_core(core, saved)
    _restore_targets(core, saved)
    _restore_missiles(core, saved)
    for launcher, values in saved.launcher_values.items():
        _set(launcher, LAUNCHER_FIELDS, values)
    for handle, data in saved.data.items():
        handle.data = data
    for marker, position in saved.markers.items():
        if checks.pair_in("Marker.position", marker) != position:
            marker.position = position
    for owner, velocity in saved.absent_owners.items():
        if owner.space is None:
            properties.set_velocity(owner, velocity)
    _restore_space(core, saved)
    scrolling.set_scroll(core, core.scroll)
    saved.roster.restore(core.sprites.roster)


def _set(state: object, names: tuple[str, ...], values: Values) -> None:
    for index, name in enumerate(names):
        setattr(state, name, values[index])


def _remove_later_things(core: Core, saved: Capture) -> bool:
    """Also ends every contact, so that one from the future cannot stand in for one to come."""
    for missile in list(core.sensors.with_lasting_shape):
        if missile.sensor is not None and missile.sensor.contacts:
            core.sensors.end_contacts(missile.sensor)
    missiles = [each for each in core.missiles.values() if each not in saved.missile_copies]
    targets = [each for each in core.targets.values() if saved.targets.get(each.serial) is not each]
    turrets = [each for each in core.launchers.values() if each not in saved.launcher_values]
    for missile in missiles:
        if missile.end is None:
            firing.retire(core, missile)
    for target in targets:  # a missile that has gained its health since then flies on
        lives.remove(core, target)
    for launcher in turrets:
        launchers.remove(core, launcher)
    return core.run_deferred() or bool(missiles or targets or turrets)


def _restore_core(core: Core, saved: Capture) -> None:
    _set(core, SAVED_CORE_FIELDS, saved.numbers)
    for name, stream in core.random.items():
        stream.setstate(saved.random[name])
    for _, thing in core.lockables.items() ^ saved.lockables.items():
        core.bodies.changed[thing.key()] = None
    core.teams = saved.teams.copy()
    core.route_work = saved.route_work.copy()
    core.missiles = saved.missiles.copy()
    core.targets = saved.targets.copy()
    core.living = saved.living.copy()
    core.launchers = saved.launchers.copy()
    core.chased = saved.chased.copy()
    core.lockables = saved.lockables.copy()
    core.polled = {each: None for each in core.lockables.values() if each.is_polled}
    core.next_respawn = 0.0
    core.shootable_count = saved.shootable_count
    core.bursts = saved.bursts.copy()
    core.outbox.messages = saved.messages.copy()
    core.has_broken_locks = True
    core.to_refit = {}


def _restore_targets(core: Core, saved: Capture) -> None:
    for thing, values in saved.lockable_values.items():
        before = _filing_of(thing)
        _set(thing, fields_of(thing), values)
        if _filing_of(thing) != before:
            core.bodies.changed[thing.key()] = None
        if isinstance(thing, TargetState) and thing.shape is not None:
            if thing in saved.outside:
                core.edits.remove(thing.body)
                contacts.set_pose(thing.body, saved.outside[thing])
            elif thing.body.space is None:
                lives.add_to_space(core, thing)


def _filing_of(thing: Lockable) -> tuple[bool, bool, object]:
    """What `Movers` goes by."""
    return thing.alive, thing.hidden, thing.side if isinstance(thing, TargetState) else None


def _restore_missiles(core: Core, saved: Capture) -> None:
    sensors = core.sensors
    for missile, copy in saved.missile_copies.items():
        has_changed = missile.traits is not copy.traits
        copy.copy_to(missile)
        if missile.end is not None or not bookkeeping.has_body(core.space, missile.body):
            missile.end = None
            core.missile_bodies.launch(missile, (ZERO, 0.0, ZERO))
        if has_changed or missile.keeps_shape != sensors.lasts(missile.traits):
            core.missile_bodies.refit(missile)
            core.bodies.changed[missile.body] = None
        copy.copy_to(missile)  # again, since a launch notes a new velocity
    sensors.with_lasting_shape = {each: None for each in saved.missile_copies if each.keeps_shape}
    for missile, contact in saved.contacts:
        sensors.of(missile).contacts[contact.other] = contact.resumed(missile.body)


def _restore_space(core: Core, saved: Capture) -> None:
    space = core.space
    for missile in saved.poses.absent(list(saved.missile_copies)):
        core.edits.remove(missile.body)
    core.bodies.relist()
    core.colliders.update(core.lockables)
    core.walls.restore(saved.walls, core.colliders.scenery_version)
    saved.poses.write(core.bodies)
    core.sensors.thin_out()
    core.colliders.update(core.lockables)
    core.colliders.reindex()
    if batch.touching_ids(space):
        saved.memory.write_impulses(space)
    core.restored_memory = saved.memory
    for joint in saved.joints:
        if joint not in space.constraints and joint.a.space is space and joint.b.space is space:
            space.add(joint)
    sleep.write(space, saved.idle)
