"""Watches a world, and says how each missile flew and ended. It judges trials and games alike."""

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple, TypeGuard

import pymunk

from ..events import Caught, Destroyed, Event, Expired, Explosion, Hit
from ..sim import reconcile
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.state.missile import MissileState
from ..sim.world import World
from ..specs.motion import Flee

REASONS = (
    *("hit a wall", "hit something else", "decoyed", "shot down", "returned", "detonated"),
    *("out of bounds", "no target", "tethered", "outrun", "never turned", "dodged", "orbited"),
    *("out of fuel", "out of time", "still flying"),
)
_OTHER = "hit something else"
_LEAST_SPIN = math.radians(1)  # rad/s; a slower turn is no turn to the eye


class Flight(NamedTuple):
    """`miss` is the reason, or None for a hit. A path has a point, x + iy, for each step."""

    miss: str | None
    time: float
    is_first_pass: bool  # it hit, and had not flown past its target before
    length: float
    closest: float  # to its target, between centres
    reversals: int
    was_pushed: bool
    path: list[complex]  # empty, unless it was asked for
    target_path: list[complex]


class _Watch:
    """The running measures of one missile."""

    def __init__(self, place: complex, angle: float, keeps_path: bool) -> None:
        self.place, self.angle, self.keeps_path = place, angle, keeps_path
        self.path: list[complex] = []
        self.target_path: list[complex] = []
        self.length, self.closest = 0.0, math.inf
        self.side = self.reversals = 0  # the way that it last turned: -1 or 1
        self.lock: object = None
        self.offset = 0j  # to its lock
        self.angle_at_lock = angle
        self.has_lined_up = self.has_come_round = self.is_tethered = False
        self.quarry: Target | None = None  # the last target that it was after

    def move_to(self, place: complex, way: complex, angle: float, dt: float) -> None:
        turn, self.place, self.angle = angle - self.angle, place, angle
        self.length += abs(way)
        if abs(turn) > _LEAST_SPIN * dt:
            side = 1 if turn > 0 else -1
            self.reversals, self.side = self.reversals + (side == -self.side), side
        if self.keeps_path:
            self.path.append(place)

    def sight(self, offset: complex) -> None:
        """The nearest point to its target may lie between two steps."""
        move, self.offset = offset - self.offset, offset
        back = (offset / move).real if move else 0.0
        nearest = abs(offset - move * (0.0 if back < 0 else 1.0 if back > 1 else back))
        if nearest < self.closest:
            self.closest = nearest
        if self.keeps_path:
            self.target_path.append(self.place + offset)


class Referee:
    """Call `watch` before each step. `flights` has each missile that `counts` and has ended.
    The first `paths` of them keep their paths."""

    def __init__(self, world: World, counts: Callable[[Missile], bool], paths: int) -> None:
        self.world, self._counts, self._paths_left = world, counts, paths
        self.flights: dict[Missile, Flight] = {}
        self.fired_at: dict[Missile, float] = {}
        self._watches: dict[MissileState, _Watch | None] = {}  # None if it does not count
        world.on(Event, self._note)

    def watch(self) -> None:
        core = self.world._core
        reconcile.look(core)
        between, dt, before, self._watches = core.arena.between, core.last_step, self._watches, {}
        for state in core.missiles.values():
            watch = self._watches[state] = (
                before[state] if state in before else self._begin(state.handle)
            )
            if watch is None:
                continue
            (x, y), old, lock = state.position, watch.place, state.lock
            way = complex(*between((old.real, old.imag), (x, y)))
            watch.move_to(complex(x, y), way, state.angle, dt)
            if state.was_pushed or state.traits.has_thrust:
                watch.is_tethered = state.body_is_exposed and bool(state.body.constraints)
            if lock is None:
                continue
            offset = complex(*between((x, y), lock.position))
            if lock is not watch.lock:
                watch.lock, watch.offset, watch.has_lined_up = lock, offset, False
                watch.angle_at_lock = watch.angle
                if _is_quarry(lock.handle) and not state.is_going_home():
                    watch.quarry = lock.handle
            watch.sight(offset)
            # A pass begins with the target within 45 degrees of the nose, and ends with it behind.
            ahead = offset * cmath.rect(1, -watch.angle)
            if state.is_on_detour:  # the bends of a route are no passes
                watch.has_lined_up = False
            elif ahead.real > abs(ahead.imag):
                watch.has_lined_up = True
            elif watch.has_lined_up and not watch.has_come_round:
                reach = state.traits.radius + state.traits.fuse + lock.solid_radius
                watch.has_come_round = ahead.real < -reach

    def finish(self) -> None:
        self.world.off(Event, self._note)
        for missile in self.world.missiles:
            self._end(missile, "still flying", self.world.time)

    def _begin(self, missile: Missile) -> _Watch | None:
        if not self._counts(missile):
            return None
        self._paths_left -= 1
        return _Watch(complex(*missile._state.home), missile.angle, self._paths_left >= 0)

    def _watch_of(self, missile: Missile) -> _Watch | None:
        """A missile may end in the step of its launch, before it has been watched."""
        if missile._state not in self._watches:
            self._watches[missile._state] = self._begin(missile)
        return self._watches[missile._state]

    def _note(self, event: Event) -> None:
        match event:
            case Hit(missile=missile):
                self._end(missile, self._why_no_hit(event), event.time)
            case Destroyed(target=target) if target.missile is not None:
                self._end(target.missile, "shot down", event.time)
            case Caught(missile=missile):
                self._end(missile, "returned", event.time)
            case Expired(missile=missile) if watch := self._watch_of(missile):
                self._end(missile, _why_it_expired(missile, watch), event.time)
            case Explosion() if event.missile is not None:
                self._end(event.missile, "detonated", event.time)

    def _why_no_hit(self, hit: Hit) -> str | None:
        """None for what it was after. A missile that was never after a target may hit any."""
        missile, struck, shape = hit.missile, hit.target, hit.shape
        if struck is None:
            is_its_own = missile.target is shape.body or missile.target is shape
            return None if is_its_own else "hit a wall" if is_wall(shape) else _OTHER
        if struck.kind == "flare":
            return "decoyed"
        if struck.hidden and is_wall(shape):
            return "hit a wall"
        watch = self._watch_of(missile)
        quarry = (watch and watch.quarry) or (missile.launcher and missile.launcher.target)
        wanted = [quarry, None if missile.alive else missile.target]
        bodies = [each.body for each in wanted if _is_quarry(each)]
        is_a_part = not is_wall(shape) and shape.body in bodies  # of the same enemy
        return None if struck in wanted or is_a_part or not bodies else _OTHER

    def _end(self, missile: Missile, miss: str | None, time: float) -> None:
        """The first outcome stands, so a missile that pierces counts once. But one that has
        pierced something on the way may still hit what it was after."""
        earlier, watch = self.flights.get(missile), self._watch_of(missile)
        if watch is None or not (earlier is None or (earlier.miss == _OTHER and not miss)):
            return
        between, (x, y), old = self.world._core.arena.between, missile.position, watch.place
        way = complex(*between((old.real, old.imag), (x, y)))
        watch.move_to(complex(x, y), way, missile.angle, self.world._core.last_step)
        if (goal := getattr(missile.target, "position", None)) is not None and watch.lock:
            watch.sight(complex(*between((x, y), (goal.x, goal.y))))
        self.fired_at[missile] = time - missile.age
        self.flights[missile] = Flight(
            miss,
            missile.age,
            miss is None and not watch.has_come_round,
            watch.length,
            watch.closest,
            watch.reversals,
            missile._state.was_pushed,
            watch.path.copy(),
            watch.target_path.copy(),
        )


def _why_it_expired(missile: Missile, watch: _Watch) -> str:
    state, spec, target = missile._state, missile.spec, missile.target
    motion = target.spec.motion if isinstance(target, Target) else None
    reasons = {
        "out of bounds": missile.age - (state.stage_began - state.born) < spec.lifetime - 1e-6,
        "no target": target is None,
        "tethered": watch.is_tethered,
        "outrun": isinstance(target, Target) and target.velocity.length > spec.speed,
        "never turned": not watch.side and (watch.offset * cmath.rect(1, -watch.angle)).real < 0,
        "dodged": isinstance(motion, Flee) and watch.closest < motion.range,
        "orbited": abs(watch.angle - watch.angle_at_lock) >= math.tau,
        "out of fuel": spec.fuel is not None and spec.fuel < spec.lifetime,
    }
    return next((reason for reason, fits in reasons.items() if fits), "out of time")


def _is_quarry(thing: object) -> TypeGuard[Target]:
    return isinstance(thing, Target) and thing.kind != "flare"


def is_wall(shape: pymunk.Shape) -> bool:
    body = shape.body
    return not shape.sensor and body is not None and body.body_type == pymunk.Body.STATIC
