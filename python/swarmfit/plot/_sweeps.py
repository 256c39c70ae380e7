"""Pictures of the table that `sweep` returns.

Failed and infeasible runs are left out, except from the ECDF.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._arguments import whole_number
from .._text import plot_text
from ..comparison import Comparison, counted_values, curves_of, dims_of
from ._style import axes, legend, log_if_wide, palette, short

_COCO_TARGETS = np.logspace(-8, 2, 51)


def _finished_runs(results: Any, problem: str | None) -> tuple[str, dict[str, Any]]:
    problems = list(results["problem"].unique())
    if problem not in problems and not (problem is None and len(problems) == 1):
        raise ValueError(f"problem must be one of {problems}, got {problem!r}")
    problem = problems[0] if problem is None else problem
    runs = results[(results["problem"] == problem) & np.isfinite(counted_values(results))]
    return problem, {name: runs[runs["method"] == name] for name in results["method"].unique()}


def _optima(results: Any) -> Any:
    """By problem; NaN where it is not known."""
    return results.reindex(columns=["problem", "optimum"]).groupby("problem")["optimum"].first()


def _best_at(evaluations: np.ndarray, runs: Any) -> np.ndarray:
    """Each run's best value after each count of evaluations; infinity before it has one."""
    return np.array(
        [
            np.append(np.inf, values)[np.searchsorted(counts, evaluations, side="right")]
            for counts, values in curves_of(runs)
        ]
    )


def _ends(runs: Any) -> np.ndarray:
    """The first and last count of evaluations of each curve, as two rows."""
    return (
        np.array([counts[[0, -1]] for counts, _ in curves_of(runs) if len(counts)]).reshape(-1, 2).T
    )


def sweep_convergence(results: Any, problem: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each method's median best value on one problem, in the band between its quartiles."""
    problem, methods = _finished_runs(results, problem)
    optimum = _optima(results).fillna(0)[problem]
    ylabel = "best value less the optimum" if optimum else "best value"
    ax = axes(ax, xlabel="evaluations", ylabel=ylabel, title=short(problem, 60))
    colors, drawn = palette(len(methods)), [np.empty(0)]
    for runs, color in zip(methods.values(), colors, strict=True):
        if len(runs):
            first, last = _ends(runs).max(axis=1)
            evaluations = np.linspace(first, last, 200)
            with np.errstate(invalid="ignore"):
                low, middle, high = np.quantile(
                    _best_at(evaluations, runs) - optimum, [0.25, 0.5, 0.75], axis=0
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
    optimum = _optima(results).fillna(0)[problem]
    ax = axes(
        ax,
        ylabel="final value less the optimum" if optimum else "final value",
        title=short(problem, 60),
    )
    values = [runs["fun"].to_numpy() - optimum for runs in methods.values()]
    parts = ax.boxplot(values, patch_artist=True, medianprops={"color": "black"})
    for box, color in zip(parts["boxes"], palette(len(methods)), strict=True):
        box.set_facecolor(color)
    names = [plot_text(short(name, 40)) for name in methods]
    ax.set_xticks(range(1, len(names) + 1), names, rotation=30, ha="right", rotation_mode="anchor")
    log_if_wide(ax, np.concatenate(values))
    return ax


def sweep_ecdf(results: Any, *, targets: int | str = 20, ax: Axes | None = None) -> Axes:
    """Draw the share of all runs and targets that each method has reached, by evaluations spent.

    With ``targets="coco"`` they are COCO's 51 errors from 100 to 1e-8, which need each problem's
    ``optimum``, and evaluations are counted per variable. A number gives that many evenly spaced
    quantiles of the final values of all runs on a problem. These compare the methods of this sweep
    with each other, and with nothing else. A run without a curve is drawn at its final value.
    """
    finished = results[np.isfinite(counted_values(results))]
    if not any(len(counts) for counts, _ in curves_of(results)):
        raise ValueError("no run of this sweep finished")
    is_coco = targets == "coco"
    levels = _coco_levels(results) if is_coco else _quantile_levels(finished, targets)
    units = dims_of(results) if is_coco else dict.fromkeys(results["problem"], 1)
    ends = np.hstack([_ends(runs) / units[name] for name, runs in results.groupby("problem")])
    spent = np.geomspace(min(ends.min(), ends.max() / 10), ends.max(), 200)
    xlabel = "evaluations per variable" if is_coco else "evaluations"
    ax = axes(ax, xlabel=xlabel, ylabel="share of targets reached")
    names = results["method"].unique()
    colors = palette(len(names))
    for name, color in zip(names, colors, strict=True):
        reached = np.zeros(len(spent))
        for problem, runs in finished[finished["method"] == name].groupby("problem"):
            best = _best_at(np.round(spent * units[problem], 6), runs)
            missed = np.searchsorted(levels[problem], best, side="left")
            reached += (1 - missed / len(levels[problem])).sum(axis=0)
        ax.step(spent, reached / (results["method"] == name).sum(), where="post", color=color)
    ax.set(xscale="log", ylim=(0, 1))
    legend(ax, names, colors)
    return ax


def _quantile_levels(finished: Any, targets: Any) -> dict[str, np.ndarray]:
    if isinstance(targets, str):
        raise ValueError(f'targets must be "coco" or a number, got {targets!r}')
    shares = (np.arange(whole_number("targets", targets, least=1)) + 0.5) / targets
    return {name: np.quantile(runs["fun"], shares) for name, runs in finished.groupby("problem")}


def _coco_levels(results: Any) -> dict[str, np.ndarray]:
    optima = _optima(results)
    if optima.isna().any():
        raise ValueError(
            f"COCO's targets need the optimum of {optima.isna().idxmax()!r}: "
            "give it as sf.Problem(optimum=), or leave that problem's rows out"
        )
    return {name: optimum + _COCO_TARGETS for name, optimum in optima.items()}


def critical_difference(comparison: Comparison, *, ax: Axes | None = None) -> Axes:
    """Draw the mean ranks of `compare`. A bar joins methods that Nemenyi's test cannot separate."""
    if not isinstance(comparison, Comparison):
        raise TypeError(f"expected what sf.compare returns, got {type(comparison).__name__}")
    if np.isnan(distance := comparison.critical_difference):
        raise ValueError("the diagram needs two methods with runs on the same problem")
    ranks, count = comparison.mean_ranks.to_numpy(), len(comparison.mean_ranks)
    ax = axes(
        ax,
        title=f"Mean ranks over {comparison.n_blocks} {comparison.block}s; "
        f"critical difference {distance:.2f} at the {comparison.alpha:g} level",
    )
    lasts = np.searchsorted(ranks, ranks + distance, side="right") - 1
    bars = [(i, j) for i, j in enumerate(lasts) if j > i and (i == 0 or j > lasts[i - 1])]
    for bar, (first, last) in enumerate(bars, 1):
        ax.plot(ranks[[first, last]], [bar / 2] * 2, color="black", linewidth=4, zorder=3)
    top = len(bars) / 2 + 1
    for position, (name, rank) in enumerate(comparison.mean_ranks.items()):
        on_left = position < count / 2
        row = top + min(position, count - 1 - position)
        end = 0.9 if on_left else count + 0.1
        ax.plot([rank, rank, end], [0, row, row], color="gray", linewidth=1)
        ax.text(
            end,
            row,
            f" {plot_text(short(name, 36))} ({rank:.2f}) ",
            ha="right" if on_left else "left",
            va="center",
        )
    bottom = top + (count + 1) // 2
    ax.errorbar(1 + distance / 2, bottom, xerr=distance / 2, color="black", capsize=3)
    ax.text(1 + distance / 2, bottom + 0.15, "CD", ha="center", va="top")
    ax.set(xlim=(0.9, max(count, 1 + distance) + 0.1), ylim=(max(bottom + 1, 7), 0), yticks=[])
    ax.set_xticks(range(1, count + 1, 1 + count // 20))
    ax.xaxis.tick_top()
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    return ax
