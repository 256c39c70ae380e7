"""Pictures of how well a model did."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._text import plot_text
from ..evaluation import RegressionScores, classification_scores, target_scores
from ._style import axes, legend, palette, short

# With more classes, the writing would be too small to read.
_MOST_COUNTED, _MOST_NAMED = 30, 50


def confusion_matrix(y_true: Any, y_predicted: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the count of each true class (down) by predicted class (across), shaded by its share."""
    scores = classification_scores(y_true, y_predicted)
    counts = np.array(scores.confusion_matrix)
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    ax = axes(ax, f"accuracy {scores.accuracy:.3f}", xlabel="predicted", ylabel="true")
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="nearest")
    places = range(0, len(counts), 1 if len(counts) <= _MOST_NAMED else len(counts) // 15)
    names = [plot_text(short(scores.classes[i], 20)) for i in places]
    size = min(10, 190 / len(names))
    ax.set_xticks(places, names, rotation=45, ha="right", rotation_mode="anchor", fontsize=size)
    ax.set_yticks(places, names, fontsize=size)
    for row, column in np.argwhere(counts) if len(counts) <= _MOST_COUNTED else ():
        color = "white" if shares[row, column] > 0.6 else "black"
        ax.text(column, row, counts[row, column], ha="center", va="center", color=color, size=size)
    return ax


def predicted_vs_measured(
    y_true: Any, y_predicted: Any, *, name: str = "", ax: Axes | None = None
) -> Axes:
    """Draw one numeric target's predictions against its reference values, with the ideal line."""
    true, predicted = (np.atleast_1d(np.squeeze(y)).astype(float) for y in (y_true, y_predicted))
    if true.ndim != 1 or true.shape != predicted.shape or not true.size:
        raise ValueError(f"give one target; got shapes {true.shape} and {predicted.shape}")
    scores = RegressionScores(*target_scores(true, predicted, None))
    title = (
        f"RMSEP {scores.rmsep:.3g}, R² {scores.r2:.3f}\n"
        f"SEP {scores.sep:.3g}, bias {scores.bias:.2g}, slope {scores.slope:.3f}"
    )
    ax = axes(ax, xlabel=f"measured {short(name)}".strip(), ylabel="predicted")
    ax.set_title(title, size="medium", y=1)
    ends = min(true.min(), predicted.min()), max(true.max(), predicted.max())
    ax.plot(ends, ends, color="0.6", linewidth=1, zorder=0)
    ax.scatter(true, predicted, s=np.clip(6000 / len(true), 3, 18), linewidths=0, alpha=0.8)
    ax.set_aspect("equal")
    return ax


def drift_accuracy(result: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the accuracy of each batch in a result of `replay_drift`, beside its baselines."""
    ax, colors = axes(ax, xlabel="batch", ylabel="accuracy"), palette(len(result.accuracy))
    for scores, color in zip(result.accuracy.values(), colors, strict=True):
        ax.plot(scores, "o-", color=color, markersize=4)
    every = -(-len(result.batches) // 15)
    names = [plot_text(short(name)) for name in result.batches[::every]]
    ax.set_xticks(
        range(0, len(result.batches), every), names, rotation=45 * (max(map(len, names)) > 4)
    )
    ax.set_ylim(0, 1.02)
    legend(
        ax, (f"{name} (mean {mean:.3f})" for name, mean in result.mean.items()), colors, above=True
    )
    return ax
