"""The paths of the missiles and of the moving shapes in one step, and which of them may meet."""

from math import inf

import pymunk

from ..._vec import ZERO, Vec, add, add_scaled, from_angle, is_zero, length, rotated, subtract
from ..core import Core
from ..geometry.arena import Box, box_round
from ..geometry.grid import Entry, Grid
from ..geometry.motion import Motion
from ..physics import moving_shapes
from ..physics.moving_shapes import SPEED_SLACK, MovingCircle, MovingOutline, MovingShape
from ..state.body import Collider
from ..state.missile import MissileState
from ..state.target import MISSILE, SHAPE, TargetState
from .flight import Flight, Placement
from .rules import living_target


class Sweep:
    """It lasts for one step. A missile has a Flight only if something is near its path."""

    def __init__(self, world: Core, missiles: list[MissileState], dt: float) -> None:
        self.world = world
        self.missiles = missiles  # those that fly in this step, oldest first
        self.dt = dt
        self.began = world.time
        self.flights: dict[MissileState, Flight] = {}
        self.placements: dict[MissileState, Placement] = {}
        self.has_stepped = False  # pymunk has moved the bodies
        self.blast_grid: Grid | None = None  # these three are for `blasts`
        self.wrecks_seen = 0
        self.thrust_grid: Grid | None = None
        self._grid: Grid | None = None
        self._shapes: dict[Collider, MovingShape] = {}
        self._find_flights()

    def follow_true_motion(self, game_stepped: bool) -> None:
        """After pymunk's step. If the game took that step, it may have changed any motion."""
        self.has_stepped, self._shapes = True, {}
        if game_stepped:
            self.world.bodies.read(strict=False)
            for missile in self.missiles:
                move = true_move(missile, missile.position, missile.velocity, self.dt)
                missile.move = missile.move if move is None else move
            self._grid, self.flights = None, {}
            self._find_flights()

    def grid(self) -> Grid:
        """Each moving shape, in a circle that holds it for the whole step."""
        if self._grid is None:
            groups = self.world.bodies.colliders.values()
            entries = [self.entry_for(collider) for colliders in groups for collider in colliders]
            self._grid = Grid(self.world.arena, entries)
        return self._grid

    def entry_for(self, collider: Collider) -> Entry:
        body = collider.owner
        start, move, turn = body.start, body.move, body.turn
        if self.has_stepped:
            motion = self.motion_of(collider)
            move, turn = motion.move, motion.turn
        radius = moving_shapes.room_for(collider) + length(move) / 2
        if not (is_zero(collider.centre) and is_zero(body.pivot)):
            start = add(start, rotated(collider.centre, from_angle(body.start_angle)))
            radius += min(abs(turn), 2.0) * length(subtract(collider.centre, body.pivot))
        entry, target = Entry(collider, add_scaled(start, move, 0.5), radius), body.lockable
        if isinstance(target, TargetState) and target.present and target.flare is None:
            entry.side, entry.missile = target.side, target.kind == MISSILE
        return entry

    def motion_of(self, collider: Collider) -> Motion:
        # A missile's body may have been moved to a surface, so its velocity is trusted instead.
        if self.has_stepped and not isinstance(collider.owner, MissileState):
            return moving_shapes.true_motion(collider, self.dt)
        return moving_shapes.planned_motion(collider)

    def moving_shape(self, collider: Collider) -> MovingShape:
        moving = self._shapes.get(collider)
        if moving is None:
            motion = self.motion_of(collider)
            moving = (MovingCircle if collider.is_circle else MovingOutline)(collider, motion)
            self._shapes[collider] = moving
        return moving

    def path_of(self, missile: MissileState) -> Motion:
        flight = self.flights.get(missile)
        if flight is None:
            return Motion(missile.start, missile.start_angle, missile.move, missile.turn)
        return flight.path

    def end_of(self, missile: MissileState) -> Vec:
        flight = self.flights.get(missile)
        return missile.planned_end() if flight is None else flight.path.position_at(1.0)

    def new_flight(self, missile: MissileState) -> Flight:
        until = (missile.born + missile.tuning.lifetime - self.began) / self.dt + 1e-6
        flight = self.flights[missile] = Flight(missile, self.path_of(missile), until)
        return flight

    def scenery_near(
        self, missile: MissileState, start: Vec, end: Vec
    ) -> list[tuple[pymunk.Shape, Vec]]:
        tuning = missile.tuning
        return self.world.scenery.along(start, end, tuning.radius * 1.01, tuning.filter)

    def gap_to(
        self, shape: pymunk.Shape, point: Vec, when: float, reach: float
    ) -> tuple[float, Vec]:
        """From a point to any shape, and the shift to its side of a seam. inf if it has gone."""
        world, collider = self.world, self.world.colliders.collider_of(shape)
        if shape.space is None and (collider is None or collider.needs_space):
            return inf, ZERO
        if collider is None:
            moving, shifts = (
                MovingShape(shape),
                world.scenery.shifts(box_round(point, point, reach)),
            )
        else:
            moving = self.moving_shape(collider)
            centre = moving.motion.to_world(subtract(collider.centre, collider.owner.pivot), when)
            shifts = [world.arena.shift_to(point, centre)]
        gaps = [(moving.closest(add(point, shift), when)[0], shift) for shift in shifts]
        return min(gaps) if gaps else (inf, ZERO)

    def _find_flights(self) -> None:
        has_scenery = self.world.colliders.scenery_count > 0
        grid = self.grid() if self.missiles and self.world.bodies.colliders else None
        for missile in self.missiles:
            start, end, tuning = missile.start, missile.planned_end(), missile.tuning
            if has_scenery:
                scenery = self.scenery_near(missile, start, end)
                if scenery:
                    self.new_flight(missile).scenery = scenery
                    continue
            if grid is not None:
                box: Box = box_round(start, end, tuning.radius + tuning.fuse)
                if grid.has_any_in(box, spared_side(missile), tuning.friendly_fire):
                    self.new_flight(missile)


def true_move(missile: MissileState, end: Vec, velocity: Vec, dt: float) -> Vec | None:
    """The move that took a missile to `end`, or None if its velocity cannot explain that."""
    move, radius = subtract(end, missile.start), missile.tuning.radius
    if length(subtract(move, missile.move)) <= 1e-7 * radius:
        return missile.move
    farthest = max(length(missile.move), length(velocity) * dt)
    return move if length(move) <= SPEED_SLACK * farthest + radius else None


def spared_side(missile: MissileState) -> object:
    """The side whose shapes the missile need not look at. None if it may be sent at a friend."""
    lock = missile.lock
    if lock is not None and lock.kind == SHAPE:
        return None
    target = living_target(lock)
    if target is not None and target.side is not None and target.side == missile.side:
        return None
    return missile.side
