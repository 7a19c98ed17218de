"""Remembers how each missile looks, so that only a new or changed one costs any Python."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import numpy as np

from .._arrays import NO_ROWS, Ints
from ..sim.handles.missile import Missile
from ..sim.readouts.snapshot import Snapshot

L = TypeVar("L", bound=Hashable)

_NEXT_FRAME = 0.25  # s; a longer or a backward jump in time may come from a restore


class Looks(Generic[L]):
    """`choose` is asked once for each missile, and again when its spec changes."""

    def __init__(self, choose: Callable[[Missile], L]) -> None:
        self.in_use: list[L] = []  # a new list whenever it changes
        self.before: Ints = NO_ROWS  # each missile's row in the snapshot before, or -1
        self._choose = choose
        self._last: Snapshot | None = None
        self._indices: Ints = NO_ROWS

    def forget(self) -> None:
        self._last = None

    def of(self, state: Snapshot) -> Ints:
        """For each missile, an index into `in_use`."""
        last, before = self._last, _rows_in(self._last, state)
        indices, is_known = np.zeros(len(before), np.intp), before >= 0
        if last is not None and len(last.serials):
            is_known &= last.stage_began[before] == state.stage_began
            indices = self._indices[before]
        if not is_known.all():
            is_used = np.bincount(indices[is_known], minlength=1) > 0
            numbers = {self.in_use[old]: n for n, old in enumerate(is_used.nonzero()[0].tolist())}
            indices = (is_used.cumsum() - 1).take(indices, mode="clip")
            for row in (~is_known).nonzero()[0].tolist():
                indices[row] = numbers.setdefault(self._choose(state.missiles[row]), len(numbers))
            self.in_use = list(numbers)
        self._last, self._indices, self.before = state, indices, before
        return indices


def _rows_in(last: Snapshot | None, state: Snapshot) -> Ints:
    if last is None or not len(last.serials):
        return np.full(len(state.serials), -1)
    rows = last.serials.searchsorted(state.serials)  # they are oldest first
    is_there = last.serials.take(rows, mode="clip") == state.serials
    if not 0 <= state.time - last.time < _NEXT_FRAME:
        same = set(last.missiles)  # after a restore, a serial may mean another missile
        is_there &= np.array([missile in same for missile in state.missiles], bool)
    return np.where(is_there, rows, -1)
