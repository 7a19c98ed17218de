"""Keeps the shapes that move in grids, for sweeps, locks and blasts.

A shape is entered with room to spare, and again only when its body has used that room up.
"""

from math import inf
from typing import Any, Final

from ...._vec import Vec, add, from_angle, length, rotated
from ...geometry.arena import Arena, Box, box_round
from ...geometry.grid import Entry, Grid, Search
from ...state.body import BodyState, Collider
from ...state.target import FLARE, MISSILE, TargetState

_STEPS_OF_ROOM: Final = 16.0
_LEAST_TURN: Final = 0.01  # rad


class ShapeEntry(Entry):
    def __init__(self, collider: Collider, centre: Vec, radius: float) -> None:
        super().__init__(collider, centre, radius)
        self.collider = collider

    def copy(self) -> Entry:
        entry = ShapeEntry(self.collider, add(self.centre, self.shift), self.radius)
        entry.side, entry.missile = self.side, self.missile
        return entry

    def is_in(self, box: Box) -> bool:
        """By the shape's path in this step, without the spare room."""
        collider, body = self.collider, self.collider.owner
        x, y = body.start
        move_x, move_y = body.move
        reach = collider.search_radius
        if collider.pivot_distance:
            offset_x, offset_y = rotated(collider.centre, from_angle(body.start_angle))
            x += offset_x
            y += offset_y
            reach += min(abs(body.turn), 2.0) * collider.pivot_distance
        x, y = x + move_x / 2 - self.shift[0], y + move_y / 2 - self.shift[1]
        across, down = reach + abs(move_x) / 2, reach + abs(move_y) / 2
        return box[0] - across <= x <= box[2] + across and box[1] - down <= y <= box[3] + down


class Mover:
    """A body with its shapes, and the poses within which their entries hold them."""

    def __init__(self, body: BodyState, colliders: list[Collider]) -> None:
        self.body = body
        self.colliders = colliders
        self.entries: list[ShapeEntry] = []
        self.grid: Grid | None = None
        target = colliders[0].lockable
        self.can_hide = body.is_static or not (isinstance(target, TargetState) and target.alive)
        self.left = self.low = self.least_angle = inf
        self.right = self.high = self.most_angle = -inf

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


class Movers:
    def __init__(self, arena: Arena) -> None:
        self.all: dict[object, Mover] = {}  # by BodyState, or by a shape that is a target
        self.polled: dict[Mover, None] = {}  # the owners of the others call `follow` themselves
        self.targets = Grid(arena, [])  # those that a missile may pick
        self.missiles = Grid(arena, [])  # likewise
        self.others = Grid(arena, [])
        self.hiding_count = 0  # of those that can hide a target, as scenery does
        self.is_stale = True  # the bodies have been read since the last update

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy of a world measures its shapes again."""
        return Movers, (self.others.arena,)

    def grids(self) -> list[Grid]:
        return [grid for grid in (self.targets, self.missiles, self.others) if grid.count]

    def add(self, key: object, colliders: list[Collider], is_polled: bool = True) -> Mover:
        mover = self.all[key] = Mover(colliders[0].owner, colliders)
        self.hiding_count, self.is_stale = self.hiding_count + mover.can_hide, True
        if is_polled:
            self.polled[mover] = None
        return mover

    def remove(self, key: object) -> None:
        mover = self.all.pop(key, None)
        if mover is not None:
            self.hiding_count -= mover.can_hide
            self.polled.pop(mover, None)
            _withdraw(mover)

    def near_line(self, start: Vec, end: Vec, radius: float) -> list[tuple[Collider, Vec]]:
        """The shapes that may be near a line, each with the shift to its side of any seam."""
        if self.is_stale:
            self.update(False)
        search, found = Search(self.grids(), start, box_round(start, end, radius), None), []
        while search.distance < inf:
            for entry in search.advance():
                if isinstance(entry, ShapeEntry):
                    found.append((entry.collider, add(search.shift, entry.shift)))
        return found

    def update(self, in_step: bool) -> None:
        """Have the entries hold each body where it is, or `in_step`, all along its path."""
        self.is_stale = False
        for mover in self.polled:
            self.follow(mover, in_step)
        for grid in (self.targets, self.missiles, self.others):
            grid.tidy()

    def follow(self, mover: Mover, in_step: bool) -> None:
        body = mover.body
        x, y = body.start if in_step else body.position
        angle = body.start_angle if in_step else body.angle
        move_x, move_y = body.move
        if not (
            mover.left <= x <= mover.right
            and mover.left <= x + move_x <= mover.right
            and mover.low <= y <= mover.high
            and mover.low <= y + move_y <= mover.high
            and mover.least_angle <= angle <= mover.most_angle
            and mover.least_angle <= angle + body.turn <= mover.most_angle
        ):
            self._enter(mover, (x, y), angle)

    def _enter(self, mover: Mover, position: Vec, angle: float) -> None:
        _withdraw(mover)
        move_x, move_y = mover.body.move
        body, size = mover.body, mover.colliders[0].radius
        speed = length(body.move)
        # Most of the room lies ahead. A very fast body gets little more than it needs.
        steps = min(_STEPS_OF_ROOM, 1 + 16 * size / speed) if speed else 0.0
        x, y = position[0] + move_x * steps / 2, position[1] + move_y * steps / 2
        across = abs(move_x) * steps / 2 + size / 3 + speed / 100
        down = abs(move_y) * steps / 2 + size / 3 + speed / 100
        mover.left, mover.low, mover.right, mover.high = x - across, y - down, x + across, y + down
        turn = max(abs(body.turn) * _STEPS_OF_ROOM, _LEAST_TURN)
        matters = turn < 2 and any([each.pivot_distance > 0 for each in mover.colliders])  # noqa: C419
        mover.least_angle, mover.most_angle = (
            (angle - turn, angle + turn) if matters else (-inf, inf)
        )

        side: object = None
        grid, is_missile, target = self.others, False, mover.colliders[0].lockable
        if isinstance(target, TargetState) and target.alive and target.kind != FLARE:
            side, is_missile = target.side, target.kind == MISSILE
            if target.is_pickable and not target.hidden:
                grid = self.missiles if is_missile else self.targets
        mover.grid = grid
        for collider in mover.colliders:
            centre, radius = (x, y), collider.search_radius + length((across, down))
            if collider.pivot_distance:
                centre = add(centre, rotated(collider.centre, from_angle(angle)))
                radius += min(2 * turn, 2.0) * collider.pivot_distance
            entry = ShapeEntry(collider, centre, radius)
            entry.side, entry.missile = side, is_missile
            mover.entries.append(entry)
            grid.add(entry)


def _withdraw(mover: Mover) -> None:
    if mover.grid is not None:
        for entry in mover.entries:
            mover.grid.remove(entry)
    mover.entries = []
