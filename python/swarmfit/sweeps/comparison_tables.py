"""A comparison as text, CSV and LaTeX."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd

from .._text import aligned, csv_text, latex_text, printable

if TYPE_CHECKING:
    from .comparison import Comparison


class _Best(str):
    """A cell with the lowest median of its row."""


def as_csv(table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), None)
    return csv_text([table.columns, *cells.itertuples(index=False)])


def as_text(comparison: "Comparison") -> str:
    def text(cell: str) -> str:
        return f"{cell} *" if isinstance(cell, _Best) else printable(cell)

    parts = [
        f"{title}\n{aligned([list(map(text, row)) for row in rows])}"
        for title, rows in _sections(comparison, "* marks the lowest")
    ]
    return "\n\n".join([*parts, "\n".join(comparison.notes)]).rstrip()


def as_latex(comparison: "Comparison") -> str:
    def text(cell: str) -> str:
        return rf"\textbf{{{latex_text(cell)}}}" if isinstance(cell, _Best) else latex_text(cell)

    lines = []
    for title, rows in _sections(comparison, "the lowest is bold"):
        heading, *body = (" & ".join(map(text, row)) + r" \\" for row in rows)
        lines += [
            rf"\begin{{table}}\centering\caption{{{latex_text(title)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
            *(r"\hline", heading, r"\hline", *body, r"\hline"),
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    return "\n".join([*lines, *map(latex_text, comparison.notes), ""])


def _sections(comparison: "Comparison", marking: str) -> Iterator[tuple[str, list[list[str]]]]:
    """A title, and rows of which the first is the heading."""
    yield f"Median (interquartile range); {marking}", _medians(comparison)
    if comparison.pairs.empty or not comparison.n_blocks:
        return
    title = f"Mean ranks over {comparison.n_blocks} {comparison.block}(s)"
    if not math.isnan(comparison.friedman.pvalue):
        title += "; Friedman's statistic {:.4g}, p = {:.3g}".format(*comparison.friedman)
    ranks = [[method, f"{rank:.2f}"] for method, rank in comparison.mean_ranks.items()]
    yield title, [["method", "mean rank"], *ranks]
    pairs = [
        [method, other, f"{wins}/{ties}/{losses}", f"{p:.3g}", f"{p_holm:.3g}", better or "-"]
        for method, other, wins, ties, losses, p, p_holm, better in comparison.pairs.to_numpy()
    ]
    yield (
        f"Wilcoxon's signed-rank test with Holm's correction, at the {comparison.alpha:g} level",
        [["method", "other", "wins/ties/losses", "p", "Holm's p", "better"], *pairs],
    )


def _medians(comparison: "Comparison") -> list[list[str]]:
    medians = comparison.medians
    lowest = medians.min(axis=1)
    cells = {
        (row.problem, row.method): _cell(row, lowest[row.problem])
        for row in comparison.summary.itertuples()
    }
    return [["problem", *medians.columns]] + [
        [problem, *(cells.get((problem, method), "-") for method in medians.columns)]
        for problem in medians.index
    ]


def _cell(row: Any, lowest: float) -> str:
    failed = f"{row.failed} of {row.runs} failed"
    if math.isinf(row.median):
        return failed
    text = f"{row.median:.4g} ({row.q3 - row.q1:.2g})" + (f", {failed}" if row.failed else "")
    return _Best(text) if row.median == lowest else text
