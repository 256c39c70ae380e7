"""Pictures of how a model was found."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from sklearn.utils.validation import check_is_fitted

from .._input import as_table
from ._style import axes, column_positions, legend, log_if_wide, palette


def _history(run: Any) -> tuple[np.ndarray, np.ndarray, str, str]:
    """Positions, values, and what each of them is."""
    if hasattr(run, "history_nfev"):
        return run.history_nfev, run.history, "evaluations", "best value"
    if len(losses := getattr(run, "swarm_history_", ())):
        return np.arange(len(losses)), np.asarray(losses), "cycle", "least loss"
    if len(scores := getattr(getattr(run, "search_", run), "history_", ())):
        # Rounded, or the axis would zoom in on the loss that only breaks ties.
        return (
            np.arange(len(scores)),
            np.asarray(scores, np.float32),
            "iteration",
            "best cross-validated score",
        )
    raise ValueError(f"this {type(run).__name__} holds no history of a search")


def convergence(runs: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the best so far of a `minimize` result, a search, a recipe or an RNN's swarm.

    ``runs`` is one of them, or a dict of them by name.
    """
    named = runs if isinstance(runs, Mapping) and "history" not in runs else {None: runs}
    histories, colors = [_history(run) for run in named.values()], palette(len(named))
    ax = axes(ax, xlabel=histories[0][2], ylabel=histories[0][3])
    for (positions, values, *_), color in zip(histories, colors, strict=True):
        ax.step(positions, values, where="post", color=color, marker="." * (len(values) < 3))
    log_if_wide(ax, np.concatenate([history[1] for history in histories]))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if None not in named:
        legend(ax, named, colors)
    return ax


def loss_curve(models: Any, *, ax: Axes | None = None) -> Axes:
    """Draw the loss by epoch of a fitted `RNNClassifier`, or of a dict of them.

    A validation loss, where there is one, is dashed.
    """
    named = models if isinstance(models, Mapping) else {None: models}
    ax, colors = axes(ax, xlabel="epoch", ylabel="cross-entropy"), palette(len(named))
    for model, color in zip(named.values(), colors, strict=True):
        check_is_fitted(model, "loss_curve_")
        for losses, style in ((model.loss_curve_, "-"), (model.validation_loss_curve_, "--")):
            if len(losses):
                ax.plot(np.arange(len(losses)) + 1, losses, style, color=color, linewidth=1)
    log_if_wide(ax, np.concatenate([model.loss_curve_ for model in named.values()]))
    if None not in named:
        legend(ax, named, colors)
    return ax


def cars_path(cars: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a fitted `CARS`'s RMSECV against the columns left in each run, and mark its choice."""
    check_is_fitted(cars)
    ax = axes(ax, xlabel="columns kept", ylabel="RMSECV")
    ax.plot(cars.n_selected_, cars.rmsecv_, ".-")
    best = cars.n_selected_[cars.best_run_], cars.rmsecv_[cars.best_run_]
    ax.plot(*best, "o", color="tab:red", label=f"chosen: {best[0]} columns")
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_inverted(True)
    ax.legend(frameon=False)
    return ax


def cars_wavelengths(cars: Any, X: Any, *, axis: Any = None, ax: Axes | None = None) -> Axes:
    """Mark the columns that a fitted `CARS` kept on the mean of the spectra ``X``."""
    mean, kept = as_table(X).mean(axis=0), cars.get_support()
    if len(mean) != len(kept):
        raise ValueError(f"X has {len(mean)} columns, but this CARS was fitted on {len(kept)}")
    positions, name = column_positions(axis, len(mean))
    ax = axes(ax, xlabel=name, ylabel="mean signal")
    ax.plot(positions, mean, color="0.5", linewidth=1)
    ax.plot(
        positions[kept], mean[kept], ".", color="tab:red", label=f"{kept.sum()} of {len(kept)} kept"
    )
    ax.legend(frameon=False)
    return ax
