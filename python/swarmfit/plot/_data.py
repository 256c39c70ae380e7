"""Pictures of measurements."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from sklearn.base import clone
from sklearn.decomposition import PCA

from .._input import as_table
from .._series import as_series
from ._style import axes, column_positions, legend, palette, row_colors, short

_MOST_LINES = 400


def _draw_lines(ax: Axes, count: int, line_of: Any, colors: np.ndarray) -> None:
    # Shuffled, so that the last class does not paint over the others.
    rows = np.random.default_rng(0).permutation(count)[:_MOST_LINES]
    opacity = float(np.clip(40 / len(rows), 0.35, 1))
    lines = [line_of(row) for row in rows]
    ax.add_collection(LineCollection(lines, colors=colors[rows], linewidths=0.7, alpha=opacity))
    ax.margins(x=0)
    ax.autoscale_view()


def spectra(X: Any, y: Any = None, *, axis: Any = None, ax: Axes | None = None) -> Axes:
    """Draw the rows of ``X``, at most 400, over ``axis`` and coloured by ``y``."""
    table = as_table(X)
    positions, name = column_positions(axis, table.shape[1])
    ax = axes(ax, xlabel=name, ylabel="signal")
    _draw_lines(ax, len(table), lambda i: np.c_[positions, table[i]], row_colors(ax, y, len(table)))
    return ax


def preprocessing(X: Any, step: Any, y: Any = None, *, axis: Any = None, ax: Any = None) -> Any:
    """Draw spectra before and after a copy of ``step`` is fitted on them. ``ax`` is two axes."""
    after = as_table(clone(step).fit_transform(X, y))
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(2, layout="constrained", figsize=(7, 6))[1]
    spectra(X, y, axis=axis, ax=ax[0]).set(title="before", xlabel="")
    same_columns = after.shape[1] == np.shape(X)[1]
    spectra(after, y, axis=axis if same_columns else None, ax=ax[1]).set_title("after")
    if repeated := ax[1].get_legend():
        repeated.remove()
    return ax


def sensor_curves(
    X: Any,
    y: Any = None,
    *,
    sensor: int = 0,
    names: Any = None,
    rate: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw every sensor of one (time, sensors) recording, or one ``sensor`` of many, by class.

    ``names`` names the sensors, and ``rate`` in Hz puts seconds on the time axis.
    """
    alone = np.ndim(X[0] if isinstance(X, list | tuple) else np.asarray(X)[0]) == 1
    parts = as_series([X] if alone else X).split()
    count = parts[0].shape[1]
    names = (
        list(names) if names is not None and len(names) else [f"sensor {k}" for k in range(count)]
    )
    if not -count <= sensor < count or len(names) != count:
        raise ValueError(f"X has {count} sensors, but sensor is {sensor}, with {len(names)} names")
    ax = axes(
        ax,
        xlabel="seconds" if rate else "step",
        ylabel="reading" if alone else short(names[sensor]),
    )
    if alone:
        curves, colors = list(parts[0].T), palette(count)
        legend(ax, names, colors)
    else:
        curves, colors = [part[:, sensor] for part in parts], row_colors(ax, y, len(parts))
    _draw_lines(
        ax, len(curves), lambda i: np.c_[np.arange(len(curves[i])) / (rate or 1), curves[i]], colors
    )
    return ax


def pca_scores(X: Any, y: Any = None, *, ax: Axes | None = None) -> Axes:
    """Draw the first two principal components of the centred, unscaled rows, coloured by ``y``."""
    table = as_table(X)
    if min(table.shape) < 2:
        raise ValueError(f"two components need 2 rows and 2 columns, but X is {table.shape}")
    pca = PCA(2, random_state=0)
    scores = pca.fit_transform(table.astype(float))
    first, second = (f"PC{k} ({v:.1%})" for k, v in enumerate(pca.explained_variance_ratio_, 1))
    ax = axes(ax, xlabel=first, ylabel=second)
    size = np.clip(6000 / len(table), 4, 25)
    ax.scatter(
        scores[:, 0], scores[:, 1], s=size, c=row_colors(ax, y, len(table), "o"), linewidths=0
    )
    return ax
