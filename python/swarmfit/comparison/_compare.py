"""`compare`: the statistics that papers print about a sweep."""

import math

import numpy as np
import pandas as pd

from .._arguments import real_number
from .._names import find_name, listing
from ._comparison import Comparison
from ._runs import Runs, checked_runs, numbers_in
from ._statistics import friedman, pairwise, rank_sum, summarise

# The competitions of BBOB and CEC count a smaller error as none.
_SUITE_TOLERANCE = 1e-8


def compare(
    results: pd.DataFrame,
    *,
    control: str | None = None,
    alpha: float = 0.05,
    tolerance: float | None = None,
) -> Comparison:
    """Compare the methods of a sweep by medians, mean ranks, and Friedman's and Wilcoxon's tests.

    Each problem counts once, by each method's median, because more seeds say no more about other
    problems. With a single problem, the seeds that all methods share are compared instead.
    A failed or infeasible run ranks worst, so that no method gains by failing.

    Parameters
    ----------
    results : DataFrame
        From `sweep`, or any table with a row a run and the columns ``problem``, ``method``,
        ``seed`` and ``fun``, where lower is better. A run has failed if ``fun`` is not finite or
        it has an ``error``. It is infeasible if ``feasible`` says so, or else if ``maxcv`` is above
        1e-8.
    control : str, optional
        A method to test each other one against, problem by problem, with the rank-sum test. This
        adds the table of means and standard deviations with +, = and -.
    alpha : float, default=0.05
        The accepted chance of naming any winner among equal methods.
    tolerance : float, optional
        Values this close to their problem's ``optimum`` count as that optimum, and so tie. The
        default is 1e-8 where the table has an ``optimum``. One that is given also applies to the
        other problems, as a distance from 0.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import swarmfit as sf
    >>> runs = sf.sweep([sf.functions.Sphere(5)], ["pso", "random"], range(10), max_evals=1000)
    >>> sf.compare(runs).mean_ranks.to_dict()
    {'pso': 1.0, 'random': 2.0}
    """
    if not 0 < real_number("alpha", alpha) < 1:
        raise ValueError(f"alpha must lie between 0 and 1, got {alpha!r}")
    runs = checked_runs(results)
    _tie_solved_runs(runs.values, results, tolerance)
    cells, pairs_seen = pd.factorize(
        runs.codes["problem"] * len(runs.names["method"]) + runs.codes["method"]
    )
    problems, methods = np.divmod(pairs_seen, len(runs.names["method"]))
    columns = summarise(runs.values, cells)
    columns["infeasible"] = np.bincount(cells, runs.infeasible).astype(int)
    columns["failed"] -= columns["infeasible"]
    summary = pd.DataFrame(
        {"problem": runs.names["problem"][problems], "method": runs.names["method"][methods]}
        | columns
    )
    medians = runs.by_method("problem", problems, methods, columns["median"])
    block, offered = "problem", medians
    if len(medians) == 1:
        block = "seed"
        offered = runs.by_method(block, runs.codes["seed"], runs.codes["method"], runs.values)
    blocks = offered.dropna()
    ranks = blocks.rank(axis=1)
    mean_ranks = ranks.mean().sort_values(kind="stable").rename("mean_rank")
    pairs = pairwise(blocks[mean_ranks.index], alpha)

    notes = []
    if failed := columns["failed"].sum():
        notes.append(f"{failed} of {len(results)} runs failed; they rank worst.")
    if infeasible := columns["infeasible"].sum():
        notes.append(f"{infeasible} of {len(results)} runs ended infeasible; they rank worst.")
    if np.ptp(columns["runs"]):
        notes.append(f"Medians are of {summary['runs'].min()} to {summary['runs'].max()} runs.")
    if missing := [str(name) for name in offered.index.difference(blocks.index, sort=False)]:
        notes.append(f"Not ranked, as some method has no run there: {block} {listing(missing)}.")
    # Winning every one of n blocks has the two-sided p-value 2 / 2**n.
    if len(pairs) and len(blocks) < (needed := math.floor(math.log2(2 * len(pairs) / alpha)) + 1):
        notes.append(f"No pair can differ significantly with fewer than {needed} {block}s.")
    most = int(columns["runs"].max())
    if control is not None and most < 100 and 2 / math.comb(2 * most, most) >= alpha:
        notes.append(f"{most} run(s) of each method are too few for the rank-sum test.")
    overall = friedman(ranks.to_numpy())
    findings = summary, medians, mean_ranks, overall, pairs, block, len(blocks), alpha, tuple(notes)
    if control is None:
        return Comparison(*findings)
    names = list(runs.names["method"])
    position = find_name(str(control), names, "method")
    return Comparison(*findings, names[position], _versus(runs, position, alpha))


def _tie_solved_runs(values: np.ndarray, results: pd.DataFrame, tolerance: float | None) -> None:
    optima = numbers_in(results, "optimum")
    # What a run gains by using up the constraints' tolerance is no merit.
    undercuts = (values < optima) & (numbers_in(results, "maxcv") > 0)
    if tolerance is None:
        tolerance = _SUITE_TOLERANCE
    else:
        tolerance, optima = real_number("tolerance", tolerance, least=0), np.nan_to_num(optima)
    solved = undercuts | (abs(values - optima) < tolerance)
    values[solved] = optima[solved]


def _versus(runs: Runs, control: int, alpha: float) -> pd.DataFrame:
    grouped = pd.Series(runs.values).groupby([runs.codes["problem"], runs.codes["method"]])
    cells = {key: runs.values[rows] for key, rows in grouped.indices.items()}
    rows = [
        (
            runs.names["problem"][p],
            runs.names["method"][m],
            *rank_sum(values, cells[p, control], alpha),
        )
        for (p, m), values in sorted(cells.items())
        if m != control and (p, control) in cells
    ]
    return pd.DataFrame(rows, columns=["problem", "method", "p", "outcome"])
