"""Rank tests on a table with a column a method, where a failed run is +inf."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

PAIR_COLUMNS = ["method", "other", "wins", "ties", "losses", "p", "p_holm", "better"]


class Friedman(NamedTuple):
    statistic: float
    pvalue: float


def quantiles(values: np.ndarray, shares: list[float]) -> np.ndarray:
    """NumPy's linear quantiles, but +inf, and not NaN, where one rests on a failed run."""
    lower = np.quantile(values, shares, method="lower")
    higher = np.quantile(values, shares, method="higher")
    with np.errstate(invalid="ignore"):
        return np.where((lower == higher) | np.isinf(higher), higher, np.quantile(values, shares))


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


def pairwise(blocks: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Wilcoxon's two-sided signed-rank test for each pair of columns, without the ties."""
    rows = []
    for method, other in combinations(blocks.columns, 2):
        ours, theirs = blocks[method].to_numpy(), blocks[other].to_numpy()
        differ = ours != theirs
        gains = theirs[differ] - ours[differ]
        signed_ranks = np.sign(gains) * stats.rankdata(abs(gains))
        p = float(stats.wilcoxon(signed_ranks).pvalue) if len(gains) > 1 else 1.0
        counts = int((gains > 0).sum()), int((~differ).sum()), int((gains < 0).sum())
        rows.append((method, other, *counts, p, p, method if signed_ranks.sum() > 0 else other))
    pairs = pd.DataFrame(rows, columns=PAIR_COLUMNS)
    pairs["p_holm"] = holm(pairs["p"].to_numpy(float))
    pairs["better"] = pairs["better"].astype(object).where(pairs["p_holm"] < alpha, None)
    return pairs
