"""The paths of the missiles and of the moving shapes in one step, and which of them may meet."""

from math import inf

import pymunk

from ..._vec import ZERO, Vec, add, length, scaled, subtract
from ..core import Core
from ..geometry.arena import box_round
from ..geometry.grid import Grid
from ..geometry.trajectory import Trajectory
from ..physics.handlers import contacts
from ..physics.raw import deferred_work, properties
from ..physics.sweeping import moving_shapes
from ..physics.sweeping.moving_shapes import SPEED_SLACK, MovingShape
from ..state.body import Collider
from ..state.missile import MissileState, StepUnderWay
from ..state.target import SHAPE, TargetState
from . import endings
from .passages import Passage, Placement


class Sweep(StepUnderWay):
    """One step's hits. A missile has a Passage only if something is near its path."""

    def __init__(self, core: Core, missiles: list[MissileState], dt: float) -> None:
        self.core = core
        self.missiles = missiles  # those that fly in this step, oldest first
        self.dt = dt
        self.began = core.time
        self.passages: dict[MissileState, Passage] = {}
        self.placements: dict[MissileState, Placement] = {}
        self.has_stepped = False  # pymunk has moved the bodies
        self.now = 0.0  # the share of the step that the hits have got to
        self.asked_about: MissileState | None = None  # the game is being asked about its contact
        self.interrupted: dict[MissileState, None] = {}  # others that the game has moved
        self.blast_grids: list[Grid] | None = None  # these three are for `blasts`
        self.wrecks_seen = 0
        self.missile_grid: Grid | None = None
        self.passing: list[MissileState] = []  # those that are being let through a shape
        self.ending: list[MissileState] = []  # those that may expire or arrive in this step
        self.grids: list[Grid] = []  # of the shapes that move
        self._shapes: dict[Collider, MovingShape] = {}
        self._find_passages()

    def interrupt(self, missile: MissileState) -> None:
        in_pymunks_step = not self.has_stepped and deferred_work.is_locked(self.core.space)
        is_new = missile.moved_in != self.core.bodies.writes
        if in_pymunks_step or is_new or missile is self.asked_about or missile in self.interrupted:
            return
        if self.has_stepped:
            path, self.interrupted[missile] = self.path_of(missile), None
            velocity = scaled(path.move, 1 / self.dt)
            contacts.set_pose(
                missile.body, (path.position_at(self.now), path.angle_at(self.now), velocity)
            )
        elif (placement := self.placements.pop(missile, None)) is not None:
            placement.contact.is_expected = False
            properties.set_position(
                missile.body, subtract(properties.position_of(missile.body), placement.shift)
            )

    def is_before_physics(self) -> bool:
        return not self.has_stepped

    def share_at(self, missile: MissileState, time: float) -> float:
        """The share of the step at which the missile's own clock shows this time."""
        share = (time - self.began) / self.dt
        return share if missile.rate == 1 else 1 - (1 - share) / missile.rate

    def follow_true_motion(self, game_stepped: bool) -> None:
        """After pymunk's step. If the game took that step, it may have changed any motion."""
        self.has_stepped, self._shapes = True, {}
        if game_stepped:
            self.core.bodies.read(strict=False)
            for missile in self.missiles:
                move = true_move(missile, missile.position, missile.velocity, self.dt)
                if move is None:  # the game has put it elsewhere, so it sweeps only its last move
                    missile.start = subtract(missile.position, missile.move)
                else:
                    missile.move = move
            for mover in self.core.movers.polled:
                body = mover.body
                if not body.is_held_still and (
                    body.position != body.planned_end()
                    or body.angle != body.start_angle + body.turn
                ):
                    motion = self.motion_of(mover.colliders[0])
                    body.move, body.turn = motion.move, motion.turn
            self.passages = {}
            self._find_passages()

    def motion_of(self, collider: Collider) -> Trajectory:
        # A missile's body may have been moved to a surface, so its velocity is trusted instead.
        owner = collider.owner
        if self.has_stepped and not (owner.is_held_still or isinstance(owner, MissileState)):
            return moving_shapes.true_motion(collider, self.dt)
        return moving_shapes.planned_motion(collider)

    def moving_shape(self, collider: Collider) -> MovingShape:
        moving = self._shapes.get(collider)
        if moving is None:
            moving = self._shapes[collider] = moving_shapes.along(
                collider, self.motion_of(collider)
            )
        return moving

    def path_of(self, missile: MissileState) -> Trajectory:
        passage = self.passages.get(missile)
        if passage is None:
            return Trajectory(missile.start, missile.start_angle, missile.move, missile.turn)
        return passage.path

    def end_of(self, missile: MissileState) -> Vec:
        passage = self.passages.get(missile)
        return missile.planned_end() if passage is None else passage.path.position_at(1.0)

    def new_passage(self, missile: MissileState) -> Passage:
        passage = self.passages[missile] = Passage(missile, self.path_of(missile))
        return passage

    def last_moment(self, passage: Passage) -> float:
        """The share of the step at which the flight ends, if it hits nothing first."""
        core, missile, path = self.core, passage.missile, passage.path
        timed_out = self.share_at(missile, missile.stage_began + missile.traits.expires_after)
        return min(timed_out + 1e-6, endings.first_of(core, missile, path, passage.since, self.dt))

    def scenery_near(
        self, missile: MissileState, start: Vec, end: Vec
    ) -> list[tuple[pymunk.Shape, Vec]]:
        traits = missile.traits
        return self.core.scenery.along(start, end, traits.radius * 1.01, traits.filter)

    def gap_to(
        self, shape: pymunk.Shape, point: Vec, when: float, reach: float
    ) -> tuple[float, Vec]:
        """From a point to any shape, and the shift to its side of a seam. inf if it has gone."""
        core, collider = self.core, self.core.colliders.collider_of(shape)
        if shape.space is None and (collider is None or collider.needs_space):
            return inf, ZERO
        if collider is None:
            moving = MovingShape(shape)
            shifts = core.scenery.shifts(box_round(point, point, reach))
        else:
            moving = self.moving_shape(collider)
            centre = moving.trajectory.to_world(
                subtract(collider.centre, collider.owner.pivot), when
            )
            shifts = [core.arena.shift_to(point, centre)]
        gaps = [(moving.closest(add(point, shift), when)[0], shift) for shift in shifts]
        return min(gaps) if gaps else (inf, ZERO)

    def _find_passages(self) -> None:
        if not self.missiles:
            return
        self.core.movers.update(True)
        grids = self.grids = self.core.movers.grids()
        has_scenery = self.core.colliders.scenery_count > 0
        has_bounds = self.core.bounds is not None
        self.passing, self.ending, soon = [], [], self.began + 2 * self.dt + 1e-6
        for missile in self.missiles:
            traits = missile.traits
            if missile.passing:
                self.passing.append(missile)
            may_end = has_bounds or traits.watches_lock or missile.explodes_on_arrival
            if may_end or missile.stage_began + traits.lifetime <= soon:
                self.ending.append(missile)
            start = missile.start
            x, y = start
            move_x, move_y = missile.move
            end = x + move_x, y + move_y
            if has_scenery:
                scenery = self.scenery_near(missile, start, end)
                if scenery:
                    self.new_passage(missile).scenery = scenery
                    continue
            box = box_round(start, end, traits.radius + traits.fuse)
            for grid in grids:
                if grid.has_any_in(box, spared_side(missile), traits.friendly_fire):
                    self.new_passage(missile)
                    break


def true_move(missile: MissileState, end: Vec, velocity: Vec, dt: float) -> Vec | None:
    """The move that took a missile to `end`, or None if its velocity cannot explain that."""
    move, radius = subtract(end, missile.start), missile.traits.radius
    if length(subtract(move, missile.move)) <= 1e-7 * radius:
        return missile.move
    farthest = max(length(missile.move), length(velocity) * dt)
    return move if length(move) <= SPEED_SLACK * farthest + radius else None


def spared_side(missile: MissileState) -> object:
    """The side whose shapes the missile need not look at. None if it may be sent at a friend."""
    lock = missile.lock
    if isinstance(lock, TargetState):
        return None if lock.side is not None and lock.side == missile.side else missile.side
    return None if lock is not None and lock.kind == SHAPE else missile.side
