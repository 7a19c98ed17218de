"""What missiles leave behind: a ribbon, a laser, or puffs of smoke."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arrays import Floats, Ints, Vectors, expand, from_pairs, shortest, unit
from ..sim.handles.missile import Missile
from ..sim.readouts.snapshot import Snapshot
from . import colors
from .camera import Viewport
from .flipbook import FlipBook, look
from .looks import Looks
from .particles import Pool, places_of, progress_of
from .streaks import Lines, Streaks
from .style import Style

_RIBBON, _LASER, _SMOKE = range(3)
# For each trail: its number, its usual seconds, and its usual width in missile radii.
_USUAL = {"ribbon": (_RIBBON, 0.7, 0.8), "laser": (_LASER, 0.4, 2.4), "smoke": (_SMOKE, 1.0, 8.0)}
_NO_TRAIL = -1, 0.0, 0.0
_INTERVAL = 1 / 70  # s; a fast display must not use the budget up sooner
_FEWEST_PIECES = 3  # in a trail. If the budget allows fewer, the missiles take turns.
_PUFF_GAP = 0.25  # of a puff's width
_MOST_PUFFS = 8  # for one missile in one update
_TAIL = 3.0  # radii behind the centre
_SWELL = 16.0  # widths a second; a trail starts narrow, so that its head is not blunt
_MARGIN = 0.25  # of the view's width; a missile this far outside it still leaves a trail
_LENGTH_A_PARTICLE = 1.8  # px of ribbon on the screen, for each particle of the budget
_AREA_A_PARTICLE = 200.0  # px squared of smoke, likewise
_GOLDEN = 0.6180339887  # its multiples spread evenly


class Trails:
    """When the budget runs short, every trail is shortened by the same share."""

    def __init__(
        self,
        style_of: Callable[[Missile], Style],
        budget: int,
        wrap: complex | None,
        team_colors: colors.TeamColors,
        random: np.random.Generator,
    ) -> None:
        self._looks = Looks(lambda missile: _numbers(style_of(missile), missile.spec.radius))
        self._budget, self._wrap = budget, wrap
        self._team_colors, self._random = team_colors, random
        self.pools = [Pool(budget) for _ in _USUAL]
        self._smoke = FlipBook("smoke")
        self._waited, self._updates = _INTERVAL, 0
        self._tails = np.empty(0, complex)  # of the missiles of the last update
        self._views: list[Viewport] = []  # those of the last frame that was drawn
        self._is_new_frame = True

    def clear(self) -> None:
        for pool in self.pools:
            pool.keep_newest(0)
        self._looks.forget()

    def shift(self, offset: complex) -> None:
        self._tails = self._tails + offset

    def is_due(self, dt: float) -> bool:
        """Let time pass, and say whether to `extend`."""
        for pool in self.pools:
            pool.grow_older(dt)
        self._waited, self._is_new_frame = self._waited + dt, True
        return self._waited >= _INTERVAL

    def extend(self, state: Snapshot) -> None:
        interval, self._waited, self._updates = self._waited, 0.0, self._updates + 1
        indices, before, old_tails = self._looks.of(state), self._looks.before, self._tails
        if not len(indices):
            return
        kinds, seconds, widths, radii, tints = np.array(self._looks.in_use).T[:, indices]
        self._tails = from_pairs(state.positions) - unit(state.angles) * (radii * _TAIL)
        trailing = state.burning & (np.minimum(kinds, before) >= 0)
        if is_near := [view.shows(self._tails, view.size.real * _MARGIN) for view in self._views]:
            trailing &= functools.reduce(operator.or_, is_near)
        rows = trailing.nonzero()[0]
        if not len(rows):
            return
        kinds, widths, ends = kinds[rows], widths[rows], self._tails[rows]
        spans = shortest(ends - old_tails[before[rows]], self._wrap)  # never back across the arena
        puffs = np.minimum(np.abs(spans) / (widths * _PUFF_GAP), _MOST_PUFFS)
        rates = np.where(kinds == _SMOKE, puffs, 1)  # particles in each update
        lives, share = self._afford(seconds[rows], rates, interval)
        turns = (state.serials[rows] + self._updates) * _GOLDEN % 1
        counts, tints = (rates * share + turns).astype(np.intp), tints[rows].astype(np.int32)
        for kind in set(kinds.tolist()):
            of, nth = expand(np.zeros(len(rows), np.intp), counts * (kinds == kind))
            if kind == _SMOKE:
                places = ends[of] - spans[of] * (nth / counts[of])
                self._add_smoke(places, widths[of], lives[of], tints[of])
            else:
                shades = np.where(tints < 0, self._colors(state)[state.teams[rows]], tints)[of]
                self.pools[int(kind)].add(
                    (ends - spans)[of],
                    travel=spans[of],
                    life=lives[of],
                    size=widths[of],
                    style=shades,
                )
        if (used := sum(map(len, self.pools))) > self._budget:
            for pool in self.pools:
                pool.keep_newest(len(pool) * self._budget // used)

    def draw(self, view: Viewport, streaks: Streaks) -> None:
        self._views = [view] if self._is_new_frame else [*self._views[-7:], view]
        self._is_new_frame = False
        ribbons, lasers, puffs = (pool.rows for pool in self.pools)
        if len(puffs):
            area = float(puffs["size"] @ puffs["size"]) * (2 * view.zoom) ** 2
            rows, left = self._newest(puffs, area / _AREA_A_PARTICLE)
            places = places_of(rows, 1 - left)
            self._smoke.draw(view, places, rows["size"], 1 - left, rows["style"])
        if len(ribbons):
            rows, left = self._newest(ribbons, _cost_of(view, ribbons))
            streaks.add(view, _lines(rows, 0.8 * left * np.sqrt(left), 0.4 + 0.6 * left))
        if len(lasers):
            rows, left = self._newest(lasers, _cost_of(view, lasers))
            girths = 0.25 + 0.75 * left
            streaks.add(view, _lines(rows, np.minimum(1.4 * left, 0.9), girths), glows=True)

    def _afford(self, seconds: Floats, rates: Floats, interval: float) -> tuple[Floats, float]:
        """The trails' lives within the budget, and the share of their particles to make."""
        wanted = float(rates @ seconds) / interval
        if wanted <= self._budget:
            return seconds, 1.0
        least = np.minimum(seconds, _FEWEST_PIECES * interval)
        lives = np.maximum(seconds * (self._budget / wanted), least)
        return lives, min(self._budget * interval / float(rates @ lives), 1.0)

    def _newest(self, rows: Any, cost: float) -> tuple[Any, Floats]:
        """The particles that a frame can afford, and the life that each has left."""
        progress, share = progress_of(rows), min(self._budget / (cost or 1), 1)
        is_kept = progress < share
        return rows.compress(is_kept), 1 - progress[is_kept] / share

    def _colors(self, state: Snapshot) -> Ints:
        by_team = [color or colors.TRAIL for color in self._team_colors.of(state.team_names)]
        return np.array([colors.packed(color) for color in by_team])

    def _add_smoke(self, places: Vectors, widths: Floats, lives: Floats, tints: Ints) -> None:
        draws = self._random.random((3, len(places)))
        self.pools[_SMOKE].add(
            places,
            travel=unit(draws[0] * 100) * (widths * draws[1] * 0.25),
            life=lives * (0.6 + 0.4 * draws[2]),
            size=widths / 2,
            style=np.where(tints < 0, look(), tints),
        )


def _numbers(style: Style, radius: float) -> tuple[float, ...]:
    """The trail's number, seconds and width, the missile's radius, and the colour or -1."""
    kind, seconds, width = _NO_TRAIL if style.trail is None else _USUAL[style.trail]
    tint = -1 if style.color is None else colors.packed(style.color)
    return kind, style.seconds or seconds, style.width or max(width * radius, 1.2), radius, tint


def _cost_of(view: Viewport, pieces: Any) -> float:
    return float(np.abs(pieces["travel"]).sum()) * view.zoom / _LENGTH_A_PARTICLE


def _lines(rows: Any, opacities: Floats, girths: Floats) -> Lines:
    widths = rows["size"] * girths * np.minimum(0.45 + rows["age"] * _SWELL, 1)
    return Lines(rows["position"], rows["travel"], rows["style"], opacities, widths)
