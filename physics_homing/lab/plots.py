"""Pictures of the results. matplotlib is optional, so each function imports what it needs."""

from __future__ import annotations

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _checks as checks
from .._files import write_whole
from ..steering.rules import CrossProduct, FixedTurn
from .comparison import Comparison, rule_name
from .comparison_plots import draw_comparison
from .game_plots import draw_games
from .games import GameComparison
from .reach import HIT, HitMap, edge_of, panels_of
from .sweeps import Sweep
from .trial import SITUATIONS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf")
_OUTCOMES = {"hit": "#cfe6f5", "orbited": "#d55e00", "missed otherwise": "#555555"}


def check_plot(path: Any) -> None:
    """Raise now whatever would stop a plot from being written after a long run."""
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise ImportError(
            'Plots need matplotlib: run pip install ".[plot]" in the physics_homing checkout.'
        ) from None
    if path is not None and checks.path(path).suffix.lower() not in _FORMATS:
        raise ValueError(f"The plot's name must end in {', '.join(_FORMATS)}, not {str(path)!r}.")


def plot(
    result: Comparison | GameComparison | HitMap | Sweep, path: str | os.PathLike[str] | None = None
) -> Figure:
    """Draw a result as a matplotlib Figure, and save it if there is a `path`. Opens no window."""
    check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained", dpi=80)
    if isinstance(result, Comparison):
        draw_comparison(figure, result)
    elif isinstance(result, GameComparison):
        draw_games(figure, result)
    elif isinstance(result, HitMap):
        _hit_map(figure, result)
    elif isinstance(result, Sweep):
        _sweep(figure, result)
    else:
        raise TypeError(
            f"result must be a comparison, HitMap or Sweep, not {checks.brief(result)}."
        )
    if path is not None:
        picture = io.BytesIO()
        figure.savefig(picture, format=Path(path).suffix[1:].lower())
        write_whole(path, picture.getvalue())
    return figure


def _hit_map(figure: Figure, result: HitMap) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Circle, Patch

    panels, edge = panels_of(result), edge_of(result)
    figure.set_size_inches(max(4.8 * len(panels), 7.5), 5.5)
    colours = ListedColormap(list(_OUTCOMES.values()))
    for index, (title, cells) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), index)
        axes.imshow(cells, colours, vmin=0, vmax=2, extent=(-edge, edge, edge, -edge))
        axes.set_title(f"{title}: {(cells == HIT).mean():.1%} hit")
        axes.set(xlabel="target ahead, x (px)", ylabel="target abeam, y (px)")
        axes.autoscale(False)
        marks: list[Any] = axes.plot(0, 0, ">k", label="missile")
        # matplotlib would dash the whole of a vast circle, seen or not, for hours.
        if 0 < (radius := result.turn_radius) < 20 * edge:
            for y in (-radius, radius):
                circle = Circle((0, y), radius, fill=False, ls="--", label="turning circle")
                axes.add_patch(circle)
            marks.append(circle)
    marks += [Patch(color=colour, label=name) for name, colour in _OUTCOMES.items()]
    figure.legend(handles=marks, loc="outside lower center", ncols=len(marks), frameon=False)
    spec, rule = result.spec, rule_name(result.spec.steering)
    if isinstance(spec.steering, CrossProduct | FixedTurn):
        rule = f"{type(spec.steering).__name__}, {np.degrees(spec.steering.turn_rate):.4g} deg/s"
    figure.suptitle(
        f"{rule} at {spec.speed:g} px/s, {spec.drive} drive, "
        f"assist {'on' if spec.assist else 'off'}, hit radius {result.hit_radius:g} px"
    )


def _sweep(figure: Figure, result: Sweep) -> None:
    x, y, percent = result.x.in_degrees(), result.y.in_degrees(), result.hit_rates * 100
    figure.set_size_inches(7.5, 5.5)
    axes = figure.add_subplot()
    image = axes.imshow(percent, "viridis", vmin=0, vmax=100, origin="lower", aspect="auto")
    figure.colorbar(image, label="hit rate (%)")
    for axis, side in ((x, axes.xaxis), (y, axes.yaxis)):
        ticks = range(0, len(axis.values), -(-len(axis.values) // 12))
        side.set_ticks(ticks, [f"{axis.values[tick]:.4g}" for tick in ticks])
        side.set_label_text(axis.label)
    if max(percent.shape) <= 16:
        for (row, column), value in np.ndenumerate(percent):
            colour = "black" if value > 55 else "white"
            axes.text(column, row, f"{value:.0f}", ha="center", va="center", color=colour)
    axes.set_title(f"Hits on {SITUATIONS[result.against]}\n{result.launches} launches a cell")
