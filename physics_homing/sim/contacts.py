"""What each missile strikes first in a step: the handler's contacts, and what it stepped over.

Before pymunk steps, the paths are foreseen from the velocities, to know which missiles need their
shapes. Afterwards that work is kept, unless some body went another way.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._vectors import NO_ROWS, TINY, Floats, Ints, Mask, Vectors, best_of_groups
from . import features, sweep, teams
from ._batch import Frame
from .handler import MOST_SHAPES
from .marks import TARGET

if TYPE_CHECKING:
    from .state import Sim

_SAME = 1e-6  # px or rad
_NUDGE = 8.0  # px that pymunk may push overlapping bodies apart, on top of their velocity


class Touches(NamedTuple):
    missile: Ints  # a row of the Fleet
    shape: Ints  # a row of the Solids
    when: Floats  # the share of the step
    start: Vectors  # where the missile began, on the shape's side of any seam

    def only(self, rows: Ints) -> Touches:
        return Touches(*(column[rows] for column in self))


_NONE = Touches(NO_ROWS, NO_ROWS, np.empty(0), np.empty(0, np.complex128))


class Contacts:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self._touches = _NONE
        self.move: Vectors = _NONE.start  # of each missile in this step
        self.poses = sim.solids.poses(sim.frame, 0)

    def foresee(self, dt: float) -> None:
        sim = self._sim
        self.move = sim.frame.velocity[sim.fleet.row] * dt
        self.poses = sim.solids.poses(sim.frame, dt)
        self._touches = touches = self._sweep()
        if len(touches.missile):
            rows = np.unique(touches.missile[self.stops_missiles(touches.shape)])
            for row in rows[:MOST_SHAPES].tolist():
                if sim.fleet.handles[row]._alive:
                    sim.handler.arm(sim.fleet.handles[row])

    def first(self, end: Frame, dt: float, reported: Touches) -> Touches:
        """Each missile's first contact, in order of time and then of serial number."""
        if self._correct(end, dt):
            self._touches = self._sweep()
        touches = self._touches
        if not len(touches.missile) and not len(reported.missile):
            return touches
        # A shape that the game removed on this very contact was still struck.
        count = len(self._sim.solids)
        heard = np.isin(
            touches.missile * count + touches.shape, reported.missile * count + reported.shape
        )
        touches = touches.only(self.stops_missiles(touches.shape, present=~heard))
        reported = reported.only(
            self.stops_missiles(reported.shape, present=False)
            & teams.may_hit(self._sim, reported.missile, reported.shape)
        )
        both = Touches(*map(np.concatenate, zip(touches, reported, strict=True)))
        fleet = self._sim.fleet
        left = (fleet.born[both.missile] + fleet.lifetime[both.missile] - self._sim.time) / dt
        both = both.only(both.when <= left + _SAME)
        both = both.only(both.shape.argsort(kind="stable"))
        both = both.only(best_of_groups(both.missile, both.when))
        return both.only(np.lexsort((fleet.serial[both.missile], both.when)))

    def reported(self) -> Touches:
        """The handler's contacts. pymunk looks only at the end of the step."""
        sim = self._sim
        index = sim.solids.index
        pairs = [
            (ours._row, index[other]) for ours, other in sim.handler.collect() if other in index
        ]
        if not pairs:
            return _NONE
        missile, shape = np.array(pairs).T
        return Touches(missile, shape, np.ones(len(pairs)), sim.fleet.position[missile])

    def stops_missiles(self, shapes: Ints, present: Mask | bool = True) -> Mask:
        """Asked of the shapes themselves, as a game may change a sensor or a filter at any time."""
        sim = self._sim
        distinct, which = np.unique(shapes, return_inverse=True)
        stops, in_space = np.zeros((2, len(distinct)), bool)
        for number, row in enumerate(distinct.tolist()):
            shape = sim.solids.shapes[row]
            # A target made of sensors alone has them for its hit box; beside a hull, they are not.
            solid = not shape.sensor or (
                sim.marks.kind[sim.solids.mark[row]] >= TARGET
                and all(other.sensor for other in sim.solids.bodies[row].shapes)
            )
            stops[number] = solid and not sim.handler.filter.rejects_collision(shape.filter)
            in_space[number] = shape.space is sim.space
        result: Mask = stops[which] & (in_space[which] | np.logical_not(present))
        return result

    def _sweep(self) -> Touches:
        sim, fleet, solids = self._sim, self._sim.fleet, self._sim.solids
        if not (fleet.handles and solids.shapes):
            return _NONE
        reach = np.abs(self.move) + fleet.radius + fleet.fuse
        missile, shape, start = sweep.nearby(fleet.position, reach, solids, self.poses, sim.arena)
        if not len(missile):
            return _NONE
        keep = teams.may_hit(sim, missile, shape)
        missile, shape, start = missile[keep], shape[keep], start[keep]
        if not len(missile):
            return _NONE
        radius = fleet.radius[missile] + fleet.fuse[missile] * teams.sets_off_fuse(
            sim, missile, shape
        )
        when = sweep.first_touch(start, self.move[missile], radius, shape, solids, self.poses)
        # A touch at the very end is left to the next step, when pymunk's handlers will see it too.
        return Touches(missile, shape, when, start).only(when < 1 - TINY)

    def _correct(self, end: Frame, dt: float) -> bool:
        """Replace the foreseen motion with the true one. Returns whether they differ."""
        sim = self._sim
        start, solids = sim.frame, sim.solids
        rows: Ints | slice = slice(None)
        if end.order != start.order:
            if not end.count:
                return False
            rows = end.locate(start.ids, np.arange(start.count))
        move, foreseen = end.position[rows] - start.position, start.velocity * dt
        turn = (end.angle[rows] - start.angle)[solids.row] * solids.can_turn
        if np.count_nonzero(np.abs(move - foreseen) <= _SAME) == start.count and (
            solids.all_round
            or np.count_nonzero(np.abs(turn - self.poses.turn) <= _SAME) == len(turn)
        ):
            return False
        # A body that went farther than its speed explains was put there, and swept nothing.
        with np.errstate(invalid="ignore", over="ignore"):
            speed = np.fmax(np.abs(start.velocity), np.abs(end.velocity[rows]))
            excess = np.abs(move) - 1.5 * speed * dt - _NUDGE
            spin = np.fmax(np.abs(start.spin), np.abs(end.spin[rows]))[solids.row]
            if not isinstance(rows, slice):
                excess[rows < 0] = np.inf
            flew = excess[solids.row] <= np.abs(turn) * solids.lever
            flew &= np.abs(turn) <= 1.5 * spin * dt + 0.1
        self.poses = self.poses._replace(
            move=np.where(flew, move[solids.row], self.poses.move),
            turn=np.where(flew, turn, self.poses.turn),
        )
        row = sim.fleet.row
        self.move = np.where(excess[row] <= 0, move[row], self.move)
        return True

    def arrived(self) -> Ints:
        """The missiles that passed the last known place to which they were flying."""
        fleet = self._sim.fleet
        rows = fleet.rows_with(features.ARRIVES)
        if not len(rows):
            return rows
        gap = np.abs(self._sim.arena.shortest(fleet.point[rows] - fleet.position[rows]))
        arrived: Ints = rows[gap <= np.abs(self.move[rows]) + fleet.radius[rows]]
        return arrived
