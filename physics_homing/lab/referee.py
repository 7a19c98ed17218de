"""Watches one game, and says how each missile of one weapon ended."""

import cmath
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeGuard

import pymunk

from ..events import Caught, Destroyed, Event, Expired, Explosion, Hit
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.physics.sweeping.colliders import outline_of
from ..sim.world import World
from .passes import watch_pass

REASONS = (
    *("hit a wall", "decoyed", "shot down", "returned", "out of bounds", "no target", "orbited"),
    *("out of fuel", "out of time", "detonated", "still flying", "hit something else"),
)
_SPLIT = "split"  # no miss: its children count in its place
_OTHER = REASONS[-1]
_MOST_PATHS = 40

Point = tuple[float, float]


class Picture(NamedTuple):
    """A game's static shapes, each as corners and a radius, and the paths of its first missiles."""

    level: list[tuple[list[Point], float]]
    paths: list[tuple[list[Point], bool]]  # each with whether it hit
    wrap: Point | None
    y_up: bool


class Result(NamedTuple):
    hit_times: list[float]
    misses: list[str]  # the reason for each
    seconds: float
    picture: Picture
    first_passes: int  # of the hits


class _Ending(NamedTuple):
    fired_at: float
    age: float
    lifetime: float
    miss: str | None
    has_come_round: bool


class Referee:
    """Call `watch` before each step."""

    def __init__(self, world: World, counts: Callable[[Missile], bool], draws: bool) -> None:
        self.world, self._counts, self._began = world, counts, world.time
        self._endings: dict[Missile, _Ending] = {}
        self._paths: dict[Missile, list[Point]] = {}
        self._lined_up: dict[Missile, object] = {}  # with the lock that each has faced
        self._come_round: set[Missile] = set()
        self._quarry: dict[Missile, Target] = {}  # the last target that each was after
        self._room, self._seen = _MOST_PATHS * draws, 0
        self._level = [_outline(shape) for shape in world.space.shapes if _is_wall(shape) and draws]
        world.on(Event, self._note)

    def watch(self) -> None:
        if len(self._paths) < self._room and self._seen != self.world.fired:
            self._seen = self.world.fired
            for missile in filter(self._counts, self.world.missiles):
                if len(self._paths) < self._room:
                    self._paths.setdefault(missile, [])
        for missile, path in self._paths.items():
            if missile.alive:
                path.append((*missile.position,))
        self._watch_passes()

    def _watch_passes(self) -> None:
        core, before, self._lined_up = self.world._core, self._lined_up, {}
        for state in core.missiles.values():
            lock, missile = state.lock, state.handle
            if lock is not None and _is_quarry(lock.handle) and not state.is_going_home():
                self._quarry[missile] = lock.handle
            if lock is not None and not state.is_on_detour:  # the bends of a route are no passes
                offset = complex(*core.arena.between(state.position, lock.position))
                reach = state.traits.radius + state.traits.fuse + lock.solid_radius
                local = offset * cmath.rect(1, -state.angle)
                has_lined_up, has_missed = watch_pass(
                    before.get(missile) is lock, False, local, reach
                )
                self._lined_up[missile] = has_lined_up and lock
                if has_missed:
                    self._come_round.add(missile)

    def result(self) -> Result:
        """A miss takes longer than a hit, so the missiles that had too little time are left out."""
        world, seconds = self.world, self.world.time - self._began
        world.off(Event, self._note)
        for missile in world.missiles:
            self._end(missile, "still flying", world.time)
        endings = [
            each
            for each in self._endings.values()
            if each.miss != _SPLIT and world.time - each.fired_at >= min(each.lifetime, seconds / 2)
        ]
        paths = [
            ([*path, (*missile.position,)], self._endings[missile].miss is None)
            for missile, path in self._paths.items()
            if missile in self._endings and not missile.alive
        ]
        picture = Picture(
            self._level, paths, world.wrap and (*world.wrap,), world.space.gravity.y < 0
        )
        hits = [each.age for each in endings if each.miss is None]
        first = sum(each.miss is None and not each.has_come_round for each in endings)
        return Result(hits, [each.miss for each in endings if each.miss], seconds, picture, first)

    def _note(self, event: Event) -> None:
        match event:
            case Hit(missile=missile, target=None):
                self._end(missile, "hit a wall", event.time)
            case Hit(missile=missile, target=target) if target is not None:
                self._end(missile, self._why_no_hit(missile, target, event.shape), event.time)
            case Destroyed(target=target) if target.missile is not None:
                self._end(target.missile, "shot down", event.time)
            case Caught(missile=missile):
                self._end(missile, "returned", event.time)
            case Expired(missile=missile):
                self._end(missile, _why_it_expired(missile), event.time)
            case Explosion() if event.missile is not None:
                self._end(event.missile, "detonated", event.time)

    def _why_no_hit(self, missile: Missile, struck: Target, shape: pymunk.Shape) -> str | None:
        """None for what it was after. A missile that was never after a target may hit any."""
        if struck.kind == "flare":
            return "decoyed"
        if struck.hidden and _is_wall(shape):
            return "hit a wall"
        given = missile.launcher and missile.launcher.target
        wanted = [self._quarry.get(missile, given), None if missile.alive else missile.target]
        bodies = [each.body for each in wanted if _is_quarry(each)]
        is_a_part = not _is_wall(shape) and shape.body in bodies  # of the same enemy
        return None if struck in wanted or is_a_part or not bodies else _OTHER

    def _end(self, missile: Missile, miss: str | None, time: float) -> None:
        """The first outcome stands, so a missile that pierces counts once. But one that has
        pierced something on the way may still hit what it was after."""
        earlier = self._endings.get(missile)
        if (earlier is None or (earlier.miss == _OTHER and not miss)) and self._counts(missile):
            spec = missile.spec
            miss = _SPLIT if miss and spec.split and miss != "shot down" else miss
            self._endings[missile] = _Ending(
                time - missile.age, missile.age, spec.lifetime, miss, missile in self._come_round
            )


def _why_it_expired(missile: Missile) -> str:
    state, spec = missile._state, missile.spec
    flown = missile.age - (state.stage_began - state.born)
    if flown < spec.lifetime - 1e-6:
        return "out of bounds"
    if missile.target is None:
        return "no target"
    if state.turned >= math.tau:
        return "orbited"
    return "out of fuel" if spec.fuel is not None and spec.fuel < spec.lifetime else "out of time"


def _is_quarry(thing: object) -> TypeGuard[Target]:
    return isinstance(thing, Target) and thing.kind != "flare"


def _is_wall(shape: pymunk.Shape) -> bool:
    return (
        not shape.sensor and shape.body is not None and shape.body.body_type == pymunk.Body.STATIC
    )


def _outline(shape: Any) -> tuple[list[Point], float]:
    outline = outline_of(shape)
    return [(*shape.body.local_to_world(corner),) for corner in outline.corners], outline.radius
