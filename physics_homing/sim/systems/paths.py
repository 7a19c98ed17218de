"""Where every missile and moving shape goes in one step, and which of them may meet.

Arrays clear the missiles that are near nothing. Python then looks only at the rest.
"""

from collections.abc import Iterator

import numpy as np
import pymunk

from ..._vectors import TINY, Floats, Ints, Vectors, clamp, unit
from ..geometry.broad_phase import overlaps
from ..geometry.sweep import entry_times
from ..physics.bridge import Bridge
from ..physics.frame import Frame
from ..physics.moving_shapes import SIZE_SLACK, SPEED_SLACK, TURN_SLACK, MovingShape
from ..state import features as f
from ..state.missiles import MissileTable
from ..state.targets import MISSILE, TargetTable
from . import teams

FEW_PAIRS = 10  # up to this many go straight to the exact test
MOST_CANDIDATES = 16  # for one missile; with more, it sorts them and stops at the first hit
FEW_MISSILES = 32  # up to this many ask pymunk about scenery in every step
BIG_SIDE = 64  # with more shootable missiles on one side, their pairs are never made
# A candidate: a lower bound on (time, distance), a row of the Colliders, and a shift over a seam.
Candidate = tuple[tuple[float, float], int, complex]
_NO_BOUND = 0.0, -np.inf
_AT_ONCE = 32
_THRONG = 2_000  # shapes near one missile; with more, they are not narrowed down twice


class Paths:
    """A missile is at `start + move * t`, for t from 0 to 1. `hits` changes a path that turns."""

    def __init__(
        self, missiles: MissileTable, targets: TargetTable, bridge: Bridge, dt: float
    ) -> None:
        self._missiles, self._targets, self._bridge, self.dt = missiles, targets, bridge, dt
        self.start: Vectors = bridge.missile_position
        self.move: Vectors = bridge.frame.velocity[missiles.frame_row] * dt
        self.angle: Floats = bridge.missile_angle
        self.stepped = False  # pymunk has moved the bodies
        self._near: tuple[dict[int, list[Candidate] | None], set[int]] | None = None
        self._circles: tuple[Vectors, Vectors, Floats] | None = None
        self._end: Frame | None = None
        self._shapes: dict[pymunk.Shape, MovingShape] = {}

    def mark_stepped(self, end: Frame | None, placed: list[int]) -> None:
        """With `end`, use the true motion: the game may have changed it between the halves."""
        self.stepped, self._shapes = True, {}
        if end is None:
            return
        before, missiles = self._bridge.frame, self._missiles
        rows = missiles.frame_row.copy()
        absent = end.locate(missiles.body_id, rows)
        if len(end.ids):
            move = end.position[rows] - self.start
            speed = np.fmax(np.abs(self.move), np.abs(end.velocity[rows]) * self.dt)
            strayed = np.abs(move - self.move) > 1e-7 * missiles.radius
            strayed &= np.abs(move) <= SPEED_SLACK * speed + missiles.radius
            strayed[absent + placed] = False
            self.move = np.where(strayed, move, self.move)
        self._end, self._near, self._circles = (
            end if len(end.ids) and len(before.ids) else None,
            None,
            None,
        )

    def circles(self) -> tuple[Vectors, Vectors, Floats]:
        """A circle that holds each collider all step: its start, its move and its radius."""
        if self._circles is None:
            colliders, frame = self._bridge.colliders, self._bridge.frame
            rows, radius = colliders.frame_row, colliders.bound
            centre, move = frame.position[rows], frame.velocity[rows] * self.dt
            turn = (
                np.abs(frame.spin[rows]) * self.dt
                if colliders.any_off_centre or colliders.any_long
                else None
            )
            if self._end is not None:
                move, extra, turn = self._true_motion(self._end, centre, move)
                radius = radius + extra
            if colliders.any_off_centre and turn is not None:
                centre += colliders.centre * unit(frame.angle[rows])
                radius = radius + np.minimum(turn, 2) * np.abs(colliders.arm)
            self._circles, self._turn = (centre, move, radius), turn
        return self._circles

    def near(self) -> tuple[dict[int, list[Candidate] | None], set[int]]:
        """By row, the colliders that a missile may touch, or None if it must ask alone. Also the
        rows that may touch scenery."""
        if self._near is None:
            half = self.move / 2
            middle, reach = self.start + half, np.abs(half) + self._missiles.radius
            self._near = self._near_colliders(middle, reach), self._near_scenery(middle, reach)
        return self._near

    def candidates(self, row: int) -> Iterator[Candidate]:
        """For one missile, in the order in which it could first touch them. It is lazy, since the
        first few nearly always settle the matter."""
        if not self._bridge.colliders.count:
            return
        missiles, rows = self._missiles, np.array([row])
        half = self.move[rows] / 2
        reach = np.abs(half) + missiles.radius[row] + missiles.fuse[row]
        pairs = self._pairs(rows, self.start[rows] + half, reach, None)
        if not (chunks := [self._narrowed(*chunk) for chunk in pairs]):
            return
        who, which, offset, earliest, gap = map(np.concatenate, zip(*chunks, strict=True))
        order = (earliest + 1j * gap).argsort(kind="stable")  # by time, and then by gap
        for first in range(0, len(order), _AT_ONCE):
            some = order[first : first + _AT_ONCE]
            bounds = zip(earliest[some].tolist(), gap[some].tolist(), strict=True)
            shifts = self._shifts(who[some], which[some], offset[some])
            yield from zip(bounds, which[some].tolist(), shifts, strict=True)

    def shape(self, shape: pymunk.Shape) -> MovingShape:
        moving = self._shapes.get(shape)
        if moving is None:
            colliders = self._bridge.colliders
            moving = self._shapes[shape] = MovingShape(shape)
            if (row := colliders.row_of.get(shape)) is not None:
                collider = colliders.items[row]
                # A missile's body may have been moved to a surface, so its velocity is trusted.
                stepped = self.stepped and collider.body not in self._bridge.links.missile_of
                moving.follow(
                    collider, self._bridge.frame, colliders.get("frame_row", row), self.dt, stepped
                )
        return moving

    def _true_motion(
        self, end: Frame, start: Vectors, move: Vectors
    ) -> tuple[Vectors, Floats, Floats]:
        """The moves, the room needed for their error, and the turns."""
        colliders, frame, dt = self._bridge.colliders, self._bridge.frame, self.dt
        before, rows = colliders.frame_row, colliders.frame_row.copy()
        end.locate(colliders.body_id, rows)
        spin = np.fmax(np.abs(frame.spin[before]), np.abs(end.spin[rows])) * dt
        turn = np.fmin(
            np.abs(end.angle[rows] - frame.angle[before]), SPEED_SLACK * spin + TURN_SLACK
        )
        turn = np.fmax(turn, np.abs(frame.spin[before]) * dt)
        error = np.abs(end.position[rows] - start - move)
        swing = turn * np.abs(colliders.arm - colliders.centre)  # of the origin round the pivot
        speed = np.fmax(np.abs(move), np.abs(end.velocity[rows]) * dt)
        most = (SPEED_SLACK + 1) * speed + SIZE_SLACK * colliders.bound
        return move, np.fmin(error + swing, most), turn

    def _pairs(
        self, rows: Ints | None, middle: Vectors, reach: Floats, which: Ints | None
    ) -> Iterator[tuple[Ints, Ints, Vectors]]:
        """(missile row, collider row, offset between the middles of their paths)."""
        centre, move, radius = self.circles()
        half = move / 2
        centre, radius = centre + half, radius + np.abs(half)
        if which is not None:
            centre, radius = centre[which], radius[which]
        for point, circle, offset in overlaps(middle, reach, centre, radius, self._bridge.arena):
            yield (
                point if rows is None else rows[point],
                circle if which is None else which[circle],
                offset,
            )

    def _narrowed(
        self, who: Ints, which: Ints, offset: Vectors
    ) -> tuple[Ints, Ints, Vectors, Floats, Floats]:
        """Drop the pairs that cannot hit. Adds the earliest time and the least gap at the start."""
        m, targets, colliders = self._missiles, self._targets, self._bridge.colliders
        _, move, radius = self.circles()
        slot, reach = colliders.slot[which], m.radius[who] + m.fuse[who]
        closing = self.move[who] - move[which]
        start = -offset - closing / 2
        earliest = entry_times(start, closing, radius[which] + reach)
        keep = teams.may_hurt(
            targets, slot, m.team[who], m.owner[who], m.flags[who] & f.FRIENDLY_FIRE != 0
        )
        keep = (keep | (targets.body[m.lock[who]] == targets.body[slot])) & (earliest <= 1)
        if colliders.any_long and self._turn is not None:
            half = colliders.half[which] * unit(
                self._bridge.frame.angle[colliders.frame_row[which]]
            )
            share = (offset * half.conj()).real / (np.abs(half) ** 2 + TINY)
            room = (
                colliders.width[which]
                + radius[which]
                - colliders.bound[which]
                + np.abs(closing) / 2
            )
            room += reach + np.minimum(self._turn[which], 2) * np.abs(half)
            keep &= np.abs(offset - half * clamp(share, -1, 1)) <= room
        gap = np.abs(start) - radius[which]
        return who[keep], which[keep], offset[keep], earliest[keep], gap[keep]

    def _shifts(self, who: Ints, which: Ints, offset: Vectors) -> list[complex]:
        """What takes each missile to its collider's side of any seam."""
        size = self._bridge.arena.size
        if size is None:
            return [0j] * len(who)
        centre, move, _ = self.circles()
        shift = centre[which] + move[which] / 2 - offset - self.start[who] - self.move[who] / 2
        laps = (
            np.rint(shift.real / size.real) * size.real,
            np.rint(shift.imag / size.imag) * size.imag,
        )
        return list((laps[0] + 1j * laps[1]).tolist())

    def _near_colliders(self, middle: Vectors, reach: Floats) -> dict[int, list[Candidate] | None]:
        near: dict[int, list[Candidate] | None] = {}
        if not self._bridge.colliders.count:
            return near
        if self._missiles.any_flags & f.FUSE:
            reach = reach + self._missiles.fuse
        for rows, colliders in self._opponents():
            some = (middle, reach) if rows is None else (middle[rows], reach[rows])
            for who, which, offset in self._pairs(rows, *some, colliders):
                if len(who) > _THRONG and (counts := np.bincount(who)).max() > _THRONG:
                    near.update(dict.fromkeys((counts > _THRONG).nonzero()[0].tolist()))
                    keep = counts[who] <= _THRONG
                    who, which, offset = who[keep], which[keep], offset[keep]
                if len(who) > FEW_PAIRS:
                    who, which, offset, _, _ = self._narrowed(who, which, offset)
                if len(who) > MOST_CANDIDATES:
                    crowded = np.bincount(who) > MOST_CANDIDATES
                    near.update(dict.fromkeys(crowded.nonzero()[0].tolist()))
                    keep = ~crowded[who]
                    who, which, offset = who[keep], which[keep], offset[keep]
                shifts = self._shifts(who, which, offset)
                for row, collider, shift in zip(who.tolist(), which.tolist(), shifts, strict=True):
                    if (known := near.setdefault(row, [])) is not None:
                        known.append((_NO_BOUND, collider, shift))
        return near

    def _opponents(self) -> Iterator[tuple[Ints | None, Ints | None]]:
        """Sets of (missile rows, collider rows) that together hold every pair that could hit."""
        m, targets, slot = self._missiles, self._targets, self._bridge.colliders.slot
        if len(targets.group("hulls")) <= BIG_SIDE:
            yield None, None
            return
        is_hull, rest = targets.kind[slot] == MISSILE, np.ones(len(slot), bool)
        hull_side = np.where(targets.team[slot], targets.team[slot], -targets.owner[slot])
        missile_side = np.where(m.team, m.team, -m.owner)
        sent_at_a_missile = (targets.kind[m.lock] == MISSILE) & (m.flags & f.GIVEN != 0)
        sides, sizes = np.unique(hull_side[is_hull], return_counts=True)
        for side in sides[sizes > BIG_SIDE].tolist():
            members = is_hull & (hull_side == side)
            rest &= ~members
            yield ((missile_side != side) | sent_at_a_missile).nonzero()[0], members.nonzero()[0]
        yield None, rest.nonzero()[0]

    def _near_scenery(self, middle: Vectors, reach: Floats) -> set[int]:
        """Each missile keeps a circle that is free of scenery, and asks again as it leaves it."""
        m, bridge, scenery = self._missiles, self._bridge, self._bridge.scenery
        if not scenery.count:
            return set()
        added = scenery.take_added()
        if added is None:
            m.whole("clear_radius")[:] = 0
        for left, low, right, high in added or ():
            centre = m.clear_centre
            nearest = clamp(centre.real, left, right) + 1j * clamp(centre.imag, low, high)
            np.minimum(m.clear_radius, np.abs(nearest - centre), out=m.clear_radius)
        reach, group = reach * 1.02, bridge.query_filter(bridge.missile_bodies.filter).group
        if m.count <= FEW_MISSILES:
            limit = np.minimum(reach, 64 * m.radius)
            return set((scenery.clearances(middle, limit, group) < reach).nonzero()[0].tolist())
        rows = (np.abs(middle - m.clear_centre) + reach > m.clear_radius).nonzero()[0]
        if not len(rows):
            return set()
        reach, middle = reach[rows], middle[rows]
        # A wide search is slow among many tiles, so it widens only while it finds nothing.
        limit = clamp(
            1.7 * m.clear_radius[rows], np.minimum(12 * reach, 64 * m.radius[rows]), 256 * reach
        )
        m.clear_centre[rows], m.clear_radius[rows] = (
            middle,
            (found := scenery.clearances(middle, limit, group)),
        )
        return set(rows[found < reach].tolist())
