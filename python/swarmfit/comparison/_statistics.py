"""Rank tests on a table with a column a method, where a failed run is +inf."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

OUTCOMES = ["better", "same", "worse"]
# Up to here SciPy's Wilcoxon test is exact with ties too, but tries each choice of signs in turn.
_MOST_COUNTED_RANKS = 13


class Friedman(NamedTuple):
    statistic: float
    pvalue: float


def summarise(values: np.ndarray, cells: np.ndarray) -> dict[str, np.ndarray]:
    """The statistics of the values in each cell. Cells are numbered from 0, with none empty.

    Quantiles are NumPy's linear ones, but +inf, and not NaN, where one rests on a failed run.
    """
    order = np.argsort(values)
    # Small types get a radix sort.
    order = order[np.argsort(cells[order].astype(np.min_scalar_type(cells.max())), kind="stable")]
    values, runs = values[order], np.bincount(cells)
    starts = runs.cumsum() - runs
    places = np.outer([0, 0.25, 0.5, 0.75, 1], runs - 1)
    lower, higher = (values[starts + bound(places).astype(int)] for bound in (np.floor, np.ceil))
    with np.errstate(invalid="ignore", over="ignore"):
        between = lower * (1 - places % 1) + higher * (places % 1)
        quantiles = np.where((lower == higher) | np.isinf(higher), higher, between)
        mean = np.add.reduceat(values, starts) / runs
        squares = np.add.reduceat((values - mean.repeat(runs)) ** 2, starts)
        return {
            "runs": runs,
            "failed": np.add.reduceat(np.isinf(values), starts, dtype=int),
            **dict(zip(("best", "q1", "median", "q3", "worst"), quantiles, strict=True)),
            "mean": mean,
            "std": np.sqrt(squares / (runs - 1)),
        }


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's step-down correction for testing all of these at once."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def friedman(ranks: np.ndarray) -> Friedman:
    blocks, methods = ranks.shape
    if blocks < 2 or methods < 2:
        return Friedman(math.nan, math.nan)
    if not np.ptp(ranks):
        return Friedman(0.0, 1.0)
    if methods > 2:
        return Friedman(*map(float, stats.friedmanchisquare(*ranks.T)))
    # For two methods Friedman's test is the sign test, whose exact form is at hand.
    wins, losses = (int(count) for count in (ranks == 1).sum(axis=0))
    exact = stats.binomtest(wins, wins + losses).pvalue
    return Friedman((wins - losses) ** 2 / (wins + losses), float(exact))


def critical_difference(methods: int, blocks: int, alpha: float) -> float:
    if methods < 2 or not blocks:
        return math.nan
    q = stats.studentized_range.ppf(1 - alpha, methods, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(methods * (methods + 1) / (6 * blocks)))


def rank_sum(values: np.ndarray, control: np.ndarray, alpha: float) -> tuple[float, str]:
    """The p of Wilcoxon's two-sided rank-sum test, and the outcome for ``values``."""
    if (values == control[0]).all() and (control == control[0]).all():
        return 1.0, "same"
    above, p = stats.mannwhitneyu(values, control)
    ahead = 2 * above < len(values) * len(control)
    return float(p), "same" if p >= alpha else "better" if ahead else "worse"


def pairwise(blocks: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Wilcoxon's two-sided signed-rank test for each pair of columns, without the ties."""
    names = blocks.columns.to_numpy(object)
    first, second = np.triu_indices(len(names), 1)
    ours, theirs = blocks.to_numpy().T[first], blocks.to_numpy().T[second]
    gains = np.subtract(theirs, ours, out=np.zeros(ours.shape), where=ours != theirs)
    ties = (gains == 0).sum(axis=1)
    ranks = np.sign(gains) * (stats.rankdata(abs(gains), axis=1) - ties[:, None])
    p = _wilcoxon(ranks)
    p_holm, ahead = holm(p), names[np.where(ranks.sum(axis=1) > 0, first, second)]
    return pd.DataFrame(
        {
            "method": names[first],
            "other": names[second],
            "wins": (gains > 0).sum(axis=1),
            "ties": ties,
            "losses": (gains < 0).sum(axis=1),
            "p": p,
            "p_holm": p_holm,
            "better": pd.Series(np.where(p_holm < alpha, ahead, np.array(None)), dtype=object),
        }
    )


def _wilcoxon(signed_ranks: np.ndarray) -> np.ndarray:
    """The p-value of each row without its zeros.

    SciPy picks its method for a whole call, so only rows with the same ranks share one.
    """
    alike = defaultdict(list)
    p = np.ones(len(signed_ranks))
    for index, row in enumerate(signed_ranks):
        if np.count_nonzero(row) > _MOST_COUNTED_RANKS:
            alike[np.sort(abs(row)).tobytes()].append(index)
        else:
            p[index] = _counted_p(row[row != 0])
    for indices in alike.values():
        rows = signed_ranks[indices]
        p[indices] = stats.wilcoxon(rows[rows != 0].reshape(len(rows), -1), axis=1).pvalue
    return p


def _counted_p(signed_ranks: np.ndarray) -> float:
    """The exact p, from how many choices of signs give each sum of the positive ranks."""
    doubled = np.rint(2 * signed_ranks).astype(int)  # Tied ranks end in a half.
    ways = np.zeros(abs(doubled).sum() + 1)
    ways[0] = 1
    for rank in abs(doubled):
        ways[rank:] = ways[rank:] + ways[:-rank]
    smaller_sum = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    return min(1.0, 2 * ways[: smaller_sum + 1].sum() / ways.sum())
