"""The paths of a `GameComparison`, over its level."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .._arrays import to_pairs, unit
from .games import GameComparison, Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HIT, _MISS, _WALL = "#0072b2", "#d55e00", "#b4b9c4"
_HALF_TURN = unit(np.linspace(-np.pi / 2, np.pi / 2, 13))


def draw_games(figure: Figure, result: GameComparison) -> None:
    panels = figure.subplots(1, len(result.rows), sharex=True, sharey=True, squeeze=False)[0]
    for axes, row in zip(panels, result.rows, strict=True):
        axes.set_title(f"{row.drive}: {row.hit_rate:.0%} hit ({row.low:.0%} to {row.high:.0%})")
        axes.set(xlabel="x (px)", aspect="equal")
        _draw_level(axes, row.example)
        _draw_paths(axes, row.example)
    first = panels[0]
    first.set_ylabel("y (px)")
    if not result.rows[0].example.y_up:
        first.invert_yaxis()
    shape = np.clip(np.ptp(first.get_ylim()) / np.ptp(first.get_xlim()), 0.25, 2)
    figure.set_size_inches(max(5.5 * len(panels), 7), 5.2 * shape + 1.6)
    marks = first.plot([], [], "-*", color=_HIT, label="hit")
    marks += first.plot([], [], "--x", color=_MISS, label="miss")
    figure.legend(handles=marks, loc="outside lower center", ncols=2, frameon=False)
    figure.suptitle(f"The first missiles of the game with seed {result.seeds[0]}")


def _draw_level(axes: Any, picture: Picture) -> None:
    from matplotlib.collections import PolyCollection

    outlines = []
    for corners, radius in picture.level:
        points = np.array([complex(*corner) for corner in corners])
        if len(points) < 3:
            cap = _HALF_TURN * radius * unit(np.angle([points[-1] - points[0]]))
            points = np.concatenate([points[-1] + cap, points[0] - cap])
        outlines.append(np.column_stack([points.real, points.imag]))
    axes.add_collection(PolyCollection(outlines, color=_WALL, linewidths=0.5))
    axes.autoscale_view()


def _draw_paths(axes: Any, picture: Picture) -> None:
    for flight in picture.flights:
        has_hit = flight.miss is None
        points, colour = to_pairs(np.array(flight.path)), _HIT if has_hit else _MISS
        axes.plot(*points[-1], "*" if has_hit else "x", color=colour, zorder=3)
        if picture.wrap is not None:  # break the line at each seam
            jumps = (np.abs(np.diff(points, axis=0)) > np.divide(picture.wrap, 2)).any(axis=1)
            points = np.insert(points, np.flatnonzero(jumps) + 1, np.nan, axis=0)
        axes.plot(*points.T, "-" if has_hit else "--", color=colour, lw=0.8, alpha=0.7)
