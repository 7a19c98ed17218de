"""Makes each hit a pymunk contact, and then does what the handlers and the spec say.

Before pymunk steps, `place` moves a missile so that it ends the step just inside the first surface
on its path. After the step, `resolve` takes the touches of all missiles in order of time.
"""

import cmath
import heapq
from collections.abc import Callable
from typing import Any

from ..geometry.arena import as_vec
from ..geometry.sweep import mirrored
from ..physics import internals, target_bodies
from ..physics.bridge import Bridge
from ..physics.links import Pose
from ..physics.replay import ReplayedArbiter
from ..state import features as f
from ..state.outbox import Outbox
from ..state.world_state import NO_AIM, State
from . import blasts, damage, explosions, firing, locks
from .paths import Paths
from .touches import STEP_END, Flight, Touch, flight_of, next_touch, terms_for

# Missiles placed in one step. Shapes in one spot pair up in pymunk's broad phase, so the handlers
# hear of the rest by `replay`.
MOST_PLACED = 256
_DEPTH = 0.05  # of its radius, by which a placed missile overlaps the surface
_MOST_TOUCHES = 2_000  # of one missile in one step; an endless loop of portals ends here
Placed = dict[int, tuple[Touch, complex]]  # by row: the touch, and where the step leaves the body


def place(state: State, bridge: Bridge, paths: Paths) -> Placed:
    missiles, handler, placed = state.missiles, bridge.handler, Placed()
    # In substeps a placed missile would start behind its true position, and touch what is there.
    if state.clock.substeps > 1 or not (handler.game_listens or missiles.any_flags & f.HAS_SHAPE):
        return {}
    for row in _rows_near(state, paths):
        if len(placed) >= MOST_PLACED:
            break
        spec = missiles.items[row]
        if not (handler.game_listens or spec.collider == "always"):
            continue
        flight = flight_of(state, bridge, paths, row, state.clock.time)
        touch = flight and next_touch(state, bridge, paths, flight, 2 - STEP_END)
        if not (
            flight
            and touch
            and (spec.collider == "always" or handler.game_hears(touch.moving.shape))
        ):
            continue
        # pymunk must not report a touch that belongs to the next step.
        depth = _DEPTH if touch.when <= STEP_END else -_DEPTH
        inside = touch.centre - touch.normal * spec.radius * depth
        motion = touch.moving.motion
        goal = motion.to_world(motion.to_body(inside, touch.when), 1)
        flight.link.body.position = as_vec(goal - flight.move)
        bridge.missile_bodies.show_for_one_step(flight.link)
        placed[row] = touch, goal
    return placed


def resolve(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, placed: Placed, began: float
) -> None:
    queue, teleported = [], []
    rows = _rows_near(state, paths)
    if not (rows or placed):
        return
    for row in dict.fromkeys([*rows, *placed]) if placed else rows:
        flight = flight_of(state, bridge, paths, row, began)
        if flight is None:
            continue
        if row in placed and not _put_back(bridge, flight, *placed[row]):
            teleported.append(flight)
        if touch := next_touch(state, bridge, paths, flight):
            queue.append((round(touch.when, 9), flight.link.serial, flight, touch))
    heapq.heapify(queue)  # times are rounded, so that the serial decides between equal ones
    while queue:
        _, serial, flight, touch = heapq.heappop(queue)
        if flight.link.end is None:  # or it was shot down earlier in this step
            _meet(state, bridge, outbox, paths, flight, touch)
        if flight.link.end is None and (touch := next_touch(state, bridge, paths, flight)):
            heapq.heappush(queue, (round(touch.when, 9), serial, flight, touch))
    for flight in teleported:
        if flight.link.end is None:
            paths.start[flight.row], paths.move[flight.row] = complex(*flight.link.body.position), 0


def _rows_near(state: State, paths: Paths) -> list[int]:
    by_colliders, by_scenery = paths.near()
    if not (by_colliders or by_scenery):
        return []
    return sorted(by_colliders.keys() | by_scenery, key=state.missiles.serial.item)


def _put_back(bridge: Bridge, flight: Flight, touch: Touch, goal: complex) -> bool:
    """Move a placed missile to the end of its path. False if a handler has sent it elsewhere."""
    link, shape = flight.link, touch.moving.shape
    if shape.space is None and bridge.handler.verdict(bridge.missile_bodies.sensor(link), shape):
        flight.removed = touch
    if abs(complex(*link.body.position) - goal) > abs(flight.move) + link.spec.radius:
        flight.until = min(flight.until, touch.when + 1e-6)
        return False
    target_bodies.move_to(link.body, flight.start + flight.move)
    return True


def _meet(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, flight: Flight, touch: Touch
) -> None:
    link, missiles, shape = flight.link, state.missiles, touch.moving.shape
    crushed = shape is flight.last_bounce and touch.when <= flight.since + 1e-9
    flight.since, flight.touches = touch.when, flight.touches + 1
    if touch.is_zone:
        flight.passed.append(shape)
        _enter_zone(state, bridge, outbox, paths, flight, touch)
        return
    if flight.touches > _MOST_TOUCHES or (crushed and not touch.slot):
        outcome: str | None = "explode"
    else:
        outcome = "pass" if crushed else _ask(state, bridge, outbox, paths, flight, touch)
    if link.end is not None:
        return
    if outcome is None:
        counter = "pierces_left" if touch.slot else "bounces_left"
        if (link.spec.pierce or link.spec.bounces) and (left := missiles.get(counter, flight.row)):
            missiles.put(flight.row, **{counter: left - 1})
            outcome = "pierce" if touch.slot else "bounce"
    if outcome == "pass":
        firing.exclude(missiles, link.serial, passing=(bridge.links.key(shape),))
    elif outcome == "bounce":
        _bounce(state, bridge, outbox, paths, flight, touch)
    else:
        _strike(state, bridge, outbox, paths, flight, touch, explodes=outcome != "pierce")


def _ask(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, flight: Flight, touch: Touch
) -> str | None:
    """What the pymunk handlers and `on_contact` say. None means the usual."""
    link, shape, handler = flight.link, touch.moving.shape, bridge.handler
    heard = link.spec.collider == "always" or handler.game_hears(shape)
    if heard and shape.body is not None:
        verdict = handler.verdict(bridge.missile_bodies.sensor(link), shape)
        if verdict is None:
            verdict = _at_touch(
                bridge, paths, flight, touch, lambda: _replay(bridge, outbox, flight, touch)
            )
        if not verdict:
            return "pass"
    if outbox.ask_contact is None or link.end is not None:
        return None
    target = bridge.links.things[touch.slot] if touch.slot else None
    question = (
        link.handle,
        target,
        shape,
        as_vec(bridge.arena.inside(touch.point)),
        as_vec(touch.normal),
    )
    ask = outbox.ask_contact
    outcome: str | None = _at_touch(
        bridge, paths, flight, touch, lambda: outbox.call_or(None, ask, *question)
    )
    if outcome is not None or link.end is not None:
        return outcome
    # `redirect` may have put it on this target's side.
    return (
        None
        if terms_for(state, bridge, flight, shape, touch.body, touch.slot, paths.dt)
        else "pass"
    )


def _replay(bridge: Bridge, outbox: Outbox, flight: Flight, touch: Touch) -> bool:
    sensor = bridge.missile_bodies.sensor(flight.link)
    arbiter = ReplayedArbiter(sensor, touch.moving.shape, touch.point, touch.normal)
    return bridge.handler.replay(arbiter, outbox.errors)


def _enter_zone(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, flight: Flight, touch: Touch
) -> None:
    link = flight.link
    if bridge.handler.verdict(bridge.missile_bodies.sensor(link), touch.moving.shape) is not None:
        return
    gap, _ = touch.moving.closest(flight.start + flight.move + touch.shift, 1)
    # If it ends the step inside the zone, pymunk reports that in the next step.
    if gap > link.spec.radius or next_touch(state, bridge, paths, flight) is not None:
        _at_touch(bridge, paths, flight, touch, lambda: _replay(bridge, outbox, flight, touch))


def _at_touch(
    bridge: Bridge, paths: Paths, flight: Flight, touch: Touch, game_code: Callable[[], Any]
) -> Any:
    """Run the game's code with the body at the touch. The path follows any change that it makes."""
    body = flight.link.body
    end = internals.read_state(body)
    position = flight.start + flight.move * touch.when + touch.shift
    angle, velocity = (
        paths.angle.item(flight.row) + flight.turn * touch.when,
        flight.move / paths.dt,
    )
    internals.set_pose(body, position, angle)
    internals.set_velocity(body, velocity, end[3])
    answer = game_code()
    new_position, new_angle, new_velocity, _ = internals.read_state(body)
    if (new_position, new_angle, new_velocity) == (position, angle, velocity):
        internals.set_pose(body, *end[:2])
        internals.set_velocity(body, *end[2:])
    elif flight.link.end is None:
        if new_velocity == velocity:
            new_velocity *= cmath.rect(1, new_angle - angle)
        _change_course(paths, flight, (new_position, new_angle, new_velocity))
    return answer


def _change_course(paths: Paths, flight: Flight, pose: Pose) -> None:
    """Fly straight from this pose for the rest of the step."""
    position, angle, velocity = pose
    flight.move = paths.move[flight.row] = velocity * paths.dt
    flight.start = paths.start[flight.row] = position - flight.move * flight.since
    paths.angle[flight.row], flight.turn = angle, 0.0
    flight.candidates, flight.near_scenery = None, True
    flight.link.body.angle = angle
    internals.set_velocity(flight.link.body, velocity, 0)
    target_bodies.move_to(flight.link.body, flight.start + flight.move)


def _bounce(
    state: State, bridge: Bridge, outbox: Outbox, paths: Paths, flight: Flight, touch: Touch
) -> None:
    missiles, normal, row = state.missiles, touch.normal, flight.row
    angle, velocity = paths.angle.item(row) + flight.turn * touch.when, flight.move / paths.dt
    if (velocity * normal.conjugate()).real < 0:
        heading = cmath.rect(1, angle)
        # A turning missile's nose is a little ahead of its course, so it may already point away.
        if (heading * normal.conjugate()).real < 0:
            angle += cmath.phase(mirrored(heading, normal) / heading)
        velocity = mirrored(velocity, normal)
        missiles.put(row, drift=mirrored(missiles.get("drift", row), normal))
    _change_course(paths, flight, (touch.centre - touch.shift, angle, velocity))
    flight.last_bounce = touch.moving.shape
    point = as_vec(bridge.arena.inside(touch.point))
    outbox.emit("Bounced", flight.link.handle, touch.moving.shape, point, as_vec(normal))


def _strike(
    state: State,
    bridge: Bridge,
    outbox: Outbox,
    paths: Paths,
    flight: Flight,
    touch: Touch,
    *,
    explodes: bool,
) -> None:
    link, missiles, row, shape = flight.link, state.missiles, flight.row, touch.moving.shape
    spec, inside, burst = link.spec, bridge.arena.inside, None
    target = bridge.links.targets[touch.slot] if touch.slot else None
    point = inside(touch.point)
    outbox.emit(
        "Hit", link.handle, target and target.handle, shape, as_vec(point), as_vec(touch.normal)
    )
    if explodes:
        centre, angle = inside(touch.centre), paths.angle.item(row) + flight.turn * touch.when
        velocity = flight.move / paths.dt
        if spec.drive != "thrust":
            velocity = cmath.rect(missiles.pace.item(row), angle) + missiles.drift.item(row)
        by_fuse = spec.fuse > 0 and touch.gap > spec.radius + spec.fuse / 2
        surface = shape if target else None, touch.normal
        pose = centre, angle, velocity
        burst = explosions.explode(
            state, bridge, outbox, link, pose, centre if by_fuse else point, touch.when, surface
        )
    else:
        firing.exclude(missiles, link.serial, struck=(state.targets.get("life", touch.slot),))
        if state.targets.get("body", missiles.get("lock", row)) == state.targets.get(
            "body", touch.slot
        ):
            locks.give(missiles, bridge.links, outbox, link, NO_AIM)
    if spec.knockback:
        way = flight.move / abs(flight.move) if flight.move else -touch.normal
        blasts.push(
            bridge, touch.moving, touch.body, target, way * spec.knockback, touch.point, touch.when
        )
    if target is not None:
        damage.hurt(state, bridge, outbox, target, spec.damage, link.handle, direct=True)
    if burst is not None:
        blasts.apply(state, bridge, outbox, paths, burst, link)
