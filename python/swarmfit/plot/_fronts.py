"""Pictures of the trade-offs between objectives."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from .._text import plot_text
from ._style import axes, legend, palette


def pareto_front(
    results: Any, names: Sequence[str] | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a result of `pareto`, an array of objectives, or a dict of either to compare.

    Two objectives are a scatter plot. With more, each point is a line across an axis for each
    objective. ``names`` labels the objectives.
    """
    labelled = isinstance(results, Mapping) and not hasattr(results, "fun")
    given = results.values() if labelled else [results]
    fronts = [np.asarray(getattr(each, "fun", each), float) for each in given]
    widths = {front.shape[1] if front.ndim == 2 else 0 for front in fronts}
    if len(widths) != 1 or (count := widths.pop()) < 2:
        shapes = [front.shape for front in fronts]
        raise ValueError(f"give rows of the same two or more objectives; got shapes {shapes}")
    names = [f"objective {k + 1}" for k in range(count)] if names is None else names
    if len(names) != count:
        raise ValueError(f"names has {len(names)} entries, but there are {count} objectives")
    fronts = [front[np.isfinite(front).all(axis=1)] for front in fronts]
    if not any(map(len, fronts)):
        raise ValueError("there is no point with finite objectives to draw")
    colors = palette(len(fronts))
    if count == 2:
        ax = axes(ax, xlabel=names[0], ylabel=names[1])
        for front, color in zip(fronts, colors, strict=True):
            ax.scatter(front[:, 0], front[:, 1], s=14, color=color, linewidths=0)
    else:
        ax = _parallel_axes(axes(ax), fronts, names, colors)
    if labelled:
        legend(ax, results, colors, "o" if count == 2 else None)
    return ax


def _parallel_axes(ax: Axes, fronts: list[np.ndarray], names: Sequence[str], colors: Any) -> Axes:
    rows = np.vstack(fronts)
    low, high, places = rows.min(axis=0), rows.max(axis=0), np.arange(len(names))
    opacity = float(np.clip(3 / np.sqrt(len(rows)), 0.1, 1))
    for front, color in zip(fronts, colors, strict=True):
        heights = (front - low) / np.where(high > low, high - low, 1)
        lines = [np.column_stack([places, row]) for row in heights]
        ax.add_collection(LineCollection(lines, color=color, linewidth=0.8, alpha=opacity))
    ax.vlines(places, 0, 1, color="0.3", linewidth=1)
    for place, least, most in zip(places.tolist(), low, high, strict=True):
        ax.text(place, -0.02, f"{least:.3g}", ha="center", va="top", size="small")
        ax.text(place, 1.02, f"{most:.3g}", ha="center", va="bottom", size="small")
    ax.set_xticks(places, [plot_text(name) for name in names])
    ax.set(xlim=(-0.3, len(names) - 0.7), ylim=(-0.08, 1.08), yticks=[], frame_on=False)
    return ax
