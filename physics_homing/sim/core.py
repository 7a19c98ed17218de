"""Everything that one world holds. The functions of the simulation take it as `core`."""

import random
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from .._vec import scaled
from ..specs.missile import MissileSpec
from .geometry.arena import Arena, Box
from .pathfinding.level import Level
from .pathfinding.planner import Planner
from .physics.bodies import Bodies
from .physics.edits import Edits
from .physics.handlers.collision_handler import CollisionHandler
from .physics.handlers.sensors import Sensors
from .physics.missile_bodies import MissileBodies
from .physics.parts import CopyFlag
from .physics.raw import batch, deferred_work, properties
from .physics.raw.solver_memory import SolverMemory
from .physics.scenery import Scenery
from .physics.sweeping.colliders import Colliders
from .physics.sweeping.movers import Movers
from .physics.walls import Walls
from .state.launcher import LauncherState
from .state.missile import Burst, MissileState, StepUnderWay
from .state.outbox import EventName, Outbox
from .state.target import Lockable, TargetState, Team
from .state.traits import Traits

_CLOCK_SLACK: Final = 1e-7  # s; a sum of steps falls just short of a round time
_MOST_TRAITS: Final = 64
STREAMS: Final = ("launch", "targets", "flares")
FRAME_RATE_FIELDS: Final = ("owed", "frame_times")  # these depend on the frame rate
# The fields that change in play and hold only numbers. Saves copy them by name.
SAVED_CORE_FIELDS: Final = (
    *("time", "steps", "substeps", "last_step", "drag", "fall", "bounds", "scroll"),
    *FRAME_RATE_FIELDS,
    *("missiles_made", "targets_made", "lives_made", "launchers_made"),
)


@mypyc_attr(serializable=True)
class Core:
    def __init__(
        self,
        space: pymunk.Space,
        seed: int,
        arena: Arena,
        collision_type: int | None,
        shape_filter: pymunk.ShapeFilter,
        make_handle: Any,
    ) -> None:
        self.space = space  # first, because pymunk must copy a Space before its parts
        self.seed = seed
        self.arena = arena
        self.shape_filter = shape_filter
        self.make_handle = make_handle  # (core, state) gives the handle that the game holds

        self.time = 0.0
        self.steps = 0
        self.substeps = 1  # the game's calls of `space.step` in the last step; each clears forces
        self.last_step = 1 / 60  # its length
        self.drag = 1.0  # in that step, pymunk multiplied a free body's velocity by this
        self.fall = 0.0, 0.0  # and then added this
        self.bounds: Box | None = None
        self.owed: float | None = None  # the time that `advance` has yet to step
        # The time in the frames since the last step, the same but one frame earlier, and the last
        # frame's. See `targets.estimates`.
        self.frame_times = 0.0, 0.0, 0.0
        self.steps_left = 0  # in this frame, with this one; 0 unless `advance` has no `each_step`
        self.scroll = 0.0, 0.0  # the sum of all that `World.shift` was given
        self.missiles_made = 0
        self.targets_made = 0
        self.lives_made = 0
        self.launchers_made = 0
        self.random = {name: random.Random(f"{name} {seed}") for name in STREAMS}
        self.teams: dict[Team, int] = {None: 0}  # numbered for `Snapshot`

        # All are oldest first.
        self.missiles: dict[int, MissileState] = {}  # by serial
        self.targets: dict[int, TargetState] = {}  # by serial, with those waiting to respawn
        self.living: dict[TargetState, None] = {}  # without flares and missiles
        self.launchers: dict[int, LauncherState] = {}
        self.chased: dict[Lockable, None] = {}  # the markers, bodies and shapes that are followed
        self.bursts: list[Burst] = []  # from `missile.destroy()`; they land in the next step
        self.route_work: dict[int, int] = {}  # what has been spent on each recent route search
        self.outbox = Outbox()

        self.lockables: dict[object, Lockable] = {}  # targets and chased things, by body or thing
        self.polled: dict[Lockable, None] = {}  # those that are read from the Space: no sprite is
        self.sprites: Any = None  # a `sprites.room.Room`, which `World` gives it
        self.next_respawn = 0.0  # no target is due before this time
        self.shootable_count = 0  # of the `targets` that are missiles with health
        self.spent: list[MissileState] = []  # in this step, or since the last
        self.to_refit: dict[MissileState, None] = {}  # see `spec_changes.refit`
        self.sweep: StepUnderWay | None = None
        self.checked_listing = -1  # of the bodies, when the missiles were last looked for in it
        self.has_broken_locks = False  # something may have died or hidden under a lock

        self.handler = CollisionHandler(space, collision_type)
        self.target_group: int = self.handler.collision_type + 2**31
        self.edits = Edits(space)
        self.movers = Movers(arena)
        self.bodies = Bodies(space, self.movers)
        self.colliders = Colliders(self.bodies)
        self.scenery = Scenery(self.colliders, arena)
        self.sensors = Sensors(self.edits, self.handler, self.outbox.errors)
        self.missile_bodies = MissileBodies(self.bodies, self.edits, self.sensors)
        self.walls = Walls(self.edits)
        self.planner = Planner(arena, Level(self.colliders, self.scenery))
        self.restored_memory: SolverMemory | None = None  # to be applied in the next step
        self._copy_flag = CopyFlag()
        self._traits: dict[int, Traits] = {}  # by the spec's `id`

    def is_due(self, time: float) -> bool:
        return time <= self.time + _CLOCK_SLACK

    def is_burning(self, missile: MissileState) -> bool:
        return missile.stage_began + missile.traits.fuel > self.time + _CLOCK_SLACK

    def tick(self, dt: float, substep: float) -> None:
        self.time, self.steps = self.time + dt, self.steps + 1
        self.last_step, self.substeps = dt, round(dt / substep) or 1
        share_left: float = self.space.damping ** (dt / self.substeps)  # in one substep
        self.drag = share_left**self.substeps
        share = 1.0 if share_left == 1 else (1 - self.drag) / (1 - share_left) / self.substeps
        self.fall = scaled(properties.gravity_of(self.space), dt * share)

    def emit(self, kind: EventName, *fields: Any) -> None:
        self.outbox.messages.append((kind, self.time, fields))

    def call_game(self, otherwise: Any, function: Any, *arguments: Any) -> Any:
        """Run the game's code. Within a step its error waits, and `otherwise` is the result."""
        if self.edits.must_wait():
            return self.outbox.call_or(otherwise, function, *arguments)
        return self.outbox.call(function, *arguments)

    def add_lockable(self, key: object, thing: Lockable) -> None:
        self.lockables[key] = thing
        if thing.is_polled:
            self.polled[thing] = None

    def remove_lockable(self, key: object) -> None:
        self.polled.pop(self.lockables.pop(key), None)

    def note_team(self, team: Team) -> None:
        self.teams.setdefault(team, len(self.teams))

    def target_of(self, body: pymunk.Body | pymunk.Shape | None) -> TargetState | None:
        found = self.lockables.get(body)
        return found if isinstance(found, TargetState) else None

    def missile_of(self, body: pymunk.Body) -> MissileState | None:
        found = self.bodies.state_of.get(body)
        return found if isinstance(found, MissileState) else None

    def traits_for(self, spec: MissileSpec) -> Traits:
        """Missiles that are fired with one spec share one Traits."""
        traits = self._traits.get(id(spec))
        if traits is None or traits.spec is not spec:
            if len(self._traits) >= _MOST_TRAITS:
                self._traits.clear()
            given = self.shape_filter if spec.shape_filter is None else spec.shape_filter
            # A shared group keeps missiles' sensors from touching each other.
            group = given.group or self.handler.collision_type
            traits = Traits(spec, pymunk.ShapeFilter(group, given.categories, given.mask))
            self._traits[id(spec)] = traits
        return traits

    def solver_memory(self) -> SolverMemory:
        """It leaves out the library's targets, whose pushes `settle` has applied already."""
        if self.restored_memory is not None:
            return self.restored_memory
        memory = SolverMemory()
        if batch.touching_ids(self.space):
            memory.read(self.space)
        for body in list(memory.pushes):
            target = self.target_of(body)
            if target is not None and target.shape is not None:
                del memory.pushes[body]
        return memory

    def apply_restored_pushes(self, dt: float) -> None:
        if self.restored_memory is not None:
            self.restored_memory.apply_pushes(dt)
            self.restored_memory = None

    def flush(self) -> None:
        """Make the adds and removals that have waited."""
        self.repair_copy()
        self.edits.apply()
        self.missile_bodies.reclaim()

    def run_deferred(self) -> bool:
        """Do what handlers have asked of the Space. Returns whether they had asked for anything."""
        was_asked = deferred_work.run_deferred(self.space, self.outbox.errors)
        self.flush()
        return was_asked

    def repair_copy(self) -> None:
        """In a copy or a pickle of a world, rebuild what depends on objects' addresses."""
        if self._copy_flag.is_set:
            self._copy_flag.is_set = False
            self.bodies.forget_ids()
            self.colliders.forget()
            self.sprites.repair_copy()
            self.restored_memory = self.solver_memory()
            self.sensors.relink()
