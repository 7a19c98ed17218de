"""The public face of the simulation: it checks each call, and passes it to the part that acts."""

import itertools
import math
import secrets
import weakref
from collections.abc import Callable
from typing import Any, Self, TypeVar

import pymunk

from .. import _checks as checks
from .._checks import Pair
from ..events import Event, check_kind
from ..specs.launcher import LauncherSpec
from ..specs.missile import MissileSpec
from ..specs.motion import Marker
from ..specs.target import FlareSpec, TargetSpec
from . import queries
from .arena import Arena, as_vec
from .handler import Handler
from .launcher import Launcher
from .living import Living
from .marks import TARGET
from .missile import Missile
from .snapshot import Snapshot, take
from .state import Sim
from .stepping import Stepper
from .target import Target

E = TypeVar("E", bound=Event)

_LONGEST_STEP = 60.0  # s
_SHORTEST_STEP = 1e-9
_LONGEST_CATCH_UP = 0.5  # s; catching up on more would only cause the next stall
_MISSILE, _TARGET, _FLARE, _LAUNCHER = MissileSpec(), TargetSpec(), FlareSpec(), LauncherSpec()


class World:
    """Missiles, targets and launchers in a pymunk Space: a new one, or the game's own.

    `wrap=(width, height)` joins the arena's opposite edges. `timestep` is the step that `advance`
    takes. `collision_type` and `shape_filter` are those of the missiles' shapes.

    >>> world = World(seed=1)
    >>> target = world.add_target((200, 50))
    >>> missile = world.fire((0, 0), angle=0)
    >>> [type(event).__name__ for _ in range(60) for event in world.step(1 / 60)]
    ['Locked', 'Hit', 'Explosion', 'Destroyed', 'Explosion']
    """

    def __init__(
        self,
        space: pymunk.Space | None = None,
        *,
        seed: int | None = None,
        gravity: Pair | None = None,
        wrap: Pair | None = None,
        timestep: float = 1 / 60,
        collision_type: int | None = None,
        shape_filter: pymunk.ShapeFilter | None = None,
    ) -> None:
        seed = secrets.randbits(63) if seed is None else checks.seed(seed)
        size = None if wrap is None else checks.size("wrap", wrap)
        self._timestep = checks.number("timestep", timestep, 1e-4, 1)
        shape_filter = pymunk.ShapeFilter() if shape_filter is None else shape_filter
        for part in checks.instance("shape_filter", shape_filter, pymunk.ShapeFilter):
            checks.whole("shape_filter", part, 0, 2**32 - 1)
        if space is None:
            pull = checks.point("gravity", (0, 0) if gravity is None else gravity)
            space = pymunk.Space()
            space.gravity = as_vec(pull)
            space.solver_mode = pymunk.SolverMode.BASELINE  # pymunk's default may change
        elif gravity is not None:
            raise ValueError("gravity is the game's to set on its own Space: use space.gravity.")
        checks.instance("space", space, pymunk.Space)
        self._sim = Sim(space, seed, Arena(size), Handler(space, collision_type, shape_filter))
        self._stepper = Stepper(self._sim)
        self._walls: weakref.WeakKeyDictionary[pymunk.Body, None] = weakref.WeakKeyDictionary()
        self._owed: float | None = None  # the time that `advance` has yet to step

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def space(self) -> pymunk.Space:
        """The Space that holds the bodies."""
        return self._sim.space

    @property
    def time(self) -> float:
        """The seconds stepped so far."""
        return self._sim.time

    @property
    def seed(self) -> int:
        """The seed given, or the one drawn for want of it."""
        return self._sim.seed

    @property
    def wrap(self) -> pymunk.Vec2d | None:
        """The size of a wrapping arena."""
        return None if self._sim.arena.size is None else as_vec(self._sim.arena.size)

    @property
    def timestep(self) -> float:
        """The step that `advance` takes."""
        return self._timestep

    @property
    def collision_type(self) -> int:
        """The collision type of the missiles' shapes."""
        return self._sim.handler.collision_type

    @property
    def alpha(self) -> float:
        """The share of a step that `advance` has left over, for drawing; 1 if it is not used."""
        return 1.0 if self._owed is None else min(max(self._owed / self._timestep, 0.0), 1.0)

    @property
    def fired(self) -> int:
        """How many missiles have been fired."""
        return self._sim.hangar.fired

    @property
    def missiles(self) -> Living[Missile]:
        """The missiles in flight."""
        return Living(self._sim.hangar.flying)

    @property
    def targets(self) -> Living[Target]:
        """The living targets, without flares and missiles."""
        return Living(self._sim.lives.living)

    @property
    def launchers(self) -> Living[Launcher]:
        """The launchers."""
        return Living(self._sim.launchers)

    @property
    def walls(self) -> list[pymunk.Shape]:
        """The segments that `add_wall` and `add_walls` made."""
        return [shape for body in self._walls for shape in body.shapes if shape.space is not None]

    def add_target(
        self, position: Pair, spec: TargetSpec = _TARGET, *, velocity: Pair = (0, 0)
    ) -> Target:
        """Make a round target."""
        self._stepper.require_open("add_target()")
        place, motion = checks.point("position", position), checks.point("velocity", velocity)
        return self._sim.lives.add(place, motion, checks.instance("spec", spec, TargetSpec), TARGET)

    def track(self, body: pymunk.Body, spec: TargetSpec = _TARGET) -> Target:
        """Make one of the game's bodies a target. It is never removed; only a respawn moves it."""
        self._stepper.require_open("track()")
        checks.instance("body", body, pymunk.Body)
        return self._sim.lives.track(body, checks.instance("spec", spec, TargetSpec))

    def add_flare(
        self, position: Pair, spec: FlareSpec = _FLARE, *, velocity: Pair = (0, 0)
    ) -> Target:
        """Drop a decoy."""
        self._stepper.require_open("add_flare()")
        place, motion = checks.point("position", position), checks.point("velocity", velocity)
        return self._sim.flares.add(place, motion, checks.instance("spec", spec, FlareSpec))

    def add_launcher(
        self,
        position: Pair,
        spec: LauncherSpec = _LAUNCHER,
        *,
        angle: float = 0,
        mount: pymunk.Body | Target | None = None,
    ) -> Launcher:
        """Make a launcher. On a `mount`, the position and angle are in that body's frame."""
        self._stepper.require_open("add_launcher()")
        body = self._sim.hangar.body_of("mount", mount)
        if body is not None and body.space is not self.space and not self._sim.busy:
            raise ValueError("mount is not in this world's Space: call space.add(body) first.")
        place, angle = checks.point("position", position), checks.number("angle", angle)
        launcher = Launcher(self._sim, spec, body, place, angle)
        self._sim.launchers[launcher] = None
        return launcher

    def add_wall(self, start: Pair, end: Pair, thickness: float = 8) -> pymunk.Segment:
        """Make a static wall with round ends. `space.remove(wall, wall.body)` takes it away."""
        self._stepper.require_open("add_wall()")
        ends = as_vec(checks.point("start", start)), as_vec(checks.point("end", end))
        radius = checks.number("thickness", thickness, 0) / 2
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        wall = pymunk.Segment(body, *ends, radius)
        wall.elasticity = 1
        self._walls[body] = None
        self._sim.add(body, wall)
        return wall

    def add_walls(self, area: Any, thickness: float = 100) -> list[pymunk.Segment]:
        """Wall in (left, top, right, bottom). The walls lie outside it."""
        left, top, right, bottom = checks.area("area", area)
        out = checks.number("thickness", thickness, 0) / 2
        left, top, right, bottom = checks.area(
            "area", (left - out, top - out, right + out, bottom + out)
        )
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
        return [self.add_wall(a, b, thickness) for a, b in itertools.pairwise(corners)]

    def fire(
        self,
        position: Pair,
        angle: float,
        spec: MissileSpec = _MISSILE,
        *,
        target: Any = None,
        owner: pymunk.Body | Target | None = None,
    ) -> Missile:
        """Fire at a Target, Missile, Body, Marker or point; with None the missile chooses."""
        self._stepper.require_open("fire()")
        shot = checks.point("position", position), checks.number("angle", angle)
        return self._sim.hangar.fire([shot], spec, target, owner)[0]

    def fire_many(
        self,
        positions: Any,
        angles: Any,
        spec: MissileSpec = _MISSILE,
        *,
        target: Any = None,
        owner: pymunk.Body | Target | None = None,
    ) -> list[Missile]:
        """Fire a salvo. One position may serve many angles, or one angle many positions."""
        self._stepper.require_open("fire_many()")
        missiles = self._sim.hangar.fire(checks.salvo(positions, angles), spec, target, owner)
        if not self._sim.busy:
            self._sim.commit()  # a big salvo's cost stays in this call, out of the next step
        return missiles

    def can_lock(
        self,
        position: Pair,
        angle: float,
        spec: MissileSpec = _MISSILE,
        *,
        target: Target | None = None,
        owner: pymunk.Body | Target | None = None,
    ) -> Target | None:
        """What a missile fired from here would lock on. With `target`: that, if it is in reach."""
        sim = self._sim
        place, angle = checks.point("position", position), checks.number("angle", angle)
        checks.instance("spec", spec, MissileSpec)
        if target is not None:
            sim.locks.check(target)
            target = checks.instance("target", sim.locks.known_as(target), Target)
        sim.sync()
        earlier = len(sim.bus.errors)
        found = queries.pick(sim, place, angle, spec, sim.hangar.body_of("owner", owner), target)
        if len(sim.bus.errors) > earlier:
            raise sim.bus.errors.pop()
        return found

    def incoming(self, target: Target | Missile | pymunk.Body | Marker) -> list[Missile]:
        """The missiles that are locked on this, nearest first."""
        if not isinstance(target, Target | Missile | pymunk.Body | Marker):
            raise TypeError(f"target must be a Target, Missile, Body or Marker, not {target!r}.")
        self._sim.locks.check(target)
        return queries.incoming(self._sim, self._sim.locks.known_as(target))

    def find(self, body: pymunk.Body) -> Missile | Target | None:
        """The missile or target that a body stands for, as in a pymunk handler or query."""
        missile = self._sim.hangar.by_body.get(checks.instance("body", body, pymunk.Body))
        if missile is None:
            return self._sim.lives.by_body.get(body)
        missile._lent = True
        return missile

    def snapshot(self, alpha: float | None = None) -> Snapshot:
        """Arrays to draw from, `alpha` of the way through the last step. None: `World.alpha`."""
        alpha = self.alpha if alpha is None else checks.number("alpha", alpha, 0, 1)
        self._sim.sync()
        return take(self._sim, alpha)

    def remeasure(self) -> None:
        """Call after changing a shape by `unsafe_set_*`, or a body's type or `position_func`."""
        self._sim.solids.forget()

    def on(self, kind: type[E], callback: Callable[[E], object]) -> None:
        """Call `callback(event)` after each step. It may fire, add or destroy anything."""
        check_kind(kind)
        if not callable(callback):
            raise TypeError(f"callback must be callable, not {checks.brief(callback)}.")
        self._sim.bus.listeners += ((kind, callback),)

    def off(self, kind: type[E], callback: Callable[[E], object]) -> None:
        """Undo `on`. Harmless if the callback is not listening."""
        bus = self._sim.bus
        bus.listeners = tuple(entry for entry in bus.listeners if entry != (kind, callback))

    def step(self, dt: float) -> list[Event]:
        """Steer, step the Space and resolve. Returns the events. A `dt` of 0 moves nothing."""
        dt = self._begin("step()", dt)
        try:
            if dt:
                self._sim.space.step(dt)
        except BaseException:
            self._stepper.abandon()
            raise
        return self._stepper.after(game_stepped=False)

    def before_step(self, dt: float) -> None:
        """The half of `step` that comes before the game's own `space.step(dt)`."""
        self._begin("before_step()", dt)

    def after_step(self) -> list[Event]:
        """The half of `step` that comes after it. Returns the events."""
        return self._stepper.after(game_stepped=True)

    def advance(self, seconds: float) -> list[Event]:
        """Take the fixed steps that a frame of this length is due, up to half a second's worth."""
        self._stepper.require_idle("advance()")
        owed = (self._owed or 0.0) + checks.number("seconds", seconds, 0)
        self._owed = min(owed, _LONGEST_CATCH_UP + self._timestep)
        events = []
        for _ in range(math.floor(self._owed / self._timestep + 1e-6)):
            if self._stepper.closed:
                break
            self._owed -= self._timestep
            events += self.step(self._timestep)
        return events

    def close(self) -> None:
        """Take everything of the library's out of the Space. Closing twice is harmless."""
        if self._stepper.closed:
            return
        self._stepper.close()
        sim = self._sim
        sim.handler.close()
        sim.hangar.close()
        sim.lives.close()
        for body in list(self._walls):
            sim.remove(body)
        sim.apply_edits()
        sim.commit()
        sim.launchers.clear()
        sim.flares.burning.clear()
        sim.bus.listeners = ()

    def _begin(self, call: str, dt: float) -> float:
        self._stepper.require_idle(call)
        dt = checks.number("dt", dt, 0, _LONGEST_STEP)
        dt = dt if dt >= _SHORTEST_STEP else 0.0
        self._stepper.before(dt)
        return dt
