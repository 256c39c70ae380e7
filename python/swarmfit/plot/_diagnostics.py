"""Pictures that explain a calibration, and show the samples that do not fit it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from .._text import plot_text
from ._style import axes, column_positions, legend, palette, short

_MOST_BARS = 24
# The room that a name takes, as a share of the axes.
_NAME_WIDTH, _NAME_HEIGHT = 0.3, 0.05


def residuals(
    y_true: Any,
    y_predicted: Any,
    kinds: Any = None,
    names: Mapping[int, Any] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw one target's reference less predicted values against the predicted ones.

    ``kinds`` colours the rows, and ``names`` labels those at its keys.
    """
    true, predicted = (np.asarray(y, dtype=float) for y in (y_true, y_predicted))
    if true.ndim != 1 or true.shape != predicted.shape:
        raise ValueError(f"give one target; got shapes {true.shape} and {predicted.shape}")
    ax = axes(ax, xlabel="predicted", ylabel="reference less predicted")
    ax.axhline(0, color="0.6", linewidth=1, zorder=0)
    return _draw_points(ax, np.c_[predicted, true - predicted], kinds, names)


def influence(
    distances: Any,
    kinds: Any = None,
    names: Mapping[int, Any] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw Q against T², from two columns in which 1 is the limit. See `residuals` for the rest."""
    points = np.asarray(distances, dtype=float)
    if points.shape[1:] != (2,):
        raise ValueError(f"give T² and Q as two columns; got shape {points.shape}")
    ax = axes(ax, xlabel="T² / limit", ylabel="Q / limit")
    for own, along, set_scale in zip(
        points.T, (ax.xaxis, ax.yaxis), (ax.set_xscale, ax.set_yscale), strict=True
    ):
        # One gross outlier would squeeze all others into a corner.
        if (own > 10).any():
            set_scale("symlog", linthresh=1, linscale=max(1, np.log10(np.nanmax(own)) / 2))
            along.set_major_formatter("{x:g}")
    for line in (ax.axvline, ax.axhline):
        line(1, color="0.4", linestyle="--", linewidth=1)
    ax.update_datalim([(0, 0), (1, 1)])
    return _draw_points(ax, points, kinds, names)


def acceptance(
    parts: Any,
    kinds: Any = None,
    names: Mapping[int, Any] | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw `SIMCA.distance_parts` and the limit of their sum. See `residuals` for the rest."""
    points = np.asarray(parts, dtype=float)
    if points.shape[1:] != (2,):
        raise ValueError(f"give T² and Q as two columns; got shape {points.shape}")
    ax = axes(ax, xlabel="log(1 + T² / limit)", ylabel="log(1 + Q / limit)")
    share = np.linspace(0, 1, 50)
    ax.plot(np.log1p(share), np.log1p(1 - share), color="0.4", linestyle="--", linewidth=1)
    return _draw_points(ax, np.log1p(points), kinds, names)


def _draw_points(ax: Axes, points: np.ndarray, kinds: Any, names: Mapping[int, Any] | None) -> Axes:
    labels = np.zeros(len(points)) if kinds is None else np.asarray(kinds)
    if labels.shape != (len(points),):
        raise ValueError(f"kinds has shape {labels.shape}, but there are {len(points)} rows")
    found, counts = np.unique(labels, return_counts=True)
    size, colors = np.clip(80 / np.sqrt(len(points)), 1.5, 5), palette(len(found))
    # The rarest kind is drawn last, and so stays in sight.
    for k in np.argsort(-counts, kind="stable"):
        ax.plot(*points[labels == found[k]].T, "o", color=colors[k], ms=size, mew=0, alpha=0.8)
    if kinds is not None:
        legend(ax, found, colors, "o", above=True)
    _name_points(ax, [(short(name), points[row]) for row, name in (names or {}).items()])
    return ax


def _name_points(ax: Axes, named: list[tuple[str, np.ndarray]]) -> None:
    """Each name lies towards the middle from its point, and further in if that place is taken."""
    ax.autoscale_view()
    to_axes = ax.transScale + ax.transLimits
    taken: list[tuple[float, float]] = []
    leaders: list = []
    for name, point in named:
        x, y = start = to_axes.transform(point)
        side, way = (1 if share < 0.6 else -1 for share in (x, y))
        middle = x + side * _NAME_WIDTH / 2
        while any(abs(middle - a) < _NAME_WIDTH and abs(y - b) < _NAME_HEIGHT for a, b in taken):
            y += way * _NAME_HEIGHT / 2
        taken.append((middle, y))
        place = x + 0.025 * side, y
        leaders.append([start, place])
        align = "left" if side > 0 else "right"
        ax.text(
            *place, plot_text(name), transform=ax.transAxes, ha=align, va="center", size="small"
        )
    lines = LineCollection(leaders, colors="0.6", linewidths=0.6, transform=ax.transAxes)
    ax.add_collection(lines, autolim=False)


def rmsecv_by_components(rmsecv: Any, chosen: int | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw one target's RMSECV with 1, 2, ... components, and mark the ``chosen`` number."""
    values = np.asarray(rmsecv, dtype=float)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.ndim != 1 or not (chosen is None or 1 <= chosen <= len(values)):
        raise ValueError(f"give one target and one of its rows; got {values.shape} and {chosen}")
    ax = axes(ax, xlabel="components", ylabel="RMSECV")
    ax.plot(np.arange(len(values)) + 1, values, ".-")
    if chosen is not None:
        ax.plot(chosen, values[chosen - 1], "o", color="tab:red", label=f"chosen: {chosen}")
        ax.legend(frameon=False)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_ylim(bottom=0)
    return ax


def by_column(
    values: Any,
    label: str = "",
    *,
    axis: Any = None,
    names: Sequence[Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a value for each column, such as a coefficient or a VIP, or a dict of several.

    They are lines over ``axis``, or with ``names``, bars for the 24 columns with the largest.
    """
    named = values if isinstance(values, Mapping) else {"": values}
    lines = np.array(list(named.values()), dtype=float)
    if lines.ndim != 2 or (names is not None and len(names) != lines.shape[1]):
        raise ValueError(f"give one value, and any name, for each column; got {lines.shape[1:]}")
    colors = palette(len(lines))
    if names is None:
        positions, name = column_positions(axis, lines.shape[1])
        ax = axes(ax, xlabel=name, ylabel=label)
        for line, color in zip(lines, colors, strict=True):
            ax.plot(positions, line, color=color, linewidth=1.2)
        ax.margins(x=0)
    else:
        shown = np.sort(np.argsort(-np.abs(lines).max(axis=0), kind="stable")[:_MOST_BARS])
        some = f"the {len(shown)} largest of {len(names)}" * (len(shown) < len(names))
        ax = axes(ax, xlabel=some, ylabel=label)
        places, width = np.arange(len(shown)), 0.8 / len(lines)
        for k, (line, color) in enumerate(zip(lines, colors, strict=True)):
            ax.bar(places - 0.4 + k * width, line[shown], width, color=color, align="edge")
        ticks = [plot_text(short(names[i], 18)) for i in shown]
        ax.set_xticks(places, ticks, rotation=45, ha="right", rotation_mode="anchor", size="small")
    ax.axhline(0, color="0.6", linewidth=0.8, zorder=0)
    if len(lines) > 1:
        legend(ax, named, colors)
    return ax
