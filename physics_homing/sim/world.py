"""The public face of the simulation: it checks each call, and passes it to the part that acts."""

import copy
import itertools
import math
import secrets
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Real
from typing import Any, Self, TypeVar, cast

import pymunk

from .. import _checks as checks
from .._checks import Angle, Pair
from .._units import UnitWatch
from .._vec import Vec, add, scaled, subtract
from ..events import Contact, Damage, Event, check_kind
from ..specs.launcher import LauncherSpec
from ..specs.missile import MissileSpec, check_filter
from ..specs.motion import Marker
from ..specs.target import FlareSpec, TargetSpec
from . import step
from .awareness import locks
from .core import Core
from .geometry.arena import Arena, shifted
from .handles.checks import (
    checked_body,
    checked_ignore,
    checked_owner,
    checked_target,
    key_of,
    unwrapped,
)
from .handles.factory import make_handle
from .handles.launcher import Launcher
from .handles.live_view import LiveView
from .handles.missile import Missile
from .handles.target import Target
from .hits import damage
from .launching import launchers
from .missiles import firing, spec_changes
from .physics.parts import BoxBody, MovingWall
from .physics.raw import sleep
from .readouts import queries, snapshot
from .readouts.snapshot import Snapshot
from .running import scrolling
from .running.callbacks import Callbacks
from .running.stepper import Stepper
from .saves import restore
from .saves.capture import Capture
from .saves.saved_world import SavedWorld, capture_of
from .sprites import tracking as sprites
from .sprites.reading import is_sprite
from .sprites.room import Room, copying_pictures
from .targets import estimates, lives, tracking

E = TypeVar("E", bound=Event)
OnHit = Callable[[Any, Damage], object]
Sprites = Collection[Any] | Callable[[], Collection[Any]]

_LONGEST_STEP = 60.0  # s
_SHORTEST_STEP = 1e-9
_LONGEST_CATCH_UP = 0.5  # s; catching up on more would only cause the next stall
_MISSILE, _TARGET, _FLARE, _LAUNCHER = MissileSpec(), TargetSpec(), FlareSpec(), LauncherSpec()


class World:
    """Missiles, targets and launchers in a pymunk Space: a new one, or the game's own.

    `wrap=(width, height)` joins the arena's opposite edges. `timestep` is the step that `advance`
    takes. `collision_type` and `shape_filter` are those of the missiles' shapes. A missile that
    leaves `bounds` fizzles.

    >>> world = World(seed=1)
    >>> target = world.add_target((200, 50))
    >>> missile = world.fire((0, 0), angle=0)
    >>> [type(event).__name__ for _ in range(60) for event in world.step(1 / 60)]
    ['Fired', 'Locked', 'Hit', 'Explosion', 'Damaged', 'Destroyed', 'Explosion']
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
        bounds: Any = None,
    ) -> None:
        seed = secrets.randbits(63) if seed is None else checks.seed(seed)
        arena = Arena(None if wrap is None else checks.size("wrap", wrap))
        self._timestep = checks.number("timestep", timestep, 1e-4, 1)
        shape_filter = pymunk.ShapeFilter() if shape_filter is None else shape_filter
        shape_filter = check_filter(
            "shape_filter", checks.instance("shape_filter", shape_filter, pymunk.ShapeFilter)
        )
        area = None if bounds is None else checks.area("bounds", bounds)
        if collision_type is not None:
            collision_type = checks.whole("collision_type", collision_type, 1, 2**31 - 1)
        is_given = space is not None
        if space is None:
            pull = checks.pair("gravity", (0, 0) if gravity is None else gravity)
            space = pymunk.Space()
            space.gravity = pull
            space.solver_mode = pymunk.SolverMode.BASELINE  # pymunk's default may change
        elif gravity is not None:
            raise ValueError("gravity is the game's to set on its own Space: use space.gravity.")
        checks.instance("space", space, pymunk.Space)
        self._core = Core(space, seed, arena, collision_type, shape_filter, make_handle)
        self._core.bounds, self._core.last_step = area, self._timestep
        self._core.edits.is_shared, self._units = is_given, UnitWatch()
        self._room = self._core.sprites = Room(self._core)
        self._is_advancing = False
        self._callbacks = Callbacks(self._core.outbox)
        self._stepper = Stepper(self._core, self._callbacks)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        self._stepper.require_idle("copy or pickle")
        self._core.flush()
        space = self._core.space  # first, because pymunk must copy a Space before its parts
        return {"space": space, "idle": sleep.read(space)} | vars(self) | {"_is_advancing": False}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        with copying_pictures():
            twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        sleep.write(vars(self).pop("space"), vars(self).pop("idle"))
        self._callbacks.update()

    @property
    def space(self) -> pymunk.Space:
        """The Space that holds the bodies."""
        spec_changes.share_space(self._core)
        return self._core.space

    @property
    def time(self) -> float:
        """The seconds stepped so far."""
        return self._core.time

    @property
    def seed(self) -> int:
        """The seed that was given, or else the one that was drawn."""
        return self._core.seed

    @property
    def wrap(self) -> pymunk.Vec2d | None:
        """The size of a wrapping arena."""
        return pymunk.Vec2d(*self._core.arena.size) if self._core.arena.wraps else None

    @property
    def bounds(self) -> tuple[float, float, float, float] | None:
        """A missile that leaves (left, top, right, bottom) fizzles. Set it as the view scrolls."""
        return self._core.bounds

    @bounds.setter
    def bounds(self, area: Any) -> None:
        self._core.bounds = None if area is None else checks.area("bounds", area)

    @property
    def timestep(self) -> float:
        """The step that `advance` takes."""
        return self._timestep

    @property
    def collision_type(self) -> int:
        """The collision type of the missiles' shapes."""
        return self._core.handler.collision_type

    @property
    def alpha(self) -> float:
        """The share of a step that `advance` has left over, for drawing; 1 if it is not used."""
        owed = self._core.owed
        return 1.0 if owed is None else min(max(owed / self._timestep, 0.0), 1.0)

    @property
    def fired(self) -> int:
        """How many missiles have been fired."""
        return self._core.missiles_made

    @property
    def missiles(self) -> LiveView[Missile]:
        """The missiles in flight."""
        return queries.missiles(self._core)

    @property
    def targets(self) -> LiveView[Target]:
        """The living targets, without flares and missiles."""
        return queries.targets(self._core)

    @property
    def launchers(self) -> LiveView[Launcher]:
        """The launchers."""
        return queries.launchers(self._core)

    @property
    def walls(self) -> list[pymunk.Shape]:
        """The shapes that `add_wall`, `add_walls`, `add_box` and `add_tiled_map` made."""
        return [wall for wall in self._core.walls.shapes() if "is_under_sprite" not in vars(wall)]

    def add_target(
        self, position: Pair, spec: TargetSpec = _TARGET, *, velocity: Pair = (0, 0)
    ) -> Target:
        """Make a round target."""
        leader = getattr(checks.instance("spec", spec, TargetSpec).motion, "leader", None)
        if is_sprite(leader) or not hasattr(leader, "position"):
            unwrapped(self._core, "Follow.leader", leader)
        return self._add("add_target()", position, velocity, spec)

    def track(
        self,
        body: Any,
        spec: TargetSpec = _TARGET,
        hitbox: str = "rect",
        *,
        health: str | None = None,
        kill: bool | None = None,
        on_hit: OnHit | None = None,
    ) -> Target:
        """Make a target of something that the game moves: a pymunk Body, one Shape by itself, an
        object with a `rect` such as a Sprite, or a function that returns a position. `hitbox` names
        the attribute that holds a sprite's box, or is "circle" for the spec's radius, or "mask" for
        its solid pixels. `health` names the sprite's attribute that is its health.
        `on_hit(sprite, damage)` hears each hit. A sprite with no `health` is killed as it dies,
        and one with `health` is left to the game, unless `kill` says otherwise."""
        self._stepper.require_open("track()")
        core, kills = self._core, health is None if kill is None else kill
        tracking.check_spec(checks.instance("spec", spec, TargetSpec))
        terms = sprites.checked_terms(hitbox, health, kills, on_hit)
        lives.check_room(core)
        core.repair_copy()
        if not isinstance(body, pymunk.Body | pymunk.Shape):
            return cast(Target, sprites.track(self._room.roster, body, spec, terms).handle)
        given = {"hitbox": hitbox != "rect", "health": health, "kill": kill, "on_hit": on_hit}
        for name in filter(given.get, given):
            raise ValueError(f"{name} is for a sprite: leave it out for a pymunk body or shape.")
        if isinstance(body, pymunk.Shape):
            return cast(Target, tracking.track_shape(core, body, spec).handle)
        return cast(Target, tracking.track_body(core, body, spec).handle)

    def track_group(
        self,
        group: Sprites,
        spec: TargetSpec | Callable[[Any], TargetSpec | None] = _TARGET,
        hitbox: str = "rect",
        *,
        health: str | None = None,
        kill: bool = True,
        on_hit: OnHit | None = None,
    ) -> None:
        """Make a target of each sprite, for as long as it is in this Group or other collection.
        `group` may be a function that returns the collection. `spec` may be a function from a
        sprite to a spec, or to None to leave it out. With `kill`, a dead sprite is killed: at once,
        or a frame later if it has its own `health`. The other arguments are those of `track`."""
        self._stepper.require_open("track_group()")
        terms = sprites.checked_terms(hitbox, health, kill, on_hit)
        sprites.add_group(self._room.roster, sprites.checked_group(group, spec, terms, False))

    def track_walls(
        self,
        group: Sprites,
        spec: TargetSpec | Callable[[Any], TargetSpec | None] | None = None,
        hitbox: str = "rect",
        *,
        on_hit: OnHit | None = None,
    ) -> None:
        """Make scenery of each sprite in a group, for shots, sight, cover and routes. Sprites may
        come, go and move. With a `spec` they also break, but no missile picks one as a target."""
        self._stepper.require_open("track_walls()")
        terms = sprites.checked_terms(hitbox, None, True, on_hit)
        sprites.add_group(self._room.roster, sprites.checked_group(group, spec, terms, True))
        self._room.look()

    def untrack(self, thing: Any) -> None:
        """Stop tracking a group, sprite, function, body or shape. Missiles lose their locks on it,
        and there is no `Destroyed`. It is harmless if the thing is not tracked."""
        self._stepper.require_open("untrack()")
        thing = thing.source if isinstance(thing, Target) else thing
        if thing is None or isinstance(thing, str | Real):
            raise TypeError(f"thing must be what was tracked, not {checks.brief(thing)}.")
        if not isinstance(thing, pymunk.Body | pymunk.Shape):
            self._room.untrack(thing)
        elif (target := self._core.target_of(thing)) is not None and target.source is thing:
            lives.remove(self._core, target)

    def clear(self) -> None:
        """For a restart or a new room: silently remove every missile and flare, and end the salvos
        that are under way. Tracking, launchers and callbacks stay."""
        self._stepper.require_open("clear()")
        core = self._core
        for launcher in core.launchers.values():
            launcher.end_salvo()
        firing.retire_all(core)
        for flare in [each for each in core.targets.values() if each.flare is not None]:
            lives.remove(core, flare)
        core.bursts = []

    def shift(self, offset: Pair) -> None:
        """For a game that scrolls by moving every rect: move all that the library owns by as much.
        That part of each sprite's next move counts as no motion. `bounds` and Markers stay."""
        self._stepper.require_idle("shift()")
        offset = checks.pair("offset", offset)
        checks.pair("the sum of all offsets", add(self._core.scroll, offset))
        scrolling.shift(self._core, offset)

    def add_flare(
        self, position: Pair, spec: FlareSpec = _FLARE, *, velocity: Pair = (0, 0)
    ) -> Target:
        """Drop a decoy."""
        return self._add(
            "add_flare()", position, velocity, checks.instance("spec", spec, FlareSpec)
        )

    def add_launcher(
        self,
        position: Pair,
        spec: LauncherSpec = _LAUNCHER,
        *,
        angle: Angle = 0,
        mount: Any = None,
    ) -> Launcher:
        """Make a launcher. On a `mount`, the position and angle are in that body's frame."""
        self._stepper.require_open("add_launcher()")
        body = checked_body(self._core, "mount", mount)
        if isinstance(body, BoxBody | MovingWall) and is_sprite(mount):
            raise ValueError("mount is a wall that cannot break: leave it out, or give it a spec.")
        is_known = body is None or body.space is self._core.space or self._core.target_of(body)
        if not (is_known or self._core.edits.must_wait()):
            raise ValueError("mount is not in this world's Space: call space.add(body) first.")
        pose = checks.pair("position", position), self._checked_angle(angle)
        spec = checks.instance("spec", spec, LauncherSpec)
        state = launchers.add_launcher(self._core, spec, body, *pose)
        if isinstance(mount, Target):
            state.carrier = self._core.target_of(key_of(mount))
        launcher: Launcher = state.handle
        return launcher

    def add_wall(self, start: Pair, end: Pair, thickness: float = 8) -> pymunk.Segment:
        """Make a static wall with round ends. `space.remove(wall, wall.body)` takes it away."""
        self._stepper.require_open("add_wall()")
        ends, walls = (checks.pair("start", start), checks.pair("end", end)), self._core.walls
        wall = walls.make_segment(*ends, checks.number("thickness", thickness, 0) / 2)
        walls.add(wall)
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

    def add_box(self, rect: Any) -> pymunk.Poly:
        """Make a static box, such as a tile, from a `pygame.Rect` or (left, top, right, bottom).
        `space.remove(box)` takes it away."""
        self._stepper.require_open("add_box()")
        if hasattr(rect, "rect"):
            raise TypeError("rect is a sprite: pass its .rect instead.")
        left, top, right, bottom = area = checks.area("rect", rect)
        if left == right or top == bottom:
            raise ValueError(f"rect must have a width and a height, not {checks.brief(rect)}.")
        wall = self._core.walls.make_box(shifted(area, scaled(self._core.scroll, -1)))
        self._core.walls.add(wall)
        return wall

    def fire(
        self,
        position: Pair,
        angle: Angle,
        spec: MissileSpec = _MISSILE,
        *,
        target: Any = None,
        owner: Any = None,
        ignore: Iterable[Any] = (),
        data: Any = None,
    ) -> Missile:
        """Fire at a Target, Missile, Body, Shape, Marker or point; with None the missile chooses.
        It passes through its `owner` and all in `ignore`."""
        self._stepper.require_open("fire()")
        shot = checks.pair("position", position), self._checked_angle(angle)
        return self._fire([shot], spec, target, owner, ignore, data)[0]

    def fire_many(
        self,
        positions: Any,
        angles: Any,
        spec: MissileSpec = _MISSILE,
        *,
        target: Any = None,
        owner: Any = None,
        ignore: Iterable[Any] = (),
        data: Any = None,
    ) -> list[Missile]:
        """Fire a salvo. One position may serve many angles, or one angle many positions."""
        self._stepper.require_open("fire_many()")
        return self._fire(checks.salvo(positions, angles), spec, target, owner, ignore, data)

    def can_lock(
        self,
        position: Pair,
        angle: Angle,
        spec: MissileSpec = _MISSILE,
        *,
        target: Any = None,
        owner: Any = None,
    ) -> Target | None:
        """What a missile fired from here would lock on. With `target`: that, if it is in reach."""
        pose = checks.pair("position", position), self._checked_angle(angle)
        checks.instance("spec", spec, MissileSpec)
        core, target = self._core, unwrapped(self._core, "target", target)[0]
        if target is not None:
            checked_target(core, "target", checks.instance("target", target, Target))
        return queries.pick(core, pose, spec, *checked_owner(core, owner, spec), target)

    def route(
        self, start: Pair, goal: Any, spec: MissileSpec = _MISSILE
    ) -> list[pymunk.Vec2d] | None:
        """The points that this missile would follow from `start` to `goal`, or None if there is no
        way. `goal` is a point, or anything else that `fire` takes as a target."""
        self._stepper.require_open("route()")
        if goal is None:
            raise TypeError("goal must be a point or a target, not None.")
        place, goal = checks.pair("start", start), checked_target(self._core, "goal", goal)
        return queries.route(self._core, place, goal, checks.instance("spec", spec, MissileSpec))

    def incoming(self, target: Any) -> list[Missile]:
        """The missiles that are locked on this, nearest first."""
        target = unwrapped(self._core, "target", target)[0]
        if not isinstance(target, Target | Missile | pymunk.Body | Marker):
            raise TypeError(f"target must be a Target, Missile, Body or Marker, not {target!r}.")
        return queries.incoming(self._core, checked_target(self._core, "target", target))

    def find(self, body: Any) -> Missile | Target | None:
        """The missile or target that a body stands for, as in a pymunk handler or query. It takes
        a shape, or a tracked sprite or function, too."""
        if isinstance(body, pymunk.Shape):
            part = self._core.target_of(body)
            return part.handle if part else None if body.body is None else self.find(body.body)
        if not isinstance(body, pymunk.Body):
            target = sprites.find(self._room.roster, body)
            if not (target or is_sprite(body) or hasattr(body, "alive") or callable(body)):
                raise TypeError(
                    "body must be a Body, a Shape, a sprite or a function, not "
                    f"{checks.brief(body)}."
                )
            return None if target is None else target.handle
        missile = self._core.missile_of(body)
        if missile is not None:
            missile.body_is_exposed = True
        found = missile or self._core.target_of(body)
        return None if found is None else found.handle

    def snapshot(self, alpha: float | None = None) -> Snapshot:
        """Arrays to draw from, `alpha` of the way through the last step. None: `World.alpha`."""
        alpha = self.alpha if alpha is None else checks.number("alpha", alpha, 0, 1)
        return snapshot.take(self._core, alpha)

    def remeasure(self) -> None:
        """Call after `unsafe_set_*` on a shape, or changing a body's type or centre of gravity."""
        self._core.colliders.forget()

    def on(self, kind: type[E], callback: Callable[[E], object]) -> None:
        """Call `callback(event)` after each step. It may fire, add or destroy anything."""
        check_kind(kind)
        self._callbacks.add("listeners", (kind, checks.function("callback", callback)))

    def off(self, kind: type[E], callback: Callable[[E], object]) -> None:
        """Undo `on`. Harmless if the callback is not listening."""
        self._callbacks.remove("listeners", (kind, callback))

    def on_contact(self, function: Callable[[Contact], str | None]) -> None:
        """Ask `function(contact)` before each contact is resolved. It returns "explode", "pass",
        "bounce", or None for the usual. Of several functions, the first answer counts."""
        self._callbacks.add("contact_hooks", checks.function("function", function))

    def off_contact(self, function: Callable[[Contact], str | None]) -> None:
        """Undo `on_contact`."""
        self._callbacks.remove("contact_hooks", function)

    def on_damage(self, function: Callable[[Damage], float | None]) -> None:
        """Ask `function(damage)` before any damage. It returns a new amount, or None to leave it.
        Of several functions, each sees the amount that the one before gave."""
        self._callbacks.add("damage_hooks", checks.function("function", function))

    def off_damage(self, function: Callable[[Damage], float | None]) -> None:
        """Undo `on_damage`."""
        self._callbacks.remove("damage_hooks", function)

    def step(self, dt: float) -> list[Event]:
        """Steer, step the Space and resolve. Returns the events. A `dt` of 0 moves nothing."""
        dt = self._checked_dt("step()", dt)
        if dt > self._timestep:
            self._units.time("The time given to step()", dt)
        return self._stepper.step(dt)

    def before_step(self, dt: float) -> None:
        """The half of `step` that comes before the game's own `space.step(dt)`."""
        self._stepper.before(self._checked_dt("before_step()", dt))

    def after_step(self) -> list[Event]:
        """The half of `step` that comes after it. Returns the events."""
        return self._stepper.after()

    def advance(
        self, seconds: float, each_step: Callable[[float], object] | None = None
    ) -> list[Event]:
        """Take the fixed steps that a frame of this length is due, up to half a second's worth.
        `each_step(dt)` is called before each one: apply forces and input there."""
        self._stepper.require_idle("advance()")
        core, dt, events = self._core, self._timestep, []
        seconds = checks.number("seconds", seconds, 0)
        self._units.time("The time given to advance()", seconds)
        if each_step is not None:
            checks.function("each_step", each_step)
        self._room.begin_frame()
        if each_step is None:
            estimates.note_frame(core, seconds)
        owed = min((core.owed or 0.0) + seconds, _LONGEST_CATCH_UP + dt)
        steps = math.floor(owed / dt + 1e-6)
        # Only the remainder is kept, so a save made in `each_step` owes no whole steps.
        core.owed = owed = owed - steps * dt
        self._is_advancing = True
        try:
            for steps_left in range(steps, 0, -1):
                core.steps_left = steps_left * (each_step is None)
                if each_step is not None and not self._stepper.closed:
                    each_step(dt)
                if not self._stepper.closed:
                    events += self.step(dt)
        finally:
            core.steps_left, self._is_advancing = 0, False
        core.owed = owed
        return events

    def save(self) -> SavedWorld:
        """The library's state, and the pose and velocity of every body. Call it between steps."""
        self._stepper.require_idle("save()")
        return SavedWorld(Capture(self._core, self._timestep))

    def restore(self, saved: SavedWorld) -> None:
        """Go back to a save of this world. Its handles work again, and later ones are spent."""
        self._stepper.require_idle("restore()")
        restore.check(self._core, capture := capture_of(saved))
        with self._stepper.uninterrupted():
            restore.restore(self._core, capture)

    @classmethod
    def from_bytes(
        cls, data: bytes, space: pymunk.Space | None = None, names: Mapping[str, Any] | None = None
    ) -> Self:
        """A new world from `SavedWorld.to_bytes`, in a new Space or the game's own. `names` gives
        the game's objects, under the names that they were saved with."""
        from .saves import loading  # it needs msgspec, which a game that never loads can leave out

        if space is not None:
            checks.instance("space", space, pymunk.Space)
        document = loading.document_in(data, names)
        world = cls(space, **loading.world_options(document))
        loading.fill(world._core, document, names or {}, own_space=space is None)
        return world

    def close(self) -> None:
        """Take everything of the library's out of the Space. Closing twice is harmless."""
        if self._stepper.closed:
            return
        self._stepper.close()
        core = self._core
        self._callbacks.update(listeners=(), contact_hooks=(), damage_hooks=())
        with self._stepper.uninterrupted():
            for launcher in list(core.launchers.values()):
                launchers.remove(core, launcher)
            firing.retire_all(core)
            for target in list(core.targets.values()):
                damage.remove(core, target)
            self._room.roster.groups, self._room.roster.untracked.awaited = [], {}
            core.walls.close()
            step.finish_edits(core)
            core.missile_bodies.close()
            core.handler.close()

    def _add(
        self, call: str, position: Pair, velocity: Pair, spec: TargetSpec | FlareSpec
    ) -> Target:
        self._stepper.require_open(call)
        motion = checks.pair("position", position), checks.pair("velocity", velocity)
        target: Target = lives.add(self._core, *motion, spec).handle
        return target

    def _fire(
        self,
        shots: list[firing.Shot],
        spec: Any,
        target: Any,
        owner: Any,
        ignore: Any,
        data: Any,
    ) -> list[Missile]:
        checks.instance("spec", spec, MissileSpec)
        owner, team = checked_owner(self._core, owner, spec)
        target = checked_target(self._core, "target", target)
        ignored = () if type(ignore) is tuple and not ignore else checked_ignore(self._core, ignore)
        firing.check_room(self._core, len(shots))
        salvo = firing.Salvo(self._core.traits_for(spec), owner, team)
        salvo.lock = locks.lockable_for(self._core, target)
        salvo.ignored = ignored
        salvo.data = data
        return [missile.handle for missile in firing.fire(self._core, shots, salvo)]

    def _checked_angle(self, angle: Angle) -> float:
        radians = checks.angle("angle", angle)
        self._units.angle("angle", radians)
        return radians

    def _checked_dt(self, call: str, dt: float) -> float:
        self._stepper.require_idle(call)
        if not self._is_advancing:
            self._room.begin_frame()
        dt = checks.number("dt", dt, 0, _LONGEST_STEP)
        return dt if dt >= _SHORTEST_STEP else 0.0


def add_outlines(world: World, outlines: list[list[Vec]]) -> list[pymunk.Shape]:
    """For loaders of levels: make a wall of each convex polygon or line. They check the points."""
    world._stepper.require_open("add_tiled_map()")
    walls, scroll = world._core.walls, world._core.scroll
    shapes = [walls.make_outline([subtract(it, scroll) for it in corners]) for corners in outlines]
    for shape in shapes:
        world._core.walls.add(shape)
    return shapes


def tracked_shapes(world: World) -> dict[pymunk.Shape, Target]:
    """For drawing: the shapes that are targets by themselves, with those waiting to respawn."""
    return {shape: target.handle for shape, target in world._core.colliders.parts.items()}
