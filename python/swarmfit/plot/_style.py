"""What the pictures share: axes, colours and labels."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator

from .._input import may_hold_classes
from .._text import plot_text, printable

_MOST_IN_LEGEND = 20


def axes(ax: Axes | None, title: str = "", **labels: Any) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    ax.set(**{key: plot_text(label) for key, label in labels.items()})
    if title:
        # Left to choose the title's height, Matplotlib lays out the ticks once more.
        ax.set_title(plot_text(title), y=1)
    # Ticks take most of the time of a picture, and its scale needs few.
    for axis in (ax.xaxis, ax.yaxis):
        if isinstance(locator := axis.get_major_locator(), AutoLocator):
            locator.set_params(nbins=5)
    return ax


def short(label: object, most: int = 28) -> str:
    """A user's label on one line, which leaves room for the picture. Names differ at their ends."""
    text = printable(label.item() if isinstance(label, np.generic) else label)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def palette(count: int) -> np.ndarray:
    if count > 20:
        return colormaps["turbo"](np.linspace(0, 1, count))
    return colormaps["tab20"](np.r_[0:20:2, 1:20:2][:count])


def legend(
    ax: Axes,
    names: Iterable[Any],
    colors: Any,
    marker: str | None = None,
    *,
    title: str | None = None,
    above: bool = False,
) -> None:
    """Outside the axes, where it hides nothing. Too many names to tell apart get none."""
    labels = [plot_text(short(name, 40)) for name in names]
    if len(labels) <= _MOST_IN_LEGEND:
        style: Any = "" if marker else "-"
        handles = [Line2D([], [], color=c, marker=marker, linestyle=style) for c in colors]
        ax.legend(
            handles,
            labels,
            title=title,
            frameon=False,
            fontsize="small",
            labelspacing=0.25,
            loc="lower right" if above else "upper left",
            bbox_to_anchor=(1, 1),
            ncols=2 if above else 1,
        )


def row_colors(ax: Axes, y: Any, count: int, marker: str | None = None) -> np.ndarray:
    """A colour a row, with a legend for classes or a colour bar for the first numeric target."""
    if y is None:
        return palette(1).repeat(count, axis=0)
    if len(y) != count:
        raise ValueError(f"y has {len(y)} entries, but X has {count}")
    values = np.asarray(y).reshape(count, -1)[:, 0]
    if hasattr(y, "cat") or may_hold_classes(y):
        names, codes = np.unique(values, return_inverse=True)
        # Many colours run in the order of their names, so some of them explain a series of dates.
        colors, every = palette(len(names)), -(-len(names) // _MOST_IN_LEGEND)
        title = f"{len(names[::every])} of {len(names)}" if every > 1 else None
        legend(ax, names[::every], colors[::every], marker, title=title)
        return colors[codes]
    numbers = values.astype(float)
    shades = colormaps["viridis"].with_extremes(bad="0.75")
    scale = ScalarMappable(Normalize(np.nanmin(numbers), np.nanmax(numbers)), shades)
    ax.figure.colorbar(scale, ax=ax, label=plot_text(short(getattr(y, "name", None) or "target")))
    return scale.to_rgba(numbers)


def column_positions(axis: Any, width: int) -> tuple[np.ndarray, str]:
    if axis is None:
        return np.arange(width), "column"
    if np.shape(axis) != (width,):
        raise ValueError(f"axis has shape {np.shape(axis)}, but X has {width} columns")
    return np.asarray(axis, dtype=float), "wavelength or wavenumber"


def log_if_wide(ax: Axes, values: np.ndarray) -> None:
    finite = values[np.isfinite(values)]
    if finite.size and finite.min() >= 0 and (positive := finite[finite > 0]).size:
        ax.set_yscale("log" if positive.max() > 100 * positive.min() else "linear")
        # Over two decades they have no labels, and take a third of the time to draw.
        ax.yaxis.minorticks_off()
