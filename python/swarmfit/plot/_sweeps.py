"""Pictures of the table that `sweep` returns. Failed runs are left out, except from the ECDF."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ._style import axes, legend, log_if_wide, palette, text


def _finished_runs(results: Any, problem: str | None) -> tuple[str, dict[str, Any]]:
    problems = list(results["problem"].unique())
    if problem not in problems and not (problem is None and len(problems) == 1):
        raise ValueError(f"problem must be one of {problems}, got {problem!r}")
    problem = problems[0] if problem is None else problem
    runs = results[(results["problem"] == problem) & np.isfinite(results["fun"])]
    return problem, {name: runs[runs["method"] == name] for name in results["method"].unique()}


def _best_at(evaluations: np.ndarray, runs: Any) -> np.ndarray:
    """Each run's best value after each count of evaluations; infinity before it has one."""
    curves = zip(runs["curve_nfev"], runs["curve_fun"], strict=True)
    best = [
        np.r_[np.inf, values][np.searchsorted(counts, evaluations, side="right")]
        if np.ndim(counts)
        else np.full(len(evaluations), np.inf)
        for counts, values in curves
    ]
    return np.nan_to_num(best, nan=np.inf, posinf=np.inf)


def sweep_convergence(results: Any, problem: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each method's median best value on one problem, in the band between its quartiles."""
    problem, methods = _finished_runs(results, problem)
    ax = axes(ax, xlabel="evaluations", ylabel="best value", title=problem)
    colors, drawn = palette(len(methods)), [np.empty(0)]
    for runs, color in zip(methods.values(), colors, strict=True):
        if len(runs):
            first = max(counts[0] for counts in runs["curve_nfev"])
            evaluations = np.linspace(first, runs["nfev"].max(), 200)
            with np.errstate(invalid="ignore"):
                low, middle, high = np.quantile(
                    _best_at(evaluations, runs), [0.25, 0.5, 0.75], axis=0
                )
            ax.fill_between(evaluations, low, high, color=color, alpha=0.2, linewidth=0)
            ax.plot(evaluations, middle, color=color)
            drawn.append(middle)
    log_if_wide(ax, np.concatenate(drawn))
    legend(ax, methods, colors)
    return ax


def sweep_boxes(results: Any, problem: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw a box plot of each method's final values on one problem."""
    problem, methods = _finished_runs(results, problem)
    ax = axes(ax, ylabel="final value", title=problem)
    values = [runs["fun"].to_numpy() for runs in methods.values()]
    parts = ax.boxplot(values, patch_artist=True, medianprops={"color": "black"})
    for box, color in zip(parts["boxes"], palette(len(methods)), strict=True):
        box.set_facecolor(color)
    names = [text(name) for name in methods]
    ax.set_xticks(range(1, len(names) + 1), names, rotation=30, ha="right", rotation_mode="anchor")
    log_if_wide(ax, np.concatenate(values))
    return ax


def sweep_ecdf(results: Any, *, targets: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the share of all runs and targets that each method has reached, by evaluations spent.

    A problem's ``targets`` are evenly spaced quantiles of the final values of all runs on it, so
    they compare the methods of this sweep with each other, and with nothing else.
    """
    ax = axes(ax, xlabel="evaluations", ylabel="share of targets reached")
    finished = results[np.isfinite(results["fun"])]
    if finished.empty:
        raise ValueError("no run of this sweep finished")
    shares = (np.arange(targets) + 0.5) / targets
    levels = {name: np.quantile(runs["fun"], shares) for name, runs in finished.groupby("problem")}
    evaluations = np.geomspace(
        max(1, min(c[0] for c in finished["curve_nfev"])), finished["nfev"].max(), 200
    )
    names = results["method"].unique()
    colors = palette(len(names))
    for name, color in zip(names, colors, strict=True):
        reached = np.zeros(len(evaluations))
        for problem, runs in finished[finished["method"] == name].groupby("problem"):
            passed = np.searchsorted(levels[problem], _best_at(evaluations, runs), side="left")
            reached += (1 - passed / targets).sum(axis=0)
        ax.step(evaluations, reached / (results["method"] == name).sum(), where="post", color=color)
    ax.set(xscale="log", ylim=(0, 1))
    legend(ax, names, colors)
    return ax
