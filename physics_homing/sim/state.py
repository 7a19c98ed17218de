"""What the phases of a step share, and the reading of the Space into it."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk

from .._vectors import Mask, Rows
from ..events import Event
from . import impacts
from ._batch import Frame, Writer
from .arena import Arena
from .blasts import Burst
from .bus import Bus
from .contacts import Contacts
from .flares import Flares
from .fleet import Fleet
from .handler import Handler
from .hangar import Hangar
from .lives import Lives
from .locks import Locks
from .marks import Marks
from .missile import Missile
from .respawns import Respawns
from .solids import Solids
from .target import Target

if TYPE_CHECKING:
    from .launcher import Launcher

_CLOCK_SLACK = 1e-7  # s; sums of dt fall a hair short of round times


class Sim:
    def __init__(self, space: pymunk.Space, seed: int, arena: Arena, handler: Handler) -> None:
        self.space, self.seed, self.arena, self.handler = space, seed, arena, handler
        self.time = 0.0
        self.in_step = False  # the arrays are in use, so rows and the Space must stay as they are
        # pymunk clears forces after each `space.step`, so one must do the work of this many.
        self.substeps = 1
        self.game_code_ran = False  # since the frame was read
        self.teams: dict[str | int | None, int] = {None: 0}
        self.launchers: dict[Launcher, None] = {}
        self.bursts: list[Burst] = []
        self.frame = Frame(space)
        self.last_step = self.frame, 0.0  # how it began, and its length
        self.writer = Writer(space)
        self.bus = Bus()
        self.fleet = Fleet()
        self.marks = Marks()
        self.solids = Solids()
        self.hangar = Hangar(self)
        self.lives = Lives(self)
        self.respawns = Respawns(self)
        self.locks = Locks(self)
        self.flares = Flares(self)
        self.contacts = Contacts(self)
        self._edits: deque[tuple[bool, tuple[Any, ...]]] = deque()
        self._rows_stale = True

    def emit(self, event: Event) -> None:
        self.bus.queue.append(event)

    def is_due(self, time: Any) -> Any:
        return time <= self.time + _CLOCK_SLACK

    def has_fuel(self, rows: Rows) -> Mask:
        burning: Mask = ~self.is_due(self.fleet.born[rows] + self.fleet.fuel[rows])
        return burning

    def team_number(self, team: str | int | None) -> int:
        return self.teams.setdefault(team, len(self.teams))

    def detonate(self, missile: Missile) -> None:
        impacts.detonate(self, missile)

    @property
    def busy(self) -> bool:
        # In its callbacks pymunk would put edits off itself, but in an order that varies by run.
        return self.in_step or self.space._locked

    def add(self, *parts: pymunk.Body | pymunk.Shape) -> None:
        """Put things into the Space, now or as soon as that is safe."""
        if self._edits or self.busy:
            self._edits.append((True, parts))
        else:
            self.space.add(*parts)

    def remove(self, body: pymunk.Body) -> None:
        """Take a body out with its shapes and joints: one left behind can abort the process."""
        self._edits.append((False, (body,)))
        if not self.busy:
            self.apply_edits()

    def apply_edits(self) -> None:
        if not self._edits:
            return
        space = self.space
        bodies, shapes, joints = space.bodies, space.shapes, space.constraints
        while self._edits:
            adding, parts = self._edits.popleft()
            if adding:
                space.add(*(part for part in parts if part.space is None))
                continue
            (body,) = parts
            if body.shapes:
                space.remove(*(shape for shape in body.shapes if shape in shapes))
            if joints:
                space.remove(*(joint for joint in body.constraints if joint in joints))
            if body in bodies:
                space.remove(body)

    def commit(self) -> None:
        spent = self.fleet.spent
        if self.fleet.commit(self.time):
            self.hangar.reclaim(spent)
            self._rows_stale = True

    def sync(self) -> None:
        """Bring the arrays up to date with whatever the game has done. In a step they stay put."""
        if self.busy:
            return
        self.apply_edits()
        self.commit()
        frame = Frame(self.space)
        if not frame.is_finite():
            raise ValueError(self._describe_bad_body(frame))
        fleet, marks = self.fleet, self.marks
        reordered = self._rows_stale or frame.order != self.frame.order
        self.frame, self.game_code_ran = frame, False
        if reordered or marks.changed:
            fleet.row[:] = frame.locate(fleet.body_id, fleet.row)
            lost_missiles = [fleet.handles[row] for row in (fleet.row < 0).nonzero()[0].tolist()]
            # What the game adds from a `separate` handler enters only when the next step ends.
            awaited = {marks.by_body.get(part) for part in self._awaited()}
            lost_marks = [slot for slot in marks.locate(frame) if slot not in awaited]
            self._rows_stale = True
            if lost_missiles or lost_marks:
                self._drop(lost_missiles, lost_marks)
                return self.sync()
        self.solids.update(self.space, frame, marks, reordered)
        self._rows_stale = marks.changed = False
        marks.read(frame)
        fleet.position, fleet.angle = frame.position[fleet.row], frame.angle[fleet.row]

    def read_again(self) -> None:
        """A game's rule may have touched the Space, and a write must not undo or overrun that."""
        frame, old = Frame(self.space), self.frame
        if frame.order != old.order:
            ids = self.fleet.body_id, self.solids.body_id
            rows = [frame.locate(some) for some in ids]
            if any(np.count_nonzero(some < 0) for some in rows):
                raise RuntimeError(
                    "A steering or targeting function removed a body from the Space: "
                    "do that from an event callback instead."
                )
            self.fleet.row[:], self.solids.row = rows
            self._rows_stale = True
        self.frame = frame

    def _awaited(self) -> list[pymunk.Body]:
        return [part for part in self.space._add_later if isinstance(part, pymunk.Body)]

    def _drop(self, missiles: list[Missile], slots: list[int]) -> None:
        """Forget the things whose bodies the game took out of the Space."""
        for missile in missiles:
            missile._lent = True
            missile.remove()
        for slot in slots:
            thing = self.marks.things[slot]
            if isinstance(thing, Target):
                thing.remove()
            else:
                self.marks.end(slot, thing)

    def _describe_bad_body(self, frame: Frame) -> str:
        sound = np.isfinite(frame.position) & np.isfinite(frame.velocity)
        sound &= np.isfinite(frame.angle) & np.isfinite(frame.spin)
        bad = frame.ids[~sound][0]
        body = next((b for b in self.space.bodies if b.id == bad), None) or self.space.static_body
        return (
            f"{body!r} has position {tuple(body.position)}, velocity {tuple(body.velocity)}, angle "
            f"{body.angle} and spin {body.angular_velocity}: make them finite, or remove the body."
        )
