"""The first launch of each situation of a `Comparison`, under every drive."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .comparison import GAP_SECONDS, Comparison, Row
from .trial import PUSHING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, with dashes, so that overlaid paths can be told apart by anyone.
_DRIVES = {
    "physics": ("#0072b2", "-", 3.0),
    "kinematic": ("#e69f00", "--", 2.2),
    "thrust": ("#009e73", ":", 1.8),
}
_GREY = "0.45"
_HEADINGS = {
    "wind": "A crosswind: how far each is blown off course",
    "blast": "A blast: how far each is thrown",
    "crate": "A solid hit: how far the crate flies",
    "rope": "On a rope: how far each is held back",
}
_PUSHED = "Physics gets pushed. Kinematic ignores every push, and hits as if infinitely heavy."
_UNPUSHED = (
    "Where nothing pushes, physics and kinematic fly almost the same path, until they orbit."
)
_WIDTH, _LARGE, _SMALL = 13, 3.0, 2.3  # inches: the figure, and the height of each kind of panel

Panels = dict[tuple[str, str, str], list[Row]]


def draw_comparison(figure: Figure, result: Comparison) -> None:
    """The situations that push come first and large, under the last rule and aids."""
    panels: Panels = {}
    for row in result.rows:
        panels.setdefault((row.rule, row.aids, row.against), []).append(row)
    last = list(panels)[-1][:2]
    large = [rows for key, rows in panels.items() if key[2] in PUSHING and key[:2] == last]
    small = [rows for key, rows in panels.items() if key[2] not in PUSHING]
    count = len(small) + bool(small and result.divergence)
    columns = min(max(count, 3), 6)
    lines = -(-len(large) // 2), -(-count // columns)
    heights = [n * each + 0.5 for n, each in zip(lines, (_LARGE, _SMALL), strict=True) if n]
    figure.set_size_inches(_WIDTH, sum(heights) + 0.5)
    parts = list(figure.subfigures(len(heights), height_ratios=heights, squeeze=False).flat)
    for index, rows in enumerate(large, 1):
        parts[0].suptitle(_PUSHED, fontsize=14, fontweight="bold")
        _pushed(parts[0].add_subplot(lines[0], min(len(large), 2), index), rows)
    one_rule = len({row.rule for row in result.rows}) == 1
    for index, rows in enumerate(small, 1):
        is_calm = all(each[0].against != "knock" for each in small)
        parts[-1].suptitle(_UNPUSHED if is_calm else "", fontsize=14, fontweight="bold")
        axes = parts[-1].add_subplot(lines[1], columns, index)
        rule = "" if one_rule else f"\n{rows[0].rule}"
        axes.set_title(f"{rows[0].against}, aids {rows[0].aids}{rule}", fontsize=10)
        _paths(axes, rows)
    if count > len(small):
        _divergence(parts[-1].add_subplot(lines[1], columns, count), result)
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)


def _pushed(axes: Any, rows: list[Row]) -> None:
    from matplotlib.patches import Circle, Rectangle

    pushes = rows[0].pushes
    distances = (f"{row.drive} {row.thrown or row.crate_moved or 0:.0f} px" for row in rows)
    axes.set_title(f"{_HEADINGS[rows[0].against]}\nmedians: {', '.join(distances)}", fontsize=11)
    _paths(axes, rows)
    for wind in pushes.winds:
        (left, _, right, _), way = wind.area, np.sign(wind.force[1])
        axes.axvspan(left, right, color="#e4eef5", zorder=0)
        for x in np.linspace(left, right, 7)[1::2]:
            arrow = {"arrowstyle": "->", "color": _GREY}
            axes.annotate("wind", (x, -25 * way), (x, -80 * way), ha="center", arrowprops=arrow)
        axes.update_datalim([(left, -90 * way)])
    for blast in pushes.blasts:
        axes.add_patch(Circle(blast.position, blast.radius, color="#fbe3d4", zorder=0))
        axes.annotate("blast", blast.position, ha="center", va="center")
    if pushes.tether is not None:
        axes.add_artist(Circle((0, 0), pushes.tether, color="#eeeeee", zorder=0))
        axes.annotate("the rope's reach", (pushes.tether / 2, -40), ha="center")
    for row in rows:
        if row.example.crate is not None:
            (width, height), colour = pushes.bodies[0].size, _DRIVES[row.drive][0]
            start, end = (place - complex(width, height) / 2 for place in row.example.crate)
            axes.add_patch(Rectangle((start.real, start.imag), width, height, color="0.85"))
            box = Rectangle((end.real, end.imag), width, height, fill=False, color=colour)
            box.set(linewidth=_DRIVES[row.drive][2], linestyle=_DRIVES[row.drive][1])
            axes.add_patch(box)
            ends = [(place.real, place.imag) for place in row.example.crate]
            axes.annotate("", *ends[::-1], arrowprops={"arrowstyle": "->", "color": colour})
            axes.annotate("crate", (ends[0][0], ends[0][1] - height * 0.8), ha="center")
    axes.autoscale_view()


def _paths(axes: Any, rows: list[Row]) -> None:
    for row in rows:
        flight, (colour, dashes, width) = row.example.flight, _DRIVES[row.drive]
        path = np.asarray(flight.path)
        axes.plot(path.real, path.imag, dashes, color=colour, linewidth=width, label=row.drive)
        axes.plot(path[-1].real, path[-1].imag, "x" if flight.miss else "*", color=colour, ms=11)
    track = np.asarray(max((row.example.flight.target_path for row in rows), key=len))
    axes.plot(track.real, track.imag, "-o", color=_GREY, lw=0.8, markevery=[0], label="target")
    axes.plot(0, 0, ">k", label="launch")
    axes.plot([], [], "*k", label="hit")
    axes.plot([], [], "xk", label="miss")
    axes.set(xlabel="x (px)", ylabel="y (px)")
    axes.set_aspect("equal", adjustable="datalim")
    axes.invert_yaxis()  # as on the screen


def _divergence(axes: Any, result: Comparison) -> None:
    steps = np.array(result.divergence[0].timesteps) * 1000
    one_rule = len({line.rule for line in result.divergence}) == 1
    for line in result.divergence:
        name = f"aids {line.aids}" if one_rule else f"{line.rule}, {line.aids}"
        if line.order is not None:
            axes.loglog(steps, line.gaps, "o-", label=f"{name}: slope {line.order:.2f}")
    if axes.lines:
        axes.legend(fontsize=7)
        axes.minorticks_off()
        axes.set_yscale("log", base=2)
        axes.yaxis.set_major_formatter("{x:g}")
    else:
        axes.text(0.5, 0.5, "The paths do not part.", ha="center", transform=axes.transAxes)
        axes.set(xscale="log", yticks=[])
        axes.minorticks_off()
    axes.set_xticks(steps, [f"{step:.0f}" for step in steps])
    axes.set_title(f"physics against kinematic\nover the first {GAP_SECONDS:g} s", fontsize=10)
    axes.set(xlabel="step (ms)", ylabel="median widest gap (px)")
