"""What missiles leave behind: a ribbon, or puffs of smoke."""

import numpy as np

from .._vectors import NO_ROWS, Ints, Vectors, expand, from_pairs, shortest, unit
from ..sim.snapshot import Snapshot
from . import colors
from .camera import Viewport
from .particles import FlipBook, Pool
from .streaks import Streaks

_RIBBON_LIFE, _SMOKE_LIFE = 0.7, 1.0  # s
_INTERVAL = 1 / 70  # s; a fast display must not use the budget up sooner
_PIECES_A_TRAIL, _PUFFS_A_TRAIL = 50, 80
_PUFF_GAP = 4.0  # px
_MOST_PUFFS = 8  # for one missile in one update
_TAIL = 3.0  # radii behind the centre


class Trails:
    """Whole trails for as many missiles as the budget allows, rather than scraps for all."""

    def __init__(
        self,
        smoke: bool,
        budget: int,
        wrap: complex | None,
        team_colors: colors.TeamColors,
        random: np.random.Generator,
    ) -> None:
        self._smoke = FlipBook("smoke") if smoke else None
        self._wrap = wrap
        self._team_colors = team_colors
        self._random = random
        self.pool = Pool(budget)
        self._most = -(-budget // (_PUFFS_A_TRAIL if smoke else _PIECES_A_TRAIL))
        self._waited = _INTERVAL
        # For each missile that has a trail, in order of serial: its tail's place and its radius.
        self._serials = NO_ROWS
        self._tails = np.empty(0, complex)
        self._radii = np.empty(0)

    def clear(self) -> None:
        self.pool.clear()
        self._serials, self._tails, self._radii = NO_ROWS, self._tails[:0], self._radii[:0]

    def is_due(self, dt: float) -> bool:
        """Let time pass, and say whether to `extend`."""
        self.pool.grow_older(dt)
        self._waited += dt
        return self._waited >= _INTERVAL

    def extend(self, state: Snapshot) -> None:
        self._waited = 0.0
        burning = state.burning.nonzero()[0]
        before = self._serials.searchsorted(state.serials[burning])
        has_trail = np.append(self._serials, -1)[before] == state.serials[burning]
        kept, others, before = burning[has_trail], burning[~has_trail], before[has_trail]
        free = min(self._most - len(kept), len(others))
        # A random few, or only one edge of a big salvo would have trails.
        new = self._random.choice(others, free, replace=False) if free < len(others) else others
        rows = np.concatenate([kept, new])
        radii = np.append(self._radii[before], [state.missiles[row].spec.radius for row in new])
        tails = from_pairs(state.positions[rows]) - unit(state.angles[rows]) * radii * _TAIL
        ends = tails[: len(kept)]
        spans = shortest(ends - self._tails[before], self._wrap)  # never back across the arena
        if self._smoke is None:
            self._add_ribbon(ends, spans, self._radii[before], self._colors(state)[kept])
        else:
            self._add_smoke(ends, spans, self._radii[before])
        order = state.serials[rows].argsort()
        self._serials = state.serials[rows][order]
        self._tails, self._radii = tails[order], radii[order]

    def draw(self, view: Viewport, streaks: Streaks) -> None:
        if self._smoke is not None:
            self._smoke.draw(view, self.pool)
        elif len(self.pool):
            rows, left = self.pool.rows, 1 - self.pool.progress
            opacities, widths = 0.8 * left**1.5, rows["size"] * (0.4 + 0.6 * left)
            streaks.draw(view, rows["position"], rows["travel"], rows["style"], opacities, widths)

    def _colors(self, state: Snapshot) -> Ints:
        by_team = [color or colors.TRAIL for color in self._team_colors.of(state.team_names)]
        result: Ints = (np.array(by_team) @ (1 << 16, 1 << 8, 1))[state.teams]
        return result

    def _add_ribbon(self, ends: Vectors, spans: Vectors, radii: Vectors, tints: Ints) -> None:
        widths = np.maximum(radii * 0.8, 1.2)
        self.pool.add(ends - spans, travel=spans, life=_RIBBON_LIFE, size=widths, style=tints)

    def _add_smoke(self, ends: Vectors, spans: Vectors, radii: Vectors) -> None:
        random = self._random
        counts = np.minimum(np.abs(spans) / _PUFF_GAP + random.random(len(ends)), _MOST_PUFFS)
        counts = counts.astype(np.int64)
        trail, nth = expand(np.zeros_like(counts), counts)
        count, size = len(trail), radii[trail] * 4
        self.pool.add(
            ends[trail] - spans[trail] * nth / counts[trail],
            travel=(random.normal(size=count) + 1j * random.normal(size=count)) * size * 0.22,
            life=_SMOKE_LIFE * random.uniform(0.6, 1, count),
            size=size * np.where(random.random(count) < 0.5, 0.8, 1.1),
        )
