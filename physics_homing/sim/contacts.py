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
from .fleet import ALL
from .marks import TARGET

if TYPE_CHECKING:
    from .state import Sim

_SAME = 1e-6  # px
_SLACK = 2.0  # px added to the search for near pairs, so that they outlast a small surprise
NUDGE = 8.0  # px that pymunk may push overlapping bodies apart, on top of their velocity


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
        self._near = self._touches = _NONE
        self.move: Vectors = _NONE.start  # of each missile in this step
        self.poses = sim.solids.poses(sim.frame, 0)

    def foresee(self, dt: float) -> None:
        sim = self._sim
        self.move = sim.frame.velocity[sim.fleet.row] * dt
        self.poses = sim.solids.poses(sim.frame, dt)
        self._find_near()
        self._touches = touches = self._sweep()
        if len(touches.missile):
            rows = dict.fromkeys(touches.missile[self.stops_missiles(touches.shape)].tolist())
            missiles = (sim.fleet.handles[row] for row in rows)
            sim.handler.arm(missile for missile in missiles if missile._alive)

    def may_be_surprised(self) -> bool:
        """Whether a body that pymunk may push off its foreseen path is near a missile."""
        near = self._near.shape
        return bool(len(near)) and not self._sim.solids.steady[near].all()

    def first(self, end: Frame | None, dt: float, reported: Touches) -> Touches:
        """Each missile's first contact, in order of time and then of serial number."""
        sim, fleet = self._sim, self._sim.fleet
        error = 0 if end is None else self._correct(end, dt)
        if error > _SAME:
            if error > _SLACK:
                self._find_near()
            self._touches = self._sweep()
        touches = self._touches
        if not len(touches.missile) and not len(reported.missile):
            return touches
        reported = reported.only(teams.may_hit(sim, reported.missile, reported.shape))
        both = Touches(*map(np.concatenate, zip(touches, reported, strict=True)))
        # A shape that the game removed on this very contact was still struck.
        pairs = (both.missile * len(sim.solids) + both.shape).tolist()
        heard = set(pairs[len(touches.missile) :])
        keep = self.stops_missiles(both.shape, np.array([p not in heard for p in pairs], bool))
        left = (fleet.born[both.missile] + fleet.lifetime[both.missile] - sim.time) / dt
        rows = (keep & (both.when <= left + _SAME)).nonzero()[0]
        rows = rows[both.shape[rows].argsort(kind="stable")]
        rows = rows[best_of_groups(both.missile[rows], both.when[rows])]
        return both.only(rows[np.lexsort((fleet.serial[both.missile[rows]], both.when[rows]))])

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
        """Asked of the shapes themselves, as a game may change a sensor or a filter at any time.
        Where `present` is true, the shape must also still be in the Space."""
        sim, solids = self._sim, self._sim.solids
        stops, in_space = np.zeros((2, len(solids)), bool)
        members, rejects = sim.space.shapes, sim.handler.filter.rejects_collision
        for row in set(shapes.tolist()):
            shape = solids.shapes[row]
            # A target made of sensors alone has them for its hit box; beside a hull, they are not.
            solid = not shape.sensor or (
                sim.marks.kind[solids.mark[row]] >= TARGET
                and all(other.sensor for other in solids.bodies[row].shapes)
            )
            stops[row], in_space[row] = solid and not rejects(shape.filter), shape in members
        result: Mask = stops[shapes] & (in_space[shapes] | np.logical_not(present))
        return result

    def _find_near(self) -> None:
        sim, fleet = self._sim, self._sim.fleet
        self._near = _NONE
        if fleet.handles and sim.solids.shapes:
            half = self.move / 2
            reach = np.abs(half) + fleet.radius + (fleet.fuse + _SLACK)
            missile, shape, middle = sweep.nearby(
                fleet.position + half, reach, sim.solids, self.poses, sim.arena
            )
            if len(missile):
                near = Touches(missile, shape, np.zeros(len(missile)), middle - half[missile])
                self._near = near.only(teams.may_hit(sim, missile, shape))

    def _sweep(self) -> Touches:
        sim, fleet = self._sim, self._sim.fleet
        missile, shape, _, start = self._near
        if not len(missile):
            return _NONE
        radius, fuse = fleet.radius[missile], fleet.fuse[missile]
        if np.count_nonzero(fuse):
            radius += fuse * teams.sets_off_fuse(sim, missile, shape)
        when = sweep.first_touch(start, self.move[missile], radius, shape, sim.solids, self.poses)
        # A touch at the very end is left to the next step, when pymunk's handlers will see it too.
        return Touches(missile, shape, when, start).only(when < 1 - TINY)

    def _correct(self, end: Frame, dt: float) -> float:
        """Replace the foreseen motion with the true one. Returns how far a gap can be out."""
        sim = self._sim
        start, solids = sim.frame, sim.solids
        if not (start.count and end.count):
            return 0
        rows = ALL if end.order == start.order else end.locate(start.ids, np.arange(start.count))
        move, turn = end.position[rows] - start.position, self.poses.turn
        if not isinstance(rows, slice):
            move[rows < 0] = np.nan
        error = 2 * np.abs(move - start.velocity * dt).max()
        if not solids.all_round:
            turn = (end.angle[rows] - start.angle)[solids.row] * solids.can_turn
            error += (np.abs(turn - self.poses.turn) * solids.lever).max()
        if error <= _SAME:
            return 0
        solid_move, missile_move = move[solids.row], move[sim.fleet.row]
        if not error <= _SLACK:
            # A body that went farther than its speed explains was put there, and swept nothing.
            speed = np.fmax(np.abs(start.velocity), np.abs(end.velocity[rows]))
            excess = np.abs(move) - 1.5 * speed * dt - NUDGE
            spin = np.fmax(np.abs(start.spin), np.abs(end.spin[rows]))[solids.row]
            flew = excess[solids.row] <= np.abs(turn) * solids.lever
            flew &= np.abs(turn) <= 1.5 * spin * dt + 0.1
            solid_move = np.where(flew, solid_move, self.poses.move)
            turn = np.where(flew, turn, self.poses.turn)
            missile_move = np.where(excess[sim.fleet.row] <= 0, missile_move, self.move)
            error = np.inf
        self.poses, self.move = self.poses._replace(move=solid_move, turn=turn), missile_move
        return float(error)

    def arrived(self) -> Ints:
        """The missiles that passed the last known place to which they were flying."""
        fleet = self._sim.fleet
        rows = fleet.rows_with(features.ARRIVES)
        if not len(rows):
            return rows
        gap = np.abs(self._sim.arena.shortest(fleet.point[rows] - fleet.position[rows]))
        arrived: Ints = rows[gap <= np.abs(self.move[rows]) + fleet.radius[rows]]
        return arrived
