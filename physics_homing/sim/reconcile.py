"""Brings the world into line with whatever the game has done to the Space."""

from .. import _checks as checks
from .._vec import ZERO, add, add_scaled, from_angle, perpendicular, rotated, subtract
from .core import Core
from .hits import damage
from .missiles import firing
from .physics.raw import bookkeeping, deferred_work
from .state.target import MARKER, Lockable, TargetState


def read_space(core: Core) -> None:
    """Read every body, and drop the missiles and targets whose bodies the game took out."""
    core.walls.keep_boxes()
    look(core)
    while _drop_missiles(core) | _drop_targets(core):
        look(core)
    for thing in core.polled:
        if thing.present:
            thing.last_position = thing.position


def look_between_steps(core: Core) -> None:
    """For a query. It changes nothing that the run depends on."""
    if core.edits.must_wait():
        return
    core.flush()
    bodies = core.bodies
    # A game may ask for each of its launchers, so the cost must not grow with the missiles.
    if not bodies.changed and bodies.are_few(len(bodies.others) + len(core.polled)):
        states = [bodies.state_of.get(thing.body) for thing in core.polled]
        if bodies.read_singly([*bodies.others, *(each for each in states if each is not None)]):
            _take_in(core)
            return
    look(core)


def read_changes(core: Core) -> None:
    """Within a step, take in new missiles, and what the game's own functions may have done."""
    if core.outbox.game_code_ran:
        core.outbox.game_code_ran = False
        core.bodies.read()
        core.colliders.update(core.lockables)
    elif core.bodies.rows_are_stale:
        core.bodies.relist()
        core.colliders.update(core.lockables)


def look(core: Core) -> None:
    """Read every body, and measure what has changed."""
    core.flush()
    core.bodies.read()
    _take_in(core)


def _take_in(core: Core) -> None:
    core.colliders.update(core.lockables)
    core.outbox.game_code_ran = False
    for thing in core.polled:
        _see(core, thing)


def _see(core: Core, thing: Lockable) -> None:
    """Note where its aim point is, and how that moves."""
    if thing.kind == MARKER:
        thing.position, thing.velocity = checks.pair_in("Marker.position", thing.handle), ZERO
        return
    body = core.bodies.state_of.get(thing.body)
    thing.present = thing.alive or not isinstance(thing, TargetState)
    if thing.part is not None and not bookkeeping.has_shape(core.space, thing.part):
        thing.present = False
    if body is None or body.listed_in != core.bodies.listings:
        thing.present = False
    elif thing.aim_offset == (0.0, 0.0) and body.pivot == (0.0, 0.0):
        thing.position, thing.velocity = body.position, body.velocity
    else:
        facing = from_angle(body.angle)
        arm = rotated(subtract(thing.aim_offset, body.pivot), facing)
        thing.position = add(body.position, rotated(thing.aim_offset, facing))
        thing.velocity = add_scaled(body.velocity, perpendicular(arm), body.spin)


def _drop_missiles(core: Core) -> bool:
    listing = core.bodies.listings
    if core.checked_listing == listing:
        return False
    core.checked_listing = listing
    lost = [missile for missile in core.missiles.values() if missile.listed_in != listing]
    for missile in lost:
        missile.body_is_exposed = True
        if missile.end is None:
            firing.retire(core, missile)
    return bool(lost)


def _drop_targets(core: Core) -> bool:
    dropped = False
    for thing in [each for each in core.polled if each.present != each.alive]:
        if not isinstance(thing, TargetState):
            thing.alive, core.has_broken_locks = thing.present, True
        # What the game adds from a `separate` handler enters only when pymunk's next step ends.
        elif thing.key().space is not core.space and not deferred_work.is_about_to_enter(
            core.space, thing.key()
        ):
            damage.remove(core, thing)
            dropped = True
    return dropped
