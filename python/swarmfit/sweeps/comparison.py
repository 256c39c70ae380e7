"""`compare`: the statistics that papers print about a sweep."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._arguments import real_number
from ..io._names import listing
from . import comparison_tables as tables
from .comparison_statistics import Friedman, friedman, pairwise, summarise

_RUN = ["problem", "method", "seed"]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. Print it for the tables.

    Attributes
    ----------
    summary : DataFrame
        A row for each ``problem`` and ``method``: ``runs``, ``failed``, ``best``, ``q1``,
        ``median``, ``q3``, ``worst``, ``mean`` and ``std``.
    medians : DataFrame
        A row a problem and a column a method.
    mean_ranks : Series
        By method, best first; 1 is the best possible.
    friedman : (statistic, pvalue)
        Whether the methods differ at all. NaN with fewer than two methods or blocks.
    pairs : DataFrame
        A row for each ``method`` and ``other``: the first one's ``wins``, ``ties`` and ``losses``,
        Wilcoxon's ``p``, ``p_holm``, and which is ``better`` if ``p_holm`` is below ``alpha``.
    block, n_blocks : str, int
        What was ranked and paired, ``"problem"`` or ``"seed"``, and how many there were.
    alpha : float
    notes : tuple of str
        What was left out, or limits the tests.
    """

    summary: pd.DataFrame
    medians: pd.DataFrame
    mean_ranks: pd.Series
    friedman: Friedman
    pairs: pd.DataFrame
    block: str
    n_blocks: int
    alpha: float
    notes: tuple[str, ...]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """``summary``, ``ranks`` and ``pairs``, by name."""
        ranks = self.mean_ranks.reset_index().assign(friedman_p=self.friedman.pvalue)
        return {"summary": self.summary, "ranks": ranks, "pairs": self.pairs}

    def to_csv(self, table: str = "summary") -> str:
        """One of `tables` as CSV, in which no name can act as a formula."""
        if table not in self.tables:
            raise ValueError(f"table must be one of {listing(list(self.tables))}, got {table!r}")
        return tables.as_csv(self.tables[table])

    def to_latex(self) -> str:
        """The printed tables as ``tabular`` environments, which need no package."""
        return tables.as_latex(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain lists and dicts."""
        return {
            "summary": self.summary.to_dict("records"),
            "mean_ranks": self.mean_ranks.to_dict(),
            "friedman": self.friedman._asdict(),
            "pairs": self.pairs.to_dict("records"),
            "block": self.block,
            "n_blocks": self.n_blocks,
            "alpha": self.alpha,
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return tables.as_text(self)


def compare(results: pd.DataFrame, *, alpha: float = 0.05) -> Comparison:
    """Compare the methods of a sweep by medians, mean ranks, and Friedman's and Wilcoxon's tests.

    Each problem counts once, by each method's median, because more seeds say no more about other
    problems. With a single problem, the seeds that all methods share are compared instead.
    A failed run ranks worst, so that no method gains by failing.

    Parameters
    ----------
    results : DataFrame
        From `sweep`, or any table with a row a run and the columns ``problem``, ``method``,
        ``seed`` and ``fun``, where lower is better. A run has failed if ``fun`` is not finite or
        it has an ``error``.
    alpha : float, default=0.05
        The accepted chance of naming any winner among equal methods.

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
    runs = _checked(results)
    cells, pairs_seen = pd.factorize(
        runs.codes["problem"] * len(runs.names["method"]) + runs.codes["method"]
    )
    problems, methods = np.divmod(pairs_seen, len(runs.names["method"]))
    columns = summarise(runs.values, cells)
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
    if np.ptp(columns["runs"]):
        notes.append(f"Medians are of {summary['runs'].min()} to {summary['runs'].max()} runs.")
    if missing := [str(name) for name in offered.index.difference(blocks.index, sort=False)]:
        notes.append(f"Not ranked, as some method has no run there: {block} {listing(missing)}.")
    # Winning every one of n blocks has the two-sided p-value 2 / 2**n.
    if len(pairs) and len(blocks) < (needed := math.floor(math.log2(2 * len(pairs) / alpha)) + 1):
        notes.append(f"No pair can differ significantly with fewer than {needed} {block}s.")
    overall = friedman(ranks.to_numpy())
    return Comparison(
        summary, medians, mean_ranks, overall, pairs, block, len(blocks), alpha, tuple(notes)
    )


@dataclass(frozen=True)
class _Runs:
    # For the problem, method and seed: each in order of first appearance, and each run's number.
    names: dict[str, pd.Index]
    codes: dict[str, np.ndarray]
    # +inf for a failed run.
    values: np.ndarray

    def by_method(
        self, block: str, rows: np.ndarray, methods: np.ndarray, values: np.ndarray
    ) -> pd.DataFrame:
        table = np.full((len(self.names[block]), len(self.names["method"])), np.nan)
        table[rows, methods] = values
        return pd.DataFrame(table, self.names[block], self.names["method"])


def _checked(results: pd.DataFrame) -> _Runs:
    if not isinstance(results, pd.DataFrame):
        raise TypeError(f"results must be a DataFrame, got {type(results).__name__}")
    if missing := [name for name in (*_RUN, "fun") if name not in results]:
        raise ValueError(f"results lacks the column {listing(missing)}")
    if results.empty:
        raise ValueError("results has no rows")
    names, codes = {}, {}
    for name in _RUN:
        codes[name], distinct = pd.factorize(results[name])
        if codes[name].min() < 0:
            raise ValueError(f"results has no {name} in row {results.index[codes[name].argmin()]}")
        if name != "seed":
            # Names are compared as text.
            merged, distinct = pd.factorize(distinct.astype(str))
            codes[name] = merged[codes[name]]
        names[name] = distinct.rename(name)
    keys = pd.Index(np.ravel_multi_index(tuple(codes.values()), tuple(map(len, names.values()))))
    if not keys.is_unique:
        problem, method, seed = (names[n][codes[n][keys.duplicated().argmax()]] for n in _RUN)
        raise ValueError(
            f"results has seed {seed} of {method!r} on {problem!r} twice; "
            "give different settings different names"
        )
    try:
        values = results["fun"].to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"results must have numbers in the column 'fun': {error}") from None
    good = np.isfinite(values)
    if "error" in results:
        good &= (results["error"].isna() | results["error"].eq("")).to_numpy(bool)
    return _Runs(names, codes, np.where(good, values, np.inf))
