"""Brings the world into line with whatever the game has done to the Space."""

from .. import _checks as checks
from .._vec import ZERO, add, add_scaled, from_angle, perpendicular, rotated, subtract
from . import firing
from .core import Core
from .hits import damage
from .physics import internals
from .state.target import MARKER, Lockable, TargetState


def read_space(world: Core) -> None:
    """Read every body, and drop the missiles and targets whose bodies the game took out."""
    world.walls.keep_boxes()
    look(world)
    while _drop_missiles(world) | _drop_targets(world):
        look(world)
    for thing in world.lockables.values():
        if thing.present:
            thing.last_position = thing.position


def look_between_steps(world: Core) -> None:
    """For a query. It changes nothing that the run depends on."""
    if world.edits.must_wait():
        return
    world.flush()
    bodies = world.bodies
    # A game may ask for each of its launchers, so the cost must not grow with the missiles.
    if not bodies.changed and bodies.are_few(len(bodies.others) + len(world.lockables)):
        states = [bodies.state_of.get(thing.body) for thing in world.lockables.values()]
        if bodies.read_singly([*bodies.others, *(each for each in states if each is not None)]):
            _take_in(world)
            return
    look(world)


def read_changes(world: Core) -> None:
    """Within a step, take in new missiles, and what the game's own functions may have done."""
    if world.outbox.game_code_ran:
        world.outbox.game_code_ran = False
        world.bodies.read()
        world.colliders.update(world.lockables)
    elif world.bodies.rows_are_stale:
        world.bodies.relist()
        world.colliders.update(world.lockables)


def look(world: Core) -> None:
    """Read every body, and measure what has changed."""
    world.flush()
    world.bodies.read()
    _take_in(world)


def _take_in(world: Core) -> None:
    world.colliders.update(world.lockables)
    world.outbox.game_code_ran = False
    listed = world.bodies.state_of  # a body that leaves the Space is dropped from this
    for thing in world.lockables.values():
        if thing.followed:  # `following` has set its position
            thing.present = thing.alive and thing.body in listed
        else:
            _see(world, thing)


def _see(world: Core, thing: Lockable) -> None:
    """Note where its aim point is, and how that moves."""
    if thing.kind == MARKER:
        thing.position, thing.velocity = checks.pair_in("Marker.position", thing.handle), ZERO
        return
    body = world.bodies.state_of.get(thing.body)
    thing.present = thing.alive or not isinstance(thing, TargetState)
    if thing.part is not None and not internals.holds(world.space, thing.part):
        thing.present = False
    if body is None or body.listed_in != world.bodies.listings:
        thing.present = False
    elif thing.aim_offset == (0.0, 0.0) and body.pivot == (0.0, 0.0):
        thing.position, thing.velocity = body.position, body.velocity
    else:
        facing = from_angle(body.angle)
        arm = rotated(subtract(thing.aim_offset, body.pivot), facing)
        thing.position = add(body.position, rotated(thing.aim_offset, facing))
        thing.velocity = add_scaled(body.velocity, perpendicular(arm), body.spin)


def _drop_missiles(world: Core) -> bool:
    listing = world.bodies.listings
    if world.checked_listing == listing:
        return False
    world.checked_listing = listing
    lost = [missile for missile in world.missiles.values() if missile.listed_in != listing]
    for missile in lost:
        missile.body_is_exposed = True
        if missile.end is None:
            firing.retire(world, missile)
    return bool(lost)


def _drop_targets(world: Core) -> bool:
    dropped = False
    for thing in [each for each in world.lockables.values() if each.present != each.alive]:
        if not isinstance(thing, TargetState):
            thing.alive, world.has_broken_locks = thing.present, True
        # What the game adds from a `separate` handler enters only when pymunk's next step ends.
        elif thing.key().space is not world.space and not internals.is_about_to_enter(
            world.space, thing.key()
        ):
            damage.remove(world, thing)
            dropped = True
    return dropped
