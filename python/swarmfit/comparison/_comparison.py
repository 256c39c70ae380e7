"""What `compare` returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from .._names import listing
from ._findings import Findings
from ._tables import as_csv, as_latex, as_rows, as_text


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Findings):
    """What `compare` found. Print it for the tables.

    Attributes
    ----------
    summary : DataFrame
        A row for each ``problem`` and ``method``: ``runs``, ``failed``, ``best``, ``q1``,
        ``median``, ``q3``, ``worst``, ``mean``, ``std`` and ``infeasible``.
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
    control : str or None
    versus : DataFrame or None
        With a control, a row for each ``problem`` and other ``method``: the rank-sum test's ``p``,
        and the ``outcome`` for that method: "better", "same" or "worse".
    totals : DataFrame or None
        The counts of those outcomes, by ``method``.
    critical_difference : float
        Nemenyi's, for the mean ranks.
    notes : tuple of str
        What was left out, or limits the tests.
    """

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """``summary``, ``ranks``, ``pairs`` and, with a control, ``versus`` and ``totals``."""
        ranks = self.mean_ranks.reset_index().assign(friedman_p=self.friedman.pvalue)
        tables = {"summary": self.summary, "ranks": ranks, "pairs": self.pairs}
        if self.versus is not None:
            cells = self.summary[["problem", "method", "mean", "std"]]
            tables |= {"versus": cells.merge(self.versus, how="left"), "totals": self.totals}
        return tables

    def to_csv(self, table: str = "summary") -> str:
        """One of `tables` as CSV, in which no name can act as a formula."""
        if table not in self.tables:
            raise ValueError(f"table must be one of {listing(list(self.tables))}, got {table!r}")
        return as_csv(self.tables[table])

    def to_latex(self) -> str:
        """The printed tables as ``tabular`` environments, which need no package."""
        return as_latex(self)

    def to_rows(self) -> list[tuple[str, list[list[str]]]]:
        """Each printed table's title and its rows of text, of which the first is the heading."""
        return as_rows(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain lists and dicts."""
        against = {name: self.tables.get(name) for name in ("versus", "totals")}
        return {
            "summary": self.summary.to_dict("records"),
            "mean_ranks": self.mean_ranks.to_dict(),
            "friedman": self.friedman._asdict(),
            "pairs": self.pairs.to_dict("records"),
            "block": self.block,
            "n_blocks": self.n_blocks,
            "alpha": self.alpha,
            "notes": list(self.notes),
            "control": self.control,
            **{name: None if t is None else t.to_dict("records") for name, t in against.items()},
        }

    def __repr__(self) -> str:
        return as_text(self)
