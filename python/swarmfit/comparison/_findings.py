"""The figures of a comparison, which its tables are made from."""

from dataclasses import dataclass

import pandas as pd

from ._statistics import OUTCOMES, Friedman, critical_difference


@dataclass(frozen=True, repr=False, eq=False)
class Findings:
    summary: pd.DataFrame
    medians: pd.DataFrame
    mean_ranks: pd.Series
    friedman: Friedman
    pairs: pd.DataFrame
    block: str
    n_blocks: int
    alpha: float
    notes: tuple[str, ...]
    control: str | None = None
    versus: pd.DataFrame | None = None

    @property
    def critical_difference(self) -> float:
        """Nemenyi's: mean ranks that are further apart differ at the level ``alpha``."""
        return critical_difference(len(self.mean_ranks), self.n_blocks, self.alpha)

    @property
    def totals(self) -> pd.DataFrame | None:
        """On how many problems each method is better than the control, the same and worse."""
        if self.versus is None:
            return None
        rivals = self.medians.columns.drop(self.control)
        counts = pd.crosstab(self.versus["method"], self.versus["outcome"])
        counts = counts.reindex(index=rivals, columns=OUTCOMES, fill_value=0)
        return counts.rename_axis(index="method", columns=None).reset_index()
