"""A comparison as text, CSV and LaTeX."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from .._text import aligned, csv_text, latex_text, printable
from ._findings import Findings

_SIGNS = {"better": "+", "same": "=", "worse": "-"}


class _Figure(NamedTuple):
    """A cell of numbers, as opposed to a name."""

    text: str
    is_best: bool = False  # The lowest of its row.
    sign: str = ""


Cell = str | _Figure


def as_csv(table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), None)
    return csv_text([table.columns, *cells.itertuples(index=False)])


def as_rows(comparison: Findings) -> list[tuple[str, list[list[str]]]]:
    def text(cell: Cell) -> str:
        if isinstance(cell, str):
            return printable(cell)
        return " ".join(filter(None, [cell.text, cell.sign, "*" * cell.is_best]))

    return [
        (title, [list(map(text, row)) for row in rows])
        for title, rows in _sections(comparison, "* marks the lowest")
    ]


def as_text(comparison: Findings) -> str:
    parts = [f"{title}\n{aligned(rows)}" for title, rows in as_rows(comparison)]
    return "\n\n".join([*parts, "\n".join(comparison.notes)]).rstrip()


def as_latex(comparison: Findings) -> str:
    def text(cell: Cell) -> str:
        if isinstance(cell, str):
            return latex_text(cell).replace("±", r"$\pm$")
        figure = rf"\textbf{{{text(cell.text)}}}" if cell.is_best else text(cell.text)
        return f"{figure} ${cell.sign}$" if cell.sign else figure

    lines = []
    for title, rows in _sections(comparison, "the lowest is bold"):
        heading, *body = (" & ".join(map(text, row)) + r" \\" for row in rows)
        lines += [
            rf"\begin{{table}}\centering\caption{{{text(title)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}",
            *(r"\hline", heading, r"\hline", *body, r"\hline"),
            r"\end{tabular}",
            r"\end{table}",
            "",
        ]
    return "\n".join([*lines, *map(latex_text, comparison.notes), ""])


def _sections(comparison: Findings, marking: str) -> Iterator[tuple[str, list[list[Cell]]]]:
    """A title, and rows of which the first is the heading."""
    if comparison.control is not None:
        yield (
            f"Mean ± standard deviation; {marking}. Better (+) or worse (-) than "
            f"{printable(comparison.control)}, or not shown to differ (=), by the rank-sum test "
            f"at the {comparison.alpha:g} level",
            _means(comparison),
        )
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


def _grid(comparison: Findings, cells: dict[tuple[str, str], _Figure]) -> list[list[Cell]]:
    problems, methods = comparison.medians.axes
    rows = [[problem, *(cells.get((problem, m), "-") for m in methods)] for problem in problems]
    return [["problem", *methods], *rows]


def _medians(comparison: Findings) -> list[list[Cell]]:
    lowest, cells = comparison.medians.min(axis=1), {}
    for row in comparison.summary.itertuples():
        figure = _Figure(_lost_runs(row))
        if math.isfinite(row.median):
            text = ", ".join(
                filter(None, [f"{row.median:.4g} ({row.q3 - row.q1:.2g})", figure.text])
            )
            figure = _Figure(text, bool(row.median == lowest[row.problem]))
        cells[row.problem, row.method] = figure
    return _grid(comparison, cells)


def _means(comparison: Any) -> list[list[Cell]]:
    lowest, cells = comparison.summary.groupby("problem")["mean"].min(), {}
    signs = {(v.problem, v.method): _SIGNS[v.outcome] for v in comparison.versus.itertuples()}
    for row in comparison.summary.itertuples():
        # A mean without the lost runs would flatter the method.
        lost = _lost_runs(row)
        text = lost or f"{row.mean:.2e}" + (f" ± {row.std:.1e}" if row.runs > 1 else "")
        is_best = not lost and bool(row.mean == lowest[row.problem])
        key = row.problem, row.method
        cells[key] = _Figure(text, is_best, signs.get(key, ""))
    totals = {name: "/".join(map(str, counts)) for name, *counts in comparison.totals.to_numpy()}
    last: list[Cell] = ["+/=/-", *(totals.get(name, "") for name in comparison.medians.columns)]
    return [*_grid(comparison, cells), last]


def _lost_runs(row: Any) -> str:
    counts = {"failed": row.failed, "infeasible": row.infeasible}
    return ", ".join(f"{count} of {row.runs} {how}" for how, count in counts.items() if count)
